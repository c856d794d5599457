"""The declaration of the 5th edition."""

from __future__ import annotations

from ...core.dice import SPECIAL_DICE, Special
from ...core.game import Game, declare
from . import night_words  # noqa: F401 (registers their telling)
from .argument import Argument
from .effects import Heals, NewNight, Takes
from .fight import DarkFight
from .files import read_actor
from .narrator import DarkNarrator
from .rules import State, Track
from .rules.night import Feeds, Mend, Wakes
from .settings import SETTINGS
from .sheet import DarkSheet

SPECIAL_DICE.update(
    hunger=Special("H", (197, 52, 63)), rage=Special("R", (184, 90, 20)), desperation=Special("D", (142, 85, 171))
)

WOD5 = declare(
    Game(
        "wod5",
        "5th edition World of Darkness",
        DarkSheet,
        DarkFight,
        DarkNarrator(),
        aliases=("v5", "wod"),
        effects=(Takes, Heals, Feeds, Mend, Wakes),
        conflicts={"argue": Argument},
        state_types=(State, Track),
        interludes={"new night": NewNight},
        settings=SETTINGS,
        tracks={name: name.capitalize() for name in ("health", "willpower", "hunger", "rage", "humanity", "stains")},
        read_file=read_actor,
        default=True,
    )
)
