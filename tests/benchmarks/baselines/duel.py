"""V5 duel, 7 dice against 5, 7 health boxes each, to torpor.

Each round is one contest; the loser takes the margin. A tie hurts both by 1.
Superficial damage is halved, rounding up. A full track costs 2 dice, and further damage
upgrades boxes. All boxes aggravated = out. No Willpower, weapons or Hunger effects.
A track is (superficial, aggravated). Every round does damage, so 28 rounds always suffice.
"""

from functools import cache

from icepool import Die

from .v5 import successes

BOXES, POOLS = 7, (7, 5)


@cache
def hurt(track, amount, aggravated):
    sup, agg = track
    for _ in range(amount if aggravated else (amount + 1) // 2):
        if sup + agg < BOXES:
            sup, agg = sup + (not aggravated), agg + aggravated
        elif sup:
            sup, agg = sup - 1, agg + 1
    return sup, agg


@cache
def margin(a, b, ties):
    die = successes(a) - successes(b)
    return (die if ties else die.reroll([0], depth="inf")).simplify()


def duel(repeat, b_has_claws=False, ties=True):
    @cache
    def step(a, b):
        if BOXES in (a[1], b[1]):  # merge the endings into three
            return (0, BOXES * (a[1] == BOXES)), (0, BOXES * (b[1] == BOXES))
        dice = (pool - 2 * (sum(track) == BOXES) for pool, track in zip(POOLS, (a, b), strict=True))
        return margin(*dice, ties).map(
            lambda m: (hurt(a, max(-m, 1), b_has_claws) if m <= 0 else a, hurt(b, max(m, 1), False) if m >= 0 else b)
        )

    end = Die([((0, 0), (0, 0))]).map(step, star=True, repeat=repeat)
    end = end.map(lambda a, b: ("both out" if b[1] == BOXES else "B wins") if a[1] == BOXES else "A wins", star=True)
    return {o: end.probability(o) for o in end}


def run():
    return duel(28)


def claws():
    return duel(28, b_has_claws=True)


def harmless_ties():
    """A tie changes nothing, so tied rounds can be dropped."""
    return duel(28, ties=False)


def run_inf():
    """The documented way to run "to the finish": the absorbing-chain solver."""
    return duel("inf")
