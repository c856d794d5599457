import pytest
from playwright.sync_api import expect

from tests.browser.lab import watched_page
from wodmagic import explore, odds
from wodmagic.core.telling.blocks import percent

pytestmark = pytest.mark.slow


def test_a_saved_explorer_works_from_disk_on_a_phone(browser, errors, shoot, tmp_path):
    file = tmp_path / "page.html"
    explore("3..6 hunger 1..2 diff 2..4").save(file)
    page = watched_page(browser, errors, width=390, height=800)
    page.goto(file.as_uri())
    headline = page.locator("#chart .wod-headline")
    expect(headline).to_contain_text(percent(odds("4 hunger 1 diff 3").chance))
    page.get_by_role("button", name="Pin to compare").click()
    page.get_by_role("slider", name="pool").press("ArrowRight")
    page.get_by_role("checkbox", name="specialty").check()
    page.get_by_role("combobox", name="willpower").select_option(label="best")
    page.reload()
    expect(headline).to_contain_text(percent(odds("6 hunger 1 diff 3 willpower").chance))
    expect(page.locator("#pins")).to_contain_text(percent(odds("4 hunger 1 diff 3").chance))
    assert page.evaluate("document.documentElement.scrollWidth") <= 390 and errors == []
    shoot(page, "page")
    page.context.close()


def test_a_page_starts_with_the_explorers_pins(browser, errors, tmp_path):
    explore("1..2d6; 3d4 dc 5").save(file := tmp_path / "page.html")
    page = watched_page(browser, errors)
    page.goto(file.as_uri())
    expect(page.locator("#pins")).to_contain_text(percent(odds("3d4 dc 5").chance))
    page.get_by_role("button", name="Clear pins").click()
    page.reload()
    expect(page.locator("#chart")).to_contain_text("3.50")
    expect(page.locator("#pins")).to_be_empty()
    page.context.close()


def test_a_function_is_saved_too(browser, errors, tmp_path):
    file = tmp_path / "page.html"
    explore(lambda dice=2, keep=False: f"{dice}d6" + "kh1" * keep, dice=(1, 4)).save(file)
    page = watched_page(browser, errors)
    page.goto(f"{file.as_uri()}#dice=3")
    expect(page.locator(".wod-headline")).to_contain_text("10.50")
    page.context.close()
