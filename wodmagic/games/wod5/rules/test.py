"""A pool against a difficulty."""

from __future__ import annotations

from dataclasses import dataclass, replace

from ....core.errors import WodmagicError
from ....core.path import Path
from ....core.rule import Offer, register
from ....core.steps import Step
from .pool import Pool, difficulty_field
from .willpower import PAID, Stakes


@register
@dataclass(frozen=True)
class Test(Pool):
    """A 5th edition test: each 6 or more is a success, and each pair of 10s is worth four."""

    __test__ = False
    names = ("test",)
    spoken = False
    example = "Dexterity 3 + Larceny 2 hunger 2 diff 3 willpower"

    difficulty: int | None = difficulty_field(None)

    def start(self) -> Step:
        return self.against(self.difficulty)

    def outline(self, alone: bool) -> Step:
        return self.start() if self.difficulty is None else self.outcome_against(self.difficulty, alone=alone)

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
