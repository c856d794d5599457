"""The states of a fight as JSON can hold them: a named tuple is an object, with its class's name under ""."""

from __future__ import annotations

from typing import Any

from wodmagic.core.characters.game import Game
from wodmagic.core.rules.formula import Formula, spelled
from wodmagic.fights.moves import Turns
from wodmagic.fights.played import Pause
from wodmagic.scenes.scene import Situation
from wodmagic.syntax.dice.notation import read_amount
from wodmagic.syntax.tokens import Cursor


def plain(value: Any) -> Any:
    if isinstance(value, Formula) and not isinstance(value, int):
        return {"dice": spelled(value)}
    if hasattr(value, "_asdict"):
        return {"": type(value).__name__, **{name: plain(each) for name, each in value._asdict().items()}}
    if isinstance(value, tuple):
        return [plain(each) for each in value]
    return value


def restored(value: Any, game: Game) -> Any:
    """What `plain` was given. Only the tuples of a fight and of this game's states can be named."""
    types = {each.__name__: each for each in (Situation, Pause, Turns, *game.state_types)}
    return _restored(value, types)


def _restored(value: Any, types: dict[str, type]) -> Any:
    if isinstance(value, list):
        return tuple(_restored(each, types) for each in value)
    if not isinstance(value, dict):
        return value
    if "" not in value:
        return read_amount(Cursor(value["dice"]))
    return types[value[""]](**{name: _restored(each, types) for name, each in value.items() if name})
