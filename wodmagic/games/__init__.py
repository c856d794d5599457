"""The rules of each game. Importing this package makes them known to the parser."""

from . import classic, diceless, dnd5e, notation, pf2e, wod5

__all__ = ["classic", "diceless", "dnd5e", "notation", "pf2e", "wod5"]
