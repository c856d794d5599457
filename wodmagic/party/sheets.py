"""A whole party's sheets: reading them, and setting in its play what has changed in them."""

from __future__ import annotations

from collections.abc import Mapping
from difflib import SequenceMatcher
from typing import Any, NamedTuple

from wodmagic.core.errors import WodmagicError
from wodmagic.scenes.scene import Scene
from wodmagic.syntax.encounters.encounter import cast_text, read_encounter
from wodmagic.syntax.encounters.sources import Sources
from wodmagic.syntax.tokens import name_key

from .merging import (
    edited,
    entries_of,
    line_of,
    member_of,
    merged,
    sheet_part,
    with_the_play_of,
    with_the_typed_play_of,
)
from .record import CELL, Lines, PartyLines, Record, kind_of_source

_ALIKE = 0.75  # one letter in four may differ


def read_party(
    text: str, options: Mapping[str, str], first_line: int = 1, sources: Sources | None = None, title: str = ""
) -> Scene:
    scene = read_encounter(text, title, options, first_line, sources, cast_only=True).scene
    if not scene.members:
        raise WodmagicError("A party needs a character. Add a line such as `pc Mara: dexterity 3, stamina 2`.")
    return scene


def settings_of(scene: Scene) -> str:
    options = [f"{name} {value}" for name, value in sorted(scene.options.items()) if name in scene.game.settings]
    return "\n".join([cast_text(scene.game, []), *options])


def sheets_of(scene: Scene) -> PartyLines:
    lines = {name_key(member.name): line_of(member, member.start) for member in scene.members}
    return PartyLines(scene.title, settings_of(scene), lines)


def have_the_same_sheets(one: Scene, other: Scene) -> bool:
    """Whether the two differ only in what play changes."""
    if settings_of(one) != settings_of(other):
        return False
    return list(map(sheet_part, one.members)) == list(map(sheet_part, other.members))


def respelt(record: Record, last: PartyLines, given: PartyLines) -> dict[str, str]:
    """The old name of each character whose line is the same but for a name that is much the same."""
    if not last.is_same_game(given):
        return {}
    gone = [name for name in last.lines if name in record.lines and name not in given.lines]
    found = {}
    for name in [name for name in given.lines if name not in record.lines and name not in last.lines]:
        entries = entries_of(given.settings, given.lines[name])
        for old in gone:
            if _is_much_the_same(old, name) and entries_of(given.settings, last.lines[old]) == entries:
                found[name] = old
                gone.remove(old)
                break
    return found


def _is_much_the_same(one: str, other: str) -> bool:
    """With a letter changed or a surname added. Another number is another character."""
    if any(letter.isdigit() for letter in one + other):
        return False
    return one in other.split() or other in one.split() or SequenceMatcher(None, one, other).ratio() >= _ALIKE


class WithEdits(NamedTuple):
    lines: Lines
    said: str  # what changed, in words
    details: dict[str, Any]  # for the record


def joined(record: Record, key: str, last: PartyLines, given: PartyLines) -> WithEdits:
    """The party once a cell or a file has gone from `last` to `given`."""
    settings, lines, said = given.settings, dict(record.lines), []
    old_names, losses = respelt(record, last, given), {}
    for name, line in given.lines.items():
        if line == last.lines.get(name) and name in record.last_lines:
            continue
        shown = member_of(settings, line).name
        if name in old_names:
            played = lines.pop(old_names[name])
            lines[name] = merged(settings, played, last.lines[old_names[name]], line).line
            said.append(f"{member_of(settings, played).name} is now {shown}")
            continue
        played = record.last_lines.get(name, line)
        if old := last.lines.get(name) or record.last_given.get((kind_of_source(key), name)):
            now, loss = edited(settings, played, old, line, record.losses.get(name))
            if loss != record.losses.get(name):
                losses[name] = loss
        else:
            now = with_the_play_of(settings, played, line)
        if name not in lines:
            said.append(f"{shown} is back" if name in record.last_lines else f"{shown} joins")
        elif now.said:
            said.append(f"{shown} {now.said}")
        lines[name] = now.line
    for name, line in last.lines.items():
        if name in lines and name not in given.lines:
            del lines[name]
            said.append(f"{member_of(settings, line).name} is taken out")
    if not lines:  # all whom it names were taken out elsewhere
        return joined(record, key, last._replace(lines={}), given)
    details = {"respelt": old_names, "losses": losses}
    return WithEdits(lines, "; ".join(said), {name: value for name, value in details.items() if value})


def last_said_by(record: Record, cell: str, given: PartyLines) -> PartyLines | None:
    """What a cell's text is compared with. Its sheets win over another cell's, but its play is set once.

    In a new cell, a line that was copied from an older one has had its play set already.
    """
    latest = record.last_cell()
    if latest is None:
        return None
    cells = [each for key, each in record.sources.items() if kind_of_source(key) == CELL]
    copied = {name: line for name, line in given.lines.items() if any(each.lines.get(name) == line for each in cells)}
    lines = dict(latest.lines)
    for name, line in (record.sources[cell].lines if cell in record.sources else copied).items():
        if lines.get(name, line) != line:
            lines[name] = with_the_typed_play_of(latest.settings, line, lines[name])
    return latest._replace(lines=lines)


def as_last_written(record: Record, last: PartyLines, given: PartyLines) -> PartyLines:
    """What a cell last said, if it loads sheets from a file that the party is saved to. Those saves are no edits."""
    written = [each for key, each in record.sources.items() if kind_of_source(key) != CELL]
    ours = {name: line for name, line in given.lines.items() if any(each.lines.get(name) == line for each in written)}
    return last._replace(lines=last.lines | {name: line for name, line in ours.items() if name in last.lines})


def moved(record: Record, old: Mapping[str, str | None], new: Mapping[str, str | None]) -> Lines:
    """The party's lines with one entry of its log made again, or made backward."""
    lines = dict(record.lines)
    for name, line in new.items():
        before = old[name]
        if line is None:
            lines.pop(name, None)
        elif before is None or lines.get(name) == before:
            lines[name] = line
        elif name in lines:
            lines[name] = merged(record.settings, lines[name], before, line, undoing=True).line
    return lines or dict(record.lines)
