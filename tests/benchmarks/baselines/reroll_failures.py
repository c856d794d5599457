"""Always reroll up to 3 failed regular dice (even when already winning)."""

from functools import cache

from icepool import map as dmap

from .v5 import DIFFICULTIES, GRID, hunger, regular, summary, tally


@cache
def rerolled(n):
    def again(hits, tens):
        return regular(min(3, n - hits)).map(lambda h, t: (hits + h, tens + t), star=True)

    def squeeze(hits, tens):  # bank all pairs but the first; cap at the top difficulty
        banked = max(tens - 2, 0) // 2 * 2
        return min(hits + banked, 10), tens - banked

    return regular(n).map(again, star=True).map(squeeze, star=True)


def roll(p, h):
    return dmap(summary, rerolled(max(p - h, 0)), hunger(min(p, h)), star=False)


def one():
    return tally(roll(7, 2), 4)


def run():
    rolls = {key: roll(*key) for key in GRID}
    return {(*key, d): tally(r, d) for key, r in rolls.items() for d in DIFFICULTIES}
