"""The screen as a whole: the turn order, the moves, the latest dice, the log, and the forecast below."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from typing import Any

import ipywidgets as widgets

from ...api.encounters import Encounter
from ...core.blocks import Block, Button, Buttons, Copy, Entry, Line, Section, Title
from ...core.clicks import Click
from ...core.errors import WodmagicError
from ...engines.faces import new_seed
from ...fights.played import Report
from ...scenes.play import Playthrough
from ...scenes.story import story, turn_order
from ..live import close_widget
from ..panel import Panel
from ..picking import Picking, picking_handlers
from ..twin import Twin
from .tools import Tools
from .what_if import WhatIf


class EncounterView:
    def __init__(self, encounter: Encounter, record: Callable[[list[dict[str, Any]]], None], play: Playthrough) -> None:
        self.encounter = encounter
        verbs = "next round end undo replay fresh keep forecast add choose takes heals aim order toggle".split()
        handlers = dict.fromkeys(verbs, lambda click: self._act(str(click)))
        self.panel = Panel({**handlers, **picking_handlers(self._picking), "spend": self._spend}, self._answered)
        self.twin = Twin(self._saved, self.panel)
        self.what_if = WhatIf(encounter, self.twin)
        self.play = play
        self.play.on_move = record
        self.tools = Tools(self.play, self.panel)
        self.moves, self._acting = 0, False
        self._moved()
        self.box = widgets.VBox([self.panel, *self.what_if.rows, self.what_if.panel]).add_class("wod-box")
        encounter.cast.listeners.append(self._cast_changed)
        self._draw([])

    def show(self) -> None:
        self.twin.show(self.box)

    def close(self) -> None:
        self.encounter.cast.listeners.remove(self._cast_changed)
        self.twin.cancel()
        close_widget(self.box)

    def _moved(self) -> None:
        self.moves += 1
        self.pickings: dict[int, Picking] = {}
        self.outlook: list[Block] = []

    def _cast_changed(self) -> None:
        if not self._acting:
            self.outlook = []
            self._draw([])
            self.twin.update()

    # Clicks

    def _answered(self, errors: list[Block]) -> None:
        self._draw(errors)
        self.twin.update()

    def _next(self) -> None:
        typed = self.panel.typed.get("faces", "").strip()
        if not re.fullmatch(r"[0-9]{0,7}([ ,;]+[0-9]{1,7})*[ ,;]*", typed):
            raise WodmagicError("Faces are whole numbers, in the order thrown, as in `17 6 4`.")
        if typed:
            self.play.next_with(map(int, re.findall("[0-9]+", typed)))
            self.panel.clear("faces")
        else:
            self.play.next()

    def _act(self, action: str) -> None:
        play = self.play
        moves: dict[str, Callable[[], None]] = {
            "next": self._next,
            "round": play.next_round,
            "end": play.to_the_end,
            "undo": play.take_back,
            "replay": lambda: play.restart(play.seed or 0),
            "fresh": lambda: play.restart(new_seed()),
        }
        if action in ("round", "end") and self.panel.typed.get("faces", "").strip():
            raise WodmagicError("The faces that you typed are for one move. Press the first button, or clear them.")
        if action == "keep":
            play.keep()
            if self.encounter.loan and self.encounter.loan.party.trouble:
                raise WodmagicError(self.encounter.loan.party.trouble)
        elif action == "forecast":
            self.outlook = [] if self.outlook else self.what_if.from_here(play)
        else:
            depth = len(play.earlier)
            try:
                if action in moves:
                    moves[action]()
                    self.tools.chosen = None
                else:
                    self.tools.act(action)
            finally:
                if len(play.earlier) != depth:
                    self._moved()

    def _picking(self, click: Click) -> tuple[Picking, Any]:
        index = click.number()
        self.pickings = {index: self.pickings[index]}
        return self.pickings[index], self.play.offers(self.play.moment.reports[index])

    def _spend(self, click: Click) -> None:
        self.play.spend(click.number(), self._picking(click)[0].picked)
        self._moved()

    # Display

    def _dressed(self, index: int, report: Report) -> Sequence[Block]:
        """Of several rolls, only the one whose dice are picked has the buttons."""
        offers = self.play.offers(report)
        if not (offers and report.path):
            return report.blocks
        picking = self.pickings.setdefault(index, Picking(report.path, str(index)))
        wanted = picking.picked or picking.nothing_helps or len(self.play.moment.reports) == 1
        return [*picking.dressed(report.blocks, offers), *(picking.controls(offers) if wanted else ())]

    def _buttons(self) -> list[Block]:
        play, step = self.play, self.play.step
        fight = step and step.fight
        turns = bool(fight and fight.initiative())
        first = "Next round" if fight else "Next step"
        if turns:
            first = "Next turn" if play.now().pause else "Roll initiative"
        forward = [Button(first, "next", main=True), *([Button("Next round", "round")] if turns else [])]
        forward.append(Button("To the end", "end"))
        others = [
            Button("Undo", "undo", bool(play.earlier)),
            Button("Replay", "replay", play.moment.before is not None or play.moment.drawn > 0),
            Button("New dice", "fresh"),
            Button("Forecast from here", "forecast", bool(step), pressed=bool(self.outlook)),
        ]
        if not play.scene.steps:
            del others[1:]
        if loan := self.encounter.loan:
            kept = loan.is_kept(play.cast)
            others.append(Button("Kept" if kept else "Keep", "keep", not kept, main=not (step or kept)))
        faces = Entry("faces", "Faces from the table, if any")
        return [*([Buttons(forward, entry=faces)] if step else []), Buttons(others)]

    def _where(self) -> str:
        step, pause = self.play.step, self.play.now().pause
        if step is None:
            return "The scene is over" if self.play.scene.steps else ""
        if pause:
            return f"{step.key[:1].upper()}{step.key[1:]}: " + (
                f"round {pause.round}" if pause.round else "about to begin"
            )
        return f"Next: {step.key}"

    def _table(self, live: bool, errors: Sequence[Block] = ()) -> list[Block]:
        play, scene, now = self.play, self.play.scene, self.play.now()
        places, current = turn_order(scene, now)
        chosen = self.tools.subject(current)
        blocks: list[Block] = [
            Title(scene.title or "Encounter", " · ".join(filter(None, [self._where(), f"seed {play.seed}"])))
        ]
        for at in places:
            tracker = scene.members[at].tracker(now.states[at], at == current)
            if now.pause and play.step and at not in play.step.who:
                tracker = tracker._replace(note=f"{tracker.note} · elsewhere")
            blocks.append(tracker._replace(action=f"choose {at}", picked=at == chosen))
        moments = play.moments()
        blocks += [*self._buttons(), *errors, *story(moments[-1:], self._dressed if live else None)]
        if live and len(play.moment.reports) > 1 and any(map(play.offers, play.moment.reports)):
            blocks.append(Line("Click a PC's dice to reroll them.", "quiet"))
        blocks += self.tools.blocks(chosen) if live else []
        if loan := self.encounter.loan:
            kept = (
                "The party has kept this."
                if loan.is_kept(play.cast)
                else "The party is unchanged until you press Keep."
            )
            blocks.append(Line(kept, "quiet"))
        if moments[:-1]:
            blocks.append(Section(story(moments[:-1]), "The log", folded=True))
        if live and scene.members:
            blocks.append(Section([Copy(scene.cast_text)], "The cast, as lines to copy and change", folded=True))
        return blocks + self.outlook

    def _saved(self) -> list[Block]:
        return [*self._table(False), *([Section(self.what_if.blocks)] if self.what_if.blocks else [])]

    def _draw(self, errors: list[Block]) -> None:
        last = [Line(report.text) for report in self.play.moment.reports]
        self.panel.show(self._table(True, errors), errors or [*last, *filter(None, [self.play.moment.verdict])])
