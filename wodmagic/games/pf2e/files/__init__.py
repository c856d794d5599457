"""The files that Pathfinder players bring, told apart by what is in them."""

from __future__ import annotations

from typing import Any

from wodmagic.syntax.files.rows import Row, at, each_row

from . import foundry, pathbuilder


def read_file(name: str, data: Any) -> list[Row] | None:
    records = [at(each, "build") or each for each in (data if isinstance(data, list) else [data])]
    for reader in foundry, pathbuilder:
        if own := list(filter(reader.recognises, records)):
            return each_row(name, own, reader.read)
    return None
