"""Damage, soak, healing, and the points that a classic character spends and regains."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

from wodmagic.core.errors import WodmagicError, either
from wodmagic.core.rules.effects import AmountEffect, Applied, Effect
from wodmagic.core.rules.fields import tag
from wodmagic.core.rules.rule import Obstacle
from wodmagic.core.rules.steps import Step, Throw

from .dice import counted_dice
from .state import BULLETS, KINDS, Kindred

_BLOWS = (*KINDS, BULLETS)
_POOLS = ("blood", "willpower", "humanity")


class OnSheet(AmountEffect):
    game = "classic"
    filler: ClassVar[tuple[str, ...]] = (*AmountEffect.filler, "level", "levels")

    def runs(self, states: Sequence[Kindred], endangered: bool) -> bool:
        return not states[0].beyond_help

    def obstacle(self, states: Sequence[Kindred]) -> Obstacle | None:
        if states[0].beyond_help:
            return Obstacle("This character is gone for good", "For one who rises again, press Get up on the screen.")
        return None


@dataclass(frozen=True)
class Takes(OnSheet):
    """Health levels that a character of the cast marks, with no soak."""

    names: ClassVar[tuple[str, ...]] = ("takes", "take", "suffers")
    example = "Lucian takes 2 lethal"
    endangers = True

    blow: str = tag("bashing", _BLOWS, "the kind of damage")

    @property
    def kind(self) -> str:
        kind: str = self.state.build.kind_of(self.blow)
        return kind

    def aftermath(self, end: Applied, *states: Kindred) -> tuple[Kindred, ...]:
        return (states[0].hurt(end.total, states[0].build.kind_of(self.blow)),)


class Soaks(Takes):
    """Damage to a character of the cast, who rolls soak first."""

    names = ("soaks",)
    example = "Lucian soaks 5 lethal"

    def start(self) -> Step:
        return Throw(self.amount, self._soaking, (), "damage")

    def _soaking(self, damage: int) -> Step:
        dice = self.state.build.soak(self.kind)
        return Throw(counted_dice(dice), self._soaked, (damage,), "soak") if dice else self._soaked(damage, 0)

    def _soaked(self, damage: int, soaked: int) -> Applied:
        return Applied("done", self.state.build.after_soak(self.kind, max(0, damage - soaked)))

    def check(self) -> None:
        super().check()
        if self.state.build.stamina is None:
            raise WodmagicError("Soak needs Stamina. Add `stamina` to the cast line.")


@dataclass(frozen=True)
class Heals(OnSheet):
    """Health levels that clear: lethal ones first and then bashing, unless the kind is given."""

    names = ("heals", "heal")
    example = "Lucian heals 2"

    kind: str = tag("", KINDS, "the kind of level")

    def aftermath(self, end: Applied, *states: Kindred) -> tuple[Kindred, ...]:
        return (states[0].healed(end.total, self.kind),)


class Mends(Effect):
    """A vampire spends one blood to clear one level, lethal first."""

    game = "classic"
    names = ("mend", "mends")
    example = "Lucian mends"

    def start(self) -> Step:
        return "done"

    def runs(self, states: Sequence[Kindred], endangered: bool) -> bool:
        return not states[0].dead

    def obstacle(self, states: Sequence[Kindred]) -> Obstacle | None:
        if states[0].can_mend() and not states[0].dead:
            return None
        return Obstacle("Mending needs a vampire out of torpor, with blood and a lethal or bashing level")

    def aftermath(self, end: str, *states: Kindred) -> tuple[Kindred, ...]:
        return (states[0].mended(),)


@dataclass(frozen=True)
class OnPoints(OnSheet):
    sign: ClassVar[int] = 1

    pool: str = tag("", _POOLS, "which points")

    @property
    def which(self) -> str:
        return self.pool

    def check(self) -> None:
        super().check()
        if not self.which:
            raise WodmagicError(f"Say which points, as in `{self.example}`. They are {either(_POOLS)}.")
        if self.state.rating(self.which) is None:
            raise WodmagicError(f"This character has no {self.which}. Add `{self.which} 10` to the cast line.")

    def aftermath(self, end: Applied, *states: Kindred) -> tuple[Kindred, ...]:
        return (states[0].moved(self.which, self.sign * end.total),)


class Spends(OnPoints):
    """Points of blood, Willpower or Humanity that are used up."""

    names = ("spends", "loses")
    example = "Lucian spends 2 blood"
    sign = -1

    def obstacle(self, states: Sequence[Kindred]) -> Obstacle | None:
        left = states[0].rating(self.which)
        if left is not None and isinstance(self.amount, int) and left < self.amount:
            return Obstacle(f"This character has only {left} {self.which} left", "Spend less.")
        return super().obstacle(states)


class Regains(OnPoints):
    """Points of blood, Willpower or Humanity that come back, up to the full pool."""

    names: ClassVar[tuple[str, ...]] = ("regains", "gains")
    example = "Lucian regains 1 willpower"


class Feeds(Regains):
    """Blood that a vampire drinks, up to the full pool."""

    names = ("feeds", "feed", "drinks")
    example = "Lucian feeds 3"

    @property
    def which(self) -> str:
        return self.pool or "blood"

    def obstacle(self, states: Sequence[Kindred]) -> Obstacle | None:
        if states[0].torpor:
            return Obstacle("A vampire in torpor cannot feed", "Clear a level first, as in `heals 1`.")
        return super().obstacle(states)
