"""5th edition rolls in words and pictures."""

from __future__ import annotations

from typing import Any, TypeVar

from ...core.blocks import Block, DiceRow, Gauge, Tone, plural, successes, worded
from ...core.path import Path
from ...core.telling import Telling, tells
from . import dice_words
from .dice_words import check_row, spelled_sum, surge_note
from .rules import Contest, Extended, Frenzy, Pool, Remorse, Test
from .rules.checks import FromSheet, OneDie
from .rules.extended import Attempt, Gain
from .rules.tally import SUCCESS, WINS, score, tally_of, thrown_by
from .rules.willpower import Verdict

P = TypeVar("P", bound=Pool)
S = TypeVar("S", bound=FromSheet)
TONES: dict[str, Tone] = {
    "critical": "great",
    "messy_critical": "mixed",
    "overreach": "mixed",
    "failure": "poor",
    "bestial_failure": "awful",
    "brutal_failure": "awful",
    "despair": "awful",
}


@tells(Pool)
class PoolTelling(Telling[P]):
    tones = TONES
    sums = ("any win", "any loss")

    def described(self) -> str:
        """`Dexterity 3 + Larceny 2 + specialty 1 = 6 dice, 2 of them Hunger`."""
        extras = (
            ("specialty", self.rule.specialty),
            ("Blood Surge", self.rule.surging()),
            ("Impaired", self.rule.impaired()),
        )
        parts = [(term.name, term.value * term.sign) for term in self.rule.pool] + [part for part in extras if part[1]]
        regular, kind, special = self.rule.dice()
        size = plural(regular if kind == "desperation" else regular + special, "die", "dice")
        text = spelled_sum(parts) + " = " + size if len(parts) > 1 or parts[0][0] else size
        if sum(value for _, value in parts) < 1:
            text += " (never less than one)"
        if special:
            text += (
                f", and {special} of Desperation" if kind == "desperation" else f", {special} of them {kind.title()}"
            )
        return text

    def counting(self, path: Path, who: str = "actor") -> str:
        if self.rule.half:
            return f"Half of {plural(self.rule.size(), 'die', 'dice')}"
        return dice_words.counting(thrown_by(path, who), self.rule.damage)

    def rows(self, path: Path, who: str = "actor", label: str = "") -> list[Block]:
        row = DiceRow(dice_words.faces(path, path.of(who)), label, self.described())
        return [row, *check_row(path, f"{who} rouse", "Rouse check")]

    def hints(self) -> list[str]:
        if self.rule.willpower and not self.rule.policy():
            return ["Every Willpower box is filled, so there is no reroll."]
        return []

    def reminders(self, name: str, sheet: Any) -> list[str]:
        used = {term.key for term in self.rule.pool}
        fitting = [specialty for skill, specialty in sheet.specialties if skill in used]
        if not fitting or self.rule.specialty:
            return []
        return [f"{name} has a specialty in {', '.join(fitting)}. Add `specialty` if it fits."]


@tells(Test)
class TestTelling(PoolTelling[Test]):
    def headline(self, outcome: Any) -> str:
        return super().headline(outcome) if self.rule.judged else successes(outcome)

    def why(self, path: Path) -> str:
        against = f" against difficulty {self.rule.difficulty}" if self.rule.judged else ""
        return f"{self.counting(path)}: {path.end.successes}{against}"

    def picture(self, path: Path) -> list[Block]:
        return self.rows(path)

    def _meaning(self, path: Path) -> list[str]:
        dice = thrown_by(path, "actor")
        return dice_words.meaning(path.outcome, dice) if self.rule.judged else dice_words.prospects(path.end.score)

    def notes(self, path: Path) -> list[str]:
        meaning = [] if path.outcome == "critical" else self._meaning(path)
        return dice_words.rerolls(path.dice) + meaning + surge_note(self.rule.surge, path.end.hungrier)

    def lesson(self, path: Path) -> list[str]:
        if self.rule.half:
            return super().lesson(path)
        lines = dice_words.rerolls(path.dice) + dice_words.steps(thrown_by(path, "actor"), self.rule.damage)
        if self.rule.judged:
            margin = path.end.margin
            gap = f"met, with a margin of {margin}" if margin >= 0 else f"missed by {-margin}"
            lines.append(f"The difficulty of {self.rule.difficulty} is {gap}.")
        return lines + self._meaning(path)

    def hints(self) -> list[str]:
        hints = super().hints()
        if self.rule.difficulty and self.rule.difficulty >= 7:
            hints.append(
                "Here the difficulty is the successes needed. For a number to reach on each die, "
                f"use `classic {self.rule.size()} diff {min(10, self.rule.difficulty)}`."
            )
        return hints


@tells(Contest)
class ContestTelling(PoolTelling[Contest]):
    def why(self, path: Path) -> str:
        end = path.end
        tie = f", and a tie goes to the {self.rule.ties}" if end.margin == 0 else ""
        return f"{self.counting(path)}: {end.successes} against the defender's {end.successes - end.margin}{tie}"

    def picture(self, path: Path) -> list[Block]:
        return self.rows(path, "actor", "Actor") + PoolTelling(self.rule.vs).rows(path, "defender", "Defender")

    def notes(self, path: Path) -> list[str]:
        end, actor, defender = path.end, thrown_by(path, "actor"), thrown_by(path, "defender")
        theirs = score(tally_of(defender), self.rule.vs.damage)
        own = theirs.lost if end.outcome in WINS else theirs.won
        return [
            *dice_words.rerolls(actor),
            *dice_words.rerolls(defender, "The defender's "),
            *(dice_words.meaning(end.outcome, actor) if end.outcome != "critical" else []),
            *([] if own in ("win", "failure", "total_failure") else [f"For the defender: {worded(own)}."]),
            *surge_note(self.rule.surge, end.hungrier),
            *surge_note(self.rule.vs.surge, end.defender[1], "The defender's "),
        ]

    def hints(self) -> list[str]:
        return super().hints() + PoolTelling(self.rule.vs).hints()


@tells(Extended)
class ExtendedTelling(PoolTelling[Extended]):
    watch = ("done", "under way")

    def why(self, path: Path) -> str:
        beats = path.yielding(Attempt)
        if not beats:
            return f"This pool can never reach difficulty {self.rule.difficulty}"
        need = beats[-1].result.work.need
        rolls = plural(len(beats), "roll") + (f" of {self.rule.within}" if self.rule.within else "")
        return f"{successes(path.end.successes)} of the {need} needed, in {rolls}, one every {self.rule.every}"

    def picture(self, path: Path) -> list[Block]:
        rows: list[Block] = [DiceRow((), note=self.described())]
        name = self.rule.every.capitalize() if self.rule.every[0].isalpha() else "Roll"
        outcomes = {beat.places.start: beat.result.outcome for beat in path.yielding(Verdict)}
        for turn, (attempt, beat) in enumerate(zip(path.yielding(Attempt), path.yielding(Gain), strict=True), 1):
            work, gain = attempt.result.work, beat.result
            dice = dice_words.faces(path, [place for place in beat.places if path.dice[place].who == "actor"])
            setback = {"none": "", "reset": ", progress lost", "harder": ", one more needed"}[self.rule.setback]
            note = worded(outcomes[beat.places.start]) + (setback if gain.successes is None else f", +{gain.successes}")
            note += ", Hunger rises" if gain.hungrier else ""
            rows.append(DiceRow(dice, f"{name} {turn}", note, [Gauge("Progress", work.successes, work.need)]))
        return rows


@tells(OneDie)
class OneDieTelling(Telling[OneDie]):
    def why(self, path: Path) -> str:
        if path.outcome == "win":
            return f"A die at {SUCCESS}+: {self.rule.special.title()} stays as it is"
        return f"No die at {SUCCESS}+: {self.rule.special.title()} {'rises' if self.rule.change > 0 else 'falls'} by 1"

    def picture(self, path: Path) -> list[Block]:
        return check_row(path, "")


class SheetCheckTelling(Telling[S]):
    def picture(self, path: Path) -> list[Block]:
        return [DiceRow(dice_words.faces(path, range(len(path.dice))), note=plural(self.rule.size(), "die", "dice"))]


@tells(Remorse)
class RemorseTelling(SheetCheckTelling[Remorse]):
    def why(self, path: Path) -> str:
        return (
            f"{dice_words.counting(path.dice, False)}: Humanity {'is kept' if path.outcome == 'win' else 'falls by 1'}"
        )


@tells(Frenzy)
class FrenzyTelling(SheetCheckTelling[Frenzy]):
    tones = TONES
    sums = ("resists", "frenzies")

    def headline(self, outcome: Any) -> str:
        return super().headline(outcome) if self.rule.judged else successes(outcome)

    def why(self, path: Path) -> str:
        verdict = "the Beast is held" if path.outcome in self.rule.favourable else "frenzy"
        against = f" against difficulty {self.rule.difficulty}, so {verdict}" if self.rule.judged else ""
        return f"{dice_words.counting(path.dice, False)}: {path.end.successes}{against}"
