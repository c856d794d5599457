"""Bounds on the time that odds may take and on the memory that their caches may hold."""

from __future__ import annotations

import gc
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any, Generic, TypeVar

from wodmagic.core.errors import TooLarge

V = TypeVar("V")

FULL = 4_000_000  # a few seconds
_FIRST_TRY = 0.25  # of a budget, at most, so that little is lost if it has to be tried again
BRIEF = 400_000  # for what is only shown in passing


class _Stored:
    work = 0.0  # done or foreseen since the caches were last empty: no less than all that they can save


def _how_much(over: float) -> str:
    """Work that is so many times the limit, in words."""
    if over <= 2:
        return "more than"
    if over < 1e6:
        return f"about {over:,.0f} times"
    return "far more than"


class Meter:
    """Counts work before it is done, in units of about a microsecond. It never reads a clock, so it repeats."""

    def __init__(self, limit: float = FULL) -> None:
        self.limit = limit
        self.spent = self.peak = 0.0

    def spend(self, work: float) -> None:
        self.expect(work)
        self.spent += work

    def expect(self, work: float) -> None:
        if self.spent + work > self.peak:
            _Stored.work += min(self.spent + work, self.limit) - min(self.peak, self.limit)
            self.peak = self.spent + work
        over = (self.spent + work) / self.limit
        if over > 1:
            size = _how_much(over)
            raise TooLarge(
                f"These odds are too large to work out exactly: {size} the work that fits in a few seconds. "
                "Fewer dice, smaller dice, fewer rerolls or fewer rounds would fit; rolling it still works."
            )


@contextmanager
def uncollected() -> Iterator[None]:
    """Solving makes many small tuples and no cycles, which the cycle collector would only waste time on."""
    collecting = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if collecting:
            gc.enable()


@contextmanager
def loading() -> Iterator[None]:
    """What imports make is there to stay, so it goes straight to the cycle collector's oldest generation."""
    with uncollected():
        yield
        if not gc.get_freeze_count():
            gc.freeze()
            gc.unfreeze()


def multiplying(bits: int, other_bits: int) -> float:
    """The work of one multiplication and addition of whole numbers of these sizes."""
    small, large = sorted((bits // 30 + 1, other_bits // 30 + 1))
    return float(0.1 + large * (small if small < 70 else 5.8 * small**0.585) * 0.002)


class Cache(Generic[V]):
    """Holds finished values only, so an interrupt cannot spoil it, and starts afresh when it is full."""

    def __init__(self, capacity: int) -> None:
        self.capacity = capacity
        self.size = 0
        self._values: dict[Any, V] = {}
        self.get = self._values.get
        CACHES.append(self)

    def put(self, key: Any, value: V, size: int = 1) -> V:
        if self.size + size > self.capacity:
            self.clear()
        if size <= self.capacity:
            self.size += size
            self._values[key] = value
        return value

    def clear(self) -> None:
        self._values.clear()
        self.size = 0


CACHES: list[Cache[Any]] = []


def footprint(entries: int, total: int) -> int:
    """The size of so many weights, in units of about 100 bytes."""
    return 3 + entries * (1 + total.bit_length() // 700)


def within_budget(solve: Callable[[Meter], V], limit: float = FULL) -> V:
    """Solve it if it would fit with nothing cached, so that a refusal never depends on what was asked before.

    What fits beside all the work that the caches hold would fit without them. Anything else is tried from nothing.
    """
    if 0 < _Stored.work < 0.8 * limit:
        with suppress(TooLarge):
            return solve(Meter(min(limit - _Stored.work, _FIRST_TRY * limit)))
    for cache in CACHES:
        cache.clear()
    _Stored.work = 0
    return solve(Meter(limit))
