"""The widget of an encounter: trackers, play, the game master's controls, and the forecast."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import ipywidgets as widgets

from ..api.encounters import Encounter
from ..core.blocks import Block, Button, Buttons, Line, Section, Title
from ..core.errors import WodmagicError
from ..encounter.fights import Report, TurnsFight
from ..encounter.play import Playthrough
from ..encounter.story import story, trackers
from ..engines.faces import new_seed
from ..syntax.phrase import read_phrases
from .controls import flow, folded
from .live import LOCK, close_widget
from .panel import Panel, attempted, number_in
from .picking import Picking
from .twin import Twin
from .what_if import WhatIf


class EncounterView:
    def __init__(self, encounter: Encounter, record: Callable[[list[dict[str, Any]]], None]) -> None:
        self.encounter, self.record = encounter, record
        self.twin = Twin(lambda: [*self._table(False), *(Section(self.what_if.blocks),) * bool(self.what_if.blocks)])
        self.what_if = WhatIf(encounter, self.twin)
        self.panel = Panel(self.act)
        self.moves = 0
        self._start(encounter.seed or 0)
        parts = [self.panel, *([self._hand()] if encounter.cast else []), *self.what_if.rows, self.what_if.panel]
        self.box = widgets.VBox(parts).add_class("wod-box")
        encounter.cast._listener = self._cast_changed
        self._draw([])

    def show(self) -> None:
        self.twin.show(self.box)

    def close(self) -> None:
        self.encounter.cast._listener = None
        self.twin.cancel()
        close_widget(self.box)

    def _start(self, seed: int) -> None:
        scene, cast = self.encounter._scene, self.encounter.cast
        cast._conditions = scene.beginning().conditions
        self.play = Playthrough(scene, cast, seed)
        self.play._on_move = self.record
        self._moved()

    def _moved(self) -> None:
        self.moves += 1
        self.pickings: dict[int, Picking] = {}
        self.outlook: list[Block] = []

    def _cast_changed(self) -> None:
        self.outlook = []
        self._draw([])
        self.twin.update()

    # The game master's controls

    def _hand(self) -> Any:
        names = list(self.encounter.cast)
        example = "2 aggravated" if self.encounter._scene.game == "wod5" else "7, 2d6+1 or 7 crit"
        self.who = widgets.Dropdown(options=names, description="character", layout=widgets.Layout(width="230px"))
        self.amount = widgets.Text(description="amount", placeholder=example, layout=widgets.Layout(width="230px"))
        targets = [("by the rule", -1), *((name, place) for place, name in enumerate(names))]
        self.target = widgets.Dropdown(options=targets, description="target", layout=widgets.Layout(width="230px"))
        buttons = [
            widgets.Button(description=label, layout=widgets.Layout(width="96px"))
            for label in ("Damage", "Heal", "Set target")
        ]
        for button, action in zip(buttons, ("takes", "heals", "aim"), strict=True):
            button.on_click(lambda _, action=action: self.act(action))
        rows = [flow([self.who, self.amount, *buttons[:2]])]
        if any(action.fight for action in self.encounter._scene.actions):
            rows.append(flow([self.target, buttons[2]]))
        else:
            close_widget(self.target)
            close_widget(buttons[2])
        return folded(widgets.VBox(rows), "Game master: damage, healing" + " and targets" * (len(rows) > 1))

    def _apply(self, verb: str) -> None:
        if not self.amount.value.strip():
            raise WodmagicError(f"Type an amount first, such as `{self.amount.placeholder.split(',')[0]}`.")
        phrase, *more = read_phrases(f"{verb} {self.amount.value}")
        if more or phrase.slots or phrase.times or phrase.dice:
            raise WodmagicError("Give one amount: a number or dice, and the kind of damage.")
        self.play._apply(f"{self.who.value} {verb} {self.amount.value}", self.who.index, phrase.draft.builder()(()))

    # Clicks

    def act(self, action: str) -> None:
        with LOCK:
            self._draw(attempted(lambda: self._act(action)))
            self.twin.update()

    def _act(self, action: str) -> None:
        play = self.play
        moves: dict[str, Callable[[], None]] = {
            "next": play._next,
            "round": play._next_round,
            "end": play._to_the_end,
            "undo": play._take_back,
            "replay": lambda: self._start(play.seed or 0),
            "fresh": lambda: self._start(new_seed()),
            "takes": lambda: self._apply("takes"),
            "heals": lambda: self._apply("heals"),
            "aim": lambda: play._aim(self.who.index, None if self.target.value < 0 else self.target.value),
        }
        if action in moves:
            try:
                moves[action]()
            finally:
                self._moved()
        elif action == "forecast":
            self.outlook = [] if self.outlook else self.what_if.from_here(play._now())
        else:
            word, _, rest = action.partition(" ")
            index = number_in(word)
            picking = self.pickings.get(index)
            if picking and rest == f"spend@{self.moves}":
                play._spend(index, picking.picked)
                self._moved()
            elif picking and not rest.startswith("spend"):
                verb, _, word = rest.partition(" ")
                picking.act(verb, word, play._offers(play._moment.reports[index]))

    # Display

    def _dressed(self, index: int, report: Report) -> Sequence[Block]:
        offers = self.play._offers(report)
        if not (offers and report.path):
            return report.blocks
        picking = self.pickings.setdefault(index, Picking(report.path, f"{index} ", str(self.moves)))
        return [*picking.dressed(report.blocks, offers), *picking.controls(offers)]

    def _buttons(self) -> Buttons:
        play, action = self.play, self.play._action
        fight, begun = action and action.fight, play._moment.before is not None
        turns = isinstance(fight, TurnsFight)
        first = (
            "Next step"
            if not fight
            else "Next round"
            if not turns
            else "Next turn"
            if play._now().state
            else "Roll initiative"
        )
        return Buttons(
            [
                Button(first, "next", bool(action), main=True),
                *[Button("Next round", "round")] * turns,
                Button("To the end", "end", bool(action)),
                Button("Undo", "undo", bool(play._undo)),
                Button("Replay", "replay", begun),
                Button("New dice", "fresh"),
                Button("Forecast from here", "forecast", bool(action), pressed=bool(self.outlook)),
            ]
        )

    def _table(self, live: bool) -> list[Block]:
        play, scene = self.play, self.encounter._scene
        moments, action = play._moments(), play._action
        blocks: list[Block] = [Title(scene.title or "Encounter", f"seed {play.seed}"), *trackers(play)]
        if not scene.actions:
            return [*blocks, *[Buttons([Button("Undo", "undo")])] * bool(play._undo), *story(moments)]
        recent = len(moments) - 1
        while recent > 0 and moments[recent - 1].heading == moments[-1].heading:
            recent -= 1
        where = "The scene is over." if action is None else f"Next: {action.key}"
        if action and play._now().state:
            where = f"{action.key.capitalize()}: " + (
                f"round {play._moment.round}." if play._moment.round else "about to begin."
            )
        blocks += [self._buttons(), Line(where, "quiet"), *story(moments[recent:], self._dressed if live else None)]
        if recent > 0:
            blocks.append(Section(story(moments[:recent]), "Earlier in the scene", folded=True))
        return blocks + self.outlook

    def _draw(self, errors: list[Block]) -> None:
        last = [Line(report.text) for report in self.play._moment.reports]
        self.panel.show([*self._table(True), *errors], errors or [*last, *filter(None, [self.play._moment.verdict])])
