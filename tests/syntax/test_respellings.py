"""Every row of the table of respellings, tried on its own example."""

import pytest

import wodmagic.api  # noqa: F401 (the games add their rows)
from wodmagic import WodmagicError
from wodmagic.syntax.hints import respelling
from wodmagic.syntax.phrases.phrase import read_phrases

ROWS = list(respelling.RESPELLINGS)


def gives(use, typed, line):
    """Whether the reader takes `typed` for `line` without a word, or takes it and says so, or only offers it."""
    try:
        (phrase,) = read_phrases(typed)
    except WodmagicError as error:
        return use == "offered" and line in [fix.line for fix in error.fixes]
    caption = phrase.caption
    if use == "silent":
        return caption == read_phrases(line)[0].caption
    if use == "sure":
        return f"This was read as `{line}`." in caption.hints
    said = " ".join([*caption.hints, *(each.mend for each in caption.unused)])
    return f"Try `{line}`" in said or f", or `{line}`" in said


@pytest.mark.parametrize("row", ROWS, ids=lambda row: " => ".join(row.example))
def test_a_row_gives_its_example_and_no_other_row_does(row, monkeypatch):
    assert gives(row.use, *row.example)
    monkeypatch.setattr(respelling, "RESPELLINGS", [other for other in ROWS if other is not row])
    assert not gives(row.use, *row.example)


def test_the_rows_of_games_and_questions_are_in_the_table():
    examples = {row.example[0] for row in ROWS}
    assert {"chance die", "mage 3 diff 6", "2d6+3 crit", "roll 2d6", "7 2", "P(2d6 = 7)"} <= examples
