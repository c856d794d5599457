"""Keeping an explorer's curve up to date, without ever making a slider wait for it."""

from __future__ import annotations

import threading
from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from typing import Any, NamedTuple, Protocol

from wodmagic.core.telling.blocks import Beside, Block, Button, Buttons, Curve, Section, worded
from wodmagic.core.telling.clicks import Click
from wodmagic.engines.budget import Meter

from ..widgets.hosts import is_answering_a_widget
from ..widgets.live import LOCK
from ..widgets.panel import Handlers, attempted
from ..widgets.twin import in_kernel
from .curves import Figures, Trace

_SETTLE = 0.12  # seconds after a slider's move before the curve follows


class Present(NamedTuple):
    """Among the blocks of a chart: the odds at the present setting, which get the curve beside them."""

    blocks: Sequence[Block]
    figures: Figures


class Followed(Protocol):
    controls: dict[str, Any]

    def curve_sliders(self) -> dict[str, Sequence[Any]]: ...

    def curve_figures(self, values: Mapping[str, Any], meter: Meter) -> Figures: ...

    def curve_unnamed(self, axis: str) -> str: ...

    def redraw(self, errors: list[Block]) -> None: ...


class Follower:
    def __init__(self, explorer: Followed, along: str = "", aim: Fraction | None = None, patience: float = 2) -> None:
        """`along` is the slider that is chosen, and `patience` the seconds that one curve may take."""
        self.explorer, self.along, self.aim, self.patience = explorer, along, aim, patience
        self.trace: Trace | None = None  # the one that shows
        self.timer: threading.Timer | None = None
        self._pending: Trace | None = None  # one that a script has not looked at yet

    def axis_among(self, sliders: Collection[str]) -> str:
        return self.along if self.along in sliders else next(iter(sliders), "")

    def handlers(self) -> Handlers:
        return {"along": self._choose, "slide": self._slide}

    def _choose(self, click: Click) -> None:
        self.along = click.one_of(self.explorer.curve_sliders())

    def _slide(self, click: Click) -> None:
        sliders = self.explorer.curve_sliders()
        values = sliders[click.one_of(sliders)]
        self.explorer.controls[click.argument].value = values[click.place(len(values))]

    def _place_on(self, trace: Trace) -> int | None:
        value = self.explorer.controls[trace.axis].value
        if isinstance(value, float):
            value = round(value, 10)
        return trace.values.index(value) if value in trace.values else None

    def _wanted(self, present: Present) -> Trace | None:
        """The one that there is if it still holds, and otherwise one that is yet to be worked out."""
        sliders = self.explorer.curve_sliders()
        axis = self.axis_among(sliders)
        if not axis:
            return None
        others = [each.value for name, each in self.explorer.controls.items() if name != axis]
        trace = Trace(axis, sliders[axis], others, self.aim)
        place = self._place_on(trace)
        if self.trace and self.trace.holds_for(trace, place, present.figures):
            trace = self.trace
        if place is not None:
            trace.points[place] = present.figures
        return trace

    def follow(self, present: Present | None, moved: bool) -> None:
        """A move on the page is painted first, and the curve comes when the slider rests. In a script it waits."""
        shown, wanted = self.trace, present and self._wanted(present)
        self.trace = self._pending = None
        if wanted is None or wanted is shown:
            self.trace = wanted
        elif moved and not in_kernel():
            self._pending = wanted
        elif moved and shown and is_answering_a_widget():
            self.trace = shown
            self._soon(wanted)
        else:
            self._work_out(wanted)

    def _soon(self, trace: Trace) -> None:
        def catch_up() -> None:
            with LOCK:
                if failure := attempted(lambda: self._work_out(trace, lambda: timer is not self.timer)):
                    self.trace = None
                if timer is self.timer:
                    self.explorer.redraw(failure)

        timer = self.timer = threading.Timer(_SETTLE, catch_up)
        timer.daemon = True
        with suppress(RuntimeError):  # in a browser's Python there are no threads
            timer.start()
            return
        self.explorer.redraw([])
        self.trace = None
        self._work_out(trace)

    def _work_out(self, trace: Trace, is_outdated: Callable[[], bool] = bool) -> None:
        def figures_at(value: Any, meter: Meter) -> Figures:
            return self.explorer.curve_figures({trace.axis: value}, meter)

        trace.work_out(figures_at, self.patience, is_outdated)
        if not is_outdated():
            self.trace = trace

    def finish(self) -> None:
        """For a script that is about to look."""
        pending, self._pending = self._pending, None
        if pending:
            self._work_out(pending)
            self.explorer.redraw([])

    def stop(self) -> None:
        """Give up the curve that is on its way. This takes no lock, since that curve may hold it."""
        timer, self.timer = self.timer, None
        if timer:
            timer.cancel()

    def beside(self, present: Present) -> list[Block]:
        trace = self.trace
        if trace is None:
            return list(present.blocks)
        lines, name = trace.lines(self.explorer.curve_unnamed(trace.axis)), worded(trace.axis)
        headlines, curves = trace.headlines(lines, name), trace.curves(lines, self._place_on(trace), name)
        sliders = self.explorer.curve_sliders()
        buttons = [Button(worded(each), Click("along", None, each), pressed=each == trace.axis) for each in sliders]
        chooser = [Buttons(buttons, "Curve along")] if len(buttons) > 1 else []
        if not any(isinstance(each, Curve) for each in curves):
            return [*headlines, *present.blocks, *curves, *chooser]
        return [*headlines, Beside([Section(present.blocks), Section([*curves, *chooser])])]
