"""Working by writing the throws out: the grid of two dice, and the combinations of more."""

from __future__ import annotations

from fractions import Fraction

from wodmagic.core.rules.formula import Handful, Keep, spelled
from wodmagic.core.telling.blocks import Block, plural
from wodmagic.core.telling.maths import Maths, NoShortWay, added, symbol, whole
from wodmagic.core.telling.working import Board, Cell, Chips, Look, Work
from wodmagic.engines.working.counting import (
    Combination,
    Heap,
    by_ways,
    combinations,
    spanned,
)

from ..conditions import ALWAYS, Condition, both
from ..telling import in_words
from .dice import MOST_LISTED, DiceEvent, shorter_by_opposite

_MOST_SIDES = 20  # of a die in the grid
_KEPT = {True: ": only the higher die is kept", False: ": only the lower die is kept"}


def by_grid(asked: DiceEvent, work: Work) -> Maths:
    places = list(asked.watch.survey.apart if asked.features == {"die"} else range(asked.number))
    if len(places) > 2 or (len(places) == 2 and max(len(asked.sides[at]) for at in places) > _MOST_SIDES):
        raise NoShortWay
    down, across = ([0] if len(places) == 1 else asked.sides[places[0]]), asked.sides[places[-1]]
    cells = [[_cell(asked, {places[0]: row} | {places[-1]: column}) for column in across] for row in down]
    lit = [sum(cell.look == "lit" for cell in row) for row in cells]
    left = [sum(cell.look != "out" for cell in row) for row in cells]
    picture: list[Block] = [Chips(cells[0])] if len(across) <= 100 else []
    says = (
        "Only one die matters. " * (len(places) < asked.number)
        + f"Each of its {len(across)} faces is as likely as any other."
    )
    says, noun = says.replace("Each of its", "Each of the die's") if asked.number == 1 else says, "faces"
    if len(places) == 2:
        rows = [[Cell(str(face), "head"), *row] for face, row in zip(down, cells, strict=True)]
        title = "The first die down, the second across" + (", and the total in each cell" if asked.watch.adding else "")
        if asked.watch.adding and asked.formula != Handful(2, across):
            title += f", as {spelled(asked.formula)} gives it" + "".join(
                _KEPT[each.highest != each.drop] for each in asked.dice[0].modifiers[:1] if isinstance(each, Keep)
            )
        picture = [Board([[Cell("", "head"), *(Cell(str(face), "head") for face in across)], *rows], title)]
        says = "Any face of one die can come with any face of the other, and all these throws are equally likely."
        noun = "throws"
    if asked.number == 1 and asked.watch.adding and asked.formula != asked.dice[0]:
        fitting = [face for face in across if asked.fits([face])]
        says += (
            f" With the rest of {spelled(asked.formula)}, the die itself must show "
            f"{spanned(fitting) or 'more than it can'}."
        )
    whole_name, out_of = noun, whole(len(down)) * len(across)
    if asked.given != ALWAYS:
        says += f" Only those count in which {in_words(asked.question, asked.given)}. The others are greyed out."
        whole_name, out_of = f"{noun} left", added(left)
    out_of = work.step(says, whole_name, out_of, None, picture, is_chance=False)
    by_row = ", row by row" * (sum(map(bool, lit)) > 1)
    says = f"The lit {noun} are those in which {asked.words}. Count them{by_row}."
    count = work.step(says, f"lit {noun}", added(lit), is_chance=False)
    return work.step(f"The chance is the lit share of the {whole_name}.", f"P({asked.name})", count / out_of)


def _cell(asked: DiceEvent, shown: dict[int, int]) -> Cell:
    faces = [shown.get(place, sides[0]) for place, sides in enumerate(asked.sides)]
    look: Look = "out" if not asked.fits(faces, asked.given) else "lit" if asked.fits(faces) else ""
    if len(shown) == 2 and asked.watch.adding:
        return Cell(str(asked.watch.total(asked.watch.survey.summary(faces))), look)
    return Cell("·".join(map(str, shown.values())) if len(shown) == 1 or len(asked.sides[0]) < 11 else "", look)


def _listed(asked: DiceEvent) -> tuple[list[Heap], list[int]]:
    """The heaps, and the place in the throw of each of their dice."""
    apart, heaps, places, first = asked.watch.survey.apart, list[Heap](), list[int](), 0
    for dice in asked.dice:
        own = range(first, first + dice.number)
        first += dice.number
        for group in [*([at] for at in own if at in apart), [at for at in own if at not in apart]]:
            heaps += [Heap.of(len(group), dice.faces)] if group else []
            places += group
    return heaps, places


def _cases(asked: DiceEvent, condition: Condition) -> dict[bool, list[Combination]]:
    heaps, places = _listed(asked)
    cases: dict[bool, list[Combination]] = {True: [], False: []}
    for each in combinations(heaps):
        cases[asked.fits([face for _, face in sorted(zip(places, each.faces(), strict=True))], condition)].append(each)
    return cases


def by_listing(asked: DiceEvent, work: Work) -> Maths:
    """As Galileo did: list the combinations, and count each as often as it can be thrown."""
    cases = _cases(asked, asked.condition)
    opposite, counts = shorter_by_opposite(cases), list[Maths]()
    if len(cases[not opposite]) > MOST_LISTED:
        raise NoShortWay
    for ways, group in by_ways(cases[not opposite]).items():
        says = "" if counts else asked.opening(opposite) or f"List the combinations in which {asked.words}. "
        says += (
            f"{'Each of these' if group[1:] else 'This one'} can be thrown in "
            f"{plural(int(ways.value), 'way')}{', as the dice can swap places' * (ways.value > 1 and not counts)}."
        )
        picture = [Chips([Cell(str(each), "" if opposite else "lit") for each in group])]
        formula = symbol("combinations") * symbol("ways each")
        product = Maths("*", (whole(len(group)), ways))
        counts.append(
            work.step(says, f"ways({group[0]}{', …' * bool(group[1:])})", product, formula, picture, is_chance=False)
        )
    return asked.counted(work, counts, opposite)


def unordered(asked: DiceEvent) -> Fraction:
    """The chance if every combination were as likely as any other."""
    if len(asked.dice) > 1 or asked.watch.survey.apart:
        raise NoShortWay
    return Fraction(len(_cases(asked, both(asked.condition, asked.given))[True]), len(_cases(asked, asked.given)[True]))
