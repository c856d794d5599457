"""The roll engine: walks one path through a rule and keeps every face."""

from __future__ import annotations

from collections import Counter, deque
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from wodmagic.core import limits
from wodmagic.core.errors import TooLarge
from wodmagic.core.rules.dice import Dice, Die, Hand
from wodmagic.core.rules.formula import Explode, Handful, Keep, Reroll, evaluated
from wodmagic.core.rules.path import Beat, Decision, Path
from wodmagic.core.rules.steps import STEPS, Choice, Goal, Play, Step, Throw, Tick
from wodmagic.core.rules.survey import Survey
from wodmagic.core.rules.things import Assortment

from .budget import Meter
from .faces import Faces
from .odds import chosen, decided

_MOST_STEPS = 100_000


def walk(
    step: Step,
    faces: Faces,
    *,
    lying: Iterable[Die] = (),
    known: Iterable[Die] = (),
    before: Callable[[Throw], None] | None = None,
) -> Path:
    """Follow a step to its end. Dice already `lying` on the table are used before any are thrown.

    `known` dice give their faces to the first of the same thrower and kind, however many the step has of those.
    `before` is told of each throw, before its dice are drawn.
    """
    walker = _Walker(faces, lying, known, before)
    end = walker.follow(step, top=True)
    return Path(
        end,
        tuple(walker.dice),
        tuple(walker.beats),
        dict(walker.counts),
        walker.draws,
        tuple(walker.drawn),
        walker.firsts,
        tuple(walker.decisions),
    )


class _Walker:
    def __init__(
        self, faces: Faces, lying: Iterable[Die], known: Iterable[Die], before: Callable[[Throw], None] | None
    ) -> None:
        self.faces, self.before = faces, before
        self.lying = deque(lying)
        self.known: dict[tuple[str, str], deque[int]] = {}
        for die in known:
            self.known.setdefault((die.who, die.kind), deque()).append(die.face)
        self.dice: list[Die] = []
        self.beats: list[Beat] = []
        self.counts: Counter[str] = Counter()
        self.last: dict[str, dict[int, Dice]] = {}  # each thrower's latest dice, by place
        self.draws: dict[int, int] = {}
        self.firsts: dict[int, int] = {}
        self.drawn: list[int] = []
        self.decisions: list[Decision] = []
        self.left: Assortment | None = None  # by the last draw that was not put back

    def follow(self, step: Step, top: bool = False) -> Any:
        while type(step) in STEPS:
            first = len(self.dice)
            if len(self.beats) > _MOST_STEPS:
                raise _endless()
            if isinstance(step, Choice):
                step = self.choose(step)
            elif isinstance(step, Tick):
                if top:  # Ticks inside a Play are not counted
                    self.counts[step.measure] += step.amount
                self.beats.append(Beat(step.then, step.args, None, range(first, first)))
                step = step.then(*step.args)
            else:
                result = self.follow(step.step) if isinstance(step, Play) else self.throw(step)
                self.beats.append(Beat(step.then, step.args, result, range(first, len(self.dice))))
                step = step.then(*step.args, result)
        return step

    def choose(self, choice: Choice) -> Step:
        if not isinstance(choice.goal, Goal):
            return chosen(choice, Meter())
        decision = decided(choice, choice.goal, Meter())
        since = self.decisions[-1].places.stop if self.decisions else 0
        self.decisions.append(decision._replace(places=range(since, len(self.dice))))
        return choice.options[decision.taken]

    def draw(self, faces: Sequence[int], place: int, known: deque[int] | None = None) -> int:
        self.draws[place] = len(self.drawn)
        self.firsts.setdefault(place, len(self.drawn))
        if len(self.drawn) >= limits.THROWN:
            raise _endless()
        self.drawn.append(known.popleft() if known else self.faces.draw(faces))
        return self.drawn[-1]

    def throw(self, step: Throw) -> Any:
        if self.before:
            self.before(step)
        hand = step.dice
        if isinstance(hand, Survey):
            first = len(self.dice)
            for handful in hand.groups:
                if isinstance(handful.faces, Assortment):
                    self.things(handful.number, handful.faces, hand, step.who)
                else:
                    self.handful(handful, step.who)
            return hand.summary([die.face for die in self.dice[first:]])
        if not isinstance(hand, Hand):
            return evaluated(hand, lambda handful: self.handful(handful, step.who))
        thrown = self.thrown_again(step, hand) if step.again else self.thrown_afresh(hand, step.who)
        summary = hand.start
        for place, dice in thrown.items():
            summary = hand.fold(summary, dice.read(self.dice[place].face))
        return summary

    def things(self, number: int, stock: Assortment, survey: Survey, who: str) -> None:
        if survey.onward and self.left is not None:
            stock = self.left
        for _ in range(number):
            face = self.draw(stock, len(self.dice))
            self.dice.append(Die(face, len(stock), stock.form, who, shows=stock.shown[face - 1]))
            if not survey.put_back:
                stock = self.left = stock.without(face)

    def thrown_afresh(self, hand: Hand, who: str) -> dict[int, Dice]:
        """Lay a hand's dice on the table, and give the group of each by its place."""
        each = [dice for dice in hand.groups for _ in range(dice.number)]
        self.last[who] = dict(enumerate(each, len(self.dice)))
        for dice in each:
            if self.lying:
                self.dice.append(self.lying.popleft())
            else:
                face = self.draw(range(1, dice.sides + 1), len(self.dice), self.known.get((who, dice.kind)))
                self.dice.append(Die(face, dice.sides, dice.kind, who))
        return self.last[who]

    def thrown_again(self, step: Throw, hand: Hand) -> dict[int, Dice]:
        """Reroll the dice that the step asks for, and give the hand's group of each by its place."""
        picked = self.picked(step)
        for place, dice in picked.items():
            self.dice[place] = self.dice[place].rerolled(self.draw(range(1, dice.sides + 1), place))
        by_kind = {dice.kind: dice for dice in hand.groups}
        return {place: by_kind[dice.kind] for place, dice in picked.items()}

    def picked(self, step: Throw) -> dict[int, Dice]:
        """The leftmost dice that have the readings to reroll."""
        wanted = Counter(step.again)
        picked = {}
        for place, dice in self.last[step.who].items():
            reading = dice.read(self.dice[place].face)
            if wanted[reading] > 0:
                wanted[reading] -= 1
                picked[place] = dice
        return picked

    def handful(self, handful: Handful, who: str) -> int:
        first, faces = len(self.dice), handful.faces
        kind = "fate" if -1 <= faces[0] < 1 and faces[-1] <= 1 else ""
        dice = [Die(self.draw(faces, first + place), len(faces), kind, who) for place in range(handful.number)]
        worths = {place: die.face for place, die in enumerate(dice)}  # of those that count by themselves
        joined = {place: place for place in worths}  # the die that each adds into
        for modifier in handful.modifiers:
            live = list(worths)
            if isinstance(modifier, Keep):
                _drop_unkept(worths, modifier)
                continue
            while wave := [place for place in live if dice[place].face in modifier.faces]:
                if isinstance(modifier, Explode):
                    live = list(range(len(dice), len(dice) + len(wave)))
                    for place, new in zip(wave, live, strict=True):
                        dice[place] = dice[place]._replace(exploded=True)
                        dice.append(Die(self.draw(faces, first + new), len(faces), kind, who))
                        joined[new] = joined[place] if modifier.kind == "!" else new
                        worths[joined[new]] = worths.get(joined[new], 0) + dice[new].face - modifier.penalty
                elif isinstance(modifier, Reroll):
                    live = wave if modifier.again else []
                    for place in wave:
                        dice[place] = dice[place].rerolled(self.draw(faces, first + place))
                        worths[place] = dice[place].face
        self.dice += [die if joined[at] in worths else die._replace(kept=False) for at, die in enumerate(dice)]
        total = sum(map(handful.worth, worths.values()))
        self.beats.append(Beat(Handful.worth, (handful,), total, range(first, len(self.dice))))
        return total


def _drop_unkept(worths: dict[int, int], keep: Keep) -> None:
    """Take out the places of the dice that are not kept."""
    ascending = sorted(worths, key=worths.__getitem__)
    window = keep.window(range(len(ascending)))
    for rank, place in enumerate(ascending):
        if rank not in window:
            del worths[place]


def _endless() -> TooLarge:
    return TooLarge(
        f"This roll was still going after {_MOST_STEPS:,} steps or {limits.THROWN:,} dice. "
        "Bound it with `within`, or ask for less."
    )
