"""An attack roll and its damage, as ordinary steps. Each game says what goes into them."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import NamedTuple, Protocol

from wodmagic.core.rules.formula import Formula, added
from wodmagic.core.rules.path import Path
from wodmagic.core.rules.steps import Play, Step, Throw

from .actions import Guard
from .check import Luck, Rolled, d20


class Defence(Protocol):
    """What a creature makes of one type of damage."""

    @property
    def immune(self) -> bool: ...

    def met(self, amount: int) -> int: ...

    def reasons(self) -> list[str]:
        """For any change that it makes, such as `resistance 5`."""


def reasons_for(defence: Defence, kind: str) -> tuple[str, ...]:
    """With the type of the damage, as in `fire resistance 5`."""
    return tuple(f"{kind} {reason}".strip() for reason in defence.reasons())


class Part(NamedTuple):
    dice: Formula
    defence: Defence
    least: int = 0
    sears: bool = False  # it stops regeneration
    reasons: tuple[str, ...] = ()  # why its target takes more or less than usual


class Tried(NamedTuple):
    """A d20 against a number."""

    outcome: str
    natural: int
    total: int
    against: int


class Blow(NamedTuple):
    damage: int = 0
    critical: bool = False
    hit: bool = True
    sears: bool = False
    guard: int | None = None  # the number of the reaction that met it

    def plus(self, part: Part, amount: int) -> Blow:
        dealt = part.defence.met(amount) if amount > 0 else 0
        return Blow(self.damage + dealt, self.critical, True, self.sears or (part.sears and dealt > 0))


Judge = Callable[[int, int, int], str]  # of the natural, the total and the number to reach


class Strike(NamedTuple):
    """One attack, with all that bears on it. `judge` says `critical`, `hit` or `miss`."""

    luck: Luck
    bonus: int
    ac: int
    judge: Judge
    hit: tuple[Part, ...]
    critical: tuple[Part, ...]
    guards: tuple[tuple[int, Guard], ...] = ()  # the reactions at hand, as listed


def summed(formulas: Iterable[Formula]) -> Formula:
    """With the plain numbers as one."""
    listed = list(formulas)
    dice = [each for each in listed if not isinstance(each, int)]
    number = sum(each for each in listed if isinstance(each, int))
    return added([*dice, number] if number or not dice else dice)


def reached(_natural: int, total: int, dc: int) -> str:
    """The judge for which naturals are nothing special."""
    return "success" if total >= dc else "failure"


def trying(luck: Luck, bonus: int, against: int, judge: Judge) -> Step:
    """It ends in Tried."""
    return Play(d20(luck), _tried, (bonus, against, judge))


def outcome_of_trying(luck: Luck, bonus: int, against: int, judge: Judge) -> Step:
    return Play(d20(luck), _outcome, (bonus, against, judge))


def luck_and_bonus(roll: Play) -> tuple[Luck, int]:
    """Those that `outcome_of_trying` was given."""
    return roll.step.args[0], roll.args[0]


def _outcome(bonus: int, against: int, judge: Judge, rolled: Rolled) -> str:
    return judge(rolled.natural, rolled.natural + rolled.bonus + bonus, against)


def _tried(bonus: int, against: int, judge: Judge, rolled: Rolled) -> Tried:
    total = rolled.natural + rolled.bonus + bonus
    return Tried(judge(rolled.natural, total, against), rolled.natural, total, against)


def tries(path: Path) -> dict[int, Tried]:
    """The d20s that were thrown against a number, by the place of each one's first die."""
    beats = [beat for beat in path.beats if beat.then in (_tried, _outcome)]
    return {beat.places.start: _tried(*(*beat.args, beat.result)) for beat in beats}


def striking(strike: Strike) -> Step:
    """It ends in a Blow."""
    return Play(trying(strike.luck, strike.bonus, strike.ac, strike.judge), _struck, (strike,))


def landing(strike: Strike, outcome: str) -> Step:
    """The Blow that follows the attack roll, where no reaction meets it."""
    if outcome == "miss":
        return Blow(hit=False)
    critical = outcome == "critical"
    return dealing(strike.critical if critical else strike.hit, Blow(critical=critical))


def _struck(strike: Strike, tried: Tried) -> Step:
    damage = landing(strike, tried.outcome)
    if tried.outcome == "miss":
        return damage
    for number, guard in strike.guards:
        if guard.kind != "ac":
            return Play(damage, softened, (number, guard))
        if turns(strike, tried, guard):
            return Blow(hit=False, guard=number)
    return damage


def turns(strike: Strike, tried: Tried, guard: Guard) -> bool:
    """Whether the reaction makes a miss of this hit."""
    if guard.kind != "ac" or tried.outcome == "critical":
        return False
    return strike.judge(tried.natural, tried.total, strike.ac + guard.amount) == "miss"


def softened(number: int, guard: Guard, blow: Blow) -> Blow:
    if not blow.damage:
        return blow
    damage = blow.damage // 2 if guard.kind == "halve" else max(0, blow.damage - guard.amount)
    return Blow(damage, blow.critical, True, blow.sears and damage > 0, number)


def dealing(parts: tuple[Part, ...], blow: Blow) -> Step:
    """Throw each part and add it to the blow."""
    return Throw(parts[0].dice, _dealt, (parts, blow), "damage") if parts else blow


def _dealt(parts: tuple[Part, ...], blow: Blow, rolled: int) -> Step:
    return dealing(parts[1:], blow.plus(parts[0], max(parts[0].least, rolled)))


def parts_rolled(path: Path) -> list[tuple[Part, int]]:
    """Each part that `dealing` threw, with its amount before the target's defence."""
    beats = [(beat.args[0][0], beat.result) for beat in path.at(_dealt)]
    return [(part, max(part.least, rolled)) for part, rolled in beats]


def amounts(dice: tuple[Formula, ...], *rolled: int) -> Step:
    """Throw each formula. It ends in their totals."""
    if len(rolled) == len(dice):
        return rolled
    return Throw(dice[len(rolled)], amounts, (dice, *rolled), "damage")
