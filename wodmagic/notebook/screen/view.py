"""A scene's screen, and what each click on it does. `layout.py` says where its parts stand."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from typing import Protocol

from wodmagic.api.encounters import Encounter
from wodmagic.core.characters.game import Member
from wodmagic.core.errors import WodmagicError
from wodmagic.core.telling.blocks import Block, Line, mistake
from wodmagic.core.telling.clicks import Click, unexpected
from wodmagic.engines.faces import new_seed
from wodmagic.scenes.play import Playthrough

from ..widgets.live import close_widget
from ..widgets.panel import Handlers, Panel
from ..widgets.twin import Twin
from . import layout, moves
from .forecast_view import ForecastView
from .initiative import InitiativeBoxes
from .keeping import Keeper
from .last_move import LastMove
from .seats import seats
from .tools import Tools


class Host(Protocol):
    """What the notebook does for a screen."""

    def stage(self, encounter: Encounter) -> Playthrough:
        """Make a changed encounter ready to play."""

    def switched(self, old: Encounter, encounter: Encounter, play: Playthrough) -> None:
        """Take note that the screen now shows another encounter."""

    def admit(self, encounter: Encounter, play: Playthrough, members: Sequence[Member]) -> None:
        """Join to the party any of these reinforcements who are of it."""

    def played(self, encounter: Encounter, play: Playthrough, by_hand: bool) -> str:
        """Take note that the scene has changed. It returns any trouble in saving it."""


class EncounterView:
    def __init__(self, encounter: Encounter, play: Playthrough, host: Host) -> None:
        self.host = host
        self.panel = Panel(redraw=self._answered)
        self.twin = Twin(self._saved, self.panel)
        self.forecast = ForecastView(encounter, play=self._play_variant)
        self.replaced: list[tuple[Encounter, Playthrough]] = []  # by tuned fights, for Undo
        self.trouble, self._clicking = "", False
        self._take_up(encounter, play)

    def _take_up(self, encounter: Encounter, play: Playthrough) -> None:
        self.encounter, self.play = encounter, play
        self.tools, self.keeper = Tools(play, self.panel, self._joined), Keeper(encounter.loan, play)
        self.tools.sheets.boxes_choose = False  # tools that opened would move the rows under the pointer
        self.initiative, self.last = InitiativeBoxes(play, self.panel), LastMove(play)
        self._listen()
        encounter.cast.listeners.append(self._cast_changed)
        self._moved()
        self._draw([])

    def _joined(self, members: Sequence[Member]) -> None:
        self.host.admit(self.encounter, self.play, members)
        self.keeper = Keeper(self.encounter.loan, self.play)
        self._listen()

    def _listen(self) -> None:
        self.panel.handlers = {verb: self._quietly(each) for verb, each in self._handlers().items()}

    def _switch_to(self, encounter: Encounter, play: Playthrough) -> None:
        self.encounter.cast.listeners.remove(self._cast_changed)
        self.host.switched(self.encounter, encounter, play)
        self._take_up(encounter, play)
        self.trouble = self.host.played(encounter, play, True)
        self.twin.update()

    def _play_variant(self, variant: Encounter) -> None:
        self.replaced.append((self.encounter, self.play))
        play = self.host.stage(variant)
        play.players = self.play.players
        self._switch_to(variant, play)

    def show(self) -> None:
        self.twin.show(self.panel)
        self.forecast.show()

    def close(self) -> None:
        self.encounter.cast.listeners.remove(self._cast_changed)
        self.twin.close()
        close_widget(self.panel)
        self.forecast.close()

    def _moved(self) -> None:
        self.last.pickings = {}
        self.outlook: list[Block] = []

    def _cast_changed(self) -> None:
        if not self._clicking:
            self.outlook, self.trouble = [], self.host.played(self.encounter, self.play, False)
            self._draw([])
            self.twin.update()

    # Clicks

    def _handlers(self) -> Handlers:
        play = self.play
        return {
            "next": self._onward(lambda: play.next(alone=True)),
            "pass": self._onward(lambda: play.next(idle=True, alone=True)),
            "round": self._onward(play.next_round),
            "end": self._onward(play.to_the_end),
            "answer": self._answer,
            "unread": self._refuse_faces_for_a_choice,
            "undo": self._undo,
            "replay": lambda _: play.restart(play.seed or 0),
            "fresh": lambda _: play.restart(new_seed()),
            "players": self._switch_players,
            "forecast": self._forecast,
            **self.last.handlers(),
            **self.tools.handlers(),
            **self.initiative.handlers(),
            **self.keeper.handlers(),
        }

    def _quietly(self, handler: Callable[[Click], object]) -> Callable[[Click], None]:
        """The screen is drawn once, after all the moves that a click makes."""

        def handle(click: Click) -> None:
            play, moment, self._clicking = self.play, self.play.moment, True
            play.typed = self._faces
            try:
                with self.last.following():
                    handler(click)
            finally:
                if play.typed is None:
                    self.panel.clear("faces")
                play.typed, self._clicking = None, False
                if self.play.moment is not moment:
                    self._moved()

        return handle

    def _answered(self, errors: list[Block]) -> None:
        self.trouble = self.host.played(self.encounter, self.play, True)
        self._draw(errors)
        self.twin.update()

    def _faces(self) -> list[int]:
        typed = self.panel.typed.get("faces", "").strip()
        if not re.fullmatch(r"[0-9]{0,7}([ ,;]+[0-9]{1,7})*[ ,;]*", typed):
            raise WodmagicError("Faces are whole numbers, in the order thrown, as in `17 6 4`.")
        return [int(face) for face in re.findall("[0-9]+", typed)]

    def _onward(self, move: Callable[[], None]) -> Callable[[Click], None]:
        def handle(_click: Click) -> None:
            self.play.refuse_while_waiting()
            with self.play.as_one_move():
                self.initiative.take_totals()
                move()
            self.tools.sheets.chosen = None

        return handle

    def _answer(self, click: Click) -> None:
        waiting = self.play.waiting
        if waiting is None or click.argument not in ("", "roll"):
            raise unexpected()
        self.play.answer(click.place(len(waiting.query.options) + 1), rolls=click.argument == "roll")

    def _refuse_faces_for_a_choice(self, _click: Click) -> None:
        raise WodmagicError("This question is a choice, and faces do not answer it. Press one of its buttons.")

    def _switch_players(self, _click: Click) -> None:
        self.play.refuse_while_waiting()
        self.play.players = not self.play.players

    def _undo(self, _click: Click) -> None:
        if self.play.waiting:
            self.play.take_back()
            self.play.typed = None  # they were for that question, and must not go to another's dice
        elif self.play.earlier or not self.replaced:
            self.play.take_back()
        else:
            self._switch_to(*self.replaced.pop())

    def _forecast(self, _click: Click) -> None:
        self.outlook = [] if self.outlook else self.encounter.blocks_from_here(self.play.scene, self.play.now())

    # Display

    def _notes(self, errors: Sequence[Block] = ()) -> list[Block]:
        """How the scene stands with the sliders, the party and its file."""
        blocks: list[Block] = []
        if self.replaced:
            blocks.append(
                Line("This is the fight as the sliders changed it. Undo, from its start, goes back.", "quiet")
            )
        blocks += [each for each in self.keeper.blocks() if each not in errors]
        if self.trouble:
            blocks.append(mistake(self.trouble))
        return blocks

    def _saved(self) -> list[Block]:
        return [*layout.saved(self.play, self.last.saved(), self._notes()), *self.outlook]

    def _draw(self, errors: list[Block]) -> None:
        play = self.play
        screen = layout.live(
            play,
            others=moves.others(play, bool(self.replaced), bool(self.outlook), self.keeper.buttons()),
            latest=[*errors, *self.last.blocks()],
            roster=seats(play, self.tools, self.initiative),
            foot=[*self.outlook, *self.initiative.blocks(), *self.tools.reinforcing(), *self._notes(errors)],
        )
        self.panel.show([screen], errors or self.last.spoken())
