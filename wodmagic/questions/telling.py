"""Questions in words and pictures."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from math import inf
from typing import Any

from wodmagic.core.errors import TooLarge
from wodmagic.core.rules.dice import Die
from wodmagic.core.rules.fields import ClauseNumber
from wodmagic.core.rules.formula import Handful, bounds, handfuls, spelled
from wodmagic.core.rules.path import Path
from wodmagic.core.rules.plain_dice import PlainDice
from wodmagic.core.telling.blocks import Block, DiceRow, Face, Line, Tone, plural, with_faces
from wodmagic.core.telling.telling import Telling, telling_of, tells
from wodmagic.engines.faces import GivenFaces
from wodmagic.engines.roll import walk

from .clauses import PLACES, SHAPES
from .conditions import ALWAYS, KINDS, Condition, Joined, Measure, Not, Numbers, Outcome, Pattern, between, both
from .question import AT_LEAST_ONCE, NEITHER, NO, SET_ASIDE, YES, Question

_MOST_ROWS = 12
_PLACE_NAMES = {place: name for name, place in PLACES.items()}


def listed(words: Sequence[str], joint: str = "or") -> str:
    return f"{', '.join(words[:-1])} {joint} {words[-1]}" if len(words) > 1 else "".join(words)


def numbers_in_words(numbers: Numbers) -> str:
    def span(low: float, high: float) -> str:
        if low == -inf or high == inf:
            return f"at most {high}" if low == -inf else f"at least {low}"
        return str(low) if low == high else f"{low} to {high}"

    if numbers.kind == "multiple":
        return f"a multiple of {numbers.step}"
    return numbers.kind or listed([span(*each) for each in numbers.spans])


def faces_in_words(faces: Numbers) -> str:
    if faces.kind in KINDS:
        return f"{'a' if faces.kind == 'prime' else 'an'} {faces.kind} number"
    return numbers_in_words(faces)


def _so_many(numbers: Numbers, one: str, many: str) -> str:
    """`at least 2 dice show`."""
    low, high = numbers.spans[0] if len(numbers.spans) == 1 else (0, inf)
    if high == 0:
        return f"no {one}"
    single = (low if high == inf else high) == 1
    words = f"{numbers_in_words(numbers)} {one if single else many}"
    return f"exactly {words}" if low == high else words


def times_in_words(times: Numbers) -> str:
    low, high = times.spans[0]
    if high == 0:
        return "never"
    words = f"{numbers_in_words(times)} times"
    if low == high:
        words = f"exactly {words}"
    return words.replace(" 1 times", " once").replace(" 2 times", " twice")


def _pattern(test: Pattern) -> str:
    feature, numbers = test.feature, test.numbers
    if feature == "showing":
        return f"{_so_many(numbers, 'die shows', 'dice show')} {faces_in_words(test.faces)}"
    if feature == "others":
        return f"every die shows {faces_in_words(test.faces)}"
    if feature == "alike" and numbers.spans[0][1] == 1:
        return "the dice are all different"
    if feature == "alike" and numbers.spans[0][1] == inf:
        return _so_many(numbers, "die is alike", "dice are alike")
    if feature == "kinds":
        return "the dice are all alike" if numbers.spans == ((1, 1),) else _so_many(numbers, "face shows", "faces show")
    if feature == "pairs":
        return _so_many(numbers, "face shows", "faces show") + " more than once"
    names = {"alike": "largest set of like dice", "run": "longest run", "die": f"{_PLACE_NAMES[test.place]} die"}
    return f"the {names.get(feature, f'{feature} die')} is {numbers_in_words(numbers)}"


def _measure_called(question: Question, test: Measure) -> str:
    name = question.measure_name(test) or "result"
    dice = question.formula
    if name == "total" and isinstance(dice, Handful):
        if dice.counted is not None:
            return "count"
        if dice == Handful(1, dice.faces):
            return "face"
    return name


def in_words(question: Question, condition: Condition, within: str = "") -> str:
    """A clause that can follow "the chance that"."""
    if condition == SHAPES["full house"]:
        return "they are a full house (three or more alike, and a pair of another face)"
    if condition == Not(SHAPES["triple"]):
        return "no three dice are alike"
    if isinstance(condition, Pattern):
        return _pattern(condition)
    if isinstance(condition, Outcome):
        return f"it is “{condition.called}”"
    if isinstance(condition, Measure):
        name = _measure_called(question, condition)
        return f"the {name} {'are' if name.endswith('s') else 'is'} {numbers_in_words(condition.numbers)}"
    if isinstance(condition, Not):
        words = in_words(question, condition.part, "not")
        verb = next((verb for verb in (" is ", " are ") if verb in words and words.startswith(("the ", "it "))), "")
        if verb and not isinstance(condition.part, Joined | Not):
            return words.replace(verb, f"{verb}not ", 1)
        return f"it is not so that {words}"
    words = f" {condition.word} ".join(in_words(question, part, condition.word) for part in condition.parts)
    return f"({words})" if within not in ("", condition.word) else words


def _can_be_both(question: Question) -> bool:
    (_, first), (_, second), _ = question.asked.bands
    asked = replace(question.asked, bands=((YES, both(first, second)), (NO, ALWAYS)), kind="event")
    with suppress(TooLarge):
        return YES in replace(question, asked=asked).verdicts()
    return True


def _is_negative(condition: Condition) -> bool:
    return isinstance(condition, Not) or (isinstance(condition, Pattern) and condition.numbers == between(0, 0))


@lru_cache(maxsize=8)
def _throws(question: Question, drawn: tuple[int, ...], number: int) -> list[Path]:
    """The rule's own path through each throw."""
    faces = GivenFaces(drawn)
    return [walk(question.rule.start(), faces) for _ in range(number)]


@tells(Question)
class QuestionTelling(Telling[Question]):
    @property
    def inner(self) -> Telling[Any]:
        return telling_of(self.rule.rule, self.names)

    @property
    def kind(self) -> str:
        return self.rule.asked.kind

    @property
    def sums(self) -> tuple[str, str]:  # type: ignore[override]
        return ("yes", "no") if self.kind else self.inner.sums

    @property
    def plain(self) -> tuple[str, ...]:  # type: ignore[override]
        return () if self.kind else self.inner.plain

    @property
    def hoped(self) -> str:  # type: ignore[override]
        return "“yes”" if self.kind else self.inner.hoped

    def said(self, condition: Condition) -> str:
        return in_words(self.rule, condition)

    def _given(self) -> str:
        given = self.rule.asked.given
        return "" if given == ALWAYS else f", given that {self.said(given)}"

    def event(self) -> str:
        asked = self.rule.asked
        if self.kind in ("", "bands"):
            return self.inner.event() + self._given()
        more = {
            "tries": f", {times_in_words(asked.times)} in {plural(asked.tries, 'try', 'tries')}",
            "before": f" before {self.said(asked.bands[0][1])}",
        }
        return f"that {self.said(asked.event)}{self._given()}{more.get(self.kind, '')}"

    def success_name(self) -> str:
        return self.event() if self.kind else self.inner.success_name() + self._given()

    def called(self, outcome: Any) -> str:
        if self.kind in ("", "bands"):
            return str(outcome) if self.kind else self.inner.called(outcome)
        return {YES: "yes", NO: "no"}.get(outcome, str(outcome))

    def tone(self, outcome: Any) -> Tone:
        if self.kind == "bands":
            return "good"
        return super().tone(outcome) if self.kind else self.inner.tone(outcome)

    def headline(self, outcome: Any) -> str:
        if self.kind == "until":
            return plural(outcome, "try", "tries")
        called = self.called(outcome)
        return called[0].upper() + called[1:] if self.kind else self.inner.headline(outcome)

    def chances(self, outcome: Any, favourable: str, this: str) -> str:
        if not self.kind:
            return self.inner.chances(outcome, favourable, this)
        event = self.event()
        if "," in event:
            event += ","
        return f"The chance {event} was {favourable}."

    def _tries(self, path: Path) -> list[tuple[Path, Any]]:
        """Each throw, with its verdict."""
        verdicts = self.rule.verdicts_on(path)
        return list(zip(_throws(self.rule, path.drawn, len(verdicts)), verdicts, strict=True))

    def shown(self, path: Path) -> Sequence[Die]:
        return [die for throw, _ in self._tries(path) for die in self.inner.shown(throw)]

    def _summed_up(self, throw: Path) -> str:
        if isinstance(self.rule.rule, PlainDice):
            return self.inner.why(throw)
        return ": ".join(filter(None, (self.inner.verdict(throw), self.inner.why(throw))))

    def why(self, path: Path) -> str:
        tries = self._tries(path)
        if self.kind == "until":
            return f"until {self.said(self.rule.asked.event)}"
        if self.kind == "tries":
            counted = sum(verdict != SET_ASIDE for _, verdict in tries)
            hits = sum(verdict == YES for _, verdict in tries)
            return (
                f"{times_in_words(between(hits, hits)).removeprefix('exactly ')} in {plural(counted, 'try', 'tries')}"
            )
        return self._summed_up(tries[-1][0])

    def picture(self, path: Path) -> list[Block]:
        tries, first = self._tries(path), 0
        pictures: list[Block] = []
        for number, (throw, verdict) in enumerate(tries, 1):
            if number <= _MOST_ROWS // 2 or number > len(tries) - _MOST_ROWS // 2:
                picture = self._one(throw, first)
                pictures += picture if len(tries) == 1 else [self._row(number, picture, throw, verdict)]
            elif number == _MOST_ROWS // 2 + 1:
                pictures.append(Line(f"… {plural(len(tries) - _MOST_ROWS, 'more throw')} …", "quiet"))
            first += len(throw.dice)
        return pictures

    def _one(self, throw: Path, first: int) -> list[Block]:
        sought = [test.faces for test in self.rule.tests if isinstance(test, Pattern) and test.feature == "showing"]

        def placed(face: Face) -> Face:
            lit = len(self.rule.tests) == 1 and any(face.die.face in faces for faces in sought)
            if face.place >= 0:
                face = face._replace(place=face.place + first)
            return face._replace(mark="success") if lit else face

        return with_faces(self.inner.picture(throw), placed)

    def _row(self, number: int, picture: list[Block], throw: Path, verdict: Any) -> DiceRow:
        faces = [face for row in picture if isinstance(row, DiceRow) for face in row.faces]
        notes = {SET_ASIDE: "set aside, as it does not meet the condition", NEITHER: "neither"}
        said = notes.get(verdict) or ({YES: "yes", NO: "no"}.get(verdict, "") if self.kind else "")
        return DiceRow(faces, f"Throw {number}", ": ".join(filter(None, (self.inner.verdict(throw), said))))

    def notes(self, path: Path) -> list[str]:
        last, _ = self._tries(path)[-1]
        notes = list(self.inner.notes(last))
        if any(self.names):
            notes.append("A question only asks: it changes no sheet.")
        return notes

    def hints(self) -> list[str]:
        question = self.rule
        summed = isinstance(question.rule, PlainDice) and all(
            d.counted is None for d in handfuls(question.rule.thrown())
        )
        said = [] if summed else self.inner.hints()
        for test in question.tests:
            if isinstance(test, Outcome) and len(test.names) == 1 and test.names <= set(self.inner.plain):
                good, bad = self.inner.sums
                column = good if test.names <= set(question.rule.favourable) else bad
                said.append(
                    f"“{test.called.capitalize()}” is that one outcome. For its whole kind, ask for `{column}`."
                )
        if question.formula is not None:
            said += self._of_the_dice(handfuls(question.formula))
        if question.asked.times == AT_LEAST_ONCE and self.kind == "tries" and _is_negative(question.asked.event):
            said.append(
                "This asks whether that holds on at least one try. To ask that something never happens, "
                f"leave out the `no` or `not`, and write `never in {question.asked.tries} tries`."
            )
        if self.kind == "before" and _can_be_both(question):
            said.append("A throw that fits both sides does not count as coming before.")
        if self.kind == "bands":
            with suppress(TooLarge):
                never = [name for name in question.outcomes if name not in question.verdicts()]
                said += [f"“{name}” never comes up here. Each throw takes the first name that fits." for name in never]
        return said

    def _of_the_dice(self, thrown: list[Handful]) -> list[str]:
        question, said = self.rule, []
        patterns = [test for test in question.tests if isinstance(test, Pattern)]
        if patterns and any(dice.modifiers for dice in thrown):
            said.append("A question about the faces looks at every die thrown, the dropped ones too.")
        for test in (test for test in patterns if test.feature == "showing" and not test.faces.kind):
            if all(low > dice.faces[-1] for low, _ in test.faces.spans for dice in thrown):
                said.append(f"No die here can show {faces_in_words(test.faces)}. To ask about the total, write `is`.")
        sign = next((sign for sign in (">=", "<=", "=") if str(question.asked).startswith(sign)), "")
        face, dice = str(question.asked).removeprefix(sign).strip(), question.formula
        many = isinstance(dice, Handful) and dice.counted is None and dice.number > 2
        if dice and many and sign and face.isdigit() and int(face) in thrown[0].faces:
            said.append(f"This tests the total. To count the dice, close up the spaces: `{spelled(dice)}{sign}{face}`.")
        return said

    def axis(self, name: str) -> str:
        return self.inner.axis(name)

    def dials(self) -> list[str | ClauseNumber]:
        rule = self.rule.rule
        thrown = handfuls(rule.thrown()) if isinstance(rule, PlainDice) else []
        number = sum(dice.number for dice in thrown)
        faces = min((dice.faces[0] for dice in thrown), default=1), max((dice.faces[-1] for dice in thrown), default=10)
        if isinstance(rule, PlainDice):
            low, high = bounds(rule.thrown())
        else:
            low, high = 0, 30 if "total" in rule.measures else 10
        spans = {
            "tries": (1, 50),
            "how often": (0, 10),
            "divisor": (2, 10),
            "how many": (0, max(number, 6)),
            "run": (2, max(number, 6)),
            "margin": (-10, 10),
        }
        spans |= dict.fromkeys(("showing", "highest", "lowest", "largest", "smallest", *PLACES), faces)
        return [
            each._replace(span=spans.get(each.name.rstrip("0123456789 "), (low, high)))
            if isinstance(each, ClauseNumber)
            else each
            for each in self.rule.asked.words
        ]
