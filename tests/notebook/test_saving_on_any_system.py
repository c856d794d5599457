"""Mounts that refuse, drafts that a crash left, names that no file can have, and paths that nobody typed."""

import errno
import os
import subprocess
import sys
import time
from pathlib import Path

import pytest

from tests.notebook.clicks import latest
from wodmagic import WodmagicError
from wodmagic.party import drafts, storage, versions

CAST = "%%cast\npc Mara: vampire, stamina 2, attack 5"
posix = pytest.mark.skipif(os.name != "posix", reason="it needs links and signals")


@pytest.fixture
def file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    storage.write("night.txt", "old", False)
    return tmp_path / "night.txt"


def refuse(*_arguments, **_options):
    raise PermissionError(errno.EPERM, "Operation not permitted", "/a/whole/path")


def test_a_mount_that_refuses_permissions_and_times_still_saves(file, monkeypatch):
    monkeypatch.setattr(os, "chmod", refuse)
    monkeypatch.setattr(os, "utime", refuse)
    assert versions.replace("night.txt", "new") == 1
    assert (file.read_text(), versions.version(file, 1).path.read_text()) == ("new", "old")


def test_a_replace_that_is_refused_for_a_moment_is_tried_again(file, monkeypatch):
    tries = [refuse, refuse, Path.replace]
    monkeypatch.setattr(Path, "replace", lambda *paths: tries.pop(0)(*paths))
    storage.write("night.txt", "new", True)
    assert file.read_text() == "new"


def test_a_replace_that_is_always_refused_is_given_up_within_a_second(file, monkeypatch):
    waits = []
    monkeypatch.setattr(Path, "replace", refuse)
    monkeypatch.setattr(time, "sleep", waits.append)
    with pytest.raises(WodmagicError, match=r'^"night.txt" cannot be written: Operation not permitted. It is as'):
        storage.write(file, "new", True)
    assert 0 < sum(waits) < 1 and os.listdir() == ["night.txt"] and file.read_text() == "old"


@posix
def test_a_draft_stays_while_its_kernel_writes_and_goes_once_that_has_crashed(file):
    script = "from wodmagic.party.storage import drafted\nwith drafted('other.txt', 'half'): print(flush=True), input()"
    with subprocess.Popen([sys.executable, "-c", script], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as kernel:
        kernel.stdout.readline()
        storage.write(file, "new", True)
        assert len(os.listdir()) == 2
        kernel.kill()
    storage.write(file, "newer", True)
    assert os.listdir() == ["night.txt"]


def test_the_drafts_of_other_machines_and_releases_go_after_a_day_and_other_files_never(file):
    ours = [".night.txt.0123abcd.tmp", ".night.txt.00000000-999999999-0123abcd.wodmagic.tmp"]
    ours.append(drafts.new_draft(file).name)
    others = ["notes.tmp", ".night.txt.tmp", ".notes.txt.0123abcd.tmp", ".night.txt.my-copy.tmp", "night.txt"]
    for name in *ours, *others:
        Path(name).touch()
    storage.write(file, "new", True)
    assert sorted(os.listdir()) == sorted(ours + others)
    for name in *ours, *others:
        os.utime(name, (0, time.time() - 25 * 3600))
    storage.write(file, "newer", True)
    assert sorted(os.listdir()) == sorted(others)


def test_a_long_name_in_any_alphabet_is_saved_with_its_versions(file):
    name = "ночь" * 29 + ".txt"
    assert [versions.replace(name, text) for text in ("one", "two")] == [None, 1]


@pytest.fixture
def folders(notebook, tmp_path, monkeypatch):
    for name in "home", "work/deep", "far/away/disk":
        (tmp_path / name).mkdir(parents=True)
    (tmp_path / "work" / "link").symlink_to(tmp_path / "far/away/disk")
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    monkeypatch.chdir(tmp_path / "work")
    return tmp_path


@posix
@pytest.mark.parametrize(
    ("typed", "after_cd"),
    [("night.txt", "../night.txt"), ("~/night.txt", "~/night.txt"), ("link/night.txt", "../link/night.txt")],
)
def test_no_output_shows_a_path_that_was_not_typed(notebook, folders, typed, after_cd):
    notebook(CAST)
    notebook(f"%cast autosave {typed}")
    file = storage.located(typed)
    assert storage.shown(file) == typed
    os.chdir("deep")
    assert storage.shown(file) == after_cd
    notebook("%roll Mara takes 2")
    said = ""
    for cell in "%cast", "%cast history", "%cast restore 1", "%cast restore 99", "%cast history", "%cast restore 2":
        notebook.run(cell)
        said += f"{notebook.outputs} {notebook.printed} {latest('PartyView').panel.html}"
        for version in versions.versions(file):
            version.path.write_text("not a party: at all !")
    assert after_cd in said and folders.name not in said and "disk" not in said


@posix
def test_a_path_that_was_typed_whole_may_be_shown_whole(notebook, folders):
    notebook(CAST)
    file = folders / "far" / "night.txt"
    os.makedirs(deep := "a/" * 60)
    os.chdir(deep)
    assert storage.shown(file).startswith("../")
    notebook(f"%cast save {file}")
    assert storage.shown(file) == str(file)


BAD_NAMES = {
    "n" * 300 + ".html": "too long",
    "n" * 250 + ".html": "too long",
    "n" * 300 + "/a.html": "too long",
    "a\0b.html": "holds a sign",
    "a\ud800b.html": "holds a sign",
    "c\udc80d.html": "holds a sign",
    "folder.html": "is a folder|no earlier versions|no version",
    "missing/a.html": "no folder|no file|no earlier versions|no version",
    "plain/a.html": "no folder|no file|no earlier versions|no version",
}
COMMANDS = [
    *(f"cast {verb}" for verb in ("save", "load", "autosave", "history", "restore 1")),
    *(f"encounter {verb}" for verb in ("save", "load", "history", "restore 1")),
    "rolls save",
    "quiz save",
]


@pytest.mark.parametrize("name", BAD_NAMES, ids=lambda name: ascii(name[-12:]))
def test_a_name_that_the_system_cannot_take_gets_a_plain_message(notebook, tmp_path, name):
    Path("folder.html").mkdir()
    Path("plain").touch()
    notebook(CAST)
    notebook("%%encounter\nparty\nMara takes 1")
    quiz, explorer = notebook("%%quiz\n2d6 is 7"), notebook("%explore d6")
    before = sorted(os.listdir())
    for command in COMMANDS:
        magic, _, words = command.partition(" ")
        typed = name.replace(".html", ".csv") if magic == "rolls" and name != "folder.html" else name
        notebook.names["line"] = f'{words} "{typed}"'
        notebook.run(f"get_ipython().run_line_magic({magic!r}, line)")
        said = f"{notebook.text} {notebook.printed} {notebook.result.error_in_exec}"
        assert any(each in said for each in [*BAD_NAMES[name].split("|"), "saved as CSV"]), (command, said)
        assert "Traceback" not in said and "Errno" not in said and str(tmp_path) not in said, command
        said.encode()
    for saved in quiz, explorer:
        with pytest.raises(WodmagicError, match=BAD_NAMES[name]):
            saved.save(name, overwrite=True)
    assert sorted(os.listdir()) == before
