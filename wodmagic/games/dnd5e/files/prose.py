"""The sentences of one action of a stat block, as the effect of an action line."""

from __future__ import annotations

import math
import re
from dataclasses import dataclass, field

from ...d20.actions import DAMAGE_TYPES
from ..sheet import ABILITIES, CONDITIONS, SCORES

_TYPES, _SCORES = "|".join(DAMAGE_TYPES), "|".join(SCORES)
_DICE = r"\d{1,3}d\d{1,3}(?: ?[-+] ?\d{1,3}(?:d\d{1,3})?)*"
AMOUNT = rf"(?:\d{{1,4}} ?\( ?(?P<dice>{_DICE}) ?\)|\(?(?P<bare>{_DICE})\)?|(?P<flat>\d{{1,4}})(?: ?\(\d+\))?)"
DAMAGE = re.compile(rf"{AMOUNT} (?:(?P<type>{_TYPES})(?: or \w+)?(?: damage)?|damage)\b")
_BONUS = re.compile(r"([-+] ?\d{1,2}) to hit|attack(?: roll)?:? ([-+] ?\d{1,2})")
_SAVE = re.compile(
    rf"dc (\d{{1,2}}) ({_SCORES})(?: or \w+)? (?:saving throw|save)|({_SCORES}) saving throw:? dc (\d{{1,2}})"
)
_NAMES = "|".join([*CONDITIONS, "unconscious", "petrified"])
_CONDITION = re.compile(rf"\b(?:be|becomes?|is|knocked|has the|and|falls?) (?:also |magically )?({_NAMES})\b")
_ONGOING = re.compile(r"at the (start|end) of (each of )?(its|their|the \S+) (next )?turns?|every|each time")
_LEFT_OVER = {
    "swallow": "swallow",
    "grappl": "grapple",
    "maximum": "drain",
    "curse": "curse",
    "disease": "disease",
    "petrif": "petrification",
    "charmed": "charm",
    "unconscious": "sleep",
    r"\bdies?\b|drop to 0": "death",
    r"regains (\d|hit points)": "healing",
    "advantage": "advantage",
    "attach": "attaching",
    "critical": "critical hits",
    "restrained": "restraint",
}
_MOST_TARGETS = 6


@dataclass
class Gist:
    """`pieces` stand between the commas of an action line."""

    pieces: list[str] = field(default_factory=list)
    worth: float = 0  # about the damage that it deals, by which actions are ordered
    unread: list[str] = field(default_factory=list)

    @property
    def attacks(self) -> bool:
        return self.pieces[0].startswith("attack")


def amount(found: re.Match[str]) -> str:
    return (found["dice"] or found["bare"] or found["flat"]).replace(" ", "")


def mean(text: str) -> float:
    """Of all the dice in a text, with what is added to them. Without dice, of its last number."""
    dice = re.findall(r"(\d+)d(\d+)([-+]\d+(?![\dd]))?", text)
    flat = re.findall(r"(?<![-+\d])(?<!dc )\b(\d+) (?:" + _TYPES + ")", text)
    return sum(int(n) * (int(sides) + 1) / 2 + int(more or 0) for n, sides, more in dice) or sum(map(int, flat))


def plain(text: str) -> str:
    return " ".join(
        re.sub("[−–—]", "-", re.sub(r"[*_]", "", text)).lower().replace("ft.", "feet").replace("’", "'").split()
    )


def _part(found: re.Match[str]) -> str:
    return f"{amount(found)} {found['type'] or ''}".strip()


def _damage(text: str, first: re.Match[str]) -> tuple[str, str]:
    """The first damage with all that is simply added to it, and the text that is left."""
    parts, rest = [_part(first)], text[first.end() :]
    if other := re.match(r",? or \d[^.,]*?(two hands|at range)( to make a melee attack)?| in melee or [^.,]*", rest):
        rest = rest[other.end() :]
    while (joint := re.match(r",? (?:plus|and) ", rest)) and (more := DAMAGE.match(rest, joint.end())):
        if rest[more.end() :].startswith((" if", " when")):
            break
        parts.append(_part(more))
        rest = rest[more.end() :]
    return " + ".join(parts), rest


def _targets(text: str) -> int:
    """How many an area is taken to catch."""
    if area := re.search(r"(\d+)[- ](?:foot|feet)[- ](?:long,? \S+ )?(cone|line|radius|cube|emanation|sphere)", text):
        size, shape = int(area[1]), area[2]
    elif area := re.search(r"line that is (\d+)", text):
        size, shape = int(area[1]), "line"
    elif re.search(
        r"\b(each|every|any) (\S+ ){0,2}(creature|humanoid|target|enemy)", text.partition("saving throw.")[0][:260]
    ):
        near = re.search(r"within (\d+) feet", text)
        size, shape = int(near[1]) if near else 5, "radius"
    else:
        return 3 if "three bolts" in text else 1
    return max(2, min(_MOST_TARGETS, math.ceil(size / {"cone": 10, "line": 30, "cube": 7}.get(shape, 5))))


def _conditions(text: str, saved: bool) -> tuple[list[str], str]:
    """Those of the first sentence that gives any, and the text without their names."""
    sentences = text.split(". ")
    for sentence in sentences[:3]:
        found = [name for name in _CONDITION.findall(sentence) if name in CONDITIONS]
        if (
            not found
            or re.search(
                r"grappl|swallow|engulf|fails? (the saving throw )?by|0 hit points|^if the \S+ (is|has) (?!a )",
                sentence.strip(" ,."),
            )
            and "prone" not in found
        ):
            continue
        if (
            found == ["poisoned"]
            and re.search(
                r"(poisoned in this way|this poison ends)[^.]*(is|also) paralyzed|paralyzed while poisoned", text
            )
            and "0 hit points" not in text
        ):
            found.append("paralyzed")
        names = list(dict.fromkeys(CONDITIONS[name] for name in found))
        lasting = []
        if re.search(r"until the (end|start) of [^.]*next turn", sentence):
            lasting = ["for 1 round"]
        elif saved and names != ["prone"] and re.search(r"repeats? the sav|escap|break free|strength check", text):
            lasting = ["save ends"]
        elif names == ["restrained"]:
            lasting = ["for 1 round"]
        return [*names, *lasting], re.sub("|".join(names), "", text)
    return [], text


def _goes_on(text: str, damage: re.Match[str]) -> bool:
    """Whether it comes again on later turns."""
    sentence = text[: damage.start()].rsplit(". ", 1)[-1] + text[damage.start() :].partition(". ")[0]
    return bool(_ONGOING.search(sentence))


def _saving(text: str, save: re.Match[str]) -> tuple[list[str], float, str]:
    """The pieces of a save, its worth against one target, and the text that is left."""
    before, rest = text[: save.start()], text[save.end() :]
    head, worth = f"save {ABILITIES[save[2] or save[3]]} dc {save[1] or save[4]}", 0.0
    pieces: list[str] = []
    first = DAMAGE.search(rest)
    if first and first.start() < 420 and not re.search("swallow|every", rest[: first.end() + 30]):
        damage, after = _damage(rest, first)
        half = bool(re.search(r"half (as much|damage|the \w* ?damage)", after))
        pieces, worth = [damage, *(["half"] if half else [])], mean(damage) * (0.8 if half else 0.55)
        rest = rest if _goes_on(rest, first) else rest[: first.start()] + after  # dealt once, and the rest is named
    conditions, rest = _conditions(rest, saved=True)
    pieces += conditions
    if not pieces:
        return [], 0, text
    worth += 9 if {"paralyzed", "stunned", "incapacitated"} & set(conditions) else 2 if conditions else 0
    return [f"{head} {pieces[0]}", *pieces[1:]], worth, before + rest


def riders(text: str) -> tuple[list[str], float, str]:
    """What follows a hit."""
    if (save := _SAVE.search(text)) and not re.search("swallow|grappled", text[: save.start()]):
        pieces, worth, rest = _saving(text, save)
    else:
        (pieces, rest), worth = _conditions(text, saved=False), 0
    return ([f"then {pieces[0]}", *pieces[1:]] if pieces else []), 0.6 * worth, rest


def _attack(text: str, bonus: re.Match[str]) -> tuple[Gist, str]:
    rest = text[bonus.end() :]
    rest = rest.partition("hit:")[2] or rest
    first = DAMAGE.search(rest)
    damage = "0"
    if first and not re.search(r"saving throw|grappled|restrained", rest[: first.start()]):
        damage, rest = _damage(rest, first)
    pieces, worth, rest = riders(rest)
    later = DAMAGE.search(rest)
    if later and _goes_on(rest, later) and not re.search("swallow|saving throw", rest[: later.start()]):
        pieces += [f"then {_part(later)}"]  # once, as on its first turn
    if damage == "0" and not pieces:
        return Gist(), rest
    ranged = ["ranged"] if "ranged" in text[: bonus.start()] and "melee" not in text[: bonus.start()] else []
    spell = ["spell"] if "spell attack" in text[: bonus.end()] else []
    hit = int((bonus[1] or bonus[2]).replace(" ", ""))
    return Gist([f"attack {hit:+} {damage}", *pieces, *ranged, *spell], 0.65 * mean(damage) + worth), rest


def read_effect(prose: str) -> Gist | None:
    """None if no action line can say any of it."""
    text = plain(prose)[:3000]
    bonus, save = _BONUS.search(text[:120]), _SAVE.search(text)
    if bonus:
        effect, rest = _attack(text, bonus)
    elif save and "swallow" not in text and not text[: save.start()].count("thrown"):
        pieces, worth, rest = _saving(text, save)
        targets = _targets(text)
        options = [f"targets {targets}"] if targets > 1 else []
        effect = Gist(
            [*pieces, *options, *(["spell"] if "this magic" in text else [])] if pieces else [], worth * min(targets, 3)
        )
    elif healing := re.search(rf"regains {AMOUNT} hit points", text):
        own = [] if re.search("target|another", text) else ["self", "when hurt"]
        effect, rest = Gist([f"heal {amount(healing)}", *own]), ""
    else:
        return None
    if not effect.pieces:
        return None
    effect.unread = [word for pattern, word in _LEFT_OVER.items() if re.search(pattern, rest)][:2]
    if re.match(r",? (or )?\d", rest) and not DAMAGE.search(rest.partition(". ")[2]):
        effect.unread.append("alternative roll")
    elif DAMAGE.search(rest) or re.search(r"loses? \d", rest):
        effect.unread.append("other damage")
    elif not effect.unread and (
        _SAVE.search(rest) or re.search(r"can't (regain|take|use)|0 hit points|speed is", rest)
    ):
        effect.unread.append("other effects")
    return effect
