"""The figures of a Foundry dnd5e actor, which stores few totals: its formulas, its effects, its defences."""

from __future__ import annotations

import re
from copy import deepcopy
from typing import Any

from wodmagic.core.errors import WodmagicError
from wodmagic.core.rules.formula import Chain, Formula, Handful, Varying, evaluated, handfuls, spelled, walked
from wodmagic.games.d20.rules.actions import WEAPON_TYPES
from wodmagic.syntax.dice.notation import read_amount
from wodmagic.syntax.files.rows import at, listed, needed, number_at, text_at
from wodmagic.syntax.tokens import Cursor

from ..sheet.sheet import ABILITIES, modifier, proficiency
from .prose import DICE

_ADD, _OVERRIDE = 2, 5  # the modes of an effect's change
_READ = re.compile(
    r"system\.(attributes\.(ac\.(calc|bonus|flat|formula)|init\.bonus|hp\.bonuses\.\w+)|traits\.(d[irv]|ci)\.value|"
    r"bonuses\.([mr][ws]ak\.(attack|damage)|abilities\.save|spell\.dc)|abilities\.\w+\.(value|bonuses\.save)|"
    r"properties|magicalBonus|damage\.base\.[\w.]+)"
)
_BEARS = re.compile(
    r"attributes\.(ac|hp|init|death)|bonuses\.(?!abilities\.(check|skill)|check)|traits\.d|^flags|damage"
)
_METALS = {"sil": "silver", "ada": "adamantine"}


class NotUnderstood(WodmagicError):
    """A formula."""


def system_of(record: Any) -> Any:
    return at(record, "system") or at(record, "data")


def _simplified(node: Formula, children: list[Formula]) -> Formula:
    """With all that needs no dice worked out."""
    if isinstance(node, Varying):
        return node.so_many(children[0]) if isinstance(children[0], int) else node
    if isinstance(node, int | Handful):
        return node
    whole = node.with_children(children)
    value = None if handfuls(whole) else evaluated(whole, lambda dice: 0)
    return value if isinstance(value, int) else whole  # a fraction waits for its `floor`


def _terms(formula: Formula, sign: int = 1) -> list[tuple[int, Formula]]:
    if not (isinstance(formula, Chain) and set(formula.signs) <= {"+", "-"}):
        return [(sign, formula)]
    signed = [(sign, formula.first), *((sign if each == "+" else -sign, term) for each, term in formula.rest)]
    return [found for each, term in signed for found in _terms(term, each)]


class Actor:
    def __init__(self, record: dict[str, Any]) -> None:
        self.record = record = deepcopy(record)
        self.doubts: list[str] = []  # what could not be read
        self.items = listed(record.get("items"))
        for item in self.items:
            for effect in listed(at(item, "effects")):
                if at(effect, "type") == "enchantment":
                    self._apply(effect, item if at(effect, "origin") else None)
                elif at(effect, "transfer") and self._in_use(system_of(item)):
                    self._apply(effect, record if "system" in record else None)
        for effect in listed(record.get("effects")):
            if not self._is_copy(effect):
                self._apply(effect, record)
        self.system = system_of(record)
        self.mods = {
            key: modifier(needed(number_at(self.system, "abilities", key, "value"), f"{key} score"))
            for key in dict.fromkeys(ABILITIES.values())
        }
        self.classes = [item for item in self.items if at(item, "type") == "class"]
        self.level = sum(number_at(system_of(each), "levels") or 0 for each in self.classes)
        self.proficiency = proficiency(self.level or number_at(self.system, "details", "cr") or 0)
        self.casting = self.mods.get(text_at(self.system, "attributes", "spellcasting"), 0)
        self.references = self._references()

    # Active effects

    @staticmethod
    def _in_use(item: Any) -> bool:
        unattuned = at(item, "attunement") in ("required", 1) and not at(item, "attuned")
        return at(item, "equipped") is not False and not unattuned

    def _is_copy(self, effect: Any) -> bool:
        """Older versions put a copy of an item's effect on its actor."""
        own = [(item, each) for item in self.items for each in listed(at(item, "effects")) if at(each, "transfer")]
        return "system" in self.record and any(
            text_at(effect, "origin").endswith(f"Item.{at(item, '_id')}")
            and at(each, "changes") == at(effect, "changes")
            for item, each in own
        )

    def _apply(self, effect: Any, owner: Any) -> None:
        if at(effect, "disabled") or not isinstance(owner, dict):
            return
        for change in listed(at(effect, "changes")):
            key, value, mode = text_at(change, "key"), str(at(change, "value")), at(change, "mode")
            *path, last = key.split(".")
            if not (_READ.fullmatch(key) and mode in (_ADD, _OVERRIDE) and isinstance(at(owner, "system"), dict)):
                if _BEARS.search(key) or _READ.fullmatch(key):
                    self.doubts.append(f"the active effect {text_at(effect, 'name') or text_at(effect, 'label')}")
                continue
            holder = owner
            for step in path:
                holder[step] = holder[step] if isinstance(holder.get(step), dict) else {}
                holder = holder[step]
            old = holder.get(last)
            if isinstance(old, list) or key.startswith("system.traits") or last == "properties":
                holder[last] = [*(listed(old) if mode == _ADD else ()), value]
            elif mode == _OVERRIDE or not old:
                holder[last] = {"true": True, "false": False}.get(value, value)
            else:
                more = number_at(value)
                holder[last] = old + more if isinstance(old, int) and more is not None else f"{old}+({value})"

    # Formulas

    def _references(self) -> dict[str, object]:
        """What a formula may name after `@`."""
        dc = 8 + self.proficiency
        known: dict[str, object] = {"prof": self.proficiency, "attributes.prof": self.proficiency}
        known |= {"details.level": self.level, "attributes.spell.dc": dc + self.casting}
        known |= {"attributes.spelldc": dc + self.casting, "attributes.spell.mod": self.casting}
        known["attributes.spell.attack"] = self.proficiency + self.casting
        for key, mod in self.mods.items():
            known |= {f"abilities.{key}.mod": mod, f"abilities.{key}.dc": dc + mod}
            known[f"abilities.{key}.attack"] = self.proficiency + mod
        levels = {_identifier(each): number_at(system_of(each), "levels") or 0 for each in self.classes}
        known |= {f"classes.{name}.levels": level for name, level in levels.items()}
        for item in self.items:
            name = _identifier(item)
            level = levels.get(text_at(system_of(item), "classIdentifier") or name, self.level)
            for each in listed(at(system_of(item), "advancement")):
                steps = at(each, "configuration", "scale")
                steps = steps if at(each, "type") == "ScaleValue" and isinstance(steps, dict) else {}
                reached = [
                    steps[step]
                    for step in sorted(steps, key=lambda step: number_at(step) or 0)
                    if (number_at(step) or 0) <= level
                ]
                if reached:
                    key = text_at(each, "configuration", "identifier") or _slug(text_at(each, "title"))
                    known |= _scale(f"scale.{name}.{key}", reached)
        return known

    def formula(self, text: object, mod: int = 0) -> str:
        """As a stat block would have it, such as `2d6+3`. `mod` is what `@mod` stands for."""
        known = {**self.references, "mod": mod}
        unknown = NotUnderstood(f"the formula {str(text)[:40]}")

        def value(found: re.Match[str]) -> str:
            if found[1] not in known:
                raise unknown
            return f"({known[found[1]]})" if isinstance(known[found[1]], int) else str(known[found[1]])

        filled = re.sub(r"@([a-zA-Z](?:[\w.]|-(?=[a-z]))*)", value, re.sub(r"\[[\w ]*\]", "", str(text or 0)[:200]))
        try:
            cursor = Cursor(re.sub(r"\s", "", filled).replace("++", "+").replace("+-", "-").removeprefix("+") or "0")
            terms = _terms(walked(read_amount(cursor), _simplified))
        except (WodmagicError, ZeroDivisionError):
            raise unknown from None
        dice = "".join(
            f"{'+' if sign > 0 else '-'}{spelled(term)}" for sign, term in terms if not isinstance(term, int)
        )
        flat = sum(sign * term for sign, term in terms if isinstance(term, int))
        total = (dice + (f"{flat:+}" if flat or not dice else "")).removeprefix("+")
        if not cursor.done or (dice and not re.fullmatch(DICE, total)):
            raise unknown
        return total

    def number(self, text: object, mod: int = 0) -> int:
        found = number_at(self.formula(text, mod))
        if found is None:
            raise NotUnderstood(f"the formula {str(text)[:40]}")
        return found

    def bonus(self, what: str, *path: str) -> int:
        """One that is not understood is named, and left out."""
        try:
            return self.number(at(self.system, *path))
        except NotUnderstood as error:
            self.doubts.append(f"{error} in its {what}")
            return 0

    # Figures

    def hit_points(self) -> int | None:
        """A character's maximum is not stored, but what it gained at each level is."""
        if most := number_at(self.system, "attributes", "hp", "max"):
            return most
        gained = []
        for own in map(system_of, self.classes):
            die = number_at((text_at(own, "hd", "denomination") or text_at(own, "hitDice")).removeprefix("d")) or 0
            for each in listed(at(own, "advancement")):
                rolls = listed(at(each, "value"))[: number_at(own, "levels")] if at(each, "type") == "HitPoints" else []
                gained += [
                    die if roll == "max" else die // 2 + 1 if roll == "avg" else number_at(roll) or 0 for roll in rolls
                ]
        if not gained or len(gained) != self.level:
            self.doubts.append("a hit point maximum above the present points")
            return number_at(self.system, "attributes", "hp", "value") or None
        each_level = self.mods["con"] + self.bonus("hit points", "attributes", "hp", "bonuses", "level")
        return (
            sum(gained) + self.level * each_level + self.bonus("hit points", "attributes", "hp", "bonuses", "overall")
        )

    def initiative(self) -> int:
        ability = self.mods.get(text_at(self.system, "attributes", "init", "ability"), self.mods["dex"])
        if at(self.record, "flags", "dnd5e", "initiativeAlert"):
            self.doubts.append("Alert")
        return ability + self.bonus("initiative", "attributes", "init", "bonus")

    def saves(self) -> dict[str, int]:
        to_all = self.bonus("saves", "bonuses", "abilities", "save")
        return {
            key: mod
            + self.proficiency * (number_at(self.system, "abilities", key, "proficient") or 0)
            + self.bonus("saves", "abilities", key, "bonuses", "save")
            + to_all
            for key, mod in self.mods.items()
        }

    def armour_class(self) -> int:
        ac, mods = at(self.system, "attributes", "ac"), self.mods
        how, flat = text_at(ac, "calc"), number_at(ac, "flat") or number_at(ac, "value")
        if how in ("", "flat") and flat:
            return flat
        unarmoured = {"mage": 3, "draconic": 3, "unarmoredMonk": mods["wis"], "unarmoredBarb": mods["con"]}
        base = 10 + mods["dex"] + {**unarmoured, "unarmoredBard": mods["cha"]}.get(how, 0)
        if how == "natural" and flat:
            base = flat
        elif how == "custom":
            try:
                base = self.number(text_at(ac, "formula") or "?")
            except NotUnderstood:
                fix = "Set a flat one in Foundry, and export it again."
                raise WodmagicError(f"Its armour class is a formula that is not understood. {fix}") from None
        shield = 0
        for item in (system_of(each) for each in self.items if at(each, "type") == "equipment"):
            kind = text_at(item, "type", "value") or text_at(item, "armor", "type")
            value = (number_at(item, "armor", "value") or 0) + (number_at(item, "armor", "magicalBonus") or 0)
            if at(item, "equipped") and kind == "shield":
                shield = value
            elif at(item, "equipped") and how == "default" and kind in ("light", "medium", "heavy"):
                base = value + {"light": mods["dex"], "medium": min(2, mods["dex"]), "heavy": 0}[kind]
        return base + shield + self.bonus("armour class", "attributes", "ac", "bonus")

    def defence(self, *keys: str) -> str:
        """As a stat block's phrases."""
        phrases = []
        for trait in (at(self.system, "traits", key) for key in keys):
            kinds = [str(each) for each in listed(at(trait, "value"))]
            weapons = [each for each in kinds if each in WEAPON_TYPES and at(trait, "bypasses")]
            weapons += WEAPON_TYPES if "physical" in kinds else ()
            metals = [_METALS.get(str(each), "") for each in listed(at(trait, "bypasses"))]
            phrases += [each for each in kinds if each not in (*weapons, "physical")]
            phrases += [text_at(trait, "custom"), " ".join([*weapons, "nonmagical", *metals]) if weapons else ""]
        return "; ".join(phrases)


def _slug(name: str) -> str:
    return "-".join(name.lower().split())


def _identifier(item: Any) -> str:
    return text_at(system_of(item), "identifier") or _slug(text_at(item, "name"))


def _scale(key: str, steps: list[Any]) -> dict[str, object]:
    """A figure that grows with a class. A step may give only what changes."""

    def latest(*names: str) -> int | None:
        return next((found for step in steps[::-1] for name in names if (found := number_at(step, name))), None)

    if faces := latest("faces", "die"):
        number = latest("number", "n")
        return {
            key: f"{number or ''}d{faces}",
            f"{key}.die": f"d{faces}",
            f"{key}.faces": faces,
            f"{key}.number": number or 1,
        }
    return {} if latest("value") is None else {key: latest("value"), f"{key}.value": latest("value")}
