"""Tab completion of rules, options, characters and traits."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from contextlib import suppress

from ..core.errors import WodmagicError
from ..core.fields import Field
from ..core.rule import RULES
from ..encounter.fights import FightRule
from ..encounter.sheet import FLAGS, GAMES, RANGES
from ..games.traits import ATTRIBUTES, SKILLS
from ..games.wod5 import Contest, Test
from ..syntax.notation import starts_with_dice
from ..syntax.options import COMMON, options_of
from ..syntax.phrase import UNSPOKEN, VIEWS, heads
from ..syntax.script import SETTINGS, logical_lines
from ..syntax.tokens import Cursor
from ..syntax.words import fold

Names = Mapping[str, Iterable[str]]  # characters, with their traits
_CAST_LINE = re.compile(r"\s*(?:pc|npc)\s+([^:]*?)(?:\s+x\d+)?\s*:(.*)", re.IGNORECASE)
_TRAITS = (*ATTRIBUTES, *SKILLS)


def fragment(text: str) -> str:
    """The word being typed."""
    return re.search(r"\w*$", text[-100:])[0]  # type: ignore[index]


def _matching(text: str, words: Iterable[str]) -> list[str]:
    """What completes the last word. A keyword of two words is completed from its second as well."""
    word, found = fragment(text), []
    before = fold(text[: len(text) - len(word)])
    for each in words:
        first, _, rest = each.partition(" ")
        found += [
            option
            for option in (each, rest * before.endswith(fold(first)))
            if option and fold(option).startswith(fold(word))
        ]
    return list(dict.fromkeys(found))


def _values(before: str, options: Mapping[str, Field]) -> tuple[list[str], bool]:
    """The words that may follow the option just typed, and whether one must."""
    spec = options.get(fold(fragment(before.rstrip(" =:"))))
    values = [*spec.choices, *spec.names] if spec else []
    return values, bool(spec and values and not spec.bare)


def phrase_words(text: str, names: Names, firsts: Iterable[str] = ()) -> list[str]:
    """Completions for a phrase typed up to the cursor."""
    text = text.rsplit(";", 1)[-1]
    if "#" in text:
        return []
    before = text[: len(text) - len(fragment(text))]
    named = [name for name in names if re.search(rf"(?<!\w){re.escape(fold(name))}(?!\w)", fold(before))]
    actor = max(named, key=lambda name: fold(before).rfind(fold(name)), default=None)
    traits = [*names[actor], *SKILLS] if actor else _TRAITS
    rest = fold(before).removeprefix(
        max((fold(name) for name in named if fold(before).startswith(fold(name))), default="")
    )
    rules = [name for name, rule in RULES.items() if rule not in UNSPOKEN]
    if not rest.strip():
        return _matching(text, [*rules, *traits] if actor else [*firsts, *names, *rules, *traits])
    cursor = Cursor(rest.strip())
    rule = cursor.match(heads()) or (RULES["notation"] if starts_with_dice(cursor) else None)
    options = options_of(rule) if rule else options_of(Test) | options_of(Contest)
    values, must = _values(before, options)
    last = fold(fragment(before.rstrip()))
    if last == "show":
        shown = rule or Test
        return _matching(text, [*VIEWS, *shown.measures, *shown.counted, *shown.outcomes])
    if last == "vs" or before.rstrip().endswith(("+", "-")) or (actor and fold(before).endswith(fold(actor))):
        return _matching(text, [*names, *_TRAITS] if last == "vs" else traits)
    leading = (
        [*names, *traits, "virtue", "background", "willpower"]
        if cursor.done and rule and rule.names[0] in ("extended", "classic", "diceless")
        else []
    )
    keywords = [
        spec.keyword for spec in options.values() if not re.search(rf"\b{spec.keyword}\b", rest.rsplit(" vs ", 1)[-1])
    ]
    return _matching(text, values if must else [*values, *leading, *keywords, *COMMON])


def encounter_words(whole: str, typed: str) -> list[str]:
    """Completions in an encounter cell, whose text up to the cursor is `typed`. It may be far from valid."""
    lines = [line.text for line in logical_lines(whole.split("\n")[:1001])]
    game = next((each for each in GAMES if f"game {each}" in map(fold, lines)), "wod5")
    names = {
        found[1].strip('"'): [fold(trait) for trait in re.findall(r"([^\W\d][^\d,+-]*?)\s*[-+]?\d", found[2])]
        for line in lines
        if (found := _CAST_LINE.match(line)) and found[1]
    }
    *earlier, line = typed.split("\n")
    if _CAST_LINE.match(line) or (earlier and earlier[-1].rstrip().endswith(",")):
        own = _TRAITS if game == "wod5" else ("attack", "heal")
        return _matching(line, [*FLAGS[game], *own, *RANGES[game], "load"])
    if re.match(r"\s*(pc|npc)\s", line):
        return _matching(line, ["load"])
    if re.fullmatch(r"\s*if\s[^:]*", line):
        labels = [
            found[1] for each in earlier if (found := re.match(r"\s*(?:if [^:]*:\s*)?(?!n?pc |if )([^:#]+):", each))
        ]
        return _matching(line, [*labels, "fight", "wins", "fails"])
    step = line.rsplit(":", 1)[-1]
    fighting = bool(re.match(r"\s*fight\s", step))
    with suppress(WodmagicError):
        values, must = _values(step[: len(step) - len(fragment(step))], options_of(FightRule) if fighting else SETTINGS)
        if must or fighting:
            return _matching(step, values if must else [*names, "vs", *options_of(FightRule)])
    starts = ["pc", "npc", "if", *SETTINGS] if ":" not in line else []
    return phrase_words(step, names, [*starts, "fight", "new night"])
