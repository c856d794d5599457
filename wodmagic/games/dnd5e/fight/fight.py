"""What is D&D's own in a fight: advantage, critical hits, saves, resistances, and the shape of a turn."""

from __future__ import annotations

from dataclasses import dataclass

from wodmagic.core.rules.formula import added, replace_dice
from wodmagic.core.rules.steps import Step, Throw, itself
from wodmagic.fights.fight import BODY
from wodmagic.fights.moves import Change, Consult, Look, Moves, Reading, RollDice, Tell, Thrower, chain
from wodmagic.games.d20.fight import events
from wodmagic.games.d20.fight.acting import Swing, Turn, healed
from wodmagic.games.d20.fight.fight import D20Fight
from wodmagic.games.d20.fight.harm import PASSED
from wodmagic.games.d20.rules.actions import Action, Harm, Save
from wodmagic.games.d20.rules.blows import Strike, outcome_of_trying, reached, summed
from wodmagic.games.d20.rules.check import Luck, edge_of
from wodmagic.games.d20.rules.effects import ShortRest
from wodmagic.games.d20.rules.state import KIT, UNCONSCIOUS, Bearing, Kit, Stance
from wodmagic.games.d20.sheet.sheet import D20Sheet

from ..rules.rolls import Body, attack_outcome
from ..sheet.sheet import CONDITIONS, DndSheet

HAMPERED = ("poisoned", "frightened", "blinded", "restrained")  # its attacks have disadvantage
EXPOSED = ("blinded", "restrained", "stunned", "paralyzed", UNCONSCIOUS)  # attacks on it have advantage
FROZEN = ("stunned", "paralyzed")  # it fails Strength and Dexterity saves


@dataclass(frozen=True)
class ToHit:
    critical_from: int = 20
    always_critical: bool = False

    def __call__(self, natural: int, total: int, ac: int) -> str:
        outcome = attack_outcome(natural, total - ac, self.critical_from)
        return "critical" if outcome == "hit" and self.always_critical else outcome


class DndFight(D20Fight[DndSheet]):
    conditions = tuple(dict.fromkeys(CONDITIONS.values()))
    pcs_win_ties = True
    dying_roll = "death save"
    helpless = ("incapacitated", *FROZEN)
    concentration_save = "con"

    @staticmethod
    def at_turn_start(stance: Stance) -> Stance:
        return stance.at_turn_start().without("prone")

    @chain
    def act(self, actor: int, bearing: Bearing, turn: Turn) -> Moves:
        if bonus_action := (yield self.first_usable(actor, self.to_try(actor, "bonus action"), turn)):
            turn = yield self.take(actor, bonus_action, turn)
        return turn if turn.over else self._action(actor, turn)

    @chain
    def _action(self, actor: int, turn: Turn) -> Moves:
        if action := (yield self.first_usable(actor, self.to_try(actor, "action"), turn)):
            return self.take(actor, action, turn)
        yield Tell(events.Idled(actor, able=True))
        return turn

    def allowed(self, action: Action, turn: Turn) -> bool:
        """One slot a turn."""
        return not (turn.slot_spent and any(each.slot for each in action.with_members()))

    def after_paying(self, action: Action, turn: Turn) -> Turn:
        return turn._replace(slot_spent=True) if action.slot else turn

    def after_attack(self, sheet: D20Sheet, turn: Turn, hit: bool) -> Turn:
        return turn._replace(sneaked=True) if hit and sheet.sneak_attack else turn

    def strike(self, swing: Swing) -> Strike:
        action, attacker, theirs = swing.action, swing.doer.sheet, swing.theirs
        own = attacker.with_own_boons(swing.doer.bearing)
        assert isinstance(attacker, DndSheet)
        advantage = (
            action.advantage
            or any(boon.advantage for boon in own.boons)
            or (attacker.pack_tactics and swing.doer.backed)
            or theirs.has(*EXPOSED)
            or (theirs.has("prone") and not action.ranged)
        )
        disadvantage = action.disadvantage or own.has(*HAMPERED) or (theirs.has("prone") and action.ranged)
        luck = Luck(edge_of(advantage, disadvantage), bonus=summed(boon.attacks for boon in own.boons))
        extra = [boon.damage for boon in own.boons]
        if swing.doer.backed and not swing.turn.sneaked:
            extra.append(attacker.sneak_attack)
        parts = attacker.struck_with(action, swing.attack)
        first, *others = (self.part(swing.target, theirs, damage) for damage in parts)
        hit = (first._replace(dice=summed([first.dice, *extra])), *others)
        critical = tuple(part._replace(dice=replace_dice(part.dice, lambda dice: added([dice, dice]))) for part in hit)
        judge = ToHit(attacker.crit, theirs.has(UNCONSCIOUS) or (theirs.has("paralyzed") and not action.ranged))
        ac = swing.target.ac + sum(boon.ac for boon in theirs.boons)
        return Strike(luck, swing.attack.bonus, ac, judge, hit, critical)

    def save_roll(self, sheet: DndSheet, save: Save, bearing: Bearing) -> Step:
        if save.ability in ("str", "dex") and bearing.has(*FROZEN, UNCONSCIOUS):
            return "failure"
        advantage = save.magic and sheet.magic_resistance
        disadvantage = save.ability == "dex" and bearing.has("restrained")
        boons = sheet.with_own_boons(bearing).boons
        luck = Luck(edge_of(advantage, disadvantage), bonus=summed(boon.saves for boon in boons))
        return outcome_of_trying(luck, sheet.save(save.ability), save.dc, reached)

    def eased_by(self, sheet: DndSheet, harm: Harm) -> str:
        evades = sheet.evasion and harm.passed == "half" and harm.save is not None and harm.save.ability == "dex"
        return "Evasion" if evades else ""

    def after_save(self, sheet: DndSheet, harm: Harm, degree: str, amount: int) -> int:
        evades = self.eased_by(sheet, harm)
        if degree in PASSED:
            return amount // 2 if harm.passed == "half" and not evades else 0
        return amount // 2 if evades else amount


def _wants_hit_die(body: Body, greatest: int) -> bool:
    return not body.standing or body.max_hp - body.hp >= max(1, greatest)


_HIT_POINTS = Reading(BODY, lambda body: (body.hp, body.max_hp))
_HAS_HIT_DIE = Reading(KIT, lambda kit: kit.hit_dice > 0)


class DndShortRest(ShortRest):
    @chain
    def mend(self, who: int) -> Moves:
        """Spend hit dice, one at a time, while at 0 or missing at least one die's greatest result."""
        dice = self.members[who].sheet.hit_dice
        if not (yield Look(who, _HAS_HIT_DIE)):
            return None
        if who in self.live:
            hp, most = yield Look(who, _HIT_POINTS)
            if hp == most or not (
                yield Consult(who, f"{{}} has {hp} of {most} hit points. Spend a hit die?", about=who)
            ):
                return None
        elif not (yield Look(who, Reading(BODY, _wants_hit_die, (dice.sides + dice.bonus,)))):
            return None
        points = yield RollDice(Throw(dice.one(), itself), (Thrower(who, "a hit die"),))
        yield Change(who, KIT, Kit.less_a_hit_die)
        yield Change(who, BODY, healed, (points,))
        yield Tell(events.SpentHitDie(who, max(0, points)))
        return self.mend(who)
