"""The record of what has happened to a cast. Each change is in it once, and every view of a character follows from it.

A change is a function of a state, such as "mark two boxes", and never the state that it left. So it can be undone, or
left out of a view, and all that came after it still counts.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from itertools import count
from operator import attrgetter
from typing import Any

from wodmagic.core.rules.rule import Rule

Alteration = Callable[[Any], Any]  # of one character's state
States = tuple[Any, ...]
tick = count(1).__next__  # one clock for all casts, so that their records can be merged


@dataclass(frozen=True, eq=False)
class Edit:
    """One roll, click or move, as what it does to the characters in these places."""

    alterations: tuple[tuple[int, Alteration], ...]
    text: str = ""
    when: int = field(default_factory=tick)
    via: object = None  # the scene on whose screen the character stood, if it was rolled for there

    def moved(self, places: dict[int, int]) -> Edit:
        """The same change for another cast, which has only some of the characters, and in other places."""
        alterations = tuple((places[place], each) for place, each in self.alterations if place in places)
        return Edit(alterations, self.text, self.when, self.via)


def replayed(states: States, edits: Iterable[Edit]) -> States:
    after = list(states)
    for edit in sorted(edits, key=attrgetter("when")):
        for place, alteration in edit.alterations:
            if place < len(after):  # an undo may have taken a reinforcement away
                after[place] = alteration(after[place])
    return tuple(after)


def replaced(states: States, changes: Iterable[tuple[int, object]]) -> States:
    after = list(states)
    for place, state in changes:
        after[place] = state
    return tuple(after)


def aftermath(rule: Rule, end: object, states: States, side: int, state: object) -> object:
    """What a roll does to one side, in whatever state that is."""
    return rule.aftermath(end, *states[:side], state, *states[side + 1 :])[side]
