"""What a sheet holds that is not counted, each with what to write instead."""

from __future__ import annotations

import re
from collections.abc import Collection, Sequence

from wodmagic.core.characters.sheet import Sheet, Synonym
from wodmagic.core.errors import Unused, WodmagicError, either
from wodmagic.games.darkness.sheet.traits import SKILLS
from wodmagic.syntax.words import closest, near_miss

from ..powers.known import entry_of, is_accounted_for, is_known, known_powers, of_disciplines
from ..powers.on_a_sheet import as_rated, check_power, discipline_of
from ..powers.power import Power, power_key, power_of
from ..rules.powers import Powers
from ..rules.state import State
from .arms import USUAL_ARMS
from .merits import common_merits
from .names import ARMS, DISCIPLINES, FORMS, WEAPONS
from .standard_pools import exceptional_skills

_GEAR = re.compile(rf"(.* )?({'|'.join(WEAPONS)}|katana|machete|blade|dagger|bat|stake|gun|revolver|claws|kevlar|vest)")
_OF_WAR = ("celerity", "fortitude", "potence", "protean")
_OVERPOWERING = ("blood sorcery", "dominate", "oblivion", "presence")
_HIGH_LEVEL = 3
_UNKNOWN = "Say what it does in a line under the character, as in `power NAME: dice +1 on attack`."
SYNONYMS = {
    **dict.fromkeys(("damage", "dmg", "weapon damage", "damage bonus", "weapons"), Synonym("weapon")),
    **dict.fromkeys(("defense", "defence", "def", "evade", "evasion", "parry"), Synonym("dodge")),
    **dict.fromkeys(("guns", "shooting", "shoot", "marksmanship"), Synonym("firearms")),
    **dict.fromkeys(("hp", "hit points", "hitpoints", "max hp", "health levels"), Synonym("health")),
    **dict.fromkeys(("to hit", "atk", "combat", "fighting"), Synonym("attack")),
    "weaponry": Synonym("melee"),
    "unarmed": Synonym("brawl"),
    "soak": Synonym("armor"),
    **dict.fromkeys(
        ("ac", "armor class", "armour class"), Synonym("dodge", "Write a pool, as in `dodge 6`, or `armor 2`.")
    ),
    **dict.fromkeys(("initiative", "init"), Synonym(advice="This game has no initiative, so leave it out.")),
}
FORM_REMINDERS = {
    "glabro": "Glabro's social penalty",
    "crinos": "Crinos's social penalty, its bite, and the Willpower that it costs each turn",
    "hispo": "Hispo's social penalty",
    "lupus": "Lupus's social penalty",
}


def advice_for(words: str) -> str:
    """For words on a cast line that look like gear or like a power."""
    if words in ("bullets", "bullet", "rounds", "ammo", "ammunition") or words.startswith("silvered"):
        return "For silver bullets or a silver blade write `silver` alone, beside the weapon: `pistol, silver`."
    if _GEAR.fullmatch(words) and not near_miss(words, WEAPONS):
        return f"A weapon is {either(WEAPONS)}, or `weapon 2`, and protection is `armor 2`."
    if is_known(words) and words not in FORMS:
        return "A power goes in brackets after its Discipline's rating, as in `potence 2 (Prowess)`."
    if words.split()[0] in ("gift", "gifts", "edge", "edges", "rite"):
        return "A Gift or an Edge goes on a `power` line of its own."
    if words.split()[0] in ("ritual", "rituals"):
        return "A ritual goes on a line of its own under the character, as in `ritual Blood Walk: level 1`."
    if words.split()[0] in ("sire", "concept", "chronicle", "player"):
        return f'Keep it as a note: `note "{words.split()[0].capitalize()}: …"`.'
    return ""


def unused_gear(sheet: Sheet, in_pools: Collection[str]) -> list[Unused]:
    """Traits that are named like weapons or armor, and a best Skill that lacks its weapon or its Attribute."""
    fix = f"For a weapon write {either(WEAPONS)} with no number, or `weapon 2`. For protection write `armor 2`."
    idle = [key for key in sheet.traits if _GEAR.fullmatch(key) and key not in in_pools]
    found = [Unused(f"{key} {sheet.traits[key]}", fix) for key in idle]
    best = max((ARMS[name] for name in USUAL_ARMS), key=lambda weapon: sheet.number(weapon.skill) or 0)
    text = f"{best.skill.title()} {sheet.number(best.skill)}"
    if best.skill in in_pools or not sheet.number(best.skill) or sheet.given & {"attack", "arm"}:
        return found
    if "brawl" in in_pools and ("weapon" in sheet.given or "physical" in sheet.traits):
        found.append(Unused(text, "It fights with Strength + Brawl. Name its weapon, such as `sword` or `pistol`."))
    elif best.skill in exceptional_skills(sheet.traits):
        found.append(Unused(text, "It fights without that Skill. Name its weapon, such as `sword` or `pistol`."))
    elif "physical" not in sheet.traits and best.attribute not in sheet.traits:
        found.append(Unused(text, f"That pool needs `{best.attribute}`. Add it, with its rating."))
    return found


def unknown(power: Power) -> Unused:
    if power.level or power.priced:
        return Unused(power.name, _UNKNOWN)
    return Unused(power.name, _UNKNOWN, closest(power_key(power.name), [each.name for each in of_disciplines()]))


def unused_powers(sheet: Sheet, powers: Powers, start: State) -> list[Unused]:
    found = []
    for power in powers.listed:
        discipline = discipline_of(sheet, power)
        rating = sheet.number(as_rated(sheet, discipline)) or 0
        if not is_accounted_for(power):
            found.append(unknown(power))
        elif power.checks and start.special != power.paid_with:
            kind = "werewolf" if power.rage else "vampire"
            found.append(
                Unused(power.name, f"It is paid for with {power.paid_with.title()}. Add `{kind}` to the sheet.")
            )
        elif power.regenerates and start.kind != "werewolf":
            found.append(Unused(f"that {power.name} regenerates", "Only a werewolf has the Rage for that."))
        if discipline and (power.level or 0) > rating:
            text = f"the rule that {power.name} needs {discipline.title()} {power.level}, where the sheet has {rating}"
            found.append(Unused(text, "The power is used all the same. Check the rating."))
        elif lacking := [
            trait for trait in power.traits() if trait in DISCIPLINES and not sheet.number(as_rated(sheet, trait))
        ]:
            found.append(Unused(f"{lacking[0].title()} in {power.name}", "The sheet has no rating in it. Add one."))
    gifted = any(discipline_of(sheet, power) and not power.checks for power in powers.listed)
    if gifted and start.kind == "mortal" and "kind" not in sheet.given:
        found.append(Unused("being a vampire", "With no clan it is a mortal. Add its clan, `vampire` or `ghoul`."))
    for trait, names in sheet.brackets.items():
        remarks = [name for name in names if trait not in SKILLS and not powers.named(entry_of(name).name)]
        fix = "Brackets hold a Skill's specialties or a Discipline's powers."
        if remarks and trait not in common_merits():
            found.append(Unused(f"{trait} ({', '.join(remarks)})", fix))
    return found


def unused_influences(sheet: Sheet, start: State) -> list[Unused]:
    """Those that name a trait which the sheet lacks. They are not refused, since play may have brought them."""
    found = []
    for influence in start.under:
        try:
            check_power(sheet, power_of(influence.name, influence.words))
        except WodmagicError as error:
            found.append(Unused(influence.name, error.summary))
    return found


def bare_disciplines(sheet: Sheet, powers: Powers) -> list[str]:
    """Those that have a rating, and no power."""
    having = {trait for power in powers.listed for trait in (discipline_of(sheet, power), *power.traits())}
    return [name for name in DISCIPLINES if sheet.number(name) and name not in having]


def _could_decide(discipline: str, level: int, resisted: bool | None) -> bool:
    """Of a power that a fight does not play. `resisted` is None where nothing is known of its roll."""
    if discipline in _OF_WAR or (discipline in _OVERPOWERING and resisted is None):
        return level >= _HIGH_LEVEL
    return discipline in _OVERPOWERING and bool(resisted)


def _is_resisted(power: Power) -> bool | None:
    if power.roll:
        return bool(power.roll.opposed)
    return False if is_known(power.name) else None


def decisive_ratings(sheet: Sheet, powers: Powers) -> list[str]:
    """A rating stands for its powers where none is named."""
    bare = bare_disciplines(sheet, powers)
    return [name.title() for name in bare if _could_decide(name, sheet.number(name) or 0, None)]


def decisive_powers(sheet: Sheet, powers: Powers) -> list[str]:
    """Those that a fight does not play, and that could turn it. A rating stands for a level that is not known."""
    found = []
    for power in powers.listed:
        discipline = discipline_of(sheet, power)
        level = power.level or sheet.number(discipline) or 0
        if not (power.lasting or power.form) and _could_decide(discipline, level, _is_resisted(power)):
            found.append(power.name)
    return found


def powers_left_out(sheet: Sheet, powers: Powers, forms: Sequence[str], in_pools: Collection[str]) -> list[Unused]:
    found = []
    for name in (name for name in bare_disciplines(sheet, powers) if name not in in_pools):
        rating = sheet.number(name) or 0
        could = [power.name for power in known_powers(name) if power.counted and (power.level or 0) <= rating]
        fix = f", such as {either(could[:3])}." if could else f". `%power {name}` lists them."
        found.append(
            Unused(
                f"{name.title()} {rating}",
                f"A rating alone does nothing in a fight. Put its powers in brackets after it{fix}",
            )
        )
    decisive = decisive_powers(sheet, powers)
    for power in powers.listed:
        if power.afflicts:
            found.append(
                Unused(f"using {power.name} once a fight is under way", "A step before the fight can roll it.")
            )
        elif power.roll and not (power.lasting or power.ritual or is_known(power.name)):
            found.append(Unused(power.name, "Nobody makes a power's roll in a fight."))
        elif power.name in decisive and is_known(power.name):
            found.append(Unused(power.name, "A fight plays only what changes dice or damage."))
    return found + [form_reminder(form) for form in dict.fromkeys(map(str.casefold, forms)) if form in FORM_REMINDERS]


def form_reminder(form: str) -> Unused:
    return Unused(FORM_REMINDERS[form], "Allow for that at the table.")
