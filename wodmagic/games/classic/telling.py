"""Classic dice and the diceless table in words and pictures."""

from __future__ import annotations

from typing import Any

from ...core.blocks import Amount, Block, DiceRow, Face, Grid, Mark, plural, successes
from ...core.fields import Field, total
from ...core.path import Path
from ...core.telling import GUIDES, Telling, tells
from .diceless import DIFFICULTIES, DOTS, Diceless, table
from .rules import Classic, reader


@tells(Classic)
class ClassicTelling(Telling[Classic]):
    tones = {"failure": "poor", "botch": "awful"}
    sums = ("win", "any loss")
    hoped = "a win"

    def _mark(self, face: int, kind: str) -> Mark:
        count = reader(self.rule.difficulty, self.rule.ten(), kind)(face)
        return (
            "one" if count.net < 0 else "pair" if count.net + count.further > 1 else "success" if count.hit else "miss"
        )

    def why(self, path: Path) -> str:
        marks = [self._mark(die.face, die.kind) for die in path.dice]
        hits, twice = marks.count("success") + marks.count("pair"), marks.count("pair") * (self.rule.edition == "v20")
        parts = [f"{plural(hits, 'die', 'dice') if hits else 'no dice'} at {self.rule.difficulty}+"]
        if twice:
            parts.append(f"{plural(twice, 'ten')} counted twice")
        if "one" in marks:
            parts.append(f"{plural(marks.count('one'), 'one')} to cancel")
        if self.rule.willpower:
            parts.append("one more for Willpower")
        count = successes(path.counts.get("successes", 0))
        return f"{count} at difficulty {self.rule.difficulty}" if len(parts) == 1 else f"{count}: {', '.join(parts)}"

    def picture(self, path: Path) -> list[Block]:
        faces = [Face(die, self._mark(die.face, die.kind), place) for place, die in enumerate(path.dice)]
        return [DiceRow(faces, note=f"{plural(total(self.rule.pool), 'die', 'dice')}, {self.rule.edition} edition")]

    def notes(self, path: Path) -> list[str]:
        cause = "More 1s than successes" if self.rule.edition == "second" else "No die succeeded and one shows 1"
        return [f"{cause}: a botch."] if path.outcome == "botch" else []


@tells(Diceless)
class DicelessTelling(Telling[Diceless]):
    def term_field(self, spec: Field) -> Field:
        return spec._replace(slider=(1, self.rule.highest_rating()), choices=("Attribute", "Ability"))

    def headline(self, outcome: Any) -> str:
        return successes(outcome)

    def why(self, path: Path) -> str:
        attribute, ability = self.rule.row()
        first = self.rule.traits[0]
        read = f"{first.name} {first.value} is read as " if len(self.rule.traits) == 1 else ""
        return f"{read}Attribute {attribute} + Ability {ability} at difficulty {self.rule.difficulty}: no roll"

    def illustration(self) -> list[Block]:
        attribute, ability = self.rule.row()
        cells = [[Amount(table(attribute, dots, difficulty)) for difficulty in DIFFICULTIES] for dots in DOTS]
        lit = DOTS.index(ability), DIFFICULTIES.index(self.rule.difficulty)
        title = f"Successes with Attribute {attribute}"
        return [Grid(DOTS, DIFFICULTIES, cells, "Ability", "difficulty", title, chances=False, lit=lit)]


GUIDES["Classic World of Darkness"] = (
    ("diceless 3+2", "successes from the table, without dice"),
    ("classic 7 diff 6", "dice at 6 or more succeed, and 1s cancel"),
)
