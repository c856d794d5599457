"""Working by writing the throws out: the grid of two dice, and the combinations of more."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction

from wodmagic.core.rules.formula import Handful, Keep, spelled
from wodmagic.core.telling.blocks import Block
from wodmagic.core.telling.maths import Maths, NoShortWay, added, symbol, whole
from wodmagic.core.telling.working import Board, Cell, Chips, Look, Work
from wodmagic.engines.working.counting import (
    Combination,
    Heap,
    by_ways,
    combinations,
    runs,
    spanned,
)

from ..conditions import ALWAYS, Condition, both
from ..wording import in_words
from .dice import MOST_LISTED, Cases, DiceEvent

_MOST_SIDES = 20  # of a die in the grid
_MOST_DRAWN = 100  # faces of one die


def by_grid(asked: DiceEvent, work: Work) -> Maths:
    """One die as a row of its faces, or two as a grid, with the throws that fit lit up."""
    places = list(asked.watch.survey.apart if asked.features <= {"die", "compared"} else range(asked.number))
    if len(places) > 2 or (len(places) == 2 and max(len(asked.sides[at]) for at in places) > _MOST_SIDES):
        raise NoShortWay
    down = asked.sides[places[0]] if len(places) == 2 else [0]
    across = asked.sides[places[-1]]
    cells = [[_cell(asked, {places[0]: row} | {places[-1]: column}) for column in across] for row in down]
    noun = "throws" if len(places) == 2 else "faces"

    def drawn(cells: list[list[Cell]]) -> list[Block]:
        if len(places) == 1:
            return [Chips(cells[0])]
        head = [Cell("", "head"), *(Cell(str(face), "head") for face in across)]
        rows = [[Cell(str(face), "head"), *row] for face, row in zip(down, cells, strict=True)]
        return [Board([head, *rows], _grid_title(asked, across))]

    def counted(*looks: Look) -> tuple[Maths, list[Block]]:
        """The cells that have one of these looks, and a picture in which to count them."""
        if len(across) > _MOST_DRAWN:
            return _in_runs([face for face, cell in zip(across, cells[0], strict=True) if cell.look in looks], looks[0])
        shown = [[cell if cell.look in (looks[0], "out") else Cell(cell.text) for cell in row] for row in cells]
        return added(sum(cell.look in looks for cell in row) for row in cells), drawn(shown)

    says = _all_equally_likely(asked, len(places), len(across))
    left, picture = counted("", "lit")
    if asked.given == ALWAYS:
        out_of = work.step(says, noun, whole(len(down)) * len(across), None, picture, is_chance=False)
    else:
        says += f" Only those count in which {in_words(asked.question, asked.given)}. The others are left out."
        out_of = work.step(says, f"{noun} left", left, None, picture, is_chance=False)
    lit, picture = counted("lit")
    by_row = ", row by row" if len(places) == 2 and lit.sign else ""
    says = f"The lit {noun} are those in which {asked.words}. Count them{by_row}."
    if asked.number == 1 and asked.watch.adding and asked.formula != asked.dice[0]:
        fitting = spanned(face for face in across if asked.fits([face]))
        says += f" With the rest of {spelled(asked.formula)}, the die itself must show {fitting or 'more than it can'}."
    count = work.step(says, f"ways({asked.name})", lit, None, picture, is_chance=False)
    return work.step(f"The chance is their share of the {out_of.name}.", f"P({asked.name})", count / out_of)


def _all_equally_likely(asked: DiceEvent, dice: int, faces: int) -> str:
    if dice == 2:
        return "Any face of one die can come with any face of the other, and all these throws are equally likely."
    whose = "Each of the die's" if asked.number == 1 else "Only one die matters. Each of its"
    return f"{whose} {faces} faces is as likely as any other."


def _in_runs(faces: Sequence[int], look: Look) -> tuple[Maths, list[Block]]:
    """Faces that are too many to draw one by one. A run has its last less its first, and one more."""
    long = [run for run in runs(faces) if len(run) > 2]
    alone = [face for run in runs(faces) if len(run) <= 2 for face in run]
    cells = [*(Cell(spanned(run), look) for run in long), *(Cell(str(face), look) for face in alone)]
    return added([*(whole(run[-1]) - run[0] + 1 for run in long), len(alone)]), [Chips(cells)]


def _grid_title(asked: DiceEvent, across: Sequence[int]) -> str:
    title = "The first die down, the second across"
    if not asked.watch.adding:
        return title
    title += ", and the total in each cell"
    if asked.formula == Handful(2, across):
        return title
    title += f", as {spelled(asked.formula)} gives it"
    modifier = next(iter(asked.dice[0].modifiers), None)
    if isinstance(modifier, Keep):
        kept = "higher" if modifier.highest != modifier.drop else "lower"
        title += f": only the {kept} die is kept"
    return title


def _cell(asked: DiceEvent, shown: dict[int, int]) -> Cell:
    faces = [shown.get(place, sides[0]) for place, sides in enumerate(asked.sides)]
    look: Look = ""
    if not asked.fits(faces, asked.given):
        look = "out"
    elif asked.fits(faces):
        look = "lit"
    if len(shown) == 2 and asked.watch.adding:
        return Cell(str(asked.watch.total(asked.watch.survey.summary(faces))), look)
    return Cell("·".join(map(str, shown.values())) if len(shown) == 1 or len(asked.sides[0]) < 11 else "", look)


def _listed(asked: DiceEvent) -> tuple[list[Heap], list[int]]:
    """The heaps, and the place in the throw of each of their dice."""
    apart = asked.watch.survey.apart
    heaps: list[Heap] = []
    places: list[int] = []
    first = 0
    for dice in asked.dice:
        own = range(first, first + dice.number)
        first += dice.number
        groups = [[at] for at in own if at in apart]
        groups.append([at for at in own if at not in apart])
        for group in filter(None, groups):
            heaps.append(Heap.of(len(group), dice.faces))
            places += group
    return heaps, places


def _cases(asked: DiceEvent, condition: Condition) -> Cases[Combination]:
    heaps, places = _listed(asked)
    cases: Cases[Combination] = Cases()
    for each in combinations(heaps):
        throw = [face for _, face in sorted(zip(places, each.faces(), strict=True))]
        cases.add(each, asked.fits(throw, condition))
    return cases


def by_listing(asked: DiceEvent, work: Work) -> Maths:
    """As Galileo did: list the combinations, and count each as often as it can be thrown."""
    cases = _cases(asked, asked.condition)
    opposite = cases.by_opposite
    if len(cases.to_count) > MOST_LISTED:
        raise NoShortWay
    counts: list[Maths] = []
    for ways, group in by_ways(cases.to_count).items():
        several = len(group) > 1
        says = f"Count the ways to throw {group[0]}. {group[0].how()}"
        if several:
            says += f" Each of these {len(group)} has as many."
        if not counts:
            opening = asked.opening(opposite) or f"List the combinations in which {asked.words}. "
            says = opening + says
        picture = [Chips([Cell(str(each), "" if opposite else "lit") for each in group])]
        formula = symbol("combinations") * symbol("ways each") if several else None
        product = Maths("*", (whole(len(group)), ways)) if several else ways
        name = f"ways({group[0]}, …)" if several else f"ways({group[0]})"
        counts.append(work.step(says, name, product, formula, picture, is_chance=False))
    return asked.counted(work, counts, opposite)


def unordered(asked: DiceEvent) -> Fraction:
    """The chance if every combination were as likely as any other."""
    if len(asked.dice) > 1 or asked.watch.survey.apart:
        raise NoShortWay
    wanted = _cases(asked, both(asked.condition, asked.given)).fitting
    possible = _cases(asked, asked.given).fitting
    return Fraction(len(wanted), len(possible))
