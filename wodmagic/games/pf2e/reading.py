"""The first words of damage a round."""

from __future__ import annotations

from wodmagic.games.d20.reading.grammar import RoundGrammar
from wodmagic.syntax.phrases.grammar import reads

from .rules.damage_a_round import PathfinderSaves, Strikes


@reads(Strikes)
class StrikesGrammar(RoundGrammar):
    rule, openings = Strikes, ("pf2e attack", "pf2 attack", "pf2e strike", "pathfinder attack")


@reads(PathfinderSaves)
class SavesGrammar(RoundGrammar):
    rule, openings = PathfinderSaves, ("pf2e save", "pf2 save", "pathfinder save")
