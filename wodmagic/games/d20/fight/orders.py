"""A turn that the game master directs: only the chosen actions are played, at the chosen targets."""

from __future__ import annotations

from copy import copy
from dataclasses import replace

from wodmagic.core.errors import WodmagicError
from wodmagic.fights.fight import STANDING, Order, Playable
from wodmagic.fights.moves import Call, Look, Moves, Pick, Reading, chain

from ..rules.actions import Action, Boon, Healing
from ..rules.state import KIT, Kit, of_body
from .acting import Acting, Doer, Turn
from .harm import REPEATING, S

_ALIVE = of_body(lambda body: not body.dead)


def _helps(action: Action) -> bool:
    return isinstance(action.effect, Healing | Boon)


def _name(action: Action) -> str:
    return action.name or ("Heal" if _helps(action) else "Attack")


def _first_aimed(action: Action) -> Action | None:
    """The action itself, or the first that it lists, which has a target other than its doer."""
    return next((each for each in action.with_members() if not (each.members or each.on_self)), None)


class Ordering(Acting[S]):
    helping = False  # whether `chosen` are to be helped or harmed. A list may do both, and the rest is the tactic's.
    reach: Reading = STANDING  # what a chosen target must be

    @chain
    def choices(self, who: int) -> Moves:
        repeating = yield Look(who, REPEATING)
        found = {}
        for action in self.sheet(who).all_actions:
            again = action.number in repeating
            if again or (action.timing != "reaction" and (yield self._affordable(who, action))):
                aimed = _first_aimed(action)
                several = bool(action.members) or action.targets > 1
                name = f"{_name(action)} again" if again else _name(action)
                found[action.number] = Playable(name, aimed is not None, several)
        return found

    @chain
    def _affordable(self, who: int, action: Action) -> Look:
        return Look(who, Reading(KIT, Kit.affords, tuple(each.cost for each in action.with_members() if each.cost)))

    @chain
    def as_ordered(self, actor: int) -> Moves:
        """How much fits in a turn is the game master's to say. What it costs is still paid."""
        turn = Turn()
        for order in self.orders[actor]:
            turn = yield self._obey(actor, order, turn._replace(over=False))
        return turn

    @chain
    def _obey(self, actor: int, order: Order, turn: Turn) -> Moves:
        name, action = self.members[actor].name, self.sheet(actor).all_actions[order.action]
        again = action.number in (yield Look(actor, REPEATING))
        if not (again or (yield self._affordable(actor, action))):
            raise WodmagicError(f"{name} has too few slots or uses left for {_name(action)}. Clear the actions.")
        fight, aimed = self, _first_aimed(action)
        if order.targets and aimed:
            fight = copy(self)
            fight.chosen, fight.helping = order.targets, _helps(aimed)
            someone_stands = (yield Pick(order.targets, (STANDING,))) is not None
            fight.reach = STANDING if action.members and someone_stands and not fight.helping else _ALIVE
            if action.targets > 1:
                action = replace(action, targets=max(action.targets, len(order.targets)))
            if (yield Pick(order.targets, (_ALIVE,))) is None:
                raise WodmagicError(f"All the targets of {_name(action)} are dead by then. Choose another.")
        elif not (yield self.has_target(actor, aimed or action)):
            raise WodmagicError(f"{_name(action)} would do nothing by the tactic. Choose its target, or clear it.")
        if again:
            return fight.do(actor, action, turn)
        if action.concentration:
            yield self.lose_concentration(actor)
        return fight.take(actor, action, turn)

    def _obeys(self, action: Action) -> bool:
        return bool(self.chosen) and not action.on_self and _helps(action) == self.helping

    def _side_reached(self, actor: int, action: Action) -> tuple[int, ...]:
        return self.chosen if self._obeys(action) else super()._side_reached(actor, action)

    def _picks(self, side: tuple[int, ...], action: Action) -> list[Pick]:
        return [Pick(side, (self.reach,))] if self._obeys(action) else super()._picks(side, action)

    def _target(self, doer: Doer, action: Action, *tests: Reading) -> Call:
        return self._next_chosen(tests) if self._obeys(action) else super()._target(doer, action, *tests)

    @chain
    def _next_chosen(self, tests: tuple[Reading, ...]) -> Pick:
        return Pick(self.chosen, (self.reach, *tests))

    def _unless_over(self, foes: tuple[int, ...], turn: Turn, fell: bool) -> Call:
        """The fall of all who were chosen does not end the turn."""
        return super()._unless_over(foes, turn, fell and not self.chosen)
