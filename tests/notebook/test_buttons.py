"""Every button of both screens, for what it moves and what it leaves alone."""

import pytest

from tests.notebook.clicks import buttons, click, latest, press
from wodmagic.notebook.widgets.live import LIVE

COTERIE = """%%cast
pc Mara: vampire, dexterity 3, stealth 2, stamina 3, composure 2, resolve 3, hunger 2, humanity 7, stains 1,
  superficial damage 2, aggravated damage 1, superficial willpower 1, aggravated willpower 1
pc Ash: werewolf, stamina 2, willpower 4, rage 2, superficial willpower 2"""
HEROES = """%%cast
game dnd5e
pc Ann: hp 12/30, ac 10, saves dex +2, slots 2 8, spent slots 1 1, spent "Rage" 2, legendary resistance 1
  bonus action Rage: gives damage +2, self, uses 3
  action Zap: deals 1, slot 1
pc Bo: hp 0/9, ac 9, death saves 1 1, attack +1 1d4"""


def facts(cast):
    """Every entry of every character, as a saved party would have it."""
    return {
        f"{name} {key}".replace("_", " "): str(value)
        for name, each in cast.items()
        for key, value in each.member.sheet.state_entries(each.state).items()
        if value is not None
    }


def moved(before, after):
    return {key: after.get(key) for key in {*before, *after} if before.get(key) != after.get(key)}


ALWAYS = {"Mara": {}, "Ash": {}, "Ann": {}, "Bo": {}}
MARKS = {
    "Mara, Health: mark superficial": {"Mara superficial damage": "3"},
    "Mara, Health: make aggravated": {"Mara superficial damage": "1", "Mara aggravated damage": "2"},
    "Mara, Health: clear aggravated": {"Mara aggravated damage": None},
    "Mara, Health: clear a box": {"Mara superficial damage": "1"},
    "Mara, Willpower: mark superficial": {"Mara superficial willpower": "2"},
    "Mara, Willpower: make aggravated": {"Mara superficial willpower": None, "Mara aggravated willpower": "2"},
    "Mara, Willpower: clear aggravated": {"Mara aggravated willpower": None},
    "Mara, Willpower: clear a box": {"Mara superficial willpower": None},
    **{f"Mara, Hunger: set to {rating}": {"Mara hunger": str(rating)} for rating in (1, 3, 4, 5)},
    "Mara, Humanity: mark a Stain": {"Mara stains": "2"},
    "Mara, Humanity: clear a Stain": {"Mara stains": None},
    "Ash, Health: mark superficial": {"Ash superficial damage": "1"},
    "Ash, Willpower: mark superficial": {"Ash superficial willpower": "3"},
    "Ash, Willpower: make aggravated": {"Ash superficial willpower": "1", "Ash aggravated willpower": "1"},
    "Ash, Willpower: clear a box": {"Ash superficial willpower": "1"},
    **{f"Ash, Rage: set to {rating}": {"Ash rage": str(rating)} for rating in (1, 3, 4, 5)},
    **{f"Mara, Health: mark {n} superficial": {"Mara superficial damage": str(2 + n)} for n in (2, 3)},
    **{f"Mara, Willpower: mark {n} superficial": {"Mara superficial willpower": str(1 + n)} for n in (2, 3)},
    **{f"Ash, Health: mark {n} superficial": {"Ash superficial damage": str(n)} for n in (2, 3, 4, 5)},
    "Ash, Willpower: mark 2 superficial": {"Ash superficial willpower": "4"},
    "Mara, Humanity: mark 2 Stains": {"Mara stains": "3"},
    "Stain": {"Mara stains": "2"},
    "Lose a dot": {"Mara humanity": "6"},
    "Gain a dot": {"Mara humanity": "8"},
    "Damage": {"Mara superficial damage": "3"},
    "Heal": {"Mara superficial damage": None},
    "A sip": {"Mara hunger": "1"},
    "An animal": {"Mara hunger": "1"},
    "A bag": {"Mara hunger": "1"},
    "A human": {"Mara hunger": "1"},
    "To the death": {"Mara hunger": "0"},
    "Gain 1": {"Mara xp": "1"},
    # Every die shows 1.
    "Roll a compulsion": {"Mara compulsion": "Hunger"},
    "Rouse": {"Mara hunger": "3"},
    "Mend": {"Mara hunger": "3", "Mara superficial damage": "1"},
    "Mend aggravated 3 Rouse checks": {"Mara hunger": "5", "Mara aggravated damage": None},
    "Wake": {"Mara hunger": "3", "Mara superficial willpower": None},
    "Remorse": {"Mara stains": None, "Mara humanity": "6"},
}
KIT = {
    "Bo, Successes: set to 0": {"Bo death saves": "(0, 1)"},
    "Bo, Successes: set to 2": {"Bo death saves": "(2, 1)"},
    "Bo, Successes: set to 3": {"Bo death saves": None, "Bo stable": "True"},
    "Bo, Failures: set to 0": {"Bo death saves": "(1, 0)"},
    "Bo, Failures: set to 2": {"Bo death saves": "(1, 2)"},
    "Bo, Failures: set to 3": {"Bo death saves": None, "Bo dead": "True"},
    "Ann, Slots 1: spend one": {"Ann spent slots": "(2, 1)"},
    "Ann, Slots 1: get one back": {"Ann spent slots": "(0, 1)"},
    "Ann, Slots 2: spend one": {"Ann spent slots": "(1, 2)"},
    "Ann, Slots 2: get one back": {"Ann spent slots": "(1, 0)"},
    "Ann, Rage: spend one": {"Ann spent": "(('Rage', 3),)"},
    "Ann, Rage: get one back": {"Ann spent": "(('Rage', 1),)"},
    "Ann, Rage: get 2 back": {"Ann spent": None},
    "Ann, Legendary resistance: spend one": {"Ann spent legendary resistance": "1"},
    "Damage": {"Ann hp": "10/30"},
    "Heal": {"Ann hp": "14/30"},
    "Temporary": {"Ann temp hp": "2"},
}
DYING = {
    "Stabilise": {"Bo death saves": None, "Bo stable": "True"},
    "Dying roll": {"Bo death saves": None, "Bo dead": "True"},
    "Damage": {"Bo death saves": "(1, 2)"},
    "Heal": {"Bo death saves": None, "Bo hp": "2/9"},
    "Temporary": {"Bo temp hp": "2"},
}
PARTY_ONLY = {
    "New night": {"Mara superficial willpower": None, "Ash superficial willpower": None},
    "End session": {
        **dict.fromkeys(["Mara superficial willpower", "Ash superficial willpower", "Mara stains"]),
        "Mara humanity": "6",
    },
    "Roll": {"Mara aggravated damage": "2"},
    **dict.fromkeys(["New scene", "Frenzy", "Dex + Stealth", "Blood Surge +2 dice, 1 Rouse check", *"1234567"], {}),
}
RESTED = {"Ann hp": "30", "Ann spent slots": None, "Ann spent": None, "Bo hp": "9", "Bo death saves": None}
HEROES_ONLY = {
    "Long rest": RESTED,
    **dict.fromkeys(["New night", "Short rest", "Dex +2", *"10 12 14 15 16 18 20 25".split()], {}),
}


@pytest.fixture(autouse=True)
def every_die_shows_1(monkeypatch):
    monkeypatch.setattr("wodmagic.engines.faces.Stream.draw", lambda _self, faces: faces[0])


def check(view, cast, who, expected, others=()):
    """Press each button that is offered, and take it back."""
    press(view, who)
    start, offered = facts(cast), set(buttons(view.panel).values())
    assert offered - {*ALWAYS, *others} <= set(expected)
    for name in sorted(offered & set(expected)):
        press(view, who, name, amount="2", phrase="takes 1 aggravated")
        assert 'role="alert"' not in view.panel.html, name
        assert moved(start, facts(cast)) == expected[name], name
        if name.startswith("Blood Surge"):  # a switch, which would add its check to a later roll
            press(view, name)
        if "Undo" in buttons(view.panel).values():
            press(view, "Undo")
        assert facts(cast) == start


@pytest.mark.parametrize(
    ("cast", "who", "expected"),
    [
        (COTERIE, "Mara", MARKS | PARTY_ONLY),
        (HEROES, "Ann", KIT | HEROES_ONLY | {"Roll": {"Ann hp": "11/30"}}),
        (HEROES, "Bo", KIT | DYING | HEROES_ONLY | {"Roll": {"Bo death saves": "(1, 2)"}}),
    ],
    ids=["a vampire", "a caster", "the dying"],
)
def test_the_partys_screen(notebook, cast, who, expected):
    party = notebook(cast)
    view = latest("PartyView")
    if "game" in cast:
        expected = {name: each for name, each in expected.items() if name != "Roll"}
    check(view, party, who, expected, others=["Start afresh", "Roll"])


@pytest.mark.parametrize(
    ("cast", "who", "expected"), [(COTERIE, "Mara", MARKS), (HEROES, "Ann", KIT), (HEROES, "Bo", KIT | DYING)]
)
def test_the_same_buttons_in_a_scene_leave_the_party_alone(notebook, cast, who, expected):
    party = notebook(cast)
    before, scene = party.text, notebook("%%encounter\nparty")
    check(latest("EncounterView"), scene.cast, who, expected, others=["Keep"])
    press(latest("EncounterView"), "Damage", amount="2")
    assert party.text == before


def test_every_change_leaves_a_line_in_both_logs(notebook):
    notebook(COTERIE)
    view = latest("PartyView")
    said = press(view, "Mara, Hunger: set to 4", "New night", "Rouse", "Undo")
    lines = [
        "Mara gains 2 Hunger",
        "A new night: superficial Willpower damage clears",
        "Mara rouse",
        "Undone: Mara rouse",
    ]
    assert [each["phrase"].partition(" — ")[0] for each in notebook("%rolls").records()] == lines
    assert all(each in said.partition("The log")[2] for each in [*lines[:2], "(undone) Mara rouse — "])


def test_a_pool_takes_the_chosen_difficulty_and_can_be_rerolled(notebook):
    party, view = notebook(COTERIE), latest("PartyView")
    assert "against difficulty 3" in press(view, "3", "Dex + Stealth")
    click(view.panel, "pick 0")
    assert "Willpower rerolled" in press(view, "Spend Willpower") and party["Mara"].willpower == 2
    assert "against difficulty" not in press(view, "3", "Frenzy")


@pytest.mark.parametrize("cell", ["%cast", "%%encounter\nparty"])
def test_a_power_is_a_switch_that_shows_its_cost(notebook, cell):
    notebook("%%cast\nMara: Brujah, Strength 4, Stamina 3, Hunger 2, Potence 2 (Prowess)")
    shown = notebook(cell)
    view, cast = LIVE.others[-1][1], getattr(shown, "cast", shown)
    press(view, "Mara", "Prowess 1 Rouse check")
    assert cast["Mara"].hunger == 3 and len(notebook("%roll Mara strength").dice) == 6
    press(view, "Prowess 1 Rouse check")
    assert cast["Mara"].hunger == 3 and len(notebook("%roll Mara strength").dice) == 4


def test_a_classic_characters_boxes(notebook):
    party = notebook("%%cast\ngame v20\nLucian: vampire, stamina 2, willpower 3, blood 4/10, bashing wounds 1")
    view, start = latest("PartyView"), facts(party)
    for name, expected in {
        "Lucian, Health: Hurt −1, mark bashing": {"Lucian bashing wounds": "2"},
        "Lucian, Health: Bruised, make lethal": {"Lucian bashing wounds": None, "Lucian lethal wounds": "1"},
        "Lucian, Health: clear a level": {"Lucian bashing wounds": None},
        "Lucian, Willpower: set to 1": {"Lucian willpower": "1/3"},
        "Lucian, Blood: set to 3": {"Lucian blood": "3/10"},
        "Feed 1": {"Lucian blood": "5/10"},
        "Mend": {"Lucian blood": "3/10", "Lucian bashing wounds": None},
    }.items():
        press(view, name)
        assert moved(start, facts(party)) == expected
        press(view, "Undo")


def test_every_dot_of_a_classic_track_can_be_clicked(notebook):
    lucian = notebook("%%cast\ngame v20\nLucian: stamina 2, willpower 3/5")["Lucian"]
    controls = lucian.member.game.narrator.controls(lucian.member, lucian.state)
    dots = {each.box: each.does(lucian.state).rating("willpower") for each in controls if each.meter == "Willpower"}
    assert dots == {0: 1, 1: 2, 2: 2, 3: 4, 4: 5}


def test_torpor_leaves_only_the_trackers(notebook):
    notebook(COTERIE.replace("superficial damage 2, aggravated damage 1", "aggravated damage 6"))
    view = latest("PartyView")
    assert not {"Rouse", "Mend", "A human", "Frenzy", "Dex + Stealth"} & set(buttons(view.panel).values())
    assert "torpor" in press(view, "Roll", phrase="feeds 2").partition("Any roll")[2]


def test_a_click_that_is_sent_twice_before_its_answer_acts_once(notebook):
    party, panel = notebook(COTERIE), latest("PartyView").panel
    for seen, stains in (0, 2), (0, 2), (1, 3):
        panel._received(panel, {"act": "do 0 stain", "typed": {}, "seen": seen}, [])
        assert party["Mara"].state.stains == stains


@pytest.mark.parametrize("act", ["dance", "do 9 health 4", "do 0 nothing", "rest - forever", "choose"])
def test_a_click_that_means_nothing_is_refused_aloud(notebook, act):
    party = notebook(COTERIE)
    assert "no longer there" in click(latest("PartyView").panel, act) and not party.record.log()
