"""Sheets as players write them, their powers, and the rest of a night."""

import json
from fractions import Fraction
from pathlib import Path

import pytest

from wodmagic import WodmagicError, encounter, odds, roll
from wodmagic.api.library import looked_up
from wodmagic.games.wod5.powers.known import known_powers
from wodmagic.games.wod5.powers.lines import PowerLines
from wodmagic.games.wod5.powers.power import WORDS
from wodmagic.games.wod5.sheet.names import HUNTING_POOLS
from wodmagic.games.wod5.sheet.stock import Stock
from wodmagic.notebook.commands.completion import encounter_words, phrase_words
from wodmagic.party.party import typed_party
from wodmagic.syntax.phrases.phrase import Scope, read_phrases
from wodmagic.syntax.phrases.spelling import spelled_rule

MARA = (
    "pc Mara: Brujah, Alleycat, Strength 4, Dexterity 3, Stamina 3, Charisma 3, Composure 2, Resolve 2, Hunger 2,\n"
    "  Intelligence 1, Brawl 4 (Grappling), Athletics 2, Persuasion 2, Humanity 7, Potence 3 (Lethal Body, Prowess),\n"
    "  Fortitude 2 (Resilience, Toughness, Unswayable Mind), Presence 2 (Awe)"
)
VIKTOR = (
    "pc Viktor: Ventrue, Charisma 4, Manipulation 3, Stamina 2, Persuasion 1, Hunger 1, Dominate 2 (Compel, Mesmerize)"
)
ASH = "pc Ash: Ahroun, Strength 4, Stamina 3, Willpower 3, Brawl 3, Rage 3"
HUNTERS = "pc Dana: Faithful, wits 1, willpower 3, desperation 2\npc Eli: Martial, wits 1, desperation 2"
FILES = Path(__file__).parent.parent / "scenes" / "files"


def after(text, *rolls):
    """Each roll is a phrase, with its dice in it."""
    night = encounter(text)
    for phrase in rolls:
        night.roll(phrase)
    return night


def flat(result):
    return " ".join(str(result).split())


# Sheets


@pytest.mark.parametrize(
    ("entries", "kind"),
    [
        *((entry, "vampire") for entry in ("banu haqim", "Thin-blood", "clan Baali", "Clan: Ventrue", "Scene Queen")),
        *((entry, "werewolf") for entry in ("Theurge", "Silver Fangs", "tribe Lost Ones", "auspice ahroun")),
        *(("Inquisitive", "hunter"), ("creed Zealous", "hunter"), ("mortal, Ventrue", "mortal")),
        *((entry, "vampire") for entry in ("hunger 2", "hunger 0", "bp 0", "generation 14", "9th gen", "gen 9")),
        *(("Thin-blood Alchemy 2", "mortal"), ("ghoul, hunger 1", "mortal"), ("Ahroun, generation 3", "werewolf")),
        *(("Faithful, blood potency 1", "hunter"), ("rage 2, generation 3", "mortal")),
    ],
)
def test_a_name_makes_the_kind(entries, kind):
    first = encounter(f"pc Al: {entries}, stamina 1")
    assert first.cast["Al"].state.kind == encounter(first.cast.text).cast["Al"].state.kind == kind


@pytest.mark.parametrize(
    "trait",
    "fire, danger, silver tongue, sword, martial arts, clan, clan status, brujah, surges, all out, hunts, uses, "
    "resonance, crinos, power, knife throwing".split(", "),
)
def test_a_released_trait_stays_a_trait(trait):
    night = encounter(f"pc Al: hunter, wits 1, {trait} 2")
    assert night.odds(f"Al wits+{trait} diff 2") == odds("3 diff 2") and night.ignored == ()
    assert night.odds(f"Al {trait} diff 2") == odds("2 diff 2") or trait == "power"


@pytest.mark.parametrize(
    "step",
    [
        "Power play: Al wits diff 2",
        "  Power play: Al wits diff 2",
        "Power up: rouse",
        "  Ritual of blood: extended 6 need 9",
        "  Edge along: wits 3 diff 2",
        "power 3 + Wits 2",
    ],
)
def test_a_released_step_that_starts_with_power_stays_a_step(step):
    assert len(encounter(f"pc Al: wits 3\n{step}").scene.steps) == 1


def test_a_pool_may_still_be_named_resonance():
    assert odds("Resonance 3 + Wits 2 diff 2") == odds("5 diff 2")


@pytest.mark.parametrize(
    ("entries", "attack", "weapon", "grip"),
    [
        ("strength 3, brawl 2", 5, 0, "unarmed"),
        ("strength 3, melee 1, club", 4, 2, "melee"),
        ("dexterity 2, melee 1, sword, weapon 1", 3, 1, "melee"),
        ("composure 2, firearms 3, shotgun", 5, 4, "ranged"),
        ("composure 2, pistol, attack 7", 7, 3, "ranged"),
        ("physical 6, knife", 6, 2, "melee"),
    ],
)
def test_weapons_stand_for_entries(entries, attack, weapon, grip):
    sheet = encounter(f"pc Al: {entries}").cast["Al"].member.sheet
    assert (sheet.number("attack"), sheet.number("weapon"), sheet.grip) == (attack, weapon, grip)


def test_strength_alone_makes_no_fight():
    assert not encounter(f"{MARA}\nnpc Bo: strength 2, stamina 2").scene.steps
    assert encounter(f"{MARA}\nnpc Thug x2").scene.steps[0].fight


def test_a_party_needs_no_pc():
    party = typed_party("Mara: Brujah, wits 2, potence 2,\npower Prowess\nKit: Gangrel, wits 3,\nnpc Thug\nBo: wits: 3")
    assert [(name, each.member.pc) for name, each in party.items()] == [("Mara", 1), ("Kit", 1), ("Thug", 0), ("Bo", 1)]
    assert party["Mara"].member.sheet.powers.named("prowess")
    assert typed_party("npc Werewolf\nAsh: werewolf, rage 2")["Ash"].rage == 2
    for line in "Hunt: Mara wits", "Sneak: 5 diff 3", "Clan: Brujah":
        with pytest.raises(WodmagicError, match="Steps belong"):
            typed_party(f"Mara: wits 2\n{line}")


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("power Hide: rowse 1", "Line 2: `rowse` is not a word.*`rouse`"),
        ("power Hide: dice +1", "Line 2: Say which pools"),
        ("power Hide: dice +1 on intimdation", "Line 2: Hide uses `intimdation`.*`intimidation`"),
        ("power Hide: resists strength", "not on the sheet. Add it"),
        ("power Hide: damage +hunger", "changes in play"),
        ("power Hide: resist 2", "Did you mean `resists`"),
        ("power Hide: dice +1 on dexterity+stealth", "with spaces"),
        ("power Hide rouse 1", "colon"),
        ("power Hide: rouse 1, rage 1", "not both"),
        ("power Hide: resists 1, resists 2", "twice"),
        ("power Awe, Daunt", "one power"),
        ("power Awe\n  power awe", "Line 3.*earlier power"),
        ("pc Bo: sword, axe", "one weapon"),
        ("pc Bo: Brujah, Ahroun", "`vampire` and `werewolf`"),
        ("pc Bo: brawl 1 (Kicks", "Close this bracket"),
        ('pc Bo: vampire, using "Prowess"', "no power of this sheet"),
        ("pc Bo: vampire, fights in crinos", "Only a werewolf"),
    ],
)
@pytest.mark.parametrize("indent", ["", "  "])
def test_a_bad_line_is_refused(line, words, indent):
    with pytest.raises(WodmagicError, match=words):
        encounter(f"pc Al: vampire, wits 2\n{indent}{line}")


@pytest.mark.parametrize(
    ("entries", "noted"),
    [
        ("vampire, potence 1 (Prowess)", "Prowess needs Potence 2"),
        ("vampire, potence 2 (Prowes)", "Prowes"),
        ("potence 2 (Prowess)", "Prowess"),
        ("vampire, savings 2 (Trust fund)", "Trust fund"),
        ("vampire, dominate 2", "Dominate 2"),
        ("Ahroun, fights in crinos", "bite"),
        ("sword 3", "sword 3"),
        ("kevlar 2", "kevlar 2"),
        ("potence 1 (Lethal Body)", "being a vampire"),
        ("vampire\n  power Veil: dice +obfuscate on stealth", "Obfuscate in Veil"),
        ("surges", "surges"),
    ],
)
def test_what_is_not_counted_is_named(entries, noted):
    (only,) = encounter(f"pc Al: health 5, attack 5, {entries}\nnpc Bo: health 5, attack 5").ignored
    assert noted in only


def test_a_fight_names_a_skill_that_lacks_its_attribute():
    text = "pc Al: vampire, strength 2, stamina 1, melee 3\n  power Claws: dice +2 on brawl\nnpc Thug"
    assert encounter(text).ignored == ("Al: Melee 3",)


@pytest.mark.parametrize(
    ("typed", "plain"),
    [
        (
            "Brujah, Potence ●●○○○ [Prowess], wits•••, 12th generation",
            "Brujah, potence 2 (Prowess), wits 3, generation 12",
        ),
        ("ghoul, Generation 9th, all-out", "mortal, generation 9, all out"),
        ("Ahroun\n  Gift Claws: 1 rage check, +2 damage unarmed", "Ahroun\n  power Claws: rage 1, damage +2 unarmed"),
        ("Faithful\n  Edge Sense: free, +2 dice on awareness", "Faithful\n  power Sense: dice +2 on awareness"),
    ],
)
def test_a_sheet_as_players_write_it(typed, plain):
    assert typed_party(f"Al: {typed}").text == typed_party(f"pc Al: {plain}").text


def test_every_known_power_reads_back():
    lines = PowerLines()
    assert sum(not power.form for power in known_powers()) == 237
    for words in (", ".join(WORDS.spelled(power)) for power in known_powers() if power.level):
        power = lines.read(f"power Own: {words}", ())
        assert lines.spell(power) == f"power Own: {words}"


# Powers


@pytest.mark.parametrize(
    ("phrase", "size"),
    [
        ("charisma+persuasion", 7),
        ("strength+athletics", 9),
        ("strength+brawl", 8),
        ("strength+brawl specialty", 9),
        ("attack", 8),
        ("resolve+composure", 4),
        ("resolve+composure resisting", 6),
        ("charisma+persuasion with help from Viktor and Ash", 8),
        ("charisma+persuasion with help from the party", 8),
        ("hunts +1", 9),
        ("hunts charisma+persuasion", 7),
    ],
)
def test_bonuses_count_where_they_fit(phrase, size):
    night = after(f"{MARA}\n{VIKTOR}\n{ASH}", "Mara uses Prowess dice 9")
    assert night.odds(f"Mara {phrase} diff 3") == odds(f"{size} hunger 2 diff 3")
    written = read_phrases(f"Mara {phrase} diff 3", Scope().add(night.cast.values()))[0].rule().without_sheet()
    assert odds(spelled_rule(written)) == odds(f"{size} hunger 2 diff 3")


def test_a_card_names_each_bonus_and_each_helper_who_is_none():
    card = encounter(f"{MARA}\n{VIKTOR}\n{ASH}").roll("Mara charisma+persuasion diff 2 with help from Viktor & Ash")
    assert "Charisma 3 + Persuasion 2 + Awe 2 + Viktor's help 1 = 8 dice" in flat(card)
    assert card.ignored == ("help from Ash",)


def test_a_power_is_paid_for_once_and_lasts_for_the_scene():
    night = after(MARA, "Mara uses Toughness dice 1", "Mara takes 7")
    assert night.roll("Mara activates Toughness").dice == ()
    assert (night.cast["Mara"].hunger, night.cast["Mara"].health) == (3, 5)
    for ending in "new scene", "new night", "Mara ends Toughness", "Mara wakes":
        play = encounter(f"{MARA}\nMara Toughness\n{ending}\nMara takes 7").play(seed=1)
        assert play.cast["Mara"].health == 4, ending


def test_resisting_never_takes_the_last_point():
    assert after(f'{MARA}, using "Toughness"', "Mara takes 2", "Mara takes 2 aggravated").cast["Mara"].health == 5


@pytest.mark.parametrize(("potency", "chance"), [(2, Fraction(1, 2)), (3, Fraction(3, 4))])
def test_blood_potency_rerolls_the_checks_of_low_powers(potency, chance):
    assert encounter(f"{MARA}, blood potency {potency}").odds("Mara uses Prowess").chance == chance


@pytest.mark.parametrize(
    ("text", "phrase", "words"),
    [
        (MARA.replace("Hunger 2", "Hunger 5"), "Mara uses Prowess", "Hunger 5"),
        (VIKTOR.replace("Hunger 1", "Hunger 5"), "Viktor Mesmerize diff 2", "Hunger 5"),
        (ASH.replace("Rage 3", "Rage 0"), "Ash shifts to crinos", "Rage 0"),
        (MARA, "Mara shifts to crinos", "werewolf"),
        (MARA, "Mara uses Prowes", "Did you mean `Prowess`"),
        (MARA, "Mara uses Prowess and Toughness", "one power at a time"),
        (MARA, "Mara strength+brawl (Grappling) diff 2", "write `specialty`"),
        (MARA, "Mara strength+brawl grappling diff 2", "write `specialty`"),
        (VIKTOR, "Viktor Compel vs Bystander", "`npc Bystander`"),
        (MARA, "Mara hunts 3", "diff 3"),
        (MARA, "Mara spends 5 willpower", "only 4"),
        (MARA, "Mara gains 1 rage", "werewolf"),
        (MARA, "Mara gains 1", "Say what"),
        (MARA, "Mara takes 1 fire willpower", "together"),
        (f"{MARA}, final death", "Mara heals 1 aggravated", "Final Death"),
        (VIKTOR, "Viktor hunts diff 2", "no predator type"),
        (f"{VIKTOR}, Blood Leech", "Viktor hunts diff 2", "no hunting pool"),
        (f"{VIKTOR}\n{ASH}", "Viktor Compel Ash", "Compel vs Ash"),
        (f"{VIKTOR}\n{ASH}", "Viktor Compel vs Ash", "Ash has no intelligence"),
        (f"{ASH}, superficial damage 2", "Ash mend", "form that regenerates"),
    ],
)
def test_refusals(text, phrase, words):
    with pytest.raises(WodmagicError, match=words):
        encounter(text).roll(phrase)


@pytest.mark.parametrize(
    ("phrase", "same"),
    [
        ("Compel vs Mara", "6 hunger 1 vs 5 hunger 2"),
        ("uses Compel +1 vs Mara -1", "7 hunger 1 vs 4 hunger 2"),
        ("Compel vs Mara charisma", "6 hunger 1 vs 5 hunger 2"),
        ("Mesmerize vs Thug", "5 hunger 1 vs 2"),
        ("uses Mesmerize on Thug", "5 hunger 1 vs 2"),
        ("Compel hunger 3 vs Mara willpower failures", "6 hunger 3 vs 5 hunger 2 willpower failures"),
        ("Compel hunger 1..3 diff 2", "6 hunger 1..3 diff 2"),
        ("Mesmerize vs 4", "5 hunger 1 vs 4"),
    ],
)
def test_a_powers_roll(phrase, same):
    assert encounter(f"{MARA}\n{VIKTOR}\nnpc Thug").odds(f"Viktor {phrase}") == odds(same)


def test_a_powers_roll_pays_each_time_and_last():
    night = after(VIKTOR, "Viktor Mesmerize vs 1 dice 9 9 9 9 9 2 1", "Viktor Mesmerize diff 1 dice 9 9 9 9 9 1")
    assert night.cast["Viktor"].hunger == 3
    assert encounter(f"{VIKTOR}\nViktor Mesmerize vs 3\nViktor Mesmerize diff 2").forecast().hunger["Viktor"].mean == 2


@pytest.mark.parametrize(
    ("marks", "left"), [((3, 5), (6, 1, 5)), ((0, 9), (6, 0, 5)), ((2, 8), (6, 1, 5)), ((0, 10), (6, 0, 6))]
)
def test_marks_that_no_longer_fit_are_dropped(marks, left):
    text = f'{ASH}, using "Crinos", superficial damage {marks[0]}, aggravated damage {marks[1]}\nnew scene'
    assert encounter(text).play(seed=1).cast["Ash"].state.health == left


def test_a_werewolf_is_in_one_form_at_a_time():
    night = after(ASH, "Ash shifts to crinos dice 1 9", "Ash shifts to glabro dice 9")
    assert (night.cast["Ash"].rage, night.cast["Ash"].health) == (2, 6)
    assert night.odds("Ash strength+brawl diff 3") == odds("9 rage 2 diff 3")
    night.roll("Ash shifts back")
    assert night.cast["Ash"].state.using == ()


def test_a_lost_frenzy_is_crinos_at_rage_5():
    ash = after(ASH, "Ash frenzy diff 3 dice 9 9 1").cast["Ash"]
    assert (ash.rage, ash.health) == (5, 10)
    assert after(ASH, "Ash frenzy diff 2 dice 9 9 1").cast["Ash"].rage == 3


def test_a_saved_party_keeps_all_of_it():
    party = typed_party(f"{MARA}\n  power Iron Hide: rouse 1, health +2\n{ASH}\n{HUNTERS}\n{VIKTOR}")
    night = encounter(party.text)
    for phrase in (
        "Mara uses Iron Hide",
        "Mara takes 18",
        "Ash shifts to crinos",
        "Dana gains 2 danger",
        "Viktor takes 6 fire",
    ):
        night.roll(phrase)
    party.cast.states = night.cast.states
    assert typed_party(party.text).cast.states == night.cast.states and night.cast["Viktor"].destroyed


# The rest of a night


@pytest.mark.parametrize(
    ("text", "phrase", "health"),
    [
        (MARA, "Mara takes 3 sunlight", (8, 0, 3)),
        (MARA, "Mara takes 3 silver", (8, 2, 0)),
        (ASH, "Ash takes 3 silver", (6, 0, 3)),
        (ASH, "Ash takes 3 fire", (6, 0, 3)),
        (ASH, "Ash takes 3 sunlight", (6, 0, 0)),
    ],
)
def test_what_damage_is_made_of(text, phrase, health):
    assert after(text, phrase).cast.states[0].health == health


def test_fire_finds_a_vampire_in_torpor():
    scene = f"{MARA}\nMara takes 8 fire"
    assert encounter(scene).forecast().torpor["Mara"] == 1
    assert encounter(f"{scene}\nMara takes 1 sunlight").forecast().destroyed["Mara"] == 1


@pytest.mark.parametrize(
    ("potency", "phrase", "hunger"),
    [
        *((0, "on human", 3), (3, "on a human", 3), (0, "3 on human", 2), (0, "on human 3", 2), (1, "on bag", 4)),
        *(
            (2, "on animal", 5),
            (2, "on animals 3", 4),
            (3, "4 on a blood bag", 5),
            (0, "5 kill", 0),
            (0, "on 2 bags", 3),
        ),
    ],
)
def test_feeding(potency, phrase, hunger):
    assert (
        after(f"pc Al: vampire, hunger 5, blood potency {potency}", f"Al drinks {phrase}").cast["Al"].hunger == hunger
    )


@pytest.mark.parametrize(("ground", "difficulty"), [("slum", 2), ("downtown", 4), ("in the wealthy", 6)])
def test_hunting_grounds(ground, difficulty):
    assert encounter(MARA).odds(f"Mara hunts {ground}") == odds(f"8 hunger 2 diff {difficulty}")


def test_an_option_after_hunts_is_no_pool():
    assert encounter(MARA).odds("Mara hunts downtown willpower") == odds("8 hunger 2 diff 4 willpower")


def test_every_predator_but_one_has_a_pool():
    attributes = "strength 2, dexterity 2, charisma 2, manipulation 2, composure 2, intelligence 2, resolve 2"
    for predator in HUNTING_POOLS.keys() - {"Blood Leech"}:
        assert encounter(f"pc Al: {predator}, {attributes}").odds("Al hunts diff 1") == odds("2 diff 1")


def test_cards_offer_what_follows():
    won = encounter(MARA).roll("Mara hunts slum", dice=[9] * 8)
    assert won.telling.follow_ups(won.path) == ["Mara feeds on human", "resonance"]
    assert "`compulsion`" in str(roll("1 hunger 1 diff 1", dice=[1]))


def test_resonance():
    chances = odds("resonance")
    assert (chances["fleeting_melancholy"], chances["acute_sanguine"]) == (Fraction(9, 100), Fraction(8, 1000))
    assert roll("resonance", dice=[9, 8, 7]).outcome == "intense_choleric"


def test_tracks_move():
    mara = after(MARA, "Mara spends willpower", "Mara gains 2 stains", "Mara loses a stain", "Mara loses 1 humanity")
    assert (mara.cast["Mara"].willpower, mara.cast["Mara"].stains, mara.cast["Mara"].humanity) == (3, 1, 6)
    assert after(ASH, "Ash gains 9 rage", "Ash loses 1 rage").cast["Ash"].rage == 4


def test_danger_is_the_whole_partys():
    night = after(HUNTERS, "Dana wits diff 1 dice 9 1 1", "Eli wits diff 1 dice 9 1 5", "Eli wits diff 3 dice 9 1 1")
    assert night.cast["Dana"].danger == night.cast["Eli"].danger == 3
    for phrase, level in ("Dana gains 9 danger", 5), ("Eli loses 4 danger", 1), ("Dana loses 3 danger", 0):
        night.roll(phrase)
        assert night.cast["Eli"].danger == level
    assert night.odds("Dana wits diff 1 without desperation") == odds("1 diff 1")


def test_a_reroll_that_overreaches_raises_danger():
    night = encounter(HUNTERS)
    assert night.roll("Dana wits diff 1", dice=[2, 1, 1]).reroll([0], dice=[9]).outcome == "overreach"
    assert (night.cast["Dana"].danger, night.cast["Dana"].willpower) == (2, 2)


# Stock characters, files and completion


@pytest.mark.parametrize("name", Stock().names())
def test_every_stock_character_fights(name):
    scene = encounter(f"{MARA}\nnpc {name} x2\nfight within 2")
    decisive = [name for each in scene.cast.values() for name in each.member.game.adviser.decisive(each.member)]
    assert scene.play(seed=1).steps["fight"]
    assert all(any(name in each for name in ("Crinos", *decisive)) for each in scene.ignored)


def test_only_a_bare_name_or_like_finds_a_stock_character():
    cast = encounter("npc Thug: wits 2\nnpc Bob\nnpc Vic: like neonate, potence 3, pistol").cast
    assert cast["Thug"].health is None and cast["Bob"].health is None
    assert "potence 3 (Lethal Body, Prowess)" in cast.text and cast["Vic"].member.sheet.grip == "ranged"


def test_looking_up_asks_every_game():
    assert all(words in repr(looked_up("thug")) for words in ("hp 32", "physical 4"))
    assert "hp 32" not in repr(looked_up("wod5 thug")) and "Torchbearer" in repr(looked_up("hunters"))


def test_a_progeny_file_brings_its_powers():
    night = encounter(f'pc Kit: load "{FILES / "kit-progeny.json"}"')
    assert night.cast["Kit"].health == 7 and not night.ignored
    assert night.cast["Kit"].member.sheet.powers.named("Sense the Beast").roll.opposed
    assert night.odds("Kit hunts diff 2") == odds("4 hunger 1 diff 2")
    assert night.roll("Kit uses Feral Weapons", dice=[1]) and night.cast["Kit"].hunger == 2


def test_a_foundry_file_brings_its_gifts_and_its_form(tmp_path):
    pool = {"a": {"path": "attributes.charisma"}, "b": {"path": "renown.glory"}}
    system = {"attributes": {"charisma": {"value": 3}}, "renown": {"glory": {"value": 2}}, "rage": {"value": 2}}
    system |= {"health": {"max": 5, "superficial": 1}, "activeForm": "crinos", "crinosHealth": {"superficial": 4}}
    items = [
        {"type": "gift", "name": "• Staredown, mk. 2", "system": {"cost": 1, "level": 2, "dicepool": pool}},
        {"type": "gift", "name": "Catfeet", "system": {"cost": None, "dicepool": {}}},
        {"type": "tribe", "name": "Red Talons"},
    ]
    (tmp_path / "ash.json").write_text(
        json.dumps({"name": "Ash", "type": "werewolf", "system": system, "items": items})
    )
    night = encounter(f'pc load "{tmp_path / "ash.json"}"')
    assert night.cast["Ash"].state.health == (9, 5, 0) and night.ignored == ("Ash: Catfeet",)
    assert "Red Talons" in night.cast.text
    night.roll("Ash Staredown mk 2 diff 1", dice=[9, 9, 9, 9, 9, 1])
    assert night.cast["Ash"].rage == 1


@pytest.mark.parametrize(
    ("typed", "word"),
    [
        ("pc Mara: Bru", "Brujah"),
        ("%%cast\nMara: pote", "potence"),
        ("pc Mara: potence 2 (Prowess, Lethal B", "Body"),
        ("pc Mara: wits 2\n  power Dread", "Dread Gaze"),
        ("pc Mara: wits 2\n  power Hide: res", "resists"),
        ("pc Mara: potence 2 (Prowess)\nMara uses Pr", "Prowess"),
        ("pc Mara: wits 2\nfight ho", "holding back"),
        ("npc Inq", "Inquisitor"),
    ],
)
def test_completion(typed, word):
    assert word in encounter_words(typed, typed)


def test_a_phrase_completes_powers_and_hunts():
    deeds = encounter(MARA).cast["Mara"].member.sheet.deeds()
    assert "hunts" in phrase_words("Mara hu", {"Mara": deeds})
