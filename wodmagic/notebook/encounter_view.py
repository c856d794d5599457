"""The widget of an encounter: trackers, play, the game master's controls, and the forecast."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import ipywidgets as widgets

from ..api.encounters import Encounter
from ..core.blocks import Block, Button, Buttons, Line, Section, Title
from ..core.errors import WodmagicError
from ..engines.faces import new_seed
from ..fights.played import Report
from ..scenes.play import Playthrough
from ..scenes.story import story, trackers
from ..syntax.phrase import Scope, read_phrases
from .controls import flow, folded
from .live import LOCK, close_widget
from .panel import Panel, attempted, number_in
from .picking import Picking
from .twin import Twin
from .what_if import WhatIf


class EncounterView:
    def __init__(self, encounter: Encounter, record: Callable[[list[dict[str, Any]]], None]) -> None:
        self.encounter, self.record = encounter, record
        self.panel = Panel(self.act)
        self.twin = Twin(
            lambda: [*self._table(False), *((Section(self.what_if.blocks),) if self.what_if.blocks else ())],
            self.panel,
        )
        self.what_if = WhatIf(encounter, self.twin)
        self.moves = 0
        self._start(encounter.seed or 0)
        parts = [self.panel, *([self._hand()] if encounter.cast else []), *self.what_if.rows, self.what_if.panel]
        self.box = widgets.VBox(parts).add_class("wod-box")
        encounter.cast.listeners.append(self._cast_changed)
        self._draw([])

    def show(self) -> None:
        self.twin.show(self.box)

    def close(self) -> None:
        self.encounter.cast.listeners.remove(self._cast_changed)
        self.twin.cancel()
        close_widget(self.box)

    def _start(self, seed: int) -> None:
        scene, cast = self.encounter.scene, self.encounter.cast
        cast.states = scene.beginning().states
        self.play = Playthrough(scene, cast, seed)
        self.play.on_move = self.record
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
        example = next((rule.example.split(" ", 2)[2] for rule in self.encounter.scene.game.effects), "3")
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
        if any(action.fight for action in self.encounter.scene.steps):
            rows.append(flow([self.target, buttons[2]]))
        else:
            close_widget(self.target)
            close_widget(buttons[2])
        return folded(widgets.VBox(rows), "Game master: damage, healing" + (" and targets" if len(rows) > 1 else ""))

    def _apply(self, verb: str) -> None:
        if not self.amount.value.strip():
            raise WodmagicError(f"Type an amount first, such as `{self.amount.placeholder.split(',')[0]}`.")
        phrase, *more = read_phrases(
            f"{self.who.value} {verb} {self.amount.value}", Scope().add(self.encounter.cast.values())
        )
        if more or phrase.slots or phrase.times or phrase.dice:
            raise WodmagicError("Give one amount: a number or dice, and the kind of damage.")
        self.play.apply(f"{self.who.value} {verb} {self.amount.value}", self.who.index, phrase.draft.builder()(()))

    # Clicks

    def act(self, action: str) -> None:
        with LOCK:
            self._draw(attempted(lambda: self._act(action)))
            self.twin.update()

    def _act(self, action: str) -> None:
        play = self.play
        moves: dict[str, Callable[[], None]] = {
            "next": play.next,
            "round": play.next_round,
            "end": play.to_the_end,
            "undo": play.take_back,
            "replay": lambda: self._start(play.seed or 0),
            "fresh": lambda: self._start(new_seed()),
            "takes": lambda: self._apply("takes"),
            "heals": lambda: self._apply("heals"),
            "aim": lambda: play.aim(self.who.index, None if self.target.value < 0 else self.target.value),
        }
        if action in moves:
            try:
                moves[action]()
            finally:
                self._moved()
        elif action == "forecast":
            self.outlook = [] if self.outlook else self.what_if.from_here(play.now())
        else:
            word, _, rest = action.partition(" ")
            index = number_in(word)
            picking = self.pickings.get(index)
            if picking and rest == f"spend@{self.moves}":
                play.spend(index, picking.picked)
                self._moved()
            elif picking and not rest.startswith("spend"):
                verb, _, word = rest.partition(" ")
                picking.act(verb, word, play.offers(play.moment.reports[index]))

    # Display

    def _dressed(self, index: int, report: Report) -> Sequence[Block]:
        offers = self.play.offers(report)
        if not (offers and report.path):
            return report.blocks
        picking = self.pickings.setdefault(index, Picking(report.path, f"{index} ", str(self.moves)))
        return [*picking.dressed(report.blocks, offers), *picking.controls(offers)]

    def _buttons(self) -> Buttons:
        play, action = self.play, self.play.step
        fight, begun = action and action.fight, play.moment.before is not None
        turns = bool(fight and fight.initiative())
        first = (
            "Next step"
            if not fight
            else "Next round"
            if not turns
            else "Next turn"
            if play.now().pause
            else "Roll initiative"
        )
        return Buttons(
            [
                Button(first, "next", bool(action), main=True),
                *([Button("Next round", "round")] if turns else []),
                Button("To the end", "end", bool(action)),
                Button("Undo", "undo", bool(play.earlier)),
                Button("Replay", "replay", begun),
                Button("New dice", "fresh"),
                Button("Forecast from here", "forecast", bool(action), pressed=bool(self.outlook)),
            ]
        )

    def _table(self, live: bool) -> list[Block]:
        play, scene = self.play, self.encounter.scene
        moments, action = play.moments(), play.step
        blocks: list[Block] = [Title(scene.title or "Encounter", f"seed {play.seed}"), *trackers(scene, play.now())]
        if not scene.steps:
            return [*blocks, *([Buttons([Button("Undo", "undo")])] if play.earlier else []), *story(moments)]
        recent = len(moments) - 1
        while recent > 0 and moments[recent - 1].heading == moments[-1].heading:
            recent -= 1
        where = "The scene is over." if action is None else f"Next: {action.key}"
        if action and (pause := play.now().pause):
            where = f"{action.key.capitalize()}: " + (f"round {pause.round}." if pause.round else "about to begin.")
        blocks += [self._buttons(), Line(where, "quiet"), *story(moments[recent:], self._dressed if live else None)]
        if recent > 0:
            blocks.append(Section(story(moments[:recent]), "Earlier in the scene", folded=True))
        return blocks + self.outlook

    def _draw(self, errors: list[Block]) -> None:
        last = [Line(report.text) for report in self.play.moment.reports]
        self.panel.show([*self._table(True), *errors], errors or [*last, *filter(None, [self.play.moment.verdict])])
