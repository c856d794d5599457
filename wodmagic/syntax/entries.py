"""What a cast line or a file says about a character, as its sheet's fields describe it."""

from __future__ import annotations

import re

from ..core.errors import WodmagicError, either
from ..core.fields import Field, fields_of, per_rule
from ..core.formula import spelled
from ..core.game import GAMES, Game
from ..core.sheet import Entries, Sheet, Trait
from .files import Row
from .notation import read_amount, starts_with_dice
from .options import ValueReader, read_number
from .tokens import Cursor, normalised
from .traits import own_name
from .words import english, fold, suggestion

LOAD = Field("own", "a file to read", name="load", keyword="load", spell='"{}"'.format)
_HEADINGS = {
    **dict.fromkeys(("character", "character name", "creature", "monster", "names", "pc", "npc"), "name"),
    **dict.fromkeys(("copies", "number", "qty", "quantity", "x"), "count"),
    **dict.fromkeys(("attack bonus", "to hit"), "attack"),
    "type": "kind",
    "dmg": "damage",
}
_YES = {"yes", "y", "x", "true", "1", "да", "истина", "si", "verdadero", "wahr", "vrai", "✓", "✔"}
_NO = {"no", "n", "false", "0", "нет", "ложь", "falso", "falsch", "faux"}


@per_rule
def entry_words(sheet: type[Sheet]) -> dict[str, Field]:
    """The sheet's fields by each English word that starts one."""
    return {
        fold(word): spec
        for spec in fields_of(sheet).values()
        for word in (spec.choices if spec.kind == "tag" else (spec.keyword, *spec.aliases))
    }


def key_of(game: Game, words: str) -> str:
    """The keyword of the entry that these words name, or else the trait's own name."""
    key = own_name(words, game.sheet.vocabulary)
    spec = entry_words(game.sheet).get(key)
    return spec.keyword if spec and spec.kind != "tag" else key


def heading_key(game: Game, heading: str) -> str:
    """The trait that a roster's column holds."""
    words = fold(re.sub(r"\(.*\)|[-:*.]", " ", normalised(heading)))
    return _HEADINGS.get(words) or key_of(game, words)


def read_entries(cursor: Cursor, game: Game) -> Entries:
    """Take the rest of a cast line. A file to read is under `load`."""
    entries: Entries = {}
    fields = fields_of(game.sheet)
    while cursor.skip(",") or not cursor.done:
        first = cursor.at
        if cursor.done:
            break
        key: str | Trait
        repeats = game.sheet.repeats
        if repeats and list(entries)[-1:] == [repeats[0]] and cursor.peek().key in ("x", "х") and cursor.touches(1):
            cursor.take()
            key, value = repeats[1], _value(cursor, fields[repeats[1]], first)
        else:
            key, value = _entry(cursor, game)
        if key not in entries:
            entries[key] = value
        elif key in fields and fields[key].repeats:
            entries[key] += value
        elif key in fields and fields[key].kind == "tag" and value != entries[key]:
            raise cursor.error(
                f"A character has one {key}, not {either([entries[key], value], 'and')}. Keep one.", first
            )
        else:
            name = key.name if isinstance(key, Trait) else key.replace("_", " ")
            raise cursor.error(f"`{name}` is given twice. Keep one.", first)
    return entries


def _entry(cursor: Cursor, game: Game) -> tuple[str | Trait, object]:
    first = cursor.at
    if cursor.peek().kind != "word":
        raise cursor.error("A trait's name should stand here, as in `dexterity 3`.")
    spec = cursor.match({**entry_words(game.sheet), "load": LOAD})
    if spec is None:
        return _trait(cursor, game)
    if spec is LOAD:
        return "load", _file_name(cursor)
    keyword = cursor.at
    try:
        return spec.name, _value(cursor, spec, first)
    except WodmagicError as error:
        # `hp regen 5` and `evasion 3` are traits, whose names only start like an entry's.
        cursor.at = first
        if spec.optional or cursor.tokens[keyword].kind == "word":
            try:
                trait = _trait(cursor, game)
            except WodmagicError:
                raise error from None
            if not spec.optional or cursor.peek().kind != "number":
                return trait
        raise error from None


def _value(cursor: Cursor, spec: Field, first: int) -> object:
    if spec.kind in ("flag", "tag"):
        word = english(cursor.typed(first).casefold())
        if ValueReader(cursor).at_number():
            raise cursor.error(
                f"`{word}` takes no number. {spec.guide or 'Leave the number out.'}", first, cursor.at + 1
            )
        stop, cursor.at = cursor.at, first
        chosen = cursor.words(*spec.choices)
        cursor.at = stop
        return chosen or True
    cursor.skip(":", "=")
    if spec.read:
        return spec.read(cursor)
    return read_amount(cursor) if spec.kind == "formula" else read_number(cursor, spec.keyword, spec.low, spec.high)


def _trait(cursor: Cursor, game: Game) -> tuple[Trait, int]:
    first = cursor.at
    cursor.take()
    while not starts_with_dice(cursor) and (
        cursor.peek().kind == "word" or (cursor.peek().key in ("-", "'") and cursor.peek(1).kind == "word")
    ):
        cursor.take()
    length, cursor.at = cursor.at - first, first
    key = own_name(cursor.run(length), game.sheet.vocabulary)
    cursor.at += length
    cursor.skip(":", "=")
    if not ValueReader(cursor).at_number():
        words = cursor.tokens[first].key, key
        other = next((each for each in GAMES.values() if entry_words(each.sheet).keys() & words), None)
        mend = f" It belongs to `game {other.name}`." if other else suggestion(key, entry_words(game.sheet))
        raise cursor.error(f"`{key}` needs a rating, as in `{key} 2`.{mend}", first)
    return Trait(key), read_number(cursor, key, *game.sheet.trait_range)


def _file_name(cursor: Cursor) -> str:
    start = cursor.peek().start
    found = re.compile(r"\"([^\"]+)\"|'([^']+)'|([^\s,\"']+)").match(cursor.plain, start)
    if not found:
        raise cursor.error('`load` needs a file\'s name in quotes, as in `load "mara.json"`.')
    cursor.seek(found.end())
    return cursor.text[slice(*found.span(found.lastindex or 0))]


def row_entries(row: Row, game: Game, numeric: set[str]) -> Entries:
    """The entries of a file's character. A column that is no known trait and not `numeric` is taken for notes."""
    cells = game.sheet.from_columns({key_of(game, fold(key)): cell for key, cell in row.cells.items()})
    entries: Entries = {}
    for key, cell in cells.items():
        try:
            entries |= _cell(game, key, cell, key in numeric)
        except WodmagicError as error:
            raise WodmagicError(f"{row.where}: `{key}` is `{cell[:60]}`. {str(error).splitlines()[0]}") from None
    return entries


def _cell(game: Game, key: str, cell: str, numeric: bool) -> Entries:
    words, word = entry_words(game.sheet), english(fold(cell))
    spec, column = words.get(key), fields_of(game.sheet).get(key)
    if key in ("kind", "side", "role") and word in ("pc", "npc"):
        return {"pc": word == "pc"}
    if column and column.kind == "tag":
        if word not in (*column.choices, *column.aliases):
            raise WodmagicError(f"The {key}s are {either(column.choices, 'and')}.")
        return {key: word if word in column.choices else column.default}
    if spec and spec.kind in ("flag", "tag") and not (spec.optional and is_number(cell) and cell not in "01"):
        if fold(cell) not in _YES | _NO:
            raise WodmagicError("Write yes or no.")
        return read_entries(Cursor(key), game) if fold(cell) in _YES else {}
    if re.search(r"^(tags|flags|traits|feats|special|options)$", key) and not numeric:
        named = [each for each in map(english, re.findall(r"\w+", fold(cell))) if each in words]
        return read_entries(Cursor(", ".join({each for each in named if words[each].kind in ("flag", "tag")})), game)
    if not (spec or numeric or key == "count" or key in game.sheet.vocabulary):
        return {}
    if len(cell) > 2000:
        raise WodmagicError("That is too long for a trait.")
    if spec and spec.kind != "number":
        return _only(spec, read_entries(Cursor(f"{key} {cell}"), game), game)
    if not is_number(cell):
        raise WodmagicError("Write a whole number.")
    if spec:
        return read_entries(Cursor(f"{key} {cell}"), game)
    return {key if key == "count" else Trait(key): read_number(Cursor(cell), key, *game.sheet.trait_range)}


def _only(spec: Field, entries: Entries, game: Game) -> Entries:
    """A cell may add flags to its own entry, and the `uses` of a `heal`."""
    fields = fields_of(game.sheet)
    for key in entries.keys() - {spec.name, Trait(spec.keyword), "uses"}:
        if key not in fields or fields[key].kind != "flag":
            raise WodmagicError("It holds more than this column is for.")
    return entries


def is_number(cell: str) -> bool:
    return bool(re.fullmatch(r"[-+]?[0-9]{1,9}", normalised(cell[:20])))


def spelled_entries(entries: Entries, game: Game) -> str:
    """Entries as a cast line has them. Lines that follow it are left out."""
    fields = {**fields_of(game.sheet), "load": LOAD}

    def one(key: str | Trait, value: object) -> str:
        if isinstance(key, Trait):
            return f"{key.name} {value}"
        spec = fields[key]
        if spec.kind in ("flag", "tag"):
            return spec.keyword if spec.kind == "flag" else str(value)
        return f"{spec.keyword} {spelled(value) if spec.kind == 'formula' else spec.spell(value)}"  # type: ignore[arg-type]

    return ", ".join(one(key, value) for key, value in entries.items() if key != "lines")
