"""Foundry dnd5e actors. Their items are put into a stat block's sentences, and read as those are."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any

from wodmagic.core.errors import WodmagicError
from wodmagic.syntax.files.rows import Row, at, listed, needed, number_at, text_at

from ..sheet.heroes import slots_at
from ..sheet.spells import known_spell
from .foundry_actor import Actor, NotUnderstood, system_of
from .foundry_items import Item
from .monsters import monster_row
from .stat_blocks import Feature, StatBlock

_CASTERS = {"full": 1, "half": 0.5, "artificer": 0.5, "third": 0.34}
_EXTRA_ATTACKS = {"Extra Attack": "two", "Two Extra Attacks": "three", "Three Extra Attacks": "four"}


def recognises(record: Any) -> bool:
    """By its stamp, or else by its shape: a Pathfinder actor has `saves`."""
    if at(record, "_stats", "systemId") == "dnd5e":
        return True
    system = system_of(record)
    return (
        number_at(system, "abilities", "str", "value") is not None
        and at(system, "saves") is None
        and at(system, "attributes", "hp") is not None
    )


def _casting(actor: Actor, limit: str, lists: str, ability: str = "", fixed: Any = None) -> Feature:
    """`fixed` may hold a DC and an attack bonus of its own."""
    system = actor.system
    level = (
        actor.level or number_at(system, "attributes", "spell", "level") or number_at(system, "details", "spellLevel")
    )
    bonus = actor.mods.get(ability, actor.casting) + actor.proficiency
    dc = number_at(fixed, "save") or 8 + bonus + actor.bonus("spell DC", "bonuses", "spell", "dc")
    figures = f"DC {dc}, {number_at(fixed, 'attack') or bonus:+} to hit"
    return Feature(f"Spellcasting{limit}", f"{level or 1}th-level spellcaster ({figures}):\n{lists}")


def _slots(actor: Actor) -> list[int]:
    by_class = sum(
        int((number_at(own, "levels") or 0) * _CASTERS.get(text_at(own, "spellcasting", "progression"), 0) + 0.5)
        for own in map(system_of, actor.classes)
    )
    stored = [at(actor.system, "spells", f"spell{level}") for level in range(1, 10)]
    most = [number_at(each, "override") or number_at(each, "max") or number_at(each, "value") or 0 for each in stored]
    return list(map(int, slots_at(by_class).split())) or most


def _own_spells(actor: Actor, spells: list[Any]) -> Iterator[Feature]:
    """Those that it casts with slots, at will, or so many times."""
    slots = "\n".join(f"{level}th level ({count} slots):" for level, count in enumerate(_slots(actor), 1) if count)
    of_class = next((text_at(system_of(each), "spellcasting", "ability") for each in actor.classes), "")
    for record in spells:
        spell, own = Item(actor, record), system_of(record)
        way = text_at(own, "preparation", "mode") or text_at(own, "method")
        prepared = at(own, "preparation", "prepared") or at(own, "prepared")
        try:
            limit = spell.limit()
        except NotUnderstood as error:
            actor.doubts.append(f"{spell.name} ({error})")
            continue
        needs_slot = number_at(own, "level") and way not in ("innate", "atwill") and not limit
        if needs_slot and actor.level and way in ("prepared", "spell") and not prepared:
            continue
        ability = text_at(own, "ability") or text_at(actor.system, "attributes", "spellcasting") or of_class
        heading = (slots or "1th level (0 slots):") if needs_slot else "at will:"
        yield _casting(actor, limit, f"{heading} {spell.name.replace(',', '')}", ability)


def _cast_through(item: Item, spells: list[Any]) -> Iterator[Feature]:
    """The spells of an item's `cast` activities. Each has that activity's uses, and takes no slot."""
    for activity in (each for each in item.activities if at(each, "type") == "cast"):
        uuid, cast = text_at(activity, "spell", "uuid"), at(activity, "spell")
        copies = [each for each in spells if _cached_for(each).endswith(f".{at(activity, '_id')}")]
        linked = re.search(rf"{re.escape(uuid)}\]\{{([^{{}}]*)", str(at(item.own, "description", "value")))
        name = text_at(next(iter(copies), None), "name") or (linked[1] if linked and uuid else item.name)
        known = known_spell(name)
        if known and (number_at(cast, "level") or 0) > known.level > 0:
            item.actor.doubts.append(f"{name} (its higher level)")
        fixed = at(cast, "challenge") if at(cast, "challenge", "override") else None
        yield _casting(item.actor, item.limit(activity), f"at will: {name}", text_at(cast, "ability"), fixed)


def _cached_for(spell: Any) -> str:
    return text_at(spell, "flags", "dnd5e", "cachedFor")


def _sections(actor: Actor) -> dict[str, list[Feature]]:
    spells = [each for each in actor.items if at(each, "type") == "spell"]
    own = [each for each in spells if not _cached_for(each)]
    sections = {"traits": list(_own_spells(actor, own)), "actions": []}
    resistances = number_at(actor.system, "resources", "legres", "max")
    for record in (each for each in actor.items if at(each, "type") in ("weapon", "feat") or _casts(each)):
        item = Item(actor, record)
        try:
            if item.activity("cast") and item.section() != "legendary actions" and not item.is_weapon:
                sections["traits"] += _cast_through(item, spells)
            elif item.name == "Legendary Resistance" and resistances:
                sections["traits"].append(Feature(f"{item.name} ({resistances}/Day)", ""))
            elif item.name not in _EXTRA_ATTACKS and not (own and "spellcasting" in item.name.lower()):
                sections.setdefault(item.section(), []).append(item.feature())
        except NotUnderstood as error:
            actor.doubts.append(f"{item.name} ({error} is not understood)")
    names = [text_at(each, "name") for each in actor.items]
    counts = [count for name, count in _EXTRA_ATTACKS.items() if name in names]
    if counts:
        sections["actions"].append(Feature("Multiattack", f"It makes {counts[-1]} attacks."))
    return sections


def _casts(record: Any) -> bool:
    activities = listed(at(system_of(record), "activities"))
    return at(record, "type") != "spell" and any(at(each, "type") == "cast" for each in activities)


def read(record: dict[str, Any]) -> Row:
    if record.get("type") not in ("npc", "character"):
        raise WodmagicError(
            f"This is a Foundry `{text_at(record, 'type')}`, not a creature. Export an NPC or a character."
        )
    actor = Actor(record)
    rating = at(actor.system, "details", "cr")
    block = StatBlock(
        text_at(record, "name"),
        needed(actor.hit_points(), "hit points"),
        actor.armour_class(),
        actor.saves(),
        actor.initiative(),
        f"fly {number_at(actor.system, 'attributes', 'movement', 'fly') or 0}",
        {"resists": actor.defence("dr"), "immune": actor.defence("di", "ci"), "vulnerable": actor.defence("dv")},
        _sections(actor),
        number_at(actor.system, "resources", "legact", "max") or 3,
        "" if rating is None else str(rating),
    )
    row = monster_row(block)
    level = {"level": str(actor.level)} if actor.level else {}
    return row._replace(cells={**row.cells, **level}, unread=tuple(dict.fromkeys((*row.unread, *actor.doubts))))
