"""Small files in the shapes of real exports. All the D&D monsters here are the same one."""

import json

import pytest

from wodmagic import WodmagicError, encounter

BITE = "Melee Weapon Attack: +5 to hit, reach 5 ft., one target. Hit: 7 (1d8 + 3) piercing damage."
BREATH = (
    "It breathes in a 30-foot cone. Each creature there must make a DC 12 Dexterity saving throw, "
    "taking 14 (4d6) fire damage on a failed save, or half as much damage on a successful one."
)
TWICE = "The newt makes two bite attacks."
SCORES = {"strength": 16, "dexterity": 12, "constitution": 14, "intelligence": 6, "wisdom": 10, "charisma": 8}
WANTED = """npc Ember Newt: hp 30, ac 14, init +1, saves str +3 dex +1 con +4 int -2 wis +0 cha -1, \
immune fire, cr 2, ignoring "Slippery"
  action Breath: save dex dc 12 4d6 fire, half, targets 3, recharge 5
  action Multiattack: Bite x2
  action Bite: attack +5 1d8+3 piercing"""
PLAIN = f"""Ember Newt
Medium beast, unaligned
Armor Class 14 (scales)
Hit Points 30 (4d8 + 12)
Speed 30 ft.
STR DEX CON INT WIS CHA
16 (+3) 12 (+1) 14 (+2) 6 (−2) 10 (+0) 8 (−1)
Saving Throws Con +4
Damage Immunities fire
Challenge 2 (450 XP)
Slippery. It is hard to hold.
Actions
Multiattack. {TWICE}
Bite. {BITE.replace("Hit: ", chr(10) + "Hit: ")}
Breath (Recharge 5–6). {BREATH}"""
NEWER = """### Ember Newt
_Medium Beast, Unaligned_
**AC** 14 **Initiative** +1 (11) <br>
**HP** 30 (4d8 + 12) <br>
| **Str** | 16 | +3 | +3 | **Dex** | 12 | +1 | +1 | **Con** | 14 | +2 | +4 |
| **Int** | 6 | −2 | −2 | **Wis** | 10 | +0 | +0 | **Cha** | 8 | −1 | −1 |
**Immunities** Fire
**CR** 2 (XP 450; PB +2)
#### Traits
**_Slippery._** It is hard to hold.
#### Actions
**_Multiattack._** The newt makes two Bite attacks.
**_Bite._** _Melee Attack Roll:_ +5, reach 5 ft. _Hit:_ 7 (1d8 + 3) Piercing damage.
**_Breath (Recharge 5–6)._** _Dexterity Saving Throw:_ DC 12, each creature in a 30-foot Cone.
_Failure:_ 14 (4d6) Fire damage.
_Success:_ Half damage."""
TRAIT = {"name": "Slippery", "desc": "It is hard to hold."}
ACTIONS = [{"name": "Multiattack", "desc": TWICE}, {"name": "Bite", "desc": BITE}]
API = {
    "name": "Ember Newt",
    "hit_points": 30,
    "challenge_rating": 2,
    "armor_class": [{"value": 14}],
    **SCORES,
    "proficiencies": [{"value": 4, "proficiency": {"index": "saving-throw-con"}}],
    "damage_immunities": ["fire"],
    "special_abilities": [TRAIT],
    "actions": [*ACTIONS, {"name": "Breath", "desc": BREATH, "usage": {"type": "recharge on roll", "min_value": 5}}],
}
OPEN_1 = {**API, "armor_class": 14, "proficiencies": None, "constitution_save": 4, "damage_immunities": "fire"}
OPEN_2 = {
    "name": "Ember Newt",
    "hit_points": 30,
    "challenge_rating": 2,
    "armor_class": 14,
    "ability_scores": SCORES,
    "saving_throws_all": {"constitution": 4},
    "resistances_and_immunities": {"damage_immunities": [{"name": "Fire"}]},
    "traits": [TRAIT],
    "actions": [*ACTIONS, {"name": "Breath", "desc": BREATH, "usage_limits": {"type": "RECHARGE_ON_ROLL", "param": 5}}],
}
ACT = {"activation": {"type": "action"}}
FOUNDRY = {
    "name": "Ember Newt",
    "type": "npc",
    "_stats": {"systemId": "dnd5e"},
    "system": {
        "abilities": {name[:3]: {"value": score, "proficient": int(score == 14)} for name, score in SCORES.items()},
        "attributes": {"hp": {"max": 30}, "ac": {"flat": 14, "calc": "natural"}},
        "details": {"cr": 2},
        "traits": {"di": {"value": ["fire"]}},
    },
    "items": [
        {"name": "Slippery", "type": "feat", "system": {}},
        {"name": "Multiattack", "type": "feat", "system": {**ACT, "description": {"value": f"<p>{TWICE}</p>"}}},
        {
            "name": "Breath",
            "type": "feat",
            "system": {**ACT, "recharge": {"value": 5}, "description": {"value": BREATH}},
        },
        {
            "name": "Bite",
            "type": "weapon",
            "system": {
                "damage": {"base": {"number": 1, "denomination": 8, "types": ["piercing"]}},
                "activities": {"a": {"type": "attack", **ACT}},
            },
        },
    ],
}
HOUND = {
    "name": "Ash Hound",
    "type": "npc",
    "system": {
        "attributes": {"hp": {"max": 40}, "ac": {"value": 17}, "weaknesses": [{"type": "cold", "value": 5}]},
        "perception": {"mod": 9},
        "saves": {"fortitude": {"value": 9}, "reflex": {"value": 0, "base": "10"}, "will": {"value": 7}},
    },
    "items": [
        {
            "name": "Jaws",
            "type": "melee",
            "system": {
                "bonus": {"value": 13},
                "damageRolls": {"a": {"damage": "1d8+4", "damageType": "piercing"}},
                "traits": {"value": ["agile"]},
            },
        },
        {
            "name": "Ash",
            "type": "action",
            "system": {
                "actions": {"value": 2},
                "description": {
                    "value": "@Damage[4d6[fire]] in @Template[cone|distance:30] "
                    "(@Check[reflex|dc:19|basic]); not again for a while"
                },
            },
        },
    ],
}


@pytest.fixture
def loaded(tmp_path):
    def loaded(content, name="", game="dnd5e", encoding="utf-8", more=""):
        file = tmp_path / "file"
        file.write_bytes((content if isinstance(content, str) else json.dumps(content)).encode(encoding))
        return encounter(f'game {game}\nnpc {name and name + ":"} load "{file}"{more}').cast.text.partition("\n")[2]

    return loaded


BREWED = "___\n" + "\n".join(
    f"> {line}"
    for line in PLAIN.replace("Armor Class", "- **Armor Class**").replace("Actions", "### Actions").splitlines()
)
SHAPES = {
    "2014": PLAIN,
    "2024": NEWER,
    "homebrewery": BREWED,
    "5e api": [API],
    "open5e 1": {"results": [OPEN_1]},
    "open5e 2": OPEN_2,
    "foundry": FOUNDRY,
}


@pytest.mark.parametrize("content", SHAPES.values(), ids=SHAPES)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_every_shape_gives_the_same_lines(loaded, content, encoding):
    assert loaded(content, encoding=encoding) == WANTED


def test_a_name_picks_one_of_very_many_whatever_is_wrong_with_the_others(loaded):
    others = [{"name": f"Other {number}", "hit_points": None, "armor_class": 1} for number in range(900)]
    assert loaded([*others, API], "Ember Newt") == WANTED
    assert loaded(PLAIN.replace("Ember", "Ice") + "\n\n" + PLAIN, "Ember Newt") == WANTED
    rows = "".join(f"Other {number},x,1,1\n" for number in range(900))
    assert loaded(f"Monster Name,HP,AC,Count\n{rows}Imp Lord,9,12,3", "Imp Lord") == "npc Imp Lord x3: hp 9, ac 12"
    with pytest.raises(WodmagicError, match="Pick one by its name"):
        loaded([*others, API])


def test_a_roster_as_it_is_found(loaded):
    roster = "Name,CR,hp,ac,initiative_mod,to_hit,Attack 1 damage,Attack 2 damage\n"
    roster += "Grik,1/4,7 (2d6),15,2,4,1d6+2 slashing,N/A"
    assert sorted(loaded(roster).removeprefix("npc Grik: ").split(", ")) == [
        "ac 15",
        "attack +4 1d6+2 slashing",
        "cr 1/4",
        "hp 7",
        "init +2",
    ]
    assert loaded("name,hunger\nMara,2", game="wod5") == "npc Mara: vampire, hunger 2"


def test_an_encoding_on_the_line_settles_a_short_name(loaded):
    assert loaded("name,hp\nЯн,3", encoding="cp1251", more=", encoding windows-1251") == "npc Ян: hp 3"


def test_a_pathfinder_npc(loaded):
    assert loaded(HOUND, game="pf2e").splitlines() == [
        "npc Ash Hound: hp 40, ac 17, init +9, saves fortitude +9 reflex +10 will +7, weak cold 5",
        "  action Ash: save reflex dc 19 4d6 fire, basic, 2 actions, targets 3, recharge 5, once",
        "  action Jaws: attack +13 1d8+4 piercing, agile",
    ]


def test_a_pathbuilder_character(loaded):
    build = {
        "name": "Kesh",
        "level": 4,
        "abilities": {"str": 18, "dex": 12, "con": 14, "wis": 10},
        "attributes": {"ancestryhp": 8, "classhp": 10, "bonushp": 3, "bonushpPerLevel": 1},
        "proficiencies": {"fortitude": 4, "reflex": 2, "will": 0, "perception": 4, "martial": 4},
        "acTotal": {"acTotal": 21},
        "weapons": [{"name": "Maul", "prof": "martial", "die": "d12", "pot": 1, "str": "striking", "damageType": "B"}],
    }
    head, line = loaded({"success": True, "build": build}, game="pf2e").splitlines()
    assert head.startswith(
        f"npc Kesh: hp {8 + 3 + 4 * (10 + 1 + 2)}, ac 21, init +8, saves fortitude +10 reflex +7 will +0"
    )
    assert line == "  action Maul: attack +13 2d12+4 bludgeoning"


def test_a_dnd_beyond_character(loaded):
    kinds = [
        ("bonus", "strength-score", 2),
        ("proficiency", "martial-weapons", None),
        ("proficiency", "strength-saving-throws", None),
        ("set", "extra-attacks", 1),
    ]
    items = [
        {"armorTypeId": 2, "armorClass": 14},
        {"armorTypeId": 4, "armorClass": 2},
        {"name": "Axe", "filterType": "Weapon", "damage": {"diceString": "1d8"}, "damageType": "Slashing"},
    ]
    character = {
        "name": "Ann",
        "baseHitPoints": 34,
        "removedHitPoints": 4,
        "stats": [{"id": at, "value": score} for at, score in enumerate((16, 16, 14, 10, 10, 8), 1)],
        "classes": [{"level": 5, "definition": {"name": "Ranger", "hitDice": 10}}],
        "modifiers": {"class": [{"type": kind, "subType": name, "value": value} for kind, name, value in kinds]},
        "inventory": [{"equipped": True, "definition": item} for item in items],
    }
    head, *lines = loaded({"data": character}).splitlines()
    assert head.startswith("npc Ann: hp 40/44, ac 18, saves str +7 dex +3 con +2")
    assert lines == ["  action Extra Attack: Axe x2", "  action Axe: attack +7 1d8+4 slashing"]


@pytest.mark.parametrize(
    ("name", "feature"), [("barbarian", "Rage"), ("fighter", "Second Wind"), ("paladin", "Lay on Hands")]
)
@pytest.mark.parametrize("level", [1, 9, 20])
def test_a_loaded_character_has_the_same_features_as_a_build(loaded, name, feature, level):
    character = {
        "name": "Ann",
        "baseHitPoints": 34,
        "stats": [{"id": at, "value": 12} for at in range(1, 7)],
        "classes": [{"level": level, "definition": {"name": name.title()}}],
        "modifiers": {},
    }
    text, build = loaded(character), encounter(f"game dnd5e\npc Ann: like {name} {level}").cast.text
    assert next(line for line in build.splitlines() if f" {feature}:" in line) in text.splitlines()
    assert ("Brutal Critical" in text) == ("Brutal Critical" in build) == (name == "barbarian" and level >= 9)


def test_a_quick_npcs_pools_and_disciplines(loaded):
    pools = {"brawl": {"value": 7, "active": True}, "drive": {"value": 5, "active": False}}
    system = {
        "standarddicepools": {"physical": {"value": 4}},
        "exceptionaldicepools": pools,
        "disciplines": {"sorcery": {"value": 2}},
    }
    text = loaded({"name": "Thug", "type": "spc", "system": system}, game="wod5")
    assert "physical 4, brawl 7, blood sorcery 2" in text and "drive" not in text


@pytest.mark.parametrize(
    ("content", "game", "words"),
    [
        (HOUND, "dnd5e", "Pathfinder 2e"),
        (PLAIN, "pf2e", "D&D 5e"),
        (FOUNDRY, "wod5", "D&D 5e"),
        ({**HOUND, "type": "hazard"}, "pf2e", "hazard"),
        ({"name": "Chest", "type": "loot", "system": {"details": {}}}, "pf2e", "loot"),
        (PLAIN.replace("16 (+3) 12 (+1) 14 (+2) 6 (−2) 10 (+0) 8 (−1)", ""), "dnd5e", "ability scores"),
    ],
)
def test_refusals(loaded, content, game, words):
    with pytest.raises(WodmagicError, match=words):
        loaded(content, game=game)
