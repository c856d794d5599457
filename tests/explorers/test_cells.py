"""`%%explore`: how its lines are read, and what it gives at each setting."""

from fractions import Fraction
from itertools import product

import pytest

from tests.notebook.clicks import refusal
from wodmagic import odds

SAVAGE = """%%explore Savage Worlds
> How much does the wild die help?
slider trait: 4, 6, 8, 10, 12
slider target: 2..12 from 4
Wild card: max(1d$trait!, 1d6!) >= $target
Extra: 1d$trait! >= $target"""


def explored(notebook, *lines):
    return notebook("\n".join(["%%explore", *lines]))


def exploding(sides, target):
    """The chance that one exploding die reaches the target."""
    whole, rest = divmod(target - 1, sides)
    return Fraction(sides - rest, sides ** (whole + 1))


def test_its_phrases_share_the_sliders(notebook):
    explorer = notebook(SAVAGE)
    assert {name: each.value for name, each in explorer.controls.items()} == {"trait": 4, "target": 4}
    for trait, target in product((4, 8), (4, 7, 9)):
        explorer.controls["trait"].value, explorer.controls["target"].value = trait, target
        extra = exploding(trait, target)
        wanted = [1 - (1 - extra) * (1 - exploding(6, target)), extra]
        assert [each.chance for each in explorer.result] == pytest.approx(wanted, abs=1e-12)
    assert list(odds(explorer.phrase)) == list(explorer.result)
    assert "Savage Worlds\nHow much does the wild die help?\ntrait 8 · target 9" in repr(explorer)


@pytest.mark.parametrize(
    ("line", "values", "start"),
    [
        ("SLIDER N: 1 to 3", [1, 2, 3], 1),
        ("slider $n = from 1 to 3 from 2  # dice", [1, 2, 3], 2),
        ("slider n 1-3 (from 3)", [1, 2, 3], 3),
        ("- slider n: −2..+1, starting at -1", [-2, -1, 0, 1], -1),
        ("slider n: 0..30 from 20 step 10", [0, 10, 20, 30], 20),
        ("slider n: [1..3, 10, 20,]", [1, 2, 3, 10, 20], 1),
        ("slider n: 4, 6, ..., 12 from 10", [4, 6, 8, 10, 12], 10),
        ("slider n: 4 6 or 8", [4, 6, 8], 4),
        ("slider n: 5", [5], 5),
        ("slider n: 1..$most", [1, 2], 1),
        ("slider n: max(1d4, 1d6), 2d4 from 2D4", ["max(1d4, 1d6)", "2d4"], "2d4"),
    ],
)
def test_a_slider_is_read_as_people_type_it(notebook, line, values, start):
    notebook.names["most"] = 2
    explorer = explored(notebook, "1d6+$n", line)
    (control,) = explorer.controls.values()
    assert control.value == start
    for value in values:
        control.value = value
        assert explorer.result[0].mean == Fraction(7, 2) + (value if isinstance(value, int) else odds(value).mean)
    assert list(explorer._cell.sliders[0].values) == values


@pytest.mark.parametrize(
    ("line", "name", "phrase"),
    [
        ("$nd$nn+${n}0", "", "2d6+20"),
        ("4d$NN!kh$n", "", "4d6!kh2"),
        ("Mine: 1d$wild_die + 1d${wild die} + 1d$wild die  # a comment", "Mine", "3d4"),
        ("2d6: 2d6+$nn", "2d6", "2d6+6"),
        ("$nd6: 6- miss, 7+ hit", "", "2d6: 6- miss, 7+ hit"),
        ("Move: 2d6+$mod: 6- miss, 7+ hit", "Move", "2d6-1: 6- miss, 7+ hit"),
        ("7 diff: $n", "", "7 diff 2"),
        ("Hunger 2: 7 hunger $n diff 3", "Hunger 2", "7 hunger 2 diff 3"),
        ("1d6-$mod # Less", "Less", "1d6+1"),
        ("draw $n from {$nn red, 5 blue} all red", "", "draw 2 from {6 red, 5 blue} all red"),
        ("Hits: $nd{hit, $mode, blank} has a $mode", "Hits", "2d{hit, none, blank} has a none"),
        ("d$nn for $5: 1d$nn", "d6 for $5", "1d6"),
        ("1d6$up", "", "1d6+1"),
        ("dnd $mod dc $hard $mode", "", "dnd -1 dc 15"),
        ("Sneak: Mara dex+stealth diff $n", "Sneak", "5 hunger 2 diff 2"),
        ("$who dex diff $n", "", "3 hunger 2 diff 2"),
    ],
)
def test_a_line_is_a_name_and_a_phrase_with_the_sliders_put_in(notebook, line, name, phrase):
    notebook.names["hard"], notebook.names["n"] = 15, 9
    if "Mara" in line or "who" in line:
        notebook.names["who"] = notebook("%%cast\nMara: vampire, dexterity 3, stealth 2, hunger 2")["Mara"]
    sliders = ["n: 2, 3", "nn: 6, 8", "wild die: 4, 6", "mod: -1..1", "up: +1, +2", "mode: none, advantage"]
    explorer = explored(
        notebook, *(f"slider {each}" for each in sliders), line, "Rest: dnd $n+$nn+$wild_die$mod$up $mode"
    )
    assert (explorer.result[0], explorer.result[0].caption.label) == (odds(phrase), name)


@pytest.mark.parametrize(
    ("lines", "said"),
    [
        ("slider n: 1..3\n2d6", "Line 2: No phrase uses the slider `n`"),
        ("slider pool: 1..3\n$pol diff 2", "Line 3: `$pol` is neither a slider nor a variable of this notebook. Did"),
        ("slider n: 1..3\n1d20$n", "would run together"),
        ("slider n: 1..3\nA: n diff 2\nB: {n}d6", "Line 4: A slider's name needs `$` before it: write `$n`"),
        ("slider n: 1..3\n1d$n2", "Line 3: `$n2` is neither"),
        ("slider n: 1..3\n${n+1}d6", "Only a name can stand"),
        ("slider n: 1..3\nslider N: 1..4\n$n", "Line 3: There are two sliders called `N`"),
        ("A: 2d6\n\na: 3d6", "Line 4: There are two phrases called `a`"),
        ("slider n: 4, 6 from 5\n$n", "cannot start from `5`. Choose one of its values: `4` or `6`"),
        ("slider n: 5..1\n$n", "write `1..5`"),
        ("slider n: 1, 2, 1\n$n", "has `1` twice"),
        ("slider n: 100, 1,000\n$n", "Write a thousand as"),
        ("slider n: 0.5, 1\n$n", "no whole number"),
        ("slider n:\n$n", "needs a range or a list"),
        ("slider n: 1..999999999999\n$n", "at most 1,000 values"),
        ("".join(f"slider {name}: 1..2\n" for name in "abcdefghi"), "Line 10: An explorer has at most 8 sliders"),
        ("\n".join(f"{n}d6" for n in range(1, 9)), "Line 8: An explorer compares at most 6"),
        ("> Only words", "needs a phrase"),
        ("slider n: 1..3\nA: $n dif 2\nB: $n diff 2 hungr 1", "2 mistakes.\nLine 3: `dif` is not an option here. Did"),
        ("slider n: 1..3\n$n diff 2\ncurve along m", "Line 4: There is no slider `m`"),
        ("slider n: 1..3\n$n diff 2\naim 75", "Line 4: `aim` is followed by a chance"),
        ("slider n: 1..3\n$n diff 2 aim 50%\naim 75%", "Line 4: One chart has one aim"),
        ("slider n: 1..3\n$nd6\naim 75%", "this chart shows a number"),
    ],
)
def test_a_mistake_has_its_line_and_its_cause(notebook, lines, said):
    assert said in refusal(notebook, f"%%explore Title\n{lines}")


def test_a_phrase_that_is_refused_at_one_setting_leaves_the_others(notebook):
    explorer = explored(notebook, "slider n: 1..7 from 7", "Hungry: 7 hunger $n diff 3", "Plain: $n diff 3")
    assert list(explorer.result) == [None, odds("7 diff 3")]
    assert "Hungry has no odds at this setting. `hunger` goes from 0 to 5" in repr(explorer)
    explorer.controls["n"].value = 3
    assert list(explorer.result) == list(odds("7 hunger 3 diff 3; 3 diff 3"))


def test_none_is_never_taken_for_an_options_bare_keyword(notebook):
    assert explored(notebook, "slider how: none, best", "3 diff 2 willpower $how", "2d6").result[0] is None


def test_it_takes_whatever_odds_takes(notebook):
    notebook("%%cast\nMara: vampire, wits 3\nAl: vampire, wits 2")
    explorer = explored(notebook, "slider n: 1..2", "1..3 diff $n", "party wits diff $n", "$nd6; $nd4 show curve")
    wanted = [notebook(f"%odds {each}") for each in ("1..3 diff 1", "party wits diff 1", "1d6", "1d4")]
    assert list(explorer.result) == wanted


def test_its_words_stay_text(notebook):
    explorer = notebook("%%explore <b>Mine</b>\n> <i>so</i> for $5\nslider n: 1..2\n<u>A</u>: $nd6\nB: 1d4")
    shown = explorer._panel.html + explorer.children[0].html
    assert "&lt;i&gt;so" in shown and not any(each in shown for each in ("<b>Mine", "<i>so", "<u>A"))


def test_its_page_has_its_title_and_its_names(notebook, tmp_path):
    explorer = notebook(SAVAGE.replace("2..12", "4..5"))
    assert explorer.page_captions() == ["How much does the wild die help?"]
    assert (explorer.page_axis(), explorer.page_curve_is_chances()) == ("trait", True)
    assert explorer.page_curve({"trait": 8, "target": 4}) == [("Wild card", 0.8125), ("Extra", 0.625)]
    explorer.save("own.html")
    explorer.save("other.html", title="Aces")
    assert "<title>Savage Worlds" in (tmp_path / "own.html").read_text("utf-8")
    assert "<title>Aces" in (tmp_path / "other.html").read_text("utf-8")


@pytest.mark.parametrize(
    ("line", "wanted"),
    [
        ("sli", "slider"),
        ("A: 1d$tr", "trait"),
        ("A: $trait hun", "hunger"),
        ("curve along t", "trait"),
        ("7 ai", "aim"),
    ],
)
def test_its_lines_are_completed(notebook, line, wanted):
    cell = f"%%explore\nslider trait: 4, 6\n{line}"
    assert wanted in notebook.shell.magics_manager.registry["WodMagics"]._completions(cell, cell)[1]


def test_one_percent_sign_is_enough_above_a_slider(notebook):
    assert notebook("%explore Dice\nslider n: 2..3\n$nd6").result[0].mean == 7
