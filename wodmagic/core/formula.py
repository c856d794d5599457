"""Ordinary dice arithmetic, such as 4d6kh3+2, as data. The engines roll it and solve it."""

from __future__ import annotations

import operator
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TypeVar

T = TypeVar("T")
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

    @property
    def children(self) -> tuple[Formula, ...]:
        return ()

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

    @property
    def children(self) -> tuple[Formula, ...]:
        return (self.first, *(operand for _, operand in self.rest))

    def with_children(self, children: Sequence[Formula]) -> Chain:
        return Chain(children[0], tuple(zip(self.signs, children[1:], strict=True)))

    @property
    def signs(self) -> list[str]:
        return [sign for sign, _ in self.rest]

    def applied(self, operate: Callable[[str, T, T], T], operands: Sequence[T]) -> T:
        result = operands[0]
        for sign, operand in zip(self.signs, operands[1:], strict=True):
            result = operate(sign, result, operand)
        return result


Formula = int | Handful | Chain


def walked(formula: Formula, visit: Callable[[Formula, list[T]], T]) -> T:
    """The one walk. Each node is visited after its children, from left to right, and is given what they came to."""
    children = () if isinstance(formula, int) else formula.children
    return visit(formula, [walked(child, visit) for child in children])


def handfuls(formula: Formula) -> list[Handful]:
    def visit(node: Formula, below: list[list[Handful]]) -> list[Handful]:
        return [node] if isinstance(node, Handful) else [dice for each in below for dice in each]

    return walked(formula, visit)


def expected_throws(formula: Formula) -> float:
    return sum(dice.expected_throws() for dice in handfuls(formula))


def replace_dice(formula: Formula, change: Callable[[Handful], Formula]) -> Formula:
    def visit(node: Formula, children: list[Formula]) -> Formula:
        if isinstance(node, Chain):
            return node.with_children(children)
        return change(node) if isinstance(node, Handful) else node

    return walked(formula, visit)


def evaluated(formula: Formula, throw: Callable[[Handful], int]) -> int:
    """The total, given that of each handful."""

    def visit(node: Formula, values: list[int]) -> int:
        if isinstance(node, Chain):
            return node.applied(lambda sign, left, right: OPERATIONS[sign](left, right), values)
        return throw(node) if isinstance(node, Handful) else node

    return walked(formula, visit)


def added(parts: Sequence[Formula]) -> Formula:
    return Chain(parts[0], tuple(("+", part) for part in parts[1:])) if len(parts) > 1 else parts[0]


def combined(sign: str, left: tuple[int, int], right: tuple[int, int]) -> tuple[int, int]:
    """The bounds of an operation on two bounded values. A divisor's bounds must exclude zero."""
    corners = [OPERATIONS[sign](a, b) for a in left for b in right]
    return min(corners), max(corners)


def bounds(formula: Formula) -> tuple[int, int]:
    """The least and the greatest total. Exploding dice have no greatest: they are taken as twenty times as many."""
    return walked(formula, node_bounds)


def node_bounds(formula: Formula, below: list[tuple[int, int]]) -> tuple[int, int]:
    if isinstance(formula, int):
        return formula, formula
    if isinstance(formula, Chain):
        return formula.applied(combined, below)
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
    return walked(formula, _spelled_node)


def _spelled_node(node: Formula, texts: list[str]) -> str:
    if isinstance(node, int):
        return str(node)
    if isinstance(node, Handful):
        return _spelled_dice(node)
    for at, child in enumerate(node.children):
        if isinstance(child, Chain) and not (node.signs[0] in "+-" and child.signs[0] in "*/"):
            texts[at] = f"({texts[at]})"
    if node.first == 0 and node.signs[0] == "-":
        texts[0] = ""
        negated = node.children[1]
        if isinstance(negated, Chain) and "/" in negated.signs:  # rounding down, -(7/2) is not -7/2
            texts[1] = f"({texts[1]})"
    return node.applied(lambda sign, left, right: left + sign + right, texts)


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
