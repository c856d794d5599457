"""What every explorer is: an ordinary ipywidgets box of controls above a chart."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

import ipywidgets as widgets
import traitlets

from ..core.blocks import Block
from ..render import text
from .live import LIVE, LOCK, close_widget
from .panel import Panel, attempted
from .twin import Twin


class Explorer(widgets.VBox):
    """`controls` holds its widgets by name, to link or set. `result` and `phrase` follow them, and can be observed."""

    result = traitlets.Any()
    phrase = traitlets.Unicode()

    def __init__(self, controls: Mapping[str, Any], boxes: Sequence[Any]) -> None:
        self.controls = dict(controls)
        self._panel = Panel(self._clicked)
        self._twin = Twin(lambda: self._blocks, self._panel)
        self._blocks: list[Block] = []
        self._busy = False
        super().__init__([*boxes, self._panel])
        self.add_class("wod-box")
        for control in self.controls.values():
            control.observe(self.control_changed, "value")
        self._refresh([])
        LIVE.keep(self)

    def _chart(self) -> list[Block]:
        """Work out the present view, and set `result` and `phrase`."""
        raise NotImplementedError

    def _buttons(self) -> list[Block]:
        return []

    def _act(self, action: str) -> None:
        pass

    def _moved(self, control: Any) -> None:
        pass

    def control_changed(self, change: Any) -> None:
        with LOCK:
            if not self._busy:
                self._busy = True
                try:
                    self._moved(change["owner"])
                finally:
                    self._busy = False
                self._refresh([])

    def _clicked(self, action: str) -> None:
        self._refresh(attempted(lambda: self._act(action)))

    def _refresh(self, errors: list[Block]) -> None:
        chart: list[Block] = []
        if failure := attempted(lambda: chart.extend(self._chart())):
            self.result = None
        self._blocks = [*chart, *failure]
        self._panel.show([*self._buttons(), *errors, *self._blocks])
        self._twin.update(soon=True)

    def show(self) -> None:
        self._twin.show(self)

    def _ipython_display_(self, **_: Any) -> None:
        if LIVE.shown is self:
            LIVE.shown = None
        else:
            self.show()

    def __repr__(self) -> str:
        return text(self._blocks)

    def close(self) -> None:
        """Its controls and its chart too."""
        if getattr(self, "comm", None) is not None:
            self._twin.cancel()
            for part in *self.children, self.layout:
                close_widget(part)
        super().close()
