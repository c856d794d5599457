import re
from fractions import Fraction

import pytest

from tests import oracle
from tests.benchmarks.baselines import duel, plain_fight
from tests.slow import few
from wodmagic import WodmagicError, encounter
from wodmagic.scenes import hand
from wodmagic.scenes.cast import Cast
from wodmagic.scenes.play import Playthrough

SMALL = {
    "wod5 one on two": "pc Al: vampire, hunger 2, attack 5, dodge 4, health 3\nnpc Bo x2: attack 3, health 2, weapon 1",
    "wod5 random": """ties actor
        pc Al: werewolf, rage 2, attack 4, health 2, lethal
        npc Bo: attack 2, health 2, aggravated
        npc Cy: hunter, desperation 1, attack 2, health 1
        fight target random within 3""",
    "wod5 two a side": "pc Al x2: attack 3, health 1\nnpc Bo x2: attack 3, health 2\nfight target random within 2",
    "dnd5e healer": """game dnd5e
        pc Al: hp 3, ac 12, init +2, attack +4 1d3, lucky
        pc Bo: hp 4, ac 10, attack +2 2, heal 1d2 uses 1
        npc Cy: hp 6, ac 12, attack +5 1d2+1, ruthless""",
    "dnd5e random": """game dnd5e
        pc Al: hp 6, ac 12, attack +4 1d3, attacks 2
        npc Bo x2: hp 3, ac 11, init +1, attack +3 1d3
        fight Bo vs Al target random within 3""",
    "pf2e hero": """game pf2e
        pc Al: hp 3, ac 14, attack +5 2, hero 1, wounded 1
        pc Bo: hp 3, ac 12, attack +4 1, heal 2, toughness
        npc Cy: hp 5, ac 13, attack +6 2, attacks 2, agile, ruthless
        fight target first within 4""",
    "pf2e duel": "game pf2e\npc Al: hp 9, ac 15, attack +6 1d4, attacks 3\nnpc Bo: hp 9, ac 14, attack +7 1d6",
}
ONE_OF_EACH_GAME = [SMALL["wod5 one on two"], SMALL["dnd5e healer"], SMALL["pf2e duel"]]
LARGE = {
    "wod5": "pc Al x3: vampire, attack 6, health 5\nnpc Bo x4: attack 5, health 5, weapon 1\nfight target random",
    "dnd5e": """game dnd5e
        pc Al x2: hp 12, ac 14, attack +5 1d8+2, heal 1d4 uses 2
        pc Bo: hp 9, ac 12, attack +5 1d6, attacks 2
        npc Cy x3: hp 11, ac 13, attack +4 1d8+1, ruthless""",
    "pf2e": """game pf2e
        pc Al x3: hp 12, ac 16, attack +7 1d8, attacks 2, heal 1d6, hero 1
        npc Cy x3: hp 16, ac 15, attack +8 1d8+1, attacks 2""",
}


def told(text, dice):
    """The sentences, without the working of their rolls."""
    return [re.sub(r" \(.*\)", "", record["phrase"]) for record in encounter(text).play(dice=dice).records()]


@pytest.mark.parametrize("text", few(SMALL.values(), ONE_OF_EACH_GAME), ids=SMALL)
def test_exact_simulated_and_played_fights_agree(text):
    scene = encounter(text, seed=1)
    exact, sampled = scene.forecast_from(scene.scene.beginning(), None, budget=1e8), scene.forecast(trials=40_000)
    plays = [scene.play(seed=seed) for seed in range(300)]
    assert exact.exact and sum(exact.steps["fight"].values()) == 1
    for outcome in "victory", "defeat", "draw", "undecided":
        assert oracle.close(sampled.steps["fight"][outcome], exact.steps["fight"][outcome], 40_000)
        assert oracle.close(
            sum(play.steps["fight"] == outcome for play in plays) / 300, exact.steps["fight"][outcome], 300
        )
    for name in scene.cast:
        assert oracle.close(sampled.dead[name], exact.dead[name], 40_000)
        assert oracle.close(sampled.down[name], exact.down[name], 40_000)
        assert oracle.close(sum(play.cast[name].dead for play in plays) / 300, exact.dead[name], 300)
        assert all(oracle.close(sampled.health[name][left], p, 40_000) for left, p in exact.health[name].items())
    rounds = sampled.steps["fight"].of("rounds")
    assert all(oracle.close(rounds[number], p, 40_000) for number, p in exact.steps["fight"].of("rounds").items())


@pytest.mark.parametrize("text", LARGE.values(), ids=LARGE)
@pytest.mark.slow
def test_large_fights_are_simulated_and_agree_with_play(text):
    scene = encounter(text, seed=1)
    forecast, plays = scene.forecast(), [scene.play(seed=seed) for seed in range(300)]
    assert not forecast.exact and "simulated" in repr(forecast)
    assert oracle.close(
        sum(play.steps["fight"] == "victory" for play in plays) / 300, forecast.steps["fight"].chance, 300
    )
    for name in scene.cast:
        assert oracle.close(sum(play.cast[name].dead for play in plays) / 300, forecast.dead[name], 300)


@pytest.mark.parametrize(
    "text",
    [
        "pc Al: vampire, attack 6, health 7, aggravated\nnpc Bo x4: attack 4, health 6, weapon 2",
        "pc Al x3: vampire, attack 6, health 6\nnpc Bo: vampire, attack 7, health 7, weapon 2",
        "pc Al x4: vampire, attack 6, health 7\nnpc Bo x4: attack 5, health 6\nfight within 1",
    ],
)
def test_a_crowd_with_few_states_is_exact(text):
    scene = encounter(text, seed=1)
    exact, sampled = scene.forecast(), scene.forecast(trials=20_000)
    assert exact.exact
    for name in scene.cast:
        assert all(oracle.close(sampled.health[name][left], p, 20_000) for left, p in exact.health[name].items())


def test_four_against_four_agrees_with_a_plain_loop():
    theirs, ours = plain_fight.run(8000), encounter(plain_fight.ENCOUNTER, seed=1).forecast(trials=100_000)
    assert oracle.close(theirs["victory"], ours.steps["fight"].chance, 8000)
    assert oracle.close(theirs["any_pc_dead"], ours.any_pc_dead, 8000)


def test_a_duel_agrees_exactly_with_icepool():
    text = "ties actor\npc Ana: vampire, attack 7, health 7\nnpc Brute: vampire, attack 5, health 7, aggravated"
    ours, theirs = encounter(text).forecast().steps["fight"], duel.claws()
    assert ours == {"victory": theirs["A wins"], "defeat": theirs["B wins"], "draw": theirs["both out"]}


@pytest.mark.slow
def test_lengths_that_had_to_be_simulated_say_so_in_an_exact_forecast():
    forecast = encounter("pc Al: vampire, attack 6, health 6\nnpc Bo x3: attack 4, health 4", seed=1).forecast()
    assert forecast.exact and repr(forecast).count("(simulated)") == 1


@pytest.mark.slow
def test_a_length_too_large_to_solve_comes_as_an_estimate():
    scene = encounter("pc Al x2: vampire, attack 6, health 6\nnpc Bo x3: attack 4, health 5", seed=1)
    forecast = scene.forecast()
    rounds = forecast.steps["fight"].of("rounds")
    assert forecast.exact and not rounds.exact
    assert rounds.mean == pytest.approx(scene.forecast(trials=30_000).steps["fight"].of("rounds").mean, rel=0.03)


def test_a_fight_can_be_forecast_with_everyone_down():
    scene = encounter("pc Al: attack 2, health 1, aggravated damage 1\nnpc Bo: attack 2, health 1, aggravated damage 1")
    assert scene.forecast().steps["fight"] == {"skipped": 1}


def test_a_stalemate_is_undecided():
    scene = encounter("game dnd5e\npc Al: hp 5, ac 10, attack +1 0\nnpc Bo: hp 5, ac 10, attack +1 0")
    assert scene.forecast().steps["fight"] == scene.forecast(trials=5).steps["fight"] == {"undecided": 1}
    assert scene.play().records()[-1]["label"] == "fight, round 1000"


def test_mutual_contests_come_first_and_each_costs_a_dodge_die():
    text = (
        "pc Al: vampire, attack 2, dexterity 2, athletics 1, health 9\nnpc Bo x3: "
        "attack 1, weapon 2, health 5\nfight within 1"
    )
    assert told(text, [6, 6, 1, 6, 1, 1, 6, 6]) == [
        "Al and Bo 1 clash, 2 to 0: Bo 1 marks 1 superficial",
        "Bo 2 attacks, Al dodges, 1 to 0: Al marks 2 superficial",
        "Bo 3 attacks, Al dodges, 1 to 1: nobody is hurt",
    ]


def test_damage_lands_together_and_ties_can_hit_both():
    text = "ties actor\npc Al: attack 1, health 1, lethal\nnpc Bo: attack 1, health 1, aggravated"
    play = encounter(text).play(dice=[2, 3])
    assert (play.steps["fight"], play.cast["Al"].dead, play.cast["Bo"].dead) == ("draw", True, True)


@pytest.mark.parametrize(
    ("kind", "marks"), [("mortal", "3 aggravated"), ("hunter", "3 aggravated"), ("vampire", "2 superficial")]
)
def test_lethal_weapons(kind, marks):
    text = f"pc Al: attack 1, health 5, weapon 2, lethal\nnpc Bo: {kind}, attack 1, health 5\nfight within 1"
    assert told(text, [6, 1])[0].endswith(marks)


@pytest.mark.parametrize(
    ("who", "outcome"), [("npc Bo:", "victory"), ("pc Bo:", "undecided"), ("npc Bo: vampire,", "undecided")]
)
def test_only_a_mortal_npc_is_out_with_a_full_track(who, outcome):
    text = f"pc Al: attack 1, health 5\n{who} attack 1, health 1\nfight Al vs Bo within 1"
    assert encounter(text).play(dice=[6, 1]).steps["fight"] == outcome


def test_attacks_aim_at_damage_and_wounds_carry_into_the_fight():
    text = "pc Al: werewolf, rage 2, attack 4, health 1\nnpc Bo: attack 1, health 9\nAl takes 1\nfight within 1"
    assert told(text, [1, 2, 1])[1] == "Al and Bo clash, 4 to 0: Bo marks 2 superficial"


@pytest.mark.parametrize(("game", "order"), [("dnd5e", "Cy 10, Al 9, Bo 9"), ("pf2e", "Cy 10, Bo 9, Al 9")])
def test_initiative_ties(game, order):
    text = (
        f"game {game}\nnpc Bo: hp 1, ac 30, attack +0 1\npc Al: hp 1, ac 30, attack +0 1\nnpc Cy: "
        "hp 1, ac 30, init +1, attack +0 1\nfight within 1"
    )
    assert told(text, [9, 9, 9, 2, 2, 2])[0] == f"Initiative: {order}"


def test_5e_criticals_the_ruthless_and_a_natural_20():
    text = """game dnd5e
    pc Al: hp 9, ac 10, attack +0 1d4
    pc Bo: hp 20, ac 10, attack +30 1
    npc Cy: hp 3, ac 10, attack +0 1d4+1, attacks 2, ruthless"""
    assert told(text, [3, 2, 20, 20, 4, 4, 2, 12, 1, 1, 20, 10, 2, 1, 2, 2, 15, 1])[1:] == [
        "Cy critically hits Al for 9: dying",
        "Cy critically hits Al for 3: dying",
        "Al makes a death save: revived",
        "Al hits Cy for 2: 1 left",
        "Bo misses Cy",
        "Cy misses Al",
        "Cy misses Al",
        "Al hits Cy for 1: dead",
    ]


def test_a_healer_spends_the_turn_and_the_winners_dying_are_stabilised():
    text = """game dnd5e
    pc Al: hp 4, ac 10, attack +0 1
    pc Bo: hp 20, ac 10, attack +0 9, heal 2 uses 1
    npc Cy: hp 3, ac 10, attack +0 4"""
    dice = [1, 10, 20, 15, 2, 15, 15]
    play = encounter(text).play(dice=dice)
    assert told(text, dice)[2:] == [
        "Bo heals Al for 2",
        "Al misses Cy",
        "Cy hits Al for 4: dying",
        "Bo hits Cy for 9: dead",
        "The fight is won, and Al is stabilised",
    ]
    assert "Al (PC · stable)" in repr(play.cast)


def test_pathfinder_penalties_and_the_move_in_initiative():
    text = """game pf2e
    pc Al: hp 3, ac 15, attack +0 1
    pc Bo: hp 30, ac 15, attack +0 1
    npc Cy: hp 9, ac 30, attack +5 1d4, attacks 3
    fight within 2"""
    assert told(text, [10, 5, 20, 10, 3, 14, 19, 2, 15, 2, 15, 1, 2, 2])[1:] == [
        "Cy hits Al for 3: dying",
        "Cy misses Bo",
        "Cy misses Bo",
        "Bo misses Cy",
        "Al makes a recovery check: stable",
        "Cy misses Bo",
        "Cy hits Bo for 1: 29 left",
        "Cy misses Bo",
        "Bo misses Cy",
    ]


def test_hero_points_stop_death_without_a_new_wound():
    text = "game pf2e\npc Al: hp 4, ac 10, attack +0 1, hero 2\nnpc Cy: hp 9, ac 30, attack +0 1d4"
    play = encounter(text).play(dice=[1, 20, 20, 2, 1])
    assert play.steps["fight"] == "defeat" and repr(play.cast).strip().startswith("Al (PC · stable)  HP 0/4\n")


def begun(text, dice=None):
    scene = encounter(text).scene
    return Playthrough(scene, Cast(scene.members, scene.options), 3, dice)


def test_stepping_with_undo_gives_the_same_fight_as_playing():
    play = begun(LARGE["pf2e"])
    while play.step:
        play.next_round()
        play.take_back()
        play.next()
    assert play.records() == encounter(LARGE["pf2e"]).play(seed=3).records()


def test_willpower_changes_a_round_even_the_last():
    play = begun("pc Al: attack 2, health 1, willpower 2\nnpc Bo: attack 1, health 1, aggravated", [1, 2, 6, 7, 8])
    play.next()
    assert play.steps["fight"] == "defeat"
    with pytest.raises(WodmagicError):
        play.spend(0, [2])
    play.spend(0, [0, 1])
    assert (play.steps["fight"], play.cast["Al"].willpower, play.cast["Al"].health) == ("victory", 1, 1)
    with pytest.raises(WodmagicError):
        play.spend(0, [0])
    play.take_back()
    assert (play.steps["fight"], play.cast["Al"].willpower) == ("defeat", 2)


def test_a_chosen_target_holds_in_play_and_in_the_forecast_from_there():
    text = "pc Al: attack 1, health 9\nnpc Bo: attack 1, health 1\nnpc Cy: attack 1, health 1\nfight within 1"
    play, scene = begun(text), encounter(text, seed=1)
    hand.aim(play, 0, 2)
    for trials in None, 4000:
        forecast = scene.forecast_from(play.now(), trials)
        assert forecast.down["Bo"] == 0 and oracle.close(forecast.down["Cy"], Fraction(1, 4), 4000)
    play.next()
    assert play.records()[1]["phrase"].startswith("Al and Cy clash")


def test_the_forecast_from_the_middle_of_a_d20_fight():
    play, scene = begun(SMALL["pf2e duel"]), encounter(SMALL["pf2e duel"], seed=1)
    play.next(), play.next()
    exact, sampled = scene.forecast_from(play.now(), None), scene.forecast_from(play.now(), 20_000)
    assert exact.steps["fight"] != scene.forecast().steps["fight"]
    assert oracle.close(sampled.steps["fight"].chance, exact.steps["fight"].chance, 20_000)


def test_what_if_rewrites_one_line():
    scene = encounter(
        "game dnd5e # keep me\npc Al: hp 9, ac 12, attack +4 1d6\nnpc Bo: hp 5, ac 11,\n  attack +2 1d4+1\n", seed=1
    )
    changed = scene.what_if(foes=3, attack=-1, health=7)
    assert (
        changed.text
        == "game dnd5e # keep me\npc Al: hp 9, ac 12, attack +4 1d6\nnpc Bo x3: hp 7, ac 11, attack -1 1d4+1"
    )
    defeats = [row["defeat"] for row in scene.danger(4).records()]
    assert len(defeats) == 4 and defeats == sorted(defeats)
