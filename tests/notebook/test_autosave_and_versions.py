"""No write destroys the only copy of anything, and what was saved reads back as it was."""

import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tests.notebook.clicks import buttons, click, latest, new_kernel, press, refusal
from wodmagic import WodmagicError
from wodmagic.party import versions
from wodmagic.party.party import load_party, typed_party
from wodmagic.syntax.encounters.cast import check_name
from wodmagic.syntax.tokens import quoted

CAST = "%%cast The coterie\npc Mara: vampire, strength 3, brawl 3, stamina 2, willpower 5, hunger 1, attack 6"
SCENE = "%%encounter The roof\ntrials 1\nparty\nMara takes 2 aggravated\nMara takes 3 unhalved"


def hunger_in(file):
    return load_party(file, {})["Mara"].hunger


def run_all(notebook, *cells):
    new_kernel(notebook)
    for cell in cells:
        notebook(cell)


def test_a_run_that_starts_from_its_cells_does_not_autosave_over_other_play(notebook):
    run_all(notebook, CAST, "%cast autosave night.txt", "%roll Mara takes 3 hunger")
    run_all(notebook, CAST, "%cast autosave night.txt")
    assert "`%cast load night.txt`" in notebook.text
    notebook("%roll Mara takes 1 hunger")
    assert hunger_in("night.txt") == 4


def test_run_all_with_overwrite_keeps_the_night_and_offers_it(notebook):
    run_all(notebook, CAST, "%roll Mara takes 3 hunger", "%cast save night.txt overwrite")
    run_all(notebook, CAST, "%cast save night.txt overwrite")
    assert "kept as version 1" in notebook.text and hunger_in("night.txt") == 1
    press(latest("NoticeView"), "Bring back version 1")
    assert hunger_in("night.txt") == notebook("%cast")["Mara"].hunger == 4
    new_kernel(notebook)
    notebook("%cast history")
    assert "Mara: Hunger ●○○○○" in notebook.text
    assert notebook("%cast restore 2")["Mara"].hunger == 1
    assert "has no version 9" in refusal(notebook, "%cast restore 9")


def test_keeping_an_older_save_of_a_kept_fight_says_what_it_replaces(notebook):
    run_all(notebook, CAST, SCENE, "%encounter save fight.txt")
    press(latest("EncounterView"), "To the end", "Keep")
    with pytest.warns(UserWarning, match="takes its place"):
        notebook("%encounter load fight.txt").keep()
    party = notebook("%cast")
    party.undo()
    assert party["Mara"].health == 0


def test_versions_are_bounded_and_a_busy_evening_pushes_out_no_other(notebook):
    run_all(notebook, CAST.replace("stamina 2", "stamina 60"), "%cast save night.txt")
    first = Path("night.txt").read_text()
    run_all(notebook, "%cast load night.txt", "%cast autosave night.txt", *["%roll Mara takes 1"] * 45)
    kept = versions.versions(Path("night.txt"))
    assert len(kept) == versions.MOST_STEPS + 1 and kept[0].path.read_text() == first
    for dots in range(45):
        typed_party(f"pc Mara: wits {dots}").file.save("night.txt", True)
    assert len(os.listdir("night.txt.history")) == versions.MOST_STEPS + versions.MOST_OTHERS


def test_what_another_kernel_saved_to_the_file_joins_the_play(notebook):
    run_all(notebook, CAST, "%cast autosave night.txt")
    other = load_party("night.txt", {})
    other.change(0, lambda state: state.shifted("hunger", 2), "")
    with pytest.warns(UserWarning, match="kept as version 1"):
        other.save("night.txt", overwrite=True)
    notebook("%roll Mara takes 1 hunger")
    assert hunger_in("night.txt") == notebook("%cast")["Mara"].hunger == 4


def test_autosave_stays_with_its_file_and_its_permissions(notebook, tmp_path):
    run_all(notebook, CAST, "%cast autosave night.txt")
    (tmp_path / "night.txt").chmod(0o600)
    (tmp_path / "away").mkdir()
    os.chdir("away")
    notebook("%roll Mara takes 1 hunger")
    assert os.listdir() == [] and hunger_in(tmp_path / "night.txt") == 2
    assert {each.stat().st_mode & 0o777 for each in tmp_path.rglob("*.txt")} == {0o600} or os.name != "posix"


def test_a_text_that_would_not_read_back_replaces_nothing(notebook, monkeypatch):
    run_all(notebook, CAST, "%cast save night.txt", "%roll Mara takes 1 hunger")
    monkeypatch.setattr("wodmagic.party.file.framed", lambda kind, text: text.replace("hunger 2", "hunger 3"))
    assert "would not read back" in refusal(notebook, "%cast save night.txt overwrite")
    assert hunger_in("night.txt") == 1 and [each.name for each in Path().glob("*night*")] == ["night.txt"]


def test_setting_the_party_again_can_be_taken_back(notebook):
    run_all(notebook, CAST, "%roll Mara takes 1 hunger", CAST)
    assert "`%cast previous`" in notebook.text
    notebook("%cast previous")
    notebook("%roll Mara takes 1 hunger")
    assert notebook("%cast")["Mara"].hunger == 3


def test_the_encounter_that_was_played_last_is_saved(notebook):
    run_all(notebook, CAST, SCENE)
    press(latest("EncounterView"), "Next step")
    notebook(SCENE.replace("The roof", "The cellar"))
    for number in "", "1":
        notebook("%encounter save fight.txt overwrite")
        assert "Saved The roof" in notebook.text and f"version {number}" in notebook.text + "version "
        click(latest("EncounterView").panel, "nothing")
        notebook("%roll Mara takes 1 hunger")
    notebook("%encounter history")
    assert "The roof, after 1 step" in notebook.text
    notebook("%encounter restore 1")
    assert "`%encounter load fight.txt`" in notebook.text


def test_a_roll_reads_the_scene_and_changes_the_party(notebook):
    party = notebook(CAST)
    notebook(SCENE)
    press(latest("EncounterView"), "To the end")
    assert len(notebook("%roll Mara strength+brawl").dice) == 4 and party["Mara"].health == 5
    notebook("%cast")
    assert len(notebook("%roll Mara strength+brawl").dice) == 6 and "until you press Keep" in notebook.text


def test_a_changed_copy_is_not_kept_and_its_rolls_reach_the_party(notebook):
    party = notebook(f"{CAST}\npc Kit: health 5")
    scene = notebook("%%encounter\npc Mara: attack 5\npc Kit\nMara takes 2 aggravated\nKit takes 1")
    assert len(notebook("%roll Mara attack").dice) == 5
    notebook("%roll Mara takes 2 hunger")
    said = press(latest("EncounterView"), "To the end", "Keep")
    assert "has kept this for Kit." in said and "Keep leaves that character out" in said
    assert (party["Mara"].health, party["Mara"].hunger, scene.cast["Mara"].hunger, party["Kit"].health) == (5, 3, 3, 4)


def test_a_scene_that_is_run_again_is_not_kept_without_a_word(notebook):
    party = notebook(CAST)
    notebook("%%encounter\nparty\nMara takes 1 hunger").play().keep()
    notebook("%%encounter\nparty\nMara takes 1 hunger")
    view = latest("EncounterView")
    assert "counts the scene again" in press(view, "To the end", "Keep") and party["Mara"].hunger == 2
    press(view, "Keep again")
    with pytest.warns(UserWarning, match="counts the scene again"):
        notebook("%%encounter\nparty\nMara takes 1 hunger").play().keep()
    assert party["Mara"].hunger == 4


def test_a_scene_that_was_overtaken_can_catch_up(notebook):
    party = notebook(f"{CAST}\npc Kit: health 5")
    views = []
    for name, body in ("A", "pc Mara\nMara takes 1"), ("B", "pc Mara\nMara takes 1"), ("C", "pc Kit\nKit takes 1"):
        notebook(f"%%encounter {name}\n{body}")
        views.append(latest("EncounterView"))
    said = [press(view, "To the end", "Keep") for view in views]
    assert ["moved on" in each for each in said] == [False, True, False]
    press(views[1], "Catch up", "Keep")
    assert (party["Mara"].health, party["Kit"].health) == (3, 4) and "Keep" not in buttons(views[1].panel).values()


def test_a_resumed_d20_fight_adds_to_what_happened_since(notebook):
    heroes = "%%cast\ngame dnd5e\npc Ann: hp 30, ac 10, init +50, slots 3\n  action Zap: deals 1, slot 1"
    run_all(notebook, heroes, "%%encounter\ntrials 1\nparty\nnpc Orc: hp 15, ac 1, attack +50 4")
    click(latest("EncounterView").panel, "next", "next")
    click(latest("EncounterView").panel, "takes 0", amount="4")
    notebook("%encounter save fight.txt")
    run_all(notebook, heroes, "%roll Ann takes 10")
    press(latest("PartyView"), "Ann, Slots 1: spend one")
    notebook("%encounter load fight.txt").keep()
    assert "hp 16/30" in notebook("%cast").text and "spent slots 2" in notebook("%cast").text


ODD = ['Tom "Red" Lee', "Bob X2", "2x Bob", "Bob х3", "Ann 6'2\"", "“Doc”", "Al: the #1", "load me", "Jo, Jr,", "a;b"]


def survives(notebook, name, title="A night,"):
    party = notebook(f'%%cast\ngame dnd5e\npc {quoted(name)}: hp 9, ac 9\n  action "Big" Axe: deals 3, uses 2')
    assert list(party) == [name]
    notebook(f"%%encounter {title}\ntrials 1\nparty\nnpc Rat: hp 99, ac 1, init -50, attack +1 1")
    click(latest("EncounterView").panel, "next", "next")
    click(latest("EncounterView").panel, "takes 0", "keep", amount="2")
    notebook("%cast save party.txt overwrite")
    notebook("%encounter save fight.txt overwrite")
    loaded, scene = notebook("%cast load party.txt"), notebook("%encounter load fight.txt")
    assert loaded.text == party.text and 'spent """Big"" Axe" 1' in party.text
    assert list(loaded) == [name] and loaded[name].health == scene.cast[name].health == 7
    assert scene.scene.title == title


@pytest.mark.parametrize("name", ODD)
def test_odd_names_read_back(notebook, name):
    survives(notebook, name)


@settings(max_examples=20, deadline=None, derandomize=True, suppress_health_check=list(HealthCheck))
@given(*[st.lists(st.sampled_from([*"Aж\"“#:,x2 '-×;", "Bo", " x2"]), max_size=6).map("".join)] * 2)
@pytest.mark.slow
def test_any_name_and_title_read_back(notebook, name, title):
    name = " ".join(f"{name}Q".split())
    try:
        check_name(name)
    except WodmagicError:
        return
    survives(notebook, name, title.strip())
