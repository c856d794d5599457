"""The game master's tools, for the chosen creature: its action and target, damage, conditions, and newcomers."""

from __future__ import annotations

from ...core import limits
from ...core.blocks import Block, Button, Buttons, Entry, Line, Tray
from ...core.errors import WodmagicError
from ...core.game import Member
from ...scenes import hand
from ...scenes.play import Playthrough
from ...syntax.encounter import read_cast_line
from ...syntax.phrase import Scope, read_phrases
from ..panel import Panel


class Tools:
    def __init__(self, play: Playthrough, panel: Panel) -> None:
        self.play, self.panel = play, panel
        self.chosen: int | None = None  # by a click, until the next move

    def subject(self, current: int | None) -> int | None:
        return self.chosen if self.chosen is not None and self.chosen < len(self.play.cast) else current

    # Clicks

    def act(self, action: str) -> None:
        verb, *words = action.split(" ", 2)
        if verb == "add":
            hand.reinforce(self.play, self._newcomers())
            self.panel.clear("newcomers")
            return
        place, word = self._place(words[0] if words else ""), "".join(words[1:])
        self.chosen = place
        if verb in ("takes", "heals"):
            self._apply(verb, place)
        elif verb == "aim":
            hand.aim(self.play, place, self._place(word) if word else None)
        elif verb == "order":
            hand.order(self.play, place, int(word) if word else None)
        elif verb == "toggle":
            hand.toggle(self.play, place, word)

    def _place(self, word: str) -> int:
        if int(word) >= len(self.play.cast):
            raise WodmagicError("That character is no longer in the scene.")
        return int(word)

    def _typed(self, entry: str, example: str) -> str:
        typed = self.panel.typed.get(entry, "").strip()
        if not typed or len(typed) > limits.PHRASE:
            raise WodmagicError(f"Type in the box first, such as `{example}`.")
        return typed

    def _amount_example(self) -> str:
        return next((rule.example.split(" ", 2)[2] for rule in self.play.scene.game.effects), "3")

    def _apply(self, verb: str, place: int) -> None:
        text = f"{self.play.scene.members[place].name} {verb} {self._typed('amount', self._amount_example())}"
        phrase, *more = read_phrases(text, Scope().add(self.play.cast.values()))
        if more or phrase.slots or phrase.times or phrase.dice:
            raise WodmagicError("Give one amount: a number or dice, and the kind of damage.")
        hand.apply(self.play, text, place, phrase.draft.builder()(()))
        self.panel.clear("amount")

    def _newcomers(self) -> list[Member]:
        scene = self.play.scene
        return read_cast_line(
            self._typed("newcomers", self._newcomer_example()), scene.game, scene.options, scene.members
        )

    def _newcomer_example(self) -> str:
        return next((f"{each.group} x2" for each in reversed(self.play.scene.members) if not each.pc), "Guard x2: ...")

    # Display

    def blocks(self, place: int | None) -> list[Block]:
        if not self.play.cast:
            return []
        rows: list[Block] = [Line("Click a character to give it damage or healing, or to direct it.", "quiet")]
        if place is not None:
            amount = Entry("amount", f"such as 1d6+2 or {self._amount_example()}")
            rows = [Line(self.play.scene.members[place].name, "lead"), *self._directions(place)]
            rows.append(
                Buttons([Button("Damage", f"takes {place}"), Button("Heal", f"heals {place}")], "Amount", amount)
            )
        if self.play.coming_fight():
            rows.append(Buttons([Button("Add", "add")], "Reinforce", Entry("newcomers", self._newcomer_example())))
        return [Tray(rows)]

    def _directions(self, place: int) -> list[Block]:
        step, now = self.play.coming_fight(), self.play.now()
        if not (step and step.fight and place in step.who and now.states[place].standing):
            return []
        fight, fighter, rows = step.fight, step.who.index(place), []
        actions = hand.choices(self.play, place)
        if len(actions) > 1:
            rows.append(_one_of("Action", f"order {place}", actions, dict(now.orders).get(fighter)))
        foes = {
            step.who[foe]: fight.members[foe].name for foe in fight.foes(fighter) if now.states[step.who[foe]].standing
        }
        if len(foes) > 1:
            aim = dict(now.aims).get(fighter)
            rows.append(_one_of("Target", f"aim {place}", foes, None if aim is None else step.who[aim]))
        has = fight.conditions_of(now.states[place])
        if names := dict.fromkeys((*fight.conditions, *has)):
            rows.append(
                Buttons([Button(name, f"toggle {place} {name}", pressed=name in has) for name in names], "Condition")
            )
        return list(rows)


def _one_of(label: str, verb: str, names: dict[int, str], picked: int | None) -> Buttons:
    buttons = [Button(name, f"{verb} {number}", pressed=number == picked) for number, name in names.items()]
    return Buttons([Button("By the tactic", verb, pressed=picked not in names), *buttons], label)
