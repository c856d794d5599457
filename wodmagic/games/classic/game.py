"""The declaration of the classic game."""

from __future__ import annotations

from wodmagic.core.characters.game import Game, declare

from . import effect_words  # noqa: F401 (registers their telling)
from .effects import Feeds, Heals, Mends, Regains, Soaks, Spends, Takes
from .fight import ClassicFight
from .narrator import ClassicAdviser, ClassicNarrator
from .settings import SETTINGS
from .sheet import ClassicSheet
from .state import Build, Kindred, Points

CLASSIC = declare(
    Game(
        "classic",
        "classic World of Darkness",
        ClassicSheet,
        ClassicFight,
        ClassicNarrator(),
        ClassicAdviser(),
        aliases=("v20", "owod", "cwod"),
        effects=(Takes, Soaks, Heals, Mends, Spends, Regains, Feeds),
        settings=SETTINGS,
        tracks={"health": "health levels", "willpower": "Willpower", "blood": "blood"},
        state_types=(Kindred, Build, Points),
    )
)
