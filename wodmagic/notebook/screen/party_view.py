"""The party's screen: every tracker, live, with boxes to mark, buttons for its usual rolls, and a log."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from wodmagic.core.errors import WodmagicError
from wodmagic.core.results.answers import Roll
from wodmagic.core.rules.rule import Offer
from wodmagic.core.telling.blocks import (
    Block,
    Button,
    Buttons,
    Copy,
    Line,
    Listing,
    Roster,
    Section,
    Tracker,
    mistake,
    not_counted,
)
from wodmagic.core.telling.clicks import Click, unexpected
from wodmagic.party.party import Party
from wodmagic.render.cards import roll_blocks
from wodmagic.scenes.cast import Character

from ..commands.chronicle import Chronicle
from ..widgets.live import close_widget
from ..widgets.panel import Handlers, Panel
from ..widgets.picking import Picking, picking_handlers
from ..widgets.twin import Twin
from .roll_tray import RollTray
from .sheets import Sheets

_MOST_LOGGED = 60
_RETIRED = "The party was set again after this screen was made. Run `%cast` for the present one."


class PartyView:
    def __init__(self, chronicle: Chronicle, roll: Callable[[Character, str], Any], seed: Callable[[], int]) -> None:
        """`roll` takes a phrase without the name."""
        self.chronicle, self.roll, self.seed = chronicle, roll, seed
        self.panel = Panel(redraw=self._answered)
        self.twin = Twin(self._saved, self.panel)
        self._take_up(chronicle.present())
        chronicle.watchers.append(self._follow)

    def _take_up(self, party: Party) -> None:
        self.party = party
        self.last: Roll | None = None
        self.picking: Picking | None = None
        self.sheets = Sheets(party.cast, self.panel, self._roll, party.change, pools=True)
        self.tray = RollTray(self.sheets)
        self.panel.handlers = {verb: self._while_present(each) for verb, each in self._handlers().items()}
        party.cast.listeners.append(self._changed)
        self._draw([])

    def show(self) -> None:
        self.twin.show(self.panel)

    def close(self) -> None:
        self.party.cast.listeners.remove(self._changed)
        self.chronicle.watchers.remove(self._follow)
        self.twin.close()
        close_widget(self.panel)

    def _follow(self) -> None:
        """When its file is loaded in the party's place, the screen goes on with that."""
        if successor := self.chronicle.successor(self.party):
            self.party.cast.listeners.remove(self._changed)
            self._take_up(successor)
        self._changed()

    def _changed(self) -> None:
        self._draw([])
        self.twin.update()

    def _answered(self, errors: list[Block]) -> None:
        self._draw(errors)
        self.twin.update()

    # Clicks

    def _handlers(self) -> Handlers:
        return {
            **self.sheets.handlers(),
            **picking_handlers(self._picking),
            "spend": self._spend,
            **self.tray.handlers(),
            "rest": self._rest,
            "undo": self._undo,
            "load": lambda _: self.chronicle.load_autosaved(self.party),
            "replace": lambda _: self.chronicle.replace_autosaved(self.party),
        }

    def _while_present(self, handler: Callable[[Click], object]) -> Callable[[Click], object]:
        def handle(click: Click) -> object:
            if self.party.cast.retired:
                raise WodmagicError(_RETIRED)
            return handler(click)

        return handle

    def _undo(self, _click: Click) -> None:
        self.last = None
        self.party.undo()

    def _rest(self, click: Click) -> None:
        self.last = None
        self.party.rest(click.one_of(self.party.scene.game.interludes), self.seed())

    def _roll(self, who: Character, phrase: str, pool: bool) -> None:
        result = self.tray.rolled(self.roll, who, phrase, pool)
        self._took(result if isinstance(result, Roll) else result[-1])

    def _took(self, roll: Roll) -> None:
        self.last, self.picking = roll, Picking(roll.path)

    def _picking(self, _click: Click) -> tuple[Picking, list[Offer]]:
        if not (self.last and self.picking):
            raise unexpected()
        return self.picking, self.last.referee.offers(self.last)

    def _spend(self, click: Click) -> None:
        picked = self._picking(click)[0].picked
        assert self.last
        self._took(self.last.reroll(picked))

    # Display

    def _card(self) -> list[Block]:
        if not (self.last and self.picking):
            return []
        roll, offers = self.last, self.last.referee.offers(self.last)
        picture = self.picking.dressed(roll.telling.picture(roll.path), offers)
        card = [each for each in roll_blocks(roll, picture, live=True) if not isinstance(each, Tracker)]
        return [Section([*card, *self.picking.controls(offers)])]

    def _warnings(self) -> list[Block]:
        party = self.party
        if party.cast.retired:
            return [Line(_RETIRED, "quiet")]
        blocks: list[Block] = [Line(each, "quiet") for each in self.chronicle.unkept()]
        if party.file.trouble:
            blocks.append(mistake(party.file.trouble))
        if party.file.paused:
            load, replace = Button("Load the file", Click("load"), main=True), Button("Replace it", Click("replace"))
            blocks.append(Buttons([load, replace]))
        return blocks

    def _log(self) -> list[Block]:
        rows = [[str(number), each.text] for number, each in enumerate(self.party.changes(), 1)]
        return [Section([Listing([], rows[::-1][:_MOST_LOGGED])], "The log", folded=True)] if rows else []

    def _saved(self) -> list[Block]:
        return [*self.party.blocks(), *self._log()]

    def _draw(self, errors: list[Block]) -> None:
        party, changes = self.party, self.party.changes()
        title, roster = party.blocks()[:2]
        who = list(party.values())[self.sheets.chosen or 0]
        pairs = zip(party.values(), roster.trackers, strict=True)
        roster = Roster([self.sheets.dressed(each, tracker, each is who) for each, tracker in pairs])
        rests = [Button(name.capitalize(), Click("rest", None, name)) for name in party.scene.game.interludes]
        last = Line("Click a box or a dot to change it, or a name for that character's buttons.", "quiet")
        if changes:
            last = Line(f"Last: {changes[-1].text}", "quiet")
        blocks = [title, Buttons([Button("Undo", Click("undo"), bool(changes)), *rests]), roster]
        blocks += [*party.cast.shared_meters(), last, *self._warnings(), self.tray.block(who), *errors, *self._card()]
        if party.scene.unused:
            blocks.append(Section(not_counted(party.scene.unused)))
        blocks += self._log()
        blocks.append(Section([Copy(party.text)], "As lines to copy and change", folded=True))
        self.panel.show(blocks, errors or self._card() or [last])
