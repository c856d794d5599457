"""Nothing comes out of a hat: each working is checked from its text alone."""

import ast
import math
import random
import re
from dataclasses import replace
from fractions import Fraction

import pytest

from tests.questions.asking import a_question
from tests.slow import few
from wodmagic import Rule, WodmagicError, explain, house_rule, odds, throw
from wodmagic.core.rules.rule import RULES
from wodmagic.core.telling.maths import NoShortWay
from wodmagic.core.telling.working import Board, Chips, Equation

IN_WORDS = {"ways each", "orders", "P(row)", "all that are saved"}  # names of the factors written beside them
OWN_NUMBERS = r"dividers|one face fewer|of its \d+ faces|exactly k of"  # sentences that give a rule
OPERATIONS = {ast.Add: "__add__", ast.Sub: "__sub__", ast.Mult: "__mul__", ast.Div: "__truediv__", ast.Pow: "__pow__"}


def worked_out(node, earlier):
    """Its value, if every number in it is small or is an earlier step's."""
    match node:
        case ast.Constant(int(number)):
            assert number <= 1000 or number in earlier
            return Fraction(number)
        case ast.BinOp(ast.Constant(top), ast.Div(), ast.Constant(bottom)) if Fraction(top, bottom) in earlier:
            return Fraction(top, bottom)
        case ast.BinOp(left, operation, right):
            return getattr(worked_out(left, earlier), OPERATIONS[type(operation)])(worked_out(right, earlier))
        case ast.Call(ast.Name("comb"), arguments):
            return Fraction(math.comb(*(int(worked_out(each, earlier)) for each in arguments)))
    raise AssertionError(ast.dump(node))


def cells_of(step):
    rows = [row for block in step.picture if isinstance(block, Board) for row in block.rows]
    rows += [block.cells for block in step.picture if isinstance(block, Chips)]
    return [cell for row in rows for cell in row]


def check_its_grid(step):
    """A step that speaks of what is lit shows it, and one that counts it comes to what it shows."""
    if re.search(r"\b(un)?lit\b", f"{step.says} {step.name}"):
        assert cells_of(step), step
    lit = [cell.text for cell in cells_of(step) if cell.look == "lit"]
    if "Count them" in step.says and not any(" to " in text for text in lit):
        assert step.value == len(lit), step


def with_values(formula, known):
    if formula.sign:
        return replace(formula, parts=tuple(with_values(part, known) for part in formula.parts))
    return replace(formula, number=known[formula.name]) if formula.name else formula


def check_its_formula(step, known):
    """Each name in it is that of the latest step so named, or is given in the step's own words or picture."""
    if "Call that p" in step.says:
        known["p"] = list(known.values())[-1]
    given = {name: Fraction(value) for name, value in re.findall(r"\b([nkp]|Ability) (?:= )?(\d+(?:/\d+)?)", step.says)}
    given |= {block.name: block.maths.value for block in step.picture if isinstance(block, Equation)}
    names = {leaf.name for leaf in step.formula.leaves() if leaf.name} if step.formula else IN_WORDS
    if not names & IN_WORDS:
        assert with_values(step.formula, known | given).value == step.value, step
    for top, bottom, value in re.findall(r"C\(\d+, \d+\) = \(?([\d ×]+)\)?/\(?([\d ×]+)\)? = (\d+)", step.says):
        assert math.prod(map(int, top.split("×"))) == math.prod(map(int, bottom.split("×"))) * int(value)
    known.pop(step.name, None)
    known[f"{step.name} of step {step.number}"] = known[step.name] = step.value


def check_its_numbers(step, shown):
    """A number too large to see at a glance is typed, or is worked out or can be counted on the page."""
    cells = cells_of(step)
    shown |= {
        *re.findall(r"(?:= |share |up to )(\d+)", step.says),
        *re.findall(r"\d+", " ".join(c.text for c in cells)),
    }
    counts = [len(block.cells) for block in step.picture if isinstance(block, Chips)]
    counted = {*counts, *(sum(cell.look in looks for cell in cells) for looks in (["lit"], ["lit", ""]))}
    if not re.search(OWN_NUMBERS, step.says):
        for leaf in (leaf for leaf in step.maths.leaves() if not leaf.step and leaf.number > 24):
            assert leaf.number in counted or str(leaf.number) in shown, (leaf.number, step)
    shown.add(str(step.value))


def derived(phrase, figure=None):
    """Whether it has a derivation, which is then checked."""
    explanation = explain(phrase)
    try:
        steps = explanation.derived()[0].steps  # before any that is wrong could be held back
    except NoShortWay:
        assert not explanation.steps
        return False
    earlier, known, shown = [], {}, set(re.findall(r"\d+", phrase))
    for step in steps:
        assert step.says and worked_out(ast.parse(step.working, mode="eval").body, earlier) == step.value, phrase
        earlier.append(step.value)
        check_its_grid(step)
        check_its_formula(step, known)
        check_its_numbers(step, shown)
    exact = odds(phrase)
    figure = figure if figure is not None else exact.mean if exact.chance is None else exact.chance
    assert len(steps) <= 40 and earlier[-1] == figure and len(explanation.steps) == len(steps), phrase
    assert explanation.latex.isascii() and explanation.latex.count(r"\item") == len(steps), phrase
    assert repr(explanation) and explanation._repr_html_()
    return True


@pytest.mark.parametrize("seed", few(range(4), 1))
def test_questions_about_dice(seed):
    rng = random.Random(seed)
    asked = [each for each in (a_question(rng) for _ in range(60)) if each[1] is not None]
    assert sum(derived(*each) for each in asked) > 0.9 * len(asked)


def pools(rng):
    pool = f"{rng.randint(1, 11)} {rng.choice(['', 'hunger 1', 'hunger 2', 'hunger 5', 'desperation 2'])}"
    test = f"{pool} diff {rng.randint(1, 6)}"
    yield from (
        test,
        f"{test} willpower {rng.choice(['best', 'failures'])}",
        f"{test} surge 1".replace("desperation", "hunger").replace("hunger 5", "hunger 4"),
    )
    yield f"{rng.randint(2, 9)} rage {rng.randint(1, 4)} diff {rng.randint(1, 5)} {rng.choice(['', 'damage'])}"
    for outcome in "messy critical given not total failure", "bestial failure", "plain win or failure", "total failure":
        yield f"{test.replace('desperation', 'hunger')} is {outcome}"
    yield from (f"{pool}", f"{pool} is between 2 and {rng.randint(2, 6)}", f"{test} margin >= 1")
    yield f"{rng.randint(1, 9)} hunger 1 vs {rng.randint(1, 7)} ties {rng.choice(['actor', 'defender'])}"
    yield from (
        f"remorse humanity {rng.randint(1, 8)} stains 1",
        f"frenzy willpower {rng.randint(0, 6)} humanity 7 diff 3",
    )


def classic(rng):
    options = rng.choice(["", "specialty", "willpower", "edition second", "edition revised"])
    pool = f"classic {rng.randint(1, 10)} diff {rng.randint(2, 10)} {options}"
    yield from (pool, f"{pool} is botch", f"{pool} is at least {rng.randint(1, 4)}")
    yield f"classic {rng.randint(1, 7)} vs {rng.randint(1, 6)} diff {rng.randint(4, 8)}"
    yield f"diceless {rng.randint(1, 5)}+{rng.randint(1, 5)} diff {rng.randint(2, 10)}"


def twenties(rng):
    luck = " ".join(rng.sample(["advantage", "disadvantage", "bless", "lucky", "bonus 2", "", ""], 2))
    fortune, check = rng.choice(["", "fortune", "misfortune"]), f"{rng.randint(-2, 12):+} dc {rng.randint(2, 30)}"
    yield from (f"dnd {check} {luck}", f"dnd attack {check} {luck}", f"pf2e {check} {fortune}", f"1d20{check} adv")
    yield from (f"pf2e {check} is critical success given any success".replace(check, "+7 dc 20"), f"1d20+1d4{check}")
    within = rng.choice(["", "", "within 2", "within 5"])
    yield f"deathsave successes {rng.randint(0, 2)} failures {rng.randint(0, 2)} {luck} {within}"
    yield (
        f"recovery dying {rng.randint(1, 3)} {rng.choice(['', 'diehard', 'toughness', 'doomed 1'])} {fortune} {within}"
    )
    yield f"deathsave {luck} is revived given not dead"


@pytest.mark.parametrize("rounds", few([3, 12], 1))
@pytest.mark.parametrize("phrases", [pools, classic, twenties])
def test_every_games_rolls(phrases, rounds):
    rng = random.Random(1)
    assert [phrase for _ in range(rounds) for phrase in phrases(rng) if not derived(phrase)] == []


@pytest.mark.parametrize(
    "phrase",
    "23d365 has a pair|20d6 has 4 alike|10d6 is 35|12d6 >= 50|100d6 has at most 3 6s|9d6 has a 6 and has no 1|"
    "7d6 is even|"
    "6d6 has a run of 5|8d10 lowest is 3|2d6 vs 1d12|2d6 vs 2d6|d100 at most 45|2d6+1d8 dc 12|4d6kh3|2d6+3|4dF|"
    "rouse reroll|"
    "2d6 is 12 in 1000 tries|10d10>=8 is at least 4|2d20 >= 30|3d20 is 30|d1000 is prime|classic 4 damage soak 2".split(
        "|"
    ),
)
def test_larger_and_other_cases(phrase):
    assert derived(phrase)


@pytest.mark.parametrize(
    ("phrase", "said"),
    [
        ("10d2 has exactly five 1s", "C(10, 5) = (10 × 9 × 8 × 7 × 6)/(5 × 4 × 3 × 2 × 1) = 252"),
        ("3d6 is 9", "Choose which 2 of the 3 dice show 4."),
        ("10d6 is 35", "choose 9 of the 25 + 9 = 34 places"),
        ("3d6 vs 1d4", "1·1·4, 1·2·3, 2·2·2 3 + 6 + 1 = 10"),
        ("rouse reroll", "(C(2, 1) × 5^2 + 5^2)/10^2"),
        ("d1000 is between 21 and 450", "450 − 21 + 1 = 430"),
        ("frenzy willpower 3 humanity 7 diff 3", "dice = 3 + 2 = 5"),
        ("2d6 is 6 before 8", "ways(B) = 1 + 1 + 1 + 1 + 1 = 5"),
        ("2d6: 6- miss, 7-9 partial, 10+ full show partial", "ways(partial) = 1 + 2 + 3 + 3 + 3 + 3 = 15"),
    ],
)
def test_a_count_is_derived(phrase, said):
    assert derived(phrase, explain(phrase).value) and said in " ".join(repr(explain(phrase)).split())


def test_the_diceless_table_names_the_roll_that_it_is_compared_with():
    chance, phrase = re.search(
        "or more (.*) of the time. `%explain (.*)`", repr(explain("diceless 3+2 diff 7"))
    ).groups()
    assert derived(phrase) and chance in repr(odds(phrase))


def test_a_wait_and_named_outcomes():
    assert derived("2d6 until 7", 6)
    assert derived("deathsave show dead", odds("deathsave")["dead"])
    blades = "4d6: critical if has at least 2 6s, full if has a 6, mixed if highest is at least 4, else bad"
    assert derived(blades, Fraction(1, 16)) and derived(f"{blades} show full", Fraction(125, 324))


def test_a_house_rule_is_the_tree_of_its_throws():
    @house_rule
    class Craps(Rule):
        outcomes, favourable = ("win", "lose"), ("win",)

        def start(self):
            return throw(2, 6, self.come_out)

        def come_out(self, faces):
            total = sum(faces)
            return "win" if total in (7, 11) else "lose" if total in (2, 3, 12) else throw(2, 6, self.point, total)

        def point(self, point, faces):
            return "win" if sum(faces) == point else "lose" if sum(faces) == 7 else throw(2, 6, self.point, point)

    try:
        assert derived("craps", Fraction(244, 495))
        assert "Throw 2 again" in repr(explain("craps"))
    finally:
        del RULES["craps"]


@pytest.mark.parametrize(
    "phrase", ["30d6kh10 >= 55", "3d6! dc 12", "extended 8 need 30 within 8", "14 vs 14", "7 willpower vs 5 willpower"]
)
def test_where_there_is_no_short_way_a_smaller_case_is_offered(phrase):
    said = repr(explain(phrase))
    smaller = re.search("%explain (.*)", said)[1]
    assert not explain(phrase).steps and "no short derivation" in said
    assert derived(smaller) and smaller != "2d6 >= 8"


def test_the_maths_reads_without_styles():
    page = explain("4d6 has a 6")._repr_html_()
    assert "= (5/6)^4 = 625/1296" in re.sub("<[^>]+>", "", page) and "<math" not in page


def test_a_label_stays_text():
    explanation = explain(r"2d6 = 7 # <b>50% \input{x}")
    assert "<b>50" not in explanation._repr_html_() and r"50\% \textbackslash{}input\{x\}" in explanation.latex


@pytest.mark.parametrize("phrase", ["1..3d6 has a 6", "2d6; 3d6"])
def test_it_takes_one_figure(phrase):
    with pytest.raises(WodmagicError, match="one phrase"):
        explain(phrase)
