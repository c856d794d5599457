"""Passing over: a command that the record holds is not carried out again when Run All comes to it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar

from .record import CHANGE, NOTE, REDO, UNDO, Command, Record
from .record_file import LogEntry

T = TypeVar("T")


class CellRun(NamedTuple):
    """One run of a notebook's cell."""

    run: str  # tells it from other runs
    cell: str  # its id in this kernel, if it has one
    lasting: bool  # whether it has the same id after a restart
    source: str
    checksum: str = ""  # by which files of an earlier release name it


def _plain(text: str) -> str:
    """Other letter case or spacing makes no new command."""
    return " ".join(text.casefold().split())


class Passing:
    """Until the notebook gives it the running cell, it carries out every command."""

    def __init__(self, record: Record, catch_up: Callable[[], None], note: Callable[..., LogEntry]) -> None:
        self.running: Callable[[], CellRun | None] = lambda: None
        self.tell: Callable[[LogEntry], None] = lambda entry: None  # says that a command was passed over
        self._record, self._catch_up, self._note = record, catch_up, note
        self._pending: dict[str, Any] = {}
        self.start_again()

    def start_again(self) -> None:
        """The party's cell has run."""
        self._met: dict[Command, Command] = {}  # each that has run since, as this kernel and as the record knows it
        self._places: Counter[tuple[str, str]] = Counter()
        self._by_text = True  # a command whose cell the record does not know is matched by its text

    def once(self, text: str, do: Callable[[], T]) -> T | None:
        """Carry out a command, unless it is passed over."""
        command, earlier = self.look_up(text)
        if earlier:
            self.tell(earlier)
            return None
        return self.carry_out(command, do)

    def look_up(self, text: str) -> tuple[Command | None, LogEntry | None]:
        """The running cell's next command of this text, and its entry if it is to be passed over."""
        self._catch_up()
        run = self.running()
        if run is None or self._record.file is None:
            return None, None
        text = _plain(text)
        here = Command(run.cell or run.run, text, self._places[run.run, text])
        self._places[run.run, text] += 1
        if here in self._met:
            return self._met[here], None
        command = self._met[here] = self._in_the_record(here, run)
        if command not in self._record.commands and run.checksum in self._record.old_cells:
            self._note(f"The party's file already held `{text}`", NOTE, command=list(command))
        return command, self._record.commands.get(command)

    def _in_the_record(self, here: Command, run: CellRun) -> Command:
        """The command of the record that this one is, or else a new one."""
        commands = self._record.commands
        if run.lasting and here in commands:
            return here
        met = set(self._met.values())
        alike = [each for each in commands if each.text == here.text]
        if self._by_text:
            for each in alike:
                if each not in met and not (run.lasting and each.cell):
                    return each
        if run.lasting:
            return here
        return Command(
            "", here.text, 1 + max((each.place for each in (*alike, *met) if each.text == here.text), default=-1)
        )

    def carry_out(self, command: Command | None, do: Callable[[], T], typed: str = "", always: bool = True) -> T:
        """The entry that it makes names the command. If it makes none, a note does so, unless not `always`.

        `typed` is the command as its cell spells it. Once that has gone from the cell, the command is forgotten.
        """
        self._pending = self._details(command, typed) if command else {}
        try:
            result = do()
            if self._pending and command and always:
                self._note(f"`{command.text}`", NOTE, **self._pending)
        finally:
            self._pending = {}
        return result

    def _details(self, command: Command, typed: str) -> dict[str, Any]:
        details: dict[str, Any] = {"command": list(command)}
        run = self.running()
        if run and command.cell and typed and typed in run.source:
            details["typed"] = typed
            of_the_cell = [each for each in self._record.commands if each.cell == command.cell]
            if gone := [list(each) for each in of_the_cell if not self._is_in(each, _plain(run.source))]:
                details["forgets"] = gone
        return details

    def _is_in(self, command: Command, source: str) -> bool:
        spellings = self._record.commands[command].details.get("typed", ""), command.text.partition(" ")[2]
        return any(_plain(each) in source for each in spellings)

    def claim(self, kind: str) -> dict[str, Any]:
        """What an entry that is being made should say about its command. A new change ends the matching by text."""
        if kind not in (CHANGE, UNDO, REDO):
            return {}
        self._by_text = False
        details, self._pending = self._pending, {}
        return details
