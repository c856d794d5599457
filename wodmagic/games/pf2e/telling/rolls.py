"""Pathfinder rolls in words and pictures, and Pathfinder's part in narrating a fight."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from wodmagic.core.characters.controls import Control
from wodmagic.core.characters.game import Member
from wodmagic.core.rules.dice import Die
from wodmagic.core.rules.path import Path
from wodmagic.core.rules.steps import ROUNDS
from wodmagic.core.telling.blocks import Block, DiceRow, Face, Pips, plural, worded
from wodmagic.core.telling.telling import GUIDES, tells
from wodmagic.games.d20.rules.state import Creature
from wodmagic.games.d20.telling.check import CheckTelling, first_rolls, natural_mark, sum_of
from wodmagic.games.d20.telling.dying import DyingTelling
from wodmagic.games.d20.telling.narrator import D20Narrator

from ..rules.rolls import DYING_CHANGES, Body, Check, Recovered, Recovery, body_of, recovered
from .points import pips, point_controls, with_empty_dots

_NONE_LEFT = "No hero point is left to spend, so nothing is rerolled."


@tells(Check)
class DegreesTelling(CheckTelling[Check]):
    tones = {"critical_success": "great", "failure": "poor", "critical_failure": "awful"}
    sums = ("any success", "any failure")
    hoped, plain = "a success of any kind", ("success", "failure")

    def called(self, outcome: str | int) -> str:
        return worded(outcome) if self.rule.flat else super().called(outcome)

    def hints(self) -> list[str]:
        spent = [_NONE_LEFT] if self.rule.hero and not self.rule.rerolls() else []
        return [*super().hints(), *spent]

    def shown(self, path: Path) -> Sequence[Die]:
        dropped = [place for first in first_rolls(path) for place in first.places]
        return [die._replace(kept=False) if place in dropped else die for place, die in enumerate(path.dice)]

    def notes(self, path: Path) -> list[str]:
        said = []
        for first in first_rolls(path):
            rolled = f"{sum_of(path.dice, first.result.total)}, a {worded(first.result.outcome)}"
            said.append(f"The first roll was {rolled}, so a hero point rerolled it. The second roll counts.")
        natural = next(die.face for die in self.shown(path) if die.kept)
        if self.rule.judged and not self.rule.flat and natural in (1, 20):
            said.append(f"A natural {natural} moves the result one step {'up' if natural == 20 else 'down'}.")
        return said

    def lesson(self, path: Path) -> list[str]:
        if self.rule.flat:
            return [self.why(path), *self.notes(path)]
        if not self.rule.judged:
            return []
        scale = "10 over the DC or more is a critical success, and 10 under or more a critical failure."
        return [f"{self.why(path)}: a margin of {path.end.margin:+}.", scale, *self.notes(path)]


@tells(Recovery)
class RecoveryTelling(DyingTelling[Recovery]):
    tones = {"dying": "plain", "dead": "awful"}
    roll_name = "check"

    def _is_rescued(self, path: Path) -> bool:
        return bool(self.rule.rescuing() and not path.end.body.hero)

    def why(self, path: Path) -> str:
        turns, threshold = path.counts.get(ROUNDS, 0), self.rule.first().threshold
        if self._is_rescued(path):
            when = f"on turn {turns}" if turns else "from the start"
            return f"Dying would have reached {threshold} {when}, so all hero points are spent to be stable"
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
        for turn, (beat, check) in enumerate(zip(path.yielding(Recovered), path.at(recovered), strict=True), 1):
            change = DYING_CHANGES[beat.result.degree]
            dying += change
            faces = [Face(path.dice[place], natural_mark(path.dice[place], change < 0), place) for place in beat.places]
            pips = Pips("Dying", max(0, min(first.threshold, dying)), first.threshold, "awful")
            note = f"against DC {beat.result.dc}: {worded(beat.result.degree)}, {change:+}"
            if self.rule.bonus:
                note = f"{sum_of([face.die for face in faces], sum(check.result))} {note}"
            rows.append(DiceRow(faces, f"Turn {turn}", note, [pips]))
        return rows

    def lesson(self, path: Path) -> list[str]:
        said = []
        naturals = set()
        for row in self.picture(path):
            natural = next(face.die.face for face in row.faces if face.die.kept)
            naturals.add(natural)
            rolled = row.note if self.rule.bonus else f"{natural} {row.note}"
            said.append(f"{row.label}: {rolled} dying.")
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
        return pips(body)

    def with_empty_dots(self, member: Member, state: Creature, meters: Sequence[Block]) -> Sequence[Block]:
        return meters if state.dead else with_empty_dots(member, meters)

    def controls(self, member: Member, state: Creature) -> Iterator[Control]:
        yield from super().controls(member, state)
        yield from point_controls(member, body_of(state))


GUIDES["Pathfinder 2e"] = (
    ("pf2e +7 dc 20", "a check; add `hero point`; also `pf2e flat dc 11`"),
    ("pf2e attack +9 1d8+4 ac 18 attacks 2", "damage a round; also `pf2e save +8 dc 21 6d6 basic`"),
    ("recovery dying 2", "recovery checks, to the end"),
)
