"""A folder a game. Each is found by its files, so a new game needs no edit outside its own folder."""

from __future__ import annotations

from collections.abc import Iterator
from importlib import import_module
from pathlib import Path
from types import ModuleType


def _each(*names: str) -> Iterator[ModuleType]:
    for name in names:
        for file in sorted(Path(__file__).parent.glob(f"*/{name}.py")):
            yield import_module(f"{__name__}.{file.parent.name}.{name}")


def load() -> None:
    """Importing these files registers each game's rules, telling, grammar and respellings, and declares it."""
    list(_each("telling", "grammar", "respelling", "idle", "game"))


def load_workings() -> None:
    """The same for the ways to derive each game's figures, which only an explanation needs."""
    list(_each("working"))


def settings() -> dict[str, tuple[str, ...]]:
    """Every game's rule options, without loading its rules."""
    return {name: values for module in _each("settings") for name, values in module.SETTINGS.items()}
