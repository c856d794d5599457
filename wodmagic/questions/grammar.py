"""Telling a question from the roll that it is about."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from wodmagic.core.errors import WodmagicError
from wodmagic.core.rules.effects import Effect
from wodmagic.core.rules.fields import ClauseNumber
from wodmagic.core.rules.formula import handfuls
from wodmagic.core.rules.plain_dice import PlainDice
from wodmagic.core.rules.rule import RULES, Rule
from wodmagic.core.rules.things import NamedThings
from wodmagic.syntax.dice.notation import starts_with_dice
from wodmagic.syntax.phrases.draft import Draft, Phrase, Slot, Template
from wodmagic.syntax.phrases.grammar import GRAMMARS, Grammar, reads
from wodmagic.syntax.phrases.options import COMMON, ValueReader
from wodmagic.syntax.phrases.phrase import PhraseReader, Scope
from wodmagic.syntax.tokens import Cursor, normalised

from .asked import Asked
from .clause_numbers import COMPARISONS
from .clauses import EXTREMES, PLACES, TOTALS, Askable, Unheard
from .conditions import KINDS, Holding, Outcome, Pattern, tests_in
from .number_words import numbers_in_words
from .question import Question
from .vocabulary import reader_for, vocabulary_of

_VERBS = ("is", "isn't", "are", "has", "have", "shows", "contains", "given", "until", "does not", "doesn't", "≠", "!=")
_BARE = (
    *KINDS,
    "doubles",
    "triples",
    "no doubles",
    "full house",
    "double 6",
    "double six",
    "double sixes",
    "all",
    "both",
    "not",
    "between",
    "(",
)
_STARTS = dict.fromkeys([*_VERBS, *_BARE, ":", *(word for word in COMPARISONS if word != "at most")], True)
_SIGNS = ":=("  # these follow the keyword of an option too
_OPTIONS_OF_THINGS = ("with", "without", "replacement", "aim")
_MOST_STARTS = 8
_RANGE = re.compile(r"(-?\d+) *(?:\.\.\.?|…) *(-?\d+)")
_FACES = re.compile(r"(?i)\b(?:dice|die) +-?\d+(?P<more>(?:[ ,]+-?\d+)*)(?=,? *$|,? (?:seed|times|show)\b)")
_SO_MANY = re.compile(r"(?i)\b(?:has|have|shows|contains|exactly|least|most|than) (?:\d+|one|two|three|four|five) $")
_DICE_AFTER = re.compile(r"(?i)(.+?) (?:in|on|among|with) (\S*\d?[dкдw][\d%f{]\S*)(.*)")


@reads(Question)
class QuestionGrammar(Grammar):
    anywhere = (*KINDS, *"given until before between exactly highest lowest different alike doubles tries".split())

    def around(self, text: str, label: str, scope: Scope) -> Phrase | None:
        """A line is a question if it can be split into a roll and a clause."""
        cursor = Cursor(text)
        if turned := _with_dice_last(cursor, label, scope):
            return turned
        starts = _after_its_own_words(cursor, scope) or _starts(cursor)
        if not starts:
            return None
        plain = _asking_nothing(text, label, scope)
        _refuse_dice_of_no_kind(cursor, starts[0], plain)
        if plain and all(cursor.plain[start] in _SIGNS for start in starts):
            return plain  # as in `7 diff = 3`

        unheard = []
        for split in _splits(text, starts, label, scope):
            if isinstance(split.reading, Phrase):
                return split.reading
            if isinstance(split.reading, Unheard):
                unheard.append(split.reading)
            elif not plain:
                raise split.reading
        if not plain:
            _refuse_unread(cursor, starts[0], unheard, scope)
        return plain

    def has_a_part(self, words: str, rule: type[Rule]) -> bool:
        verbs = dict.fromkeys((*_VERBS, *self.anywhere), True)
        cursor = Cursor(words)
        while not cursor.done and not cursor.look(verbs, translate=False)[0]:
            cursor.advance()
        return not cursor.done or issubclass(rule, Question)


class _Split(NamedTuple):
    """A place with a whole roll before it, and the question that starts there or why there is none."""

    start: int
    reading: Phrase | WodmagicError


def _splits(text: str, starts: list[int], label: str, scope: Scope) -> Iterator[_Split]:
    """The ways to split the line, from the left."""
    for start in starts:
        if roll := _asking_nothing(text[:start].rstrip(), "", scope):
            yield _split(roll, text, start, label, scope)


def _split(roll: Phrase, text: str, start: int, label: str, scope: Scope, early: int = 0) -> _Split:
    try:
        return _Split(start, _question(roll, text, start, label, scope, early))
    except WodmagicError as error:
        return _Split(start, error)


def _refuse_dice_of_no_kind(cursor: Cursor, start: int, plain: Phrase | None) -> None:
    """`2 dice is 7` is no question about a pool, unless the line gives the faces of one."""
    faces = plain.dice if plain and plain.dice else ()
    if re.fullmatch(r"(?i)\d+ (dice|die) ", cursor.plain[:start]) and len(faces) < 2:
        raise cursor.error("Say what kind of dice these are. `2d6` is two dice with six sides.", 0, 2)


def _refuse_unread(cursor: Cursor, start: int, unheard: list[Unheard], scope: Scope) -> None:
    """Say what is wrong with a line that is neither a question nor a plain roll, if it was surely meant to ask."""
    if unheard:
        if cursor.plain[start:].lower().startswith((*_VERBS, *"<>=≤≥")):
            place = unheard[0].place
            raise unheard[0].at(place._replace(onward=True) if place else None)
    elif cursor.plain[start] not in _SIGNS:
        _reader(cursor.text, start, len(cursor.text), scope).phrase("")  # the mistake is in the roll


def _reader(text: str, start: int, end: int, scope: Scope) -> PhraseReader:
    """It skips the question between these places, and shows a mistake in the line as typed."""
    reader = PhraseReader(text[:start].ljust(end) + text[end:], scope)
    reader.cursor.text = text
    return reader


def _asking_nothing(text: str, label: str, scope: Scope) -> Phrase | None:
    """The text as a phrase that asks nothing, if it is one."""
    try:
        return PhraseReader(text, scope).phrase(label)
    except WodmagicError:
        return None


def _after_its_own_words(cursor: Cursor, scope: Scope) -> list[int]:
    """The one place where a question can start that may begin with any name, as in `2d{hit, block} hit > block`."""
    ends = (grammar.end_of_roll(cursor, scope) for grammar in GRAMMARS.values())
    return list(filter(None, ends))


def _starts(cursor: Cursor) -> list[int]:
    """The first few places in the text at which a question may start: at its verb, or at a subject before that."""
    measures = [name for rule in RULES.values() for name in rule.measures + rule.counted]
    subjects = {*EXTREMES, *PLACES, *TOTALS, *measures}
    starts = []
    verbs = 0
    with cursor.lookahead(1):
        while not cursor.done and verbs < _MOST_STARTS:
            before = cursor.plain[: cursor.peek().start]
            if before.count("{") <= before.count("}") and _at_verb(cursor, subjects):
                verbs += 1
                if back := _subject_length(cursor, subjects):
                    starts.append(cursor.peek(-back).start)
                starts.append(cursor.peek().start)
            cursor.advance()
    return starts


def _at_verb(cursor: Cursor, subjects: set[str]) -> bool:
    """`at most` is one only after a subject."""
    if cursor.touches() and cursor.peek().key != ":":
        return False
    if cursor.look({"at most": True})[0] and cursor.peek(-1).key in subjects:
        return True
    return bool(cursor.look(_STARTS, translate=False)[0])


def _subject_length(cursor: Cursor, subjects: set[str]) -> int:
    """How many tokens before the cursor make a subject such as `the highest die`. The line's first is the roll's."""
    back = 2 if cursor.peek(-1).key in ("die", "face") and cursor.at > 2 else 1
    if cursor.at <= back or cursor.peek(-back).key not in subjects:
        return 0
    return back + 1 if cursor.peek(-back - 1).key == "the" else back


def _asked(vocabulary: Askable, text: str) -> Asked:
    return reader_for(Cursor(text), vocabulary).asked()


def _how_many(roll: Phrase) -> int:
    """The most dice or things that it throws together, if it is plain dice or things."""
    rule = roll.draft.builder()([slot.values[-1] for slot in roll.slots])
    if isinstance(rule, NamedThings):
        return rule.supply.number
    return sum(dice.number for dice in handfuls(rule.thrown())) if isinstance(rule, PlainDice) else 0


def _refuse_count_on_one_die(roll: Phrase, asked: Asked, cursor: Cursor) -> None:
    """`d6 has two 6s in 4 tries` asks for two on one die, four times over."""
    test = asked.event if asked.kind in ("tries", "until") else None
    if isinstance(test, Pattern) and test.feature == "showing":
        what = numbers_in_words(test.faces)
    elif isinstance(test, Holding) and test.feature == "count" and set(test.worths()) <= {0, 1}:
        what = test.sorts[0].one
    else:
        return
    low, high = test.numbers.spans[0] if test.numbers.spans else (0, 0)
    if low > 1 and _how_many(roll) == 1:
        times = f"{'exactly' if low == high else 'at least'} {low} times in {asked.tries} tries"
        line = f"is {what} {times}" if asked.kind == "tries" else f"until {what} {low} times"
        error = cursor.error("One die shows one face at a time.", 0)
        raise error.offering(f"{roll.caption.phrase} {line}", "to count over all the tries")


def _with_dice_last(cursor: Cursor, label: str, scope: Scope) -> Phrase | None:
    """`at least one 6 in 4d6` is `4d6 has at least one 6`. Its ranges stay in the order typed."""
    found = _DICE_AFTER.fullmatch(cursor.plain)
    if not found or starts_with_dice(cursor) or not starts_with_dice(Cursor(found[2])):
        return None
    had, dice, rest = found.groups()
    roll = _asking_nothing(dice, "", scope)
    if roll is None or _is_a_total(had, dice) or _asking_nothing(found[0], "", scope):
        return None
    text = f"{dice} has {had}{rest}"
    reading = _split(roll, text, len(dice) + 1, label, scope, early=len(_RANGE.findall(had))).reading
    if isinstance(reading, Unheard):
        return None
    if isinstance(reading, WodmagicError):
        raise reading
    trailing = text[len(reading.caption.phrase) :]
    return replace(reading, caption=reading.caption._replace(phrase=found[0].removesuffix(trailing)))


def _is_a_total(had: str, dice: str) -> bool:
    """`5 with 2d6` and `a 7 with 2d6` are totals, where `a 5 with 2d6` is a face."""
    number = re.fullmatch(r"(?i)(an? )?(\d+)", had)
    if number is None:
        return False
    sides = max(map(int, re.findall(r"(?i)d(\d+)", dice)), default=0)
    return not number[1] or int(number[2]) > sides


class _Clause(NamedTuple):
    """The words of a question, read with each range as its low end."""

    asked: Asked
    end: int  # in the text
    rest: int  # where the roll's own options go on
    ranges: list[tuple[re.Match[str], ClauseNumber]]  # each with the number that it stands for


def _question(roll: Phrase, text: str, start: int, label: str, scope: Scope, early: int) -> Phrase:
    """`roll` is what stands before `start`. So many `early` ranges of the clause were typed before it."""
    if issubclass(roll.draft.rule, Effect):
        raise Unheard("A question is asked of a roll, and this changes a character. Ask it of the dice alone.")
    vocabulary = vocabulary_of(roll.draft.builder()([slot.values[0] for slot in roll.slots]))
    clause = _read_clause(roll, text, start, vocabulary)

    # The roll is read again, this time with any options that follow the clause.
    reader = _reader(text, start, clause.rest, scope)
    if clause.asked.kind == "bands":
        reader.outcomes = tuple(dict(clause.asked.bands))
    slots = [_slot(reader.values, *each) for each in clause.ranges[:early]]
    phrase = reader.phrase(label)
    slots += [_slot(reader.values, *each) for each in clause.ranges[early:]]

    template = Template(_pieces(normalised(text), start, clause, slots), partial(_asked, vocabulary))
    _refuse_idle_target(phrase, clause.asked)
    caption = phrase.caption._replace(phrase=max(text[: clause.end], phrase.caption.phrase, key=len))
    return replace(phrase, draft=Draft(Question, {"rule": phrase.draft, "asked": template}), caption=caption)


def _read_clause(roll: Phrase, text: str, start: int, vocabulary: Askable) -> _Clause:
    whole = normalised(text)
    plain = whole[: _start_of_faces(whole, start)]
    if plain[start] == ":" and not re.search(r"(?i) (if|when) ", plain[start:]):
        ranges = {}  # among plain bands, `7..9` is the band `7-9`
        cursor = Cursor(plain[:start] + _RANGE.sub(_as_band, plain[start:]))
    else:
        ranges = {found.start(): found for found in _RANGE.finditer(plain, start)}
        cursor = Cursor(plain[:start] + _RANGE.sub(_low_end, plain[start:]))
    cursor.text = text
    cursor.seek(start)
    bare = cursor.look(dict.fromkeys(_BARE, True), translate=False)[0] and cursor.peek().key != "between"
    bare = bare and not vocabulary.supply
    reader = reader_for(cursor, vocabulary)
    asked = reader.asked()
    end = cursor.peek(-1).end
    _refuse_count_on_one_die(roll, asked, cursor)
    if reader.of_one and _how_many(roll) > 1:
        advice = "Throw one at a time, as in `d6 has two 6s in a row in 10 tries` or `coin until 3 heads in a row`."
        raise cursor.error("Those that fall together have no order.", 0, 1, advice=advice)

    cursor.skip(",")
    if not cursor.done and (cursor.peek().kind != "word" or _is_left_over(cursor.peek().key, vocabulary)):
        raise cursor.error("This cannot be read as part of the question. Join its parts with `and` or `or`.")
    if bare and not cursor.done and cursor.peek().key not in COMMON:
        raise cursor.error("This cannot be read as part of the question.").as_a(Unheard)

    dials = {at: dial for at, _, dial in reader.dials}
    if any(at < end and at not in dials for at in ranges):
        raise WodmagicError("A range cannot be the edge of a band. Give one number.")
    return _Clause(asked, end, cursor.peek().start, [(ranges[at], dial) for at, dial in dials.items() if at in ranges])


def _is_left_over(word: str, vocabulary: Askable) -> bool:
    """After a question about named things, only an option can follow."""
    return vocabulary.supply is not None and word not in (*COMMON, *_OPTIONS_OF_THINGS)


def _start_of_faces(line: str, start: int) -> int:
    """Where `dice 3 4` starts after the clause, or else the line's end. `has 2 dice 6` counts sixes."""
    faces = _FACES.search(line, start + 1)
    if faces is None or (not faces["more"] and _SO_MANY.search(line, start, faces.start())):
        return len(line)
    return faces.start()


def _pieces(plain: str, start: int, clause: _Clause, slots: list[Slot]) -> tuple[str | Slot, ...]:
    """The clause's text, with a slot in place of each range."""
    pieces: list[str | Slot] = []
    done = start
    for (found, _), slot in zip(clause.ranges, slots, strict=True):
        pieces += [plain[done : found.start()], slot]
        done = found.end()
    return (*pieces, plain[done : clause.end])


def _low_end(found: re.Match[str]) -> str:
    """Padded with zeros, so that places in the text hold."""
    return found[1].zfill(len(found[0]))


def _as_band(found: re.Match[str]) -> str:
    return f"{found[1]}-{found[2].zfill(len(found[0]) - len(found[1]) - 1)}"


def _slot(values: ValueReader, found: re.Match[str], dial: ClauseNumber) -> Slot:
    return values.slot(int(found[1]), int(found[2]), dial.name)


def _refuse_idle_target(phrase: Phrase, asked: Asked) -> None:
    """A DC that nothing asks about."""
    if not (asked.bands and issubclass(phrase.draft.rule, PlainDice)):
        return
    tests = tests_in(asked.given, *(condition for _, condition in asked.bands))
    if any(isinstance(test, Outcome) or getattr(test, "name", "") == "margin" for test in tests):
        return
    for name in phrase.draft.rule.targets:
        if name in phrase.draft.values:
            word = name.replace("_", " ")
            raise WodmagicError(f"This has a `{word}` and a question, and only one can decide. Leave one out.")
