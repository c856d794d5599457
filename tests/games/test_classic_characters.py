"""Classic sheets, against chosen faces and against a plain loop that shares no code with the rules."""

import random
from functools import partial
from statistics import fmean

import pytest

from tests import oracle
from tests.fights.test_runners import disagreements
from tests.slow import few
from wodmagic import WodmagicError, encounter, odds
from wodmagic.party.party import typed_party

LUCIAN = """game v20
pc Lucian: vampire, strength 3, dexterity 4, stamina 3, wits 2, melee 3, potence 2, celerity 1, fortitude 1,
  willpower 2, blood 4/10, attack dexterity+melee, damage strength+2, lethal
npc Gunman: dexterity 2, wits 2, stamina 2, attack 5, damage 4, bullets, armor 1
Look: Gunman wits"""


def after(*phrases, text=LUCIAN):
    scene = encounter(text)
    for phrase in phrases:
        scene.roll(phrase)
    return scene


@pytest.mark.parametrize(("marked", "lost"), list(enumerate([0, 0, 1, 1, 2, 2, 5])))
def test_wounds_take_dice_from_tests_and_none_from_damage(marked, lost):
    scene = after(f"Lucian takes {marked}")
    assert scene.odds("Lucian dexterity+melee") == odds(f"classic {8 - lost}")
    assert scene.odds("Lucian damage") == scene.odds("Lucian strength+2 damage") == odds("classic 7 damage")
    assert scene.roll("Lucian diceless dexterity+melee").outcome == max(0, 5 - lost)


@pytest.mark.parametrize(
    ("who", "blows", "levels", "fate"),
    [
        ("Lucian", ["7"], (7, 0, 0), ""),
        ("Lucian", ["5", "4 lethal"], (3, 4, 0), ""),
        ("Lucian", ["7", "2 aggravated"], (5, 0, 2), ""),
        ("Lucian", ["15"], (0, 7, 0), "torpor"),
        ("Lucian", ["8 lethal", "1 aggravated"], (0, 7, 0), "destroyed"),
        ("Lucian", ["6 lethal", "2 aggravated"], (0, 6, 1), "destroyed"),
        ("Lucian", ["3 bullets"], (3, 0, 0), ""),
        ("Gunman", ["3 bullets"], (0, 3, 0), ""),
        ("Gunman", ["7 lethal"], (0, 7, 0), ""),
        ("Gunman", ["8 aggravated"], (0, 0, 7), "dead"),
    ],
)
def test_levels_past_the_seventh(who, blows, levels, fate):
    one = after(*(f"{who} takes {blow}" for blow in blows)).cast[who]
    assert (one.state[1:4], one.dead, one.torpor, one.destroyed) == (
        levels,
        bool(fate),
        fate == "torpor",
        fate == "destroyed",
    )
    assert one.standing == (sum(levels) < 7)


@pytest.mark.parametrize(
    ("phrase", "dice", "left"),
    [
        ("Lucian soaks 5 lethal", [6, 1, 10, 2], 4),
        ("Lucian soaks 5 aggravated", [6], 3),
        ("Lucian soaks 7 bullets", [1, 1, 1, 6], 4),
        ("Gunman soaks 4", [6, 6, 1], 5),
        ("Gunman soaks 4 bullets", [6], 4),
    ],
)
def test_soak(phrase, dice, left):
    scene = encounter(LUCIAN)
    scene.roll(phrase, dice=dice)
    assert scene.cast[phrase.split()[0]].health == left


def test_points_are_spent_and_regained():
    scene = after("Lucian spends 3 blood", "Lucian feeds 2", "Lucian wits+melee willpower")
    lucian = scene.cast["Lucian"]
    assert (lucian.blood, lucian.willpower) == (3, 1) and len(scene.roll("Lucian willpower").dice) == 2
    assert (
        scene.odds("Lucian extended wits willpower need 9 within 2").of("successes").mean
        < odds("extended classic 2 willpower need 9 within 2").of("successes").mean
    )
    scene.roll("Lucian extended wits willpower need 9 within 3")
    broke = scene.roll("Lucian wits willpower", dice=[2, 3])
    assert (lucian.willpower, broke.outcome) == (0, "failure") and "No Willpower is left" in repr(broke)
    with pytest.raises(WodmagicError, match="only 3 blood"):
        scene.roll("Lucian spends 4 blood")
    scene.roll("Lucian feeds 30")
    assert lucian.blood == 10


def test_a_clan_makes_a_vampire_who_mends():
    scene = after("Lucian takes 2", "Lucian takes 1 lethal", "Lucian mends", text=LUCIAN.replace("vampire", "Brujah"))
    assert (scene.cast["Lucian"].state[1:4], scene.cast["Lucian"].blood) == ((2, 0, 0), 3)
    with pytest.raises(WodmagicError, match="needs a vampire"):
        scene.roll("Gunman mends")


def test_wounds_that_leave_no_dice_fail_and_seven_levels_refuse():
    scene = after("Lucian takes 6")
    assert scene.odds("Lucian wits") == {"failure": 1}
    assert scene.roll("Lucian extended wits need 3").outcome == "out_of_time"
    scene.roll("Lucian takes 1")
    with pytest.raises(WodmagicError, match="cannot act"):
        scene.roll("Lucian wits")


def test_a_card_names_what_it_counted():
    assert "Dexterity 4 + Melee 3 + Celerity 1 − wounds 1 = 7 dice" in repr(
        after("Lucian takes 2").roll("Lucian dex+melee")
    )


@pytest.mark.parametrize(
    ("face", "order"),
    [(5, "Ana 12, Bo 11"), (4, "Ana 11, Bo 11"), (3, "Bo 11, Ana 10")],
    ids=["it overtakes", "it wins a tie", "it falls short"],
)
def test_initiative_adds_celerity(face, order):
    scene = encounter(
        """game v20
npc Bo: strength 1, dexterity 3, stamina 2, wits 3
pc Ana: vampire, strength 1, dexterity 2, stamina 2, wits 2, celerity 3
fight within 1"""
    )
    misses = [2] * 8
    assert f"Initiative: {order}\n" in repr(scene.play(dice=[face, 5, *misses]))


def test_every_pool_of_a_classic_scene_is_classic():
    scene = encounter(LUCIAN)
    assert scene.odds("7 diff 6") == odds("classic 7") and scene.odds("Lucian 2d6") == odds("2d6")
    assert scene.odds("Lucian dex vs Gunman wits") == odds("classic 5 vs 2")
    with pytest.raises(WodmagicError, match="classic World of Darkness character"):
        scene.roll("Lucian rouse")


def test_a_diceless_scene_says_what_it_rolls_and_stands_beside_dice():
    text = LUCIAN.replace("game v20", "game v20\ndiceless") + "\nA: Lucian dex+melee diff 8\nB: Lucian wits+melee+1"
    scene = encounter(f"{text}\nfight within 2", seed=1)
    forecast = scene.forecast()
    assert forecast.steps["A"] == {"win": 1} and forecast.steps["B"] == odds("classic 6")
    said = " ".join(repr(forecast).split())
    assert "with dice" in said and "rolled: Wits 2, Wits 2 + Melee 3 + 1 and Gunman's attack." in said
    assert scene.roll("Lucian dex+melee diff 8").successes == 3 and "does not cover" in repr(scene.roll("Gunman wits"))
    assert "Celerity's extra actions" in " ".join(scene.ignored)


def test_a_step_that_starts_with_diceless_is_still_a_step():
    assert encounter("pc Mara: wits 2\ndiceless 3+2").play().steps["diceless 3+2"] == 3


def test_a_party_reads_back_in_any_state():
    party, choose = typed_party(LUCIAN.rpartition("\n")[0]), random.Random(1)
    for _ in range(150):
        who = choose.choice(list(party.values()))
        controls = [each for each in who.member.game.narrator.controls(who.member, who.state) if callable(each.does)]
        controls = [each._replace(does=partial(each.does, 2)) if each.amount else each for each in controls]
        hurt = [lambda state: state.hurt(choose.randint(1, 3), "bashing")] * (who.name == "Lucian")
        party.cast.become(
            tuple(
                choose.choice([each.does for each in controls] + hurt)(state) if at == who.place and controls else state
                for at, state in enumerate(party.cast.states)
            )
        )
        assert [each.state for each in typed_party(party.text).values()] == [
            each.state.afresh() for each in party.values()
        ]


def fighter(choose):
    dots = {name: choose.randint(1, 4) for name in ("strength", "dexterity", "stamina", "wits", "brawl")}
    vampire = choose.random() < 0.6
    dots |= {name: choose.randint(0, 2) * vampire for name in ("celerity", "potence", "fortitude")}
    blow = choose.choice(["bashing", "lethal", "aggravated", "bullets"])
    return dots | {"armor": choose.randint(0, 1), "blood": choose.randint(1, 4)}, vampire, blow, choose.random() < 0.5


def line(side, number, one):
    dots, vampire, blow, mends = one
    words = [*(f"{name} {rating}" for name, rating in dots.items()), blow, *["vampire", *["mends"] * mends] * vampire]
    return f"{side} F{number}: {', '.join(words)}"


def plain_fight(cast, rounds, choose):
    """Whether the first two win, and whether the first ends dead or in torpor."""

    def hits(dice):
        return sum(choose.randint(1, 10) >= 6 for _ in range(dice))

    tracks, blood, gone = [[] for _ in cast], [one[0]["blood"] for one in cast], set()
    bases = [one[0]["dexterity"] + one[0]["celerity"] + one[0]["wits"] for one in cast]
    order = sorted(range(4), key=lambda at: (-bases[at] - choose.randint(1, 10), -bases[at]))
    for at in order * rounds:
        (dots, vampire, blow, mends), track = cast[at], tracks[at]
        foes = [foe for foe in ((2, 3) if at < 2 else (0, 1)) if len(tracks[foe]) < 7]
        if len(track) == 7 or not foes:
            continue
        if vampire and mends and blood[at] and (worst := [k for k in ("lethal", "bashing") if k in track]):
            blood[at] -= 1
            track.remove(worst[0])
        target = max(foes, key=lambda foe: (len(tracks[foe]), -foe))
        pool = dots["dexterity"] + dots["brawl"] + dots["celerity"] - [0, 0, 1, 1, 2, 2, 5][len(track)]
        net = sum((face >= 6) - (face == 1) for face in (choose.randint(1, 10) for _ in range(pool)))
        if net < 1:
            continue
        theirs, undead = cast[target][:2]
        kind = {"bullets": "bashing" if undead else "lethal"}.get(blow, blow)
        soak = (
            theirs["armor"]
            + theirs["fortitude"]
            + theirs["stamina"] * (kind == "bashing" or (undead and kind == "lethal"))
        )
        damage = max(0, hits(dots["strength"] + dots["potence"] + net - 1) - hits(soak))
        for _ in range(damage // 2 if undead and kind == "bashing" else damage):
            if len(tracks[target]) < 7:
                tracks[target].append(kind)
            elif "bashing" in tracks[target]:
                tracks[target][tracks[target].index("bashing")] = "aggravated" if kind == "aggravated" else "lethal"
            else:
                gone.add(target)
    return len(tracks[2]) == len(tracks[3]) == 7, 0 in gone


def generated(seed):
    choose = random.Random(seed)
    cast = [fighter(choose) for _ in range(4)]
    lines = [line("pc" if at < 2 else "npc", at, one) for at, one in enumerate(cast)]
    return cast, "\n".join(["game v20", *lines, "fight within 8"])


@pytest.mark.parametrize("seed", few(range(8), 2))
def test_fights_against_a_plain_loop(seed):
    (cast, text), choose = generated(seed), random.Random(seed)
    forecast = encounter(text, seed=1).forecast(trials=20_000)
    wins, deaths = zip(*(plain_fight(cast, 8, choose) for _ in range(2000)), strict=True)
    assert oracle.close(fmean(wins), forecast.steps["fight"]["victory"], 1800)
    assert oracle.close(fmean(deaths), forecast.dead["F0"], 1800)


@pytest.mark.parametrize("seed", few(range(3), 1))
def test_fights_play_as_they_are_simulated(seed):
    assert disagreements(generated(seed)[1].replace("game v20", "game v20" + "\ndiceless" * (seed == 0))) == []


def test_a_forecast_counts_marked_levels_and_play_shows_every_roll():
    scene = encounter(LUCIAN.replace("Look: Gunman wits", "Lucian takes 2\nfight within 1"), seed=1)
    forecast = scene.forecast()
    assert f"Lucian  Health: {float(forecast.health['Lucian'].mean):.1f} of 7" in repr(forecast)
    assert all(f"{row}:  [" in repr(scene.play()) for row in ("Attack", "Damage", "Soak"))


def test_a_duel_is_exact():
    scene = encounter(LUCIAN.replace("Look: Gunman wits", "fight"), seed=1)
    exact, sampled = scene.forecast(), scene.forecast(trials=20_000)
    assert exact.exact and oracle.close(sampled.dead["Gunman"], exact.dead["Gunman"], 20_000)
