"""Foundry wod5e actor exports and Progeny files, old layouts and new."""

from __future__ import annotations

import re
import unicodedata
from typing import Any

from ...core.errors import WodmagicError
from ...syntax.files.rows import Row, at, listed, number_at, text_at
from ..darkness.traits import ATTRIBUTES
from .sheet import spelled_specialties

_KINDS = {"character": "vampire", "vampire": "vampire", "werewolf": "werewolf", "hunter": "hunter"}
_DISCIPLINES = {"sorcery": "blood sorcery", "alchemy": "thin-blood alchemy"}
_EPHEMERAL = {
    "hunger": "hunger",
    "superficialDamage": "superficial damage",
    "aggravatedDamage": "aggravated damage",
    "superficialWillpowerDamage": "superficial willpower",
    "aggravatedWillpowerDamage": "aggravated willpower",
    "humanityStains": "stains",
}


def _word(key: Any) -> str:
    return unicodedata.normalize("NFKC", str(key)).strip(" .").lower().replace("animalken", "animal ken")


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
    elif isinstance(at(data, "attributes"), dict):
        values, specialties = _progeny(data)
    else:
        return None
    cells = {}
    for key, value in values.items():
        if isinstance(value, float) and value.is_integer():
            value = int(value)
        if isinstance(value, bool | float | dict | list):
            raise WodmagicError(f'"{name}": `{key}` should be a whole number. Mend it and export again.')
        # A track of 0 is one that the program has not worked out yet.
        if value not in (None, "") and not (key in ("health", "willpower") and value in (0, "0")):
            cells[key] = str(value).strip()
    if at(data, "type") != "spc" and cells.keys() & set(ATTRIBUTES):
        cells = dict.fromkeys(ATTRIBUTES, "1") | cells
    who = at(data, "name")
    powers = [text_at(item, "name") for item in listed(at(data, "items")) if at(item, "type") in ("power", "gift")]
    named = [(_word(skill), title) for skill, title in specialties if skill and isinstance(title, str)]
    quotable = [
        (re.sub(r'[\d",]', "", skill), " ".join(re.sub('["“”„«»]', "'", title).split())) for skill, title in named
    ]
    if usable := tuple(pair for pair in quotable if all(map(str.strip, pair))):
        cells["specialty"] = spelled_specialties(usable)
    return [
        Row(
            " ".join(who.split()) if isinstance(who, str) else "",
            cells,
            f'"{name}"',
            unread=tuple(filter(None, powers)),
        )
    ]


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
            values[_DISCIPLINES.get(_word(key), _word(key))] = at(trait, "value")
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
            for key, theirs in (
                ("health", "max"),
                ("superficial damage", "superficial"),
                ("aggravated damage", "aggravated"),
            ):
                values[key] = (number_at(values, key) or 0) + (number_at(system, "crinosHealth", theirs) or 0)
    elif kind != "hunter":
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
