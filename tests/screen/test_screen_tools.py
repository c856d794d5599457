import pytest

from tests.scenes.test_d20_files import PLAIN
from wodmagic.notebook.widgets.live import LIVE

FIGHT = """%%encounter
game dnd5e
seed 1
pc Ann: hp 30, ac 10, init +50, slots 1
  bonus action Zap: deals 1, slot 1
  action Sword: attack +5 1d8
  action Blast: deals 9, slot 1, when 5 foes
npc Orc x2"""


@pytest.fixture
def view(notebook):
    notebook.run(FIGHT)
    return LIVE.others[-1][1]


def press(view, *actions, **typed):
    for action in actions:
        view.panel._received(None, {"act": action, "typed": typed}, None)
    return view.panel.spoken


def health(view):
    return [each.health for each in view.encounter.cast.values()]


def test_an_action_and_a_target_are_picked_for_one_turn(view):
    press(view, "next", "order 0 2", "aim 0 2", "next")
    assert health(view) == [30, 15, 6] and not view.play.now().orders


def test_faces_from_the_table(view):
    press(view, "next")
    assert "Too many faces" in press(view, "next", faces="19 7 7") and health(view) == [30, 15, 15]
    assert "shows 1 to 8" in press(view, "next", faces="19 9")
    assert "whole numbers" in press(view, "next", faces="a")
    press(view, "next", faces="19, 7")
    assert health(view) == [30, 7, 15] and "2 faces from the table" in view.panel.html


def test_conditions_come_and_go(view):
    assert "Orc 1 is now stunned" in press(view, "next", "toggle 1 stunned")
    assert "Stunned ends for Orc 1" in press(view, "toggle 1 stunned")


@pytest.mark.parametrize("line", ["Orc", "pc Wolf x2: like wolf, hp 99", "Boss: like ogre, hp 5"])
def test_reinforcements_fight_and_are_forecast(view, line):
    press(view, "next", "next", "forecast")
    without = view.outlook
    press(view, "add", newcomers=line)
    name = list(view.encounter.cast)[3]
    assert name in ("Orc 3", "Wolf 1", "Boss")
    press(view, "forecast")
    assert "Who falls" in view.panel.html and view.outlook != without
    press(view, "round", "round")
    assert any(record["phrase"].startswith(name) for record in view.play.records())


def test_every_press_can_be_undone(view):
    actions = [
        "next",
        "next",
        "takes 0",
        "add",
        "toggle 3 prone",
        "round",
        "replay",
        "next",
        "fresh",
        "next",
        "heals 1",
        "end",
    ]
    before = []
    for action in actions:
        before.append((view.play.seed, view.play.now(), list(view.encounter.cast), view.play.records()))
        press(view, action, amount="1d4", newcomers="Goblin")
    for earlier in reversed(before):
        press(view, "undo")
        assert (view.play.seed, view.play.now(), list(view.encounter.cast), view.play.records()) == earlier
    press(view, "next", "next")
    assert view.play.records() == before[2][3]


def test_undo_keeps_a_roll_made_in_another_cell(view, notebook):
    press(view, "next")
    notebook.run("%roll Ann takes 4")
    press(view, "undo")
    assert health(view)[0] == 26


def test_a_stat_block_in_a_variable(notebook):
    notebook.shell.user_ns["block"] = PLAIN
    notebook.run("%%encounter\ngame dnd5e\nnpc load $block\nnpc Big: load $block, hp 50")
    scene = notebook.result.result
    assert [each.health for each in scene.what_if(foes=2, who="Big").cast.values()] == [30, 50, 50]


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("owlbear", "Multiattack: Beak, Claws"),
        ("cr 3", "Minotaur"),
        ("cleric 5", "Spirit Guardians"),
        ("owlbaer", "Did you mean `Owlbear`"),
    ],
)
def test_the_monster_magic(terminal, line, words):
    terminal.run(f"%monster {line}")
    assert words in terminal.text + terminal.printed
