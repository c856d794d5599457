"""How the damage of one attack or one save came about, for its card: `(3+4)×2+5`, or `32 halved`."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice, takewhile

from wodmagic.core.rules.formula import Chain, Formula, Handful, Varying, added, handfuls, replace_dice, spelled
from wodmagic.core.rules.path import Beat, Path

from ..rules.blows import Part, amounts


def damage_working(path: Path, part: Beat) -> str:
    """`part` is the beat of the whole attack or save, and ends in its damage."""
    thrown: list[Beat] = []
    workings: list[str] = []
    rolled = 0
    for beat in _leading_to(path, part):
        if beat.then is Handful.worth:
            thrown.append(beat)
            continue
        if (formula := _damage_thrown(beat)) is not None:
            workings.append(_with_faces(formula, path, iter(thrown)))
            rolled += beat.result
        thrown = []
    dealt = part.result.outcome
    working = " + ".join(workings)
    if not workings or working == str(dealt):
        return f"{dealt} damage"
    if rolled == dealt:
        return f"{working} = {dealt} damage"
    changes = {rolled // 2: "halved", 2 * rolled: "doubled", 0: "reduced to nothing"}
    change = changes.get(dealt, "after resistances and weaknesses") if rolled > 0 else "raised to the least"
    result = f"{rolled} {change} = {dealt} damage"
    return result if working == str(rolled) else f"{working} = {rolled}; {result}"


def _leading_to(path: Path, part: Beat) -> list[Beat]:
    """The beats between the attack or save before this one, and this one's end."""
    place = next(at for at, beat in enumerate(path.beats) if beat is part)
    kind = part.then, type(part.result)
    backward = takewhile(lambda beat: (beat.then, type(beat.result)) != kind, reversed(path.beats[:place]))
    return list(backward)[::-1]


def _damage_thrown(beat: Beat) -> Formula | None:
    """The dice of this beat, if it throws damage: for a save, or for a hit."""
    first = beat.args[0] if beat.args else None
    if beat.then is amounts:
        return beat.args[0][len(beat.args) - 1]  # type: ignore[no-any-return]
    if type(first) is tuple and first and isinstance(first[0], Part):
        return first[0].dice
    return None


def _with_faces(formula: Formula, path: Path, thrown: Iterator[Beat]) -> str:
    def faces(dice: Handful | Varying) -> Formula:
        *_, beat = islice(thrown, len(handfuls(dice)))  # a rolled number of dice comes after its own dice
        shown = [path.dice[place].face for place in beat.places if path.dice[place].kept]
        return added(shown) if shown and sum(shown) == beat.result else int(beat.result)

    return spelled(_flat(replace_dice(formula, faces))).replace("*", "×")


def _flat(formula: Formula) -> Formula:
    """A sum within a sum needs no brackets."""
    if not isinstance(formula, Chain):
        return formula
    parts = [_flat(child) for child in formula.children]
    if set(formula.signs) != {"+"}:
        return formula.with_children(parts)
    inner = [part.children if isinstance(part, Chain) and set(part.signs) == {"+"} else (part,) for part in parts]
    return added([each for group in inner for each in group])
