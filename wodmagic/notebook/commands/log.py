"""The log of rolls, and its CSV export."""

from __future__ import annotations

import csv
import io
import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from wodmagic.core.errors import WodmagicError, printable
from wodmagic.core.telling.blocks import Block, Line, Listing, Showable, Title, plural, successes, worded
from wodmagic.party import storage, versions
from wodmagic.party.record import Record
from wodmagic.party.record_file import LogEntry

COLUMNS = ("number", "label", "phrase", "outcome", "successes", "margin", "total", "faces", "reroll", "seed")
_OTHER_FORMATS = ".xlsx .xls .xlsm .ods .numbers .json .html .htm .pdf .docx .ipynb .py .tsv .parquet .md".split()
_MOST_SHOWN = 40
_LONGEST_FACES = 120  # letters
_FORMULA_STARTS = tuple("=+-@＝＋－＠")


def entry(number: int, record: Mapping[str, Any]) -> tuple[Any, ...]:
    return tuple({"reroll": False, **record, "number": number}.get(column) for column in COLUMNS)


def log_of(others: Iterable[tuple[int, Mapping[str, Any]]], records: Iterable[Record]) -> Log:
    """All that these parties' records hold, with this kernel's `others` among them by when each was made."""
    rows = list(others)
    for record in records:
        rows += [(each.when, row) for each in record.log() for row in _rows_of(each)]
    rows.sort(key=lambda row: row[0])
    return Log(entry(number, row) for number, (_, row) in enumerate(rows, 1))


def _rows_of(logged: LogEntry) -> list[Mapping[str, Any]]:
    """A change that is no roll is a row of its own."""
    return logged.details.get("rows") or [{"phrase": logged.text, "label": "", "outcome": "done", "faces": ""}]


def _cell(value: Any) -> Any:
    """A spreadsheet would run text that starts like a formula, so that gets a leading apostrophe."""
    if not isinstance(value, str):
        return value
    text = printable(value)
    return "'" + text if text.lstrip().startswith(_FORMULA_STARTS) else text


class Log(Showable):
    """The rolls made so far, as a sequence of dicts with the oldest first. `log = %rolls` gets it.

    Example:
        >>> thrown = ip.run_line_magic("roll", "2d6 dice 3 4")
        2d6...
        >>> log = ip.run_line_magic("rolls", "")
        Rolls...
        >>> len(log), log[-1]["total"]
        (1, 7)
    """

    def __init__(self, entries: Iterable[tuple[Any, ...]]) -> None:
        self._entries = list(entries)

    def __len__(self) -> int:
        return len(self._entries)

    def __getitem__(self, index: int | slice) -> Any:
        if isinstance(index, slice):
            return self.records()[index]
        if not hasattr(index, "__index__"):
            raise WodmagicError("The log is a sequence. Give a roll's position, as in `log[-1]`.")
        return dict(zip(COLUMNS, self._entries[index], strict=True))

    def records(self) -> list[dict[str, Any]]:
        """A dict for each roll, which `pandas.DataFrame` takes as it is.

        Example:
            >>> thrown = ip.run_line_magic("roll", "2d6 dice 3 4")
            2d6...
            >>> log = ip.run_line_magic("rolls", "")
            Rolls...
            >>> list(log.records()[0])
            ['number', 'label', 'phrase', 'outcome', 'successes', 'margin', 'total', 'faces', 'reroll', 'seed']
        """
        return [dict(zip(COLUMNS, each, strict=True)) for each in self._entries]

    def save(self, path: str | os.PathLike[str], *, overwrite: bool = False) -> None:
        """Write the log as CSV, in UTF-8 with the mark that Excel needs.

        Args:
            path: The file's name.
            overwrite: Whether a file that exists may be replaced. What it held is kept as an earlier version.

        Example:
            >>> thrown = ip.run_line_magic("roll", "2d6 dice 3 4")
            2d6...
            >>> log = ip.run_line_magic("rolls", "")
            Rolls...
            >>> log.save("tonight.csv")
        """
        if not isinstance(path, str | os.PathLike):
            raise WodmagicError(f'`save` takes a file\'s name, such as "rolls.csv", not {type(path).__name__}.')
        if Path(path).suffix.lower() in _OTHER_FORMATS:
            mend = Path(path).with_suffix(".csv").name
            raise WodmagicError(f'The log is saved as CSV, which spreadsheets open. Name the file "{mend}".')
        text = io.StringIO()
        csv.writer(text).writerows([COLUMNS, *(map(_cell, each) for each in self._entries)])
        versions.replace(storage.check_free(path, overwrite), text.getvalue(), encoding="utf-8-sig")

    def blocks(self) -> list[Block]:
        if not self._entries:
            return [Line("No rolls yet. Try `%roll 7 diff 3`.")]
        rows = [[str(row["number"]), _what(row), _result(row)] for row in Log(self._entries[-_MOST_SHOWN:]).records()]
        note = plural(len(self), "roll")
        if len(self) > _MOST_SHOWN:
            note += f", the last {_MOST_SHOWN} shown"
        return [Title("Rolls", note), Listing(["", "roll", "result"], rows)]


def _what(row: Mapping[str, Any]) -> str:
    """The label and the phrase, and how to repeat it."""
    what = ": ".join(filter(None, [row["label"], row["phrase"]]))
    notes = []
    if row["reroll"]:
        notes.append("reroll")
    if row["seed"] is not None:
        notes.append(f"seed {row['seed']}")
    return f"{what} ({', '.join(notes)})" if notes else what


def _result(row: Mapping[str, Any]) -> str:
    """The outcome, then its successes or its total, then the faces."""
    said = []
    if row["outcome"] not in ("done", row["successes"]):
        said.append(worded(row["outcome"]))
    if row["successes"] is not None:
        said.append(successes(row["successes"]))
    elif row["total"] not in (None, row["outcome"]):
        said.append(f"total {row['total']}")
    faces = row["faces"]
    if len(faces) > _LONGEST_FACES:
        faces = f"{faces[:_LONGEST_FACES]} …"
    return ": ".join(filter(None, [", ".join(said), faces]))
