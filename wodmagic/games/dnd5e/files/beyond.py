"""D&D Beyond characters. The file stores no totals, so they are worked out from its modifiers."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from wodmagic.games.d20.rules.actions import DAMAGE_TYPES
from wodmagic.syntax.files.rows import Row, action_name, at, listed, needed, number_at, text_at

from ..sheet.action_drafts import Deed, in_order
from ..sheet.features import (
    Arms,
    class_deeds,
    class_entries,
    extra_attack,
    left_out,
    martial_die,
    melee_extra,
    unarmed_strike,
)
from ..sheet.heroes import slots_at
from ..sheet.sheet import CONDITIONS, SCORES, modifier, proficiency
from ..sheet.spells import Caster, is_harmless
from .casting import spell_deeds, waiting_for_foes
from .prose import mean

_LIGHT, _MEDIUM, _HEAVY, _SHIELD = 1, 2, 3, 4
_OVERRIDDEN_AC, _AC_BONUSES = 1, (2, 3)  # kinds of `characterValues`


def recognises(record: Any) -> bool:
    return isinstance(record, dict) and record.keys() >= {"baseHitPoints", "modifiers"}


def wraps(record: Any) -> bool:
    return recognises(at(record, "data")) or recognises(at(record, "character"))


def _by_id(records: Any, number: int) -> int | None:
    return next((number_at(each, "value") for each in listed(records) if number_at(each, "id") == number), None)


def _weapons(items: list[Any]) -> list[Any]:
    return [each for each in items if at(each, "filterType") == "Weapon" and text_at(each, "damage", "diceString")]


class _Character:
    def __init__(self, record: dict[str, Any]) -> None:
        self.record = record
        self.classes = {text_at(each, "definition", "name").lower(): each for each in listed(record.get("classes"))}
        self.level = needed(sum(map(self.levels, self.classes)) or None, "class levels")
        self.proficiency = proficiency(self.level)
        worn = [each for each in listed(record.get("inventory")) if at(each, "equipped")]
        self.worn = [at(each, "definition") for each in worn]
        active = [
            at(each, "definition", "id")
            for each in worn
            if at(each, "isAttuned") or not at(each, "definition", "canAttune")
        ]
        groups = record["modifiers"] if isinstance(record["modifiers"], dict) else {}
        self.modifiers = [
            each
            for group, found in groups.items()
            for each in listed(found)
            if group != "item" or at(each, "componentId") in active
        ]
        self.mods = [modifier(self.score(number, name)) for number, name in enumerate(SCORES, 1)]
        self.features = [text_at(each, "name") for group in listed(record.get("actions")) for each in listed(group)]
        self.features += [text_at(each, "definition", "name") for each in listed(record.get("feats"))]

    def levels(self, name: str) -> int:
        return number_at(self.classes.get(name), "level") or 0

    def having(self, kind: str, *names: str) -> list[Any]:
        return [
            each for each in self.modifiers if at(each, "type") == kind and (not names or at(each, "subType") in names)
        ]

    def value(self, each: Any) -> int:
        ability = number_at(each, "statId")
        return (number_at(each, "value") or 0) + (self.mods[ability - 1] if ability and 1 <= ability <= 6 else 0)

    def bonus(self, *names: str) -> int:
        return sum(map(self.value, self.having("bonus", *names)))

    def score(self, number: int, name: str) -> int:
        score = needed(_by_id(self.record.get("stats"), number), f"{name} score")
        score += _by_id(self.record.get("bonusStats"), number) or 0
        score += sum(number_at(each, "value") or 0 for each in self.having("bonus", f"{name}-score"))
        fixed = [number_at(each, "value") or 0 for each in self.having("set", f"{name}-score")]
        return _by_id(self.record.get("overrideStats"), number) or max([score, *fixed])

    def hit_points(self) -> str:
        record = self.record
        most = needed(number_at(record, "baseHitPoints"), "hit points") + (number_at(record, "bonusHitPoints") or 0)
        most += self.level * (self.mods[2] + self.bonus("hit-points-per-level"))
        most = number_at(record, "overrideHitPoints") or most
        return f"{max(0, most - (number_at(record, 'removedHitPoints') or 0))}/{most}"

    def armour_class(self) -> int:
        dex, values = self.mods[1], listed(self.record.get("characterValues"))
        worn = {number_at(each, "armorTypeId"): number_at(each, "armorClass") or 0 for each in self.worn}
        suits = [
            worn[kind] + more for kind, more in ((_LIGHT, dex), (_MEDIUM, min(2, dex)), (_HEAVY, 0)) if kind in worn
        ]
        if suits:
            ac = max(suits) + self.bonus("armored-armor-class")
        else:
            ac = 10 + dex + max([0, *map(self.value, self.having("set", "unarmored-armor-class"))])
            if _SHIELD not in worn:
                ac += self.bonus("unarmored-armor-class")
        ac += worn.get(_SHIELD, 0) + self.bonus("armor-class")
        ac += sum(number_at(each, "value") or 0 for each in values if number_at(each, "typeId") in _AC_BONUSES)
        for each in values:
            if number_at(each, "typeId") == _OVERRIDDEN_AC:
                return number_at(each, "value") or ac
        return ac

    def saves(self) -> Iterator[str]:
        for name, mod in zip(SCORES, self.mods, strict=True):
            trained = self.proficiency if self.having("proficiency", f"{name}-saving-throws") else 0
            yield f"{name[:3]} {mod + trained + self.bonus('saving-throws', f'{name}-saving-throws'):+}"

    def weapon(self, item: Any) -> Deed:
        strength, dex = self.mods[:2]
        ranged = number_at(item, "attackType") == 2
        monkish = at(item, "isMonkWeapon") and self.levels("monk")
        finesse = monkish or any(at(each, "name") == "Finesse" for each in listed(at(item, "properties")))
        mod = dex if ranged else strength
        if finesse:
            mod = max(strength, dex)
        magic = sum(
            number_at(each, "value") or 0
            for each in listed(at(item, "grantedModifiers"))
            if at(each, "subType") == "magic"
        )
        kinds = [
            "simple-weapons" if number_at(item, "categoryId") == 1 else "martial-weapons",
            "-".join(text_at(item, "type").lower().replace(",", "").split()),
        ]
        hit = mod + magic + (self.proficiency if self.having("proficiency", *kinds) else 0)
        hit += self.bonus("ranged-weapon-attacks" if ranged else "melee-weapon-attacks", "weapon-attacks")
        dice = text_at(item, "damage", "diceString")
        if monkish and mean(dice) < mean(f"1d{martial_die(self.levels('monk'))}"):
            dice = f"1d{martial_die(self.levels('monk'))}"
        damage = f"{dice}{mod + magic:+}".removesuffix("+0")
        damage += f" {text_at(item, 'damageType').lower()}"
        if not ranged:
            damage += "".join(melee_extra(name, self.levels(name)) for name in self.classes)
        deed = Deed("action", action_name(text_at(item, "name")), f"attack {hit:+} {damage}", 0.65 * mean(damage))
        return deed.having("ranged" if ranged else "", "magical" if magic or at(item, "magic") else "")

    def fighting(self, cells: dict[str, str]) -> Iterator[Deed]:
        carried = [at(each, "definition") for each in listed(self.record.get("inventory"))]
        deeds = [self.weapon(item) for item in _weapons(self.worn) or _weapons(carried)]
        nimble = max(self.mods[:2])
        if not deeds and self.levels("monk"):
            deeds = [unarmed_strike(self.levels("monk"), nimble + self.proficiency, nimble)]
        elif not deeds:
            punch = f"attack {self.mods[0] + self.proficiency:+} {max(1, 1 + self.mods[0])} bludgeoning"
            deeds = [Deed("action", "Unarmed Strike", punch)]
        blows = 1 + max([0, *map(self.value, self.having("set", "extra-attacks"))])
        arms = Arms(max(deeds, key=lambda deed: deed.worth), blows, nimble + self.proficiency, nimble)
        yield from (*deeds, *extra_attack(arms))
        for name in self.classes:
            yield from class_deeds(name, self.levels(name), arms)
            for entry, value in class_entries(name, self.levels(name)).items():
                cells[entry] = " ".join(dict.fromkeys(f"{cells.get(entry, '')} {value}".split()))

    def features_left_out(self) -> Iterator[str]:
        """The file's modifiers already hold what Slippery Mind gives."""
        for name, own in self.classes.items():
            yield from (each for each in left_out(name, self.levels(name), subclass=False) if each != "Slippery Mind")
            for feature in listed(at(own, "subclassDefinition", "classFeatures")):
                of_class = any(
                    at(each, "name") == at(feature, "name") for each in listed(at(own, "definition", "classFeatures"))
                )
                if not of_class and (number_at(feature, "requiredLevel") or 0) <= self.levels(name):
                    yield text_at(feature, "name")

    def casters(self) -> dict[str, Any]:
        """Its classes that cast spells."""
        return {
            name: each
            for name, each in self.classes.items()
            if any(at(each, key, "canCastSpells") for key in ("definition", "subclassDefinition"))
        }

    def casting_modifier(self) -> int:
        abilities = [
            number_at(each, key, "spellCastingAbilityId")
            for each in self.casters().values()
            for key in ("definition", "subclassDefinition")
        ]
        return max((self.mods[each - 1] for each in abilities if each and 1 <= each <= 6), default=max(self.mods[3:]))

    def slots(self) -> list[int]:
        """One class has a table of its own. Several add up their shares of levels."""
        casters = self.casters()
        if len(casters) == 1:
            ((name, own),) = casters.items()
            table = listed(at(own, "definition", "spellRules", "levelSpellSlots"))[self.levels(name) :]
            return [number_at(each) or 0 for each in listed(table[0])] if table else []
        shares = [
            self.levels(name) // (number_at(each, "definition", "spellRules", "multiClassSpellSlotDivisor") or 1)
            for name, each in casters.items()
            if name != "warlock"
        ]
        return list(map(int, slots_at(sum(shares)).split()))

    def ready_spells(self) -> list[Any]:
        """Those of its classes, but for any that it has not prepared, and then those from elsewhere."""
        own = [each for group in listed(self.record.get("classSpells")) for each in listed(at(group, "spells"))]
        if any(at(each, "prepared") for each in own):
            own = [
                each
                for each in own
                if at(each, "prepared") or at(each, "alwaysPrepared") or not at(each, "definition", "level")
            ]
        return own + [each for group in listed(self.record.get("spells")) for each in listed(group)]

    def spells(self, cells: dict[str, str], unread: list[str]) -> Iterator[Deed]:
        mod, slots = self.casting_modifier(), self.slots()
        if "warlock" in self.casters():
            unread.append("pact slots coming back on a short rest")
        if any(slots):
            cells["slots"] = " ".join(map(str, slots)).rstrip(" 0")
            cells["spell dc"] = str(8 + mod + self.proficiency)
        caster = Caster(
            8 + mod + self.proficiency + self.bonus("spell-save-dc"),
            mod + self.proficiency + self.bonus("spell-attacks"),
            self.level,
            mod,
        )
        for spell in self.ready_spells():
            name, uses = text_at(spell, "definition", "name"), number_at(spell, "limitedUse", "maxUses")
            deeds = spell_deeds(name, caster, f"uses {uses}" if uses else "")
            if not deeds and not is_harmless(name):
                unread.append(name)
            yield from deeds


def read(record: dict[str, Any]) -> Row:
    hero = _Character(record)
    cells = {"hp": hero.hit_points(), "ac": str(hero.armour_class()), "saves": " ".join(hero.saves())}
    cells["init"] = str(hero.mods[1] + hero.bonus("initiative"))
    main = max(hero.classes.values(), key=lambda each: number_at(each, "level") or 0)
    cells["hit dice"] = f"{hero.level}d{number_at(main, 'definition', 'hitDice') or 8}{hero.mods[2]:+}"
    cells["level"] = str(hero.level)
    if temporary := number_at(record, "temporaryHitPoints"):
        cells["temp hp"] = str(temporary)
    for entry, kind in ("resists", "resistance"), ("immune", "immunity"), ("vulnerable", "vulnerability"):
        known = [*DAMAGE_TYPES, *CONDITIONS] if entry == "immune" else DAMAGE_TYPES
        named = [text_at(each, "subType") for each in hero.having(kind)]
        if words := [word for word in named if word in known]:
            cells[entry] = " ".join(dict.fromkeys(words))
    unread = list(hero.features_left_out())
    fighting = list(hero.fighting(cells))
    best = max((deed.worth for deed in fighting if deed.timing == "action" and "heal" not in deed.effect), default=0)
    deeds = in_order([*fighting, *(waiting_for_foes(deed, best) for deed in hero.spells(cells, unread))])
    lines = {deed.name: deed.line for deed in deeds}
    unread += [name.partition(":")[0] for name in hero.features if name not in lines and name.lower() not in cells]
    unread += [
        text_at(each, "name")
        for each in hero.worn
        if at(each, "magic") and at(each, "filterType") not in ("Weapon", "Armor")
    ]
    unread += [
        f"advantage on some {text_at(each, 'subType').replace('-', ' ')}"
        for each in hero.having("advantage")
        if "saving" in text_at(each, "subType")
    ]
    if hero.having("damage"):
        unread.append("a fighting style's damage")
    return Row(text_at(record, "name"), cells, "", tuple(lines.values()), tuple(filter(None, unread)))
