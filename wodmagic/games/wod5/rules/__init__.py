"""The rules of the 5th edition."""

from .checks import Frenzy, RageCheck, Remorse, Rouse
from .contest import Contest
from .extended import Extended
from .pool import Pool
from .state import KINDS, SPECIAL, State, Track, boxes_marked
from .test import Test

__all__ = [
    "KINDS",
    "SPECIAL",
    "State",
    "Contest",
    "Extended",
    "Frenzy",
    "Pool",
    "RageCheck",
    "Remorse",
    "Rouse",
    "Test",
    "Track",
    "boxes_marked",
]
