"""Many fights at once, as arrays with a row for each fighter and a column for each trial.

Only turn order and targeting are written here. Rolls, damage and dying are tables filled in from the rules themselves.
"""

from __future__ import annotations

from collections.abc import Callable
from operator import attrgetter
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...core import limits
from ...core.steps import Throw, itself
from ...engines.simulate import Draws, Ints, Ledger, Lookup, Sampler
from .boxes import BoxesFight, Weapon, Wound, wound, wounded
from .fight import OUTCOMES, Fight, State
from .turns import TurnsFight, used

STANDING, DEAD = attrgetter("standing"), attrgetter("dead")
_HEALS = attrgetter("heals")
_PLACE = 256  # a target's key is its rank times this, plus its place among the fighters
_DOWN = 2**30
_VICTORY, _DRAW, _UNDECIDED, _DEFEAT = range(len(OUTCOMES))


class Fought(NamedTuple):
    outcomes: Ints  # places in OUTCOMES
    rounds: Ints
    conditions: Ints


def _dying(condition: Any) -> bool:
    return bool(condition.dying)


def _weakness(condition: Any) -> int:
    return int(condition.left * _PLACE if condition.standing else _DOWN)


def _presence(condition: Any) -> int:
    return 0 if condition.standing else _DOWN


def arrays_for(fight: Fight, sampler: Sampler, ledger: Ledger[Any]) -> _Arrays:
    if isinstance(fight, BoxesFight):
        return _Boxes(fight, sampler, ledger)
    assert isinstance(fight, TurnsFight)
    return _Turns(fight, sampler, ledger)


class _Arrays:
    def __init__(self, fight: Fight, sampler: Sampler, ledger: Ledger[Any]) -> None:
        self.sampler, self.ledger = sampler, ledger
        self.rule, self.split, self.size = fight.rule, fight.split, len(fight.sheets)
        self.rank = _weakness if fight.rule.target == "weakest" else _presence
        self.places = np.arange(self.size)[:, None]

    def changing(self, change: Callable[[Any, int], Any]) -> Lookup:
        return Lookup(lambda number, other: self.ledger.number(change(self.ledger.values[number], other)))

    def run(self, conditions: Ints, state: State | None) -> Fought:
        """Fight every trial to its end, from the start or from a pause."""
        trials = conditions.shape[1]
        result = Fought(np.empty(trials, np.intp), np.empty(trials, np.intp), np.empty_like(conditions))
        left = self.rule.within if state is None else state.rounds_left
        self.limit = limits.WITHIN if left is None else left
        self.aims = np.full(self.size, -1)
        for fighter, target in state.aims if state else ():
            self.aims[fighter] = target
        self.conditions = np.ascontiguousarray(conditions)
        self.keys = (self.ledger.column(self.rank)[self.conditions] + self.places).astype(np.int32)
        self.rounds, trial = np.zeros(trials, np.intp), np.arange(trials)
        self.begin(state)
        while len(trial):
            self.lowest = self._lowest(self.keys)
            first, second = self.lowest < _DOWN
            live = first & second & ~self.timed_out()
            # Finished trials idle until there are enough of them to be worth clearing out.
            if np.count_nonzero(live) < 0.8 * len(trial):
                ended, going = np.flatnonzero(~live), np.flatnonzero(live)
                outcomes = np.where(first, np.where(second, _UNDECIDED, _VICTORY), np.where(second, _DEFEAT, _DRAW))
                result.outcomes[trial[ended]], result.rounds[trial[ended]] = outcomes[ended], self.rounds[ended]
                result.conditions[:, trial[ended]] = self.conditions[:, ended]
                trial = trial[going]
                self.keep(going)
            else:
                self.advance(live)
        return self.close(result)

    def _lowest(self, keys: NDArray[Any]) -> NDArray[Any]:
        return np.stack([keys[: self.split].min(0), keys[self.split :].min(0)])

    def keep(self, trials: Ints) -> None:
        self.conditions, self.keys = self.conditions.take(trials, 1), self.keys.take(trials, 1)
        self.rounds = self.rounds[trials]

    def get(self, fighters: Ints, trials: Ints) -> Ints:
        conditions: Ints = self.conditions.reshape(-1)[fighters * len(self.rounds) + trials]
        return conditions

    def set(self, fighters: Ints, trials: Ints, conditions: Ints) -> None:
        cells = fighters * len(self.rounds) + trials
        self.conditions.reshape(-1)[cells] = conditions
        self.keys.reshape(-1)[cells] = self.ledger.column(self.rank)[conditions] + fighters

    def among(self, eligible: NDArray[np.bool_], sides: Ints, shuffled: bool) -> Ints:
        """For each column, the key of the first eligible fighter of that side, or of a random one."""
        ranks = self.sampler.below(_DOWN // _PLACE, eligible.shape) * _PLACE if shuffled else 0
        keys: Ints = self._lowest(np.where(eligible, ranks + self.places, _DOWN))[sides, np.arange(len(sides))]
        return keys

    def targets(self, fighters: Ints, trials: Ints) -> Ints:
        """The keys of the standing foes that these fighters pick."""
        sides = (fighters < self.split).astype(np.intp)
        if self.rule.target == "random":
            self.sampler.spend(len(trials) * self.size * 0.01)
            return self.among(self.keys[:, trials] < _DOWN, sides, True)
        keys: Ints = self.lowest.reshape(-1)[sides * len(self.rounds) + trials].astype(np.intp)
        return keys

    def aimed(self, fighters: Ints, trials: Ints, keys: Ints) -> Ints:
        """The targets of those keys, unless the game master chose one who is still standing."""
        if self.aims.max() < 0:
            return keys % _PLACE
        aims = self.aims[fighters]
        return np.where((aims >= 0) & (self.keys[aims, trials] < _DOWN), aims, keys % _PLACE)

    def begin(self, state: State | None) -> None:
        pass

    def timed_out(self) -> NDArray[np.bool_]:
        return self.rounds >= self.limit

    def advance(self, live: NDArray[np.bool_]) -> None:
        raise NotImplementedError

    def close(self, result: Fought) -> Fought:
        return result


class _Boxes(_Arrays):
    def __init__(self, fight: BoxesFight, sampler: Sampler, ledger: Ledger[Any]) -> None:
        super().__init__(fight, sampler, ledger)
        self.draws = Draws(sampler, int)
        weapons: Ledger[Weapon] = Ledger()
        wounds: Ledger[Wound] = Ledger()
        situations: Ledger[tuple[int, int]] = Ledger()

        def pool(fighter: int, role: str, condition: int, fewer: int = 0) -> int:
            number = fight.pool(fighter, role, ledger.values[condition], fewer)
            return self.draws.row(fight.pools[number].successes(""))

        self.attack = Lookup(lambda condition, fighter: pool(fighter, "attack", condition))
        self.situation = Lookup(lambda condition, fighter: situations.number((fighter, condition)))
        self.dodge = Lookup(lambda at, fewer: pool(situations.values[at][0], "dodge", situations.values[at][1], fewer))
        self.weapon = Lookup(lambda fighter, target: weapons.number(fight.weapon(fighter, target)))
        self.wound = Lookup(lambda at, margin: wounds.number(wound(weapons.values[at], fight.rule.ties, margin - 1)))
        self.hurt = self.changing(lambda condition, at: wounded(condition, wounds.values[at]))

    def advance(self, live: NDArray[np.bool_]) -> None:
        """One round."""
        self.sampler.spend(self.size * (200 + 0.12 * len(live)))
        self.rounds += live
        before = self.conditions.copy()
        targets = np.full(before.shape, -1)
        for fighter in range(self.size):
            trials = np.flatnonzero(live & (self.keys[fighter] < _DOWN))
            fighters = np.full(len(trials), fighter)
            targets[fighter, trials] = self.aimed(fighters, trials, self.targets(fighters, trials))
        mutual = (targets >= 0) & (np.take_along_axis(targets, np.maximum(targets, 0), 0) == self.places)
        rolled = mutual.astype(np.intp)
        for both in True, False:
            for fighter in range(self.split if both else self.size):
                trials = np.flatnonzero(mutual[fighter] if both else (targets[fighter] >= 0) & ~mutual[fighter])
                if not len(trials):
                    continue
                a, b = np.full(len(trials), fighter), targets[fighter, trials]
                if both:
                    answer = self.attack(before[b, trials], b)
                else:
                    answer = self.dodge(self.situation(before[b, trials], b), rolled[b, trials])
                    rolled[a, trials] += 1
                    rolled[b, trials] += 1
                margins = self.draws(self.attack(before[fighter, trials], a)) - self.draws(answer)
                self._strike(a, b, trials, margins)
                if both:
                    self._strike(b, a, trials, -margins)

    def _strike(self, fighters: Ints, targets: Ints, trials: Ints, margins: Ints) -> None:
        wounds = self.wound(self.weapon(fighters, targets), np.maximum(margins, -1) + 1)
        self.set(targets, trials, self.hurt(self.get(targets, trials), wounds))


class _Turns(_Arrays):
    def __init__(self, fight: TurnsFight, sampler: Sampler, ledger: Ledger[Any]) -> None:
        super().__init__(fight, sampler, ledger)
        self.fight = fight
        sampler.spend(120 * fight.least_turns())  # a fight that could not end in time is refused before it starts
        amounts: Ledger[Any] = Ledger()
        self.amounts = Draws(sampler, amounts.number)
        self.fates = Draws(sampler, ledger.number)
        most, sheets = max(fight.attacks), fight.sheets
        self.attacks = np.array(fight.attacks)
        self.ruthless = np.array(["ruthless" in sheet.entries for sheet in sheets])
        self.healers = any("heal" in sheet.entries for sheet in sheets)
        self.strike = Lookup(lambda a, b: self.amounts.row(fight.strike(a // most, b // 2, a % most, bool(b % 2))))
        self.healing = Lookup(lambda fighter, _: self.amounts.row(Throw(sheets[fighter].entries["heal"], itself)))
        self.struggle = Lookup(lambda condition, _: self.fates.row(ledger.values[condition].struggle()))
        self.hit = self.changing(lambda condition, at: condition.hit(amounts.values[at]))
        self.healed = self.changing(lambda condition, at: condition.healed(amounts.values[at]))
        self.used = self.changing(lambda condition, _: used(condition))
        self.stabilised = self.changing(lambda condition, _: condition.stabilised())

    def begin(self, state: State | None) -> None:
        trials = len(self.rounds)
        self.turn = np.full(trials, self.size if state is None else state.turn)
        if state is None:
            precedence = np.array(self.fight.precedence)
            totals = self.sampler.below(20, (trials, self.size)) + np.array(self.fight.bonuses)[precedence]
            self.order = precedence[np.argsort(-totals.astype(np.int16), axis=1, kind="stable")]
        else:
            self.order = np.tile(np.array(state.order), (trials, 1))

    def keep(self, trials: Ints) -> None:
        super().keep(trials)
        self.order, self.turn = self.order[trials], self.turn[trials]

    def timed_out(self) -> NDArray[np.bool_]:
        return (self.rounds >= self.limit) & (self.turn >= self.size)

    def _struggled(self, conditions: Ints) -> Ints:
        return self.fates(self.struggle(conditions, np.zeros_like(conditions)))

    def advance(self, live: NDArray[np.bool_]) -> None:
        """One turn."""
        self.sampler.spend(int(self.attacks.max()) * (120 + len(live) * (0.06 + self.size * 0.0005)))
        wrapping = live & (self.turn >= self.size)
        self.rounds += wrapping
        self.turn[wrapping] = 0
        trials = np.flatnonzero(live)
        fighters = self.order.reshape(-1)[trials * self.size + self.turn[trials]]
        conditions = self.get(fighters, trials)
        dying = np.flatnonzero(self.ledger.column(_dying)[conditions])
        conditions[dying] = self._struggled(conditions[dying])
        self.set(fighters[dying], trials[dying], conditions[dying])
        acting = self.ledger.column(STANDING)[conditions]
        if self.healers:
            able = np.flatnonzero(acting & (self.ledger.column(_HEALS)[conditions] > 0))
            acting[able[self._heal(fighters[able], trials[able])]] = False
        for earlier in range(int(self.attacks.max())):
            if earlier:
                self.lowest = self._lowest(self.keys)
                acting &= (self.attacks[fighters] > earlier) & (self.lowest.max(0)[trials] < _DOWN)
            chosen = np.flatnonzero(acting)
            self._attack(fighters[chosen], trials[chosen], earlier)
        self.turn += live

    def _dying_among(self, trials: Ints, sides: NDArray[np.bool_], shuffled: bool = False) -> Ints:
        self.sampler.spend(len(trials) * self.size * 0.01)
        return self.among(self.ledger.column(_dying)[self.conditions[:, trials]], sides.astype(np.intp), shuffled)

    def _heal(self, healers: Ints, trials: Ints) -> NDArray[np.bool_]:
        """Heal each one's first dying ally, and say who did."""
        keys = self._dying_among(trials, healers >= self.split)
        found = keys < _DOWN
        healers, trials, allies = healers[found], trials[found], keys[found] % _PLACE
        zeros = np.zeros_like(healers)
        self.set(allies, trials, self.healed(self.get(allies, trials), self.amounts(self.healing(healers, zeros))))
        self.set(healers, trials, self.used(self.get(healers, trials), zeros))
        return found

    def _attack(self, fighters: Ints, trials: Ints, earlier: int) -> None:
        keys = self.targets(fighters, trials)
        if self.ruthless.any():
            cruel = np.flatnonzero(self.ruthless[fighters])
            fallen = self._dying_among(trials[cruel], fighters[cruel] < self.split, self.rule.target == "random")
            keys[cruel] = np.where(fallen < _DOWN, fallen, keys[cruel])
        targets = self.aimed(fighters, trials, keys)
        before = self.get(targets, trials)
        dying = self.ledger.column(_dying)[before]
        rows = self.strike(fighters * int(self.attacks.max()) + earlier, 2 * targets + dying)
        after = self.hit(before, self.amounts(rows))
        self.set(targets, trials, after)
        if self.fight.pathfinder:
            felled = np.flatnonzero(~dying & ~self.ledger.column(STANDING)[after] & ~self.ledger.column(DEAD)[after])
            self._move_before_turn(targets[felled], trials[felled])

    def _move_before_turn(self, fighters: Ints, trials: Ints) -> None:
        order, turn = self.order[trials], self.turn[trials]
        moving = order == fighters[:, None]
        places = np.where(moving, 2 * turn[:, None] - 1, 2 * np.arange(self.size))
        self.order[trials] = np.take_along_axis(order, np.argsort(places, axis=1), 1)
        self.turn[trials] += moving.argmax(1) > turn

    def close(self, result: Fought) -> Fought:
        """The winners' dying are stabilised, and the losers' roll on."""
        for fighter, conditions in enumerate(result.conditions):
            won = result.outcomes == (_VICTORY if fighter < self.split else _DEFEAT)
            conditions[won] = self.stabilised(conditions[won], np.zeros(np.count_nonzero(won), np.intp))
            trials = np.flatnonzero(result.outcomes != _UNDECIDED)
            while len(trials := trials[self.ledger.column(_dying)[conditions[trials]]]):
                conditions[trials] = self._struggled(conditions[trials])
        return result
