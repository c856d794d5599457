"""What a game adds to a forecast: the variants worth comparing, and what its book would say."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple


class Variant(NamedTuple):
    """The same scene, changed. One that changes nothing is the scene as written."""

    label: str
    fights: Mapping[str, object] = {}  # new values for the fields of every fight's rule
    options: Mapping[str, str] = {}  # rule options, with which the text is read again


class Comparison(NamedTuple):
    """Variants side by side, each with the chance of every judged step and of each way for a PC to die."""

    title: str
    variants: Sequence[Variant]
    means: tuple[str, ...] = ()  # tracks, whose mean over the PCs at the end is shown too
    note: str = ""
    folded: bool = True  # otherwise a live page shows it at once, if the forecast is exact


class Yardstick(NamedTuple):
    """How hard the book calls a fight."""

    text: str  # a whole sentence
    grade: Literal["easy", "hard", "deadly"]  # to be held against the forecast's own
    credit: str = ""  # for its figures
