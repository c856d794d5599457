"""A 5th edition fight: everyone picks a target, all roll, and all damage lands at the round's end."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import fields, replace
from functools import lru_cache
from math import prod
from typing import Any, NamedTuple

from ...core.fields import Term, total
from ...core.path import Path
from ...core.steps import ROUNDS, Play, Step, Tick
from ...engines.faces import Script
from ...engines.roll import walk
from ...games.wod5 import Condition, Contest, Pool, boxes_marked
from ..sheet import Sheet
from .fight import Ending, Fight, FightRule, Report, State, lot


class Weapon(NamedTuple):
    bonus: int
    aggravated: bool  # to the target at hand


class Bout(NamedTuple):
    """One contest of a round. Unless it is mutual, the target dodges."""

    attacker: int
    target: int
    mutual: bool
    pools: tuple[int, int]  # by their numbers in the fight


Wound = tuple[int, bool]  # boxes to mark, and whether they are aggravated
UNHURT = (0, False)
_MOST_SOLVED = 8  # fighters


def wound(weapon: Weapon | None, ties: str, margin: int) -> Wound:
    """What an attack with this margin deals. A dodger has no weapon."""
    if weapon is None or margin < (ties == "defender"):
        return UNHURT
    return boxes_marked(max(1, margin) + weapon.bonus, weapon.aggravated), weapon.aggravated


@lru_cache(maxsize=20_000)
def wounded(condition: Condition, wound: Wound) -> Condition:
    return condition.hurt(*wound, unhalved=True)


def _answered(defence: Step, weapons: tuple[Weapon, Weapon | None], ties: str, successes: int) -> Step:
    return Play(defence, _wounds, (weapons, ties, successes))


def _wounds(weapons: tuple[Weapon, Weapon | None], ties: str, successes: int, against: int) -> tuple[Wound, Wound]:
    return wound(weapons[0], ties, successes - against), wound(weapons[1], ties, against - successes)


class BoxesFight(Fight):
    pause = ROUNDS

    def __init__(self, rule: FightRule, first: Sequence[Sheet], second: Sequence[Sheet]) -> None:
        super().__init__(rule, first, second)
        self.pools: list[Pool] = []
        self._numbers: dict[Any, int] = {}
        self._exchanges: dict[Bout, Step] = {}
        for sheet in self.sheets:
            if sheet.condition.health is None:
                raise sheet.missing("health")
            if sheet.number("attack") is None:
                raise sheet.missing("attack")
        for fighter, sheet in enumerate(self.sheets):
            for role in "attack", "dodge":
                self.pools[self.pool(fighter, role, sheet.condition)].check()

    def pool(self, fighter: int, role: str, condition: Condition, fewer: int = 0) -> int:
        """The number in `pools` of a fighter's attack or dodge."""
        key = (
            self.sheets[fighter].number(role),
            role,
            condition.penalty("physical"),
            condition.special,
            condition.rating,
            fewer,
        )
        if key not in self._numbers:
            terms = (Term(key[0] or 0, role.title(), role), *[Term(fewer, "outnumbered", sign=-1)] * bool(fewer))
            self.pools.append(Pool(terms, damage=role == "attack").played_by(condition).without_sheet())
            self._numbers[key] = len(self.pools) - 1
        return self._numbers[key]

    def weapon(self, fighter: int, target: int) -> Weapon:
        entries = self.sheets[fighter].entries
        aggravated = "aggravated" in entries or ("lethal" in entries and self.sheets[target].condition.bleeds)
        return Weapon(entries.get("weapon", 0), aggravated)

    def opening(self, conditions: tuple[Any, ...]) -> Step:
        return self.resumed(State(conditions, self.rule.within))

    def resumed(self, state: State) -> Step:
        return Tick(ROUNDS, 0, self._between, (state,))

    def _between(self, state: State) -> Step:
        outcome = self.outcome(state.conditions)
        if outcome or state.rounds_left == 0:
            return Ending(outcome or "undecided", state.conditions)
        return self._picking(state, ())

    def _picking(self, state: State, targets: tuple[int | None, ...]) -> Step:
        for fighter in range(len(targets), len(self.sheets)):
            candidates = self.candidates(state, fighter) if state.conditions[fighter].standing else ()
            if len(candidates) > 1:
                return lot(candidates, self._picked, state, targets)
            targets += candidates or (None,)
        after = State(state.conditions, state.rounds_left and state.rounds_left - 1, state.aims)
        return self.bouts(after, self._plan(state.conditions, targets))

    def _picked(self, state: State, targets: tuple[int | None, ...], target: int) -> Step:
        return self._picking(state, (*targets, target))

    def _plan(self, conditions: tuple[Condition, ...], targets: tuple[int | None, ...]) -> tuple[Bout, ...]:
        """Mutual contests first, then attackers in listed order. Each contest rolled costs a die of later dodges."""
        attacks = [(fighter, target) for fighter, target in enumerate(targets) if target is not None]
        mutual = [(a, b, True) for a, b in attacks if targets[b] == a and a < b]
        rolled = [0] * len(targets)
        plan = []
        for a, b, both in mutual + [(a, b, False) for a, b in attacks if targets[b] != a]:
            answer = self.pool(b, "attack", conditions[b]) if both else self.pool(b, "dodge", conditions[b], rolled[b])
            plan.append(Bout(a, b, both, (self.pool(a, "attack", conditions[a]), answer)))
            rolled[a] += 1
            rolled[b] += 1
        return tuple(plan)

    def bouts(self, state: State, plan: tuple[Bout, ...]) -> Step:
        """The pools are already fixed, so marking each wound at once is the same as marking all at the end."""
        bout = plan[0]
        if bout not in self._exchanges:
            a, b, mutual, (attack, answer) = bout
            weapons = self.weapon(a, b), self.weapon(b, a) if mutual else None
            args = self.pools[answer].successes("defender"), weapons, self.rule.ties
            self._exchanges[bout] = Play(self.pools[attack].successes("actor"), _answered, args)
        return Play(self._exchanges[bout], self.landed, (state, plan))

    def landed(self, state: State, plan: tuple[Bout, ...], wounds: tuple[Wound, Wound]) -> Step:
        conditions, bout = list(state.conditions), plan[0]
        if wounds[0][0]:
            conditions[bout.target] = wounded(conditions[bout.target], wounds[0])
        if wounds[1][0]:
            conditions[bout.attacker] = wounded(conditions[bout.attacker], wounds[1])
        state = State(tuple(conditions), state.rounds_left, state.aims)
        return self.bouts(state, plan[1:]) if len(plan) > 1 else Tick(ROUNDS, 1, self._between, (state,))

    def work(self, conditions: tuple[Any, ...]) -> float:
        """Fitted to measured fights, and rather too high than too low: a failed attempt keeps the user waiting."""
        first, second = ([fighter for fighter in side if conditions[fighter].standing] for side in self.sides)
        fighters, within = len(first) + len(second), self.rule.within
        if fighters > _MOST_SOLVED:
            return float("inf")
        dice = max(total(pool.pool) for pool in self.pools) + 3
        states = 1.0
        for side, foes in (first, second), (second, first):
            reach = len(foes) * dice * within**2 / 3 if within else float("inf")
            if self.rule.target == "random":
                picks = len(side) ** len(foes)
                states *= picks * prod(min(reach, 1 + self._states(conditions[at], at)[0]) for at in side)
                continue
            # Otherwise a side falls one by one, and of the fallen only their last wounds differ.
            own, fallen = 1.0, 1.0
            for standing, endings in (self._states(conditions[at], at) for at in side):
                own, fallen = own + standing * fallen, fallen * endings
            states *= min(own, reach)
        return float(states * min(within or 1, 200) ** 0.6 * dice * max(8, 1.5 * max(1, fighters - 1) ** 2.9))

    def _states(self, condition: Condition, fighter: int) -> tuple[float, float]:
        """Roughly how many states a fighter's Health can be in while standing, and when out."""
        boxes = condition.health.boxes if condition.health else 0
        aggravated = {self.weapon(foe, fighter).aggravated for foe in self.foes(fighter)}
        frail = condition.npc and condition.kind == "mortal"
        standing = boxes * (boxes / 2 if len(aggravated) > 1 else 1 if True in aggravated or frail else 2)
        return standing, boxes * 0.7 if frail and False in aggravated else 1

    def reports(self, path: Path) -> list[Report]:
        reports = []
        for beat in path.at(self.landed):
            bout: Bout = beat.args[1][0]
            attack, answer = (self.pools[number] for number in bout.pools)
            given = {field.name: getattr(attack, field.name) for field in fields(attack)}
            contest = replace(Contest(**given), vs=answer, ties=self.rule.ties)
            own = walk(contest.start(), Script([]), lying=[path.dice[place] for place in beat.places])
            a, b = self.name(bout.attacker), self.name(bout.target)
            marks = [
                f"{name} marks {boxes} {'aggravated' if aggravated else 'superficial'}"
                for name, (boxes, aggravated) in zip((b, a), beat.result, strict=True)
                if boxes
            ]
            score = f"{own.end.successes} to {own.end.successes - own.end.margin}"
            text = f"{a} and {b} clash" if bout.mutual else f"{a} attacks, {b} dodges"
            text += f", {score}: {' and '.join(marks) or 'nobody is hurt'}"
            rows = attack.rows(own, "actor", a) + answer.rows(own, "defender", b)
            reports.append(Report(text, own.outcome, own.dice, rows, contest, own, (bout.attacker, bout.target)))
        return reports
