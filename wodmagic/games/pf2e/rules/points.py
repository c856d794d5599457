"""Hero points and the wounded value, gained and lost by hand."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

from wodmagic.core.errors import WodmagicError
from wodmagic.core.rules.effects import AmountEffect, Applied
from wodmagic.core.rules.fields import field, tag
from wodmagic.core.rules.formula import Formula
from wodmagic.core.rules.rule import Obstacle
from wodmagic.games.d20.rules.state import Creature

from .options import MOST_HERO_POINTS
from .rolls import body_of

MOST_WOUNDED = 100


def with_hero_points(most: int, change: int, state: Creature) -> Creature:
    body = body_of(state)
    return state._replace(body=body._replace(hero=max(0, min(max(most, body.hero), body.hero + change))))


def with_wounded(change: int, state: Creature) -> Creature:
    body = body_of(state)
    return state._replace(body=body._replace(wounded=max(0, min(MOST_WOUNDED, body.wounded + change))))


@dataclass(frozen=True)
class Gains(AmountEffect):
    """More hero points, or a higher wounded value."""

    game = "pf2e"
    names: ClassVar[tuple[str, ...]] = ("gains", "regains")
    example = "Kesh gains 1 hero point"
    filler = ("a", "one", "point", "points", "of")
    sign: ClassVar[int] = 1

    amount: Formula = field("formula", 1, "a number or dice", slider=(0, 3))
    what: str = tag("", ("hero", "wounded"), "hero points, or the wounded value")

    def value(self, state: Creature) -> int:
        return body_of(state).hero if self.what == "hero" else body_of(state).wounded

    def check(self) -> None:
        super().check()
        if not self.what:
            raise WodmagicError(
                f"Say what: `hero` or `wounded`, as in `{self.example}`. For hit points, write `takes` or `heals`."
            )

    def obstacle(self, states: Sequence[Creature]) -> Obstacle | None:
        most = max(MOST_HERO_POINTS, self.sheet.hero)
        if self.what == "hero" and self.value(states[0]) >= most:
            return Obstacle(f"This character has {most} hero points, which is the most")
        return None

    def aftermath(self, end: Applied, *states: Creature) -> tuple[Creature, ...]:
        change = self.sign * end.total
        if self.what == "hero":
            return (with_hero_points(max(MOST_HERO_POINTS, self.sheet.hero), change, states[0]),)
        return (with_wounded(change, states[0]),)


class Spends(Gains):
    """Fewer hero points, or a lower wounded value. The character has to have them."""

    names = ("spends", "loses")
    example = "Kesh spends 1 hero point"
    sign = -1

    def obstacle(self, states: Sequence[Creature]) -> Obstacle | None:
        left = self.value(states[0])
        if not self.what or left >= (self.amount if isinstance(self.amount, int) else 1):
            return None
        if self.what == "wounded":
            return Obstacle(f"This character is only wounded {left}" if left else "This character is not wounded")
        points = "hero point" if left == 1 else "hero points"
        cause = f"This character has only {left} {points}" if left else "This character has no hero points"
        return Obstacle(cause, "To give one, write `gains 1 hero point` after the name.")
