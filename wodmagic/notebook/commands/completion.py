"""Tab completion of rules, options, characters and traits."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping

from wodmagic.core.characters.game import GAMES, Game, default_game
from wodmagic.core.rules.fields import Field, fields_of
from wodmagic.core.rules.rule import RULES, Rule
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
_SLIDER = re.compile(r"(?im)^ *slider +\$?(\w[\w ]{0,40}?) *[:=]")
_LABEL = re.compile(r"\s*(?:if [^:]*:\s*)?(?!n?pc |if )([^:#]+):")


def fragment(text: str) -> str:
    """The word being typed."""
    return re.search(r"\w*$", text[-100:])[0]  # type: ignore[index]


def _before_fragment(text: str) -> str:
    return text[: len(text) - len(fragment(text))]


def _matching(text: str, words: Iterable[str]) -> list[str]:
    """What completes the last word. A keyword of two words is completed from its second as well."""
    word = fragment(text)
    before = fold(_before_fragment(text))
    found = []
    for each in words:
        first, _, rest = each.partition(" ")
        found.append(each)
        if before.endswith(fold(first)):
            found.append(rest)
    return [each for each in dict.fromkeys(found) if each and fold(each).startswith(fold(word))]


def _values(before: str, options: Mapping[str, Field]) -> tuple[list[str], bool]:
    """The words that may follow the option just typed, and whether one must."""
    spec = options.get(fold(fragment(before.rstrip(" =:"))))
    values = [*spec.choices, *map(str, spec.among), *spec.names] if spec else []
    return values, bool(spec and values and not spec.bare)


def phrase_words(text: str, names: Names, firsts: Iterable[str] = (), charted: bool = False) -> list[str]:
    """Completions for a phrase typed up to the cursor. One that is `charted` may have an aim."""
    text = text.rsplit(";", 1)[-1]
    if "#" in text:
        return []
    if names:
        names = {"party": list(dict.fromkeys(word for words in names.values() for word in words)), **names}
    words = _next_in_a_phrase(_before_fragment(text), names, firsts)
    if charted and "show" in words:
        words.append("aim")
    return _matching(text, words)


def explorer_words(whole: str, line: str, names: Names) -> list[str]:
    """Completions on a line of an `%%explore` cell, typed up to the cursor."""
    sliders = [name.replace(" ", "_") for name in _SLIDER.findall(whole)]
    if line.lstrip().startswith(">") or "#" in line:
        return []
    if re.search(r"\$\{?\w*$", line):
        return _matching(line, sliders)
    if re.match(r"(?i)\s*slider\b.", line):
        return _matching(line, ["from", "step"]) if re.search(r":.*\w +\w*$", line) else []
    if curve := re.match(r"(?i)\s*curve +(along +)?", line):
        return _matching(line, sliders if curve[1] else ["along", *sliders])
    _, colon, phrase = line.partition(":")
    phrase = re.sub(r"\$\{?\w+\}?", "1", phrase if colon else line)
    return phrase_words(phrase, names, () if colon else ["slider", "aim", "curve along"], charted=True)


def _next_in_a_phrase(before: str, names: Names, firsts: Iterable[str]) -> list[str]:
    """The words that may follow these. `firsts` are others that may start the line."""
    folded = fold(before)
    named = [name for name in names if re.search(rf"(?<!\w){re.escape(fold(name))}(?!\w)", folded)]
    actor = max(named, key=lambda name: folded.rfind(fold(name)), default=None)  # the last one named
    leading_name = max((fold(name) for name in named if folded.startswith(fold(name))), default="")
    rest = folded.removeprefix(leading_name)

    vocabulary = standard()
    common = [*vocabulary.attributes, *vocabulary.skills]
    own = list(names[actor]) if actor else []
    switches = [each for each in own if each.startswith("with ")]  # they follow a pool, and are no part of one
    traits = [*(each for each in own if each not in switches), *vocabulary.skills] if actor else common
    if not rest.strip():
        rules = [rule.names[0] for rule in all_rules() if rule.spoken]
        return [*rules, *traits] if actor else [*firsts, *names, *rules, *traits]

    cursor = Cursor(rest.strip())
    rule = cursor.match(heads())
    possible = [rule] if rule else _rules_without_a_name(starts_with_dice(cursor))
    last = fold(fragment(before.rstrip()))
    if last == "show":
        return [*VIEWS, *(word for each in possible for word in (*each.measures, *each.counted, *each.outcomes))]
    if last == "vs":
        return [*names, *common]
    if before.rstrip().endswith(("+", "-")) or (actor and folded.endswith(fold(actor))):
        return traits

    options = {word: spec for each in possible for word, spec in options_of(each).items()}
    words, must = _values(before, options)
    if must:
        return words
    just_named = rule if cursor.done else None
    for spec in fields_of(just_named).values() if just_named else ():
        if spec.kind == "terms" and spec.required:
            words += [*names, *traits, *spec.choices]
    words += [*_keywords_not_in(rest.rsplit(" vs ", 1)[-1], options.values()), *COMMON, *switches]
    if actor and just_named:
        words += names[actor]
    return words


def _rules_without_a_name(of_dice: bool) -> list[type[Rule]]:
    """Those that a phrase has by its shape: for dice, or else for a pool."""
    return [rule for rule in RULES.values() if not rule.spoken and ("formula" in fields_of(rule)) == of_dice]


def _keywords_not_in(side: str, options: Iterable[Field]) -> list[str]:
    keywords: list[str] = []
    for spec in options:
        keywords += spec.choices if spec.kind == "tag" else [spec.keyword]
    return [word for word in keywords if not re.search(rf"\b{word}\b", side)]


def library_words(typed: str, games: Iterable[Game]) -> list[str]:
    return _rest_of(typed, [name for game in games if game.library for name in game.library().names()])


def power_words(typed: str, games: Iterable[Game]) -> list[str]:
    having = [game for game in games if game.look_up_power]
    return _rest_of(typed, [name for game in having for name in (*game.sheet.vocabulary.powers, *game.lines.names())])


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
    words: list[str] = []
    for spec in fields_of(game.sheet).values():
        words += spec.choices
        if spec.kind != "tag":
            words.append(spec.keyword)
    vocabulary = game.sheet.vocabulary
    words += [*vocabulary.attributes, *vocabulary.skills, *vocabulary.powers, *game.sheet.other_words(), "load"]
    if game.library:
        words.append("like")
    return _matching(line, words)


def _line_names(game: Game) -> list[str]:
    """Of the lines that the game knows by name."""
    return list(getattr(game.lines, "names", list)())


def encounter_words(whole: str, typed: str) -> list[str]:
    """Completions in an encounter cell, whose text up to the cursor is `typed`. It may be far from valid."""
    lines = [line.text for line in logical_lines(whole.split("\n")[:1001])]
    game = next((game for name, game in GAMES.items() if f"game {name}" in map(fold, lines)), default_game())
    *earlier, line = typed.split("\n")
    if game.lines and ":" in line and game.lines.name_of(line):
        return _matching(line, game.lines.words())
    if game.lines and (own := re.fullmatch(rf"(?i)\s*(?:{'|'.join(game.lines.timings())}) +([^:]*)", line)):
        return _rest_of(own[1], _line_names(game))
    of_party = whole.lstrip().startswith("%%cast") and ":" in line  # where `pc` may be left out
    if _CAST_LINE.match(line) or of_party or (earlier and earlier[-1].rstrip().endswith(",")):
        return _entry_words(line, game)
    if side := re.match(r"\s*(pc|npc)\s+", line):
        words = _matching(line, ["load"])
        if side[1] == "npc":
            words += library_words(line[side.end() :], [game])
        return words
    if re.fullmatch(r"\s*if\s[^:]*", line):
        labels = [found[1] for found in map(_LABEL.match, earlier) if found]
        return _matching(line, [*labels, "fight", "wins", "fails", "or", "and", "anyone in", "everyone in"])
    names = {found[1].strip('"'): _named_on(found[2]) for found in map(_CAST_LINE.match, lines) if found and found[1]}
    return _step_words(line, names, game)


def _step_words(line: str, names: Names, game: Game) -> list[str]:
    """Completions in a step or a setting."""
    step = line.rsplit(":", 1)[-1]
    fighting = bool(re.match(r"\s*fight\s", step))
    options = options_of(getattr(game.fight, "options", FightRule)) if fighting else settings()
    values, must = _values(_before_fragment(step), options)
    if must:
        return _matching(step, values)
    if fighting:
        return _matching(step, [*names, "vs", *options])
    firsts = []
    if ":" not in line:
        firsts += ["pc", "npc", "party", "if", *settings()]
        if game.lines:
            firsts += game.lines.timings()
    return phrase_words(step, names, [*firsts, "fight", *game.conflicts, *game.interludes])
