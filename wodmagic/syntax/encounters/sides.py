"""A whole side on one line: `party: fighter 3, cleric 3` or `foes: 3 goblins, 1 ogre`."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from typing import NamedTuple

from wodmagic.core.characters.game import GAMES, Game, Library
from wodmagic.core.errors import WodmagicError
from wodmagic.core.rules.rule import RULES

from ..phrases.options import COMMON, options_of
from ..phrases.phrase import heads
from ..tokens import normalised
from ..words import closest, english, fold
from .cast import spelled_name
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


def items_of(text: str) -> list[SideEntry]:
    """Those whom a side's line names. There are none if it is another line, or if any part of it is not a name."""
    line = _LINE.fullmatch(normalised(text))
    if not line:
        return []
    items = []
    for part in re.split(r" *, *(?:and +)?| +and +", line[2].rstrip(",. ")):
        found = _ITEM.fullmatch(part)
        if not found:
            return []
        items.append(SideEntry(found["like"], int(found["before"] or found["after"] or 1)))
    return items


def singulars(like: str) -> list[str]:
    """The name as it is typed, and then all that it could be the plural of."""
    endings = {"ies$": "y", "s( [0-9]+)$": r"\1", "es$": "", "s$": "", "ves$": "f", "men$": "man"}
    return [like, *(re.sub(plural, single, like) for plural, single in endings.items())]


def _own_name(game: Game, like: str) -> str:
    """As the game's library has it, which makes `goblins` Goblin and `fighter 3` Fighter. Empty if it has none."""
    library = game.library() if game.library else None
    for spelling in singulars(like):
        with suppress(WodmagicError):
            if library and library.find(spelling):
                return spelling
    return ""


def game_of_sides(lines: Iterable[SourceLine], games: Iterable[Game]) -> Game:
    """The one whose library has most of those whom such lines name, and the first among equals."""
    items = [item for line in lines for item in items_of(line.text)]
    return max(games, key=lambda game: sum(bool(_own_name(game, item.like)) for item in items))


def _is_a_head_count(text: str) -> bool:
    """`3 gobblins` is, and `5 diff 2` is a roll with a label."""
    found = re.match(r"(?i)(?:[0-9]+ ?x? +|an? +)([^\W\d]+)", text)
    if not found:
        return False
    word = english(fold(found[1]))
    return word == "level" or not _is_a_word_of_rolls(word)


def _is_a_word_of_rolls(word: str) -> bool:
    return word in COMMON or word in heads() or any(word in options_of(rule) for rule in RULES.values())


def side_spelled_out(line: SourceLine, game: Game) -> list[SourceLine]:
    """A cast line for each kind that it names. Any other line, a labelled step too, comes back as it is."""
    found = _LINE.fullmatch(normalised(line.text))
    items = items_of(line.text)
    if not found:
        return [line]
    side = SIDES[found[1].lower()]
    if not any(_own_name(game, item.like) for item in items):
        _refuse_another_games(items, game, side)
        if not _is_a_head_count(found[2]):
            return [line]
    if not game.library:
        raise WodmagicError(
            f"{game.title} has no monsters or classes by name. Give each a line of its own, "
            f"starting `{side} Name x3:`, with its figures or with `load` and a file."
        )
    library = game.library()
    if not items:
        raise _unknown(found[2], game, meant="")
    copies: Counter[str] = Counter()
    for item in items:
        copies[(_own_name(game, item.like) or item.like).lower()] += item.copies
    for like in copies:
        if not _own_name(game, like):
            raise _unknown(like, game, meant=likeliest(like.removesuffix("s"), library))
    return [line._replace(text=_cast_line(side, like, number, library)) for like, number in copies.items()]


def _refuse_another_games(items: list[SideEntry], game: Game, side: str) -> None:
    for other in GAMES.values():
        if items and other.library and all(other.library().level(item.like) for item in items):
            raise WodmagicError(
                f"Classes by name are for {other.title}, and this is {game.title}. Write `game {other.name}`, or give "
                f"each a line of its own, starting `{side} Name:`, with its figures or with `load` and a file."
            )


def likeliest(like: str, library: Library) -> str:
    """The library's name that is most like this one, at the level that was typed."""
    meant = closest(fold(like), library.names())
    if level := re.search(r"\b[0-9]{1,2}\b", like):
        return library.at_level(meant, int(level[0])) or meant
    return meant


def _unknown(like: str, game: Game, meant: str) -> WodmagicError:
    advice = f"{EXAMPLE} `%monster` lists the names."
    return WodmagicError(f"`{like}` is not a character that comes with {game.title}.", meant=meant, advice=advice)


def _cast_line(side: str, like: str, number: int, library: Library) -> str:
    """A monster goes by its name in the library, and a class by its name without the level."""
    row = None if library.level(like) else library.find(like)
    name = row.name if row else re.sub(r"(?i) *(level *)?[0-9]+ *", " ", like).strip().title()
    copies = "" if number == 1 else f" x{number}"
    return f"{side} {spelled_name(name)}{copies}: like {like}"
