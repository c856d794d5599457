"""The end of a session."""

from __future__ import annotations

from typing import NamedTuple

from wodmagic.fights.fight import BODY, Routine
from wodmagic.fights.moves import Change, Look, Moves, Reading, RollDice, Tell, Thrower, chain

from .checks import Conscience, Remorse
from .state import State


class Reckoned(NamedTuple):
    """The event of one character's Remorse check. Without a `check`, it has Stains and cannot make one."""

    who: int
    check: Remorse | None


class SessionEnded(NamedTuple):
    """The event of Willpower coming back."""


def _stains(state: State) -> tuple[int | None, int] | None:
    """Its Humanity, if it is able to test that, and its Stains. None if it has nothing to answer for."""
    if not state.stains or (state.dead and not state.torpor):
        return None
    return None if state.torpor else state.humanity, state.stains


def _after(state: State, check: Remorse, end: Conscience) -> State:
    return check.aftermath(end, state)[0]


class EndSession(Routine):
    """Each who has Stains tests Remorse. Then superficial Willpower damage clears."""

    @chain
    def start(self) -> Moves:
        for who in self.everyone:
            yield self._remorse(who)
        for who in self.everyone:
            yield Change(who, BODY, State.recovered)
        yield Tell(SessionEnded())
        return "done"

    @chain
    def _remorse(self, who: int) -> Moves:
        burden = yield Look(who, Reading(BODY, _stains))
        if burden is None:
            return
        humanity, stains = burden
        check = None if humanity is None else Remorse(humanity=humanity, stains=stains)
        if check:
            end = yield RollDice(check.start(), (Thrower(who, "a Remorse check"),))
            yield Change(who, BODY, _after, (check, end))
        yield Tell(Reckoned(who, check))
