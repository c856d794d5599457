import csv
from fractions import Fraction

import pytest
from IPython.core import completer

import wodmagic

SCENE = """%%encounter Night
pc Mara: vampire, dexterity 3, larceny 2, stamina 2, composure 2, resolve 3, hunger 1, Heightened Senses 2
npc Guard x2: mental 3"""


def faces(roll):
    return [die.face for die in roll.dice]


@pytest.mark.parametrize(
    "cell", ["%roll 3 diff 2 dice 6 7 1", "r = %roll 3 diff 2 dice 6 7 1", "%roll 3 diff 2 dice 6 7 1\n1 + 1;"]
)
@pytest.mark.parametrize("place", ["terminal", "notebook"])
def test_a_roll_is_shown_once(cell, place, request):
    session = request.getfixturevalue(place)
    session.run(cell)
    assert (session.text + session.printed).count("2 successes against difficulty 2") == 1


def test_each_magic_of_a_cell_is_shown_in_a_terminal(terminal):
    terminal.run("%roll 1 # one\n%roll 2 # two\n%rolls")
    assert [(terminal.text + terminal.printed).count(words) for words in ("one  (1", "two  (2", "2 rolls")] == [1, 1, 1]


def test_a_kept_roll_is_the_same_as_the_functions_and_shows_again(notebook):
    notebook.run("r = %roll 7 diff 3 seed 4")
    assert notebook.names["r"].dice == wodmagic.roll("7 diff 3", seed=4).dice
    notebook.run("r")
    assert "against difficulty 3" in notebook.printed


@pytest.mark.parametrize(
    "cell", ["%roll 5 dif 3", "%odds 5 hunger 9", "%explore nope", "%rolls wipe", "%%encounter\nnope", "%roll $nope"]
)
def test_a_mistake_has_no_traceback(terminal, cell):
    terminal.run(cell)
    assert terminal.printed.startswith("UsageError: ") and "Traceback" not in terminal.printed


def test_an_encounters_lines_are_numbered_as_in_its_cell(terminal):
    terminal.run("%%encounter\npc Al: wits 1\nAl wits dif 2")
    assert "Line 3" in terminal.printed


def test_variables_are_looked_up_and_nothing_is_evaluated(terminal):
    terminal.run("pool, less, goal, ran = 5, -1, 'diff 3', []")
    assert terminal("%odds $pool+$less $goal") == wodmagic.odds("4 diff 3")
    assert terminal("%odds ${pool}d6").mean == Fraction(35, 2)
    assert terminal("%roll 3 # {ran.append(1)} $pool").label == "{ran.append(1)} $pool"
    terminal.run("%roll {ran.append(1)}")
    terminal.run("%roll $ran")
    assert terminal.names["ran"] == [] and "holds a list" in terminal.printed
    terminal.run("import wodmagic; hero = wodmagic.encounter('pc Al: wits 2').cast['Al']")
    assert len(terminal("%roll $hero wits").dice) == 2


def test_a_final_question_mark_is_no_help_look_up(terminal):
    terminal.run("r = %roll 3 # will she make it?")
    assert terminal.names["r"].label == "will she make it?"


def test_the_notebooks_seed_repeats_from_where_it_is_set(terminal):
    runs = []
    for _ in range(2):
        terminal.run("%config WodMagics.seed = 7")
        runs.append([faces(terminal("%roll 6")), faces(terminal("%roll 6"))])
    assert runs[0] == runs[1] == [[6, 1, 7, 4, 8, 5], [10, 6, 3, 8, 10, 9]]


def test_rule_options_for_the_notebook(terminal):
    terminal.run("%config WodMagics.ties = 'actor'")
    assert terminal("%odds 3 vs 3") == wodmagic.odds("3 vs 3 ties actor") != wodmagic.odds("3 vs 3")
    assert terminal("%odds 3 vs 3 ties defender") == wodmagic.odds("3 vs 3")
    assert terminal("%%encounter\nA: 3 vs 3").forecast().steps["A"] == wodmagic.odds("3 vs 3 ties actor")


def test_the_cast_stays_known_until_its_cell_runs_again(terminal):
    scene = terminal(SCENE)
    old = terminal("%roll Mara dex diff 3 dice 1 2 3")
    terminal("%roll Mara rouse dice 1")
    assert scene.cast["Mara"].hunger == 2
    terminal(SCENE)
    assert terminal("%odds Mara dex+lar vs Guard mental") == wodmagic.odds("5 hunger 1 vs 3")
    with pytest.raises(wodmagic.WodmagicError, match="set again"):
        old.reroll([0])


def test_the_log_and_its_export(terminal, tmp_path):
    terminal("%roll 2 diff 2 dice 3 7 # =cmd|' /c calc'!A0, \x1b[2J").reroll([0], dice=[8])
    terminal("%roll -1d4 seed 3 # Привет")
    log = terminal("%rolls").records()
    assert [(row["faces"], row["outcome"], row["reroll"], row["seed"]) for row in log] == [
        ("3 7", "failure", False, None),
        ("3>8 7", "win", True, None),
        ("1", -1, False, 3),
    ]
    terminal("%rolls save my rolls.csv")
    with (tmp_path / "my rolls.csv").open(encoding="utf-8-sig") as file:
        rows = list(csv.DictReader(file))
    assert rows[0]["label"] == "'=cmd|' /c calc'!A0, \\x1b[2J"
    assert (rows[2]["phrase"], rows[2]["label"], rows[2]["outcome"]) == ("'-1d4 seed 3", "Привет", "-1")
    (tmp_path / "my rolls.csv").write_text("mine")
    terminal.run("%rolls save my rolls.csv")
    assert "exists already" in terminal.printed and (tmp_path / "my rolls.csv").read_text() == "mine"
    terminal("%rolls save my rolls.csv overwrite")
    assert (tmp_path / "my rolls.csv").read_text("utf-8-sig").startswith("number,label")


def test_the_cheat_sheet_is_short_and_names_every_rule(terminal):
    terminal("%roll")
    lines = terminal.text.split("\n")
    assert len(lines) <= 81 and max(map(len, lines)) <= 110
    assert all(word in terminal.text for word in ("hunger N", "deathsave", "diceless", "recovery", "4d6kh3", "nearly"))


def test_a_long_simulation_shows_its_progress(terminal):
    terminal.run("import wodmagic; wodmagic.encounter('A: 3 diff 1').forecast(trials=200_000);")
    assert "100,000 of 200,000 trials" in terminal.printed


def test_unloading_and_reloading_are_clean(terminal):
    shell = terminal.shell

    def hooks():
        lists = shell.Completer.custom_matchers, shell.input_transformers_cleanup, shell.configurables
        return [*map(len, lists), *map(len, shell.events.callbacks.values())]

    loaded = hooks()
    terminal.run("%reload_ext wodmagic")
    assert hooks() == loaded and terminal("%roll 1").dice
    terminal.run("%unload_ext wodmagic")
    assert sum(hooks()) == sum(loaded) - 5
    assert shell.find_line_magic("roll") is None and shell.find_cell_magic("encounter") is None


def completions(session, text):
    if not hasattr(completer, "context_matcher"):
        return session.shell.complete(None, text)[1]
    with completer.provisionalcompleter():
        return [
            text[: each.start].split(" ")[-1] + each.text
            for each in session.shell.Completer.completions(text, len(text))
        ]


@pytest.mark.parametrize(
    ("typed", "wanted"),
    [
        ("%roll deat", "deathsave"),
        ("%roll 7 hun", "hunger"),
        ("r = %odds 7 diff 3 willpower cl", "clean"),
        ("%explore 7 diff ordi", "ordinary"),
        ("%roll recovery tou", "toughness"),
        ("%roll Ma", "Mara"),
        ("%roll Mara heig", "heightened senses"),
        ("%roll Mara dex + lar", "larceny"),
        ("%roll Mara dex vs Gu", "Guard"),
    ],
)
def test_completion_in_line_magics(terminal, typed, wanted):
    terminal(SCENE)
    assert wanted in completions(terminal, typed)


@pytest.mark.parametrize(
    ("typed", "wanted"),
    [
        ("game pf", "pf2e"),
        ("pc Ivo: vamp", "vampire"),
        ("Sneak: Mar", "Mara"),
        ("Sneak: Mara dex+larc", "dex+larceny"),
        ("Sneak: Mara dex diff 2\nif Sn", "Sneak"),
        ("fight Mara vs Gu", "Guard"),
        ("fight target ran", "random"),
    ],
)
def test_completion_in_cell_bodies(terminal, typed, wanted):
    assert wanted in completions(terminal, f"{SCENE}\n{typed}")


def test_completion_keeps_to_the_rule_at_hand(terminal):
    assert "hunger" not in completions(terminal, "%roll deathsave h")


def test_the_log_keeps_dropped_dice_sides_and_a_steps_figures(notebook):
    notebook.run("%roll dnd +5 advantage dc 15 dice 4 17\n%roll 2 vs 1 dice 6 7 3")
    notebook.run("log = %rolls")
    advantage, contest = notebook.shell.user_ns["log"]
    assert (advantage["faces"], contest["faces"]) == ("(4) 17", "6 7 vs 3")


@pytest.mark.parametrize("words", ["tonight.csv overwirte", "tonight.xlsx"])
def test_a_doubtful_file_name_is_refused(notebook, tmp_path, words):
    notebook.run(f"%roll 2d6\n%rolls save {words}")
    assert not notebook.result.success and not list(tmp_path.glob("tonight*"))


def test_a_comment_is_no_part_of_a_file_name(notebook, tmp_path):
    notebook.run("%roll 2d6\n%rolls save tonight.csv # night 3")
    assert [file.name for file in tmp_path.glob("tonight*")] == ["tonight.csv"]
