"""`fight Rex with bane vs Guard`: modifiers of the moment that hold for a whole fight or argument."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from wodmagic.core.characters.game import Member
from wodmagic.core.errors import WodmagicError
from wodmagic.syntax.tokens import Cursor, name_key

from ..rules.modifiers import SPECIALTY, Occasion
from ..sheet.moments import COMPULSION
from ..sheet.sheet import DarkSheet


def _names(sheet: DarkSheet) -> list[str]:
    names = [SPECIALTY, *(each.name for each in sheet.moments)]
    return [*names, COMPULSION] if sheet.nature == "vampire" else names


def read_in_force(cursor: Cursor, members: Sequence[Member]) -> list[Member]:
    """Take any `with NAME and NAME`, and give the members with those in force. One who lacks one goes without."""
    known = {name_key(name): name for member in members for name in _names(member.sheet)}
    named: list[str] = []
    while name := cursor.attempt(lambda: _read_name(cursor, known, ("with", "and") if named else ("with",))):
        named.append(name)
    if cursor.peek().key == "with":
        cause = "Here `with` takes a merit, a flaw, a bane, a compulsion or `specialty` that this character has."
        raise cursor.error(cause, advice="For anything else, add the dice to the pool, as in `-2`.")
    if not named:
        return list(members)
    return [replace(member, sheet=replace(member.sheet, in_force=tuple(named))) for member in members]


def _read_name(cursor: Cursor, known: dict[str, str], links: tuple[str, ...]) -> str | None:
    return cursor.match(known, translate=False) if cursor.words(*links) else None


def occasion_of(sheet: DarkSheet, words: tuple[str, ...]) -> Occasion:
    """Of one of its pools in a fight."""
    specialty = SPECIALTY in sheet.in_force and bool(sheet.specialties_in(words))
    return Occasion(words, specialty, moments=sheet.in_force)


def refuse_the_idle(members: Sequence[Member], counted: set[str]) -> None:
    """One that is in force for somebody, and is `counted` in nobody's pools."""
    for member in members:
        for name in (name for name in member.sheet.in_force if name not in counted):
            raise WodmagicError(
                f"`with {name}` changes none of the pools that {member.name} rolls here.", advice="Leave it out."
            )
