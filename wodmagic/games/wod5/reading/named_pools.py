"""Pools that a phrase only names: a power's roll, what resists it, a hunt, and the dice of helpers."""

from __future__ import annotations

from typing import NamedTuple

from wodmagic.core.characters.game import Member
from wodmagic.core.errors import Unused, WodmagicError
from wodmagic.core.rules.fields import Term
from wodmagic.games.darkness.sheet.sums import Sum, traits_in
from wodmagic.games.darkness.sheet.traits import ATTRIBUTES, SKILLS, kind_of
from wodmagic.syntax.phrases.draft import Draft
from wodmagic.syntax.phrases.options import COMMON, options_of
from wodmagic.syntax.phrases.phrase import PhraseReader
from wodmagic.syntax.phrases.terms import NUMERIC, TermReader
from wodmagic.syntax.tokens import name_key
from wodmagic.syntax.traits import find_trait
from wodmagic.syntax.words import english

from ..powers.power import Power
from ..rules.pool import Pool
from ..rules.state import SPECIAL
from ..sheet.names import DISCIPLINES, HUNTING_GROUNDS, HUNTING_POOLS, VOCABULARY
from ..sheet.sheet import DarkSheet
from .verbs import read_power

_USUAL_PREY = {"Farmer": "animal", "Bagger": "bag"}
HELP = ("with help from", "with help of", "with the help of", "helped by")


class Hunt(NamedTuple):
    difficulty: int | None  # of its ground, if that is named


def read_opening(reader: PhraseReader, sheet: DarkSheet) -> Hunt | Power | None:
    """Take `hunts`, or the name of a power that is rolled. A trait of the same name comes first."""
    cursor, first = reader.cursor, reader.cursor.at
    if any(trait.startswith(cursor.peek().key) for trait in sheet.traits if trait.startswith("hunt")):
        return None
    if cursor.words("hunts", "hunt"):
        return Hunt(_read_ground(reader))
    cursor.words("uses", "activates")
    power = read_power(cursor, sheet)
    if power is None or power.roll is None or cursor.typed(first).casefold() in sheet.traits:
        cursor.at = first
        return None
    if cursor.peek().key == "on":
        cursor.tokens[cursor.at] = cursor.peek()._replace(key="vs")
    elif (target := reader.character()) and reader.actor:
        raise cursor.error(f"Write `{reader.actor.name} {power.name} vs {target.name}`.", cursor.at - 1)
    return power


def _read_ground(reader: PhraseReader) -> int | None:
    cursor, first = reader.cursor, reader.cursor.at
    while cursor.words("in", "the", "a"):
        pass
    difficulty = cursor.match(HUNTING_GROUNDS)
    cursor.at = cursor.at if difficulty else first
    return difficulty


def fill_pool(reader: PhraseReader, draft: Draft, terms: TermReader) -> None:
    """Put the pool that the opening stands for before the modifiers that were typed."""
    opening, member, start = reader.opening, terms.member, reader.cursor.tokens[terms.first]
    if opening and member and english(start.key) in ("willpower", *SPECIAL):
        _unread(reader, terms)  # after a power's name these are options, and no pool
    typed_pool = bool(terms.terms) and start.key not in ("+", "-")
    if len(reader.actors) > 1:
        if isinstance(opening, Power) and opening.roll and member:
            if not (typed_pool or opening.roll.opposed):
                raise reader.cursor.error(
                    f"{opening.name} names no pool to resist it. Add one: `vs {member.name} wits+resolve`."
                )
            draft.values["targeted"] = True
            terms.terms[:0] = [] if typed_pool else terms_of(member, opening.roll.opposed)
        return
    if opening is None or member is None:
        return
    if start.kind in NUMERIC and typed_pool:
        message = f"The pool comes from the sheet, so what is {start.key}? Write `diff {start.key}` or `+{start.key}`."
        raise reader.cursor.error(message, terms.first, terms.first + 1)
    if isinstance(opening, Power) and opening.roll:
        draft.values["using"] = opening
        terms.terms[:0] = [] if typed_pool else terms_of(member, opening.roll.own)
    elif isinstance(opening, Hunt):
        draft.values["prey"] = _USUAL_PREY.get(member.sheet.predator, "human")
        if opening.difficulty and "diff" not in options_of(draft.rule):
            raise WodmagicError("A hunting ground is a difficulty, and `vs` is an opponent. Keep one.")
        draft.values |= {"difficulty": opening.difficulty} if opening.difficulty else {}
        terms.terms[:0] = [] if typed_pool else terms_of(member, _hunting_pool(member))


def _unread(reader: PhraseReader, terms: TermReader) -> None:
    ranges = [term.value for term in terms.terms]
    reader.values.slots[:] = [slot for slot in reader.values.slots if slot not in ranges]  # type: ignore[comparison-overlap]
    reader.cursor.at = terms.first
    terms.terms.clear()


def _hunting_pool(member: Member) -> Sum:
    predator = member.sheet.predator
    if member.start.special != "hunger":
        raise WodmagicError(f"Only a vampire hunts for blood. Add `vampire` to {member.name}'s cast line.")
    if not HUNTING_POOLS.get(predator):
        lack = f"is a {predator}, which has no hunting pool" if predator else "has no predator type, such as `Alleycat`"
        raise WodmagicError(f"{member.name} {lack}. Name the pool: `{member.name} hunts wits+streetwise diff 3`.")
    return tuple((1, trait) for trait in HUNTING_POOLS[predator])


def terms_of(member: Member, pool: Sum) -> list[Term]:
    """A quick NPC, who lacks the Attributes, has `physical`, `social` or `mental`, by the first trait."""
    sheet = member.sheet
    keys = {name: find_trait(name, [*member.ratings(), *DISCIPLINES], VOCABULARY) or name for name in traits_in(pool)}
    kind = kind_of(keys.values())
    if kind in sheet.traits and any(key in ATTRIBUTES and key not in sheet.traits for key in keys.values()):
        return [Term(sheet.traits[kind], kind.title(), kind)]
    terms = []
    for sign, part in pool:
        if isinstance(part, int):
            terms.append(Term(part, sign=sign))
            continue
        key = keys[part]
        now = None if key in sheet.traits else member.start.rating(key)
        value = sheet.number(key) if now is None else now
        if value is None and key in VOCABULARY:
            quick = f" For a quick NPC, `{kind} 4` is enough." if kind and not member.pc else ""
            raise WodmagicError(f"{member.missing(key)}{quick}")
        terms.append(Term(value or 0, key.title(), key, sign, live=now is not None))
    return terms


def refuse_specialty_by_name(reader: PhraseReader, draft: Draft, sheet: DarkSheet) -> None:
    """At the end of a phrase it is only a label, and the card says how to count it."""
    cursor, first = reader.cursor, reader.cursor.at
    names = sheet.specialties_in([term.key for term in draft.values.get("pool", ())])
    bracketed = cursor.skip("(")
    name = cursor.match({name_key(name): name for name in names}, translate=False)
    if name and (bracketed or cursor.look(options_of(draft.rule))[0]):
        raise cursor.error(f"For the die of {name}, write `specialty` in its place.", first)
    cursor.at = first


def read_helpers(reader: PhraseReader, draft: Draft) -> bool:
    """Take `with help from Rat and Kit`: a die for each who has a dot in the pool's Skill."""
    cursor, actor = reader.cursor, reader.actors[-1]
    if actor is None or not cursor.words(*HELP):
        return False
    skills = [term.key for term in draft.values.get("pool", ()) if term.key in SKILLS]
    helpers: list[Term] = list(draft.values.get("helpers", ()))
    while True:
        first, helper = cursor.at, reader.character()
        if helper is None and cursor.take().kind != "word":
            raise cursor.error("Name who helps, as in `with help from Rat and Kit`.", first)
        name = helper.name if helper else cursor.typed(first)
        term = Term(1, f"{name}'s help")
        if helper is None or helper is actor or term in helpers or not helper.standing:
            why = "Only another character of the cast, who is standing, can help, and only once."
            reader.unused.append(Unused(f"help from {name}", why))
        elif any(helper.member.sheet.number(skill) for skill in skills):
            helpers.append(term)
        else:
            needed = " or ".join(map(str.title, skills)) or "the pool's Skill, and this pool has none"
            reader.unused.append(Unused(f"help from {name}", f"A helper needs a dot in {needed}."))
        last = cursor.at
        joined = [cursor.skip(",", "&"), cursor.words("and")]
        if not any(joined) or cursor.peek().kind != "word" or _at_an_option(reader, draft):
            cursor.at = last
            draft.values["helpers"] = tuple(helpers)
            return True


def _at_an_option(reader: PhraseReader, draft: Draft) -> bool:
    cursor = reader.cursor
    named = cursor.look(reader.scope.characters, reader.scope.longest, translate=False)[0]
    return not named and bool(cursor.look({**options_of(Pool), **options_of(draft.rule), **COMMON})[0])
