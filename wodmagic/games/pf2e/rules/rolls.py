"""Pathfinder 2e: degrees of success, hit points and recovery checks."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from wodmagic.core.errors import WodmagicError
from wodmagic.core.rules.fields import flag, number, total
from wodmagic.core.rules.rule import Rule, register
from wodmagic.core.rules.steps import ROUNDS, Play, Step, Tick
from wodmagic.games.d20.rules.blows import summed
from wodmagic.games.d20.rules.check import (
    DYING_DC,
    D20Check,
    DyingRolls,
    Fate,
    Luck,
    Result,
    Rolled,
    dying_dc_field,
    past_temporary,
    within_field,
)
from wodmagic.games.d20.rules.options import FinalRoll, rerolling
from wodmagic.games.d20.rules.own_rolls import own_roll
from wodmagic.games.d20.rules.state import Creature

from .options import MOST_HERO_POINTS, Fortunes, Rerolls, hero_field, twenty

DEGREES = ("critical_success", "success", "failure", "critical_failure")
DYING_CHANGES = dict(zip(DEGREES, (-2, -1, +1, +2), strict=True))


def _step(margin: int) -> int:
    """The place in DEGREES that a margin earns."""
    if margin >= 10:
        return 0
    if margin >= 0:
        return 1
    return 2 if margin > -10 else 3


def degree(natural: int, modifier: int, dc: int) -> str:
    """A natural 20 makes it one degree better, and a natural 1 one worse."""
    step = _step(natural + modifier - dc)
    if natural == 20:
        step = max(0, step - 1)
    elif natural == 1:
        step = min(3, step + 1)
    return DEGREES[step]


class Rerolled(NamedTuple):
    """A Result that took a hero point."""

    outcome: str | int
    total: int
    margin: int | None
    spent: int = 1


@register
@dataclass(frozen=True)
class Check(Rerolls, D20Check):
    """A Pathfinder check, with its four degrees of success."""

    names = ("pf2e", "pf2", "pathfinder", "pf2e check", "pf2e save", "pf2e attack", "pf2e strike")
    example = "pf2e +7 dc 20"
    outcomes = DEGREES
    favourable = DEGREES[:2]

    flat: bool = flag("a flat check: the d20 alone, which succeeds or fails")
    points: int | None = None  # the hero points that its character has left

    def rerolls(self) -> int:
        return 0 if self.points == 0 else self.hero

    def start(self) -> Step:
        roll = Play(twenty(self.luck()), checked, (total(self.modifier), self.dc, self.flat))
        return Play(rerolling(roll), _kept) if self.rerolls() else roll

    def played_by(self, *states: Creature) -> Rule:
        rule = replace(self, points=_hero_points(self.sheet, states[0])) if self.hero else self
        if not self.own:
            return rule
        modifier, luck = own_roll(self, self.own, self.sheet, states[0])
        bonus = summed([luck.bonus, self.bonus])
        return replace(rule, own="", modifier=modifier, bonus=bonus, fortune=self.fortune or luck.edge > 0)

    def aftermath(self, end: Result | Rerolled, *states: Creature) -> tuple[Creature, ...]:
        if not isinstance(end, Rerolled):
            return states
        body = body_of(states[0])
        return (states[0]._replace(body=body._replace(hero=max(0, body.hero - end.spent))),)

    def without_sheet(self) -> Rule:
        return replace(self, hero=self.rerolls(), points=None)

    def check(self) -> None:
        super().check()
        if (self.flat and (total(self.modifier) or self.bonus)) or any(term.key == "flat" for term in self.modifier):
            raise WodmagicError("A flat check has no modifier, only a DC. Write `pf2e flat dc 11`.")
        if self.hero and self.dc is None:
            raise WodmagicError("A hero point rerolls a failure, so the check needs a DC, as in `dc 20`.")


def checked(modifier: int, dc: int | None, flat: bool, rolled: Rolled) -> Result:
    reached = rolled.natural + rolled.bonus + modifier
    if dc is None:
        return Result(reached, reached, None)
    if flat:
        return Result("success" if reached >= dc else "failure", reached, reached - dc)
    return Result(degree(rolled.natural, modifier + rolled.bonus, dc), reached, reached - dc)


def _kept(kept: FinalRoll) -> Result | Rerolled:
    result: Result = kept.outcome
    return Rerolled(*result) if kept.spent else result


def _hero_points(sheet: Any, state: Creature) -> int:
    """Those that a character has left."""
    if not (sheet.hero or body_of(state).hero):
        raise WodmagicError("This character has no hero points. Add `hero 1` to the cast line.")
    return body_of(state).hero


class Body(NamedTuple):
    hp: int
    max_hp: int
    dying: int = 0
    wounded: int = 0
    dead: bool = False
    npc: bool = False
    doomed: int = 0
    diehard: bool = False
    toughness: bool = False
    hero: int = 0
    fell: bool = False
    temp: int = 0

    @property
    def standing(self) -> bool:
        return self.hp > 0

    @property
    def left(self) -> int:
        return self.hp

    @property
    def threshold(self) -> int:
        """The dying value that kills."""
        return (5 if self.diehard else 4) - self.doomed

    def recovery_dc(self, base: int = DYING_DC) -> int:
        return base + self.dying - (1 if self.toughness else 0)

    @property
    def status(self) -> str:
        if self.dead:
            return "dead"
        if self.dying:
            return "dying"
        return "" if self.hp else "stable"

    def _down(self, **changes: Any) -> Body:
        return self._replace(**{"hp": 0, "dying": 0, "fell": True, **changes})

    def at_dying(self, value: int) -> Body:
        if value <= 0:
            return self._down(wounded=self.wounded + 1)
        if value < self.threshold:
            return self._down(dying=value)
        return self._down(hero=0) if self.hero else self._down(dead=True)

    def knocked_out(self, critical: bool) -> Body:
        """Falling to 0 hit points, or taking damage there."""
        return self.at_dying((self.dying or self.wounded) + (2 if critical else 1))

    def hurt(self, damage: int, critical: bool = False) -> Body:
        if damage <= 0 or self.dead:
            return self
        if self.temp:
            temp, damage = past_temporary(self.temp, damage)
            return self._replace(temp=temp).hurt(damage, critical)
        if damage < self.hp:
            return Body(self.hp - damage, *self[1:])
        if self.npc or damage >= 2 * self.max_hp:
            return self._down(dead=True)
        return self.knocked_out(critical)

    def healed(self, points: int) -> Body:
        if points <= 0 or self.dead:
            return self
        return self.stabilised()._replace(hp=min(self.max_hp, self.hp + points))

    def raised(self, points: int) -> Body:
        """Healing that reaches the dead."""
        return self._replace(dead=False).healed(points) if self.dead and points > 0 else self

    def stabilised(self) -> Body:
        return self.at_dying(0) if self.dying else self

    def dying_roll(self) -> Step:
        return recovery_check(Luck(), self.recovery_dc())

    def after_dying_roll(self, check: Recovered) -> Body:
        return self.at_dying(self.dying + DYING_CHANGES[check.degree]) if self.dying else self

    def treated(self) -> Body:
        """Treat Wounds, for as long as it takes."""
        return self if self.dead else self._replace(hp=self.max_hp, dying=0, wounded=0)

    def after_long_rest(self) -> Body:
        return self.treated()._replace(temp=0)


def body_of(state: Creature) -> Body:
    assert isinstance(state.body, Body)
    return state.body


class Recovered(NamedTuple):
    """A recovery check."""

    degree: str
    dc: int


def recovery_check(luck: Luck, dc: int) -> Step:
    return Play(twenty(luck), recovered, (dc,))


def recovered(dc: int, rolled: Rolled) -> Recovered:
    return Recovered(degree(rolled.natural, rolled.bonus, dc), dc)


@dataclass(frozen=True)
class _Values(DyingRolls):
    dying: int | None = number(None, 1, 100, "the present value, in place of the first", slider=(1, 4))
    wounded: int | None = number(None, 0, 100, "added to the first value", slider=(0, 3))
    doomed: int | None = number(None, 0, 100, "lowers the value that kills", slider=(0, 3))
    crit: bool = flag("felled by a critical hit: the first value is 2", aliases=("critical",))
    diehard: bool = flag("dies at 5, not 4")
    toughness: bool = flag("the DC is 1 lower")
    within: int | None = within_field()


@register
@dataclass(frozen=True)
class Recovery(Fortunes, _Values):
    """Pathfinder recovery checks, to the end: dying falls to 0 or rises to 4."""

    names = ("recovery", "recovery check", "dying")
    example = "recovery dying 2 doomed 1 diehard toughness within 3"
    outcomes = ("stable", "dying", "dead")
    favourable = ("stable", "dying")
    counted = (ROUNDS,)

    base_dc: int = dying_dc_field("the DC before the dying value is added")
    hero: int | None = hero_field("hero points: all are spent to be stable when dying would kill", None)
    body: Body = Body(1, 1)

    def rescuing(self) -> int:
        """The hero points that would be spent to live. A character's own are, unless the phrase says `hero 0`."""
        return self.body.hero if self.hero is None else self.hero

    def first(self) -> Body:
        sheet = self.body
        body = sheet._replace(
            wounded=sheet.wounded if self.wounded is None else self.wounded,
            doomed=sheet.doomed if self.doomed is None else self.doomed,
            diehard=sheet.diehard or self.diehard,
            toughness=sheet.toughness or self.toughness,
            hero=self.rescuing(),
        )
        if self.dying or body.dying:
            return body.at_dying(self.dying or body.dying)
        return body.knocked_out(self.crit) if body.standing else body

    def start(self) -> Step:
        return _going_on(self.luck(), self.base_dc, self.first(), self.within)

    def played_by(self, *states: Creature) -> Rule:
        if states[0].dead:
            raise WodmagicError("The dead make no recovery checks. Run the encounter's cell again to start afresh.")
        hero = _hero_points(self.sheet, states[0]) if self.hero else self.hero
        return replace(self, body=body_of(states[0]), hero=hero)

    def aftermath(self, end: Fate, *states: Creature) -> tuple[Creature, ...]:
        assert isinstance(end.body, Body)
        own = self.body
        hero = end.body.hero if self.rescuing() else own.hero
        body = end.body._replace(diehard=own.diehard, toughness=own.toughness, hero=hero)
        return (states[0].with_body(body),)

    def without_sheet(self) -> Rule:
        first = self.first()
        dying = self.dying or self.body.dying or None
        wounded = self.body.wounded if self.wounded is None else self.wounded
        return replace(
            self,
            dying=dying,
            wounded=wounded or None,
            doomed=first.doomed or None,
            hero=min(MOST_HERO_POINTS, self.rescuing()) or None,
            body=Body(1, 1),
            diehard=first.diehard,
            toughness=first.toughness,
        )


def _going_on(luck: Luck, base: int, body: Body, turns: int | None) -> Step:
    if not body.dying or turns == 0:
        return Fate(body.status, body)
    return Tick(ROUNDS, 1, _turn, (luck, base, body, turns))


def _turn(luck: Luck, base: int, body: Body, turns: int | None) -> Step:
    return Play(recovery_check(luck, body.recovery_dc(base)), _after, (luck, base, body, turns))


def _after(luck: Luck, base: int, body: Body, turns: int | None, check: Recovered) -> Step:
    return _going_on(luck, base, body.after_dying_roll(check), None if turns is None else turns - 1)
