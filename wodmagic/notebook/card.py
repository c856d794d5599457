"""The live card of a roll."""

from __future__ import annotations

from ..core.blocks import Block, Line
from ..core.errors import WodmagicError
from ..core.results import Roll
from ..render.cards import roll_blocks
from .live import LOCK, close_widget
from .panel import Panel, attempted
from .picking import Picking
from .twin import Twin


class Card:
    """It follows its roll, wherever that is rerolled, and its characters, whatever changes them."""

    def __init__(self, roll: Roll) -> None:
        self.rerolls = 0
        self.panel = Panel(self.act)
        self.twin = Twin(lambda: roll_blocks(self.roll), self.panel)
        self.casts = roll.referee.casts()
        for cast in self.casts:
            cast.listeners.append(self._redraw)
        self._take_up(roll)

    def show(self) -> None:
        self.twin.show(self.panel)

    def _take_up(self, roll: Roll) -> None:
        self.roll = roll
        self.picking = Picking(roll.path, stamp=str(self.rerolls))
        roll.referee.followers.append(self._rerolled)
        self._redraw()

    def _rerolled(self, roll: Roll) -> None:
        with LOCK:
            self.roll.referee.followers.remove(self._rerolled)
            self.rerolls += 1
            self._take_up(roll)
            self.twin.update()

    def _redraw(self) -> None:
        self._draw([])

    def act(self, action: str) -> None:
        self._draw(attempted(lambda: self._act(action)))

    def _act(self, action: str) -> None:
        offers = self.roll.referee.offers(self.roll)
        if not offers and (obstacle := self.roll.referee.obstacle(self.roll)):
            raise WodmagicError(obstacle)
        if action == f"spend@{self.rerolls}":
            self.roll.reroll(self.picking.picked)
        elif not action.startswith("spend"):
            verb, _, word = action.partition(" ")
            self.picking.act(verb, word, offers)

    def _draw(self, errors: list[Block]) -> None:
        roll, offers = self.roll, self.roll.referee.offers(self.roll)
        picture = self.picking.dressed(roll.telling.picture(roll.path), offers)
        controls = [*self.picking.controls(offers), *errors]
        if not controls:
            controls = [Line(roll.referee.obstacle(roll), "quiet")]
        blocks = [*roll_blocks(roll, picture, live=True), *controls]
        self.panel.show(blocks, controls if self.picking.picked or errors else None)

    def close(self) -> None:
        for cast in self.casts:
            cast.listeners.remove(self._redraw)
        self.roll.referee.followers.remove(self._rerolled)
        close_widget(self.panel)
