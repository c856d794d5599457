"""Pools that a phrase only names: a power's roll, what resists it, a hunt, and the dice of helpers."""

from __future__ import annotations

from typing import NamedTuple

from wodmagic.core.characters.game import Member
from wodmagic.core.errors import Unused, WodmagicError
from wodmagic.core.rules.fields import Term, total
from wodmagic.games.darkness.sheet.sums import Sum, traits_in
from wodmagic.games.darkness.sheet.traits import SKILLS, kind_of
from wodmagic.syntax.phrases.draft import Draft
from wodmagic.syntax.phrases.options import COMMON, options_of
from wodmagic.syntax.phrases.party import PARTY_WORDS
from wodmagic.syntax.phrases.phrase import PhraseReader
from wodmagic.syntax.phrases.terms import NUMERIC, TermReader
from wodmagic.syntax.tokens import Cursor, name_key
from wodmagic.syntax.traits import find_trait

from ..powers.on_a_sheet import as_rated
from ..powers.power import Power
from ..rules.pool import Pool
from ..sheet.names import DISCIPLINES, HUNTING_GROUNDS, HUNTING_POOLS, VOCABULARY
from ..sheet.sheet import DarkSheet
from .rituals import read_ritual
from .verbs import read_power

HELP = ("with help from", "with help of", "with the help of", "helped by")


class Hunt(NamedTuple):
    difficulty: int | None  # of its ground, if that is named


def read_opening(reader: PhraseReader, sheet: DarkSheet) -> Hunt | Power | None:
    """Take `hunts`, or the name of a power that is rolled. A trait of the same name comes first."""
    cursor, first = reader.cursor, reader.cursor.at
    if any(trait.startswith(cursor.peek().key) for trait in sheet.traits if trait.startswith("hunt")):
        return None
    if cursor.words("hunts", "hunt"):
        return Hunt(cursor.attempt(lambda: _read_ground(cursor)))
    cursor.words("uses", "activates")
    power = read_power(cursor, sheet) or read_ritual(reader, sheet)
    if power is None or power.roll is None or cursor.typed(first).casefold() in sheet.traits:
        return None
    if cursor.peek().key == "on":
        cursor.tokens[cursor.at] = cursor.peek()._replace(key="vs")
    elif (target := reader.character()) and reader.actor:
        raise cursor.error(f"Write `{reader.actor.name} {power.name} vs {target.name}`.", cursor.at - 1)
    return power


def _read_ground(cursor: Cursor) -> int | None:
    while cursor.words("in", "the", "a"):
        pass
    return cursor.match(HUNTING_GROUNDS)


def read_late_ground(reader: PhraseReader, draft: Draft) -> bool:
    """Take the `downtown` of `hunts charisma+persuasion downtown`."""
    cursor, first = reader.cursor, reader.cursor.at
    difficulty = cursor.attempt(lambda: _read_ground(cursor)) if isinstance(reader.opening, Hunt) else None
    if not difficulty:
        return False
    if "difficulty" in draft.values:
        raise cursor.error("A hunting ground is a difficulty, and this hunt has one already. Keep one.", first)
    _set_hunt(draft, Hunt(difficulty))
    return True


def fill_pool(reader: PhraseReader, draft: Draft, terms: TermReader) -> None:
    """Put the pool that the opening stands for before the modifiers that were typed, unless a pool was typed too."""
    opening, member = reader.opening, terms.member
    if opening is None or member is None:
        return
    start = reader.cursor.tokens[terms.first]
    has_pool = bool(terms.terms) and start.key not in ("+", "-")
    if len(reader.actors) > 1:
        if isinstance(opening, Power):
            draft.values["targeted"] = True
            if not has_pool:
                terms.terms[:0] = _largest(member, _resisting_pool(reader.cursor, opening, member))
        return
    if start.kind in NUMERIC and has_pool:
        message = f"The pool comes from the sheet, so what is {start.key}? Write `diff {start.key}` or `+{start.key}`."
        raise reader.cursor.error(message, terms.first, terms.first + 1)
    if isinstance(opening, Power) and opening.roll:
        draft.values["using"] = opening
        if not has_pool:
            terms.terms[:0] = _largest(member, opening.roll.own)
    elif isinstance(opening, Hunt):
        _set_hunt(draft, opening)
        if not has_pool:
            terms.terms[:0] = terms_of(member, _hunting_pool(member))


def _largest(member: Member, choices: tuple[Sum, ...]) -> list[Term]:
    """Of those for which the sheet has the traits."""
    pools, refusals = [], []
    for choice in choices:
        rated = tuple((sign, as_rated(member.sheet, part) if isinstance(part, str) else part) for sign, part in choice)
        try:
            pools.append(terms_of(member, rated))
        except WodmagicError as refusal:
            refusals.append(refusal)
    if not pools:
        raise refusals[0]
    return max(pools, key=total)


def _resisting_pool(cursor: Cursor, power: Power, target: Member) -> tuple[Sum, ...]:
    if not (power.roll and power.roll.opposed):
        raise cursor.error(f"{power.name} names no pool to resist it. Add one: `vs {target.name} wits+resolve`.")
    return power.roll.opposed


def _set_hunt(draft: Draft, hunt: Hunt) -> None:
    draft.values["hunts"] = True
    if hunt.difficulty is None:
        return
    if "diff" not in options_of(draft.rule):
        raise WodmagicError("A hunting ground is a difficulty, and `vs` is an opponent. Keep one.")
    draft.values["difficulty"] = hunt.difficulty


def _hunting_pool(member: Member) -> Sum:
    predator = member.sheet.predator
    if member.start.special != "hunger":
        raise WodmagicError(f"Only a vampire hunts for blood. Add `vampire` to {member.name}'s cast line.")
    if not HUNTING_POOLS.get(predator):
        lack = f"is a {predator}, which has no hunting pool" if predator else "has no predator type, such as `Alleycat`"
        raise WodmagicError(f"{member.name} {lack}. Name the pool: `{member.name} hunts wits+streetwise diff 3`.")
    return tuple((1, trait) for trait in HUNTING_POOLS[predator])


def terms_of(member: Member, pool: Sum) -> list[Term]:
    """A Storyteller character rolls one whole pool for them."""
    sheet = member.sheet
    keys = {name: find_trait(name, [*member.ratings(), *DISCIPLINES], VOCABULARY) or name for name in traits_in(pool)}
    kind = kind_of(keys.values())
    terms, lacking = [], []
    for sign, part in pool:
        if isinstance(part, int):
            terms.append(Term(part, sign=sign))
            continue
        key = keys[part]
        now = None if key in sheet.traits else member.start.rating(key)
        value = sheet.number(key) if now is None else now
        if value is None and key in VOCABULARY:
            lacking.append(key)
        terms.append(Term(value or 0, key.title(), key, sign, live=now is not None))
    rolled: list[Term] = sheet.whole_pool(terms) or terms
    for key in (term.key for term in rolled if term.key in lacking):
        quick = f" For a quick NPC, `{kind} 4` is enough." if kind and not member.pc else ""
        raise WodmagicError(f"{member.missing(key)}{quick}")
    return rolled


def refuse_specialty_by_name(reader: PhraseReader, draft: Draft, sheet: DarkSheet) -> None:
    """Its name does not say whether it fits this roll, but the word `specialty` does."""
    cursor, first = reader.cursor, reader.cursor.at
    names = sheet.specialties_in([key for term in draft.values.get("pool", ()) for key in term.keys])
    with cursor.lookahead():
        cursor.skip("(")
        name = cursor.match({name_key(name): name for name in names}, translate=False)
        cursor.skip(")")
        if name:
            line = f"{cursor.typed(0, first)} specialty {cursor.text[cursor.peek().start :]}".rstrip()
            raise cursor.error(f"For the die of {name}, write `specialty` in its place.", first).offering(line)


def read_helpers(reader: PhraseReader, draft: Draft) -> bool:
    """Take `with help from Rat and Kit`: a die for each who has a dot in the pool's Skill."""
    if reader.actors[-1] is None or not reader.cursor.words(*HELP):
        return False
    if not reader.scope.look(reader.cursor)[1] and reader.cursor.words(*PARTY_WORDS):
        _take_the_party(reader, draft)
        return True
    _read_helper(reader, draft)
    while reader.cursor.attempt(lambda: _read_and(reader, draft)):
        _read_helper(reader, draft)
    return True


def _take_the_party(reader: PhraseReader, draft: Draft) -> None:
    """All of them who can help."""
    others = [each for each in reader.scope.party() if not any(each is actor for actor in reader.actors)]
    able = [each.name for each in others if each.standing and _has_the_skill(each.member, draft)]
    draft.values["helpers"] = tuple(dict.fromkeys([*draft.values.get("helpers", ()), *able]))
    if not able:
        reader.unused.append(Unused("help from the party", _what_a_helper_needs(draft)))


def _skills(draft: Draft) -> list[str]:
    return [key for term in draft.values.get("pool", ()) for key in term.keys if key in SKILLS]


def _has_the_skill(helper: Member, draft: Draft) -> bool:
    return any(helper.sheet.number(skill) for skill in _skills(draft))


def _what_a_helper_needs(draft: Draft) -> str:
    needed = " or ".join(map(str.title, _skills(draft))) or "the pool's Skill, and this pool has none"
    return f"A helper needs a dot in {needed}."


def _read_helper(reader: PhraseReader, draft: Draft) -> None:
    cursor, first = reader.cursor, reader.cursor.at
    helper = reader.character()
    if helper is None:
        raise cursor.error(
            "Name who helps from the cast, as in `with help from Rat and Kit`. For anyone else, add `+1`."
        )
    name = helper.name
    helpers = draft.values.get("helpers", ())
    if helper is reader.actors[-1] or name in helpers:
        raise cursor.error(f"{name} is in this roll already. Name each character once.", first)
    if not helper.standing:
        reader.unused.append(Unused(f"help from {name}", "A helper must be standing."))
    elif _has_the_skill(helper.member, draft):
        draft.values["helpers"] = (*helpers, name)
    else:
        reader.unused.append(Unused(f"help from {name}", _what_a_helper_needs(draft)))


def _read_and(reader: PhraseReader, draft: Draft) -> bool:
    """Take a comma or an `and`, and say whether another name follows it."""
    cursor = reader.cursor
    has_sign = cursor.skip(",", "&")
    has_word = cursor.words("and")
    return bool(has_sign or has_word) and cursor.peek().kind == "word" and not _at_an_option(reader, draft)


def _at_an_option(reader: PhraseReader, draft: Draft) -> bool:
    cursor = reader.cursor
    named = cursor.look(reader.scope.characters, reader.scope.longest, translate=False)[0]
    is_an_option = (
        cursor.peek().key == "with" or cursor.look({**options_of(Pool), **options_of(draft.rule), **COMMON})[0]
    )
    return not named and bool(is_an_option)
