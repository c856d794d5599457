"""A chart as arrays: what each move makes of each value, and where each answer leads. Both are filled when first met.

A move that has given the same answer for every value so far, and changed none, is idle. Links pass over idle moves, so
a fight pays nothing for rules that it does not use. A new value that wakes such a move breaks those links.
"""

from __future__ import annotations

from collections import defaultdict
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..core.errors import TooLarge
from ..engines.simulate import Draws, Ints
from .chart import FILL_WORK, UNFIT, Chart, Place, Values, key_readings
from .moves import Call, Change, HowMany, Look, NextTurn, Pick, Reading, RollDice

RETURN = "return"  # the handler of a shared chain's ends
_MOST_ENTRIES = 30_000_000
_MOST_NODES = 300_000
_BUSY = object()  # the answer of a move that is not idle


class Answers:
    """The answers that some nodes have been given so far. Each node has `width` links, and the first is for none."""

    def __init__(self) -> None:
        self.answers = Values()
        self.answers.number(_BUSY)
        self.width = 4
        self.nodes: list[int] = []


class MoveRow(Answers):
    """A move on one kind of part. Its entries are the answers' places; 0 is not worked out yet."""

    def __init__(self, number: int, values: Values, move: Reading | Change, role: str) -> None:
        super().__init__()
        self.number, self.values, self.move, self.role = number, values, move, role
        self.idle: Any = _BUSY
        self.passed: list[tuple[int, int]] = []  # the links that pass over it


class Choosers:
    """The Pick or HowMany moves of one shape. `cells` and `rows` are by reading, candidate and move."""

    def __init__(self, mode: str, size: int) -> None:
        self.mode, self.size = mode, size
        self.moves: list[tuple[list[list[int]], list[list[MoveRow]]]] = []
        self.arrays: tuple[Ints, Ints] | None = None


class Tables:
    """A node is a place at which trials wait. Its `kinds` entry says which of `handlers` moves them on."""

    def __init__(self, chart: Chart, draws: Draws, stride: int) -> None:
        self.chart, self.draws, self.stride = chart, draws, stride
        self.handlers = Values()
        self.leads_to: dict[int, dict[int, None]] = defaultdict(dict)  # the kinds that each kind has links to
        self.places: list[Place] = []
        self.answers: list[list[Any]] = []  # by node
        self.kinds = np.zeros(64, np.uint8)
        self.cells, self.rows, self.firsts = (np.zeros(64, np.intp) for _ in range(3))
        self.links = np.zeros(1024, np.intp)  # 0 is not worked out yet, so no node has that number
        self.width = 64  # of a row
        self.entries, self.afters = (np.zeros((64, self.width), np.int32) for _ in range(2))
        self._linked = 0
        self._rows: dict[Any, MoveRow] = {}
        self._row_of: dict[int, MoveRow] = {}
        self._watching: dict[Values, list[MoveRow]] = {values: [] for values in chart.cells}
        self._choosers: dict[Any, Choosers] = {}
        self._choices: dict[Any, tuple[Choosers, int]] = {}
        self._nodes: dict[Place, int] = {}
        self._plans: dict[Any, Any] = {}
        self._returned = Answers()  # by shared chains
        self._add(Place(None, None, None), None, [])

    # Values and rows

    def number(self, values: Values, value: Any) -> int:
        known = len(values.values)
        number = values.number(value)
        if number == known:
            if number == self.width:
                self._resize(len(self.entries), 2 * self.width)
            for row in self._watching[values]:
                self._meet(row, number)
        return number

    def _resize(self, rows: int, width: int) -> None:
        if rows * width > _MOST_ENTRIES:
            raise _too_many_states()
        used = len(self._rows)
        for name in "entries", "afters":
            table = np.zeros((rows, width), np.int32)
            table[:used, : self.width] = getattr(self, name)[:used]
            setattr(self, name, table)
        for node, row in self._row_of.items() if width != self.width else ():
            self.rows[node] = row.number * width
        for choosers in self._choosers.values():
            choosers.arrays = None
        self.width = width

    def _row(self, cell: int, move: Reading | Change, role: str) -> MoveRow:
        values = self.chart.cells[cell]
        key = values, role, move[1:]
        row = self._rows.get(key)
        if row is None:
            if len(self._rows) == len(self.entries):
                self._resize(2 * len(self.entries), self.width)
            row = self._rows[key] = MoveRow(len(self._rows), values, move, role)
            for number in range(len(values.values)):
                self._meet(row, number)
            if role != "change" or row.idle is not _BUSY:
                self._watching[values].append(row)
        return row

    def _meet(self, row: MoveRow, number: int) -> None:
        """Readings are worked out for every value. A change is only watched, until it first changes one."""
        if row.role == "change" and number and row.idle is _BUSY:
            return
        self.chart.work += FILL_WORK
        value = row.values.values[number]
        answer = row.move.of(value)
        if row.role == "change":
            answer = answer[1] if answer[0] == value else _BUSY
        elif row.role == "look":
            self.entries[row.number, number] = self._answer_place(row, answer)
        else:
            self.entries[row.number, number] = answer
        if number == 0:
            row.idle = answer
        elif row.idle is not _BUSY and answer != row.idle:
            row.idle = _BUSY
            for node, at in row.passed:
                self.links[self.firsts[node] + at] = 0
            row.passed = []

    def _answer_place(self, row: Answers, answer: Any) -> int:
        at = row.answers.number(answer)
        if at == row.width:
            row.width *= 2
            for node in row.nodes:
                self.firsts[node] = self._reserved(row.width)
        return at

    def fill_changes(self, nodes: Ints, numbers: NDArray[Any]) -> None:
        for node, number in _pairs(nodes, numbers):
            row = self._row_of[node]
            if not self.entries[row.number, number]:
                self.chart.work += 2 * FILL_WORK
                after, answer = row.move.of(row.values.values[number])
                after = self.number(row.values, after)
                self.afters[row.number, number] = after
                self.entries[row.number, number] = self._answer_place(row, answer)

    # Nodes and links

    def _reserved(self, width: int) -> int:
        self._linked += width
        if self._linked > len(self.links):
            self.links = _grown(self.links, 2 * self._linked)
        return self._linked - width

    def _add(self, place: Place, handler: Any, answers: list[Any], width: int = 0) -> int:
        node = len(self.places)
        if node == _MOST_NODES:
            raise _too_many_states()
        if node == len(self.kinds):
            for name in "kinds", "cells", "rows", "firsts":
                setattr(self, name, _grown(getattr(self, name), 2 * node))
        self.chart.work += 2 * FILL_WORK
        self.places.append(place)
        self.answers.append(answers)
        self.kinds[node], self.firsts[node] = self.handlers.number(handler), self._reserved(width or len(answers))
        self._nodes[place] = node
        return node

    def fill_links(self, nodes: Ints, answers: NDArray[Any]) -> None:
        for node, at in _pairs(nodes, answers):
            place, answer = self.places[node], self.answers[node][at]
            following = self.node(
                self.chart.enter(place.move) if answer is _BUSY else self.chart.follow(place, answer), (node, at)
            )
            self.links[self.firsts[node] + at] = following
            self.leads_to[int(self.kinds[node])][int(self.kinds[following])] = None

    def node(self, place: Place, link: tuple[int, int] = (0, 0)) -> int:
        """The first node from this place on whose move is not idle."""
        while place.frame:
            if place.plan is None:
                place.plan = self._plans.get(place.frame) or self._plans.setdefault(place.frame, self._plan(place.move))
            answer, rows = self._idle_answer(place)
            if answer is _BUSY:
                break
            self.chart.work += 1
            for row in rows:
                row.passed.append(link)
            place = place.following.get(answer) or self.chart.follow(place, answer)
        return self._nodes.get(place) or self._new_node(place)

    def _plan(self, move: Any) -> Any:
        chart = self.chart
        if type(move) is Look:
            cell = chart.cell(move.who, move.reading)
            return cell, self._row(cell, move.reading, "look")
        if type(move) is Change:
            cell = chart.cell(move.who, move)
            return cell, self._row(cell, move._replace(who=0), "change")
        if type(move) is RollDice:
            return self.draws.row(move.step)
        if type(move) is Pick or type(move) is HowMany:
            return self._choices.get(move) or self._choices.setdefault(move, self._choice(move))
        return (move,)

    def _choice(self, move: Pick | HowMany) -> tuple[Choosers, int]:
        mode = "count" if isinstance(move, HowMany) else "random" if move.random else "lowest"
        readings = key_readings(move)
        cells = [[self.chart.cell(who, reading) for who in move.among] for reading in readings]
        rows = [
            [self._row(cell, reading, "key") for cell in each] for each, reading in zip(cells, readings, strict=True)
        ]
        # Picks with a rank mostly lead to a roll, so a queue of their own seldom has to be split.
        shape = mode, len(move.among), len(readings), isinstance(move, Pick) and move.rank is not None
        choosers = self._choosers.setdefault(shape, Choosers(mode, len(move.among) * len(readings)))
        choosers.moves.append((cells, rows))
        choosers.arrays = None
        return choosers, len(choosers.moves) - 1

    def _idle_answer(self, place: Place) -> tuple[Any, list[MoveRow]]:
        """The answer that a move is sure to give, and the rows on which that rests."""
        kind, plan = type(place.move), place.plan
        if kind is Look or kind is Change:
            return plan[1].idle, [plan[1]]
        if kind is RollDice and len(plan[1]) == 1:
            return plan[1][0], []
        if kind is Pick:
            by_candidate = zip(*plan[0].moves[plan[1]][1], strict=True)
            failing = [next((row for row in rows if row.idle == UNFIT), None) for rows in by_candidate]
            if all(failing):
                return None, [row for row in failing if row]
        return _BUSY, []

    def _new_node(self, place: Place) -> int:
        move, plan = place.move, place.plan
        if not place.frame:
            node = self._add(place, RETURN if place.caller else None, [])
            self.rows[node] = self._answer_place(self._returned, move) if place.caller else 0
        elif type(move) is Call:
            node = self._add(place, Call, self._returned.answers.values, self._returned.width)
            self._returned.nodes.append(node)
        elif type(move) is Look or type(move) is Change:
            cell, row = plan
            node = self._add(place, type(move), row.answers.values, row.width)
            self.cells[node], self.rows[node], self._row_of[node] = cell * self.stride, row.number * self.width, row
            row.nodes.append(node)
        elif type(move) is RollDice:
            node = self._add(place, RollDice, plan[1])
            self.rows[node], self.cells[node] = plan[0], len(plan[1])
        elif type(move) is Pick or type(move) is HowMany:
            answers = [None, *move.among] if type(move) is Pick else list(range(len(move.among) + 1))
            node = self._add(place, plan[0], answers)
            self.rows[node] = plan[1]
        elif type(move) is NextTurn:
            node = self._add(place, NextTurn, [None, *self.chart.routine.everyone])
        else:
            node = self._add(place, type(move), [None])
            self.cells[node] = getattr(move, "who", 0)
        return node

    def chooser_arrays(self, choosers: Choosers) -> tuple[Ints, Ints]:
        if choosers.arrays is None:
            cells = np.array([cells for cells, _ in choosers.moves]) * self.stride
            rows = np.array([[[row.number for row in each] for each in rows] for _, rows in choosers.moves])
            choosers.arrays = cells.transpose(1, 2, 0).copy(), rows.transpose(1, 2, 0).copy() * self.width
        return choosers.arrays


def _pairs(first: Ints, second: NDArray[Any]) -> list[tuple[int, int]]:
    """Each pair once. A browser's Python has 32-bit indices, which could not hold both."""
    keys = np.sort((first.astype(np.int64) << 32) + second)
    return [divmod(key, 2**32) for key in keys[np.append(True, keys[1:] != keys[:-1])].tolist()]


def _grown(array: NDArray[Any], size: int) -> NDArray[Any]:
    return np.concatenate([array, np.zeros(size - len(array), array.dtype)])


def _too_many_states() -> TooLarge:
    return TooLarge("This fight has too many states to simulate. Fewer hit points or smaller dice would fit.")
