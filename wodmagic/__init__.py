"""Dice and their exact odds for Jupyter: `%load_ext wodmagic`, then `%roll 7 hunger 2 diff 4`."""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING, Any

from .core.errors import WodmagicError

if TYPE_CHECKING:
    from .api import Rule, choose, encounter, house_rule, odds, option, roll, table, throw, write_examples
    from .api.explaining import explain
    from .api.quizzes import quiz
    from .notebook.explorers.explore import explore

    __version__: str

__all__ = [
    "Rule",
    "WodmagicError",
    "choose",
    "encounter",
    "explain",
    "explore",
    "house_rule",
    "odds",
    "option",
    "quiz",
    "roll",
    "table",
    "throw",
    "write_examples",
]
_HOMES = {"explain": ".api.explaining", "explore": ".notebook.explorers.explore", "quiz": ".api.quizzes"}


def __getattr__(name: str) -> Any:
    """The rules load on first use, and the widgets only when one is asked for."""
    if name == "__version__":
        from importlib.metadata import version

        return version(__name__)
    if name not in __all__:
        raise AttributeError(f"module 'wodmagic' has no attribute {name!r}")
    globals()[name] = getattr(import_module(_HOMES.get(name, ".api"), __name__), name)
    return globals()[name]


def __dir__() -> list[str]:
    return [*__all__, "__version__"]


def load_ipython_extension(shell: Any) -> None:
    import_module(".notebook.magics", __name__).load(shell)


def unload_ipython_extension(shell: Any) -> None:
    import_module(".notebook.magics", __name__).unload(shell)
