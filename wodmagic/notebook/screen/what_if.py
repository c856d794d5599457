"""An encounter's forecast, with sliders that change its foes and its party's level."""

from __future__ import annotations

from typing import Any

import ipywidgets as widgets

from ...api.encounters import Encounter
from ...core import limits
from ...core.blocks import Block, Button, Buttons, Copy, Line, Section
from ...core.clicks import Click
from ...core.sheet import Dial
from ...engines.budget import BRIEF
from ...scenes.play import Playthrough
from ..controls import flow, slider_row
from ..live import LOCK
from ..panel import Panel, attempted
from ..twin import Twin

_QUICK = 4  # a dragged slider simulates this many times fewer trials
_CURVE_UP_TO = 12  # combatants and action lines; beyond that a dozen more forecasts wait for a click


class WhatIf:
    def __init__(self, encounter: Encounter, twin: Twin) -> None:
        self.encounter, self.twin = encounter, twin
        self.panel = Panel({"danger": self._chart_danger})
        self.sliders: dict[str, Any] = {}
        self.level: Any = None
        self.tunings: dict[str, dict[str, int]] = {}  # the sliders that were moved, by foe
        self.rows: list[Any] = []
        self.as_written: list[Block] = []
        self.as_written += attempted(lambda: self.as_written.extend(encounter.forecast_blocks()))
        self.blocks: list[Block] = []
        self._forecast: list[Block] = []
        self._curve: tuple[Any, list[Block]] = None, []
        self._busy = False
        fights = [step.fight for step in encounter.scene.steps if step.fight and step.fight.deadly]
        fighting = {member.group for fight in fights for member in fight.members}
        self.foes = [group.name for group in encounter.npcs() if group.name in fighting]
        if self.foes:
            self._build()
        self._refresh()

    def _build(self) -> None:
        self.who = widgets.Dropdown(options=self.foes, description="foe", layout=widgets.Layout(width="280px"))
        self.sliders = {name: widgets.IntSlider() for name in ("foes", "attack", "health")}
        self._reset()
        controls = list(self.sliders.values())
        if level := self.encounter.party_level():
            self.level = widgets.IntSlider(level.value, *level.legal, description=level.label)
            controls.append(self.level)
        heading = widgets.HTML(
            "<b>What if…</b> <span class='wod-guide'>These change the forecast, not the play.</span>"
        )
        self.rows = [widgets.VBox([heading, flow([self.who, *map(slider_row, controls)])]).add_class("wod-tray")]
        self.who.observe(self._other_foe, "value")
        for slider in controls:
            slider.observe(self._moved, "value")

    def _dials(self, foe: str) -> dict[str, Dial]:
        copies = self.encounter.foe(foe).copies or 1
        room = limits.COMBATANTS - len(self.encounter.scene.members) + copies
        number = Dial("how many", copies, (1, min(room, max(8, 2 * copies))), (1, room))
        return {"foes": number, **self.encounter.cast[foe].member.sheet.dials()}

    def _reset(self) -> None:
        dials, tuning = self._dials(self.who.value), self.tunings.get(self.who.value, {})
        for name, slider in self.sliders.items():
            dial = dials.get(name, Dial(name, 0, (0, 0), (0, 0)))
            with slider.hold_trait_notifications():
                slider.min, slider.max = dial.usual[0], max(dial.usual[1], dial.value)
                slider.value = tuning.get(name, dial.value)
            slider.description, slider.disabled = dial.label, name not in dials

    def _other_foe(self, _change: Any) -> None:
        with LOCK:
            self._busy = True
            try:
                self._reset()
            finally:
                self._busy = False
            self._show()
            self.twin.update(soon=True)

    def _moved(self, _change: Any) -> None:
        with LOCK:
            if not self._busy:
                dials = self._dials(self.who.value).items()
                values = {name: self.sliders[name].value for name, _ in dials}
                self.tunings[self.who.value] = {
                    name: values[name] for name, dial in dials if values[name] != dial.value
                }
                self._refresh()
                self.twin.update(soon=True)

    def _chart_danger(self, _click: Click) -> None:
        if self.foes:
            self._show(asked=True)
            self.twin.update()

    def _new_level(self) -> int | None:
        level = self.encounter.party_level()
        return self.level.value if self.level and level and self.level.value != level.value else None

    def _changes(self) -> list[str]:
        changes = [
            f"{foe}: " + ", ".join(f"{self._dials(foe)[name].label} {value}" for name, value in tuning.items())
            for foe, tuning in self.tunings.items()
            if tuning
        ]
        return changes + ([f"the party at level {self._new_level()}"] if self._new_level() else [])

    def _variant(self) -> Encounter:
        variant = self.encounter
        for foe, tuning in self.tunings.items():
            variant = variant.what_if(**tuning, who=foe) if tuning else variant
        return variant.what_if(level=self._new_level()) if self._new_level() else variant

    def _refresh(self) -> None:
        changes = self._changes()
        self._forecast = [] if changes else list(self.as_written)

        def changed() -> None:
            variant = self._variant()
            forecast = variant.forecast_from(variant.scene.beginning(), None, BRIEF / 2, _QUICK)
            title, *rest = forecast.blocks()
            text = f"%%encounter {variant.scene.title}".strip() + "\n" + variant.text.strip()
            self._forecast += [title._replace(text="What if"), Line("; ".join(changes) + "."), *rest]
            self._forecast.append(Section([Copy(text)], "The changed encounter"))

        if changes:
            errors = attempted(changed)
            self._forecast += errors
            self.panel.show([*self._forecast, *self._curve[1]])  # the curve takes longer, and follows
        self._show()

    def _show(self, asked: bool = False) -> None:
        self.blocks = self._forecast + (self._danger(asked) if self.foes else [])
        if self.blocks:
            self.panel.show(self.blocks)

    def _danger(self, asked: bool) -> list[Block]:
        who, most = self.who.value, self.sliders["foes"].max
        tunings = {
            foe: {name: n for name, n in each.items() if (foe, name) != (who, "foes")}
            for foe, each in self.tunings.items()
        }
        key = who, {foe: each for foe, each in tunings.items() if each}, self._new_level()
        members = self.encounter.scene.members
        quick = sum(1 + len(getattr(member.sheet, "lines", ())) for member in members) <= _CURVE_UP_TO
        if self._curve[0] != key and not (asked or quick):
            self._curve = None, []
            return [Buttons([Button(f"Chart the danger by the number of {who}", Click("danger"))])]
        if self._curve[0] != key:
            curve: list[Block] = []
            curve += attempted(lambda: curve.extend(self._variant().danger(most, who=who).blocks()))
            self._curve = key, [Section(curve)]
        return self._curve[1]

    def from_here(self, play: Playthrough) -> list[Block]:
        return self.encounter.blocks_from_here(play.scene, play.now())
