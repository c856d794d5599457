import json
import shutil
from pathlib import Path

import pytest

from tests.notebook.saved_nights import opened

SAVED = Path(__file__).parent / "saved"
CASES = [
    pytest.param(notes.parent, case, id=f"{notes.parent.name}/{case.get('fight', '')}+{case['party']}")
    for notes in sorted(SAVED.glob("*/opened.json"))
    for case in json.loads(notes.read_text("utf-8"))
]


@pytest.mark.parametrize(("folder", "case"), CASES)
def test_a_file_opens_whole_and_play_goes_on_as_it_did(notebook, folder, case):
    assert opened(notebook, folder, case) == case["noted"]


@pytest.mark.parametrize("release", ["e3d8b33", "ee66a10"])
def test_autosave_goes_on_in_a_releases_file_that_holds_the_same_party(notebook, tmp_path, release):
    file = Path(shutil.copy(SAVED / release / "wod5-party.txt", tmp_path))
    notebook(f"%%cast Tonight\n{file.read_text('utf-8')}")
    notebook(f"%cast autosave {file.name}")
    assert "paused" not in notebook.text
    notebook("%roll Mara takes 1 hunger")
    assert notebook(f"%cast load {file.name}")["Mara"].hunger == 3
