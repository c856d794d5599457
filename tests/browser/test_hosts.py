"""Classic Notebook, really run, and the colours of VS Code, on a page that has its variables."""

import os
import secrets
from pathlib import Path

import pytest
from playwright.sync_api import expect

import wodmagic
from tests.browser.lab import serving, watched_page, write_notebook

pytestmark = pytest.mark.slow


def test_classic_notebook_shows_each_result_once(browser, tmp_path, errors, shoot):
    write_notebook(tmp_path / "old.ipynb", "%load_ext wodmagic", "%roll 6 diff 4 seed 3", "%explore 7 diff 3")
    token = secrets.token_hex(16)
    command = ["nbclassic", "--no-browser", "--ip=127.0.0.1", "--port={port}", f"--IdentityProvider.token={token}"]
    command += ["--allow-root"] * (hasattr(os, "geteuid") and os.geteuid() == 0)
    with serving(tmp_path, command, "api") as address:
        page = watched_page(browser, errors)
        page.goto(f"{address}/notebooks/old.ipynb?token={token}")
        page.wait_for_function(
            "() => (k => k?.info_reply?.status && k.widget_manager)(window.Jupyter?.notebook?.kernel)"
        )
        page.evaluate("Jupyter.notebook.execute_all_cells()")
        expect(page.locator(".wod-live")).to_have_count(2)
        expect(page.locator(".wod:visible")).to_have_count(2)
        page.locator(".wod-pick").first.click()
        page.get_by_role("button", name="Spend Willpower").click()
        expect(page.locator(".wod-static").first).to_contain_text("Willpower rerolled")
        shoot(page, "classic-notebook")
        page.evaluate("Jupyter.notebook.kernel.restart()")
        expect(page.locator(".wod-static:visible")).to_have_count(2)
        expect(page.locator(".wod:visible")).to_have_count(2)
        page.context.close()


def test_the_dark_theme_of_vs_code_is_followed(browser, errors):
    css = (Path(wodmagic.__file__).parent / "notebook" / "widgets" / "panel.css").read_text("utf-8")
    theirs = (
        ":root{--vscode-editor-foreground:#ccc;--vscode-editor-background:#1f1f1f;--jp-content-font-color1:#000}"
        ".cell-output-ipywidget-background{background:white!important}"
    )
    card = f'<div class="wod-live">{wodmagic.roll("7 diff 3")._repr_html_()}</div>'
    page = watched_page(browser, errors)
    page.set_content(f'<style>{css}{theirs}</style><div class="cell-output-ipywidget-background">{card}</div>')
    expect(page.locator(".wod")).to_have_css("color", "rgb(204, 204, 204)")
    expect(page.locator(".wod")).to_have_css("background-color", "rgb(31, 31, 31)")
    expect(page.locator(".cell-output-ipywidget-background")).to_have_css("background-color", "rgba(0, 0, 0, 0)")
    page.context.close()
