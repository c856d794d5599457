"""Encounter lines as people write them before they have read the manual."""

import pytest

from wodmagic import WodmagicError, encounter, odds, roll

DUEL = "pc Al: health 5, attack 4\npc Cy: health 5, attack 4\nnpc Bo x2: health 5, attack 4\n"


@pytest.mark.parametrize(
    ("lines", "names"),
    [
        ("party: fighter 3, cleric 3\nfoes: 3 goblins, 1 ogre", "Fighter|Cleric|Goblin 1|Goblin 2|Goblin 3|Ogre"),
        (
            "PCs: 2 wizards 5\nMonsters: 2x wolves, an owlbear and harpies x2.",
            "Wizard 1|Wizard 2|Wolf 1|Wolf 2|Owlbear|Harpy 1|Harpy 2",
        ),
        ("game dnd5e\nparty: fighter 3, fighter 3\nfoes: orc", "Fighter 1|Fighter 2|Orc"),
        ("pc Mara: health 5, attack 5\nfoes: 2 thugs", "Mara|Thug 1|Thug 2"),
    ],
)
def test_a_side_on_one_line(lines, names):
    scene = encounter(lines)
    assert "|".join(scene.cast) == names and [step.key for step in scene.scene.steps] == ["fight"]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("game dnd5e\nparty: fighter 3\nfoes: 3 gobblins", "Did you mean `Goblin`"),
        ("party: fighter 3\nfoes: 2 werewolves (surprise)", "not a character that comes with D&D"),
        ("game pf2e\npc Al: hp 9, ac 9\nfoes: 3 goblin warriors", "no monsters or classes by name"),
        ("game dnd5e\nparty: 4 level 3 players", "`party: fighter 3, cleric 3`"),
        ("4 level 3 players vs 6 goblins and a bugbear", "`party: fighter 3, cleric 3`"),
    ],
)
def test_a_side_that_cannot_be_read_is_never_a_roll(text, words):
    with pytest.raises(WodmagicError, match=words):
        encounter(text)


def test_a_misspelt_foe_is_refused_and_a_label_is_still_a_label():
    with pytest.raises(WodmagicError, match="Did you mean `Ogre`"):
        encounter("game dnd5e\nparty: fighter 3\nfoes: 3 goblins, 1 ogrre")
    assert list(encounter("pc Mara: charisma 3\nParty: Mara charisma diff 2\nFoes: 5 diff 2").play().steps) == [
        "Party",
        "Foes",
    ]


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("fight party vs Bo 1", "fight Al, Cy vs Bo 1"),
        ("fight Al vs the foes, for 2 rounds", "fight Al vs Bo within 2"),
        ("fight Al vs party", "fight Al vs Cy"),
        ("fight party vs Bo 3 rounds target first", "fight within 3 target first"),
        ("fight 1 round", "fight within 1"),
    ],
)
def test_sides_and_rounds_of_a_fight(typed, meant):
    first, second = (encounter(DUEL + line).scene.steps[0] for line in (typed, meant))
    assert (first.rule, first.roles, first.fight.sides) == (second.rule, second.roles, second.fight.sides)


@pytest.mark.parametrize(
    ("title", "cast", "game"),
    [
        ("pf2e", "pc Al: hp 9, ac 9", "pf2e"),
        ("D&D The old mill", "pc Al: hp 9, ac 9", "dnd5e"),
        ("Pathfinder: the mill", "pc Al: hp 9, ac 9", "pf2e"),
        ("Classic heist", "pc Al: wits 2", "wod5"),
        ("Pathfinder", "game wod5\npc Al: vampire, wits 2", "wod5"),
        ("dnd", "game pf2e\npc Al: hp 9, ac 9", "pf2e"),
    ],
)
def test_a_game_on_the_first_line(title, cast, game):
    assert encounter(f"%%encounter {title}\n{cast}").scene.game.name == game


@pytest.mark.parametrize(
    "cast", ["pc Al: hp 9, ac 9, lucky", "pc Al: vampire, wits 2", "party: fighter 3\nfoes: 1 ogre"]
)
def test_a_title_that_names_a_game_never_plays_another(cast):
    with pytest.raises(WodmagicError):
        encounter(f"%%encounter pf2e\n{cast}")


def test_a_specialty_counts_tens_twice_on_classic_damage():
    assert roll("classic 4 damage specialty soak 2", dice=[10, 10, 6, 1, 10, 2]).outcome == 4
    assert odds("classic 3 damage specialty").mean * 10 == 3 * 6
