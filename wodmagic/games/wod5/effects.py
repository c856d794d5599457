"""Damage, healing and a new night."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, NamedTuple

from ...core.effects import Amount
from ...core.errors import WodmagicError
from ...core.fields import flag
from ...fights.fight import BODY, Routine
from ...fights.moves import Change, Moves, Tell, chain
from .rules.state import State


@dataclass(frozen=True)
class _OnTrack(Amount):
    game = "wod5"

    superficial: bool = flag("superficial damage, the default", aliases=("sup",))
    aggravated: bool = flag("aggravated damage", aliases=("agg",))
    willpower: bool = flag("on the Willpower track", aliases=("wp",))

    @property
    def track(self) -> str:
        return "willpower" if self.willpower else "health"

    def check(self) -> None:
        super().check()
        if self.superficial and self.aggravated:
            raise WodmagicError("Damage is `superficial` or `aggravated`, not both. Use one step for each.")
        if self.state.rating(self.track) is None:
            mend = "`composure` and `resolve`, or `willpower`," if self.willpower else "`stamina` or `health`"
            raise WodmagicError(f"This character has no {self.track} track. Add {mend} to the cast line.")


@dataclass(frozen=True)
class Takes(_OnTrack):
    """Damage to a character of the cast."""

    names = ("takes", "take", "suffers")
    example = "Mara takes 2 aggravated"
    endangers = True

    unhalved: bool = flag("superficial damage that is marked in full")
    lethal: bool = flag("aggravated to a mortal or a hunter")

    def aftermath(self, end: Any, *states: Any) -> tuple[Any, ...]:
        aggravated = self.aggravated or (self.lethal and states[0].bleeds)
        return (states[0].hurt(end.total, aggravated, self.track, self.unhalved),)


@dataclass(frozen=True)
class Heals(_OnTrack):
    """Healing for a character of the cast."""

    names = ("heals", "heal")
    example = "Mara heals 2 willpower"

    def aftermath(self, end: Any, *states: Any) -> tuple[Any, ...]:
        return (states[0].healed(end.total, self.aggravated, self.track),)


class NightFell(NamedTuple):
    """The event of a new night."""


class NewNight(Routine):
    @chain
    def start(self) -> Moves:
        for who in self.everyone:
            yield Change(who, BODY, State.rested)
        yield Tell(NightFell())
        return "done"
