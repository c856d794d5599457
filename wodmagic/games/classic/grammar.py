"""The names of the classic games."""

from __future__ import annotations

from ...syntax.grammar import Grammar, reads
from ...syntax.phrase import PhraseReader
from .rules import Classic

_GAMES = ("v20", "w20", "m20", "c20", "da20", "dav20", "wr20", "owod", "cwod")


@reads(Classic)
class ClassicGrammar(Grammar):
    def prefix(self, reader: PhraseReader) -> type[Classic] | None:
        return Classic if reader.game_name(*_GAMES) else None
