"""A classic character's damage, healing and points, in words."""

from __future__ import annotations

from wodmagic.core.rules.path import Path
from wodmagic.core.telling.blocks import Block, DiceRow, Face, plural
from wodmagic.core.telling.telling import AmountTelling, EffectTelling, tells

from ..rules.dice import SOAK_DIFFICULTY
from ..rules.effects import Heals, Mends, OnPoints, Soaks, Takes
from ..rules.state import Kindred
from .narrator import condition


@tells(Takes)
class TakesTelling(AmountTelling[Takes]):
    def headline(self, outcome: object) -> str:
        return f"{self.name()} takes".strip()

    def what(self, total: int) -> str:
        return f"{self.rule.kind} damage"

    def notes(self, path: Path) -> list[str]:
        before, after = self.rule.state, self.rule.aftermath(path.end, self.rule.state)[0]
        if condition(after) == condition(before):
            return []
        return [f"Pools are now at {condition(after)}." if after.standing else f"{self.name()} is {condition(after)}."]


@tells(Soaks)
class SoaksTelling(TakesTelling):
    def _soak(self, path: Path) -> list[Face]:
        dice = [(at, path.dice[at]) for at in path.of("soak")]
        return [Face(die, "success" if die.face >= SOAK_DIFFICULTY else "miss", at) for at, die in dice]

    def why(self, path: Path) -> str:
        soaked = sum(face.mark == "success" for face in self._soak(path))
        halves = self.rule.state.build.after_soak(self.rule.kind, 2) < 2
        said = f"{soaked} soaked" if self._soak(path) else f"nothing soaks {self.rule.kind} damage"
        return f"{said}, and the rest halved" if halves else said

    def picture(self, path: Path) -> list[Block]:
        damage = [Face(path.dice[at], "", at) for at in path.of("damage")]
        return [DiceRow(faces, label) for faces, label in ((damage, "Damage"), (self._soak(path), "Soak")) if faces]


@tells(Heals)
class HealsTelling(AmountTelling[Heals]):
    def verdict(self, path: Path) -> str:
        before: Kindred = self.rule.state
        cleared = before.marked - self.rule.aftermath(path.end, before)[0].marked
        return f"{self.name()} clears {plural(cleared, f'{self.rule.kind} level'.strip())}".strip()

    def notes(self, path: Path) -> list[str]:
        spared = self.rule.state.aggravated and not self.rule.kind
        return ["Aggravated levels clear only with `aggravated`."] if spared else []


@tells(Mends)
class MendsTelling(EffectTelling[Mends]):
    def headline(self, outcome: object) -> str:
        return f"{self.name()} spends 1 blood and clears a level".strip()


@tells(OnPoints)
class PointsTelling(AmountTelling[OnPoints]):
    def what(self, total: int) -> str:
        return self.rule.which

    def why(self, path: Path) -> str:
        states = self.rule.state, *self.rule.aftermath(path.end, self.rule.state)
        before, after = (each.rating(self.rule.which) for each in states)
        return f"it stays at {after}" if before == after else f"from {before} to {after}"
