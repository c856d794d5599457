"""A file's cells as the entries of a sheet."""

from __future__ import annotations

import re

from wodmagic.core.characters.game import Game
from wodmagic.core.characters.sheet import LINES, Entries, Trait
from wodmagic.core.errors import WodmagicError, either
from wodmagic.core.rules.fields import Field, fields_of

from ..encounters.entries import entry_words, key_of, read_entries
from ..phrases.options import read_number
from ..tokens import Cursor, normalised
from ..words import english, fold
from .rows import Row

_NOTES = re.compile(
    r"\b(id|notes?|year|age|xp|page|row|source|url|description|kind|size|alignment|senses|languages|species|player|cr|"
    r"challenge|environment)\b|^#$"
)
_HEADINGS = {
    **dict.fromkeys(("character", "character name", "creature", "monster", "names", "pc", "npc"), "name"),
    **{f"{whose} name": "name" for whose in ("monster", "creature", "npc", "pc", "enemy", "combatant", "full")},
    **dict.fromkeys(("enemy", "combatant", "monsters", "creatures", "characters"), "name"),
    **dict.fromkeys(("copies", "number", "qty", "quantity", "x"), "count"),
    **dict.fromkeys(("attack bonus", "to hit"), "attack"),
    "type": "kind",
    "dmg": "damage",
}

_YES = {"yes", "y", "x", "true", "1", "да", "истина", "si", "verdadero", "wahr", "vrai", "✓", "✔"}

_NO = {"no", "n", "false", "0", "нет", "ложь", "falso", "falsch", "faux"}


def heading_key(game: Game, heading: str) -> str:
    """The trait that a roster's column holds."""
    words = fold(re.sub(r"\(.*\)|[-:*.]|(?<=[a-z]{2})(?=[A-Z][a-z])", " ", normalised(heading)))
    return _HEADINGS.get(words) or key_of(game, words)


def row_entries(row: Row, game: Game, numeric: set[str]) -> Entries:
    """The entries of a file's character. A column that is no entry, trait or note is listed under `ignoring`."""
    if row.fault:
        raise WodmagicError(f"{row.where}: {row.fault}")
    try:
        cells = game.sheet.from_columns({key_of(game, fold(key)): cell for key, cell in row.cells.items()})
    except WodmagicError as error:
        raise WodmagicError(f"{row.where}: {error}") from None
    lines = (*row.lines, *cells.pop(LINES, "").splitlines())
    entries: Entries = {LINES: lines} if lines else {}
    try:
        entries |= read_entries(Cursor(row.written), game)
    except WodmagicError as error:
        raise WodmagicError(f"{row.where}: {error}") from None
    unread = [*entries.get("ignoring", ()), *row.unread]
    for key, cell in cells.items():
        try:
            found = _cell(game, key, cell, key in numeric)
        except WodmagicError as error:
            raise WodmagicError(f"{row.where}: `{key}` is `{cell[:60]}`. {str(error).splitlines()[0]}") from None
        if found is None and not _NOTES.search(key) and fold(cell) not in _NO:
            unread.append(f"the column '{key}'")
        entries |= found or {}
    return entries | ({"ignoring": tuple(dict.fromkeys(unread))} if unread else {})


def _cell(game: Game, key: str, cell: str, numeric: bool) -> Entries | None:
    """None if the cell is of no use."""
    words, word = entry_words(game.sheet), english(fold(cell))
    spec, column = words.get(key), fields_of(game.sheet).get(key)
    if key in ("kind", "side", "role") and word in ("pc", "npc"):
        return {"pc": word == "pc"}
    if column and column.kind == "tag":
        if word not in (*column.choices, *column.aliases):
            raise WodmagicError(f"The {key}s are {either(column.choices, 'and')}.")
        return {key: word if word in column.choices else column.default}
    if spec and spec.kind in ("flag", "tag") and not _is_rating(game, spec, cell):
        if fold(cell) not in _YES | _NO:
            raise WodmagicError("Write yes or no.")
        return read_entries(Cursor(key), game) if fold(cell) in _YES else {}
    if re.search(r"^(tags|flags|traits|feats|special|options)$", key) and not numeric:
        named = [each for each in map(english, re.findall(r"\w+", fold(cell))) if each in words]
        return read_entries(Cursor(", ".join({each for each in named if words[each].kind in ("flag", "tag")})), game)
    known = spec or key == "count" or key in game.sheet.vocabulary
    if not known and (not numeric or re.fullmatch(r"\d*[/.,]\d+|\d{4,}", cell)):
        return None
    if len(cell) > 2000:
        raise WodmagicError("That is too long for a trait.")
    if spec and spec.kind != "number":
        return _only(spec, read_entries(Cursor(f"{key} {cell}"), game), game)
    if not is_number(cell):
        raise WodmagicError("Write a whole number.")
    if spec:
        return read_entries(Cursor(f"{key} {cell}"), game)
    return {key if key == "count" else Trait(key): read_number(Cursor(cell), key, *game.sheet.trait_range)}


def _is_rating(game: Game, spec: Field, cell: str) -> bool:
    """Whether a flag's column holds a free trait of the same name."""
    return is_number(cell) and (spec.name in game.sheet.yielding or (spec.optional and cell not in "01"))


def _only(spec: Field, entries: Entries, game: Game) -> Entries:
    """A cell may add flags to its own entry, and the `uses` of a `heal`."""
    fields = fields_of(game.sheet)
    for key in entries.keys() - {spec.name, Trait(spec.keyword), "uses"}:
        if key not in fields or fields[key].kind != "flag":
            raise WodmagicError("It holds more than this column is for.")
    return entries


def is_number(cell: str) -> bool:
    return bool(re.fullmatch(r"[-+]?[0-9]{1,9}", normalised(cell[:20])))


def numeric_columns(rows: list[Row]) -> set[str]:
    """Those that hold mostly whole numbers, and are no notes."""
    balance: dict[str, int] = {}
    for row in rows:
        for key, cell in row.cells.items():
            balance[key] = balance.get(key, 0) + (1 if is_number(cell) else -1)
    return {
        key
        for key, more in balance.items()
        if more > 0 and not re.search(r"\b(id|notes?|year|age|xp|page|row)\b|^#$", key)
    }
