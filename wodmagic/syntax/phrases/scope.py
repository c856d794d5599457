"""What a phrase can name: the characters at hand, and the rules by their first words."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

from wodmagic.core.characters.game import GAMES, Game, default_game
from wodmagic.core.rules.rule import RULES, Rule
from wodmagic.scenes.cast import Cast, Character

from ..tokens import Cursor, name_key
from ..words import fold


@dataclass
class Scope:
    """The characters that a phrase can name, and the rule options in force, among which may be a `game`."""

    characters: dict[str, Character] = field(default_factory=dict)
    options: Mapping[str, str] = field(default_factory=dict)
    longest: int = 0
    assumed: bool = False  # the line's game was put before it, and not typed
    cast: Cast | None = None  # that `party` and a rest are about: the first one added, unless another is given
    respells: bool = True  # whether a line that cannot be read is worth the search for another spelling

    @property
    def told(self) -> str:
        """The game that the user has said they play, if they have."""
        return self.options.get("game", "")

    @property
    def played(self) -> str:
        """That game, or else the one that all the characters are of."""
        games = {each.member.game.name for each in self.characters.values()}
        return self.told or (games.pop() if len(games) == 1 else "")

    def add(self, characters: Iterable[Character]) -> Scope:
        """A group's name stands for its first member, unless a character has that very name."""
        listed = list(characters)
        if listed and self.cast is None:
            self.cast = listed[0].cast
        groups = [(each.member.group, each) for each in reversed(listed)]
        names = [(each.name, each) for each in listed]
        for name, character in (*groups, *names):
            self.characters[name_key(name)] = character
            self.longest = max(self.longest, len(Cursor(name).tokens))
        return self

    def party(self) -> list[Character]:
        """The PCs of its cast, in their order. One who is lent to a scene is as that scene has it."""
        party = []
        for each in self.cast.values() if self.cast else ():
            named = self.characters.get(name_key(each.name), each)
            if each.member.pc:
                party.append(named if named.owner is each else each)
        return party

    def look(self, cursor: Cursor) -> tuple[Character | None, int]:
        """The character whose name stands next, and the length of that name."""
        return cursor.look(self.characters, self.longest, translate=False)


def all_rules(game: Game | None = None) -> tuple[type[Rule], ...]:
    """Every game's effects come after the rules, and this game's last."""
    games = (*GAMES.values(), game or default_game())
    return (*RULES.values(), *(rule for each in games for rule in each.effects))


def built_in() -> list[type[Rule]]:
    return list(filter(_is_built_in, dict.fromkeys(all_rules())))


def _is_built_in(rule: type[Rule]) -> bool:
    return rule.__module__.partition(".")[0] == __name__.partition(".")[0]


def heads(game: Game | None = None) -> dict[str, type[Rule]]:
    """The rules by each first word, for a character of this game."""
    rules: tuple[Any, ...] = all_rules(game)
    return _heads(rules)


@lru_cache(maxsize=8)
def _heads(rules: tuple[type[Rule], ...]) -> dict[str, type[Rule]]:
    house_last = sorted(rules, key=lambda rule: not _is_built_in(rule))
    return {fold(name): rule for rule in house_last if rule.spoken for name in rule.names}
