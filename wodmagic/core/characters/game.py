"""What a game declares about itself. Shared code asks the declaration, and names no game."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar, Protocol

from ..rules.effects import Effect
from ..rules.fields import Field
from ..rules.rule import Rule
from ..telling.blocks import Block, Gauge, Tracker, worded
from .advice import Comparison, Yardstick
from .controls import Boost, Control, TypedRoll
from .sheet import Entries, Sheet


class Narrator:
    """Tells the states of a game's characters and the events of its fights."""

    difficulties: ClassVar[tuple[str, ...]] = ()  # that the party's screen offers for its pools, as a phrase has them
    shows_sheets: ClassVar[bool] = False  # whether it gives a `whole_sheet`

    def lineage(self, member: Member) -> str:
        """What it belongs to, such as a family or a school. A picture has it beside the name."""
        return ""

    def status(self, member: Member, state: Any) -> list[str]:
        """A few words beside the name."""
        if state.standing:
            return []
        return ["dead" if state.dead else "down"]

    def meters(self, member: Member, state: Any) -> list[Block]:
        return [Gauge("Health", state.rating("health"), member.start.rating("health"))]

    def with_empty_dots(self, member: Member, state: Any, meters: Sequence[Block]) -> Sequence[Block]:
        """Its meters on a live screen, with any dots that are only there to be clicked."""
        return meters

    def whole_sheet(self, member: Member, state: Any) -> list[Block]:
        """As a player lays it out. A screen asks for it only once its fold is opened."""
        return []

    def controls(self, member: Member, state: Any) -> Iterable[Control]:
        return ()

    def wants_difficulty(self, typed: TypedRoll) -> bool:
        """Whether it is a test that has no difficulty or opponent of its own. Damage never is."""
        return False

    def boosts(self, member: Member, state: Any) -> list[Boost]:
        return []

    def defences(self, member: Member, state: Any) -> list[str]:
        """What a player rolls against. The first stands beside the name in a scene."""
        return []

    def dealt(self, told: Sequence[Any]) -> Iterable[tuple[int, str, int]]:
        """The damage among one move's events: who dealt it, with what, and how much."""
        return ()

    def sentence(self, names: Sequence[str], told: Any) -> str:
        return worded(told.event)

    def report(self, routine: Any, told: Any) -> Any:
        """A Report of an event, where its `sentence` and its plain dice will not do."""
        return None


class Adviser:
    """What a game adds to a forecast."""

    # The kinds of `dead` that it tells apart: an attribute of its states, and what befalls one, as "dies" does.
    fates: ClassVar[Mapping[str, str]] = {}
    # Rolls that have a good outcome, but only settle a price or pick from a table. A job does not fail by them.
    not_tests: ClassVar[tuple[type[Rule], ...]] = ()

    def can_be_a_test(self, rule: Rule) -> bool:
        return not isinstance(rule, (Effect, *self.not_tests))

    def comparisons(
        self, members: Sequence[Member], rules: Sequence[Rule], options: Mapping[str, str]
    ) -> list[Comparison]:
        """For a scene with this cast, these steps' rules and these rule options."""
        return []

    def decisive(self, member: Member) -> list[str]:
        """What is not counted, and could turn a fight for this character's side. The rule is the same in every game.

        A thing is decisive if it takes a foe out whatever its health, brings a fighter in or back, or is much of what
        its owner does round after round. A bonus that comes once, or that only adds a little, is not.
        """
        return []

    def assumptions(self, party: Sequence[Member], foes: Sequence[Member], rule: Rule | None = None) -> list[str]:
        """Short clauses about what a fight with this `rule` takes for granted, such as "Lise has a pistol"."""
        return []

    def yardstick(self, party: Sequence[Member], foes: Sequence[Member]) -> Yardstick | None:
        return None


class Library(Protocol):
    """The characters that come with a game, for `like`."""

    levels: tuple[int, int]

    def find(self, name: str) -> Any:
        """Its Row, or None."""

    def names(self) -> list[str]: ...

    def at_level(self, name: str, level: int) -> str | None:
        """The name of the same build at another level, if it has levels."""

    def level(self, name: str) -> int | None: ...

    def look_up(self, words: str) -> list[Block]:
        """What `%monster` shows."""


@dataclass(frozen=True, eq=False)
class Game:
    """A game that has characters. One that only has rolls needs no more than its rules."""

    name: str
    title: str
    sheet: type[Sheet]
    fight: Callable[..., Any]  # makes a Fight of its rule and its two sides
    narrator: Narrator = field(default_factory=Narrator)
    adviser: Adviser = field(default_factory=Adviser)
    aliases: tuple[str, ...] = ()
    effects: tuple[type[Rule], ...] = ()  # its own `takes`, `heals` and the like
    interludes: Mapping[str, Callable[..., Any]] = field(default_factory=dict)  # Routines for the whole cast
    conflicts: Mapping[str, Callable[..., Any]] = field(default_factory=dict)  # other kinds of Fight, by their words
    settings: Mapping[str, Sequence[str]] = field(default_factory=dict)  # rule options: the help, then the choices
    tracks: Mapping[str, str] = field(default_factory=lambda: {"health": "Health"})  # forecast, with their labels
    shared_tracks: Mapping[str, Callable[..., int]] = field(default_factory=dict)  # a whole cast's, from its states
    lines: Any = None  # reads and spells the lines that may follow a cast line
    read_file: Callable[[str, Any], Any] | None = None  # a file's JSON, or else its text, to Rows; None if not its own
    library: Callable[[], Library] | None = None
    look_up_power: Callable[[str], list[Block]] | None = None  # what `%power` shows
    state_types: tuple[type, ...] = ()  # the named tuples that a state is made of, which a saved fight may name
    # For a character of a format 1 file, given whether it is a PC and the entries of the file's others: the entries
    # that say outright what its line meant. They replace any that it has, and None takes one away.
    once_implied: Callable[[Entries, bool, Sequence[Entries]], Entries] | None = None
    once_traits: tuple[str, ...] = ()  # its entries that such a file had as free traits, with any rating
    default: bool = False
    first_word: str = ""  # of its rolls, where that is not its name

    def __reduce__(self) -> tuple[Any, ...]:
        return _named, (self.name,)


@dataclass(frozen=True, eq=False)
class Member:
    """One of a cast, as written."""

    name: str
    group: str  # the bare name of copies, which share a sheet
    pc: bool
    game: Game
    sheet: Any
    start: Any
    options: Mapping[str, str]  # the rule options of its cast

    def missing(self, key: str) -> Exception:
        error: Exception = self.sheet.missing(self.name, key)
        return error

    def ratings(self) -> list[str]:
        """All that a pool can name."""
        live = [trait for trait in self.sheet.live if self.start.rating(trait) is not None]
        return list(dict.fromkeys([*self.sheet.numbers(), *live]))

    def tracker(self, state: Any, current: bool = False) -> Tracker:
        narrator = self.game.narrator
        side, status = "PC" if self.pc else "NPC", narrator.status(self, state)
        gone = state.dead and not getattr(state, "torpor", False)  # one in torpor may rise again
        meters, lineage = narrator.meters(self, state), narrator.lineage(self)
        return Tracker(self.name, meters, side, status, current, not state.standing, gone, lineage=lineage)


GAMES: dict[str, Game] = {}


def _named(name: str) -> Game:
    return GAMES[name]


def declare(game: Game) -> Game:
    GAMES[game.name] = game
    return game


def default_game() -> Game:
    return next(game for game in GAMES.values() if game.default)


def all_settings() -> dict[str, Field]:
    """One that is `off` or `on` is turned on by its name alone."""
    return {
        name: Field(
            "choice",
            help,
            choices=tuple(choices),
            name=name,
            keyword=name,
            default=choices[0],
            bare="on" if "on" in choices else None,
        )
        for game in GAMES.values()
        for name, (help, *choices) in game.settings.items()
    }


def is_track(name: str) -> bool:
    return any(name in game.tracks for game in GAMES.values())


def is_fate(name: str) -> bool:
    return any(name in game.adviser.fates for game in GAMES.values())
