"""States that lead to each other, worked backward from their ends. A loop is solved as equations."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass
from itertools import cycle
from typing import Any

from wodmagic.core.telling.maths import Maths, NoShortWay, added, signed_sum, symbol, whole
from wodmagic.core.telling.working import MOST_STEPS, Equation, Work


@dataclass(frozen=True)
class End:
    """Where it is over, with what that is worth."""

    worth: int


Ways = Sequence[tuple[Maths, Any]]  # each chance, with the state or the End that it leads to
_KNOWN = End(1)  # the key of the part of a sum that has no unknown in it
_LOWERED = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


def reachable(start: Hashable, ways: Callable[[Any], Ways]) -> dict[Any, Ways]:
    """The ways on from each state. A state comes after all that it leads to, but for the way back round a loop."""
    found: dict[Any, Ways] = {}
    met = set()

    def visit(state: Hashable) -> None:
        if not isinstance(state, End) and state not in met:
            met.add(state)
            if len(met) >= MOST_STEPS:
                raise NoShortWay
            onward = ways(state)
            for _, target in onward:
                visit(target)
            found[state] = onward

    visit(start)
    return found


class Backward:
    """`name` is what a state's value is called, and `says` starts the sentence about it."""

    def __init__(
        self, work: Work, states: Mapping[Any, Ways], name: Callable[[Any], str], says: Callable[[Any], str]
    ) -> None:
        self.work, self.states, self.name, self.says = work, states, name, says
        self.solved: dict[Any, dict[Any, Maths]] = {}  # each as a sum over states that are not solved yet

    def loops(self) -> bool:
        order = list(self.states)
        return any(target in order[at:] for at, state in enumerate(order) for _, target in self.states[state])

    def equations(self) -> list[Equation]:
        def value(target: Any) -> Maths:
            return whole(abs(target.worth)) if isinstance(target, End) else symbol(self.name(target))

        return [
            Equation(self.name(state), signed_sum((_sign(target), chance * value(target)) for chance, target in ways))
            for state, ways in reversed(list(self.states.items()))
        ]

    def values(self, is_chance: bool = True) -> dict[Any, Maths]:
        """Of the last state, which is the start, and of all that are on no loop."""
        for state, ways in self.states.items():
            terms: dict[Any, list[tuple[int, Maths]]] = {_KNOWN: []}
            for chance, target in ways:
                self._gather(terms, chance, target)
            sums = {target: signed_sum(sorted(parts, key=lambda part: -part[0])) for target, parts in terms.items()}
            self.solved[state] = self._solved(state, sums, is_chance)
        return {state: sums[_KNOWN] for state, sums in self.solved.items() if len(sums) == 1}

    def _gather(self, terms: dict[Any, list[tuple[int, Maths]]], factor: Maths, target: Any) -> None:
        if isinstance(target, End):
            terms[_KNOWN].append((_sign(target), factor * abs(target.worth)))
        elif target in self.solved:
            for further, part in self.solved[target].items():
                self._gather(terms, factor * part, further)
        else:
            terms.setdefault(target, []).append((1, factor))

    def _solved(self, state: Any, sums: dict[Any, Maths], is_chance: bool) -> dict[Any, Maths]:
        work, name, back = self.work, self.name(state), sums.pop(state, None)
        if back is None and len(sums) == 1:
            return {_KNOWN: work.step(self.says(state), name, sums[_KNOWN], is_chance=is_chance)}
        mark = str(len(self.states) - list(self.states).index(state)).translate(_LOWERED)
        says = f"Put what is known so far into the equation for {name}."
        if back is not None:
            if back.value == 1:
                raise NoShortWay
            back = work.step(
                f"{says} Now {name} stands on both sides. Call its factor on the right r{mark}: "
                "the chance of coming back.",
                f"r{mark}",
                back,
            )
            says = f"Take that term to the left side, and divide by 1 − r{mark}."
            sums = {target: part / (1 - back) for target, part in sums.items()}
        if len(sums) == 1:
            return {_KNOWN: work.step(f"{says} No unknown remains.", name, sums[_KNOWN], is_chance=is_chance)}
        steps = len(work.steps)
        for letter, (target, part) in zip(cycle("abcdefgh"), sums.items()):
            what = "the part with no unknown in it" if target is _KNOWN else f"the factor of {self.name(target)}"
            if not part.simple:
                sums[target] = work.step(
                    f"{says} Call {what} {letter}{mark}.".strip(), letter + mark, part, is_chance=False
                )
                says = ""
        if len(work.steps) > steps:
            right = added(part if to is _KNOWN else part * symbol(self.name(to)) for to, part in sums.items())
            work.conclude(Equation(name, right))
        return sums


def _sign(target: Any) -> int:
    return -1 if isinstance(target, End) and target.worth < 0 else 1
