"""The live card of a roll."""

from __future__ import annotations

from ..core.blocks import Block
from ..core.results import Roll
from ..core.telling import telling_of
from ..render.cards import roll_blocks
from .live import close_widget
from .panel import Panel, attempted
from .picking import Picking
from .twin import Twin


class Card:
    def __init__(self, roll: Roll) -> None:
        self.roll = roll
        self.rerolls = 0
        self.picking = Picking(roll.path, stamp="0")
        self.panel = Panel(self.act)
        self.twin = Twin(lambda: roll_blocks(self.roll))
        self._draw([])

    def show(self) -> None:
        self.twin.show(self.panel)

    def act(self, action: str) -> None:
        self._draw(attempted(lambda: self._act(action)))

    def _act(self, action: str) -> None:
        if action == f"spend@{self.rerolls}":
            self.roll = self.roll.reroll(self.picking.picked)
            self.rerolls += 1
            self.picking = Picking(self.roll.path, stamp=str(self.rerolls))
            self.twin.update()
        elif not action.startswith("spend"):
            verb, _, word = action.partition(" ")
            self.picking.act(verb, word, self.roll.referee.offers(self.roll))

    def _draw(self, errors: list[Block]) -> None:
        roll, offers = self.roll, self.roll.referee.offers(self.roll)
        picture = self.picking.dressed(telling_of(roll.rule).picture(roll.path), offers)
        blocks, controls = roll_blocks(roll, picture), [*self.picking.controls(offers), *errors]
        self.panel.show([*blocks, *controls], controls if self.picking.picked or errors else None)

    def close(self) -> None:
        close_widget(self.panel)
