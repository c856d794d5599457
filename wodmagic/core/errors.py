"""Mistakes, worded for the person who made them."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

# Control codes, bidirectional overrides and lone surrogates: all can garble a terminal, a page or a file.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    """One line of text, with everything that could drive a terminal spelled out instead."""
    return _UNPRINTABLE.sub(lambda found: " " if found[0] in "\t\r\n" else ascii(found[0])[1:-1], text)


class Fix(NamedTuple):
    """A whole line to type instead. What it `means` tells it from other fixes."""

    line: str
    means: str = ""


def tries(fixes: Iterable[Fix]) -> str:
    offers = [f"`{fix.line}` {fix.means}".strip() for fix in fixes]
    return f"Try {', or '.join(offers)}." if offers else ""


class WodmagicError(Exception):
    """Something typed, loaded or asked for cannot be used. The message names the cause and the fix."""

    def __init__(self, message: str, fixes: Iterable[Fix] = (), place: range | None = None) -> None:
        """`place` is the part of the line that is at fault."""
        self.cause, self.fixes, self.place = message, tuple(fixes), place
        first, *others = message.split("\n")
        super().__init__("\n".join(map(printable, [f"{first} {tries(self.fixes)}".rstrip(), *others])))

    def with_fixes(self, fixes: Iterable[Fix]) -> WodmagicError:
        return type(self)(self.cause, fixes, self.place)

    def offering(self, line: str, means: str = "") -> WodmagicError:
        return self.with_fixes([*self.fixes, Fix(line, means)])

    def __str__(self) -> str:
        return str(self.args[0])

    def _render_traceback_(self) -> list[str]:
        """IPython shows these lines in place of a traceback."""
        return f"WodmagicError: {self}".split("\n")


class TooLarge(WodmagicError):
    """The work asked for would take too long."""


class UnknownName(WodmagicError, KeyError):
    """A look-up by an outcome, a label or a name that is not there."""


class Unused(NamedTuple):
    """Something typed or loaded that changes nothing, and how to fix that."""

    text: str
    mend: str = ""


def pointing(message: str, text: str, start: int, end: int) -> WodmagicError:
    """An error that repeats the text and underlines the part at fault."""
    left, right = max(0, start - 60), min(len(text), start + 100)
    before = ("…" if left else "") + printable(text[left:start])
    word = printable(text[start : min(end, right)])
    after = printable(text[min(end, right) : right]) + ("…" if right < len(text) else "")
    marked = f"  {before}{word}{after}\n  {' ' * len(before)}{'^' * max(1, len(word))}"
    return WodmagicError(f"{message}\n{marked}", place=range(start, end))


def either(words: Iterable[object], joint: str = "or") -> str:
    """`a`, `b` or `c`."""
    return in_words([f"`{word}`" for word in words], joint)


def in_words(words: Sequence[str], joint: str = "and") -> str:
    """A, b and c."""
    return f"{', '.join(words[:-1])} {joint} {words[-1]}" if len(words) > 1 else "".join(words)
