"""The live card of a roll."""

from __future__ import annotations

from ..core.blocks import Block, Line
from ..core.clicks import Click
from ..core.errors import WodmagicError
from ..core.results import Roll
from ..core.rule import Offer
from ..render.cards import roll_blocks
from .live import LOCK, close_widget
from .panel import Panel
from .picking import Picking, picking_handlers
from .twin import Twin


class Card:
    """It follows its roll, wherever that is rerolled, and its characters, whatever changes them."""

    def __init__(self, roll: Roll) -> None:
        self.panel = Panel({**picking_handlers(self._picking), "spend": self._spend}, self._draw)
        self.twin = Twin(lambda: roll_blocks(self.roll), self.panel)
        self.casts = roll.referee.casts()
        for cast in self.casts:
            cast.listeners.append(self._redraw)
        self._take_up(roll)

    def show(self) -> None:
        self.twin.show(self.panel)

    def _take_up(self, roll: Roll) -> None:
        self.roll = roll
        self.picking = Picking(roll.path)
        roll.referee.followers.append(self._rerolled)
        self._redraw()

    def _rerolled(self, roll: Roll) -> None:
        with LOCK:
            self.roll.referee.followers.remove(self._rerolled)
            self._take_up(roll)
            self.twin.update()

    def _redraw(self) -> None:
        self._draw([])

    def _picking(self, _click: Click) -> tuple[Picking, list[Offer]]:
        offers = self.roll.referee.offers(self.roll)
        if not offers and (obstacle := self.roll.referee.obstacle(self.roll)):
            raise WodmagicError(obstacle)
        return self.picking, offers

    def _spend(self, click: Click) -> None:
        self.roll.reroll(self._picking(click)[0].picked)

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
