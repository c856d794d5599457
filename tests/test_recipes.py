"""The recipes of docs/development.md, followed in a copy of the package."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PAGE = (ROOT / "docs" / "development.md").read_text("utf-8")
RECIPES = re.findall(r"```diff\n(.*?)```\s*```pycon\n(.*?)```", PAGE, re.DOTALL)
CHECK = """
import doctest, sys
import ipywidgets
from IPython.core.interactiveshell import InteractiveShell
ip = InteractiveShell.instance()
ip.kernel = None
ip.run_line_magic("load_ext", "wodmagic")
for text in sys.argv[1:]:
    example = doctest.DocTestParser().get_doctest(text, {"ip": ip}, "recipe", None, 0)
    runner = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE)
    print("worked" if runner.run(example, out=sys.stderr.write).failed == 0 else "failed")
"""


def follow(diff, folder):
    for name, lines in re.findall(r"(?m)^--- (.*)\n((?:(?!--- ).*\n)+)", diff):
        old, new = ("\n".join(line[1:] for line in lines.splitlines() if line[0] in kept) for kept in (" -", " +"))
        text = (folder / name).read_text("utf-8")
        assert text.count(old) == 1, (name, old)
        (folder / name).write_text(text.replace(old, new), "utf-8")


@pytest.mark.parametrize(
    ("followed", "result"), [(True, "worked"), pytest.param(False, "failed", marks=pytest.mark.slow)]
)
def test_each_recipe_does_what_it_says(followed, result, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "wodmagic", tmp_path / "wodmagic")
    for diff, _ in RECIPES if followed else ():
        follow(diff, tmp_path)
    monkeypatch.setenv("PYTHONPATH", str(ROOT))  # for the tests' own helpers. The working folder comes before it
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path))
    command = [sys.executable, "-c", CHECK, *(lines for _, lines in RECIPES)]
    ran = subprocess.run(command, cwd=tmp_path, capture_output=True, encoding="utf-8")
    assert ran.stdout.split() == [result] * 3, ran.stderr


def test_the_files_that_the_page_names_exist():
    names = {file.as_posix() for top in ("wodmagic", "tests", "docs") for file in (ROOT / top).rglob("*.*")}
    named = re.findall(r"`(?:[^`\n]* )?([\w/]+\.(?:py|txt))`", PAGE)
    assert len(named) > 20
    assert [each for each in named if not any(name.endswith(f"/{each}") for name in names)] == []
