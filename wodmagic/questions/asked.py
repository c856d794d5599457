"""A whole question as data, and one throw as the question sees it."""

from __future__ import annotations

from dataclasses import dataclass
from math import inf
from typing import Any, NamedTuple

from wodmagic.core.rules.fields import ClauseNumber, as_typed
from wodmagic.core.rules.steps import outcome_of

from .conditions import ALWAYS, Condition, Holding, Numbers, Pattern, Rival, between

YES, NO = "success", "failure"
NEITHER, SET_ASIDE = " neither", " set aside"  # verdicts on a throw that is made again; no band has such a name
AT_LEAST_ONCE = between(1, inf)


@dataclass(frozen=True)
class Asked:
    """Each throw gets the name of the first band that it fits. With no bands it keeps its own outcome."""

    bands: tuple[tuple[str, Condition], ...] = ()
    given: Condition = ALWAYS
    kind: str = ""  # event, tries, until, before or bands
    tries: int = 1
    words: tuple[str | ClauseNumber, ...] = ()  # as typed
    times: Numbers = AT_LEAST_ONCE  # of the tries, that must be a yes
    running: bool = False  # those must follow one another

    @property
    def event(self) -> Condition:
        return dict(self.bands)[YES]

    @property
    def needed(self) -> int:
        """The yeses that end a wait, or that make a run."""
        return int(self.times.spans[0][0])

    def __str__(self) -> str:
        return as_typed(self.words)


class Seen(NamedTuple):
    """One throw, as its tests see it."""

    end: Any
    counts: tuple[int, ...] = ()  # of the counted measures that are asked about
    patterns: frozenset[Pattern | Holding] = frozenset()  # those that it shows
    compared: tuple[tuple[Pattern | Rival, int], ...] = ()  # the faces and the other dice that it compares

    @property
    def outcome(self) -> Any:
        return outcome_of(self.end)


class Answer(NamedTuple):
    outcome: Any
    measures: tuple[tuple[str, int | None], ...] = ()

    def __getattr__(self, name: str) -> int | None:
        if name not in dict(self.measures):
            raise AttributeError(name)
        return dict(self.measures)[name]
