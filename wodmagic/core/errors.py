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


class WodmagicError(Exception):
    """Something typed, loaded or asked for cannot be used. The message names the cause and the mend."""

    def __init__(self, message: str) -> None:
        super().__init__("\n".join(printable(line) for line in message.split("\n")))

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
    """Something typed or loaded that changes nothing, and how to mend that."""

    text: str
    mend: str = ""


def pointing(message: str, text: str, start: int, end: int) -> WodmagicError:
    """An error that repeats the text and underlines the part at fault."""
    left, right = max(0, start - 60), min(len(text), start + 100)
    before = ("…" if left else "") + printable(text[left:start])
    word = printable(text[start : min(end, right)])
    after = printable(text[min(end, right) : right]) + ("…" if right < len(text) else "")
    return WodmagicError(f"{message}\n  {before}{word}{after}\n  {' ' * len(before)}{'^' * max(1, len(word))}")


def either(words: Iterable[object], joint: str = "or") -> str:
    """`a`, `b` or `c`."""
    return in_words([f"`{word}`" for word in words], joint)


def in_words(words: Sequence[str], joint: str = "and") -> str:
    """A, b and c."""
    return f"{', '.join(words[:-1])} {joint} {words[-1]}" if len(words) > 1 else "".join(words)
