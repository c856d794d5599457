"""How far a long simulation has come, for whoever is watching."""

from __future__ import annotations

from collections.abc import Callable

WATCHERS: list[Callable[[int, int, str], None]] = []


def report(done: int, total: int, unit: str = "trials") -> None:
    """The last report of a run has `done` equal to `total`, even if it was interrupted."""
    for watcher in WATCHERS:
        watcher(done, total, unit)
