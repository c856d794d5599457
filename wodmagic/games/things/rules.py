"""Drawing named things. With no question, the outcome is how many there are of one name."""

from __future__ import annotations

from dataclasses import dataclass, replace

from wodmagic.core import limits
from wodmagic.core.errors import WodmagicError
from wodmagic.core.rules.fields import field, flag
from wodmagic.core.rules.rule import Rule
from wodmagic.core.rules.steps import Step, Throw, itself
from wodmagic.core.rules.survey import Showing, Survey
from wodmagic.core.rules.things import NamedThings, Sort, Supply


@dataclass(frozen=True)
class _Counting:
    sort: Sort

    def __call__(self, total: int, showing: Showing) -> int:
        return total + self.sort.worth(showing.face) * sum(showing.counts)


@dataclass(frozen=True)
class Toss(NamedThings):
    """Coins, and dice with symbols."""

    names = ("toss",)
    spoken = False
    example = "10 coins"

    supply: Supply = field("clause", Supply(), "what is thrown or drawn", required=True)
    counting: str = ""

    def __post_init__(self) -> None:
        object.__setattr__(self, "measures", (self.sort.many,))  # the class has none, since each supply has its names

    def start(self) -> Step:
        sort = self.sort
        survey = Survey(self.supply.handfuls, _Counting(sort), 0, sort.worth, put_back=self.puts_back)
        return Throw(survey, itself)

    def companions(self) -> list[Rule]:
        if self.counting or len(self.supply.charted) == 1:
            return []
        return [replace(self, counting=sort.many) for sort in self.supply.charted]

    def throws(self) -> float:
        return self.supply.number

    def check(self) -> None:
        if not 1 <= self.supply.number <= limits.DICE:
            raise WodmagicError(f"Take 1 to {limits.DICE:,} at a time, not {self.supply.number:,}.")


@dataclass(frozen=True)
class Draw(Toss):
    """From a bag or a deck."""

    names = ("draw",)
    example = "draw 2 from {3 red, 5 blue}"

    with_replacement: bool = flag(
        "each is put back before the next is drawn", aliases=("put back", "putting back", "replaced")
    )

    @property
    def puts_back(self) -> bool:
        return self.with_replacement

    def the_other_way(self) -> Draw:
        return replace(self, with_replacement=not self.with_replacement)

    def check(self) -> None:
        number, size = self.supply.number, len(self.supply.stocks[0])
        if not size:
            raise WodmagicError("The bag is empty. Put something in it, as in `{3 red, 5 blue}`.")
        if number > size and not self.with_replacement:
            holds = f"A deck has {size} cards" if self.supply.cards else f"The bag holds only {size:,}"
            raise WodmagicError(
                f"{holds}, so {number:,} cannot be drawn.", advice="Draw fewer, or add `with replacement`."
            )
        super().check()
