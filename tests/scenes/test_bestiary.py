import pytest

from tests.slow import few
from wodmagic import WodmagicError, encounter
from wodmagic.games.dnd5e.sheet.bestiary import FILE
from wodmagic.games.dnd5e.sheet.features import left_out
from wodmagic.games.dnd5e.sheet.heroes import CLASSES

MONSTERS = [text.splitlines() for text in FILE.read_text("utf-8").strip().split("\n\n")[1:]]


def lines_of(*cast):
    return encounter("\n".join(["game dnd5e", *cast])).cast.text.splitlines()[1:]


def test_every_monster_is_found_by_name_reads_back_and_fights():
    assert len(MONSTERS) == 334
    for head, *lines in MONSTERS:
        name = head.removeprefix("npc ").partition(":")[0]
        scene = encounter(f"game dnd5e\nnpc {name}\npc Ann: hp 30, ac 12, attack +9 4d10 force\nfight within 2", seed=1)
        assert scene.cast.text.splitlines()[1:-1] == [head, *lines]
        assert scene.play().steps["fight"] in ("victory", "defeat", "undecided", "draw")


@pytest.mark.parametrize("name", few(CLASSES, 2))
def test_every_hero_reads_back_loses_no_line_and_fights(name):
    for level in range(1, 21):
        scene = encounter(f"game dnd5e\npc Ann: like {name} {level}\nnpc Orc x2\nfight within 3", seed=level)
        assert encounter(scene.cast.text).cast.text == scene.cast.text
        assert set(scene.cast["Ann"].member.sheet.ignoring) <= set(left_out(name, level, subclass=True))
        assert len(scene.ignored) <= 2 and any("Ann" in record["phrase"] for record in scene.play().records())


def test_known_figures():
    assert lines_of("npc Owlbears x2") == [
        "npc Owlbears x2: hp 59, ac 13, init +1, saves str +5 dex +1 con +3 int -4 wis +1 cha -2, cr 3, adapts",
        "  action Multiattack: Beak, Claws",
        "  action Claws: attack +7 2d8+5 slashing",
        "  action Beak: attack +7 1d10+5 piercing",
    ]
    fighter = lines_of("pc Bruna: like level 5 fighter")
    assert "hp 44" in fighter[0] and "  action Greatsword: attack +7 2d6+4 slashing" in fighter
    assert "slots 4 3 3 3 1" in lines_of("pc Ilse: like wizard 9")[0]


def test_what_is_typed_overrides():
    assert lines_of("npc Grik: like goblin, hp 12")[0].startswith("npc Grik: hp 12, ac 15")
    assert lines_of("npc Owlbear", "  action Beak: attack +9 1d4")[1:] == [
        "  action Multiattack: Beak, Claws",
        "  action Claws: attack +7 2d8+5 slashing",
        "  action Beak: attack +9 1d4",
    ]
    assert len(lines_of("npc Owlbear: attack +2 1d4")) == 1
    assert any("Sacred Flame: save dex dc 19 2d8" in line for line in lines_of("pc Ilse: like cleric 5, spell dc 19"))


def test_a_whole_line_is_not_taken_for_a_monster():
    assert lines_of("npc Troll: hp 7, ac 15, attack +4 1d6") == ["npc Troll: hp 7, ac 15, attack +4 1d6"]
    assert not encounter("game dnd5e\npc Scout: hp 9\nnpc Guard: hp 11").scene.steps


def test_a_spell_needs_only_its_name():
    assert lines_of(
        "pc Ann: hp 9, spell dc 15, slots 4 3 2", "action Fireball", "action Fire Bolt", "action Healing Word, uses 1"
    )[1:] == [
        "  action Fireball: save dex dc 15 8d6 fire, half, targets 4, slot 3",
        "  action Fire Bolt: attack +7 2d10 fire, ranged, spell",
        "  bonus action Healing Word: heal 1d4+4, spell, uses 1",
    ]


@pytest.mark.parametrize(
    ("cast", "words"),
    [
        ("npc Owlbaer", "Did you mean `Owlbear`"),
        ("npc Grik: like gobln", "Did you mean `Goblin`"),
        ("pc Ann: like fighter", "Did you mean `fighter 5`"),
        ("pc Ann: like fighter 21", "levels 1 to 20"),
        ("pc Ann: hp 9, slots 1 1 1\n  action Fireball", "spell dc"),
        ("pc Ann: like wizard 5\n  action Firebal", "Did you mean `Fireball`"),
    ],
)
def test_refusals(cast, words):
    with pytest.raises(WodmagicError, match=words):
        lines_of(cast)


def test_what_is_not_read_is_named_and_survives_copying():
    scene = encounter("game dnd5e\npc Ann: like fighter 5\nnpc Giant Toad")
    assert "Swallow" in scene.ignored[0] and "Swallow" in repr(scene.forecast(trials=200))
    assert encounter(scene.cast.text).ignored == scene.ignored


AMBUSH = "game dnd5e\nseed 1\npc Ann: like fighter 3\npc Bo: like rogue 3\nnpc Goblin x2"


def test_balance_comes_near_the_chance_wanted():
    balanced = encounter(AMBUSH).balance(0.6)
    assert balanced.forecast(trials=20_000).steps["fight"]["victory"] == pytest.approx(0.6, abs=0.06)
    with pytest.raises(WodmagicError, match=r"0\.75"):
        encounter(AMBUSH).balance(75)


def test_what_if_changes_the_partys_level():
    assert (
        encounter(AMBUSH).what_if(level=5, health=9).cast.text
        == encounter(AMBUSH.replace(" 3", " 5") + ": hp 9").cast.text
    )


def test_the_forecast_says_who_deals_the_damage():
    text = "game dnd5e\npc Ann: hp 30, ac 10\n  action Zap: deals 5\n"
    text += "npc Imp: hp 20, ac 10\n  free action Heat: deals 1\n  action Sting: deals 3"
    words = " ".join(repr(encounter(text + "\nfight", seed=1).forecast()).split())
    assert "Ann 20 Zap 100%" in words and "Sting 75%, Heat 25%" in words


@pytest.mark.slow
def test_the_range_over_tactics_is_that_of_the_tactics_themselves():
    text = AMBUSH.replace("x2", "x7") + "\nfight"
    forecast = encounter(text).forecast()
    assert "target random" in repr(forecast)
    others = dict(zip(("weakest", "first", "random"), forecast.reasons.variants["Whom everyone attacks"], strict=True))
    for tactic in "first", "random":
        own = encounter(f"{text} target {tactic}").forecast().any_pc_dead
        assert others[tactic].any_pc_dead == pytest.approx(own, abs=0.04)
