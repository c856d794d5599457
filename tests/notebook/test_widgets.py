import os
import random
import re
from fractions import Fraction
from types import SimpleNamespace

import ipywidgets
import pytest

from wodmagic import WodmagicError, explore, odds, table
from wodmagic.core.rule import RULES
from wodmagic.engines.budget import CACHES, Meter
from wodmagic.engines.faces import Stream
from wodmagic.notebook.live import LIVE

FIGHT = """%%encounter
seed 2
pc Mara: vampire, attack 5, health 6, willpower 2, hunger 1
npc Guard x2: attack 3, health 3"""


def open_widgets():
    return len(getattr(ipywidgets.widgets.widget, "_instances", None) or ipywidgets.Widget.widgets)


def click(panel, *actions, **typed):
    """As the page would."""
    for action in actions:
        panel._received(panel, {"act": action, "typed": typed}, [])
    return re.sub("<[^>]+>", "", panel.html)


def test_a_card_picks_advises_and_spends_once(notebook):
    scene = notebook(FIGHT)
    notebook("%roll Mara attack diff 3 dice 1 2 7 3 4")
    card = LIVE.cards[-1]
    assert "Rerolling 1 wins 0%" in click(card.panel, "pick 0")
    assert "Rerolling 1, 2 wins 25.0%" in click(card.panel, "pick 1", "pick 1")
    assert "Hunger die" in click(card.panel, "pick 4")
    assert "Rerolling 1, 2, 3 wins 50.0%" in click(card.panel, "advise best")
    assert "at most 3" in click(card.panel, "pick 2")
    click(card.panel, "spend@0", "spend@0", "pick 0", "spend@1")
    assert scene.cast["Mara"].willpower == 1
    assert [bool(die.was) for die in card.roll.dice] == [True, True, False, True, False]
    assert "Willpower [/·]" in card.twin._bundle()["text/plain"]


@pytest.mark.parametrize(
    "message", [None, [], {"act": 7}, {"act": "pick -1"}, {"act": "pick ²"}, {"act": "spend@0"}, {"act": "0 spend@1"}]
)
def test_odd_messages_change_nothing(notebook, message):
    scene = notebook(FIGHT)
    notebook("%roll Mara attack diff 3")
    for panel in LIVE.cards[-1].panel, LIVE.others[-1][1].panel:
        panel._received(panel, message, [])
    assert scene.cast["Mara"].willpower == 2 and len(notebook("%rolls")) == 1


def test_an_old_card_cannot_spend_what_is_gone(notebook):
    scene = notebook(FIGHT)
    for _ in range(3):
        notebook("%roll Mara attack diff 3")
        click(LIVE.cards[-1].panel, "pick 0")
    shown = [click(card.panel, "spend@0") for card in LIVE.cards]
    assert "none to spend" in shown[2] and "[//]" in repr(scene.cast)


def test_the_game_masters_controls(notebook):
    scene = notebook(FIGHT)
    view = LIVE.others[-1][1]
    click(view.panel, "takes 0", amount="2 aggravated")
    assert scene.cast["Mara"].health == 4
    assert "number or dice" in click(view.panel, "heals 0", amount="lots")
    assert "Mara and Guard 2 clash" in click(view.panel, "aim 0 2", "next")
    assert "Forecast from here" in click(view.panel, "forecast").split("clash")[1]
    click(view.panel, "0 pick 0", f"0 spend@{view.moves}", f"0 spend@{view.moves}")
    assert scene.cast["Mara"].willpower == 1 and ">" in notebook("%rolls")[-1]["faces"]
    assert notebook("%rolls")[-1]["reroll"]
    assert "The scene is over" in click(view.panel, "end")
    click(view.panel, "replay")
    assert (scene.cast["Mara"].health, scene.cast["Mara"].willpower) == (6, 2)


def test_what_if_sliders_give_the_changed_text(notebook):
    notebook(FIGHT)
    what_if = LIVE.others[-1][1].what_if
    before = click(what_if.panel)
    what_if.sliders["foes"].value = 4
    what_if.sliders["attack"].value = 5
    assert "npc Guard x4: attack 5, health 3" in click(what_if.panel) and "Danger by" in before
    what_if.sliders["foes"].value, what_if.sliders["attack"].value = 2, 3
    assert click(what_if.panel) == before


@pytest.mark.parametrize("name", [name for name, rule in RULES.items() if "Mara" not in rule.example])
def test_every_rule_has_an_explorer_whose_phrase_gives_its_view(name):
    explorer = explore(name)
    assert explorer.controls and explorer.result
    for control in explorer.controls.values():
        before, phrase = control.value, explorer.phrase
        others = (
            {ipywidgets.Checkbox: [True, False]}.get(type(control))
            or getattr(control, "options", None)
            or [before - 1, before + 1]
        )
        control.value = next(other for other in others if other != before and getattr(control, "min", other) <= other)
        assert explorer.phrase != phrase
        assert "Error" not in click(explorer._panel)
        assert explorer.result is None or explorer.result == odds(explorer.phrase)
        control.value = before
    for action in "roll 100", "view curve", "pin", "view heat", "view bars", "unpin":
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


def test_widgets_and_caches_stay_bounded(notebook):
    def evening(rolls, reruns):
        for number in range(rolls):
            notebook(f"%roll {number % 20 + 1} hunger {number % 5} diff {number % 7 + 1}")
        for _ in range(reruns):
            notebook("%%encounter\npc Al: wits 2, health 3\nLook: Al wits diff 1")
            notebook("%explore 7 diff 3")
        return open_widgets()

    notebook(FIGHT), notebook(FIGHT)
    settled = evening(40, 20)
    assert evening(1000, 100) == settled
    assert len(LIVE.cards) == 20 and len(LIVE.others) == 40
    assert all(cache.size <= cache.capacity for cache in CACHES)
    notebook.run("%unload_ext wodmagic")
    assert open_widgets() < settled - 100


@pytest.mark.parametrize(("ids", "first_lives"), [((None, None), True), (("a", "b"), True), (("a", "a"), False)])
def test_only_the_same_cell_run_again_closes_its_widget(notebook, ids, first_lives):
    explorers = []
    for cell_id in ids:
        LIVE.cell_starts(SimpleNamespace(raw_cell="explore('7 diff 3')", cell_id=cell_id))
        explorers.append(explore("7 diff 3"))
        LIVE.cell_ends(None)
    assert [each.comm is not None for each in explorers] == [first_lives, True]


def test_an_interrupt_leaves_the_cast_the_log_and_the_caches_sound(notebook, monkeypatch):
    def interrupted_at(owner, name, call):
        original, calls = getattr(owner, name), iter(range(10**9))

        def stand_in(*arguments):
            if next(calls) == call:
                raise KeyboardInterrupt
            return original(*arguments)

        monkeypatch.setattr(owner, name, stand_in)

    scene, wanted = notebook(FIGHT), odds("9 hunger 2 willpower vs 4")
    interrupted_at(Stream, "draw", 5)
    notebook.run("%roll Mara rouse times 9")
    assert isinstance(notebook.result.error_in_exec, KeyboardInterrupt)
    assert scene.cast["Mara"].hunger == 1 and len(notebook("%rolls")) == 0
    for cache in CACHES:
        cache.clear()
    for call in 3, 9, 40, 200:
        interrupted_at(Meter, "spend", call)
        with pytest.raises(KeyboardInterrupt):
            odds("9 hunger 2 willpower vs 4")
    assert odds("9 hunger 2 willpower vs 4") == wanted


@pytest.mark.parametrize(
    "cell",
    [
        FIGHT + "\nA: Mara attack surge 1 vs Guard attack\nif A wins: fight target random\nMara rouse\nfight",
        "%%encounter\ngame pf2e\npc Al x2: hp 6, ac 12, attack +4 1d4, heal 1d4\nnpc Bo: hp 9, ac 12, attack +6 1d6",
        "%explore sandbox 3 surge 1 willpower vs 2",
        "%explore sandbox 3d6ro1!kh2+1dF",
        "%explore recovery",
    ],
    ids=["wod5", "pf2e", "contest sandbox", "notation sandbox", "explorer"],
)
def test_clicking_whatever_is_offered_never_fails(notebook, cell):
    shown, choose = notebook(cell), random.Random(1)
    view = LIVE.others[-1][1]
    panel = view.panel if hasattr(shown, "cast") else view._panel
    for _ in range(1000 if os.environ.get("WODMAGIC_FUZZ") == "long" else 120):
        offered = re.findall(r'data-act="([^"]+)"', panel.html)
        said = click(panel, choose.choice(offered), amount="1d4", newcomers=choose.choice(["Guard", "pc Al", "Bo"]))
        assert not re.search(r"[a-z]Error: |StopIteration", said)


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
    assert "rolled" in click(explorer._panel, "roll 100")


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
