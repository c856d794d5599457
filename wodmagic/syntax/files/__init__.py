"""Characters from users' own files, as names with the texts of their traits."""

from __future__ import annotations

import json
from pathlib import Path
from typing import Any

from ...core import limits
from ...core.errors import WodmagicError
from ...core.game import GAMES, Game
from .decoding import decoded
from .roster import Columns, Row, read_roster

__all__ = ["Columns", "Row", "at", "listed", "read_characters"]


def read_characters(name: str, game: Game, columns: Columns) -> list[Row]:
    """A JSON sheet or a CSV roster, told apart by what is in it."""
    try:
        path = Path(name).expanduser()
        if not path.is_file():
            raise WodmagicError(f'There is no file "{name}". Paths start from the notebook\'s folder.')
        with path.open("rb") as file:
            data = file.read(limits.FILE_BYTES + 1)
    except (OSError, ValueError, RuntimeError) as error:
        raise WodmagicError(f'"{name}" cannot be read: {getattr(error, "strerror", None) or error}.') from None
    if len(data) > limits.FILE_BYTES:
        raise WodmagicError(f'"{name}" is over the limit of 10 MB. Export only the characters.')
    return parse_characters(name, data, game, columns)


def parse_characters(name: str, data: bytes, game: Game, columns: Columns) -> list[Row]:
    text = decoded(name, data)
    if not text.strip():
        raise WodmagicError(f'"{name}" is empty. Export or save it again.')
    if text.lstrip().startswith("{") or name.lower().endswith(".json"):
        return _from_json(name, text, game)
    return read_roster(name, text, columns)


def _from_json(name: str, text: str, game: Game) -> list[Row]:
    try:
        data = json.loads(text)
    except json.JSONDecodeError as error:
        raise WodmagicError(
            f'"{name}", line {error.lineno}: this is not valid JSON ({error.msg}). Export it again.'
        ) from None
    except (ValueError, RecursionError):
        raise WodmagicError(f'"{name}" holds JSON too large or too deep for a character. Export it again.') from None
    for owner in game, *GAMES.values():
        rows: list[Row] | None = owner.read_file(name, data) if owner.read_file else None
        if rows and owner is not game:
            raise WodmagicError(f'"{name}" is a {owner.title} sheet. Use `game {owner.name}`, or load another file.')
        if rows:
            return rows
    raise WodmagicError(f'"{name}" holds no character that can be read. Load a Foundry actor or a CSV roster.')


def at(data: Any, *keys: str) -> Any:
    for key in keys:
        data = data.get(key) if isinstance(data, dict) else None
    return data


def listed(data: Any) -> list[Any]:
    return list(data.values()) if isinstance(data, dict) else data if isinstance(data, list) else []
