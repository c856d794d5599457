"""The characters of an encounter, in their present state."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any, TypeVar

from ..core.blocks import Block, Section, Showable
from ..core.errors import UnknownName, either
from ..core.game import Member, is_track

V = TypeVar("V")
Effect = Callable[[Any], Any]  # of a roll on one character's state
_BULLET = re.compile(r"(?:[*•‣◦·]|[-–—](?!\s+\d*[dкдw]\d)|\d{1,3}[.)])\s+(?=\S)", re.IGNORECASE)


def unlisted(text: str) -> str:
    """Without the bullet or number of a list. A dash before dice is a minus."""
    found = _BULLET.match(text)
    return text[found.end() :] if found else text


class Named(Mapping[str, V]):
    """Values by label or name, in any letter case. Copies' bare name is the first; a step may keep its `if`."""

    def __init__(self, values: Mapping[str, V]) -> None:
        self.by_name = values

    def __getitem__(self, name: str) -> V:
        if isinstance(name, str) and name in self.by_name:
            return self.by_name[name]
        folded, typed = {key.casefold(): key for key in self.by_name}, unlisted(str(name)).casefold()
        for key in typed, f"{typed} 1", typed.partition(":")[2].strip() if typed.startswith("if ") else "":
            if key in folded:
                return self.by_name[folded[key]]
        raise UnknownName(f"{name!r} is not here. There is {either(self.by_name, 'and') or 'nothing'}.")

    def __iter__(self) -> Iterator[str]:
        return iter(self.by_name)

    def __len__(self) -> int:
        return len(self.by_name)

    def __repr__(self) -> str:
        return repr(dict(self.by_name))


class Character(Showable):
    """One of a cast. Its attributes follow the rolls made for it: one for each track of any game, or None."""

    def __init__(self, cast: Cast, place: int) -> None:
        self.cast, self.place = cast, place
        self.member = cast.members[place]

    @property
    def state(self) -> Any:
        return self.cast.states[self.place]

    @property
    def name(self) -> str:
        return self.member.name

    @property
    def standing(self) -> bool:
        return bool(self.state.standing)

    @property
    def dead(self) -> bool:
        return bool(self.state.dead)

    def __getattr__(self, track: str) -> int | None:
        if not is_track(track):
            raise AttributeError(f"A character has no attribute {track!r}")
        rating: int | None = self.state.rating(track)
        return rating

    def blocks(self) -> list[Block]:
        return [self.member.tracker(self.state)]


class Cast(Showable, Named[Character]):
    """Characters by name."""

    def __init__(self, members: Sequence[Member], options: Mapping[str, str], text: str = "") -> None:
        self.members = tuple(members)
        self.text = text  # as cast lines that need no file
        self.options = options  # the rule options that its rolls follow
        self.states = tuple(member.start for member in members)
        self.listeners: list[Callable[[], None]] = []
        self.history: list[tuple[int, Effect]] = []  # what rolls outside the scene have done, which no undo takes back
        self.retired = False  # its cell was run again
        super().__init__({member.name: Character(self, place) for place, member in enumerate(members)})

    def change(self, effects: Iterable[tuple[int, Effect]]) -> None:
        listed = list(effects)
        self.history += listed
        self.become(applied(self.states, listed))

    def enlist(self, members: Sequence[Member]) -> None:
        """Reinforcements come after all the others, and an undo takes them away again. Call `become` next."""
        known = list(self.by_name.values())[: len(members)]
        kept = [each for each, member in zip(known, members, strict=False) if each.member is member]
        self.members = tuple(members)
        self.by_name = {
            each.name: each for each in (*kept, *(Character(self, at) for at in range(len(kept), len(members))))
        }

    def become(self, states: tuple[Any, ...]) -> None:
        self.states = states
        for listener in list(self.listeners):
            listener()

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "listeners": [], "history": []}

    def blocks(self) -> list[Block]:
        return [Section([block for character in self.values() for block in character.blocks()])]


def replaced(states: tuple[Any, ...], changes: Iterable[tuple[int, Any]]) -> tuple[Any, ...]:
    after = list(states)
    for place, state in changes:
        after[place] = state
    return tuple(after)


def applied(states: tuple[Any, ...], effects: Iterable[tuple[int, Effect]]) -> tuple[Any, ...]:
    after = list(states)
    for place, effect in effects:
        if place < len(after):
            after[place] = effect(after[place])
    return tuple(after)
