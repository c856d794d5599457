"""What `roll`, `odds` and `table` return, besides distributions."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import groupby
from typing import Any, Protocol, TypeVar

from ..errors import UnknownName
from ..rules.dice import SPECIAL_DICE, Die
from ..rules.path import Path
from ..rules.rule import Offer, Rule, Toggle
from ..telling.blocks import Block, Plottable, Showable
from ..telling.telling import Telling, telling_of
from .odds import Caption, Odds

T = TypeVar("T")


class Logged(Protocol):
    """A roll's line of a party's log."""

    @property
    def undone(self) -> bool: ...

    def obstacle(self) -> str:
        """Why the party has moved past the roll, if it has."""


class Referee(Protocol):
    """Does for a roll what needs an engine, a character sheet or a log."""

    rerolled: bool  # by hand
    sequel: Roll | None  # its reroll. While that stands, it can have no other
    entry: Logged | None  # its line of a party's log
    actors: Sequence[Any]  # its characters, or None for a side without one
    followers: list[Callable[[Roll], None]]  # told of the new roll, when this one is rerolled

    @property
    def odds(self) -> Odds | None: ...

    def offers(self, roll: Roll) -> list[Offer]: ...

    def reroll(self, roll: Roll, places: Iterable[int], dice: Iterable[int] | None) -> Roll: ...

    def obstacle(self, roll: Roll) -> str:
        """Why a roll that could be rerolled cannot be now."""

    def toggles(self, roll: Roll) -> list[Toggle]:
        """The switches that may still be pressed."""

    def odds_with(self, toggle: Toggle) -> Odds | None: ...

    def switch(self, roll: Roll, key: str) -> Roll:
        """The roll with that switch the other way. It takes this one's place, as a reroll does."""

    def trackers(self, present: bool = False) -> list[Block]:
        """As the roll left its characters, or as they are at `present`."""

    def casts(self) -> list[Any]: ...

    def hand_over(self, actors: Sequence[Any], witness: Any, entry: Logged) -> None: ...

    @property
    def undone(self) -> bool: ...

    def present(self, roll: Roll) -> Roll:
        """The roll as it now stands: after its reroll, or before one that was undone."""


@dataclass(frozen=True, repr=False, eq=False)
class Roll(Showable):
    """One roll: its outcome and every die.

    Attributes:
        seed: The seed that gives these dice again, or None where the faces were given.

    Example:
        >>> from wodmagic import roll
        >>> result = roll("4 diff 2", dice=[7, 2, 9, 6])
        >>> result.outcome, result.successes
        ('win', 3)
    """

    rule: Rule
    path: Path
    caption: Caption
    referee: Referee
    seed: int | None

    @property
    def outcome(self) -> Any:
        """How it came out: a name, or a number where nothing judges the roll.

        Example:
            >>> from wodmagic import roll
            >>> roll("3 diff 2", dice=[7, 2, 4]).outcome, roll("2d6", dice=[3, 5]).outcome
            ('failure', 8)
        """
        return self.path.outcome

    @property
    def favourable(self) -> bool | None:
        """Whether the outcome is one that the roller hoped for, or None where nothing judges the roll.

        Example:
            >>> from wodmagic import roll
            >>> roll("3 diff 2", dice=[7, 2, 9]).favourable
            True
        """
        return self.outcome in self.rule.favourable if self.rule.judged and self.rule.favourable else None

    @property
    def dice(self) -> tuple[Die, ...]:
        """Every die, in the order thrown.

        Example:
            >>> from wodmagic import roll
            >>> [die.face for die in roll("2d6", dice=[3, 5]).dice]
            [3, 5]
        """
        return tuple(self.telling.shown(self.path))

    @property
    def telling(self) -> Telling[Any]:
        return telling_of(self.rule, self.caption.names)

    @property
    def ignored(self) -> tuple[str, ...]:
        """What was typed or loaded but not counted, as a tuple of texts.

        Example:
            >>> from wodmagic import roll
            >>> roll("7 diff 3", seed=1).ignored
            ()
        """
        return self.caption.ignored

    @property
    def phrase(self) -> str:
        """What was rolled, without its label.

        Example:
            >>> from wodmagic import roll
            >>> roll("7 diff 3 # Pick the lock", seed=1).phrase
            '7 diff 3'
        """
        return self.caption.phrase

    @property
    def label(self) -> str:
        """What the roll was for. It is empty if the phrase did not say.

        Example:
            >>> from wodmagic import roll
            >>> roll("7 diff 3 # Pick the lock", seed=1).label
            'Pick the lock'
        """
        return self.caption.label

    def _measured(self, name: str) -> int | None:
        return measured(self.rule, self.path, name)

    @property
    def successes(self) -> int | None:
        """The number of successes, or None for a roll that counts none.

        Example:
            >>> from wodmagic import roll
            >>> roll("4 diff 2", dice=[7, 2, 9, 6]).successes
            3
        """
        return self._measured("successes")

    @property
    def margin(self) -> int | None:
        """By how much it passed what it needed, which is negative if it fell short. None where it has no margin.

        Example:
            >>> from wodmagic import roll
            >>> roll("4 diff 2", dice=[7, 2, 9, 6]).margin
            1
        """
        return self._measured("margin")

    @property
    def total(self) -> int | None:
        """What the dice and the modifiers add up to, or None for a roll that has no total.

        Example:
            >>> from wodmagic import roll
            >>> roll("2d6+1", dice=[3, 5]).total
            9
        """
        return self._measured("total")

    @property
    def rounds(self) -> int | None:
        """How many rounds it took, or None for a roll that is made in one go.

        Example:
            >>> from wodmagic import roll
            >>> roll("extended 2 need 3", dice=[7, 2, 8, 9]).rounds
            2
        """
        return self._measured("rounds")

    @property
    def chance(self) -> Fraction | None:
        """The chance it had of a favourable outcome. None if nothing judges it, or if that is too much to work out.

        Example:
            >>> from wodmagic import roll
            >>> roll("3 diff 1", seed=1).chance
            Fraction(7, 8)
        """
        odds = self.referee.odds if self.rule.judged else None
        return None if odds is None else odds.chance

    def reroll(self, positions: Iterable[int], *, dice: Iterable[int] | None = None) -> Roll:
        """Throw some of the dice again, and return the new roll. A character who made the roll pays for it.

        Args:
            positions: The places in this roll's `dice` of those to throw again, counted from 0.
            dice: Their new faces, from left to right, if they were rolled at the table.

        Example:
            >>> from wodmagic import roll
            >>> first = roll("3 diff 2", dice=[7, 2, 4])
            >>> first.outcome, first.reroll([1, 2], dice=[8, 3]).outcome
            ('failure', 'win')
        """
        return self.referee.reroll(self, positions, dice)


def measured(rule: Rule, path: Path, name: str) -> int | None:
    if name in rule.counted:
        return path.counts.get(name, 0)
    if not rule.judged and rule.measures[:1] == (name,):
        return int(path.outcome)
    return getattr(path.end, name, None) if name in rule.measures else None


class Several(Plottable, tuple[T, ...]):
    """The results of `times`, or of phrases split by `;`, as a tuple.

    Example:
        >>> from wodmagic import odds
        >>> [each.mean for each in odds("2d6; 1d12")]
        [Fraction(7, 1), Fraction(13, 2)]
    """

    @property
    def ignored(self) -> tuple[str, ...]:
        """What was typed or loaded but not counted in any of them, as a tuple of texts.

        Example:
            >>> from wodmagic import odds
            >>> odds("2d6; 1d12").ignored
            ()
        """
        return tuple(dict.fromkeys(text for result in self for text in getattr(result, "ignored", ())))

    def records(self) -> list[dict[str, Any]]:
        """One plain dict for each roll. For odds and tables, their own records, each with its `phrase`.

        Example:
            >>> from wodmagic import odds
            >>> odds("1d2; 1d4").records()[-1]
            {'phrase': '1d4', 'outcome': 4, 'probability': 0.25}
        """
        rows: list[dict[str, Any]] = []
        for result in self:
            if isinstance(result, Roll):
                rows.append(roll_record(result))
            elif isinstance(result, Odds | Table):
                rows += [{"phrase": result.caption.phrase, **row} for row in result.records()]
        return rows


def roll_record(roll: Roll) -> dict[str, Any]:
    return {
        "phrase": roll.phrase,
        "label": roll.label,
        "outcome": roll.outcome,
        "successes": roll.successes,
        "margin": roll.margin,
        "total": roll.total,
        "faces": spelled_faces(roll.dice),
        "seed": roll.seed,
    }


def spelled_faces(dice: Iterable[Die]) -> str:
    """`3>8` is a reroll, `(2)` a dropped die, `6!` one that exploded, a letter a special die. `vs` parts two sides."""

    def one(die: Die) -> str:
        if die.shows:
            return die.shows.replace(" ", "·")
        text = ">".join(map(str, (*die.was, die.face)))
        if die.exploded:
            text += "!"
        if die.kind in SPECIAL_DICE:
            text += SPECIAL_DICE[die.kind].letter.lower()
        return text if die.kept else f"({text})"

    sides = groupby(dice, lambda die: die.who.startswith("defender"))
    return " vs ".join(" ".join(map(one, side)) for _, side in sides)


class Table(Plottable, Mapping[tuple[int, ...], Odds]):
    """Odds for each combination of a phrase's ranges, keyed by their values in the order typed.

    A combination that cannot be rolled or asked is left out.

    Example:
        >>> from wodmagic import table
        >>> pools = table("1..3 diff 1..2")
        >>> len(pools), pools[3, 1].chance
        (6, Fraction(7, 8))
    """

    def __init__(
        self,
        cells: Mapping[tuple[int, ...], Odds],
        axes: Sequence[tuple[str, Sequence[int]]],
        caption: Caption,
        blanks: Mapping[tuple[int, ...], str],
    ) -> None:
        self._cells = cells
        self.blanks = blanks  # why each combination that has no cell has none
        self.axes = axes
        self.caption = caption

    def __getitem__(self, key: tuple[int, ...] | int) -> Odds:
        numbers = key if isinstance(key, tuple) else (key,)
        if not all(isinstance(number, Hashable) for number in numbers):
            numbers = ()
        if numbers in self.blanks:
            raise UnknownName(f"{key!r} is blank in this table. {self.blanks[numbers]}")
        odds = self._cells.get(numbers)
        if odds is None:
            axes = ", ".join(f"{name} {values[0]}..{values[-1]}" for name, values in self.axes)
            raise UnknownName(f"{key!r} is not in this table. Its keys are ({axes}).")
        return odds

    @property
    def ignored(self) -> tuple[str, ...]:
        """What was typed or loaded but not counted, as a tuple of texts.

        Example:
            >>> from wodmagic import table
            >>> table("1..3 diff 1").ignored
            ()
        """
        return self.caption.ignored

    @property
    def game(self) -> str:
        return next(iter(self._cells.values())).game

    def __iter__(self) -> Iterator[tuple[int, ...]]:
        return iter(self._cells)

    def __len__(self) -> int:
        return len(self._cells)

    def records(self) -> list[dict[str, Any]]:
        """One plain dict for each cell: the ranges' values, the chance or the mean, and each named outcome's chance.

        Example:
            >>> from wodmagic import table
            >>> [(row["pool"], row["chance"]) for row in table("1..3 diff 1").records()]
            [(1, 0.5), (2, 0.75), (3, 0.875)]
        """
        names = [name for name, _ in self.axes]
        outcomes = dict.fromkeys(name for odds in self.values() for name in odds if isinstance(name, str))
        rows = []
        for key, odds in self.items():
            row: dict[str, Any] = dict(zip(names, key, strict=True))
            if odds.chance is not None:
                row["chance"] = float(odds.chance)
            elif not outcomes:
                row["mean"] = float(odds.mean)
            for name in outcomes:
                row[name] = float(odds.get(name, 0))
            rows.append(row)
        return rows
