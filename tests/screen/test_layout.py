"""What stands where on a scene's screen."""

import html
import re

from tests.notebook.clicks import buttons, click, latest, press
from tests.screen.test_asking import DND, VAMPIRE, live
from tests.screen.test_players import begun

HORDE = "%%encounter\ngame dnd5e\ntrials 1\nseed 1\npc Ann: hp 900, ac 10, attack +50 1\n"
HORDE += "npc Rat x24: hp 9, ac 10, attack +50 1"


def words(page):
    return html.unescape(re.sub("<[^>]+>", "", page)).strip()


def last_move(view):
    """Each line, and whether it is marked as one that hurts."""
    part = re.split('class="wod-(?:earlier|roster|foot)"', view.panel.html.partition('class="wod-latest"')[2])[0]
    lines = re.findall(r'class="wod-happening( wod-hurts)?"[^>]*><[^>]*><span>(.*?)</span>', part)
    return [(words(text), bool(hurts)) for hurts, text in lines]


def seat(view, mark):
    return words(
        next(each for each in view.panel.html.split('<div class="wod-seat')[1:] if mark in each).partition(">")[2]
    )


def test_tools_open_at_the_row_of_whoever_is_up_or_was_clicked(notebook):
    view = begun(notebook)
    assert seat(view, "Damage").startswith("▶ Ann")
    press(view, "Orc 1")
    assert seat(view, "Damage").startswith("Orc 1") and buttons(view.panel)["aim 2 0"] == "Goes for: Ann"
    press(view, "Ann, Slots 1: spend one")
    assert seat(view, "Damage").startswith("Orc 1")


def test_a_long_round_is_shown_whole_with_a_line_for_each_blow(notebook):
    notebook(HORDE)
    view = latest("EncounterView")
    press(view, "Roll initiative", "Next round")
    told = [report for moment in view.play.last_press() for report in moment.reports]
    assert len(told) == 25 and last_move(view) == [(each.text, each.outcome != "miss") for each in told]


def test_blows_stay_in_sight_through_the_questions_of_their_press(notebook):
    cell = DND.partition("  reaction")[0] + "  reaction Dodge: halve\nnpc Bugbear x2: hp 60, ac 12, attack +50 4"
    view = live(notebook, cell, **{"total 0": "1", "total 1": "20", "total 2": "10"})
    press(view, "Next round", faces="1")
    assert "Ash" in seat(view, "wod-asked") and [text[:16] for text, _ in last_move(view)] == ["Bugbear 1 misses"]
    press(view, "No")
    assert [(text[:14], hurts) for text, hurts in last_move(view)] == [
        ("Bugbear 1 miss", False),
        ("Bugbear 2 hits", True),
    ]
    press(view, "Undo")
    assert [text[:16] for text, _ in last_move(view)] == ["Bugbear 1 misses"]


def test_an_exchange_is_one_line_that_holds_its_dice(notebook):
    notebook(VAMPIRE.replace(", all out", ""))
    view = latest("EncounterView")
    click(view.panel, "next")
    assert [text for text, _ in last_move(view)] == [report.text for report in view.play.moment.reports]
    assert "wod-pick" in view.panel.html and "wod-die" not in re.sub("<details.*?</details>", "", view.panel.html)
