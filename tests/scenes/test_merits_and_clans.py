"""Merits, flaws, banes and compulsions: what a sheet keeps, and what `with` does to a pool."""

import pytest

from wodmagic import WodmagicError, encounter, odds
from wodmagic.games.wod5.sheet.clans import CLANS_BY_NAME
from wodmagic.games.wod5.sheet.merits import common_merits
from wodmagic.party.merging import line_of, member_of
from wodmagic.syntax.phrases.phrase import Scope, read_phrases
from wodmagic.syntax.phrases.spelling import spelled_rule

TRAITS = (
    "strength 2, charisma 3, wits 3, stamina 4, composure 2, resolve 3, persuasion 2, firearms 1, technology 1, "
    "larceny 1 (Locks), humanity 6, hunger 1, dominate 1 (Compel), manipulation 2"
)


def scene(entries):
    return encounter(f"pc Kit: {TRAITS}, {entries}\nnpc Guard: social 4, Ugly")


def member(entries):
    return member_of("game wod5", f"pc Kit: {entries}")


@pytest.mark.parametrize(
    ("entries", "phrase", "plain"),
    [
        ("Beautiful", "charisma+persuasion diff 3", "5 hunger 1 diff 3"),
        ("Beautiful", "charisma+persuasion diff 3 with Beautiful", "6 hunger 1 diff 3"),
        ("Beautiful 2", "wits+persuasion with beautiful diff 3", "6 hunger 1 diff 3"),
        ("Stunning, Addiction", "charisma+persuasion with Stunning and Addiction diff 3", "6 hunger 1 diff 3"),
        ("Ugly, Hopeless Addiction", "charisma+persuasion with Ugly, Hopeless Addiction, diff 2", "2 hunger 1 diff 2"),
        ("Nosferatu", "charisma+persuasion diff 2 with Repulsive", "3 hunger 1 diff 2"),
        ("Nosferatu, Repulsive", "charisma+persuasion diff 2 with Repulsive", "3 hunger 1 diff 2"),
        ("Nosferatu", "wits+craft diff 1 with bane", "1 hunger 1 diff 1"),
        ("Toreador", "Compel with bane diff 2", "2 hunger 1 diff 2"),
        ("Toreador", "Compel diff 2 with resonance", "5 hunger 1 diff 2"),
        ("The Ministry, blood potency 3", "charisma+persuasion diff 2 with Abhors the Light", "2 hunger 1 diff 2"),
        ("Malkavian, blood potency 0", "charisma+persuasion diff 2 with bane", "5 hunger 1 diff 2"),
        ("Gangrel, compulsion Feral Impulses", "charisma+persuasion diff 2 with compulsion", "2 hunger 1 diff 2"),
        ("Gangrel, compulsion Harm", "charisma+persuasion diff 2 with compulsion", "3 hunger 1 diff 2"),
        ("Brujah, compulsion Rebellion", "charisma+persuasion diff 2", "5 hunger 1 diff 2"),
        ("Addiction", "wits+larceny with Locks and Addiction diff 2", "4 hunger 1 diff 2"),
        ("Addiction", "wits+larceny with specialty with Addiction diff 2", "4 hunger 1 diff 2"),
        ("Beautiful", "charisma+persuasion with Beautiful vs Guard social with Ugly", "6 hunger 1 vs 3"),
        ("xp 1\n  merit Famous Face: dice +2 on social", "charisma with Famous Face diff 2", "5 hunger 1 diff 2"),
        ("flaw Limp 1: dice -1 on physical", "strength with Limp diff 1", "1 hunger 1 diff 1"),
        ("Beautiful", "extended charisma with Beautiful need 5 within 2", "extended 4 hunger 1 need 5 within 2"),
        ("Brujah", "frenzy fury diff 3", "frenzy willpower 3 humanity 6 diff 3"),
        ("Brujah", "hunger frenzy diff 3", "frenzy willpower 5 humanity 6 diff 3"),
        ("Brujah, blood potency 9, superficial willpower 2", "frenzy fury diff 1", "1 diff 1"),
        ("Siren, Beautiful", "hunts charisma+persuasion downtown with Beautiful", "6 hunger 1 diff 4"),
        ("Siren", "hunts wits+larceny in the slum", "4 hunger 1 diff 2"),
        ("Ventrue", "frenzy fury diff 3", "frenzy willpower 5 humanity 6 diff 3"),
        ("Addiction", "frenzy terror diff 3 with Addiction", "frenzy willpower 4 humanity 6 diff 3"),
    ],
)
def test_a_pool_has_the_dice_of_what_it_is_made_with(entries, phrase, plain):
    found = scene(entries).odds(f"Kit {phrase}")
    assert found.chance == odds(plain).chance
    assert not found.ignored


@pytest.mark.parametrize(
    ("entries", "phrase", "said"),
    [
        ("Beautiful", "strength with Beautiful", "is for social pools"),
        ("Beautiful", "composure+firearms with Beautiful", "is for social pools"),
        ("Beautiful", "charisma with Beautiful and Beautiful", "twice"),
        ("Beautiful", "charisma with Beautifull", "Did you mean"),
        ("Beautiful", "charisma diff 2 Beautiful", "put `with` before it"),
        ("Toreador", "charisma with bane", "is for Discipline pools"),
        ("Toreador", "charisma with Stunning", "does not have Stunning"),
        ("Brujah", "charisma with bane", "Violent Temper"),
        ("Caitiff", "charisma with bane", "no clan with a bane"),
        ("Resources 2", "charisma with Resources", "changes no dice"),
        ("xp 2", "spends 3 xp", "only 2 XP"),
        ("Beautiful", "charisma+persuasion with Locks", "Locks is a specialty of Larceny"),
        ("Beautiful", "charisma+persuasion with Beautiful and Locks", "Locks is a specialty of Larceny"),
        ("Beautiful", "charisma+persuasion+Beautiful diff 3", "Kit charisma.persuasion with Beautiful diff 3"),
        ("Siren", "hunts slum charisma+persuasion downtown", "has one already"),
        ("Brujah", "wits+larceny vs Guard", "vs Guard social"),
        ("Brujah", "wits+larceny vs Guard with Locks", "goes before `vs`"),
        ("Brujah", "attacks Guard", "vs Guard dodge"),
    ],
)
def test_what_cannot_count_is_refused(entries, phrase, said):
    with pytest.raises(WodmagicError, match=said):
        scene(entries).roll(f"Kit {phrase}")


@pytest.mark.parametrize("clan", CLANS_BY_NAME.values(), ids=CLANS_BY_NAME)
def test_a_clans_compulsion_is_named_and_stays_until_it_is_ended(clan):
    coterie = scene(clan.name)
    kit = coterie.cast["Kit"]
    assert clan.compulsion in str(coterie.roll("Kit compulsion", dice=[10]))
    assert kit.state.rested().compulsion == clan.compulsion
    assert member_of("game wod5", line_of(kit.member, kit.state)).start == kit.state
    coterie.roll(f"Kit ends {clan.compulsion}")
    assert not kit.state.compulsion


@pytest.mark.parametrize(
    ("clan", "phrase", "said"),
    [
        ("Ventrue", "feeds on human", "costs 2 Willpower"),
        ("Banu Haqim", "feeds 1", "difficulty 4"),
        ("Hecata", "feeds 1", "Painful Kiss"),
        ("Gangrel", "frenzy diff 3", "2 animal features"),
        ("Lasombra", "wits+technology", "Distorted Image"),
        ("Ravnos", "wakes", "Doomed"),
        ("Tzimisce", "wakes", "Grounded"),
        ("Brujah", "frenzy diff 3", "add `fury`"),
    ],
)
def test_a_bane_is_recalled_when_it_matters(clan, phrase, said):
    assert said in str(scene(clan).roll(f"Kit {phrase}", seed=1))
    assert said not in str(scene("Tremere").roll(f"Kit {phrase}", seed=1))


@pytest.mark.parametrize(("clan", "sort", "marked"), [("Ministry", "sunlight", 3), ("Ministry", "fire", 1)])
def test_sunlight_deals_more_to_the_ministry(clan, sort, marked):
    coterie = scene(clan)
    coterie.roll(f"Kit takes 1 {sort}")
    assert coterie.cast["Kit"].state.health.aggravated == marked


def test_those_of_the_party_who_lack_a_merit_roll_without_it():
    coterie = encounter("pc Al: charisma 2, Beautiful\npc Bo: charisma 2")
    assert [len(each.dice) for each in coterie.roll("party charisma with Beautiful diff 1", seed=1)] == [3, 2]


@pytest.mark.parametrize("names", ["bane", "resonance and compulsion", "Lucky and Famous Face"])
def test_an_explorers_line_reads_back(names):
    coterie = scene("Toreador, merit Lucky: dice +1 on any, merit Famous Face: dice +2 on any")
    phrase = read_phrases(f"Kit Compel diff 2 with {names}", Scope().add(coterie.cast.values()))[0]
    assert odds(spelled_rule(phrase.rule().without_sheet())).chance == coterie.odds(phrase.caption.phrase).chance


def test_xp_is_gained_and_spent():
    coterie = scene("xp 4")
    coterie.roll("Kit gains 3 xp; Kit spends 5 xp")
    assert coterie.cast["Kit"].xp == 2


def test_every_common_name_is_enough():
    for merit in common_merits().values():
        assert member(merit.name).sheet.advantages == [merit]


def test_all_that_a_player_writes_reads_back():
    typed = member(
        'Resources 2, Status 1 (Anarchs), Prey Exclusion (children), background Boat ••, merit "No. 1" 3, xp 5, '
        'conviction "Never, ever, kill # a ""human""", conviction “Be a human, [always]”, touchstone "Anna", '
        'ambition "Rule", desire "Dance", note "Owes Pia", desire 3\n  flaw Limp 1: dice -1 on physical'
    )
    again = member_of("game wod5", line_of(typed, typed.start))
    assert again.sheet.entries() == typed.sheet.entries()
    assert typed.sheet.convictions == ('Never, ever, kill # a "human"', "Be a human, [always]")
    rated = {merit.name: merit.rating for merit in typed.sheet.advantages}
    assert rated == {"Resources": 2, "Status": 1, "Prey Exclusion": None, "Boat": 2, "No. 1": 3, "Limp": 1}
    assert not typed.sheet.unused([])


def test_a_roster_has_them_in_columns_and_a_cast_line_adds_to_them(tmp_path):
    file = tmp_path / "coterie.csv"
    file.write_text('name,clan,merits,conviction,xp,note\nKit,Brujah,"Beautiful; Boat 2","Hit, then ask",n/a,7 up\n')
    sheet = encounter(f'pc Kit: load "{file}", Eat Food').cast["Kit"].member.sheet
    assert [merit.name for merit in sheet.advantages] == ["Beautiful", "Boat", "Eat Food"]
    assert (sheet.convictions, sheet.notes) == (("Hit, then ask",), ("7 up",))


@pytest.mark.parametrize(
    ("entry", "said"),
    [
        ('sire "Marcus"', 'note "Sire: '),
        ("Rituals (Blood Walk)", "a line of its own"),
        ("like guard", "Security Guard"),
    ],
)
def test_an_entry_of_a_paper_sheet_is_told_where_it_goes(entry, said):
    with pytest.raises(WodmagicError, match=said):
        scene(entry)


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("Jo wits diff 2", "Jo Reyes wits diff 2"),
        ("Amir feeds on bag", "Dr. Amir feeds on bag"),
        ("Jo Reyes wits vs Amir wits", "Jo Reyes wits vs Dr. Amir wits"),
    ],
)
def test_a_part_of_a_name_is_offered_the_whole(typed, offered):
    with pytest.raises(WodmagicError) as refusal:
        encounter(f"pc Jo Reyes: {TRAITS}\npc Dr. Amir: {TRAITS}").roll(typed)
    assert [fix.line for fix in refusal.value.fixes] == [offered]


@pytest.mark.parametrize(("potency", "left"), [(1, 1), (4, 3), (6, 5)])
def test_each_human_slakes_by_the_blood(potency, left):
    night = encounter(f"pc Kit: hunger 5, blood potency {potency}")
    night.roll("Kit feeds on 2 humans")
    assert night.cast["Kit"].hunger == left


def test_a_party_that_wakes_is_not_tallied_as_a_test():
    coterie = encounter(f"pc Kit: {TRAITS}\npc Rex: {TRAITS}")
    assert "succeed" not in str(coterie.roll("party wakes", dice=[9, 2]))
    assert "1 of 2 succeeds" in str(coterie.roll("party strength diff 1", dice=[9, 9, 2, 2]))
