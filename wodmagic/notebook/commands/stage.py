"""The scenes of a notebook: which is on screen, which was played last, and which was left unfinished."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from wodmagic.api.encounters import Encounter
from wodmagic.api.scene_copies import SceneCopies
from wodmagic.core.telling.blocks import Block, Copy, Line
from wodmagic.party import storage
from wodmagic.party.party import Party
from wodmagic.scenes.play import Playthrough


class Staged(NamedTuple):
    encounter: Encounter
    play: Playthrough


class Stage:
    def __init__(self, tell_screens: Callable[[], None]) -> None:
        """`tell_screens` has the party's screens drawn again."""
        self._tell_screens = tell_screens
        self.on_screen: Staged | None = None  # the scene that was played last, or else run last
        self.last_played: Staged | None = None
        self.copies = SceneCopies()

    def unkept(self, party: Party | None) -> list[str]:
        """What the party lacks of the scene that was played last."""
        if not self.last_played:
            return []
        encounter, play = self.last_played
        loan = encounter.loan
        if not (loan and loan.party is party and loan.is_pending(play) and not loan.is_kept(play)):
            return []
        return [f"What happened in “{loan.name}” is not in the party until you press Keep on its screen."]

    def played(self, staged: Staged, by_hand: bool) -> str:
        """It returns any trouble in saving the scene beside the party."""
        if by_hand and (staged.play.edits() or staged.play.moments() or staged == self.last_played):
            self.last_played = self.on_screen = staged
        if staged != self.last_played:
            return ""
        if by_hand and staged.encounter.loan:
            self._tell_screens()
        return self.copies.update(*staged)

    def staged(self, staged: Staged, in_place_of: Encounter | None) -> None:
        """A scene has come on screen. One that is being played on another screen stays the one to save."""
        if self.last_played and self.last_played.encounter is in_place_of:
            self.last_played = None
        self.on_screen = self.last_played or staged

    def unfinished(self, party: Party) -> list[Block]:
        found = self.copies.latest(party)
        if found is None:
            return []
        return [Line(f"“{found.name}” was being played. To go on with it, run:"), line_to_resume(found.path)]


def line_to_resume(file: Path) -> Copy:
    return Copy(f'%encounter load "{storage.shown(file)}"')
