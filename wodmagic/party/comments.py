"""The comments that somebody has put in a party's file, carried over to the text that replaces it."""

from __future__ import annotations

from collections import defaultdict
from contextlib import suppress

from wodmagic.core.errors import WodmagicError
from wodmagic.syntax.encounters.cast import name_of
from wodmagic.syntax.encounters.lines import code_and_comment, side_of
from wodmagic.syntax.files.saved import is_our_comment
from wodmagic.syntax.tokens import Cursor, name_key

LinePlace = tuple[str, str]  # a line of a file: whose it is, and its text. That is empty for a character's first line


def _placed(text: str) -> list[tuple[LinePlace | None, str, str]]:
    """Each line's place, or None if it is only a comment, with its text and its comment."""
    placed: list[tuple[LinePlace | None, str, str]] = []
    owner = ""
    for line in text.splitlines():
        code, comment = code_and_comment(line)
        if name := _name_on(code):
            owner = name
            placed.append(((owner, ""), code, comment))
        elif code:
            placed.append(((owner, code.strip()), code, comment))
        else:
            placed.append((None, code, comment))
    return placed


def _name_on(code: str) -> str:
    cursor = Cursor(code)
    with suppress(WodmagicError):
        if side_of(cursor):
            return name_key(name_of(cursor)[0])
    return ""


def with_comments_of(old: str, new: str) -> str:
    """Each stays above its line, or at its end. If that has gone, it goes with the character's first line, or last."""
    lines = _placed(new)
    places = {place for place, _, _ in lines}
    above: dict[LinePlace | None, list[str]] = defaultdict(list)
    beside: dict[LinePlace | None, list[str]] = defaultdict(list)
    waiting: list[str] = []
    for place, _, comment in _placed(old):
        if place is None:
            if comment and not is_our_comment(comment):
                waiting.append(comment)
            continue
        home = next((each for each in (place, (place[0], "")) if each in places), None)
        above[home] += waiting
        waiting = []
        if comment:
            (beside if home else above)[home].append(comment)
    written = []
    for place, code, comment in lines:
        if place is None:
            written.append(comment)
        else:
            written += [*above.pop(place, ()), "  ".join([code, *beside.pop(place, ())])]
    return "\n".join([*written, *above[None], *waiting])
