"""D&D 5e: checks, attacks, hit points and death saves."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import ClassVar, NamedTuple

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
    d20,
    dc_field,
    dying_dc_field,
    past_temporary,
    within_field,
)
from wodmagic.games.d20.rules.options import crit_field
from wodmagic.games.d20.rules.own_rolls import own_roll
from wodmagic.games.d20.rules.state import Creature

from .options import Lucks

ENOUGH = 3  # successes to be stable, and failures to die


# Checks and attacks


@register
@dataclass(frozen=True)
class Check(Lucks, D20Check):
    """A D&D check: d20 + modifier against the DC. Naturals do nothing special."""

    names: ClassVar[tuple[str, ...]] = ("dnd", "5e", "dnd5e", "d&d", "dnd check", "dnd save", "5e save")
    example = "dnd +5 dc 15 advantage"
    outcomes: ClassVar[tuple[str, ...]] = ("success", "failure")
    favourable: ClassVar[tuple[str, ...]] = ("success",)

    guidance: bool = flag("add 1d4", rare=True)

    def blessings(self) -> int:
        return super().blessings() + 1 if self.guidance else super().blessings()

    def start(self) -> Step:
        return Play(d20(self.luck()), self._judge)

    def played_by(self, *states: Creature) -> Rule:
        if not self.own:
            return self
        modifier, luck = own_roll(self, self.own, self.sheet, states[0])
        rule = replace(self.beside(self.sheet.with_own_boons(states[0].bearing())), own="", modifier=modifier)
        return replace(rule._with_edge(luck.edge), bonus=summed([luck.bonus, self.bonus]))

    def _with_edge(self, edge: int) -> Check:
        """With what a fight's rules give its character."""
        return replace(self, disadvantage=self.disadvantage or edge < 0)

    def _judge(self, rolled: Rolled) -> Result:
        reached = rolled.natural + rolled.bonus + total(self.modifier)
        if self.dc is None:
            return Result(reached, reached, None)
        return Result(self._outcome(rolled.natural, reached - self.dc), reached, reached - self.dc)

    def _outcome(self, natural: int, margin: int) -> str:
        return "success" if margin >= 0 else "failure"


def attack_outcome(natural: int, margin: int, critical_from: int = 20) -> str:
    if natural >= critical_from:
        return "critical"
    return "hit" if natural > 1 and margin >= 0 else "miss"


@register
@dataclass(frozen=True)
class AttackRoll(Check):
    """A D&D attack roll: a natural 1 misses and a natural 20 is critical."""

    names = ("dnd attack", "5e attack")
    example = "dnd attack +5 ac 15"
    outcomes = ("critical", "hit", "miss")
    favourable = ("critical", "hit")

    dc: int | None = dc_field(keyword="ac", aliases=("dc", "vs", "against"))
    crit: int = crit_field("the lowest natural that is a critical hit")

    def _with_edge(self, edge: int) -> Check:
        """A fight's rules have counted the typed options too. The sheet has its own critical hits."""
        return replace(self, advantage=edge > 0, disadvantage=edge < 0, crit=min(self.crit, self.sheet.crit))

    def _outcome(self, natural: int, margin: int) -> str:
        return attack_outcome(natural, margin, self.crit)


# Hit points and dying


class Body(NamedTuple):
    hp: int
    max_hp: int
    status: str = ""  # at 0 hit points: dying, stable or dead
    successes: int = 0
    failures: int = 0
    npc: bool = False
    luck: Luck = Luck()
    fell: bool = False
    temp: int = 0

    @property
    def standing(self) -> bool:
        return not self.status

    @property
    def dying(self) -> bool:
        return self.status == "dying"

    @property
    def dead(self) -> bool:
        return self.status == "dead"

    @property
    def left(self) -> int:
        return self.hp

    def _down(self, status: str, successes: int = 0, failures: int = 0) -> Body:
        return Body(0, self.max_hp, status, successes, failures, self.npc, self.luck, True, self.temp)

    def dropped(self) -> Body:
        return self._down("dying") if self.standing else self

    def counted(self, successes: int, failures: int) -> Body:
        """With so many more of each. The counts are cleared when dying ends."""
        successes, failures = self.successes + successes, self.failures + failures
        if failures >= ENOUGH:
            return self._down("dead")
        if successes >= ENOUGH:
            return self._down("stable")
        return self._down("dying", successes, failures)

    def hurt(self, damage: int, critical: bool = False) -> Body:
        if damage <= 0 or self.dead:
            return self
        if self.temp:
            temp, damage = past_temporary(self.temp, damage)
            return self._replace(temp=temp).hurt(damage, critical)
        if damage < self.hp:
            return Body(self.hp - damage, *self[1:])
        if self.npc or damage - self.hp >= self.max_hp:
            return self._down("dead")
        if self.standing:
            return self.dropped()
        return self.counted(0, 2 if critical else 1)

    def healed(self, points: int) -> Body:
        if points <= 0 or self.dead:
            return self
        return self._replace(hp=min(self.max_hp, self.hp + points), status="", successes=0, failures=0)

    def raised(self, points: int) -> Body:
        """Healing that reaches the dead."""
        return self._replace(status="").healed(points) if self.dead and points > 0 else self

    def stabilised(self) -> Body:
        return self._down("stable") if self.dying else self

    def dying_roll(self) -> Step:
        return death_save(self.luck)

    def after_dying_roll(self, saved: Saved) -> Body:
        if not self.dying:
            return self
        return self.counted(*saved) if any(saved) else self.healed(1)

    def after_long_rest(self) -> Body:
        return self.healed(self.max_hp)._replace(temp=0)


def body_of(state: Creature) -> Body:
    assert isinstance(state.body, Body)
    return state.body


class Saved(NamedTuple):
    """What a death save adds: none of either for a natural 20, which revives."""

    successes: int
    failures: int


def death_save(luck: Luck, dc: int = DYING_DC, revives_from: int = 20) -> Step:
    return Play(d20(luck), read_save, (dc, revives_from))


def read_save(dc: int, revives_from: int, rolled: Rolled) -> Saved:
    if rolled.natural >= revives_from:
        return Saved(0, 0)
    if rolled.natural == 1:
        return Saved(0, 2)
    return Saved(1, 0) if rolled.natural + rolled.bonus >= dc else Saved(0, 1)


@dataclass(frozen=True)
class _Counts(DyingRolls):
    successes: int | None = number(None, 0, ENOUGH - 1, "successes so far", aliases=("success",))
    failures: int | None = number(None, 0, ENOUGH - 1, "failures so far", aliases=("failure", "fails"))
    within: int | None = within_field()


@register
@dataclass(frozen=True)
class DeathSave(Lucks, _Counts):
    """D&D death saves, to the end: three successes, three failures or a natural 20."""

    names = ("deathsave", "death save", "deathsaves", "death saves", "death-save", "death saving throw")
    example = "deathsave successes 1 failures 1 bless advantage within 3"
    outcomes = ("revived", "stable", "dying", "dead")
    favourable = ("revived", "stable", "dying")
    counted = (ROUNDS,)

    save_dc: int = dying_dc_field("the number that each save must reach", keyword="dc")
    crit: int = crit_field("the lowest natural that revives", rare=True)
    body: Body = Body(1, 1)

    def first(self) -> Body:
        body = self.body.dropped()
        if self.successes is not None or self.failures is not None:
            body = body._replace(successes=0, failures=0).counted(
                body.successes if self.successes is None else self.successes,
                body.failures if self.failures is None else self.failures,
            )
        return body

    def start(self) -> Step:
        return self._going_on(self.first(), self.within)

    def _going_on(self, body: Body, turns: int | None) -> Step:
        if not body.dying or turns == 0:
            return Fate(body.status or "revived", body)
        return Tick(ROUNDS, 1, self._turn, (body, turns))

    def _turn(self, body: Body, turns: int | None) -> Step:
        return Play(death_save(self.luck(), self.save_dc, self.crit), self._after, (body, turns))

    def _after(self, body: Body, turns: int | None, saved: Saved) -> Step:
        return self._going_on(body.after_dying_roll(saved), None if turns is None else turns - 1)

    def played_by(self, *states: Creature) -> Rule:
        body = body_of(states[0])
        if body.dead:
            raise WodmagicError("The dead make no death saves. Run the encounter's cell again to start afresh.")
        luck = body.luck
        return replace(
            self,
            body=body,
            lucky=self.lucky or luck.lucky,
            bless=self.bless or luck.bless,
            bonus=self.bonus or luck.bonus,
        )

    def aftermath(self, end: Fate, *states: Creature) -> tuple[Creature, ...]:
        return (states[0].with_body(end.body),)

    def without_sheet(self) -> Rule:
        successes = self.body.successes if self.successes is None else self.successes
        failures = self.body.failures if self.failures is None else self.failures
        return replace(self, successes=successes or None, failures=failures or None, body=Body(1, 1))
