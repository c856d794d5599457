"""World of Darkness, 5th edition."""

from .checks import Frenzy, RageCheck, Remorse, Rouse
from .condition import Condition, Track
from .contest import Contest
from .extended import Extended
from .pool import Pool, Test

__all__ = ["Condition", "Contest", "Extended", "Frenzy", "Pool", "RageCheck", "Remorse", "Rouse", "Test", "Track"]
