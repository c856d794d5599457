"""The lines of an encounter or a cast: without comments, and joined where they go on."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from wodmagic.core import limits
from wodmagic.core.characters.game import GAMES
from wodmagic.scenes.cast import unlisted

from ..tokens import Cursor, normalised
from .entries import COMMON_ENTRIES, entry_words

LONGEST_LINE = 10 * limits.PHRASE


class SourceLine(NamedTuple):
    text: str
    span: range  # of the lines of the text that it was joined from
    indent: int = 0
    is_step: bool = False  # though it starts as a cast line does, with the name of someone called NPC


def logical_lines(lines: list[str]) -> Iterator[SourceLine]:
    """Without comments and blanks, and joined where one ends in a comma and the next does not start anew."""
    pending: SourceLine | None = None
    for number, line in enumerate(lines):
        plain = _without_comment(normalised(line[: LONGEST_LINE + 1]))
        indent = len(plain) - len(plain.lstrip())
        text = line[indent : len(plain)]
        if not text:
            continue
        if pending and not _goes_on(pending, unlisted(text), indent):
            yield pending
            pending = None
        if pending:
            pending = SourceLine(f"{pending.text} {text}", range(pending.span.start, number + 1), pending.indent)
        else:
            pending = SourceLine(unlisted(text), range(number, number + 1), indent)
        if not plain.endswith(","):
            yield pending
            pending = None
    if pending:
        yield pending


def _without_comment(plain: str) -> str:
    """Up to the first `#` outside quotes."""
    found = re.match(r'(?:[^#"]+|"[^"]*"|")*', plain)
    assert found
    return found[0].rstrip()


def code_and_comment(line: str) -> tuple[str, str]:
    code = line[: len(_without_comment(normalised(line)))]
    return code, line[len(code) :].strip()


def _goes_on(before: SourceLine, text: str, indent: int) -> bool:
    """Whether this text is more of a line that ended in a comma."""
    if _starts_anew(text):
        return False
    return indent > before.indent or not _is_headed(text)


def _starts_anew(text: str) -> bool:
    """Whether it is a cast line or an action line, and so no more of the line before."""
    if side_of(Cursor(text[:200])):
        return True
    grammars = [game.lines for game in GAMES.values() if game.lines and game.lines.name_of(text[:200])]
    if re.match(r"[^:,]*: *[^\s\d+-]", text):
        return bool(grammars)
    return not re.search(r"[\d:]", text) and any(each.claims(text[:200], ()) for each in grammars)


def _is_headed(text: str) -> bool:
    """`Kit: Gangrel` is another character. `attack: strength+brawl` and `wits: 3` are entries."""
    head = re.match(r"([^:,]*): *[^\W\d]", text[:200])
    if head is None:
        return False
    entries = [COMMON_ENTRIES, *(entry_words(game.sheet) for game in GAMES.values())]
    return not any(Cursor(head[1]).look(words)[1] == len(head[1].split()) for words in entries)


def side_of(cursor: Cursor) -> str | None:
    """Take the `pc` or `npc` that starts a cast line."""
    return cursor.words("pc", "npc") if cursor.peek(1).key != ":" else None
