"""The public functions. They know nothing of the notebook."""

from typing import Any

from .. import games
from ..core.fields import option
from ..core.rule import Rule
from ..render import as_html, as_text, blocks_of
from ..render.plots import plot
from .chances import odds, table
from .encounters import encounter
from .examples import write_examples
from .house import house_rule, throw
from .rolling import roll

__all__ = [
    "Rule",
    "as_html",
    "as_text",
    "encounter",
    "house_rule",
    "odds",
    "option",
    "roll",
    "table",
    "throw",
    "write_examples",
]

games.load()


def plotted(result: Any, ax: Any) -> Any:
    return plot(result.plotted_blocks() if hasattr(result, "plotted_blocks") else blocks_of(result), ax)
