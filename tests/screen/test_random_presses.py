"""Whatever is pressed, no die of a player's is rolled here and nothing of theirs is spent, unless that was asked for.

Here wodmagic rolls only even faces and the table only odd ones, so a face says where it came from.
"""

import random
import re

import pytest

from tests.notebook.clicks import buttons, click, latest, press
from wodmagic.engines.faces import Stream

CASTS = {
    "dnd5e": """pc Ash: hp 14, ac 12, slots 4, saves con +1, hit dice 2d6, legendary resistance 1
  reaction Shield: ac +5 for 1 round, slot 1
  reaction Dodge: halve
  action Ray: attack +5 1d8, then save con dc 12 1d4
pc Ilse: hp 16, ac 11, slots 3, saves con +2
  action Bless: gives attacks +1d4 saves +1d4, targets 2, slot 1, concentration
  action Cure: heal 1d8, slot 1
  action Blast: save dex dc 13 2d6 half, targets 2, recharge 5
npc Ghoul x2: hp 40, ac 11
  action Breath: save dex dc 13 2d6 half, targets 2, recharge 5
  action Claw: attack +6 1d6, then save con dc 11 poisoned, save ends""",
    "pf2e": """pc Ash: hp 16, ac 15, hero 1, wounded 2, attack +7 1d8
  reaction Block: block 3
pc Ilse: hp 18, ac 15, hero 2, attack +6 1d6
npc Imp x2: hp 40, ac 14
  action Burn: save reflex dc 17 1d6 basic, uses 1
  action Sting: attack +9 1d6, then persistent 1d4 fire""",
    "wod5": """pc Ash: vampire, health 7, willpower 5, hunger 1, attack 5, dodge 3, Potence 2 (Prowess), all out
pc Ilse: vampire, health 6, willpower 4, hunger 2, attack 4, dodge 4, all out
npc Guard x3: health 7, attack 5""",
    "v20": """pc Ash: vampire, strength 3, dexterity 3, stamina 2, wits 2, brawl 2, blood 9, mends
pc Ilse: vampire, strength 2, dexterity 3, stamina 3, wits 3, brawl 1, blood 9, mends
npc Thug x2: strength 4, dexterity 3, stamina 3, wits 2, brawl 3""",
}
PCS = (0, 1)
ROLLED_BY_ITS_WHO = {"DyingRoll", "Concentrated", "ShookOff", "Recharged", "Resisted", "Paid", "SpentHitDie"}
MOVES = {"Roll initiative", "Next turn", "End turn", "Next round", "End round", "To the end", "Next step", "Undo"}


def players_dice(told):
    """Read from the event, by the rules of each game."""
    event, kind = told.event, type(told.event).__name__
    if kind == "Bout":
        return [die for die in told.dice if (event.attacker if die.who == "actor" else event.target) in PCS]
    if kind == "Struck":
        return [die for die in told.dice if (event.target if die.who == "defender" else event.attacker) in PCS]
    if kind == "Harmed":
        return [die for die in told.dice if die.who != "damage" and event.target in PCS]
    if kind == "Ordered":
        return told.dice[: len(PCS)]
    roller = event.who if kind in ROLLED_BY_ITS_WHO else getattr(event, "actor", None)
    return told.dice if roller in PCS else []


def stores(state):
    if hasattr(state, "kit"):
        kit = state.kit
        return kit.slots, kit.hit_dice, kit.legendary_resistance, getattr(state.body, "hero", 0), state.stance.reacted
    return [state.rating(name) for name in ("hunger", "willpower", "blood")], getattr(state, "using", ())


def answer(view, rng, agrees):
    query = view.play.waiting.query
    if not query.dice:
        return press(view, rng.choice([*query.options, "No"]) if agrees else "No")
    sides = [int(each) for count, each in re.findall(r"(\d+)d(\d+)", query.dice) for _ in range(int(count))]
    faces = [rng.randrange(1, each, 2) for each in sides[: rng.choice([1, None, None])]]
    said = press(view, "Use these faces", faces=" ".join(map(str, faces)))
    assert 'role="alert"' not in view.panel.html, said
    return said


@pytest.mark.parametrize("agrees", [True, False])
@pytest.mark.parametrize("game", CASTS)
def test_the_dice_and_the_choices_are_the_players(notebook, monkeypatch, game, agrees):
    real = Stream.draw
    monkeypatch.setattr(Stream, "draw", lambda self, faces: min(faces[-1], (real(self, faces) + 1) // 2 * 2))
    rest = "\nfight\nshort rest" if game == "dnd5e" else "\nfight"
    notebook(f"%%encounter\ngame {game}\ntrials 1\nseed 5\n{CASTS[game]}{rest}")
    view, rng, seen = latest("EncounterView"), random.Random(f"{game} {agrees}"), 0
    play = view.play
    press(view, "Players play their own turns")
    at_first = [stores(play.cast.states[place]) for place in PCS]
    for _ in range(120):
        acts = buttons(view.panel)
        if play.step is None:
            play.restart(rng.randrange(1000))
            click(view.panel, "choose 0")
        elif play.waiting and rng.random() < 0.95:
            answer(view, rng, agrees)
        elif rng.random() < 0.1:
            click(view.panel, f"takes {rng.randrange(4)}", amount=str(rng.randint(1, 3)))
        elif agrees and rng.random() < 0.2 and (orders := [act for act in acts if re.fullmatch(r"order \d \d", act)]):
            click(view.panel, rng.choice(orders))
        else:
            click(view.panel, rng.choice([act for act, said in acts.items() if said in MOVES]))
        assert "Error:" not in view.panel.html
        theirs = [die for told in (play.moment.played.told if play.moment.played else ()) for die in players_dice(told)]
        assert all(face % 2 for die in theirs for face in (die.face, *die.was))
        assert agrees or [stores(play.cast.states[place]) for place in PCS] == at_first
        seen += len(theirs)
    assert seen > 5
