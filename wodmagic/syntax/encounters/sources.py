"""Where a cast line's characters come from: the line itself, a file, a variable, or a game's library."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple

from wodmagic.core import limits
from wodmagic.core.characters.game import GAMES, Game
from wodmagic.core.characters.sheet import BRACKETS, LINES, Entries, Trait
from wodmagic.core.errors import WodmagicError, either
from wodmagic.core.rules.fields import fields_of

from ..files import file_text, parse_characters
from ..files.columns import heading_key, numeric_columns, row_entries
from ..files.rows import Row
from ..files.saved import rows_of_cast
from ..tokens import name_key
from ..words import fold, suggestion
from .cast import Group, check_copies, check_name
from .entries import ENCODINGS

_COUNT = Trait("count")
_SOURCES = ("load", "like", "encoding")


class Sources(NamedTuple):
    """What a notebook offers to its cast lines."""

    variables: Mapping[str, str] = {}  # texts that `load` finds before any file
    party: Mapping[str, Group] = {}  # by the keys of their names


def groups_of(line: Group, own_lines: Sequence[str], sources: Sources) -> list[Group]:
    """`line` is as it was typed."""
    typed, game = dict(line.typed), line.game
    if typed.get(_COUNT) and not line.copies and (line.name or "load" not in typed):
        count = typed.pop(_COUNT)
        check_copies(count)
        line = line._replace(copies=count if count > 1 else None, typed=typed, entries=typed)
    if "load" in typed and "like" in typed:
        raise WodmagicError("A character has one source, `load` or `like`. Keep one.")
    if "encoding" in typed and "load" not in typed:
        raise WodmagicError("`encoding` is for a file. Add `load`, or leave it out.")
    if "load" in typed:
        return _loaded(line, sources.variables)
    if "like" not in typed and (own := sources.party.get(name_key(line.name))) and own.game is game:
        whole = not (typed or own_lines or line.copies)
        entries = _overridden(own.entries, typed, game)
        return [line._replace(name=own.name, entries=game.sheet.overridden(entries, typed), of_party=whole)]
    bare = "like" not in typed and game.sheet.of(typed).wants_library(line.pc, bool(own_lines))
    lacks_hp = "hp" in fields_of(game.sheet) and "hp" not in typed
    if bare and game.library and (lacks_hp or game.library().find(line.name)):
        line = line._replace(typed={"like": line.name, **typed}, implied=True)
    if "like" not in line.typed:
        return [line]
    row = _from_library(line)
    return [_with_row(line, row, numeric_columns([row]))]


def _from_library(line: Group) -> Row:
    game, name = line.game, line.typed["like"]
    if not game.library:
        others = either([f"game {each.name}" for each in GAMES.values() if each.library])
        raise WodmagicError(f"{game.title} has no characters to be `like`. Add {others}, or write the entries out.")
    row: Row | None = game.library().find(name)
    if row:
        return row
    mend = suggestion(fold(name), game.library().names())
    if line.implied:
        raise WodmagicError(
            f"`{name}` is not in the bestiary, and has no hit points.{mend} "
            "Add `hp` with their number, `like` or `load`."
        )
    for other in (each for each in GAMES.values() if each.library and each.library().find(name)):
        mend = f" {other.title} has one: add `game {other.name}`."
    raise WodmagicError(f"There is no `{name}` to be like.{mend or f' `%monster {game.name}` lists them all.'}")


def _loaded(line: Group, variables: Mapping[str, str]) -> list[Group]:
    file, game = line.typed["load"], line.game
    text = variables[file] if file in variables else file_text(file, ENCODINGS.get(line.typed.get("encoding", ""), ""))
    rows = rows_of_cast(file, text, game) or parse_characters(file, text, game, partial(heading_key, game))
    numeric = numeric_columns(rows)
    if line.name:
        return [_with_row(line, rows[0] if len(rows) == 1 else _named(rows, line.name, file), numeric)]
    if len(rows) > limits.COMBATANTS:
        raise WodmagicError(
            f'"{file}" holds {len(rows):,} characters, and a cast at most {limits.COMBATANTS}. '
            f'Pick one by its name: `npc {rows[0].name[:40]}: load "{file}"`.'
        )
    groups: list[Group] = []
    for row in rows:
        groups.append(_with_row(line, row, numeric))
        if any(fold(other.name) == fold(row.name) for other in groups[:-1]):
            raise WodmagicError(
                f"{row.where}: `{row.name}` has an earlier row too. Rename one, or use a `count` column."
            )
    return groups


def _named(rows: list[Row], name: str, file: str) -> Row:
    found = [row for row in rows if fold(row.name) == fold(name)]
    if any(row[1:2] + row[3:] != found[0][1:2] + found[0][3:] for row in found):
        raise WodmagicError(f'"{file}" has {len(found)} characters called {name}, which differ. Rename all but one.')
    if found:
        return found[0]
    some = f" It has {either([row.name for row in rows[:12]], 'and')}{', among others' if len(rows) > 12 else ''}."
    raise WodmagicError(f'"{file}" has no row for {name}.{suggestion(fold(name), [row.name for row in rows])}{some}')


def _with_row(line: Group, row: Row, numeric: set[str]) -> Group:
    game = line.game
    entries = row_entries(row, game, numeric)
    if entries.keys() & set(_SOURCES):
        raise WodmagicError(
            f"{row.where}: a loaded line cannot use `load` or `like` itself. Write it out, or use `%cast load`."
        )
    side, count = entries.pop("pc", line.pc), entries.pop("count", 1)
    lines = entries.pop(LINES, ())
    overrides = {key: value for key, value in line.typed.items() if key not in _SOURCES}
    entries = _overridden(entries, overrides, game)
    try:
        if lines:
            entries = game.sheet.overridden(_with_lines(entries, lines, game), overrides)
        if game.library and game.sheet.of(entries).wants_library(False, bool(lines)) and "hp" in entries:
            entries |= (
                {"ignoring": ("attacks, which the file lacks",)} if game.library().find(line.name or row.name) else {}
            )
        group = line._replace(copies=line.copies or (None if count == 1 else count), entries=entries)
        if not line.name:
            if not row.name:
                raise WodmagicError("The character has no name. Give one on the line: `pc Mara: load ...`.")
            check_name(row.name)
            group = group._replace(name=row.name, pc=side, typed=entries)
        check_copies(group.copies)
        group.members({})
    except WodmagicError as error:
        raise WodmagicError(f"{row.where}: {error}") from None
    return group


def _overridden(entries: Entries, overrides: Entries, game: Game) -> Entries:
    """An entry of a group, such as a kind of special dice, replaces the whole group."""
    groups = {name: spec.group for name, spec in fields_of(game.sheet).items() if spec.group}
    replaced = {groups[key] for key in groups if key in overrides}
    kept = {key: value for key, value in entries.items() if key not in groups or groups[key] not in replaced}
    brackets = {**entries.get(BRACKETS, {}), **overrides.get(BRACKETS, {})}
    return kept | overrides | ({BRACKETS: brackets} if brackets else {})


def _with_lines(entries: Entries, texts: Sequence[str], game: Game) -> Entries:
    """A line that cannot be used on this sheet is listed under `ignoring`."""
    grammar, lines, unread = game.lines, [], list(entries.get("ignoring", ()))
    whole = [grammar.written_out(text, entries) for text in texts]
    written = [each[0] for each in whole] + [text for each in whole for text in each[1:]]  # what is listed comes last
    names = [grammar.name_of(text) for text in written]
    for name, text in zip(names, written, strict=True):
        try:
            lines.append(grammar.read(text, names))
        except WodmagicError:
            unread.append(name)
    unread += [line.name for line in lines[limits.ACTIONS :]]
    lines = lines[: limits.ACTIONS]
    while faulty := _faulty(game, game.sheet.of({**entries, "lines": tuple(lines)}), lines):
        lines.remove(faulty)
        unread.append(faulty.name)
    return {**entries, "lines": tuple(lines), **({"ignoring": tuple(dict.fromkeys(unread))} if unread else {})}


def _faulty(game: Game, sheet: Any, lines: list[Any]) -> Any:
    for line in lines:
        try:
            game.lines.check(sheet, line)
        except WodmagicError:
            return line
    return None
