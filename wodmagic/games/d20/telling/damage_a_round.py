"""Damage a round, in words and pictures."""

from __future__ import annotations

from wodmagic.core.rules.path import Beat, Path
from wodmagic.core.rules.steps import added_up
from wodmagic.core.telling.blocks import Block, DiceRow
from wodmagic.core.telling.telling import Telling, tells

from ..rules.blows import tries
from ..rules.damage_a_round import DamageRule, Dealt, OwnAction
from ..rules.state import UNCONSCIOUS
from ..sheet.not_counted import not_counted, on_action, on_defence
from .damage import damage_working
from .narrator import faces_of, roll_words


@tells(DamageRule)
class RoundTelling(Telling[DamageRule]):
    def headline(self, outcome: object) -> str:
        return f"{outcome:,} damage"

    def _parts(self, path: Path) -> list[Beat]:
        """The beat of each attack or save."""
        return [beat for beat in path.at(added_up) if isinstance(beat.result, Dealt)]

    def why(self, path: Path) -> str:
        parts = [str(beat.result.outcome) for beat in self._parts(path)]
        return " + ".join(parts) if len(parts) > 1 else ""

    def picture(self, path: Path) -> list[Block]:
        rows: list[Block] = []
        tried = tries(path)
        for part in self._parts(path):
            rolls = [roll for place, roll in tried.items() if place in part.places]
            said = [
                f"{roll_words(each, 'AC' if each.outcome in _STRUCK else 'DC')}: {_VERDICTS[each.outcome]}"
                for each in rolls
            ]
            faces = faces_of([path.dice[place] for place in part.places], rolls[0] if rolls else None)
            rows.append(DiceRow(faces, note=", ".join([*said, damage_working(path, part)])))
        return rows

    def hints(self) -> list[str]:
        rule = self.rule
        if not (isinstance(rule, OwnAction) and rule.sheet and rule.action and rule.foe):
            return []
        said = [
            "This spends nothing and hurts nobody. It counts no reactions, no help from allies and no new conditions."
        ]
        if rule.foe.bearing.has(UNCONSCIOUS):
            said.append("The target is unconscious, and that is counted.")
        said += not_counted("the attacker's", on_action(rule.sheet, rule.action))
        said += not_counted("the target's", on_defence(rule.foe.sheet))
        return said


_STRUCK = {"hit": "a hit", "critical": "a critical hit", "miss": "a miss"}
_VERDICTS = _STRUCK | {
    "critical_success": "critically saved",
    "success": "saved",
    "failure": "not saved",
    "critical_failure": "critically failed",
}
