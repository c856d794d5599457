"""Tab completion of rules, options, characters and traits."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from contextlib import suppress

from wodmagic.core.characters.game import GAMES, Game, default_game
from wodmagic.core.errors import WodmagicError
from wodmagic.core.rules.fields import Field, fields_of
from wodmagic.core.rules.rule import RULES
from wodmagic.fights.fight import FightRule
from wodmagic.syntax.dice.notation import starts_with_dice
from wodmagic.syntax.encounters.lines import logical_lines
from wodmagic.syntax.encounters.settings import settings
from wodmagic.syntax.phrases.options import COMMON, options_of
from wodmagic.syntax.phrases.phrase import VIEWS, all_rules, heads
from wodmagic.syntax.tokens import Cursor
from wodmagic.syntax.traits import standard
from wodmagic.syntax.words import fold

Names = Mapping[str, Iterable[str]]  # characters, with their traits
_CAST_LINE = re.compile(r"\s*(?:pc|npc)\s+([^:]*?)(?:\s+x\d+)?\s*:(.*)", re.IGNORECASE)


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
            for option in (each, (rest if before.endswith(fold(first)) else ""))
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
    vocabulary = standard()
    common = [*vocabulary.attributes, *vocabulary.skills]
    traits = [*names[actor], *vocabulary.skills] if actor else common
    rest = fold(before).removeprefix(
        max((fold(name) for name in named if fold(before).startswith(fold(name))), default="")
    )
    rules = [rule.names[0] for rule in all_rules() if rule.spoken]
    if not rest.strip():
        return _matching(text, [*rules, *traits] if actor else [*firsts, *names, *rules, *traits])
    cursor = Cursor(rest.strip())
    rule = cursor.match(heads())
    possible = (
        [rule]
        if rule
        else [
            each
            for each in RULES.values()
            if not each.spoken and ("formula" in fields_of(each)) == starts_with_dice(cursor)
        ]
    )
    options = {word: spec for each in possible for word, spec in options_of(each).items()}
    values, must = _values(before, options)
    last = fold(fragment(before.rstrip()))
    if last == "show":
        return _matching(
            text, [*VIEWS, *(word for each in possible for word in (*each.measures, *each.counted, *each.outcomes))]
        )
    if last == "vs" or before.rstrip().endswith(("+", "-")) or (actor and fold(before).endswith(fold(actor))):
        return _matching(text, [*names, *common] if last == "vs" else traits)
    terms = [spec for spec in fields_of(rule).values() if spec.kind == "terms"] if rule and cursor.done else []
    leading = [word for spec in terms if spec.required for word in (*names, *traits, *spec.choices)]
    keywords = [
        word
        for spec in options.values()
        for word in (spec.choices if spec.kind == "tag" else [spec.keyword])
        if not re.search(rf"\b{word}\b", rest.rsplit(" vs ", 1)[-1])
    ]
    return _matching(
        text,
        values
        if must
        else [*values, *leading, *keywords, *COMMON, *(names[actor] if actor and rule and cursor.done else ())],
    )


def library_words(typed: str, games: Iterable[Game]) -> list[str]:
    return _rest_of(typed, [name for game in games if game.library for name in game.library().names()])


def _rest_of(typed: str, names: Iterable[str]) -> list[str]:
    """The rest of each name that starts as typed, from the word being typed on."""
    done = len(typed) - len(fragment(typed))
    return [name[done:] for name in dict.fromkeys(names) if name.lower().startswith(typed.lower())]


def _named_on(entries: str) -> list[str]:
    """The traits of a cast line, and the names in its brackets."""
    bracketed = [name.strip() for names in re.findall(r"\(([^()]*)\)", entries) for name in names.split(",")]
    return [*map(fold, re.findall(r"([^\W\d][^\d,+()-]*?)\s*[-+]?\d", entries)), *filter(None, bracketed)]


def _entry_words(line: str, game: Game) -> list[str]:
    """Completions among a character's entries."""
    if like := re.search(r"[:,] *like +([^,]*)$", line, re.IGNORECASE):
        return library_words(like[1], [game])
    if game.sheet.takes_brackets and (bracket := re.search(r"\((?:[^()]*,)? *([^(),]*)$", line)):
        return _rest_of(bracket[1], _line_names(game))
    vocabulary, fields = game.sheet.vocabulary, fields_of(game.sheet).values()
    entries = [word for spec in fields for word in (*spec.choices, *[spec.keyword] * (spec.kind != "tag"))]
    traits = [*vocabulary.attributes, *vocabulary.skills, *vocabulary.powers]
    return _matching(line, [*entries, *traits, "load", *(["like"] if game.library else [])])


def _line_names(game: Game) -> list[str]:
    """Of the lines that the game knows by name."""
    return list(getattr(game.lines, "names", list)())


def encounter_words(whole: str, typed: str) -> list[str]:
    """Completions in an encounter cell, whose text up to the cursor is `typed`. It may be far from valid."""
    lines = [line.text for line in logical_lines(whole.split("\n")[:1001])]
    game = next((game for name, game in GAMES.items() if f"game {name}" in map(fold, lines)), default_game())
    names = {
        found[1].strip('"'): _named_on(found[2]) for line in lines if (found := _CAST_LINE.match(line)) and found[1]
    }
    *earlier, line = typed.split("\n")
    if game.lines and ":" in line and game.lines.name_of(line):
        return _matching(line, game.lines.words())
    if game.lines and (own := re.fullmatch(rf"(?i)\s*(?:{'|'.join(game.lines.timings())}) +([^:]*)", line)):
        return _rest_of(own[1], _line_names(game))
    of_party = whole.lstrip().startswith("%%cast") and ":" in line  # where `pc` may be left out
    if _CAST_LINE.match(line) or of_party or (earlier and earlier[-1].rstrip().endswith(",")):
        return _entry_words(line, game)
    if side := re.match(r"\s*(pc|npc)\s+", line):
        return _matching(line, ["load"]) + (library_words(line[side.end() :], [game]) if side[1] == "npc" else [])
    if re.fullmatch(r"\s*if\s[^:]*", line):
        labels = [
            found[1] for each in earlier if (found := re.match(r"\s*(?:if [^:]*:\s*)?(?!n?pc |if )([^:#]+):", each))
        ]
        return _matching(line, [*labels, "fight", "wins", "fails"])
    step = line.rsplit(":", 1)[-1]
    fighting = bool(re.match(r"\s*fight\s", step))
    options = options_of(getattr(game.fight, "options", FightRule))
    with suppress(WodmagicError):
        values, must = _values(step[: len(step) - len(fragment(step))], options if fighting else settings())
        if must or fighting:
            return _matching(step, values if must else [*names, "vs", *options])
    starts = (
        ["pc", "npc", "party", "if", *settings(), *(game.lines.timings() if game.lines else ())]
        if ":" not in line
        else []
    )
    return phrase_words(step, names, [*starts, "fight", *game.conflicts, *game.interludes])
