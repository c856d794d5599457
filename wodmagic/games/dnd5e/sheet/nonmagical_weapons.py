"""Resistance and immunity to nonmagical weapons: `resists cold nonmagical weapons`, `immune nonmagical slashing`."""

from __future__ import annotations

from collections.abc import Mapping

from wodmagic.games.d20.rules.actions import ALL, WEAPON_TYPES
from wodmagic.games.d20.sheet import entries
from wodmagic.syntax.encounters.line_options import Word
from wodmagic.syntax.tokens import Cursor

NONMAGICAL = "nonmagical"
_SPELLINGS = {
    f"{before}{word}{after}".strip(): NONMAGICAL
    for before in ("", "from ")
    for word in (NONMAGICAL, "non-magical")
    for after in ("", " weapons", " attacks")
}


def read_kinds(cursor: Cursor, known: Mapping[str, str], what: str) -> tuple[str, ...]:
    """`nonmagical` goes with the weapon types after it, or else with those before it, or else with all three."""
    words = entries.read_words(cursor, {**known, **_SPELLINGS}, what)
    if NONMAGICAL not in words:
        return words
    after = [word for word in words[words.index(NONMAGICAL) :] if word in WEAPON_TYPES]
    meant = after or [word for word in words if word in WEAPON_TYPES] or WEAPON_TYPES
    others = [word for word in words if word != NONMAGICAL and word not in meant]
    return (*others, *(f"{NONMAGICAL} {kind}" for kind in meant))


def _read_resisted(cursor: Cursor) -> entries.Amounts:
    first = cursor.at
    kinds = read_kinds(cursor, {**entries.TYPES, ALL: ALL}, "damage type")
    if cursor.peek().kind == "number":
        raise cursor.error("In this game a resistance halves, and takes no number. Leave it out.", first, cursor.at + 1)
    return tuple((kind, 0) for kind in kinds)


def spelled_kinds(kinds: tuple[str, ...]) -> str:
    always = [kind for kind in kinds if not kind.startswith(NONMAGICAL)]
    weapons = [kind for kind in WEAPON_TYPES if f"{NONMAGICAL} {kind}" in kinds and kind not in always]
    if len(weapons) == len(WEAPON_TYPES):
        weapons = ["weapons"]
    return " ".join([*always, NONMAGICAL, *weapons] if weapons else always)


def _spelled_resisted(resisted: entries.Amounts) -> str:
    return spelled_kinds(tuple(kind for kind, _ in resisted))


RESISTS = Word("resists", (), _read_resisted, _spelled_resisted, ("resists fire", "resists nonmagical weapons"))
