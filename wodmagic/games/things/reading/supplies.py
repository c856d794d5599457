"""The text of a supply, such as `5 cards` or `draw 2 from {3 red, 5 blue}`, as what it holds."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cache, lru_cache

from wodmagic.core import limits
from wodmagic.core.errors import WodmagicError
from wodmagic.core.rules.fields import ClauseNumber
from wodmagic.core.rules.formula import Handful
from wodmagic.core.rules.things import Assortment, Form, Sort, Suited, Supply
from wodmagic.syntax.hints.respelling import NUMBER_WORDS, counted
from wodmagic.syntax.tokens import name_key

MOST_KINDS = 100
_LONGEST_NAME = 40
_HOW_MANY = rf"(?:(?P<number>\d+(?:\.\.\d+)?) ?|(?P<spelt>an?|{'|'.join(NUMBER_WORDS)}) )?"
_SYMBOL_DICE = r"(\d+(?:\.\.\d+)?)?d *\{([^{}]*[^\s\d{},.+-][^{}]*)\}"
SHAPES: dict[Form, re.Pattern[str]] = {
    "token": re.compile(rf"(?i)(?:draw|pick|deal) +{_HOW_MANY}(?:[^\W\d]+ +)?from *\{{(?P<bag>[^{{}}]*)\}}"),
    "coin": re.compile(rf"(?i)(?:(?:flip|toss) +)?{_HOW_MANY}(?:fair )?coins?(?: flips?| toss(?:es)?)?\b(?! *\d)"),
    "card": re.compile(
        rf"(?i)(?:(?:draw|deal|pick) +)?{_HOW_MANY}(?:playing )?cards?\b"
        r"(?: from (?:a|the) (?:standard |shuffled )?deck\b)?(?! *(?:from|of)\b)"
    ),
    "symbols": re.compile(rf"(?i){_SYMBOL_DICE}(?: *\+ *{_SYMBOL_DICE})*"),
}
_ITEM = re.compile(r"(?:(?P<before>\d+) *(?:[x*] +)?)?(?P<name>[^\d:=*]+?)(?: *(?:[:=*]| x)? *(?P<after>\d+))?")
_NAME = re.compile(r"[^\x00-\x40\[-`{-\x7f](?:[^\x00-\x40\[-`{-\x7f]|[ '_-])*")
_KEPT_WORDS = "and or not but given until before is are has in with seed times show dice".split()

_RANKS = dict(enumerate([*NUMBER_WORDS[1:], "jack", "queen", "king", "ace"], 2))
_SUITS = {"♥": "heart", "♦": "diamond", "♣": "club", "♠": "spade"}
Words = list[str | ClauseNumber]


@lru_cache(maxsize=256)
def read_supply(text: str) -> Supply:
    """It has no ranges. Whether so many can be drawn is for the rule to say."""
    form, found = next((form, found) for form, shape in SHAPES.items() if (found := shape.fullmatch(text)))
    if form == "symbols":
        return _symbol_dice(text)
    number = counted(found["number"] or found["spelt"])
    if form == "token":
        return _bag(found, number)
    if form == "card":
        stock, cards, sorts = _deck()
        charted = tuple(sorts[name] for name in (*_SUITS.values(), "ace"))
        return Supply((Handful(number, stock),), _with_its_number(found, "cards", 13), sorts, charted, cards)
    heads, tails = Sort((1, 0), "head", "heads"), Sort((0, 1), "tail", "tails")
    sorts = _by_every_spelling([("heads", heads), ("tails", tails)]) | {"h": heads, "t": tails}
    coins = Handful(number, Assortment((1, 1), ("heads", "tails"), "coin"))
    return Supply((coins,), _with_its_number(found, "coins", 20), sorts, (heads, tails))


def _with_its_number(
    found: re.Match[str], name: str, most: int, end: int | None = None
) -> tuple[str | ClauseNumber, ...]:
    """Its words up to the `end`, with a dial for how many are taken if that is typed in digits."""
    text = found.string[:end]
    if not found["number"]:
        return (text,)
    dial = ClauseNumber(int(found["number"]), name, (1, max(most, min(2 * int(found["number"]), limits.DICE))))
    return text[: found.start("number")], dial, text[found.end("number") :]


def _by_every_spelling(named: Iterable[tuple[str, Sort]]) -> dict[str, Sort]:
    """As typed, and then in the singular and the plural."""
    sorts: dict[str, Sort] = {}
    for name, sort in named:
        sorts.setdefault(name_key(name), sort)
    for key, sort in list(sorts.items()):
        others = [f"{key}s", f"{key}es", re.sub("y$", "ies", key), re.sub("ies$", "y", key), key.removesuffix("s")]
        for other in others if len(key) > 1 or key.isdigit() else ():
            sorts.setdefault(other, sort)
    return sorts


def _checked_name(name: str) -> str:
    name = " ".join(name.split())
    if not _NAME.fullmatch(name) or len(name) > _LONGEST_NAME:
        raise WodmagicError(f"`{name}` cannot be a name. Use up to {_LONGEST_NAME} letters, with no digits or signs.")
    if name_key(name) in _KEPT_WORDS:
        raise WodmagicError(f"`{name}` is a word of questions. Call this something else.")
    return name


def _sorts_by_word(names: Sequence[str]) -> dict[str, Sort]:
    """Each word counts as often as a name holds it."""
    held = [Counter(map(name_key, name.split())) for name in names]
    typed = {name_key(word): word for name in reversed(names) for word in name.split()}
    keys = dict.fromkeys(key for each in held for key in each if key not in _KEPT_WORDS)
    return {key: Sort(tuple(each[key] for each in held), typed[key], typed[key]) for key in keys}


def _whole_names(names: Sequence[str]) -> list[Sort]:
    return [Sort(tuple(int(other == name) for other in names), name, name) for name in names]


def _kinds(names: Iterable[str]) -> dict[str, str]:
    """By its key, each name as it was first typed."""
    kinds: dict[str, str] = {}
    for name in names:
        kinds.setdefault(name_key(name), name)
    if len(kinds) > MOST_KINDS:
        raise WodmagicError(f"There can be {MOST_KINDS} different names at most. Call all that do not matter `other`.")
    return kinds


# A bag


def _bag(found: re.Match[str], number: int) -> Supply:
    text, start = found.string, found.start("bag")
    items = [
        _item(text, start, part) for part in re.finditer(r"(?:(?! and +\d)[^,])+", found["bag"]) if part[0].strip()
    ]
    if not items:
        raise WodmagicError("The bag is empty. Put something in it, as in `{3 red, 5 blue}`.")
    kinds = _kinds(name for name, _, _ in items)
    counts = tuple(sum(count for name, count, _ in items if name_key(name) == key) for key in kinds)
    if sum(counts) > limits.SIDES:
        raise WodmagicError(
            f"A bag holds {limits.SIDES:,} things at most. Make every count smaller by the same factor."
        )
    words: Words = list(_with_its_number(found, "drawn", min(max(sum(counts), 1), 15), start))
    for name, count, span in items:
        if span:
            words += [text[start : span[0]], ClauseNumber(count, name, (0, max(10, min(2 * count, limits.SIDES))))]
            start = span[1]
    names = list(kinds.values())
    whole = _whole_names(names)
    parts = [
        sort._replace(worths=tuple(min(1, each) for each in sort.worths)) for sort in _sorts_by_word(names).values()
    ]
    sorts = _by_every_spelling((sort.many, sort) for sort in (*whole, *parts))
    bag = Handful(number, Assortment(counts, tuple(names), "token"))
    return Supply((bag,), (*words, text[start:]), sorts, tuple(whole))


def _item(text: str, bag: int, part: re.Match[str]) -> tuple[str, int, tuple[int, int] | None]:
    """Its name, how many there are, and where that number stands in the text."""
    start = bag + part.start() + len(re.match(r"(?:and )? *", part[0])[0])  # type: ignore[index]
    found = _ITEM.fullmatch(text, start, bag + part.start() + len(part[0].rstrip()))
    if not found or (found["before"] and found["after"]):
        advice = "Write each as a count and a name, with commas between them, as in `{3 red, 5 blue}`."
        if not re.search(r"[^\W\d]", part[0]):
            advice += " For numbers, list the faces of a die, as in `1d{1, 0, 0, -1}`."
        raise WodmagicError(f"`{part[0].strip()}` cannot be read as a kind of thing in the bag.", advice=advice)
    side = "before" if found["before"] else "after"
    return _checked_name(found["name"]), int(found[side] or 1), found.span(side) if found[side] else None


# Dice with symbols


def _symbol_dice(text: str) -> Supply:
    dice = list(re.finditer(_SYMBOL_DICE, text, re.IGNORECASE))
    sides = [[_side(side) for side in found[2].split(",")] for found in dice]
    kinds = _kinds(side for each in sides for side in each)
    names = list(kinds.values())
    handfuls, words, done = [], Words(), 0
    for place, (found, its_sides) in enumerate(zip(dice, sides, strict=True), 1):
        counts = Counter(map(name_key, its_sides))
        handfuls.append(
            Handful(int(found[1] or 1), Assortment(tuple(counts[key] for key in kinds), tuple(names), "symbols"))
        )
        if found[1]:
            own = [side for side in its_sides if all(side not in others for others in sides if others is not its_sides)]
            name = f"{own[0]} dice" if own else f"dice of kind {place}"
            words += [
                text[done : found.start(1)],
                ClauseNumber(int(found[1]), name if dice[1:] else "dice", (0 if dice[1:] else 1, 10)),
            ]
            done = found.end(1)
    symbols = tuple(_sorts_by_word(names).values())
    sorts = _by_every_spelling((sort.many, sort) for sort in (*symbols, *_whole_names(names)))
    return Supply(tuple(handfuls), (*words, text[done:]), sorts, symbols)


def _side(typed: str) -> str:
    if not typed.strip():
        raise WodmagicError("One side of this die is empty. Give it a name, such as `blank`.")
    if found := re.fullmatch(r"\d+ *[x*]? +(\D+)", typed.strip()):
        name = found[1]
        advice = f"Write `{name} {name}` for two on one side, and `{name}, {name}` for two sides."
        raise WodmagicError(f"Is `{typed.strip()}` one side, or several?", advice=advice)
    if typed.strip().lstrip("-").isdigit():
        raise WodmagicError(
            "A die has numbers on all its sides, or names on all. Spell the numbers, as in `one, skull`."
        )
    return _checked_name(typed)


# Playing cards


@cache
def _deck() -> tuple[Assortment, tuple[Suited, ...], dict[str, Sort]]:
    cards = tuple(Suited(rank, suit) for rank in _RANKS for suit in range(len(_SUITS)))
    signs = list(_SUITS)
    shown = tuple(f"{rank if rank <= 10 else _RANKS[rank][0].upper()}{signs[suit]}" for rank, suit in cards)

    def sort(name: str, fitting: Iterable[bool]) -> Sort:
        plural = f"{name}es" if name == "six" else f"{name}s"
        return Sort(tuple(map(int, fitting)), name, plural, "an" if name in ("ace", "eight") else "a")

    named = []
    for suit, (sign, name) in enumerate(_SUITS.items()):
        named += [(each, sort(name, (card.suit == suit for card in cards))) for each in (name, sign)]
    for rank, name in _RANKS.items():
        spellings = (name, str(rank)) if rank <= 10 else (name,)
        named += [(each, sort(name, (card.rank == rank for card in cards))) for each in spellings]
    named.append(("red", sort("red card", (card.suit < 2 for card in cards))))
    named.append(("black", sort("black card", (card.suit >= 2 for card in cards))))
    named += [
        (each, sort("face card", (10 < card.rank < 14 for card in cards))) for each in ("face", "picture", "court")
    ]
    return Assortment((1,) * len(cards), shown, "card"), cards, _by_every_spelling(named)
