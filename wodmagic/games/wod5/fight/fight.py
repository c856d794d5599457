"""A World of Darkness 5 fight: everyone picks a target, all roll, and all damage lands at the round's end."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import reduce
from operator import attrgetter
from typing import ClassVar, NamedTuple

from wodmagic.core.characters.game import Member
from wodmagic.core.rules.fields import Term, tag
from wodmagic.fights.fight import BODY, STANDING, Fight, FightRule
from wodmagic.fights.moves import (
    Aside,
    Call,
    Change,
    Look,
    Moves,
    Pick,
    Reading,
    RollDice,
    Thrower,
    chain,
    shared_chain,
)
from wodmagic.games.darkness.sheet.sums import traits_in
from wodmagic.syntax.tokens import Cursor

from ..rules.damage import Blow, Harm, Wound, harm
from ..rules.modifiers import Occasion, as_terms, modifiers
from ..rules.powers import may_pay
from ..rules.state import Footing, State
from ..sheet.sheet import DarkSheet
from . import tactics
from .exchange import Bout, Exchange, Harms, Side, exchange
from .moments import occasion_of, read_in_force, refuse_the_idle
from .tactics import EFFORTS, Style

AIM = 1
_NOTHING_OWED = False, 0  # no Willpower to mark, and no Danger


class Aim(NamedTuple):
    """A fighter's round. Its pools go by how the round began, so wounds can be marked at once and land together."""

    footing: Footing | None = None
    target: int | None = None  # until it has attacked
    rerolls: bool = False  # it has the Willpower to spare for its attack
    surge: int | None = None  # the Blood Potency at which it has surged
    contests: int = 0  # rolled so far
    dodged: bool = False  # kept only for those whose first dodge differs


def _footing(state: State, spends: bool) -> tuple[Footing, bool] | None:
    if not state.standing:
        return None
    return state.footing("physical"), spends and (state.rating("willpower") or 0) >= 2


def _wounded(state: State, wound: Wound) -> State:
    return state.wounded(wound)


def _endangered(state: State, danger: int) -> State:
    return state.endangered(danger)


def _set(_old: Aim, new: Aim) -> Aim:
    return new


def _surging(aim: Aim, potency: int) -> Aim:
    return aim._replace(surge=potency)


def _attacking(aim: Aim, may_dodge: bool) -> Aim:
    if aim.target is None:
        return aim
    return Aim(aim.footing, contests=aim.contests + 1, dodged=aim.dodged) if may_dodge else Aim()


def _dodging(aim: Aim, sheet: DarkSheet, pool: int, first: Occasion, later: Occasion) -> Aim:
    """After a dodge with a pool of this size. It forgets what can make no difference, to keep the chart small."""
    if aim.footing is None:
        return aim
    at_first, afterwards = modifiers(sheet, aim.footing, first), modifiers(sheet, aim.footing, later)
    most_dice = pool + sum(each.dice for each in afterwards if each.dice > 0)
    contests = aim.contests + 1 if aim.contests < most_dice else aim.contests
    return aim._replace(contests=contests, dodged=at_first != afterwards)


def _as_attacker(before: Aim, _after: Aim) -> Aim | None:
    return None if before.target is None else Aim(*before[:4])


def _as_dodger(before: Aim, _after: Aim) -> Aim:
    return Aim(before.footing, contests=before.contests, dodged=before.dodged)


def _aims_at(aim: Aim, target: int) -> bool:
    return aim.target == target


_TARGET = Reading(AIM, attrgetter("target"))


@dataclass(frozen=True)
class DarkFightRule(FightRule):
    effort: str = tag("", EFFORTS, "how hard the PCs fight, whatever their sheets say")


class DarkFight(Fight):
    options: ClassVar[type[FightRule]] = DarkFightRule
    scratch = (Aim(),)
    track: ClassVar[str] = "health"
    roles: ClassVar[tuple[str, str]] = ("attack", "dodge")  # the pools
    latecomers: tuple[int, ...] = ()  # who joined after the start

    def __init__(self, rule: FightRule, first: Sequence[Member], second: Sequence[Member]) -> None:
        super().__init__(rule, first, second)
        self.sheets: list[DarkSheet] = [member.sheet for member in self.members]
        self.styles = [self._style(member) for member in self.members]
        for who, member in enumerate(self.members):
            if member.start.rating(self.track) is None:
                raise member.missing(self.track)
            if member.sheet.number(self.roles[0]) is None:
                raise member.missing(self.roles[0])
            self._check_pools(who, member.start)
        refuse_the_idle(self.members, {name for who in self.everyone for name in self._moments_counted(who)})

    @staticmethod
    def read_pool(cursor: Cursor, members: Sequence[Member], stops: Collection[str]) -> list[Member]:
        """Take what follows a name in the step, and give those of that name as they then fight."""
        return read_in_force(cursor, members)

    def _moments_counted(self, who: int) -> list[str]:
        sheet, footing = self.sheets[who], self.members[who].start.footing("physical")
        occasions = [occasion_of(sheet, self._words(who, role)) for role in self.roles if sheet.in_force]
        return [each.name for occasion in occasions for each in modifiers(sheet, footing, occasion) if each.on]

    def _style(self, member: Member) -> Style:
        return tactics.style_of(member.sheet, member.start, getattr(self.rule, "effort", "") if member.pc else "")

    def _check_pools(self, who: int, start: State) -> None:
        """At their largest."""
        using = tuple((power.name, 0) for power in self.styles[who].powers) + start.using
        footing = start.footing("physical")._replace(penalty=0, using=using)
        surges = self.styles[who].surges and may_pay(start, "hunger")
        aim = Aim(footing, surge=start.potency if surges else None)
        self._attack_side(who, aim).pool().check()
        self._dodge_side(who, aim).pool().check()

    def with_live(self, live: frozenset[int]) -> DarkFight:
        """A player spends Willpower by picking dice, and turns on powers by hand after joining late."""
        fight = super().with_live(live)
        if live:
            fight.latecomers = tuple(who for who in self.latecomers if who not in live)
            fight.styles = [
                style._replace(asks=True, spends=False) if who in live else style
                for who, style in enumerate(self.styles)
            ]
        return fight

    def joined(self, members: Sequence[Member], side: int) -> DarkFight:
        fight = super().joined(members, side)
        fight.latecomers = (*self.latecomers, *fight.everyone[len(self.members) :])
        return fight

    # Pools and blows

    def _words(self, who: int, role: str) -> tuple[str, ...]:
        """What a power's bonus may name, to count for this pool."""
        return self.sheets[who].words(role)

    def _made_of(self, sheet: DarkSheet, role: str) -> list[str]:
        """The ratings that a card shows for a pool. An attack that was not typed shows its traits."""
        return list(traits_in(sheet.pool(role))) if role == "attack" and not sheet.attack else [role]

    def _side(self, who: int, role: str, footing: Footing, occasion: Occasion, rerolls: bool) -> Side:
        sheet = self.sheets[who]
        own = [Term(sheet.number(name) or 0, name.title(), name) for name in self._made_of(sheet, role)]
        terms = (*own, *as_terms(modifiers(sheet, footing, occasion)))
        return Side(terms, footing.special, footing.special_dice, role == "attack", rerolls)

    def _attack_side(self, who: int, aim: Aim) -> Side:
        assert aim.footing
        occasion = occasion_of(self.sheets[who], self._words(who, self.roles[0]))._replace(surge=aim.surge)
        return self._side(who, self.roles[0], aim.footing, occasion, aim.rerolls)

    def _dodge_occasion(self, who: int, first: bool) -> Occasion:
        words = self._words(who, self.roles[1])
        if first and self.roles[1] == "dodge":
            words = (*words, "first dodge")
        return occasion_of(self.sheets[who], words)

    def _dodge_side(self, who: int, aim: Aim) -> Side:
        assert aim.footing
        occasion = self._dodge_occasion(who, first=not aim.dodged)._replace(contests=aim.contests)
        return self._side(who, self.roles[1], aim.footing, occasion, False)

    def _blow(self, who: int, aim: Aim) -> Blow:
        assert aim.footing
        sheet = self.sheets[who]
        on = sheet.powers.on(aim.footing)
        return reduce(lambda blow, power: sheet.powers.sharpened(blow, power, sheet.grip), on, sheet.blow())

    def _harm(self, blow: Blow, target: int, aim: Aim) -> Harm:
        assert aim.footing
        start = self.members[target].start
        return harm(blow, start.kind, start.armor, self.sheets[target].powers.total("resists", aim.footing))

    def _shoots(self, who: int) -> bool:
        return self.sheets[who].grip == "ranged"

    # The fight

    def _present(self) -> list[int]:
        return [who for who in self.everyone if who not in self.gone]

    @chain
    def start(self) -> Moves:
        for who in self._present():
            for power in self.styles[who].powers:
                yield tactics.turn_on(who, self.styles[who], power)
        return super().start()

    @chain
    def turn(self, actor: int) -> Moves:
        """Mutual contests first, then attackers in listed order. Each contest rolled costs a die of later dodges."""
        for who in (who for who in self.latecomers if who not in self.gone):
            for power in self.styles[who].powers:
                yield tactics.turn_on(who, self.styles[who], power)
        for who in self._present():
            if self.styles[who].mends:
                yield tactics.mend(who, self.styles[who])
        for side in self.sides:
            yield self._side_aims(side)
        for who in self._present():
            if self.styles[who].surges:
                yield self._surge(who)
        for who in self.sides[0]:
            yield self._clash(who)
        for who in self.everyone:
            yield self._assault(who)
        for who in self.everyone:
            yield Change(who, AIM, _set, (Aim(),))
        return True

    @chain
    def _surge(self, who: int) -> Moves:
        if self.styles[who].hangs_back and (yield Look(who, _TARGET)) is None:
            return
        potency = yield tactics.surge(who, self.styles[who])
        if potency is not None:
            yield Change(who, AIM, _surging, (potency,))

    @chain
    def _side_aims(self, side: tuple[int, ...]) -> Moves:
        """Unless targets are random, all would pick the same foe."""
        pick = self.by_tactic(self.foes(side[0]), STANDING)
        agreed = None if pick.random else (yield pick)
        shy = [who for who in side if self.styles[who].hangs_back and who not in self.aims]
        fighters = tuple(who for who in side if who not in shy)
        shielded = bool(shy and fighters) and (yield self._any_stands(fighters))
        for who in side:
            if shielded and who in shy:
                yield self._take_aim(who, None)
            else:
                yield self._take_aim(who, pick if agreed is None or who in self.aims else agreed)

    @chain
    def _any_stands(self, among: tuple[int, ...]) -> Moves:
        return (yield Pick(among, (STANDING,))) is not None

    @chain
    def _take_aim(self, who: int, target: int | Pick | None) -> Moves:
        """With no target it only dodges."""
        ready = yield Look(who, Reading(BODY, _footing, (self.styles[who].spends,)))
        if ready is None:
            return None
        if isinstance(target, Pick):
            target = yield self.by_aim(self.aims.get(who), target)
        return Change(who, AIM, _set, (Aim(ready[0], target, ready[1]),))

    def _attack(self, who: int) -> Change:
        """Its answer is the fighter's aim, unless it has attacked already."""
        may_dodge = len(self.foes(who)) > 1 or any(map(self._shoots, self.everyone))  # else it is all mutual
        return Change(who, AIM, _attacking, (may_dodge,), _as_attacker)

    @chain
    def _clash(self, who: int) -> Moves:
        target = yield Look(who, _TARGET)
        if target is None or self._shoots(who) or self._shoots(target):
            return None
        if not (yield Look(target, Reading(AIM, _aims_at, (who,)))):
            return None
        own, theirs = (yield self._attack(who)), (yield self._attack(target))
        sides = self._attack_side(who, own), self._attack_side(target, theirs)
        harms = self._harm(self._blow(who, own), target, theirs), self._harm(self._blow(target, theirs), who, own)
        return self._contest(Aside(who), target, sides, harms, who)

    @chain
    def _assault(self, who: int) -> Moves:
        """It always returns that nothing is owed, since each other answer would be one more round to chart."""
        aim = yield self._attack(who)
        if aim is None:
            return _NOTHING_OWED
        dodge = self._dodge(Aside(who), aim.target, self._attack_side(who, aim), self._blow(who, aim))
        return self._paying(who, dodge) if aim.rerolls or aim.footing.special == "desperation" else dodge

    @chain
    def _paying(self, who: int, dodge: Call) -> Moves:
        return self._pay(who, *(yield dodge))

    @chain
    def _pay(self, who: int, spent: bool, danger: int) -> Moves:
        if spent:
            yield Change(who, BODY, State.spent)
        if danger:
            yield Change(who, BODY, _endangered, (danger,))
        return _NOTHING_OWED

    @shared_chain
    def _dodge(self, attacker: Aside, target: int, attack: Side, blow: Blow) -> Moves:
        """It returns whether the attacker spent Willpower, and the Danger that it raised."""
        sheet = self.sheets[target]
        pool = sheet.number(self.roles[1]) or 0
        first, later = self._dodge_occasion(target, first=True), self._dodge_occasion(target, first=False)
        aim = yield Change(target, AIM, _dodging, (sheet, pool, first, later), _as_dodger)
        sides = attack, self._dodge_side(target, aim)
        return self._contest(attacker, target, sides, (self._harm(blow, target, aim), None), None)

    @chain
    def _contest(
        self, attacker: Aside, target: int, sides: tuple[Side, Side], harms: Harms, exposed: int | None
    ) -> Moves:
        """`exposed` is the attacker, if it can be hurt."""
        attack, defence = ("an attack on {}", "a dodge against {}") if self.deadly else ("arguing with {}",) * 2
        by = (
            Thrower(attacker, attack, target, "actor"),
            Thrower(target, defence if exposed is None else attack, attacker, "defender"),
        )
        result = yield RollDice(exchange(sides, harms, self.rule.ties), by)
        yield attacker.tell(Bout, target, sides, harms, result)
        return self._land(target, exposed, result)

    @chain
    def _land(self, target: int, exposed: int | None, result: Exchange) -> Moves:
        costs = list(zip(result.spent, result.danger, strict=True))
        for who, wound, cost in zip((target, exposed), result.wounds, reversed(costs), strict=True):
            if who is not None and wound != Wound():
                yield Change(who, BODY, _wounded, (wound,))
            if who is not None and any(cost):
                yield self._pay(who, *cost)
        return costs[0] if exposed is None else None
