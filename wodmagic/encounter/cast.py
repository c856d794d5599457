"""The characters of an encounter, in their present condition."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any

from ..core.blocks import Block, Section, Showable, Tracker
from ..core.errors import UnknownName, either
from .sheet import Sheet


def tracker(sheet: Sheet, condition: Any, current: bool = False) -> Tracker:
    notes = ["PC" if sheet.pc else "NPC", getattr(condition, "kind", ""), condition.status]
    return Tracker(sheet.name, condition.meters(), " · ".join(filter(None, notes)), current, not condition.standing)


class Character(Showable):
    """One of a cast. Its attributes follow the rolls made for it."""

    def __init__(self, cast: Cast, place: int) -> None:
        self._cast, self._place = cast, place
        self._sheet = cast._sheets[place]

    @property
    def _condition(self) -> Any:
        return self._cast._conditions[self._place]

    @property
    def name(self) -> str:
        return self._sheet.name

    @property
    def health(self) -> int | None:
        """Unmarked Health boxes, or hit points."""
        return self._present("health")

    @property
    def willpower(self) -> int | None:
        """Unmarked Willpower boxes."""
        return self._present("willpower")

    @property
    def hunger(self) -> int | None:
        return self._present("hunger")

    @property
    def standing(self) -> bool:
        return bool(self._condition.standing)

    @property
    def dead(self) -> bool:
        """Torpor counts."""
        return bool(self._condition.dead)

    def _present(self, trait: str) -> int | None:
        value: int | None = self._condition.present(trait)
        return value

    def _blocks(self) -> list[Block]:
        return [tracker(self._sheet, self._condition)]


class Cast(Showable, Mapping[str, Character]):
    """Characters by name. The bare name of copies is the first of them."""

    def __init__(self, sheets: Sequence[Sheet], options: Mapping[str, str]) -> None:
        self._sheets = tuple(sheets)
        self._options = options  # the rule options that its rolls follow
        self._conditions = tuple(sheet.condition for sheet in sheets)
        self._characters = {sheet.name: Character(self, place) for place, sheet in enumerate(sheets)}
        self._listener: Callable[[], None] | None = None
        self._retired = False  # its cell was run again

    def __getitem__(self, name: str) -> Character:
        wanted = str(name).casefold()
        for attribute in "name", "group":
            for character in self._characters.values():
                if getattr(character._sheet, attribute).casefold() == wanted:
                    return character
        raise UnknownName(f"{name!r} is not in the cast, which has {either(self, 'and') or 'nobody'}.")

    def __iter__(self) -> Iterator[str]:
        return iter(self._characters)

    def __len__(self) -> int:
        return len(self._characters)

    def _update(self, changes: Iterable[tuple[int, Any]]) -> None:
        self._conditions = replaced(self._conditions, changes)
        if self._listener:
            self._listener()

    def _blocks(self) -> list[Block]:
        return [Section([block for character in self.values() for block in character._blocks()])]


def replaced(conditions: tuple[Any, ...], changes: Iterable[tuple[int, Any]]) -> tuple[Any, ...]:
    after = list(conditions)
    for place, condition in changes:
        after[place] = condition
    return tuple(after)
