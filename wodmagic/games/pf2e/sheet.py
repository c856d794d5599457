"""A Pathfinder 2e sheet."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass

from ...core import limits
from ...core.errors import Unused
from ...core.fields import flag, number, own
from ...syntax.words import fold
from ..d20 import entries
from ..d20.actions import ALL, Action, Attack, Series
from ..d20.entries import Amounts, HitPoints
from ..d20.sheet import D20Sheet, immune_field, resists_field, saves_field, size
from ..d20.state import Bearing
from .rules import Body

SAVES = {"fortitude": "fortitude", "fort": "fortitude", "reflex": "reflex", "ref": "reflex", "will": "will"}
CONDITIONS = {
    **{name: name for name in ("frightened", "off-guard", "prone", "slowed", "paralyzed", "persistent")},
    **dict.fromkeys(("off guard", "offguard", "flat-footed", "flat footed"), "off-guard"),
    "paralysed": "paralyzed",
}


@dataclass(frozen=True)
class Resistance:
    immune: bool = False
    weakness: int = 0
    resistance: int = 0

    def met(self, amount: int) -> int:
        return 0 if self.immune else max(0, amount + self.weakness - self.resistance)


@dataclass(frozen=True, eq=False)
class PathfinderSheet(D20Sheet):
    slots_a_turn = limits.ACTIONS

    saves: Amounts = saves_field(SAVES)
    resists: Amounts = resists_field(entries.read_amounts)
    immune: tuple[str, ...] = immune_field(CONDITIONS)
    weak: Amounts = own(
        (),
        entries.read_amounts,
        entries.spelled_amounts,
        "damage types, each with how much more it takes",
        aliases=("weakness", "weaknesses", "weak to"),
        repeats=True,
        optional=True,
    )
    actions: int = number(3, 1, 6, "actions a turn", optional=True)
    agile: bool = flag("later strikes of `attack` take -4 and -8")
    wounded: int = number(0, 0, 100, "added to the first dying value")
    doomed: int = number(0, 0, 3, "lowers the dying value that kills")
    hero: int = number(0, 0, 100, "hero points", aliases=("hero points", "hero point"))
    diehard: bool = flag("dies at dying 5")
    toughness: bool = flag("recovery checks are 1 easier")

    def body(self, hp: HitPoints, pc: bool) -> Body:
        return Body(
            *hp,
            wounded=self.wounded,
            dead=not (hp.now or pc),
            npc=not pc,
            doomed=self.doomed,
            diehard=self.diehard,
            toughness=self.toughness,
            hero=self.hero,
            fell=not hp.now,
            temp=self.temp_hp,
        )

    def defence(self, bearing: Bearing, kind: str) -> Resistance:
        def highest(amounts: Amounts) -> int:
            return max((amount for name, amount in amounts if name in (kind, ALL)), default=0)

        return Resistance(kind in self.immune, highest(self.weak), highest(self.resistances(bearing)))

    def unused(self, used: Collection[str]) -> list[Unused]:
        costly = [line for line in self.lines if (line.actions or 1) > self.actions]
        listed = {fold(name) for line in self.lines if isinstance(line.effect, Series) for name, _ in line.effect.names}
        mend = f"It takes more than the {self.actions} actions of a turn."
        return super().unused(used) + [Unused(line.name, mend) for line in costly if fold(line.name) not in listed]

    def shorthand_strike(self, attack: Attack) -> Action:
        return Action("", "action", attack, agile=self.agile)

    def most_by_actions(self) -> int:
        each = [size(action) * (self.actions // (action.actions or self.actions)) for action in self.timed("action")]
        return max(each, default=0)
