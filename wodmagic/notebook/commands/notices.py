"""What a command says."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import NamedTuple

from wodmagic.core.telling.blocks import Block, Line


class Notice(NamedTuple):
    """What a command says, and what it offers to do next, by the buttons' labels."""

    blocks: list[Block]
    offers: Mapping[str, Callable[[], Notice]] = {}


def saying(*lines: str) -> Notice:
    return Notice([Line(line) for line in lines if line])
