"""Damage a round, in words and pictures."""

from __future__ import annotations

from typing import Any

from ...core.blocks import Block, DiceRow
from ...core.path import Path
from ...core.telling import Telling, tells
from .blows import Tried
from .narrator import faces_of, roll_words
from .rounds import DamageRule, Dealt, OwnAction


@tells(DamageRule)
class DamageTelling(Telling[DamageRule]):
    def headline(self, outcome: Any) -> str:
        return f"{outcome:,} damage"

    def _parts(self, path: Path) -> list[Any]:
        """The beat of each attack or save, without those of its riders."""
        beats = path.yielding(Dealt)
        return [
            each
            for at, each in enumerate(beats)
            if not any(later.places.start <= each.places.start < later.places.stop for later in beats[at + 1 :])
        ]

    def why(self, path: Path) -> str:
        parts = [str(beat.result.damage) for beat in self._parts(path)]
        return " + ".join(parts) if len(parts) > 1 else ""

    def picture(self, path: Path) -> list[Block]:
        rows: list[Block] = []
        for part in self._parts(path):
            tries = [beat.result for beat in path.yielding(Tried) if beat.places.start in part.places]
            said = [
                f"{roll_words(each, 'AC' if each.outcome in _STRUCK else 'DC')}: {_VERDICTS[each.outcome]}"
                for each in tries
            ]
            faces = faces_of([path.dice[place] for place in part.places], tries[0] if tries else None)
            rows.append(DiceRow(faces, note=", ".join([*said, f"{part.result.damage} damage"])))
        return rows

    def hints(self) -> list[str]:
        if not isinstance(self.rule, OwnAction):
            return []
        return [
            "This spends nothing and hurts nobody. It counts no reactions, no help from allies and no new conditions."
        ]


_STRUCK = {"hit": "a hit", "critical": "a critical hit", "miss": "a miss"}
_VERDICTS = _STRUCK | {
    "critical_success": "critically saved",
    "success": "saved",
    "failure": "not saved",
    "critical_failure": "critically failed",
}
