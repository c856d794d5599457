"""What a cast line or a file says about a character: traits, flags, attacks."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import Any

from ..core.errors import WodmagicError, either
from ..core.formula import spelled
from ..encounter.files import Row
from ..encounter.sheet import FLAGS, GAMES, RANGES, trait_range
from ..games.d20 import Attack
from ..games.traits import SKILLS
from ..games.wod5 import KINDS
from .notation import read_formula, starts_with_dice
from .options import ValueReader
from .tokens import Cursor, normalised
from .traits import STANDARD, find_trait, own_name
from .words import english, fold, suggestion

_D20 = {
    "health": "hp",
    "hit points": "hp",
    "max hp": "hp",
    "armor class": "ac",
    "armour class": "ac",
    "initiative": "init",
}
_SYNONYMS = {
    "wod5": {"wp": "willpower", "potency": "blood potency", "bp": "blood potency", "animalken": "animal ken"},
    "dnd5e": {**_D20, "heals": "heal"},
    "pf2e": {**_D20, "heals": "heal", "hero points": "hero", "hero point": "hero"},
}
_HEADINGS = {
    **dict.fromkeys(("character", "character name", "creature", "monster", "names", "pc", "npc"), "name"),
    **dict.fromkeys(("copies", "number", "qty", "quantity", "x"), "count"),
    **dict.fromkeys(("attack bonus", "to hit"), "attack"),
    "type": "kind",
    "dmg": "damage",
}
_YES = {"yes", "y", "x", "true", "1", "да", "истина", "si", "verdadero", "wahr", "vrai", "✓", "✔"}
_NO = {"no", "n", "false", "0", "нет", "ложь", "falso", "falsch", "faux"}
Sum = tuple[tuple[int, str | int], ...]  # signs with traits or numbers, before the traits are looked up


def key_of(game: str, words: str) -> str:
    key = own_name(words) if game == "wod5" else english(words)
    return _SYNONYMS[game].get(key, key)


def heading_key(game: str, heading: str) -> str:
    """The trait that a roster's column holds."""
    words = fold(re.sub(r"\(.*\)|[-:*.]", " ", normalised(heading)))
    return _HEADINGS.get(words) or key_of(game, words)


def read_entries(cursor: Cursor, game: str) -> dict[str, Any]:
    """Take the rest of a cast line. A file to read is under `load`."""
    entries: dict[str, Any] = {}
    while cursor.skip(",") or not cursor.done:
        first = cursor.at
        if cursor.done:
            break
        key, value = _entry(cursor, game)
        if key in entries:
            raise cursor.error(f"`{key}` is given twice. Keep one.", first)
        entries[key] = value
    return entries


def _entry(cursor: Cursor, game: str) -> tuple[str, Any]:
    first = cursor.at
    if cursor.peek().kind != "word":
        raise cursor.error("A trait's name should stand here, as in `dexterity 3`.")
    known = (*FLAGS[game], *RANGES[game], *_SYNONYMS[game], "load", "attack", "heal", "bonus")
    key = cursor.words(*known) or ""
    key = _SYNONYMS[game].get(key, key)
    if key == "load":
        return key, _file_name(cursor)
    values = ValueReader(cursor, ranges=False)
    if key in FLAGS[game]:
        if values.at_number():
            mend = "Write `aggravated damage 2` for marked boxes." if key == "aggravated" else "Leave the number out."
            raise cursor.error(f"`{key}` takes no number. {mend}", first, cursor.at + 1)
        return key, True
    if key not in ("attack", "dodge") and not starts_with_dice(cursor):
        while cursor.peek().kind == "word" or (cursor.peek().key in ("-", "'") and cursor.peek(1).kind == "word"):
            cursor.take()
        length, cursor.at = cursor.at - first, first
        key = key_of(game, cursor.run(length))
        cursor.at += length
    cursor.skip(":", "=")
    if game == "wod5" and key in ("attack", "dodge"):
        return key, _sum(cursor)
    if game != "wod5" and key in ("heal", "bonus"):
        return key, read_formula(cursor)
    if key == "attack":
        bonus = values.signed_number(key) if values.at_number() else None
        dice_only = cursor.touches() and cursor.peek().kind == "word"
        cursor.skip(",")
        if bonus is None or abs(bonus) > 1000 or dice_only or not (values.at_number() or starts_with_dice(cursor)):
            raise cursor.error("An attack is a bonus and then its damage, as in `attack +4 1d6+2`.", first)
        damage = read_formula(cursor)
        cursor.words("damage")
        return key, Attack(bonus, damage)  # type: ignore[arg-type]
    if not values.at_number():
        other = next((each for each in GAMES if key in FLAGS[each]), None)
        mend = f" It belongs to `game {other}`." if other else suggestion(key, FLAGS[game])
        raise cursor.error(f"`{key}` needs a rating, as in `{key} 2`.{mend}", first)
    return key, _rating(cursor, game, key, values.signed_number(key), first)


def _rating(cursor: Cursor, game: str, key: str, value: int, first: int) -> int:
    low, high = trait_range(game, key)
    if not low <= value <= high:
        raise cursor.error(f"`{key}` goes from {low:,} to {high:,}, not {value}.", first)
    if cursor.touches() and cursor.peek().key != ",":
        raise cursor.error(f"`{key}` takes one whole number.", first, cursor.at + 1)
    return value


def _file_name(cursor: Cursor) -> str:
    start = cursor.peek().start
    found = re.compile(r"\"([^\"]+)\"|'([^']+)'|([^\s,\"']+)").match(cursor.plain, start)
    if not found:
        raise cursor.error('`load` needs a file\'s name in quotes, as in `load "mara.json"`.')
    cursor.seek(found.end())
    return cursor.text[slice(*found.span(found.lastindex or 0))]


def _sum(cursor: Cursor) -> Sum:
    """`strength+brawl-1`."""
    parts: list[tuple[int, str | int]] = []
    while not parts or cursor.peek().key in ("+", "-"):
        sign = -1 if cursor.peek().key == "-" else 1
        cursor.skip("+", "-")
        if cursor.peek().kind == "number":
            parts.append((sign, int(cursor.take().key)))
        elif cursor.peek().kind == "word":
            length = 1
            while cursor.peek(length).kind == "word" and cursor.peek(length).key not in (*FLAGS["wod5"], "weapon"):
                length += 1
            parts.append((sign, cursor.run(length)))
            cursor.at += length
        else:
            raise cursor.error("A pool is a number or traits, as in `attack 5` or `attack strength+brawl`.")
    if cursor.peek().kind == "number" or starts_with_dice(cursor):
        raise cursor.error("This looks like a d20 attack. Add the line `game dnd5e` or `game pf2e`, or give one pool.")
    return tuple(parts)


def with_pools(entries: Mapping[str, Any]) -> dict[str, Any]:
    """With `attack` and `dodge` added up, now that the whole sheet is known."""
    numbers = {key: value for key, value in entries.items() if type(value) is int}
    pools = {}
    for name in "attack", "dodge":
        if type(entries.get(name)) is tuple:
            size = 0
            for sign, part in entries[name]:
                key = find_trait(part, numbers) if isinstance(part, str) else None
                if isinstance(part, str) and key not in numbers and key not in SKILLS:
                    mend = suggestion(part, numbers) or f" Add `{key or part}` with its rating."
                    raise WodmagicError(f"`{name}` uses `{key or part}`, which is not on the sheet.{mend}")
                size += sign * (numbers.get(key or "", 0) if isinstance(part, str) else part)
            if size > trait_range("wod5", name)[1]:
                raise WodmagicError(f"`{name}` has {size} dice, and a pool holds at most 100.")
            pools[name] = max(0, size)
    return {**entries, **pools}


def row_entries(row: Row, game: str, numeric: set[str]) -> dict[str, Any]:
    """The entries of a file's character. A column that is no known trait and not `numeric` is taken for notes."""
    cells = {key_of(game, fold(key)): cell for key, cell in row.cells.items()}
    if game != "wod5" and "damage" in cells and "attack" in cells:
        cells["attack"] += " " + cells.pop("damage")
    entries: dict[str, Any] = {"specialties": list(row.specialties)} if row.specialties else {}
    for key, cell in cells.items():
        word = english(fold(cell))
        try:
            if key in FLAGS[game]:
                if fold(cell) not in _YES | _NO:
                    raise WodmagicError("Write yes or no.")
                entries |= {key: True} if fold(cell) in _YES else {}
            elif key in ("kind", "side", "role") and word in ("pc", "npc"):
                entries["pc"] = word == "pc"
            elif key == "kind" and game == "wod5":
                if word not in (*KINDS, "ghoul", "human"):
                    raise WodmagicError(f"The kinds are {either(KINDS, 'and')}.")
                entries[word if word in KINDS else "mortal"] = True
            elif key in (*RANGES[game], "attack", "heal", "bonus", "count", *numeric) or (
                game == "wod5" and key in STANDARD
            ):
                entries |= _cell(game, key, cell)
            elif re.search(r"^(tags|flags|traits|feats|special|options)$", key):
                entries |= {flag: True for flag in FLAGS[game] if flag in map(english, re.findall(r"\w+", fold(cell)))}
        except WodmagicError as error:
            raise WodmagicError(f"{row.where}: `{key}` is `{cell[:60]}`. {str(error).splitlines()[0]}") from None
    return entries


def _cell(game: str, key: str, cell: str) -> dict[str, Any]:
    if len(cell) > 200:
        raise WodmagicError("That is too long for a trait.")
    if key in ("attack", "dodge", "heal", "bonus", "weapon"):
        entries = read_entries(Cursor(f"{key} {cell}"), game)
        if set(entries) - {key, "uses", *FLAGS[game]}:
            raise WodmagicError("It holds more than this column is for.")
        return entries
    if not is_number(cell):
        raise WodmagicError("Write a whole number.")
    cursor = Cursor("")
    return {key: _rating(cursor, game, key, int(normalised(cell)), 0)}


def is_number(cell: str) -> bool:
    return bool(re.fullmatch(r"[-+]?[0-9]{1,9}", normalised(cell[:20])))


def spelled_entries(entries: Mapping[str, Any]) -> str:
    """Entries as a cast line has them."""

    def one(key: str, value: Any) -> str:
        if value is True:
            return key
        if key == "load":
            return f'load "{value}"'
        if isinstance(value, Attack):
            return f"attack {value.bonus:+} {spelled(value.damage)}"
        if type(value) is tuple:
            return f"{key} " + "".join(f"{'-' if sign < 0 else '+'}{part}" for sign, part in value).removeprefix("+")
        return f"{key} {value:+}" if key == "init" else f"{key} {spelled(value)}"

    return ", ".join(one(key, value) for key, value in entries.items() if key != "specialties")
