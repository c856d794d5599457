"""With players at the table, their dice and their choices are asked for."""

import pytest

from tests.notebook.clicks import buttons, click, latest, press

SWITCH = "Players play their own turns"
DND = """%%encounter
game dnd5e
trials 1
seed 1
pc Ash: hp 20, ac 14, slots 3, saves con +1, attack +4 1d6
  reaction Shield: ac +5 for 1 round, slot 1
pc Ilse: hp 30, ac 10, slots 2, saves con +2
  action Bless: gives attacks +1d4 saves +1d4, targets 2, slot 1, concentration
  action Mace: attack +4 1d6+2
npc Bugbear: hp 60, ac 12, attack +4 1d8"""
FOE_FIRST = {"total 0": "10", "total 1": "5", "total 2": "20"}
PATHFINDER = """%%encounter
game pf2e
trials 1
pc Kesh: hp 10, ac 15, attack +7 1, hero 1, wounded 3
npc Bear: hp 60, ac 14, attack -50 1"""
VAMPIRE = """%%encounter
trials 1
seed 2
pc Mara: vampire, health 8, willpower 5, hunger 1, attack 4, dodge 3, Potence 2 (Prowess), strength 3, all out
npc Guard: health 9, attack 2"""
CLASSIC = """%%encounter
game v20
trials 1
pc Vic: vampire, strength 2, dexterity 2, stamina 2, wits 2, brawl 1, blood 8
npc Thug: strength 2, dexterity 2, stamina 2, wits 2, brawl 1
fight"""


def live(notebook, cell, **totals):
    notebook(cell)
    view = latest("EncounterView")
    press(view, SWITCH)
    if totals:
        press(view, "Roll initiative", **totals)
    return view


def asked(view):
    return view.play.waiting and view.play.waiting.query.text


def body(view, name):
    return view.play.cast[name].state.body


@pytest.mark.parametrize(("answer", "slots", "hp"), [("Shield", 2, 20), ("No", 3, 14)])
def test_a_reaction_is_the_players(notebook, answer, slots, hp):
    view = live(notebook, DND, **FOE_FIRST)
    assert "Bugbear hits Ash with 17. Shield?" in press(view, "Next turn", faces="13 6")
    assert view.play.cast["Ash"].state.kit.slots == (3,)
    press(view, answer)
    assert (view.play.cast["Ash"].state.kit.slots, body(view, "Ash").hp, asked(view)) == ((slots,), hp, None)
    press(view, "Undo")
    assert (view.play.cast["Ash"].state.kit.slots, body(view, "Ash").hp) == ((3,), 20)


def test_a_reaction_that_softens_is_asked_for_after_the_damage(notebook):
    view = live(notebook, DND.replace("Shield: ac +5 for 1 round, slot 1", "Dodge: halve"), **FOE_FIRST)
    assert "Bugbear hits Ash for 7. Dodge?" in press(view, "Next turn", faces="13 7")
    assert "for 3 after Dodge" in press(view, "Dodge")


def test_chosen_actions_and_concentration_take_the_tables_dice(notebook):
    view = live(notebook, DND, **{"total 0": "1", "total 1": "20", "total 2": "10"})
    press(view, "Bless", "Next turn")
    said = click(view.panel, "takes 1", amount="22")
    assert asked(view) == "Ilse: a Constitution save, DC 11" and "Ilse takes 22: 8 left" in said
    assert "Type what 1d20 showed" in press(view, "Use these faces")
    assert "that die shows 1 to 20" in press(view, "Use these faces", faces="23")
    assert "Too many faces" in press(view, "Use these faces", faces="3 2 1")
    assert "A question is waiting" in click(view.panel, "heals 1", amount="3")
    press(view, "Use these faces", faces="3")
    assert view.play.waiting.query.dice == "1d4"
    press(view, "Undo")
    assert view.play.waiting.query.dice == "1d20"
    assert "loses concentration (3 + 4 = 7" in press(view, "Use these faces", faces="3 2")
    assert body(view, "Ilse").hp == 8


def test_play_it_plays_a_whole_turn(notebook):
    view = live(notebook, DND, **{"total 0": "20", "total 1": "5", "total 2": "10"})
    assert "Bugbear" in press(view, "Play it") and not asked(view) and view.play.moment.reports[0].dice


def test_initiative_that_was_not_typed_is_asked_for_and_the_round_goes_on(notebook):
    view = live(notebook, DND)
    press(view, "Next round", **{"total 0": "-5", "total 2": "30"})
    assert asked(view) == "Ilse: initiative"
    press(view, "Use these faces", faces="7")
    assert dict(view.play.now().totals)[1] == 7
    assert asked(view) or view.play.scene.members[view.play.up_next()].name == "Ilse"


def test_after_a_defeat_the_dying_roll_a_turn_at_a_time(notebook):
    view = live(notebook, DND, **FOE_FIRST)
    click(view.panel, "takes 0", "takes 1", amount="30")
    for name, face in ("Ash", "15"), ("Ilse", "4"), ("Ash", "4"):
        press(view, "End turn")
        assert asked(view) == f"{name}: a death save"
        press(view, "Use these faces", faces=face)
    assert [(body(view, name).successes, body(view, name).failures) for name in ("Ash", "Ilse")] == [(1, 1), (0, 1)]
    assert "Ilse is up" in press(view, "End turn", faces="20")
    assert "Next turn" in press(view, "End turn") and view.play.step


def test_a_defeat_is_told_when_nobody_is_dying(notebook):
    view = live(notebook, DND, **FOE_FIRST)
    click(view.panel, "takes 0", "takes 1", amount="30")
    for _ in range(6):
        said = press(view, "End turn", faces="12")
    assert "Defeat" in said and body(view, "Ash").status == "stable"


@pytest.mark.parametrize("switched", [True, False])
def test_a_turn_has_one_dying_roll_and_it_takes_the_typed_face(notebook, switched):
    view = live(notebook, DND, **{"total 0": "20", "total 1": "5", "total 2": "10"})
    view.play.players = switched
    click(view.panel, "takes 0", amount="20")
    sent = []
    view.panel.send = sent.append
    press(view, "Dying roll", faces="15")
    assert (body(view, "Ash").successes, sent) == (1, [{"used": "faces"}])
    assert "has rolled for this turn" in press(view, "Dying roll")
    press(view, "End turn")
    assert not asked(view) and (body(view, "Ash").successes, body(view, "Ash").failures) == (1, 0)
    assert not view.play.now().rolled


def test_faces_wait_in_their_box_until_dice_are_thrown(notebook):
    view = live(notebook, DND, **FOE_FIRST)
    sent = []
    view.panel.send = sent.append
    click(view.panel, "takes 2", amount="3", faces="4")
    assert {"used": "faces"} not in sent
    click(view.panel, "takes 2", amount="1d6", faces="4")
    assert body(view, "Bugbear").hp == 53 and {"used": "faces"} in sent
    assert "(2 + 4 = 6" in press(view, "Next round", faces="2")


@pytest.mark.parametrize(("answer", "status", "hero"), [("Yes", "stable", 0), ("No", "dead", 1)])
def test_hero_points_are_the_players(notebook, answer, status, hero):
    view = live(notebook, PATHFINDER)
    assert "Spend all hero points" in click(view.panel, "takes 0", amount="10")
    press(view, answer)
    assert (body(view, "Kesh").status, body(view, "Kesh").hero) == (status, hero)


def test_a_vampire_is_asked_for_powers_blood_and_dice_and_rerolls_with_typed_faces(notebook):
    view = live(notebook, VAMPIRE)
    assert "Mara: use Prowess? It costs 1 Rouse check." in press(view, "Next round")
    press(view, "Yes", faces="3")
    assert asked(view).startswith("Mara: Blood Surge")
    press(view, "No")
    assert view.play.waiting.query[:2] == ("Mara: an attack on Guard", "2d10, then 2d10 (Hunger)")
    press(view, "Use these faces", faces="1 2 3 4")
    mara = view.play.cast["Mara"]
    assert mara.state.uses("Prowess") and (mara.hunger, mara.state.rating("willpower")) == (2, 5)
    report = len(view.play.moment.reports) - 1
    click(view.panel, f"pick 0 {report}", f"pick 1 {report}")
    assert "Mara: the reroll of 1 and 2 2d10" in press(view, "Spend Willpower")
    press(view, "Undo")
    press(view, "Spend Willpower", faces="9")
    press(view, "Use these faces", faces="8")
    assert [die.face for die in view.play.moment.reports[-1].dice[:4]] == [9, 8, 3, 4]
    assert mara.state.uses("Prowess") and (mara.hunger, mara.state.rating("willpower")) == (2, 4)


def test_end_round_works_in_the_first_round(notebook):
    notebook(VAMPIRE)
    view = latest("EncounterView")
    assert "The round ends" in press(view, "End round") and view.play.round() == 1
    assert view.play.cast["Guard"].health == 9


def test_classic_soak_is_the_players(notebook):
    view = live(notebook, CLASSIC, **{"total 0": "1", "total 1": "20"})
    press(view, "Next turn", faces="7 2 2 7 7")
    assert view.play.waiting.query[:2] == ("Vic: soak against Thug's bashing damage", "2d10")
    view = live(notebook, CLASSIC.replace("fight", "Vic soaks 1d4 lethal"))
    assert "Vic: soak 2d10" in press(view, "Next step")


def test_the_steps_of_a_scene_ask_too(notebook):
    cast = "%%encounter\ngame dnd5e\ntrials 1\npc Bo: hp 3/20, ac 9, saves dex +1, hit dice 2d8"
    view = live(notebook, f"{cast}\nBo dex save dc 9\nshort rest")
    assert "Bo: dex save dc 9" in press(view, "To the end")
    assert "Bo has 3 of 20 hit points. Spend a hit die?" in press(view, "Use these faces", faces="12")
    press(view, "Yes", faces="5")
    assert "The scene is over" in press(view, "No") and body(view, "Bo").hp == 8


def test_a_tuned_fight_keeps_the_switch(notebook):
    view = live(notebook, DND)
    view.forecast.sliders.dials["foes"].value = 2
    press(view.forecast, "Play this fight")
    assert view.play.players and "Bugbear 2" in buttons(view.panel).values()


def up_next(view):
    return view.play.scene.members[view.play.up_next()].name, view.play.round()


@pytest.mark.parametrize("button", ["End turn", "Dying roll"])
def test_a_natural_20_keeps_the_turn_from_a_foe_who_was_passed_over(notebook, button):
    view = live(notebook, DND, **{"total 0": "20", "total 1": "5", "total 2": "10"})
    click(view.panel, "takes 0", "takes 1", amount="30")
    press(view, "End turn", faces="12")
    press(view, button, faces="20")
    assert up_next(view) == ("Ilse", 1)


def test_nobody_who_joins_or_gets_up_takes_the_marked_turn(notebook):
    view = live(notebook, DND + "\nnpc Imp: hp 1, ac 9, attack +1 1", **FOE_FIRST, **{"total 3": "30"})
    click(view.panel, "add", newcomers="2 wolves")
    assert up_next(view) == ("Imp", 1)
    click(view.panel, "takes 3", amount="1")
    press(view, "Imp", "Get up")
    assert up_next(view) == ("Bugbear", 1)


def test_undo_empties_the_box_of_a_question(notebook):
    view = live(notebook, DND)
    press(view, "Roll initiative")
    sent = []
    view.panel.send = sent.append
    press(view, "Undo", faces="6")
    assert sent == [{"used": "faces"}] and not asked(view)
