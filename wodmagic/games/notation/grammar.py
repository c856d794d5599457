"""How dice notation is known without a first word."""

from __future__ import annotations

from ...syntax.grammar import Grammar, reads
from ...syntax.notation import starts_with_dice
from ...syntax.phrase import PhraseReader
from .rules import Notation


@reads(Notation)
class NotationGrammar(Grammar):
    last_resort = True
    signed_faces = True
    words = ("kh kl dh dl ! ro rr >= <=",)

    def shape(self, reader: PhraseReader) -> type[Notation] | None:
        return Notation if starts_with_dice(reader.cursor) else None
