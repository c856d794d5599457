"""A slider's line, such as `slider target: 2..12 from 4`."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from wodmagic.core import limits
from wodmagic.core.errors import WodmagicError, either

from ..tokens import normalised
from ..words import fold

Value = int | str
SLIDER = re.compile(r"(?i)slider\b *")
_LONGEST_NAME = 40
_MOST_LISTED = 12  # in a message
_EXAMPLE = "as in `slider pool: 1..10` or `slider sides: 4, 6, 8`"
_NAME_AND_COLON = re.compile(r"\$?\{?([^\W\d][\w -]*?)\}? *[:=](.*)")
_NAME_AND_SPACE = re.compile(r"\$?\{?([^\W\d]\w*)\}?(?: +(.*))?")
_NUMBER = r"[-+]?\d{1,15}"
_STEP = rf"(?:step|by|in steps of|steps of) *({_NUMBER})"
_RANGE = re.compile(rf"(?i)(?:from +)?({_NUMBER}) *(?:\.\.\.?|…|to|-) *({_NUMBER})(?: *{_STEP})?")
_START = re.compile(r"(?i)(.*[^ ,])[ ,]+(?:from|default|start(?:s|ing)?(?: +(?:at|from|on))?)\b[ :=]*(.*)")
_AND_SO_ON = ("..", "...", "…")
_TIDYING = (
    (r" *\(((?:from|start|default)[^()]*)\)$", r" \1"),  # 1..9 (from 4)
    (rf"(,? from {_NUMBER}),? ({_STEP})$", r" \2\1"),  # 0..50 from 20 step 10
    (rf", ({_STEP})", r" \1"),  # 0..50, step 10
)


class Slider(NamedTuple):
    name: str
    values: Sequence[Value]
    start: Value
    signed: bool  # whether its numbers were typed with signs, as those of a modifier are


def read_slider(line: str) -> Slider:
    """The line starts with the word `slider`."""
    text = SLIDER.sub("", " ".join(normalised(line).split()), count=1)
    found = _NAME_AND_COLON.fullmatch(text) or _NAME_AND_SPACE.fullmatch(text)
    if not found:
        raise WodmagicError(f"A slider needs a name that starts with a letter, and then a colon, {_EXAMPLE}.")
    name, typed = found[1], (found[2] or "").strip(" ;")
    if len(name) > _LONGEST_NAME:
        raise WodmagicError(f"A slider's name has at most {_LONGEST_NAME} letters. Shorten it.")
    for pattern, written in _TIDYING:
        typed = re.sub(pattern, written, typed, flags=re.IGNORECASE)
    signed = bool(re.search(r"(?:^|[^\w) ]|\b(?:to|from)) *[-+]\d", typed))
    starting = _START.fullmatch(typed)
    if not starting or re.search(r"(?i)\bdraw \S+$", starting[1]):
        values = _values(name, typed)
        return Slider(name, values, values[0], signed)
    values = _values(name, starting[1])
    return Slider(name, values, _start(name, values, starting[2]), signed)


def _start(name: str, values: Sequence[Value], typed: str) -> Value:
    wanted = _key(_value(typed))
    for value in values:
        if _key(value) == wanted:
            return value
    has = either(values) if len(values) <= _MOST_LISTED else f"`{values[0]}` to `{values[-1]}`"
    cause = f"`{name}` cannot start from `{typed}`." if typed else f"`from` needs the value that `{name}` starts at."
    raise WodmagicError(cause, advice=f"Choose one of its values: {has}.")


def _key(value: Value) -> str:
    return fold(str(value))


def _values(name: str, typed: str) -> Sequence[Value]:
    items = _items(typed)
    if not items:
        raise WodmagicError(f"`{name}` needs a range or a list of values, {_EXAMPLE}.")
    values: list[Value] = []
    for item, following in zip(items, [*items[1:], ""], strict=True):
        more = _carried_on(values, following) if item in _AND_SO_ON else _spread(item)
        if len(values) + len(more) > limits.SLIDER_VALUES:
            raise WodmagicError(
                f"A slider has at most {limits.SLIDER_VALUES:,} values, and `{name}` has more.",
                advice="Narrow it, or take steps, as in `0..5000 step 100`.",
            )
        values += more
    _refuse_repeats(name, values)
    if len(values) == 1 and isinstance(values[0], str):
        raise WodmagicError(
            f"`{name}` has only the one value `{values[0]}`. Give a range or a list with commas, {_EXAMPLE}."
        )
    return values


def _refuse_repeats(name: str, values: Sequence[Value]) -> None:
    seen = set()
    for value in values:
        if _key(value) in seen:
            raise WodmagicError(f"`{name}` has `{value}` twice. Keep one.")
        seen.add(_key(value))


def _items(typed: str) -> list[str]:
    """Without the brackets round a list, or the `or` before its last. Numbers need no commas."""
    if bare := re.fullmatch(r"\[(.*)\]|\(([^()]*)\)|\{([-+\d, .]*)\}", typed):
        typed = "".join(bare.groups(""))
    if re.fullmatch(rf"(?i){_NUMBER}(?:,? (?:(?:or|and) )?{_NUMBER})+", typed):
        return re.findall(_NUMBER, typed)
    items = [item.strip() for item in _between_commas(typed) if item.strip()]
    if len(items) > 1:
        items[-1] = re.sub(r"(?i)^(?:or|and) ", "", items[-1])
    elif items and (pair := re.fullmatch(r"(?i)(\S+) or (\S+)", items[0])):
        return list(pair.groups())
    return items


def _between_commas(text: str) -> Iterator[str]:
    """A comma inside brackets or quotation marks belongs to its value."""
    depth = start = 0
    for found in re.finditer(r'"[^"]*"|[,(){}]', text):
        depth += {"(": 1, "{": 1, ")": -1, "}": -1}.get(found[0], 0)
        if found[0] == "," and depth <= 0:
            yield text[start : found.start()]
            start = found.end()
    yield text[start:]


def _value(item: str) -> Value:
    if re.fullmatch(_NUMBER, item):
        return int(item)
    if quoted := re.fullmatch(r"""(["'])(.*)\1""", item):
        return quoted[2].strip() or "none"
    return item


def _spread(item: str) -> Sequence[Value]:
    """The values that one item of a list stands for."""
    if found := _RANGE.fullmatch(item):
        low, high, step = int(found[1]), int(found[2]), int(found[3] or 1)
        if low > high:
            raise WodmagicError(f"A range goes from low to high: write `{high}..{low}`.")
        if step < 1:
            raise WodmagicError("A step is 1 or more, as in `0..100 step 10`.")
        return range(low, high + 1, step)
    if ".." in item or re.fullmatch(r"[-+]?\d*\.\d+", item):
        raise WodmagicError(f"`{item}` is no whole number, and no range of them. Write one such as `1..10`.")
    if re.fullmatch(r"0\d\d", item):
        raise WodmagicError("A comma parts one value from the next. Write a thousand as `1000`.")
    return [_value(item)]


def _carried_on(earlier: Sequence[Value], following: str) -> Sequence[Value]:
    """What the dots of `4, 6, ..., 12` stand for."""
    match [*earlier[-2:], _value(following)]:
        case [int(before), int(last), int(end)] if before < last < end and (end - last) % (last - before) == 0:
            return range(2 * last - before, end, last - before)
    raise WodmagicError("Dots carry on in even steps up to the last number, as in `4, 6, ..., 12`.")
