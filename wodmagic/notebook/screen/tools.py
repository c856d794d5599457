"""The game master's tools in a scene: a creature's actions and targets, its conditions, initiative, and newcomers."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from wodmagic.core.characters.controls import GET_UP
from wodmagic.core.characters.game import Member
from wodmagic.core.errors import WodmagicError, in_words
from wodmagic.core.telling.blocks import Block, Button, Buttons, Entry, Line
from wodmagic.core.telling.clicks import Click
from wodmagic.fights.fight import Fight, Order, Playable
from wodmagic.scenes import hand
from wodmagic.scenes.cast import Character
from wodmagic.scenes.play import Playthrough
from wodmagic.scenes.record import Alteration
from wodmagic.scenes.scene import SceneStep
from wodmagic.syntax.encounters.newcomers import read_cast_line
from wodmagic.syntax.encounters.sources import Sources
from wodmagic.syntax.phrases.phrase import read_phrases

from ..widgets.panel import Handlers, Panel
from .clicked_phrases import phrase_for
from .sheets import Sheets, typed_in


class Tools:
    def __init__(self, play: Playthrough, panel: Panel, joined: Callable[[Sequence[Member]], None]) -> None:
        """`joined` is told of reinforcements."""
        self.play, self.panel, self.joined = play, panel, joined
        self.sheets = Sheets(play.cast, panel, self._roll, self._change, pools=False)

    def subject(self, current: int | None) -> int | None:
        chosen = self.sheets.chosen
        return chosen if chosen is not None and chosen < len(self.play.cast) else current

    # Clicks

    def handlers(self) -> Handlers:
        play = self.play

        def place(click: Click) -> int:
            return self.sheets.choose(click).place

        def other(click: Click) -> int:
            return Click("", click.number()).place(len(play.cast))

        return {
            **self.sheets.handlers(),
            "aim": lambda click: hand.aim(play, place(click), other(click) if click.argument else None),
            "order": lambda click: hand.order(play, place(click), click.number() if click.argument else None),
            "target": lambda click: hand.direct(play, place(click), other(click)),
            "toggle": lambda click: hand.toggle(play, place(click), click.argument),
            "do": self._do,
            "condition": self._give_condition,
            "unlabel": lambda click: hand.end_label(play, place(click), click.argument),
            "rolled": lambda click: hand.mark_rolled(play, place(click)),
            "leave": lambda click: hand.remove(play, place(click)),
            "add": self._reinforce,
        }

    def _roll(self, who: Character, words: str, _pool: bool) -> None:
        phrase, *more = read_phrases(*phrase_for(who, words))
        if more or phrase.slots or phrase.times or phrase.dice or any(phrase.actors[1:]):
            raise WodmagicError("Give one amount: a number or dice, and the kind of damage.")
        if unread := phrase.caption.label:
            raise WodmagicError(f"`{unread}` is not understood. Give a number or dice, and the kind of damage.")
        hand.apply(self.play, who.place, phrase.rule())

    def _change(self, place: int, alteration: Alteration, text: str) -> None:
        hand.change(self.play, place, alteration, text)

    def _do(self, click: Click) -> None:
        """With no amount typed, someone gets up with the least health there is."""
        do = self.sheets.handlers()["do"]
        if click.argument != GET_UP:
            do(click)
            return
        self.panel.typed["amount"] = self.panel.typed.get("amount", "").strip() or "1"
        with self.play.as_one_move():
            do(click)
            hand.fight_on(self.play, click.place(len(self.play.cast)))

    def _give_condition(self, click: Click) -> None:
        hand.give_condition(self.play, self.sheets.choose(click).place, self.panel.typed.get("condition", ""))
        self.panel.clear("condition")

    def _reinforce(self, _click: Click) -> None:
        scene, typed = self.play.scene, typed_in(self.panel, "newcomers", self._newcomer_example())
        text, sources = self.play.cast.filled(typed) if self.play.cast.filled else (typed, Sources())
        members = read_cast_line(text, scene.game, scene.options, scene.members, sources)
        hand.reinforce(self.play, members)
        self.joined(self.play.scene.members[len(scene.members) :])
        self.panel.clear("newcomers")

    def _newcomer_example(self) -> str:
        return next((f"{each.group} x2" for each in reversed(self.play.scene.members) if not each.pc), "Guard x2: ...")

    # Display

    def rows(self, place: int) -> list[Block]:
        """For one character."""
        who, step = list(self.play.cast.values())[place], self.play.coming_fight()
        rows = list(self.sheets.rows(who).values())
        if step and step.fight and place in step.who and step.who.index(place) not in step.fight.gone:
            rows += self._directions(step, step.fight, who)
        return rows + self.sheets.fold(who)

    def reinforcing(self) -> list[Block]:
        if not self.play.coming_fight():
            return []
        return [Buttons([Button("Add", Click("add"))], "Reinforce", [Entry("newcomers", self._newcomer_example())])]

    def _directions(self, step: SceneStep, fight: Fight, who: Character) -> list[Block]:
        conditions = self._conditions(fight, who)
        if who.standing:
            flees = Buttons([Button("Leaves the fight", Click("leave", who.place))], "Flees")
            return [*self._actions(step, fight, who), conditions, flees]
        if not fight.owes_a_roll(who.state):
            return [conditions]
        rolled = step.who.index(who.place) in self.play.now().rolled
        switch = Button("Has rolled", Click("rolled", who.place), pressed=rolled, switch=True)
        return [Buttons([switch], "This turn"), conditions]

    def _conditions(self, fight: Fight, who: Character) -> Buttons:
        """Enter in the box presses the first button. One who is down is shown only those that it has."""
        place, has = who.place, fight.conditions_of(who.state)
        names = dict.fromkeys((*fight.conditions, *has) if who.standing else has)
        buttons = [Button("Give", Click("condition", place))]
        buttons += [
            Button(name, Click("unlabel", place, name), pressed=True) for name in self.play.now().labels_of(place)
        ]
        buttons += [Button(name, Click("toggle", place, name), pressed=name in has) for name in names]
        return Buttons(buttons, "Condition", [Entry("condition", "such as grappled")])

    def _actions(self, step: SceneStep, fight: Fight, who: Character) -> list[Block]:
        place, fighter, now = who.place, step.who.index(who.place), self.play.now()
        actions, orders = hand.choices(self.play, place), now.ordered().get(fighter, ())
        names = [member.name for member in fight.members]
        standing = [foe for foe in fight.foes(fighter) if now.states[step.who[foe]].standing]
        rows: list[Block] = []
        if actions or orders:
            chosen = [order.action for order in orders]
            buttons = [
                Button(each.name, Click("order", place, str(number)), pressed=number in chosen)
                for number, each in actions.items()
            ]
            rows.append(Buttons([*buttons, Button("Clear", Click("order", place), bool(orders))], "Action"))
        last = actions.get(orders[-1].action) if orders else None
        if last and last.aimed:
            living = [
                each for each in (*fight.foes(fighter), *fight.allies(fighter)) if not now.states[step.who[each]].dead
            ]
            buttons = [
                Button(names[each], Click("target", place, str(step.who[each])), pressed=each in orders[-1].targets)
                for each in living
            ]
            rows.append(Buttons(buttons, "Targets" if last.several else "Target"))
        elif not orders and len(standing) > 1:
            aim = dict(now.aims).get(fighter)
            buttons = [Button("By the tactic", Click("aim", place), pressed=aim not in standing)]
            for foe in standing:
                buttons.append(Button(names[foe], Click("aim", place, str(step.who[foe])), pressed=foe == aim))
            rows.append(Buttons(buttons, "Goes for"))
        if orders:
            plan = [_order_in_words(each, actions, names) for each in orders]
            rows.append(Line(f"{who.name}'s next turn is only this: {', then '.join(plan)}.", "quiet"))
        return rows


def _order_in_words(order: Order, actions: dict[int, Playable], names: list[str]) -> str:
    words = actions[order.action].name if order.action in actions else "an action that it cannot pay for"
    if order.targets:
        words += f" on {in_words([names[at] for at in order.targets])}"
    return words
