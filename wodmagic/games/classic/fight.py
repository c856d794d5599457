"""A classic fight: turns in the order of initiative, each with an attack, damage and soak."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from wodmagic.core.characters.game import Member
from wodmagic.core.errors import WodmagicError
from wodmagic.core.rules.fields import Term, total
from wodmagic.core.rules.formula import Handful, added
from wodmagic.core.rules.steps import Play, Step, Throw, itself
from wodmagic.fights.fight import BODY, STANDING, Fight, FightRule
from wodmagic.fights.moves import Change, Consult, Initiative, Look, Moves, Reading, RollDice, Tell, Thrower, chain

from .rules.dice import D10, Classic, ClassicDamage, Net
from .rules.pools import Terms, with_disciplines
from .rules.state import Build, Kindred
from .sheet import ClassicSheet


class Mended(NamedTuple):
    """The event of spending blood on a wound."""

    who: int


class Struck(NamedTuple):
    """The event of an attack. With a pool of no dice, none was made."""

    attacker: int
    target: int
    attack: Classic
    kind: str
    levels: int


def _wounded_only(state: Kindred) -> Kindred | None:
    """One who is wounded just as badly, and has nothing else that could tell two turns apart."""
    if not state.standing:
        return None
    alike = (Kindred(state.build, marked) for marked in range(state.build.levels))
    return next(each for each in alike if each.penalty == state.penalty)


_FOOTING = Reading(BODY, _wounded_only)


def _mended(state: Kindred) -> Kindred:
    return state.mended() if state.standing else state


_CAN_MEND = Reading(BODY, lambda state: _mended(state) != state)


def _changed(before: Kindred, after: Kindred) -> bool:
    return before != after


def _falls(_before: Kindred, after: Kindred) -> bool:
    return not after.standing


@lru_cache(maxsize=1024)
def _attack(pool: Terms, footing: Kindred) -> Classic:
    """A test at difficulty 6, with no specialty."""
    return Classic(pool).for_character(footing)


def _blow(attack: Classic, damage: int, kind: str, target: Build) -> Step:
    """It ends in the health levels that the target marks."""
    return Play(attack.netted("attack"), _hit, (damage, kind, target))


def _hit(damage: int, kind: str, target: Build, net: Net) -> Step:
    """Each success after the first adds a die of damage."""
    dice = damage + net.successes - 1
    if not net.successes or dice < 1:
        return 0
    return Play(ClassicDamage((Term(dice),), soak=target.soak(kind)).start(), target.after_soak, (kind,))


class ClassicFight(Fight):
    def __init__(self, rule: FightRule, first: Sequence[Member], second: Sequence[Member]) -> None:
        super().__init__(rule, first, second)
        self.sheets: list[ClassicSheet] = [member.sheet for member in self.members]
        for member, sheet in zip(self.members, self.sheets, strict=True):
            for trait in "dexterity", "wits", "stamina":
                if trait not in sheet.traits:
                    raise member.missing(trait)
            try:
                sheet.pool("damage")
            except WodmagicError as error:
                raise error.within(f"{member.name}: ") from None

    def initiative(self) -> Initiative:
        """Ties go to the higher sum without the die, and then as listed."""
        sums = [sum(sheet.traits.get(key, 0) for key in ("dexterity", "celerity", "wits")) for sheet in self.sheets]
        steps = tuple(Throw(added([Handful(1, D10), each]), itself) for each in sums)
        return Initiative(steps, tuple(sorted(self.everyone, key=lambda who: -sums[who])))

    def takes_turn(self, state: Kindred) -> bool:
        return state.standing

    @chain
    def turn(self, actor: int) -> Moves:
        mends = self.sheets[actor].mends
        if mends and actor in self.live:
            mends = (yield Look(actor, _CAN_MEND)) and (yield Consult(actor, "{}: spend blood to heal?", about=actor))
        if mends and (yield Change(actor, BODY, _mended, (), _changed)):
            yield Tell(Mended(actor))
        return self._strike(actor)

    @chain
    def _strike(self, actor: int) -> Moves:
        footing = yield Look(actor, _FOOTING)
        if footing is None:
            return False
        sheet = self.sheets[actor]
        target = yield self.by_aim(self.aims.get(actor), self.by_tactic(self.foes(actor), STANDING))
        victim = self.members[target].start.build
        attack = _attack(sheet.pool("attack"), footing)
        damage = total(with_disciplines(sheet.pool("damage"), footing.build))
        kind = victim.kind_of(sheet.blow)
        levels, fell = 0, False
        if attack.has_dice():
            by = (
                Thrower(actor, "an attack on {}", target),
                Thrower(actor, "the damage to {}", target, "actor"),
                Thrower(target, f"soak against {{}}'s {kind} damage", actor, "defender"),
            )
            levels = yield RollDice(_blow(attack, damage, kind, victim), by)
        if levels:
            fell = yield Change(target, BODY, Kindred.hurt, (levels, kind), _falls)
        yield Tell(Struck(actor, target, attack, kind, levels))
        return fell
