"""An encounter's forecast, with sliders that change its foes."""

from __future__ import annotations

from functools import partial
from typing import Any

import ipywidgets as widgets

from ..api.encounters import Encounter
from ..core import limits
from ..core.blocks import Block, Copy, Line, Section
from ..encounter.scene import Situation
from ..engines.budget import BRIEF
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
        self.as_written += attempted(lambda: self.as_written.extend(encounter._forecast_blocks()))
        self.blocks: list[Block] = []
        self._curve: tuple[Any, list[Block]] = None, []
        self._busy = False
        fighting = {sheet.group for action in encounter._scene.actions if action.fight for sheet in action.fight.sheets}
        self.foes = [group.name for group in encounter._foes() if group.name in fighting]
        if self.foes:
            self._build()
        self._refresh()

    def _build(self) -> None:
        self.who = widgets.Dropdown(options=self.foes, description="what if", layout=widgets.Layout(width="240px"))
        wod5 = self.encounter._scene.game == "wod5"
        names = {
            "foes": "how many",
            "attack": "attack pool" if wod5 else "attack bonus",
            "health": "health" if wod5 else "hit points",
        }
        self.sliders = {name: widgets.IntSlider(description=label) for name, label in names.items()}
        self._reset()
        self.rows = [flow([self.who, *map(slider_row, self.sliders.values())])]
        self.who.observe(self._other_foe, "value")
        for slider in self.sliders.values():
            slider.observe(self._moved, "value")

    def _written(self) -> dict[str, int]:
        sheet = self.encounter.cast[self.who.value]._sheet
        wod5, copies = sheet.game == "wod5", self.encounter._foe(self.who.value).copies or 1
        attack, health = sheet.entries["attack"], sheet.condition.health.boxes if wod5 else sheet.condition.most
        return {"foes": copies, "attack": attack if wod5 else attack.bonus, "health": health}

    def _reset(self) -> None:
        now, wod5 = self._written(), self.encounter._scene.game == "wod5"
        room = limits.COMBATANTS - len(self.encounter.cast) + now["foes"]
        spans = {
            "foes": (1, min(room, max(8, 2 * now["foes"]))),
            "attack": (min(1, now["attack"]), min(95, now["attack"] + 8))
            if wod5
            else (now["attack"] - 8, now["attack"] + 8),
            "health": (1, min(100 if wod5 else 9999, max(12, 3 * now["health"]))),
        }
        for name, slider in self.sliders.items():
            with slider.hold_trait_notifications():
                slider.min, slider.max, slider.value = spans[name][0], max(spans[name][1], now[name]), now[name]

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
        written = self._written() if self.foes else {}
        changes = {name: slider.value for name, slider in self.sliders.items() if slider.value != written[name]}
        blocks = [] if changes else list(self.as_written)

        def changed() -> None:
            variant = self.encounter.what_if(**changes, who=self.who.value)
            blocks.extend(variant._forecast(variant._scene.beginning(), None, BRIEF / 2, _QUICK)._blocks())
            text = f"%%encounter {variant._scene.title}".strip() + "\n" + variant.text.strip()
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
            curve += attempted(lambda: curve.extend(changed().danger(most, who=who)._blocks()))
            self._curve = (self.who.value, others), [Section(curve)]
        return self._curve[1]

    def from_here(self, situation: Situation) -> list[Block]:
        title, *rest = self.encounter._forecast(situation, None, 2 * BRIEF)._blocks()
        return [Section([title._replace(text="Forecast from here"), *rest])]
