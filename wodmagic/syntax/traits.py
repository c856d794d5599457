"""Finding a trait by its name, a prefix of it, or an alias."""

from __future__ import annotations

from collections.abc import Collection, Iterable

from ..core.errors import WodmagicError, either
from ..games.traits import ATTRIBUTES, QUICK, SKILLS
from .words import english, translations

STANDARD = {*ATTRIBUTES, *SKILLS, *QUICK, "willpower", "health", "humanity", "hunger", "rage", "stains"}


def _prefixed(key: str, names: Iterable[str]) -> list[str]:
    return [name for name in names if name.startswith(key)]


def find_trait(key: str, on_sheet: Collection[str], standard: bool = True) -> str | None:
    """By exact name, then as a prefix of an Attribute, of a trait on the sheet, of a standard Skill."""
    for exact in key, english(key):
        if exact in on_sheet or (standard and exact in STANDARD):
            return exact
    tiers = (ATTRIBUTES, on_sheet, SKILLS) if standard else (on_sheet,)
    foreign = [translations()[alias] for alias in _prefixed(key, translations())]
    for found in (*(_prefixed(key, tier) for tier in tiers), *([n for n in tier if n in foreign] for tier in tiers)):
        if len(found) > 1:
            raise WodmagicError(f"`{key}` could be {either(found)}. Type more of it.")
        if found:
            return found[0]
    return None


def own_name(key: str) -> str:
    """The name under which a free-form trait is kept: in English, and in full if it abbreviates an Attribute."""
    attributes = _prefixed(key, ATTRIBUTES) if len(key) >= 3 else []
    return attributes[0] if len(attributes) == 1 else english(key)
