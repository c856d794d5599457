"""The mistakes of a text, collected line by line so that all are reported at once."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

from wodmagic.core.errors import WodmagicError

from .lines import SourceLine

_MOST_SHOWN = 50


class Mistakes:
    def __init__(self, first_line: int) -> None:
        """`first_line` is the number that the user sees beside the text's first line."""
        self.first_line = first_line
        self._found: list[tuple[int, WodmagicError]] = []

    def __len__(self) -> int:
        return len(self._found)

    def number_of(self, line: SourceLine) -> int:
        return line.span.start + self.first_line

    def add(self, line: SourceLine, error: WodmagicError) -> None:
        self._found.append((self.number_of(line), error))

    @contextmanager
    def of(self, line: SourceLine) -> Iterator[None]:
        """A refusal inside the block is noted as this line's, and reading goes on after the block."""
        try:
            yield
        except WodmagicError as error:
            self.add(line, error)

    def as_one(self, what: str, advice: str) -> WodmagicError:
        """All of them in the order of their lines. `what` names the text, and any `advice` comes last."""
        in_order = sorted(self._found, key=lambda each: each[0])
        errors = [error.within(f"Line {number}: ") for number, error in in_order[:_MOST_SHOWN]]
        if len(self) > _MOST_SHOWN:
            errors.append(WodmagicError(f"There are {len(self) - _MOST_SHOWN} more."))
        if advice:
            errors.append(WodmagicError(advice))
        if len(self) > 1:
            return WodmagicError(f"This {what} has {len(self)} mistakes.", details=errors)
        only, *rest = errors
        details = (*only.details, *rest)
        return WodmagicError(only.cause, place=only.place, meant=only.meant, advice=only.advice, details=details)
