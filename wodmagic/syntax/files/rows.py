"""A character as a file gives it, and the means to find one's way in JSON that may be anything."""

from __future__ import annotations

import html
import re
from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple

from wodmagic.core.errors import WodmagicError


class Row(NamedTuple):
    name: str
    cells: Mapping[str, str]  # by the entry or trait that each is for
    where: str  # for messages: the file, and the row if it has rows
    lines: tuple[str, ...] = ()  # that follow its cast line
    unread: tuple[str, ...] = ()  # what could bear on play, and is in neither
    fault: WodmagicError | None = None  # why it cannot be used. It is only raised if the row is wanted
    written: str = ""  # entries that are in the cast language already


def each_row(file: str, records: Iterable[Any], read: Callable[[Any], Row]) -> list[Row]:
    """One bad record of many spoils no other."""
    rows = []
    for record in records:
        name = text_at(record, "name")
        where = f'"{file}", {name}' if name else f'"{file}"'
        try:
            rows.append(read(record)._replace(where=where))
        except WodmagicError as error:
            rows.append(Row(name, {}, where, fault=error))
    return rows


def at(data: Any, *keys: str) -> Any:
    for key in keys:
        data = data.get(key) if isinstance(data, dict) else None
    return data


def listed(data: Any) -> list[Any]:
    """The items of a list or the values of an object. Anything else has none."""
    if isinstance(data, dict):
        return list(data.values())
    return data if isinstance(data, list) else []


def text_at(data: Any, *keys: str) -> str:
    value = at(data, *keys)
    return " ".join(value.split()) if isinstance(value, str) else ""


def number_at(data: Any, *keys: str) -> int | None:
    """A whole number, which may be written as text."""
    found = re.fullmatch(r"\s*([-+]?[0-9]{1,9})(?:\.0+)?\s*", str(at(data, *keys)).replace("−", "-"))
    return int(found[1]) if found else None


def needed(value: int | None, what: str) -> int:
    if value is None:
        raise WodmagicError(f"It gives no {what}. Export it again, or write a cast line by hand.")
    return value


def without_tags(text: str) -> str:
    return html.unescape(re.sub(r"<[^<>]*>", " ", re.sub(r"(?i)</p>|</li>|</tr>|<br ?/?>", "\n", text)))


def action_name(text: str) -> str:
    """Without what an action line would take for its own punctuation."""
    name = " ".join(re.sub(r"[^\w' +()/-]", " ", text.replace("’", "'")).split())[:60]
    return re.sub(r" [xх]\s?\d+$|^\d+ ?[xх] ", "", name) or "Action"
