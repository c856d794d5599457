"""`aim 75%`, which asks where a range reaches a chance. It is about a whole line's chart, and no part of a roll."""

from __future__ import annotations

import re
from fractions import Fraction

from wodmagic.core import limits
from wodmagic.core.errors import Fix, WodmagicError, pointing

from ..tokens import normalised
from .draft import Phrase
from .phrase import read_phrases
from .reader import AIM
from .scope import Scope

_LABEL = re.compile(r"#[^;]*")
_BARE_AIM = re.compile(r"(?i)\baim\b(?: +(?:at|for))?[ :=]*(\d{1,9}\b)?")
AIM_NEEDS_A_CHANCE = "`aim` is followed by a chance, as in `aim 75%`."


def aim_taken(text: str) -> tuple[str, Fraction | None, str]:
    """The text without its aim, that chance, and the words that said it. A label is left as it is."""
    unlabelled = _LABEL.sub(lambda label: "#" * len(label[0]), normalised(text))
    found = list(AIM.finditer(unlabelled))
    chances = [_chance(each, text) for each in found]
    if not found:
        return text, None, ""
    if len(set(chances)) > 1:
        raise pointing("One chart has one aim. Keep one.", text, *found[-1].span("aim"))
    words = found[0]["aim"]
    for each in reversed(found):
        text = text[: each.start()] + text[each.end() :]
    return text.strip(), chances[0], words


def _chance(found: re.Match[str], text: str) -> Fraction:
    try:
        chance = Fraction(found["share"] or found["percent"].replace(",", "."))
    except ZeroDivisionError:
        chance = Fraction(0)
    if found["percent"]:
        chance /= 100
    if not 0 < chance <= 1:
        raise pointing("An aim is a chance above 0% and up to 100%, as in `aim 75%`.", text, *found.span("aim"))
    return chance


def read_aimed(text: str, scope: Scope | None = None) -> list[Phrase]:
    """Phrases split by `;`, for a chart. An aim anywhere in the line is that of them all."""
    if not isinstance(text, str) or len(text) > limits.PHRASE:
        return read_phrases(text, scope)  # which refuses it
    rest, aim, words = aim_taken(text)
    try:
        phrases = read_phrases(rest, scope)
    except WodmagicError as error:
        if aim is None:
            raise _without_a_chance(error, text) from None
        raise error.with_fixes(_aiming(fix, words) for fix in error.fixes) from None
    for phrase in phrases:
        phrase.caption = phrase.caption._replace(aim=aim)
    return phrases


def _aiming(fix: Fix, words: str) -> Fix:
    body, sign, label = fix.line.partition("#")
    return fix._replace(line=f"{body.strip()} {words} {sign}{label}".strip())


def _without_a_chance(error: WodmagicError, text: str) -> WodmagicError:
    """A better word for a line that cannot be read from its `aim` on. A house rule may have an option of that name."""
    place = error.place
    found = _BARE_AIM.search(text)
    if not (found and place and place.text[place.start : place.end].lower().startswith("aim")):
        return error
    better = pointing(AIM_NEEDS_A_CHANCE, text, *found.span())
    if found[1] and 0 < int(found[1]) <= 100:
        return better.offering(f"{text[: found.end()]}%{text[found.end() :]}")
    return better
