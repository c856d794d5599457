"""A fight whose PCs are played at the table."""

import pytest

from tests.notebook.clicks import buttons, click, latest, press

FIGHT = """%%encounter
game dnd5e
trials 1
seed 1
pc Ann: hp 30, ac 14, saves dex +2, slots 2
  free action Jab: deals 1
  bonus action Zap: deals 2
  action Sword: attack +5 4
  action Blast: deals 6, targets 2, slot 1
  action Mend: heal 5, uses 1
pc Bo: hp 8/20, ac 10, attack +50 3
npc Orc x2: hp 15, ac 13, attack +50 2"""
TOTALS = {"total 0": "20", "total 1": "15", "total 2": "10", "total 3": "5"}
FINDERS = """%%encounter
game pf2e
trials 1
pc Kesh: hp 10, ac 15, attack +7 1, hero 1, wounded 3
pc Lem: hp 10, ac 15
  action Strike: attack +20 1
npc Bear x2: hp 60, ac 14, attack -50 1"""


def begun(notebook, cell=FIGHT):
    notebook(cell)
    view = latest("EncounterView")
    press(view, "Roll initiative", **TOTALS)
    return view


def health(view):
    return [each.health for each in view.play.cast.values()]


def order(view):
    return [view.play.scene.members[who].name for who in view.play.now().pause.turns.order]


def up_next(view):
    return view.play.scene.members[view.play.up_next()].name


def aim(view, who, *targets):
    click(view.panel, *(f"target {who} {each}" for each in targets))


def test_typed_initiative_is_not_rolled_and_is_shown(notebook):
    notebook(FIGHT)
    view = latest("EncounterView")
    said = press(view, "Roll initiative", **{"total 1": "25", "total 0": "-1"})
    assert "Initiative: Bo 25" in said and "Ann -1" in said and len(view.play.moment.reports[0].dice) == 2
    press(view, "Undo")
    assert not view.play.moments()
    assert "such as 17" in press(view, "Roll initiative", **{"total 0": "high"}) and not view.play.moments()


@pytest.mark.parametrize(
    ("turns", "who", "total", "after", "following", "round"),
    [
        (0, 3, 30, ["Orc 2", "Ann", "Bo", "Orc 1"], "Orc 2", 1),
        (1, 3, 17, ["Ann", "Orc 2", "Bo", "Orc 1"], "Orc 2", 1),
        (2, 3, 30, ["Orc 2", "Ann", "Bo", "Orc 1"], "Orc 1", 1),
        (1, 0, 1, ["Bo", "Orc 1", "Orc 2", "Ann"], "Bo", 1),
        (4, 0, 12, ["Bo", "Ann", "Orc 1", "Orc 2"], "Bo", 2),
    ],
)
def test_initiative_is_corrected(notebook, turns, who, total, after, following, round):
    view = begun(notebook)
    press(view, *["End turn"] * turns)
    press(view, "Set", **{f"total {who}": str(total)})
    assert (order(view), up_next(view)) == (after, following)
    press(view, "End turn")
    assert view.play.now().pause.round == round


def test_end_turn_plays_nothing_but_the_upkeep(notebook):
    view = begun(notebook)
    click(view.panel, "takes 2", amount="7")
    assert "Ann's turn ends" in press(view, "End turn") and health(view) == [30, 8, 8, 15]
    click(view.panel, "takes 1", amount="8")
    assert "Bo makes a death save" in press(view, "End turn", faces="5")
    assert view.play.cast["Bo"].state.body.failures == 1


def test_a_natural_20_on_a_death_save_leaves_the_turn_to_play(notebook):
    view = begun(notebook)
    click(view.panel, "takes 0", amount="30")
    assert "Ann is up, and has this turn" in press(view, "End turn", faces="20") and up_next(view) == "Ann"
    assert "Ann's turn ends" in press(view, "End turn") and up_next(view) == "Bo"


def test_every_turn_of_one_press_is_shown(notebook):
    said = press(begun(notebook), "Next round").partition("Amount")[0]
    assert "Ann uses Jab" in said and "Orc 2" in said.partition("Fight: round")[2].partition("HP")[0]


@pytest.mark.parametrize("amount", ["8 slashing + 3 fire", "17 half", "-5"])
def test_an_amount_that_is_not_understood_is_refused_in_the_words_of_the_screen(notebook, amount):
    view = begun(notebook)
    said = click(view.panel, "takes 0", amount=amount)
    assert health(view)[0] == 30 and ("one kind of damage" in said or "Leave the minus out" in said)


def test_one_switch_makes_end_turn_the_main_button_for_pcs(notebook):
    view = begun(notebook)
    press(view, "Players play their own turns")
    firsts = []
    for _ in range(5):
        act, name = next(iter(buttons(view.panel).items()))
        firsts.append(name)
        click(view.panel, act)
    assert firsts == ["End turn", "End turn", "Next turn", "Next turn", "End turn"]
    assert "It is a player's turn" in press(view, "To the end")
    press(view, "End turn", "To the end")
    assert up_next(view) == "Ann" and health(view)[2:] == [15, 15]


def test_only_the_chosen_actions_are_played_at_the_chosen_targets(notebook):
    view = begun(notebook)
    press(view, "Blast")
    aim(view, 0, 1, 2, 3)
    press(view, "Mend")
    aim(view, 0, 2, 1)
    assert "Blast on Bo, Orc 1 and Orc 2, then Mend on Bo" in press(view)
    press(view, "Next turn")
    assert health(view) == [30, 7, 9, 9] and view.play.cast["Ann"].state.kit.slots == (1,)
    press(view, "Ann")
    assert "Mend" not in buttons(view.panel).values()


def test_an_action_that_would_do_nothing_is_refused_and_costs_nothing(notebook):
    view = begun(notebook)
    assert "Choose its target" in press(view, "Mend", "Next turn") and up_next(view) == "Ann"
    assert "too few slots" in press(view, "Clear", "Blast", "Blast", "Blast", "Next turn")
    assert health(view) == [30, 8, 15, 15] and view.play.cast["Ann"].state.kit.slots == (2,)


def test_later_strikes_take_their_penalty_when_each_is_aimed(notebook):
    view = begun(notebook, FINDERS)
    press(view, "End turn")
    for target in 2, 3:
        press(view, "Strike")
        aim(view, 1, target)
    said = press(view, "Next turn", faces="2 2")
    assert "Bear 1 with Strike (2 + 20" in said and "Bear 2 with Strike (2 + 15" in said


@pytest.mark.parametrize("before_initiative", [True, False])
def test_one_who_flees_is_left_alone_and_stays_gone_in_a_saved_fight(notebook, before_initiative):
    notebook(FIGHT)
    view = latest("EncounterView")
    if not before_initiative:
        press(view, "Roll initiative", **TOTALS)
    assert "has left" in press(view, "Orc 1", "Leaves the fight")
    assert 'role="alert"' not in (press(view, "Forecast from here") and view.panel.html)
    notebook("%encounter save fight.txt")
    notebook("%encounter load fight.txt")
    view = latest("EncounterView")
    assert "Victory" in press(view, "To the end") and health(view)[2:] == [15, 0]
    assert not any(record["phrase"].startswith("Orc 1") for record in view.play.records())


@pytest.mark.parametrize("cell", [FIGHT, "%%encounter\npc Ann: health 5, attack 5\nnpc Orc x2: health 5, attack 5"])
def test_a_fight_ends_when_the_last_foe_flees(notebook, cell):
    notebook(cell)
    view = latest("EncounterView")
    click(view.panel, "next")
    press(view, "Orc 1", "Leaves the fight", "Orc 2", "Leaves the fight", "Forecast from here")
    assert 'role="alert"' not in view.panel.html and "Victory" in click(view.panel, "next")


def test_ac_and_saves_are_shown(notebook):
    said = press(begun(notebook))
    assert "NPC, AC 13" in said and "AC 14 · saves: Dex +2" in said


def test_the_log_says_only_what_happened(notebook):
    view = begun(notebook)
    assert "Bo heals 12: 20 left" in click(view.panel, "heals 1", amount="50")
    click(view.panel, "takes 2", amount="50")
    moves = len(view.play.moments())
    assert "cannot be healed" in click(view.panel, "heals 2", amount="5") and len(view.play.moments()) == moves
    assert "not understood" in click(view.panel, "takes 0", amount="5 # twice")


def test_a_lower_condition_is_told_as_it_is(notebook):
    view = begun(notebook, FINDERS + "\n  action Roar: deals 1, frightened 1")
    assert "Kesh is now frightened 1" in press(view, "Kesh", "frightened 2", "frightened 1")
    assert "Frightened ends" in press(view, "frightened 1")
    press(view, "End turn", "End turn", "Kesh", "frightened 2", "Bear 1", "Roar")
    aim(view, 2, 0)
    assert "Kesh takes 1 and is still frightened 2" in press(view, "Next turn")


def test_hero_points_are_spent_before_initiative_too(notebook):
    scene = notebook(FINDERS)
    click(latest("EncounterView").panel, "takes 0", amount="10")
    assert scene.cast["Kesh"].state.body.status == "stable"


@pytest.mark.parametrize(
    ("turns", "after", "following"),
    [(0, ["Lem", "Kesh", "Bear 1", "Bear 2"], "Kesh"), (3, ["Kesh", "Bear 1", "Lem", "Bear 2"], "Bear 2")],
)
@pytest.mark.parametrize("by_hand", [True, False])
def test_the_fallen_move_to_just_before_the_marked_turn(notebook, turns, after, following, by_hand):
    view = begun(notebook, FINDERS)
    press(view, *["End turn"] * turns)
    click(view.panel, "takes 1", amount="10") if by_hand else notebook("%roll Lem takes 10")
    assert (order(view), up_next(view)) == (after, following)


def test_the_tuned_fight_is_played_and_undo_goes_back(notebook):
    view = begun(notebook)
    view.forecast.sliders.dials["foes"].value = 3
    press(view.forecast, "Play this fight")
    assert "Orc 3" in press(view) and notebook("%roll Orc 3 takes 1") and health(view)[-1] == 14
    assert "Orc 3" not in press(view, "Undo") and up_next(view) == "Ann"
