"""Fights: one state machine a game, which is played and solved, and its turn order written again for arrays."""

from .boxes import BoxesFight
from .fight import Fight, FightRule, Report, State
from .turns import TurnsFight

__all__ = ["BoxesFight", "Fight", "FightRule", "Report", "State", "TurnsFight"]
