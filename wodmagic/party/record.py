"""The record of a party's play: its log, what that comes to, and what its cells and files last said."""

from __future__ import annotations

import os
import re
import time
from pathlib import Path
from typing import Any, NamedTuple

from wodmagic.scenes.record import tick
from wodmagic.syntax.files import cause_of

from . import storage
from .merging import Loss
from .record_file import LogEntry, RecordFile

Lines = dict[str, str]  # each character's cast line, by the key of its name

# The kinds of entry. Only a change can be undone, and the log leaves notes out.
CHANGE, SHEETS, UNDO, REDO, NOTE = "change", "sheets", "undo", "redo", "note"
CELL = "cell"  # the key of a cell as a source. Its id follows, if it has one that lasts


class PartyLines(NamedTuple):
    """A party as a cell or a file gives it."""

    title: str
    settings: str  # its game and its rule options, as the lines that say them
    lines: Lines

    def is_same_party(self, other: PartyLines) -> bool:
        """Whether the two play one game, and have a name in common."""
        return self.is_same_game(other) and not self.lines.keys().isdisjoint(other.lines)

    def is_same_game(self, other: PartyLines) -> bool:
        return self.settings.split("\n")[0] == other.settings.split("\n")[0]


class Command(NamedTuple):
    """What tells one command of a notebook from all others."""

    cell: str  # empty where cells have no lasting ids
    text: str
    place: int  # among those of the same text


class Record:
    """Without a file it lasts as long as the kernel does."""

    def __init__(self, file: RecordFile | None = None) -> None:
        self.file = file
        self.trouble = ""  # why the file lacks the latest entries
        self.entries: dict[int, LogEntry] = {}
        self.readings = 0  # how often it has found changes that another kernel wrote
        self._unwritten: list[LogEntry] = []

        # What the entries come to
        self.settings = ""
        self.lines: Lines = {}
        self.last_lines: Lines = {}  # with those who were taken out
        self.scenes: list[list[str]] = []  # that were kept
        self.sources: dict[str, PartyLines] = {}  # each cell and file as it was last read or written, the latest last
        self.last_given: dict[tuple[str, str], str] = {}  # by cells or by a file, and by name
        self.losses: dict[str, Loss | None] = {}  # of each character's last edit
        self.files: dict[str, float] = {}  # when it last used each
        self.commands: dict[Command, LogEntry] = {}
        self.old_cells: set[str] = set()  # checksums of cells whose changes a file held when it was first read
        self.is_a_copy = False  # which must write to none of the first one's files
        self.undoable: list[LogEntry] = []
        self.redoable: list[LogEntry] = []

    def add(self, kind: str, text: str, lines: dict[str, str | None], details: dict[str, Any]) -> LogEntry:
        self.read_on()
        entry = LogEntry(max(self.entries, default=0) + 1, round(time.time(), 3), kind, text, lines, details)
        entry.when = tick()
        self._apply(entry)
        self._unwritten.append(entry)
        self.write()
        return entry

    def copy_in(self, other: LogEntry) -> None:
        """An entry of another record. It is written with the next one."""
        entry = LogEntry(other.number, other.time, other.kind, other.text, other.lines, other.details)
        self._apply(entry)
        self._unwritten.append(entry)

    def write(self) -> None:
        """Whatever cannot be written now is tried again with the next entry. So is all, if the file has gone."""
        if self.file is None:
            return
        if not self.file.is_whole():
            self.file = RecordFile(self.file.path)
            self._unwritten = list(self.entries.values())
        try:
            if self._unwritten:
                self.file.add(self._unwritten)
        except OSError as error:
            self.trouble = (
                f'The play is not being saved: "{storage.shown(self.file.path)}" cannot be written: {cause_of(error)}. '
                "Check the folder and the disk, or keep the party elsewhere with `%cast save FILE`."
            )
        else:
            self._unwritten, self.trouble = [], ""

    def read_on(self) -> None:
        """Take in what other kernels have written."""
        entries = self.file.read_on() if self.file else []
        new = [each for each in entries if not self._holds(each)]
        for entry in new:
            if not self._holds(entry):  # a write that failed halfway was made again
                self._apply(entry)
        if any(each.kind != NOTE or each.lines for each in new):
            self.readings += 1

    def _holds(self, entry: LogEntry) -> bool:
        return entry.number in self.entries and self.entries[entry.number].time == entry.time

    def _apply(self, entry: LogEntry) -> None:
        details = entry.details
        self.entries[entry.number] = entry
        entry.scenes_before = self.scenes
        self.scenes = details.get("scenes", self.scenes)
        self.settings = details.get("settings", self.settings)
        for name, line in entry.lines.items():
            entry.before[name] = self.lines.get(name)
            if line is None:
                self.lines.pop(name, None)
            else:
                self.lines[name] = self.last_lines[name] = line
        self._stack(entry)
        if details.get("separate"):
            self.sources, self.files, self.is_a_copy = {}, {}, True
        if "source" in details:
            self._set_source(**details["source"])
        if "file" in details:
            self.files[details["file"]] = entry.time
        for command in details.get("forgets", ()):
            self.commands.pop(Command(*command), None)
        if "command" in details:
            self.commands[Command(*details["command"])] = entry
        self.old_cells.update(details.get("old_cells", ()))
        for name, loss in details.get("losses", {}).items():
            self.losses[name] = Loss(*loss) if loss else None
        for new, old in details.get("respelt", {}).items():
            self._respell(old, new)

    def _respell(self, old: str, new: str) -> None:
        """A command that has only its name put right is still the same command."""
        name = re.compile(rf"(?<!\w){re.escape(old)}(?!\w)")
        for command, entry in list(self.commands.items()):
            self.commands.setdefault(command._replace(text=name.sub(lambda _: new, command.text)), entry)

    def _stack(self, entry: LogEntry) -> None:
        if entry.kind == CHANGE:
            self.undoable.append(entry)
            self.redoable.clear()
        elif entry.kind in (UNDO, REDO):
            taken_from, put_on = self.undoable, self.redoable
            if entry.kind == REDO:
                taken_from, put_on = put_on, taken_from
            if taken_from and taken_from[-1].number == entry.details["of"]:
                put_on.append(taken_from.pop())
                put_on[-1].undone = entry.kind == UNDO

    def _set_source(self, key: str, title: str, settings: str = "", lines: Lines | None = None) -> None:
        """What it does not say is as the party has it."""
        self.sources.pop(key, None)
        self.sources[key] = PartyLines(title, settings or self.settings, dict(self.lines) if lines is None else lines)
        for name, line in self.sources[key].lines.items():
            self.last_given[kind_of_source(key), name] = line

    # Questions

    def key_of(self, file: Path) -> str:
        """A file as a source. It is named from the kernel's starting folder, so that the two can move together."""
        if self.file and file.drive == self.file.path.drive:
            file = Path(os.path.relpath(file, self.file.path.parent.parent))
        return f"file {file.as_posix()}"

    def knows_cell(self, key: str) -> bool:
        """Whether it was read from the cell that has this lasting id."""
        return key != CELL and key in self.sources

    def last_cell(self) -> PartyLines | None:
        return next((each for key, each in reversed(self.sources.items()) if kind_of_source(key) == CELL), None)

    def log(self) -> list[LogEntry]:
        return [each for each in self.entries.values() if each.kind != NOTE]

    def last_changed(self) -> float:
        return next((each.time for each in reversed(self.entries.values()) if each.kind != NOTE or each.lines), 0)

    def damage(self) -> str:
        """What to say if entries are missing. One that a crash cut short is not, since the next takes its number."""
        missing = max(self.entries, default=0) - len(self.entries)
        if not (self.file and missing > 0):
            return ""
        return (
            f'Part of "{storage.shown(self.file.path)}" is damaged, and is left out. Check the party against the '
            "lines in that file, or put back a copy of it."
        )

    def has_play(self) -> bool:
        return bool(self.undoable or self.redoable)

    def ending_after(self, number: int, names: set[str]) -> LogEntry | None:
        """A rest, a new night or the like that has come for any of these characters since that entry."""
        for entry in reversed(self.undoable):
            if entry.number <= number:
                return None
            if names.intersection(entry.details.get("ends", ())):
                return entry
        return None


def kind_of_source(key: str) -> str:
    """All cells are of one kind, and each file is of its own."""
    return CELL if key.startswith(CELL) else key


def spelled_time(moment: float) -> str:
    return time.strftime("%d %b %Y at %H:%M", time.localtime(moment)).lstrip("0")
