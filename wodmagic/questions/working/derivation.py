"""The working of a question about any roll."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from functools import partial
from typing import Any

from wodmagic.core.errors import WodmagicError
from wodmagic.core.results.odds import amount
from wodmagic.core.rules.things import NamedThings
from wodmagic.core.telling.blocks import Curve, plural
from wodmagic.core.telling.maths import Maths, NoShortWay, symbol, whole
from wodmagic.core.telling.working import Cell, Event, Slip, Tree, Work
from wodmagic.engines.answers import exact_odds
from wodmagic.engines.budget import Meter
from wodmagic.engines.totals import totals
from wodmagic.engines.working.counting import BINOMIAL, N, P, binomial, binomial_bars, lit_bars, spanned
from wodmagic.engines.working.derivation import Derivation, derivation_of, derives
from wodmagic.engines.working.two_sides import both_sides

from ..asked import AT_LEAST_ONCE, NO, SET_ASIDE, YES, Asked, Seen
from ..conditions import (
    ALWAYS,
    Compared,
    Condition,
    Joined,
    Measure,
    Not,
    Outcome,
    Pattern,
    Rival,
    both,
    holds,
    tests_in,
)
from ..number_words import times_in_words
from ..question import Question
from ..wording import in_words
from .binomial import by_extreme, by_kinds
from .dice import DiceEvent
from .hands import by_hands
from .listing import by_grid, by_listing, unordered
from .patterns import all_different, by_runs, by_shapes
from .things import ThingEvent, by_branches, by_choices
from .totals import by_halves, by_sums, side_of
from .waits import run_within, wait_for_a_run, wait_for_several, wait_in_a_bag


def asking(rule: Any, condition: Condition, given: Condition = ALWAYS) -> Question:
    return Question(rule, Asked(((YES, condition), (NO, ALWAYS)), given, "event"))


def _exactly(rule: Any, condition: Condition, given: Condition = ALWAYS) -> Fraction:
    verdicts = asking(rule, condition, given).verdicts()
    return verdicts.get(YES, Fraction(0)) / ((1 - verdicts.get(SET_ASIDE, 0)) or 1)


def shortest_way(asked: DiceEvent, work: Work) -> Maths:
    """Two dice always get their grid. For three, a list is easier to follow than a formula for the sums."""
    ways = [by_kinds, by_extreme, all_different, by_shapes, by_runs, by_listing, by_halves]
    if asked.number > 3:
        ways.append(by_sums)
    tried = [partial(way, asked) for way in ways]
    return work.first_of(partial(by_grid, asked), lambda work: work.shortest(*tried), partial(by_sums, asked))


@derives(Question)
class QuestionDerivation(Derivation[Question]):
    def figure(self, work: Work, event: Event) -> Maths:
        asked = self.rule.asked
        if not event.is_chance and asked.kind != "until":
            raise NoShortWay
        if asked.kind in ("", "bands", "event"):
            name = "A" if asked.kind == "event" and event.outcomes == {YES} else event.name
            chance = self._given(work, self._condition(event), name)
            if name == "A":
                known = "" if asked.given == ALWAYS else f", and B for “{self._said(asked.given)}”"
                work.introduce(f"A stands for “{self._said(asked.event)}”{known}.")
            return chance
        chance = {"tries": self._tries, "until": self._until, "before": self._before}[asked.kind](work)
        if event.is_chance and event.outcomes != {YES}:
            no = work.step("The answer is no in every other case.", "P(no)", 1 - chance)
            return no if event.outcomes == {NO} else chance + no
        return chance

    def _condition(self, event: Event) -> Condition:
        """That one throw has one of the event's outcomes."""
        asked, wanted = self.rule.asked, event.outcomes or frozenset()
        if not asked.bands:
            return Outcome(frozenset(wanted), event.name)
        if asked.kind != "bands":
            if wanted == {YES}:
                return asked.event
            return Not(asked.event) if wanted == {NO} else ALWAYS
        fitting = []
        for at, (name, condition) in enumerate(asked.bands):
            if name in wanted:
                earlier = [each for _, each in asked.bands[:at] if _exactly(self.rule.rule, both(each, condition))]
                fitting.append(both(condition, *map(Not, earlier)))
        return fitting[0] if len(fitting) == 1 else Joined("or", tuple(fitting))

    def _chance(self, work: Work, condition: Condition, name: str) -> Maths:
        """On one throw, with nothing given."""
        question = asking(self.rule.rule, condition)
        if question.supply:
            drawn = ThingEvent(question, condition, name)
            return work.first_of(*(partial(way, drawn) for way in (by_branches, by_hands, by_choices)))
        if question.rivals:
            return _against_a_rival(work, question, name)
        if question.formula is not None:
            return shortest_way(DiceEvent(question, condition, name), work)
        return derivation_of(question.rule).figure(work, _as_event(question, name))

    def _given(self, work: Work, condition: Condition, name: str) -> Maths:
        rule, given = self.rule.rule, self.rule.asked.given
        if given == ALWAYS:
            return self._chance(work, condition, name)

        def in_a_grid(work: Work) -> Maths:
            return by_grid(
                DiceEvent(asking(rule, condition, given), condition, "A given B" if name == "A" else name, given), work
            )

        def by_definition(work: Work) -> Maths:
            below, above = self._chance(work, given, "B"), self._chance(work, both(condition, given), "A and B")
            says = f"We know that {self._said(given)}. Of those throws, we want the share in which both hold."
            share = above.value / below.value
            branches = [
                Tree(Cell("A", "lit"), "", Maths(number=share)),
                Tree(Cell("not A"), "", Maths(number=1 - share)),
            ]
            tree = [
                Tree(Cell("B", "plain"), "", Maths(number=below.value), branches),
                Tree(Cell("not B", "out"), "", Maths(number=1 - below.value)),
            ]
            return work.step(
                says, "P(A given B)", above / below, None, [Tree(Cell("Any throw", "plain"), branches=tree)]
            )

        return work.first_of(in_a_grid, by_definition)

    def _said(self, condition: Condition) -> str:
        return in_words(self.rule, condition)

    def _tries(self, work: Work) -> Maths:
        chance, tries = self._given(work, self.rule.asked.event, "one try"), self.rule.asked.tries
        if self.rule.asked.running:
            return run_within(work, chance, self.rule.asked.needed, tries)
        if (times := self.rule.asked.times) != AT_LEAST_ONCE:
            hits = [count for count in range(tries + 1) if count in times]
            says = f"Call that p. Exactly k of the n = {tries} tries are a yes in C(n, k) orders, "
            says += "each with the same chance. "
            if len(hits) > 1:
                says += f"We want k = {spanned(hits)}. "
            else:
                says += f"Take k = {spanned(hits) or 'none'}. "
            others = [count for count in range(tries + 1) if count not in times]
            if others and len(others) < len(hits):
                says += f"It is shorter to work out the chance of {spanned(others)}, and take that from 1."
            bars = binomial_bars(tries, chance, times.__contains__, "tries that are a yes")
            formula = BINOMIAL if len(hits) == 1 else None
            return work.step(
                says.strip(), f"P({times_in_words(times)})", binomial(tries, hits, chance, 1 - chance), formula, bars
            )
        says = f"Tries are independent, so the chance of missing in every one of n = {tries} is a product."
        never = work.step(says, "P(never)", (1 - chance) ** tries, (1 - symbol(chance.name)) ** N)
        xs = range(tries, 0, -1 - tries // 41)[::-1]  # some forty points at most, which end in the last try
        curve = Curve(xs, [("", [amount(1 - (1 - chance.value) ** x) for x in xs])], "tries", "Chance of at least once")
        says = "“At least once” is the opposite of “never”."
        return work.step(says, "P(at least once)", 1 - never, None, [curve] if tries > 1 else [])

    def _until(self, work: Work) -> Maths:
        asked = self.rule.asked
        if self.rule.empties:
            return wait_in_a_bag(work, *self.rule.yeses_and_noes(), asked.needed)
        chance = self._given(work, asked.event, "one try")
        if asked.needed > 1:
            return (wait_for_a_run if asked.running else wait_for_several)(work, chance, asked.needed)
        waits = [(tries, (1 - chance) ** (tries - 1) * chance) for tries in range(1, 13)]
        says = (
            "Call that p. The bars show each wait: it is k tries if k − 1 miss and the next one hits. "
            "For example, k = 2."
        )
        formula = (1 - P) ** (symbol("k") - 1) * P
        work.step(says, "P(2 tries)", waits[1][1], formula, lit_bars(waits, lambda tries: tries == 2, "tries"))
        says = (
            "Call the mean m. The first try always counts, and after a miss the wait starts afresh, "
            "so m = 1 + (1 − p) × m. Solve that for m."
        )
        return work.step(says, "mean", whole(1) / chance, whole(1) / P, is_chance=False)

    def _before(self, work: Work) -> Maths:
        (_, other), (_, wanted), _ = self.rule.asked.bands
        alone = both(wanted, Not(other)) if _exactly(self.rule.rule, both(wanted, other)) else wanted
        mine, theirs = self._given(work, alone, "A"), self._given(work, other, "B")
        ends = (
            (Cell("yes", "lit"), "A", mine),
            (Cell("no"), "B", theirs),
            (Cell("Throw again", "plain"), "neither", 1 - mine - theirs),
        )
        tree = Tree(Cell("Throw", "plain"), branches=[Tree(cell, way, Maths(number=p.value)) for cell, way, p in ends])
        says = "A throw that is neither changes nothing, so only the first that is A or B matters."
        work.introduce(f"A stands for “{self._said(alone)}”, and B for “{self._said(other)}”.")
        return work.step(says, "P(A before B)", mine / (mine + theirs), None, [tree])

    def slips(self, event: Event) -> list[Slip]:
        rule, asked, slips = self.rule.rule, self.rule.asked, list[Slip]()
        if not event.is_chance:
            return self._slips_with_a_bag(event)
        slips += self._slips_with_a_bag(event)
        condition = self._condition(event)
        once = _exactly(rule, condition, asked.given)
        if asked.kind == "tries" and asked.times != AT_LEAST_ONCE:
            return slips
        if asked.kind == "tries":
            says = (
                f"You may have added the chances of the {asked.tries} tries. "
                "That counts twice the runs in which it happens twice. Try the chance that it never happens."
            )
            return [
                *slips,
                Slip(asked.tries * once, says),
                Slip(once, "That is the chance on one try. There are more tries than one."),
            ]
        if asked.kind == "before":
            return [Slip(once, "That is the chance on one throw. A throw that is neither result is made again.")]
        if isinstance(known := asked.given, Pattern) and known.feature == "showing" and known.numbers == AT_LEAST_ONCE:
            says = (
                "That is the answer when you know which die it is. "
                "Here it may be any of them, so count the throws that are left."
            )
            slips.append(Slip(_exactly(rule, condition, Pattern("die", known.faces)), says))
        if asked.given != ALWAYS:
            says = f"You may have ignored the condition. Only the throws count in which {self._said(asked.given)}."
            slips += [
                Slip(_exactly(rule, condition), says),
                Slip(
                    _exactly(rule, both(condition, asked.given)),
                    "That is the chance that both hold, which ignores that the condition is known. "
                    "Divide by the chance of the condition.",
                ),
                Slip(
                    _exactly(rule, asked.given, condition),
                    "You may have turned the condition round. A given B is not B given A.",
                ),
            ]
        elif self.rule.formula is None and not (self.rule.supply or self.rule.rivals):
            with suppress(NoShortWay):
                slips += derivation_of(rule).slips(_as_event(asking(rule, condition), ""))
        if isinstance(condition, Joined) and condition.word == "or":
            says = "You may have added the chances. The throws that fit both parts are then counted twice."
            slips.append(Slip(sum((_exactly(rule, part, asked.given) for part in condition.parts), Fraction(0)), says))
        with suppress(NoShortWay):
            slips += _slips_with_dice(DiceEvent(asking(rule, condition, asked.given), condition, "", asked.given))
        return slips

    def _slips_with_a_bag(self, event: Event) -> list[Slip]:
        rule = self.rule.rule
        if not isinstance(rule, NamedThings) or rule.the_other_way() == rule:
            return []
        other = replace(self.rule, rule=rule.the_other_way())
        try:
            other.check()
            odds = exact_odds(other)
        except WodmagicError:
            return []
        value = Fraction(sum(odds.get(name, 0) for name in event.outcomes) if event.outcomes else odds.mean)
        if rule.puts_back:
            return [
                Slip(value, "That is the answer if none is put back. Here each is, so every draw is like the first.")
            ]
        says = "You may have forgotten that a draw is not put back. Each one leaves one fewer to draw from."
        return [Slip(value.limit_denominator(10**9) if odds.tail else value, says)]


def _against_a_rival(work: Work, question: Question, name: str) -> Maths:
    """The grid of both totals."""
    test = question.asked.event
    if not (isinstance(test, Compared) and isinstance(test.left, Measure) and isinstance(test.right, Rival)):
        raise NoShortWay
    if question.formula is None or question.rule.judged:
        raise NoShortWay
    sides = side_of(work, question.formula), side_of(work, test.right.dice)
    words = f"that {in_words(question, test)}"
    return both_sides(work, *sides, lambda mine, theirs: mine - theirs in test.numbers, f"P({name})", words)


def _slips_with_dice(ways: DiceEvent) -> list[Slip]:
    slips, test = [], ways.condition
    if isinstance(test, Pattern) and test.feature in ("showing", "highest", "lowest") and ways.given == ALWAYS:
        wanted = test.faces if test.feature == "showing" else test.numbers
        each = sum(Fraction(sum(face in wanted for face in faces), len(faces)) for faces in ways.sides)
        says = (
            f"You may have added the chances of the {plural(ways.number, 'die', 'dice')}. "
            "That counts twice the throws in which two of them fit. Try the chance that none does."
        )
        slips.append(Slip(Fraction(each), says))
    with suppress(NoShortWay):
        says = (
            "You may have counted unordered throws. 1 and 2 can be thrown in two ways, but 1 and 1 in only one, so "
            "they are not equally likely."
        )
        slips.append(Slip(unordered(ways), says))
    if ways.features == {"total"} and ways.given == ALWAYS:
        possible = totals(ways.formula, Meter()).of
        says = "You may have taken all totals to be equally likely. Count the throws that give each."
        slips.append(Slip(Fraction(sum(map(ways.total_fits, possible)), len(possible)), says))
    return slips


def _as_event(question: Question, name: str) -> Event:
    """What its yes asks of the end of its rule."""
    rule, condition = question.rule, question.asked.event
    tests = list(tests_in(condition))
    measures = {question.measure_name(test) for test in tests if isinstance(test, Measure)}
    counted = measures & set(rule.counted)

    def worth(end: Any) -> bool:
        if counted:  # its end does not hold the count
            raise NoShortWay
        return holds(condition, lambda test: question.passes(Seen(end), test))

    event = Event(name, f"that {in_words(question, condition)}", worth)
    if not measures:
        return event._replace(outcomes=frozenset(filter(worth, rule.outcomes)))
    if len(measures) == 1 and all(isinstance(test, Measure) for test in tests):

        def numbers(number: int) -> bool:
            return holds(condition, lambda test: isinstance(test, Measure) and number in test.numbers)

        return event._replace(measure=measures.pop(), numbers=numbers)
    return event
