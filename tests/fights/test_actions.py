"""Each rule of action lines, from chosen faces. Al always wins initiative: the first two faces are theirs."""

import dataclasses
import random
import re
from fractions import Fraction

import pytest

from tests.fights.casts import TIMINGS, cast, effects, filled, reads
from tests.slow import few
from wodmagic import WodmagicError, encounter
from wodmagic.core.characters.game import GAMES
from wodmagic.games.d20.rules.actions import DAMAGE_TYPES, OPTIONS

PASSIVE = "  action Wait: deals 0"


def story(text, dice):
    return [record["phrase"] for record in encounter(text).play(dice=dice).records()]


def duel(game, al, bo, dice, rounds=1):
    """`al` and `bo` are entries, then action lines, split by `|`."""
    lines = [f"game {game}"]
    for head, sheet in ("pc Al", al), ("npc Bo", bo):
        entries, *actions = sheet.split("|")
        lines += [f"{head}: hp 50, ac 15, {entries}", *([f"  {action}" for action in actions] or [PASSIVE])]
    said = story("\n".join([*lines, f"fight within {rounds}"]), [20, 1, *dice])[1:]
    return [line for line in said if not re.search("Wait|takes 0$", line) or " save" in line]


def inflicting(condition):
    return f"|free action Hex: deals 0, then {condition}, uses 1"


SWORD, BOW = "|action Sword: attack +5 1d8", "|action Bow: attack +5 1d8, ranged"


def test_an_attack_is_told_with_its_dice_bonus_total_and_ac():
    text = "game dnd5e\npc Al: hp 9, ac 9\n action Bite: attack +7 1d10+4 piercing + 2d6 poison\nnpc Bo: hp 30, ac 15"
    record = (
        encounter(f"{text}, resists poison\n{PASSIVE}\nfight within 1").play(dice=[20, 1, 12, 5, 3, 4]).records()[1]
    )
    assert record["phrase"] == "Al hits Bo with Bite (12 + 7 = 19 against AC 15) for 12: 18 left"
    assert record["faces"] == "12 5 3 4"


@pytest.mark.parametrize(
    ("condition", "weapon", "faces", "natural"),
    [
        *[(name, SWORD, [4, 8], 8) for name in ("blinded", "restrained", "prone", "stunned", "paralyzed")],
        ("prone", BOW, [8, 4], 4),
        *[(name, SWORD, [4], 4) for name in ("poisoned", "frightened", "incapacitated")],
    ],
)
def test_dnd_attacks_on_a_condition(condition, weapon, faces, natural):
    assert f"({natural} + 5" in " ".join(duel("dnd5e", inflicting(condition) + weapon, "", faces))


@pytest.mark.parametrize("condition", ["poisoned", "frightened", "blinded", "restrained"])
def test_dnd_attacks_under_a_condition_have_disadvantage(condition):
    assert duel("dnd5e", inflicting(condition) + "|" + PASSIVE, SWORD, [19, 3])[-1].startswith(
        "Bo misses Al with Sword (3 "
    )


@pytest.mark.parametrize("condition", ["incapacitated", "stunned", "paralyzed"])
def test_the_incapacitated_neither_act_nor_react(condition):
    said = duel(
        "dnd5e",
        inflicting(condition) + "|action Zap: attack +5 6, ranged, advantage",
        "|reaction Duck: halve" + SWORD,
        [15, 15],
    )
    assert said[-2:] == ["Al hits Bo with Zap (15 + 5 = 20 against AC 15) for 6: 44 left", "Bo cannot act"]


def test_hits_on_the_paralyzed_are_critical_from_close_by():
    assert (
        "critically hits Bo with Sword (12 + 5 = 17 against AC 15) for 7"
        in duel("dnd5e", inflicting("paralyzed") + SWORD, "", [12, 1, 3, 4])[-2]
    )


@pytest.mark.parametrize(
    ("condition", "faces", "said"), [("stunned", [], "fails the dex save and"), ("restrained", [20, 2], "(2 + 0")]
)
def test_dnd_dexterity_saves_under_a_condition(condition, faces, said):
    assert said in " ".join(duel("dnd5e", inflicting(condition) + "|action Burn: save dex dc 5 4 fire", "", faces))


def test_prone_ends_as_a_dnd_turn_begins_and_durations_as_it_ends():
    said = duel("dnd5e", inflicting("prone poisoned, for 2 rounds") + "|" + PASSIVE, SWORD, [3, 3, 3, 3, 3], rounds=3)
    assert [line.split(" with")[0] for line in said[2:]] == [
        "Prone ends for Bo",
        *["Bo misses Al"] * 2,
        "Poisoned ends for Bo",
        "Bo misses Al",
    ]


def test_concentration_is_tested_by_damage_and_ends_what_it_gave():
    al = "saves con +2|bonus action Ward: gives ac +2, self, concentration, uses 1|" + PASSIVE
    said = duel("dnd5e", al, "|action Zap: deals 30", [12])
    assert said[-2:] == ["Al loses concentration (12 + 2 = 14 against DC 15)", "Ward ends for Al"]


def test_concentration_is_free_once_nothing_that_it_gave_is_left():
    al = "|action Hold: save wis dc 15 poisoned, save ends, concentration|action Ward: gives ac +1, self, concentration"
    said = " ".join(duel("dnd5e", al, "", [2, 2, 19, 19], rounds=3))
    assert (said.count("Al uses Hold"), said.count("no usable action"), said.count("Ward")) == (2, 1, 0)


def test_a_reactions_ac_without_a_duration_meets_one_attack_and_comes_once_a_round():
    said = duel("dnd5e", "|action Twice: Jab x2|action Jab: attack +5 3", "|reaction Parry: ac +2|" + PASSIVE, [10, 10])
    assert said[1].endswith("turned by Parry") and said[2].endswith("against AC 15) for 3: 47 left")


def test_legendary_resistance_is_kept_for_conditions_that_it_fears():
    al = "|free action A: save con dc 30 2 cold poisoned|free action B: save con dc 30 2 cold prone|" + PASSIVE
    said = duel("dnd5e", al, "immune poisoned, legendary resistance 1", [5, 5])
    assert (
        "takes 2" in said[1] and "legendary resistance" in said[3] and said[4] == "Bo passes the con save and takes 0"
    )


@pytest.mark.parametrize(
    ("condition", "faces", "mine", "theirs"),
    [
        ("frightened 2", [2] * 6, "against AC 13", "(2 + 3 = 5"),
        ("off-guard prone", [2] * 5, "against AC 13", "(2 + 5 = 7"),
        ("slowed 2", [2] * 4, "against AC 15", "(2 + 5 = 7"),
        ("paralyzed", [2] * 3, "against AC 13", "Bo cannot act"),
    ],
)
def test_pathfinder_conditions_change_rolls_and_the_number_of_actions(condition, faces, mine, theirs):
    said = duel("pf2e", inflicting(condition) + SWORD, SWORD, faces)
    assert mine in said[2] and any(theirs in line for line in said[5:])


def test_a_critically_failed_save_adds_to_a_value_and_doubles_only_basic_damage():
    al = (
        "|free action A: save will dc 25 4 mental frightened 1|free action B: save will dc 25 4 mental, basic|"
        + PASSIVE
    )
    said = duel("pf2e", al, "", [2, 2])
    assert "takes 4 and is now frightened 2" in said[1] and "(2 − 2 = 0 against DC 25) and takes 8" in said[3]


def test_persistent_damage_of_two_types_runs_side_by_side_until_a_15():
    al = inflicting("persistent 3 fire, persistent 2 acid") + "|" + PASSIVE
    said = duel("pf2e", al, "weak fire 1", [15, 14, 14], rounds=2)
    assert [line for line in said if "from persistent" in line] == [
        "Bo takes 2 from persistent acid damage: 48 left",
        "Bo takes 4 from persistent fire damage: 44 left",
        "Bo takes 4 from persistent fire damage: 40 left",
    ]


def test_a_lower_value_does_not_replace_a_higher():
    al = inflicting("slowed 2") + "|free action Less: deals 0, then slowed 1|" + PASSIVE
    assert len([line for line in duel("pf2e", al, SWORD, [2]) if "Sword" in line]) == 1


RESTING = """pc Al: hp 4/30, ac 9, temp hp 3, slots 1{more}
  action Zap: deals 9, slot 1
  free action Go: deals 1, uses 1 per rest"""


@pytest.mark.parametrize(
    ("game", "more", "rest", "dice", "shown"),
    [
        ("dnd5e", ", hit dice 3d8+2", "short", [8, 5], "HP 21/30  Temporary 3/3  Slots 1 ○  Go ●  Hit dice ●○○"),
        ("dnd5e", ", hit dice 3d8+2", "long", [], "HP 30/30  Slots 1 ●  Go ●\n"),
        ("pf2e", ", wounded 2", "short", [], "HP 30/30  Temporary 3/3  Slots 1 ○  Go ●\n"),
        ("pf2e", ", wounded 2, doomed 1", "long", [], "HP 30/30  Doomed ●  Slots 1 ●  Go ●\n"),
    ],
)
def test_rests(game, more, rest, dice, shown):
    text = f"game {game}\n{RESTING.format(more=more)}\nnpc Bo: hp 10, ac 9, attack +0 1\nfight\n{rest} rest"
    play = encounter(text).play(dice=[20, 1, *dice])
    assert shown in repr(play.cast) and play.cast["Bo"].dead


@pytest.mark.parametrize(
    ("tactic", "down"),
    [("weakest", (0, 1, 1)), ("first", (1, 1, 0)), ("random", (Fraction(2, 3),) * 3)],
)
def test_an_area_picks_in_the_order_of_the_tactic(tactic, down):
    foes = "".join(f"npc {name}: hp {hp}, ac 9\n{PASSIVE}\n" for name, hp in (("Bo", 9), ("Cy", 5), ("Di", 7)))
    text = f"game dnd5e\npc Al: hp 9, ac 9\n  action Boom: deals 9, targets 2\n{foes}fight within 1 target {tactic}"
    forecast = encounter(text).forecast()
    assert forecast.exact and tuple(forecast.down[name] for name in ("Bo", "Cy", "Di")) == down


def test_healing_reaches_those_at_0_first_and_then_the_most_hurt():
    cast = "pc Al: hp 9/20, ac 9\n  action Mend: heal 3, when hurt, targets 2\n"
    cast += "".join(f"pc {name}: hp {hp}/20, ac 9\n{PASSIVE}\n" for name, hp in (("Bo", 4), ("Cy", 0), ("Di", 11)))
    play = encounter(f"game dnd5e\n{cast}npc Ed: hp 9, ac 9\n{PASSIVE}\nfight within 1").play(seed=1)
    assert [play.cast[name].health for name in ("Al", "Bo", "Cy", "Di")] == [9, 7, 3, 11]


@pytest.mark.parametrize(
    ("game", "line", "words"),
    [
        ("dnd5e", "action Bite: atack +4 1d6", "Did you mean `attack`"),
        ("dnd5e", "action Bite: attack +4 1d6 pierceing", "Did you mean `piercing`"),
        ("dnd5e", "action Bite: attack +4 1d6, rechrge 5", "Did you mean `recharge`"),
        ("dnd5e", "action Bite: 1d6+2", "neither an effect"),
        ("dnd5e", "action Bite: attack 1d6", "a bonus and then"),
        ("dnd5e", "action Bite: save con 13 poisoned", "needs its DC"),
        ("dnd5e", "action Bite: save con dc 13 dizzy", "no condition.*`poisoned`"),
        ("dnd5e", "action All: Claw, Bight", "`Bight` is no action"),
        ("dnd5e", "action All: Claw, All", "lists itself"),
        ("dnd5e", "action All: Claw x41", "1 to 40"),
        ("dnd5e", "action All: Claw x30, Claw x30", "more than 40"),
        ("dnd5e", "action Zap: deals 3, slot 2", "slot of level 2.*`slots 1 1`"),
        ("dnd5e", "action Zap: save dex dc 13 2d6, basic", "Pathfinder 2e word.*`half`"),
        ("dnd5e", "action Zap: save reflex dc 13 2d6", "Pathfinder 2e word.*`dex`"),
        ("dnd5e", "action Zap: deals 3, 2 actions", "Pathfinder 2e word"),
        ("dnd5e", "action Zap: attack +4 1d6, then off-guard", "Pathfinder 2e word"),
        ("dnd5e", "action Zap: attack +4 1d6, then frightened 2", "no value"),
        ("pf2e", "bonus action Zap: deals 3", "D&D 5e word"),
        ("pf2e", "action Zap: save will dc 13 stunned", "D&D 5e word"),
        ("dnd5e", "action Zap: attack +4 1d6, half", "nothing to act on"),
        ("dnd5e", "action Zap: attack +4 1d6, then prone, save ends", "needs a `save`"),
        ("dnd5e", "action Zap: deals 3, for 2 rounds", "Only a condition"),
        ("dnd5e", "action Zap: deals 3, self", "does not go with"),
        ("dnd5e", "action Zap: deals 3, uses 1, uses 2", "twice"),
        ("dnd5e", "action Zap: halve", "Only a reaction"),
        ("dnd5e", "reaction Zap: deals 3", "meets a hit"),
        ("dnd5e", "action claw: deals 3", "earlier action"),
    ],
)
def test_a_bad_action_line_is_refused_with_its_line_and_its_mend(game, line, words):
    with pytest.raises(WodmagicError, match=f"^Line 4: .*{words}"):
        encounter(f"game {game}\npc Al: hp 9, ac 9, slots 1\n  action Claw: attack +1 1\n  {line}\nnpc Bo: hp 9, ac 9")


def test_lists_that_hold_each_other_and_turns_that_are_too_long():
    sheet = "game dnd5e\npc Al: hp 9, ac 9\n  action C: deals 1\n"
    with pytest.raises(WodmagicError, match="Line 4: `A` lists itself"):
        encounter(sheet + "  action A: B\n  action B: A")
    with pytest.raises(WodmagicError, match="more than 40 actions"):
        encounter(sheet + "  free action A: C x30\n  free action B: C x30")
    with pytest.raises(WodmagicError, match="Line 5: An action line follows"):
        encounter(sheet + "Al takes 1\naction D: deals 1")


def test_a_free_trait_may_be_named_like_an_entry():
    scene = encounter('game dnd5e\npc Al: hp 9, "evasion" 3, hp regen 1\nReaction time: Al dnd +evasion dc 10')
    assert scene.forecast().steps["Reaction time"].chance == Fraction(14, 20)


@pytest.mark.parametrize("seed", few(range(20), 6))
def test_a_sheet_is_written_back_as_it_reads(seed):
    scene = encounter(cast(seed))
    changed = scene.what_if(who="Cy", foes=1)
    assert changed.play(seed=3).records() == scene.play(seed=3).records()
    assert changed.what_if(who="Cy", foes=1).text == changed.text


@pytest.mark.parametrize("game", ["dnd5e", "pf2e"])
def test_every_action_word_has_an_example_that_is_written_back_whole(game):
    bare = [f"{timing} A: {filled(random.Random(1), game, each)}" for each in effects(game) for timing in set(TIMINGS)]
    bare = [line for line in bare if reads(game, line)]
    grammar, met = GAMES[game].lines, set()
    for line in [*bare, *(f"{line}, {option}" for line in bare for option in OPTIONS.examples())]:
        try:
            action = grammar.read(line, ["Strike"])
        except WodmagicError:
            continue
        assert dataclasses.astuple(grammar.read(grammar.spell(action), ["Strike"])) == dataclasses.astuple(action), line
        met |= {word for word in grammar.words() if re.search(rf"\b{word}\b", line)}
    values = {*grammar.saves, *grammar.conditions, *DAMAGE_TYPES, "heals"}
    assert set(grammar.words()) - values - met == set()


def test_what_if_moves_every_attack_by_as_much():
    text = "game dnd5e\npc Al: hp 9, ac 9, attack +1 1\nnpc Bo: hp 9, ac 9\n"
    text += "  action A: attack +4 1d6\n  action B: attack +2 1"
    assert encounter(text).what_if(attack=6).text.endswith("action A: attack +6 1d6\n  action B: attack +4 1")
