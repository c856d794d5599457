"""Ordinary dice arithmetic, such as 4d6kh3+2, as data. The engines roll it and solve it."""

from __future__ import annotations

import math
import operator
from bisect import bisect_left
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any, Literal, TypeVar

T = TypeVar("T")
OPERATIONS: dict[str, Callable[[Any, Any], Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.floordiv,
    "÷": Fraction,  # the true quotient, which stands only inside a function that rounds it
}
FUNCTIONS: dict[str, Callable[[Any], Any]] = {
    "abs": abs,
    "floor": math.floor,
    "ceil": math.ceil,
    "round": lambda number: math.floor(number + Fraction(1, 2)),
}
ENDLESS = range(-(10**18), 10**18)  # what a die that adds into itself can come to


@dataclass(frozen=True)
class Reroll:
    faces: range
    again: bool  # whether a new face in `faces` is rerolled too


@dataclass(frozen=True)
class Explode:
    faces: range
    kind: Literal["", "!", "p"] = ""  # `!!` adds into the same die, and `!p` takes 1 off each further one

    @property
    def penalty(self) -> int:
        """What is taken off each further die."""
        return 1 if self.kind == "p" else 0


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
    faces: Sequence[int]  # ascending: a range, or a tuple that may repeat faces
    modifiers: tuple[Modifier, ...] = ()
    counted: range | None = None
    failed: range | None = None  # each such die takes one off the count
    clamp: tuple[int | None, int | None] = (None, None)  # the least and the most that a die counts as
    order: Literal["", "sa", "sd"] = ""  # of the dice on a card

    @property
    def children(self) -> tuple[Formula, ...]:
        return ()

    def worth(self, face: int) -> int:
        """What one die that shows this face adds to the total, or to the count."""
        least, most = self.clamp
        if least is not None and face < least:
            face = least
        if most is not None and face > most:
            face = most
        if self.counted is None:
            return face
        successes = 1 if face in self.counted else 0
        failures = 1 if self.failed and face in self.failed else 0
        return successes - failures

    @property
    def explosion(self) -> Explode | None:
        return next((each for each in self.modifiers if isinstance(each, Explode)), None)

    def showing(self, faces: range) -> int:
        """How many of its sides show one of these."""
        return bisect_left(self.faces, faces.stop) - bisect_left(self.faces, faces.start) if faces else 0

    def expected_throws(self) -> float:
        throws = float(self.number)
        for modifier in self.modifiers:
            if isinstance(modifier, Explode) or (isinstance(modifier, Reroll) and modifier.again):
                throws *= len(self.faces) / (len(self.faces) - self.showing(modifier.faces))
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


@dataclass(frozen=True)
class Function:
    name: str
    argument: Formula

    @property
    def children(self) -> tuple[Formula, ...]:
        return (self.argument,)

    def with_children(self, children: Sequence[Formula]) -> Function:
        return Function(self.name, children[0])


@dataclass(frozen=True)
class Subtotals:
    """Subtotals, of which those that are kept are added up. `max` and `min` keep one."""

    children: tuple[Formula, ...]
    keeps: tuple[Keep, ...] = ()
    name: str = ""

    def with_children(self, children: Sequence[Formula]) -> Subtotals:
        return replace(self, children=tuple(children))

    def window(self) -> range:
        return kept_places(self.keeps, len(self.children))

    def total(self, values: Sequence[Any]) -> Any:
        window = self.window()
        return sum(sorted(values)[window.start : window.stop]) if window else 0


@dataclass(frozen=True)
class Varying:
    """As many dice as another roll says: `(1d4)d6`."""

    count: Formula
    dice: Handful

    @property
    def children(self) -> tuple[Formula, ...]:
        return (self.count,)

    def so_many(self, number: int) -> Handful:
        return replace(self.dice, number=max(0, number))


Formula = int | Handful | Chain | Function | Subtotals | Varying


def kept_places(keeps: Sequence[Keep], number: int) -> range:
    places = range(number)
    for keep in keeps:
        places = keep.window(places)
    return places


def walked(formula: Formula, visit: Callable[[Formula, list[T]], T]) -> T:
    """The one walk. Each node is visited after its children, from left to right, and is given what they came to."""
    children = () if isinstance(formula, int) else formula.children
    return visit(formula, [walked(child, visit) for child in children])


def handfuls(formula: Formula) -> list[Handful]:
    """Dice whose number varies are given at their most."""

    def visit(node: Formula, below: list[list[Handful]]) -> list[Handful]:
        if isinstance(node, Handful):
            return [node]
        found = [dice for each in below for dice in each]
        if isinstance(node, Varying):
            _, most = bounds(node.count)
            found.append(node.so_many(most))
        return found

    return walked(formula, visit)


def thrown_once(formula: Formula) -> bool:
    """Whether it has a fixed number of dice, each of which shows one face."""
    varies = walked(formula, lambda node, below: isinstance(node, Varying) or any(below))
    return not varies and all(isinstance(each, Keep) for dice in handfuls(formula) for each in dice.modifiers)


def expected_throws(formula: Formula) -> float:
    return sum(dice.expected_throws() for dice in handfuls(formula))


def replace_dice(formula: Formula, change: Callable[[Any], Formula]) -> Formula:
    """Dice whose number varies are changed as a whole, after those that give the number."""

    def visit(node: Formula, children: list[Formula]) -> Formula:
        if isinstance(node, Handful | Varying):
            return change(node)
        return node if isinstance(node, int) else node.with_children(children)

    return walked(formula, visit)


def evaluated(formula: Formula, throw: Callable[[Handful], int]) -> int:
    """The total, given that of each handful."""

    def visit(node: Formula, values: list[int]) -> int:
        if isinstance(node, Chain):
            return node.applied(lambda sign, left, right: OPERATIONS[sign](left, right), values)
        if isinstance(node, Handful):
            return throw(node)
        if isinstance(node, Varying):
            return throw(node.so_many(values[0]))
        if isinstance(node, int):
            return node
        total: int = node.total(values) if isinstance(node, Subtotals) else FUNCTIONS[node.name](values[0])
        return total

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
    if isinstance(formula, Subtotals):
        return formula.total([low for low, _ in below]), formula.total([high for _, high in below])
    if isinstance(formula, Function):
        least, greatest = below[0]
        low, high = sorted(map(FUNCTIONS[formula.name], (least, greatest)))
        if formula.name == "abs" and least < 0 < greatest:
            low = 0
        return low, high
    if isinstance(formula, Varying):
        both = [end for number in below[0] for end in node_bounds(formula.so_many(number), [])]
        return min(both), max(both)
    return _handful_bounds(formula)


def _handful_bounds(dice: Handful) -> tuple[int, int]:
    low, high = dice.faces[0], dice.faces[-1]  # of one die
    fewest = most = dice.number
    for modifier in dice.modifiers:
        if isinstance(modifier, Keep):
            fewest, most = len(modifier.window(range(fewest))), len(modifier.window(range(most)))
        elif isinstance(modifier, Explode) and modifier.kind == "!":
            low, high = min(low, 20 * low), max(high, 20 * high)
        elif isinstance(modifier, Explode):
            most *= 20
            low -= modifier.penalty
    if dice.counted is None:
        low, high = dice.worth(low), dice.worth(high)
    else:
        low = -1 if dice.failed else 0
        high = 1
    return min(fewest * low, most * low), max(fewest * high, most * high)


def spelled(formula: Formula) -> str:
    """Notation that reads back as this formula."""
    return walked(formula, _spelled_node)


def _spelled_node(node: Formula, texts: list[str]) -> str:
    if isinstance(node, int):
        return str(node)
    if isinstance(node, Handful):
        return _spelled_dice(node)
    if isinstance(node, Varying):
        return f"({texts[0]}){_spelled_dice(node.so_many(1))[1:]}"
    if isinstance(node, Function) or (isinstance(node, Subtotals) and node.name):
        return f"{node.name}({','.join(texts)})"
    if isinstance(node, Subtotals):
        return "{" + ",".join(texts) + "}" + "".join(map(_spelled_keep, node.keeps))
    for at, child in enumerate(node.children):
        if isinstance(child, Chain) and not (node.signs[0] in "+-" and child.signs[0] in "*/÷"):
            texts[at] = f"({texts[at]})"
    if node.first == 0 and node.signs[0] == "-":
        texts[0] = ""
        negated = node.children[1]
        if isinstance(negated, Chain) and "/" in negated.signs:  # rounding down, -(7/2) is not -7/2
            texts[1] = f"({texts[1]})"
    return node.applied(lambda sign, left, right: left + sign.replace("÷", "/") + right, texts)


def _spelled_keep(keep: Keep) -> str:
    return f"{'d' if keep.drop else 'k'}{'h' if keep.highest else 'l'}{keep.number}"


def _spelled_sides(faces: Sequence[int]) -> str:
    if isinstance(faces, range):
        return "F" if faces[0] < 1 else str(len(faces))
    return "{" + ",".join(map(str, faces)) + "}"


def _spelled_dice(dice: Handful) -> str:
    def compared(faces: range) -> str:
        if not faces:
            return f">={dice.faces[-1] + 1}"
        if faces.stop == ENDLESS.stop:
            return f">={faces[0]}"
        beyond = dice.clamp != (None, None) or (dice.explosion and dice.explosion.kind)
        if len(faces) == 1 and (beyond or dice.faces[0] < faces[0] < dice.faces[-1]):
            return f"={faces[0]}"
        return f"<={faces[-1]}" if faces.start == ENDLESS.start or faces[-1] < dice.faces[-1] else f">={faces[0]}"

    def tested(faces: range) -> str:
        return str(faces[0]) if len(faces) == 1 else compared(faces)

    text = f"{dice.number}d{_spelled_sides(dice.faces)}"
    for modifier in dice.modifiers:
        if isinstance(modifier, Keep):
            text += _spelled_keep(modifier)
        elif isinstance(modifier, Explode):
            text += f"!{modifier.kind}" + ("" if modifier.faces[0] == dice.faces[-1] else f">={modifier.faces[0]}")
        else:
            text += ("rr" if modifier.again else "ro") + tested(modifier.faces)
    for word, face in zip(("min", "max"), dice.clamp, strict=True):
        if face is not None:
            text += f"{word}{face}"
    if dice.counted is not None:
        text += ("cs" if dice.modifiers else "") + compared(dice.counted)
    if dice.failed is not None:
        text += f"f{tested(dice.failed)}"
    return text + dice.order
