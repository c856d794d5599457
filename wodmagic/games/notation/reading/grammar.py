"""How dice notation is known without a first word."""

from __future__ import annotations

import re

from wodmagic.games.d20.rules.actions import DAMAGE_TYPES
from wodmagic.syntax.dice.notation import starts_with_dice
from wodmagic.syntax.phrases.grammar import Grammar, reads
from wodmagic.syntax.phrases.phrase import PhraseReader
from wodmagic.syntax.tokens import Cursor

from ..rules import Notation, Opposed

_LONE = ("d20", "1d20", "d100", "1d100", "d%", "1d%")  # which nobody counts
_COUNTING = re.compile(
    r"(?i)(?P<sum>(?P<before>[\dd +-]*[+-] *)?(?P<dice>\d*d(?P<sides>\d+|%))(?:k[hl]?\d*)?)"
    r"(?P<sign>[<>]?=)(?P<number>\d+)(?= [^\W\d]|$)"
)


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
        cursor = reader.cursor
        found = _COUNTING.match(cursor.plain)
        if not found:
            return
        sides = int(found["sides"].replace("%", "100"))
        sign, number = found["sign"], int(found["number"])
        pointless = number > sides or (sign == "<=" and number == sides)
        spaced = f"{found['sum']} {sign} {number}{cursor.plain[found.end() :]}"
        if pointless and (found["before"] or sign == "="):
            cause = (
                f"Touching the dice, `{sign}{number}` would count those of `{found['dice']}` alone, which go up to "
                f"{sides}."
            )
            raise cursor.error(cause, 0, len(cursor.tokens) - 1).offering(spaced, "to test the total")
        if pointless:
            reader.guess = "read as a count of single dice, which is not their total"
        if pointless or found["dice"].lower() in _LONE or (sides != 10 and found["dice"][0] == "2"):
            reader.hints.append(f"`{found[0]}` counts single dice. To test the total, add spaces: `{spaced}`.")


@reads(Opposed)
class OpposedGrammar(Grammar):
    signed_faces = True
