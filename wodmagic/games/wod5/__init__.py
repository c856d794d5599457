"""World of Darkness, 5th edition."""

from .checks import Frenzy, RageCheck, Remorse, Rouse
from .condition import KINDS, SPECIAL, Condition, Track, boxes_marked
from .contest import TIES, Contest
from .extended import Extended
from .pool import Pool
from .test import Test

__all__ = [
    "KINDS",
    "SPECIAL",
    "TIES",
    "Condition",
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
