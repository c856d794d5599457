import csv
from itertools import product
from pathlib import Path

import icepool
import pytest

from tests import oracle
from wodmagic import WodmagicError, odds, roll


def test_all_225_cells_of_the_diceless_table():
    with (Path(__file__).parent.parent / "cases" / "diceless.csv").open() as file:
        rows = list(csv.reader(file))[1:]
    cells = {(a, b, difficulty): int(cell) for a, b, *row in rows for difficulty, cell in enumerate(row, 2)}
    assert len(cells) == 225
    assert {key: roll("diceless {}+{} diff {}".format(*key)).outcome for key in cells} == cells


@pytest.mark.parametrize(
    ("phrase", "same"),
    [
        ("background 4", "1+4"),
        ("humanity 10", "5+5"),
        ("arete 1", "1+1"),
        ("rage 5", "3+3"),
        ("Brawl 1 + Dexterity 4", "4+1"),
        ("Lore 1 + Wits 4", "4+1"),
        ("Brawl 1 + Grace 4", "4+1"),
        ("Foo 1 + Bar 4", "1+4"),
        ("Драка 1 + Ловкость 4", "4+1"),
    ],
)
def test_the_three_ways_into_the_table(phrase, same):
    assert roll(f"diceless {phrase}").outcome == roll(f"diceless {same}").outcome


@pytest.mark.parametrize(
    "phrase", ["0+2", "2+6", "virtue 6", "willpower 11", "willpower 0", "3+2 diff 11", "3+2+1", "3-1"]
)
def test_values_outside_the_table_are_refused(phrase):
    with pytest.raises(WodmagicError):
        roll(f"diceless {phrase}")


def test_the_table_is_set_beside_dice_and_never_shown_as_a_chance():
    for shown in repr(odds("diceless 4+4")), repr(odds("diceless 4+4; classic 8")), repr(roll("diceless 4+4")):
        assert "3.24" in shown and "100%" not in shown


@pytest.mark.parametrize(
    ("edition", "specialty", "willpower"), list(product(["v20", "revised", "second"], [0, 1], [0, 1]))
)
@pytest.mark.parametrize(("pool", "difficulty"), [(1, 6), (4, 2), (5, 8), (3, 10)])
def test_classic_dice_agree_with_icepool(edition, specialty, willpower, pool, difficulty):
    further = icepool.d10.explode(depth=20).map(lambda total: total // 10 + (total % 10 >= difficulty))

    def read(face):
        extra = 0 if face < 10 or not specialty else 1 if edition == "v20" else further
        return icepool.vectorize(extra + (face >= difficulty), int(face == 1))

    def judge(hits, ones):
        botch = ones > hits if edition == "second" else ones and not hits
        return "win" if hits > ones or willpower else "botch" if botch else "failure"

    thrown = pool @ icepool.d10.map(read)
    ours = odds(
        f"classic {pool} diff {difficulty} edition {edition}" + " specialty" * specialty + " willpower" * willpower
    )
    assert ours == oracle.of_die(thrown.map(judge, star=True))
    mean = thrown.map(lambda hits, ones: max(0, hits - ones) + willpower, star=True).mean()
    assert abs(ours.of("successes").mean - mean) < 1e-9


def test_further_dice_come_in_waves_and_cancel_nothing():
    result = roll("classic 3 specialty edition second", dice=[10, 10, 1, 10, 1, 6])
    assert (result.outcome, result.successes) == ("win", 3)
