"""The declaration of Pathfinder 2e."""

from __future__ import annotations

from wodmagic.core.characters.game import Game, declare
from wodmagic.games.d20.rules.effects import Heals, Rest, Takes
from wodmagic.games.d20.rules.state import STATE_TYPES
from wodmagic.games.d20.sheet.action_lines import ActionLines
from wodmagic.games.d20.sheet.entries import RESISTS

from . import TITLE
from .fight.adviser import PathfinderAdviser
from .fight.fight import PathfinderFight, PathfinderLongRest, PathfinderShortRest
from .rules.points import Gains, Spends
from .rules.rolls import Body
from .sheet import CONDITIONS, SAVES, PathfinderSheet, once_implied
from .telling.rolls import PathfinderNarrator


def read_file(name: str, data: object) -> object:
    """The readers are slow to import, and most notebooks load no file."""
    from . import files

    return files.read_file(name, data)


PF2E = declare(
    Game(
        "pf2e",
        TITLE,
        PathfinderSheet,
        PathfinderFight,
        PathfinderNarrator(),
        adviser=PathfinderAdviser(),
        aliases=("pf2", "pathfinder"),
        effects=(Takes, Heals, Gains, Spends),
        interludes={"short rest": PathfinderShortRest, "long rest": PathfinderLongRest, "new night": Rest},
        read_file=read_file,
        state_types=(*STATE_TYPES, Body),
        once_implied=once_implied,
        tracks={"health": "hit points"},
        lines=ActionLines(
            SAVES,
            CONDITIONS,
            ("frightened", "slowed"),
            RESISTS,
            own=("actions", "once", "agile", "deadly", "basic"),
        ),
    )
)
