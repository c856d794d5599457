"""What every explorer is: an ordinary ipywidgets box of controls above a chart."""

from __future__ import annotations

import base64
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import count
from typing import Any

import ipywidgets as widgets
import traitlets

from wodmagic.core import progress
from wodmagic.core.errors import WodmagicError
from wodmagic.core.telling.blocks import Block, Button, Buttons, Line
from wodmagic.core.telling.clicks import Click
from wodmagic.engines.budget import Meter
from wodmagic.party import storage
from wodmagic.render import text

from ..widgets.live import LIVE, LOCK, close_widget
from ..widgets.panel import Handlers, Panel, attempted
from ..widgets.progress_bar import progress_block
from ..widgets.twin import Twin
from ..widgets.why import Why
from .curves import Figures, Lines, lines_in
from .following import Follower, Present
from .page import Settings, bounds_said, choices_of, held, page

_LINK = "padding:4px 12px;border-radius:6px;background:#1f73b7;color:#fff;font-weight:600;text-decoration:none"


class Explorer(widgets.VBox):
    """A chart that follows its controls. It is an ordinary widget.

    Attributes:
        controls: Its widgets by name, to set or to link.
        result: What the chart shows, such as odds. It is a trait, so it can be observed.
        phrase: The phrase that the controls spell. It is a trait too.

    Example:
        >>> from wodmagic import explore
        >>> explorer = explore("7 diff 1")
        >>> explorer.controls["pool"].value = 3
        >>> explorer.result.chance
        Fraction(7, 8)
    """

    result = traitlets.Any()
    phrase = traitlets.Unicode()
    _why: Why | None = None

    def __init__(self, controls: Mapping[str, Any], boxes: Sequence[Any], curve: Follower | None = None) -> None:
        self.controls = dict(controls)
        self._curve = curve or Follower(self)
        handlers = {**self._handlers(), **self._curve.handlers(), "save": self._save_page}
        self._panel = Panel(handlers, self._refresh)
        self._said: list[Block] = []  # once, below the chart
        self._twin = Twin(self._saved, self._panel)
        self._view_blocks: list[Block] = []  # without the curve
        self._blocks: list[Block] = []
        self._busy = False
        self._link = widgets.HTML(layout=widgets.Layout(display="none"))
        super().__init__([*boxes, self._panel, self._link])
        self.add_class("wod-box")
        for control in self.controls.values():
            control.observe(self.control_changed, "value")
        self._refresh([])
        LIVE.keep(self)

    def _chart(self) -> list[Block]:
        """Work out the present view, and set `result` and `phrase`."""
        raise NotImplementedError

    def _above_a_picture(self) -> list[Block]:
        return []

    def _saved(self) -> list[Block]:
        """What the notebook keeps as its picture, and a terminal prints."""
        self._curve.finish()
        return [*self._above_a_picture(), *self._blocks]

    def _buttons(self) -> list[Block]:
        return []

    def _handlers(self) -> Handlers:
        return {}

    def _moved(self, control: Any) -> None:
        pass

    def taken(self, entry: str) -> str:
        """What was typed in one of its boxes, which is then cleared."""
        self._panel.clear(entry)
        return self._panel.typed.get(entry, "")

    def control_changed(self, change: Any) -> None:
        self._curve.stop()
        with LOCK:
            if not self._busy:
                self._busy = True
                try:
                    self._moved(change["owner"])
                finally:
                    self._busy = False
                self._refresh([], moved=True)

    def curve_sliders(self) -> dict[str, Sequence[Any]]:
        """The sliders that a curve can go along, with their values."""
        return {}

    def curve_figures(self, values: Mapping[str, Any], meter: Meter) -> Figures:
        """At a setting. A control that `values` leaves out is as it stands."""
        return {}

    def curve_unnamed(self, axis: str) -> str:
        """What the curve calls a line that has no name, where there are others."""
        return ""

    def _save_page(self, _click: Click) -> None:
        """Beside the notebook, and as a link too: on a served page the reader cannot reach that folder."""
        name = next(name for number in count(1) if not storage.exists(name := f"explorer-{number}.html"))
        made = page(self, lambda done, total: self._panel.show([progress_block(done, total)]))
        address = "data:text/html;base64," + base64.b64encode(made.encode()).decode()
        self._link.value = f'<a style="{_LINK}" download="{name}" href="{address}">Download {name}</a>'
        self._link.layout.display = None
        saved = Line(f"Saved as {name}, beside the notebook. It opens in any browser, with no Python.")
        self._said = [*(attempted(lambda: storage.write(name, made, False)) or [saved]), Line(bounds_said(self))]

    # As a page

    def page_controls(self) -> dict[str, Any]:
        return self.controls

    def page_settings(self) -> Settings:
        return held(choices_of(self.page_controls()))

    def page_caption(self, name: str, value: Any) -> str:
        return f"{value:g}" if isinstance(value, float) else str(value)

    def page_title(self) -> str:
        raise NotImplementedError

    def page_captions(self) -> list[str]:
        """The lines of text below its title."""
        return []

    def page_chart(self, values: Mapping[str, Any]) -> list[Block]:
        """The odds at one setting, without the curve. A control that `values` leaves out is as it stands."""
        raise WodmagicError("The sandbox cannot be saved as a page. Save an explorer that has sliders.")

    def page_axis(self) -> str:
        """The control along which the curve is drawn, or "" if there is no curve."""
        sweeps = [name for name in self.curve_sliders() if name in self.page_controls()]
        return self._curve.axis_among(sweeps) if self._page_lines() else ""

    def _page_lines(self) -> Lines | None:
        """A page has one curve. Where phrases give both chances and means, it is that of the chances."""
        with suppress(WodmagicError):
            trace = self._curve.trace
            points = trace.points.values() if trace else [self.curve_figures({}, Meter())]
            return next(iter(lines_in(map(self._for_a_page, points))), None)
        return None

    def _for_a_page(self, figures: Figures) -> Figures:
        return figures

    def page_curve(self, values: Mapping[str, Any]) -> list[tuple[str, float | None]]:
        """The name of each line of the curve, and its figure at one setting. A chance is from 0 to 1."""
        lines, figures = self._page_lines(), Figures()
        with suppress(WodmagicError):
            figures = self.curve_figures(values, Meter())
        names = lines.names if lines else {}
        return [(name, float(figures[each].amount.value) if each in figures else None) for each, name in names.items()]

    def page_curve_is_chances(self) -> bool:
        lines = self._page_lines()
        return lines is None or lines.chances

    def page_curve_title(self) -> str:
        """What the curve's figures are, such as `Chance of a win`."""
        lines = self._page_lines()
        return lines.title if lines else ""

    def page_aim(self) -> float | None:
        """The chance that is aimed at, as a level across the curve."""
        aim = self._curve.aim
        return float(aim) if aim and self.page_curve_is_chances() else None

    def page_pins(self) -> list[list[Block]]:
        return []

    @cached_property
    def _unsavable(self) -> str:
        """Why it cannot be saved, if it cannot."""
        try:
            self.page_settings()
        except WodmagicError as error:
            return str(error)
        return ""

    def _footer(self) -> list[Block]:
        if not self.controls:
            return []
        save = Button("Save as a page", Click("save"), not self._unsavable)
        note = Line(self._unsavable, "quiet")
        if self._why:
            return [Buttons([self._why.button(), save]), note, *self._why.blocks()]
        return [Buttons([save]), note]

    def save(self, path: storage.FileName, *, title: str = "", overwrite: bool = False) -> None:
        """Write one HTML file whose controls work with no Python and no network.

        Args:
            path: The file to write.
            title: The page's heading. Without one it has the title of its cell, or is named after what it explores.
            overwrite: Whether to replace a file that is there already.

        Example:
            >>> from pathlib import Path
            >>> from wodmagic import explore
            >>> explore(lambda dice=2: f"{dice}d6", dice=(1, 3)).save("damage.html", title="Fireball")
            >>> Path("damage.html").exists()
            True
        """
        if not isinstance(title, str):
            raise WodmagicError(f'`title` is text, such as "Fireball", not {type(title).__name__}.')
        storage.check_free(path, overwrite)
        try:
            with LOCK:
                made = page(self, lambda done, total: progress.report(done, total, "settings"), title.strip())
                storage.write(path, made, overwrite)
        finally:
            progress.report(1, 1)
        if said := bounds_said(self):
            print(said)

    def _refresh(self, errors: list[Block], moved: bool = False) -> None:
        self._curve.stop()
        said, self._said = self._said, []
        chart: list[Block] = []
        if failure := attempted(lambda: chart.extend(self._chart())):
            self.result = None
        self._view_blocks = [*chart, *failure]
        present = next((block for block in chart if isinstance(block, Present)), None)
        self.redraw([*errors, *attempted(lambda: self._curve.follow(present, moved))], said)

    def redraw(self, errors: list[Block], said: Sequence[Block] = ()) -> None:
        """With the curve as it stands, and without working anything out."""
        self._blocks = []
        for block in self._view_blocks:
            self._blocks += self._curve.beside(block) if isinstance(block, Present) else [block]
        self._panel.show([*self._buttons(), *errors, *self._blocks, *self._footer(), *said])
        self._twin.update(soon=True)

    def show(self) -> None:
        self._twin.show(self)

    def _ipython_display_(self, **_: Any) -> None:
        if LIVE.shown is self:
            LIVE.shown = None
        else:
            self.show()

    def __repr__(self) -> str:
        return text(self._saved())

    def close(self) -> None:
        """Its controls and its chart too."""
        if getattr(self, "comm", None) is not None:
            self._curve.stop()
            self._twin.close()
            for part in *self.children, self.layout:
                close_widget(part)
        super().close()
