"""What a button asks for."""

from __future__ import annotations

import re
from collections.abc import Collection
from typing import NamedTuple

from ..errors import WodmagicError

_SPELLED = re.compile(r"([a-z-]+)(?: (?:([0-9]{1,9})|-)(?= |$))?(?: (.{1,300}))?")


class Click(NamedTuple):
    verb: str
    who: int | None = None  # the place of the character, die or choice that it is about
    argument: str = ""

    def __str__(self) -> str:
        """As the page holds it. A dash keeps an argument from being taken for `who`."""
        nobody = "-" if re.match("[0-9-]", self.argument) else ""
        return " ".join(filter(None, [self.verb, nobody if self.who is None else str(self.who), self.argument]))

    @classmethod
    def read(cls, text: str) -> Click:
        found = _SPELLED.fullmatch(text)
        if not found:
            raise unexpected()
        return cls(found[1], None if found[2] is None else int(found[2]), found[3] or "")

    def place(self, among: int) -> int:
        """`who`, which must be one of so many."""
        if self.who is None or self.who >= among:
            raise unexpected()
        return self.who

    def one_of(self, choices: Collection[str]) -> str:
        if self.argument not in choices:
            raise unexpected()
        return self.argument

    def number(self) -> int:
        """The argument, which must be a whole number."""
        if not re.fullmatch("[0-9]{1,9}", self.argument):
            raise unexpected()
        return int(self.argument)


def unexpected() -> WodmagicError:
    return WodmagicError("That button is no longer there. Look at the screen as it now is, and try again.")
