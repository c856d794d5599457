"""The declaration of the classic game."""

from __future__ import annotations

from wodmagic.core.characters.game import Game, declare

from . import TITLE
from .fight import ClassicFight
from .rules.effects import Feeds, Heals, Mends, Regains, Soaks, Spends, Takes
from .rules.state import Build, Kindred, Points
from .settings import SETTINGS
from .sheet import ClassicSheet, once_implied
from .telling.narrator import ClassicAdviser, ClassicNarrator

CLASSIC = declare(
    Game(
        "classic",
        TITLE,
        ClassicSheet,
        ClassicFight,
        ClassicNarrator(),
        ClassicAdviser(),
        aliases=("v20", "w20", "m20", "owod", "cwod"),
        first_word="v20",
        effects=(Takes, Soaks, Heals, Mends, Spends, Regains, Feeds),
        settings=SETTINGS,
        tracks={"health": "health levels", "willpower": "Willpower", "blood": "blood", "humanity": "Humanity"},
        state_types=(Kindred, Build, Points),
        once_implied=once_implied,
        once_traits=("humanity",),
    )
)
