"""What a cast line or a file says about a character, as its sheet's fields describe it."""

from __future__ import annotations

import re
from contextlib import suppress
from typing import Any

from wodmagic.core.characters.game import GAMES, Game
from wodmagic.core.characters.sheet import BRACKETS, Entries, Sheet, Trait
from wodmagic.core.errors import WodmagicError, either
from wodmagic.core.rules.fields import Field, fields_of, per_rule
from wodmagic.core.rules.formula import spelled

from ..dice.notation import read_amount, starts_with_dice
from ..phrases.options import ValueReader, read_number
from ..tokens import Cursor
from ..traits import own_name
from ..words import english, fold, suggestion

_QUOTED = re.compile(r"\"([^\"]+)\"|'([^']+)'|([^\s,\"']+)")
_BRACKETS = re.compile(r'\(([^()"]*)\)')
ENCODINGS = {"utf-8": "utf_8", "utf-16": "utf_16", "windows-1251": "cp1251", "windows-1252": "cp1252"}


def _quoted(cursor: Cursor, mistake: str = '`load` needs a file\'s name in quotes, as in `load "mara.json"`.') -> str:
    found = _QUOTED.match(cursor.plain, cursor.peek().start)
    if not found:
        raise cursor.error(mistake)
    cursor.seek(found.end())
    return cursor.text[slice(*found.span(found.lastindex or 0))]


def _encoding(cursor: Cursor) -> str:
    first, mistake = cursor.at, f"`encoding` is {either(ENCODINGS)}."
    digits = re.sub(r"\D", "", _quoted(cursor, mistake))
    for name in ENCODINGS:
        if name.endswith(f"-{digits}"):
            return name
    raise cursor.error(mistake, first)


def _likeness(cursor: Cursor) -> str:
    if cursor.plain[cursor.peek().start :].startswith('"'):
        return _quoted(cursor)
    first = cursor.at
    if cursor.peek().kind != "word":
        raise cursor.error("`like` needs a name, as in `like goblin` or `like fighter 5`.")
    while not cursor.done and cursor.peek().key != ",":
        cursor.take()
    return " ".join(cursor.typed(first).split())


def _ignored(cursor: Cursor) -> tuple[str, ...]:
    return read_names(cursor, '`ignoring` takes names in quotes, as in `ignoring "Swallow; flight"`.')


def read_names(
    cursor: Cursor, mistake: str = 'Names should stand here, in quotes: `"One; Another"`.'
) -> tuple[str, ...]:
    if not cursor.plain[cursor.peek().start :].startswith('"'):
        raise cursor.error(mistake)
    return tuple(filter(None, map(str.strip, _quoted(cursor).split(";"))))


def quoted_names(names: tuple[str, ...]) -> str:
    return '"' + "; ".join(re.sub('[";“”„«»]', "'", name) for name in names) + '"'


def _of_every_sheet(name: str, help: str, read: Any, spell: Any = '"{}"'.format) -> Field:
    return Field("own", help, name=name, keyword=name, read=read, spell=spell, optional=name != "load")


COMMON_ENTRIES = {
    spec.name: spec
    for spec in (
        _of_every_sheet("load", "a file to read", _quoted),
        _of_every_sheet("encoding", "of the file", _encoding),
        _of_every_sheet("like", "a character that comes with the game", _likeness),
        _of_every_sheet("ignoring", "what is not counted", _ignored, quoted_names),
    )
}


@per_rule
def entry_words(sheet: type[Sheet]) -> dict[str, Field]:
    """The sheet's fields by each English word that starts one."""
    return {
        fold(word): spec
        for spec in fields_of(sheet).values()
        for word in (spec.choices if spec.kind == "tag" else (spec.keyword, *spec.aliases, *spec.choices))
    }


def key_of(game: Game, words: str) -> str:
    """The keyword of the entry that these words name, or else the trait's own name."""
    key = own_name(words, game.sheet.vocabulary)
    spec = entry_words(game.sheet).get(key)
    return spec.keyword if spec and key not in map(fold, spec.choices) else key


def read_entries(cursor: Cursor, game: Game) -> Entries:
    """Take the rest of a cast line. A file to read is under `load`."""
    entries: Entries = {}
    fields, start = fields_of(game.sheet), cursor.peek().start
    if (tidied := game.sheet.tidied(cursor.text[start:])) != cursor.text[start:]:
        cursor = Cursor(cursor.text[:start] + tidied)
        cursor.seek(start)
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
        if isinstance(key, Trait) and game.sheet.takes_brackets and cursor.peek().key == "(":
            entries[BRACKETS] = {**entries.get(BRACKETS, {}), key.name: _bracketed(cursor)}
        if key not in entries:
            entries[key] = value
        elif key in fields and fields[key].repeats:
            entries[key] += value
        elif key in fields and fields[key].choices and value != entries[key]:
            both = either([entries[key], value], "and")
            raise cursor.error(f"A character has one {fields[key].keyword}, not {both}. Keep one.", first)
        else:
            name = key.name if isinstance(key, Trait) else key.replace("_", " ")
            raise cursor.error(f"`{name}` is given twice. Keep one.", first)
    return entries


def _bracketed(cursor: Cursor) -> tuple[str, ...]:
    found = _BRACKETS.match(cursor.plain, cursor.peek().start)
    if not found:
        raise cursor.error("Close this bracket, with only names and commas in it: `brawl 3 (Grappling, Knives)`.")
    cursor.seek(found.end())
    names = (" ".join(name.split()) for name in re.split("[,;，；]", cursor.text[slice(*found.span(1))]))
    return tuple(dict.fromkeys(filter(None, names)))


def _entry(cursor: Cursor, game: Game) -> tuple[str | Trait, object]:
    first = cursor.at
    if cursor.peek().kind != "word":
        raise cursor.error("A trait's name should stand here, as in `dexterity 3`.")
    spec = cursor.match({**entry_words(game.sheet), **COMMON_ENTRIES})
    if spec is None:
        return _trait(cursor, game)
    if spec.name == "load":
        return "load", _quoted(cursor)
    keyword = cursor.at
    if spec.name in game.sheet.yielding:
        cursor.at = first
        with suppress(WodmagicError):
            return _trait(cursor, game)
        cursor.at = keyword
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
    stop, cursor.at = cursor.at, first
    if chosen := cursor.match({fold(name): name for name in spec.choices}):
        return chosen  # it needs no keyword
    cursor.at = stop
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
        mend += game.sheet.unrated * (not other)
        if key in game.sheet.vocabulary or key in game.sheet.vocabulary.powers:
            mend = " Any brackets come after that." if cursor.peek().key == "(" else ""
        raise cursor.error(f"`{key}` needs a rating, as in `{key} 2`.{mend}", first)
    return Trait(key), read_number(cursor, key, *game.sheet.trait_range)


def spelled_entries(entries: Entries, game: Game) -> str:
    """Entries as a cast line has them. Lines that follow it are left out."""
    fields = {**fields_of(game.sheet), **COMMON_ENTRIES}

    def one(key: str | Trait, value: object) -> str:
        if isinstance(key, Trait):
            names = entries.get(BRACKETS, {}).get(key.name)
            return f"{key.name} {value}" + (f" ({', '.join(names)})" if names else "")
        spec = fields[key]
        if spec.kind == "own" and value in spec.choices:
            return str(value)
        if spec.kind in ("flag", "tag"):
            return spec.keyword if spec.kind == "flag" else str(value)
        return f"{spec.keyword} {spelled(value) if spec.kind == 'formula' else spec.spell(value)}"  # type: ignore[arg-type]

    return ", ".join(one(key, value) for key, value in entries.items() if key not in ("lines", BRACKETS))
