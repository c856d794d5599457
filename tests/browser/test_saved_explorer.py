import re

import pytest
from playwright.sync_api import expect

from tests.browser.lab import SAVAGE, SPILLS, watched_page
from tests.notebook.conftest import notebook, terminal  # noqa: F401 (fixtures)
from wodmagic import explore, odds
from wodmagic.core.telling.blocks import Amount, Curve, percent
from wodmagic.render import blocks_of, html
from wodmagic.render.charts import Chart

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


def saved(browser, errors, tmp_path, explorer, **options):
    explorer.save(file := tmp_path / "page.html")
    page = watched_page(browser, errors, **options)
    page.goto(file.as_uri())
    expect(page.locator("#chart .wodc-figure").first).to_be_visible()
    return page


def drawing(page, selector, blocks=None):
    """Each part of the first chart there, or of these blocks as the notebook draws them: its words and its places."""
    read = """([selector, html]) => {
      const given = Object.assign(document.createElement("div"), { innerHTML: html });
      const holder = html ? given : document.querySelector(selector);
      const figure = holder.querySelector(".wodc-figure").cloneNode(true);
      for (const bare of figure.querySelectorAll("[style='display:none']")) bare.remove();
      const parts = [...figure.querySelectorAll("[class]:not(.wodc-legend, .wodc-stops)")];
      const words = (part) => part.textContent.replace(/\\s/g, "");
      const said = figure.querySelector("[role=img]").ariaLabel;
      return [said, parts.map((part) => [part.className, words(part), part.style.cssText])];
    }"""
    said, parts = page.evaluate(read, [selector, blocks and html(blocks, live=True)])
    number = re.compile(r"-?[\d.]+")
    sizes = [float(size) for *_, style in parts for size in number.findall(style)]
    return said, [(names, words, number.sub("", style)) for names, words, style in parts], sizes


def assert_alike(page, selector, block):
    *ours, our_sizes = drawing(page, selector)
    *theirs, their_sizes = drawing(page, selector, [block])
    assert ours == theirs and our_sizes == pytest.approx(their_sizes, abs=0.11)


@pytest.mark.parametrize(
    "phrases",
    [
        ["2d6"],
        ["1d6!"],
        ["3d6-20"],
        ["4d2"],
        ["7 hunger 2 diff 3"],
        ["12d10 show curve"],
        ["1..9 diff 3"],
        ["1d4", "10d10", "d20!"],
        ["1d6!", "2d6*10"],
        ["1d4 show curve", "9d8 show curve"],
    ],
    ids="; ".join,
)
def test_a_page_draws_as_the_notebook_does_and_its_pins_share_bins(browser, errors, tmp_path, phrases):
    page = saved(browser, errors, tmp_path, explore(lambda which=0: phrases[which], which=list(range(len(phrases)))))
    for at in range(1, len(phrases)):
        page.get_by_role("button", name="Pin to compare").click()
        page.get_by_role("combobox").select_option(index=at)
    chart = next(block for block in blocks_of(odds("; ".join(phrases))) if isinstance(block, Chart))
    if isinstance(chart, Curve) and chart.spreads:
        names = [f"{each} (mean {float(odds(each).mean):.2f})" for each in phrases] if phrases[1:] else [""]
        chart = chart._replace(series=[(name, line) for name, (_, line) in zip(names, chart.series, strict=True)])
    assert_alike(page, "#pins" if phrases[1:] else "#chart", chart)
    page.context.close()


@pytest.mark.parametrize("phrase", ["3d6 >= 12", "9d10 <= 40", "2d6 is 7"])
def test_a_page_lights_the_columns_that_succeed(browser, errors, tmp_path, notebook, phrase):  # noqa: F811
    explorer = notebook(f"%%explore\nslider bonus: 0..1\n{phrase.replace(' ', ' + $bonus ', 1)}")
    chart = next(block for block in explorer.page_chart({}) if isinstance(block, Chart))
    assert {bar.tone for bar in chart.bars} == {"good", "plain"}
    page = saved(browser, errors, tmp_path, explorer)
    assert_alike(page, "#chart", chart)
    page.context.close()


def test_a_click_on_the_curve_moves_the_slider(browser, errors, shoot, tmp_path, notebook):  # noqa: F811
    page = saved(browser, errors, tmp_path, notebook(SAVAGE), width=1920, height=1080)
    expect(page.get_by_role("heading", level=1)).to_have_text("Savage <b>Worlds")
    expect(page.get_by_text("How much does the wild die help?")).to_be_visible()
    page.locator("#along").get_by_role("button", name="trait").click()
    plot = page.locator("#curve .wodc-plot").bounding_box()
    assert plot["x"] > 960 and plot["height"] > 350 and page.evaluate("document.documentElement.scrollHeight") <= 1080
    page.mouse.click(plot["x"] + 0.45 * plot["width"], plot["y"] + 0.9 * plot["height"])
    expect(page.get_by_role("slider", name="trait")).to_have_attribute("aria-valuetext", "8")
    expect(page.locator(".wodc-flag")).to_have_text(["● 81.3%", "■ 62.5%"])
    page.keyboard.press("ArrowRight")
    expect(page.locator(".wodc-flag")).to_have_text(["● 85.0%", "■ 70.0%"])
    expect(page.locator("#chart")).to_contain_text("85.0%")
    sides = 4, 6, 8, 10, 12
    lines = [
        (name, [Amount(odds(phrase.format(each)).chance) for each in sides])
        for name, phrase in (("Wild card", "max(1d{}!, 1d6!) >= 4"), ("Extra", "1d{}! >= 4"))
    ]
    assert_alike(
        page, "#curve", Curve(sides, lines, "trait", page.locator("#curve .wodc-heading").inner_text(), mark=3)
    )
    shoot(page, "page-projector")
    page.context.close()


@pytest.mark.parametrize("motion", ["no-preference", "reduce"])
def test_bars_move_unless_less_motion_is_asked_for(browser, errors, tmp_path, motion):
    page = saved(browser, errors, tmp_path, explore(lambda dice=1: f"{dice}d4", dice=(1, 2)), reduced_motion=motion)
    move = "input => (input.value = 1, input.dispatchEvent(new Event('input')), document.getAnimations().length)"
    assert (page.get_by_role("slider").evaluate(move) > 0) == (motion != "reduce")
    page.wait_for_function("() => !document.getAnimations().length")
    heights = [column.bounding_box()["height"] for column in page.locator(".wodc-column").all()]
    assert [4 * height / max(heights) for height in heights] == pytest.approx([1, 2, 3, 4, 3, 2, 1], abs=0.02)
    page.context.close()


@pytest.mark.parametrize("phrase", ["1..12 diff 1..10", "1..4 diff 1..20", "1..3d6+90..109"])
def test_a_heat_map_fits_a_phone(browser, errors, tmp_path, phrase):
    page = saved(browser, errors, tmp_path, explore(lambda again=False: phrase), width=360, height=800)
    assert page.locator("#chart *").evaluate_all(SPILLS) == []
    page.context.close()


def test_a_page_that_would_be_too_large_is_cut_down_and_says_so(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr("wodmagic.notebook.explorers.page._MOST_BYTES", 90_000)
    explorer = explore(lambda dice=9, sides=12: f"{dice}d{sides}", dice=(1, 20), sides=(2, 20))
    explorer.save(file := tmp_path / "page.html")
    bounds = re.search(r"`dice` from (\d+) to (\d+), `sides` from (\d+) to (\d+)", capsys.readouterr().out)
    low, high, fewest, most = map(int, bounds.groups())
    assert file.stat().st_size < 90_000 and low < 9 < high and fewest < 12 < most
