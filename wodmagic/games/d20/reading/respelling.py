"""An attack or a save with its parts in any order, and checks as people say them."""

from __future__ import annotations

import re
from functools import partial

from wodmagic.syntax.hints.respelling import RESPELLINGS, Respelling, sure

from ..rules.actions import DAMAGE_TYPES

_NUMBER = r"\d+(?:\.\.\d+)?"
_DICE = rf"(?:{_NUMBER})?d\d+(?:(?:ro|rr|k[hl]|min)[<>=]*\d+)*"
_TYPE = rf"(?: (?:{'|'.join(DAMAGE_TYPES)}))?(?: (?:damage|dmg))?"
_MORE = rf"(?: ?[+-] ?| plus | and ){_DICE}|(?:[+-]| [+-] ){_NUMBER}"  # ` +7` is a bonus to hit
_ABILITIES = (
    r"str|dex|con|int|wis|cha|strength|dexterity|constitution|intelligence|wisdom|charisma|fortitude|fort|reflex|will"
)
_PARTS = {
    "target": rf"(?:(?:vs\.?|versus|against) )?(?:ac|dc)[ :=]*({_NUMBER})|(?:vs\.?|versus|against) ({_NUMBER})",
    "d20": rf"(?:1?d20 ?)([+-] ?{_NUMBER})(?: to hit)?",
    "option": rf"(deadly \S+|crit {_NUMBER}|attacks {_NUMBER}|times \d+|seed \d+|dice(?: \d+)+|show \w+)",
    "attacks": rf"(?<![\w+-])(?:[x×] ?({_NUMBER})|({_NUMBER}) ?[x×]|({_NUMBER}) (?:attacks|strikes))",
    "damage": rf"(?:(?:damage|dmg|for|dealing):? )?({_DICE}{_TYPE}(?:(?:{_MORE}){_TYPE})*)",
    "bonus": rf"(?:to hit |bonus )?([+-]{_NUMBER})(?: to hit)?",
    "flags": (
        r"(?:with |for )?(advantage|disadvantage|adv|dis|bless|agile|basic|half)(?: damage)?(?: "
        r"on a (?:success|save))?"
    ),
    "filler": rf"(attacks?|strikes?|saves?|saving throw|{_ABILITIES}|map|to hit|and|with)",
}
_ATTACKING = re.compile(r"(?i)\b(?:attacks?|strikes?|to hit|ac)(?![a-z])")
_SAVING = re.compile(r"(?i)\b(?:saves?|saving|basic|half|reflex|fortitude)\b")
_GAMES = {"dnd": r"dnd5e|dnd|d&d|5e", "pf2e": r"pf2e|pf2|pathfinder"}


def _in_order(game: str, plainly: bool, found: re.Match[str]) -> str:
    """As `dnd attack +7 1d8+4 ac 15`, with any other words as its label. What is said `plainly` has none."""
    text, parts = found["rest"], dict[str, list[str]]()
    attacking, saving = bool(_ATTACKING.search(text)), bool(_SAVING.search(text))
    for name, pattern in _PARTS.items():
        whole = re.compile(rf"(?i)(?<!\w)(?:{pattern})(?![\w./])")
        parts[name] = [next(filter(None, each.groups())) for each in whole.finditer(text)]
        text = whole.sub(",", text)
    words, bonuses = text.replace(",", " ").split(), parts["d20"] + parts["bonus"]
    complete = all(len(each) == 1 for each in (bonuses, parts["damage"], parts["target"]))
    if not complete or attacking == saving or not all(map(str.isalpha, words)) or (words and plainly):
        return found[0]
    damage = re.sub(rf"(?i){_TYPE}", "", re.sub(r"(?i) (plus|and) ", "+", parts["damage"][0]))
    opening = f"{game} {'save' if saving else 'attack'} {bonuses[0].replace(' ', '')} {damage.replace(' ', '')}"
    options = [f"{'dc' if saving else 'ac'} {parts['target'][0]}", *(f"attacks {each}" for each in parts["attacks"])]
    return " ".join([opening, *options, *parts["flags"], *parts["option"], *(["#", *words] if words else [])])


def _of_game(game: str, means: str, attack: str) -> list[Respelling]:
    named = rf"^(?:{_GAMES[game]})[:,]? (?P<rest>[^#]*d\d[^#]*)$"
    unnamed = rf"^(?!(?:{'|'.join(_GAMES.values())})\b)(?P<rest>[^#]*d\d[^#]*)$"
    return [
        sure(named, partial(_in_order, game, True)),
        Respelling(named, partial(_in_order, game, False)),
        Respelling(unnamed, partial(_in_order, game, False), means),
        Respelling(r"^([+-]\d+) (?:vs\.? |against )?dc ", rf"{game} \1 dc ", means),
        Respelling(r"^(?:attack |to hit )?([+-]\d+)(?: to hit)? (?:vs\.? |against )?ac ", rf"{attack} \1 ac ", means),
    ]


RESPELLINGS += [*_of_game("dnd", "for D&D", "dnd attack"), *_of_game("pf2e", "for Pathfinder", "pf2e")]
RESPELLINGS += [
    sure(r"^(pathfinder|pf) ?2e?\b", "pf2e"),
    sure(r"^(?:(?:d&d|dnd) ?5e|d&d)\b", "dnd"),
    sure(r"^death saving throws\b", "death saves"),
    sure(r"^(?!dnd|pf2)([^#]*?),? \(?(?:in )?(dnd|5e|pf2e|pf2|pathfinder)\b\)?", r"\2 \1"),
    Respelling(
        r"^((?:[^\W\d]+ ){1,3})([+-]\d+)((?: (?:vs )?dc \d+)?)$", r"1d20\2\3 # \1", "for a d20 with that modifier"
    ),
    Respelling(r"^(\d*d\d\S*)( [^\W\d]+)?,? (?:half|halved)(?: damage)?$", r"(\1)/2\2", "to halve it"),
    sure(r"^(?:pathfinder|pf2) check\b", "pf2e"),
    sure(r"^(1?d20(?: ?[+-] ?\d+)*)( [^#]*?)?,? (?:with |and |\+ ?)?(?:bless|guidance)\b", r"\1+1d4\2"),
    sure(r"^(pf2e flat)(?: check)?(?: dc)? (?=\d)", r"\1 dc "),
    sure(r"^(pf2e flat) check\b", r"\1"),
    sure(r"^pf2e (?:strike|attack) (?=[+-]\d+ (?:vs\.? )?ac \d+$)", "pf2e "),
    Respelling(r"^(dnd|5e|pf2e|pf2) ((?:[^\W\d]+ ){1,3})([+-]\d[^#]*)$", r"\1 \3 # \2"),
    Respelling(
        r"([+-]\d+)/[+-]\d+(/[+-]\d+)?(.*)", lambda found: f"{found[1]}{found[3]} attacks {3 if found[2] else 2}"
    ),
    Respelling(r"^(death ?saves?) (?=[+-]\d)", r"\1 bonus "),
    sure(r"^(death ?saves?) (?:with|at|and) (?=\d)", r"\1 "),
    Respelling(
        r"^(\d*)(d\d+)(\S*) crit(?:ical)?\b",
        lambda found: f"{2 * int(found[1] or 1)}{found[2]}{found[3]}",
        "to double the dice, as D&D does",
    ),
    Respelling(r"^(\d*d\d+\S*) crit(?:ical)?\b", r"(\1)*2", "to double the total, as Pathfinder does"),
]
