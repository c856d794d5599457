"""A party's play as text on disk. Entries are only ever added, so a crash can cost no more than the one being written.

    [7] 2026-03-14 20:15  Mara takes 2
      pc Mara: ...
      = 5d0c31aa {"kind": "change", ...}

An entry holds the whole line of each character that it changed. The line that starts with `=` ends it, and
has a checksum of its own data.
"""

from __future__ import annotations

import json
import os
import re
import time
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from wodmagic.core.errors import WodmagicError, printable
from wodmagic.syntax.files import cause_of

from . import storage

FORMAT = 1
SUFFIX = ".play.txt"
_HEAD = (
    f"# wodmagic play, format {FORMAT}\n"
    "# wodmagic adds to this file after every change to the party. To change a sheet, edit its cell, and not this.\n"
)
_FIRST = re.compile(r"\ufeff?# wodmagic play, format ([0-9]{1,9})\b")
_ENTRY = re.compile(r"(?m)^\[([0-9]{1,9})\] \S+ \S+  (.*)\n((?:  (?!= ).*\n)*)  = (\w{8}) (\{.*\})$")
_CHARACTER = re.compile(r"(?m)^(?=n?pc )")


@dataclass(eq=False)
class LogEntry:
    number: int
    time: float
    kind: str
    text: str
    lines: dict[str, str | None]  # by the key of each name: the character as this left it, or None if it was taken out
    details: dict[str, Any]

    # What follows from the entries round it
    before: dict[str, str | None] = field(default_factory=dict)
    scenes_before: list[list[str]] = field(default_factory=list)
    undone: bool = False
    when: int = 0  # by this kernel's clock, or 0 for what an earlier kernel wrote

    def spelled(self) -> str:
        here = {name: line for name, line in self.lines.items() if line is not None}
        data = {"kind": self.kind, "time": self.time, **self.details}
        if here:
            data["names"] = list(here)
        if len(here) < len(self.lines):
            data["gone"] = [name for name in self.lines if name not in here]
        moment = time.strftime("%Y-%m-%d %H:%M", time.localtime(self.time))
        indented = [f"  {each}\n" for line in here.values() for each in line.split("\n")]
        written = json.dumps(data)
        last = f"  = {_checksum(written)} {written}\n"
        return f"\n[{self.number}] {moment}  {printable(self.text)}\n{''.join(indented)}{last}"


def _checksum(data: str) -> str:
    return f"{zlib.crc32(data.encode()):08x}"


def _entries_in(text: str) -> Iterator[LogEntry]:
    """One that is cut short or damaged is passed over."""
    for number, said, indented, checksum, data in _ENTRY.findall(text.replace("\r\n", "\n")):
        if checksum != _checksum(data):
            continue
        details = json.loads(data)
        names = details.pop("names", ())
        characters = [each.rstrip("\n") for each in _CHARACTER.split(re.sub("(?m)^  ", "", indented))[1:]]
        if len(names) == len(characters):
            lines = dict.fromkeys(details.pop("gone", ())) | dict(zip(names, characters, strict=True))
            yield LogEntry(int(number), details.pop("time"), details.pop("kind"), said, lines, details)


class RecordFile:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._known = 0  # the bytes that this kernel has read or written

    def is_whole(self) -> bool:
        """Whether it still holds all that was read from it or written to it."""
        return self._size() >= self._known

    def _size(self) -> int:
        try:
            return self.path.stat().st_size
        except OSError:
            return 0

    def read_on(self) -> list[LogEntry]:
        """The entries that this kernel has not met yet."""
        if self._size() <= self._known:
            return []
        name = storage.shown(self.path)
        try:
            with self.path.open("rb") as file:
                file.seek(self._known)
                data = file.read()
        except OSError as error:
            raise WodmagicError(f'"{name}" cannot be read: {cause_of(error)}. Check its permissions.') from None
        text = data.decode("utf-8", "replace")
        first = _FIRST.match(text)
        if first and int(first[1]) > FORMAT:
            raise WodmagicError(f'"{name}" has format {first[1]}, from a newer wodmagic. Upgrade to go on with it.')
        self._known += len(data)
        return list(_entries_in(text))

    def add(self, entries: Sequence[LogEntry]) -> None:
        """It raises OSError."""
        self.path.parent.mkdir(exist_ok=True)
        with self.path.open("ab") as file:
            head = "" if file.tell() else _HEAD
            data = "".join([head, *(each.spelled() for each in entries)]).encode("utf-8", "replace")
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
            self._known = file.tell()
