"""Characters from users' own files, as names with the texts of their traits."""

from __future__ import annotations

from pathlib import Path

from ...core import limits
from ...core.errors import WodmagicError
from .actors import read_actor
from .decoding import decoded
from .roster import Columns, Row, read_roster

__all__ = ["Columns", "Row", "read_characters"]


def read_characters(name: str, columns: Columns) -> list[Row]:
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
    return parse_characters(name, data, columns)


def parse_characters(name: str, data: bytes, columns: Columns) -> list[Row]:
    text = decoded(name, data)
    if not text.strip():
        raise WodmagicError(f'"{name}" is empty. Export or save it again.')
    if text.lstrip().startswith("{") or name.lower().endswith(".json"):
        return [read_actor(name, text)]
    return read_roster(name, text, columns)
