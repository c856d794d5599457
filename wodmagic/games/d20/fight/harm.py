"""What befalls a creature in a d20 fight: saves, damage, conditions, falling, and broken concentration."""

from __future__ import annotations

from collections.abc import Sequence
from typing import ClassVar, Generic, TypeVar

from wodmagic.core.rules.steps import Step
from wodmagic.fights.fight import BODY, STANDING, Fight
from wodmagic.fights.moves import (
    Call,
    Change,
    Consult,
    Look,
    Moves,
    Pick,
    Reading,
    RollDice,
    Tell,
    Thrower,
    chain,
    recalled,
)

from ..rules.actions import Condition, Damage, Harm, Save
from ..rules.blows import Blow, Part, reasons_for
from ..rules.state import KIT, STANCE, Bearing, Body, Creature, Kit, Stance, creature_of, of_stance
from ..sheet.abilities import SCORES
from ..sheet.sheet import D20Sheet
from . import events

S = TypeVar("S", bound=D20Sheet)
PASSED = ("critical_success", "success")
BEARING = Reading(STANCE, Stance.bearing)
REPEATING = of_stance(lambda stance: stance.repeating)
_CAN_RESIST = Reading(KIT, lambda kit: kit.legendary_resistance > 0)
_LEAST_CONCENTRATION_DC = 10


def _hurt(body: Body, damage: int, critical: bool) -> Body:
    return body.hurt(damage, critical)


def _fate(before: Body, after: Body) -> str:
    if after.standing:
        return "stands"
    if after.dead:
        return "gone" if before.dead else "dies"
    return "falls" if before.standing else "lies"


def saver(who: int, save: Save) -> tuple[Thrower]:
    name = next((score for score in SCORES if score.startswith(save.ability)), save.ability).title()
    return (Thrower(who, f"{'an' if name[0] in 'AEIOU' else 'a'} {name} save, DC {save.dc}"),)


def gone(before: Stance, after: Stance) -> tuple[str, ...]:
    """The conditions and boons that a change has ended."""

    def names(stance: Stance) -> list[str]:
        return [*(each.key for each in stance.conditions), *(each.name for each in stance.boons)]

    return tuple(name for name in names(before) if name not in names(after))


class Harming(Fight, Generic[S]):
    scratch = (False,)  # whether it is among the targets of the action under way
    helpless: ClassVar[tuple[str, ...]]  # the conditions that leave no actions, reactions or concentration
    concentration_save: ClassVar[str]

    def sheet(self, who: int) -> S:
        sheet: S = self.members[who].sheet
        return sheet

    def parts(self, state: Creature) -> tuple[object, ...]:
        return (*state, *self.scratch)

    def whole(self, parts: Sequence[object]) -> Creature:
        return creature_of(parts)

    # Each game's own

    def save_roll(self, sheet: S, save: Save, bearing: Bearing) -> Step:
        """It ends in the degree of success."""
        raise NotImplementedError

    def after_save(self, sheet: S, harm: Harm, degree: str, amount: int) -> int:
        """What is left of one part of the damage."""
        raise NotImplementedError

    def eased_by(self, sheet: S, harm: Harm) -> str:
        """The feature that makes this save spare it more than others, if it has one."""
        return ""

    def inflicted(self, condition: Condition, harm: Harm, degree: str | None) -> Condition:
        return condition

    def after_critical_hit(self, sheet: S, rider: Harm) -> Harm:
        """What a critical hit on this creature makes of an attack's `then`."""
        return rider

    @chain
    def knocked_out(self, who: int) -> None:
        """What else follows when one falls and lives."""

    def perilous(self, change: Change) -> Change | Call:
        """The move for a change of a body that might kill."""
        return change

    # Both games

    def part(self, sheet: D20Sheet, bearing: Bearing, damage: Damage) -> Part:
        sears = damage.type in sheet.regeneration.unless
        defence = sheet.defence(bearing, damage)
        return Part(damage.dice, defence, sears=sears, reasons=reasons_for(defence, damage.type))

    @chain
    def saving_throw(self, who: int, save: Save) -> Moves:
        return RollDice(self.save_roll(self.sheet(who), save, (yield Look(who, BEARING))), saver(who, save))

    @chain
    def _first_save(self, who: int, save: Save, inflicts: bool) -> Moves:
        degree = yield self.saving_throw(who, save)
        if degree in PASSED or not inflicts or not (yield Look(who, _CAN_RESIST)):
            return degree
        if who in self.live and not (yield Consult(who, "{} fails the save. Legendary resistance?", about=who)):
            return degree
        yield Change(who, KIT, Kit.less_a_resistance)
        yield Tell(events.Resisted(who))
        return "success"

    @chain
    def befall(self, target: int, harm: Harm, amounts: tuple[int, ...]) -> Moves:
        """`amounts` are its damage, as rolled. It returns whether the target fell."""
        sheet = self.sheet(target)
        conditions = tuple(each for each in harm.conditions if not sheet.is_immune(each))
        degree = None
        if harm.save:
            degree = yield self._first_save(target, harm.save, bool(conditions))
        blow = Blow(critical=degree == "critical_failure")
        if harm.damage:
            blow = yield self._blow(target, harm, degree, amounts)
        return self._befallen(target, harm, degree, blow, () if degree in PASSED else conditions)

    @chain
    def _blow(self, target: int, harm: Harm, degree: str | None, amounts: tuple[int, ...]) -> Moves:
        """The amounts may be held, so they are only read here."""
        return recalled(amounts, self.blow_of, (self.sheet(target), (yield Look(target, BEARING)), harm, degree))

    def blow_of(self, sheet: S, bearing: Bearing, harm: Harm, degree: str | None, amounts: tuple[int, ...]) -> Blow:
        blow = Blow(critical=degree == "critical_failure")
        for damage, amount in zip(harm.damage, amounts, strict=True):
            left = self.after_save(sheet, harm, degree, max(0, amount)) if degree else amount
            blow = blow.plus(self.part(sheet, bearing, damage), left)
        return blow

    @chain
    def _befallen(
        self, target: int, harm: Harm, degree: str | None, blow: Blow, conditions: tuple[Condition, ...]
    ) -> Moves:
        fate = yield self.hurt(target, blow)
        inflicted = [self.inflicted(each, harm, degree) for each in conditions] if fate == "stands" else []
        for condition in inflicted:
            yield Change(target, STANCE, Stance.with_condition, (condition,))
        names = tuple(each.named for each in inflicted)
        yield Tell(events.Harmed(target, harm, degree, blow.damage, names))
        if any(condition.name in self.helpless for condition in inflicted):
            yield self.lose_concentration(target)
        return self.after_blow(target, blow, fate)

    def hurt(self, target: int, blow: Blow) -> Change | Call:
        """Its answer is the target's fate: it `stands`, `falls`, `dies`, `lies` where it had fallen, or was `gone`."""
        return self.perilous(Change(target, BODY, _hurt, (blow.damage, blow.critical), _fate))

    def after_blow(self, target: int, blow: Blow, fate: str) -> Call:
        """Its answer is whether the target fell."""
        if fate in ("falls", "dies"):
            return self._fall(target, fate == "falls")
        dc = None
        if fate == "stands" and blow.damage > 0 and self.sheet(target).concentrates:
            dc = max(_LEAST_CONCENTRATION_DC, blow.damage // 2)
        return self._shaken(target, blow.sears, dc)

    @chain
    def _fall(self, who: int, lives: bool) -> Moves:
        yield Change(who, STANCE, Stance.fallen if lives else Stance.cleared)
        yield self.lose_concentration(who)
        if lives:
            yield self.knocked_out(who)
        return True

    @chain
    def _shaken(self, who: int, seared: bool, dc: int | None) -> Moves:
        if seared:
            yield Change(who, STANCE, Stance.after_searing)
        if dc and (yield self.concentrating(who)):
            held = (yield self.saving_throw(who, Save(self.concentration_save, dc))) in PASSED
            yield Tell(events.Concentrated(who, held))
            if not held:
                yield self.lose_concentration(who)
        return False

    def _upheld_by(self, holder: int) -> Pick:
        return Pick(self.everyone, (Reading(STANCE, Stance.rests_on, (holder,)),))

    @chain
    def concentrating(self, who: int) -> Moves:
        """For as long as anything that it gave is left, or repeats."""
        actions = self.sheet(who).all_actions
        if any(actions[number].concentration for number in (yield Look(who, REPEATING))):
            return True
        return (yield self._upheld_by(who)) is not None

    @chain
    def lose_concentration(self, who: int) -> Moves:
        sheet = self.sheet(who)
        if not sheet.concentrates:
            return None
        numbers = tuple(action.number for action in sheet.all_actions if action.concentration)
        yield Change(who, STANCE, Stance.not_repeating, numbers)
        return self._release(who)

    @chain
    def _release(self, holder: int) -> Moves:
        bearer = yield self._upheld_by(holder)
        if bearer is None:
            return None
        yield self.ending_some(Change(bearer, STANCE, Stance.released_by, (holder,)))
        return self._release(holder)

    @chain
    def ending_some(self, change: Change) -> Moves:
        """Change a stance, and tell what that ends."""
        if names := (yield change._replace(view=gone)):
            yield Tell(events.Ended(change.who, names))

    @chain
    def resumed(self) -> Moves:
        """Someone may have been felled from outside the fight."""
        for who in self.everyone:
            if self.sheet(who).concentrates and not (yield Look(who, STANDING)):
                yield self.lose_concentration(who)
        return self.going_on()
