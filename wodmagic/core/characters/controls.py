"""What a game offers to do to one character by a click. Both screens draw the same controls."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from functools import partial
from typing import Any, NamedTuple

GET_UP = "get up"  # the key of that control


class Control(NamedTuple):
    """A button in a `row` of the character's tools, or on one of its meters.

    A box's key names its place, and not what it does. So a click that overtakes a redraw does as a slow one would.
    """

    key: str  # a click names it by this, so no two of a character have the same
    label: str
    does: str | Callable[..., Any]  # a phrase without the name, or a function of the character's state
    said: str = ""  # what the log says after the name, where it is a function
    row: str = ""
    meter: str = ""  # the meter's label
    box: int | None = None  # of that meter which is this button; with none it stands beside them
    note: str = ""
    on: bool | None = None  # where it is a switch
    enabled: bool = True
    pool: bool = False  # a roll that takes a difficulty, and has a card. Only the party's screen has these.
    amount: bool = False  # the function takes the typed amount first, and `said` has a `{}` for it


def getting_up(raised: Callable[[int, Any], Any], unit: str) -> Control:
    """For one who is out. `raised` takes how much health it comes back with, and its state."""
    return Control(GET_UP, "Get up", raised, f"gets up with {{}} {unit}", "Amount", amount=True)


def dots(meter: str, filled: int, of: int, moved: Callable[[int, Any], Any]) -> Iterator[Control]:
    """A dot sets the meter, and the last one that is filled empties. `moved` takes the change, and the state."""
    for dot in range(1, of + 1):
        value = dot - 1 if dot == filled else dot
        said = f"has {meter.lower()} set to {value}, from {filled}"
        does = partial(moved, value - filled)
        yield Control(f"{meter.lower()} {dot}", f"set to {value}", does, said, meter=meter, box=dot - 1)


class TypedRoll(NamedTuple):
    """A phrase as it was read, before anything that is lit on the screen is added to it."""

    rule: type
    values: Mapping[str, Any]  # of the options that it gives
    label: str


class Boost(NamedTuple):
    """A switch under the difficulty. It adds an option to its character's next roll that it fits, and goes off."""

    label: str
    option: str  # as a phrase has it
    note: str  # what it adds and costs
    fits: Callable[[TypedRoll], bool]
    enabled: bool = True
