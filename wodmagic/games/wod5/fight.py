"""A 5th edition fight: everyone picks a target, all roll, and all damage lands at the round's end."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from operator import attrgetter
from typing import Any, ClassVar, NamedTuple

from ...core.fields import Term
from ...core.game import Member
from ...core.steps import Play, Step
from ...fights.fight import BODY, STANDING, Fight, FightRule
from ...fights.moves import Aside, Change, Look, Moves, Pick, Reading, Roll, Tell, chain, shared_chain
from .rules.pool import Pool
from .rules.state import State, boxes_marked
from .sheet import DarkSheet
from .shortcuts import count_of

AIM = 1


class Weapon(NamedTuple):
    bonus: int
    aggravated: bool  # to the target at hand
    armor: int = 0  # the target's, against a lethal blow


class Wound(NamedTuple):
    boxes: int = 0
    aggravated: bool = False
    softened: int = 0  # superficial boxes besides, from what armor took


class Footing(NamedTuple):
    """A fighter's pools go by how the round began. So wounds can be marked at once, and still land together."""

    penalty: int
    special: str
    special_dice: int


class Aim(NamedTuple):
    """A fighter's round."""

    footing: Footing | None = None
    target: int | None = None  # until it has attacked
    contests: int = 0  # rolled so far


class Bout(NamedTuple):
    """The event of one contest. Unless it is mutual, the target dodges."""

    attacker: int
    target: int
    mutual: bool
    pools: tuple[Pool, Pool]
    wounds: tuple[Wound, Wound]  # to the target, and to the attacker


def wound(weapon: Weapon | None, ties: str, margin: int) -> Wound:
    """What an attack with this margin deals. A dodger has no weapon."""
    if weapon is None or margin < 0 or (margin == 0 and ties == "defender"):
        return Wound()
    damage = max(1, margin) + weapon.bonus
    softened = min(damage, weapon.armor)
    return Wound(boxes_marked(damage - softened, weapon.aggravated), weapon.aggravated, boxes_marked(softened, False))


def _footing(state: State) -> Footing | None:
    return Footing(state.penalty("physical"), state.special, state.special_dice) if state.standing else None


@lru_cache(maxsize=4096)
def _pool(role: str, size: int, footing: Footing, fewer: int = 0) -> Pool:
    terms = [
        Term(size, role.title(), role),
        Term(fewer, "outnumbered", sign=-1),
        Term(-footing.penalty, "Impaired", sign=-1),
    ]
    special = {footing.special: footing.special_dice} if footing.special else {}
    return Pool((terms[0], *(term for term in terms[1:] if term.value)), damage=role == "attack", **special)  # type: ignore[arg-type]


def _exchange(pools: tuple[Pool, Pool], weapons: tuple[Weapon, Weapon | None], ties: str) -> Step:
    return Play(count_of(pools[0], "actor"), _answered, (count_of(pools[1], "defender"), weapons, ties))


def _answered(defence: Step, weapons: tuple[Weapon, Weapon | None], ties: str, successes: int) -> Step:
    return Play(defence, _wounds, (weapons, ties, successes))


@lru_cache(maxsize=4096)
def _margin_wounds(weapons: tuple[Weapon, Weapon | None], ties: str, margin: int) -> tuple[Wound, Wound]:
    return wound(weapons[0], ties, margin), wound(weapons[1], ties, -margin)


def _wounds(weapons: tuple[Weapon, Weapon | None], ties: str, successes: int, against: int) -> tuple[Wound, Wound]:
    return _margin_wounds(weapons, ties, successes - against)


def _wounded(state: State, wound: Wound) -> State:
    state = state.hurt(wound.boxes, wound.aggravated, unhalved=True)
    return state.hurt(wound.softened, unhalved=True) if wound.softened else state


def _set(_old: Aim, new: Aim) -> Aim:
    return new


def _attacking(aim: Aim, may_dodge: bool) -> Aim:
    if aim.target is None:
        return aim
    return Aim(aim.footing, None, aim.contests + 1) if may_dodge else Aim()


def _dodging(aim: Aim, dodge: int) -> Aim:
    """More contests than the dodge has dice make no difference."""
    return aim if aim.contests >= dodge else aim._replace(contests=aim.contests + 1)


def _footing_and_target(before: Aim, _after: Aim) -> tuple[Footing | None, int | None]:
    return before.footing, before.target


def _footing_and_contests(before: Aim, _after: Aim) -> tuple[Footing | None, int]:
    return before.footing, before.contests


def _aims_at(aim: Aim, target: int) -> bool:
    return aim.target == target


_FOOTING, _TARGET = Reading(BODY, _footing), Reading(AIM, attrgetter("target"))


class DarkFight(Fight):
    scratch = (Aim(),)
    track: ClassVar[str] = "health"
    roles: ClassVar[tuple[str, str]] = ("attack", "dodge")  # the pools

    def __init__(self, rule: FightRule, first: Sequence[Member], second: Sequence[Member]) -> None:
        super().__init__(rule, first, second)
        for member in self.members:
            if member.start.rating(self.track) is None:
                raise member.missing(self.track)
            if self.roles[0] not in member.sheet.given:
                raise member.missing(self.roles[0])
            for role in self.roles:
                _pool(
                    role, member.sheet.number(role), Footing(0, member.start.special, member.start.special_dice)
                ).check()
        self._sizes = [tuple(map(member.sheet.number, self.roles)) for member in self.members]

    def _weapon(self, fighter: int, target: int) -> Weapon:
        sheet: DarkSheet = self.members[fighter].sheet
        victim: State = self.members[target].start
        cuts = sheet.lethal and victim.bleeds and not sheet.aggravated
        return Weapon(sheet.weapon, sheet.aggravated or cuts, victim.armor if cuts else 0)

    def _shoots(self, fighter: int) -> bool:
        return bool(self.members[fighter].sheet.ranged)

    @chain
    def turn(self, actor: int) -> Moves:
        """Mutual contests first, then attackers in listed order. Each contest rolled costs a die of later dodges."""
        for side in self.sides:
            yield self._side_aims(side)
        for fighter in self.sides[0]:
            yield self._clash(fighter)
        for fighter in self.everyone:
            yield self._assault(fighter)
        for fighter in self.everyone:
            yield Change(fighter, AIM, _set, (Aim(),))
        return True

    @chain
    def _side_aims(self, side: tuple[int, ...]) -> Moves:
        """Unless targets are random, all would pick the same foe."""
        pick = self.by_tactic(self.foes(side[0]), STANDING)
        agreed = None if pick.random else (yield pick)
        for fighter in side:
            yield self._take_aim(fighter, pick if agreed is None or fighter in self.aims else agreed)

    @chain
    def _take_aim(self, fighter: int, target: int | Pick) -> Moves:
        footing = yield Look(fighter, _FOOTING)
        if footing is None:
            return None
        if isinstance(target, Pick):
            target = yield self.by_aim(self.aims.get(fighter), target)
        return Change(fighter, AIM, _set, (Aim(footing, target),))

    def _attack(self, fighter: int) -> Change:
        """Its answer is the fighter's footing, and its target if it had not attacked yet."""
        may_dodge = len(self.foes(fighter)) > 1 or any(map(self._shoots, self.everyone))  # else it is all mutual
        return Change(fighter, AIM, _attacking, (may_dodge,), _footing_and_target)

    @chain
    def _clash(self, fighter: int) -> Moves:
        target = yield Look(fighter, _TARGET)
        if target is None or self._shoots(fighter) or self._shoots(target):
            return None
        if not (yield Look(target, Reading(AIM, _aims_at, (fighter,)))):
            return None
        (own, _), (theirs, _) = (yield self._attack(fighter)), (yield self._attack(target))
        pools = _pool(self.roles[0], self._sizes[fighter][0], own), _pool(self.roles[0], self._sizes[target][0], theirs)
        weapons = self._weapon(fighter, target), self._weapon(target, fighter)
        return self._contest(Aside(fighter), target, pools, weapons, fighter)

    @chain
    def _assault(self, fighter: int) -> Moves:
        footing, target = yield self._attack(fighter)
        if target is None:
            return None
        attack = _pool(self.roles[0], self._sizes[fighter][0], footing)
        return self._dodge(Aside(fighter), target, attack, self._weapon(fighter, target))

    @shared_chain
    def _dodge(self, attacker: Aside, target: int, attack: Pool, weapon: Weapon) -> Moves:
        size = self._sizes[target][1]
        footing, contests = yield Change(target, AIM, _dodging, (size,), _footing_and_contests)
        return self._contest(
            attacker, target, (attack, _pool(self.roles[1], size, footing, contests)), (weapon, None), None
        )

    @chain
    def _contest(self, attacker: Aside, target: int, pools: Any, weapons: Any, exposed: int | None) -> Moves:
        """`exposed` is the attacker, if it can be hurt."""
        wounds = yield Roll(_exchange(pools, weapons, self.rule.ties))
        yield Tell(Bout(attacker.value, target, exposed is not None, pools, wounds))
        for who, each in zip((target, exposed), wounds, strict=True):
            if who is not None and (each.boxes or each.softened):
                yield Change(who, BODY, _wounded, (each,))
