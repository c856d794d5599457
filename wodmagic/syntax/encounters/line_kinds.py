"""Telling an encounter's lines apart: characters, the lines of their own under them, and steps."""

from __future__ import annotations

import re
from collections.abc import Collection
from contextlib import suppress
from itertools import takewhile

from wodmagic.core.characters.game import Game
from wodmagic.core.errors import WodmagicError

from ..tokens import Cursor, name_key
from ..words import fold
from .cast import name_of
from .entries import entry_words
from .lines import SourceLine, side_of

CastLines = tuple[SourceLine, list[SourceLine]]
_LONGEST_NAME = 20  # in tokens


def sorted_lines(lines: list[SourceLine], game: Game) -> tuple[list[CastLines], list[SourceLine]]:
    """Cast lines, each with the lines of its own that follow it, and steps."""
    characters: list[CastLines] = []
    steps, at, cast = [], 0, _names_in(lines)
    while at < len(lines):
        line, at = lines[at], at + 1
        if side_of(Cursor(line.text)) is None:
            steps.append(line)
            continue
        following = list(takewhile(lambda each: game.lines and game.lines.name_of(each.text) is not None, lines[at:]))
        names = [game.lines.name_of(each.text) for each in following]
        own = []
        for each in following:
            # `Reaction time: 1d20 dc 10` is a step with a label.
            claimed = game.lines.claims(each.text, names)
            if (each.indent <= line.indent and not claimed) or is_step_of(each.text, cast, claimed):
                break
            own.append(each)
        characters.append((line, own))
        at += len(own)
    return characters, steps


def is_step_of(text: str, names: Collection[str], only_unlabelled: bool) -> bool:
    """Whether one of these characters starts the line, or what follows its label, and goes on to do something."""
    label, colon, rest = text.partition(":")
    if colon and only_unlabelled:
        return False
    cursor = Cursor(rest if colon else label)
    named = cursor.match(dict.fromkeys(names, True), _LONGEST_NAME, translate=False)
    return bool(named) and cursor.peek().kind == "word"


def with_sides(lines: list[SourceLine], game: Game) -> list[SourceLine]:
    """In a party, `Mara: ...` is a PC. `Hunt: Mara wits diff 3` is still a step, to be refused as one."""
    sided, names = [], _names_in(lines)
    for line in lines:
        cursor, (name, colon, rest) = Cursor(line.text), line.text.partition(":")
        first = cursor.peek().key
        own_line = game.lines and (first in game.lines.timings() or game.lines.name_of(line.text) is not None)
        step = first == "if" or is_step_of(line.text, names, False) or re.match(r"(?i) *\d|[^,]* (diff|vs) ", rest)
        entry = fold(name) in game.sheet.vocabulary or fold(name) in _keywords(game)  # as in `Wits: 2`
        if colon and not (own_line or step or entry or side_of(cursor)):
            names.add(name_key(name))
            line = line._replace(text=f"pc {line.text}")
        sided.append(line)
    return sided


def _keywords(game: Game) -> set[str]:
    return {
        word
        for word, spec in entry_words(game.sheet).items()
        if not (spec.kind == "flag" or word in map(fold, spec.choices))
    }


def _names_in(lines: list[SourceLine]) -> set[str]:
    names = set()
    for cursor in (Cursor(line.text) for line in lines):
        with suppress(WodmagicError):
            if side_of(cursor):
                names.add(name_key(name_of(cursor)[0]))
    return names
