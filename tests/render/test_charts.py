import re
from fractions import Fraction

import pytest

from wodmagic import odds
from wodmagic.core.telling.blocks import Amount, Bar, Bars, Beside, Curve, Headline, Section
from wodmagic.core.telling.clicks import Click
from wodmagic.notebook.widgets.panel import Panel
from wodmagic.render import as_html, html, text
from wodmagic.render.comparisons import comparison_blocks
from wodmagic.render.markup import SERIES
from wodmagic.render.plots import plot


def line(*eighths):
    return [None if each is None else Amount(Fraction(each, 8)) for each in eighths]


CURVE = Curve(
    ["low", "mid", "high"],
    [("first", line(1, 3, 7)), ("second", line(None, 3, 5))],
    "cover",
    "Chance of a hit",
    mark=1,
    aim=Fraction(3, 4),
    actions=[Click("slide", at) for at in range(3)],
)


def flags(page):
    return re.findall(r"bottom:([\d.]+)%;border-color[^>]*>(?:<span[^>]*>.</span> )?([^<]*)<", page)


@pytest.mark.parametrize("live", [False, True])
def test_a_curve_has_each_figure_at_its_mark_and_its_aim_across_it(live):
    page = html([CURVE], live)
    (lower, first), (upper, second) = flags(page)
    assert first == second == "37.5%" and float(upper) - float(lower) >= 11
    assert re.search(r"bottom:75.0%[^>]*><span[^>]*>aim 75%<", page)
    assert "marked at cover mid: first 37.5%, second 37.5%" in page


def test_only_a_live_curve_has_buttons_and_tab_stops_at_the_mark():
    buttons = re.findall(r'<button[^>]* title="([^"]*)" data-act="([^"]*)"[^>]* tabindex="(-?\d)"', html([CURVE], True))
    assert buttons == [
        ("cover low: first 12.5%, second –", "slide 0", "-1"),
        ("cover mid: first 37.5%, second 37.5%", "slide 1", "0"),
        ("cover high: first 87.5%, second 62.5%", "slide 2", "-1"),
    ]
    assert "<button" not in html([CURVE])


@pytest.mark.parametrize(
    "curve",
    [
        CURVE._replace(mark=0),
        CURVE._replace(mark=2, series=[(f"line {at}", line(at, at, 8)) for at in range(8)]),
        CURVE._replace(series=[("blank", line(None, None, None))]),
        CURVE._replace(xs=[4], series=[("alone", line(8))], mark=0, actions=()),
        CURVE._replace(series=[("below", line(-40, -20, -9))], chances=False, aim=None),
    ],
)
def test_a_mark_may_stand_anywhere(curve):
    assert all(0 < float(height) <= 104 for height, _ in flags(html([curve])))
    assert text([curve]).count("←") == 1


def test_a_curve_as_text_and_as_a_plot():
    assert text([CURVE]).splitlines()[1:4] == [
        "cover  first  second  (aim 75%)",
        "low    12.5%       –",
        "mid    37.5%   37.5%  ←",
    ]
    axes = plot([CURVE], pytest.importorskip("matplotlib.figure").Figure().subplots())
    *_, mark, aim = axes.lines
    assert list(mark.get_xdata()) == [1, 1] and list(aim.get_ydata()) == [75, 75]
    assert [label.get_text() for label in axes.get_xticklabels()] == CURVE.xs
    assert [each.get_text() for each in axes.texts] == ["37.5%", "37.5%", "aim 75%"]


def test_a_headline_and_the_mark_beside_it_are_spoken():
    panel = Panel()
    panel.show([Beside([Section([Headline("37.5%")]), Section([CURVE])])])
    assert panel.spoken == "37.5%\ncover mid: first 37.5%, second 37.5%"
    panel.close()


@pytest.mark.parametrize("phrase", ["2d6", "3 diff 2", "deathsave", "1..4 diff 2", "1..3 diff 1..15"])
def test_saved_output_has_its_looks_inline(phrase):
    named = {name for names in re.findall('class="(wodc-[^"]*)"', as_html(odds(phrase))) for name in names.split()}
    assert named <= {f"wodc-{name}" for name in ("line", "backed", "heat", "joined", "sign", "narrow")}


def test_a_wide_heat_map_keeps_every_cell_under_its_own_heading():
    table, found = odds("1..3d6 dc 1..17"), {}
    for band in re.findall("<table.*?</table>", as_html(table)):
        heads, *rows = re.findall("<tr.*?</tr>", band)
        columns = re.findall(r">(\d+)</td>", heads)
        assert len(columns) <= 12
        for dice, row in enumerate(rows, 1):
            for column, said in zip(columns, re.findall('title="([^" ]*)', row), strict=True):
                found[dice, int(column)] = {"0%": 0, "100%": 1}.get(said) if "%" in said else Fraction(said)
    assert found == {key: each.chance for key, each in table.items()}


@pytest.mark.parametrize("phrase", ["1d6!", "d6 until 6", "1d6!; 2d4!", "1d6! show curve", "recovery show rounds"])
def test_a_tail_too_small_to_matter_is_not_mentioned(phrase):
    assert "tail" not in repr(odds(phrase))


def test_a_cut_tail_does_not_show_in_the_figures():
    assert "81.3%" in repr(odds("max(1d8!, 1d6!) >= 4"))  # 1 - 3/8 * 1/2
    assert re.search(r"\n1 +100%\n", repr(odds("1d6! show curve")))


def test_bars_take_the_colours_of_the_lines_that_they_name():
    bars = Bars([Bar("second", line(3), "good"), Bar("first", line(4), "good")])
    page = html([Beside([Section([bars]), Section([CURVE])])])
    assert f"width:37.5%;background:{SERIES[1]}" in page and f"width:50.0%;background:{SERIES[0]}" in page


def test_a_tail_that_matters_is_mentioned():
    rare = odds("1d6!").given(lambda total: total > 114)
    assert rare.tail == Fraction(1, 216) and "a tail of 0.5% is cut off" in repr(rare)
    assert "is cut off" in text(comparison_blocks([odds("1d6!"), rare]))
