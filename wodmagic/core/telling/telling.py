"""How a rule's results are put into words and pictures. A rule holds none itself."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import Any, ClassVar, Generic, NamedTuple, TypeVar

from ..rules.dice import Die
from ..rules.effects import AmountEffect, Effect
from ..rules.fields import ClauseNumber, Field, fields_of
from ..rules.formula import spelled
from ..rules.path import Path
from ..rules.rule import Rule
from .blocks import Block, DiceRow, Face, Tone, worded
from .choices import choice_lines

R = TypeVar("R", bound=Rule)
T = TypeVar("T", bound=type[Any])


_IN_NOTATION = {"dice": "number of dice", "keep": "dice kept", "drop": "dice dropped", "number": "plain number"}


class OutcomeGroup(NamedTuple):
    """One outcome or a whole column of them, with what charts call it."""

    called: str
    outcomes: tuple[str, ...]


class Telling(Generic[R]):
    """The defaults suit a simple game, so a rule needs no telling of its own."""

    tones: ClassVar[Mapping[str, Tone]] = {}
    sums: ClassVar[tuple[str, str]] = ("favourable", "unfavourable")  # what charts call the two columns
    watch: ClassVar[tuple[str, str] | None] = None  # for a turn-by-turn chart: the outcome to watch, and the wait
    hoped: ClassVar[str] = ""  # a favourable outcome in a sentence, where there are several
    plain: ClassVar[tuple[str, ...]] = ()  # outcomes that share their name with a whole column

    def __init__(self, rule: R, names: Sequence[str] = ()) -> None:
        self.rule, self.names = rule, names

    def name(self, side: int = 0) -> str:
        """Of the character on that side, if there is one."""
        return self.names[side] if side < len(self.names) else ""

    def called(self, outcome: Any) -> str:
        return f"plain {worded(outcome)}" if outcome in self.plain else worded(outcome)

    def named(self) -> dict[str, OutcomeGroup]:
        """What each word for its outcomes takes in, after `is` and after `show`. A `win` is any win."""
        rule = self.rule
        unfavourable = tuple(each for each in rule.outcomes if each not in rule.favourable)
        good, bad = OutcomeGroup(self.sums[0], rule.favourable), OutcomeGroup(self.sums[1], unfavourable)
        words = {good.called: good, bad.called: bad} if rule.favourable else {}
        for outcome in rule.outcomes:
            alone = OutcomeGroup(self.called(outcome), (outcome,))
            words[worded(outcome)] = words[alone.called] = alone
            if outcome in self.plain:
                words[f"plain {worded(outcome)}"] = alone
                words[worded(outcome)] = good if outcome in rule.favourable else bad
        return words

    def chances(self, outcome: Any, favourable: str, this: str) -> str:
        """What the odds were, given as percentages."""
        if self.rule.favourable == (outcome,) or (outcome in self.rule.favourable and this == favourable):
            return f"The chance of that was {this}."
        hoped = self.hoped
        if not hoped:
            hoped = f"“{self.success_name()}”" if len(self.rule.favourable) == 1 else "a favourable outcome"
        return f"The chance of {hoped} was {favourable}, and of {self.in_a_sentence(outcome)} {this}."

    def its_chance(self, path: Path) -> str:
        """What the odds of a roll were, where those of its outcome would say little."""
        return ""

    def listed(self, path: Path) -> str:
        """Its outcome in a list of many rolls."""
        return worded(path.outcome)

    def in_a_sentence(self, outcome: Any) -> str:
        return f"“{self.called(outcome)}”"

    def shown(self, path: Path) -> Sequence[Die]:
        """The dice, with those that do not count marked as dropped."""
        return path.dice

    def tone(self, outcome: Any) -> Tone:
        if outcome not in self.rule.outcomes:
            return "plain"
        return self.tones.get(outcome, "good" if outcome in self.rule.favourable else "bad")

    def success_name(self) -> str:
        """What charts call a favourable outcome."""
        return self.sums[0] if len(self.rule.favourable) != 1 else worded(self.rule.favourable[0])

    def event(self) -> str:
        """What follows "the chance" in a sentence about a favourable outcome."""
        if self.hoped:
            return f"of {self.hoped}"
        if self.success_name() == Telling.sums[0]:
            return "of a favourable outcome"
        return f"of “{self.success_name()}”"

    @property
    def passes_time(self) -> bool:
        """Whether it starts a new night or the like for its character, after which no earlier roll can be rerolled."""
        return False

    def follow_ups(self, path: Path) -> list[str]:
        """Phrases that may well be rolled next. A live card has a button for each."""
        return []

    def headline(self, outcome: Any) -> str:
        return worded(outcome).capitalize()

    def verdict(self, path: Path) -> str:
        """The headline of one roll."""
        return self.headline(path.outcome)

    def why(self, path: Path) -> str:
        return "Rolled " + ", ".join(str(die.face) for die in path.dice[:30]) if path.dice else ""

    def picture(self, path: Path) -> list[Block]:
        return [DiceRow([Face(die, "", place) for place, die in enumerate(path.dice)])] if path.dice else []

    def notes(self, path: Path) -> list[str]:
        return choice_lines(path, self.event()) if path.decisions else []

    def lesson(self, path: Path) -> list[str]:
        """The verdict, step by step."""
        return [self.why(path), *self.notes(path)]

    def hints(self) -> list[str]:
        """Said of the phrase, before any dice are thrown."""
        return []

    def counted(self, varies: bool) -> list[str]:
        """Said with its odds: what they count that the phrase does not say. In a table, the rule `varies`."""
        return []

    def repeated(self, times: int) -> str:
        """How to ask for the odds of so many of it."""
        if "attacks" in fields_of(type(self.rule)):
            return f"For so many in a round, write `attacks {times}`."
        return f"To ask for at least once, write a question and `in {times} tries`."

    def reminders(self, name: str, sheet: Any) -> list[str]:
        """What the character who rolls has on the sheet, and might have used."""
        return []

    def switch_hints(self) -> list[str]:
        """Its switches in words, for a card that has no buttons."""
        return []

    def illustration(self) -> list[Block]:
        """Shown with its odds."""
        return []

    def axis(self, name: str) -> str:
        """What charts call the range of this name."""
        if name in _IN_NOTATION and name not in fields_of(type(self.rule)):
            return _IN_NOTATION[name]
        return name.upper() if len(name) == 2 else worded(name)

    def dials(self) -> list[str | ClauseNumber]:
        """The words and the numbers of its clause, if it has one."""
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


def _telling_class(rule: type[Rule]) -> type[Telling[Any]]:
    return next(_TELLINGS[kind] for kind in rule.__mro__ if kind in _TELLINGS)


def telling_of(rule: Rule, names: Sequence[str] = ()) -> Telling[Any]:
    return _telling_class(type(rule))(rule, names)


def outcome_words(rule: type[Rule]) -> tuple[str, ...]:
    """The words of `Telling.named` that a parser can know before it has read the rule's options."""
    telling = _telling_class(rule)
    plain = [f"plain {worded(outcome)}" for outcome in telling.plain if outcome in rule.outcomes]
    sums = telling.sums if rule.favourable and telling.sums != Telling.sums else ()
    return tuple(dict.fromkeys([*rule.outcomes, *plain, *sums]))


@tells(Effect)
class EffectTelling(Telling[R]):
    tones = {"done": "plain"}


@tells(AmountEffect)
class AmountTelling(EffectTelling[R]):
    """`Mara takes 3 damage`, with the working if there were dice."""

    def what(self, total: int) -> str:
        """What there is so much of."""
        return "damage"

    def headline(self, outcome: Any) -> str:
        return f"{self.name()} {self.rule.names[0]}".strip()

    def verdict(self, path: Path) -> str:
        return f"{self.headline(path.outcome)} {path.end.total} {self.what(path.end.total)}".strip()

    def why(self, path: Path) -> str:
        assert isinstance(self.rule, AmountEffect)
        return f"rolled on {spelled(self.rule.amount)}" if path.dice else ""

    def came_to(self, path: Path) -> str:
        """In a few words, why the character lost more or less than the amount. Its notes say so at length."""
        return ""


GUIDES: dict[str, tuple[tuple[str, str], ...]] = {}  # for the cheat sheet, by game: phrases, each with what it does
