"""The what-if sliders, which change an encounter's foes and its party's level."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import ipywidgets as widgets

from wodmagic.api.encounters import Encounter
from wodmagic.core import limits
from wodmagic.core.characters.sheet import Dial

from ..explorers.controls import flow, row_layout
from ..widgets.live import LOCK


def foes_of(encounter: Encounter) -> list[str]:
    fights = [step.fight for step in encounter.scene.steps if step.fight and step.fight.deadly]
    fighting = {member.group for fight in fights for member in fight.members}
    return [group.name for group in encounter.npcs() if group.name in fighting]


class Sliders:
    """For an encounter that has foes. `on_change` follows every move, and the choice of another foe."""

    def __init__(self, encounter: Encounter, on_change: Callable[[], None]) -> None:
        self.encounter, self._on_change = encounter, on_change
        self.tunings: dict[str, dict[str, int]] = {}  # the sliders that were moved, by foe
        self._busy = False
        self.who = widgets.Dropdown(options=foes_of(encounter), description="foe", layout=row_layout())
        self.dials = {name: widgets.IntSlider(layout=row_layout()) for name in ("foes", "attack", "health")}
        self._reset()
        self._own_level = level = encounter.party_level()
        self.level: Any = None
        controls: list[Any] = list(self.dials.values())
        if level:
            self.level = widgets.IntSlider(level.value, *level.legal, description=level.label, layout=row_layout())
            controls.append(self.level)
        heading = widgets.HTML("<b>What if…</b> <span class='wod-guide'>The forecast below follows these.</span>")
        self.box = widgets.VBox([heading, flow([self.who, *controls])]).add_class("wod-tray")
        self.who.observe(self._other_foe, "value")
        for slider in controls:
            slider.observe(self._moved, "value")

    def _dials(self, foe: str) -> dict[str, Dial]:
        copies = self.encounter.foe(foe).copies or 1
        room = limits.COMBATANTS - len(self.encounter.scene.members) + copies
        number = Dial("how many", copies, (0, min(room, max(8, 2 * copies))), (0, room))
        return {"foes": number, **self.encounter.cast[foe].member.sheet.dials()}

    def _reset(self) -> None:
        dials, tuning = self._dials(self.who.value), self.tunings.get(self.who.value, {})
        for name, slider in self.dials.items():
            dial = dials.get(name, Dial(name, 0, (0, 0), (0, 0)))
            with slider.hold_trait_notifications():
                slider.min, slider.max = dial.usual[0], max(dial.usual[1], dial.value)
                slider.value = tuning.get(name, dial.value)
            slider.description, slider.disabled = dial.label, slider.min == slider.max

    def _other_foe(self, _change: object) -> None:
        with LOCK:
            self._busy = True
            try:
                self._reset()
            finally:
                self._busy = False
            self._on_change()

    def _moved(self, _change: object) -> None:
        with LOCK:
            if not self._busy:
                dials = self._dials(self.who.value)
                values = {name: self.dials[name].value for name in dials}
                self.tunings[self.who.value] = {name: n for name, n in values.items() if n != dials[name].value}
                self._on_change()

    def _new_level(self) -> int | None:
        return self.level.value if self._own_level and self.level.value != self._own_level.value else None

    def changes(self) -> str:
        """In words. It is empty while the sliders stand as the text is written."""
        changes = [
            f"{foe}: " + ", ".join(f"{self._dials(foe)[name].label} {value}" for name, value in tuning.items())
            for foe, tuning in self.tunings.items()
            if tuning
        ]
        if level := self._new_level():
            changes.append(f"every PC of a class at level {level}")
        return "; ".join(changes)

    def tuned(self, uncounted: str = "") -> Encounter:
        """The encounter as they stand. The `uncounted` foe keeps the number that it has in the text."""
        variant = self.encounter
        for foe, tuning in self.tunings.items():
            wanted = {name: value for name, value in tuning.items() if (foe, name) != (uncounted, "foes")}
            variant = variant.what_if(**wanted, who=foe) if wanted else variant
        return variant.what_if(level=self._new_level()) if self._new_level() else variant
