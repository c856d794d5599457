"""Reactions to a hit: paying for one, and letting a player choose."""

from __future__ import annotations

from wodmagic.fights.moves import Aside, Change, Consult, Moves, RollDice, Thrower, chain

from ..rules.actions import Action, Boon, Guard
from ..rules.blows import Blow, Strike, landing, softened, trying, turns
from ..rules.state import KIT, STANCE, Kit, Stance
from .harm import Harming, S


class Reacting(Harming[S]):
    @chain
    def react(self, who: int, reaction: Action) -> Moves:
        guard = reaction.effect
        assert isinstance(guard, Guard)
        yield Change(who, STANCE, Stance.after_reacting)
        if reaction.cost:
            yield Change(who, KIT, Kit.pay, (reaction.cost,))
        if guard.rounds:
            yield Change(who, STANCE, Stance.with_boon, (Boon(reaction.name, ac=guard.amount, rounds=guard.rounds),))

    @chain
    def swing_at_a_player(self, attacker: Aside, target: int, strike: Strike, by: tuple[Thrower, ...]) -> Moves:
        """A reaction that raises AC is offered if it would turn the hit, or lasts. Others wait for the damage."""
        tried = yield RollDice(trying(strike.luck, strike.bonus, strike.ac, strike.judge), by)
        if tried.outcome == "miss":
            return Blow(hit=False)
        hits = f"{{}} {'critically hits' if tried.outcome == 'critical' else 'hits'} {self.members[target].name}"
        turning = [number for number, guard in strike.guards if turns(strike, tried, guard)]
        lasting = [number for number, guard in strike.guards if guard.kind == "ac" and guard.rounds]
        said = f"{hits} with {tried.total}" + ("" if turning else ", too high to turn")
        taken = yield self._reaction_among(turning or lasting, attacker, target, said)
        if taken in turning:
            return Blow(hit=False, guard=taken)
        blow = yield RollDice(landing(strike, tried.outcome), by)
        if taken is not None:
            return blow._replace(guard=taken)
        softening = {number: guard for number, guard in strike.guards if guard.kind != "ac" and blow.damage}
        taken = yield self._reaction_among(list(softening), attacker, target, f"{hits} for {blow.damage}")
        return blow if taken is None else softened(taken, softening[taken], blow)

    @chain
    def _reaction_among(self, numbers: list[int], attacker: Aside, target: int, said: str) -> Moves:
        """It returns the number of the one that the player takes, or None."""
        names = tuple(self.sheet(target).all_actions[number].name or "A reaction" for number in numbers)
        option = (yield Consult(target, f"{said}. {' or '.join(names)}?", names, attacker)) if names else 0
        return numbers[option - 1] if option else None
