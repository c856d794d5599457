"""Draws in words and pictures."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from math import factorial, perm, prod
from typing import Any

from wodmagic.core.rules.dice import Die
from wodmagic.core.rules.fields import ClauseNumber
from wodmagic.core.rules.path import Path
from wodmagic.core.rules.things import Assortment
from wodmagic.core.telling.blocks import Block, DiceRow, Face, percent
from wodmagic.core.telling.telling import Telling, tells

from .rules import Draw, Toss

_MOST_NAMED = 13
_RARE = Fraction(1, 1000)


@tells(Toss)
class ThingsTelling(Telling[Toss]):
    def _by_handful(self, path: Path) -> list[range]:
        """The places of each handful's things."""
        places: list[range] = []
        for handful in self.rule.supply.handfuls:
            first = places[-1].stop if places else 0
            places.append(range(first, first + handful.number))
        return places

    def picture(self, path: Path) -> list[Block]:
        return [DiceRow([Face(path.dice[at], "", at) for at in places]) for places in self._by_handful(path) if places]

    def headline(self, outcome: Any) -> str:
        return self.rule.sort.so_many(outcome)

    def verdict(self, path: Path) -> str:
        supply, faces = self.rule.supply, [die.face for die in path.dice]
        if self.rule.counting:
            return self.headline(path.outcome)
        if len(faces) == 1 or (supply.cards and len(faces) <= _MOST_NAMED):
            return " ".join(die.shows for die in sorted(path.dice, reverse=True))
        sorts = supply.charted[:-1] if supply.cards else supply.charted
        counts = [sort.so_many(count) for sort in sorts if (count := sum(map(sort.worth, faces)))]
        return ", ".join(counts[:_MOST_NAMED]) + (" and more" if counts[_MOST_NAMED:] else "")

    def listed(self, path: Path) -> str:
        return self.verdict(path)

    def why(self, path: Path) -> str:
        rule = self.rule
        if not isinstance(rule, Draw):
            return ""
        source = f"from {'a deck' if rule.supply.cards else 'a bag'} of {len(rule.supply.stocks[0]):,}"
        return f"{source}, each put back" if rule.puts_back and len(path.dice) > 1 else source

    def lesson(self, path: Path) -> list[str]:
        return [f"It came to {self.verdict(path)}."]

    def its_chance(self, path: Path) -> str:
        if self.rule.counting:
            return ""
        pairs = zip(self.rule.supply.stocks, self._by_handful(path), strict=True)
        chance = prod(self._in_any_order(stock, [path.dice[at] for at in places]) for stock, places in pairs)
        what = "that" if len(path.dice) == 1 else "just these, in any order,"
        if chance * 10**15 < 1:
            return f"The chance of {what} was less than 1 in a million billion."
        said = percent(chance) if chance >= _RARE else f"1 in {round(1 / chance):,}"
        return f"The chance of {what} was {said}."

    def _in_any_order(self, stock: Assortment, dice: Sequence[Die]) -> Fraction:
        in_order = pow if self.rule.puts_back else perm
        counts = Counter(die.face for die in dice)
        orders = factorial(len(dice)) // prod(map(factorial, counts.values()))
        ways = prod(in_order(stock.counts[face - 1], count) for face, count in counts.items())
        return Fraction(orders * ways, in_order(len(stock), len(dice)))

    def counted(self, varies: bool) -> list[str]:
        rule = self.rule
        if isinstance(rule, Draw) and not rule.puts_back and (varies or rule.supply.number > 1):
            return ["None is put back until all are drawn. If each is, add `with replacement`."]
        return []

    def axis(self, name: str) -> str:
        return name

    def dials(self) -> list[str | ClauseNumber]:
        return list(self.rule.supply.words)
