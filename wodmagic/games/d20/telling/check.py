"""A d20 check, and damage and healing outside a fight, in words and pictures."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, TypeVar

from wodmagic.core.characters.game import GAMES
from wodmagic.core.errors import in_words
from wodmagic.core.rules.dice import Die
from wodmagic.core.rules.formula import spelled
from wodmagic.core.rules.path import Beat, Path
from wodmagic.core.rules.steps import outcome_of
from wodmagic.core.telling.blocks import Block, DiceRow, Face, Mark
from wodmagic.core.telling.telling import AmountTelling, Telling, tells

from ..rules.blows import reasons_for
from ..rules.check import D20Check
from ..rules.effects import Heals, Takes
from ..rules.options import FAILED, after_first_roll
from ..sheet.not_counted import SAVING, not_counted, on_defence, on_roll
from .changes import by_temporary

C = TypeVar("C", bound=D20Check)


def natural_mark(die: Die, passed: bool, critical_from: int = 20) -> Mark:
    if not die.kept or die.sides != 20:
        return ""
    if die.face >= critical_from:
        return "pair"
    if die.face == 1:
        return "one"
    return "success" if passed else "miss"


def sum_of(dice: Sequence[Die], total: int) -> str:
    """`12 + 5 = 17`, from the die that counts."""
    natural = next(die.face for die in dice if die.kept)
    if total == natural:
        return str(total)
    sign = "+" if total > natural else "−"
    return f"{natural} {sign} {abs(total - natural)} = {total}"


class CheckTelling(Telling[C]):
    notes_on = SAVING  # a check may be a save

    def hints(self) -> list[str]:
        return on_roll(self.rule.sheet, self.notes_on)

    def mark(self, die: Die, passed: bool) -> Mark:
        return natural_mark(die, passed)

    def why(self, path: Path) -> str:
        return sum_of(self.shown(path), path.end.total) + (f" against {self.rule.dc}" if self.rule.judged else "")

    def picture(self, path: Path) -> list[Block]:
        passed = path.outcome in self.rule.favourable
        marks = [(die, self.mark(die, passed) if self.rule.judged else "") for die in self.shown(path)]
        return [DiceRow([Face(die, mark, place) for place, (die, mark) in enumerate(marks)])]


def first_rolls(path: Path) -> list[Beat]:
    """The failed rolls that were made again."""
    return [beat for beat in path.at(after_first_roll) if outcome_of(beat.result) in FAILED]


def dimmed(dice: Sequence[Die], edge: int) -> list[Die]:
    """With the d20 that does not count marked as dropped."""
    dice = list(dice)
    if edge:
        first_counts = (dice[0].face - dice[1].face) * edge >= 0
        unused = 1 if first_counts else 0
        dice[unused] = dice[unused]._replace(kept=False)
    return dice


@tells(Takes)
class TakesTelling(AmountTelling[Takes]):
    def what(self, total: int) -> str:
        damage = f"{self.rule.type} damage".strip()
        return f"{damage} from a critical hit" if self.rule.crit else damage

    def hints(self) -> list[str]:
        return not_counted("its", on_defence(self.rule.sheet))

    def verdict(self, path: Path) -> str:
        if not self.rule.persistent:
            return super().verdict(path)
        return f"{self.headline(path.outcome)} {spelled(self.rule.amount)} persistent {self.what(0)}"

    def why(self, path: Path) -> str:
        rule = self.rule
        if not rule.persistent:
            return super().why(path)
        if rule.defence(rule.state).immune:
            return "immunity stops it"
        if rule.aftermath(path.end, rule.state) == (rule.state,):
            return "there is as much or more already, and only the highest counts"
        return "none now, but at the end of each turn of theirs"

    def came_to(self, path: Path) -> str:
        rule, said = self.rule, []
        dealt = rule.dealt(path.end.total, rule.state)
        if path.end.total and (reasons := reasons_for(rule.defence(rule.state), rule.type)):
            said.append(f"{dealt} after {in_words(reasons)}")
        said.append(by_temporary(rule.state.body, rule.aftermath(path.end, rule.state)[0].body))
        return ", with ".join(filter(None, said))

    def notes(self, path: Path) -> list[str]:
        rule, came_to = self.rule, self.came_to(path)
        said = [f"That is {came_to}."] if came_to else []
        (after,) = rule.aftermath(path.end, rule.state)
        narrator: Any = next(game.narrator for game in GAMES.values() if isinstance(rule.sheet, game.sheet))
        if rescue := narrator.rescue(rule.state.body, after.body):
            said.append(f"{self.name()} {rescue}.")
        return said


@tells(Heals)
class HealsTelling(AmountTelling[Heals]):
    def what(self, total: int) -> str:
        return "hit point" if total == 1 else "hit points"
