"""Every row of the tables in docs/grammar.md, tried on the real reader."""

import re
from pathlib import Path

import pytest

from wodmagic import WodmagicError, encounter
from wodmagic.syntax.phrases.phrase import Scope, read_phrases
from wodmagic.syntax.phrases.spelling import spelled_values

PAGE = (Path(__file__).parents[2] / "docs" / "grammar.md").read_text("utf-8")
KINDS = {
    "TestRoll": "a pool",
    "ContestRoll": "a contest",
    "Classic": "a classic pool",
    "Notation": "plain dice",
    "Question": "a question",
    "AttackRoll": "an attack roll",
    "Check": "a Pathfinder check",
    "Rouse": "a Rouse check",
}


def cells(line):
    return [cell.strip() for cell in line.strip("|").split("|")]


def page_rows():
    """Each row of each table, by its table's headings."""
    for table in re.findall(r"(?m)(?:^\|.*\n)+", PAGE):
        headings, _, *rows = map(cells, table.splitlines())
        yield from (dict(zip(headings, row, strict=True)) for row in rows)


ROWS = list(page_rows())
COLUMNS = ("It is read as", "It is respelt as", "You are offered")


def rows_with(column):
    return pytest.mark.parametrize("row", [row for row in ROWS if column in row], ids=lambda row: row["You type"])


def read(row):
    party = re.search(r"%%cast\n(.*?)```", PAGE, re.DOTALL)[1]
    return read_phrases(row["You type"].strip("`"), Scope().add(encounter(party).cast.values()))


def written_out(phrase):
    line = f"{phrase.caption.names[0]} {spelled_values(phrase.draft.rule, phrase.draft.values)}".strip()
    return f"{line} # {phrase.caption.label}" if phrase.caption.label else line


def test_no_row_goes_untried():
    assert [row for row in ROWS if row.keys().isdisjoint(COLUMNS)] == []
    assert all(any(column in row for row in ROWS) for column in COLUMNS)


@rows_with("It is read as")
def test_a_line_is_read_as_the_page_says(row):
    phrases = read(row)
    assert f"`{'; '.join(map(written_out, phrases))}`" == row["It is read as"]
    assert "; ".join(KINDS[phrase.draft.rule.__name__] for phrase in phrases) == row["Which is"]
    assert [phrase.caption.hints for phrase in phrases] == [()] * len(phrases)


@rows_with("It is respelt as")
def test_a_sure_respelling_is_used(row):
    (phrase,) = read(row)
    assert phrase.caption.hints == (f"This was read as {row['It is respelt as']}.",)


@rows_with("You are offered")
def test_any_other_is_offered(row):
    with pytest.raises(WodmagicError) as refusal:
        read(row)
    assert " or ".join(f"`{fix.line}`" for fix in refusal.value.fixes) == row["You are offered"]
