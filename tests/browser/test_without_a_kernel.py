"""The examples as others meet them: untrusted, exported, and served by Voila."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest
from playwright.sync_api import expect

from tests.browser.lab import serving, slider, watched_page

pytestmark = pytest.mark.slow

EXAMPLES = Path(__file__).parent.parent.parent / "examples"
TOUR = "1-first-tour.ipynb"


def test_an_untrusted_notebook_keeps_its_dice_and_charts(lab, shoot):
    shutil.copy(EXAMPLES / TOUR, lab.folder / "untrusted.ipynb")
    lab.open("untrusted.ipynb")
    die = lab.page.locator(".wod-die").first
    expect(die).to_be_visible()
    assert lab.page.locator(".jp-OutputArea style").count() == 0, "the notebook should have been untrusted"
    assert die.bounding_box()["width"] == die.bounding_box()["height"] == 40
    assert die.evaluate("die => getComputedStyle(die).backgroundColor") != "rgba(0, 0, 0, 0)"
    for theme in "Dark", "Light":
        lab.theme(theme)
        for number, card in enumerate(lab.page.locator(".wod").all()):
            shoot(card, f"untrusted-{theme.lower()}-{number:02}")


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_an_html_export_shows_each_result_once(browser, errors, shoot, tmp_path, theme):
    export = [
        "nbconvert",
        "--to=html",
        "--execute",
        "--ExecutePreprocessor.store_widget_state=False",
        f"--theme={theme}",
    ]
    subprocess.run([sys.executable, "-m", *export, f"--output-dir={tmp_path}", EXAMPLES / TOUR], check=True)
    seen = []
    page = watched_page(browser, seen)
    page.goto((tmp_path / TOUR).with_suffix(".html").as_uri())
    expect(page.get_by_text("pick the lock", exact=True)).to_have_count(1)
    expect(page.locator(".wod-static").first).to_be_visible()
    shoot(page, f"export-{theme}")
    page.context.close()
    # nbconvert's own template asks for MathJax and RequireJS, which the cards do without.
    errors += [error for error in seen if "cdnjs" not in error]


def test_a_sanitized_export_reads_as_words(browser, shoot, tmp_path):
    export = ["nbconvert", "--to=html", "--sanitize-html", f"--output-dir={tmp_path}"]
    subprocess.run([sys.executable, "-m", *export, EXAMPLES / TOUR], check=True)
    page = watched_page(browser, [])
    page.goto((tmp_path / TOUR).with_suffix(".html").as_uri())
    words = page.locator("body").inner_text()
    shoot(page, "export-sanitized")
    page.context.close()
    assert re.search(r"\[\d+ ✓\] \[\d+", words) and re.search(r"failure: \d+\.\d%", words)
    assert not re.search(r"<style|clip-path|display:none|<t[hd]|<svg", words)


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_the_voila_page_works_offline(browser, shoot, tmp_path, theme):
    gallery = nbformat.read(EXAMPLES / "7-a-gallery-of-explorers.ipynb", 4)
    gallery.cells = [nbformat.v4.new_code_cell('from wodmagic import explore\nexplore("7 hunger 2 diff 4")')]
    nbformat.write(gallery, tmp_path / "explorer-page.ipynb")
    command = [
        "voila",
        "explorer-page.ipynb",
        "--no-browser",
        "--Voila.ip=127.0.0.1",
        "--port={port}",
        f"--theme={theme}",
    ]
    with serving(tmp_path, command) as address:
        seen = []
        page = watched_page(browser, seen, height=800)
        page.goto(address)
        live = page.locator(".wod-live")
        expect(live).to_contain_text("53.5%", timeout=90_000)
        slider(page.locator("body"), "difficulty").press("ArrowLeft")
        expect(live).to_contain_text("78.0%")
        live.get_by_role("button", name="Heat map").click()
        expect(live.locator("table")).to_be_visible()
        expect(page.locator(".wod:visible")).to_have_count(1)
        shoot(page, f"voila-{theme}")
        page.context.close()
    assert seen == []
