"""The saved play on disk: its format, and what happens when the file or the folder is not as it should be."""

import shutil
from pathlib import Path

import pytest
from IPython.core.error import UsageError

from tests.notebook.clicks import press
from wodmagic.party.party import Party
from wodmagic.party.record import Record
from wodmagic.party.record_file import RecordFile
from wodmagic.party.sheets import read_party

CAST = '%%cast The coterie\npc Mara: vampire, health 9, hunger 1\npc "Zoë = [1]": vampire\n  power Claws: rouse 1'
SAVED = Path(__file__).parent / "saved"
FILE = Path("wodmagic-parties/The coterie.play.txt")


def test_it_is_text_that_a_person_can_read(page):
    page.add(CAST, "%roll Mara rouse dice 1")
    lines = FILE.read_text("utf-8").splitlines()
    assert lines[0] == "# wodmagic play, format 1" and lines[-3].endswith(
        "Mara rouse dice 1 — Failure: Hunger rises to 2 [1]"
    )
    assert lines[-2].startswith("  pc Mara: vampire") and "hunger 2" in lines[-2]
    assert str(Path.cwd()) not in "".join(lines)


@pytest.mark.parametrize(("title", "name"), [("../a: <b>", "a b"), ("Con", "Con party"), ("?", "Party")])
def test_any_title_gives_a_name_that_every_system_takes(page, title, name):
    page.add(CAST.replace("The coterie", title))
    assert list(Path().rglob("*.txt")) == [FILE.with_name(f"{name}.play.txt")]


def test_a_crash_in_the_middle_of_a_write_costs_that_change_alone(page):
    top = page.add(CAST)
    page.add("%roll Mara takes 1 aggravated")
    whole = len(FILE.read_bytes())
    press(page.screen, "Mara, Hunger: set to 4")
    written = FILE.read_bytes()
    for length in range(whole, len(written) - 1, 23):
        FILE.write_bytes(written[:length])
        page.restart()
        page.run(top)
        assert (page.party["Mara"].health, page.party["Mara"].hunger) == (8, 1)
        press(page.screen, "Mara, Hunger: set to 3")
        page.restart()
        page.run(top)
        assert (page.party["Mara"].health, page.party["Mara"].hunger) == (8, 3)


@pytest.mark.parametrize("resaved", [lambda data: data.replace(b"\n", b"\r\n"), lambda data: b"\xef\xbb\xbf" + data])
def test_it_opens_after_an_editor_or_git_has_saved_it(page, resaved):
    page.add(CAST, "%roll Mara takes 1 aggravated")
    press(page.screen, "Zoë = [1], Hunger: set to 2")
    night = page.party.text
    FILE.write_bytes(resaved(FILE.read_bytes()))
    page.run_all()
    assert page.party.text == night


@pytest.mark.slow
def test_a_damaged_line_is_left_out_or_named_and_the_file_is_only_added_to(page):
    top = page.add(CAST)
    page.add("%roll Mara takes 1 aggravated", "%roll Mara takes 2 hunger")
    whole, said = FILE.read_text("utf-8"), ""
    for line in filter(None, whole.splitlines()):
        for spoilt in "", line.replace("a", "#"), line.replace("1", "1 1"):
            shutil.rmtree(FILE.parent)
            FILE.parent.mkdir()
            FILE.write_text(damaged := whole.replace(line, spoilt), "utf-8")
            page.restart()
            page.run(top)
            said += page.text
            assert page.result.success or isinstance(page.result.error_in_exec, UsageError)
            assert FILE.read_text("utf-8").startswith(damaged)
    assert "is damaged, and is left out" in said and "cannot be read, and is left alone" in said


def test_one_from_a_newer_release_is_left_alone(page):
    page.add(CAST, "%roll Mara takes 1 aggravated")
    FILE.write_text(newer := FILE.read_text("utf-8").replace("format 1", "format 2"), "utf-8")
    page.run_all()
    assert "from a newer wodmagic" in "".join(page.said.values()) and FILE.read_text("utf-8") == newer


def test_a_folder_that_cannot_be_written_is_said_and_the_play_is_saved_once_it_can(page):
    FILE.parent.write_text("in the way")
    top = page.add(CAST)
    page.add("%roll Mara takes 1 aggravated")
    assert "The play is not being saved" in page.text and "The play is not being saved" in press(page.screen)
    FILE.parent.unlink()
    assert "not being saved" not in press(page.screen, "Mara, Hunger: set to 4")
    page.restart()
    page.run(top)
    assert (page.party["Mara"].health, page.party["Mara"].hunger) == (8, 4)


def test_a_folder_that_is_deleted_during_play_is_written_again(page):
    top = page.add(CAST)
    page.add("%roll Mara takes 1 aggravated")
    shutil.rmtree(FILE.parent)
    press(page.screen, "Mara, Hunger: set to 4")
    page.restart()
    page.run(top)
    assert (page.party["Mara"].health, page.party["Mara"].hunger) == (8, 4)


def test_two_kernels_play_one_party(page):
    page.add(CAST, "%roll Mara takes 1 aggravated")
    record = Record(RecordFile(FILE.resolve()))
    record.read_on()
    other = Party(page.party.typed, record)
    other.change(0, lambda state: state.shifted("hunger", 2), "Elsewhere")
    page.add("%roll Mara takes 1 hunger")
    other.catch_up()
    assert (page.party["Mara"].health, page.party["Mara"].hunger) == (8, 4) and other.text == page.party.text
    assert "Elsewhere" in page.log() and len(page.log()) == 3


def test_a_notebook_keeps_its_sheets_when_last_weeks_is_run_in_another_kernel(page):
    page.add(CAST)
    record = Record(RecordFile(FILE.resolve()))
    record.read_on()
    Party(read_party("pc Mara: vampire, health 7, hunger 1", {}, title="The coterie"), record).read_cell("cell old")
    page.add("%roll Mara takes 1 aggravated")
    assert len(page.party) == 2 and page.party["Mara"].health == 8


def test_the_notebooks_folder_can_be_moved(page, tmp_path, monkeypatch):
    Path("sheets.txt").write_text(CAST.partition("\n")[2], "utf-8")
    page.add("%cast load sheets.txt", "%roll Mara takes 1 aggravated")
    press(page.screen, "Mara, Hunger: set to 4")
    (moved := tmp_path / "moved").mkdir()
    for each in "sheets.txt", FILE.parent:
        shutil.move(each, moved)
    monkeypatch.chdir(moved)
    page.session.shell.starting_dir = str(moved)
    page.run_all()
    assert (page.party["Mara"].health, page.party["Mara"].hunger) == (8, 4)


def test_format_1_opens_whole(page):
    FILE.parent.mkdir()
    shutil.copy(SAVED / "format-1.play.txt", FILE)
    mara = "pc Mara: vampire, strength 3, stamina 4, willpower 5, hunger 1, potence 2 (Prowess)"
    cells = [f"%%cast The coterie\n{mara}\npc Kit: health 6", "%roll Mara strength diff 2 seed 3"]
    cells += ["%roll Mara takes 2 aggravated", "%%encounter The roof\nparty\nKit takes 1 aggravated", "_.play().keep()"]
    page.cells = {f"cell-{number}": text for number, text in enumerate(cells)}
    page.run_all()
    mara, kit = page.party.values()
    assert (mara.health, mara.willpower, mara.hunger, kit.health, len(page.log())) == (5, 4, 1, 5, 6)
    assert "Win" in page.said["cell-1"]
    press(page.screen, "Redo")
    assert mara.hunger == 4


def test_a_notebook_that_an_earlier_release_autosaved_repeats_nothing_at_its_first_run_all(page):
    shutil.copy(SAVED / "autosaved-by-0.1.txt", "night.txt")
    page.cells = {"cell-0": "%cast load night.txt", "cell-2": "%cast autosave night.txt"}
    page.cells |= {"cell-3": "%roll Mara takes 1 aggravated", "cell-4": "%roll Mara takes 2 hunger"}
    for _ in range(2):
        page.run_all()
        assert (page.party["Mara"].health, page.party["Mara"].hunger) == (6, 3)
