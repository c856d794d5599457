"""Dice notation: finding where it ends in a line, and reading it as a formula."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import cache, lru_cache
from typing import Any

from ..core import limits
from ..core.errors import WodmagicError, pointing
from ..core.formula import Chain, Explode, Formula, Handful, Keep, Modifier, Reroll, bounds, combined, handfuls
from .draft import Slot, Template
from .tokens import Cursor

_NUMBER = r"\d+(?:\.\.-?\d+)?"
_HEAD = rf"({_NUMBER})?[dкдw]({_NUMBER}|%|f)"
_MODIFIER = (
    rf"(?P<keep>kh|kl|dh|dl|k)(?P<kept>{_NUMBER})?"
    rf"|(?P<explode>[!x])(?:(?:>=|≥)(?P<from>-?{_NUMBER}))?"
    rf"|(?P<test>ro|rr|cs|(?=[<>]=|[≥≤]))(?P<sign><=|>=|[≥≤=])?(?P<face>-?{_NUMBER})"
)
_DICE = re.compile(_HEAD + f"(?:{re.sub(r'P<[a-z]+>', ':', _MODIFIER)})*", re.IGNORECASE)
_HEAD_ONLY, _MODIFIER_ONLY = re.compile(_HEAD, re.IGNORECASE), re.compile(_MODIFIER, re.IGNORECASE)
_PLAIN_NUMBER = re.compile(_NUMBER)
_OPENING, _CLOSING = re.compile(r"[ (+-]*"), re.compile(r"(?: *\))*")
_OPERATOR = re.compile(r" *(?:[+*/]|-(?!-?[^\W\d_]{2}))")
_LEADS = re.compile(r"[\d .()*/+-]*?(?:\d[dкдwk](?:\d|%)|\ddf|(?<![^\W\d])[dкдw](?:\d|%|f\b))", re.IGNORECASE)
_RANGE = re.compile(r"(?:(?:^|(?<=[(*/+=-]))-)?\d+\.\.-?\d+")
NUMBERS = re.compile(rf"{_RANGE.pattern}|\d+")

_GRAMMAR = r"""
?sum: product ((PLUS | MINUS) product)*
?product: factor ((TIMES | OVER) factor)*
factor: (PLUS | MINUS)* (DICE | NUMBER | "(" sum ")")
PLUS: "+"
MINUS: "-"
TIMES: "*"
OVER: "/"
DICE.2: /\d*[dкдw](?:[^ ()*\/+-]|(?<=[=or≥≤])-)+/i
NUMBER: /\d+/
%ignore " "
"""


def starts_with_dice(cursor: Cursor) -> bool:
    return bool(_LEADS.match(cursor.plain, cursor.peek().start))


def only_d10s(cursor: Cursor) -> bool:
    """Whether all the dice in the rest of the line are plain d10s."""
    text = cursor.plain
    dice = [found for found in _DICE.finditer(text, cursor.peek().start) if not text[: found.start()][-1:].isalpha()]
    return all(re.fullmatch(r"[\d.]*[dкдw]10(?![!<>=\w]).*", text[found.start() :], re.IGNORECASE) for found in dice)


def read_formula(cursor: Cursor, slot: Callable[[int, int, str], Slot] | None = None) -> Formula | Template:
    """Take a number or dice notation. `slot` makes a range's Slot, where ranges are allowed."""
    start = cursor.peek().start
    end = _extent(cursor, start)
    cursor.seek(end)
    text = cursor.plain[start:end]
    try:
        if ".." not in text:
            return formula(text)
        if slot is None:
            raise WodmagicError("A range cannot stand here. Give one number.")
        pieces: list[str | Slot] = []
        done = 0
        for found in _RANGE.finditer(text):
            low, high = map(int, found[0].split(".."))
            pieces += [text[done : found.start()], slot(low, high, role(text, *found.span()))]
            done = found.end()
        return Template((*pieces, text[done:]), formula)
    except WodmagicError as error:
        raise pointing(str(error), cursor.text, start, end) from None


def role(text: str, start: int, end: int) -> str:
    """What the number at this place in some notation stands for."""
    before = text[:start].lower()
    if text[end : end + 1].lower() in tuple("dкдw") and not before[-1:].isalpha():
        return "dice"
    endings = {("kh", "kl", "k"): "keep", ("dh", "dl"): "drop", tuple("dкдw"): "sides", ("=", "ro", "rr"): "face"}
    return next((name for ending, name in endings.items() if before.endswith(ending)), "number")


def _extent(cursor: Cursor, at: int) -> int:
    text, start = cursor.plain, at
    while True:
        at += len(_OPENING.match(text, at)[0])  # type: ignore[index]
        operand = _DICE.match(text, at) or _PLAIN_NUMBER.match(text, at)
        if not operand:
            raise pointing("A number or dice, such as `2d6`, should stand here.", cursor.text, at, at + 1)
        at = operand.end()
        if junk := re.match(r"[^\s,()*/+-]+", text[at:]):
            message = _mend(text[start : operand.start()], operand[0], junk[0])
            raise pointing(message, cursor.text, operand.start(), at + junk.end())
        at += len(_CLOSING.match(text, at)[0])  # type: ignore[index]
        if not (operator := _OPERATOR.match(text, at)):
            break
        at = operator.end()
    if comparison := re.match(r" *([<>=≥≤]+ *-?\d*)", text[at:]):
        message = _mend(text[start : operand.start()], text[operand.start() : at], comparison[1].replace(" ", ""), True)
        raise pointing(message, cursor.text, at + comparison.start(1), at + comparison.end())
    return at


def _mend(before: str, operand: str, junk: str, spaced: bool = False) -> str:
    """Why something touching a number or dice is refused, with each spelling that it could have meant."""
    junk = junk.lower().replace("≥", ">=").replace("≤", "<=")
    digits = re.search(r"\d+", junk)
    number = int(digits[0]) if digits else 1
    dice = bool(_DICE.fullmatch(operand))
    if junk[0] in "<>=":
        dc = f"`{before}{operand} dc {number + (junk[0] == '>' and junk[1:2] != '=')}` to test the total"
        if not dice:
            return f"A comparison counts single dice, so it must touch them. Write {dc}."
        if spaced and junk[:2] in (">=", "<="):
            return f"This could count dice or test the total. Write `{operand}{junk}` to count, or {dc}."
        sign, step = ("<=", -1) if junk[0] == "<" else (">=", 1)
        return (
            f"Rollers disagree about `{junk}`. Write `{operand}{sign}{number}` to count dice with {number} included, "
            f"`{operand}{sign}{number + step}` without it, or {dc}."
        )
    if not dice:
        if junk[0] == "k" and digits:
            return f"`k` means dice to some and keep to others. Write `{operand}d{number}` or `{operand}d10kh{number}`."
        if junk[0] in "dкдw":
            return f"Dice need a number of sides, as in `{operand}d6`."
        return f"`{operand}{junk}` is neither a whole number nor dice. Write `{operand}`, then a space."
    if found := re.match(r"(r[or])([<>])\d", junk):
        test, step = f"{operand}{found[1]}{found[2]}=", 1 if found[2] == ">" else -1
        return (
            f"Rollers disagree about `{junk}`. Write `{test}{number}` to reroll with {number} included, "
            f"or `{test}{number + step}` without it."
        )
    if junk[0] == "r":
        face = junk.lstrip("ro").replace("<=", "<").replace("<", "<=").replace(">=", ">").replace(">", ">=") or "1"
        return f"Should that reroll once or repeatedly? Write `{operand}ro{face}` or `{operand}rr{face}`."
    if operand[-1] in "!xX" and digits:
        plain = operand[:-1]
        return f"Does that multiply or explode? Write `{plain}*{number}` or `{plain}!>={number}`."
    if re.fullmatch(r"d\d+", junk):
        return f"Drop which dice? Write `{operand}dl{number}` for the lowest or `{operand}dh{number}` for the highest."
    return (
        f"`{junk}` is no modifier. Dice take `kh`, `kl`, `dh`, `dl`, `!`, `ro`, "
        "`rr`, `>=` and `<=`; a label needs a space."
    )


@cache
def _parser() -> Any:
    from lark import Lark

    return Lark(_GRAMMAR, start="sum", parser="lalr")


@lru_cache(maxsize=1024)
def formula(text: str) -> Formula:
    if re.fullmatch(r"[-+]?\d{1,15}", text):
        return int(text)
    depth = 0
    for letter in text:
        depth += (letter == "(") - (letter == ")")
        if depth > limits.BRACKETS:
            raise WodmagicError(f"Brackets go at most {limits.BRACKETS} deep. Remove some.")
    from lark import UnexpectedInput

    try:
        result = _built(_parser().parse(text))
    except UnexpectedInput:
        raise WodmagicError("The brackets do not match. Close each `(` with one `)`.") from None
    dice = list(handfuls(result))
    if sum(each.number for each in dice) > limits.DICE:
        raise WodmagicError(f"Notation throws at most {limits.DICE:,} dice. Ask for fewer.")
    if sum(each.expected_throws() for each in dice) > limits.THROWN / 4:
        raise WodmagicError("These dice would reroll or explode almost without end. Narrow the faces that do.")
    return result


def _built(tree: Any) -> Formula:
    result: Formula
    if tree.data == "factor":
        *signs, atom = tree.children
        result = _built(atom) if hasattr(atom, "data") else int(atom) if atom.type == "NUMBER" else _handful(atom)
        if signs.count("-") % 2:
            result = -result if isinstance(result, int) else Chain(0, (("-", result),))
        _bounded(bounds(result))
        return result
    result = Chain(
        _built(tree.children[0]),
        tuple(zip(map(str, tree.children[1::2]), map(_built, tree.children[2::2]), strict=True)),
    )
    span = bounds(result.first)
    for sign, operand in result.rest:
        low, high = bounds(operand)
        if sign == "/" and low <= 0 <= high:
            raise WodmagicError("This could divide by zero. Use a divisor that is always above zero, or always below.")
        span = _bounded(combined(sign, span, (low, high)))
    return result


def _bounded(span: tuple[int, int]) -> tuple[int, int]:
    if max(map(abs, span)) > limits.TOTAL:
        raise WodmagicError(f"Totals go up to {limits.TOTAL:,}. Use smaller numbers.")
    return span


def _handful(text: str) -> Handful:
    text = text.lower()
    head = _HEAD_ONLY.match(text)
    if head is None:
        raise WodmagicError(f"`{text}` is not dice. Write them as `2d6`.")
    number, sides = int(head[1] or 1), {"%": 100, "f": 3}.get(head[2]) or int(head[2])
    if number > limits.DICE:
        raise WodmagicError(f"Notation throws at most {limits.DICE:,} dice. Ask for fewer.")
    if not 1 <= sides <= limits.SIDES:
        raise WodmagicError(f"A die has 1 to {limits.SIDES:,} sides, not {sides:,}.")
    faces = range(-1, 2) if head[2] == "f" else range(1, sides + 1)
    modifiers: list[Modifier] = []
    counted, at = None, head.end()
    while at < len(text):
        found = _MODIFIER_ONLY.match(text, at)
        if found is None or counted is not None:
            raise WodmagicError(f"`{text[at:]}` cannot follow here. Counting comes last, once: `5d10!>=9cs>=8`.")
        at = found.end()
        if found["keep"]:
            kept = min(int(found["kept"] or 1), limits.THROWN)
            modifiers.append(Keep(kept, highest=found["keep"][-1] != "l", drop=found["keep"][0] == "d"))
        elif found["explode"]:
            modifiers.append(_explode(faces, found["from"], modifiers))
        elif found["test"] in ("ro", "rr"):
            modifiers.append(_reroll(faces, _faces(faces, found["sign"], int(found["face"])), found["test"] == "rr"))
        elif found["sign"] in (None, "="):
            raise WodmagicError(f"Counting needs a direction. Write `cs>={found['face']}` or `cs<={found['face']}`.")
        else:
            counted = _faces(faces, found["sign"], int(found["face"]))
    return Handful(number, faces, tuple(modifiers), counted)


def _faces(faces: range, sign: str | None, face: int) -> range:
    low = faces.start if sign in ("<=", "≤") else max(face, faces.start)
    stop = faces.stop if sign in (">=", "≥") else min(face + 1, faces.stop)
    return range(low, stop) if low < stop else range(0)


def _explode(faces: range, lowest: str | None, earlier: list[Modifier]) -> Explode:
    exploding = faces[-1:] if lowest is None else _faces(faces, ">=", int(lowest))
    if exploding == faces:
        raise WodmagicError("Every face would explode, so the roll would never end. Leave a face that does not.")
    if not exploding:
        raise WodmagicError(f"No face would explode: this die goes up to {faces[-1]}. Lower the number.")
    if any(isinstance(modifier, Explode) for modifier in earlier):
        raise WodmagicError("One `!` already explodes again and again, adding a die each time. Use one.")
    return Explode(exploding)


def _reroll(faces: range, rerolled: range, again: bool) -> Reroll:
    if again and rerolled == faces:
        raise WodmagicError("Every face would be rerolled, so the roll would never end. Use `ro`, or leave a face.")
    return Reroll(rerolled, again)
