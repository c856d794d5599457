"""Ordinary dice arithmetic, such as 4d6kh3+2, as data. The engines roll it and solve it."""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

OPERATIONS: dict[str, Callable[[int, int], int]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.floordiv,
}


@dataclass(frozen=True)
class Reroll:
    faces: range
    again: bool  # whether a new face in `faces` is rerolled too


@dataclass(frozen=True)
class Explode:
    faces: range


@dataclass(frozen=True)
class Keep:
    number: int
    highest: bool
    drop: bool = False

    def window(self, ascending: range) -> range:
        """Which places stay, of dice sorted from low to high."""
        cut = max(0, len(ascending) - self.number) if self.highest else self.number
        return ascending[cut:] if self.highest != self.drop else ascending[:cut]


Modifier = Reroll | Explode | Keep


@dataclass(frozen=True)
class Handful:
    """Like dice, modified from left to right, then added up, or counted if they show one of `counted`."""

    number: int
    faces: range
    modifiers: tuple[Modifier, ...] = ()
    counted: range | None = None

    def worth(self, face: int) -> int:
        return face if self.counted is None else int(face in self.counted)

    def expected_throws(self) -> float:
        throws = float(self.number)
        for modifier in self.modifiers:
            if isinstance(modifier, Explode) or (isinstance(modifier, Reroll) and modifier.again):
                throws *= len(self.faces) / (len(self.faces) - len(modifier.faces))
            elif isinstance(modifier, Reroll):
                throws += self.number
        return throws


@dataclass(frozen=True)
class Chain:
    """Operations of one precedence, applied from left to right."""

    first: Formula
    rest: tuple[tuple[str, Formula], ...]


Formula = int | Handful | Chain


def handfuls(formula: Formula) -> Iterator[Handful]:
    if isinstance(formula, Handful):
        yield formula
    elif isinstance(formula, Chain):
        yield from handfuls(formula.first)
        for _, operand in formula.rest:
            yield from handfuls(operand)


def expected_throws(formula: Formula) -> float:
    return sum(dice.expected_throws() for dice in handfuls(formula))


def replace_dice(formula: Formula, change: Callable[[Handful], Formula]) -> Formula:
    if isinstance(formula, Chain):
        rest = tuple((sign, replace_dice(operand, change)) for sign, operand in formula.rest)
        return Chain(replace_dice(formula.first, change), rest)
    return change(formula) if isinstance(formula, Handful) else formula


def added(parts: Sequence[Formula]) -> Formula:
    return Chain(parts[0], tuple(("+", part) for part in parts[1:])) if len(parts) > 1 else parts[0]


def combined(sign: str, left: tuple[int, int], right: tuple[int, int]) -> tuple[int, int]:
    """The bounds of an operation on two bounded values. A divisor's bounds must exclude zero."""
    corners = [OPERATIONS[sign](a, b) for a in left for b in right]
    return min(corners), max(corners)


def bounds(formula: Formula) -> tuple[int, int]:
    """The least and the greatest total. Exploding dice have no greatest: they are taken as twenty times as many."""
    if isinstance(formula, int):
        return formula, formula
    if isinstance(formula, Chain):
        result = bounds(formula.first)
        for sign, operand in formula.rest:
            result = combined(sign, result, bounds(operand))
        return result
    fewest = most = formula.number
    for modifier in formula.modifiers:
        if isinstance(modifier, Keep):
            fewest, most = len(modifier.window(range(fewest))), len(modifier.window(range(most)))
        elif isinstance(modifier, Explode):
            most *= 20
    low, high = (formula.faces[0], formula.faces[-1]) if formula.counted is None else (0, 1)
    return min(fewest * low, most * low), most * high


def spelled(formula: Formula) -> str:
    """Notation that reads back as this formula."""
    if isinstance(formula, int):
        return str(formula)
    if isinstance(formula, Handful):
        return _spelled_dice(formula)
    additive = formula.rest[0][0] in "+-"

    def operand(part: Formula) -> str:
        bare = not isinstance(part, Chain) or (additive and part.rest[0][0] in "*/")
        return spelled(part) if bare else f"({spelled(part)})"

    first = "" if formula.first == 0 and formula.rest[0][0] == "-" else operand(formula.first)
    return first + "".join(sign + operand(part) for sign, part in formula.rest)


def _spelled_dice(dice: Handful) -> str:
    def compared(faces: range) -> str:
        if not faces:
            return f">={dice.faces.stop}"
        return f"<={faces[-1]}" if faces[-1] < dice.faces[-1] else f">={faces[0]}"

    text = f"{dice.number}d{'F' if dice.faces[0] < 1 else len(dice.faces)}"
    for modifier in dice.modifiers:
        if isinstance(modifier, Keep):
            text += f"{'d' if modifier.drop else 'k'}{'h' if modifier.highest else 'l'}{modifier.number}"
        elif isinstance(modifier, Explode):
            text += "!" if modifier.faces == dice.faces[-1:] else "!" + compared(modifier.faces)
        else:
            single = len(modifier.faces) == 1
            text += ("rr" if modifier.again else "ro") + (
                str(modifier.faces[0]) if single else compared(modifier.faces)
            )
    return text if dice.counted is None else text + ("cs" if dice.modifiers else "") + compared(dice.counted)
