"""The scenes that a party has kept, so that each counts once."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from wodmagic.scenes.record import Edit
from wodmagic.syntax.files.saved import KeptScene

_MOST_SCENES = 12  # that it remembers


class Keeping(NamedTuple):
    """One press of Keep. A later one for the same scene takes its place."""

    scene: KeptScene
    moves: tuple[Edit, ...]  # as the scene has them
    edits: tuple[Edit, ...]  # those for the party, and last the end of all that lasts only for a fight

    @property
    def when(self) -> int:
        return self.edits[-1].when

    @property
    def text(self) -> str:
        return self.edits[-1].text


class Kept:
    def __init__(self, held: Iterable[Iterable[str]]) -> None:
        self.keepings: list[Keeping] = []  # since its cast began
        self.hold_only(held)

    def hold_only(self, scenes: Iterable[Iterable[str]]) -> None:
        """The sheets that its cast began with hold these scenes already."""
        self._held = {each.key: each for each in (KeptScene(*each) for each in scenes)}

    def hold_too(self, scenes: Iterable[KeptScene]) -> None:
        self._held = {each.key: each for each in scenes} | self._held

    def by_key(self) -> dict[str, Keeping]:
        return {each.scene.key: each for each in self.keepings}

    def edits(self, without: str = "") -> list[Edit]:
        return [edit for key, each in self.by_key().items() if key != without for edit in each.edits]

    def scenes(self) -> list[KeptScene]:
        """The newest that it holds, oldest first."""
        scenes = self._held | {key: each.scene for key, each in self.by_key().items()}
        return list(scenes.values())[-_MOST_SCENES:]

    def stamp_of(self, key: str) -> str:
        """How far the starting sheets hold that scene, or "" if they hold none of it."""
        return self._held[key].stamp if key in self._held else ""
