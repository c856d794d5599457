"""The public functions. They know nothing of the notebook."""

from collections.abc import Callable
from typing import Any

from wodmagic import games, questions  # noqa: F401 (questions register themselves)
from wodmagic.core.rules.fields import option
from wodmagic.core.rules.rule import Rule
from wodmagic.core.telling.blocks import Painters, Showable
from wodmagic.render import as_html, as_text, blocks_of
from wodmagic.render.plots import plot
from wodmagic.syntax.phrases.bare import game_called

from .chances import odds, table
from .encounters import encounter
from .examples import write_examples
from .house import choose, house_rule, throw
from .rolling import roll

__all__ = [
    "Rule",
    "as_html",
    "as_text",
    "choose",
    "encounter",
    "game_called",
    "house_rule",
    "odds",
    "option",
    "roll",
    "table",
    "throw",
    "write_examples",
]


def plotted(result: Any, ax: Any) -> Any:
    return plot(result.plotted_blocks() if hasattr(result, "plotted_blocks") else blocks_of(result), ax)


def unpickled(make: Callable[..., Any], *arguments: Any) -> Any:
    return make(*arguments)


Showable.painters = Painters(as_text, as_html, plotted, unpickled)
games.load()
