"""The sentences of one action of a stat block, as the effect of an action line.

Only the sentences that say what a hit or a failed save does are read. What the others hold is named as not counted.
"""

from __future__ import annotations

import math
import re
from dataclasses import dataclass, field
from typing import NamedTuple

from wodmagic.games.d20.rules.actions import DAMAGE_TYPES

from ..sheet.sheet import ABILITIES, CONDITIONS, SCORES

_TYPES, _SCORES = "|".join(DAMAGE_TYPES), "|".join(SCORES)
_NUMBERS = {word: at for at, word in enumerate("one two three four five six seven eight nine ten".split(), 1)}
COUNTS = _NUMBERS | {str(number): number for number in range(1, 11)}
_HANDFUL = r"\d{1,3}d\d{1,3}(?:min\d{1,2})?"
DICE = rf"{_HANDFUL}(?: ?[-+] ?(?:{_HANDFUL}|\d{{1,3}}))*"
AMOUNT = rf"(?:\d{{1,4}} ?\( ?(?P<dice>{DICE}) ?\)|\(?(?P<bare>{DICE})\)?|(?P<flat>\d{{1,4}})(?: ?\(\d+\))?)"
DAMAGE = re.compile(rf"(?<![\w+*/-]){AMOUNT} (?:(?P<type>{_TYPES})(?: or \w+)?(?: damage)?|damage)\b")
_BONUS = re.compile(r"([-+] ?\d{1,2}) to hit|attack(?: roll)?:? ([-+] ?\d{1,2})")
_SAVE = re.compile(
    rf"dc (\d{{1,2}}) ({_SCORES})(?: or \w+)? (?:saving throw|save)|"
    rf"({_SCORES}) (?:saving throw|save):? \(?dc (\d{{1,2}})"
)
_NAMES = "|".join(CONDITIONS)
_CONDITION = re.compile(
    rf"\b(?:be|becomes?|is|are|knocked|ha(?:s|ve) the|and|falls?) (?:also |magically )?({_NAMES})\b"
)
_HELPLESS = {"paralyzed", "stunned", "incapacitated"}
_FAILURE = re.compile(r"(first )?failure:|on a fail(ure|ed sav\w+( throw)?)\b(?! by)|if (it|the \w+( throw)?) fails,")
# A sentence that goes on with the same target. Its size and its kind are taken to fit.
_GOES_ON_WITH_IT = re.compile(
    r"(if (the target|it) is (an? |\w+ or smaller)[\w ]*, )?"
    r"(it|the target|the creature) (is|has|must|makes|becomes|falls)"
)
_PROVISO = re.compile(r"\b(unless|if|while|when|whenever|until|instead)\b")
_ONGOING = re.compile(r"at the (start|end) of (each of )?(its|their|the \S+) (next )?turns?|each time")
_SAVE_ENDS = re.compile(r"repeats? the sav[^.]*\bturns?\b|turns?, [^.]*repeats? the sav|save ends")
_NEEDS = re.compile(
    r"(?<!not )(grappled|charmed|swallowed) by|is grappling|\b(prone|frightened|restrained|unconscious|willing|"
    r"incapacitated) (creature|target|humanoid)|that (is|has the) (willing|grappled|prone|frightened|restrained)"
)
# A zone that creatures walk into, or a foe taken over or eaten
_BEYOND_A_LINE = re.compile(r"that (enters|(starts|ends) its turn)|be possessed|is possessed|swallow")
_GRAVE = {
    "swallow": "swallow",
    r"(be|being|is|becomes?|has the) (\w+ly )?petrified": "petrification",
    r"(maximum|score) (is )?(reduced|decreases) by(?![^.]*hours)": "drain",
    r"(be|becomes?|is|has the) (magically )?charmed": "charm",
    r"\bor die\b|or drop to 0|failure:[^.]*\b(dies|drops to 0)": "death",
}
_LEFT_OVER = _GRAVE | {
    "grappl": "grapple",
    "curse": "curse",
    "disease": "disease",
    "unconscious": "sleep",
    r"regains (\d|hit points)": "healing",
    r"\badvantage": "advantage",
    "disadvantage": "disadvantage",
    "attach": "attaching",
    "critical": "critical hits",
    "restrained": "restraint",
}
_OTHER_EFFECTS = re.compile(
    rf"\b({_NAMES}|exhaustion|pushed|pulled)\b|can't (regain|take|use)|0 hit points|speed (is|decr)"
)
_MOST_TARGETS = 6


@dataclass
class Gist:
    """`pieces` stand between the commas of an action line."""

    pieces: list[str] = field(default_factory=list)
    worth: float = 0  # about the damage that it deals, by which actions are ordered
    unread: list[str] = field(default_factory=list)
    needy: bool = False  # its target must be held, prone or the like, which no line can ask for

    @property
    def attacks(self) -> bool:
        return self.pieces[0].startswith("attack")


class Taken(NamedTuple):
    """What was read from a text."""

    pieces: list[str]
    worth: float
    rest: str  # the text without it


def amount(found: re.Match[str]) -> str:
    return (found["dice"] or found["bare"] or found["flat"]).replace(" ", "")


def mean(text: str) -> float:
    """Of all the dice in a text, with what is added to them. Without dice, of its last number."""
    dice = re.findall(r"(\d+)d(\d+)(?:min\d+)?([-+]\d+(?![\dd]))?", text)
    flat = re.findall(r"(?<![-+\d])(?<!dc )\b(\d+) (?:" + _TYPES + ")", text)
    return sum(int(n) * (int(sides) + 1) / 2 + int(more or 0) for n, sides, more in dice) or sum(map(int, flat))


def plain(text: str) -> str:
    text = re.sub("[−–—]", "-", re.sub(r"[*_]", "", text)).lower().replace("’", "'")
    return " ".join(text.replace("ft.", "feet").split())


def _part(found: re.Match[str]) -> str:
    return f"{amount(found)} {found['type'] or ''}".strip()


def _damage(text: str, first: re.Match[str]) -> tuple[str, str]:
    """The first damage with all that is simply added to it, and the text that is left."""
    parts, rest = [_part(first)], text[first.end() :]
    if other := re.match(r",? or \d[^.,]*?(two hands|at range)( to make a melee attack)?| in melee or [^.,]*", rest):
        rest = rest[other.end() :]
    while (joint := re.match(r",? (?:plus|and) ", rest)) and (more := DAMAGE.match(rest, joint.end())):
        if rest[more.end() :].startswith((" if", " when", " at the")):
            break
        parts.append(_part(more))
        rest = rest[more.end() :]
    return " + ".join(parts), rest


def _counted(text: str) -> int | None:
    """Targets that are given by their number."""
    found = re.search(
        rf"(?<!within )\b({'|'.join(COUNTS)}) (?!feet|foot|or |of )(?:\w+ ){{0,3}}?"
        r"(creatures|targets|humanoids|enemies|foes|bolts)\b",
        text,
    )
    return COUNTS[found[1]] if found else None


def _targets(text: str) -> int:
    """How many it is taken to catch. `text` is what stands before its outcome."""
    each = re.search(r"\b(each|every|any|all) (of those |\S+ ){0,2}(creature|humanoid|target|enem|foe)[^.]*", text)
    if counted := _counted(text):
        return counted
    if area := re.search(r"(\d+)[- ](?:foot|feet)[- ](?:long,? \S+ )?(cone|line|radius|cube|emanation|sphere)", text):
        size, shape = int(area[1]), area[2]
    elif area := re.search(r"line (?:of \w+ )?that is (\d+)", text):
        size, shape = int(area[1]), "line"
    elif each:
        near = re.search(r"within (\d+) feet", each[0])
        size = int(near[1]) if near else 5
        shape = "radius"
    else:
        return 1
    feet_a_target = {"cone": 10, "line": 30, "cube": 7}.get(shape, 5)
    return max(2, min(_MOST_TARGETS, math.ceil(size / feet_a_target)))


def _outcome(text: str, saved: bool) -> tuple[int, int]:
    """Where the sentences are that say what a hit or a failed save does. `text` starts at the damage or the save."""
    failure = _FAILURE.search(text) if saved else None
    inline = saved and re.match(r"[^.]*?\b(or|taking|takes?)\b", text) and "failure:" not in text
    start = failure.start() if failure and not inline else 0
    first, *others = text[start:].split(". ")
    stop = start + len(first)
    if others and _GOES_ON_WITH_IT.match(others[0]) and "moved" not in others[0]:
        stop += 2 + len(others[0])
    return start, stop


def _certain(sentence: str) -> str:
    """Its part that holds whatever the state of things."""
    start = 0  # of the search for a proviso
    if goes_on := _GOES_ON_WITH_IT.match(sentence):
        sentence = sentence.removeprefix(goes_on[1] or "")
    elif failure := _FAILURE.match(sentence):
        start = failure.end()
    proviso = _PROVISO.search(sentence, start)
    return sentence[: proviso.start()] if proviso else sentence


def _conditions(text: str, saved: bool) -> tuple[list[str], str]:
    """Those that it surely gives, with how long they last, and the text without their names."""
    start, stop = _outcome(text, saved)
    for sentence in text[start:stop].split(". "):
        found = _CONDITION.findall(_certain(sentence))
        if not found or (re.search(r"grappl|swallow|engulf", sentence) and found != ["prone"]):
            continue
        also = re.search(r"(poisoned in this way|this poison ends|while poisoned)[^.]*(is|also|the) paralyzed", text)
        if found == ["poisoned"] and also and not re.search("0 hit points|by 5 or more", text):
            found.append("paralyzed")
        names = list(dict.fromkeys(CONDITIONS[name] for name in found))
        if _HELPLESS & set(names) and re.search(r"(until|if|when) (it|the \w+) takes (any )?damage", text):
            break
        return [*names, *_lasting(names, sentence, text, saved)], re.sub("|".join(found), "", text)
    return [], text


def _lasting(names: list[str], sentence: str, text: str, saved: bool) -> list[str]:
    """Without any of these it lasts the fight."""
    if names == ["prone"]:
        return []
    if rounds := re.search(r"for (\d{1,2}) rounds?", sentence):
        return [f"for {rounds[1]} rounds"]
    if re.search(r"until the (end|start) of [^.]*next turn", sentence):
        return ["for 1 round"]
    if saved and (_SAVE_ENDS.search(text) or re.search(r"escap|break free|strength check", text)):
        return ["save ends"]
    return ["for 1 round"] if names == ["restrained"] else []


def _ongoing(text: str) -> re.Match[str] | None:
    """Damage that comes on each later turn, unless it waits for a swallowing or another save."""
    damage = DAMAGE.search(text)
    if not damage or re.search("swallow|saving throw|engulf", text[: damage.start()]):
        return None
    sentence = text[: damage.start()].rsplit(". ", 1)[-1] + text[damage.start() :].partition(". ")[0]
    return damage if _ONGOING.search(sentence) else None


def _worth_of_save(damage: list[str], conditions: list[str]) -> float:
    """Against one target. `damage` is the dice, and then `half` if a passed save leaves that."""
    worth = 0.0
    if damage:
        worth = mean(damage[0]) * (0.8 if "half" in damage else 0.55)
    if _HELPLESS & set(conditions):
        return worth + 9
    return worth + 2 if conditions else worth


def _saving(text: str, save: re.Match[str]) -> Taken:
    """Its worth is that against one target. Damage on later turns is dealt once, and is left in the text."""
    before, rest = text[: save.start()], text[save.end() :]
    start, stop = _outcome(rest, saved=True)
    if re.search("swallow", rest[start:stop]):
        return Taken([], 0, text)
    conditions, _ = _conditions(rest, saved=True)
    pieces: list[str] = []
    first = DAMAGE.search(rest, start, start + len(_certain(rest[start:stop].partition(". ")[0])))
    if first and not _ONGOING.match(rest[first.end() :].strip()):
        damage, after = _damage(rest, first)
        half = re.search(r"half (as much|damage|the \w* ?damage|of th\w+ damage)|(takes?|for) (only )?half\b", after)
        pieces = [damage, "half"] if half else [damage]
        rest = rest[: first.start()] + after
    elif later := _ongoing(rest):
        pieces = [_part(later)]
    worth = _worth_of_save(pieces, conditions)
    pieces += conditions
    if not pieces:
        return Taken([], 0, text)
    head = f"save {ABILITIES[save[2] or save[3]]} dc {save[1] or save[4]}"
    named = [word for word, name in CONDITIONS.items() if name in conditions]
    return Taken([f"{head} {pieces[0]}", *pieces[1:]], worth, before + re.sub("|".join(named), "", rest))


def _has_proviso(sentence: str) -> bool:
    return bool(re.search(r"\bmoved\b|\b(if|when) (?!(the target|it) is (an? |\w+ or smaller))", sentence))


def riders(text: str) -> Taken:
    """What follows a hit: a condition, or a save that the next sentences ask for."""
    save = _SAVE.search(text)
    if not save:
        conditions, rest = _conditions(text, saved=False)
        taken = Taken(conditions, 0, rest)
    elif re.search("swallow|grappled", text[: save.start()]) or _has_proviso(text[: save.start()].split(". ")[-1]):
        taken = Taken([], 0, text)
    else:
        taken = _saving(text, save)
    if not taken.pieces:
        return taken
    first, *others = taken.pieces
    return Taken([f"then {first}", *others], 0.6 * taken.worth, taken.rest)


def _attack(text: str, bonus: re.Match[str]) -> Taken:
    aim, colon, rest = text[bonus.end() :].partition("hit:")
    rest = rest if colon else aim
    first = DAMAGE.search(rest)
    damage = "0"
    if first and not re.search(r"saving throw|grappled|restrained", rest[: first.start()]):
        if re.search(r"\dd\d", rest[: first.start()]):  # dice that are not understood come first
            return Taken([], 0, text)
        damage, rest = _damage(rest, first)
    pieces, worth, rest = riders(rest)
    if not any(map(mean, pieces)) and (later := _ongoing(rest)):
        pieces.append(f"then {_part(later)}")  # once, as on its first turn
    if damage == "0" and not pieces:
        return Taken([], 0, text)
    targets = (_counted(aim) if colon else None) or 1
    hit = int((bonus[1] or bonus[2]).replace(" ", ""))
    pieces.insert(0, f"attack {hit:+} {damage}")
    if targets > 1:
        pieces.append(f"targets {targets}")
    if "ranged" in text[: bonus.start()] and "melee" not in text[: bonus.start()]:
        pieces.append("ranged")
    if "spell attack" in text[: bonus.end()]:
        pieces.append("spell")
    if text.startswith("magical"):
        pieces.append("magical")
    return Taken(pieces, (0.65 * mean(damage) + worth) * min(targets, 3), rest)


def _lead(text: str, save: re.Match[str]) -> str:
    """What stands before the outcome of a save, and so says whom it reaches."""
    failure = text.find("failure:", save.end())
    return text[: failure if failure > 0 else save.end()]


def graver_effects(text: str) -> list[str]:
    """Those that could decide a fight."""
    return [word for pattern, word in _GRAVE.items() if re.search(pattern, text)]


def _left_over(rest: str) -> list[str]:
    unread = [word for pattern, word in _LEFT_OVER.items() if re.search(pattern, rest)][:2]
    if re.match(r",? (or )?\d", rest) and not DAMAGE.search(rest.partition(". ")[2]):
        unread.append("alternative roll")
    elif DAMAGE.search(rest) or re.search(r"loses? \d", rest):
        unread.append("other damage")
    elif not unread and (_SAVE.search(rest) or _OTHER_EFFECTS.search(rest)):
        unread.append("other effects")
    return unread


def _gist_of_attack(text: str, bonus: re.Match[str]) -> Gist | None:
    pieces, worth, rest = _attack(text, bonus)
    if not pieces:
        return None
    lead = text.partition("hit:")[0] if "hit:" in text else ""
    return Gist(pieces, worth, _left_over(rest), bool(_NEEDS.search(lead)))


def _gist_of_save(text: str, save: re.Match[str]) -> Gist | None:
    lead = _lead(text, save)
    pieces, worth, rest = _saving(text, save)
    if not pieces or "thrown" in lead or _BEYOND_A_LINE.search(text[: len(lead) + 40]):
        return None
    targets = _targets(lead)
    if targets > 1:
        pieces.append(f"targets {targets}")
    if "this magic" in text:
        pieces.append("spell")
    rest = rest.partition("failure:")[2] if "failure:" in rest else rest[save.start() :]
    return Gist(pieces, worth * min(targets, 3), _left_over(rest), bool(_NEEDS.search(lead)))


def _gist_of_healing(text: str, healing: re.Match[str]) -> Gist:
    pieces = [f"heal {amount(healing)}"]
    if not re.search("target|another", text):
        pieces += ["self", "when hurt"]
    unread = _left_over(text[: healing.start()]) if "damage" in text else []
    return Gist(pieces, 0, unread)


def read_effect(prose: str) -> Gist | None:
    """None if no action line can say any of it."""
    text = plain(prose)[:3000]
    if bonus := _BONUS.search(text[:120]):
        return _gist_of_attack(text, bonus)
    if save := _SAVE.search(text):
        return _gist_of_save(text, save)
    if healing := re.search(rf"regains? {AMOUNT} hit points", text):
        return _gist_of_healing(text, healing)
    return None
