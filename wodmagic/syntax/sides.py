"""A whole side on one line: `party: fighter 3, cleric 3` or `foes: 3 goblins, 1 ogre`."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import NamedTuple

from ..core.errors import WodmagicError
from ..core.game import Game
from .cast import spelled_name
from .lines import SourceLine
from .tokens import normalised

SIDES = {
    **dict.fromkeys(("party", "pcs", "heroes", "players", "coterie"), "pc"),
    **dict.fromkeys(("foes", "npcs", "enemies", "monsters"), "npc"),
}
_LINE = re.compile(rf"(?i)({'|'.join(SIDES)}) *: *(.+)")
_ITEM = re.compile(
    r"(?i)(?:(?P<before>[0-9]{1,4}) ?x? +|an? +)?(?P<like>[^\W\d][\w '/-]*?)(?: +x ?(?P<after>[0-9]{1,4}))?"
)


class Item(NamedTuple):
    like: str
    copies: int


def _items(text: str) -> tuple[str, list[Item]]:
    line = _LINE.fullmatch(normalised(text))
    parts = re.split(r" *, *(?:and +)?| +and +", line[2].rstrip(",. ")) if line else []
    found = [each for part in parts if (each := _ITEM.fullmatch(part))]
    if not line or len(found) < len(parts):
        return "", []
    return SIDES[line[1].lower()], [Item(each["like"], int(each["before"] or each["after"] or 1)) for each in found]


def _own_name(game: Game, like: str) -> str:
    """As the game's library has it, which makes `goblins` Goblin and `fighter 3` Fighter. Empty if it has none."""
    library = game.library() if game.library else None
    for spelling in (like, re.sub("ies$", "y", like), re.sub(r"s( [0-9]+)$", r"\1", like), like.removesuffix("es")):
        with suppress(WodmagicError):
            if library and library.find(spelling):
                return spelling
    return ""


def game_of_sides(lines: Iterable[SourceLine], games: Iterable[Game]) -> Game | None:
    """The first whose library has all whom such lines name."""
    items = [item for line in lines for item in _items(line.text)[1]]
    return next((game for game in games if items and all(_own_name(game, item.like) for item in items)), None)


def with_sides_spelled_out(lines: Iterable[SourceLine], game: Game) -> Iterator[SourceLine]:
    """Such a line is a labelled step as before, unless the library has someone whom it names."""
    for line in lines:
        side, items = _items(line.text)
        if not (game.library and any(_own_name(game, item.like) for item in items)):
            yield line
            continue
        copies: Counter[str] = Counter()
        for item in items:
            copies[(_own_name(game, item.like) or item.like).lower()] += item.copies
        for like, number in copies.items():
            level = game.library().level(like)
            row = None if level else game.library().find(like)
            name = row.name if row else re.sub(r"(?i) *(level *)?[0-9]+ *", " ", like).strip().title()
            yield line._replace(text=f"{side} {spelled_name(name)}{f' x{number}' * (number != 1)}: like {like}")
