"""Where the database differs from a second copy of SRD 5.1, and the monster's other figures bear that copy out."""

import json

# The monster, a text of its record, what should stand there, and why
CORRECTIONS = [
    ("Kraken", "+7 to hit", "+17 to hit", "Strength +10 and proficiency +7"),
    ("Purple Worm", "+9 to hit", "+14 to hit", "Strength +9 and proficiency +5"),
    ("Black Bear", "+3 to hit", "+4 to hit", "Strength +2 and proficiency +2"),
    ("Brown Bear", "+5 to hit", "+6 to hit", "Strength +4 and proficiency +2"),
    ("Gynosphinx", "Attack: +9 to hit", "Attack: +8 to hit", "Strength +4 and proficiency +4"),
    ("Adult Silver Dragon", "DC 22", "DC 21", "its wings: 8, Strength +8 and proficiency +5"),
    ("Azer", '"value": 15}', '"value": 17}', "it carries a shield"),
    ("Lizardfolk", '"value": 13}', '"value": 15}', "it carries a shield"),
    ("Basilisk", '"value": 12}', '"value": 15}', "natural armour"),
    ("Cult Fanatic", '"hit_points": 22', '"hit_points": 33', "6d8 + 6"),
    ("Ice Devil", '"name": "Wall of Ice"', '"name": "Wall of Ice (Recharge 6)"', "the recharge is missing"),
    ("Ice Devil", '"damage_immunities": [', '"damage_immunities": ["cold", ', "the immunity is missing"),
]


def corrected(monster):
    text = json.dumps(monster)
    for name, wrong, right, _ in CORRECTIONS:
        if name == monster["name"]:
            assert wrong in text, f"{name} no longer needs the correction of {wrong}"
            text = text.replace(wrong, right)
    return json.loads(text)
