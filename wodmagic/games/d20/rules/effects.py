"""Damage, healing and rests outside a fight."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from operator import methodcaller

from wodmagic.core.errors import WodmagicError
from wodmagic.core.rules.effects import AmountEffect, Applied
from wodmagic.core.rules.fields import flag, tag
from wodmagic.core.rules.formula import bounds
from wodmagic.core.rules.rule import Obstacle
from wodmagic.core.rules.steps import Step
from wodmagic.fights.fight import BODY, Routine
from wodmagic.fights.moves import Call, Change, Look, Moves, Tell, chain

from ..fight import events
from .actions import DAMAGE_TYPES, Damage
from .blows import Defence
from .state import KIT, Creature, Kit, creature_of, of_body

_DEAD = of_body(lambda body: body.dead)
_after_long_rest = methodcaller("after_long_rest")


@dataclass(frozen=True)
class Takes(AmountEffect):
    """Damage to a character of the cast."""

    names = ("takes", "take", "suffers")
    example = "Bruna takes 7 crit"
    endangers = True

    crit: bool = flag("from a critical hit, which matters at 0 hit points", aliases=("critical",))
    type: str = tag("", DAMAGE_TYPES, "the type of damage, which meets resistances")
    magical: bool = flag("from a spell or a magic weapon, in D&D", rare=True)
    persistent: bool = flag("nothing at once, and this after each of its turns, in Pathfinder", rare=True)

    def start(self) -> Step:
        return Applied("done", 0) if self.persistent else super().start()

    def check(self) -> None:
        super().check()
        if not self.persistent:
            return
        if not self.sheet.suffers_persistent:
            raise WodmagicError(
                "Persistent damage is Pathfinder's, and this game has none. Leave `persistent` out, and give the "
                "damage each turn. As a reminder, give a condition such as `burning` on the encounter's screen."
            )
        if self.crit:
            raise WodmagicError("Leave `crit` out, and write the persistent damage doubled, as in `2*1d6`.")
        if bounds(self.amount)[1] < 1:
            raise WodmagicError("Persistent damage is at least 1. To end it, press its End button on the screen.")

    def obstacle(self, states: Sequence[Creature]) -> Obstacle | None:
        return Obstacle("The dead take no persistent damage") if self.persistent and states[0].dead else None

    @property
    def damage(self) -> Damage:
        return Damage(self.amount, self.type, self.magical)

    def defence(self, state: Creature) -> Defence:
        defence: Defence = self.sheet.defence(state.bearing(), self.damage)
        return defence

    def dealt(self, total: int, state: Creature) -> int:
        return self.defence(state).met(total) if total else 0

    def aftermath(self, end: Applied, *states: Creature) -> tuple[Creature, ...]:
        state = states[0]
        if self.persistent:
            return (self.sheet.with_persistent(state, Damage(self.amount, self.type)),)
        body = state.body.hurt(self.dealt(end.total, state), self.crit)
        return (state.with_body(body),)


class Heals(AmountEffect):
    """Healing for a character of the cast."""

    names = ("heals", "heal")
    example = "Bruna heals 1d8+3"

    def obstacle(self, states: Sequence[Creature]) -> Obstacle | None:
        if states[0].dead:
            return Obstacle("The dead cannot be healed", "For one who rises again, press Get up on the screen.")
        return None

    def aftermath(self, end: Applied, *states: Creature) -> tuple[Creature, ...]:
        return (states[0].with_body(states[0].body.healed(end.total)),)


def _replaced(_old: Kit, new: Kit) -> Kit:
    return new


class Rest(Routine):
    """By itself it restores nothing."""

    text = "A new night. Nothing comes back without a `short rest` or a `long rest`"

    def parts(self, state: Creature) -> tuple[object, ...]:
        return state

    def whole(self, parts: Sequence[object]) -> Creature:
        return creature_of(parts)

    @chain
    def start(self) -> Moves:
        yield Tell(events.Rested(self.text))
        for who in self.everyone:
            yield self._if_alive(who)
        return "done"

    @chain
    def _if_alive(self, who: int) -> Moves:
        if (yield Look(who, _DEAD)):
            return None
        return self.rest(who)

    def rest(self, who: int) -> Call | None:
        return None


class ShortRest(Rest):
    text = "A short rest"

    def mend(self, who: int) -> Call | Change:
        raise NotImplementedError

    @chain
    def rest(self, who: int) -> Moves:
        actions = self.members[who].sheet.all_actions
        yield Change(who, KIT, Kit.regained, tuple(action.number for action in actions if action.per_rest))
        return self.mend(who)


class LongRest(Rest):
    text = "A long rest: the living have everything back"

    @chain
    def rest(self, who: int) -> Moves:
        yield Change(who, BODY, _after_long_rest)
        yield Change(who, KIT, _replaced, (self.members[who].sheet.full_kit(),))
