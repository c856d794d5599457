"""How dice notation is known without a first word."""

from __future__ import annotations

import re

from ...syntax.grammar import Grammar, reads
from ...syntax.notation import starts_with_dice
from ...syntax.phrase import PhraseReader
from ..d20.actions import DAMAGE_TYPES
from .rules import Notation


@reads(Notation)
class NotationGrammar(Grammar):
    last_resort = True
    signed_faces = True
    plain_labels = tuple(DAMAGE_TYPES)
    words = ("kh kl dh dl ! ro rr >= <=",)

    def shape(self, reader: PhraseReader) -> type[Notation] | None:
        return Notation if starts_with_dice(reader.cursor) else None

    def after_side(self, reader: PhraseReader) -> None:
        """`2d6>=7` counts dice of 7 or more, of which there can be none."""
        found = re.fullmatch(r"(\d*d(\d+))([<>]=)(\d+)", reader.cursor.plain.partition(" ")[0].lower())
        if found and (int(found[4]) > int(found[2]) or found[1] in ("d20", "1d20")) and found[3] == ">=":
            mend = f"To test the total, write `{found[1]} dc {found[4]}`."
        elif found and int(found[4]) >= int(found[2]) and found[3] == "<=":
            mend = (
                f"For the chance of a total of {found[4]} or less, ask for `{found[1]} dc {int(found[4]) + 1}` to fail."
            )
        else:
            return
        reader.hints.append(f"`{found[0]}` counts single dice. {mend}")
