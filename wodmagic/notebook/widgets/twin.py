"""Showing a result: a static twin that is saved with the notebook, then the live widget that hides it.

Where two outputs would both show, one output holds the two.
"""

from __future__ import annotations

import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

from IPython.core.getipython import get_ipython
from IPython.display import display

from wodmagic.core.telling.blocks import Block
from wodmagic.render import html, text
from wodmagic.render.markup import stylesheet

from .hosts import added_metadata, wants_one_output
from .live import LIVE, LOCK

_ONE_OF_TWO = stylesheet(
    ",".join(
        f"{output}:has(.wod-static):has(+ {output} .wod-live),{output}:has(.wod-static) + {output}:not(:has(.wod-live))"
        for output in (".jp-OutputArea-child", ".output_area")  # JupyterLab's, and the older Notebook's
    )
    + "{display:none!important}"
)
_WIDGET = "application/vnd.jupyter.widget-view+json"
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
        self._widget: dict[str, object] = {}  # its part of the bundle, where there is one output
        self._metadata: dict[str, Any] = {}  # that the host gave that output
        self._timer: threading.Timer | None = None

    def _bundle(self) -> dict[str, Any]:
        blocks = self._blocks()
        page = html(blocks) if self._widget else _ONE_OF_TWO + html(blocks, cls="wod-static")
        return {**self._widget, "text/html": page, "text/plain": text(blocks)}

    def show(self, widget: Any) -> None:
        if not in_kernel():
            show_static(self._blocks())
            return
        view = {_WIDGET: {"version_major": 2, "version_minor": 0, "model_id": widget.model_id}}
        self._model, self._widget = widget.model_id, dict(view) if wants_one_output() else {}
        with added_metadata() as added:
            self._handles = [*self._handles[-4:], display(self._bundle(), raw=True, display_id=True)]
        self._metadata = added or self._metadata
        if not self._widget:
            display({**view, "text/html": "", "text/plain": ""}, raw=True)

    def update(self, soon: bool = False) -> None:
        """Follow the widget. nbval fails on a display update during a cell, so then only the carrier is used."""
        self._stop_waiting()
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
            if not self._widget:
                self._carrier.twin = {"model": self._model, "data": bundle}
            if self._widget or not in_cell:
                more = {"metadata": self._metadata} if self._metadata else {}
                for handle in self._handles:
                    handle.update(bundle, raw=True, **more)

    def close(self) -> None:
        """Its widget is about to go, so a single output must do without it."""
        self._stop_waiting()
        if self._widget:
            bundle, self._widget = self._bundle(), {}
            for handle in self._handles:
                handle.update({kind: data for kind, data in bundle.items() if kind != _WIDGET}, raw=True)
        self._handles = []

    def _stop_waiting(self) -> None:
        if self._timer:
            self._timer.cancel()
            self._timer = None
