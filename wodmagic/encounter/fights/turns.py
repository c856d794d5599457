"""A D&D 5e or Pathfinder 2e fight: initiative, then one turn after another."""

from __future__ import annotations

from collections.abc import Sequence
from math import factorial, prod
from typing import Any

from ...core import limits
from ...core.blocks import DiceRow, Face
from ...core.formula import bounds
from ...core.path import Beat, Path
from ...core.steps import ROUNDS, Play, Step, Throw, Tick
from ...games import dnd5e, pf2e
from ...games.d20 import D20, Blow, natural_mark
from ..cast import replaced
from ..sheet import Sheet
from .fight import Ending, Fight, FightRule, Report, State, lot

TURNS = "turns"


class TurnsFight(Fight):
    pause = TURNS

    def __init__(self, rule: FightRule, first: Sequence[Sheet], second: Sequence[Sheet]) -> None:
        super().__init__(rule, first, second)
        for sheet in self.sheets:
            for key in "ac", "attack":
                if key not in sheet.entries:
                    raise sheet.missing(key)
        self.pathfinder = self.sheets[0].game == "pf2e"
        self.attacks: list[int] = [sheet.entries.get("attacks", 1) for sheet in self.sheets]
        self._attack = [sheet.entries["attack"]._replace(agile="agile" in sheet.entries) for sheet in self.sheets]
        self.bonuses = [sheet.number("init") or 0 for sheet in self.sheets]
        # Who goes first on equal initiative: PCs in 5e, NPCs in Pathfinder, then as listed.
        self.precedence = sorted(range(len(self.sheets)), key=lambda at: self.sheets[at].pc == self.pathfinder)

    def strike(self, fighter: int, target: int, earlier: int, dying: bool) -> Step:
        strike = pf2e.strike if self.pathfinder else dnd5e.strike
        return strike(self._attack[fighter], self.sheets[target].entries["ac"], earlier, dying)

    def opening(self, conditions: tuple[Any, ...]) -> Step:
        return Play(self._initiative(()), self._ordered, (conditions,))

    def _initiative(self, totals: tuple[int, ...], natural: int | None = None) -> Step:
        if natural is not None:
            totals += (natural + self.bonuses[len(totals)],)
        if len(totals) < len(self.sheets):
            return Throw(D20, self._initiative, (totals,))
        return tuple(sorted(self.precedence, key=totals.__getitem__, reverse=True))

    def _ordered(self, conditions: tuple[Any, ...], order: tuple[int, ...]) -> Step:
        return self.resumed(State(conditions, self.rule.within, (), order, len(order)))

    def resumed(self, state: State) -> Step:
        return Tick(TURNS, 1, self._between, (state,))

    def _next_turn(self, state: State, start: int) -> int | None:
        for turn in range(start, len(state.order)):
            condition = state.conditions[state.order[turn]]
            if condition.standing or condition.dying:
                return turn
        return None

    def up_next(self, state: State) -> int | None:
        turn = self._next_turn(state, state.turn)
        return state.order[self._next_turn(state, 0) or 0 if turn is None else turn]

    def round_over(self, state: State) -> bool:
        return self._next_turn(state, state.turn) is None

    def _between(self, state: State) -> Step:
        conditions, left, aims, order, turn = state
        if outcome := self.outcome(conditions):
            winners = self.sides[outcome == "defeat"] if outcome != "draw" else ()
            return self._rolling_on(
                outcome, replaced(conditions, ((at, conditions[at].stabilised()) for at in winners))
            )
        if (place := self._next_turn(state, turn)) is not None:
            return self._turn(State(conditions, left, aims, order, place))
        if left == 0:
            return Ending("undecided", conditions)
        first = State(conditions, left and left - 1, aims, order, self._next_turn(state, 0) or 0)
        return Tick(ROUNDS, 1, self._turn, (first,))

    def _turn(self, state: State) -> Step:
        fighter = state.order[state.turn]
        condition = state.conditions[fighter]
        if condition.dying:
            return Play(condition.struggle(), self._struggled, (state,))
        if condition.heals:
            for ally in self.allies(fighter):
                if state.conditions[ally].dying:
                    return Throw(self.sheets[fighter].entries["heal"], self._healed, (state, ally))
        return self._attacking(state, 0)

    def _over(self, state: State, *changes: tuple[int, Any]) -> Step:
        conditions = replaced(state.conditions, changes) if changes else state.conditions
        return self.resumed(State(conditions, state.rounds_left, state.aims, state.order, state.turn + 1))

    def _struggled(self, state: State, after: Any) -> Step:
        change = state.order[state.turn], after
        if after.standing:
            return self._turn(state._replace(conditions=replaced(state.conditions, [change])))
        return self._over(state, change)

    def _healed(self, state: State, ally: int, points: int) -> Step:
        healer = state.order[state.turn]
        return self._over(
            state, (ally, state.conditions[ally].healed(points)), (healer, used(state.conditions[healer]))
        )

    def _attacking(self, state: State, earlier: int) -> Step:
        fighter = state.order[state.turn]
        candidates = self.candidates(state, fighter) if earlier < self.attacks[fighter] else ()
        return lot(candidates, self._aimed, state, earlier) if candidates else self._over(state)

    def _aimed(self, state: State, earlier: int, target: int) -> Step:
        strike = self.strike(state.order[state.turn], target, earlier, bool(state.conditions[target].dying))
        return Play(strike, self._landed, (state, earlier, target))

    def _landed(self, state: State, earlier: int, target: int, blow: Blow) -> Step:
        conditions, left, aims, order, turn = state
        fighter, before = order[turn], conditions[target]
        after = before.hit(blow)
        if self.pathfinder and before.standing and not (after.standing or after.dead):
            others = [each for each in order if each != target]
            turn = others.index(fighter) + 1
            order = (*others[: turn - 1], target, *others[turn - 1 :])
        conditions = (*conditions[:target], after, *conditions[target + 1 :])
        if earlier + 1 == self.attacks[fighter]:
            return self.resumed(State(conditions, left, aims, order, turn + 1))
        return self._attacking(State(conditions, left, aims, order, turn), earlier + 1)

    def _rolling_on(self, outcome: str, conditions: tuple[Any, ...]) -> Step:
        """The losers' dying roll on, unaided, to their end."""
        for fighter, condition in enumerate(conditions):
            if condition.dying:
                return Play(condition.struggle(), self._rolled_on, (outcome, conditions, fighter))
        return Ending(outcome, conditions)

    def _rolled_on(self, outcome: str, conditions: tuple[Any, ...], fighter: int, after: Any) -> Step:
        return self._rolling_on(outcome, replaced(conditions, [(fighter, after)]))

    def work(self, conditions: tuple[Any, ...]) -> float:
        fighters = len(conditions)
        if fighters > 3:
            return float("inf")
        dying = 7 if fighters > 2 else 1
        states = prod((each.hp + dying * (not each.npc)) * (1 + each.heals * (fighters > 2)) for each in conditions)
        spans = [bounds(attack.damage) for attack in self._attack]
        blows = sum(min(2 * (high - low), 200) + 4 for low, high in spans) * max(self.attacks)
        orders = factorial(fighters)
        return float(states * blows * orders * 4.5 * min(self.rule.within or 1, 200) ** 0.6)

    def least_turns(self) -> float:
        """The fewest turns that it can take, were every blow the greatest critical."""

        def rounds(fighter: int) -> float:
            most = sum(
                2 * max(1, bounds(self._attack[foe].damage)[1]) * self.attacks[foe] for foe in self.foes(fighter)
            )
            return float(sum(self.sheets[ally].condition.hp for ally in self.allies(fighter)) / most)

        return len(self.sheets) * min(rounds(0), rounds(self.split), self.rule.within or limits.WITHIN)

    def reports(self, path: Path) -> list[Report]:
        told = {
            self._ordered: self._told_order,
            self._struggled: self._told_struggle,
            self._rolled_on: self._told_struggle,
            self._healed: self._told_healing,
            self._landed: self._told_attack,
        }
        reports = []
        for beat in path.beats:
            if beat.then in told:
                dice = [path.dice[place] for place in beat.places]
                text, outcome = told[beat.then](beat)
                judged = beat.then == self._landed
                marks = [natural_mark(die, beat.result.hit) if judged and not die.who else "" for die in dice]
                reports.append(Report(text, outcome, dice, [DiceRow(list(map(Face, dice, marks)))]))
        return reports

    def _told_order(self, beat: Beat) -> tuple[str, Any]:
        return "Initiative: " + ", ".join(map(self.name, beat.result)), "done"

    def _told_struggle(self, beat: Beat) -> tuple[str, Any]:
        fighter = beat.args[2] if beat.then == self._rolled_on else beat.args[0].order[beat.args[0].turn]
        after = beat.result
        check = "recovery check" if self.pathfinder else "death save"
        counts = (
            f"dying {after.dying}" if self.pathfinder else f"successes {after.successes}, failures {after.failures}"
        )
        status = after.status or "revived"
        return f"{self.name(fighter)} makes a {check}: {counts if after.dying else status}", status

    def _told_healing(self, beat: Beat) -> tuple[str, Any]:
        state, ally = beat.args
        return f"{self.name(state.order[state.turn])} heals {self.name(ally)} for {max(0, beat.result)}", beat.result

    def _told_attack(self, beat: Beat) -> tuple[str, Any]:
        (state, _, target), blow = beat.args, beat.result
        fighter, after = self.name(state.order[state.turn]), state.conditions[target].hit(blow)
        if not blow.hit:
            return f"{fighter} misses {self.name(target)}", "miss"
        text = f"{fighter} {'critically ' * blow.critical}hits {self.name(target)} for {blow.damage}"
        return f"{text}: {after.status or f'{after.hp} left'}", "critical" if blow.critical else "hit"


def used(healer: Any) -> Any:
    """After one use of `heal`."""
    return healer._replace(heals=healer.heals - 1)
