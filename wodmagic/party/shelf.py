"""The folder of records, and which of them a cell or a file goes on from."""

from __future__ import annotations

import os
import re
from itertools import chain, count
from pathlib import Path

from wodmagic.core.errors import WodmagicError

from .record import NOTE, PartyLines, Record
from .record_file import SUFFIX, RecordFile
from .sheets import respelt

FOLDER = "wodmagic-parties"
_LONGEST_NAME = 40
_DEVICE = re.compile(r"(?i)con|prn|aux|nul|com\d|lpt\d")  # on Windows, whatever follows the dot


class Shelf:
    def __init__(self, starting_folder: Path) -> None:
        self.folder = starting_folder / FOLDER
        self.troubles: list[str] = []  # with the records that could not be read whole when it last looked
        self._records: dict[Path, Record] = {}

    def records(self) -> list[Record]:
        """The one that changed last comes first."""
        self.troubles = []
        for path in self.folder.glob(f"*{SUFFIX}"):
            try:
                self._records.setdefault(path, Record(RecordFile(path))).read_on()
            except WodmagicError as error:
                self.troubles.append(error.summary)
        self.troubles += filter(None, map(Record.damage, self._records.values()))
        return sorted(self._records.values(), key=Record.last_changed, reverse=True)

    def free_path(self, name: str, suffix: str) -> Path:
        stem = " ".join(re.findall(r"[^\W_]+", name))[:_LONGEST_NAME].strip() or "Party"
        if _DEVICE.fullmatch(stem):
            stem += " party"
        stems = chain([stem], (f"{stem} {number}" for number in count(2)))
        paths = (self.folder / f"{each}{suffix}" for each in stems)
        return next(path for path in paths if path not in self._records and not os.path.lexists(path))

    def new_record(self, name: str, like: Record | None = None) -> Record:
        """An empty one, or a copy of another."""
        path = self.free_path(name, SUFFIX)
        record = self._records[path] = Record(RecordFile(path))
        for entry in like.entries.values() if like else ():
            record.copy_in(entry)
        return record

    def separate_copy(self, record: Record, name: str) -> Record:
        """With the same play, but none of the cells or files that lead to the first."""
        copy = self.new_record(name, record)
        copy.add(NOTE, "A separate copy starts here", {}, {"separate": True})
        return copy

    def of_cell(self, sheets: PartyLines, key: str) -> Record | None:
        """One with the same title. With no title, it must be the same cell, or have the same people."""
        for record in self.with_any_of_these_people(sheets, key):
            theirs = record.last_cell()
            if theirs is None or theirs.title.casefold().split() != sheets.title.casefold().split():
                continue
            if sheets.title or record.knows_cell(key) or _are_the_same_people(theirs, sheets):
                return record
        return None

    def with_any_of_these_people(self, sheets: PartyLines, key: str) -> list[Record]:
        """Whatever their titles. Those that this very cell has led to come first, and then the most alike."""
        ranks = {}
        for record in self.records():
            theirs = record.sources[key] if record.knows_cell(key) else record.last_cell()
            if theirs is None:
                continue
            if theirs.is_same_party(sheets) or (record.knows_cell(key) and respelt(record, theirs, sheets)):
                ranks[record] = record.knows_cell(key), _in_common(theirs, sheets)
        return sorted(ranks, key=ranks.__getitem__, reverse=True)

    def of_file(self, file: Path) -> Record | None:
        """The one that used it last."""
        using = [each for each in self.records() if each.key_of(file) in each.files]
        return max(using, key=lambda each: each.files[each.key_of(file)], default=None)


def _are_the_same_people(theirs: PartyLines, given: PartyLines) -> bool:
    """Most of their names are there, or else only some of them, with a line that is just the same."""
    if 2 * _in_common(theirs, given) > len(theirs.lines):
        return True
    return given.lines.keys() <= theirs.lines.keys() and not given.lines.items().isdisjoint(theirs.lines.items())


def _in_common(one: PartyLines, other: PartyLines) -> int:
    return len(one.lines.keys() & other.lines.keys())
