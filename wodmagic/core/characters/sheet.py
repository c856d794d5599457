"""What every character sheet is: frozen entries, declared as fields like a rule's parameters."""

from __future__ import annotations

import dataclasses
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple, Protocol, TypeVar

from ..errors import Unused, WodmagicError
from ..rules.fields import Term, fields_of

BRACKETS = "brackets"
LINES = "\n"  # the key of a cell that holds whole lines, which no heading can be
S = TypeVar("S", bound="Sheet")


class State(Protocol):
    """All about a character that play can change. It is frozen and hashable."""

    @property
    def standing(self) -> bool: ...

    @property
    def dead(self) -> bool: ...

    @property
    def fell(self) -> bool:
        """Whether it has been down at some point."""

    def rating(self, trait: str) -> int | None:
        """The value now of a trait that play changes."""

    def afresh(self) -> State:
        """With earlier falls forgotten. Only a forecast from the middle of play needs it."""


class Trait(NamedTuple):
    """The key of an entry that no field declares, such as `dominate 2`."""

    name: str


Entries = dict[str | Trait, Any]  # by field, in the order typed


class Vocabulary(NamedTuple):
    """A game's standard traits. Attributes may be cut short, and a Skill that is not given is 0."""

    attributes: Collection[str] = ()
    skills: Collection[str] = ()
    others: Collection[str] = ()
    powers: Collection[str] = ()  # well known, but on few sheets, so they are not cut short

    def __contains__(self, key: object) -> bool:
        return key in self.attributes or key in self.skills or key in self.others

    def names(self) -> list[str]:
        return sorted({*self.attributes, *self.skills, *self.others})


class Synonym(NamedTuple):
    """What a word of other games stands for in this one. As a free trait, no fight would count it."""

    meant: str = ""  # an entry or a standard trait, if there is one
    advice: str = ""  # where more is needed than to write that with the same rating


class Dial(NamedTuple):
    """A figure of a foe that what-if can turn."""

    label: str
    value: int
    usual: tuple[int, int]
    legal: tuple[int, int]


@dataclass(frozen=True, eq=False)
class Sheet:
    """Subclasses declare their entries and give `start`. Reading, spelling and completion derive from them."""

    vocabulary: ClassVar[Vocabulary] = Vocabulary()
    synonyms: ClassVar[Mapping[str, Synonym]] = {}  # as the names of traits, they need quotes
    trait_range: ClassVar[tuple[int, int]] = (-1000, 1000)
    repeats: ClassVar[tuple[str, str] | None] = None  # an entry that `x2` may follow, and the one that this sets
    live: ClassVar[tuple[str, ...]] = ("health",)  # traits that a pool reads from the state
    headings: ClassVar[Collection[str]] = ()  # of its game's stat blocks, which are no characters' names
    takes_brackets: ClassVar[bool] = False  # a trait may be followed by names, as in `brawl 3 (Knives)`
    traits_first: ClassVar[bool] = False  # an entry's word with a rating after it is a free trait, as in `fire 3`
    joined: ClassVar[tuple[str, ...]] = ()  # lists that a cast line adds to its source's, where others replace them

    traits: Mapping[str, int] = dataclasses.field(default_factory=dict)
    given: frozenset[str] = frozenset()  # the fields that were typed or loaded
    ignoring: tuple[str, ...] = ()  # what its source holds that could bear on play, and no entry says
    brackets: Mapping[str, tuple[str, ...]] = dataclasses.field(default_factory=dict)  # by the trait that they follow

    @classmethod
    def of(cls: type[S], entries: Entries) -> S:
        declared = {key: value for key, value in entries.items() if isinstance(key, str)}
        traits = {key.name: value for key, value in entries.items() if isinstance(key, Trait)}
        return cls(traits, frozenset(declared), **declared)

    @classmethod
    def tidied(cls, text: str) -> str:
        """Entries as its players write them, such as dots for a rating, in the form that is read."""
        return text

    @classmethod
    def advice_for(cls, words: str) -> str:
        """For words that are no entry and have no rating: how to write what they seem to be, if anything."""
        return ""

    @classmethod
    def other_words(cls) -> list[str]:
        """For completion: what may stand on a cast line, besides its entries and the standard traits."""
        return []

    @classmethod
    def from_columns(cls, cells: dict[str, str]) -> dict[str, str]:
        """A roster's row, with any columns that make one entry put together."""
        return cells

    @classmethod
    def completed(cls, cells: Mapping[str, str], typed: Entries) -> tuple[Mapping[str, str], Entries]:
        """A roster's row and a cast line's entries, once any that only complete a cell have gone into that."""
        return cells, typed

    @classmethod
    def overridden(cls, entries: Entries, typed: Entries) -> Entries:
        """Without the lines of a source that would keep a typed entry from being used."""
        return entries

    def wants_library(self, pc: bool, has_lines: bool) -> bool:
        """Whether too little is given for the name to be only a name."""
        return False

    def entries(self) -> Entries:
        """Those that it was made of: its kind, its traits, and then the rest."""
        fields = fields_of(type(self))
        given = [each.name for each in dataclasses.fields(self) if each.name in self.given]
        entries: Entries = {}
        for name in given:
            spec = fields.get(name)
            if spec and spec.kind in ("tag", "own") and spec.choices:
                entries[name] = getattr(self, name)
        for name, rating in self.traits.items():
            entries[Trait(name)] = rating
        for name in given:
            entries[name] = getattr(self, name)
        return entries

    def state_entries(self, state: Any) -> Entries:
        """The entries with which it would start in this state. Those that are None are left out."""
        return {}

    def carried(self, state: Any, before: Any, after: Any) -> Any:
        """A state once it has changed as `before` did to `after`. A game keeps the result within its bounds."""
        return carried(state, before, after)

    def start(self, pc: bool, options: Mapping[str, str]) -> Any:
        """The State in which the character begins. It refuses entries that cannot go together."""
        raise NotImplementedError

    @property
    def armed(self) -> bool:
        """A cast of two sides and no steps is a fight if anyone is."""
        return True

    @property
    def can_fight(self) -> bool:
        """Even if it is not `armed`."""
        return self.armed

    def numbers(self) -> dict[str, int]:
        """Every entry given that is one number, by its keyword."""
        fields = fields_of(type(self))
        values = {spec.keyword: getattr(self, name) for name, spec in fields.items() if name in self.given}
        return {**{key: value for key, value in values.items() if type(value) is int}, **self.traits}

    def number(self, key: str) -> int | None:
        return self.numbers().get(key, 0 if key in self.vocabulary.skills else None)

    def whole_pool(self, terms: Sequence[Term]) -> list[Term] | None:
        """What it rolls in the place of these terms, if it has one figure for the traits that they name."""
        return None

    def missing(self, name: str, key: str) -> WodmagicError:
        return WodmagicError(f"{name} has no {key}. Add {self.how_to_give(key)} to the cast line.")

    def how_to_give(self, key: str) -> str:
        return f"`{key}` with its rating"

    def unused(self, used: Collection[str]) -> list[Unused]:
        """The entries that change nothing, given the traits that steps use."""
        return []

    def deeds(self) -> list[str]:
        """For completion: what a phrase may name after the character, besides traits and rules."""
        return []

    def unused_in_a_fight(self) -> list[Unused]:
        """What could bear on a fight, and is not counted in one."""
        return []

    def dials(self) -> dict[str, Dial]:
        """By the argument of `what_if` that turns each."""
        return {}

    def turned(self, dial: str, value: int) -> Entries:
        """The entries that change when a dial is set."""
        return {dial: value}


def carried(value: Any, before: Any, after: Any) -> Any:
    """Counts move by as much, down to 0, and whatever else has changed is replaced."""
    if before == after:
        return value
    if value == before or not type(value) is type(before) is type(after):
        return after
    if type(value) is int:
        return max(0, value + after - before)
    if hasattr(value, "_fields"):
        return type(value)(*map(carried, value, before, after))
    if _are_counts(value) and len(value) == len(before) == len(after):
        return tuple(map(carried, value, before, after))
    return after


def _are_counts(value: object) -> bool:
    """Whether it is a row of whole numbers, such as the spell slots of each level."""
    return isinstance(value, tuple) and {type(each) for each in value} == {int}
