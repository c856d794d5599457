"""Cast lines: `pc Mara: dexterity 3`, `npc Guard x2: ...`, `npc load "guards.csv"`."""

from __future__ import annotations

import re
from collections.abc import Mapping
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

from ..core import limits
from ..core.errors import Unused, WodmagicError, either
from ..core.fields import fields_of
from ..core.game import Game, Member
from ..core.sheet import Entries, Trait
from .entries import heading_key, is_number, read_entries, row_entries, spelled_entries
from .files import Row, read_characters
from .notation import starts_with_dice
from .tokens import Cursor, name_key, normalised
from .words import fold, translations

_LONGEST_NAME = 100
_COUNT = Trait("count")
_NAME = re.compile(
    r' *(?:(?P<before>[0-9]+) ?[xх*] +)?(?:"(?P<quoted>[^"]*)"|(?P<bare>[^:]*?))'
    r"(?: +[xх*] ?(?P<copies>[0-9]+))? *(?::|$)",
    re.IGNORECASE,
)


class Group(NamedTuple):
    """One character, or several copies of one."""

    name: str
    pc: bool
    copies: int | None
    game: Game
    typed: Entries  # what a cast line of its own would hold
    entries: Entries  # with those of a loaded file
    unread: tuple[Unused, ...] = ()  # what the file holds that could bear on play, and is not among them

    def members(self, options: Mapping[str, str]) -> list[Member]:
        sheet = self.game.sheet.of(self.entries)
        start = sheet.start(self.pc, options)
        names = [f"{self.name} {copy}" for copy in range(1, self.copies + 1)] if self.copies else [self.name]
        return [Member(name, self.name, self.pc, self.game, sheet, start, options) for name in names]

    def spelled(self) -> str:
        name = f'"{self.name}"' if re.search(r"[:#]| x\d+$", self.name) else self.name
        copies = f" x{self.copies}" if self.copies else ""
        lines = [f"  {self.game.lines.spell(line)}" for line in self.typed.get("lines", ())]
        return "\n".join(
            [f"{'pc' if self.pc else 'npc'} {name}{copies}: {spelled_entries(self.typed, self.game)}", *lines]
        )


@cache
def _keywords() -> frozenset[str]:
    """The list never grows, or stored encounters would stop opening. A name comes before any later keyword."""
    return frozenset((Path(__file__).parent / "reserved.txt").read_text("utf-8").splitlines())


def check_name(name: str) -> None:
    cursor = Cursor(name[:_LONGEST_NAME])
    if not any(token.kind == "word" for token in cursor.tokens) or len(name) > _LONGEST_NAME:
        raise WodmagicError(f"A character needs a name with a letter in it, of at most {_LONGEST_NAME} characters.")
    if translations().get(name_key(name), name_key(name)) in _keywords() or starts_with_dice(cursor):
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
    if not found[0].endswith(":") and re.search(r",|[^\W\d] [0-9]", found["bare"] or ""):
        raise cursor.error("Put a colon after the name, as in `pc Mara: dexterity 3`.", start)
    if re.search(
        r" [xх*] ?[0-9]*[dкд][0-9]+\S*$|^[0-9]*[dкд][0-9]+\S* ", normalised(found["bare"] or ""), re.IGNORECASE
    ):
        raise cursor.error("Copies are a number, such as `x3`. Roll the dice first, and write what they show.", start)
    if found["before"] and found["copies"]:
        raise cursor.error("The number of copies is given twice. Keep one.", start)
    copies = int(number) if (number := found["copies"] or found["before"]) else None
    try:
        check_name(name)
        _check_copies(copies)
    except WodmagicError as error:
        raise cursor.error(str(error), start) from None
    return name, copies


def _check_copies(copies: int | None) -> None:
    if copies is not None and not 1 <= copies <= limits.COMBATANTS:
        raise WodmagicError(f"There can be 1 to {limits.COMBATANTS} copies of a character, not {copies}.")


def read_groups(cursor: Cursor, pc: bool, name: str, copies: int | None, game: Game) -> list[Group]:
    """Take what follows the name."""
    typed = read_entries(cursor, game)
    if typed.get(_COUNT) and not (copies or "load" in typed):
        copies = typed.pop(_COUNT) if typed[_COUNT] > 1 else None
        typed.pop(_COUNT, None)
        _check_copies(copies)
    if "load" not in typed:
        return [Group(name, pc, copies, game, typed, typed)]
    file = typed["load"]
    overrides = {key: value for key, value in typed.items() if key != "load"}
    rows = read_characters(file, game, partial(heading_key, game))
    numeric = {key for key in {key for row in rows for key in row.cells} if _mostly_numbers(rows, key)}
    if name:
        rows = rows if len(rows) == 1 else [_named(rows, name, file)]
    groups: list[Group] = []
    for row in rows:
        entries = row_entries(row, game, numeric)
        side, count = entries.pop("pc", pc), entries.pop("count", 1)
        entries = _overridden(entries, overrides, game)
        group = Group(name, pc, copies, game, typed, entries)
        try:
            if not name:
                group = Group(row.name, side, None if count == 1 else count, game, entries, entries)
                if not row.name:
                    raise WodmagicError("The character has no name. Give one on the line: `pc Mara: load ...`.")
                check_name(row.name)
                _check_copies(group.copies)
                if any(fold(other.name) == fold(row.name) for other in groups):
                    raise WodmagicError(f"`{row.name}` has an earlier row too. Rename one, or use a `count` column.")
            group.members({})
        except WodmagicError as error:
            raise WodmagicError(f"{row.where}: {error}") from None
        groups.append(group)
    return groups


def _overridden(entries: Entries, overrides: Entries, game: Game) -> Entries:
    """An entry of a group, such as a kind of special dice, replaces the whole group."""
    groups = {name: spec.group for name, spec in fields_of(game.sheet).items() if spec.group}
    replaced = {groups[key] for key in groups if key in overrides}
    return {
        key: value for key, value in entries.items() if key not in groups or groups[key] not in replaced
    } | overrides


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
