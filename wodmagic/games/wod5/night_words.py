"""Waking, feeding and mending, in words."""

from __future__ import annotations

from ...core.blocks import Block, DiceRow, Face, plural
from ...core.path import Path
from ...core.telling import AmountTelling, Telling, tells
from .rules import State, rousing
from .rules.night import Feeds, Rousing


@tells(Feeds)
class FeedingTelling(AmountTelling[Feeds]):
    def verdict(self, path: Path) -> str:
        return self.headline(path.outcome)

    def why(self, path: Path) -> str:
        before, after = self.rule.state.special_dice, self.rule.aftermath(path.end, self.rule.state)[0].special_dice
        return f"Hunger stays at {after}" if after == before else f"Hunger falls from {before} to {after}"

    def notes(self, path: Path) -> list[str]:
        held = not self.rule.kill and path.end.total >= self.rule.state.special_dice > 0
        return ["Only a kill takes Hunger below 1. Add `kill` if it was one."] if held else []


@tells(Rousing)
class RousingTelling(Telling[Rousing]):
    hoped = "no more Hunger"

    def in_a_sentence(self, outcome: str) -> str:
        return "failing a check"

    def _after(self, path: Path) -> State:
        after: State = self.rule.aftermath(path.end, self.rule.state)[0]
        return after

    def verdict(self, path: Path) -> str:
        if self._after(path).dead:
            return f"{self.name()} falls into torpor".strip()
        return f"{self.name()} {self.rule.names[0].removesuffix('s')}s".strip()

    def why(self, path: Path) -> str:
        before, after = self.rule.state, self._after(path)
        if after.dead:
            return "a Rouse check failed at Hunger 5"
        said = []
        for name in "health", "willpower":
            if cleared := (after.rating(name) or 0) - (before.rating(name) or 0):
                said.append(f"{plural(cleared, 'box', 'boxes')} of {name.title()} cleared")
        if path.dice:
            said.append(f"Hunger {'rises to' if path.end.failures else 'stays at'} {after.special_dice}")
        return ", and ".join(said) or "there was nothing to mend"

    def picture(self, path: Path) -> list[Block]:
        faces = [Face(die, "success" if rousing.passes(die.face) else "miss") for die in path.dice]
        return [DiceRow(faces, note=plural(len(faces), "Rouse check"))] if faces else []
