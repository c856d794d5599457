"""How a rule's results are put into words and pictures. A rule holds none itself."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any, ClassVar, Generic, TypeVar

from .blocks import Block, DiceRow, Face, Tone, worded
from .effects import Amount, Effect
from .fields import Field, fields_of
from .formula import spelled
from .path import Path
from .rule import Rule

R = TypeVar("R", bound=Rule)
T = TypeVar("T", bound=type[Any])


class Telling(Generic[R]):
    """The defaults suit a simple game, so a rule needs no telling of its own."""

    tones: ClassVar[Mapping[str, Tone]] = {}
    sums: ClassVar[tuple[str, str]] = ("favourable", "unfavourable")  # what charts call the two columns
    watch: ClassVar[tuple[str, str] | None] = None  # for a turn-by-turn chart: the outcome to watch, and the wait

    def __init__(self, rule: R) -> None:
        self.rule = rule

    def tone(self, outcome: Any) -> Tone:
        if outcome not in self.rule.outcomes:
            return "plain"
        return self.tones.get(outcome, "good" if outcome in self.rule.favourable else "bad")

    def success_name(self) -> str:
        """What charts call a favourable outcome."""
        return self.sums[0] if len(self.rule.favourable) != 1 else worded(self.rule.favourable[0])

    def headline(self, outcome: Any) -> str:
        return worded(outcome).capitalize()

    def why(self, path: Path) -> str:
        return "Rolled " + ", ".join(str(die.face) for die in path.dice[:30]) if path.dice else ""

    def picture(self, path: Path) -> list[Block]:
        return [DiceRow([Face(die, "", place) for place, die in enumerate(path.dice)])] if path.dice else []

    def notes(self, path: Path) -> list[str]:
        return []

    def lesson(self, path: Path) -> list[str]:
        """The verdict, step by step."""
        return [self.why(path), *self.notes(path)]

    def hints(self) -> list[str]:
        """Said of the phrase, before any dice are thrown."""
        return []

    def reminders(self, name: str, sheet: Any) -> list[str]:
        """What the character who rolls has on the sheet, and might have used."""
        return []

    def illustration(self) -> list[Block]:
        """Shown with its odds."""
        return []

    def term_field(self, spec: Field) -> Field:
        """The range and the name of one term's slider."""
        return spec


_TELLINGS: dict[type, type[Telling[Any]]] = {Rule: Telling}


def tells(*rules: type[Rule]) -> Callable[[T], T]:
    """Make a class the telling of these rules and their subclasses."""

    def register(telling: T) -> T:
        _TELLINGS.update(dict.fromkeys(rules, telling))
        return telling

    return register


def telling_of(rule: Rule) -> Telling[Any]:
    return next(_TELLINGS[kind] for kind in type(rule).__mro__ if kind in _TELLINGS)(rule)


@tells(Effect)
class EffectTelling(Telling[R]):
    tones = {"done": "plain"}


@tells(Amount)
class AmountTelling(EffectTelling[Amount]):
    def headline(self, outcome: Any) -> str:
        return self.rule.names[0].capitalize()

    def why(self, path: Path) -> str:
        rule = self.rule
        total = f"{spelled(rule.amount)} = {path.end.total}" if path.dice else str(path.end.total)
        words = [spec.keyword for name, spec in fields_of(type(rule)).items() if getattr(rule, name) is True]
        return " ".join([total, *words])
