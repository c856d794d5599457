"""The live card of a roll."""

from __future__ import annotations

from collections.abc import Callable

from wodmagic.api.explaining import explanation_of_roll
from wodmagic.core.errors import WodmagicError
from wodmagic.core.results.answers import Roll
from wodmagic.core.rules.effects import Effect
from wodmagic.core.rules.rule import Offer
from wodmagic.core.telling.blocks import Block, Button, Buttons, Line, Section
from wodmagic.core.telling.clicks import Click
from wodmagic.render.cards import roll_blocks
from wodmagic.syntax.phrases.phrase import Scope

from .live import LOCK, close_widget
from .panel import Panel
from .picking import Picking, picking_handlers
from .twin import Twin
from .why import Why


def _has_a_chance(roll: Roll) -> bool:
    return not isinstance(roll.rule, Effect) and roll.referee.odds is not None


def is_live(roll: Roll) -> bool:
    """Whether its card has anything to press."""
    return bool(_has_a_chance(roll) or roll.referee.offers(roll) or roll.telling.follow_ups(roll.path))


class Card:
    """It follows its roll, wherever that is rerolled, and its characters, whatever changes them."""

    def __init__(self, roll: Roll, roller: Callable[[str, Scope], Roll] | None = None) -> None:
        """`roller` rolls and logs a phrase that follows from this one."""
        self.roller, self.why = roller, Why(lambda: explanation_of_roll(self.roll))
        self.followed: dict[str, Roll] = {}
        handlers = {"spend": self._spend, "follow": self._follow, **self.why.handlers()}
        self.panel = Panel({**picking_handlers(self._picking), **handlers}, self._draw)
        self.twin = Twin(lambda: [*roll_blocks(self.roll), *self._sequels()], self.panel)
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
        first = self.roll
        first.reroll(self._picking(click)[0].picked)
        first.referee.superseded = True  # Python may try rerolls of a plain pool, but a card's is the real one

    def _follow_ups(self) -> list[str]:
        phrases = self.roll.telling.follow_ups(self.roll.path) if self.roller else []
        return [phrase for phrase in phrases if phrase not in self.followed]

    def _follow(self, click: Click) -> None:
        assert self.roller
        phrase = click.one_of(self._follow_ups())
        if any(cast.retired for cast in self.casts):
            raise WodmagicError("This character's cell was run again after this roll. Roll afresh.")
        self.followed[phrase] = self.roller(phrase, Scope().add(each for cast in self.casts for each in cast.values()))
        self.twin.update()

    def _sequels(self) -> list[Block]:
        return [Section(roll_blocks(roll)) for roll in self.followed.values()]

    def _draw(self, errors: list[Block]) -> None:
        roll, offers = self.roll, self.roll.referee.offers(self.roll)
        picture = self.picking.dressed(roll.telling.picture(roll.path), offers)
        controls = [*self.picking.controls(offers), *errors]
        if not controls:
            controls = [Line(roll.referee.obstacle(roll), "quiet")]
        buttons = [Button(phrase, Click("follow", None, phrase)) for phrase in self._follow_ups()]
        if _has_a_chance(roll):
            buttons.append(self.why.button())
        blocks = [*roll_blocks(roll, picture, live=True), *controls, Buttons(buttons), *self.why.blocks()]
        self.panel.show([*blocks, *self._sequels()], controls if self.picking.picked or errors else self.why.spoken())

    def close(self) -> None:
        for cast in self.casts:
            cast.listeners.remove(self._redraw)
        self.roll.referee.followers.remove(self._rerolled)
        self.twin.close()
        close_widget(self.panel)
