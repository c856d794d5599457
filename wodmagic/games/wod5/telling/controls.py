"""The screens' buttons for one character."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from operator import methodcaller

from wodmagic.core.characters.controls import Boost, Control, TypedRoll, getting_up
from wodmagic.core.telling.blocks import plural
from wodmagic.games.darkness.sheet.traits import STANDARD_POOLS

from ..powers.power import Power
from ..rules import State, Track
from ..rules.contest import Contest
from ..rules.damage import Wound
from ..rules.modifiers import SURGE, surge_dice
from ..rules.pool import UNHUNGRY
from ..rules.powers import is_on
from ..rules.state import MOST_HUMANITY, MOST_SPECIAL
from ..rules.test import Test
from ..sheet.names import FORMS, HUNTING_POOLS
from ..sheet.sheet import DarkSheet
from ..sheet.standard_pools import exceptional_skills
from .powers import cost_in_words

_USUAL = {
    "strength": "brawl",
    "dexterity": "athletics drive larceny melee stealth",
    "charisma": "leadership performance persuasion",
    "manipulation": "intimidation subterfuge",
    "composure": "etiquette firearms",
    "intelligence": "academics craft finance investigation medicine occult politics science technology",
    "wits": "awareness insight streetwise survival",
}
_MOST_POOLS = 6


def controls(sheet: DarkSheet, state: State) -> Iterator[Control]:
    if not state.standing:
        yield getting_up(_raised, "Health")
    for name, track in ("health", state.health), ("willpower", state.willpower):
        if track:
            yield from _track(name, track)
    if state.special:
        yield from _special_dice(state.special, state.special_dice)
    awake = not state.dead
    if state.special == "hunger":
        yield Control("rouse", "Rouse", "rouse", row="Blood", enabled=awake)
        yield Control("mend", "Mend", "mend", row="Blood", enabled=awake)
        if state.kind == "vampire":
            wounded = bool(state.health and state.health.aggravated)
            mend = Control("mend aggravated", "Mend aggravated", "mend aggravated", row="Blood", note="3 Rouse checks")
            yield mend._replace(enabled=awake and wounded)
        yield Control("wake", "Wake", "wakes", row="Blood", enabled=awake)
        yield Control("feed 1", "A sip", "feeds 1", row="Feed", enabled=awake)
        yield Control("feed 2", "A human", "feeds on human", row="Feed", enabled=awake)
        yield Control("feed animal", "An animal", "feeds on animal", row="Feed", enabled=awake)
        yield Control("feed bag", "A bag", "feeds on bag", row="Feed", enabled=awake)
        yield Control("feed kill", "To the death", "feeds on human kill", row="Feed", enabled=awake)
    elif state.special == "rage":
        yield Control("rage check", "Rage check", "ragecheck", row="Rage", enabled=awake)
        regenerates = sheet.powers.total("regenerates", state) > 0
        yield Control("mend", "Regenerate", "mend", row="Rage", enabled=awake and regenerates)
    if state.rating("danger") is not None:
        yield Control("danger +1", "Raise", "gains 1 danger", row="Danger")
        yield Control("danger -1", "Lower", "loses 1 danger", row="Danger")
    yield from (_power(power, state) for power in sheet.powers.listed if power.priced)
    if state.humanity is not None:
        yield from _humanity(state.humanity, state.stains, awake)
    yield from _compulsion(sheet, state)
    if not state.npc:
        yield Control("xp +1", "Gain 1", "gains 1 xp", row="XP")
        yield Control("xp -1", "Spend 1", "spends 1 xp", row="XP", enabled=state.xp > 0)
    if state.special == "rage" or (state.special == "hunger" and state.humanity is not None):
        yield Control("frenzy", "Frenzy", "frenzy", row="Pools", enabled=awake, pool=True)
        if cause := sheet.of_its_clan.frenzy:
            phrase, note = f"frenzy {cause}", sheet.of_its_clan.bane
            yield Control(phrase, f"{cause.title()} frenzy", phrase, row="Pools", note=note, enabled=awake, pool=True)
    if state.special == "hunger" and HUNTING_POOLS.get(sheet.predator):
        yield Control("hunts", "Hunt", "hunts", row="Pools", enabled=awake, pool=True)
    for label, phrase in _pools(sheet).items():
        yield Control(phrase, label, phrase, row="Pools", enabled=awake, pool=True)


def _compulsion(sheet: DarkSheet, state: State) -> Iterator[Control]:
    """The switch is of the one that is on, or else of the clan's."""
    row = "Beast"
    if state.compulsion:
        yield Control("compulsion", state.compulsion, "ends compulsion", row=row, note="compulsion", on=True)
    elif own := sheet.of_its_clan.compulsion:
        yield Control(
            "compulsion", own, "gains compulsion", row=row, note="compulsion", on=False, enabled=not state.dead
        )
    if state.kind == "vampire":
        yield Control("roll compulsion", "Roll a compulsion", "compulsion", row=row, enabled=not state.dead)


def blood_surge(state: State) -> Boost:
    if state.special_dice == MOST_SPECIAL:
        return Boost(SURGE, "surge", f"not at Hunger {MOST_SPECIAL}", _can_surge, enabled=False)
    note = f"+{plural(surge_dice(state.potency), 'die', 'dice')}, 1 Rouse check"
    return Boost(SURGE, "surge", note, _can_surge, enabled=not state.dead)


def _can_surge(typed: TypedRoll) -> bool:
    """One throw of a pool that has Hunger dice."""
    if not issubclass(typed.rule, Test | Contest):
        return False
    if any(typed.values.get(name) for name in ("half", "rage", "desperation")):
        return False
    return not any(term.key in UNHUNGRY for term in typed.values.get("pool", ()))


def _power(power: Power, state: State) -> Control:
    """A switch that shows its cost. One that is rolled is a pool."""
    name = power.name
    control = Control(
        f"power {name}", name, f"uses {name}", row="Powers", note=cost_in_words(power), enabled=not state.dead
    )
    if power.form:
        on = name == next((name for name, _ in state.using if name.casefold() in FORMS), "Homid")
        return control._replace(does=f"shifts to {'homid' if on else name.casefold()}", row="Form", on=on)
    if is_on(power, state):
        return control._replace(does=f"ends {name}", on=True)
    return control._replace(row="Pools", pool=True) if power.roll else control._replace(on=False)


def _raised(boxes: int, state: State) -> State:
    return state.raised(boxes)


def _marked(track: str, wound: Wound, state: State) -> State:
    return state.wounded(wound) if track == "health" else state.shaken(wound)


def _worsened(track: str, state: State) -> State:
    return _marked(track, Wound(aggravated=1), state.healed(1, False, track))


def _track(name: str, track: Track) -> Iterator[Control]:
    """A box goes round from empty to superficial to aggravated. The boxes are drawn in the opposite order."""
    title, marked = name.title(), track.aggravated + track.superficial
    for box in range(track.boxes):
        does: Callable[[State], State]
        if box < track.aggravated:
            label, does, said = "clear aggravated", methodcaller("healed", 1, True, name), "clears 1 aggravated"
        elif box < marked:
            label, does, said = "make aggravated", partial(_worsened, name), "aggravates 1 box of"
        else:
            number = box + 1 - marked
            label = "mark superficial" if number == 1 else f"mark {number} superficial"
            does, said = partial(_marked, name, Wound(superficial=number)), f"marks {number} superficial"
        yield Control(f"{name} {box + 1}", label, does, f"{said} {title}", meter=title, box=box)
    kind = "superficial" if track.superficial else "aggravated"
    heal = methodcaller("healed", 1, not track.superficial, name)
    said = f"clears 1 {kind} {title}"
    yield Control(f"{name} heal", "−", heal, said, meter=title, note="clear a box", enabled=marked > 0)


def _special_dice(name: str, rating: int) -> Iterator[Control]:
    """A dot sets the rating, and the last one that is filled empties."""
    title = name.title()
    for dot in range(MOST_SPECIAL):
        change = -1 if dot + 1 == rating else dot + 1 - rating
        said = f"{'gains' if change > 0 else 'loses'} {abs(change)} {title}"
        does = methodcaller("shifted", name, change)
        yield Control(f"{name} {dot + 1}", f"set to {rating + change}", does, said, meter=title, box=dot)


def _stain_boxes(humanity: int, stains: int) -> Iterator[Control]:
    """Stains fill the track from the right."""
    first_stained = MOST_HUMANITY - stains
    for box in range(min(humanity, first_stained), MOST_HUMANITY):
        change = first_stained - box
        if change > 0:
            some = "a Stain" if change == 1 else f"{change} Stains"
            label, said = f"mark {some}", f"gains {some}"
        else:
            change, label, said = -1, "clear a Stain", "loses a Stain"
        yield Control(f"stain {box + 1}", label, methodcaller("stained", change), said, meter="Humanity", box=box)


def _humanity(humanity: int, stains: int, awake: bool) -> Iterator[Control]:
    stain = methodcaller("stained", 1)
    yield Control("stain", "Stain", stain, "gains a Stain", "Humanity", enabled=stains < MOST_HUMANITY)
    yield from _stain_boxes(humanity, stains)
    yield Control("remorse", "Remorse", "remorse", row="Humanity", enabled=awake and stains > 0)
    for label, change, enabled in ("Lose a dot", -1, humanity > 0), ("Gain a dot", 1, humanity < MOST_HUMANITY):
        said = f"{label.split()[0].lower()}s 1 Humanity"
        yield Control(
            f"humanity {change:+}", label, methodcaller("humanised", change), said, "Humanity", enabled=enabled
        )


def _pools(sheet: DarkSheet) -> dict[str, str]:
    """The largest of the usual ones. Those with a specialty go first."""
    traits = sheet.traits
    pairs = [
        (first, skill)
        for first, skills in _USUAL.items()
        for skill in skills.split()
        if first in traits and traits.get(skill)
    ]
    pairs.sort(key=lambda pair: (not sheet.specialties_in(pair[1:]), -traits[pair[0]] - traits[pair[1]]))
    pools = {f"{first[:3].title()} + {skill.title()}": f"{first}+{skill}" for first, skill in pairs[:_MOST_POOLS]}
    named = ("attack", "dodge", "argue", *STANDARD_POOLS, *exceptional_skills(traits))
    return pools | {
        name.title(): name for name in named if name in sheet.numbers() or (name == "attack" and sheet.armed)
    }
