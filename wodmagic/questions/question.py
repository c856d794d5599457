"""A question about any roll, such as `2d6 is 12 given has a 6`. It is a rule itself, built from that roll's steps."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property, lru_cache, partial
from typing import Any

from wodmagic.core import limits
from wodmagic.core.errors import TooLarge, WodmagicError
from wodmagic.core.rules.fields import field
from wodmagic.core.rules.formula import Formula, Handful, expected_throws, thrown_once
from wodmagic.core.rules.path import Path
from wodmagic.core.rules.plain_dice import PlainDice
from wodmagic.core.rules.rule import Obstacle, Rule
from wodmagic.core.rules.steps import STEPS, Choice, Play, Step, Stuck, Then, Throw, Tick, itself
from wodmagic.core.rules.things import NamedThings, Supply
from wodmagic.engines.budget import Meter, within_budget
from wodmagic.engines.odds import by_outcome, shared

from .asked import NEITHER, NO, SET_ASIDE, YES, Answer, Asked, Seen
from .conditions import ALWAYS, Compared, Holding, Measure, Outcome, Pattern, Rival, Test, holds, tests_in
from .patterns import Watch
from .repeating import Again, Tries, Wait, enough_tries, mean_wait
from .things.watching import ThingWatch


@dataclass(frozen=True)
class Question(Rule):
    """It only asks, so it changes no sheet."""

    names = ("question",)
    spoken = False

    rule: Rule = field("rule", Rule(), "what is rolled", required=True)
    asked: Asked = field("clause", Asked(), "what is asked about it", required=True)

    @property
    def outcomes(self) -> tuple[str, ...]:  # type: ignore[override]
        if self.asked.kind == "bands":
            return tuple(dict(self.asked.bands))
        if not self.asked.kind:
            return self.rule.outcomes if self.rule.judged else ()
        return () if self.asked.kind == "until" else (YES, NO)

    @property
    def favourable(self) -> tuple[str, ...]:  # type: ignore[override]
        return {"": self.rule.favourable, "bands": ()}.get(self.asked.kind, (YES,))

    @property
    def measures(self) -> tuple[str, ...]:  # type: ignore[override]
        if self.asked.kind in ("tries", "until", "before"):
            return ("tries",) if self.asked.kind == "until" else ()
        if self.supply and self.asked.kind:
            return ()
        return self.rule.measures if self.rule.judged else self.rule.measures[:1]

    # One throw

    @cached_property
    def tests(self) -> list[Test]:
        return list(dict.fromkeys(tests_in(self.asked.given, *(condition for _, condition in self.asked.bands))))

    @property
    def formula(self) -> Formula | None:
        """Its dice, if their faces can be asked about."""
        return self.rule.thrown() if isinstance(self.rule, PlainDice) and thrown_once(self.rule.thrown()) else None

    @property
    def supply(self) -> Supply | None:
        return self.rule.supply if isinstance(self.rule, NamedThings) else None

    @cached_property
    def rivals(self) -> list[Rival]:
        """In the order thrown."""
        found = [test.right for test in self.tests if isinstance(test, Compared) and isinstance(test.right, Rival)]
        return sorted(set(found), key=lambda rival: rival.place)

    def watch(self, adding: bool) -> Watch | ThingWatch:
        if isinstance(self.rule, NamedThings):
            return ThingWatch(self.rule, [test for test in self.tests if isinstance(test, Holding)], adding)
        assert self.formula is not None
        return Watch(self.formula, [test for test in self.tests if isinstance(test, Pattern)], adding)

    def measure_name(self, test: Measure) -> str:
        """Empty for the outcome itself, where that is a number with no name."""
        counted = self.rule.counted if self.rule.judged else ()
        return test.name or next(iter(self.rule.measures + counted), "")

    @cached_property
    def _counted(self) -> dict[str, float]:
        """The counted measures that are asked about, each with the count past which nothing changes."""
        most: dict[str, float] = {}
        for test in self.tests:
            if isinstance(test, Measure) and (name := self.measure_name(test)) in self.rule.counted:
                most[name] = max(most.get(name, 0), test.numbers.enough)
        return most

    def number(self, name: str, seen: Seen) -> Any:
        if name in self._counted:
            return seen.counts[list(self._counted).index(name)]
        if not self.rule.judged and name in ("", *self.rule.measures[:1]):
            return seen.outcome
        return getattr(seen.end, name, None)

    def passes(self, seen: Seen, test: Test) -> bool:
        if isinstance(test, Pattern | Holding):
            return test in seen.patterns
        if isinstance(test, Outcome):
            return seen.outcome in test.names
        if isinstance(test, Compared):
            return self.value(seen, test.left) - self.value(seen, test.right) in test.numbers
        return self.value(seen, test) in test.numbers

    def value(self, seen: Seen, test: Measure | Pattern | Rival) -> int:
        """The number that it names."""
        if not isinstance(test, Measure):
            return dict(seen.compared)[test]
        number = self.number(self.measure_name(test), seen)
        if not isinstance(number, int):
            raise WodmagicError(
                f"This roll has no {self.measure_name(test) or 'number'} to ask about. "
                "Give it a difficulty or a DC, or ask about one of its outcomes."
            )
        return number

    def verdict(self, seen: Seen) -> Any:
        passes = partial(self.passes, seen)
        if not holds(self.asked.given, passes):
            return SET_ASIDE
        for name, condition in self.asked.bands:
            if holds(condition, passes):
                return name
        if self.asked.bands:
            numbers = [test for test in tests_in(self.asked.bands[0][1]) if isinstance(test, Measure)]
            what = self.number(self.measure_name(numbers[0]), seen) if numbers else "some throws"
            raise WodmagicError(f"No outcome is named for {what}. Name one, or end with `else` and a name.")
        return seen.outcome

    def seen_in(self, watch: Watch | ThingWatch, summary: Any) -> Seen:
        end = None
        if watch.adding:
            throw = self.rule.start()
            end = throw.then(*throw.args, watch.total(summary))
        return Seen(end, (), watch.passed(summary), watch.compared(summary))

    def looking(self, step: Step, whole: bool = True) -> Step:
        """One throw of the rule, from this first step. It ends in Seen, which need not have the `whole` end."""
        if any(isinstance(test, Pattern | Holding) for test in self.tests):
            of_its_end = any(isinstance(test, Measure | Outcome) for test in self.tests)
            watch = self.watch((whole and bool(self.measures)) or not self.asked.bands or of_its_end)
            return Throw(watch.survey, self.seen_in, (watch,))
        if self._counted:
            return _counting(tuple(self._counted.items()), (0,) * len(self._counted), itself, (step,))
        return Play(step, Seen)

    def _answer(self, whole: bool, seen: Seen) -> Answer:
        if isinstance(seen.end, Stuck):
            raise WodmagicError("This rule can loop for ever. Give every state a way to an outcome.")
        measures = tuple((name, self.number(name, seen)) for name in self.measures) if whole else ()
        return Answer(self.verdict(seen), measures)

    def one_throw(self, step: Step, whole: bool = False) -> Step:
        """It ends in an Answer, whose outcome is the verdict."""
        looking = self.looking(step, whole)
        for rival in self.rivals:
            looking = Play(looking, _against, (rival,))
        return Play(looking, self._answer, (whole,))

    def seen_on(self, path: Path) -> list[Seen]:
        """Each throw of a roll."""
        return [beat.result for beat in path.at(self._answer)]

    # The whole question

    def start(self) -> Step:
        return self._asking(self.rule.start(), self.asked.kind != "until")

    def reordered(self) -> Step:
        return self._asking(self.rule.reordered(), self.asked.kind != "until")

    def outline(self, alone: bool) -> Step:
        return self._asking(self._leanest(alone), False)

    def _leanest(self, alone: bool = True) -> Step:
        if self._counted:
            return self.rule.start()
        return self.rule.reordered() if any(isinstance(t, Measure) for t in self.tests) else self.rule.outline(alone)

    def _asking(self, step: Step, whole: bool) -> Step:
        throw = self.one_throw(step, whole)
        if self.asked.given == ALWAYS and self.asked.kind != "before":
            once = throw
        else:
            once = Play(Again(throw).step(), self._settled)
        if self.empties:
            return self._drawing_on()
        if self.asked.kind == "until":
            return Wait(lambda _hits, _misses: once, self.asked, self._enough_tries()).step()
        return Tries(once, self.asked).step(self.asked.tries, 0) if self.asked.kind == "tries" else once

    @property
    def empties(self) -> bool:
        """Whether its tries take one thing after another out of the same bag."""
        rule = self.rule
        one_by_one = isinstance(rule, NamedThings) and rule.supply.number == 1 and not rule.puts_back
        return one_by_one and self.asked.kind in ("until", "tries")

    def yeses_and_noes(self) -> tuple[int, int]:
        """Among the things in a bag."""
        assert self.supply
        size = len(self.supply.stocks[0])
        yeses = int(self.verdicts().get(YES, 0) * size)
        return yeses, size - yeses

    def _drawing_on(self) -> Step:
        """The odds need only how many yeses and noes are gone, so they let one face stand for each."""
        assert self.supply
        self._refuse_endless()
        watch, stock = self.watch(False), self.supply.stocks[0]
        faces = {self.verdict(self.seen_in(watch, watch.survey.summary([face]))): face for face in stock.by_face()}
        yeses, noes = self.yeses_and_noes()

        def throw(hits: int, misses: int) -> Step:
            if not hits + misses:
                return Play(Throw(watch.survey, self.seen_in, (watch,)), self._answer, (False,))
            left = {faces[YES]: yeses - hits, faces.get(NO, 0): noes - misses}
            rest = replace(stock, counts=tuple(left.get(face, 0) for face in range(1, len(stock.counts) + 1)))
            survey = watch.survey._replace(groups=(Handful(1, rest),), onward=True)
            return Play(Throw(survey, self.seen_in, (watch,)), self._answer, (False,))

        return Wait(throw, self.asked, len(stock)).step()

    def _settled(self, end: Any) -> Any:
        if isinstance(end, Stuck):
            self._refuse_endless()
        return end

    def verdicts(self) -> dict[Any, Fraction]:
        """The chance of each verdict on one throw."""
        return _verdicts(self, self.rule.start())

    def solve_verdicts(self, meter: Meter) -> dict[Any, Fraction]:
        weights, total = by_outcome(shared(self.one_throw(self._leanest()), meter))
        return {verdict: Fraction(weight, total) for verdict, weight in weights.items()}

    def _refuse_endless(self) -> None:
        verdicts = self.verdicts()
        if set(verdicts) == {SET_ASIDE}:
            raise WodmagicError("What follows `given` can never happen on this roll. Give a condition that can.")
        if self.asked.kind == "before" and not verdicts.keys() & {YES, NO}:
            raise WodmagicError("Neither side of `before` can ever happen on this roll. Ask about results that can.")
        if self.asked.kind == "until" and YES not in verdicts:
            raise WodmagicError("What follows `until` can never happen on this roll. Wait for a result that can.")
        if self.empties and (yeses := self.yeses_and_noes()[0]) < self.asked.needed:
            raise WodmagicError(f"There are only {yeses:,} such things to draw. Wait for fewer.")

    def _chance_of_a_yes(self) -> float:
        verdicts = self.verdicts()
        return float(verdicts[YES] / (verdicts[YES] + verdicts.get(NO, 0)))

    def _enough_tries(self) -> int:
        self._refuse_endless()
        return enough_tries(self.asked, self._chance_of_a_yes())

    def throws(self) -> float:
        """A roll asks this first, so here a question is refused that would never end, or leaves a throw unnamed."""
        wanted: float | Fraction = 1
        if self.asked.given != ALWAYS or self.asked.kind in ("until", "before", "bands"):
            with suppress(TooLarge):
                self._refuse_endless()
                wanted = sum(
                    chance for verdict, chance in self.verdicts().items() if verdict not in (SET_ASIDE, NEITHER)
                )
                if self.asked.kind == "until":
                    wanted /= mean_wait(self.asked, self._chance_of_a_yes())
        each = self.rule.throws() + sum(expected_throws(rival.dice) for rival in self.rivals)
        throws = each * self.asked.tries / max(float(wanted), 1e-300)
        if wanted < 1 and throws > limits.THROWN / 10:
            raise TooLarge("That is too rare to roll: it would take a great many throws. `%odds` can still answer.")
        return throws

    def work(self) -> float:
        return self.rule.work()

    def check(self) -> None:
        self.rule.check()
        if any(isinstance(test, Outcome) for test in self.tests) and not self.rule.judged:
            raise WodmagicError("This roll has no outcome to ask about yet. Give it a difficulty or a DC.")
        if any(isinstance(test, Pattern) for test in self.tests):
            if self.formula is None:
                raise WodmagicError(
                    "The faces can be asked about only on plain dice, which neither explode nor reroll, "
                    "as in `7d10 has a 10`. Of any other roll, ask about its outcome or its number."
                )
            self.watch(False)
        if self.supply:
            self.watch(False)
        if self.empties:
            self._check_emptying()

    def _check_emptying(self) -> None:
        """Whether each try starts from a full bag must be beyond doubt."""
        if self.asked.kind == "tries":
            raise WodmagicError(
                "Is each one put back before the next try?",
                advice=f"If so, add `with replacement`. If not, draw {self.asked.tries} and ask what they hold.",
            )
        if self.asked.running or self.asked.given != ALWAYS:
            raise WodmagicError(
                "A wait with `in a row` or `given` could empty the bag before it ends.",
                advice="Add `with replacement`.",
            )

    def with_sheets(self, *sheets: Any) -> Rule:
        return replace(self, rule=self.rule.with_sheets(*sheets))

    def played_by(self, *states: Any) -> Rule:
        return replace(self, rule=self.rule.played_by(*states))

    def runs(self, states: Sequence[Any], endangered: bool) -> bool:
        return self.rule.runs(states, endangered)

    def obstacle(self, states: Sequence[Any]) -> Obstacle | None:
        return self.rule.obstacle(states)

    def without_sheet(self) -> Rule:
        return replace(self, rule=self.rule.without_sheet())


def _against(rival: Rival, seen: Seen) -> Step:
    return Throw(rival.dice, _with_its_total, (rival, seen))


def _with_its_total(rival: Rival, seen: Seen, total: int) -> Seen:
    return seen._replace(compared=(*seen.compared, (rival, total)))


@lru_cache(maxsize=16)
def _verdicts(question: Question, _start: Step) -> dict[Any, Fraction]:
    """The first step is a part of the key, since a house rule's changes with the globals that it reads."""
    return within_budget(question.solve_verdicts)


def _counting(
    most: tuple[tuple[str, float], ...], counts: tuple[Any, ...], then: Then, args: tuple[Any, ...], *result: Any
) -> Step:
    """What `then` leads to, with the counts of its Ticks carried along to its end."""
    step = then(*args, *result)
    if type(step) not in STEPS:
        return Seen(step, counts)
    if isinstance(step, Choice):
        return step._replace(options=tuple(_counting(most, counts, itself, (each,)) for each in step.options))
    if isinstance(step, Tick):
        counts = tuple(
            min(top, count + step.amount) if name == step.measure else min(top, count)
            for (name, top), count in zip(most, counts, strict=True)
        )
    return step._replace(then=_counting, args=(most, counts, step.then, step.args))
