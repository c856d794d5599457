"""D&D rolls in words and pictures, and D&D's part in narrating a fight."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from wodmagic.core.characters.controls import Control, dots
from wodmagic.core.characters.game import Member
from wodmagic.core.rules.dice import Die
from wodmagic.core.rules.path import Path
from wodmagic.core.rules.steps import ROUNDS
from wodmagic.core.rules.unused_options import Reasons, idles
from wodmagic.core.telling.blocks import Block, DiceRow, Face, Mark, Pips, plural
from wodmagic.core.telling.telling import GUIDES, tells
from wodmagic.games.d20.rules.check import DYING_DC, Rolled
from wodmagic.games.d20.rules.state import Creature
from wodmagic.games.d20.sheet.not_counted import ATTACKING
from wodmagic.games.d20.telling.check import CheckTelling, dimmed, natural_mark, sum_of
from wodmagic.games.d20.telling.dying import DyingTelling
from wodmagic.games.d20.telling.narrator import D20Narrator

from .rules.rolls import ENOUGH, AttackRoll, Body, Check, DeathSave, Saved, body_of, read_save


def save_pips(successes: int, failures: int) -> list[Block]:
    return [Pips("Successes", successes, ENOUGH, "good"), Pips("Failures", min(ENOUGH, failures), ENOUGH, "awful")]


@tells(Check)
class AbilityCheckTelling(CheckTelling[Check]):
    def about_natural(self, natural: int) -> str:
        if natural not in (1, 20):
            return ""
        return f"A natural {natural} decides nothing on a check or a save: only the total counts."

    def lesson(self, path: Path) -> list[str]:
        natural = next(die.face for die in self.shown(path) if die.kept)
        return [*super().lesson(path), self.about_natural(natural) if self.rule.judged else ""]

    def shown(self, path: Path) -> Sequence[Die]:
        return dimmed(path.dice, self.rule.luck().edge)

    def mark(self, die: Die, passed: bool) -> Mark:
        if not natural_mark(die, passed):
            return ""
        return "success" if passed else "miss"


@tells(AttackRoll)
class AttackTelling(AbilityCheckTelling):
    rule: AttackRoll
    tones = {"critical": "great"}
    sums = ("any hit", "miss")
    hoped, plain = "a hit of any kind", ("hit",)
    notes_on = ATTACKING

    def about_natural(self, natural: int) -> str:
        if natural >= self.rule.crit:
            return f"A natural {natural} is a critical hit, whatever the AC."
        return "A natural 1 misses, whatever the total." if natural == 1 else ""

    def mark(self, die: Die, passed: bool) -> Mark:
        return natural_mark(die, passed, self.rule.crit)


@tells(DeathSave)
class DeathSaveTelling(DyingTelling[DeathSave]):
    tones = {"revived": "great", "dying": "plain", "dead": "awful"}
    roll_name = "death save"

    def why(self, path: Path) -> str:
        turns = path.counts.get(ROUNDS, 0)
        natural = path.yielding(Rolled)[-1].result.natural if turns else 0
        cause = {
            "revived": f"A natural {natural} on turn {turns}: up with 1 hit point",
            "stable": f"Three successes by turn {turns}: stable at 0 hit points",
            "dead": f"Three failures by turn {turns}",
            "dying": f"No end after {plural(turns, 'turn')}",
        }
        return cause[path.outcome] if turns else f"Already {path.outcome}: no save is needed"

    def shown(self, path: Path) -> Sequence[Die]:
        turns = [[path.dice[place] for place in beat.places] for beat in path.yielding(Saved)]
        return [die for dice in turns for die in dimmed(dice, self.rule.luck().edge)]

    def picture(self, path: Path) -> list[Block]:
        rows = []
        first = self.rule.first()
        passed, failed = first.successes, first.failures
        against = "" if self.rule.save_dc == DYING_DC else f" against DC {self.rule.save_dc}"
        for turn, (beat, save) in enumerate(zip(path.yielding(Saved), path.at(read_save), strict=True), 1):
            successes, failures = beat.result
            passed, failed = passed + successes, failed + failures
            dice = dimmed([path.dice[place] for place in beat.places], self.rule.luck().edge)
            marks = [natural_mark(die, not failures, self.rule.crit) for die in dice]
            faces = [Face(*each) for each in zip(dice, marks, beat.places, strict=True)]
            notes = {(0, 0): f"natural {save.result.natural}: revived", (0, 2): "natural 1: two failures"}
            verdict = "a success" if successes else "a failure"
            note = notes.get(beat.result) or f"{sum_of(dice, sum(save.result))}{against}: {verdict}"
            pips = save_pips(passed, failed)
            rows.append(DiceRow(faces, f"Turn {turn}", note, pips))
        return list(rows)

    def lesson(self, path: Path) -> list[str]:
        return [*(f"{row.label}: {row.note}." for row in self.picture(path)), self.why(path) + "."]


def _successes(change: int, state: Creature) -> Creature:
    body = body_of(state)
    return state.with_body(body.counted(max(change, -body.successes), 0)) if body.dying else state


def _failures(change: int, state: Creature) -> Creature:
    body = body_of(state)
    return state.with_body(body.counted(0, max(change, -body.failures))) if body.dying else state


class DndNarrator(D20Narrator[Body]):
    dying_roll = "death save"
    phrases = ("dnd", "deathsave")

    def dying_count(self, body: Body) -> str:
        return f"successes {body.successes}, failures {body.failures}"

    def body_meters(self, body: Body) -> list[Block]:
        return save_pips(body.successes, body.failures) if body.dying else []

    def controls(self, member: Member, state: Creature) -> Iterator[Control]:
        yield from super().controls(member, state)
        if (body := body_of(state)).dying:
            yield from dots("Successes", body.successes, ENOUGH, _successes)
            yield from dots("Failures", body.failures, ENOUGH, _failures)


@idles(AttackRoll)
def _of_attack(rule: AttackRoll) -> Reasons:
    if not rule.judged:
        yield "crit", "Without an AC there is only a total."


GUIDES["D&D 5e"] = (
    ("dnd +5 dc 15", "a check; add `advantage`, `bless`, `bane` or `guidance`"),
    ("dnd attack +5 ac 15", "an attack roll, with its critical hit"),
    ("dnd attack +7 1d8+4 ac 15 attacks 2", "damage a round; also `dnd save +3 dc 15 8d6 half`"),
    ("deathsave failures 1", "death saves, to the end"),
)
