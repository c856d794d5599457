import json
import re
import shutil
from pathlib import Path

import pytest

from tests.notebook.saved_nights import opened
from wodmagic.api.fight_files import read_fight

SAVED = Path(__file__).parent / "saved"
# What a release only implied: two entries of a cast line, and the name of a classic health level
SAID_OUTRIGHT = re.compile(
    r", (stable|blood potency 0)\b| \\u00b7 (Bruised|Hurt|Injured|Wounded|Mauled|Crippled|Incapacitated)"
)
CASES = [
    pytest.param(notes.parent, case, id=f"{notes.parent.name}/{case.get('fight', '')}+{case['party']}")
    for notes in sorted(SAVED.glob("*/opened.json"))
    for case in json.loads(notes.read_text("utf-8"))
]


@pytest.mark.parametrize(("folder", "case"), CASES)
def test_a_file_opens_whole_and_play_goes_on_as_it_did(notebook, folder, case):
    noted = json.dumps(opened(notebook, folder, case))
    assert json.loads(SAID_OUTRIGHT.sub("", noted)) == json.loads(SAID_OUTRIGHT.sub("", json.dumps(case["noted"])))


@pytest.mark.parametrize("release", ["e3d8b33", "ee66a10"])
def test_autosave_goes_on_in_a_releases_file_that_holds_the_same_party(notebook, tmp_path, release):
    file = Path(shutil.copy(SAVED / release / "wod5-party.txt", tmp_path))
    notebook(f"%%cast Tonight\n{file.read_text('utf-8')}")
    notebook(f"%cast autosave {file.name}")
    assert "after each change" in notebook.text
    notebook("%roll Mara takes 1 hunger")
    assert notebook(f"%cast load {file.name}")["Mara"].hunger == 3


@pytest.mark.parametrize("name", ["wod5-fight.txt", "wod5-alone-fight.txt"])
def test_a_first_releases_fight_is_opened_in_todays_layout(notebook, name):
    notebook(f'%cast load "{SAVED}/e3d8b33/wod5-party.txt"')
    notebook(f'%encounter load "{SAVED}/e3d8b33/{name}"')
    notebook("%encounter save again.txt")
    assert read_fight(SAVED / "e3d8b33" / name).stands.keys() == read_fight("again.txt").stands.keys()


def test_a_first_releases_fight_counts_once_however_often_it_is_kept(notebook):
    party = notebook(f'%cast load "{SAVED}/e3d8b33/dnd5e-party.txt"')
    before = party.text
    notebook(f'%encounter load "{SAVED}/e3d8b33/dnd5e-fight.txt"').keep()
    party.save("kept.txt")
    again = notebook("%cast load kept.txt")
    notebook(f'%encounter load "{SAVED}/e3d8b33/dnd5e-fight.txt"').keep()
    assert before != party.text == again.text


@pytest.mark.parametrize("game", ["wod5", "dnd5e", "twice"])
def test_a_releases_steps_that_would_be_refused_if_typed_play_as_they_did(notebook, game):
    folder = SAVED / "ee66a10-labels"
    play = notebook(f'%encounter load "{folder}/{game}-fight.txt"').play(seed=3)
    then = json.loads((folder / "played.json").read_text("utf-8"))[game]
    assert list(play.steps.values()) == list(then["steps"].values())
    assert list(play.steps)[:-1] == list(then["steps"])[:-1]  # `2d6 under fire` can be no label
    assert {name: each.health for name, each in play.cast.items()} == then["health"]


def test_a_releases_traits_that_are_named_like_entries_are_kept(notebook):
    file = SAVED / "ee66a10-labels" / "dnd5e-party.txt"
    loaded = notebook(f'%cast load "{file}"').text
    assert '"evasion" 3, "crit" 25, "dead" 1' in loaded
    assert notebook(f'%%cast\ngame dnd5e\npc load "{file}"').text == loaded
