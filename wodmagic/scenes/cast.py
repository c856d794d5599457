"""The characters of an encounter, in their present state."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any, TypeVar

from wodmagic.core.characters.game import Member, is_fate, is_track
from wodmagic.core.errors import UnknownName, either
from wodmagic.core.telling.blocks import Block, DiceRow, Pips, Roster, Section, Showable

from .record import Alteration, Edit, States, replayed

V = TypeVar("V")
_MOST_SHARED = 5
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
        folded = {key.casefold(): key for key in self.by_name}
        typed = unlisted(str(name)).casefold()
        after_the_if = typed.partition(":")[2].strip() if typed.startswith("if ") else ""
        for key in typed, f"{typed} 1", after_the_if:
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
    """One of a cast. Its attributes follow the rolls made for it. A track that it lacks is None.

    Attributes:
        health: Its unmarked boxes, or its hit points.
        willpower: Its unmarked boxes.
        hunger: A vampire's Hunger.
        humanity: A vampire's Humanity.
        stains: The Stains on that Humanity.
        danger: For a hunter, the party's Danger.
        torpor: Whether it is a vampire in torpor.
        destroyed: Whether it is a vampire who has met Final Death.

    Example:
        >>> from wodmagic import encounter
        >>> scene = encounter("pc Mara: vampire, health 6, hunger 2")
        >>> hurt = scene.roll("Mara takes 2 aggravated")
        >>> scene.cast["Mara"].health, scene.cast["Mara"].hunger
        (4, 2)
    """

    def __init__(self, cast: Cast, place: int, owner: Character | None = None) -> None:
        """Rolls read it as it stands in `cast`. With an `owner`, they change that one, whom `cast` follows."""
        self.cast, self.place, self.owner = cast, place, owner or self
        self.member = cast.members[place]

    @property
    def state(self) -> Any:
        return self.cast.states[self.place]

    @property
    def name(self) -> str:
        """Its name in the cast. Copies are numbered.

        Example:
            >>> from wodmagic import encounter
            >>> encounter("npc Guard x2: health 5").cast["guard 2"].name
            'Guard 2'
        """
        return self.member.name

    @property
    def standing(self) -> bool:
        """Whether it can still act.

        Example:
            >>> from wodmagic import encounter
            >>> encounter("npc Guard: health 5").cast["Guard"].standing
            True
        """
        return bool(self.state.standing)

    @property
    def dead(self) -> bool:
        """Whether it is dead. A vampire is dead both in `torpor` and when `destroyed`.

        Example:
            >>> from wodmagic import encounter
            >>> scene = encounter("pc Mara: vampire, health 6")
            >>> hurt = scene.roll("Mara takes 6 aggravated")
            >>> scene.cast["Mara"].dead, scene.cast["Mara"].torpor
            (True, True)
        """
        return bool(self.state.dead)

    def __getattr__(self, track: str) -> int | None:
        if is_fate(track):
            return bool(getattr(self.state, track, False))
        if not is_track(track):
            raise AttributeError(f"A character has no attribute {track!r}")
        rating: int | None = self.state.rating(track)
        if rating is not None and track in self.member.game.shared_tracks:
            return self.member.game.shared_tracks[track](self.cast.states)
        return rating

    def blocks(self) -> list[Block]:
        return [self.member.tracker(self.state)]


class Cast(Showable, Named[Character]):
    """The characters of an encounter: a mapping from their names, in any letter case.

    Attributes:
        text: The cast as lines that can be read again, and that need no file.

    Example:
        >>> from wodmagic import encounter
        >>> cast = encounter("npc Guard x2: health 5").cast
        >>> list(cast), cast["guard 1"].health
        (['Guard 1', 'Guard 2'], 5)
    """

    def __init__(self, members: Sequence[Member], options: Mapping[str, str], text: str = "") -> None:
        self.members = tuple(members)
        self.text = text  # as cast lines that need no file
        self.options = options  # the rule options that its rolls follow
        self.states: States = tuple(member.start for member in members)  # always what its record comes to
        self.edits: list[Edit] = []  # its own part of the record: what rolls and clicks have done
        self.sources: list[Callable[[], Iterable[Edit]]] = []  # the rest: a scene's moves, and the party's changes
        self.listeners: list[Callable[[], None]] = []
        self.filled: Callable[[str], tuple[str, Any]] | None = None  # a notebook's: a cast line's text and Sources
        self.retired = False  # its cell was run again
        super().__init__({member.name: Character(self, place) for place, member in enumerate(members)})

    def add(self, edit: Edit) -> None:
        self.edits.append(edit)
        self.become(replayed(self.states, [edit]))

    def enlist(self, members: Sequence[Member]) -> None:
        """Reinforcements come after all the others, and an undo takes them away again. Call `refresh` next."""
        known = list(self.by_name.values())[: len(members)]
        kept = [each for each, member in zip(known, members, strict=False) if each.member is member]
        self.members = tuple(members)
        newcomers = [Character(self, place) for place in range(len(kept), len(members))]
        self.by_name = {each.name: each for each in kept + newcomers}

    def refresh(self) -> None:
        """After any change to the record but an addition at its end."""
        edits = [*self.edits, *(edit for source in self.sources for edit in source())]
        self.become(replayed(tuple(member.start for member in self.members), edits))

    def become(self, states: States) -> None:
        self.states = states
        for listener in list(self.listeners):
            listener()

    def __getstate__(self) -> dict[str, object]:
        return {**vars(self), "listeners": [], "edits": [], "sources": [], "filled": None}

    def blocks(self) -> list[Block]:
        return [Section([Roster([each.member.tracker(each.state) for each in self.values()]), *self.shared_meters()])]

    def shared_meters(self) -> list[Block]:
        """The tracks that belong to all of them together, as one row."""
        tracks = self.members[0].game.shared_tracks if self.members else {}
        meters = [
            Pips(f"The party's {name.title()}", whole(self.states), _MOST_SHARED)
            for name, whole in tracks.items()
            if any(state.rating(name) is not None for state in self.states)
        ]
        return [DiceRow((), meters=meters)] if meters else []


def alter(alterations: Iterable[tuple[Character, Alteration]], text: str) -> None:
    """Record what a roll did, in the cast that owns each character. A roll that changes nothing is left out."""
    casts: dict[tuple[int, int], list[tuple[Character, Alteration]]] = {}
    for who, alteration in alterations:
        casts.setdefault((id(who.owner.cast), id(who.cast)), []).append((who, alteration))
    for own in casts.values():
        if any(alteration(each.state) != each.state for who, alteration in own for each in (who, who.owner)):
            first = own[0][0]
            first.owner.cast.add(Edit(tuple((who.owner.place, each) for who, each in own), text, via=first.cast))
