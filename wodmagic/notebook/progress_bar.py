"""The progress of a long simulation."""

from __future__ import annotations

import sys
from typing import Any

from IPython.display import display

from ..core.blocks import DiceRow, Gauge
from ..render import html
from .twin import in_kernel


class ProgressBar:
    def __init__(self) -> None:
        self._handle: Any = None
        self._percent: int | None = None

    def report(self, done: int, total: int) -> None:
        percent = None if done == total else 100 * done // total
        if percent == self._percent:
            return
        self._percent = percent
        note = "" if percent is None else f"{done:,} of {total:,} trials. Interrupt the kernel to keep what is done."
        if not in_kernel():
            print(f"\r{note:80}\r", end="", file=sys.stderr, flush=True)
            return
        bar = html([DiceRow((), note=note, meters=[Gauge("Simulating", percent or 0, 100)])]) if note else ""
        bundle = {"text/html": bar, "text/plain": note}
        if self._handle is None:
            self._handle = display(bundle, raw=True, display_id=True)
        else:
            self._handle.update(bundle, raw=True)
        self._handle = self._handle if note else None
