"""Casts made at random from every entry and action word, for comparing the runners."""

import random

TYPES = ("fire", "cold", "slashing")
ENTRIES = {
    "dnd5e": [
        *("saves dex +3 con +2", "resists fire", "vulnerable cold", "immune slashing poisoned", "crit 17", "evasion"),
        *("magic resistance", "legendary resistance 1", "lucky", "pack tactics"),
    ],
    "pf2e": [
        *("saves reflex +6 will +4", "resists fire 2", "weak cold 3", "immune slashing frightened", "actions 2"),
        *("hero 1", "wounded 1", "flanking"),
    ],
    "both": ["temp hp 4", "regeneration 2 unless fire", "backline", "sneak attack 1d4", "ruthless", "hit dice 2d6+1"],
}
LINES = {
    "dnd5e": [
        "action A: attack +5 1d4 {type}, then save con dc 13 {condition}, save ends",
        "action A: save dex dc 13 2d6 {type}, half, targets 2, recharge 5",
        "bonus action A: save wis dc 14 {condition}, for 2 rounds, slot 1, concentration",
        "bonus action A: gives advantage resists {type}, self, uses 1 per rest, for 2 rounds",
        "bonus action A: heal 1d4+2, when hurt, slot 1",
        "action A: attack +4 1d6 {type}, ranged, advantage, then save con dc 12 1d6 fire, half, uses 2",
    ],
    "pf2e": [
        "action A: attack +7 1d4 {type}, agile, deadly d6, then {condition}, once",
        "action A: save reflex dc 17 2d4 {type}, basic, targets 2, 2 actions, recharge 5",
        "action A: save will dc 18 {condition}, for 2 rounds, slot 1",
        "action A: attack +6 1d4 fire, then persistent 1d4 {type}, ranged, uses 2",
        "action A: heal 1d4+2, when hurt, targets 2, slot 1, 2 actions",
    ],
    "both": [
        "free action A: deals 1d3 {type}, slot 2, concentration, repeats",
        "free action A: gives attacks +1d4 saves +2 ac +1 damage +1, targets 2, uses 1, concentration",
        "action A: Strike x2, when 2 foes",
        "reaction A: ac +4, for 1 round, slot 1",
        "reaction A: halve, uses 2",
        "reaction A: block 2",
    ],
}
CONDITIONS = {
    "dnd5e": ("poisoned", "blinded", "restrained", "prone", "incapacitated", "stunned", "paralyzed"),
    "pf2e": ("frightened 2", "off-guard", "prone", "slowed 1", "paralyzed"),
}


def creature(choose, game, head, hp):
    entries = ", ".join(choose.sample(ENTRIES[game] + ENTRIES["both"], 3))
    lines = [f"{head}: hp {choose.randint(*hp)}, ac {choose.randint(12, 15)}, slots 1 1, {entries}"]
    for name, line in zip("AB", choose.sample(LINES[game] + LINES["both"], 2), strict=True):
        line = line.format(type=choose.choice(TYPES), condition=choose.choice(CONDITIONS[game]))
        lines.append("  " + line.replace(" A:", f" {name}:"))
    return "\n".join([*lines, f"  action Strike: attack +6 1d6+1 {choose.choice(TYPES)}"])


def cast(seed, sides=(2, 2), hp=(9, 16), steps="{fight}\nshort rest\nAgain: fight Al vs Ogre within 2"):
    choose = random.Random(seed)
    game = ("dnd5e", "pf2e")[seed % 2]
    heads = [*("pc Al", "pc Bo")[: sides[0]], *("npc Cy", "npc Di x2")[: sides[1]]]
    names = [", ".join(("Al", "Bo")[: sides[0]]), ", ".join(("Cy", "Di")[: sides[1]])]
    fight = f"fight {names[0]} vs {names[1]} within 12 target {choose.choice(['weakest', 'first', 'random'])}"
    ogre = ["npc Ogre: hp 9, ac 10, attack +4 1d6"] if "Ogre" in steps else []
    lines = [creature(choose, game, head, hp) for head in heads]
    return "\n".join([f"game {game}", *lines, *ogre, steps.format(fight=fight)])
