"""Best choice of up to 3 regular dice, made after seeing the roll.

Maximises P(outcome in goal); ties go to fewer dice, then failures before 6-9s before 10s.
icepool has no decision primitive: the argmax and its memoisation are ours.
"""

from functools import cache

from icepool import map as dmap

from .v5 import DIFFICULTIES, GRID, hunger, odds, regular, summary

ANY_WIN, CLEAN_WIN = ("win", "critical", "messy"), ("win", "critical")
CHOICES = sorted(
    ((f, s, t) for f in range(4) for s in range(4 - f) for t in range(4 - f - s)), key=lambda c: (sum(c), c[2], c[1])
)


def name(reg, hun, d):
    score, won, lost = summary(reg, hun)
    return won if score >= d else lost


@cache
def after(hits, tens, red_ten, red_one, k, d, goal):
    die = regular(k).map(lambda h, t: name((hits + h, tens + t - red_ten), (0, red_ten, red_one), d), star=True)
    return sum(die.quantity(o) for o in goal) * 10 ** (3 - k), die


@cache
def best(hits, tens, red_ten, red_one, fails, plain, own_tens, d, goal):
    return max(
        (
            after(hits - s - t, tens - t, red_ten, red_one, f + s + t, d, goal)
            for f, s, t in CHOICES
            if f <= fails and s <= plain and t <= own_tens
        ),
        key=lambda option: option[0],
    )[1]


def cells(p, h, difficulties, goal):
    n = max(p - h, 0)

    def view(reg, hun):  # merge first rolls that no choice can tell apart
        hits, tens = reg[0] + hun[0], reg[1] + hun[1]
        options = min(n - reg[0], 3), min(reg[0] - reg[1], 3), min(reg[1], 3)
        if goal == ANY_WIN and hits + tens // 2 * 2 >= 10:
            return 10, min(tens, 2), hun[1] > 0, False, 0, 0, 0
        banked = max(tens - 5, 0) // 2 * 2  # pairs that survive any reroll
        return min(hits + banked, 13), tens - banked, hun[1] > 0, hun[2], *options

    def choose(state, d):
        hits, tens, red_ten, red_one = state[:4]
        now = name((hits, tens - red_ten), (0, red_ten, red_one), d)
        return now if now in goal else best(*state, d, goal)

    first = dmap(view, regular(n), hunger(min(p, h)), star=False)
    return {(p, h, d): odds(first.map(lambda s, d=d: choose(s, d), star=False)) for d in difficulties}


def one():
    return cells(7, 2, [4], ANY_WIN)[7, 2, 4]


def one_clean():
    return cells(7, 2, [4], CLEAN_WIN)[7, 2, 4]


def run(goal=ANY_WIN):
    return {k: v for p, h in GRID for k, v in cells(p, h, DIFFICULTIES, goal).items()}


def run_clean():
    return run(CLEAN_WIN)
