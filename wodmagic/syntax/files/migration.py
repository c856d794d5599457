"""The cast lines of a file that an earlier version saved, as they are written today."""

from __future__ import annotations

import re
from contextlib import suppress

from wodmagic.core.characters.game import GAMES, Game
from wodmagic.core.characters.sheet import Entries
from wodmagic.core.errors import WodmagicError

from ..encounters.cast import Group, name_of
from ..encounters.entries import COMMON_ENTRIES, entry_words, needs_quotes, read_entries, spelled_entries
from ..encounters.lines import logical_lines, side_of
from ..encounters.mistakes import Mistakes
from ..encounters.own_lines import with_own_lines
from ..tokens import Cursor

# In version 0.1 any unknown name was a free trait. So was the word of one of these entries, if the entry could not
# take the number after it.
_ALSO_TRAITS = (
    "actions adapts backline cr crit dead death_saves dying enchantment encoding evasion health hit_dice "
    "ignoring immune legendary_resistance like magic_resistance pack_tactics regeneration resists saves slots "
    "sneak_attack spent spent_hero spent_hit_dice spent_legendary_resistance spent_slots stable in_order temp_hp "
    "vulnerable weak merits flaws backgrounds"
).split()
_CHARACTER = re.compile(
    r'(?m)^(?P<line>n?pc (?:"[^"\r\n]*"|[^"#\r\n]|(?<=,)\r?\n(?= ))*?)(?P<rest> *(?:#[^\r\n]*)?)(?<!,)(?=\r?$)'
    r"(?P<own_lines>(?:\r?\n +[^\r\n]*)*)"
)
_UNSIGNED = re.compile(r"(?<=[:,] )(init|initiative) (?=[0-9]{2})")  # it was a modifier, however high
_RATED = re.compile(r'"[^"]*"|(?<=[:,] )([^\W\d][^\d,:"()]*) (-?\d+)(?=,| \(|\s*$)')


def migrated_cast(text: str) -> str:
    named = re.search(r"(?m)^game (\w+)", text)
    if not named or named[1] not in GAMES:
        return text
    game = GAMES[named[1]]
    cast = {found.start(): _character(found, game) for found in _CHARACTER.finditer(text)}

    def migrated(found: re.Match[str]) -> str:
        others = [each.entries for start, each in cast.items() if each and start != found.start()]
        return _migrated_character(found, game, cast[found.start()], others)

    return _CHARACTER.sub(migrated, text)


def _readable_line(found: re.Match[str], game: Game) -> str:
    line = _RATED.sub(lambda entry: _as_a_trait(entry, game), found["line"])
    return _UNSIGNED.sub(r"\1 +", line)


def _character(found: re.Match[str], game: Game) -> Group | None:
    """None for one that cannot be read. It stays as it is, for the reader to say why."""
    with suppress(WodmagicError):
        cursor = Cursor(_readable_line(found, game))
        pc = side_of(cursor) == "pc"
        name, copies = name_of(cursor)
        entries = read_entries(cursor, game)
        group = Group(name, pc, copies, game, entries, entries)
        own = list(logical_lines(found["own_lines"].splitlines()))
        return with_own_lines(group, own, Mistakes(1)) if own else group
    return None


def _migrated_character(found: re.Match[str], game: Game, group: Group | None, others: list[Entries]) -> str:
    line = _readable_line(found, game)
    implied = game.once_implied(group.entries, group.pc, others) if group and game.once_implied else {}
    if group and implied.keys() & group.entries.keys():
        entries = {key: value for key, value in (group.entries | implied).items() if value is not None}
        line, _, own_lines = group._replace(entries=entries).spelled(whole=True).partition("\n")
        if "lines" in implied:
            return f"{line}{found['rest']}\n{own_lines}"
    elif implied:
        line = f"{line}{',' if ':' in line else ':'} {spelled_entries(implied, game)}"
    return line + found["rest"] + found["own_lines"]


def _as_a_trait(entry: re.Match[str], game: Game) -> str:
    spec = {**entry_words(game.sheet), **COMMON_ENTRIES}.get(entry[1])
    was_a_trait = spec and spec.name in (*_ALSO_TRAITS, *game.once_traits)
    if entry[1] is None or not (needs_quotes(game.sheet, entry[1]) or was_a_trait):
        return entry[0]
    try:
        read_entries(Cursor(entry[0]), game)
    except WodmagicError:
        return f'"{entry[1]}" {entry[2]}'
    return entry[0]
