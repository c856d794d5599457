"""The manual's `python` blocks run as cells, a page at a time. A `text` block after one holds lines of its output."""

import re
import shutil
from pathlib import Path

import pytest

import wodmagic
from wodmagic.core.rule import RULES
from wodmagic.syntax.options import options_of

ROOT = Path(__file__).parent.parent.parent
PAGES = {page.name: page.read_text("utf-8") for page in (ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md")))}
EXAMPLE = re.compile(r"```python\n(.*?)```\n(?:\s*```text\n(.*?)```)?", re.DOTALL)


def squeezed(text):
    return " ".join(text.replace("█", "").split())


@pytest.mark.parametrize("name", [name for name, text in PAGES.items() if EXAMPLE.search(text)])
def test_examples(name, notebook, tmp_path):
    shutil.copytree(ROOT / "tests" / "scenes" / "files", tmp_path, dirs_exist_ok=True)
    rules = dict(RULES)
    try:
        for cell, wanted in EXAMPLE.findall(PAGES[name]):
            notebook.run(cell)
            shown = squeezed(notebook.text + " " + notebook.printed)
            assert notebook.result.success or "^" in shown, shown
            assert [line for line in wanted.splitlines() if squeezed(line) not in shown] == [], shown
    finally:
        RULES.clear()
        RULES.update(rules)


def test_every_public_name_and_option_is_in_the_manual():
    manual = " ".join(PAGES.values())
    assert [name for name in wodmagic.__all__ if f"`{name}" not in PAGES["python.md"]] == []
    keywords = {spec.keyword for rule in RULES.values() for spec in options_of(rule).values()}
    assert [keyword for keyword in keywords if not re.search(rf"`[^`\n]*\b{keyword}\b", manual)] == []


def test_links_lead_somewhere():
    for name, text in PAGES.items():
        folder = ROOT if name == "README.md" else ROOT / "docs"
        assert [link for link in re.findall(r"\]\(([^)#]+)", text) if not (folder / link).exists()] == []
