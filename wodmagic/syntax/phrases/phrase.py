"""A line of text to phrases. Each is read as it stands, then respelt if need be, and then given a hint.

docs/grammar.md gives the order in which a line is tried. The rest of the package takes its names from here.
"""

from __future__ import annotations

import re
from dataclasses import replace
from functools import partial

from wodmagic.core import limits
from wodmagic.core.errors import Fix, WodmagicError, tries
from wodmagic.core.rules.fields import fields_of

from ..hints.respelling import may_be_respelt, tidied
from ..hints.search import Found, respellings
from ..tokens import normalised
from ..traits import standard
from .draft import Phrase
from .grammar import GRAMMARS
from .options import COMMON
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
    phrases = []
    for at, part in enumerate(parts):
        try:
            phrases.append(read_phrase(part, scope or Scope()))
        except WodmagicError as error:
            raise error.with_fixes(_among_parts(fix, parts, at) for fix in error.fixes) from None
    return phrases


def _among_parts(fix: Fix, parts: list[str], at: int) -> Fix:
    """A fix for one part, as a whole line."""
    line = [*parts[:at], fix.line, *parts[at + 1 :]]
    return fix._replace(line="; ".join(map(str.strip, line)))


def read_phrase(text: str, scope: Scope) -> Phrase:
    """What cannot be read whole as it stands is respelt, if that can be done in only one way."""
    body, label = tidied(*_body_and_label(text))
    phrase, error = _as_it_stands(body, label, scope)
    if phrase and phrase.whole and not error:
        return phrase

    found = respellings(body, error, partial(_read_respelt, label, scope), _known_words(scope))
    if found and found[0].sure:
        return _read_as(found[0], body)

    offers = [_with_label(each.fix, label) for each in found]
    if phrase:
        return _with_hint(phrase, offers)
    assert error
    raise error.with_fixes(offers)


def _body_and_label(text: str) -> tuple[str, str]:
    cut = normalised(text).find("#")
    if cut < 0:
        return text.strip(), ""
    return text[:cut].strip(), text[cut + 1 :].strip()


# Reading


def _as_it_stands(body: str, label: str, scope: Scope) -> tuple[Phrase | None, WodmagicError | None]:
    """The phrase, or why there is none. One that can be read but not rolled, and has a sure respelling, gives both."""
    phrase = None
    try:
        phrase = _read(body, label, scope)
        if not phrase.whole or may_be_respelt(body):
            _check(phrase)
    except WodmagicError as error:
        return phrase, error
    return phrase, None


def _read(body: str, label: str, scope: Scope) -> Phrase:
    for grammar in GRAMMARS.values():
        phrase: Phrase | None = grammar.around(body, label, scope)
        if phrase:
            return phrase
    return PhraseReader(body, scope).phrase(label)


def _check(phrase: Phrase) -> None:
    """Its characters' states are left out of this: they may be others when it is rolled."""
    if not any(phrase.actors):
        phrase.rules([[slot.values[-1] for slot in phrase.slots]])


# Respelling


def _read_respelt(label: str, scope: Scope, line: str) -> Phrase:
    """A respelling may have moved some words behind a `#`. They go before the label that was typed."""
    body, _, moved = line.partition("#")
    phrase = _read(body.strip(), f"{moved} {label}".strip(), scope)
    _check(phrase)
    return phrase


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


# Hinting


def _with_label(fix: Fix, label: str) -> Fix:
    if not label:
        return fix
    if "#" in fix.line:
        return fix._replace(line=f"{fix.line} {label}")
    return fix._replace(line=f"{fix.line} # {label}")


def _with_hint(phrase: Phrase, offers: list[Fix]) -> Phrase:
    """The offers go with the last thing that was not counted, or else stand as a hint, if there is no other."""
    caption = phrase.caption
    if offers and caption.unused:
        *others, last = caption.unused
        caption = caption._replace(unused=(*others, replace(last, fixes=tuple(offers))))
    elif offers and not caption.hints:
        caption = caption._replace(hints=(tries(offers),))
    return replace(phrase, caption=caption)
