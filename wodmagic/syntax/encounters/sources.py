"""Where a cast line's characters come from: the line itself, a file, a variable, or a game's library."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple

from wodmagic.core import limits
from wodmagic.core.characters.game import GAMES, Game
from wodmagic.core.characters.sheet import BRACKETS, LINES, Entries, Trait
from wodmagic.core.errors import Unused, WodmagicError, either
from wodmagic.core.rules.fields import fields_of

from ..files import parse_characters, read_text
from ..files.columns import heading_key, numeric_columns, row_entries
from ..files.rows import Row
from ..files.saved import rows_of_cast
from ..tokens import name_key
from ..words import closest, fold
from .cast import Group, check_copies, check_name
from .entries import ENCODINGS
from .sides import likeliest

_COUNT, _TIMES = Trait("count"), Trait("x")
_SOURCES = ("load", "like", "encoding")
_CODE_PAGES = {"cp1251": ("Windows-1251", "windows-1252"), "cp1252": ("Windows-1252", "windows-1251")}  # and its rival


class Sources(NamedTuple):
    """What a notebook offers to its cast lines."""

    variables: Mapping[str, str] = {}  # texts that `load` finds before any file
    party: Mapping[str, Group] = {}  # by the keys of their names


def groups_of(line: Group, own_lines: Sequence[str], sources: Sources) -> list[Group]:
    """The characters of a cast line, with the entries of their source. `line` is as it was typed."""
    line = _with_times_as_count(line)
    just_one = line.typed.get(_COUNT) == 1
    line = _counted(line)
    typed, game = line.typed, line.game
    if "load" in typed and "like" in typed:
        raise WodmagicError("A character has one source, `load` or `like`. Keep one.")
    if "encoding" in typed and "load" not in typed:
        raise WodmagicError("`encoding` is for a file. Add `load`, or leave it out.")
    if "load" in typed:
        groups = _loaded(line, sources.variables)
        return [each._replace(copies=line.copies) for each in groups] if just_one else groups
    if "like" not in typed:
        own = sources.party.get(name_key(line.name))
        if own and own.game is game:
            return [_from_the_party(line, own, as_it_stands=not (typed or own_lines or line.copies))]
        if not _is_like_its_name(line, bool(own_lines)):
            return [line]
        line = line._replace(typed={"like": line.name, **typed}, implied=True)
    row = _from_library(line)
    return [_with_row(line, row, numeric_columns([row]))]


def _with_times_as_count(line: Group) -> Group:
    """A line that loads may have no name for its `x2` to follow. After the file, that is read as a trait."""
    if "load" not in line.typed or _TIMES not in line.typed or _COUNT in line.typed:
        return line
    typed = {_COUNT if key == _TIMES else key: value for key, value in line.typed.items()}
    return line._replace(typed=typed, entries=typed)


def _counted(line: Group) -> Group:
    """With the entry `count 3` as its copies."""
    if not line.typed.get(_COUNT) or line.copies:
        return line
    typed = dict(line.typed)
    count = typed.pop(_COUNT)
    check_copies(count)
    return line._replace(copies=count if count > 1 else None, typed=typed, entries=typed)


def _from_the_party(line: Group, own: Group, as_it_stands: bool) -> Group:
    entries = _overridden(own.entries, line.typed, line.game)
    entries = line.game.sheet.overridden(entries, line.typed)
    return line._replace(name=own.name, entries=entries, of_party=as_it_stands)


def _is_like_its_name(line: Group, has_lines: bool) -> bool:
    """Whether so little is typed that the name must be one of the library's, as in `npc Ogre`."""
    game = line.game
    if not (game.sheet.of(line.typed).wants_library(line.pc, has_lines) and game.library):
        return False
    lacks_hp = "hp" in fields_of(game.sheet) and "hp" not in line.typed
    return lacks_hp or bool(game.library().find(line.name))


def _from_library(line: Group) -> Row:
    game, name = line.game, line.typed["like"]
    if not game.library:
        others = either([f"game {each.name}" for each in GAMES.values() if each.library])
        raise WodmagicError(f"{game.title} has no characters to be `like`. Add {others}, or write the entries out.")
    row: Row | None = game.library().find(name)
    if row:
        return row
    meant = likeliest(name, game.library())
    if line.implied:
        advice = "Add `hp` with their number, `like` or `load`."
        raise WodmagicError(f"`{name}` is not in the bestiary, and has no hit points.", meant=meant, advice=advice)
    cause = f"There is no `{name}` to be like."
    for other in reversed(GAMES.values()):
        if other.library and other.library().find(name):
            holding = (each for each in game.library().names() if fold(name) in fold(each).split())
            advice = f"{other.title} has one: add `game {other.name}`."
            raise WodmagicError(cause, meant=next(holding, ""), advice=advice)
    raise WodmagicError(cause, meant=meant, advice="" if meant else f"`%monster {game.name}` lists them all.")


def _doubt_about(file: str, encoding: str) -> Unused:
    """Of a file that is not UTF-8."""
    if encoding in _CODE_PAGES:
        title, rival = _CODE_PAGES[encoding]
        cause = f"It was read as {title}. If its names look garbled, add `encoding {rival}`, or save it as UTF-8."
    else:
        cause = f"It was read as UTF-{encoding.split('_')[1]}. If its names look garbled, save it as UTF-8."
    return Unused(f'other encodings of "{file}"', cause)


def _loaded(line: Group, variables: Mapping[str, str]) -> list[Group]:
    file, game = line.typed["load"], line.game
    if file in variables:
        text = variables[file]
    else:
        text, encoding = read_text(file, ENCODINGS.get(line.typed.get("encoding", ""), ""))
        if encoding != "utf_8" and "encoding" not in line.typed:
            line = line._replace(doubts=(_doubt_about(file, encoding),))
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
    if any(_content(row) != _content(found[0]) for row in found):
        raise WodmagicError(f'"{file}" has {len(found)} characters called {name}, which differ. Rename all but one.')
    if found:
        return found[0]
    names = [row.name for row in rows]
    more = ", among others" if len(names) > 12 else ""
    advice = f"It has {either(names[:12], 'and')}{more}."
    raise WodmagicError(f'"{file}" has no row for {name}.', meant=closest(fold(name), names), advice=advice)


def _content(row: Row) -> object:
    """All that a row says, wherever it stands in its file."""
    return row.cells, row.lines, row.unread, row.written, row.fault and row.fault.cause


def _with_row(line: Group, row: Row, numeric: set[str]) -> Group:
    """A character of a file or a library, under whatever the cast line says itself."""
    needless = [key for typed in line.typed for key in row.gives_way.get(str(typed), ())]
    cells, typed = line.game.sheet.completed(row.cells, line.typed)
    found = row_entries(row._replace(cells=cells), line.game, numeric)
    entries = {key: value for key, value in found.items() if key not in needless}
    try:
        group = _with_entries(line, row.name, entries, typed)
        check_copies(group.copies)
        group.members({})
    except WodmagicError as error:
        raise error.within(f"{row.where}: ") from None
    return group


def _with_entries(line: Group, name_in_file: str, entries: Entries, typed: Entries) -> Group:
    """`typed` are those of the line's own entries that replace the source's."""
    game = line.game
    if entries.keys() & set(_SOURCES):
        raise WodmagicError("a loaded line cannot use `load` or `like` itself. Write it out, or use `%cast load`.")
    pc = entries.pop("pc", line.pc)
    count = entries.pop("count", 1)
    lines = entries.pop(LINES, ())
    overrides = {key: value for key, value in typed.items() if key not in _SOURCES}
    entries = _overridden(entries, overrides, game)
    if lines:
        entries = game.sheet.overridden(_with_lines(entries, lines, game), overrides)
    if _lacks_its_attacks(game, line.name or name_in_file, entries, bool(lines)):
        entries["ignoring"] = ("attacks, which the file lacks",)
    group = line._replace(entries=entries)
    if not line.copies and count != 1:
        group = group._replace(copies=count)
    if line.name:
        return group
    if not name_in_file:
        raise WodmagicError("The character has no name. Give one on the line: `pc Mara: load ...`.")
    check_name(name_in_file)
    return group._replace(name=name_in_file, pc=pc, typed=entries)


def _lacks_its_attacks(game: Game, name: str, entries: Entries, has_lines: bool) -> bool:
    """Whether a file gives a monster of the library its hit points, and nothing to fight with."""
    if not (game.library and game.sheet.of(entries).wants_library(False, has_lines)):
        return False
    return "hp" in entries and bool(game.library().find(name))


def _overridden(entries: Entries, overrides: Entries, game: Game) -> Entries:
    """An entry of a group, such as a kind of special dice, replaces the whole group."""
    groups = {name: spec.group for name, spec in fields_of(game.sheet).items() if spec.group}
    replaced = {groups[key] for key in groups if key in overrides}
    kept = {key: value for key, value in entries.items() if key not in groups or groups[key] not in replaced}
    merged = kept | overrides
    for key in (key for key in game.sheet.joined if key in kept and key in overrides):
        merged[key] = tuple(dict.fromkeys(kept[key] + overrides[key]))
    if brackets := {**entries.get(BRACKETS, {}), **overrides.get(BRACKETS, {})}:
        merged[BRACKETS] = brackets
    return merged


def _with_lines(entries: Entries, texts: Sequence[str], game: Game) -> Entries:
    """A line that cannot be used on this sheet is listed under `ignoring`."""
    grammar = game.lines
    whole = [grammar.written_out(text, entries) for text in texts]
    written = [each[0] for each in whole] + [text for each in whole for text in each[1:]]  # what is listed comes last
    names = [grammar.name_of(text) for text in written]
    lines = []
    unread = list(entries.get("ignoring", ()))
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
    entries = {**entries, "lines": tuple(lines)}
    if unread:
        entries["ignoring"] = tuple(dict.fromkeys(unread))
    return entries


def _faulty(game: Game, sheet: Any, lines: list[Any]) -> Any:
    for line in lines:
        try:
            game.lines.check(sheet, line)
        except WodmagicError:
            return line
    return None
