"""Shared V5 model for the icepool baselines (icepool 2.1.3).

6+ is a success; each pair of 10s adds 2. Hunger dice replace regular dice.
Six disjoint outcomes. Wins: messy > critical > win. Losses: bestial > total > failure.
"""

from fractions import Fraction
from functools import cache

from icepool import Die, Vector

OUTCOMES = ("win", "critical", "messy", "failure", "total", "bestial")
GRID = [(p, h) for p in range(1, 21) for h in range(6)]
DIFFICULTIES = range(1, 11)
# (hits, tens) and (hits, tens, ones)
REGULAR = Die({Vector((0, 0)): 5, Vector((1, 0)): 4, Vector((1, 1)): 1})
HUNGER = Die({Vector((0, 0, 1)): 1, Vector((0, 0, 0)): 4, Vector((1, 0, 0)): 4, Vector((1, 1, 0)): 1})


@cache
def regular(n):
    return (n @ REGULAR).map(tuple, star=False) if n else Die([(0, 0)])


@cache
def hunger(n):
    return (n @ HUNGER).map(lambda h, t, o: (h, t, o > 0), star=True) if n else Die([(0, 0, False)])


@cache
def successes(n):
    return regular(n).map(lambda hits, tens: hits + tens // 2 * 2, star=True)


def summary(reg, hun):
    """(successes, name of the result if it wins, name if it loses)."""
    tens = reg[1] + hun[1]
    score = reg[0] + hun[0] + tens // 2 * 2
    return (
        score,
        "win" if tens < 2 else "messy" if hun[1] else "critical",
        "bestial" if hun[2] else "failure" if score else "total",
    )


def at(roll, difficulty):
    return roll.map(lambda s, won, lost: won if s >= difficulty else lost, star=True)


def odds(die):
    return {o: die.probability(o) for o in OUTCOMES}


def tally(roll, difficulty):
    """Same as odds(at(roll, difficulty)), without building a Die per cell, which dominates a grid."""
    counts = dict.fromkeys(OUTCOMES, 0)
    for (s, won, lost), quantity in roll.items():
        counts[won if s >= difficulty else lost] += quantity
    return {o: Fraction(q, roll.denominator()) for o, q in counts.items()}
