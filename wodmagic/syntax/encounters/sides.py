"""A whole side on one line: `party: fighter 3, cleric 3` or `foes: 3 goblins, 1 ogre`."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from typing import NamedTuple

from wodmagic.core.characters.game import Game
from wodmagic.core.errors import WodmagicError

from ..tokens import normalised
from ..words import suggestion
from .cast import is_keyword, spelled_name
from .lines import SourceLine

SIDES = {
    **dict.fromkeys(("party", "pcs", "heroes", "players", "coterie"), "pc"),
    **dict.fromkeys(("foes", "npcs", "enemies", "monsters"), "npc"),
}
EXAMPLE = "Whole sides are written as `party: fighter 3, cleric 3` and `foes: 3 goblins, 1 ogre`."
_LINE = re.compile(rf"(?i)({'|'.join(SIDES)}) *: *(.+)")
_ITEM = re.compile(
    r"(?i)(?:(?P<before>[0-9]{1,4}) ?x? +|an? +)?(?P<like>[^\W\d][\w '/-]*?)(?: +x ?(?P<after>[0-9]{1,4}))?"
)


class SideEntry(NamedTuple):
    like: str
    copies: int


def _items(text: str) -> tuple[str, list[SideEntry]]:
    line = _LINE.fullmatch(normalised(text))
    parts = re.split(r" *, *(?:and +)?| +and +", line[2].rstrip(",. ")) if line else []
    found = [each for part in parts if (each := _ITEM.fullmatch(part))]
    if not line or len(found) < len(parts):
        return "", []
    return SIDES[line[1].lower()], [
        SideEntry(each["like"], int(each["before"] or each["after"] or 1)) for each in found
    ]


def _own_name(game: Game, like: str) -> str:
    """As the game's library has it, which makes `goblins` Goblin and `fighter 3` Fighter. Empty if it has none."""
    library = game.library() if game.library else None
    for spelling in (like, re.sub("ies$", "y", like), re.sub(r"s( [0-9]+)$", r"\1", like), like.removesuffix("es")):
        with suppress(WodmagicError):
            if library and library.find(spelling):
                return spelling
    return ""


def game_of_sides(lines: Iterable[SourceLine], games: Iterable[Game]) -> Game:
    """The one whose library has most of those whom such lines name, and the first among equals."""
    items = [item for line in lines for item in _items(line.text)[1]]
    return max(games, key=lambda game: sum(bool(_own_name(game, item.like)) for item in items))


def _is_a_head_count(text: str) -> bool:
    """`3 gobblins` is, and `5 diff 2` is a roll with a label."""
    found = re.match(r"(?i)(?:[0-9]+ ?x? +|an? +)([^\W\d]+)", text)
    return bool(found and (found[1].lower() == "level" or not is_keyword(found[1])))


def side_spelled_out(line: SourceLine, game: Game) -> list[SourceLine]:
    """A cast line for each kind that it names. Any other line, a labelled step too, comes back as it is."""
    found, (side, items) = _LINE.fullmatch(normalised(line.text)), _items(line.text)
    if not (found and (_is_a_head_count(found[2]) or any(_own_name(game, item.like) for item in items))):
        return [line]
    if not game.library:
        raise WodmagicError(
            f"{game.title} has no monsters or classes by name. Give each a line of its own, "
            f"starting `{SIDES[found[1].lower()]} Name x3:`, with its figures or with `load` and a file."
        )
    copies: Counter[str] = Counter()
    for item in items:
        copies[(_own_name(game, item.like) or item.like).lower()] += item.copies
    library, lines = game.library(), []
    unknown = [like for like in copies if not _own_name(game, like)]
    if unknown or not items:
        meant = suggestion(unknown[0].removesuffix("s"), library.names()) if unknown else ""
        raise WodmagicError(
            f"`{(unknown or [found[2]])[0]}` is not a character that comes with {game.title}.{meant} {EXAMPLE} "
            "`%monster` lists the names."
        )
    for like, number in copies.items():
        row = None if library.level(like) else library.find(like)
        name = row.name if row else re.sub(r"(?i) *(level *)?[0-9]+ *", " ", like).strip().title()
        lines.append(line._replace(text=f"{side} {spelled_name(name)}{f' x{number}' * (number != 1)}: like {like}"))
    return lines
