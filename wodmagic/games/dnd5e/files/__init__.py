"""The files that D&D players bring, told apart by what is in them."""

from __future__ import annotations

from typing import Any

from wodmagic.syntax.files.rows import Row, at, each_row, listed

from . import apis, beyond, foundry
from .monsters import monster_row
from .stat_blocks import blocks_in, read_stat_block


def read_file(name: str, data: Any) -> list[Row] | None:
    if isinstance(data, str):
        return each_row(name, blocks_in(data), lambda each: monster_row(read_stat_block(each["name"], each["text"])))
    records = data if isinstance(data, list) else listed(at(data, "results") or at(data, "monsters")) or [data]
    records = [at(each, "data") or at(each, "character") if beyond.wraps(each) else each for each in records]
    for recognises, read in (
        (apis.recognises, apis.read),
        (foundry.recognises, foundry.read),
        (beyond.recognises, beyond.read),
    ):
        if own := list(filter(recognises, records)):
            return each_row(name, own, read)
    return None
