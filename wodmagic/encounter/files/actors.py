"""Foundry wod5e actor exports and Progeny files, old layouts and new."""

from __future__ import annotations

import json
import unicodedata
from typing import Any

from ...core.errors import WodmagicError
from .roster import Row

_KINDS = {"character": "vampire", "vampire": "vampire", "werewolf": "werewolf", "hunter": "hunter"}
_EPHEMERAL = {
    "hunger": "hunger",
    "superficialDamage": "superficial damage",
    "aggravatedDamage": "aggravated damage",
    "superficialWillpowerDamage": "superficial willpower",
    "aggravatedWillpowerDamage": "aggravated willpower",
    "humanityStains": "stains",
}


def _at(data: Any, *keys: str) -> Any:
    for key in keys:
        data = data.get(key) if isinstance(data, dict) else None
    return data


def _listed(data: Any) -> list[Any]:
    return list(data.values()) if isinstance(data, dict) else data if isinstance(data, list) else []


def _word(key: Any) -> str:
    return unicodedata.normalize("NFKC", str(key)).strip(" .").lower().replace("animalken", "animal ken")


def read_actor(name: str, text: str) -> Row:
    try:
        data = json.loads(text)
    except json.JSONDecodeError as error:
        raise WodmagicError(
            f'"{name}", line {error.lineno}: this is not valid JSON ({error.msg}). Export it again.'
        ) from None
    except (ValueError, RecursionError):
        raise WodmagicError(f'"{name}" holds JSON too large or too deep for a character. Export it again.') from None
    if isinstance(data, list) and len(data) == 1:
        data = data[0]
    system = _at(data, "system") or _at(data, "data")
    if any(isinstance(_at(system, key), dict) for key in ("attributes", "abilities", "standarddicepools")):
        if _at(system, "attributes", "hp") is not None:
            raise WodmagicError(
                f'"{name}" is an actor of another Foundry system. Only wod5e is read; use a CSV roster.'
            )
        values, specialties = _foundry(data, system)
    elif isinstance(_at(data, "attributes"), dict):
        values, specialties = _progeny(data)
    else:
        raise WodmagicError(f'"{name}" has no `attributes`. Load a Foundry wod5e actor export or a Progeny file.')
    cells = {}
    for key, value in values.items():
        if isinstance(value, float) and value.is_integer():
            value = int(value)
        if isinstance(value, bool | float | dict | list):
            raise WodmagicError(f'"{name}": `{key}` should be a whole number. Mend it and export again.')
        # A track of 0 is one that the program has not worked out yet.
        if value not in (None, "") and not (key in ("health", "willpower") and value in (0, "0")):
            cells[key] = str(value).strip()
    who = _at(data, "name")
    named = tuple((_word(skill), title) for skill, title in specialties if skill and isinstance(title, str) and title)
    return Row(" ".join(who.split()) if isinstance(who, str) else "", cells, f'"{name}"', named)


def _foundry(actor: dict[str, Any], system: dict[str, Any]) -> tuple[dict[str, Any], list[tuple[Any, Any]]]:
    values: dict[str, Any] = {}
    specialties: list[tuple[Any, Any]] = []
    # An actor migrated to 5.0 can keep a stale `abilities` beside its `attributes`.
    groups = ["attributes" if _at(system, "attributes") else "abilities", "skills"]
    for group in [*groups, "standarddicepools"] if actor.get("type") == "spc" else groups:
        for key, trait in system[group].items() if isinstance(system.get(group), dict) else ():
            values[_word(key)] = _at(trait, "value") if isinstance(trait, dict) else trait
            specialties += [(key, _at(bonus, "source")) for bonus in _listed(_at(trait, "bonuses"))]
    for item in _listed(actor.get("items")):
        if _at(item, "type") == "specialty":
            specialties.append((_at(item, "system", "skill") or _at(item, "data", "skill") or "any", _at(item, "name")))
    for track, marks in ("health", "damage"), ("willpower", "willpower"):
        values[track] = _at(system, track, "max")
        values |= {f"{kind} {marks}": _at(system, track, kind) for kind in ("superficial", "aggravated")}
    sort = _at(system, "spcType") if actor.get("type") == "spc" else actor.get("type")
    kind = values["kind"] = _KINDS.get(_word(sort), "mortal")
    if kind == "vampire":
        values |= {"hunger": _at(system, "hunger", "value"), "blood potency": _at(system, "blood", "potency")}
    if kind == "werewolf":
        values["rage"] = _at(system, "rage", "value")
    elif kind != "hunter":
        values |= {"humanity": _at(system, "humanity", "value"), "stains": _at(system, "humanity", "stains")}
    return values, specialties


def _progeny(data: dict[str, Any]) -> tuple[dict[str, Any], list[tuple[Any, Any]]]:
    skills = data["skills"] if isinstance(data.get("skills"), dict) else {}
    values = {_word(key): value for key, value in (data["attributes"] | skills).items()}
    values |= {"kind": "vampire", "health": data.get("maxHealth"), "willpower": data.get("willpower")}
    values |= {"humanity": data.get("humanity"), "blood potency": data.get("bloodPotency")}
    values |= {key: _at(data, "ephemeral", theirs) for theirs, key in _EPHEMERAL.items()}
    picked = _listed(data.get("skillSpecialties")) + _listed(_at(data, "predatorType", "pickedSpecialties"))
    return values, [(_at(each, "skill"), _at(each, "name")) for each in picked]
