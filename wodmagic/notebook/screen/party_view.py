"""The party's screen: every tracker, live, with buttons that change it and roll its usual pools."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from ...api.party import Party
from ...core import limits
from ...core.blocks import Block, Button, Buttons, Copy, Entry, Line, Section, Tray, mistake
from ...core.errors import WodmagicError
from ...core.results import Roll
from ...engines.faces import Stream, new_seed
from ...engines.roll import walk
from ...fights.played import Played
from ...render.cards import roll_blocks
from ...scenes.cast import Character
from ..live import close_widget
from ..panel import Panel
from ..picking import Picking, picking_handlers
from ..twin import Twin


class PartyView:
    def __init__(self, party: Party, roll: Callable[[str], Any]) -> None:
        """`roll` takes a phrase that starts with a name."""
        self.party, self.roll = party, roll
        self.chosen = 0
        self.last: Roll | None = None
        self.picking: Picking | None = None
        verbs = ("choose", "undo", "rest", "roll", "do", "spend")
        handlers = dict.fromkeys(verbs, lambda click: self._act(*str(click).partition(" ")[::2]))
        self.panel = Panel({**handlers, **picking_handlers(self._picking)}, self._draw)
        self.twin = Twin(party.blocks, self.panel)
        party.cast.listeners.append(self._changed)
        self._draw([])

    def show(self) -> None:
        self.twin.show(self.panel)

    def close(self) -> None:
        self.party.cast.listeners.remove(self._changed)
        self.twin.cancel()
        close_widget(self.panel)

    def _changed(self) -> None:
        self._draw([])
        self.twin.update()

    @property
    def character(self) -> Character:
        return list(self.party.values())[self.chosen]

    def _controls(self) -> dict[str, Any]:
        member = self.character.member
        return dict(member.game.narrator.controls(member, self.character.state))

    # Clicks

    def _picking(self, _click: Any) -> Any:
        return self.picking, self.last.referee.offers(self.last) if self.last else []

    def _act(self, verb: str, word: str) -> None:
        cast = self.party.cast
        if cast.retired:
            raise WodmagicError("The party was set again after this screen was made. Run `%cast` for the present one.")
        if verb == "choose":
            self.chosen = min(int(word), len(cast) - 1)
        elif verb == "undo":
            self.last = None
            self.party.undo()
        elif verb == "rest" and word in self.party.scene.game.interludes:
            self._rest(word)
        elif verb == "roll":
            self._roll(self.panel.typed.get("phrase", "")[: limits.PHRASE])
            self.panel.clear("phrase")
        elif verb == "do":
            control = next((row[word] for row in self._controls().values() if word in row), None)
            if callable(control):
                cast.change([(self.character.place, control)])
            elif control:
                self._roll(control)
        elif self.last and self.picking and verb == "spend":
            self._took(self.last.reroll(self.picking.picked))

    def _roll(self, phrase: str) -> None:
        if not phrase.strip():
            raise WodmagicError("Type what to roll first, without the name.")
        result = self.roll(f"{self.character.name} {phrase}")
        self._took(result if isinstance(result, Roll) else result[-1])

    def _took(self, roll: Roll) -> None:
        self.last, self.picking = roll, Picking(roll.path)

    def _rest(self, name: str) -> None:
        cast, faces = self.party.cast, Stream(new_seed())
        routine = self.party.scene.game.interludes[name](cast.members)
        played = Played(routine, cast.states, None, lambda step: walk(step, faces))
        played.run(routine.start())
        self.last = None
        self.party.move_on(played.states)

    # Display

    def _card(self) -> list[Block]:
        if not (self.last and self.picking):
            return []
        roll, offers = self.last, self.last.referee.offers(self.last)
        picture = self.picking.dressed(roll.telling.picture(roll.path), offers)
        return [Section([*roll_blocks(roll, picture, live=True), *self.picking.controls(offers)])]

    def _draw(self, errors: list[Block]) -> None:
        party = self.party
        title, *rest = party.blocks()
        trackers = [
            each._replace(action=f"choose {at}", picked=at == self.chosen) for at, each in enumerate(rest[: len(party)])
        ]
        rows = [
            Buttons([Button(label, f"do {label}") for label in row], name)
            for name, row in self._controls().items()
            if row
        ]
        rows.append(Buttons([Button("Roll", "roll")], "Any roll", Entry("phrase", "a phrase, without the name")))
        rests = [Button(name.capitalize(), f"rest {name}") for name in party.scene.game.interludes]
        errors = [*errors, *([mistake(party.trouble)] if party.trouble else [])]
        blocks = [title, *trackers, Buttons([Button("Undo", "undo", len(party.earlier) > 1), *rests])]
        blocks += [Tray([Line(self.character.name, "lead"), *rows]), *errors, *self._card(), *rest[len(party) :]]
        self.panel.show(
            [*blocks, Section([Copy(party.text)], "As lines to copy and change", folded=True)], errors or self._card()
        )
