"""`weakens N`, as a game master meets it. A power's faces are the user's, the target's, and then the Rouse die."""

from fractions import Fraction
from pathlib import Path

import pytest

from tests.notebook.clicks import click, latest, press, refusal
from tests.notebook.conftest import notebook, terminal  # noqa: F401 (fixtures)
from wodmagic import WodmagicError, encounter

WITHER = "power Wither: rouse 1, roll intelligence+oblivion vs stamina+resolve, weakens 2"
MARA = "pc Mara: vampire, intelligence 2, oblivion 3, composure 2, resolve 2, health 5, attack 4, hunger 1"
BO = "pc Bo: strength 3, stamina 2, composure 2, resolve 1, brawl 2"
CAST = f"{MARA}\n  {WITHER}\n  power Sap: roll intelligence vs stamina, weakens 1\n{BO}"

WINS = "Mara Wither vs Bo dice 6 7 2 2 3 6 2 2 7"
LOSES = "Mara Wither vs Bo dice 6 2 2 2 3 6 6 2 7"
LIFT = "Bo strength+brawl diff 2"
UNDER = "Bo is under Wither until the scene ends: dice -2 on any."
WHOLE = "Strength 3 + Brawl 2 = 5 dice"
WEAKENED = "Strength 3 + Brawl 2 − Wither 2 = 3 dice"


@pytest.fixture
def table(notebook):  # noqa: F811
    notebook(f"%%cast\n{CAST}")
    return notebook


def lift(table):
    """The card of Bo's next roll."""
    return str(table(f"%roll {LIFT} seed 1"))


def with_power(words):
    return encounter(f"{MARA}\n  power Wither: {words}\n{BO}")


# Cards, odds and explorers


def test_a_win_weakens_the_target_and_both_cards_say_so(table):
    assert UNDER in str(table(f"%roll {WINS}"))
    card = str(table(f"%roll {LIFT} dice 6 6 2"))
    assert WEAKENED in card
    assert "Bo (PC · mortal · under Wither)" in card


def test_the_user_keeps_her_dice(table):
    table(f"%roll {WINS}")
    assert len(table("%roll Mara intelligence+oblivion").dice) == 5


@pytest.mark.parametrize("phrase", [LOSES, "Mara Wither vs Bo dice 6 2 2 2 3 6 2 2 7"], ids=["loss", "tie"])
def test_without_a_win_nobody_is_weakened(table, phrase):
    assert "under Wither" not in str(table(f"%roll {phrase}"))
    assert WHOLE in lift(table)


@pytest.mark.parametrize(
    ("amount", "pool"),
    [("1", "− Wither 1 = 4 dice"), ("oblivion", "− Wither 3 = 2 dice"), ("half oblivion", "− Wither 2 = 3 dice")],
)
def test_the_amount_is_a_number_or_a_trait_of_the_user(amount, pool):
    scene = with_power(f"roll intelligence vs stamina, weakens {amount}")
    scene.roll("Mara Wither vs Bo dice 6 6 2 2")
    assert f"Strength 3 + Brawl 2 {pool}" in str(scene.roll(LIFT))


def test_a_pool_keeps_one_die(table):
    table(f"%roll {WINS}")
    assert "Stamina 2 − Wither 2 = 1 die (never less than one)" in str(table("%roll Bo stamina"))


@pytest.mark.parametrize(("phrase", "dice"), [("frenzy diff 2", 3), ("remorse", 3), ("rouse", 1)])
def test_frenzy_loses_the_dice_and_checks_do_not(phrase, dice):
    scene = encounter(f"{MARA}\n  {WITHER}\n{BO}, vampire, humanity 6, stains 1")
    scene.roll(WINS)
    assert len(scene.roll(f"Bo {phrase}").dice) == dice


def test_odds_count_it_and_do_not_cause_it(table):
    assert table("%odds Mara Wither vs Bo").chance == Fraction(63817523, 100000000)
    assert table(f"%odds {LIFT}").chance == Fraction(13, 16)
    table(f"%roll {WINS}")
    assert table(f"%odds {LIFT}").chance == Fraction(1, 2)
    assert table("%odds Mara Wither vs Bo").chance == Fraction(57, 64)


def test_an_explorer_has_a_slider_for_it(table):
    table(f"%roll {WINS}")
    explorer = table(f"%explore {LIFT}")
    assert explorer.phrase == "Strength 3 + Brawl 2 - Wither 2 diff 2"
    assert explorer.result.chance == Fraction(1, 2)
    explorer.controls["Wither"].value = 1
    assert explorer.result.chance == Fraction(11, 16)


# Fights


def test_a_played_fight_counts_it_in_attacks():
    scene = encounter(f"{CAST}\nMara Wither vs Bo\nfight Mara vs Bo within 1")
    play = scene.play(dice=[6, 7, 2, 2, 3, 6, 2, 2, 7, 6, 6, 6, 2, 6, 2, 2])
    assert f"Bo:  [6✓] [2] [2]  {WEAKENED}" in str(play)
    assert play.cast["Bo"].health == 4


def test_a_played_fight_counts_it_in_dodges():
    cast = f"{MARA}, ranged\n  {WITHER}\n{BO}, dodge 6"
    assert "Dodge 6 − Wither 2 = 4 dice" in str(encounter(f"{cast}\n{WINS}\nfight Mara vs Bo within 1").play(seed=1))


def test_an_argument_counts_it():
    cast = f"{MARA}, argue 4\n  {WITHER}\n{BO}, argue 5"
    assert "Argue 5 − Wither 2 = 3 dice" in str(encounter(f"{cast}\n{WINS}\nargue Mara vs Bo within 1").play(seed=1))


def test_a_roll_between_two_rounds_counts_from_the_next(table):
    table("%%encounter\nseed 1\nparty\nfight Mara vs Bo within 3")
    screen = latest("EncounterView")
    assert WEAKENED not in press(screen, "Next round")
    table(f"%roll {WINS}")
    assert WEAKENED in press(screen, "Next round")


def victory(attack, steps="", trials=None):
    mara = "pc Mara: vampire, intelligence 2, oblivion 3, health 5, attack 4"
    bo = f"npc Bo: stamina 2, resolve 1, health 3, attack {attack}"
    wither = WITHER.replace("rouse 1, ", "")  # so that Hunger is the same in every fight
    scene = encounter(f"{mara}\n  {wither}\n{bo}\n{steps}\nBrawl: fight within 2", seed=1)
    return float(scene.forecast(trials=trials).steps["Brawl"]["victory"])


def test_a_forecast_counts_it_as_often_as_the_roll_wins():
    assert victory(5) == pytest.approx(0.024709, abs=1e-6)
    assert victory(3) == pytest.approx(0.095362, abs=1e-6)
    # The roll wins 63.8175% of the time: 0.638175 * 0.095362 + 0.361825 * 0.024709
    assert victory(5, "Mara Wither vs Bo") == pytest.approx(0.069798, abs=1e-6)
    assert victory(5, "Mara Wither vs Bo", trials=20000) == pytest.approx(0.069798, abs=0.006)


def test_a_forecast_forgets_it_in_a_new_scene():
    assert victory(5, "Mara Wither vs Bo\nnew scene") == pytest.approx(0.024709, abs=1e-6)


# Willpower


def test_a_cards_reroll_into_a_win_weakens(table):
    card = table(f"%roll {LOSES}").reroll([1, 2], dice=[8, 8])
    assert card.outcome == "win"
    assert UNDER in str(card)
    assert WEAKENED in lift(table)


def test_a_defenders_reroll_on_a_card_spares_him(table):
    card = table(f"%roll {WINS}").reroll([6, 7], dice=[8, 8])
    assert card.outcome == "failure"
    assert "under Wither" not in str(card)
    assert WHOLE in lift(table)


def test_a_defenders_reroll_leaves_an_earlier_win_alone(table):
    table(f"%roll {WINS}")
    assert table("%roll Mara Wither vs Bo dice 6 2 2 2 3 2 7").reroll([5], dice=[8]).outcome == "failure"
    assert WEAKENED in lift(table)


@pytest.mark.parametrize(
    ("step", "picks", "said", "pool"),
    [
        (LOSES, (1, 2), "Mara beats Bo by 1, with 3 successes to 2", WEAKENED),
        (WINS, (6, 7), "Bo beats Mara by 1, with 3 successes to 2", WHOLE),
    ],
    ids=["user", "defender"],
)
def test_a_steps_reroll_decides_the_next_step(table, step, picks, said, pool):
    table(f"%%encounter\nseed 5\nparty\n{step}\n{LIFT}")  # a screen's reroll takes no faces, so the seed gives them
    screen = latest("EncounterView")
    press(screen, "Next step")
    click(screen.panel, *(f"pick {position} 0" for position in picks))
    page = press(screen, "Spend Willpower")
    assert "Willpower rerolled 2 → 7, 2 → 8." in page
    assert said in page
    assert pool in press(screen, "Next step")


# The party


def test_a_saved_party_holds_the_word_and_its_target(table):
    table(f"%roll {WINS}")
    table("%cast save party.txt")
    lines = Path("party.txt").read_text(encoding="utf-8").splitlines()
    assert "  power Wither: rouse 1, weakens 2, roll intelligence+oblivion vs stamina+resolve" in lines
    assert f'{BO}, under "Wither: dice -2 on any"' in lines
    table(f"%%cast\n{CAST}")
    assert WHOLE in lift(table)
    table("%cast load party.txt")
    assert WEAKENED in lift(table)


def test_the_entry_can_be_typed():
    scene = encounter(f'{BO}, under "Sap: dice -1 on any; Wither: dice -2 on any"')
    assert "Strength 3 + Brawl 2 − Sap 1 − Wither 2 = 2 dice" in str(scene.roll(LIFT))


def test_undo_takes_it_back(table):
    table(f"%roll {WINS}")
    table("%cast").undo()
    assert WHOLE in lift(table)


def test_undo_of_a_defenders_reroll_brings_it_back(table):
    table(f"%roll {WINS}").reroll([6, 7], dice=[8, 8])
    table("%cast").undo()
    assert WEAKENED in lift(table)


def test_keep_gives_it_to_the_party(table):
    party = table("%cast")
    table(f"%%encounter\nparty\n{WINS}")
    screen = latest("EncounterView")
    press(screen, "Next step")
    assert "under" not in party.text
    press(screen, "Keep")
    assert 'under "Wither: dice -2 on any"' in party.text
    party.undo()
    assert "under" not in party.text


@pytest.mark.parametrize("button", ["New scene", "New night"])
def test_the_partys_buttons_end_it(table, button):
    table(f"%roll {WINS}")
    press(latest("PartyView"), button)
    assert WHOLE in lift(table)


def test_a_kept_new_scene_ends_it(table):
    party = table("%cast")
    table(f"%roll {WINS}")
    play = table(f"%%encounter\nparty\nnew scene\n{LIFT}").play(seed=1)
    assert WHOLE in str(play)
    play.keep()
    assert "under" not in party.text


def test_its_user_cannot_end_it(table):
    table(f"%roll {WINS}")
    table("%roll Mara ends Wither")
    assert WEAKENED in lift(table)


# Mistakes


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("rouse 1, weakens 2", "It needs a roll that the target can lose"),
        ("roll intelligence vs stamina, weakens 0", "`weakens` goes from 1 to 100, not 0."),
        ("roll intelligence vs stamina, weakens", "An amount should stand here"),
        ("roll intelligence vs stamina, weakens -2", "An amount should stand here"),
        ("roll intelligence vs stamina, weakens 2, weakens 1", "`weakens` is given twice."),
        ("roll intelligence vs stamina, weakens wits", "Wither uses `wits`, which is not on the sheet."),
        ("roll intelligence vs stamina, weakens oblivoin", "Did you mean `oblivion`?"),
    ],
)
def test_a_mistaken_line_is_refused(words, message):
    with pytest.raises(WodmagicError) as refused:
        with_power(words)
    assert message in str(refused.value)


@pytest.mark.parametrize(("trait", "ignored"), [("potence", ("Mara: Potence in Wither",)), ("occult", ())])
def test_a_discipline_or_skill_that_the_sheet_lacks_weakens_nobody(trait, ignored):
    scene = with_power(f"roll intelligence vs stamina, weakens {trait}")
    assert scene.ignored == ignored
    assert "under Wither" not in str(scene.roll("Mara Wither vs Bo dice 6 6 2 2"))
    assert WHOLE in str(scene.roll(LIFT))


@pytest.mark.parametrize("rest", ["dice 6 7 8 2 3 7", "diff 2 dice 6 7 8 2 3 7", "vs 3 dice 6 7 8 2 3 2 2 2 7"])
def test_with_no_target_the_card_asks_for_one(table, rest):
    card = str(table(f"%roll Mara Wither {rest}"))
    assert "With no target, nobody is put under Wither. Name one, as in `Mara Wither vs NAME`." in card
    assert WHOLE in lift(table)


def test_its_user_is_no_target(table):
    assert "Mara is on both sides." in refusal(table, "%roll Mara Wither vs Mara")


def test_used_twice_it_is_paid_twice_and_counts_once(table):
    table("%roll Mara Wither vs Bo dice 6 7 2 2 3 6 2 2 1")
    card = str(table("%roll Mara Wither vs Bo dice 6 7 2 2 3 2 1"))
    assert "Stamina 2 + Resolve 1 − Wither 2 = 1 die" in card
    assert "For Wither, Hunger rises to 3." in card
    assert WEAKENED in lift(table)


def test_the_latest_win_of_one_name_sets_the_amount():
    scene = encounter(f"{CAST}\npc Vik: vampire, wits 2\n  power Wither: roll wits vs stamina, weakens 1")
    scene.roll(WINS)
    scene.roll("Vik Wither vs Bo dice 6 6 2")
    assert "Strength 3 + Brawl 2 − Wither 1 = 4 dice" in str(scene.roll(LIFT))


def test_two_powers_add_up(table):
    table(f"%roll {WINS}")
    table("%roll Mara Sap vs Bo dice 6 6 2")
    assert "Strength 3 + Brawl 2 − Sap 1 − Wither 2 = 2 dice" in lift(table)
    assert 'under "Sap: dice -1 on any; Wither: dice -2 on any"' in table("%cast").text


HEX = """pc Al: vampire, wits 2, attack 3, health 4
  power Hex: roll wits vs wits, weakens {}
npc Bo: wits 1, attack 3, health 4"""


def test_a_card_says_why_a_win_left_nothing():
    card = encounter(HEX.format("occult")).roll("Al Hex vs Bo", dice=[8, 8, 2])
    assert "Hex comes to 0 on this sheet, so it leaves nothing on Bo." in str(card)


def test_a_forecast_leaves_out_only_its_use_within_the_fight():
    scene = encounter(f"{HEX.format(2)}\nAl Hex vs Bo\nfight")
    assert scene.ignored == ("Al: using Hex once a fight is under way",)
