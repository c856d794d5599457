"""The working of totals that are too many to list."""

from __future__ import annotations

from fractions import Fraction

from wodmagic.core.rules.formula import Chain, Formula, Handful, handfuls, spelled
from wodmagic.core.telling.maths import LARGEST, Maths, NoShortWay, comb, ratio, signed_sum, whole
from wodmagic.core.telling.working import Work
from wodmagic.engines.budget import Meter
from wodmagic.engines.totals import totals
from wodmagic.engines.working.counting import (
    Operand,
    both_sides,
    lit_bars,
    runs,
)

from .dice import DiceEvent


def by_sums(asked: DiceEvent, work: Work) -> Maths:
    """Stars and bars, less the sums in which a die would pass its top face."""
    sides, number = asked.ordinary("total"), asked.number
    dice, *others = asked.dice
    if others or dice != Handful(number, dice.faces) or number * sides > LARGEST:
        raise NoShortWay
    lowest, top = dice.faces[0] * number, number * (sides - 1)
    wanted = [extra for extra in range(top + 1) if asked.fits(_adding_up(dice, extra))]
    opposite = bool(wanted) and wanted[-1] == top
    listed = [extra for extra in range(top + 1) if (extra in wanted) != opposite]

    def ways(extra: int, exactly: bool) -> Maths:
        if extra < 0:
            return whole(0)
        if exactly:
            bars, mirrored = number - 1, min(extra, top - extra)
        else:
            bars, mirrored = number, extra  # one more share takes the pips that are not used
        terms = (
            ((-1) ** over, comb(number, over) * comb(mirrored - over * sides + bars, bars))
            for over in range(mirrored // sides + 1)
        )
        what = f"{'exactly' if exactly else 'at most'} {lowest + extra}"
        says = f"Count the throws whose dice add up to {what}. "
        if mirrored != extra:
            says += f"By symmetry there are as many as for {lowest + mirrored}. "
        says += f"Start each die at {dice.faces[0]}, and share {'' if exactly else 'up to '}{mirrored} more pips "
        says += f"among them, by placing {bars} dividers in a row of pips."
        if mirrored >= sides:
            says += " Take away the shares that give one die too many, put back those counted twice, and so on."
        return work.step(says, f"ways({what})", signed_sum(terms), is_chance=False)

    counts = [
        ways(run[0], True) if len(run) == 1 else ways(run[-1], False) - ways(run[0] - 1, False) for run in runs(listed)
    ]
    chance = asked.counted(work, counts, opposite)
    sums, out_of = totals(dice, Meter())
    shares = [(total, Maths(number=Fraction(sums[total], out_of))) for total in sorted(sums)]
    work.conclude(*lit_bars(shares, lambda total: total - lowest in wanted, "the sum of the dice"))
    return chance


def by_halves(asked: DiceEvent, work: Work) -> Maths:
    """Unlike dice added up: the grid of the last of them against the rest."""
    chain = asked.formula
    if asked.features != {"total"} or not isinstance(chain, Chain) or chain.signs[0] not in "+-" or len(asked.dice) < 2:
        raise NoShortWay
    last = max(at for at, (_, part) in enumerate([("+", chain.first), *chain.rest]) if handfuls(part))
    if not last:
        raise NoShortWay
    sign, part = chain.rest[last - 1]
    others = chain.rest[: last - 1] + chain.rest[last:]
    rest = side_of(Chain(chain.first, others) if others else chain.first)

    def lit(mine: int, theirs: int) -> bool:
        return asked.total_fits(mine + theirs if sign == "+" else mine - theirs)

    return both_sides(work, rest, side_of(part), lit, f"P({asked.name})", f"that {asked.words}")


def side_of(formula: Formula, name: str = "") -> Operand:
    """Some dice with so few throws that those of each total can be counted."""
    ways, out_of = totals(formula, Meter())
    if out_of > LARGEST:
        raise NoShortWay
    return Operand(
        name or spelled(formula), sorted(ways), lambda values: ratio(sum(map(ways.__getitem__, values)), out_of)
    )


def _adding_up(dice: Handful, extra: int) -> list[int]:
    """A throw with so many pips more than the lowest."""
    each, rest = divmod(extra, dice.number)
    return [dice.faces[each + 1 if place < rest else each] for place in range(dice.number)]
