"""How dice notation is known without a first word."""

from __future__ import annotations

import re

from ...syntax.grammar import Grammar, reads
from ...syntax.notation import starts_with_dice
from ...syntax.phrase import PhraseReader
from ...syntax.tokens import Cursor
from ..d20.actions import DAMAGE_TYPES
from .rules import Notation, Opposed

_LONE = ("d20", "1d20", "d100", "1d100")  # which nobody counts


@reads(Notation)
class NotationGrammar(Grammar):
    last_resort = True
    signed_faces = True
    plain_labels = tuple(DAMAGE_TYPES)
    words = ("kh kl dh dl ! ro rr >= <= !! !p min max f",)

    def shape(self, reader: PhraseReader) -> type[Notation | Opposed] | None:
        if not starts_with_dice(reader.cursor):
            return None
        rival = re.search(r"(?i) (?:vs|versus|against)\b[.:]? *(.*)", reader.cursor.plain)
        return Opposed if rival and starts_with_dice(Cursor(rival[1])) else Notation

    def after_side(self, reader: PhraseReader) -> None:
        """`2d6>=7` counts dice of 7 or more, of which there can be none."""
        found = re.fullmatch(
            r"(\d*d(\d+))([<>]=)(\d+)", reader.cursor.plain.partition(" ")[0].lower().replace("%", "100")
        )
        if found and (int(found[4]) > int(found[2]) or found[1] in _LONE) and found[3] == ">=":
            mend = f"To test the total, write `{found[1]} dc {found[4]}`."
        elif found and (int(found[4]) >= int(found[2]) or found[1] in _LONE) and found[3] == "<=":
            mend = f"To roll under, write `{found[1]} at most {found[4]}`."
        else:
            return
        reader.hints.append(f"`{found[0]}` counts single dice. {mend}")


@reads(Opposed)
class OpposedGrammar(Grammar):
    signed_faces = True
