"""A turn of a d20 fight, from start to end, and what follows the last one."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from operator import methodcaller
from typing import ClassVar

from wodmagic.core.characters.game import Member
from wodmagic.core.errors import WodmagicError
from wodmagic.core.rules.formula import Handful, added
from wodmagic.core.rules.rule import Rule
from wodmagic.core.rules.steps import Throw, itself
from wodmagic.fights.fight import BODY, FightRule, Passed
from wodmagic.fights.moves import Call, Change, Initiative, Look, Moves, Reading, RollDice, Tell, Thrower, chain
from wodmagic.syntax.phrases.options import read_number
from wodmagic.syntax.tokens import Cursor

from ..rules.actions import Action, Condition, Damage, Harm, Save, Timing
from ..rules.blows import Blow, dealing
from ..rules.check import D20, DyingRolls
from ..rules.effects import Heals, Takes
from ..rules.state import KIT, STANCE, Bearing, Body, Creature, Kit, Stance, of_body, of_stance
from . import events
from .acting import Turn, healed
from .harm import BEARING, PASSED, REPEATING, S
from .orders import Ordering
from .preference import preferred
from .worth import Appraisal

_D6 = Handful(1, range(1, 7))


def _life(body: Body) -> str:
    if body.standing:
        return "standing"
    if body.dying:
        return "dying"
    return "dead" if body.dead else "stable"


_LIFE = of_body(_life)
_DYING_ROLL = of_body(lambda body: body.dying_roll())
_SEARED = of_stance(lambda stance: stance.seared)
_LINGERING = of_stance(lambda stance: bool(stance.lingering()))
_AILING = of_stance(lambda stance: bool(stance.conditions))
_CONDITIONS = of_stance(lambda stance: tuple(each.named for each in stance.conditions))
_SAVE_ENDS = of_stance(lambda stance: tuple((each.key, each.save) for each in stance.conditions if each.save))
_stabilised = methodcaller("stabilised")


def _after_dying_roll(body: Body, result: object) -> Body:
    return body.after_dying_roll(result)


def _stands(_before: Body, after: Body) -> bool:
    return after.standing


def _regenerated(body: Body, points: int) -> Body:
    return body.healed(points) if body.standing else body


def _gained(before: Body, after: Body) -> int:
    return after.hp - before.hp


def _reaches(least: int, face: int) -> bool:
    return face >= least


class D20Fight(Ordering[S]):
    pcs_win_ties: ClassVar[bool]  # in initiative
    dying_roll: ClassVar[str]  # its name
    given_otherwise: ClassVar[
        Mapping[str, str]
    ] = {}  # conditions that have controls of their own, and how to use those

    def __init__(self, rule: FightRule, first: Sequence[Member], second: Sequence[Member]) -> None:
        super().__init__(rule, first, second)
        self._preferred: dict[object, tuple[Action, ...]] = {}
        for member in self.members:
            if "ac" not in member.sheet.given:
                raise member.missing("ac")
            if not member.sheet.armed:
                raise member.missing("attack")

    # Each game's own

    def act(self, actor: int, bearing: Bearing, turn: Turn) -> Call:
        """The turn's own actions. It returns the turn."""
        raise NotImplementedError

    @staticmethod
    def at_turn_start(stance: Stance) -> Stance:
        return stance.at_turn_start()

    @staticmethod
    def at_turn_end(stance: Stance) -> Stance:
        return stance.at_turn_end()

    @chain
    def lingering_damage(self, who: int) -> bool:
        """It returns whether the creature fell."""
        return False

    # A turn

    def initiative(self) -> Initiative:
        steps = tuple(Throw(added([D20, member.sheet.initiative]), itself) for member in self.members)
        precedence = sorted(self.everyone, key=lambda who: self.members[who].pc != self.pcs_win_ties)
        return Initiative(steps, tuple(precedence))

    def to_try(self, actor: int, timing: Timing) -> tuple[Action, ...]:
        """Its actions of this timing, in the order that it prefers against these foes."""
        sheet, allies, foes = self.sheet(actor), self.allies(actor), self.foes(actor)
        key = sheet, timing, allies, foes
        if key not in self._preferred:
            appraisal = Appraisal(self, sheet, list(map(self.sheet, allies)), list(map(self.sheet, foes)))
            self._preferred[key] = preferred(sheet.timed(timing), appraisal)
        return self._preferred[key]

    def takes_turn(self, state: Creature) -> bool:
        return bool(state.standing or state.body.dying or (state.stance.lingering() and not state.dead))

    def lingering(self, states: Sequence[Creature]) -> list[int]:
        beaten = [side for side in self.sides if not any(states[who].standing for who in side)]
        return [who for side in beaten for who in side if self.takes_turn(states[who])]

    @chain
    def anyone_lingers(self, beaten: tuple[int, ...]) -> Moves:
        for who in self.live.intersection(beaten):
            life = yield Look(who, _LIFE)
            if life == "dying" or (life == "stable" and (yield Look(who, _LINGERING))):
                return True
        return False

    @chain
    def turn(self, actor: int) -> Moves:
        life = yield Look(actor, _LIFE)
        if life == "dead":
            return False
        if life == "stable":
            return self._end_turn(actor)
        if life == "dying" and actor in self.rolled:
            yield Tell(Passed(actor))
            return self._begin(actor, False)
        if life == "dying":
            return self._begin(actor, (yield self._dying_roll(actor)))
        return self._begin(actor, True)

    def ordered_turn(self, actor: int) -> Call:
        return self.turn(actor)

    @chain
    def _begin(self, actor: int, standing: bool) -> Moves:
        yield self._upkeep(actor)
        if not standing:
            return self._end_turn(actor)
        return (yield self._act(actor)) or self._end_turn(actor)

    @chain
    def _dying_roll(self, who: int) -> Moves:
        """It returns whether the creature is back on its feet."""
        result = yield RollDice((yield Look(who, _DYING_ROLL)), (Thrower(who, f"a {self.dying_roll}"),))
        standing = yield self.perilous(Change(who, BODY, _after_dying_roll, (result,), _stands))
        yield Tell(events.DyingRoll(who))
        return standing

    @chain
    def _upkeep(self, who: int) -> Moves:
        sheet = self.sheet(who)
        seared = bool(sheet.regeneration.unless) and (yield Look(who, _SEARED))
        yield self.ending_some(Change(who, STANCE, self.at_turn_start))
        if sheet.regeneration.points:
            yield self._regenerate(who, seared)
        for action in sheet.all_actions:
            if action.recharge:
                yield self._recharge(who, action)

    @chain
    def _regenerate(self, who: int, seared: bool) -> Moves:
        points = 0
        if not seared:
            points = yield Change(who, BODY, _regenerated, (self.sheet(who).regeneration.points,), _gained)
        if seared or points:
            yield Tell(events.Regenerated(who, points))

    @chain
    def _recharge(self, who: int, action: Action) -> Moves:
        if (yield Look(who, Reading(KIT, Kit.has_used, (action.number,)))):
            by = Thrower(who, f"a roll to recharge {action.name}")
            back = yield RollDice(Throw(_D6, _reaches, (action.recharge,)), (by,))
            if back:
                yield Change(who, KIT, Kit.regained, (action.number,))
            yield Tell(events.Recharged(who, action, back))

    @chain
    def _act(self, actor: int) -> Moves:
        """It returns whether no foe stands."""
        bearing = yield Look(actor, BEARING)
        if bearing.has(*self.helpless):
            yield Tell(events.Idled(actor, able=False))
            return False
        if actor in self.orders:
            if self.orders[actor]:
                yield self.as_ordered(actor)
            else:
                yield Tell(Passed(actor))
            return False
        turn = yield self._unprompted(actor)
        if not turn.over:
            turn = yield self.act(actor, Bearing(bearing.conditions), turn)
        return turn.over

    @chain
    def _unprompted(self, actor: int) -> Moves:
        """What repeats, then each usable free action."""
        sheet, turn = self.sheet(actor), Turn()
        for number in (yield Look(actor, REPEATING)):
            if not turn.over:
                turn = yield self.do(actor, sheet.all_actions[number], turn)
        return self._free_actions(actor, sheet.timed("free action"), turn)

    @chain
    def _free_actions(self, actor: int, actions: tuple[Action, ...], turn: Turn) -> Moves:
        if not actions or turn.over:
            return turn
        if (yield self.first_usable(actor, actions[:1], turn)):
            turn = yield self.take(actor, actions[0], turn)
        return self._free_actions(actor, actions[1:], turn)

    @chain
    def _end_turn(self, who: int) -> Moves:
        """It returns whether the creature fell."""
        if not (yield Look(who, _AILING)) or (yield Look(who, _LIFE)) == "dead":
            return False
        fell = yield self.lingering_damage(who)
        for key, save in (yield Look(who, _SAVE_ENDS)):
            yield self._shake_off(who, key, save)
        yield self.ending_some(Change(who, STANCE, self.at_turn_end))
        return fell

    @chain
    def _shake_off(self, who: int, key: str, save: Save) -> Moves:
        ended = (yield self.saving_throw(who, save)) in PASSED
        if ended:
            yield Change(who, STANCE, Stance.without, (key,))
        yield Tell(events.ShookOff(who, key, save.ability, ended))

    @chain
    def suffer(self, who: int, damage: Damage, critical: bool) -> Moves:
        """Roll damage that nothing but resistances can lessen. Its answer is the Blow."""
        part = self.part(self.sheet(who), (yield Look(who, BEARING)), damage)
        return RollDice(dealing((part,), Blow(critical=critical)), ())

    # Beside the turns

    def intervention(self, who: int, rule: Rule) -> Call | None:
        if isinstance(rule, Heals):
            return self._given_healing(who, rule)
        if self.is_that_roll(rule):
            return self._dying_roll(who)
        return self._given_damage(who, rule) if isinstance(rule, Takes) and not rule.persistent else None

    def owes_a_roll(self, state: Creature) -> bool:
        return bool(state.body.dying)

    def is_that_roll(self, rule: Rule) -> bool:
        return isinstance(rule, DyingRolls)

    def conditions_of(self, state: Creature) -> list[str]:
        return [each.named for each in state.stance.conditions if not each.damage]

    def condition_named(self, typed: str) -> str:
        cursor, grammar = Cursor(typed), self.members[0].game.lines
        for word, advice in self.given_otherwise.items():
            if cursor.peek().key == word:
                raise WodmagicError(advice)
        name: str | None = cursor.match(grammar.conditions)
        if name is None:
            return ""
        if name not in grammar.valued:
            named = name
        elif cursor.done:
            named = f"{name} 1"
        else:
            named = f"{name} {read_number(cursor, name, 1, 10)}"
        if not cursor.done:
            raise WodmagicError(f"The rules play `{named}`, and it takes no more words. Type only that.")
        return named

    @chain
    def toggling(self, who: int, condition: str) -> Moves:
        name, value = condition, "0"
        if condition[-1].isdigit():
            name, _, value = condition.rpartition(" ")
        if condition in (yield Look(who, _CONDITIONS)):
            return self.ending_some(Change(who, STANCE, Stance.without, (name,)))
        yield Change(who, STANCE, Stance.without, (name,))  # the game master's value replaces a higher one too
        new = Condition(name, int(value))
        if (yield Look(who, _LIFE)) == "standing" or self.sheet(who).is_immune(new):
            return self.befall(who, Harm(conditions=(new,)), ())
        yield Change(who, STANCE, Stance.with_condition, (new,))
        return Tell(events.Harmed(who, Harm(conditions=(new,)), None, 0, (new.named,)))

    @chain
    def _given_healing(self, who: int, rule: Heals) -> Moves:
        points = yield RollDice(Throw(rule.amount, itself), ())
        yield Change(who, BODY, healed, (points,))
        yield Tell(events.Restored(who))

    @chain
    def _given_damage(self, who: int, rule: Takes) -> Moves:
        blow = yield self.suffer(who, rule.damage, rule.crit)
        fate = yield self.hurt(who, blow)
        yield Tell(events.Given(who, blow.damage))
        return self.after_blow(who, blow, fate)

    @chain
    def ending(self, outcome: str) -> Moves:
        """The winners' dying are stabilised, and the losers' roll on, unaided, to their end."""
        winners = {"victory": self.sides[0], "defeat": self.sides[1]}.get(outcome, ())
        for who in self.everyone:
            if who in winners:
                yield self._tend(who)
            elif outcome != "undecided":
                yield self._roll_on(who)
            yield Change(who, STANCE, Stance.cleared)
            recharging = tuple(action.number for action in self.sheet(who).all_actions if action.recharge)
            yield Change(who, KIT, Kit.regained, recharging)
        return outcome

    @chain
    def _tend(self, who: int) -> Moves:
        if (yield Look(who, _LIFE)) == "dying":
            yield Change(who, BODY, _stabilised)
            yield Tell(events.Stabilised(who))

    @chain
    def _roll_on(self, who: int) -> Moves:
        life = yield Look(who, _LIFE)
        if life == "dying":
            yield self._dying_roll(who)
        elif life != "stable" or not (yield Look(who, _LINGERING)):
            return None
        yield self._end_turn(who)
        return self._roll_on(who)
