"""Dice notation: finding where it ends in a line, and reading it as a formula."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import lru_cache

from ..core import limits
from ..core.errors import WodmagicError, pointing
from ..core.formula import (
    Chain,
    Explode,
    Formula,
    Handful,
    Keep,
    Modifier,
    Reroll,
    combined,
    handfuls,
    node_bounds,
    walked,
)
from .draft import Slot, Template
from .notation_mends import mend_for
from .tokens import Cursor, normalised

_NUMBER = r"\d+"
_HEAD = rf"({_NUMBER})?[dкдw]({_NUMBER}|%|f)"
_MODIFIER = (
    rf"(?P<keep>kh|kl|dh|dl|k)(?P<kept>{_NUMBER})?"
    rf"|(?P<explode>[!x])(?:(?:>=|≥)(?P<from>-?{_NUMBER}))?"
    rf"|(?P<test>ro|rr|cs|(?=[<>]=|[≥≤]))(?P<sign><=|>=|[≥≤=])?(?P<face>-?{_NUMBER})"
)
_DICE = re.compile(_HEAD + f"(?:{re.sub(r'P<[a-z]+>', ':', _MODIFIER)})*", re.IGNORECASE)
_HEAD_ONLY, _MODIFIER_ONLY = re.compile(_HEAD, re.IGNORECASE), re.compile(_MODIFIER, re.IGNORECASE)
_PLAIN_NUMBER = re.compile(_NUMBER)
_SIGNS, _CLOSING = re.compile(r"[ +-]*"), re.compile(r" *\)")
_PRECEDENCE = re.compile(r" *(\+|-(?!-?[^\W\d_]{2}))"), re.compile(r" *([*/])")  # a dash before a word is no minus
_LEADS = re.compile(r"[\d .()*/+-]*?(?:\d[dкдwk](?:\d|%)|\ddf|(?<![^\W\d])[dкдw](?:\d|%|f\b))", re.IGNORECASE)
_RANGE = re.compile(r"(?:(?:^|(?<=[(*/+=-]))-)?\d+\.\.-?\d+")
NUMBERS = re.compile(rf"{_RANGE.pattern}|\d+")


def starts_with_dice(cursor: Cursor) -> bool:
    return bool(_LEADS.match(cursor.plain, cursor.peek().start))


def only_d10s(cursor: Cursor) -> bool:
    """Whether all the dice in the rest of the line are plain d10s."""
    text = _without_ranges(cursor.plain)
    dice = [found for found in _DICE.finditer(text, cursor.peek().start) if not text[: found.start()][-1:].isalpha()]
    return all(re.fullmatch(r"\d*[dкдw]10(?![!<>=\w]).*", text[found.start() :], re.IGNORECASE) for found in dice)


def at_amount(cursor: Cursor) -> bool:
    """Whether a number or dice stand next."""
    return cursor.peek(cursor.peek().key in ("+", "-")).kind == "number" or starts_with_dice(cursor)


def read_amount(cursor: Cursor) -> Formula:
    """Take a number or dice, without ranges."""
    amount = read_formula(cursor)
    assert not isinstance(amount, Template)
    return amount


def read_formula(cursor: Cursor, slot: Callable[[int, int, str], Slot] | None = None) -> Formula | Template:
    """Take a number or dice notation. `slot` makes a range's Slot, where ranges are allowed."""
    start = cursor.peek().start
    parser = _Parser(cursor.text, _without_ranges(cursor.plain), start)
    parser.whole()
    end = parser.at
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


def _without_ranges(text: str) -> str:
    """Each range as its low end, padded with zeros so that places in the text hold."""
    return re.sub(r"(\d+)\.\.-?\d+", lambda found: found[1].zfill(len(found[0])), text)


def role(text: str, start: int, end: int) -> str:
    """What the number at this place in some notation stands for."""
    before = text[:start].lower()
    if text[end : end + 1].lower() in tuple("dкдw") and not before[-1:].isalpha():
        return "dice"
    endings = {("kh", "kl", "k"): "keep", ("dh", "dl"): "drop", tuple("dкдw"): "sides", ("=", "ro", "rr"): "face"}
    return next((name for ending, name in endings.items() if before.endswith(ending)), "number")


class _Parser:
    """Reads notation from a place in a line, and stops where it ends. `typed` is the line as errors repeat it."""

    def __init__(self, typed: str, text: str, start: int, read_dice: Callable[[str], Formula] = len) -> None:
        self.typed, self.text, self.start, self.at = typed, text, start, start
        self.read_dice = read_dice  # not needed where only the end is wanted
        self.depth = 0
        self.last = start  # where the latest number or dice began

    def whole(self) -> Formula:
        result = self.operations(0)
        if _CLOSING.match(self.text, self.at):
            raise self.unmatched()
        if found := re.compile(r" *([<>=≥≤]+ *-?\d*)").match(self.text, self.at):
            raise self.misspelt(found[1].replace(" ", ""), found.start(1), found.end(), spaced=True)
        return result

    def operations(self, level: int) -> Formula:
        if level == len(_PRECEDENCE):
            return self.signed()
        first, rest = self.operations(level + 1), []
        while operator := _PRECEDENCE[level].match(self.text, self.at):
            self.at = operator.end()
            rest.append((operator[1], self.operations(level + 1)))
        return Chain(first, tuple(rest)) if rest else first

    def signed(self) -> Formula:
        signs = _SIGNS.match(self.text, self.at)
        assert signs
        self.at = signs.end()
        operand = self.bracketed() if self.text.startswith("(", self.at) else self.operand()
        if signs[0].count("-") % 2 == 0:
            return operand
        return -operand if isinstance(operand, int) else Chain(0, (("-", operand),))

    def bracketed(self) -> Formula:
        self.at += 1
        self.depth += 1
        if self.depth > limits.BRACKETS:
            raise self.error(f"Brackets go at most {limits.BRACKETS} deep. Remove some.", self.at - 1, self.at)
        inner = self.operations(0)
        if not (closing := _CLOSING.match(self.text, self.at)):
            raise self.unmatched()
        self.at = closing.end()
        self.depth -= 1
        return inner

    def operand(self) -> Formula:
        dice = _DICE.match(self.text, self.at)
        found = dice or _PLAIN_NUMBER.match(self.text, self.at)
        if not found:
            raise self.error("A number or dice, such as `2d6`, should stand here.", self.at, self.at + 1)
        self.last, self.at = found.span()
        if junk := re.compile(r"[^\s,()*/+-]+").match(self.text, self.at):
            raise self.misspelt(junk[0], self.last, junk.end())
        return self.read_dice(found[0]) if dice else int(found[0])

    def misspelt(self, junk: str, start: int, end: int, spaced: bool = False) -> WodmagicError:
        before, operand = self.typed[self.start : self.last], self.typed[self.last : self.at]
        dice = bool(_DICE.fullmatch(self.text, self.last, self.at))
        return self.error(mend_for(before, operand, junk, dice, spaced, _valid), start, end)

    def unmatched(self) -> WodmagicError:
        return self.error("The brackets do not match. Close each `(` with one `)`.", self.start, self.at + 1)

    def error(self, message: str, start: int, end: int) -> WodmagicError:
        return pointing(message, self.typed, start, end)


def _valid(text: str) -> bool:
    """A suggestion that is itself misspelt is not asked for suggestions."""
    text = _without_ranges(normalised(text))
    if re.search(r"[^\d ()*/+-]", _DICE.sub("", text)):
        return False
    try:
        formula(text)
    except WodmagicError:
        return False
    return True


@lru_cache(maxsize=1024)
def formula(text: str) -> Formula:
    """Notation that has no ranges, checked against the limits."""
    result = _Parser(text, text, 0, _handful).whole()
    walked(result, _checked_bounds)
    dice = handfuls(result)
    if sum(each.number for each in dice) > limits.DICE:
        raise WodmagicError(f"Notation throws at most {limits.DICE:,} dice. Ask for fewer.")
    if sum(each.expected_throws() for each in dice) > limits.THROWN / 4:
        raise WodmagicError("These dice would reroll or explode almost without end. Narrow the faces that do.")
    return result


def _checked_bounds(node: Formula, below: list[tuple[int, int]]) -> tuple[int, int]:
    def operate(sign: str, left: tuple[int, int], right: tuple[int, int]) -> tuple[int, int]:
        if sign == "/" and right[0] <= 0 <= right[1]:
            raise WodmagicError("This could divide by zero. Use a divisor that is always above zero, or always below.")
        return _bounded(combined(sign, left, right))

    return node.applied(operate, below) if isinstance(node, Chain) else _bounded(node_bounds(node, below))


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
