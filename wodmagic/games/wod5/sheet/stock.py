"""The stock characters, by name."""

from __future__ import annotations

import re
from functools import cache
from pathlib import Path

from wodmagic.core.errors import WodmagicError
from wodmagic.core.telling.blocks import Block, Copy, Line, Listing, Title
from wodmagic.syntax.files.rows import Row
from wodmagic.syntax.words import closest, fold

from ..rules.state import KINDS

_NOTE = (
    "Stock characters of our own for World of Darkness 5. In an encounter, write `npc Thug x3` or `npc Vic: like thug`."
)


@cache
def _stock() -> dict[str, tuple[Row, str]]:
    """Each with what it is."""
    text = re.sub(r",\n +", ", ", (Path(__file__).parent / "stock.txt").read_text("utf-8"))
    lines = re.findall(r"(?m)^npc (.*?): (.*?)  # (.*)$", text)
    return {fold(name): (Row(name, {}, name, written=entries), about) for name, entries, about in lines}


def _kind(row: Row) -> str:
    return next((kind for kind in KINDS if row.written.startswith(kind)), KINDS[0])


class Stock:
    levels = (0, 0)

    def find(self, name: str) -> Row | None:
        key = fold(name)
        singular = [each for each in (key, key.removesuffix("s"), re.sub("ves$", "f", key)) if each in _stock()]
        return _stock()[singular[0]][0] if singular else None

    def names(self) -> list[str]:
        return [row.name for row, _ in _stock().values()]

    def level(self, name: str) -> None:
        return None

    def at_level(self, name: str, level: int) -> None:
        return None

    def look_up(self, words: str) -> list[Block]:
        if row := self.find(words):
            about = _stock()[fold(row.name)][1]
            return [Title(row.name, about), Copy(f"npc {row.name}: {row.written}"), Line(_NOTE, "quiet")]
        key = fold(words).removesuffix("s")
        rows = [
            (row.name, _kind(row), about) for row, about in _stock().values() if key in f"{fold(row.name)} {_kind(row)}"
        ]
        if not rows:
            meant = closest(key, self.names())
            advice = "" if meant else "`%monster wod5` lists them all."
            raise WodmagicError(f"No stock character answers to `{words[:60]}`.", meant=meant, advice=advice)
        title = Title(words or "Stock characters", f"{len(rows)} of {len(_stock())}")
        return [title, Listing(("Name", "Kind", ""), rows), Line(_NOTE, "quiet")]
