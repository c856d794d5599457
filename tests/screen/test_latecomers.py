"""One of the party who joins a fight late is kept like the rest."""

import pytest

from tests.notebook.clicks import click, latest, new_kernel, press

PARTY = "%%cast\ngame dnd5e\npc Ann: hp 30, ac 14, attack +5 4\npc Bo: hp 20, ac 10, attack +5 3, slots 2"
FIGHT = "%%encounter The mill\ntrials 1\npc Ann\nnpc Orc: hp 15, ac 13, attack +5 2"


def joined(notebook, cell=FIGHT, line="Bo"):
    party = notebook(PARTY)
    notebook("%roll Bo takes 1")
    notebook(cell)
    view = latest("EncounterView")
    press(view, "Roll initiative")
    click(view.panel, "add", newcomers=line)
    click(view.panel, "takes 2", amount="5")
    return party, view


def test_wounds_from_the_screen_and_from_a_cell_count_once(notebook):
    party, view = joined(notebook)
    notebook("%roll Bo takes 2")
    assert (view.play.cast["Bo"].health, party["Bo"].health) == (12, 17)
    press(view, "Keep")
    assert (view.play.cast["Bo"].health, party["Bo"].health) == (12, 12)


@pytest.mark.parametrize("presses", [["Undo", "Undo"], ["Replay"]])
def test_one_who_is_taken_back_is_not_kept(notebook, presses):
    party, view = joined(notebook)
    press(view, "Keep", *presses)
    click(view.panel, "add", newcomers="Orc")
    click(view.panel, "takes 2", "takes 0", amount="3")
    press(view, "Keep")
    assert (party["Ann"].health, party["Bo"].health) == (27, 19)


def test_a_saved_fight_still_has_them_on_loan(notebook):
    joined(notebook)
    notebook("%cast save party.txt")
    notebook("%encounter save fight.txt")
    new_kernel(notebook)
    party = notebook("%cast load party.txt")
    notebook("%encounter load fight.txt")
    view = latest("EncounterView")
    notebook("%roll Bo takes 2")
    press(view, "Keep")
    assert (view.play.cast["Bo"].health, party["Bo"].health) == (12, 12)


def test_a_scene_that_had_none_of_the_party_gains_a_keep(notebook):
    party, view = joined(
        notebook, FIGHT.replace("Ann", "Cy: hp 9, ac 9, attack +1 1").replace("trials", "game dnd5e\ntrials")
    )
    press(view, "Keep")
    assert party["Bo"].health == 14


def test_one_with_entries_of_its_own_is_a_copy(notebook):
    party, view = joined(notebook, line="pc Bo: hp 99")
    assert "Bo has entries of its own here" in press(view, "Keep") and party["Bo"].health == 19
