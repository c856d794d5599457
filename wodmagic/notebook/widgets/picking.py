"""Picking dice for a reroll, with the adviser's chances."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from wodmagic.core.errors import WodmagicError
from wodmagic.core.rules.path import Path
from wodmagic.core.rules.rule import Offer
from wodmagic.core.telling.blocks import Block, Button, Buttons, Face, Line, percent, with_faces
from wodmagic.core.telling.clicks import Click
from wodmagic.engines.reroll import accepted, advice, chance_after

_GOALS = {"best": ("Best dice to win", "wins"), "clean": ("Best dice to win cleanly", "cleanly")}


class Picking:
    """`which` tells its clicks from those of other rolls on the same screen."""

    def __init__(self, path: Path, which: str = "") -> None:
        self.path, self.which = path, which
        self.picked: list[int] = []
        self.nothing_helps = False

    def pick(self, click: Click, offers: Sequence[Offer]) -> None:
        place = click.place(len(self.path.dice))
        offer, _ = accepted(offers, self.path, [place])
        same_side = {each for each in self.picked if each in offer.places}
        self.picked, self.nothing_helps = accepted(offers, self.path, same_side | {place})[1], False

    def drop(self, click: Click, _offers: Sequence[Offer]) -> None:
        self.picked = [place for place in self.picked if place != click.who]

    def advise(self, click: Click, offers: Sequence[Offer]) -> None:
        goals = list(self._offer(offers).goals)
        self.picked = list(advice(self._offer(offers), goals[click.place(len(goals))]))
        self.nothing_helps = not self.picked

    def _offer(self, offers: Sequence[Offer]) -> Offer:
        return next((offer for offer in offers if offer.places & set(self.picked)), offers[0])

    def dressed(self, picture: Sequence[Block], offers: Sequence[Offer]) -> list[Block]:
        """The picture, with the dice that may be picked made into buttons."""
        free = {place for offer in offers for place in offer.places}

        def button(face: Face) -> Face:
            picked = face.place in self.picked
            action = Click("drop" if picked else "pick", face.place, self.which)
            return face._replace(action=action, picked=picked) if face.place in free else face

        return with_faces(picture, button)

    def controls(self, offers: Sequence[Offer]) -> list[Block]:
        if not offers:
            return []
        offer = self._offer(offers)
        if not offer.places.issuperset(self.picked):
            self.picked = []
        said = "No reroll would help." if self.nothing_helps else f"Click up to {offer.limit} dice to reroll."
        if self.picked:
            faces = ", ".join(str(self.path.dice[place].face) for place in self.picked)
            chances = [f"{_GOALS[goal][1]} {percent(chance_after(offer, self.picked, goal))}" for goal in offer.goals]
            doing = "The defender rerolling" if offer.side else "Rerolling"
            said = f"{doing} {faces} {', '.join(chances)}".strip() + "."
        buttons = [Button(f"Spend {offer.price.name}", Click("spend", None, self.which), bool(self.picked), main=True)]
        buttons += [
            Button(_GOALS[goal][0], Click("advise", at, self.which))
            for at, goal in enumerate(offer.goals)
            if goal in offer.unmet
        ]
        return [Buttons(buttons), Line(said, "" if self.picked or self.nothing_helps else "quiet")]


def picking_handlers(find: Callable[[Click], tuple[Picking, Sequence[Offer]]]) -> dict[str, Callable[[Click], None]]:
    """`find` gives the roll that a click is about, and the rerolls that it offers now."""

    def handler(method: Callable[[Picking, Click, Sequence[Offer]], None]) -> Callable[[Click], None]:
        def handle(click: Click) -> None:
            picking, offers = find(click)
            if not offers:
                raise WodmagicError("This roll cannot be rerolled now.")
            method(picking, click, offers)

        return handle

    return {"pick": handler(Picking.pick), "drop": handler(Picking.drop), "advise": handler(Picking.advise)}
