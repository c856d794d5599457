"""What one throw showed of a test, and whether that helps or spoils the answer."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from wodmagic.core.telling.blocks import Mark

from .conditions import Numbers


class Sight(NamedTuple):
    says: str
    places: Sequence[int]  # of the dice that bear on it
    mark: Mark  # of those dice: a tick if they help, a cross if they spoil it, and otherwise none


class Wish(NamedTuple):
    """The numbers that a question hopes for. Under a `not`, they are all the others."""

    numbers: Numbers
    negated: bool = False

    def __contains__(self, number: object) -> bool:
        return isinstance(number, int) and (number in self.numbers) != self.negated

    def mark(self, number: int) -> Mark:
        return "success" if number in self else "one"

    def mark_of_count(self, count: int, least: int = 0) -> Mark:
        """What makes up a count helps or spoils it only if a smaller count would turn the answer."""
        turns = any((fewer in self) != (count in self) for fewer in range(least, count))
        return self.mark(count) if turns else ""

    def wants_more(self, count: int) -> bool:
        """Whether each that is counted is a help: it is needed for a yes, or there are still too few for one."""
        return self.mark_of_count(count) == "success" or not any(fewer in self for fewer in range(count + 1))
