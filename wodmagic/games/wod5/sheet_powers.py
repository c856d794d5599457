"""A sheet's powers: which they are, whether it has what they need, and what of them is not counted."""

from __future__ import annotations

from collections.abc import Collection, Sequence

from ...core import limits
from ...core.errors import Unused, WodmagicError, either
from ...core.sheet import Sheet
from ...syntax.traits import find_trait
from ...syntax.words import suggestion
from ..darkness.traits import SKILLS
from .names import DISCIPLINES, FORMS, VOCABULARY
from .power import OCCASIONS, Power, power_key
from .power_lines import is_known, known_discipline, known_powers, power_named
from .rules.powers import Powers
from .rules.state import State

_CHANGING = ("health", "willpower", "hunger", "rage", "desperation", "humanity", "stains")
_UNRATED_IS_0 = (*DISCIPLINES, *SKILLS, "blood potency")
_UNKNOWN = "Say what it does in a line under the character, as in `power NAME: dice +1 on attack`."
FORM_REMINDERS = {
    "glabro": "Glabro's social penalty",
    "crinos": "Crinos's social penalty, its bite, and the Willpower that it costs each turn",
    "hispo": "Hispo's social penalty",
    "lupus": "Lupus's social penalty",
}


def powers_of(sheet: Sheet, lines: Sequence[Power], kind: str) -> Powers:
    """Those in brackets come first, and then the lines. A line says what a name in brackets does."""
    written = {power_key(line.name): line for line in lines}
    named = [
        name
        for trait, names in sheet.brackets.items()
        for name in names
        if trait in DISCIPLINES or (trait not in SKILLS and (is_known(name) or power_key(name) in written))
    ]
    forms = FORMS if kind == "werewolf" else ()
    keys = {power_key(name): name for name in (*named, *(line.name for line in lines), *forms)}
    listed = tuple(written.get(key) or power_named(name) for key, name in keys.items())
    if len(listed) > 2 * limits.ACTIONS:
        raise WodmagicError(f"A character has at most {2 * limits.ACTIONS} powers. Leave some out.")
    return Powers(listed, {trait: sheet.number(trait) or 0 for power in listed for trait in power.traits()})


def check_power(sheet: Sheet, power: Power) -> None:
    """Refuse a line that names a trait which the sheet lacks."""
    on_sheet = sheet.numbers()
    amounts = [each.trait for each in power.amounts() if each.trait]
    for trait in (trait for trait in amounts if trait in _CHANGING):
        raise WodmagicError(f"`{trait}` changes in play, so it cannot be an amount of {power.name}. Give a number.")
    lacking = [trait for trait in amounts if trait not in on_sheet and trait not in _UNRATED_IS_0]
    pools = [trait for bonus in power.dice for trait in bonus.on if trait not in OCCASIONS]
    lacking += [trait for trait in pools if trait not in (*on_sheet, *DISCIPLINES) and trait not in VOCABULARY]
    rolled = [trait for trait in power.traits() if trait not in amounts]
    lacking += [trait for trait in rolled if not find_trait(trait, [*on_sheet, *DISCIPLINES], VOCABULARY)]
    for trait in lacking:
        others = [name for name in (*on_sheet, *VOCABULARY.names(), *DISCIPLINES, *OCCASIONS) if name != trait]
        meant = "" if trait in VOCABULARY else suggestion(trait, others)
        fix = meant or " Add it to the cast line, with its rating."
        raise WodmagicError(f"{power.name} uses `{trait}`, which is not on the sheet.{fix}")


def discipline_of(sheet: Sheet, power: Power) -> str:
    """The one that it is known to be of, or that of its brackets, or the first that it names."""
    bracketed = [trait for trait, names in sheet.brackets.items() if power_key(power.name) in map(power_key, names)]
    candidates = known_discipline(power.name), *bracketed, *power.traits()
    return next((trait for trait in candidates if trait in DISCIPLINES), "")


def unknown(power: Power) -> Unused:
    meant = (
        "" if power.level or power.checks else suggestion(power_key(power.name), [each.name for each in known_powers()])
    )
    return Unused(power.name, _UNKNOWN + meant)


def unused_powers(sheet: Sheet, powers: Powers, start: State) -> list[Unused]:
    found = []
    for power in powers.listed:
        discipline = discipline_of(sheet, power)
        rating = sheet.number(discipline) or 0
        if not power.counted:
            found.append(unknown(power))
        elif power.checks and start.special != power.paid_with:
            kind = "werewolf" if power.rage else "vampire"
            found.append(
                Unused(power.name, f"It is paid for with {power.paid_with.title()}. Add `{kind}` to the sheet.")
            )
        elif power.regenerates and start.kind != "werewolf":
            found.append(Unused(f"that {power.name} regenerates", "Only a werewolf has the Rage for that."))
        if discipline and (power.level or 0) > rating:
            text = f"the level of {power.name}, {power.level}, which is above {discipline.title()} {rating}"
            found.append(Unused(text, "The power works all the same. Check the rating."))
    for trait, names in sheet.brackets.items():
        remarks = [name for name in names if trait not in SKILLS and not powers.named(name)]
        fix = "Brackets hold a Skill's specialties or a Discipline's powers."
        found += [Unused(f"{trait} ({', '.join(remarks)})", fix)] if remarks else []
    return found


def bare_disciplines(sheet: Sheet, powers: Powers) -> list[str]:
    """Those that have a rating, and no power."""
    having = {trait for power in powers.listed for trait in (discipline_of(sheet, power), *power.traits())}
    return [name for name in DISCIPLINES if sheet.number(name) and name not in having]


def unused_in_a_fight(sheet: Sheet, powers: Powers, forms: Sequence[str], in_pools: Collection[str]) -> list[Unused]:
    found = []
    for name in (name for name in bare_disciplines(sheet, powers) if name not in in_pools):
        rating = sheet.number(name) or 0
        could = [power.name for power in known_powers(name) if (power.level or 0) <= rating]
        fix = f", such as {either(could)}." if could else ", and say what they do in `power` lines."
        found.append(
            Unused(
                f"{name.title()} {rating}",
                f"A rating alone does nothing in a fight. Put its powers in brackets after it{fix}",
            )
        )
    rolled = [power.name for power in powers.listed if power.roll and not (power.lasting or is_known(power.name))]
    found += [Unused(name, "Nobody makes a power's roll in a fight.") for name in rolled]
    return found + [form_reminder(form) for form in dict.fromkeys(map(str.casefold, forms)) if form in FORM_REMINDERS]


def form_reminder(form: str) -> Unused:
    return Unused(FORM_REMINDERS[form], "Allow for that at the table.")
