"""Tallies as the odds engine folds them, and the rerolls worth weighing. Both forget what cannot change a result."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import lru_cache, reduce
from itertools import combinations_with_replacement
from typing import NamedTuple

from wodmagic.core.rules.dice import Dice, Die, Hand

from ..rules.tally import REROLLS, SUCCESS, WINS, Tally, added, may_reroll, read

# The sorts of dice that Willpower can reroll, as a kind and a typical face. A tally's `spare` counts each.
SORTS = (("", 5), ("", 6), ("", 10), ("rage", 5), ("rage", 6), ("rage", 10))
_FAILURES, _TENS = (0, 3), (2, 5)  # places in SORTS. Each failure stands before the 6 to 9 of its kind
_ONE_SPARE = [tuple(int(each == sort) for each in SORTS) for sort in SORTS]
_KEPT_TENS = 3  # a pair for the critical, and an odd one that a later 10 may join


def sort_of(kind: str, face: int) -> int:
    """The place in SORTS of a die that may be rerolled."""
    if face < 10:
        face = SUCCESS if face >= SUCCESS else SUCCESS - 1
    return SORTS.index(("rage" if kind == "rage" else "", face))


def failed_dice(tally: Tally) -> int:
    """The regular dice that failed, up to as many as Willpower rerolls."""
    return tally.spare[0] if tally.spare else 0


@lru_cache(maxsize=64)
def _reader(kind: str, policy: str = "", ragereroll: str = "never") -> Callable[[int], Tally]:
    """What each face of a die means. It remembers only the spare dice that the policy could want."""

    def wanted(face: int) -> bool:
        if policy == "failures":
            return not kind and face < SUCCESS
        if policy == "best" and not kind and face == 10:
            return False  # no face is better
        return bool(policy) and may_reroll(kind, face, ragereroll)

    faces = range(1, 11)
    spare = {face: _ONE_SPARE[sort_of(kind, face)] if wanted(face) else () for face in faces}
    return {face: read(kind, face)._replace(spare=spare[face]) for face in faces}.__getitem__


@lru_cache(maxsize=4096)
def _spare(a: tuple[int, ...], b: tuple[int, ...]) -> tuple[int, ...]:
    """A 6 to 9 is never worth rerolling in place of a failure of its kind, so the failures crowd those out."""
    spare = [min(REROLLS, x + y) for x, y in zip(a, b, strict=True)]
    for failure in _FAILURES:
        spare[failure + 1] = min(spare[failure + 1], REROLLS - spare[failure])
    return tuple(spare)


def rerollable_tens(spare: tuple[int, ...]) -> int:
    return min(REROLLS, sum(spare[sort] for sort in _TENS)) if spare else 0


def together(a: Tally, b: Tally) -> Tally:
    """Further pairs of 10s that no reroll could break are forgotten: the successes hold them already."""
    both = added(a, b)
    spare = _spare(a.spare, b.spare) if a.spare and b.spare else a.spare or b.spare
    tens = both.tens
    while tens > _KEPT_TENS and tens - rerollable_tens(spare) > _KEPT_TENS:
        tens -= 2
    return Tally(both.successes, tens, *both[2:6], spare) if spare or tens != both.tens else both


def folded(dice: Sequence[Die], ragereroll: str) -> Tally:
    """Dice on the table, with all those that could be rerolled."""
    return reduce(together, (_reader(die.kind, "clean", ragereroll)(die.face) for die in dice), Tally())


@lru_cache(maxsize=4096)
def hand_of(regular: int, kind: str = "", special: int = 0, policy: str = "", ragereroll: str = "never") -> Hand:
    groups = (regular, ""), (special, kind)
    dice = tuple(Dice(number, 10, kind, _reader(kind, policy, ragereroll)) for number, kind in groups if number)
    return Hand(dice, together, Tally())


class PickUp(NamedTuple):
    """Some dice to pick up."""

    sorts: tuple[int, ...]
    successes: int
    tens: int
    hand: Hand
    readings: tuple[Tally, ...]

    def kept(self, tally: Tally) -> Tally:
        """What stays on the table."""
        broken = tally.tens // 2 - (tally.tens - self.tens) // 2
        return Tally(tally.successes - self.successes - 2 * broken, tally.tens - self.tens, *tally[2:6])


@lru_cache(maxsize=256)
def reroll_of(sorts: tuple[int, ...], policy: str = "clean") -> PickUp:
    readings = tuple(_reader(SORTS[sort][0], policy, "safe")(SORTS[sort][1]) for sort in sorts)
    raging = sum(SORTS[sort][0] == "rage" for sort in sorts)
    hand = hand_of(len(sorts) - raging, "rage", raging)
    return PickUp(sorts, sum(die.successes for die in readings), sum(die.tens for die in readings), hand, readings)


def reroll_of_failures(tally: Tally) -> PickUp:
    return reroll_of((0,) * failed_dice(tally), "failures")


@lru_cache(maxsize=4096)
def rerolls(spare: tuple[int, ...], goal: frozenset[str]) -> list[PickUp]:
    """Fewer dice first, then failures before 6-9 before 10s, then regular dice before Rage dice."""
    # Among regular dice, one more failure rerolled can only help to win.
    sure = (0,) * spare[0] if spare and goal == frozenset(WINS) and not any(spare[_FAILURES[1] :]) else ()
    others = [sort for sort, number in enumerate(spare) if number and sort not in sure]
    sizes = range(0 if sure else 1, REROLLS - len(sure) + 1)
    every = (sure + sorts for size in sizes for sorts in combinations_with_replacement(others, size))
    possible = [reroll_of(sorts) for sorts in every if _sensible(sorts, spare)]
    return sorted(possible, key=lambda each: (len(each.sorts), each.tens, each.successes, sum(each.sorts)))


def _sensible(sorts: tuple[int, ...], spare: tuple[int, ...]) -> bool:
    """The dice are there, and no 6 to 9 is taken while a failure of its kind is left."""
    for sort in sorts:
        if sorts.count(sort) > spare[sort] or (sort - 1 in _FAILURES and sorts.count(sort - 1) < spare[sort - 1]):
            return False
    return True


@lru_cache(maxsize=4096)
def ways_to_reroll(tally: Tally, goal: frozenset[str]) -> list[tuple[PickUp, Tally]]:
    """Each with the dice that it leaves."""
    return [(each, each.kept(tally)) for each in rerolls(tally.spare, goal)]


@lru_cache(maxsize=16384)
def rejoined(kept: Tally, new: Tally) -> Tally:
    return together(kept, new)
