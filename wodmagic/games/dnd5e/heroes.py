"""`like fighter 5`: a plain, competent build of each class at each level, with no feats or magic items."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import NamedTuple

from ...syntax.files.rows import Row
from .deeds import Deed
from .sheet import SCORES, proficiency
from .spells import known_spell

MOST_LEVEL = 20
_SLOTS = (
    "2 3 42 43 432 433 4331 4332 43331 43332 433321 433321 4333211 4333211 43332111 43332111 433321111 433331111 "
    "433332111 433332211"
).split()
Cells = dict[str, str]


def slots_at(caster_level: int) -> str:
    return " ".join(_SLOTS[min(caster_level, MOST_LEVEL) - 1]) if caster_level > 0 else ""


class Hero(NamedTuple):
    """`main` is the modifier that its attacks and spells use."""

    level: int
    main: int
    mods: dict[str, int]

    @property
    def hit(self) -> int:
        return self.main + proficiency(self.level)

    def by_level(self, *steps: int) -> int:
        """How many of these levels it has reached."""
        return sum(self.level >= step for step in steps)

    def weapon(self, name: str, dice: str, kind: str, more: str = "", hit: int = 0, damage: int = 0) -> str:
        return f"action {name}: attack {self.hit + hit:+} {dice}{self.main + damage:+} {kind}{more}"

    def attack_action(self, name: str, *steps: int) -> list[str]:
        extra = self.by_level(*steps)
        return [f"action Extra Attack: {name} x{extra + 1}"] if extra else []


def _spells(cells: Cells, *names: str) -> Iterator[str]:
    """Those that it has a slot for. A name may go on with options."""
    for name in names:
        spell = known_spell(name.partition(",")[0])
        assert spell
        if spell.level <= len(cells.get("slots", "").split()):
            yield f"action {name}"


def _barbarian(hero: Hero, cells: Cells) -> Iterator[str]:
    cells["ac"] = str(max(14 if hero.level < 5 else 16, 10 + hero.mods["dex"] + hero.mods["con"]))
    rages = 2 + hero.by_level(3, 6, 12, 17)
    yield (
        f"bonus action Rage: gives damage +{2 + hero.by_level(9, 16)} resists bludgeoning piercing slashing, self"
        + ("" if hero.level == MOST_LEVEL else f", uses {rages}")
    )
    yield from hero.attack_action("Greataxe", 5)
    yield hero.weapon("Greataxe", "1d12", "slashing")


def _bard(hero: Hero, cells: Cells) -> Iterator[str]:
    cells |= {"ac": "14", "slots": slots_at(hero.level)}
    yield from _spells(cells, "Healing Word", "Mass Cure Wounds", "Fear, when 3 foes", "Hold Monster")
    yield from _spells(cells, "Shatter", "Thunderwave", "Vicious Mockery")


def _cleric(hero: Hero, cells: Cells) -> Iterator[str]:
    cells |= {"ac": "18", "slots": slots_at(hero.level)}
    yield from _spells(cells, "Healing Word", "Heal", "Fire Storm, when 2 foes", "Spirit Guardians")
    yield from _spells(cells, "Spiritual Weapon", "Flame Strike, when 2 foes")
    yield from _spells(cells, "Bless") if hero.level < 5 else ()
    yield from _spells(cells, "Sacred Flame")


def _druid(hero: Hero, cells: Cells) -> Iterator[str]:
    cells |= {"ac": "16", "slots": slots_at(hero.level)}
    yield from _spells(cells, "Healing Word", "Heal", "Fire Storm, when 2 foes", "Ice Storm, when 2 foes", "Moonbeam")
    yield from _spells(cells, "Blight", "Call Lightning", "Thunderwave, when 2 foes", "Produce Flame")


def _fighter(hero: Hero, cells: Cells) -> Iterator[str]:
    cells["ac"] = "17" if hero.level < 5 else "19"
    if hero.level >= 3:
        cells["crit"] = str(20 - hero.by_level(3, 15))
    if hero.level >= 2:
        blows = 1 + hero.by_level(5, 11, 20)
        yield f"free action Action Surge: Greatsword x{blows}, uses {hero.by_level(2, 17)} per rest"
    yield f"bonus action Second Wind: heal 1d10+{hero.level}, self, when hurt, uses 1 per rest"
    yield from hero.attack_action("Greatsword", 5, 11, 20)
    yield hero.weapon("Greatsword", "2d6", "slashing")


def monk_deeds(level: int, hit: int, modifier: int) -> Iterator[Deed]:
    if level >= 2:
        yield Deed("bonus action", "Flurry of Blows", f"Unarmed Strike x2, uses {level} per rest")
    yield Deed("bonus action", "Martial Arts", "Unarmed Strike")
    yield Deed("action", "Unarmed Strike", f"attack {hit:+} 1d{martial_die(level)}{modifier:+} bludgeoning")


def martial_die(level: int) -> int:
    return 4 + 2 * sum(level >= step for step in (5, 11, 17))


def _monk(hero: Hero, cells: Cells) -> Iterator[str]:
    cells["ac"] = str(10 + hero.mods["dex"] + hero.mods["wis"])
    cells |= {"evasion": "yes"} if hero.level >= 7 else {}
    cells |= {"immune": "poison poisoned"} if hero.level >= 10 else {}
    yield from hero.attack_action("Quarterstaff", 5)
    yield hero.weapon("Quarterstaff", f"1d{max(8, martial_die(hero.level))}", "bludgeoning")
    yield from (deed.line for deed in monk_deeds(hero.level, hero.hit, hero.main))


def _paladin(hero: Hero, cells: Cells) -> Iterator[str]:
    cells["ac"] = "18" if hero.level < 5 else "20"
    radiant = " + 1d8 radiant" if hero.level >= 11 else ""
    duelling = 2 * hero.by_level(2)
    yield f"action Lay on Hands: heal {5 * hero.level}, uses 1"
    if hero.level >= 2:
        cells["slots"] = slots_at((hero.level + 1) // 2)
        yield f"action Smiting Attack: Divine Smite{', Longsword' if hero.level >= 5 else ''}"
    yield from hero.attack_action("Longsword", 5)
    yield hero.weapon("Longsword", "1d8", "slashing", radiant, damage=duelling)
    if hero.level >= 2:
        smite = f" + {2 + hero.by_level(11)}d8 radiant, slot 1"
        yield hero.weapon("Divine Smite", "1d8", "slashing", smite, damage=duelling)


def _ranger(hero: Hero, cells: Cells) -> Iterator[str]:
    cells["ac"] = str(12 + hero.main)
    if hero.level >= 2:
        cells["slots"] = slots_at((hero.level + 1) // 2)
        yield "bonus action Hunter's Mark: gives damage +1d6, self, slot 1, concentration"
        yield f"action Cure Wounds: heal 1d8{hero.mods['wis']:+}, slot 1"
    yield from hero.attack_action("Longbow", 5)
    yield hero.weapon("Longbow", "1d8", "piercing", ", ranged", hit=2 * hero.by_level(2))


def _rogue(hero: Hero, cells: Cells) -> Iterator[str]:
    cells |= {"ac": str(12 + hero.main), "sneak attack": f"{(hero.level + 1) // 2}d6"}
    cells |= {"evasion": "yes"} if hero.level >= 7 else {}
    yield f"bonus action Off Hand: attack {hero.hit:+} 1d6 piercing"
    yield hero.weapon("Shortsword", "1d6", "piercing")
    if hero.level >= 5:
        yield "reaction Uncanny Dodge: halve"


def _arcanist(hero: Hero, cells: Cells) -> Iterator[str]:
    cells |= {"ac": "15", "slots": slots_at(hero.level)}  # with mage armor, or a dragon's scales
    yield from _spells(cells, "Shield", "Meteor Swarm", "Chain Lightning, when 2 foes", "Disintegrate")
    yield from _spells(cells, "Cone of Cold, when 2 foes", "Fireball", "Scorching Ray")
    yield from _spells(cells, "Burning Hands, when 2 foes", "Magic Missile") if hero.level < 5 else ()
    yield from _spells(cells, "Fire Bolt")


def _warlock(hero: Hero, cells: Cells) -> Iterator[str]:
    cells["ac"] = "14"
    pact = 1 + hero.by_level(2, 11, 17)
    hexes, agony = pact if hero.level < 5 else 1, f"{hero.main:+}" if hero.level >= 2 else ""
    if hero.level >= 11:
        yield "action Circle of Death, uses 1, when 2 foes"
    if hero.level >= 5:
        dice = 8 + hero.by_level(7, 9)
        save = f"save dex dc {8 + hero.hit} {dice}d6 fire, half"
        yield f"action Fireball: {save}, targets 4, spell, uses {pact - 1} per rest, when 2 foes"
    yield f"bonus action Hex: gives damage +1d6, self, spell, concentration, uses {hexes} per rest"
    yield f"action Eldritch Blast: Eldritch Beam x{1 + hero.by_level(5, 11, 17)}"
    yield f"action Eldritch Beam: attack {hero.hit:+} 1d10{agony} force, ranged, spell"


class Build(NamedTuple):
    die: int
    best: str  # its abilities, the best first
    saves: str
    lines: Callable[[Hero, Cells], Iterator[str]]
    unread: dict[str, int]  # main features that no line can say, with the level of each


CLASSES = {
    "barbarian": Build(
        12, "str con dex wis cha int", "str con", _barbarian, {"Reckless Attack": 2, "Relentless Rage": 11}
    ),
    "bard": Build(8, "cha dex con wis int str", "dex cha", _bard, {"Bardic Inspiration": 1}),
    "cleric": Build(8, "wis con str dex cha int", "wis cha", _cleric, {"Channel Divinity": 2}),
    "druid": Build(8, "wis con dex int cha str", "int wis", _druid, {"Wild Shape": 2}),
    "fighter": Build(10, "str con wis dex cha int", "str con", _fighter, {"Indomitable": 9}),
    "monk": Build(8, "dex wis con str int cha", "str dex", _monk, {"Stunning Strike": 5}),
    "paladin": Build(10, "str cha con wis dex int", "wis cha", _paladin, {"the aura on allies": 6}),
    "ranger": Build(10, "dex wis con str int cha", "str dex", _ranger, {"Colossus Slayer": 3}),
    "rogue": Build(8, "dex con wis int cha str", "dex int", _rogue, {"Cunning Action": 2}),
    "sorcerer": Build(6, "cha con dex wis int str", "con cha", _arcanist, {"Metamagic": 3}),
    "warlock": Build(8, "cha con dex wis int str", "wis cha", _warlock, {"Dark One's Blessing": 1}),
    "wizard": Build(6, "int con dex wis cha str", "int wis", _arcanist, {"Arcane Recovery": 1}),
}


def hero_row(name: str, level: int) -> Row:
    """Ability increases go to the best ability, and then to the next."""
    build = CLASSES[name]
    first, second = 3 + (level >= 4) + (level >= 8), 2 + (level >= 12) + (level >= 16) + (level >= 19)
    mods = dict(zip(build.best.split(), (first, second, 2, 1, 0, -1), strict=True))
    hero = Hero(level, first, mods)
    trained = build.best if name == "monk" and level >= 14 else build.saves
    aura = mods["cha"] if name == "paladin" and level >= 6 else 0
    saves = [
        f"{key} {mods[key] + aura + proficiency(level) * (key in trained):+}" for key in (each[:3] for each in SCORES)
    ]
    hp = build.die + (level - 1) * (build.die // 2 + 1) + level * mods["con"]
    cells = {"hp": str(hp), "ac": "", "init": str(mods["dex"]), "saves": " ".join(saves)}
    cells["hit dice"] = f"{level}d{build.die}{mods['con']:+}"
    lines = tuple(build.lines(hero, cells))
    if "slots" in cells or name == "warlock":
        casting = mods["cha"] if name == "paladin" else mods["wis"] if name == "ranger" else first
        cells |= {"spell dc": str(8 + casting + proficiency(level)), "level": str(level)}
    unread = tuple(feature for feature, since in build.unread.items() if level >= since)
    return Row(f"{name} {level}", cells, f"`like {name} {level}`", lines, unread)
