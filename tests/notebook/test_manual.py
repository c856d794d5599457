"""The manual's `python` blocks run as cells, a page at a time. A `text` block after one holds lines of its output."""

import re
import shutil
from pathlib import Path

import pytest
from IPython.core.error import UsageError

import wodmagic.api  # it registers the rules, which each page must leave as it found them
from wodmagic.core.rules.rule import RULES
from wodmagic.syntax.phrases.options import options_of

ROOT = Path(__file__).parent.parent.parent
PAGES = {page.name: page.read_text("utf-8") for page in (ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md")))}
EXAMPLE = re.compile(r"```python\n(.*?)```\n(?:\s*```text\n(.*?)```)?", re.DOTALL)


def squeezed(text):
    return " ".join(text.replace("█", "").split())


def check_page(page, notebook):
    """An example may fail only where the page shows the refusal's own first line."""
    for cell, wanted in EXAMPLE.findall(page):
        notebook.run(cell)
        shown, lines = squeezed(notebook.text + " " + notebook.printed), list(map(squeezed, wanted.splitlines()))
        if not notebook.result.success:
            error = notebook.result.error_in_exec
            assert isinstance(error, wodmagic.WodmagicError | UsageError), shown
            assert any(line and line in squeezed(str(error).split("\n")[0]) for line in lines), shown
        assert [line for line in lines if line not in shown] == [], shown


@pytest.mark.parametrize("name", [name for name, text in PAGES.items() if EXAMPLE.search(text)])
def test_examples(name, notebook, tmp_path):
    shutil.copytree(ROOT / "tests" / "scenes" / "files", tmp_path, dirs_exist_ok=True)
    rules = dict(RULES)
    try:
        check_page(PAGES[name], notebook)
    finally:
        RULES.clear()
        RULES.update(rules)


@pytest.mark.parametrize("output", ["", "```text\n7 dif 3\n```"])
def test_a_broken_example_fails_though_its_error_points_at_the_fault(notebook, output):
    with pytest.raises(AssertionError, match=r"\^"):
        check_page(f"```python\n%roll 7 dif 3\n```\n{output}", notebook)


def test_every_public_name_and_option_is_in_the_manual():
    manual = " ".join(PAGES.values())
    assert [name for name in wodmagic.__all__ if f"`{name}" not in PAGES["python.md"]] == []
    keywords = {spec.keyword for rule in RULES.values() for spec in options_of(rule).values()}
    assert [keyword for keyword in keywords if not re.search(rf"`[^`\n]*\b{keyword}\b", manual)] == []


def test_links_lead_somewhere():
    for name, text in PAGES.items():
        folder = ROOT if name == "README.md" else ROOT / "docs"
        assert [link for link in re.findall(r"\]\(([^)#]+)", text) if not (folder / link).exists()] == []
        for page, anchor in re.findall(r"\]\(([^)#]*)#([^)]+)\)", text):
            headings = re.findall(r"(?m)^#+ (.*)", (folder / (page or name)).read_text("utf-8"))
            assert anchor in [re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings], name
