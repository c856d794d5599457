"""An encounter's forecast, with sliders that change its foes."""

from __future__ import annotations

from functools import partial
from typing import Any

import ipywidgets as widgets

from ..api.encounters import Encounter
from ..core import limits
from ..core.blocks import Block, Copy, Line, Section
from ..core.sheet import Dial
from ..engines.budget import BRIEF
from ..scenes.scene import Situation
from .controls import flow, slider_row
from .live import LOCK
from .panel import Panel, attempted
from .twin import Twin

_QUICK = 4  # a dragged slider simulates this many times fewer trials
_CURVE_UP_TO = 24  # combatants; beyond that a dozen more forecasts would hold up the cell


class WhatIf:
    def __init__(self, encounter: Encounter, twin: Twin) -> None:
        self.encounter, self.twin = encounter, twin
        self.panel = Panel(lambda _: None)
        self.sliders: dict[str, Any] = {}
        self.rows: list[Any] = []
        self.as_written: list[Block] = []
        self.as_written += attempted(lambda: self.as_written.extend(encounter.forecast_blocks()))
        self.blocks: list[Block] = []
        self._curve: tuple[Any, list[Block]] = None, []
        self._busy = False
        fighting = {member.group for step in encounter.scene.steps if step.fight for member in step.fight.members}
        self.foes = [group.name for group in encounter.foes() if group.name in fighting]
        if self.foes:
            self._build()
        self._refresh()

    def _build(self) -> None:
        self.who = widgets.Dropdown(options=self.foes, description="what if", layout=widgets.Layout(width="240px"))
        self.sliders = {name: widgets.IntSlider() for name in ("foes", "attack", "health")}
        self._reset()
        self.rows = [flow([self.who, *map(slider_row, self.sliders.values())])]
        self.who.observe(self._other_foe, "value")
        for slider in self.sliders.values():
            slider.observe(self._moved, "value")

    def _dials(self) -> dict[str, Dial]:
        copies = self.encounter.foe(self.who.value).copies or 1
        room = limits.COMBATANTS - len(self.encounter.cast) + copies
        number = Dial("how many", copies, (1, min(room, max(8, 2 * copies))), (1, room))
        return {"foes": number, **self.encounter.cast[self.who.value].member.sheet.dials()}

    def _reset(self) -> None:
        dials = self._dials()
        for name, slider in self.sliders.items():
            dial = dials.get(name, Dial(name, 0, (0, 0), (0, 0)))
            with slider.hold_trait_notifications():
                slider.min, slider.max, slider.value = dial.usual[0], max(dial.usual[1], dial.value), dial.value
            slider.description, slider.disabled = dial.label, name not in dials

    def _other_foe(self, _change: Any) -> None:
        with LOCK:
            self._busy = True
            try:
                self._reset()
            finally:
                self._busy = False
            self._moved(None)

    def _moved(self, _change: Any) -> None:
        with LOCK:
            if not self._busy:
                self._refresh()
                self.twin.update(soon=True)

    def _refresh(self) -> None:
        dials = self._dials() if self.foes else {}
        changes = {
            name: self.sliders[name].value for name, dial in dials.items() if self.sliders[name].value != dial.value
        }
        blocks = [] if changes else list(self.as_written)

        def changed() -> None:
            variant = self.encounter.what_if(**changes, who=self.who.value)
            blocks.extend(variant.forecast_from(variant.scene.beginning(), None, BRIEF / 2, _QUICK).blocks())
            text = f"%%encounter {variant.scene.title}".strip() + "\n" + variant.text.strip()
            blocks.append(Section([Copy(text)], "The changed encounter"))

        if changes:
            blocks += attempted(changed)
            self.panel.show([*blocks, *self._curve[1]])  # the curve takes longer, and follows
        self.blocks = blocks + (self._danger(changes) if self.foes else [])
        if self.blocks:
            self.panel.show(self.blocks)

    def _danger(self, changes: dict[str, int]) -> list[Block]:
        if len(self.encounter.cast) > _CURVE_UP_TO:
            return [Line("For the danger by the number of foes, call the encounter's `danger()`.", "quiet")]
        others = {name: value for name, value in changes.items() if name != "foes"}
        if self._curve[0] != (self.who.value, others):
            curve: list[Block] = []
            who, most = self.who.value, self.sliders["foes"].max
            changed = partial(self.encounter.what_if, **others, who=who)
            curve += attempted(lambda: curve.extend(changed().danger(most, who=who).blocks()))
            self._curve = (self.who.value, others), [Section(curve)]
        return self._curve[1]

    def from_here(self, situation: Situation) -> list[Block]:
        title, *rest = self.encounter.forecast_from_here(situation).blocks()
        return [Section([title._replace(text="Forecast from here"), *rest])]
