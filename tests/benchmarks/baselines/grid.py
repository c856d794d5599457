"""1,200 cells. Tuned: add one die at a time and cap successes at the top difficulty."""

from icepool import Die
from icepool import map as dmap

from .v5 import DIFFICULTIES, tally

FACE = Die({2: 5, 6: 4, 10: 1})
HUNGER_FACE = Die({1: 1, 2: 4, 6: 4, 10: 1})


def add(state, face):
    score, odd, pair, red_ten, red_one = state
    if face == 10:
        return min(10, score + 1 + 2 * odd), not odd, pair or odd, red_ten, red_one
    return min(10, score + (face >= 6)), odd, pair, red_ten, red_one


def add_hunger(state, face):
    return *add(state, face)[:3], state[3] or face == 10, state[4] or face == 1


def names(score, odd, pair, red_ten, red_one):
    return (
        score,
        "win" if not pair else "messy" if red_ten else "critical",
        "bestial" if red_one else "failure" if score else "total",
    )


def run():
    table = {}
    for h in range(6):
        state = Die([(0, False, False, False, False)])
        for p in range(1, 21):
            state = dmap(add_hunger, state, HUNGER_FACE, star=False) if p <= h else dmap(add, state, FACE, star=False)
            roll = state.map(names, star=True)
            table.update({(p, h, d): tally(roll, d) for d in DIFFICULTIES})
    return table
