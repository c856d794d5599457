"""A line of text to phrases. Each is read as it stands, or else respelt, or else refused with the lines to try.

docs/grammar.md gives the order in which a line is tried. The rest of the package takes its names from here.
"""

from __future__ import annotations

import re
from dataclasses import replace
from functools import partial

from wodmagic.core import limits
from wodmagic.core.errors import Fix, WodmagicError
from wodmagic.core.rules.fields import fields_of

from ..hints.labels import may_be_a_label
from ..hints.respelling import tidied
from ..hints.search import Found, respellings
from ..tokens import Cursor, normalised
from ..traits import standard
from .bare import readings
from .draft import Phrase
from .grammar import GRAMMARS
from .options import COMMON
from .party import interlude_meant, interlude_named, is_for_the_party, read_roll_call
from .reader import VIEWS, PhraseReader
from .scope import Scope, all_rules, built_in, heads

__all__ = ["VIEWS", "PhraseReader", "Scope", "all_rules", "built_in", "heads", "read_phrase", "read_phrases"]


def read_phrases(text: str, scope: Scope | None = None) -> list[Phrase]:
    """Phrases split by `;`. A final `;` is ignored."""
    if not isinstance(text, str):
        raise WodmagicError(f'A phrase is text, such as "7 diff 3", not {type(text).__name__}.')
    if len(text) > limits.PHRASE:
        raise WodmagicError(
            f"A phrase has at most {limits.PHRASE:,} characters, and this has {len(text):,}. Shorten it."
        )
    parts = re.split("[;；]", text)
    if len(parts) > 1 and not parts[-1].strip():
        parts.pop()
    scope = scope or Scope()
    for part in parts:
        _refuse_interlude(part, scope)
        if is_for_the_party(part, scope):
            if len(parts) > 1:
                raise WodmagicError("A roll for the whole party has a line to itself.").offering(part.strip())
            return read_roll_call(part, scope, read_phrase)
    phrases = []
    for at, part in enumerate(parts):
        try:
            phrases.append(read_phrase(part, scope))
        except WodmagicError as error:
            if meant := interlude_meant(part):
                raise WodmagicError(f"`{part.strip()}` is not a roll.", meant=meant) from None
            raise error.with_fixes(_among_parts(fix, parts, at) for fix in error.fixes) from None
    return phrases


def _refuse_interlude(text: str, scope: Scope) -> None:
    if name := interlude_named(Cursor(text), scope):
        raise WodmagicError(
            f"`{name}` is not one roll. Play it by itself with `%roll {name}`, or forecast it as a step of an "
            "`%%encounter`."
        )


def _among_parts(fix: Fix, parts: list[str], at: int) -> Fix:
    """A fix for one part, as a whole line."""
    line = [*parts[:at], fix.line, *parts[at + 1 :]]
    return fix._replace(line="; ".join(map(str.strip, line)))


def read_phrase(text: str, scope: Scope) -> Phrase:
    """What cannot be read whole as it stands is respelt, if that can be done in only one way."""
    body, label = tidied(*_body_and_label(text))
    _refuse_count_before_a_label(body, label)
    try:
        return _read(body, label, scope)
    except WodmagicError as error:
        found = _respelt(body, label, scope, error) if scope.respells else []
        if found and found[0].sure:
            return _read_as(found[0], body)
        raise error.with_fixes(_with_label(each.fix, label) for each in found) from None


def _body_and_label(text: str) -> tuple[str, str]:
    cut = normalised(text).find("#")
    if cut < 0:
        return text.strip(), ""
    return text[:cut].strip(), text[cut + 1 :].strip()


def _refuse_count_before_a_label(body: str, label: str) -> None:
    """Some dice bots repeat a roll by `6#4d6kh3`."""
    if body.isdecimal() and re.match(r"(?i)\d*d\d|\d+ [a-z]+ \d", label):
        cause = f"After `#` comes a label, so `{label}` would not be rolled."
        raise WodmagicError(cause).offering(f"{label} times {body}", "to repeat it")


# Reading


def _read(body: str, label: str, scope: Scope) -> Phrase:
    """A line that names no game may be read as the game's that is being played. The first mistake is the one told."""
    mistakes = []
    for line, its_scope in readings(body, scope):
        try:
            return _read_as_it_stands(line, label, its_scope)
        except WodmagicError as error:
            mistakes.append(error)
    raise mistakes[0]


def _read_as_it_stands(body: str, label: str, scope: Scope) -> Phrase:
    for grammar in GRAMMARS.values():
        phrase: Phrase | None = grammar.around(body, label, scope)
        if phrase:
            return phrase
    return PhraseReader(body, scope).phrase(label)


def _check(phrase: Phrase) -> None:
    """Its characters' states are left out of this: they may be others when it is rolled. A table may have gaps."""
    if not (any(phrase.actors) or phrase.slots):
        phrase.rule()


# Respelling


def _respelt(body: str, label: str, scope: Scope, error: WodmagicError) -> list[Found]:
    """The sure respelling of any reading of the line, or else the offers for the first that has some."""
    words = _known_words(scope)
    lines = readings(body, scope)
    faults = [error, WodmagicError("")]  # only the first reading's own offers are known
    searches = [
        respellings(line, fault, partial(_read_respelt, label, its_scope), words)
        for (line, its_scope), fault in zip(lines, faults, strict=False)
    ]
    sure = [found for found in searches if found and found[0].sure]
    return next(filter(None, sure or searches), [])


def _read_respelt(label: str, scope: Scope, line: str) -> Phrase | None:
    """A respelling may have moved some words behind a `#`, or split the line by `;`. None if that loses a part."""
    body, _, moved = line.partition("#")
    try:
        phrases = [_read(part.strip(), f"{moved} {label}".strip(), scope) for part in body.split(";")]
    except WodmagicError as error:
        raise (error.with_fixes(()) if ";" in body or moved else error) from None  # those are for a part of the line
    for phrase in phrases:
        _check(phrase)
    if moved and not may_be_a_label(moved.strip(), phrases[-1].draft.rule):
        return None
    return phrases[0]


def _known_words(scope: Scope) -> list[str]:
    """All that a misspelt word may have been."""
    specs = [spec for rule in all_rules() for spec in fields_of(rule).values()]
    options = [word for spec in specs for word in (spec.keyword, *spec.aliases, *spec.choices, *spec.names)]
    return list(dict.fromkeys([*heads(), *options, *COMMON, *scope.characters, *standard().names()]))


def _read_as(found: Found, typed: str) -> Phrase:
    """The respelt phrase, under the words that were typed and with a note of how they were read."""
    caption = found.phrase.caption
    hints = (*caption.hints, f"This was read as `{found.fix.line}`.")
    return replace(found.phrase, caption=caption._replace(phrase=typed, hints=hints))


def _with_label(fix: Fix, label: str) -> Fix:
    if not label:
        return fix
    if "#" in fix.line:
        return fix._replace(line=f"{fix.line} {label}")
    return fix._replace(line=f"{fix.line} # {label}")
