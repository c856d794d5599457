"""Many fights at once. Trials wait in a queue for each kind of move, and the longest queue is moved on as arrays."""

from __future__ import annotations

from collections.abc import Collection
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..core import limits
from ..engines.simulate import Draws, Ints, Sampler
from .chart import SLOTS, UNFIT, Chart, Values
from .fight import Routine
from .moves import Call, Change, Initiative, Look, MoveUp, NextTurn, RollDice, Turns
from .tables import RETURN, Choosers, Tables

STEP_WORK, TRIAL_WORK = 28, 0.012  # of moving a queue on, and of each trial in it
_CROWD = 14


class Fought(NamedTuple):
    outcomes: Ints  # places in the rule's outcomes
    rounds: Ints
    states: Ints  # by creature and trial


class Arrays:
    """Runs a routine for up to `stride` trials at a time. `states` numbers whole creatures."""

    def __init__(self, routine: Routine, sampler: Sampler, states: Values, stride: int) -> None:
        self.routine, self.sampler, self.states, self.stride = routine, sampler, states, stride
        self.chart = Chart(routine, sharing=len(routine.members) > _CROWD)
        self.draws = Draws(sampler)
        self.tables = Tables(self.chart, self.draws, stride)
        self.trial_work = 0.0  # all that grows with the number of trials
        self._wholes: list[dict[tuple[int, ...], int]] = [{} for _ in routine.members]

    def run(self, states: Ints, turns: Turns | None) -> Fought:
        """Every trial to its end, from the start or from a pause."""
        tables, count = self.tables, states.shape[1]
        self.cells = np.zeros(len(self.chart.cells) * self.stride, np.int32)
        self._take_apart(states)
        self._set_turns(turns or self.routine.first_turns())
        first = tables.node(self.chart.start(self.routine.resumed() if turns else self.routine.start()))
        self.queues: dict[int, list[tuple[Ints, Ints]]] = {}
        self.waiting: dict[int, int] = {}
        self.ends, self.callers = np.zeros(count, np.intp), np.zeros(count, np.intp)
        self._send(np.arange(count), np.full(count, first), [int(tables.kinds[first])])
        while self.waiting:
            kind = max(self.waiting, key=self.waiting.__getitem__)
            del self.waiting[kind]
            queue = self.queues.pop(kind)
            trials, nodes = queue[0] if len(queue) == 1 else map(np.concatenate, zip(*queue, strict=True))
            handler = tables.handlers.values[kind]
            if handler is RETURN:
                nodes, answers = self.callers[trials], tables.rows[nodes]
            else:
                answers = self._answers(handler, trials, nodes)
            following = self._linked(nodes, answers)
            self._send(trials, following, tables.leads_to[int(tables.kinds[nodes[0]])])
            work = TRIAL_WORK * len(trials) * (1 + handler.size / 3 if isinstance(handler, Choosers) else 1)
            self.sampler.spend(STEP_WORK + work + self.chart.work)
            self.trial_work += work
            self.chart.work = 0
        outcomes = np.zeros(len(tables.places), np.intp)
        for node in np.flatnonzero(np.bincount(self.ends)).tolist():
            outcomes[node] = self.routine.rule.outcomes.index(tables.places[node].move)
        rounds = (np.minimum(self.taken[:count], self.last_turn) - 1) // self.size
        return Fought(outcomes.take(self.ends), np.maximum(rounds, 0), self._put_together(count))

    # Whole creatures and their parts

    def _take_apart(self, states: Ints) -> None:
        size, cells = self.chart.parts, self.cells.reshape(-1, self.stride)
        for who, numbers in enumerate(states):
            parts = np.zeros((size, len(self.states.values)), np.int32)
            for number in np.flatnonzero(np.bincount(numbers)).tolist():
                self.chart.work += 3 * size
                for at, part in enumerate(self.routine.parts(self.states.values[number])):
                    parts[at, number] = self.tables.number(self.chart.cells[who * size + at], part)
            cells[who * size : (who + 1) * size, : len(numbers)] = parts.take(numbers, 1)

    def _put_together(self, count: int) -> Ints:
        size, cells = self.chart.parts, self.cells.reshape(-1, self.stride)
        states = np.empty((len(self._wholes), count), np.intp)
        for who, known in enumerate(self._wholes):
            parts = cells[who * size : (who + 1) * size, :count]
            keys, different = np.zeros(count, np.intp), 1
            for part in parts:
                if most := int(part.max(initial=0)):
                    keys, different = _renumbered(keys.astype(np.int64) * (most + 1) + part, different * (most + 1))
            examples = np.zeros(different if count else 0, np.intp)
            examples[keys] = np.arange(count)
            wholes = []
            for numbers in map(tuple, parts[:, examples].T.tolist()):
                if numbers not in known:
                    known[numbers] = self.states.number(self.chart.state(who, numbers))
                wholes.append(known[numbers])
            states[who] = np.array(wholes, np.intp).take(keys)
        return states

    # Queues

    def _send(self, trials: Ints, nodes: Ints, possible: Collection[int]) -> None:
        """Each trial to the queue of its node's kind, which is one of those `possible`."""
        if len(possible) == 1:
            self._enqueue(next(iter(possible)), trials, nodes)
            return
        kinds, left = self.tables.kinds.take(nodes), len(trials)
        for kind in possible:
            here = (kinds == kind).nonzero()[0]
            if len(here) == len(trials):
                self._enqueue(kind, trials, nodes)
            elif len(here):
                self._enqueue(kind, trials[here], nodes[here])
            left -= len(here)
            if not left:
                return

    def _enqueue(self, kind: int, trials: Ints, nodes: Ints) -> None:
        if self.tables.handlers.values[kind] is None:
            self.ends[trials] = nodes
        else:
            self.queues.setdefault(kind, []).append((trials, nodes))
            self.waiting[kind] = self.waiting.get(kind, 0) + len(trials)

    def _linked(self, nodes: Ints, answers: NDArray[Any]) -> Ints:
        tables = self.tables
        spots = tables.firsts[nodes]
        spots += answers
        following: Ints = tables.links[spots]
        if np.count_nonzero(following) < len(following):
            new = (following == 0).nonzero()[0]
            nodes, answers = nodes.take(new), answers.take(new)
            tables.fill_links(nodes, answers)
            following[new] = tables.links.take(tables.firsts.take(nodes) + answers)
        return following

    # Moves: each gives the place of every trial's answer among its node's

    def _answers(self, handler: Any, trials: Ints, nodes: Ints) -> NDArray[Any]:
        tables = self.tables
        if handler is Look:
            cells, spots = tables.cells[nodes], tables.rows[nodes]
            cells += trials
            spots += self.cells[cells]
            return tables.entries.ravel()[spots]
        if handler is Change:
            return self._change(trials, nodes)
        if handler is RollDice:
            return self.draws(tables.rows[nodes], tables.cells[nodes])
        if handler is NextTurn:
            taken = self.taken[trials]
            self.taken[trials] = taken + 1
            actors: NDArray[np.uint8] = self.order.take(self.turn_rows[taken] + trials)
            return actors
        if handler is Call:
            self.callers[trials] = nodes
        elif handler is Initiative:
            self._roll_initiative(tables.places[nodes[0]].move, trials)
        elif handler is MoveUp:
            self._move_up(tables.cells.take(nodes), trials)
        else:
            return self._choose(handler, trials, nodes)
        return np.zeros_like(nodes)

    def _change(self, trials: Ints, nodes: Ints) -> NDArray[Any]:
        tables = self.tables
        cells, spots = tables.cells[nodes], tables.rows[nodes]
        cells += trials
        before = self.cells[cells]
        spots += before
        answers = tables.entries.ravel()[spots]
        if np.count_nonzero(answers) < len(answers):
            new = (answers == 0).nonzero()[0]
            tables.fill_changes(nodes.take(new), before.take(new))
            spots = tables.rows[nodes] + before
            answers = tables.entries.ravel()[spots]
        self.cells[cells] = tables.afters.ravel()[spots]
        return answers

    def _choose(self, choosers: Choosers, trials: Ints, nodes: Ints) -> NDArray[Any]:
        tables = self.tables
        moves, keys = tables.rows[nodes], None
        for cells, rows in zip(*tables.chooser_arrays(choosers), strict=True):
            spots = cells.take(moves, 1, mode="clip")
            spots += trials
            values = self.cells[spots]
            spots = rows.take(moves, 1, mode="clip")
            spots += values
            read = tables.entries.ravel()[spots]
            keys = read if keys is None else np.bitwise_or(keys, read, out=keys)
        assert keys is not None
        if choosers.mode == "count":
            counts: Ints = (keys == 0).sum(0)
            return counts
        if choosers.mode == "random":
            keys |= self.sampler.random.integers(UNFIT // SLOTS, size=keys.shape, dtype=np.int32) * SLOTS
        keys |= np.arange(1, len(keys) + 1, dtype=np.int32)[:, None]
        slots: NDArray[np.int32] = np.minimum(keys.min(0), UNFIT) & SLOTS - 1
        return slots

    # The order of turns: `order` has a row for each turn of a round, and a last one of zeros for when time is up

    def _set_turns(self, turns: Turns) -> None:
        self.size, self.rounds_left = len(turns.order), turns.rounds_left
        self.last_turn = self.size * (1 + (limits.WITHIN if turns.rounds_left is None else turns.rounds_left))
        self.turn_rows = np.append(np.arange(self.last_turn) % self.size, self.size) * self.stride
        self.order = np.repeat(np.array([*(who + 1 for who in turns.order), 0], np.uint8), self.stride)
        self.taken = np.full(self.stride, turns.taken, np.intp)

    def _roll_initiative(self, initiative: Initiative, trials: Ints) -> None:
        """It is every trial's first move."""
        size = len(initiative.steps)
        self._set_turns(Turns(initiative.precedence, size, self.rounds_left))
        keys = np.empty((len(trials), size), np.int32)
        for at, who in enumerate(initiative.precedence):
            start, totals = self.draws.row(initiative.steps[who])
            drawn = self.draws(np.full(len(trials), start), np.array(len(totals)))
            keys[:, at] = (at - np.array(totals) * SLOTS).take(drawn)
        keys.sort(axis=1)
        order = (np.array(initiative.precedence, np.uint8) + 1).take(keys & SLOTS - 1)
        self.order.reshape(-1, self.stride)[:size, trials] = order.T

    def _move_up(self, who: Ints, trials: Ints) -> None:
        rows = self.order.reshape(-1, self.stride)[: self.size]
        order, turn = rows[:, trials], (self.taken[trials] - 1) % self.size
        moving = order == who + 1
        places = np.where(moving, 2 * turn - 1, 2 * np.arange(self.size)[:, None])
        rows[:, trials] = np.take_along_axis(order, np.argsort(places, axis=0), 0)
        self.taken[trials] += moving.argmax(0) > turn


def _renumbered(keys: NDArray[np.int64], most: int) -> tuple[Ints, int]:
    """The keys, all below `most`, numbered from 0 without gaps, and how many there are."""
    if most > 50 * len(keys):
        present, inverse = np.unique(keys, return_inverse=True)
        return inverse, len(present)
    indices = keys.astype(np.intp, copy=False)
    places = np.cumsum(np.bincount(indices) > 0)
    return places.take(indices) - 1, int(places[-1])
