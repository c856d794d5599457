"""How much may be asked for. Each limit is checked before the work starts."""

from __future__ import annotations

from decimal import Decimal
from numbers import Real

from .errors import WodmagicError

POOL = 100
DICE = 10_000
SIDES = 1_000_000
BRACKETS = 30
PHRASE = 1_000
TIMES = 1_000
WITHIN = 1_000
CELLS = 20_000
LINES = 1_000
SLIDERS = 8  # of an explorer's cell
SLIDER_VALUES = 1_000
COMPARED = 6  # phrases in such a cell
COMBATANTS = 200
ACTIONS = 40  # that one creature can take in a turn, and action lines on one sheet
CONDITION_NAME = 40  # characters, of one that a game master makes up
CONDITIONS = 10  # of those, on one character
TRIALS = 10_000_000
FILE_BYTES = 10_000_000

TOTAL = 10**15  # the largest total of dice notation: charts need it to fit a float
THROWN = 200_000  # dice thrown by one command, with all its repeats, rerolls and explosions
TAIL = 10**13  # endless odds are cut off where less than 1 / TAIL is left


def whole(value: object, name: str, low: int, high: int) -> int:
    """An argument of the Python functions as an int within bounds."""
    index = getattr(value, "__index__", None)
    if index is None or isinstance(value, bool) or not low <= index() <= high:
        raise WodmagicError(f"`{name}` must be a whole number from {low:,} to {high:,}.")
    return int(index())


def real(value: object, name: str) -> None:
    """Refuse an argument of the Python functions that is not a number."""
    if not isinstance(value, Real | Decimal):
        raise WodmagicError(f"`{name}` takes a number, such as 3, not {type(value).__name__}.")
