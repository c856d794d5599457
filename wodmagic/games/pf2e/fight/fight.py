"""What is Pathfinder's own in a fight: three actions, degrees of success, weaknesses, and its conditions."""

from __future__ import annotations

from collections.abc import Callable
from operator import methodcaller

from wodmagic.core.rules.formula import Chain, Formula, Handful, Keep, Subtotals
from wodmagic.core.rules.steps import Step, itself
from wodmagic.fights.fight import BODY, STANDING
from wodmagic.fights.moves import (
    Call,
    Change,
    Consult,
    Look,
    Moves,
    MoveUp,
    Reading,
    RollDice,
    Tell,
    Thrower,
    Turns,
    View,
    chain,
)
from wodmagic.games.d20.fight import events
from wodmagic.games.d20.fight.acting import Swing, Turn
from wodmagic.games.d20.fight.fight import D20Fight
from wodmagic.games.d20.fight.harm import BEARING, PASSED, saver
from wodmagic.games.d20.rules.actions import Action, Condition, Damage, Harm, Save
from wodmagic.games.d20.rules.blows import Part, Strike, outcome_of_trying, reached, reasons_for, summed
from wodmagic.games.d20.rules.check import Luck
from wodmagic.games.d20.rules.effects import LongRest, ShortRest
from wodmagic.games.d20.rules.state import STANCE, UNCONSCIOUS, Bearing, Stance
from wodmagic.games.d20.sheet.sheet import D20Sheet

from ..rules.rolls import Body, degree
from ..sheet import CRITICAL_HITS, UNCONSCIOUS_PENALTY, PathfinderSheet, Resistance

OFF_GUARD_AC = -2
OFF_GUARD = ("off-guard", "prone", "paralyzed", UNCONSCIOUS)
PERSISTENT_DC = 15
_PERSISTENT = Reading(
    STANCE, lambda stance: tuple((each.key, each.damage) for each in stance.conditions if each.damage)
)
_treated = methodcaller("treated")


def checked(natural: int, total: int, dc: int) -> str:
    return degree(natural, total - natural, dc)


def struck(natural: int, total: int, ac: int) -> str:
    return {"critical_success": "critical", "success": "hit"}.get(checked(natural, total, ac), "miss")


def _doubled(dice: Formula) -> Formula:
    return Chain(dice, (("*", 2),))


def _twice_as_persistent(condition: Condition) -> Condition:
    damage = condition.damage
    return condition._replace(damage=damage._replace(dice=_doubled(damage.dice))) if damage else condition


def _precise(dice: Formula, defence: Resistance) -> Formula:
    """What is left of precision damage."""
    if defence.immune:
        return 0
    change = defence.weakness - defence.resistance
    if not change:
        return dice
    sign = "+" if change > 0 else "-"
    changed = Chain(dice, ((sign, abs(change)),))
    return Subtotals((changed, 0), (Keep(1, True),), "max")  # never below 0


def _spends_hero_points(body: Body, change: Change) -> bool:
    return bool(change.change(body, *change.args).hero < body.hero)


def _keeping_hero_points(body: Body, change: View, *args: object) -> Body:
    after: Body = change(body._replace(hero=0), *args)
    return after._replace(hero=body.hero)


class PathfinderFight(D20Fight[PathfinderSheet]):
    conditions = ("off-guard", "prone", "frightened 1", "frightened 2", "slowed 1", "slowed 2", "paralyzed")
    given_otherwise = {
        "persistent": "Type persistent damage as an amount, such as `2d6 persistent fire`, and press Damage.",
        "wounded": "Click the Wounded dots on a PC's row, or use `%roll` with `gains 1 wounded`.",
        "dying": "Dying begins at 0 hit points. Give the damage, and then click the Dying dots.",
    }
    pcs_win_ties = False
    dying_roll = "recovery check"
    helpless = ("paralyzed",)
    concentration_save = "fortitude"

    def felled_outside(self, turns: Turns, who: int) -> Turns:
        return turns.moved_up(who)

    @staticmethod
    def at_turn_end(stance: Stance) -> Stance:
        """Frightened falls by 1."""
        left = []
        for each in stance.conditions:
            if each.name != "frightened":
                left.append(each)
            elif each.value > 1:
                left.append(each._replace(value=each.value - 1))
        return stance._replace(conditions=tuple(left)).at_turn_end()

    @chain
    def knocked_out(self, who: int) -> MoveUp:
        return MoveUp(who)

    def perilous(self, change: Change) -> Change | Call:
        return self._unless_rescued(change) if change.who in self.live else change

    @chain
    def _unless_rescued(self, change: Change) -> Moves:
        who = change.who
        if not (yield Look(who, Reading(BODY, _spends_hero_points, (change,)))):
            return change
        if (yield Consult(who, "{} is about to die. Spend all hero points to live?", about=who)):
            return change
        return change._replace(change=_keeping_hero_points, args=(change.change, *change.args))

    @chain
    def act(self, actor: int, bearing: Bearing, turn: Turn) -> Moves:
        left = self.sheet(actor).actions - bearing.value("slowed")
        if left > 0 and bearing.has("prone"):
            yield self.ending_some(Change(actor, STANCE, Stance.without, ("prone",)))
            left -= 1
        return self._spend(actor, left, turn, True)

    @chain
    def _spend(self, actor: int, left: int, turn: Turn, first: bool) -> Moves:
        if turn.over:
            return turn
        within_reach = tuple(action for action in self.to_try(actor, "action") if (action.actions or 1) <= left)
        action = yield self.first_usable(actor, within_reach, turn)
        if action is None:
            if first:
                yield Tell(events.Idled(actor, able=left > 0))
            return turn
        turn = yield self.take(actor, action, turn)
        return self._spend(actor, left - (action.actions or left), turn, False)

    def allowed(self, action: Action, turn: Turn) -> bool:
        return not any(each.number in turn.once for each in action.with_members())

    def after_paying(self, action: Action, turn: Turn) -> Turn:
        return turn._replace(once=turn.once | {action.number}) if action.once else turn

    def after_attack(self, sheet: D20Sheet, turn: Turn, hit: bool) -> Turn:
        return turn._replace(attacks=min(2, turn.attacks + 1))

    def dc_change(self, bearing: Bearing) -> int:
        return -bearing.value("frightened")

    def strike(self, swing: Swing) -> Strike:
        action, attacker, own, theirs = swing.action, swing.doer.sheet, swing.doer.bearing, swing.theirs
        fortune = action.advantage or any(boon.advantage for boon in own.boons)
        luck = Luck(1 if fortune else 0, bonus=summed(boon.attacks for boon in own.boons))
        penalty = swing.turn.attacks * (4 if action.agile else 5) + own.value("frightened")
        assert isinstance(attacker, PathfinderSheet)
        off_guard = theirs.has(*OFF_GUARD) or (attacker.flanks and swing.doer.backed and not action.ranged)
        ac = swing.target.ac + sum(boon.ac for boon in theirs.boons) - theirs.value("frightened")
        if off_guard:
            ac += OFF_GUARD_AC
        if theirs.has(UNCONSCIOUS):
            ac += UNCONSCIOUS_PENALTY
        return Strike(luck, swing.attack.bonus - penalty, ac, struck, *self._damage(swing, off_guard))

    def _damage(self, swing: Swing, off_guard: bool) -> tuple[tuple[Part, ...], tuple[Part, ...]]:
        """Of a hit, and of a critical hit. One who is immune to those takes only the deadly die more."""
        target = swing.target
        sneak = swing.doer.sheet.sneak_attack if off_guard else 0
        assert isinstance(target, PathfinderSheet)
        dealt = swing.doer.sheet.struck_with(swing.action, swing.attack)
        first, *others = (self.part(target, swing.theirs, damage) for damage in dealt)
        own = summed([first.dice, *(boon.damage for boon in swing.doer.bearing.boons)])
        deadly = Handful(1, range(1, swing.action.deadly + 1)) if swing.action.deadly else 0

        precise = target.against(swing.theirs, ("precision",)) if sneak else Resistance()

        def parts(scaled: Callable[[Formula], Formula], more: Formula, *reasons: str) -> tuple[Part, ...]:
            precision = _precise(scaled(sneak), precise) if sneak else 0
            reasons = (*first.reasons, *reasons_for(precise, "precision"), *reasons)
            main = first._replace(dice=summed([scaled(own), precision, more]), least=1, reasons=reasons)
            return main, *(part._replace(dice=scaled(part.dice)) for part in others)

        if CRITICAL_HITS in target.immune:
            return parts(itself, 0), parts(itself, deadly, f"immunity to {CRITICAL_HITS}")
        return parts(itself, 0), parts(_doubled, deadly)

    def after_critical_hit(self, sheet: PathfinderSheet, rider: Harm) -> Harm:
        if rider.save or CRITICAL_HITS in sheet.immune:
            return rider
        return rider._replace(conditions=tuple(map(_twice_as_persistent, rider.conditions)))

    @chain
    def saving_throw(self, who: int, save: Save) -> Moves:
        bearing = yield Look(who, BEARING)
        if save.ability == "reflex" and not (yield Look(who, STANDING)):
            bearing = bearing.knocked_out()
        return RollDice(self.save_roll(self.sheet(who), save, bearing), saver(who, save))

    def save_roll(self, sheet: PathfinderSheet, save: Save, bearing: Bearing) -> Step:
        luck = Luck(bonus=summed(boon.saves for boon in bearing.boons))
        bonus = sheet.save_now(save.ability, bearing)
        return outcome_of_trying(luck, bonus, save.dc, checked)

    def after_save(self, sheet: PathfinderSheet, harm: Harm, degree: str, amount: int) -> int:
        if harm.passed == "basic":
            return {"critical_success": 0, "success": amount // 2, "failure": amount}.get(degree, 2 * amount)
        if degree in PASSED:
            return amount // 2 if harm.passed == "half" else 0
        return amount

    def inflicted(self, condition: Condition, harm: Harm, degree: str | None) -> Condition:
        if degree != "critical_failure":
            return condition
        if condition.value:
            return condition._replace(value=condition.value + 1)
        return _twice_as_persistent(condition) if harm.passed == "basic" else condition

    @chain
    def lingering_damage(self, who: int) -> Moves:
        """All types are taken at once, so together they raise dying once."""
        fate = "stands"
        for key, damage in (yield Look(who, _PERSISTENT)):
            fate = yield self._persist(who, key, damage, fate)
            if fate == "dies":
                break
            yield self._flat_check(who, key)
        return fate != "stands"

    @chain
    def _persist(self, who: int, key: str, damage: Damage, so_far: str) -> Moves:
        """It returns the fate that this turn's persistent damage has brought."""
        blow = yield self.suffer(who, damage, False)
        harms = blow.damage > 0 and so_far == "stands"
        fate = (yield self.hurt(who, blow)) if harms else so_far
        yield Tell(events.Lingered(who, key, blow.damage))
        if harms:
            yield self.after_blow(who, blow, fate)
        return fate

    @chain
    def _flat_check(self, who: int, key: str) -> Moves:
        by = Thrower(who, f"a flat check to end {key} damage, DC {PERSISTENT_DC}")
        ended = (yield RollDice(outcome_of_trying(Luck(), 0, PERSISTENT_DC, reached), (by,))) in PASSED
        if ended:
            yield Change(who, STANCE, Stance.without, (key,))
        yield Tell(events.ShookOff(who, key, "", ended))


class PathfinderShortRest(ShortRest):
    text = "A short rest, with Treat Wounds: the living have all their hit points, and are not wounded"

    @chain
    def mend(self, who: int) -> Moves:
        yield Change(who, STANCE, Stance.without_lingering)
        return Change(who, BODY, _treated)


def _with_hero_points(body: Body, hero: int) -> Body:
    return body._replace(hero=max(hero, body.hero))


class PathfinderLongRest(LongRest):
    @chain
    def rest(self, who: int) -> Moves:
        yield Change(who, BODY, _with_hero_points, (self.members[who].sheet.hero,))
        yield Change(who, STANCE, Stance.without_lingering)
        return super().rest(who)
