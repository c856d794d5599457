"""Cast lines: `pc Mara: vampire, dexterity 3`, `npc Guard x2: ...`, `npc load "guards.csv"`."""

from __future__ import annotations

import re
from collections.abc import Mapping
from functools import cache, partial
from typing import Any, NamedTuple

from ..core import limits
from ..core.errors import WodmagicError, either
from ..encounter.fights import FightRule
from ..encounter.files import Row, read_characters
from ..encounter.sheet import Sheet, starting_condition
from ..games.wod5 import KINDS, SPECIAL
from .entries import heading_key, is_number, read_entries, row_entries, spelled_entries, with_pools
from .notation import starts_with_dice
from .options import options_of
from .phrase import BUILT_IN, UNSPOKEN
from .tokens import Cursor, name_key
from .words import english, fold

_LONGEST_NAME = 100
_NAME = re.compile(
    r' *(?:"(?P<quoted>[^"]*)"|(?P<bare>[^:]*?))(?: +[xх*] ?(?P<copies>[0-9]+))? *(?::|$)', re.IGNORECASE
)


class Group(NamedTuple):
    """One character, or several copies of one."""

    name: str
    pc: bool
    copies: int | None
    typed: Mapping[str, Any]  # the entries that a cast line of its own would hold
    entries: Mapping[str, Any]  # with those of a loaded file

    def sheets(self, game: str, recover: str) -> list[Sheet]:
        entries = with_pools(self.entries) if game == "wod5" else self.entries
        condition = starting_condition(game, self.pc, entries, recover)
        names = [f"{self.name} {copy}" for copy in range(1, self.copies + 1)] if self.copies else [self.name]
        return [Sheet(name, self.name, self.pc, game, entries, condition) for name in names]

    def spelled(self) -> str:
        name = f'"{self.name}"' if re.search(r"[:#]| x\d+$", self.name) else self.name
        return (
            f"{'pc' if self.pc else 'npc'} {name}{f' x{self.copies}' * bool(self.copies)}: "
            f"{spelled_entries(self.typed)}"
        )


@cache
def _keywords() -> frozenset[str]:
    rules: list[Any] = [*BUILT_IN, FightRule]
    words = [name for rule in rules if rule not in UNSPOKEN for name in rule.names]
    words += [word for rule in rules for word in options_of(rule) if len(word) > 1]
    return frozenset(
        {*map(fold, words), "if", "pc", "npc", "load", "game", "seed", "trials", "times", "dice", "new night"}
    )


def check_name(name: str) -> None:
    cursor = Cursor(name[:_LONGEST_NAME])
    if not any(token.kind == "word" for token in cursor.tokens) or len(name) > _LONGEST_NAME:
        raise WodmagicError(f"A character needs a name with a letter in it, of at most {_LONGEST_NAME} characters.")
    if english(name_key(name)) in _keywords() or starts_with_dice(cursor):
        raise WodmagicError(f"`{name}` is a keyword, so it cannot be a name. Choose another, such as `Old {name}`.")


def name_of(cursor: Cursor) -> tuple[str, int | None]:
    """Take `NAME [xN]:`. A roster's line has no name."""
    start = cursor.at
    if cursor.words("load") and cursor.peek().key != ":":
        cursor.at = start
        return "", None
    cursor.at = start
    found = _NAME.match(cursor.plain, cursor.peek().start)
    assert found
    name = " ".join(cursor.text[slice(*found.span("bare" if found["quoted"] is None else "quoted"))].split())
    cursor.seek(found.end())
    if not found[0].endswith(":") and re.search(r",|[^\W\d] [0-9]", found[0]):
        raise cursor.error("Put a colon after the name, as in `pc Mara: dexterity 3`.", start)
    copies = None if found["copies"] is None else int(found["copies"])
    try:
        check_name(name)
        _check_copies(copies)
    except WodmagicError as error:
        raise cursor.error(str(error), start) from None
    return name, copies


def _check_copies(copies: int | None) -> None:
    if copies is not None and not 1 <= copies <= limits.COMBATANTS:
        raise WodmagicError(f"There can be 1 to {limits.COMBATANTS} copies of a character, not {copies}.")


def read_groups(cursor: Cursor, pc: bool, name: str, copies: int | None, game: str) -> list[Group]:
    """Take what follows the name."""
    typed = read_entries(cursor, game)
    if "load" not in typed:
        return [Group(name, pc, copies, typed, typed)]
    file = typed["load"]
    overrides = {key: value for key, value in typed.items() if key != "load"}
    rows = read_characters(file, partial(heading_key, game))
    if game != "wod5" and rows[0].where == f'"{file}"':
        raise WodmagicError(f'"{file}" is a World of Darkness sheet. Use `game wod5`, or load a CSV roster.')
    numeric = {key for key in {key for row in rows for key in row.cells} if _mostly_numbers(rows, key)}
    if name:
        rows = rows if len(rows) == 1 else [_named(rows, name, file)]
    groups: list[Group] = []
    for row in rows:
        entries = row_entries(row, game, numeric)
        side, count = entries.pop("pc", pc), entries.pop("count", 1)
        for exclusive in KINDS, SPECIAL:
            if any(key in overrides for key in exclusive):
                entries = {key: value for key, value in entries.items() if key not in exclusive}
        entries |= overrides
        group = Group(name, pc, copies, typed, entries)
        try:
            if not name:
                group = Group(row.name, side, None if count == 1 else count, entries, entries)
                if not row.name:
                    raise WodmagicError("The character has no name. Give one on the line: `pc Mara: load ...`.")
                check_name(row.name)
                _check_copies(group.copies)
                if any(fold(other.name) == fold(row.name) for other in groups):
                    raise WodmagicError(f"`{row.name}` has an earlier row too. Rename one, or use a `count` column.")
            group.sheets(game, "all")
        except WodmagicError as error:
            raise WodmagicError(f"{row.where}: {error}") from None
        groups.append(group)
    return groups


def _mostly_numbers(rows: list[Row], key: str) -> bool:
    cells = [row.cells[key] for row in rows if key in row.cells]
    return 2 * sum(map(is_number, cells)) > len(cells) and not re.search(
        r"\b(id|notes?|year|age|xp|page|row)\b|^#$", key
    )


def _named(rows: list[Row], name: str, file: str) -> Row:
    for row in rows:
        if fold(row.name) == fold(name):
            return row
    raise WodmagicError(f'"{file}" has no row for {name}. It has {either([row.name for row in rows[:12]], "and")}.')
