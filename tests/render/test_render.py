import re
from fractions import Fraction
from html.parser import HTMLParser

import pytest

from wodmagic import WodmagicError, encounter, explore, odds, roll
from wodmagic.core.telling.blocks import percent
from wodmagic.render.charts.grids import heat
from wodmagic.render.markup import SERIES, TONES

HOSTILE = "<img src=x onerror=alert(1)>\"'\x1b]0\x07\u202e"
OURS = {"div", "span", "style", "b", "code", "button", "details", "summary", "table", "tr", "td"}


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.attributes, self.words = set(), [], ""
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.attributes += attributes

    def handle_data(self, data):
        self.words += data


def hostile_results():
    scene = encounter(
        f"%%encounter {HOSTILE}\npc A{HOSTILE}: attack 2, health 2\nnpc B{HOSTILE}: "
        f"attack 2, health 2\n{HOSTILE}: fight",
        seed=1,
    )
    phrases = [f"3 diff 2 # {HOSTILE}", f"1..3 diff 2 # {HOSTILE}; 1..3 diff 3", f"2d6 # {HOSTILE}; 1d12"]
    return [
        roll(phrases[0]),
        *map(odds, phrases),
        scene,
        scene.play(),
        scene.danger(2),
        scene.roll(f"A{HOSTILE} attack"),
    ]


@pytest.mark.parametrize("result", hostile_results(), ids=lambda result: type(result).__name__)
def test_users_text_stays_text(result):
    page = Page(result._repr_html_())
    assert page.tags <= OURS and not [name for name, _ in page.attributes if name.startswith("on")]
    assert "<img src=x onerror=alert(1)>" in page.words
    assert not set("\x1b\x07\u202e") & set(repr(result) + result._repr_html_())


def test_errors_and_explorers_keep_text_as_text_too():
    with pytest.raises(WodmagicError) as refusal:
        roll(f"7 {HOSTILE}")
    assert "\x1b" not in str(refusal.value)
    assert Page(explore(f"7 # {HOSTILE}")._panel.html).tags <= OURS


def test_html_is_the_same_each_time_and_needs_no_theme_variables_inline():
    html = roll("7 hunger 2 diff 3", seed=1)._repr_html_()
    assert html == roll("7 hunger 2 diff 3", seed=1)._repr_html_()
    assert not [value for name, value in Page(html).attributes if name == "style" and "var(" in value]


def test_the_layers_of_a_dying_chart_differ_by_more_than_colour():
    page = odds("deathsave")._repr_html_()
    shapes = {name: shape for shape, name in re.findall(r">(.)</span> (revived|stable|dying|dead)<", page)}
    assert len(set(shapes.values())) == 4
    assert f">{shapes['dying']} 95%<" in page and f">{shapes['revived']} 18%<" in page


def test_dice_differ_by_more_than_colour():
    page = Page(roll("5 hunger 2", dice=[10, 6, 2, 10, 1])._repr_html_())
    assert "[10 ★] [6 ✓] [2] [10 H★] [1 H✗]" in page.words
    assert ("aria-label", "Hunger die, showing 1, an ill omen") in page.attributes


def contrast(first, second):
    def luminance(colour):
        digits = colour[1:] if len(colour) == 7 else "".join(2 * digit for digit in colour[1:])
        parts = [int(digits[at : at + 2], 16) / 255 for at in (0, 2, 4)]
        linear = [part / 12.92 if part <= 0.04045 else ((part + 0.055) / 1.055) ** 2.4 for part in parts]
        return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2] + 0.05

    return max(luminance(first) / luminance(second), luminance(second) / luminance(first))


def test_colours_meet_wcag_aa_on_light_and_dark_pages():
    assert min(contrast(fill, "#fff") for fill in TONES.values()) >= 4.5
    assert min(contrast(fill, page) for fill in (*TONES.values(), *SERIES) for page in ("#fff", "#111")) >= 3
    alpha = float(heat(1).split(",")[-1].rstrip(")"))
    for page, ink in (255, "#111"), (17, "#fff"):
        deepest = "#" + "".join(f"{round(alpha * part + (1 - alpha) * page):02x}" for part in (31, 115, 183))
        assert contrast(deepest, ink) >= 4.5


@pytest.mark.parametrize(
    ("chance", "text"),
    [
        (0, "0%"),
        (1, "100%"),
        (Fraction(1, 10**400), "<0.01%"),
        (1 - Fraction(1, 10**30), ">99.99%"),
        (0.0005, "0.05%"),
        (0.5, "50.0%"),
    ],
)
def test_a_possibility_never_reads_as_none_or_certain(chance, text):
    assert percent(chance) == text


@pytest.mark.parametrize(
    ("phrase", "words"),
    [
        ("1..3 diff 1", "3       87.5%"),
        ("1..2 diff 1..2", "2                  75.0%  25.0%"),
        ("2..3 hunger 2 diff 1 show messy_critical", "Chance of messy critical"),
        ("1 vs 1 show margin", "-1  25.0%"),
        ("1d4 show curve", "3                50.0%"),
        ("1 diff 1; 2 diff 1", "50.0%     75.0%"),
        ("1..2d6", "Mean total"),
    ],
)
def test_each_chart_has_a_text_form(phrase, words):
    assert words in repr(odds(phrase))
