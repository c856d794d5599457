"""CSV rosters, one character a row, as spreadsheets really save them."""

from __future__ import annotations

import csv
import io
import re
from collections.abc import Callable, Iterator
from itertools import islice

from wodmagic.core.errors import WodmagicError

from .rows import Row

Columns = Callable[[str], str]  # from a heading to the trait's own name
_DELIMITERS = ",;\t|"
_HEADER_WITHIN = 50
_BLANK = {"", "-", "–", "—", "n/a", "na", "#n/a", "null", "none", "nan"}
_TOTALS = re.compile(r"(grand |sub)?(totals?|sum|average|итого|всего)\b[\s:]*(\(.*\))?", re.IGNORECASE)


def _cleaned(cell: str) -> str:
    """Without the padding, text guards, exponents and decimal zeros that spreadsheets add."""
    cell = " ".join(cell.replace("\u200b", "").split())
    cell = re.sub(r'^="(.*)"$', r"\1", cell)
    cell = re.sub(r"^'(?=[-+=@\d])", "", cell)
    if re.fullmatch(r"[-+]?\d([.,]\d+)?[eE][-+]0\d", cell):
        cell = f"{float(cell.replace(',', '.')):.9g}"
    return re.sub(r"^([-+−]?\d+)[.,]0{1,2}$", r"\1", cell)


def _rows(name: str, text: str, delimiter: str) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True)
    number = 0
    try:
        for number, cells in enumerate(reader, 1):
            if not any(cells):
                continue
            row = [_cleaned(cell) for cell in cells]
            if any(row):
                yield number, row
    except csv.Error as error:
        raise WodmagicError(f'"{name}", row {number + 1}: {error}. Check its quotation marks.') from None


def _header(name: str, text: str, columns: Columns) -> tuple[str, int, list[str]]:
    """The delimiter that finds the widest row with a `name` heading, that row's number, and its headings."""
    found = []
    for delimiter in _DELIMITERS:
        for number, row in islice(_rows(name, text[:100_000], delimiter), _HEADER_WITHIN):
            headings = [columns(cell[:100]) if cell else "" for cell in row[:1000]]
            if "name" in headings and sum(map(bool, headings)) > 1:
                found.append((delimiter, number, headings))
                break
    if not found:
        raise WodmagicError(f'"{name}" has no row of headings. It needs a `name` column and one for each trait.')
    return max(found, key=lambda each: sum(map(bool, each[2])))


def _fault(who: str, cells: dict[str, str], beyond_headings: list[str], delimiter: str) -> WodmagicError | None:
    """Why a row cannot be a character."""
    if any(beyond_headings):
        return WodmagicError(f"there are more cells than headings. Quote any cell that holds a `{delimiter}`.")
    if not who:
        return WodmagicError("the name is empty. Give one, or delete the row.")
    if not cells:
        return WodmagicError(f"`{who[:60]}` has no traits. Fill them in, or delete the row if it is a note.")
    return None


def read_roster(name: str, text: str, columns: Columns) -> list[Row]:
    delimiter, top, headings = _header(name, text, columns)
    for heading in filter(None, headings):
        if headings.count(heading) > 1:
            raise WodmagicError(f'"{name}", row {top}: there are two `{heading}` columns. Remove or rename one.')
    name_column = headings.index("name")
    rows: list[Row] = []
    for number, row in _rows(name, text, delimiter):
        where = f'"{name}", row {number}'
        cells = {key: cell for key, cell in zip(headings, row, strict=False) if key and cell.casefold() not in _BLANK}
        who = row[name_column] if name_column < len(row) else ""
        first = next(filter(None, row))
        remark = first.startswith(("#", "```")) and len(cells) <= 1
        if number <= top or remark or columns(who[:100]) == "name" or _TOTALS.fullmatch(first):
            continue
        cells.pop("name", None)
        fault = _fault(who, cells, row[len(headings) :], delimiter)
        rows.append(Row(who, cells, where, fault=fault))
    if not rows:
        raise WodmagicError(f'"{name}" has headings in row {top} but no character below them. Add one a row.')
    return rows
