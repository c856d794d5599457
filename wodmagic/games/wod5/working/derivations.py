"""The working of a pool: one die, the binomial, pairs of 10s, and what special dice and Willpower change."""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction
from functools import partial

from wodmagic.core.telling.blocks import Line, plural, successes, worded
from wodmagic.core.telling.maths import Maths, NoShortWay, added, comb, ratio, signed_sum, symbol, whole
from wodmagic.core.telling.working import Cell, Chips, Event, Slip, Work
from wodmagic.engines.working.counting import binomial_bars, both_sides, lit_bars, runs, spanned, summed
from wodmagic.engines.working.derivation import Derivation, derives

from ..rules.checks import Frenzy, Remorse
from ..rules.contest import Contest
from ..rules.pool import Pool
from ..rules.tally import BRUTAL_BONUS, BRUTAL_DICE, LOSSES, SUCCESS, WINS
from ..rules.test import Test
from .pool import HALF, HITS, by_pairs, enough_dice, reaching, scoring, side, with_hits, with_tens, worth
from .willpower import rescues

_MOST_DICE = 30
_USUAL = ("critical", "win", "failure", "total_failure")
_OF_SPECIAL_DICE = {
    "hunger": ("messy_critical", "bestial_failure"),
    "rage": ("brutal_failure",),
    "desperation": ("overreach", "despair"),
}


def _one_die(work: Work) -> Maths:
    faces = [Cell(str(face)) for face in range(1, SUCCESS)]
    faces += [Cell(str(face), "good") for face in range(SUCCESS, 10)]
    faces.append(Cell("10", "great"))
    says = f"One die succeeds on {SUCCESS} to 10, which is half of its faces. One success in {HITS} is a 10."
    return work.step(says, "p", ratio(HITS, 10), None, [Chips(faces)])


def _at_least(work: Work, dice: int, needed: int) -> Maths:
    """In steps: enough dice, or else enough with pairs of 10s."""
    if needed <= 0:
        return whole(1)
    hit = _one_die(work)
    says = (
        f"Exactly k of the n = {dice} dice succeed with the binomial chance C(n, k) × (1/2)ⁿ. "
        f"First take the throws in which {needed} or more do."
    )
    if needed <= dice + 1 - needed - 1:
        says += " It is shorter to take the others from 1."
    bars = binomial_bars(dice, hit, lambda hits: hits >= needed, "dice that succeed")
    plain = work.step(says, f"P({needed}+ dice)", enough_dice(dice, needed), None, bars)
    pairs = by_pairs(dice, needed)
    if pairs.is_just(0):
        return work.step("A pair of 10s is worth two more, but that cannot change this.", f"P({needed}+)", plain)
    short = [hits for hits in range(min(needed, dice + 1)) if worth(hits, hits) >= needed]
    says = (
        f"A pair of 10s is worth two successes more, so {spanned(short)} dice can be enough too. Multiply the chance "
        "of each such number by the chance that enough of those dice are 10s."
    )
    pairs = work.step(says, f"P(pairs reach {needed})", pairs)
    return work.step(f"Together, that is the chance of {successes(needed)} or more.", f"P({needed}+)", plain + pairs)


class _PoolWays:
    """A pool against a difficulty, before any reroll."""

    def __init__(self, work: Work, dice: tuple[int, str, int], needed: int, damage: bool = False) -> None:
        self.work, self.needed, self.damage = work, needed, damage
        self.regular, self.kind, self.special = dice
        self.dice = self.regular + self.special

    def wins(self) -> Maths:
        enough = _at_least(self.work, self.dice, self.needed)
        if self.kind != "rage" or self.special < BRUTAL_DICE:
            return enough
        says = (
            "Two Rage dice on 1 or 2 make a brutal result. This is the chance of one on a roll that has enough "
            "successes."
        )
        lost = self._with_low_dice(
            says, "P(brutal and enough)", BRUTAL_DICE, 2, lambda dice: self._reach(dice, self.needed)
        )
        if not self.damage:
            return self.work.step("A brutal result fails, so take those rolls away.", "P(win)", enough - lost)
        says = (
            f"Aimed at damage, a brutal result adds {BRUTAL_BONUS} successes. This is the chance of one that then wins."
        )
        fewer = self.needed - BRUTAL_BONUS
        won = self._with_low_dice(says, "P(brutal win)", BRUTAL_DICE, 2, lambda dice: self._reach(dice, fewer))
        return self.work.step("Count the brutal rolls by their own rule.", "P(win)", enough - lost + won)

    def _reach(self, dice: int, needed: int) -> Maths:
        says = (
            f"With {self.dice - dice} of the special dice on a low face, {plural(dice, 'die', 'dice')} would be left. "
            f"They reach {successes(needed)} if enough of them succeed, or if pairs of 10s make up for it."
        )
        return self.work.noted(says, f"P({needed}+ on {dice})", reaching(dice, needed))

    def _with_low_dice(self, says: str, name: str, least: int, faces: int, rest: Callable[[int], Maths]) -> Maths:
        """That at least so many special dice show one of their lowest faces, and the `rest` do what is asked."""
        terms = []
        for low in range(least, self.special + 1):
            others, chosen = rest(self.dice - low), comb(self.special, low) * ratio(faces, 10) ** low
            about = (
                f"Choose {low} of the {self.special} special dice to show {spanned(range(1, faces + 1))}, and "
                f"multiply by what the other {self.dice - low} must do."
            )
            term = self.work.step(f"{says} {about}" if low == least else about, f"term {low}", chosen * others)
            terms.append(((-1) ** (low - least), comb(low - 1, least - 1) * term))
        if len(terms) == 1:
            return terms[0][1]
        says = (
            f"A roll with {least + 1} such dice is in term {least} several times, so take the extra away. "
            "That takes too much of rolls with still more, so go on adding and taking away in turn."
        )
        return self.work.step(says if terms[2:] else says.partition(" That")[0], name, signed_sum(terms))

    def _lost_with_a_one(self, name: str) -> Maths:
        says = f"It is “{name}” when the roll fails and a {self.kind.title()} die shows 1."
        return self._with_low_dice(says, f"P({name})", 1, 1, lambda dice: 1 - self._reach(dice, self.needed))

    def _critical(self, name: str, says: str, share: Callable[[Maths], Maths]) -> Maths:
        """`share` is given the chance that none of so many 10s lies on a Hunger die."""
        terms = []
        for tens in range(2, self.dice + 1):
            hits = [hits for hits in range(tens, self.dice + 1) if worth(hits, tens) >= self.needed]
            clean = whole(1) if self.kind != "hunger" else whole(0)
            if self.kind == "hunger" and tens <= self.regular:
                clean = comb(self.regular, tens) / comb(self.dice, tens)
            terms.append(with_tens(self.dice, tens, hits) * share(clean))
        says += " Go through the number of 10s, from two up, with the chance that the other dice do enough."
        return self.work.step(says, f"P({name})", summed(terms))

    def outcome(self, name: str) -> Maths:
        work, called = self.work, worded(name)
        if self.kind == "rage" and self.special >= BRUTAL_DICE:
            if name != "brutal_failure" or self.damage:
                raise NoShortWay
            return self._with_low_dice(
                "Two Rage dice on 1 or 2 are brutal.", f"P({called})", BRUTAL_DICE, 2, lambda _: whole(1)
            )
        if self.kind == "desperation":
            if name not in ("despair", "overreach"):
                raise NoShortWay
            despair = self._lost_with_a_one("despair")
            says = "Any other roll with a 1 on a Desperation die is an overreach."
            return (
                despair
                if name == "despair"
                else work.step(says, f"P({called})", 1 - ratio(9, 10) ** self.special - despair)
            )
        hungry = self.special if self.kind == "hunger" else 0
        if name == "messy_critical" and hungry:
            says = "A win with a pair of 10s is messy unless all its 10s lie on regular dice."
            return self._critical(called, says, lambda clean: 1 - clean)
        if name == "critical":
            says = "A critical is a win with a pair of 10s"
            if hungry:
                says += ", all of them on regular dice"
            return self._critical(called, f"{says}.", lambda clean: clean)
        if name == "win":
            says = "A plain win is any win that is no critical."
            return work.step(
                says, "P(plain win)", self.wins() - self.outcome("critical") - self.outcome("messy_critical")
            )
        if name == "bestial_failure" and hungry:
            return self._lost_with_a_one(called)
        if name == "total_failure":
            says = "In a total failure no die succeeds"
            if hungry:
                says += ", and no Hunger die shows 1"
            return work.step(f"{says}.", f"P({called})", HALF ** (self.dice - hungry) * ratio(9 - HITS, 10) ** hungry)
        if name == "failure":
            rest = 1 - self.wins() - self.outcome("total_failure") - self.outcome("bestial_failure")
            return work.step("A plain failure is any other loss.", "P(plain failure)", rest)
        return whole(0)

    def chance(self, event: Event, rescues: Callable[[Work], Maths] | None) -> Maths:
        """`rescues` works out the lost rolls that a reroll saves, if there is one."""
        work, wanted = self.work, event.outcomes or frozenset()
        possible = {*_USUAL, *_OF_SPECIAL_DICE.get(self.kind, ())}
        won, lost = ([name for name in column if name in wanted & possible] for column in (WINS, LOSSES))
        every_win, every_loss = (possible.intersection(column) <= wanted for column in (WINS, LOSSES))
        if rescues and not ((every_win and not lost) or (every_loss and not won)):
            raise NoShortWay
        _one_die(work)
        wins = self.wins() if every_win or every_loss else whole(0)
        if rescues:
            says = "Add the lost rolls that the reroll saves to those that won at once."
            formula = symbol(wins.name) + symbol("all that are saved")
            wins = work.step(says, "P(win with Willpower)", wins + rescues(work), formula)
        elif every_win and not lost and self.kind == "hunger":
            return self._with_hunger(event, wins)
        parts = [wins] if every_win else list(map(self.outcome, won))
        chance = added([*parts, *([1 - wins] if every_loss else map(self.outcome, lost))])
        if chance.step == len(work.steps):
            return chance
        says = f"That is the chance {event.words}."
        if chance.sign == "+":
            says = f"No roll is two of these at once, so their chances add up. {says}"
        return work.step(says, event.symbol, chance)

    def _with_hunger(self, event: Event, wins: Maths) -> Maths:
        work = self.work
        work.conclude(Line("That is the answer. The next two steps are an aside, on what Hunger changes."))
        self.outcome("messy_critical")
        says = (
            "A lost roll is bestial if a Hunger die shows 1. "
            f"On any roll, at least one of the {self.special} does with this chance."
        )
        work.step(says, "P(a Hunger 1)", 1 - ratio(9, 10) ** self.special)
        says = (
            "A messy win is still a win, and a bestial failure was lost already. "
            f"So the chance {event.words} is as it was."
        )
        return work.step(says, event.symbol, wins)


def _of_successes(work: Work, dice: int, event: Event, offset: int = 0) -> Maths:
    """A mean, or a test of the successes less `offset`."""
    values = side("", dice).values
    if not event.is_chance:
        hit = _one_die(work)
        says = (
            "Pairs of 10s add two each. That is as many as the 10s, less one when their number is odd. "
            "It is odd with this chance."
        )
        odd = work.step(says, "P(odd 10s)", (1 - ratio(8, 10) ** dice) / 2)
        formula = symbol("n") * symbol("p") + symbol("mean of 10s") - symbol(odd.name)
        return work.step(
            "Add the means of the dice that succeed and of the pairs.",
            "mean",
            dice * hit + ratio(dice, 10) - odd,
            formula,
            is_chance=False,
        )
    assert event.numbers
    wanted = [count for count in range(values[-1] + 1) if event.numbers(count - offset)]
    chance = added(
        _at_least(work, dice, run[0]) - (_at_least(work, dice, run.stop) if run[-1] < values[-1] else 0)
        for run in runs(wanted)
    )
    if not chance.step:
        chance = work.step(f"From those follows the chance {event.words}.", event.symbol, chance)
    work.conclude(*lit_bars([(count, scoring(dice, [count])) for count in values], wanted.__contains__, "successes"))
    return chance


def _pairs_slip(dice: int, needed: int) -> list[Slip]:
    says = "You may have ignored the pairs of 10s. Each pair is worth two successes more, so fewer dice can be enough."
    return [Slip(enough_dice(dice, needed).value, says)]


def _plain(pool: Pool) -> bool:
    return not pool.half and pool.size() <= _MOST_DICE


@derives(Test)
class TestDerivation(Derivation[Test]):
    __test__ = False

    def own_way(self, work: Work, event: Event) -> Maths:
        rule, needed = self.rule, self.rule.difficulty
        if not _plain(rule):
            raise NoShortWay
        if event.outcomes is not None and needed:
            rescued = partial(rescues, rule, needed) if rule.policy() else None
            return _PoolWays(work, rule.dice(), needed, rule.damage).chance(event, rescued)
        if rule.policy() or (rule.damage and rule.dice()[1] == "rage") or (event.is_chance and not event.numbers):
            raise NoShortWay
        return _of_successes(work, rule.size(), event, (needed or 0) if event.measure == "margin" else 0)

    def slips(self, event: Event) -> list[Slip]:
        rule = self.rule
        if event.outcomes == frozenset(WINS) and rule.difficulty:
            return _pairs_slip(rule.size(), rule.difficulty)
        if event.numbers and event.measure == "successes":
            value = sum(
                with_hits(rule.size(), hits, range(hits + 1)).value
                for hits in range(rule.size() + 1)
                if event.numbers(hits)
            )
            return [_pairs_slip(1, 1)[0]._replace(value=Fraction(value))]
        return []


@derives(Remorse, Frenzy)
class CheckDerivation(Derivation[Remorse | Frenzy]):
    def own_way(self, work: Work, event: Event) -> Maths:
        needed = self.rule.difficulty if isinstance(self.rule, Frenzy) else 1
        if event.outcomes != frozenset(self.rule.favourable) or not needed or self.rule.size() > _MOST_DICE:
            raise NoShortWay
        return _at_least(work, self.rule.size(), needed)


@derives(Contest)
class ContestDerivation(Derivation[Contest]):
    def own_way(self, work: Work, event: Event) -> Maths:
        rule, wins = self.rule, event.outcomes == frozenset(WINS)
        if any(pool.policy() or pool.dice()[1] == "rage" or not _plain(pool) for pool in (rule, rule.vs)):
            raise NoShortWay
        if event.outcomes not in (frozenset(WINS), frozenset(LOSSES)) and event.measure != "margin":
            raise NoShortWay

        def lit(mine: int, theirs: int) -> bool:
            return event.numbers(mine - theirs) if event.numbers else (mine - theirs >= rule.lead) == wins

        _one_die(work)
        says = (
            "A side's successes are its dice that succeed, and two more for each pair of 10s. "
            "So the chance of each number is a "
            "sum of binomials, each times the chance of the right number of 10s. "
            + ("The actor needs more successes than the defender." if rule.lead else "The actor wins a tie.")
        )
        work.conclude(Line(says))
        return both_sides(
            work, side("the actor", rule.size()), side("the defender", rule.vs.size()), lit, event.symbol, event.words
        )
