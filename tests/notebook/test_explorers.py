import base64
import re
from dataclasses import replace
from fractions import Fraction

import ipywidgets
import pytest

from tests.notebook.clicks import click
from tests.slow import few
from wodmagic import WodmagicError, explore, odds, table
from wodmagic.core.rules.fields import Term, fields_of
from wodmagic.core.rules.rule import RULES
from wodmagic.notebook.widgets.live import LIVE

NAMES = [name for name, rule in RULES.items() if "Mara" not in rule.example]


def another(control):
    """A value next to the control's own."""
    if isinstance(control, ipywidgets.Checkbox):
        return not control.value
    if isinstance(control, ipywidgets.Dropdown):
        return next(each for each in control.options if each != control.value)
    return control.value + (1 if control.value < control.max else -1)


def with_field(rule, name, value):
    """The rule with one control's field set, and no phrase in between. None for a number in a sum or in notation."""
    spec = fields_of(type(rule)).get(name)
    if spec is None and name.startswith("vs ") and hasattr(rule.vs, "pool"):
        side = with_field(rule.vs, name.removeprefix("vs "), value)
        return side and replace(rule, vs=side)
    if spec is None:
        return None
    if spec.kind == "terms":
        return replace(rule, **{name: (Term(value), *getattr(rule, name)[1:])})
    return replace(rule, **{name: None if value == "none" else value})


@pytest.mark.parametrize("name", few(NAMES, ["classic", "deathsave", "notation", "recovery"]))
def test_every_view_and_every_copy_equals_the_sliders(notebook, name):
    notebook('%config WodMagics.ties = "actor"')
    checked = 0
    for field in notebook(f"%explore {name}").controls:
        explorer = notebook(f"%explore {name}")
        control, first = explorer.controls[field], explorer.result.rule
        before = {key: each.value for key, each in explorer.controls.items()}
        control.value = another(control)
        rule = first
        for key, each in explorer.controls.items():  # one kind of special dice puts the others to 0
            if rule and each.value != before[key]:
                rule = with_field(rule, key, each.value)
        if explorer.result is None:
            with pytest.raises(WodmagicError):
                odds(rule)
            continue
        wanted = odds(rule) if rule else explorer.result
        checked += bool(rule)
        for action in "view bars", "view curve", "roll 10", "pin", "view heat":
            if f'data-act="{action}"' not in explorer._panel.html:
                continue
            copied = re.search(r"%odds (.*?)Copy", click(explorer._panel, action))
            assert copied and 'role="alert"' not in explorer._panel.html, (field, action)
            for result in explorer.result, notebook(f"%odds {copied[1]}"), odds(copied[1]):
                if action == "view heat":
                    axes = [axis for axis in explorer.controls if axis in explorer._axes][: len(result.axes)]
                    result = result[tuple(explorer.controls[axis].value for axis in axes)]
                assert result == wanted, (field, action)
    assert checked or name in ("opposed dice", "diceless", "classic initiative") or not fields_of(RULES[name])


@pytest.mark.parametrize("name", NAMES)
def test_every_rule_has_an_explorer_whose_phrase_gives_its_view(name):
    explorer = explore(name)
    assert explorer.result and bool(explorer.controls) == bool(fields_of(RULES[name]))
    for control in explorer.controls.values():
        before, phrase = control.value, explorer.phrase
        control.value = another(control)
        assert explorer.phrase != phrase
        assert "Error" not in click(explorer._panel)
        assert explorer.result is None or explorer.result == odds(explorer.phrase)
        control.value = before
    for action in "roll - 100", "view curve", "pin", "view heat", "view bars", "unpin":
        assert 'role="alert"' not in (click(explorer._panel, action) and explorer._panel.html), action
        assert explorer.result == odds(explorer.phrase)
    explorer.close()


def test_an_explorer_follows_ranges_names_and_rivals():
    explorer = explore("3..9 hunger 2 diff 3")
    pool, hunger, rage = (explorer.controls[name] for name in ("pool", "hunger", "rage"))
    assert (pool.min, pool.value, pool.max) == (3, 6, 9)
    rage.value = 1
    assert (hunger.value, explorer.phrase) == (0, "6 rage 1 diff 3")
    click(explorer._panel, "pin")
    explorer.controls["modifier"].value = -2
    assert explorer.phrase == "6 rage 1 diff 3; 6-2 rage 1 diff 3"
    assert "1/2 = 50%" in explore("1 diff 1")._panel.html
    assert "[3]" in repr(explore("diceless 3+2"))


def test_explorers_nest_link_and_are_observed():
    left, right, seen = explore("5 diff 3"), explore("classic 5"), []
    box = ipywidgets.HBox([left, right])
    ipywidgets.link((left.controls["pool"], "value"), (right.controls["pool"], "value"))
    right.observe(lambda change: seen.append(change["new"]), "result")
    box.children[0].controls["pool"].value = 8
    assert seen == [odds("classic 8")]


def test_a_function_gets_controls_from_its_arguments():
    def compare(pool=5, hungry=False, policy=("failures", "best")):
        return table(f"{pool} hunger {2 * hungry} diff 1..4 willpower {policy}")

    explorer = explore(compare, pool=(1, 12), policy=["failures", "best"])
    explorer.controls["hungry"].value = True
    assert (explorer.controls["pool"].max, explorer.result) == (12, compare(5, True, "failures"))
    assert "ZeroDivisionError" in repr(explore(lambda pool=0: 1 / pool))
    assert "50.0%" in repr(explore(lambda pool=1: {"mine": f"{pool} diff 1", "coin": odds("1d2 dc 2")}))
    assert "25.0%" in repr(explore(lambda pool=1: {"a share": Fraction(pool, 4)}))
    with pytest.raises(WodmagicError, match="needs a default"):
        explore(lambda pool: odds(str(pool)))


def test_the_sandbox_explains_faces_set_by_clicking():
    sandbox = explore("3 hunger 1 diff 4 dice 2 10 3")
    assert sandbox.result == "failure"
    shown = click(sandbox._panel, "die 2", "face 9", "die 2")
    assert sandbox.result == "messy_critical" and "1 pair, so 2 more" in shown and "dice 2 10 10" in shown
    saves = explore("sandbox deathsave")
    assert "natural 20" in click(saves._panel, "face 19") and saves.result == "revived"


@pytest.mark.parametrize(("name", "phrase"), [("classic", "classic 7"), ("contest", "7 vs 5"), ("dnd", "dnd +5 dc 15")])
def test_a_bare_name_opens_on_the_plain_rule(name, phrase):
    assert explore(name).phrase == phrase


def test_a_heat_map_holds_what_the_sliders_say():
    explorer = explore("recovery crit wounded 1")
    click(explorer._panel, "view heat")
    assert explorer.result[1, 0] == odds("recovery crit wounded 1")


def test_a_pinned_phrase_names_the_notebooks_options(notebook):
    notebook('%config WodMagics.ties = "actor"')
    explorer = notebook("%explore 3 vs 3; 4 vs 3 ties defender")
    assert notebook(f"%odds {explorer.phrase}")[0] == odds("4 vs 3")
    assert "rolled" in click(explorer._panel, "roll - 100")


def test_a_functions_means_are_not_shown_as_chances():
    assert "%" not in repr(explore(lambda dice=1: {"low": odds("1d2-1").mean, "high": odds("1d3-1").mean}))


def test_the_sandbox_refuses_an_impossible_face():
    with pytest.raises(WodmagicError, match="shows 1 to 10"):
        explore("sandbox 2 diff 1 dice 11 3")


def test_a_guess_is_told_how_far_off_it_was(notebook):
    notebook("%guess deathsave show dead")
    guess = LIVE.others[-1][1]
    assert "40.5%" not in click(guess.panel) + click(guess.heading)
    guess.slider.value = 30
    assert "Your 30% was 10.5 points too low" in click(guess.panel, "reveal")


def test_a_page_past_the_limit_names_the_slider_to_bound(tmp_path):
    with pytest.raises(WodmagicError, match="Bound `wide`"):
        explore(lambda wide=1, other=1: "2d6", wide=(1, 3000), other=(1, 10)).save(tmp_path / "page.html")


def test_the_button_saves_a_page_and_replaces_none(notebook, tmp_path):
    panel = notebook("%explore diceless")._panel
    assert "Saved as explorer-2.html" in click(panel, "save", "save")
    assert (tmp_path / "explorer-1.html").read_bytes() == (tmp_path / "explorer-2.html").read_bytes()


def test_a_page_that_cannot_be_saved_says_so_beside_its_button():
    panel = explore(lambda wide=1, other=1: "2d6", wide=(1, 3000), other=(1, 10))._panel
    assert re.search(r'data-act="save"[^>]*aria-disabled', panel.html) and "Bound wide with" in click(panel)


@pytest.mark.parametrize("name", NAMES)
def test_every_rule_can_be_saved_as_it_opens_and_keeps_its_setting(name):
    explorer = explore(name)
    assert "aria-disabled" not in explorer._panel.html
    assert all(explorer.controls[key].value in values for key, (_, values) in explorer.page_settings().items())


def test_a_page_says_which_bounds_it_chose_and_can_be_downloaded(notebook, tmp_path, monkeypatch):
    monkeypatch.setattr("wodmagic.notebook.explorers.page._NARROWED", 16)
    explorer = notebook("%explore 2d6 vs 1d12")
    assert "sides from 5 to 6" in click(explorer._panel, "save")
    linked = base64.b64decode(re.search('base64,(.*?)"', explorer._link.value)[1])
    assert linked == (tmp_path / "explorer-1.html").read_bytes()


@pytest.mark.parametrize("name", [*NAMES, "7 hunger 2", "4d6 has a 6", "recovery dying 2", "3 rage 2 diff 2 willpower"])
def test_a_greyed_control_changes_nothing_and_says_why(name):
    explorer = explore(name)
    before = explorer.result
    for key, control in explorer.controls.items():
        if control.disabled:
            why = getattr(control, "tooltip", None) or control.description_tooltip  # as ipywidgets 7 names it
            assert why and (key in explorer._fields.folded or f"`{key}`" in repr(explorer))
            value, control.value = control.value, another(control)
            assert explorer.result in (before, None), key
            control.value = value


def test_a_control_wakes_when_it_matters():
    explorer = explore("pf2e attack +9 1d8+4 ac 18")
    assert explorer.controls["agile"].disabled
    explorer.controls["attacks"].value = 2
    assert not explorer.controls["agile"].disabled and "greyed" not in repr(explorer)


def test_a_penalty_stays_one_in_the_heat_map():
    explorer = explore("dnd +5 dc 15 bonus -1d4")
    click(explorer._panel, "view heat", "axis bonus dice")
    assert explorer.result[5, 2] == odds(explorer.phrase)[5, 2] == odds("dnd +5 dc 15 bonus -2d4")


def test_a_function_explorers_copy_line_overrides_the_notebooks_setting(notebook):
    notebook('%config WodMagics.ties = "actor"')
    explorer = explore("3 vs 3")
    assert notebook(f"%odds {explorer.phrase}") == explorer.result == odds("3 vs 3")


def test_a_rule_that_needs_its_character_keeps_it(notebook):
    notebook("%%cast\npc Mara: vampire, hunger 2")
    explorer = notebook("%explore Mara wakes")
    assert explorer.result == notebook(f"%odds {explorer.phrase}") == notebook("%odds Mara wakes")


SANDBOXES = [rule.example for rule in RULES.values() if rule.example and "Mara" not in rule.example]
SANDBOXES += ["d100", "3 surge 1 vs 2 surge 1", "dnd attack +19 2d8+4 ac 5 attacks 2 advantage", "2d6 is 7 in 3 tries"]


@pytest.mark.parametrize("phrase", SANDBOXES)
def test_every_die_in_the_sandbox_can_be_chosen_and_set(phrase):
    sandbox = explore(f"sandbox {phrase}")
    dice = sandbox._path.dice
    assert sorted(map(int, re.findall(r'data-act="die (\d+)"', sandbox._panel.html))) == list(range(len(dice)))
    for place, die in list(enumerate(dice))[::-1]:  # from the last, as a die may decide which follow it
        click(sandbox._panel, f"die {place}")
        draw = sandbox._path.draws[place]
        click(sandbox._panel, *(["face"] if die.sides > 20 else [f"face {die.sides - 2}"]), face=str(die.sides - 1))
        assert sandbox._path.drawn[draw] == die.sides - 1


def test_the_sandbox_sets_a_face_from_before_a_reroll():
    sandbox = explore("sandbox 2d6ro1 dice 1 4 5")
    assert sandbox.result == 9 and click(sandbox._panel, "first 2") and sandbox.result == 7


@pytest.mark.parametrize(
    ("phrase", "words"),
    [
        ("diceless 1..5+1..5", "Attribute down, Ability across"),
        ("diceless Brawl 1..5 + 1..5", "brawl down, Attribute across"),
        ("1..3d6 at most 5..7", "number of dice down, at most across"),
        ("dnd 1..3 dc 10..12", "modifier down, DC across"),
        ("deathsave successes 0..1 failures 0..1", "Chance of staying alive"),
    ],
)
def test_axes_are_named_for_what_they_hold(phrase, words):
    assert words in odds(phrase)._repr_html_()


@pytest.mark.parametrize(
    "phrase",
    [
        "dnd attack +7 1d8+4 ac 15",
        "pf2e save +8 dc 21 6d6 basic",
        "2d6 vs 1d12",
        "max(1d8,1d6)",
        "(1d4)d6",
        "3d6 at most 10",
    ],
)
def test_each_gets_sliders(phrase):
    explorer = explore(phrase)
    assert explorer.controls and explorer.result == odds(explorer.phrase) == odds(phrase)
    explorer.close()
