"""A pool's modifiers are listed once, and a rule asks the sheet for them itself."""

import pytest

from tests.notebook.conftest import notebook, terminal  # noqa: F401 (fixtures)
from wodmagic import WodmagicError, encounter, odds
from wodmagic.games.wod5.rules import modifiers
from wodmagic.games.wod5.rules.modifiers import Modifier
from wodmagic.syntax.phrases.phrase import Scope, read_phrases

TRAITS = "strength 3, brawl 3 (Grappling), wits 2, stamina 3, willpower 5, humanity 6, hunger 1, argue 6"
MARA = f"pc Mara: Brujah, {TRAITS}, blood potency 2, potence 2 (Prowess), presence 2 (Awe)"
LUC = f"npc Luc: Toreador, {TRAITS}"
CURSED = f'pc Mara: Brujah, {TRAITS}, under "Curse: dice -2 on any"'
WITH_TWO_DICE_LESS = {
    "Mara strength+brawl diff 3": "4 hunger 1 diff 3",
    "Mara strength+brawl vs Luc strength+brawl": "4 hunger 1 vs 6",
    "Luc strength+brawl vs Mara strength+brawl": "6 hunger 1 vs 4",
    "Mara extended strength+brawl need 5 within 2": "extended 4 hunger 1 need 5 within 2",
    "Mara frenzy diff 3": "frenzy willpower 3 humanity 6 diff 3",
    "Mara strength+brawl diff 3 is critical": "4 hunger 1 diff 3 is critical",
}


@pytest.fixture(params=["a new source", "somebody's power"])
def mara(request, monkeypatch):
    """Her line, with a Curse that takes two dice from all her pools."""
    if request.param == "somebody's power":
        return CURSED

    def bane(sheet, footing, occasion):
        if sheet.clan == "Brujah":
            yield Modifier("Curse", -2)

    monkeypatch.setattr(modifiers, "_SOURCES", (*modifiers._SOURCES, bane))
    return f"pc Mara: Brujah, {TRAITS}"


@pytest.mark.parametrize(("phrase", "plain"), WITH_TWO_DICE_LESS.items())
def test_cards_odds_steps_and_explorers_count_it(mara, phrase, plain, notebook):  # noqa: F811
    wanted, scene = odds(plain), encounter(f"{mara}\n{LUC}\nTry: {phrase}")
    assert scene.odds(phrase) == wanted
    assert scene.forecast().steps["Try"] == wanted
    assert "Curse" in str(scene.roll(phrase, seed=1))
    notebook(f"%%cast\n{mara}\n{LUC}")
    explorer = notebook(f"%explore {phrase}")
    assert explorer.result == wanted
    assert notebook(f"%odds {explorer.phrase}") == wanted


@pytest.mark.parametrize("step", ["fight Mara vs Luc, Kit within 2", "argue Mara vs Luc, Kit within 2"])
def test_fights_count_it(mara, step):
    foes = f"{LUC}\nnpc Kit: attack 2, argue 2, health 3, willpower 2\nTry: {step}"
    weaker = f"pc Mara: Ventrue, {TRAITS.replace('brawl 3', 'brawl 1').replace('argue 6', 'argue 4')}"
    cursed, plain = encounter(f"{mara}\n{foes}", seed=1), encounter(f"{weaker}\n{foes}", seed=1)
    assert "Curse 2" in str(cursed.play(seed=1))
    for seed in range(5):
        assert cursed.play(seed=seed).records() == plain.play(seed=seed).records()
    assert cursed.forecast().steps["Try"] == plain.forecast().steps["Try"]


def test_each_has_its_name_its_dice_and_whether_it_is_on():
    scene = encounter(MARA)
    phrase = read_phrases("Mara strength+persuasion+potence surge", Scope().add(scene.cast.values()))[0]
    assert [each[:3] for each in phrase.rule().modifiers()] == [
        ("resonance", 1, False),
        ("Blood Surge", 2, True),
        ("Awe", 2, True),
        ("Prowess", 2, False),
        ("Blood Potency", 1, False),
    ]


def test_what_a_character_is_under_is_shown_and_ends_with_the_scene():
    text = 'pc Al: stamina 2, wits 3, under "Dread: dice -1 on mental; Vigour: health +2"'
    al = encounter(text).cast["Al"]
    assert al.health == 7 and "under Dread" in str(al)
    al = encounter(f"{text}\nnew scene").play().cast["Al"]
    assert al.health == 5 and "Dread" not in str(al)


@pytest.mark.parametrize(
    ("entry", "said"),
    [
        ('under "Dread"', "what it does"),
        ('under "Dread: dice -presence on social"', "in numbers"),
        ('under "Dread: rouse 1, dice -1 on social"', "no cost"),
        ('under "Dread: dise -1 on social"', "Did you mean `dice`"),
        ("under Dread", "in quotes"),
    ],
)
def test_a_mistake_in_what_a_character_is_under(entry, said):
    with pytest.raises(WodmagicError, match=said):
        encounter(f"pc Al: stamina 2, {entry}")


def test_being_under_a_power_on_an_unknown_trait_is_named_as_not_counted():
    assert encounter('pc Al: stamina 2, under "Dread: dice -1 on socail"').ignored == ("Al: Dread",)


def test_under_with_a_rating_is_still_a_trait():
    assert encounter("pc Al: wits 1, under 3").odds("Al wits+under") == odds("4")


REX = "pc Rex: Brujah, strength 2, brawl 2 (Grappling), dexterity 2, athletics 1, stamina 1, Addiction, Beautiful{}"
THUG = "npc Thug: attack 3, health 3"


@pytest.mark.parametrize(
    ("named", "pools"),
    [
        ("with Addiction", "attack 3, dodge 2"),
        ("with specialty", "attack 5, dodge 3"),
        ("with compulsion and specialty", "attack 3, dodge 1"),
    ],
)
@pytest.mark.parametrize("foe", [THUG, f"{THUG}, ranged"])
def test_a_fight_counts_what_its_step_names_in_every_round(named, pools, foe):
    with_it = encounter(f"{REX.format('')}\n{foe}\nGo: fight Rex {named} vs Thug within 2")
    typed = encounter(f"{REX.format(f', {pools}')}\n{foe}\nGo: fight Rex vs Thug within 2")
    assert dict(with_it.forecast().steps["Go"]) == dict(typed.forecast().steps["Go"])


@pytest.mark.parametrize(("named", "said"), [("Beautiful", "changes none of the pools"), ("Stunning", "takes a merit")])
def test_a_fight_refuses_what_could_not_count(named, said):
    with pytest.raises(WodmagicError, match=said):
        encounter(f"{REX.format('')}\n{THUG}\nfight Rex with {named} vs Thug")


def test_an_argument_shows_what_its_pool_is_made_of():
    cast = "pc Lucia: charisma 2, persuasion 1, willpower 2, Beautiful\nnpc Harpy: social 1, willpower 2"
    play = encounter(f"{cast}\nargue Lucia charisma+persuasion with Beautiful vs Harpy within 1").play(seed=1)
    assert "Charisma 2 + Persuasion 1 + Beautiful 1 = 4 dice" in " ".join(str(play).split())
