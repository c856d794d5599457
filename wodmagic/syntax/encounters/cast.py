"""Cast lines: `pc Mara: dexterity 3`, `npc Guard x2: ...`, `npc load "guards.csv"`."""

from __future__ import annotations

import re
from collections.abc import Mapping
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple

from wodmagic.core import limits
from wodmagic.core.characters.game import Game, Member
from wodmagic.core.characters.sheet import Entries
from wodmagic.core.errors import WodmagicError

from ..dice.notation import starts_with_dice
from ..tokens import Cursor, name_key, normalised, quoted, unquoted
from ..words import translations
from .entries import spelled_entries

_LONGEST_NAME = 100
_NAME = re.compile(
    r' *(?:(?P<before>[0-9]+) ?[xх*] +)?(?:"(?P<quoted>(?:[^"]|"")*)"|(?P<bare>[^:]*?))'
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
    entries: Entries  # with those of its source
    of_party: bool = False  # one of the party, just as it stands
    implied: bool = False  # only its name says what it is like

    def members(self, options: Mapping[str, str]) -> list[Member]:
        sheet = self.game.sheet.of(self.entries)
        start = sheet.start(self.pc, options)
        names = [f"{self.name} {copy}" for copy in range(1, self.copies + 1)] if self.copies else [self.name]
        return [Member(name, self.name, self.pc, self.game, sheet, start, options) for name in names]

    def spelled(self, whole: bool = False) -> str:
        """`whole` leaves no `load` or `like` in it."""
        entries = self.entries if whole else self.typed
        copies = f" x{self.copies}" if self.copies else ""
        last: Entries = {key: value for key, value in entries.items() if key == "ignoring"}
        written = spelled_entries({key: value for key, value in entries.items() if key not in last} | last, self.game)
        lines = [f"  {self.game.lines.spell(line)}" for line in entries.get("lines", ())]
        return "\n".join([f"{'pc' if self.pc else 'npc'} {spelled_name(self.name)}{copies}: {written}", *lines])


@cache
def released_keywords() -> frozenset[str]:
    """The list never grows, or stored encounters would stop opening. A name comes before any later keyword."""
    return frozenset((Path(__file__).parent / "reserved.txt").read_text("utf-8").splitlines())


def is_keyword(words: str) -> bool:
    return translations().get(name_key(words), name_key(words)) in released_keywords()


def check_name(name: str) -> None:
    cursor = Cursor(name[:_LONGEST_NAME])
    if not any(token.kind == "word" for token in cursor.tokens) or len(name) > _LONGEST_NAME:
        raise WodmagicError(f"A character needs a name with a letter in it, of at most {_LONGEST_NAME} characters.")
    if is_keyword(name) or starts_with_dice(cursor):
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
    name = cursor.text[slice(*found.span("bare" if found["quoted"] is None else "quoted"))]
    name = " ".join((name if found["quoted"] is None else unquoted(name)).split())
    cursor.seek(found.end())
    if not found[0].endswith(":") and re.search(r",(?! \w+ form$)|[^\W\d] [0-9]", found["bare"] or "", re.IGNORECASE):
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
        check_copies(copies)
    except WodmagicError as error:
        raise cursor.error(str(error), start) from None
    return name, copies


def spelled_name(name: str) -> str:
    """In quotes, unless it reads back without them."""
    plain = normalised(name)
    with suppress(WodmagicError):
        if "#" not in plain and plain.count('"') % 2 == 0 and name_of(Cursor(f"{name}:")) == (name, None):
            return name
    return quoted(name)


def check_copies(copies: int | None) -> None:
    if copies is not None and not 1 <= copies <= limits.COMBATANTS:
        raise WodmagicError(f"There can be 1 to {limits.COMBATANTS} copies of a character, not {copies}.")
