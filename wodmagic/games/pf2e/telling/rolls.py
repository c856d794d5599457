"""Pathfinder rolls in words and pictures, and Pathfinder's part in narrating a fight."""

from __future__ import annotations

from wodmagic.core.rules.path import Path
from wodmagic.core.rules.steps import ROUNDS
from wodmagic.core.telling.blocks import Block, DiceRow, Face, Pips, plural, worded
from wodmagic.core.telling.telling import GUIDES, Telling, tells
from wodmagic.games.d20.sheet.not_counted import DYING, on_roll
from wodmagic.games.d20.telling.check import CheckTelling, natural_mark
from wodmagic.games.d20.telling.narrator import D20Narrator

from ..rules.rolls import DYING_CHANGES, Body, Check, Recovered, Recovery


@tells(Check)
class DegreesTelling(CheckTelling[Check]):
    tones = {"critical_success": "great", "failure": "poor", "critical_failure": "awful"}
    sums = ("any success", "any failure")
    hoped, plain = "a success of any kind", ("success", "failure")

    def called(self, outcome: str | int) -> str:
        return worded(outcome) if self.rule.flat else super().called(outcome)

    def notes(self, path: Path) -> list[str]:
        natural = next(die.face for die in path.dice if die.kept)
        if not self.rule.judged or self.rule.flat or natural not in (1, 20):
            return []
        return [f"A natural {natural} moves the result one step {'up' if natural == 20 else 'down'}."]

    def lesson(self, path: Path) -> list[str]:
        if self.rule.flat:
            return [self.why(path)]
        if not self.rule.judged:
            return []
        scale = "10 over the DC or more is a critical success, and 10 under or more a critical failure."
        return [f"{self.why(path)}: a margin of {path.end.margin:+}.", scale, *self.notes(path)]


@tells(Recovery)
class RecoveryTelling(Telling[Recovery]):
    tones = {"dying": "plain", "dead": "awful"}
    sums = ("alive", "dead")
    hoped = "staying alive"
    watch = ("dead", "dying")

    def hints(self) -> list[str]:
        return on_roll(self.rule.sheet, DYING)

    def why(self, path: Path) -> str:
        turns, threshold = path.counts.get(ROUNDS, 0), self.rule.first().threshold
        if not turns:
            if path.outcome == "stable":
                return "Already stable: no check is needed"
            return "Dying is too high from the start"
        return {
            "stable": f"Dying fell to 0 on turn {turns}: stable, and wounded {path.end.body.wounded}",
            "dead": f"Dying reached {threshold} on turn {turns}",
            "dying": f"Dying {path.end.body.dying} after {plural(turns, 'turn')}",
        }[path.outcome]

    def picture(self, path: Path) -> list[Block]:
        rows: list[Block] = []
        first = self.rule.first()
        dying = first.dying
        for turn, beat in enumerate(path.yielding(Recovered), 1):
            change = DYING_CHANGES[beat.result.degree]
            dying += change
            faces = [Face(path.dice[place], natural_mark(path.dice[place], change < 0), place) for place in beat.places]
            pips = Pips("Dying", max(0, min(first.threshold, dying)), first.threshold, "awful")
            note = f"against DC {beat.result.dc}: {worded(beat.result.degree)}, {change:+}"
            rows.append(DiceRow(faces, f"Turn {turn}", note, [pips]))
        return rows

    def lesson(self, path: Path) -> list[str]:
        said = []
        naturals = set()
        for row in self.picture(path):
            natural = next(face.die.face for face in row.faces if face.die.kept)
            naturals.add(natural)
            said.append(f"{row.label}: {natural} {row.note} dying.")
        for natural, way in (1, "down"), (20, "up"):
            if natural in naturals:
                said.append(f"A natural {natural} moves its result one step {way}.")
        return [*said, self.why(path) + "."]


class PathfinderNarrator(D20Narrator[Body]):
    dying_roll = "recovery check"
    phrases = ("pf2e", "recovery")

    def dying_count(self, body: Body) -> str:
        return f"dying {body.dying}"

    def rescue(self, before: Body, after: Body) -> str:
        return "would have died, and spends all hero points to live" if after.hero < before.hero else ""

    def body_meters(self, body: Body) -> list[Block]:
        meters = [
            Pips("Dying", body.dying, body.threshold, "awful"),
            Pips("Wounded", body.wounded, body.wounded),
            Pips("Doomed", body.doomed, body.doomed),
            Pips("Hero points", body.hero, body.hero, "good"),
        ]
        return [meter for meter in meters if meter.filled]


GUIDES["Pathfinder 2e"] = (
    ("pf2e +7 dc 20", "a check, with its four degrees; add `fortune`"),
    ("pf2e attack +9 1d8+4 ac 18 attacks 2", "damage a round; also `pf2e save +8 dc 21 6d6 basic`"),
    ("pf2e flat dc 11", "a flat check"),
    ("recovery dying 2", "recovery checks, to the end"),
)
