"""What a game offers to do to one character by a click. Both screens draw the same controls."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple


class Control(NamedTuple):
    """A button in a `row` of the character's tools, or on one of its meters."""

    key: str  # a click names it by this, so no two of a character have the same
    label: str
    does: str | Callable[..., Any]  # a phrase without the name, or a function of the character's state
    said: str = ""  # what the log says after the name, where it is a function
    row: str = ""
    meter: str = ""  # the meter's label
    boxes: Sequence[int] = ()  # of that meter which are this button; with none it stands beside them
    note: str = ""
    on: bool | None = None  # where it is a switch
    enabled: bool = True
    pool: bool = False  # a roll that takes a difficulty, and has a card. Only the party's screen has these.
    amount: bool = False  # the function takes the typed amount first, and `said` has a `{}` for it
