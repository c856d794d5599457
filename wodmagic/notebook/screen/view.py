"""The screen as a whole: the moves, the turn order, the latest dice, the tools, and the log."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from typing import Protocol

from wodmagic.api.encounters import Encounter
from wodmagic.core.errors import WodmagicError
from wodmagic.core.rules.rule import Offer
from wodmagic.core.telling.blocks import (
    Block,
    Button,
    Buttons,
    Copy,
    Entry,
    Line,
    Roster,
    Section,
    Title,
    Tracker,
    Tray,
    Window,
    mistake,
)
from wodmagic.core.telling.clicks import Click, unexpected
from wodmagic.engines.faces import new_seed
from wodmagic.fights.asking import Query
from wodmagic.fights.played import Report
from wodmagic.scenes.play import Playthrough
from wodmagic.scenes.scene import Situation
from wodmagic.scenes.story import Moment, story, turn_order

from ..widgets.live import close_widget
from ..widgets.panel import Handlers, Panel
from ..widgets.picking import Picking, picking_handlers
from ..widgets.twin import Twin
from .forecast_view import ForecastView
from .initiative import InitiativeBoxes
from .keeping import Keeper
from .tools import Tools

_MOST_TURNS = 20


class Host(Protocol):
    """What the notebook does for a screen."""

    def stage(self, encounter: Encounter) -> Playthrough:
        """Make a changed encounter ready to play."""

    def switched(self, old: Encounter, encounter: Encounter, play: Playthrough) -> None:
        """Take note that the screen now shows another encounter."""

    def played(self, encounter: Encounter, play: Playthrough, by_hand: bool) -> str:
        """Take note that the scene has changed. It returns any trouble in saving it."""


class EncounterView:
    def __init__(self, encounter: Encounter, play: Playthrough, host: Host) -> None:
        self.host = host
        self.panel = Panel(redraw=self._answered)
        self.twin = Twin(lambda: self._table(live=False), self.panel)
        self.forecast = ForecastView(encounter, play=self._play_variant)
        self.replaced: list[tuple[Encounter, Playthrough]] = []  # by tuned fights, for Undo
        self.trouble, self._clicking = "", False
        self._take_up(encounter, play)

    def _take_up(self, encounter: Encounter, play: Playthrough) -> None:
        self.encounter, self.play = encounter, play
        self.tools, self.keeper = Tools(play, self.panel), Keeper(encounter.loan, play)
        self.initiative = InitiativeBoxes(play, self.panel)
        self.panel.handlers = {verb: self._quietly(each) for verb, each in self._handlers().items()}
        encounter.cast.listeners.append(self._cast_changed)
        self._moved()
        self._draw([])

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
        self.pickings: dict[int, Picking] = {}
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
            "undo": self._undo,
            "replay": lambda _: play.restart(play.seed or 0),
            "fresh": lambda _: play.restart(new_seed()),
            "players": self._switch_players,
            "forecast": self._forecast,
            "spend": lambda click: play.spend(click.number(), self._picking(click)[0].picked),
            **picking_handlers(self._picking),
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

    def _switch_players(self, _click: Click) -> None:
        self.play.refuse_while_waiting()
        self.play.players = not self.play.players

    def _undo(self, _click: Click) -> None:
        if self.play.waiting or self.play.earlier or not self.replaced:
            self.play.take_back()
        else:
            self._switch_to(*self.replaced.pop())

    def _forecast(self, _click: Click) -> None:
        self.outlook = [] if self.outlook else self.encounter.blocks_from_here(self.play.scene, self.play.now())

    def _picking(self, click: Click) -> tuple[Picking, list[Offer]]:
        """Of several rolls, only one has dice picked."""
        index = click.number()
        if index not in self.pickings:
            raise unexpected()
        self.pickings = {index: self.pickings[index]}
        return self.pickings[index], self.play.offers(self.play.moment.reports[index])

    # Display

    def _dressed(self, index: int, report: Report) -> Sequence[Block]:
        offers = self.play.offers(report)
        if not (offers and report.path):
            return report.blocks
        picking = self.pickings.setdefault(index, Picking(report.path, str(index)))
        wanted = picking.picked or picking.nothing_helps or len(self.play.moment.reports) == 1
        blocks = picking.dressed(report.blocks, offers)
        if wanted:
            blocks += picking.controls(offers)
        return blocks

    def _has_turns(self) -> bool:
        step = self.play.step
        return bool(step and step.fight and step.fight.initiative())

    def _forward(self) -> list[Button]:
        """The same buttons stand in the same places all through a fight. Only the first changes its job."""
        play, step = self.play, self.play.step
        going = play.up_next() is not None
        end = Button("To the end", Click("end"), bool(step))
        if not (step and step.fight):
            return [Button("Next step", Click("next"), bool(step), main=True), end]
        if not self._has_turns():
            return [Button("Next round", Click("next"), main=True), Button("End round", Click("pass")), end]
        first = Button("Next turn" if play.now().pause else "Roll initiative", Click("next"))
        second = Button("End turn", Click("pass"), going and play.up_next() not in play.now().ordered())
        if play.waits_for_a_player():
            first, second = second, first._replace(label="Play it")
        return [first._replace(main=True), second, Button("Next round", Click("round")), end]

    def _buttons(self) -> list[Block]:
        play = self.play
        others = [Button("Undo", Click("undo"), bool(play.waiting or play.earlier or self.replaced))]
        if play.scene.steps:
            others += [
                Button("Replay", Click("replay"), play.moment.before is not None or play.moment.drawn > 0),
                Button("New dice", Click("fresh")),
                Button("Forecast from here", Click("forecast"), bool(play.step), pressed=bool(self.outlook)),
            ]
        others += self.keeper.buttons()
        if play.scene.steps and any(member.pc for member in play.scene.members):
            others.append(Button("Players play their own turns", Click("players"), pressed=play.players, switch=True))
        if not play.scene.steps:
            return [Buttons(others)]
        if play.waiting:
            return [*_question(play.waiting.query), Buttons(others)]
        faces = Entry("faces", "Faces from the table, if any")
        return [Buttons(self._forward(), entries=[faces]), Buttons(others)]

    def _where(self) -> str:
        step, pause = self.play.step, self.play.now().pause
        if step is None:
            return "The scene is over" if self.play.scene.steps else ""
        if pause:
            return f"{step.key[:1].upper()}{step.key[1:]}: round {self.play.round()}"
        return f"Next: {step.key}"

    def _as_shown(self) -> Situation:
        """While a question waits, as far as its move has got."""
        waiting = self.play.waiting
        return waiting.so_far.situation if waiting and waiting.so_far else self.play.now()

    def _tracker(self, place: int, current: bool) -> Tracker:
        member, step, now = self.play.scene.members[place], self.play.step, self._as_shown()
        tracker = member.tracker(now.states[place], current)
        notes = list(tracker.status)
        side = ", ".join([tracker.side, *member.game.narrator.defences(member, now.states[place])[:1]])
        fighter = step.who.index(place) if step and step.fight and place in step.who else None
        fights = [each for each in self.play.scene.steps[: len(now.outcomes) + 1] if each.fight]
        if any(place == each.who[who] for each in fights[-1:] if each.fight for who in each.fight.gone):
            notes.append("has left")
        elif now.pause and fighter is None:
            notes.append("elsewhere")
        totals: dict[int | None, int] = dict(now.totals)
        badge = str(totals.get(fighter, "–")) if totals else ""
        return tracker._replace(side=side, status=notes, badge=badge)

    def _shown(self, live: bool) -> list[Moment]:
        """Where they have a window of their own, all the turns of one press."""
        play = self.play
        moments = play.last_press()[-_MOST_TURNS:] if live and self._has_turns() else play.moments()[-1:]
        if not (live and play.waiting):
            return moments
        earlier = moments if play.waiting.going and not play.waiting.replies[1:] else []
        return [*earlier, *(each for each in [play.waiting.so_far] if each and each.reports)]

    def _latest(self, live: bool, errors: Sequence[Block]) -> list[Block]:
        play = self.play
        blocks = [*errors, *story(self._shown(live), self._dressed if live else None)]
        if live and len(play.moment.reports) > 1 and any(map(play.offers, play.moment.reports)):
            blocks.append(Line("Click a PC's dice to reroll them.", "quiet"))
        return blocks

    def _trays(self, chosen: int | None) -> list[Block]:
        if not self.play.cast:
            return []
        hint = Line("Click a name to give damage or healing, or to direct that character.", "quiet")
        trays: list[Block] = [Tray([hint] if chosen is None else self.tools.rows(chosen))]
        step = self.play.coming_fight()
        if step and step.fight:
            trays.append(Tray([*self.initiative.blocks(step, step.fight, chosen), *self.tools.reinforcing()]))
        return trays

    def _table(self, live: bool, errors: Sequence[Block] = ()) -> list[Block]:
        play, scene = self.play, self.play.scene
        places, current = turn_order(scene, play.now())
        chosen, cast = self.tools.subject(current), list(play.cast.values())
        trackers = [self._tracker(at, at == current) for at in places]
        if live:
            trackers = [
                self.tools.sheets.dressed(cast[at], each, at == chosen)
                for at, each in zip(places, trackers, strict=True)
            ]
        title = Title(scene.title or "Encounter", " · ".join(filter(None, [self._where(), f"seed {play.seed}"])))
        blocks: list[Block] = [title, *self._buttons()]
        latest = self._latest(live, errors)
        if live and self._has_turns():
            hint = "Type the players' initiative below if they roll their own, and press Roll initiative."
            if play.now().pause:
                hint = "The fight goes on from here."
            blocks += [Window(latest or [Line(hint, "quiet")]), Roster(trackers)]
        else:
            blocks += [Roster(trackers), *play.cast.shared_meters(), *latest]
        if live:
            blocks += self._trays(chosen)
        if self.replaced:
            blocks.append(
                Line("This is the fight as the sliders changed it. Undo, from its start, goes back.", "quiet")
            )
        blocks += [each for each in self.keeper.blocks() if each not in errors]
        if self.trouble:
            blocks.append(mistake(self.trouble))
        if earlier := play.moments()[:-1]:
            blocks.append(Section(story(earlier), "The log", folded=True))
        if live and scene.members:
            blocks.append(Section([Copy(scene.cast_text)], "The cast, as lines to copy and change", folded=True))
        return blocks + self.outlook

    def _draw(self, errors: list[Block]) -> None:
        last = [Line(report.text) for report in self.play.moment.reports]
        if self.play.waiting:
            last = [Line(self.play.waiting.query.text)]
        self.panel.show(self._table(True, errors), errors or [*last, *filter(None, [self.play.moment.verdict])])


def _question(query: Query) -> list[Block]:
    """In the place of the buttons that move play on."""
    if query.dice:
        buttons = [Button("Use these faces", Click("answer", 0), main=True), Button("Roll", Click("answer", 0, "roll"))]
        return [
            Line(query.text, "lead", query.dice),
            Buttons(buttons, entries=[Entry("faces", f"What {query.dice} showed")]),
        ]
    buttons = [Button(each, Click("answer", at), main=at == 1) for at, each in enumerate(query.options, 1)]
    faces = Entry("faces", "Faces from the table, if any")
    return [Line(query.text, "lead"), Buttons([*buttons, Button("No", Click("answer", 0))], entries=[faces])]
