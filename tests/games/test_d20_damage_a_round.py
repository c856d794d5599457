"""Damage a round, typed or by a character's own action."""

import icepool
import pytest

from tests import oracle
from wodmagic import WodmagicError, encounter, odds, roll

d = icepool.d


def test_a_round_of_attacks_against_icepool():
    def damage(natural, bless):
        return 2 @ d(8) + 4 if natural >= 19 else d(8) + 4 if natural > 1 and natural + bless + 7 >= 22 else 0

    wanted = 2 @ icepool.map(damage, d(20).pool(2).lowest(1).sum(), d(4))
    assert dict(odds("dnd attack +7 1d8+4 slashing ac 22 disadvantage bless crit 19 attacks 2")) == oracle.of_die(
        wanted
    )


def test_agile_deadly_strikes_against_icepool():
    def strike(bonus):
        def damage(natural):
            degree = sum(natural + bonus >= each for each in (9, 18, 28)) + (natural == 20) - (natural == 1)
            return 2 * (d(6) + 2) + d(8) if degree >= 3 else d(6) + 2 if degree == 2 else 0

        return d(20).map(damage)

    assert dict(odds("pf2e attack +9 1d6+2 ac 18 attacks 3 agile deadly d8")) == oracle.of_die(
        strike(9) + strike(5) + strike(1)
    )


def test_a_rounds_card_has_one_row_for_each_attack():
    assert repr(roll("dnd attack +7 1d8+4 ac 15 attacks 3", dice=[2, 12, 5, 3])).splitlines()[1:5] == [
        "[2]  2 + 7 = 9 against AC 15: a miss, 0 damage",
        "[12✓] [5]  12 + 7 = 19 against AC 15: a hit, 5+4 = 9 damage",
        "[3]  3 + 7 = 10 against AC 15: a miss, 0 damage",
        "9 damage — 0 + 9 + 0",
    ]


def test_a_characters_own_action():
    scene = encounter("game dnd5e\npc Bruna: like fighter 5\nnpc Owlbear\nnpc Skeleton: resists slashing\nnpc Wyvern")
    assert scene.odds("Bruna Extra Attack vs Owlbear") == odds("dnd attack +7 2d6+4 ac 13 crit 19 attacks 2")
    assert scene.odds("Bruna Greatsword vs Skeleton") == odds("dnd attack +7 2d6+4 ac 13 crit 19") // 2
    assert scene.roll("Wyvern Stinger vs Bruna", dice=[15, 1, 1, *[2] * 7, 20]).outcome == 6 + 7
    assert scene.cast["Bruna"].health == 44
    with pytest.raises(WodmagicError, match="Owlbear"):
        scene.odds("Bruna Greatsword")


def test_two_builds_are_said_to_cross():
    said = repr(odds("dnd attack +7 2d6+4 ac 10..22 # plain; dnd attack +2 2d6+14 ac 10..22 # power"))
    assert "`power` is higher at AC 10 to 17, and `plain` is higher at AC 18 to 22" in said
