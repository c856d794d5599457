"""An action line in the making, as builds, spells and file readers write them."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

_TIMINGS = ("free action", "bonus action", "action", "reaction")


class Deed(NamedTuple):
    timing: str
    name: str
    effect: str  # with its options
    worth: float = 0  # about the damage that it deals in a turn. Those worth most are listed first

    @property
    def line(self) -> str:
        return f"{self.timing} {self.name}: {self.effect}"

    def having(self, *options: str) -> Deed:
        return self._replace(effect=", ".join(filter(None, [self.effect, *options])))


def in_order(deeds: Iterable[Deed]) -> list[Deed]:
    return sorted(deeds, key=lambda deed: (_TIMINGS.index(deed.timing), -deed.worth))
