"""Taking an action in a d20 fight: whether it is usable, whom it reaches, and what it does."""

from __future__ import annotations

from operator import not_
from typing import Any, NamedTuple

from wodmagic.core.rules.steps import Throw, itself
from wodmagic.fights.fight import BODY, LEFT, STANDING
from wodmagic.fights.moves import (
    Aside,
    Call,
    Change,
    HowMany,
    Look,
    Moves,
    Pick,
    Reading,
    RollDice,
    Tell,
    Thrower,
    chain,
    shared_chain,
)

from ..rules.actions import Action, ActionList, Attack, Boon, Harm, Healing
from ..rules.blows import Strike, amounts, striking
from ..rules.state import KIT, STANCE, Bearing, Body, Kit, Stance, of_body, of_stance
from ..sheet.sheet import D20Sheet
from . import events
from .harm import BEARING, REPEATING, S
from .reactions import Reacting

MARK = 3
DYING = of_body(lambda body: bool(body.dying))
_HURT = of_body(lambda body: 2 * body.hp <= body.max_hp)
_WOUNDED = of_body(lambda body: body.hp < body.max_hp)
_AT_ZERO = of_body(lambda body: not body.standing and not body.dead)
_AT_ZERO_OR_HURT = of_body(lambda body: 2 * body.hp <= body.max_hp and not body.dead)
_REACTED = of_stance(lambda stance: stance.reacted)
_MARKED, _UNMARKED = Reading(MARK, bool), Reading(MARK, not_)


def healed(body: Body, points: int) -> Body:
    return body.healed(points)


def _marked(_was: bool, marked: bool) -> bool:
    return marked


def _of(action: Action) -> str:
    return f" of {action.name}" if action.name else ""


class Turn(NamedTuple):
    """What has been done this turn, as far as it bears on the rest."""

    over: bool = False  # no foe stands
    slot_spent: bool = False
    sneaked: bool = False
    attacks: int = 0
    once: frozenset[int] = frozenset()  # the actions taken that can be taken only once


class Doer(NamedTuple):
    """Who takes an action, by no more than bears on it. So copies of a creature do the same."""

    place: Aside
    sheet: D20Sheet
    side: tuple[int, ...]  # whom the action may reach
    bearing: Bearing = Bearing()
    backed: bool = False  # an ally stands
    holder: int | None = None  # its place, if what it gives rests on its concentration
    aim: int | None = None
    spared: tuple[int, ...] = ()  # the foes on whom it will not waste the action


class Swing(NamedTuple):
    """An attack about to be rolled."""

    doer: Doer
    action: Action
    attack: Attack
    target: D20Sheet
    theirs: Bearing
    turn: Turn


class Acting(Reacting[S]):
    # Each game's own

    def strike(self, swing: Swing) -> Strike:
        raise NotImplementedError

    def after_attack(self, sheet: D20Sheet, turn: Turn, hit: bool) -> Turn:
        raise NotImplementedError

    def allowed(self, action: Action, turn: Turn) -> bool:
        """Whether what was done this turn leaves room for it."""
        raise NotImplementedError

    def after_paying(self, action: Action, turn: Turn) -> Turn:
        raise NotImplementedError

    def dc_change(self, bearing: Bearing) -> int:
        return 0

    # Choosing

    @chain
    def first_usable(self, actor: int, actions: tuple[Action, ...], turn: Turn) -> Moves:
        """The one tactic."""
        for action in actions:
            if not (self.allowed(action, turn) and (yield self.usable(actor, action))):
                continue
            immune = self._immune_to(actor, action)
            if not immune or (yield self._would_hurt(actor, action, immune)):
                return action
        return self._on_another(actor, actions, turn)

    def _immune_to(self, actor: int, action: Action) -> tuple[int, ...]:
        """The foes whom this action cannot hurt, unless its doer takes no notice."""
        sheet = self.sheet(actor)
        if not sheet.avoids_the_immune:
            return ()
        return tuple(foe for foe in self.foes(actor) if sheet.cannot_hurt(action, self.sheet(foe)))

    def _anyone_but(self, actor: int, immune: tuple[int, ...]) -> Call:
        return self._any_stands(tuple(foe for foe in self.foes(actor) if foe not in immune))

    @chain
    def _would_hurt(self, actor: int, action: Action, immune: tuple[int, ...]) -> Moves:
        """Whether it would hurt its target. An area or a random pick needs only one foe whom it can hurt."""
        first = next(each for each in action.with_members() if each.damage())
        if first.targets > 1 or (yield self.spreads()):
            return self._anyone_but(actor, immune)
        doer = Doer(Aside(actor), self.sheet(actor), self.foes(actor), aim=self.aims.get(actor))
        return (yield self._target(doer, first)) not in immune

    @chain
    def _on_another(self, actor: int, actions: tuple[Action, ...], turn: Turn) -> Moves:
        """With nothing that can hurt its target, it takes the first action that can hurt another foe."""
        for action in actions:
            immune = self._immune_to(actor, action) if self.allowed(action, turn) else ()
            if immune and (yield self.usable(actor, action)) and (yield self._anyone_but(actor, immune)):
                return action
        return None

    @chain
    def usable(self, actor: int, action: Action) -> Moves:
        every = action.with_members()
        costs = tuple(each.cost for each in every if each.cost)
        if costs and not (yield Look(actor, Reading(KIT, Kit.affords, costs))):
            return False
        for each in {each.number: each for each in every}.values():
            if not (yield self._timely(actor, each)) or not (yield self.has_target(actor, each)):
                return False
        return True

    @chain
    def _timely(self, actor: int, action: Action) -> Moves:
        reaches_others = isinstance(action.effect, Healing) and not action.on_self
        if action.when_hurt and not reaches_others and not (yield Look(actor, _HURT)):
            return False
        if action.when_foes > 1 and (yield HowMany(self.foes(actor), STANDING)) < action.when_foes:
            return False
        if action.repeats and action.number in (yield Look(actor, REPEATING)):
            return False
        return not (action.concentration and (yield self.concentrating(actor)))

    @chain
    def has_target(self, actor: int, action: Action) -> Moves:
        """While a turn goes on a foe stands, so whatever deals damage has one."""
        effect = action.effect
        if isinstance(effect, Healing | Boon) or (isinstance(effect, Harm) and not effect.damage):
            for pick in self._picks(self._side_reached(actor, action), action):
                if (yield pick._replace(rank=None, random=False)) is not None:
                    return True
            return False
        return True

    # Targets

    def _side_reached(self, actor: int, action: Action) -> tuple[int, ...]:
        if action.on_self:
            return (actor,)
        return self.allies(actor) if isinstance(action.effect, Healing | Boon) else self.foes(actor)

    def _picks(self, side: tuple[int, ...], action: Action) -> list[Pick]:
        """For anything but an attack: where to look for a target."""
        effect = action.effect
        if isinstance(effect, Boon):
            lacking = tuple(ally for ally in side if not self.sheet(ally).always_has(action.name))
            return [Pick(lacking, (STANDING, Reading(STANCE, Stance.lacks_boon, (action.name,))))]
        if isinstance(effect, Healing):
            if action.on_self:
                return [Pick(side, (_WOUNDED,))]
            if action.when_hurt:
                return [Pick(side, (_AT_ZERO_OR_HURT,), LEFT)]
            return [Pick(side, (DYING if effect.only_dying else _AT_ZERO,))]
        assert isinstance(effect, Harm)
        if effect.damage:
            return [self.by_tactic(side, STANDING)]
        # Those who are immune to some of several conditions come after those who are immune to none.
        open_to: dict[tuple[str, ...], list[int]] = {}
        for foe in side:
            keys = tuple(each.key for each in effect.conditions if not self.sheet(foe).is_immune(each))
            open_to.setdefault(keys, []).append(foe)
        return [
            self.by_tactic(tuple(open_to[keys]), STANDING, Reading(STANCE, Stance.lacks_any, (keys,)))
            for keys in sorted(filter(None, open_to), key=len, reverse=True)
        ]

    @chain
    def _target(self, doer: Doer, action: Action, *tests: Reading) -> Moves:
        if isinstance(action.effect, Attack):
            return self._victim(doer, action.ranged, tests)
        side = tuple(each for each in doer.side if each not in doer.spared or each == doer.aim)
        for pick in self._picks(side, action):
            target = yield self.by_aim(doer.aim, pick._replace(tests=pick.tests + tests))
            if target is not None:
                return target
        return None

    @chain
    def _victim(self, doer: Doer, ranged: bool, tests: tuple[Reading, ...]) -> Moves:
        reach = doer.side
        if doer.aim in reach and (yield Pick((doer.aim,), (STANDING, *tests))) is not None:
            return doer.aim
        front = tuple(foe for foe in reach if not self.sheet(foe).backline)
        if not ranged and front != reach and (yield self._any_stands(front)):
            reach = front
        unspared = tuple(foe for foe in reach if foe not in doer.spared)
        if unspared != reach and (yield self._any_stands(unspared)):
            reach = unspared
        if doer.sheet.ruthless:
            fallen = yield self.by_tactic(reach, DYING, *tests)
            if fallen is not None:
                return fallen
        return self.by_tactic(reach, STANDING, *tests)

    @chain
    def _mark(self, doer: Doer, action: Action, wanted: int) -> Moves:
        """Pick several targets at once. It returns whether it found one."""
        target = yield self._target(doer, action, _UNMARKED)
        if target is None:
            return False
        yield Change(target, MARK, _marked, (True,))
        return self._mark_more(doer, action, wanted - 1)

    @chain
    def _mark_more(self, doer: Doer, action: Action, wanted: int) -> Moves:
        if wanted:
            yield self._mark(doer, action, wanted)
        return True

    @chain
    def _each_marked(self, doer: Doer, action: Action, rolled: Any, turn: Turn) -> Moves:
        target = yield Pick(doer.side, (_MARKED,))
        if target is None:
            return turn
        yield Change(target, MARK, _marked, (False,))
        return self._each_marked(doer, action, rolled, (yield self._affect(doer, action, target, rolled, turn)))

    # Doing

    @chain
    def take(self, actor: int, action: Action, turn: Turn) -> Moves:
        """Pay for a usable action and do it. It returns the turn."""
        if action.cost:
            yield Change(actor, KIT, Kit.pay, (action.cost,))
        if action.repeats:
            yield Change(actor, STANCE, Stance.repeating_too, (action.number,))
        return self.do(actor, action, self.after_paying(action, turn))

    @chain
    def do(self, actor: int, action: Action, turn: Turn) -> Moves:
        sheet = self.sheet(actor)
        if isinstance(action.effect, ActionList):
            if action.name:
                yield Tell(events.Used(actor, action))
            return self._in_order(actor, action.members, turn)
        holder = actor if action.held else None
        doer = Doer(Aside(actor), sheet, self._side_reached(actor, action), holder=holder, aim=self.aims.get(actor))
        if isinstance(action.effect, Attack | Harm):
            doer = doer._replace(bearing=(yield Look(actor, BEARING)))
        if isinstance(action.effect, Attack) and (sheet.pack_tactics or sheet.sneak_attack):
            others = tuple(ally for ally in self.allies(actor) if ally != actor)
            doer = doer._replace(backed=(yield self._any_stands(others)))
        if (immune := self._immune_to(actor, action)) and (yield self._anyone_but(actor, immune)):
            doer = doer._replace(spared=immune)
        return self._carry_out(doer, action, turn)

    @shared_chain
    def _carry_out(self, doer: Doer, action: Action, turn: Turn) -> Moves:
        if action.targets > 1:
            if not (yield self._mark(doer, action, min(action.targets, len(doer.side)))):
                return turn
            return self._each_marked(doer, action, (yield self._rolled_once(doer, action)), turn)
        target = yield self._target(doer, action)
        if target is None:
            return turn
        return self._affect(doer, action, target, (yield self._rolled_once(doer, action)), turn)

    @chain
    def _in_order(self, actor: int, actions: tuple[Action, ...], turn: Turn) -> Moves:
        if not actions or turn.over:
            return turn
        if (yield self.has_target(actor, actions[0])):
            turn = yield self.take(actor, actions[0], turn)
        return self._in_order(actor, actions[1:], turn)

    @chain
    def _rolled_once(self, doer: Doer, action: Action) -> Moves:
        """Damage and healing are rolled once for all targets."""
        effect = action.effect
        if isinstance(effect, Healing):
            return RollDice(Throw(effect.dice, itself), (Thrower(doer.place, action.name or "healing"),))
        if not isinstance(effect, Harm):
            return None
        by = Thrower(doer.place, f"the damage{_of(action)}")
        rolled = yield RollDice(amounts(tuple(damage.dice for damage in effect.damage)), (by,), held=True)
        yield doer.place.tell(events.Used, action, rolled)
        return rolled

    @chain
    def _affect(self, doer: Doer, action: Action, target: int, rolled: Any, turn: Turn) -> Moves:
        effect = action.effect
        if isinstance(effect, Attack):
            hit, fell = yield self._attack(doer, action, target, turn)
            return self._unless_over(doer.side, self.after_attack(doer.sheet, turn, hit), fell)
        if isinstance(effect, Harm):
            fell = yield self.befall(target, self.dealt_by(doer, action, effect), rolled)
            return self._unless_over(doer.side, turn, fell)
        if isinstance(effect, Healing):
            yield Change(target, BODY, healed, (rolled,))
            yield doer.place.tell(events.Healed, action, target, max(0, rolled))
        elif isinstance(effect, Boon):
            boon = effect._replace(name=action.name, holder=doer.holder)
            yield Change(target, STANCE, Stance.with_boon, (boon,))
            yield doer.place.tell(events.Blessed, target, boon)
        return turn

    def dealt_by(self, doer: Doer, action: Action, harm: Harm) -> Harm:
        save = harm.save
        if save:
            save = save._replace(dc=save.dc + self.dc_change(doer.bearing), magic=action.spell or action.slot > 0)
        conditions = [each._replace(save=save if each.save else None, holder=doer.holder) for each in harm.conditions]
        return harm._replace(save=save, damage=doer.sheet.dealt_with(action, harm.damage), conditions=tuple(conditions))

    @chain
    def _unless_over(self, foes: tuple[int, ...], turn: Turn, fell: bool) -> Moves:
        return Turn(over=True) if fell and not (yield self._any_stands(foes)) else turn

    @chain
    def _attack(self, doer: Doer, action: Action, target: int, turn: Turn) -> Moves:
        """It returns whether it hit, and whether the target fell."""
        blow = yield self._swing(doer, action, target, turn)
        if blow.guard is not None:
            yield self.react(target, self.sheet(target).all_actions[blow.guard])
        fate = (yield self.hurt(target, blow)) if blow.hit else ""
        yield doer.place.tell(events.Attacked, action, target, blow)
        if not blow.hit:
            return False, False
        critical = blow.critical and any(each.damage for rider in action.harms() for each in rider.conditions)
        return self._after_hit(doer, action, target, self.after_blow(target, blow, fate), fate == "stands", critical)

    @chain
    def _swing(self, doer: Doer, action: Action, target: int, turn: Turn) -> Moves:
        assert isinstance(action.effect, Attack)
        theirs = yield Look(target, BEARING)
        dying = (doer.sheet.ruthless or bool(self.chosen)) and (yield Look(target, DYING))
        guards = () if dying or theirs.has(*self.helpless) else (yield self._guards(target))
        swing = Swing(doer, action, action.effect, self.sheet(target), theirs.knocked_out() if dying else theirs, turn)
        strike = self.strike(swing)._replace(guards=guards)
        by = (
            Thrower(doer.place, f"{action.name or 'an attack'} on {{}}, AC {strike.ac}", target),
            Thrower(doer.place, f"the damage{_of(action)} to {{}}", target, "damage"),
        )
        if guards and target in self.live:
            return self.swing_at_a_player(doer.place, target, strike, by)
        return RollDice(striking(strike), by)

    @chain
    def _any_stands(self, among: tuple[int, ...]) -> Moves:
        return (yield Pick(among, (STANDING,))) is not None

    @chain
    def _guards(self, who: int) -> Moves:
        reactions = self.sheet(who).timed("reaction")
        if not reactions or (yield Look(who, _REACTED)):
            return ()
        ready = []
        for reaction in reactions:
            if (yield self.usable(who, reaction)):
                ready.append((reaction.number, reaction.effect))
        return tuple(ready)

    @chain
    def _after_hit(
        self, doer: Doer, action: Action, target: int, after_blow: Call, stands: bool, critical: bool
    ) -> Moves:
        fell = yield after_blow
        if not stands:
            return True, fell
        for rider in action.harms():
            harm = self.after_critical_hit(self.sheet(target), rider) if critical else rider
            fell = fell or (yield self._ride(doer.place, target, self.dealt_by(doer, action, harm)))
        return True, fell

    @chain
    def _ride(self, attacker: Aside, target: int, rider: Harm) -> Moves:
        if not rider.damage and all(map(self.sheet(target).is_immune, rider.conditions)):
            return False
        by = Thrower(attacker, "the further damage to {}", target)
        rolled = yield RollDice(amounts(tuple(damage.dice for damage in rider.damage)), (by,))
        return self.befall(target, rider, rolled)
