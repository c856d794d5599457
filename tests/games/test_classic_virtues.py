"""Classic Virtues, Humanity and health levels."""

import pytest

from wodmagic import WodmagicError, encounter, odds
from wodmagic.api.migration import migrated
from wodmagic.api.plain_states import plain
from wodmagic.syntax.files.migration import migrated_cast

LUC = "game v20\npc Luc: vampire, wits 4, Self Control 3, courage 4, conscience 2, humanity 6, willpower 2/5"


@pytest.mark.parametrize(
    ("phrase", "same"),
    [
        ("Luc self-control diff 7", "classic 3 diff 7"),
        ("Luc self control", "classic 3"),
        ("Luc conscience+1", "classic 3"),
        ("Luc humanity", "classic 6"),
        ("Luc willpower", "classic 5"),
        ("Luc frenzy diff 7", "classic 3 diff 7"),
        ("frenzy Luc diff 7", "classic 3 diff 7"),
        ("Luc frenzy -1 willpower", "classic 2 willpower"),
        ("Luc frenzy hunger", "classic 3"),
        ("Luc frenzy terror", "classic 4"),
        ("Luc rotschreck", "classic 4"),
        ("Luc Rötschreck diff 8", "classic 4 diff 8"),
        ("Luc extended frenzy need 5 within 2", "extended classic 3 need 5 within 2"),
        ("Luc diceless courage", "diceless virtue 4"),
        ("Luc wits+courage", "classic 3"),
    ],
)
def test_a_crippled_vampire_keeps_his_virtues(phrase, same):
    assert encounter(f"{LUC}, lethal wounds 6").odds(phrase) == odds(same)


def test_instinct_resists_a_frenzy_and_a_missing_virtue_is_named():
    scene = encounter("game v20\npc Vi: Tzimisce, instincts 2")
    assert scene.odds("Vi frenzy") == odds("classic 2")
    with pytest.raises(WodmagicError, match="Vi has no courage"):
        scene.roll("Vi rotschreck")


def test_humanity_is_a_track():
    scene = encounter(LUC)
    scene.roll("Luc loses 2 humanity")
    assert scene.odds("Luc humanity") == odds("classic 4")
    scene.roll("Luc gains 9 humanity")
    assert scene.cast["Luc"].humanity == 10
    scene.roll("Luc loses 10 humanity")
    assert scene.roll("Luc humanity").outcome == "failure"


@pytest.mark.parametrize(
    ("health", "lost"), [(7, [0, 0, 1, 1, 2, 2, 5]), (8, [0, 0, 0, 1, 1, 2, 2, 5]), (3, [0, 2, 5])]
)
def test_health_levels(health, lost):
    scene = encounter(f"game v20\npc Luc: wits 9, health {health}")
    for dice in lost:
        assert scene.odds("Luc wits") == odds(f"classic {9 - dice}")
        scene.roll("Luc takes 1 lethal")
    assert "Incapacitated" in repr(scene.cast["Luc"])


def test_a_format_1_file_may_have_any_humanity():
    scene = encounter(migrated_cast("game classic\npc Luc: wits 2, humanity 12"))
    assert scene.odds("Luc humanity") == odds("classic 12")


@pytest.mark.parametrize("health", [8, 3, 40])
def test_a_format_1_file_has_seven_levels(health):
    scene = encounter(migrated_cast(f"game classic\npc Luc: health {health}, humanity 6, lethal wounds 5"))
    assert (scene.cast["Luc"].health, scene.cast["Luc"].humanity) == (2, 6)


def test_a_format_1_fight_whose_states_lack_humanity_takes_it_from_the_sheet():
    text = "game classic\npc Luc: humanity 6\nLuc humanity"
    saved = plain(encounter(text).cast["Luc"].state)
    del saved["humanity"]
    stands = migrated({"now": {"states": [saved]}, "newcomers": [], "party": []}, text, "", None)
    assert stands["now"]["states"][0]["humanity"] == 6
