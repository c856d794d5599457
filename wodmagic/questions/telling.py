"""Questions in words and pictures."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache, partial
from itertools import accumulate, groupby
from typing import Any

from wodmagic.core.errors import TooLarge
from wodmagic.core.rules.dice import Die
from wodmagic.core.rules.fields import ClauseNumber
from wodmagic.core.rules.formula import Handful, bounds, handfuls, spelled
from wodmagic.core.rules.path import Path
from wodmagic.core.rules.plain_dice import PlainDice
from wodmagic.core.rules.steps import Step, Throw, itself
from wodmagic.core.telling.blocks import Block, DiceRow, Face, Line, Tone, plural
from wodmagic.core.telling.telling import Telling, telling_of, tells
from wodmagic.engines.faces import GivenFaces
from wodmagic.engines.roll import walk

from .asked import AT_LEAST_ONCE, NO, SET_ASIDE, YES
from .clauses import PLACES
from .conditions import ALWAYS, Condition, Holding, Not, Pattern, between, both
from .number_words import faces_in_words, times_in_words
from .question import Question
from .repeating import hits_after
from .sights import Wish
from .throw_seen import ThrowSeen
from .wording import in_words

_MOST_ROWS = 12


def _can_be_both(question: Question) -> bool:
    (_, first), (_, second), _ = question.asked.bands
    asked = replace(question.asked, bands=((YES, both(first, second)), (NO, ALWAYS)), kind="event")
    with suppress(TooLarge):
        return YES in replace(question, asked=asked).verdicts()
    return True


def _is_negative(condition: Condition) -> bool:
    if isinstance(condition, Holding):
        return condition.feature == "count" and len(condition.sorts) == 1 and condition.numbers == between(0, 0)
    return isinstance(condition, Not) or (isinstance(condition, Pattern) and condition.numbers == between(0, 0))


def _so_often(times: int) -> str:
    return times_in_words(between(times, times)).removeprefix("exactly ")


@lru_cache(maxsize=8)
def _throws(steps: tuple[Step, ...], drawn: tuple[int, ...], number: int) -> list[list[Path]]:
    """For each throw, the path of each of these steps."""
    faces = GivenFaces(drawn)
    return [[walk(step, faces) for step in steps] for _ in range(number)]


def _moved(face: Face, first: int) -> Face:
    """Its place among the dice of every throw, if its own throw starts at `first`."""
    return face._replace(place=face.place + first) if face.place >= 0 else face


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

    def _often(self) -> str:
        asked = self.rule.asked
        if asked.running:
            return f"{_so_often(asked.needed)} in a row"
        return _so_often(asked.needed) if self.kind == "until" else times_in_words(asked.times)

    def _waited_for(self) -> str:
        said = self.said(self.rule.asked.event)
        return said if self.rule.asked.needed == 1 else f"{said}, {self._often()}"

    def event(self) -> str:
        asked = self.rule.asked
        if self.kind in ("", "bands"):
            return self.inner.event() + self._given()
        more = {
            "tries": f", {self._often()} in {plural(asked.tries, 'try', 'tries')}",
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

    def _tries(self, path: Path) -> list[ThrowSeen]:
        seen, inner = self.rule.seen_on(path), self.inner
        steps = self.rule.rule.start(), *(Throw(rival.dice, itself) for rival in self.rule.rivals)
        throws = _throws(steps, path.drawn, len(seen))
        return [
            ThrowSeen(self.rule, inner, own, rivals, each) for (own, *rivals), each in zip(throws, seen, strict=True)
        ]

    def shown(self, path: Path) -> Sequence[Die]:
        return [die for throw in self._tries(path) for die in (*self.inner.shown(throw.path), *throw.rival_dice)]

    def why(self, path: Path) -> str:
        tries = self._tries(path)
        last = tries[-1]
        if self.kind == "until":
            return f"until {self._waited_for()}"
        if self.kind == "tries":
            return self._how_often(tries)
        if not self.kind:
            return self.inner.why(last.path)
        showed = last.showed(*last.tried())
        if self.kind == "before":
            came = "came" if last.verdict == YES else "did not come"
            return f"{showed}, so “{self.said(self.rule.asked.event)}” {came} first"
        return showed

    def _how_often(self, tries: Sequence[ThrowSeen]) -> str:
        verdicts = [throw.verdict for throw in tries if throw.verdict != SET_ASIDE]
        hits = max(accumulate(verdicts, partial(hits_after, self.rule.asked), initial=0))
        often = _so_often(hits) + (" in a row" if self.rule.asked.running and hits else "")
        said = f"{often} in {plural(len(verdicts), 'try', 'tries')}"
        return f"{said}, which settles it" if len(verdicts) < self.rule.asked.tries else said

    def _numbered(self, tries: Sequence[ThrowSeen]) -> Iterator[tuple[int, ThrowSeen] | Line]:
        """The first throws, the last, and some that are a yes. A line stands for each stretch that is left out."""
        places = range(len(tries))
        hits = [at for at in places if tries[at].verdict == YES]
        shown = {*places[: _MOST_ROWS // 2], *places[-_MOST_ROWS // 2 :], *hits[: _MOST_ROWS // 2]}
        for is_shown, stretch in groupby(places, shown.__contains__):
            if is_shown:
                yield from ((at + 1, tries[at]) for at in stretch)
            else:
                yield Line(f"… {plural(len(list(stretch)), 'more throw')} …", "quiet")

    def picture(self, path: Path) -> list[Block]:
        tries = self._tries(path)
        if len(tries) == 1 and self.kind not in ("tries", "until"):
            return tries[0].picture()
        hits = sum(throw.verdict == YES for throw in tries)
        unwanted = self.kind == "tries" and not Wish(self.rule.asked.times).wants_more(hits)
        firsts = [0, *accumulate(len(throw.path.dice) + len(throw.rival_dice) for throw in tries)]
        rows: list[Block] = []
        for each in self._numbered(tries):
            if isinstance(each, Line):
                rows.append(each)
                continue
            number, throw = each
            faces = [face for row in throw.picture(unwanted) if isinstance(row, DiceRow) for face in row.faces]
            rows.append(DiceRow([_moved(face, firsts[number - 1]) for face in faces], f"Throw {number}", throw.note()))
        return rows

    def notes(self, path: Path) -> list[str]:
        notes = list(self.inner.notes(self._tries(path)[-1].path))
        if any(self.names):
            notes.append("A question only asks: it changes no sheet.")
        return notes

    def lesson(self, path: Path) -> list[str]:
        """Of the last throw. The picture says what each earlier one showed."""
        tries, asked = self._tries(path), self.rule.asked
        last = tries[-1]
        lines = [] if isinstance(self.rule.rule, PlainDice) else list(self.inner.lesson(last.path))
        lines += [last.judged(each) for each in dict.fromkeys([asked.given, *last.tried()]) if each != ALWAYS]
        if len(tries) > 1:
            first, *rest = filter(None, lines)
            lines = [f"Throw {len(tries)} is the last. {first}", *rest]
        if self.kind == "bands":
            lines.append(f"The first name that fits is “{last.verdict}”.")
        elif self.kind == "tries":
            verdicts = [throw.verdict for throw in tries if throw.verdict != SET_ASIDE]
            counted = f"{verdicts.count(YES)} of {plural(len(verdicts), 'try', 'tries')}"
            lines.append(f"The answer was yes on {counted}, and the question asks for {self._often()}.")
        elif not self.kind and isinstance(self.rule.rule, PlainDice):
            lines.append(f"{self.inner.why(last.path)}.")
        return lines

    def counted(self, varies: bool) -> list[str]:
        waits = self.kind == "until" and not varies and (self.rule.asked.needed > 1 or self.rule.supply)
        said = [f"This counts the tries until {self._waited_for()}."] if waits else []
        if self.rule.empties:
            said.append("They are drawn one at a time, and none is put back. If each is, add `with replacement`.")
        elif self.kind in ("until", "tries") and self.rule.supply and self.rule.supply.form in ("card", "token"):
            said.append("All are put back after each try.")
        return said + self.inner.counted(varies)

    def hints(self) -> list[str]:
        question = self.rule
        summed = isinstance(question.rule, PlainDice) and all(
            d.counted is None for d in handfuls(question.rule.thrown())
        )
        said = [] if summed or question.supply else self.inner.hints()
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
        number = self.rule.supply.number if self.rule.supply else sum(dice.number for dice in thrown)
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
            "in a row": (1, 6),
            "lead": (0, 6),
            "margin": (-10, 10),
            "other dice": (1, 20),
            "other sides": (2, 20),
            "other keep": (1, 10),
            "other number": (0, 20),
        }
        spans |= dict.fromkeys(("showing", "highest", "lowest", "largest", "smallest", *PLACES), faces)
        return [
            each._replace(span=spans.get(each.name.rstrip("0123456789 "), (low, high)))
            if isinstance(each, ClauseNumber)
            else each
            for each in self.rule.asked.words
        ]
