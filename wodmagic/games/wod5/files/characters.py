"""Foundry wod5e actor exports and Progeny files, old layouts and new."""

from __future__ import annotations

import re
from typing import Any

from wodmagic.core.errors import WodmagicError
from wodmagic.games.darkness.sheet.traits import ATTRIBUTES
from wodmagic.syntax.files.rows import Row, at, listed, number_at, text_at

from ..sheet.entries import spelled_specialties
from ..sheet.names import FORMS
from .powers import RENOWN, as_written, foundry_powers, plain_name, progeny_powers, trait_name

_KINDS = {"character": "vampire", "vampire": "vampire", "werewolf": "werewolf", "hunter": "hunter"}
_LINEAGE = {"clan": "clan", "predatorType": "predator", "auspice": "auspice", "tribe": "tribe", "creed": "creed"}
_EPHEMERAL = {
    "hunger": "hunger",
    "superficialDamage": "superficial damage",
    "aggravatedDamage": "aggravated damage",
    "superficialWillpowerDamage": "superficial willpower",
    "aggravatedWillpowerDamage": "aggravated willpower",
    "humanityStains": "stains",
}


def _word(key: Any) -> str:
    return trait_name(str(key))


def _pairs(data: Any) -> list[tuple[str, Any]]:
    return list(data.items()) if isinstance(data, dict) else []


def read_actor(name: str, data: Any) -> list[Row] | None:
    if isinstance(data, list) and len(data) == 1:
        data = data[0]
    system = at(data, "system") or at(data, "data")
    if any(isinstance(at(system, key), dict) for key in ("attributes", "abilities", "standarddicepools")):
        if at(system, "attributes", "hp") is not None or at(data, "_stats", "systemId") not in (None, "wod5e", "vtm5e"):
            return None
        values, specialties = _foundry(data, system)
        powers = foundry_powers(data)
        lineage = {text_at(item, "type"): text_at(item, "name") for item in listed(at(data, "items"))}
    elif isinstance(at(data, "attributes"), dict):
        values, specialties = _progeny(data)
        powers = progeny_powers(data)
        lineage = {"clan": text_at(data, "clan"), "predatorType": text_at(data, "predatorType", "name")}
    else:
        return None
    cells = {}
    for key, value in values.items():
        if isinstance(value, float) and value.is_integer():
            value = int(value)
        if isinstance(value, bool | float | dict | list):
            raise WodmagicError(f'"{name}": `{key}` should be a whole number. Fix it and export again.')
        # A track of 0 is one that the program has not worked out yet.
        if value not in (None, "") and not (key in ("health", "willpower") and value in (0, "0")):
            cells[key] = str(value).strip()
    if at(data, "type") != "spc" and cells.keys() & set(ATTRIBUTES):
        cells = dict.fromkeys(ATTRIBUTES, "1") | cells
    who = at(data, "name")
    written, lines = as_written(powers, cells)
    for theirs, entry in _LINEAGE.items():
        name_only = plain_name(re.sub(r"\(.*|\d", "", lineage.get(theirs, "")))
        written += [f"{entry} {name_only}"] if name_only else []
    if cells["kind"] == "werewolf" and text_at(system, "activeForm") in FORMS[1:]:
        written.append(f'using "{text_at(system, "activeForm")}"')
    if any(power.name.casefold() == "resilience" for power in powers):
        cells |= _without_resilience(cells)
    named = [(_word(skill), title) for skill, title in specialties if skill and isinstance(title, str)]
    quotable = [
        (re.sub(r'[\d",]', "", skill), " ".join(re.sub('["“”„«»]', "'", title).split())) for skill, title in named
    ]
    if usable := tuple(pair for pair in quotable if all(map(str.strip, pair))):
        cells["specialty"] = spelled_specialties(usable)
    who = " ".join(who.split()) if isinstance(who, str) else ""
    return [Row(who, cells, f'"{name}"', lines, written=", ".join(written))]


def _without_resilience(cells: dict[str, str]) -> dict[str, str]:
    """A file's Health may hold the boxes of Resilience already, and the power adds them again."""
    health, stamina, fortitude = (number_at(cells, key) or 0 for key in ("health", "stamina", "fortitude"))
    return {"health": str(max(stamina + 3, health - fortitude))} if health > stamina + 3 else {}


def _foundry(actor: dict[str, Any], system: dict[str, Any]) -> tuple[dict[str, Any], list[tuple[Any, Any]]]:
    values: dict[str, Any] = {}
    specialties: list[tuple[Any, Any]] = []
    # An actor migrated to 5.0 can keep a stale `abilities` beside its `attributes`.
    groups = ["attributes" if at(system, "attributes") else "abilities", "skills"]
    for group in [*groups, "standarddicepools"] if actor.get("type") == "spc" else groups:
        for key, trait in _pairs(system.get(group)):
            values[_word(key)] = at(trait, "value") if isinstance(trait, dict) else trait
            specialties += [(key, at(bonus, "source")) for bonus in listed(at(trait, "bonuses"))]
    for key, trait in _pairs(system.get("exceptionaldicepools")) if actor.get("type") == "spc" else ():
        if at(trait, "value") and at(trait, "active") is not False:
            values[_word(key)] = at(trait, "value")
    for key, trait in _pairs(system.get("disciplines")):
        if at(trait, "value") not in (None, 0, "0", ""):
            values[_word(key)] = at(trait, "value")
    for item in listed(actor.get("items")):
        if at(item, "type") == "specialty":
            specialties.append((at(item, "system", "skill") or at(item, "data", "skill") or "any", at(item, "name")))
    for track, marks in ("health", "damage"), ("willpower", "willpower"):
        values[track] = at(system, track, "max")
        values |= {f"{kind} {marks}": at(system, track, kind) for kind in ("superficial", "aggravated")}
    sort = at(system, "spcType") if actor.get("type") == "spc" else actor.get("type")
    kind = values["kind"] = _KINDS.get(_word(sort), "mortal")
    if kind == "vampire":
        values |= {"hunger": at(system, "hunger", "value"), "blood potency": at(system, "blood", "potency")}
    if kind == "werewolf":
        values["rage"] = at(system, "rage", "value")
        if system.get("activeForm") == "crinos":
            for marks in "superficial", "aggravated":
                own = number_at(values, f"{marks} damage") or 0
                values[f"{marks} damage"] = own + (number_at(system, "crinosHealth", marks) or 0)
        values |= {name: number_at(system, "renown", name, "value") for name in RENOWN}
    elif kind == "hunter":
        values["desperation"] = at(system, "desperation", "value") or None
    else:
        values |= {"humanity": at(system, "humanity", "value"), "stains": at(system, "humanity", "stains")}
    return values, specialties


def _progeny(data: dict[str, Any]) -> tuple[dict[str, Any], list[tuple[Any, Any]]]:
    skills = data["skills"] if isinstance(data.get("skills"), dict) else {}
    values = {_word(key): value for key, value in (data["attributes"] | skills).items()}
    values |= {"kind": "vampire", "health": data.get("maxHealth"), "willpower": data.get("willpower")}
    values |= {"humanity": data.get("humanity"), "blood potency": data.get("bloodPotency")}
    values |= {key: at(data, "ephemeral", theirs) for theirs, key in _EPHEMERAL.items()}
    for power in listed(data.get("disciplines")):  # a Discipline has a dot for each of its powers
        if key := _word(text_at(power, "discipline")):
            values[key] = (number_at(values, key) or 0) + 1
    picked = listed(data.get("skillSpecialties")) + listed(at(data, "predatorType", "pickedSpecialties"))
    return values, [(at(each, "skill"), at(each, "name")) for each in picked]
