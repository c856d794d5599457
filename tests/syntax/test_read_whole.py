"""A line is read whole or refused, and what is offered in its place loses nothing."""

import random
import re

import pytest

from tests.notebook.conftest import terminal  # noqa: F401 (a fixture)
from wodmagic import WodmagicError, encounter, odds, roll

COTERIE = "pc Mara: vampire, dexterity 3, larceny 2 (Locks), stealth 1, stamina 2\nnpc Guard: physical 4"
HEROES = "game dnd5e\npc Ann: hp 20, ac 14, stealth 5, attack +5 1d8+3"


def refusal(line, asked=odds):
    with pytest.raises(WodmagicError) as refused:
        asked(line)
    return refused.value


def offers(line, asked=odds):
    return [fix.line for fix in refusal(line, asked).fixes]


@pytest.mark.parametrize(
    ("typed", "plain"),
    [
        ("1d20+5 stealth dc 15", "1d20+5 dc 15"),
        ("dnd athletics +5 dc 15", "dnd +5 dc 15"),
        ("8d6 fire damage >= 30", "8d6 >= 30"),
        ("2d6+3 slashing plus 1d6 cold and 1d4 fire damage", "3d6+3+1d4"),
        ("Rocket Science 3 diff 2", "3 diff 2"),
        ("Larcney 2 + Dexterity 3", "5"),
        ("h5 6 diff 3", "6 diff 3"),
        ("w5 rage check", "rage check"),
        ("5d6 full house", "5d6 has a full house"),
        ("2d6 is 7-9", "2d6 is between 7 and 9"),
        ("4d6 has 5-6", "4d6 has a 5 or 6"),
        ("hunger 2 + dex 3 + stealth 3 diff 3", "6 hunger 2 diff 3"),
        ("dnd +15 to hit vs AC 12", "dnd attack +15 ac 12"),
        ("from 1 to 3 diff 1 to 2", "1..3 diff 1..2"),
    ],
)
def test_a_line_is_read_as_it_was_meant(typed, plain):
    assert odds(typed) == odds(plain) and odds(typed).ignored == ()


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("7 diff 3 pick the lock", ["7 diff 3 # pick the lock"]),
        ('7 diff 3 "pick the lock"', ["7 diff 3 # pick the lock"]),
        ("1d20+5 rage", ["1d20+5 # rage"]),
        ("blades 3", ["3d6 # blades", "3 # blades"]),
        ("5 + hungr 2 diff 3", ["5 + hunger 2 diff 3"]),
        ("Mara dex 3 + brawl 2", ["dex 3 + brawl 2"]),
        ("+12 vs DC 20", ["dnd +12 dc 20", "pf2e +12 dc 20"]),
        ("athletics 5 dc 15", ["dnd athletics +5 dc 15", "pf2e athletics +5 dc 15"]),
        ("vampire 6 diff 3", ["classic 6 diff 3", "v5 6 diff 3"]),
        ("2 dice", ["2d6", "v5 2 dice"]),
        ("7 hunger 1-3", ["7 hunger 1..3", "7 hunger 1 -3"]),
        ("1-10 diff 3", ["1..10 diff 3", "1 -10 diff 3"]),
        ("2-6d6", ["2..6d6", "2 - 6d6"]),
        ("1d4+2d6>=7", ["1d4+2d6 >= 7"]),
        ("3d6<=6", ["3d6 <= 6"]),
        ("3#7 diff 2", ["7 diff 2 times 3"]),
        ("1d12+3 or 2d6+3", ["1d12+3; 2d6+3"]),
        ("2d6 + 3 + d8 crit", ["4d6 + 3 + 2d8", "(2d6 + 3 + d8)*2"]),
        ("2d6 times 3", ["2d6"]),
        ("Mara gulps 2", []),
        ("nd6", ["1..6d6"]),
        ("7 + penalty 2 diff 3", ["7 -2 diff 3"]),
        ("7 hunger 2 vs target 3", ["7 hunger 2 diff 3"]),
        ("pool 3-10 diff 3", ["pool 3..10 diff 3", "pool 3 -10 diff 3"]),
        ("dnd +5 dc 15+2", ["dnd +5 dc 17", "dnd +5 dc 15 +2"]),
        ("7 hunger 2-1 diff 3", ["7 hunger 1 diff 3", "7 hunger 2 -1 diff 3"]),
        ("v20 6 diff 6 no specialty", []),
        ("1d20+5+1d4 bless", []),
        ("v20 botch 3 diff 8", ["v20 3 diff 8 is botch"]),
        ("reroll failures 6 dice diff 3", []),
        ("2d6 is 7 8", []),
        ("damage 6", ["6d6 # damage", "6 # damage"]),
        ("Wits 2 + Alertness 2 diff 6", ["v20 Wits 2 + Alertness 2 diff 6", "v5 Wits 2 + Alertness 2 diff 6"]),
        ("yd10 diff 6", []),
        ("dnd exhaustion 2 dc 15", []),
        ("1d20-dex", []),
    ],
)
def test_what_could_be_meant_otherwise_is_refused_with_its_readings(typed, offered):
    assert offers(typed) == offered


@pytest.mark.parametrize(
    ("cast", "typed", "offered"),
    [
        (COTERIE, "Mara gulps 2", []),
        (COTERIE, "Marra 6 diff 3", ["mara 6 diff 3"]),
        (COTERIE, "Mara dex diff 3 larceny", ["Mara dex diff 3 + larceny"]),
        (COTERIE, "Mara dex+larceny diff 3 locks", ["Mara dex+larceny diff 3 specialty"]),
        (COTERIE, "Mara takes 3 slashing", ["Mara takes 3 # slashing"]),
        (COTERIE, "Mara dex+larceny diff 3 with help from Bob", []),
        (HEROES, "Ann gulps 2", []),
    ],
)
def test_a_characters_roll_drops_no_word_either(cast, typed, offered):
    assert offers(typed, encounter(cast).roll) == offered


def test_a_reroll_is_not_taken_for_a_count():
    assert "counts single dice" not in repr(odds("2d6ro<=2+4"))


def test_where_damage_came_from_counts():
    scene = encounter(COTERIE)
    scene.roll("Mara takes 3 from fire")
    assert "[XXX··]" in repr(scene.cast)


ROLLS = ["2d6+3", "1d20+5 dc 15", "7 hunger 2 diff 3", "dnd attack +5 ac 15", "classic 6 diff 7", "4d6 has a 6", "d8"]
SLIPS = (
    "or 2d6+3|and 1d4|plus 3|+ 2d6 fire|then 1d6|x2|twice|three times|is high|has an ace|until done|given luck|crit|"
    "half|banana|with a knife|vs the guard|, 2 attacks|- 1 for cover|for 3 rounds|doubles|reroll 1s|at 5 feet|d6 more"
).split("|")
NO_PART_OF_A_LABEL = re.compile(r"\d|\b(twice|three|half|is|has|until|given|doubles)\b")


def test_an_offered_line_reads_and_keeps_dice_numbers_and_questions_out_of_its_label():
    rng, seen = random.Random(27), 0
    for _ in range(250):
        first, *others = rng.sample(SLIPS, rng.choice([1, 1, 2]))
        typed = " ".join([rng.choice(ROLLS), first, *others])
        try:
            roll(typed, seed=1)
        except WodmagicError as error:
            assert not re.search(r"are \.|takes \.|`\w+ 3`", error.summary), typed
            for fix in error.fixes:
                seen += 1
                assert roll(fix.line, seed=1), typed
                assert not NO_PART_OF_A_LABEL.search(fix.line.partition("#")[2]), (typed, fix.line)
                assert re.findall(r"d\d+", fix.line)[:2] == re.findall(r"d\d+", typed)[:2], (typed, fix.line)
    assert seen > 50


@pytest.mark.parametrize("typed", ["7 dadas 2", "7 diff 3 rabid", "1d20 critic", "7 vent 2", "7 dificultat 3"])
def test_no_spanish_word_is_offered_for_a_latin_one(typed):
    assert refusal(typed).meant in ("", "difficulty", "diff")


@pytest.mark.parametrize(("entry", "is_gear"), [("brave", False), ("katana", True), ("stength", False)])
def test_only_gear_gets_the_list_of_weapons(entry, is_gear):
    assert ("shotgun" in str(refusal(f"pc Mara: wits 2, {entry}", encounter))) == is_gear


def test_a_trait_in_quotes_may_have_an_entrys_name():
    assert "takes no number" in str(refusal(f"{HEROES}, evasion 3", encounter))
    scene = encounter(f'{HEROES}, "evasion" 3')
    assert encounter(scene.cast.text).odds("Ann evasion dc 10") == odds("dnd +3 dc 10")


# The notebook's game


@pytest.mark.parametrize(
    ("game", "typed", "meant"),
    [
        ("pf2e", "+12 vs DC 20", "pf2e +12 dc 20"),
        ("Pathfinder", "strike +9 vs AC 18", "pf2e +9 ac 18"),
        ("pf2e", "at least one 6 in 4d6", "4d6 has a 6"),
        ("pf2e", "7 hunger 2 diff 3", "7 hunger 2 diff 3"),
        ("5e", "stealth +5 dc 15 adv", "dnd +5 dc 15 adv"),
        ("dnd", "attack +5 1d8+3 ac 14", "dnd attack +5 1d8+3 ac 14"),
        ("w20", "6 diff 8", "classic 6 diff 8"),
        ("v20", "extended 6 need 10", "extended classic 6 need 10"),
        ("v20", "v5 6 diff 3", "6 diff 3"),
        ("cofd", "6 rote", "cofd 6 rote"),
        ("v5", "3 dice", "3"),
    ],
)
def test_a_bare_roll_is_the_notebooks_games(terminal, game, typed, meant):  # noqa: F811
    terminal.run(f"%config WodMagics.game = {game}")
    assert terminal(f"%odds {typed}") == odds(meant)


@pytest.mark.parametrize(("game", "typed"), [("v20", "7 diff 12"), ("cofd", "6 diff 3"), ("v20", "blades 3")])
def test_what_the_notebooks_game_cannot_read_is_no_other_games_roll(terminal, game, typed):  # noqa: F811
    terminal(f"%config WodMagics.game = {game!r}")
    terminal.run(f"%odds {typed}")
    assert not terminal.result.success


def test_a_cast_is_of_the_notebooks_game_and_an_unknown_game_is_refused(terminal, caplog):  # noqa: F811
    terminal("%config WodMagics.game = 'pf2e'")
    terminal.run("%config WodMagics.game = 'pathfindr'")
    assert "Did you mean `pathfinder`?" in caplog.text
    assert terminal("%%cast\nKesh: hp 20, ac 18").text.startswith("game pf2e")


def test_a_d20_cast_says_the_game_of_a_bare_check_and_leaves_a_pool_a_pool():
    scene = encounter(HEROES)
    assert scene.odds("+5 dc 8") == scene.odds("Ann stealth dc 8") == odds("dnd +5 dc 8")
    assert scene.odds("7 diff 3") == odds("7 diff 3")
