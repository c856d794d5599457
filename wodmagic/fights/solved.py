"""One fight, solved: every answer of every move is followed, and the graph of states gives exact odds."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Mapping
from itertools import permutations
from math import factorial, prod

from wodmagic.core.characters.sheet import State
from wodmagic.core.results.odds import Weights
from wodmagic.engines.budget import Meter
from wodmagic.engines.faces import Stream
from wodmagic.engines.graph import Edges, Graph
from wodmagic.engines.odds import shared

from .chart import FILL_WORK, UNFIT, Chart, Place, Values, key_readings
from .fight import Routine
from .moves import Answer, Change, HowMany, Initiative, Look, MoveUp, NextTurn, Pick, Reading, RollDice, Turns

Numbers = tuple[int, ...]  # a value for each cell
Moment = tuple[Place, Numbers, Turns]
Branch = tuple[Place, Turns | None, int]  # with the turns, if they change, and its weight
States = tuple[State, ...]
_MOVE_WORK, _BRANCH_WORK, _NODE_WORK = 0.6, 1.2, 8
_SURVEY_AT = 30_000  # the work after which it is worth asking how much more there will be
_SURVEY_STEPS, _SURVEY_WORK = 3_000, 150_000
_UNSEEN = 1.5  # measured fights had at least so many times the nodes that the survey found


class _Table(dict[int, Answer]):
    """A function of a part, by the part's number, filled in as it is asked."""

    def __init__(self, function: Callable[[object], object], values: Values[object], chart: Chart) -> None:
        self.function, self.values_of_part, self.chart = function, values, chart

    def __missing__(self, number: int) -> Answer:
        self.chart.work += FILL_WORK
        self[number] = self.function(self.values_of_part.values[number])
        return self[number]


class Solved:
    """The states reached so far. Asking again from other starts reuses them.

    Unless it is to count rounds, it forgets where a round begins when nothing depends on that.
    """

    def __init__(self, routine: Routine, turns: Turns | None, meter: Meter, count_rounds: bool = False) -> None:
        self.chart, self.meter, self.count_rounds = Chart(routine), meter, count_rounds
        self.first = self.chart.start(routine.resumed() if turns else routine.start())
        self.turns = turns or routine.first_turns()
        self.graph = Graph(meter)
        self._moments: list[Moment] = []  # by node: each is at a branch, at a round's start or at the end
        self._nodes: dict[Moment, int] = {}  # also for moments that lead straight to one of those
        self._tables: dict[object, _Table] = {}
        self._onwards: dict[Turns, tuple[Turns, Turns | None, bool]] = {}
        self._explored = self._moves = 0
        self._surveyed = False

    def ends(self, starts: Mapping[States, int]) -> Weights:
        """The weights of (outcome, states), and what the starts' were multiplied by. An endless loop is undecided."""
        ends = self.graph.ends(self._explore(starts))
        self.meter.spend(len(ends.of) * (2 + len(self.chart.cells)))
        return ends.mapped(self._ending)

    def rounds(self, starts: Mapping[States, int]) -> Weights:
        return self.graph.counts(self._explore(starts)).mapped(lambda key: key[0])

    def _ending(self, node: int) -> tuple[str, States]:
        place, numbers, _ = self._moments[node]
        chart, size = self.chart, self.chart.parts
        states = tuple(chart.state(who, numbers[who * size : (who + 1) * size]) for who in chart.routine.everyone)
        outcome = "undecided" if place.frame else place.move
        return outcome, states

    def _explore(self, starts: Mapping[States, int]) -> Edges:
        roots: Edges = Counter()
        for states, weight in starts.items():
            roots[self._node(self.first, self.chart.numbered(states), self.turns)] += weight
        spent = self.meter.spent
        while self._explored < len(self._moments):
            node = self._explored
            if self._moments[node][0].frame:
                self._expand(node)
            self._explored += 1
            if not self._surveyed and self.meter.spent - spent > _SURVEY_AT:
                each = (self.meter.spent - spent) / self._explored
                self._surveyed = True
                self.meter.expect(each * _UNSEEN * self._least_nodes(next(iter(roots))))
        return roots

    def _charge(self, work: float) -> None:
        chart, moves = self.chart, self._moves
        self.meter.spend(work + moves * _MOVE_WORK + chart.work)
        self._moves = chart.work = 0

    def _least_nodes(self, root: int) -> float:
        """How many nodes there are at least, from how seldom random walks meet one twice (Chao's estimator)."""
        seen: Counter[int] = Counter()
        stream, node, spent = Stream(0), root, self.meter.spent
        for _ in range(_SURVEY_STEPS):
            self._charge(_NODE_WORK)
            if self.meter.spent - spent > _SURVEY_WORK:
                break
            seen[node] += 1
            if self._moments[node][0].frame:
                branches, _ = self._branches(node)
                place, turns, _ = branches[stream.draw(range(len(branches)))]
                node = self._node(place, self._moments[node][1], turns or self._moments[node][2])
            else:
                node = root
        times = Counter(seen.values())
        return len(seen) + times[1] * (times[1] - 1) / (2 * times[2] + 2)

    def _expand(self, node: int) -> None:
        _, numbers, turns = self._moments[node]
        branches, total = self._branches(node)
        edges: Edges = {}
        known = self._nodes.get
        for place, other_turns, weight in branches:
            child = None
            if type(place.move) is Change and place.plan and not other_turns:
                # Most branches are a blow that leads to a state already known. This is `_node`, cut short for them.
                cell, table = place.plan
                after, answer = table[numbers[cell]]
                child = known((place.following.get(answer), (*numbers[:cell], after, *numbers[cell + 1 :]), turns))  # type: ignore[arg-type]
            if child is None:
                child = self._node(place, numbers, other_turns or turns)
            edges[child] = edges.get(child, 0) + weight
        self.graph.edges[node], self.graph.totals[node] = edges, total
        self._charge(_NODE_WORK + _BRANCH_WORK * len(branches))

    def _branches(self, node: int) -> tuple[list[Branch], int]:
        """What can follow, and the total of their weights."""
        place, numbers, turns = self._moments[node]
        move, follow = place.move, self.chart.follow
        if type(move) is RollDice:
            if place.plan is None:
                ends = shared(move.step, self.meter)
                place.plan = [(follow(place, end), None, weight) for end, weight in ends.of.items()], ends.total
            branches: tuple[list[Branch], int] = place.plan
            return branches
        if type(move) is NextTurn:
            self.graph.ticks[node] = 1
            turns = turns.following() or turns
            return [(follow(place, turns.current), turns, 1)], 1
        if type(move) is Pick:
            fit = self._fit(place, numbers)
            return [(follow(place, who), None, 1) for who in fit], len(fit)
        place.plan = place.plan or self._orders(move)  # what is left is an Initiative
        after = follow(place, None)
        orders, total = place.plan
        return [(after, Turns(order, len(order), turns.rounds_left), weight) for order, weight in orders.items()], total

    def _orders(self, initiative: Initiative) -> Weights:
        """The weight of each order of turns that initiative can give."""
        size = len(initiative.steps)
        self.meter.expect(factorial(min(size, 20)) * size * 200)
        rolls = [shared(step, self.meter) for step in initiative.steps]
        self.meter.spend(factorial(size) * size * 40)
        weights = {}
        for order in permutations(range(size)):
            ways = {(float("inf"), 0): 1}  # by the last one's total and precedence
            for who in order:
                keys = {(total, -initiative.precedence.index(who)): each for total, each in rolls[who].of.items()}
                ways = {key: each * sum(w for last, w in ways.items() if last > key) for key, each in keys.items()}
            if weight := sum(ways.values()):
                weights[order] = weight
        return Weights(weights, prod(roll.total for roll in rolls))

    def _node(self, place: Place, numbers: Numbers, turns: Turns) -> int:
        """Make every move that has one answer, and give the node at which that stops.

        Solving spends most of its time in this loop, so it is kept in one piece: `place.plan` and `place.following`
        are read directly, and their methods are called only to fill them. Each moment that is `passed` on the way is
        remembered as leading to the same node.
        """
        nodes, follow = self._nodes, self.chart.follow
        passed: list[Moment] = []
        while True:
            move = place.move
            kind = type(move)
            self._moves += 1
            if kind is Change:
                cell, table = place.plan or self._planned(place)
                after, answer = table[numbers[cell]]
                if after != numbers[cell]:
                    numbers = (*numbers[:cell], after, *numbers[cell + 1 :])
                    place = place.following.get(answer) or follow(place, answer)
                    if not passed and type(place.move) is not NextTurn:  # where branches of different states meet
                        if (node := nodes.get((place, numbers, turns))) is not None:
                            return node
                        passed.append((place, numbers, turns))
                    continue
            elif kind is Look:
                cell, table = place.plan or self._planned(place)
                answer = table[numbers[cell]]
            elif kind is Pick and (len(fit := self._fit(place, numbers)) < 2 or not move.random):
                answer = fit[0] if fit else None
            elif kind is HowMany:
                answer = len(self._fit(place, numbers))
            elif kind is MoveUp:
                turns, answer = turns.moved_up(move.who), None
            else:
                following, waits = None, True
                if kind is NextTurn:
                    turns, following, waits = self._onwards.get(turns) or self._onward(turns)
                moment = (place, numbers, turns if place.frame else self.turns)  # at the end, turns are all alike
                if (node := nodes.get(moment)) is not None:
                    break
                waits = waits or moment in passed  # turns in which nothing happens go round and round
                passed.append(moment)
                if waits:
                    node = len(self._moments)
                    self._moments.append(moment)
                    break
                answer = None
                if following:
                    answer, turns = following.current, following
            place = place.following.get(answer) or follow(place, answer)
        for moment in passed:
            nodes[moment] = node
        return node

    def _onward(self, turns: Turns) -> tuple[Turns, Turns | None, bool]:
        """The turns as they are remembered, with the next one begun, and whether that is a round to count."""
        known = turns
        if turns.rounds_left is None and not self.count_rounds:
            known = Turns(turns.order[turns.taken :] + turns.order[: turns.taken], 0, None)
        following = known.following()
        counted = self.count_rounds and following is not None and following.taken == 1
        return self._onwards.setdefault(turns, (known, following, counted))

    def _fit(self, place: Place, numbers: Numbers) -> list[int]:
        """Those who pass the tests of a Pick or a HowMany, the lowest in rank first."""
        if place.plan is None:
            readings = key_readings(place.move)
            place.plan = [(who, [self._reading(who, each) for each in readings]) for who in place.move.among]
        fit: list[int] = []
        lowest = UNFIT
        for who, tables in place.plan:
            key = 0
            for cell, table in tables:
                key |= table[numbers[cell]]
            if key < lowest:
                fit.insert(0, who)
                lowest = key
            elif key < UNFIT:
                fit.append(who)
        self._moves += len(place.plan) + 1
        return fit

    def _planned(self, place: Place) -> tuple[int, _Table]:
        move = place.move
        if type(move) is Look:
            place.plan = self._reading(move.who, move.reading)
        else:
            cell = self.chart.cell(move.who, move)
            values = self.chart.cells[cell]

            def changed(before: object) -> tuple[int, object]:
                after, answer = move.of(before)
                return values.number(after), answer

            place.plan = cell, self._tables.setdefault((values, move[2:]), _Table(changed, values, self.chart))
        plan: tuple[int, _Table] = place.plan
        return plan

    def _reading(self, who: int, reading: Reading) -> tuple[int, _Table]:
        cell = self.chart.cell(who, reading)
        values = self.chart.cells[cell]
        return cell, self._tables.setdefault((values, reading), _Table(reading.of, values, self.chart))
