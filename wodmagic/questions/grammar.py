"""Telling a question from the roll that it is about."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial

from wodmagic.core.errors import Unused, WodmagicError
from wodmagic.core.rules.effects import Effect
from wodmagic.core.rules.fields import ClauseNumber
from wodmagic.core.rules.formula import Handful
from wodmagic.core.rules.plain_dice import PlainDice
from wodmagic.core.rules.rule import RULES, Rule
from wodmagic.core.telling.telling import telling_of
from wodmagic.syntax.dice.notation import starts_with_dice
from wodmagic.syntax.phrases.draft import Draft, Phrase, Slot, Template
from wodmagic.syntax.phrases.grammar import Grammar, reads
from wodmagic.syntax.phrases.options import COMMON, ValueReader
from wodmagic.syntax.phrases.phrase import PhraseReader, Scope
from wodmagic.syntax.tokens import Cursor
from wodmagic.syntax.words import fold

from .clauses import COMPARISONS, EXTREMES, PLACES, TOTALS, Askable, ClauseReader, Unheard
from .conditions import KINDS, Outcome, Pattern, tests_in
from .question import Asked, Question
from .telling import numbers_in_words

_VERBS = ("is", "isn't", "are", "has", "have", "shows", "contains", "given", "until", "does not", "doesn't", "≠", "!=")
_BARE = (
    *KINDS,
    "doubles",
    "triples",
    "no doubles",
    "double 6",
    "double six",
    "double sixes",
    "all",
    "both",
    "not",
    "between",
    "(",
)  # after a roll these may start a label too
_STARTS = dict.fromkeys([*_VERBS, *_BARE, ":", *(word for word in COMPARISONS if word != "at most")], True)
_RANGE = re.compile(r"(-?\d+) *(?:\.\.\.?|…) *(-?\d+)")
_DICE_AFTER = re.compile(r"(?i)(.+?) (?:in|on|among|with) (\S*\d?[dкдw][\d%f{]\S*)(.*)")


@reads(Question)
class QuestionGrammar(Grammar):
    anywhere = (*KINDS, *"given until before between exactly highest lowest different alike doubles tries".split())

    def around(self, text: str, label: str, scope: Scope) -> Phrase | None:
        cursor = Cursor(text)
        turned = _DICE_AFTER.fullmatch(cursor.plain)
        if turned and not starts_with_dice(cursor) and starts_with_dice(Cursor(turned[2])):
            with suppress(Unheard):
                return _with_dice_last(turned, label, scope)
        starts = list(_starts(cursor))
        if not starts:
            return None
        plain = _as_before(text, label, scope)
        if re.fullmatch(r"(?i)\d+ (dice|die) ", cursor.plain[: starts[0]]) and len(plain and plain.dice or ()) < 2:
            raise cursor.error("Say what kind of dice these are. `2d6` is two dice with six sides.", 0, 2)
        if plain and all(cursor.plain[at] in ":=(" for at in starts) and not plain.caption.unused:
            return plain  # as in `7 diff = 3`
        unheard = None
        for at in starts:
            if roll := _as_before(text[:at].rstrip(), "", scope):
                try:
                    return _question(roll, text, at, label, scope)
                except Unheard as error:
                    unheard = unheard or error
                except WodmagicError:
                    if not plain or cursor.plain[at:].lower().startswith((*_VERBS, ":")):
                        raise  # otherwise it is a label, such as `under fire`
        if unheard and not plain and not any(cursor.plain.startswith(word, starts[0]) for word in (*_BARE, ":")):
            raise unheard.as_a(WodmagicError)
        if not plain and not unheard and cursor.plain[starts[0]] not in ":=(":
            _reader(text, starts[0], len(text), scope).phrase("")  # the mistake is in the roll
        return plain


def _reader(text: str, start: int, end: int, scope: Scope) -> PhraseReader:
    """It skips the question between these places, and shows a mistake in the line as typed."""
    reader = PhraseReader(text[:start].ljust(end) + text[end:], scope)
    reader.cursor.text = text
    return reader


def _as_before(text: str, label: str, scope: Scope) -> Phrase | None:
    """The text as a phrase that asks nothing, if it is one."""
    try:
        return PhraseReader(text, scope).phrase(label)
    except WodmagicError:
        return None


def _starts(cursor: Cursor) -> Iterator[int]:
    """The first few places in the text at which a question may start."""
    subjects = {
        *EXTREMES,
        *PLACES,
        *TOTALS,
        *(name for rule in RULES.values() for name in rule.measures + rule.counted),
    }
    found = 0
    for at in range(1, len(cursor.tokens) - 1):
        cursor.at = at
        apart = not cursor.touches() or cursor.peek().key == ":"
        at_most = cursor.look({"at most": True})[0] and cursor.peek(-1).key in subjects
        if apart and found < 8 and (at_most or cursor.look(_STARTS, translate=False)[0]):
            back = 2 if cursor.peek(-1).key in ("die", "face") and cursor.at > 2 else 1
            if cursor.at > back and cursor.peek(-back).key in subjects:
                back += cursor.peek(-back - 1).key == "the"
                yield cursor.peek(-back).start
            yield cursor.peek().start
            found += 1
    cursor.at = 0


def _vocabulary(rule: Rule) -> Askable:
    telling = telling_of(rule)
    outcomes = {}
    unfavourable = tuple(each for each in rule.outcomes if each not in rule.favourable)
    for words, names in zip(telling.sums, (rule.favourable, unfavourable), strict=True):
        outcomes[fold(words)] = Outcome(frozenset(names), words)
    for name in rule.outcomes:
        outcome = Outcome(frozenset({name}), telling.called(name))
        outcomes |= {fold(name): outcome, fold(outcome.called): outcome}
    return Askable(outcomes if rule.outcomes else {}, rule.measures + rule.counted)


def _asked(vocabulary: Askable, text: str) -> Asked:
    return ClauseReader(Cursor(text), vocabulary).asked()


def _refuse_count_on_one_die(roll: Phrase, asked: Asked, cursor: Cursor) -> None:
    """`d6 has two 6s in 4 tries` asks for two on one die, four times over."""
    dice = roll.draft.values.get("formula")
    test = asked.event if asked.kind == "tries" else None
    if isinstance(dice, Handful) and dice.number == 1 and isinstance(test, Pattern) and test.feature == "showing":
        low, high = test.numbers.spans[0]
        if low > 1:
            times = f"{'exactly' if low == high else 'at least'} {low} times in {asked.tries} tries"
            line = f"{roll.caption.phrase} is {numbers_in_words(test.faces)} {times}"
            raise cursor.error("One die shows one face at a time.", 0).offering(line, "to count over all the tries")


def _with_dice_last(found: re.Match[str], label: str, scope: Scope) -> Phrase:
    """`at least one 6 in 4d6` is `4d6 has at least one 6`. Its ranges stay in the order typed."""
    had, dice, rest = found.groups()
    roll = _as_before(dice, "", scope)
    total = re.fullmatch(r"(?i)(an? )?(\d+)", had)  # as in `a 7 with 2d6`
    sides = max(map(int, re.findall(r"(?i)d(\d+)", dice)), default=0)
    if roll is None or (total and (not total[1] or int(total[2]) > sides)) or _as_before(found[0], "", scope):
        raise Unheard("")
    text = f"{dice} has {had}{rest}"
    phrase = _question(roll, text, len(dice) + 1, label, scope, early=len(_RANGE.findall(had)))
    return replace(
        phrase, caption=phrase.caption._replace(phrase=found[0].removesuffix(text[len(phrase.caption.phrase) :]))
    )


def _question(roll: Phrase, text: str, start: int, label: str, scope: Scope, early: int = 0) -> Phrase:
    """`roll` is what stands before `start`. So many `early` ranges of the clause were typed before it."""
    if roll.caption.label or issubclass(roll.draft.rule, Effect):
        raise Unheard(f"A question follows its roll directly. Put `{roll.caption.label}` last, after a `#`.")
    vocabulary = _vocabulary(roll.draft.builder()([slot.values[0] for slot in roll.slots]))
    plain = Cursor(text).plain
    bands = plain[start] == ":" and not re.search(r"(?i) (if|when) ", plain[start:])
    ranges = {} if bands else {found.start(): found for found in _RANGE.finditer(plain, start)}
    cursor = Cursor(plain[:start] + _RANGE.sub(_as_band if bands else _low_end, plain[start:]))
    cursor.text = text
    cursor.seek(start)
    bare = cursor.look(dict.fromkeys(_BARE, True), translate=False)[0] and cursor.peek().key != "between"
    clause = ClauseReader(cursor, vocabulary)
    asked, end = clause.asked(), cursor.tokens[cursor.at - 1].end
    _refuse_count_on_one_die(roll, asked, cursor)
    cursor.skip(",")
    if not cursor.done and cursor.peek().kind != "word":
        raise cursor.error("This cannot be read as part of the question. Join its parts with `and` or `or`.")
    if bare and not cursor.done and cursor.peek().key not in COMMON:
        raise cursor.error("This cannot be read as part of the question.").as_a(Unheard)

    reader = _reader(text, start, cursor.peek().start, scope)
    reader.outcomes = tuple(dict(asked.bands)) if asked.kind == "bands" else ()
    dials = [(ranges[at], dial) for at, _, dial in clause.dials if at in ranges]
    if len(dials) < len(ranges) and any(at < end for at in ranges.keys() - {found.start() for found, _ in dials}):
        raise WodmagicError("A range cannot be the edge of a band. Give one number.")
    slots = [_slot(reader.values, *each) for each in dials[:early]]
    phrase = reader.phrase(label)
    slots += [_slot(reader.values, *each) for each in dials[early:]]

    pieces: list[str | Slot] = []
    done = start
    for (found, _), slot in zip(dials, slots, strict=True):
        pieces += [plain[done : found.start()], slot]
        done = found.end()
    template = Template((*pieces, plain[done:end]), partial(_asked, vocabulary))
    caption = phrase.caption._replace(
        phrase=max(text[:end], phrase.caption.phrase, key=len), unused=(*phrase.caption.unused, *_idle(phrase, asked))
    )
    draft = Draft(Question, {"rule": phrase.draft, "asked": template})
    return replace(phrase, draft=draft, caption=caption)


def _low_end(found: re.Match[str]) -> str:
    """Padded with zeros, so that places in the text hold."""
    return found[1].zfill(len(found[0]))


def _as_band(found: re.Match[str]) -> str:
    return f"{found[1]}-{found[2].zfill(len(found[0]) - len(found[1]) - 1)}"


def _slot(values: ValueReader, found: re.Match[str], dial: ClauseNumber) -> Slot:
    return values.slot(int(found[1]), int(found[2]), dial.name)


def _idle(phrase: Phrase, asked: Asked) -> list[Unused]:
    """A DC that nothing asks about."""
    tests = tests_in(asked.given, *(condition for _, condition in asked.bands))
    if not issubclass(phrase.draft.rule, PlainDice):
        return []
    targets = [name for name in phrase.draft.rule.targets if name in phrase.draft.values]
    if not asked.bands or any(isinstance(test, Outcome) or getattr(test, "name", "") == "margin" for test in tests):
        return []
    return [Unused(name.replace("_", " "), "The question decides instead. Leave it out.") for name in targets]
