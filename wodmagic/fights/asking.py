"""Where the dice and the choices of one move come from. Those of a live creature are asked for at the table.

A move is the same every time that it is made from the same place. So one that meets a question is given up, and is made
again from its start with the answer.
"""

from __future__ import annotations

from collections import Counter, deque
from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

from wodmagic.core.errors import WodmagicError, in_words
from wodmagic.core.rules.dice import Die, Hand
from wodmagic.core.rules.formula import handfuls
from wodmagic.core.rules.path import Path
from wodmagic.core.rules.steps import Step, Throw
from wodmagic.core.rules.survey import Survey
from wodmagic.core.telling.blocks import plural
from wodmagic.engines.faces import Faces, what_it_shows
from wodmagic.engines.roll import walk

from .moves import Consult, Thrower, place_of

Kind = tuple[int, str]  # of a die: its sides, and any name that its game gives it


class Query(NamedTuple):
    """What play waits for: some dice, or one of the options or none."""

    text: str
    dice: str = ""
    options: tuple[str, ...] = ()
    who: int | None = None  # whom it is for, by their place in the cast


class Reply(NamedTuple):
    """To a query, or with none the press that starts the move. Its `faces` go to the next dice."""

    query: Query | None
    faces: tuple[int, ...] = ()
    option: int = 0  # counted from 1
    rolls: bool = False  # the dice that it has no faces for are rolled here


class Unanswered(Exception):
    def __init__(self, query: Query) -> None:
        super().__init__(query.text)
        self.query = query


class Leave(NamedTuple):
    """What a press has asked wodmagic to do for live creatures, by their places in the cast."""

    rolls: Collection[int] = ()
    decides: Collection[int] = ()


class Hands:
    """All the dice of a move are thrown here, and all its choices made. Places are those of the `seats`."""

    def __init__(
        self,
        source: Faces,
        names: Sequence[str] = (),
        live: Collection[int] = (),
        replies: Sequence[Reply] = (Reply(None),),
        leave: Leave | None = None,
    ) -> None:
        self.source, self.names, self.leave = source, names, leave or Leave()
        self.seats: Sequence[int] = range(len(names))  # the place in the cast of each who takes part
        self.heard: list[Reply] = []  # the replies that still fit the move
        self.from_the_table = self.rolled = self.dropped = 0
        self.strict = False  # whether faces are a mistake in a move that throws no dice
        self.played: Any = None  # the run of a routine that it serves, as far as that has got
        self._live, self._replies = live, deque(replies)
        self._faces: deque[int] = deque()
        self._theirs: int | None = None  # whose dice those faces are, if they were asked for
        self._by: Sequence[Thrower] = ()
        self._thrower: Thrower | None = None
        self._to_come: deque[Kind] = deque()
        self._let: set[str] = set()  # the dice of the present step that are rolled here, by the label of their throw
        self._label = ""
        self._hear(None)

    @property
    def live(self) -> frozenset[int]:
        return frozenset(who for who, place in enumerate(self.seats) if place in self._live)

    def throw(self, step: Step, by: Sequence[Thrower] = ()) -> Path:
        self._by, self._thrower, self._let = by, None, set()
        return walk(step, self, before=self._begin)

    def expect_rerolls(self, who: int | None, dice: Sequence[Die]) -> None:
        """The next faces to be drawn are for these."""
        self._thrower = Thrower(who, f"the reroll of {in_words([str(die.face) for die in dice])}")
        self._to_come = deque((die.sides, die.kind) for die in dice)

    def decide(self, consult: Consult) -> int:
        """The option that is taken, or 0."""
        if self.seats[consult.who] in self.leave.decides:
            return 1  # as the tactic would
        if self._theirs is not None:
            self._drop_faces()
        text = self._worded(consult.text, consult.about)
        return self._hear(Query(text, options=consult.options, who=self.seats[consult.who])).option

    def draw(self, faces: Sequence[int]) -> int:
        owner = self._owner()
        if self._theirs not in (None, owner):
            self._drop_faces()
        if not self._faces and owner in self._live and owner not in self.leave.rolls and self._label not in self._let:
            self._ask_for_dice(len(faces))
        if self._to_come:
            self._to_come.popleft()
        if not self._faces:
            self.rolled += 1
            return self.source.draw(faces)
        face = self._faces.popleft()
        if face not in faces:
            raise WodmagicError(
                f"Face number {len(self.heard[-1].faces) - len(self._faces)} is {face}, but {what_it_shows(faces)}. "
                "Give the faces in the order thrown, without any bonus."
            )
        self.from_the_table += 1
        return face

    def finish(self) -> None:
        if self.strict or not self.untouched():
            self._drop_faces()

    def untouched(self) -> bool:
        """Whether no die has taken any of the faces of the last reply."""
        return not self._replies and len(self._faces) >= len(self.heard[-1].faces) > 0

    def has_used(self, reply: Reply) -> bool:
        return self.heard[-1] is reply and not self.untouched()

    def to_keep(self) -> tuple[Reply, ...]:
        """The replies so far. Faces that no die has taken stay in their box, and come again with the next press."""
        *earlier, last = self.heard
        return *earlier, last._replace(faces=()) if self.untouched() else last

    def note(self) -> str:
        if not self.from_the_table:
            return ""
        said = f"{plural(self.from_the_table, 'face')} from the table"
        if self.rolled:
            said += f", and {self.rolled} more rolled here"
        return f"{said}. {self.dropped} more were not needed." if self.dropped else f"{said}."

    def _hear(self, query: Query | None) -> Reply:
        """The cast may have changed since a reply was given, and then it can be to another question."""
        if not self._replies or self._replies[0].query != query:
            assert query
            self._replies.clear()
            raise Unanswered(query)
        reply = self._replies.popleft()
        self.heard.append(reply)
        if reply.faces:
            self.dropped += len(self._faces)
            self._faces, self._theirs = deque(reply.faces), None
        return reply

    def _drop_faces(self) -> None:
        """Too many in the last reply is a mistake. Earlier ones may have been for dice that a choice has spared."""
        extra, given = len(self._faces), len(self.heard[-1].faces)
        if extra == given > 0 and not self._replies:
            raise WodmagicError("This move throws no dice, so the faces would go to another's roll. Empty their box.")
        if extra and given and not self._replies:
            raise WodmagicError(
                f"Too many faces: {plural(given, 'face')} given, but this roll throws {given - extra:,}. "
                f"Leave out the last {extra:,}."
            )
        self.dropped += extra
        self._faces, self._theirs = deque(), None

    def _begin(self, throw: Throw) -> None:
        fitting = [each for each in self._by if each.dice == throw.who] or [e for e in self._by if e.dice is None]
        self._thrower, self._label = next(iter(fitting), None), throw.who
        self._to_come = deque(_kinds_in(throw) if self._owner() in self._live else ())

    def _owner(self) -> int | None:
        who = self._thrower and self._thrower.who
        return None if who is None or not self._live else self.seats[place_of(who)]

    def _ask_for_dice(self, sides: int) -> None:
        owner, thrower = self._owner(), self._thrower
        assert owner is not None and thrower
        name = self.names[owner]
        text = f"{name}: {self._worded(thrower.what, thrower.about).removeprefix(f'{name} ')}"
        reply = self._hear(Query(text, _dice_in_words(self._to_come or [(sides, "")]), who=owner))
        self._theirs = owner
        if reply.rolls:
            self._let.add(self._label)

    def _worded(self, text: str, about: object) -> str:
        return text if about is None else text.replace("{}", self.names[self.seats[place_of(about)]], 1)


def _kinds_in(throw: Throw) -> list[Kind]:
    """Of its dice in the order thrown, before any explode."""
    dice = throw.dice
    if isinstance(dice, Hand):
        return [(each.sides, each.kind) for each in dice.groups for _ in range(each.number)]
    groups = dice.groups if isinstance(dice, Survey) else handfuls(dice)
    return [(len(each.faces), "") for each in groups for _ in range(each.number)]


def _dice_in_words(kinds: Collection[Kind]) -> str:
    """Such as `1d8, then 2d6`."""
    said = [
        f"{count}d{sides}" + (f" ({kind.title()})" if kind else "") for (sides, kind), count in Counter(kinds).items()
    ]
    return ", then ".join(said)
