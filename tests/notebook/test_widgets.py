import random
import re
from types import SimpleNamespace

import ipywidgets
import pytest

from tests.notebook.clicks import click
from tests.slow import LONG, slow
from wodmagic import WodmagicError, explore, odds
from wodmagic.engines.budget import CACHES, Meter
from wodmagic.engines.faces import Stream
from wodmagic.notebook.widgets.live import LIVE

FIGHT = """%%encounter
seed 2
pc Mara: vampire, attack 5, health 6, willpower 2, hunger 1
npc Guard x2: attack 3, health 3"""


def open_widgets():
    return len(getattr(ipywidgets.widgets.widget, "_instances", None) or ipywidgets.Widget.widgets)


def test_a_card_picks_advises_and_spends_once(notebook):
    scene = notebook(FIGHT)
    notebook("%roll Mara attack diff 3 dice 1 2 7 3 4")
    card = LIVE.cards[-1]
    assert "Rerolling 1 wins 0%" in click(card.panel, "pick 0")
    assert "Rerolling 1, 2 wins 25.0%" in click(card.panel, "pick 1", "pick 1")
    assert "Hunger die" in click(card.panel, "pick 4")
    assert "Rerolling 1, 2, 3 wins 50.0%" in click(card.panel, "advise 0")
    assert "at most 3" in click(card.panel, "pick 2")
    click(card.panel, "spend", "spend", "pick 0", "spend")
    assert scene.cast["Mara"].willpower == 1
    assert [bool(die.was) for die in card.roll.dice] == [True, True, False, True, False]
    assert "Willpower [/·]" in card.twin._bundle()["text/plain"]


@pytest.mark.parametrize(
    "message", [None, [], {"act": 7}, {"act": "pick -1"}, {"act": "pick ²"}, {"act": "spend"}, {"act": "spend - 0"}]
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
    shown = [click(card.panel, "spend") for card in LIVE.cards]
    assert "none to spend" in shown[2] and "[//]" in repr(scene.cast)


def test_the_game_masters_controls(notebook):
    scene = notebook(FIGHT)
    view = LIVE.others[-1][1]
    click(view.panel, "takes 0", amount="2 aggravated")
    assert scene.cast["Mara"].health == 4
    assert "number or dice" in click(view.panel, "heals 0", amount="lots")
    assert "Mara and Guard 2 clash" in click(view.panel, "aim 0 2", "next")
    assert "Forecast from here" in click(view.panel, "forecast").split("clash")[1]
    click(view.panel, "pick 0 0", "spend - 0", "spend - 0")
    assert scene.cast["Mara"].willpower == 1 and ">" in notebook("%rolls")[-1]["faces"]
    assert notebook("%rolls")[-1]["reroll"]
    assert "The scene is over" in click(view.panel, "end")
    click(view.panel, "replay")
    assert (scene.cast["Mara"].health, scene.cast["Mara"].willpower) == (6, 2)


@pytest.mark.slow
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
@pytest.mark.parametrize("clicks", [30, slow(1000 if LONG else 120)])
def test_clicking_whatever_is_offered_never_fails(notebook, cell, clicks):
    shown, choose = notebook(cell), random.Random(1)
    view = LIVE.others[-1][1]
    panel = view.panel if hasattr(shown, "cast") else view._panel
    for _ in range(clicks):
        offered = re.findall(r'data-act="(?!save")([^"]+)"', panel.html)  # saving is slow, and has its own test
        said = click(panel, choose.choice(offered), amount="1d4", newcomers=choose.choice(["Guard", "pc Al", "Bo"]))
        assert not re.search(r"[a-z]Error: |StopIteration", said)


def test_a_roll_that_was_rerolled_on_its_card_cannot_be_rerolled_again(notebook):
    first = notebook("%roll 6 diff 4 seed 3")
    click(LIVE.cards[-1].panel, "pick 0", "spend")
    with pytest.raises(WodmagicError, match="only once"):
        first.reroll([1])


def test_the_log_shows_successes_and_totals(notebook):
    for line in "3 diff 2 dice 6 7 1", "dnd +5 dc 15 dice 12", "2d6 dice 3 4", "3 dice 6 7 1":
        notebook(f"%roll {line}")
    results = [line.split("  ")[-1].strip() for line in repr(notebook("%rolls")).splitlines()[2:]]
    assert results == ["win, 2 successes: 6 7 1", "success, total 17: 12", "7: 3 4", "2 successes: 6 7 1"]
