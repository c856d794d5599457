"""Picking dice for a reroll, with the adviser's chances."""

from __future__ import annotations

from collections.abc import Sequence

from ..core.blocks import Block, Button, Buttons, Face, Line, percent, with_faces
from ..core.errors import WodmagicError
from ..core.path import Path
from ..core.rule import Offer
from ..engines.reroll import accepted, advice, chance_after
from .panel import number_in

_GOALS = {"best": ("Best dice to win", "wins"), "clean": ("Best dice to win cleanly", "cleanly")}


class Picking:
    """`prefix` starts each of its actions, and `stamp` ends the one that spends, so that a stale click is known."""

    def __init__(self, path: Path, prefix: str = "", stamp: str = "") -> None:
        self.path, self.prefix, self.stamp = path, prefix, stamp
        self.picked: list[int] = []
        self.nothing_helps = False

    def act(self, verb: str, word: str, offers: Sequence[Offer]) -> None:
        self.nothing_helps = False
        if not offers:
            raise WodmagicError("This roll cannot be rerolled now.")
        if verb == "pick":
            place = number_in(word)
            offer, _ = accepted(offers, self.path, [place])
            same_side = {each for each in self.picked if each in offer.places}
            self.picked = accepted(offers, self.path, same_side | {place})[1]
        elif verb == "drop":
            self.picked = [place for place in self.picked if place != number_in(word)]
        elif verb == "advise" and word in self._offer(offers).goals:
            self.picked = list(advice(self._offer(offers), word))
            self.nothing_helps = not self.picked

    def _offer(self, offers: Sequence[Offer]) -> Offer:
        return next((offer for offer in offers if offer.places & set(self.picked)), offers[0])

    def dressed(self, picture: Sequence[Block], offers: Sequence[Offer]) -> list[Block]:
        """The picture, with the dice that may be picked made into buttons."""
        free = {place for offer in offers for place in offer.places}

        def button(face: Face) -> Face:
            picked = face.place in self.picked
            action = f"{self.prefix}{'drop' if picked else 'pick'} {face.place}"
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
            said = (
                f"{'The defender rerolling' if offer.side else 'Rerolling'} {faces} {', '.join(chances)}".strip() + "."
            )
        buttons = [
            Button(f"Spend {offer.price.name}", f"{self.prefix}spend@{self.stamp}", bool(self.picked), main=True)
        ]
        buttons += [
            Button(_GOALS[goal][0], f"{self.prefix}advise {goal}") for goal in offer.goals if goal in offer.unmet
        ]
        return [Buttons(buttons), Line(said, "" if self.picked or self.nothing_helps else "quiet")]
