"""Damage, healing and a new night."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

from ...core.effects import Amount, Applied
from ...core.errors import WodmagicError, either
from ...core.fields import fields_of, flag
from ...fights.fight import BODY, Routine
from ...fights.moves import Change, Moves, Tell, chain
from .rules.state import State


@dataclass(frozen=True)
class OnTrack(Amount):
    game = "wod5"

    superficial: bool = flag("superficial damage, the default", aliases=("sup",))
    aggravated: bool = flag("aggravated damage", aliases=("agg", "aggr", "aggro", "aggravate"))
    willpower: bool = flag("on the Willpower track", aliases=("wp",))
    hunger: bool = flag("Hunger, in place of damage", optional=True)
    stains: bool = flag("Stains, in place of damage", aliases=("stain",), optional=True)

    @property
    def track(self) -> str:
        return next((name for name in ("hunger", "stains", "willpower") if getattr(self, name)), "health")

    def shifted(self, state: State, change: int) -> State:
        return state.shifted("hunger", change) if self.hunger else state.stained(change)

    def check(self) -> None:
        super().check()
        if self.superficial and self.aggravated:
            raise WodmagicError("Damage is `superficial` or `aggravated`, not both. Use one step for each.")
        given = [spec.keyword for name, spec in fields_of(type(self)).items() if getattr(self, name) is True]
        if self.track in ("hunger", "stains") and len(given) > 1:
            raise WodmagicError(f"{either(given, 'and')} do not go together. Use one step for each.")
        if self.track in ("hunger", "stains") and self.state.rating("humanity" if self.stains else "hunger") is None:
            mend = "`humanity 7`" if self.stains else "`vampire`"
            raise WodmagicError(f"This character has no {self.track.capitalize()}. Add {mend} to the cast line.")
        if self.state.rating(self.track) is None:
            mend = "`composure` and `resolve`, or `willpower`," if self.willpower else "`stamina` or `health`"
            raise WodmagicError(f"This character has no {self.track} track. Add {mend} to the cast line.")


@dataclass(frozen=True)
class Takes(OnTrack):
    """Damage to a character of the cast."""

    names = ("takes", "take", "suffers")
    example = "Mara takes 2 aggravated"
    endangers = True

    unhalved: bool = flag("superficial damage that is marked in full")
    lethal: bool = flag("aggravated to a mortal or a hunter")

    def aftermath(self, end: Applied, *states: State) -> tuple[State, ...]:
        if self.hunger or self.stains:
            return (self.shifted(states[0], end.total),)
        if self.meets_armor(states[0]):
            return (states[0].cut(end.total, self.unhalved),)
        return (states[0].hurt(end.total, self.is_aggravated(states[0]), self.track, self.unhalved),)

    def meets_armor(self, state: State) -> bool:
        return self.lethal and state.bleeds and bool(state.armor) and not (self.aggravated or self.willpower)

    def is_aggravated(self, state: State) -> bool:
        return self.aggravated or (self.lethal and state.bleeds)


@dataclass(frozen=True)
class Heals(OnTrack):
    """Healing for a character of the cast."""

    names = ("heals", "heal")
    example = "Mara heals 2 willpower"

    def aftermath(self, end: Applied, *states: State) -> tuple[State, ...]:
        if self.hunger or self.stains:
            return (self.shifted(states[0], -end.total),)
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
