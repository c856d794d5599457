"""The boxes for initiative that was rolled at the table."""

from __future__ import annotations

import re

from wodmagic.core.errors import WodmagicError
from wodmagic.core.telling.blocks import Block, Button, Buttons, Entry
from wodmagic.core.telling.clicks import Click
from wodmagic.scenes import hand
from wodmagic.scenes.play import Playthrough

from ..widgets.panel import Handlers, Panel

_SET = Click("initiative")


class InitiativeBoxes:
    def __init__(self, play: Playthrough, panel: Panel) -> None:
        self.play, self.panel = play, panel

    def handlers(self) -> Handlers:
        return {"initiative": self._set_initiative}

    def typed_totals(self) -> dict[int, int]:
        totals = {}
        for place, name in enumerate(self.play.cast):
            if typed := self.panel.typed.get(f"total {place}", "").strip().replace("−", "-"):
                if not re.fullmatch("[-+]?[0-9]{1,4}", typed):
                    raise WodmagicError(f"{name}'s initiative is the total that was rolled, such as `17`.")
                totals[place] = int(typed)
        return totals

    def _set_initiative(self, _click: Click) -> None:
        if not self.take_totals():
            raise WodmagicError("Type a total beside a name first, such as `17`.")

    def take_totals(self) -> bool:
        if totals := self.typed_totals():
            hand.set_initiative(self.play, totals)
        for place in totals:
            self.panel.clear(f"total {place}")
        return bool(totals)

    def boxes(self) -> dict[int, Entry]:
        """By place in the cast, for all who are in a fight that has turns. An empty box shows the total that holds."""
        step = self.play.coming_fight()
        if not (step and step.fight and step.fight.initiative()):
            return {}
        totals, names = dict(self.play.now().totals), list(self.play.cast)
        return {
            place: Entry(f"total {place}", str(totals.get(fighter, "roll")), f"Initiative, {names[place]}", _SET)
            for fighter, place in enumerate(step.who)
            if fighter not in step.fight.gone
        }

    def blocks(self) -> list[Block]:
        return [Buttons([Button("Set", _SET)], "Initiative")] if self.boxes() else []
