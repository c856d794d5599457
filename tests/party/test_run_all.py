"""After a crash, a restart or Run All the party is what it was, and nothing has counted twice."""

from pathlib import Path

import pytest

from tests.notebook.clicks import buttons, latest, press
from tests.party.page import Page
from wodmagic.party.party import load_party

MARA = "pc Mara: vampire, strength 3, brawl 3, stamina 4, willpower 5, hunger 1, attack 6"
CAST = f"%%cast The coterie\n{MARA}\npc Kit: vampire, health 9, willpower 4, wits 3, hunger 1"
SCENE = "%%encounter The roof\ntrials 1\nparty\nMara takes 1 aggravated\nKit takes 2 unhalved"
NIGHT = "%roll Mara rouse dice 1", "%roll Mara takes 1 aggravated", "%roll Mara takes 1 aggravated", "%roll Kit wits"
OPENINGS = {
    "typed": [CAST],
    "typed and autosaved": [CAST, "%cast autosave night.txt"],
    "typed and saved": [CAST, "%cast save night.txt"],
    "loaded": ["%cast load sheets.txt"],
    "loaded and autosaved": ["%cast load sheets.txt", "%cast autosave sheets.txt"],
    "loaded into a cell": ['%%cast\npc load "sheets.txt"', "%cast autosave sheets.txt"],
}


def write_sheets():
    Path("sheets.txt").write_text(CAST.partition("\n")[2])


def files():
    return {each: each.read_bytes() for each in Path().rglob("*.txt")}


def play_a_night(page):
    page.add(*NIGHT)
    press(page.screen, "Kit, Hunger: set to 3")
    return page.party.text


@pytest.mark.parametrize("opening", OPENINGS)
def test_the_party_is_what_it_was(any_page, opening):
    write_sheets()
    any_page.add(*OPENINGS[opening])
    night = play_a_night(any_page)
    any_page.add("%cast save end.txt", "%rolls save log.csv")
    log = any_page.log()
    for restart in True, False, True:
        any_page.run_all(restart)
        assert (any_page.party.text, any_page.log()) == (night, log)
    assert (any_page.party["Mara"].health, any_page.party["Mara"].hunger, any_page.party["Kit"].hunger) == (5, 2, 3)
    assert load_party("end.txt", {}).text == night
    assert "autosave" not in opening or load_party(any_page.party.file.autosaved, {}).text == night


@pytest.mark.parametrize("opening", ["typed", "loaded", "loaded and autosaved"])
def test_next_weeks_notebook_goes_on_and_its_own_rolls_count(page, opening):
    write_sheets()
    page.add(*OPENINGS[opening])
    night = play_a_night(page)
    next_week = Page(page.session)
    next_week.add(*OPENINGS[opening])
    assert next_week.party.text == night
    next_week.add("%roll Mara takes 1 aggravated")
    for each in next_week, page:
        each.run_all()
        assert each.party["Mara"].health == 4


def test_a_save_that_is_passed_over_keeps_what_it_saved(page):
    page.add(CAST, "%cast save start.txt overwrite", "%roll Mara takes 2 hunger")
    page.run_all()
    assert load_party("start.txt", {})["Mara"].hunger == 1
    Path("start.txt").unlink()
    page.run_all()
    assert Path("start.txt").is_file()


def test_a_cell_that_is_passed_over_shows_its_roll_and_offers_another(any_page):
    any_page.add(CAST)
    cell = any_page.add("thrown = %roll Mara strength+brawl diff 3")
    first = any_page.session.names["thrown"]
    any_page.run_all()
    again = any_page.session.names["thrown"]
    assert (again.dice, again.outcome, again.seed) == (first.dice, first.outcome, first.seed) and again is not first
    assert "was not rolled again" in any_page.said[cell] and len(any_page.log()) == 1
    assert "not rolled again" not in press(any_page.card, "Roll again") and len(any_page.log()) == 2
    any_page.run_all()
    assert any_page.session.names["thrown"].seed != first.seed and len(any_page.log()) == 2


def test_running_a_cell_again_by_hand_rolls_again(page):
    page.add(CAST)
    cell = page.add("%roll Mara takes 1 aggravated")
    page.run(cell)
    page.run_all()
    assert page.party["Mara"].health == 5
    page.run(cell)
    assert page.party["Mara"].health == 4
    page.run_all()
    assert page.party["Mara"].health == 4


def test_without_ids_each_run_by_hand_counts_once(terminal):
    page = Page(terminal, "classic Notebook")
    page.add(CAST)
    cell = page.add("%roll Mara takes 1 aggravated")
    page.run_all()
    page.run(cell)
    page.run_all()
    assert page.party["Mara"].health == 5
    page.add("%roll Kit takes 1 unhalved", "%roll Mara takes 1 aggravated")
    assert page.party["Mara"].health == 4


def test_an_edited_command_and_another_turn_of_a_loop_are_new(page):
    page.add(CAST)
    loop = "for _ in range({}):\n    %roll Kit takes 1 unhalved"
    cell, other = page.add(loop.format(2)), page.add("%roll Mara takes 1 aggravated")
    page.cells |= {cell: loop.format(3), other: "%roll Mara takes 2 aggravated"}
    for _ in range(2):
        page.run_all()
        assert (page.party["Kit"].health, page.party["Mara"].health) == (6, 4)
    del page.cells[cell]
    page.run_all()
    assert page.party["Kit"].health == 6


@pytest.mark.parametrize("tidied", ["mara takes  1 Aggravated", "Mara takes 1 aggravated # the knife"])
def test_a_label_or_other_spacing_makes_no_new_command(any_page, tidied):
    any_page.add(CAST)
    any_page.cells[any_page.add("%roll Mara takes 1 aggravated")] = f"%roll {tidied}"
    any_page.run_all()
    assert any_page.party["Mara"].health == 6


def test_one_cell_that_is_retyped_for_each_roll_rolls_each_time(page):
    page.add(CAST)
    cell = page.add("%roll Kit takes 1 unhalved")
    page.run(cell, "%roll Kit wits")
    page.run_all()
    page.run(cell, "%roll Kit takes 1 unhalved")
    assert page.party["Kit"].health == 7


def test_a_roll_that_changed_nothing_then_changes_nothing_now(page):
    page.add(CAST, "%roll Mara heals 3", "%roll Mara takes 4 unhalved")
    page.run_all()
    assert page.party["Mara"].health == 3


def test_rolls_that_name_nobody_are_rolled_again(page):
    page.add(CAST, "thrown = %roll 9d10")
    first = page.session.names["thrown"].seed
    page.run_all()
    assert page.session.names["thrown"].seed != first and not page.log()


def test_an_amount_that_comes_from_another_roll_counts_once(any_page):
    any_page.add(CAST)
    amount = any_page.add("amount = 2")
    any_page.add("for who in 'Mara', 'Kit':\n    %roll $who takes $amount unhalved")
    any_page.cells[amount] = "amount = 3"
    any_page.run_all()
    assert (any_page.party["Mara"].health, any_page.party["Kit"].health) == (5, 7)


def test_a_scene_that_a_cell_keeps_counts_once(any_page):
    any_page.add(CAST, SCENE, "scene = _\nscene.play().keep()", "%roll Kit takes 1 unhalved")
    for restart in True, False:
        any_page.run_all(restart)
        assert (any_page.party["Mara"].health, any_page.party["Kit"].health) == (6, 6)


def test_a_scene_that_was_kept_on_screen_is_not_kept_again_by_one_click(page):
    page.add(CAST, SCENE)
    press(latest("EncounterView"), "To the end", "Keep")
    page.run_all()
    assert "counts the scene again" in press(latest("EncounterView"), "To the end", "Keep")
    assert page.party["Mara"].health == 6


def test_the_scene_under_way_comes_back_after_a_crash_and_counts_once(page):
    top = page.add(CAST)
    page.add(SCENE)
    press(latest("EncounterView"), "Next step", "Keep")
    page.run_all()
    page.add(next(line for line in page.said[top].splitlines() if line.startswith("%encounter load")))
    press(latest("EncounterView"), "Next step", "Keep")
    for _ in range(2):
        assert (page.party["Mara"].health, page.party["Kit"].health) == (6, 7)
        page.run_all()
    assert "was being played" not in page.said[top]


def test_undo_reset_and_rerolls_in_cells_count_once(any_page):
    any_page.add(CAST, "party = %cast", "%roll Kit takes 4 unhalved", "%cast reset")
    any_page.add("%roll Mara takes 1 aggravated", "%roll Mara takes 2 aggravated", "party.undo()")
    any_page.add("thrown = %roll Mara strength diff 1 dice 1 2 3\nbetter = thrown.reroll([1], dice=[9])")
    night, log = any_page.party.text, any_page.log()
    any_page.run_all()
    party = any_page.party
    assert (party.text, any_page.log()) == (night, log) and any_page.session.names["better"].outcome == "win"
    assert (party["Kit"].health, party["Mara"].health, party["Mara"].willpower) == (9, 6, 4)


def test_start_afresh_goes_back_to_the_typed_sheets_and_can_be_undone(page):
    page.add(CAST)
    typed, night = page.party.text, play_a_night(page)
    press(page.screen, "Start afresh")
    page.run_all()
    assert page.party.text == typed and "Undo takes back: Start afresh" in press(page.screen)
    press(page.screen, "Undo")
    assert page.party.text == night


@pytest.mark.parametrize("opening", ["typed", "typed and autosaved", "loaded and autosaved"])
def test_an_export_starts_from_the_cells_and_writes_over_nothing(page, opening):
    write_sheets()
    page.add(*OPENINGS[opening], "%roll Mara takes 1 hunger", "%cast save end.txt overwrite")
    press(page.screen, "Kit, Hunger: set to 3")
    before, export = files(), Page(page.session, from_a_person=False)
    export.cells = page.cells
    export.run_all()
    if opening.startswith("typed"):
        assert (export.party["Mara"].hunger, export.party["Kit"].hunger) == (2, 1)
    assert files() == before and "left alone" in export.text


def test_a_terminal_neither_reads_nor_writes_the_play(page, terminal):
    page.add(CAST, "%roll Mara takes 1 hunger")
    before = files()
    del terminal.shell.kernel
    terminal.run("%reload_ext wodmagic")
    assert terminal(CAST)["Mara"].hunger == 1
    terminal("%roll Mara takes 3 hunger")
    assert files() == before


def test_the_setting_makes_a_notebook_start_from_its_cells(page):
    page.add("%config WodMagics.remember = False", CAST, "%roll Mara takes 1 hunger")
    press(page.screen, "Kit, Hunger: set to 3")
    page.run_all(restart=False)
    assert (page.party["Mara"].hunger, page.party["Kit"].hunger) == (2, 1) and not files()
    assert "Make a separate copy" not in buttons(page.screen.panel).values()


def test_two_parties_in_one_notebook_each_keep_their_play(page):
    page.add(CAST, "%roll Mara takes 1 hunger", "%%cast\ngame dnd5e\npc Ann: hp 20, ac 10", "%roll Ann takes 3")
    page.run_all()
    assert page.party["Ann"].health == 17
    page.add(CAST)
    assert page.party["Mara"].hunger == 2


def test_the_folder_is_the_one_that_the_kernel_started_in(page):
    page.add("import os\nos.makedirs('away', exist_ok=True)\nos.chdir('away')", CAST, "%roll Mara takes 1 hunger")
    assert not list(Path().iterdir()) and Path("../wodmagic-parties/The coterie.play.txt").is_file()
