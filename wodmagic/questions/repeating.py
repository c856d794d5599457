"""The steps of a question that throws more than once."""

from __future__ import annotations

from collections.abc import Callable
from math import ceil, log, log1p

from wodmagic.core import limits
from wodmagic.core.errors import TooLarge
from wodmagic.core.rules.steps import TAIL, Play, Step

from .asked import NEITHER, NO, SET_ASIDE, YES, Answer, Asked

_MOST_TRIES = 100_000


class Again:
    """Throws until a throw settles the question."""

    def __init__(self, throw: Step) -> None:
        self.throw = throw

    def step(self) -> Step:
        return Play(self.throw, self._thrown)

    def _thrown(self, answer: Answer) -> Step:
        return self.step() if answer.outcome in (SET_ASIDE, NEITHER) else answer


def hits_after(asked: Asked, hits: int, verdict: str) -> int:
    """The yeses that count, after one more try."""
    if verdict == YES:
        return hits + 1
    return 0 if asked.running else hits


class Wait:
    """Throws until there are enough yeses, and ends in the number of tries. The odds are cut off after the `most`.

    `throw` is given the yeses and the noes so far, which matter where nothing is put back.
    """

    def __init__(self, throw: Callable[[int, int], Step], asked: Asked, most: int) -> None:
        self.throw, self.asked, self.most = throw, asked, most

    def step(self, done: int = 0, hits: int = 0) -> Step:
        return Play(self.throw(hits, done - hits), self._thrown, (done + 1, hits))

    def _thrown(self, done: int, hits: int, answer: Answer) -> Step:
        hits = hits_after(self.asked, hits, answer.outcome)
        if hits == self.asked.needed:
            return done
        return self.step(done, hits) if done < self.most else TAIL


def enough_tries(asked: Asked, chance: float) -> int:
    """So many that the chance of needing more is below the stated tail."""
    if mean_wait(asked, chance) * log(limits.TAIL) > _MOST_TRIES:
        raise TooLarge("That is too rare to wait for. Ask for its chance `in 1000 tries` instead.")
    if chance == 1:
        return asked.needed + 1
    if asked.needed == 1:
        return ceil(-log(limits.TAIL) / log1p(-chance)) + 1
    waiting, tries = [1.0], 1  # the chance of each number of yeses so far
    while sum(waiting) * limits.TAIL >= 1:
        missed = [sum(waiting)] if asked.running else waiting
        hit = [0.0, *waiting][: asked.needed]
        waiting = [chance * each for each in hit]
        for hits, each in enumerate(missed):
            waiting[hits] += (1 - chance) * each
        tries += 1
    return tries


def mean_wait(asked: Asked, chance: float) -> float:
    """Roughly, and for tries that do not bear on each other."""
    chance, mean = max(chance, 1e-300), 0.0
    for _ in range(asked.needed):
        mean = min((mean + 1) / chance if asked.running else mean + 1 / chance, 1e300)
    return mean


class Tries:
    """Throws until the tries are over, or until one more yes could change nothing."""

    def __init__(self, throw: Step, asked: Asked) -> None:
        self.throw, self.asked = throw, asked

    def step(self, left: int, hits: int) -> Step:
        times = self.asked.times
        if not left or (hits > 0 and hits >= times.enough):
            return YES if hits in times else NO
        return Play(self.throw, self._thrown, (left - 1, hits))

    def _thrown(self, left: int, hits: int, answer: Answer) -> Step:
        return self.step(left, hits_after(self.asked, hits, answer.outcome))
