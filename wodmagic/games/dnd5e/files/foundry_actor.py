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


def _change(owner: dict[str, Any], key: str, value: str, adds: bool) -> None:
    """Make one change of an active effect: add to what is under a dotted key, or replace it."""
    *path, last = key.split(".")
    holder = owner
    for step in path:
        if not isinstance(holder.get(step), dict):
            holder[step] = {}
        holder = holder[step]
    old, more = holder.get(last), number_at(value)
    if isinstance(old, list) or key.startswith("system.traits") or last == "properties":
        holder[last] = [*listed(old), value] if adds else [value]
    elif not (adds and old):
        holder[last] = {"true": True, "false": False}.get(value, value)
    elif isinstance(old, int) and more is not None:
        holder[last] = old + more
    else:
        holder[last] = f"{old}+({value})"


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
            if not (_READ.fullmatch(key) and mode in (_ADD, _OVERRIDE) and isinstance(at(owner, "system"), dict)):
                if _BEARS.search(key) or _READ.fullmatch(key):
                    self.doubts.append(f"the active effect {text_at(effect, 'name') or text_at(effect, 'label')}")
                continue
            _change(owner, key, value, adds=mode == _ADD)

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
                if reached := _steps_reached(each, level):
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
        gained = [points for each in self.classes for points in _points_gained(system_of(each))]
        if not gained or len(gained) != self.level:
            self.doubts.append("a hit point maximum above the present points")
            return number_at(self.system, "attributes", "hp", "value") or None
        each_level = self.mods["con"] + self.bonus("hit points", "attributes", "hp", "bonuses", "level")
        overall = self.bonus("hit points", "attributes", "hp", "bonuses", "overall")
        return sum(gained) + self.level * each_level + overall

    def initiative(self) -> int:
        ability = self.mods.get(text_at(self.system, "attributes", "init", "ability"), self.mods["dex"])
        if at(self.record, "flags", "dnd5e", "initiativeAlert"):
            self.doubts.append("Alert")
        return ability + self.bonus("initiative", "attributes", "init", "bonus")

    def saves(self) -> dict[str, int]:
        to_all = self.bonus("saves", "bonuses", "abilities", "save")
        saves = {}
        for key, mod in self.mods.items():
            saves[key] = mod + to_all + self.bonus("saves", "abilities", key, "bonuses", "save")
            times_trained = number_at(self.system, "abilities", key, "proficient") or 0
            saves[key] += times_trained * self.proficiency
        return saves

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
            if "physical" in kinds:
                weapons += WEAPON_TYPES
            metals = [_METALS.get(str(each), "") for each in listed(at(trait, "bypasses"))]
            phrases += [each for each in kinds if each not in (*weapons, "physical")]
            phrases += [text_at(trait, "custom"), " ".join([*weapons, "nonmagical", *metals]) if weapons else ""]
        return "; ".join(phrases)


def _slug(name: str) -> str:
    return "-".join(name.lower().split())


def _identifier(item: Any) -> str:
    return text_at(system_of(item), "identifier") or _slug(text_at(item, "name"))


def _steps_reached(advancement: Any, level: int) -> list[Any]:
    """The steps of a figure that grows with a class, up to this level and in order."""
    steps = at(advancement, "configuration", "scale")
    if at(advancement, "type") != "ScaleValue" or not isinstance(steps, dict):
        return []
    in_order = sorted(steps, key=lambda step: number_at(step) or 0)
    return [steps[step] for step in in_order if (number_at(step) or 0) <= level]


def _points_gained(of_class: Any) -> list[int]:
    """The hit points of each level in one class, before Constitution."""
    denomination = text_at(of_class, "hd", "denomination") or text_at(of_class, "hitDice")
    die = number_at(denomination.removeprefix("d")) or 0
    gained = []
    for advancement in listed(at(of_class, "advancement")):
        if at(advancement, "type") != "HitPoints":
            continue
        for roll in listed(at(advancement, "value"))[: number_at(of_class, "levels")]:
            if roll == "max":
                gained.append(die)
            elif roll == "avg":
                gained.append(die // 2 + 1)
            else:
                gained.append(number_at(roll) or 0)
    return gained


def _scale(key: str, steps: list[Any]) -> dict[str, object]:
    """A figure that grows with a class. A step may give only what changes."""

    def latest(*names: str) -> int | None:
        figures = (number_at(step, name) for step in reversed(steps) for name in names)
        return next(filter(None, figures), None)

    if faces := latest("faces", "die"):
        number = latest("number", "n")
        return {
            key: f"{number or ''}d{faces}",
            f"{key}.die": f"d{faces}",
            f"{key}.faces": faces,
            f"{key}.number": number or 1,
        }
    return {} if latest("value") is None else {key: latest("value"), f"{key}.value": latest("value")}
