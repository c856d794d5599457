"""The first words of damage a round."""

from __future__ import annotations

from ...syntax.grammar import reads
from ..d20 import round_words  # noqa: F401 (registers their telling)
from ..d20.grammar import RoundGrammar
from .rounds import DndAttacks, DndSaves


@reads(DndAttacks)
class AttacksGrammar(RoundGrammar):
    rule, openings = DndAttacks, ("dnd attack", "5e attack")


@reads(DndSaves)
class SavesGrammar(RoundGrammar):
    rule, openings = DndSaves, ("dnd save", "5e save")
