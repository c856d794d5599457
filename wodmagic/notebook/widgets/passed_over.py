"""What is said of a command that Run All did not carry out again."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple

from wodmagic.core.telling.blocks import Line
from wodmagic.party.record import spelled_time
from wodmagic.party.record_file import LogEntry


class PassedOver(NamedTuple):
    """A roll that its cell made before."""

    entry: LogEntry
    roll_again: Callable[[], Any]

    def line(self) -> Line:
        said = f"Rolled on {spelled_time(self.entry.time)}. It was not rolled again"
        return Line(f"{said}." if self.entry.undone else f"{said}, and counts once.", "quiet")


def done_before(entry: LogEntry) -> Line:
    when = spelled_time(entry.time)
    return Line(f"This was done on {when}, and was not done again. To do it again, run the cell once more.", "quiet")
