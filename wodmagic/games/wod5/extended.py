"""Rolls that add up, one an interval, until the work is done or the time is gone."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from ...core import limits
from ...core.blocks import Block, DiceRow, Gauge, plural, successes, worded
from ...core.errors import WodmagicError
from ...core.fields import choice, field, number
from ...core.path import Path
from ...core.rule import Offer, register
from ...core.steps import ROUNDS, Play, Step, Tick
from . import telling
from .condition import MOST_SPECIAL, Condition
from .pool import Pool, difficulty_field, paid
from .tally import WINS
from .willpower import Verdict


class Work(NamedTuple):
    successes: int
    need: int
    rolls_left: int | None
    condition: Condition


class Finish(NamedTuple):
    outcome: str
    successes: int
    condition: Condition


class Gain(NamedTuple):
    successes: int | None  # None on a lost roll
    spent: bool
    hungrier: bool


def _gain(verdict: Verdict) -> Gain:
    return Gain(verdict.successes if verdict.outcome in WINS else None, verdict.spent, verdict.hungrier)


@register
@dataclass(frozen=True)
class Extended(Pool):
    """An extended test: each won roll adds all its successes, and each lost one brings the setback."""

    names = ("extended", "extended test")
    example = "extended 6 need 15 within 5 every hour diff 2 setback reset"
    outcomes = ("done", "out_of_time")
    favourable = ("done",)
    measures = ("successes",)
    counted = (ROUNDS,)
    watch = ("done", "under way")

    need: int = number(10, 1, 1000, "the successes to gather", required=True, slider=(1, 40), units=("successes",))
    within: int | None = number(
        None, 1, limits.WITHIN, "the rolls there is time for", slider=(1, 12), units=("rolls", "rounds", "turns")
    )
    difficulty: int = difficulty_field(1)
    setback: str = choice("none", ("none", "reset", "harder"), "what a lost roll does: lose progress, or raise `need`")
    every: str = field("word", "round", "the interval between rolls")

    def start(self) -> Step:
        return self._going_on(Work(0, self.need, self.within, self.condition))

    def _going_on(self, work: Work) -> Step:
        if work.successes >= work.need:
            return Finish("done", work.successes, work.condition)
        if work.rolls_left == 0 or (work.rolls_left is None and self._hopeless(work)):
            return Finish("out_of_time", work.successes, work.condition)
        return Tick(ROUNDS, 1, self._attempt, (work,))

    def _hopeless(self, work: Work) -> bool:
        dice = self._pool(work.condition).size()
        return (dice // 2 if self.half else dice + dice // 2 * 2) < self.difficulty

    def _pool(self, condition: Condition) -> Extended:
        """The pool as it stands now: Willpower may have run out, and Blood Surge may have raised Hunger."""
        if condition == self.condition:
            return self
        risen = condition.rating - self.condition.rating
        hunger = None if self.hunger is None else min(MOST_SPECIAL, self.hunger + risen)
        return replace(self.played_by(condition), hunger=hunger)

    def _attempt(self, work: Work) -> Step:
        return Play(Play(self._pool(work.condition).against(self.difficulty), _gain), self._rolled, (work,))

    def _rolled(self, work: Work, gain: Gain) -> Step:
        return self._going_on(self._after(work, gain))

    def _after(self, work: Work, gain: Gain) -> Work:
        left = None if work.rolls_left is None else work.rolls_left - 1
        condition = paid(work.condition, gain.spent, gain.hungrier) or work.condition
        if gain.successes is not None:
            return Work(work.successes + gain.successes, work.need, left, condition)
        kept = 0 if self.setback == "reset" else work.successes
        return Work(kept, work.need + (self.setback == "harder"), left, condition)

    def check(self) -> None:
        super().check()
        if self.setback == "harder" and self.within is None:
            raise WodmagicError("`setback harder` could go on for ever. Add a limit, such as `within 5`.")

    def work(self) -> float:
        rolls = self.within or 1
        states = min(self.need, rolls * self.size()) * rolls * (rolls / 4 if self.setback == "harder" else 1)
        return states * (self.size() + 3) * 2

    def throws(self) -> float:
        return self.size() * min(self.within or limits.THROWN, 1 + 2 * self.need / self.size())

    def aftermath(self, end: Any, *conditions: Any) -> tuple[Any, ...]:
        return (end.condition,)

    def offers(self, path: Path) -> list[Offer]:
        raise WodmagicError("An extended test cannot be rerolled afterwards. Add `willpower` to its phrase.")

    def why(self, path: Path) -> str:
        beats = path.at(self._rolled)
        if not beats:
            return f"This pool can never reach difficulty {self.difficulty}"
        need = self._after(beats[-1].args[0], beats[-1].result).need
        rolls = plural(len(beats), "roll") + (f" of {self.within}" if self.within else "")
        return f"{successes(path.end.successes)} of the {need} needed, in {rolls}, one every {self.every}"

    def picture(self, path: Path) -> list[Block]:
        rows: list[Block] = [DiceRow((), note=self.described())]
        name = self.every.capitalize() if self.every[0].isalpha() else "Roll"
        for turn, (beat, verdict) in enumerate(zip(path.at(self._rolled), path.at(_gain), strict=True), 1):
            work, gain = self._after(beat.args[0], beat.result), beat.result
            dice = telling.faces(path, [place for place in beat.places if path.dice[place].who == "actor"])
            setback = {"none": "", "reset": ", progress lost", "harder": ", one more needed"}[self.setback]
            note = worded(verdict.result.outcome) + (setback if gain.successes is None else f", +{gain.successes}")
            note += ", Hunger rises" * gain.hungrier
            rows.append(DiceRow(dice, f"{name} {turn}", note, [Gauge("Progress", work.successes, work.need)]))
        return rows
