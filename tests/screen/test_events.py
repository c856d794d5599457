"""Ordinary events at the table have a control: getting up, conditions, points, persistent damage and newcomers."""

import pytest

from tests.notebook.clicks import buttons, click, latest, new_kernel, press
from tests.scenes.test_d20_files import PLAIN
from wodmagic import WodmagicError, encounter
from wodmagic.games.wod5.rules.damage import Harm
from wodmagic.games.wod5.telling.tracks import why_fewer
from wodmagic.scenes import hand

D20 = "pc Kesh: hp 40, ac 15, init +50, attack +50 {}\nnpc Troll: hp 20, ac 1, attack -50 1"
VAMPIRES = "strength 2, dexterity 2, stamina 2, wits 2, brawl 2"
CASTS = {
    "dnd5e": D20.format(1),
    "pf2e": D20.format(1),
    "wod5": "pc Kesh: vampire, health 20, attack 2\nnpc Troll: health 7, attack 2",
    "v20": f"pc Kesh: vampire, {VAMPIRES}\nnpc Troll: {VAMPIRES}\nfight",
}
KILLING = {"dnd5e": "99", "pf2e": "99", "wod5": "20 aggravated", "v20": "20 lethal"}


def screen(notebook, game, cast=None, *presses):
    notebook(f"%%encounter\ngame {game}\ntrials 1\nseed 1\n{cast or CASTS[game]}")
    view = latest("EncounterView")
    click(view.panel, *presses)
    return view


def reloaded(notebook):
    notebook("%encounter save fight.txt")
    notebook("%encounter load fight.txt")
    return latest("EncounterView")


def said(view, *actions, **typed):
    click(view.panel, *actions, **typed)
    return view.panel.spoken


def body(view, name="Kesh"):
    return (view.party if hasattr(view, "party") else view.play.cast)[name].state.body


@pytest.mark.parametrize("game", CASTS)
def test_a_foe_gets_up_and_the_fight_goes_on(notebook, game):
    view = screen(notebook, game, None, "next")
    click(view.panel, "takes 1", amount=KILLING[game])
    press(view, "Get up")
    assert view.play.cast["Troll"].health == 1
    click(view.panel, "undo")
    assert view.play.cast["Troll"].dead
    click(view.panel, "next")
    assert view.play.steps["fight"] == "victory"
    click(view.panel, "do 1 get up", amount="5")
    assert not view.play.steps and view.play.now().pause
    click(view.panel, "undo")
    assert view.play.steps["fight"] == "victory" and view.play.cast["Troll"].dead
    click(view.panel, "do 1 get up", amount="5")
    view = reloaded(notebook)
    assert view.play.cast["Troll"].health == 5
    click(view.panel, "round", "round")
    assert any("Troll" in each["phrase"] for each in view.play.records())


def test_a_fight_that_goes_on_has_not_tended_the_dying_or_ended_conditions(notebook):
    view = screen(notebook, "dnd5e", D20.format(30) + "\npc Bo: hp 9, ac 9, init -50, attack +1 1", "next")
    click(view.panel, "toggle 0 poisoned", "takes 2", amount="9")
    click(view.panel, "next")
    assert body(view, "Bo").status == "stable"
    assert "press Get up" in said(view, "heals 1", amount="5")
    click(view.panel, "do 1 get up")
    assert body(view, "Bo").status == "dying" and view.play.cast["Troll"].standing and view.play.up_next() == 2
    assert [each.name for each in view.play.cast["Kesh"].state.stance.conditions] == ["poisoned"]


@pytest.mark.parametrize("game", CASTS)
def test_a_condition_of_any_name_changes_no_dice(notebook, game):
    view = screen(notebook, game, None, "next", "round")
    without = view.play.cast.states
    click(view.panel, "undo")
    click(view.panel, "condition 1", condition=" 2 <b>grappled</b> ")
    assert "<b>grappled" not in view.panel.html and "2 &lt;b&gt;grappled&lt;/b&gt;</span>" in view.panel.html
    assert "already" in said(view, "condition 1", condition="2 <B>Grappled</B>")
    click(view.panel, "round")
    assert view.play.cast.states == without
    view = reloaded(notebook)
    click(view.panel, "choose 1")
    press(view, "2 <b>grappled</b>")
    assert view.play.now().labels_of(1) == []
    click(view.panel, "undo")
    assert view.play.now().labels_of(1) == ["2 <b>grappled</b>"]


def test_a_typed_condition_that_the_rules_play_is_that_condition(notebook):
    view = screen(notebook, "pf2e", None, "next")
    click(view.panel, "takes 0", amount="40")
    for place in 0, 1:
        for typed in "Frightened 3", "FLAT-FOOTED", "slowed", "grabbed":
            click(view.panel, f"condition {place}", condition=typed)
        has = [each.named for each in view.play.cast.states[place].stance.conditions]
        assert has == ["frightened 3", "off-guard", "slowed 1"] and view.play.now().labels_of(place) == ["grabbed"]
    assert "Frightened ends" in said(view, "toggle 0 frightened 3")
    refused = {"prone 2": "no more", "x" * 41: "at most 40", "": "Type one", "a, b": "Type one", "wounded 1": "dots"}
    for typed, words in refused.items():
        assert words in said(view, "condition 1", condition=typed)


@pytest.mark.parametrize("magic", ["encounter", "cast"])
def test_the_dots_of_death_saves_can_be_corrected(notebook, magic):
    notebook(f"%%{magic}\ngame dnd5e\npc Kesh: hp 0/9, ac 9, death saves 0 1")
    view = latest("PartyView" if magic == "cast" else "EncounterView")
    press(view, "Kesh, Failures: set to 0", "Kesh, Successes: set to 2")
    assert (body(view).successes, body(view).failures) == (2, 0)
    press(view, "Kesh, Successes: set to 3")
    assert body(view).status == "stable"
    press(view, "Undo", "Kesh, Failures: set to 3")
    assert body(view).dead


@pytest.mark.parametrize("magic", ["encounter", "cast"])
def test_the_dots_of_pathfinder_can_be_clicked(notebook, magic):
    notebook(f"%%{magic}\ngame pf2e\npc Kesh: hp 0/9, ac 9, dying 1")
    view = latest("PartyView" if magic == "cast" else "EncounterView")
    press(view, "Kesh, Hero points: set to 2", "Kesh, Wounded: set to 1", "Kesh, Dying: set to 3")
    assert (body(view).hero, body(view).wounded, body(view).dying) == (2, 1, 3)
    press(view, "Kesh, Dying: set to 4")
    assert body(view).dead and body(view).hero == 2
    press(view, "Undo", "Kesh", "Spend all hero points")
    assert (body(view).status, body(view).hero, body(view).wounded) == ("stable", 0, 1)


def test_points_are_gained_and_spent_by_a_roll():
    scene = encounter("game pf2e\npc Kesh: hp 9, ac 9")
    steps = {
        "gains 2 hero": (2, 0),
        "spends a hero point": (1, 0),
        "gains wounded 2": (1, 2),
        "loses 1 wounded": (1, 1),
    }
    for words, wanted in {**steps, "gains 5 hero points": (3, 1), "spends 3 hero": (0, 1)}.items():
        scene.roll(f"Kesh {words}")
        assert (scene.cast["Kesh"].state.body.hero, scene.cast["Kesh"].state.body.wounded) == wanted
    for words, cause in {"spends 1 hero": "no hero points", "loses 2 wounded": "wounded 1", "gains 1": "what"}.items():
        with pytest.raises(WodmagicError, match=cause):
            scene.roll(f"Kesh {words}")


@pytest.mark.parametrize(
    "words",
    ["2d6 persistent fire", "2d6 fire persistent damage", "persistent 2d6 fire", "persistent fire damage 2d6"],
)
def test_persistent_damage_comes_after_the_turn(words):
    scene = encounter(f"game pf2e\n{CASTS['pf2e']}")
    play = scene.playthrough(scene.cast, None, [10, 10, 3, 4, 15])
    assert "2d6 persistent fire" in str(scene.roll(f"Kesh takes {words}")) and scene.cast["Kesh"].health == 40
    play.next()
    play.next(idle=True)
    assert scene.cast["Kesh"].health == 33 and not scene.cast["Kesh"].state.stance.conditions
    with pytest.raises(WodmagicError, match="Pathfinder's"):
        encounter(f"game dnd5e\n{CASTS['dnd5e']}").roll(f"Kesh takes {words}")


def test_the_party_keeps_persistent_damage_and_gained_hero_points(notebook):
    notebook("%%cast\ngame pf2e\nKesh: hp 38, ac 19, attack +5 1")
    notebook("%roll Kesh takes 2d6 persistent fire; Kesh takes 2 persistent bleed; Kesh gains 1 hero")
    notebook("%cast save party.txt")
    new_kernel(notebook)
    notebook("%cast load party.txt")
    party = latest("PartyView")
    press(party, "End persistent bleed")
    view = screen(notebook, "pf2e", "party\nnpc Orc: hp 9, ac 9, attack +1 1", "next")
    click(view.panel, "takes 0", amount="1d4 persistent acid")
    view = reloaded(notebook)
    has = [each.key for each in view.play.cast["Kesh"].state.stance.conditions]
    assert has == ["persistent acid", "persistent fire"] and (body(view).hp, body(view).hero) == (38, 1)
    notebook("%roll short rest")
    assert "End persistent fire" not in buttons(party.panel).values()


@pytest.mark.parametrize(
    ("game", "entries", "left", "words"),
    [
        ("dnd5e", "resists fire", 16, "fire resistance"),
        ("dnd5e", "immune fire", 20, "fire immunity"),
        ("dnd5e", "vulnerable fire", 2, "fire vulnerability"),
        ("dnd5e", "temp hp 4", 15, "4 off temporary hit points"),
        ("pf2e", "weak fire 5, resists all 2", 8, "fire weakness 5 and fire resistance 2"),
    ],
)
def test_damage_that_changes_says_why(game, entries, left, words):
    foe = f"npc Troll: hp 20, ac 10, attack -50 1, {entries}"
    for action, faces in ("attack +0 9 fire", [15]), ("deals 9 fire", []):
        scene = encounter(f"game {game}\npc Kesh: hp 9, ac 9, in order\n  action Burn: {action}\n{foe}")
        play = scene.playthrough(scene.scene.new_cast(), None, [20, 1, *faces])
        play.next()
        hand.order(play, 0, 0)
        play.next()
        assert play.cast["Troll"].health == left and words in play.moment.reports[-1].text
    play = scene.playthrough(scene.scene.new_cast(), 1)
    roll = scene.roll("Troll takes 9 fire")
    hand.apply(play, 1, roll.rule)
    assert words in str(roll) and words in play.moment.reports[0].text


def test_a_wound_that_shrinks_says_why(notebook):
    view = screen(notebook, "wod5", CASTS["wod5"] + ", armor 2")
    assert "(halved: marks 3 superficial)" in said(view, "takes 0", amount="5")
    assert "armor makes 2 superficial, halved" in said(view, "takes 1", amount="5 lethal")
    click(view.panel, "next", faces="6 7 1 1")
    assert "Troll marks 1 superficial (2 damage, halved)" in view.play.moment.reports[0].text
    assert why_fewer(Harm(bonus=2, resisted=1), 3) == " (5 damage, less 1 resisted, halved)"
    assert why_fewer(Harm(softened=0), 3) == why_fewer(Harm(), 1) == ""


def test_reinforce_takes_what_a_cast_line_takes(notebook):
    notebook.shell.user_ns.update(block=PLAIN, n=2, rats="name,hp,ac,attack,count\nBig Rat,3,10,+2 1d4,4\n")
    notebook("%%cast\ngame dnd5e\nMara: like fighter 1")
    view = screen(notebook, "dnd5e", None, "next")
    lines = {
        "2 wolves": ["Wolf 1", "Wolf 2"],
        "foes: $n trolls and an ogre # late": ["Troll 2", "Troll 3", "Ogre"],
        "Big: load $block, count 2": ["Big 1", "Big 2"],
        "load $rats, count 1": ["Big Rat"],
        "load $rats x2": ["Big Rat 2", "Big Rat 3"],
        "party: cleric 3": ["Cleric"],
        "Mara": ["Mara"],
    }
    for line, names in lines.items():
        before = len(view.play.cast)
        assert (line, said(view, "add", newcomers=line)) and list(view.play.cast)[before:] == names, view.panel.spoken
    for line, words in {"2 wolfes x": "not a character", "load $nope": "not defined", "0 wolves": "1 to 200"}.items():
        assert words in said(view, "add", newcomers=line)
    states, view = view.play.cast.states, reloaded(notebook)
    assert view.play.cast.states == states and view.play.cast["Troll 3"].health == 20
    assert [view.play.step.fight.members[at].name for at in view.play.step.fight.sides[0]] == ["Kesh", "Cleric", "Mara"]
    click(view.panel, "add", newcomers="big")
    assert list(view.play.cast)[-1] == "Big 3"


@pytest.mark.parametrize("game", ["pf2e", "wod5", "v20"])
def test_more_of_those_who_are_there(notebook, game):
    view = screen(notebook, game, None, "next")
    click(view.panel, "add", newcomers="2 trolls")
    assert list(view.play.cast)[2:] == ["Troll 2", "Troll 3"]


@pytest.mark.parametrize("game", ["dnd5e", "pf2e"])
def test_a_roster_with_damage_is_given_just_the_bonus(tmp_path, game):
    file = tmp_path / "foes.csv"
    file.write_text("Name,AC,HP,Attack 1 damage,Damage type\nOgre,11,59,2d8+4,fire\nShrieker,5,13,N/A,\n")
    text = f'game {game}\npc A: hp 9, ac 9, attack +1 1\nnpc {{}}: load "{file}"{{}}\nfight'
    for typed in ", attack +6", ", attack bonus 6, count 2", ", attack +6 x2", ", attack +6 to hit, hp 5":
        scene = encounter(text.format("Ogre", typed))
        assert "attack +6 2d8+4 fire" in scene.cast.text and not scene.ignored
        assert "attack +6 2d8+4 fire" in scene.what_if(foes=3).cast.text
    with pytest.raises(WodmagicError, match="just the bonus"):
        encounter(text.format("Ogre", ""))
    with pytest.raises(WodmagicError, match="no damage column"):
        encounter(text.format("Shrieker", ", attack +6"))
