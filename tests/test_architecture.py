import ast
import subprocess
import sys
from dataclasses import dataclass
from fractions import Fraction
from importlib.util import resolve_name
from pathlib import Path

import pytest

import wodmagic
from wodmagic.core.dice import Dice, Hand
from wodmagic.core.fields import flag, number
from wodmagic.core.rule import RULES, Rule, register
from wodmagic.core.steps import Throw
from wodmagic.notebook.cheat_sheet import cheat_sheet
from wodmagic.notebook.completion import phrase_words
from wodmagic.render import text

PACKAGE = Path(wodmagic.__file__).parent
BELOW = {
    "core": set(),
    "engines": {"core"},
    "games": {"core"},
    "encounter": {"core", "engines", "games"},
    "syntax": {"core", "engines", "games", "encounter"},
    "render": {"core"},
    "api": {"core", "engines", "games", "encounter", "syntax", "render"},
    "notebook": {"core", "engines", "games", "encounter", "syntax", "render", "api"},
}
OUTSIDE = {
    **dict.fromkeys(("IPython", "ipywidgets", "anywidget", "traitlets"), frozenset({"notebook"})),
    "random": {"engines"},
    "icepool": set(),
}
GAMES = {"wod5", "classic", "diceless", "dnd5e", "pf2e", "notation"}


def imports(file):
    package = ".".join(file.relative_to(PACKAGE.parent).parts[:-1])
    for node in ast.walk(ast.parse(file.read_text("utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name.split(".") for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            module = resolve_name("." * node.level + (node.module or ""), package)
            yield from ([*module.split("."), alias.name] for alias in node.names)


@pytest.mark.parametrize("layer", BELOW)
def test_import_directions(layer):
    files = list((PACKAGE / layer).rglob("*.py"))
    assert len(files) > 1
    for file in files:
        for top, *rest in imports(file):
            assert layer in OUTSIDE.get(top, {layer}), f"{file.name} imports {top}"
            assert top != "wodmagic" or rest[0] in {layer, *BELOW[layer]}, f"{file.name} imports {rest[0]}"
        assert layer == "engines" or "np.random" not in file.read_text("utf-8")


def test_games_keep_out_of_each_other():
    crossings = {
        (own, *name[2:])
        for file in (PACKAGE / "games").rglob("*.py")
        for name in imports(file)
        if (own := file.relative_to(PACKAGE / "games").parts[0].removesuffix(".py")) in GAMES
        and name[:2] == ["wodmagic", "games"]
        and name[2] in GAMES - {own}
    }
    assert crossings == {("diceless", "classic", "Classic"), ("diceless", "classic", "difficulty_field")}


def test_slow_imports_wait_until_needed():
    code = """import sys, wodmagic
assert wodmagic.roll("7 diff 3").dice and wodmagic.odds("deathsave") and callable(wodmagic.encounter)
print(*sorted({"IPython", "ipywidgets", "anywidget", "numpy", "lark", "nbformat"} & set(sys.modules)))"""
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == ""


def test_a_toy_game_needs_no_other_edit():
    @register
    @dataclass(frozen=True)
    class Coins(Rule):
        names = ("coins",)
        outcomes = ("heads_up", "tails_up")
        favourable = ("heads_up",)

        flips: int = number(3, 1, 9, "how many coins", positional=True)
        generous: bool = flag("ties count", aliases=("kind",))

        def start(self):
            return Throw(Hand((Dice(self.flips, 2),)), self.judge)

        def judge(self, faces):
            return "heads_up" if faces.count(2) + self.generous > faces.count(1) else "tails_up"

    try:
        roll = wodmagic.roll("coins 2 kind", dice=[1, 2])
        assert (roll.outcome, roll.chance) == ("heads_up", Fraction(3, 4))
        assert "Heads up" in repr(roll) and "Heads up" in roll._repr_html_()
        assert wodmagic.table("coins 1..2")[2].chance == Fraction(1, 4)
        assert abs(wodmagic.odds("coins").sample(4000, seed=1).chance - 0.5) < 0.04
        explorer = wodmagic.explore("coins")
        explorer.controls["flips"].value = 4
        assert (explorer.controls["flips"].max, explorer.result.chance) == (9, Fraction(5, 16))
        assert "flips N, generous" in text(cheat_sheet())
        assert phrase_words("coins 3 gen", {}) == ["generous"]
        with pytest.raises(wodmagic.WodmagicError, match="1 to 9"):
            wodmagic.roll("coins 10")
    finally:
        del RULES["coins"]
