"""Each public name has a docstring that gives its arguments, and an example that runs."""

import doctest
import inspect
import re
from functools import cached_property
from pathlib import Path

import pytest

import wodmagic
from tests.notebook.conftest import terminal  # noqa: F401 (a fixture)
from wodmagic.api.encounters import Encounter
from wodmagic.api.explaining import Explanation
from wodmagic.api.quizzes import Quiz
from wodmagic.core.results.answers import Roll, Several, Table
from wodmagic.core.results.odds import Estimate, Odds
from wodmagic.core.rules.dice import Die
from wodmagic.core.rules.rule import RULES
from wodmagic.notebook.commands.log import Log
from wodmagic.notebook.explorers.explorer import Explorer
from wodmagic.party.party import Party
from wodmagic.scenes.cast import Character
from wodmagic.scenes.danger import Danger
from wodmagic.scenes.forecast import Forecast
from wodmagic.scenes.play import Playthrough

PAGE = (Path(__file__).parent.parent.parent / "docs" / "python.md").read_text("utf-8")
RESULTS = (Roll, Die, Odds, Estimate, Encounter, Character, Playthrough, Party, Forecast, Danger, Explorer, Log)
OTHER_RESULTS = {
    Table: "records plot",
    Several: "records plot",
    Explanation: "steps latex",
    Quiz: "questions check save",
}
NAMED = set(re.findall(r"`(?:a\.)?([a-z_]+)[`(\[]", PAGE))


def members(result):
    """Its methods and properties that the page names."""
    row = re.search(rf"(?m)^\| {result.__name__} \|.*", PAGE)
    named = NAMED
    if result in OTHER_RESULTS:
        named = OTHER_RESULTS[result].split()
    elif result not in (Odds, Estimate):
        named = {*re.findall(r"`([a-z_]+)", row[0]), "records", "plot", "ignored"}
    for name in sorted(named):
        member = inspect.getattr_static(result, name, None)
        is_ours = getattr(member, "__module__", "wodmagic").startswith("wodmagic")
        if is_ours and (inspect.isfunction(member) or isinstance(member, property | cached_property)):
            yield f"{result.__name__}.{name}", member


PUBLIC = {
    **{name: getattr(wodmagic, name) for name in wodmagic.__all__},
    **{result.__name__: result for result in (*RESULTS, *OTHER_RESULTS)},
    **{name: member for result in (*RESULTS, *OTHER_RESULTS) for name, member in members(result)},
}


def test_every_result_on_the_page_is_listed_here():
    table = PAGE.partition("| Result |")[2].partition("\n\n")[0]
    assert re.findall(r"(?m)^\| (\w+) \|", table) == [result.__name__ for result in RESULTS]
    assert {"Roll.reroll", "Odds.quantile", "Odds.repeat", "Encounter.balance", "Party.undo", "Quiz.check"} < set(
        PUBLIC
    )


@pytest.mark.parametrize("name", PUBLIC)
def test_it_gives_its_arguments_and_its_example_runs(name, terminal):  # noqa: F811
    public, rules = PUBLIC[name], dict(RULES)
    text = inspect.cleandoc(public.__doc__ or "")
    if inspect.isfunction(public):
        arguments = [each for each in inspect.signature(public).parameters if each != "self"]
        assert [each for each in arguments if not re.search(rf"(?m)^    \**{each}: ", text)] == []
    example = doctest.DocTestParser().get_doctest(text, {"ip": terminal.shell}, name, None, 0)
    assert any(each.want for each in example.examples)
    try:
        flags = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
        assert doctest.DocTestRunner(optionflags=flags).run(example).failed == 0
    finally:
        RULES.clear()
        RULES.update(rules)
