"""A pool against a difficulty."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any

from ...core.blocks import Block, successes
from ...core.errors import WodmagicError
from ...core.path import Path
from ...core.rule import Offer, register
from ...core.steps import Step
from . import telling
from .pool import Pool, difficulty_field, surge_note
from .willpower import PAID, Stakes


@register
@dataclass(frozen=True)
class Test(Pool):
    """A 5th edition test: each 6 or more is a success, and each pair of 10s is worth four."""

    __test__ = False
    names = ("test",)
    example = "Dexterity 3 + Larceny 2 hunger 2 diff 3 willpower"

    difficulty: int | None = difficulty_field(None)

    def start(self) -> Step:
        return self.against(self.difficulty)

    def outline(self) -> Step:
        return self.start() if self.difficulty is None else self.outcome_against(self.difficulty)

    @property
    def judged(self) -> bool:
        return self.difficulty is not None

    def check(self) -> None:
        super().check()
        if self.willpower and self.difficulty is None:
            raise WodmagicError("`willpower` needs a goal. Add a difficulty (`diff 3`) or an opponent (`vs 5`).")

    def work(self) -> float:
        counted = 2 * self.size() if self.difficulty is None or self.willpower == "clean" else self.difficulty + 10
        return super().work() * min(1, counted / self.size() / 1.5)

    def offers(self, path: Path) -> list[Offer]:
        return self.offer(path, Stakes(self.difficulty, self.damage), replace(self, willpower=PAID))

    def headline(self, outcome: Any) -> str:
        return super().headline(outcome) if self.judged else successes(outcome)

    def why(self, path: Path) -> str:
        against = f" against difficulty {self.difficulty}" if self.judged else ""
        return f"{self.counting(path)}: {path.end.successes}{against}"

    def picture(self, path: Path) -> list[Block]:
        return self.rows(path)

    def _meaning(self, path: Path) -> list[str]:
        dice = telling.thrown_by(path, "actor")
        return telling.meaning(path.outcome, dice) if self.judged else telling.prospects(path.end.score)

    def notes(self, path: Path) -> list[str]:
        meaning = [] if path.outcome == "critical" else self._meaning(path)
        return telling.rerolls(path.dice) + meaning + surge_note(self.surge, path.end.hungrier)

    def lesson(self, path: Path) -> list[str]:
        if self.half:
            return super().lesson(path)
        lines = telling.rerolls(path.dice) + telling.steps(telling.thrown_by(path, "actor"), self.damage)
        if self.judged:
            margin = path.end.margin
            gap = f"met, with a margin of {margin}" if margin >= 0 else f"missed by {-margin}"
            lines.append(f"The difficulty of {self.difficulty} is {gap}.")
        return lines + self._meaning(path)

    def hints(self) -> list[str]:
        hints = super().hints()
        if self.difficulty and self.difficulty >= 7:
            hints.append(
                "Here the difficulty is the successes needed. For a number to reach on each die, "
                f"use `classic {self.size()} diff {min(10, self.difficulty)}`."
            )
        return hints
