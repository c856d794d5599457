"""The progress of a long simulation."""

from __future__ import annotations

import sys
from typing import Any

from IPython.display import display

from wodmagic.core.telling.blocks import DiceRow, Gauge
from wodmagic.render import html

from .twin import in_kernel


def progress_block(done: int, total: int, unit: str = "settings") -> DiceRow:
    simulating = unit == "trials"
    note = f"{done:,} of {total:,} {unit}." + (" Interrupt the kernel to keep what is done." if simulating else "")
    return DiceRow((), note=note, meters=[Gauge("Simulating" if simulating else "Working", 100 * done // total, 100)])


class ProgressBar:
    def __init__(self) -> None:
        self._handle: Any = None
        self._percent: int | None = None

    def report(self, done: int, total: int, unit: str = "trials") -> None:
        percent = None if done == total else 100 * done // total
        if percent == self._percent:
            return
        self._percent = percent
        note = "" if percent is None else progress_block(done, total, unit).note
        if not in_kernel():
            print(f"\r{note:80}\r", end="", file=sys.stderr, flush=True)
            return
        bar = html([progress_block(done, total, unit)]) if note else ""
        bundle = {"text/html": bar, "text/plain": note}
        if self._handle is None:
            self._handle = display(bundle, raw=True, display_id=True)
        else:
            self._handle.update(bundle, raw=True)
        self._handle = self._handle if note else None
