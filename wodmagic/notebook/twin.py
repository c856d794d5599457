"""Showing a result: a static twin that is saved with the notebook, then the live widget that hides it."""

from __future__ import annotations

import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

from IPython.core.getipython import get_ipython
from IPython.display import display

from ..core.blocks import Block
from ..render import html, text
from ..render.markup import stylesheet
from .live import LIVE, LOCK

_ONE_OF_TWO = stylesheet(
    ".jp-OutputArea-child:has(.wod-static):has(+ .jp-OutputArea-child .wod-live),"
    ".jp-OutputArea-child:has(.wod-static) + .jp-OutputArea-child:not(:has(.wod-live)){display:none}"
)
_SETTLE = 0.3  # seconds after a drag before the twin follows


def in_kernel() -> bool:
    return hasattr(get_ipython(), "kernel")


def show_static(blocks: Sequence[Block]) -> None:
    display({"text/html": html(blocks), "text/plain": text(blocks)}, raw=True)


class Twin:
    def __init__(self, blocks: Callable[[], Sequence[Block]], carrier: Any) -> None:
        """`carrier` is a panel of the widget. It takes the twin to a page that has forgotten its display ids."""
        self._blocks, self._carrier, self._model = blocks, carrier, ""
        self._handles: list[Any] = []
        self._timer: threading.Timer | None = None

    def _bundle(self) -> dict[str, str]:
        blocks = self._blocks()
        return {"text/html": _ONE_OF_TWO + html(blocks, cls="wod-static"), "text/plain": text(blocks)}

    def show(self, widget: Any) -> None:
        if not in_kernel():
            show_static(self._blocks())
            return
        self._handles = [*self._handles[-4:], display(self._bundle(), raw=True, display_id=True)]
        self._model = widget.model_id
        view = {"version_major": 2, "version_minor": 0, "model_id": widget.model_id}
        display({"application/vnd.jupyter.widget-view+json": view, "text/html": "", "text/plain": ""}, raw=True)

    def update(self, soon: bool = False) -> None:
        """Follow the widget. nbval fails on a display update during a cell, so then only the carrier is used."""
        self.cancel()
        if not self._handles:
            return
        in_cell = LIVE.cell is not None and threading.current_thread() is threading.main_thread()
        if soon and not in_cell:
            self._timer = threading.Timer(_SETTLE, self.update)
            self._timer.daemon = True
            with suppress(RuntimeError):  # in a browser's Python there are no threads
                self._timer.start()
                return
        with LOCK:
            bundle = self._bundle()
            self._carrier.twin = {"model": self._model, "data": bundle}
            for handle in () if in_cell else self._handles:
                handle.update(bundle, raw=True)

    def cancel(self) -> None:
        if self._timer:
            self._timer.cancel()
            self._timer = None
