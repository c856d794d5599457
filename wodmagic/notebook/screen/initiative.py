"""The boxes for initiative that was rolled at the table."""

from __future__ import annotations

import re

from wodmagic.core.errors import WodmagicError
from wodmagic.core.telling.blocks import Block, Button, Buttons, Entry
from wodmagic.core.telling.clicks import Click
from wodmagic.fights.fight import Fight
from wodmagic.scenes import hand
from wodmagic.scenes.play import Playthrough
from wodmagic.scenes.scene import SceneStep

from ..widgets.panel import Handlers, Panel

_MOST_TYPED = 12  # boxes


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

    def blocks(self, step: SceneStep, fight: Fight, chosen: int | None) -> list[Block]:
        """A box for everyone, or in a crowd for the PCs and the chosen one."""
        if not fight.initiative():
            return []
        totals, members = dict(self.play.now().totals), self.play.scene.members
        present = [(fighter, place) for fighter, place in enumerate(step.who) if fighter not in fight.gone]
        if len(present) > _MOST_TYPED:
            present = [(fighter, place) for fighter, place in present if members[place].pc or place == chosen]
        boxes = [Entry(f"total {at}", str(totals.get(fighter, "roll")), members[at].name) for fighter, at in present]
        return [Buttons([Button("Set", Click("initiative"))], "Initiative", boxes)]
