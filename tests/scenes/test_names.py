"""A name in the cast, a house rule or a rated trait goes before a built-in word."""

import pytest

from wodmagic import WodmagicError, encounter


def sheet_of(entries):
    return encounter(f"pc Mara: health 5, {entries}").cast["Mara"].member.sheet


@pytest.mark.parametrize(
    "trait",
    ["fire", "silver", "sword", "mends", "brujah", "clan", "using", "martial arts", "silver tongue", "underground art"],
)
def test_an_entrys_word_with_a_rating_is_a_free_trait(trait):
    sheet = sheet_of(f"{trait} 3")
    assert sheet.traits == {trait: 3} and sheet.given == {"health"}
    assert encounter(f"pc Mara: health 5, {trait} 3").ignored == ()


def test_a_rosters_column_of_ratings_is_a_free_trait_too(tmp_path):
    (tmp_path / "mages.csv").write_text("name,health,fire,silver\nMara,5,1,yes\n")
    sheet = encounter(f'pc load "{tmp_path / "mages.csv"}"').cast["Mara"].member.sheet
    assert (sheet.traits, sheet.fire, sheet.silver) == ({"fire": 1}, False, True)


@pytest.mark.parametrize("word", ["vampire", "lethal", "aggravated"])
def test_a_rating_after_a_kind_or_a_sort_of_damage_is_a_slip(word):
    with pytest.raises(WodmagicError, match="takes no number"):
        sheet_of(f"{word} 2")
    assert sheet_of(f"{word} brawl 2").traits == {"brawl": 2}
