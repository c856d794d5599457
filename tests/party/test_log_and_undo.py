"""Each roll and each change is one line of the log, and Undo takes back just the line that it names."""

import pytest

from tests.notebook.clicks import buttons, click, latest, press

CAST = "%%cast\npc Mara: vampire, strength 3, willpower 5, hunger 1\npc Kit: vampire, health 9, willpower 4"
FAILED = "thrown = %roll Mara strength diff 1 dice 3 2 1"


def reroll(card):
    click(card.panel, next(act for act in buttons(card.panel) if act.startswith("pick")), "spend")


def offers_a_reroll(card):
    return any(act.startswith("pick") for act in buttons(card.panel))


@pytest.mark.parametrize("restart", [False, True])
def test_undo_takes_back_the_roll_that_it_names_and_nobodys_wound(page, restart):
    page.add(CAST, "%roll Kit takes 3 unhalved", FAILED)
    if restart:
        page.run_all()
    line = "Mara strength diff 1 dice 3 2 1 — Bestial failure, 0 successes [3 2 1h]"
    assert page.log()[-1].startswith("Mara strength diff 1") and f"Undo takes back: {line}" in press(page.screen)
    assert f"(undone) {line}" in press(page.screen, "Undo") and page.party["Kit"].health == 6
    press(page.screen, "Undo")
    assert page.party["Kit"].health == 9 and "Undo" not in buttons(page.screen.panel).values()
    page.run_all()
    assert page.party["Kit"].health == 9
    press(page.screen, "Redo")
    assert page.party["Kit"].health == 6


def test_a_line_says_what_came_of_a_check_that_is_neither_won_nor_lost(page):
    page.add(CAST, "%roll Mara wakes dice 1")
    assert "Hunger rises to 2" in page.log()[-1] and page.log()[-1].endswith("[1]")


def test_a_new_change_ends_redo(page):
    page.add(CAST, "%roll Kit takes 3 unhalved")
    press(page.screen, "Undo", "Mara, Hunger: set to 3")
    assert "Redo" not in buttons(page.screen.panel).values()


def test_undo_keeps_a_later_edit_of_the_sheet(page):
    top = page.add(CAST)
    page.add("%roll Kit takes 3 unhalved")
    page.run(top, CAST.replace("health 9", "health 12"))
    press(page.screen, "Undo")
    assert page.party["Kit"].health == 12
    press(page.screen, "Redo")
    assert page.party["Kit"].health == 9


@pytest.mark.parametrize("restart", [False, True])
def test_undo_leaves_alone_what_was_retyped_since(page, restart):
    top = page.add(CAST)
    page.add("%roll Mara takes 3 hunger; Kit takes 1 unhalved")
    page.cells[top] = CAST.replace("hunger 1", "hunger 2")
    page.run_all(restart)
    press(page.screen, "Undo")
    assert (page.party["Mara"].hunger, page.party["Kit"].health) == (2, 9)


def test_the_log_outlives_the_kernel(page):
    page.add(CAST, FAILED)
    press(page.screen, "Kit, Hunger: set to 3")
    page.add("log = %rolls")
    first = page.session.names["log"].records()
    page.run_all()
    assert page.session.names["log"].records() == first and [row["faces"] for row in first] == ["3 2 1h", ""]


@pytest.mark.parametrize("restart", [False, True])
def test_a_card_goes_back_when_its_reroll_is_undone(page, restart):
    page.add(CAST, FAILED)
    first = page.card.roll.dice
    reroll(page.card)
    better = page.card.roll.dice
    if restart:
        page.run_all()
    assert (page.card.roll.dice, page.party["Mara"].willpower) == (better, 4) and not offers_a_reroll(page.card)
    press(page.screen, "Undo")
    assert (page.card.roll.dice, page.party["Mara"].willpower) == (first, 5) and offers_a_reroll(page.card)
    press(page.screen, "Redo")
    assert (page.card.roll.dice, page.party["Mara"].willpower) == (better, 4)


def test_a_card_that_was_passed_over_can_still_spend_willpower_once(page):
    page.add(CAST, FAILED)
    page.run_all()
    reroll(page.card)
    page.run_all()
    assert page.party["Mara"].willpower == 4 and not offers_a_reroll(page.card)


@pytest.mark.parametrize("restart", [False, True])
def test_a_card_from_before_new_night_cannot_spend_its_willpower(page, restart):
    page.add(CAST, FAILED)
    press(page.screen, "New night")
    if restart:
        page.run_all()
    assert not offers_a_reroll(page.card) and "has come since this roll" in page.refusal("thrown.reroll([1])")
    press(page.screen, "Undo")
    assert offers_a_reroll(page.card)


def test_a_roll_that_was_undone_offers_nothing(page):
    page.add(CAST, FAILED)
    press(page.screen, "Undo")
    assert not offers_a_reroll(page.card) and "undone" in press(page.card)


def test_the_screen_has_the_follow_ups_of_a_card(page):
    page.add(CAST)
    click(page.screen.panel, "roll 0", phrase="strength diff 1 dice 3 2 1")
    press(page.screen, "Mara compulsion")
    assert page.log()[-1].startswith("Mara compulsion") and "Mara compulsion" not in buttons(page.screen.panel).values()
    press(page.screen, "Undo")
    assert "Mara compulsion" in buttons(page.screen.panel).values()


def test_the_fight_on_screen_is_the_one_that_is_saved(page):
    fight = "%%encounter The mill\ngame dnd5e\ntrials 20\npc Ann: hp 90, ac 10, attack +5 1\nnpc Orc: hp {}, ac 10"
    cell = page.add(fight.format(50))
    click(latest("EncounterView").panel, "next", "next", "next", "next")
    page.run(cell, fight.format(77))
    page.add("%encounter save fight.txt")
    assert "Saved The mill, not begun" in page.text
    click(latest("EncounterView").panel, "next", "next")
    page.add("%encounter save fight.txt overwrite")
    assert "Saved The mill, in round 1" in page.text
    page.add("scene = %encounter load fight.txt")
    assert page.session.names["scene"].cast["Orc"].health > 50


def test_the_tuned_fight_is_saved_once_it_is_on_screen(page):
    page.add(
        "%%encounter\ngame dnd5e\ntrials 20\npc Ann: hp 90, ac 10, attack +5 1\nnpc Orc: hp 50, ac 10, attack +1 1"
    )
    view = latest("EncounterView")
    click(view.panel, "next", "next")
    view.forecast.sliders.dials["foes"].value = 3
    press(view.forecast, "Play this fight")
    page.add("%encounter save fight.txt", "scene = %encounter load fight.txt")
    assert len(page.session.names["scene"].cast) == 4
