"""The working of how many there are of a name, on average."""

from __future__ import annotations

from wodmagic.core.telling.maths import Maths, NoShortWay, added, stated
from wodmagic.core.telling.working import Event, Work
from wodmagic.engines.working.derivation import Derivation, derives

from .rules import Toss


@derives(Toss)
class ThingsDerivation(Derivation[Toss]):
    def own_way(self, work: Work, event: Event) -> Maths:
        if event.is_chance:
            raise NoShortWay
        sort, supply, terms = self.rule.sort, self.rule.supply, []
        for place, (handful, stock) in enumerate(zip(supply.handfuls, supply.stocks, strict=True), 1):
            held = sum(count * sort.worth(face) for face, count in stock.by_face().items())
            says = f"Of the {len(stock):,} that any one of them can be, count the {sort.many}: {held:,}."
            if supply.form == "symbols":
                says = f"Count the {sort.many} on all {len(stock)} sides of a die: {held}."
            name = f"mean of one of kind {place}" if supply.handfuls[1:] else "mean of one"
            terms.append(
                stated(handful.number) * work.step(says, name, stated(held) / stated(len(stock)), is_chance=False)
            )
        says = "Means add up"
        if not self.rule.puts_back:
            says += ", even where one draw bears on the next"
        return work.step(f"{says}.", event.symbol, added(terms), is_chance=False)
