"""A pool against a difficulty."""

from __future__ import annotations

from dataclasses import dataclass

from wodmagic.core.errors import WodmagicError
from wodmagic.core.rules.steps import Step

from .pool import Pool, difficulty_field


@dataclass(frozen=True)
class Test(Pool):
    """A World of Darkness 5 test: each 6 or more is a success, and each pair of 10s is worth four."""

    __test__ = False
    names = ("test",)
    spoken = False
    example = "Dexterity 3 + Larceny 2 hunger 2 diff 3 willpower"

    difficulty: int | None = difficulty_field(None)

    def start(self) -> Step:
        return self.against(self.difficulty)

    @property
    def judged(self) -> bool:
        return self.difficulty is not None

    def check(self) -> None:
        super().check()
        if self.willpower and self.difficulty is None:
            raise WodmagicError("`willpower` needs a goal. Add a difficulty (`diff 3`) or an opponent (`vs 5`).")
