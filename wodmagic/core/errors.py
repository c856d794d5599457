"""Mistakes, worded for the person who made them."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

E = TypeVar("E", bound="WodmagicError")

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


def did_you_mean(meant: str) -> str:
    return f"Did you mean `{meant}`?" if meant else ""


def _sentences(*sentences: str) -> str:
    return " ".join(filter(None, sentences))


class Spot(NamedTuple):
    """The part of a line that is at fault."""

    text: str
    start: int
    end: int
    onward: bool = False  # reading stopped here, but the fault may lie in a later word

    def shown(self) -> tuple[str, str, str]:
        """What stands before the fault, the fault, and what follows it. A long line is cut short."""
        left, right = max(0, self.start - 60), min(len(self.text), self.start + 100)
        end = min(self.end, right)
        before = printable(self.text[left : self.start])
        fault = printable(self.text[self.start : end])
        after = printable(self.text[end:right])
        if left:
            before = f"…{before}"
        if right < len(self.text):
            after = f"{after}…"
        return before, fault, after

    def underlined(self) -> str:
        before, fault, after = self.shown()
        return f"  {before}{fault}{after}\n  {' ' * len(before)}{'^' * max(1, len(fault))}"


class WodmagicError(Exception):
    """Something typed, loaded or asked for cannot be used. The message names the cause and the fix.

    The message is made from the attributes. A program should read those, since the wording may change.

    Args:
        cause: What is wrong, in a sentence or two.
        fixes: Whole lines to type instead.
        place: Where in the line the fault is.
        meant: The known word that a misspelt one is close to.
        advice: What else to do, said after that word.
        details: Further errors to list under this one, such as one for each bad line of a cell.

    Attributes:
        cause: What is wrong, without the repeated line and its underlining.
        fixes: The lines on offer. Each has its `line`, and what it `means`.
        place: None, or the line's `text` with the `start` and `end` of the fault.
        meant: The word that was probably meant, or "".
        advice: What else to do, or "".
        details: The errors listed under this one.

    Example:
        >>> from wodmagic import WodmagicError, roll
        >>> try:
        ...     roll("2d6 tims 3")
        ... except WodmagicError as error:
        ...     print(error.cause, error.meant, error.fixes[0].line, sep="\\n")
        `tims` is not an option here.
        times
        2d6 times 3
    """

    def __init__(
        self,
        cause: str,
        fixes: Iterable[Fix] = (),
        place: Spot | None = None,
        *,
        meant: str = "",
        advice: str = "",
        details: Iterable[WodmagicError] = (),
    ) -> None:
        self.cause = cause
        self.fixes = tuple(fixes)
        self.place = place
        self.meant = meant
        self.advice = advice
        self.details = tuple(details)
        super().__init__("\n".join(part.underlined() if isinstance(part, Spot) else part for part in self.parts()))

    @property
    def summary(self) -> str:
        """The first line of the message: the cause, the word that was meant, the advice and the offered lines."""
        first = self.cause.split("\n")[0]
        return printable(_sentences(first, did_you_mean(self.meant), self.advice, tries(self.fixes)).rstrip())

    def parts(self) -> Iterator[str | Spot]:
        """The lines of the message, with a Spot wherever it underlines a fault."""
        yield self.summary
        yield from map(printable, self.cause.split("\n")[1:])
        if self.place:
            yield self.place
        for detail in self.details:
            yield from detail.parts()

    def as_a(self, kind: type[E]) -> E:
        """The same mistake, as another kind of error."""
        return kind(self.cause, self.fixes, self.place, meant=self.meant, advice=self.advice, details=self.details)

    def at(self, place: Spot | None) -> WodmagicError:
        """The same mistake, pointing at another place or at none."""
        return WodmagicError(self.cause, self.fixes, place, meant=self.meant, advice=self.advice, details=self.details)

    def within(self, opening: str) -> WodmagicError:
        """The mistake as one in something larger, with an opening such as `Line 3: `.

        The offered lines could not stand for that whole, so they are only said, as advice.
        """
        advice = _sentences(self.advice, tries(self.fixes))
        return WodmagicError(
            opening + self.cause, (), self.place, meant=self.meant, advice=advice, details=self.details
        )

    def with_fixes(self, fixes: Iterable[Fix]) -> WodmagicError:
        return type(self)(self.cause, fixes, self.place, meant=self.meant, advice=self.advice, details=self.details)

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


@dataclass(frozen=True)
class Unused:
    """Something typed or loaded that changes nothing: why, the word that was perhaps `meant`, and lines to try."""

    text: str
    cause: str = ""
    meant: str = ""
    fixes: tuple[Fix, ...] = ()

    @property
    def mend(self) -> str:
        """What is said after the text. A whole line to try makes the single word needless."""
        return _sentences(self.cause, tries(self.fixes) or did_you_mean(self.meant))


def pointing(cause: str, text: str, start: int, end: int, meant: str = "", advice: str = "") -> WodmagicError:
    """An error that repeats the text and underlines the part at fault."""
    return WodmagicError(cause, place=Spot(text, start, end), meant=meant, advice=advice)


def either(words: Iterable[object], joint: str = "or") -> str:
    """`a`, `b` or `c`."""
    return in_words([f"`{word}`" for word in words], joint)


def in_words(words: Sequence[str], joint: str = "and") -> str:
    """A, b and c."""
    return f"{', '.join(words[:-1])} {joint} {words[-1]}" if len(words) > 1 else "".join(words)
