"""`%explain`, Why?, `%guess` and `%%quiz`, in a real shell."""

import re
from fractions import Fraction

import pytest

from tests.notebook.clicks import click
from wodmagic import WodmagicError, quiz, roll
from wodmagic.notebook.widgets.live import LIVE

QUIZ = """Seven?: 2d6 = 7
Warm-up: a 6 in four dice: 4d6 has a 6
# a comment
Both, if one is: 2d6 is 12 given has a 6
A pool: 7 diff 4
The wager: 2d6 is 12 in 24 tries
A full hit: 2d6+2: 6- miss, 7-9 partial, 10+ full show full
The wait: d6 until 6"""


@pytest.mark.parametrize(
    "answer",
    [
        "1/6",
        "6 / 36",
        "1 in 6",
        "0.17",
        ".1667",
        "0,167",
        "0.166",
        "16.7%",
        "17 %",
        "16.67",
        "⅙",
        "1 - 5/6",
        "6 × (1/6)^2",
        Fraction(1, 6),
    ],
)
def test_right_answers(answer):
    assert quiz(QUIZ).check(1, answer).right


@pytest.mark.parametrize(
    ("number", "answer", "told"),
    [
        (1, "1/7", "unordered"),
        (1, "1/11", "totals"),
        (1, "5/6", "opposite"),
        (1, "0.2", "two figures"),
        (1, "16%", "rounding"),
        (1, "15%", "too low"),
        (3, "1/6", "which die"),
        (2, "(5/6)^4", "opposite"),
        (1, "167/1000", "very close"),
        (2, "4/6", "added"),
        (2, "66.7%", "added"),
        (3, "1/36", "ignored the condition"),
        (3, "1", "turned the condition round"),
        (4, "50%", "pairs of 10s"),
        (5, "2/3", "added"),
        (5, "50%", "too high"),
        (7, "3", "too low"),
    ],
)
def test_a_slip_is_named(number, answer, told):
    checked = quiz(QUIZ).check(number, answer)
    assert not checked.right and told in checked.says


def test_colons_in_either_part_and_a_mean():
    made = quiz(QUIZ)
    assert made.questions[1] == "Warm-up: a 6 in four dice" and made.check(6, "5/12").right and made.check(7, 6).right


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", "1 to 50"),
        ("Seven?", "Line 1: Write the question"),
        ("A: 2d6 = 7\nB: 2d6 is evn", "Line 2: .*`even`"),
        ("A: 2d6 is huge", "A number should stand here"),
        ("A: 2d6=7", "`2d6 = 7`"),
        ("A: 2d6: 6- miss, 7+ hit", "show miss"),
        ("A: 3d6=6", "mean.*`3d6 = 6`.*`3d6=6 show mean`"),
        ("What is the chance of 7?: 2d6", "mean"),
        ("A: 10d2 has five 1s", "`10d2 has exactly 5 1s`, or `10d2 has at least 5 1s`"),
        ("A: five 1s in 10d2", "exactly"),
        ("A: 5d6 has 3 alike", "exactly"),
        ("A: 3d6 is 12 given has one 6", "exactly"),
        ("A: d6 is 6 twice in 4 tries", "exactly twice"),
        ("A: 2d6 = 7 times 3", "times"),
        ("A: 7 diff 3 show margin", "margin"),
        ("A: 2d6 show median", "median"),
    ],
)
def test_a_line_that_would_mark_wrongly_is_refused(text, words):
    with pytest.raises(WodmagicError, match=words):
        quiz(text)


@pytest.mark.parametrize(
    ("line", "answer"),
    [
        ("A: 2d6 has two 6s", "1/36"),
        ("A: 10d2 has exactly five 1s", "252/1024"),
        ("A: 3d2 has two or more 1s", "1/2"),
        ("A: 3d6=6 show mean", "1/2"),
        ("How many 6s on average?: 3d6=6", "1/2"),
        ("A: 1d6!", "21/5"),
    ],
)
def test_a_line_with_one_meaning_is_taken(line, answer):
    assert quiz(line).check(1, answer).right


@pytest.mark.parametrize("phrase", ["10d2 has five 1s", "3d6=6", "2d6 = 7 times 3"])
def test_a_guess_refuses_what_a_quiz_does(notebook, phrase):
    notebook.run(f"%guess {phrase}")
    assert not notebook.result.success


def test_the_key_prints_only_what_is_marked_right(tmp_path):
    phrases = ["3d6 = 3", "d200 = 1", "4d2 = 4", "10d6 = 10", "30d6 = 30", "60d6 has a 6", "d6 = 7", "d6 < 7"]
    made = quiz("\n".join(f"A: {phrase}" for phrase in [*phrases, "d8/8", "d30001", "d4-9", "d6!", "d6 until 6"]))
    made.save(tmp_path / "a.html")
    figures = re.findall("<li><b>(.*?)</b>", (tmp_path / "a-key.html").read_text("utf-8"))
    assert len(figures) == len(made) and figures[0] == "1/216, or 0.463%"
    for number, both in enumerate(figures, 1):
        assert all(made.check(number, figure).right for figure in both.split(", or ")), both


def test_the_working_comes_only_after_an_answer(notebook):
    notebook(f"%%quiz Dice\n{QUIZ}")
    panel = LIVE.others[-1][1].panel
    assert not re.search(r"16\.7|Why", click(panel, "why 0") + str(notebook.outputs))
    assert "Type a fraction" in click(panel, "check 0", answer0="often") and "Why?" not in click(panel)
    assert "unordered" in click(panel, "check 0", answer0="1/7") and "16.7" not in click(panel)
    assert "16.7%" in click(panel, "why 0", "all-steps 0")
    assert "1 of 7 right" in click(panel, "check 0", answer0="1/6")
    for unread in "1/0", "1:5", "9^9^9^9", "(" * 300, "__import__('os')":
        assert "Right" not in click(panel, "check 0", answer0=unread) and "Type a fraction" in click(panel)


def test_the_handout(notebook, tmp_path):
    notebook("%%quiz <i>Dice</i>\n<script>Seven?: 2d6 = 7")
    notebook.run('quiz.save("handout.html")')
    assert "handout-key.html" in notebook.printed
    sheet, key = ((tmp_path / name).read_text("utf-8") for name in ("handout.html", "handout-key.html"))
    assert "&lt;script&gt;Seven?" in sheet and "<i>" not in sheet + key and "1/6, or 16.7%" in key
    assert not re.search("16.7|1/6|2d6|key", sheet)
    (tmp_path / "handout.html").unlink()
    notebook.run("%quiz save handout.html")
    assert '"handout-key.html" exists already' in notebook.printed + notebook.text
    assert not (tmp_path / "handout.html").exists()
    notebook.run("%quiz save handout.html overwrite")
    assert "handout-key.html" in notebook.text and (tmp_path / "handout.html").read_text("utf-8") == sheet
    notebook.run("quiz = 3")
    notebook("%%quiz\nA: d6 = 1")
    assert notebook.names["quiz"] == 3


def test_one_step_at_a_time(notebook):
    steps = notebook("%explain 4d6 has a 6").steps
    panel = LIVE.others[-1][1].panel
    for shown in range(1, len(steps)):
        assert panel.html.count("wod-worked") == shown and "51.8%" not in click(panel)
        click(panel, "next-step")
    assert "51.8%" in click(panel) and "51.8%" not in click(panel, "first-step")


@pytest.mark.parametrize(
    ("phrase", "figure"),
    [("7 diff 4", "107/200"), ("2d6 dice 5 5", "at least 10.*1/6"), ("2d6: 6- miss, 7+ hit dice 1 1", "5/12")],
)
def test_why_on_a_card_derives_the_chance_that_it_states(notebook, phrase, figure):
    notebook(f"%roll {phrase}")
    panel = LIVE.cards[-1].panel
    assert re.search(figure, click(panel, "why", "all-steps")) and "wod-worked" in panel.html
    click(panel, "hide-why")
    assert "wod-worked" not in panel.html


def test_why_in_an_explorer_is_of_the_present_setting(notebook):
    explorer = notebook("%explore 2d6 = 7")
    assert "exactly 1/6" in click(explorer._panel, "why", "all-steps")
    explorer.controls["total"].value = 2
    assert "exactly 1/6" not in click(explorer._panel) and "exactly 1/36" in click(explorer._panel, "why", "all-steps")


def test_a_guess_keeps_its_answer_back(notebook):
    notebook("%guess 2d6 = 7")
    guess = LIVE.others[-1][1]
    assert "16.7" not in notebook.text + click(guess.panel, "why")
    assert "exactly 1/6" in click(guess.panel, "reveal", "why", "all-steps")


@pytest.mark.parametrize(
    ("phrase", "faces", "working"),
    [
        ("pf2e attack +9 1d8+4 ac 18 deadly d10", [20, 3, 5], "(3+4)×2+5 = 19 damage"),
        ("dnd attack +7 1d8+4 ac 15 attacks 2", [20, 3, 6, 10, 2], "2+4 = 6 damage"),
        ("dnd attack +7 (1d4)d6+1 ac 15", [10, 2, 5, 6], "5+6+1 = 12 damage"),
        ("dnd save +3 dc 15 8d6 half", [4] * 8 + [19], "32 halved = 16 damage"),
        ("pf2e save +3 dc 25 2d6 basic", [4, 4, 1], "8 doubled = 16 damage"),
    ],
)
def test_a_card_shows_its_damage_working(phrase, faces, working):
    assert working in repr(roll(phrase, dice=faces))


def test_a_corrected_line_can_be_copied(notebook):
    notebook.run("%odds 4d6r1kh3")
    page = LIVE.others[-1][1].panel.html
    assert not notebook.result.success and page.count("data-copy") == 2 and "%odds 4d6ro1kh3" in page
