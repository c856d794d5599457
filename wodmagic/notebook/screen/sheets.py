"""What both screens do for one character: the boxes of its tracker, its rows of buttons, and a typed amount."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import partial

from wodmagic.core import limits
from wodmagic.core.characters.controls import Control
from wodmagic.core.errors import WodmagicError
from wodmagic.core.telling.blocks import Block, Button, Buttons, Entry, Line, Section, Tracker, boxes_of
from wodmagic.core.telling.clicks import Click, unexpected
from wodmagic.scenes.cast import Cast, Character
from wodmagic.scenes.record import Alteration

from ..widgets.panel import Handlers, Panel

_AMOUNT, _SHEET = "Amount", "Character sheet"


def typed_in(panel: Panel, entry: str, example: str) -> str:
    typed = panel.typed.get(entry, "").strip()
    if not typed or len(typed) > limits.PHRASE:
        raise WodmagicError(f"Type in the box first, such as `{example}`.")
    return typed


class Sheets:
    """`roll` and `change` put a phrase or a function into the screen's own record."""

    def __init__(
        self,
        cast: Cast,
        panel: Panel,
        roll: Callable[[Character, str, bool], None],
        change: Callable[[int, Alteration, str], None],
        pools: bool,
    ) -> None:
        self.cast, self.panel, self.roll, self.change, self.pools = cast, panel, roll, change, pools
        self.chosen: int | None = None  # by a click
        self.boxes_choose = True  # whether a click on a tracker's box also chooses its character
        self.unfolded = False  # whether a whole sheet has been asked for

    def handlers(self) -> Handlers:
        return {"choose": self.choose, "do": self._do, "takes": self._give, "heals": self._give, "sheet": self._unfold}

    def _unfold(self, _click: Click) -> None:
        self.unfolded = True

    def choose(self, click: Click) -> Character:
        self.chosen = click.place(len(self.cast))
        return list(self.cast.values())[self.chosen]

    def _controls(self, who: Character) -> list[Control]:
        controls = who.member.game.narrator.controls(who.member, who.state)
        return [each for each in controls if self.pools or not each.pool]

    def _do(self, click: Click) -> None:
        who = list(self.cast.values())[click.place(len(self.cast))]
        control = next((each for each in self._controls(who) if each.key == click.argument and each.enabled), None)
        if control is None:
            raise unexpected()
        if self.boxes_choose or not control.meter:
            self.choose(click)
        if isinstance(control.does, str):
            self.roll(who, control.does, control.pool)
            return
        does, said = control.does, control.said
        if control.amount:
            typed = typed_in(self.panel, "amount", "5")
            if not re.fullmatch("[0-9]{1,4}", typed):
                raise WodmagicError(f"{control.label} takes a whole number, such as `5`.")
            does, said = partial(does, int(typed)), said.format(int(typed))
        if does(who.state) == who.state:
            raise WodmagicError(f"That would change nothing for {who.name}.")
        self.change(who.place, does, f"{who.name} {said}")
        if control.amount:
            self.panel.clear("amount")

    def _give(self, click: Click) -> None:
        who = self.choose(click)
        typed = typed_in(self.panel, "amount", _example(who))
        if typed[0] in "-−":
            raise WodmagicError("Leave the minus out. Damage takes away, and Heal gives back.")
        try:
            self.roll(who, f"{click.verb} {typed}", False)
        except WodmagicError as error:
            if error.place is None:  # it was read, and the rules refuse it
                raise
            advice = (
                f"Type one number or dice, and at most one kind of damage, such as `{_example(who)}`. "
                "Give each kind by itself."
            )
            raise WodmagicError(f"`{typed}` is not understood.", meant=error.meant, advice=advice) from None
        self.panel.clear("amount")

    # Display

    def dressed(self, who: Character, tracker: Tracker, picked: bool) -> Tracker:
        """With its name and its boxes as buttons."""
        boxes: dict[str, dict[int, Button]] = {}
        beside: dict[str, list[Button]] = {}
        for control in self._controls(who):
            button = _button(who, control)
            if control.box is not None:
                boxes.setdefault(control.meter, {})[control.box] = button
            elif control.meter:
                beside.setdefault(control.meter, []).append(button)
        buttons: dict[str, list[Button | None]] = {}
        meters = who.member.game.narrator.with_empty_dots(who.member, who.state, tracker.meters)
        for meter in meters:
            by_box = boxes.get(meter.label, {})
            buttons[meter.label] = [by_box.get(box) for box in range(boxes_of(meter))]
            buttons[meter.label] += beside.get(meter.label, [])
        return tracker._replace(action=Click("choose", who.place), picked=picked, buttons=buttons, meters=meters)

    def rows(self, who: Character) -> dict[str, Block]:
        """By their labels. The name comes first, and then the amount, so that it is always in one place."""
        rows = {_AMOUNT: [Button("Damage", Click("takes", who.place)), Button("Heal", Click("heals", who.place))]}
        for control in self._controls(who):
            if control.row:
                rows.setdefault(control.row, []).append(_button(who, control))
        amount = Entry("amount", f"such as {_example(who)}")
        defences = who.member.game.narrator.defences(who.member, who.state)
        blocks: dict[str, Block] = {"": Line(who.name, "lead", " · ".join(defences))}
        for label, row in rows.items():
            blocks[label] = Buttons(row, label, [amount] if label == _AMOUNT else ())
        return blocks

    def fold(self, who: Character) -> list[Block]:
        """The whole sheet, where the game lays one out. It is empty until it is opened."""
        narrator = who.member.game.narrator
        if not narrator.shows_sheets:
            return []
        if not self.unfolded:
            return [Section([], _SHEET, folded=True, action=Click("sheet"))]
        return [Section(narrator.whole_sheet(who.member, who.state), _SHEET, folded=True)]


def _button(who: Character, control: Control) -> Button:
    click = Click("do", who.place, control.key)
    switch = control.on is not None
    return Button(control.label, click, control.enabled, control.on, note=control.note, switch=switch)


def _example(who: Character) -> str:
    return next((rule.example.split(" ", 2)[2] for rule in who.member.game.effects), "3")
