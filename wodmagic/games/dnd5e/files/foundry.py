"""Foundry dnd5e actors. Their items are put into a stat block's sentences, and read as those are."""

from __future__ import annotations

import re
from typing import Any

from ....core.errors import WodmagicError
from ....syntax.files.rows import Row, at, listed, needed, number_at, text_at, without_tags
from ...d20.actions import WEAPON_TYPES
from ..heroes import slots_at
from ..sheet import ABILITIES, SCORES, modifier, proficiency
from .monsters import monster_row
from .stat_blocks import Feature, StatBlock

_SECTIONS = {
    "action": "actions",
    "bonus": "bonus actions",
    "reaction": "reactions",
    "legendary": "legendary actions",
    "lair": "lair actions",
}
_METALS = {"sil": "silver", "ada": "adamantine"}
_CASTERS = {"full": 1, "half": 0.5, "artificer": 0.5, "third": 0.34}


def _system(record: Any) -> Any:
    return at(record, "system") or at(record, "data")


def recognises(record: Any) -> bool:
    return (
        at(record, "_stats", "systemId") == "dnd5e"
        or number_at(_system(record), "abilities", "str", "value") is not None
        and at(_system(record), "saves") is None
        and at(_system(record), "attributes", "hp") is not None
    )


class _Actor:
    def __init__(self, record: dict[str, Any]) -> None:
        self.record, self.system, self.items = record, _system(record), listed(record.get("items"))
        self.mods = {
            key: modifier(needed(number_at(self.system, "abilities", key, "value"), f"{key} score"))
            for key in dict.fromkeys(ABILITIES.values())
        }
        self.classes = [_system(item) for item in self.items if at(item, "type") == "class"]
        self.level = sum(number_at(each, "levels") or 0 for each in self.classes)
        self.proficiency = proficiency(self.level or number_at(self.system, "details", "cr") or 0)
        self.casting = self.mods.get(text_at(self.system, "attributes", "spellcasting"), 0)

    def hit_points(self) -> int | None:
        most = number_at(self.system, "attributes", "hp", "max")
        return most or number_at(self.system, "attributes", "hp", "value") or None

    def armour_class(self) -> int:
        ac, mods = at(self.system, "attributes", "ac"), self.mods
        how = text_at(ac, "calc")
        if how in ("", "flat", "natural") and (flat := number_at(ac, "flat") or number_at(ac, "value")):
            if how != "natural":
                return flat
            base = flat
        elif how == "custom":
            raise WodmagicError("Its armour class is a formula. Set a flat one in Foundry, and export it again.")
        else:
            base = (
                10
                + mods["dex"]
                + {"mage": 3, "draconic": 3, "unarmoredMonk": mods["wis"], "unarmoredBarb": mods["con"]}.get(how, 0)
            )
        shield = 0
        for item in (_system(each) for each in self.items if at(each, "type") == "equipment"):
            kind, value = (
                text_at(item, "type", "value") or text_at(item, "armor", "type"),
                number_at(item, "armor", "value") or 0,
            )
            value += number_at(item, "armor", "magicalBonus") or 0
            if at(item, "equipped") and kind == "shield":
                shield = value
            elif at(item, "equipped") and how == "default" and kind in ("light", "medium", "heavy"):
                base = value + {"light": mods["dex"], "medium": min(2, mods["dex"]), "heavy": 0}[kind]
        return base + shield

    def damage(self, part: Any, mod: int, added: int = 0) -> str:
        """`1d6+2 piercing damage`, from the old pair or the new record."""
        if isinstance(part, list):
            formula, kind = (*map(str, part), "", "")[:2]
        else:
            dice = (
                f"{number_at(part, 'number') or 1}d{number_at(part, 'denomination')}"
                if number_at(part, "denomination")
                else ""
            )
            custom = text_at(part, "custom", "formula") if at(part, "custom", "enabled") else ""
            formula = custom or "+".join(filter(None, [dice, text_at(part, "bonus")]))
            kind = str(next(iter(listed(at(part, "types"))), ""))
        formula = re.sub(r"@abilities\.(\w+)\.mod", lambda found: str(self.mods.get(found[1], 0)), formula)
        formula = re.sub(r"\[\w*\]|\s", "", formula.replace("@mod", str(mod))).replace("+-", "-")
        dice_terms = re.findall(r"\d+d\d+", formula)
        flat = added + sum(map(int, re.findall(r"[-+]?(?<![d\d])\d{1,4}(?![d\d])", formula)))
        total = "+".join(dice_terms) + (f"{flat:+}" if flat or not dice_terms else "")
        return f"{total.removeprefix('+')} {kind} damage" if formula else ""

    def attack(self, item: Any, activity: Any) -> str:
        properties = at(item, "properties")
        finesse = "fin" in properties if isinstance(properties, list) else at(properties, "fin")
        kind = text_at(item, "actionType")
        ranged = (
            text_at(activity, "attack", "type", "value") == "ranged"
            or kind.startswith("r")
            or text_at(item, "type", "value").endswith("R")
        )
        ability = text_at(activity, "attack", "ability") or text_at(item, "ability")
        mod = max(self.mods["str"], self.mods["dex"]) if finesse else self.mods["dex" if ranged else "str"]
        mod = (
            self.casting
            if ability == "spellcasting" or (kind.endswith("sak") and not ability)
            else self.mods.get(ability, mod)
        )
        magic = number_at(item, "magicalBonus") or 0
        bonus = (
            number_at(activity, "attack", "bonus")
            or number_at(item, "attack", "bonus")
            or number_at(item, "attackBonus")
            or 0
        )
        if not (at(activity, "attack", "flat") or at(item, "attack", "flat")):
            bonus += mod + magic + (0 if at(item, "proficient") in (0, False) else self.proficiency)
        parts = [
            self.damage(part, mod)
            for part in listed(at(item, "damage", "parts")) + listed(at(activity, "damage", "parts"))
        ]
        if (base := at(item, "damage", "base")) and at(activity, "damage", "includeBase") is not False:
            with_mod = number_at(base, "denomination") and "@mod" not in str(base)
            parts.insert(0, self.damage(base, mod, magic + (mod if with_mod else 0)))
        return f"{'Ranged' if ranged else 'Melee'} Attack: {bonus:+} to hit. Hit: {' plus '.join(filter(None, parts))}."

    def save(self, item: Any, activity: Any) -> str:
        ability = at(activity, "save", "ability")
        key = str(next(iter(listed(ability)), ability))
        by = text_at(activity, "save", "dc", "calculation")
        dc = (
            8 + self.proficiency + self.mods.get(by, self.casting)
            if by
            else number_at(activity, "save", "dc", "formula")
        )
        parts = " plus ".join(self.damage(part, 0) for part in listed(at(activity, "damage", "parts")))
        template = (
            at(activity, "target", "template")
            if at(activity, "target", "template", "size")
            else at(item, "target", "template")
        )
        area = (
            f"{number_at(template, 'size')}-foot {text_at(template, 'type')}. " if number_at(template, "size") else ""
        )
        half = ", or half as much" if at(activity, "damage", "onSave") == "half" else ""
        name = next((score for score in SCORES if score.startswith(key)), "")
        return f" {area}DC {dc} {name} saving throw{f', taking {parts}{half}' if parts else ' or'}"

    def feature(self, record: Any) -> tuple[str, Feature]:
        item = _system(record)
        activities = {text_at(each, "type"): each for each in reversed(listed(at(item, "activities")))}
        first = next(iter(listed(at(item, "activities"))), item)
        text = without_tags(str(at(item, "description", "value") or ""))
        text = re.sub(r"(?:\[\[[^\[\]]*\]\]|@\w+\[[^\[\]]*\])\{([^{}]*)\}", r"\1", text)
        text = re.sub(r"(?i)&Reference\[(?:\w+=)?(\w+)[^\[\]]*\]", r"\1", text)
        text = re.sub(r"\[\[/(?:r|roll|item) ([^\[\].]*)\]\]", r"\1", text)
        if ("attack" in activities or text_at(item, "actionType").endswith("ak")) and not re.search(
            r"\d to hit.*\d.*damage", text, re.DOTALL
        ):
            text = (
                self.attack(item, activities.get("attack"))
                + (self.save(item, activities["save"]) if "save" in activities else "")
                + " "
                + re.sub(r"\[\[[^\[\]]*\]\]", "", text)
            )
        elif "save" in activities and not re.search(r"DC \d", text):
            text = self.save(item, activities["save"]) + " " + re.sub(r"\[\[[^\[\]]*\]\]", "", text)
        recovery = next(iter(listed(at(item, "uses", "recovery"))), None)
        recharge = number_at(item, "recharge", "value") or (
            number_at(recovery, "formula") if at(recovery, "period") == "recharge" else None
        )
        uses, cost = (
            number_at(item, "uses", "max"),
            number_at(first, "activation", "value") or number_at(item, "activation", "cost"),
        )
        limit = f" (Recharge {recharge})" if recharge else f" ({uses}/Day)" if uses else ""
        section = _SECTIONS.get(
            text_at(first, "activation", "type"), "actions" if at(record, "type") == "weapon" else "traits"
        )
        return section, Feature(
            text_at(record, "name") + limit + (f" (Costs {cost} Actions)" if cost and cost > 1 else ""), text
        )

    def spells(self) -> Feature:
        slots = [
            number_at(self.system, "spells", f"spell{level}", "override")
            or number_at(self.system, "spells", f"spell{level}", "max")
            or number_at(self.system, "spells", f"spell{level}", "value")
            or 0
            for level in range(1, 10)
        ]
        if by_class := sum(
            int((number_at(each, "levels") or 0) * _CASTERS.get(text_at(each, "spellcasting", "progression"), 0) + 0.5)
            for each in self.classes
        ):
            slots = list(map(int, slots_at(by_class).split()))
        groups: dict[str, list[str]] = {
            f"{level}th level ({count} slots)": [] for level, count in enumerate(slots, 1) if count
        }
        for record in (each for each in self.items if at(each, "type") == "spell"):
            item = _system(record)
            mode, uses = text_at(item, "preparation", "mode") or text_at(item, "method"), number_at(item, "uses", "max")
            heading = f"{min(9, uses)}/day" if uses else "at will"
            if number_at(item, "level") and mode not in ("innate", "atwill") and not uses:
                if self.level and mode == "prepared" and not at(item, "preparation", "prepared"):
                    continue
                heading = next((each for each in groups if "slots" in each), "1th level (0 slots)")
            groups.setdefault(heading, []).append(text_at(record, "name").replace(",", ""))
        level = (
            self.level
            or number_at(self.system, "attributes", "spell", "level")
            or number_at(self.system, "details", "spellLevel")
            or 1
        )
        bonus = self.casting + self.proficiency
        lists = "\n".join(f"{heading}: {', '.join(names)}" for heading, names in groups.items())
        return Feature("Spellcasting", f"{level}th-level spellcaster (DC {8 + bonus}, {bonus:+} to hit):\n{lists}")

    def defence(self, *keys: str) -> str:
        phrases = []
        for trait in (at(self.system, "traits", key) for key in keys):
            kinds = [str(each) for each in listed(at(trait, "value"))]
            weapons = [each for each in kinds if each in WEAPON_TYPES and at(trait, "bypasses")]
            weapons += WEAPON_TYPES if "physical" in kinds else ()
            metals = [_METALS.get(str(each), "") for each in listed(at(trait, "bypasses"))]
            phrases += [each for each in kinds if each not in (*weapons, "physical")]
            phrases += [text_at(trait, "custom"), " ".join([*weapons, "nonmagical", *metals]) if weapons else ""]
        return "; ".join(phrases)


def read(record: dict[str, Any]) -> Row:
    if record.get("type") not in ("npc", "character"):
        raise WodmagicError(
            f"This is a Foundry `{text_at(record, 'type')}`, not a creature. Export an NPC or a character."
        )
    actor = _Actor(record)
    sections: dict[str, list[Feature]] = {}
    casts = any(at(item, "type") == "spell" for item in actor.items)
    for item in actor.items:
        if at(item, "type") in ("weapon", "feat") and not (casts and "spellcasting" in text_at(item, "name").lower()):
            section, feature = actor.feature(item)
            sections.setdefault(section, []).append(feature)
    if casts:
        sections.setdefault("traits", []).append(actor.spells())
    if any(text_at(item, "name") == "Extra Attack" for item in actor.items):
        sections["traits"] = [each for each in sections.get("traits", ()) if each.name != "Extra Attack"]
        sections.setdefault("actions", []).append(Feature("Multiattack", "It makes two attacks."))
    system = actor.system
    block = StatBlock(
        text_at(record, "name"),
        needed(actor.hit_points(), "hit points"),
        actor.armour_class(),
        {
            key: mod + (actor.proficiency if number_at(system, "abilities", key, "proficient") else 0)
            for key, mod in actor.mods.items()
        },
        actor.mods["dex"] + (number_at(system, "attributes", "init", "bonus") or 0),
        f"fly {number_at(system, 'attributes', 'movement', 'fly') or 0}",
        {"resists": actor.defence("dr"), "immune": actor.defence("di", "ci"), "vulnerable": actor.defence("dv")},
        sections,
        number_at(system, "resources", "legact", "max") or 3,
        str(at(system, "details", "cr")),
    )
    row = monster_row(block)
    doubts = ["active effects"] if any(not at(each, "disabled") for each in listed(record.get("effects"))) else []
    if not number_at(system, "attributes", "hp", "max"):
        doubts.append("a hit point maximum above the present points")
    return row._replace(unread=(*row.unread, *doubts))
