"""The lines under a character, such as its actions or powers, read onto its sheet."""

from __future__ import annotations

from wodmagic.core import limits
from wodmagic.core.characters.game import Game
from wodmagic.core.characters.sheet import Entries
from wodmagic.core.errors import WodmagicError

from ..words import fold
from .cast import Group
from .lines import SourceLine
from .mistakes import Mistakes


def noun_for_lines(game: Game) -> str:
    """What the lines under a character are called."""
    return str(min(game.lines.timings(), key=len))


def with_own_lines(group: Group, lines: list[SourceLine], mistakes: Mistakes) -> Group:
    """A typed line takes the place of a loaded one of its name. Others come before all that are loaded."""
    grammar = group.game.lines
    known_mistakes = len(mistakes)
    lines = _written_out(lines, group, mistakes)
    names = [grammar.name_of(line.text) for line in lines]
    loaded = {fold(each.name): each for each in group.entries.get("lines", ())}
    noun = noun_for_lines(group.game)
    if len({*loaded, *map(fold, names)}) > limits.ACTIONS:
        raise WodmagicError(f"A character has at most {limits.ACTIONS} {noun} lines. Leave some out.")

    read = []
    for at, line in enumerate(lines):
        with mistakes.of(line):
            if fold(names[at]) in map(fold, names[:at]):
                raise WodmagicError(f"`{names[at]}` is the name of an earlier {noun} too. Rename one.")
            read.append(grammar.read(line.text, [*names, *(each.name for each in loaded.values())]))

    new = [each for each in read if fold(each.name) not in loaded]
    loaded |= {fold(each.name): each for each in read if each not in new}
    entries = _without_ignoring({**group.entries, "lines": (*new, *loaded.values())}, names)
    sheet = group.game.sheet.of(entries)
    if len(mistakes) == known_mistakes:
        for line, action in zip(lines, read, strict=True):
            with mistakes.of(line):
                grammar.check(sheet, action)
    if len(mistakes) == known_mistakes:
        grammar.check_all(sheet)
    typed: Entries = entries if group.typed is group.entries else {**group.typed, "lines": tuple(read)}
    return group._replace(typed=typed, entries=entries)


def _written_out(lines: list[SourceLine], group: Group, mistakes: Mistakes) -> list[SourceLine]:
    """A line may only name something whose figures the game knows. What that lists comes last."""
    first, last = [], []
    for line in lines[: limits.ACTIONS + 1]:
        with mistakes.of(line):
            text, *listed = group.game.lines.written_out(line.text, group.entries)
            first.append(line._replace(text=text))
            last += [line._replace(text=each) for each in listed]
    return first + last


def _without_ignoring(entries: Entries, names: list[str]) -> Entries:
    """What a source could not read is counted after all, once a line of that name is typed."""
    typed = set(map(fold, names))
    unread = tuple(name for name in entries.pop("ignoring", ()) if fold(name) not in typed)
    if unread:
        entries["ignoring"] = unread
    return entries
