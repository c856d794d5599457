"""While a party is autosaved, so is the scene that it is playing, among the earlier versions of the party's file."""

from __future__ import annotations

import re
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple
from weakref import WeakKeyDictionary

from wodmagic.core.errors import WodmagicError
from wodmagic.party import versions
from wodmagic.scenes.play import Playthrough

from .encounters import Encounter
from .fight_files import read_fight, save_fight

MOST_SCENES = 5
_NAME = re.compile(r"scene-([0-9]{1,9})\.txt")


class SceneCopy(NamedTuple):
    path: Path
    name: str


def _numbered(file: Path) -> dict[int, Path]:
    names = ((_NAME.fullmatch(each.name), each) for each in versions.folder_of(file).glob("*"))
    return dict(sorted((int(found[1]), path) for found, path in names if found))


def copies_of(file: Path) -> list[SceneCopy]:
    """The oldest first."""
    copies = []
    for path in _numbered(file).values():
        with suppress(WodmagicError):
            copies.append(SceneCopy(path, str(read_fight(path).stands.get("name"))))
    return copies


class SceneCopies:
    """Each run of a scene has a file of its own, so running its cell again writes over nothing."""

    def __init__(self) -> None:
        self._paths: WeakKeyDictionary[Playthrough, Path] = WeakKeyDictionary()
        self._written: object = None

    def resumed(self, play: Playthrough, path: Path) -> None:
        if _NAME.fullmatch(path.name) and path.parent.name.endswith(versions.SUFFIX):
            self._paths[play] = path

    def update(self, encounter: Encounter, play: Playthrough) -> str:
        """It returns what went wrong, if anything did."""
        loan = encounter.loan
        file = loan.party.file.autosaved if loan else None
        if not (loan and file):
            return ""
        stands = play.moment, play.cast.states, play.players, loan.is_kept(play)
        if stands == self._written:
            return ""
        try:
            if play.step is None and loan.is_kept(play) and not loan.party.file.trouble:
                if play in self._paths:
                    self._paths.pop(play).unlink(missing_ok=True)  # the party's file has all that matters of it
            elif play.edits() or play.moments():
                save_fight(encounter, play, self._path(play, file), like=file)
        except (WodmagicError, OSError) as error:
            return f"This scene is not autosaved. {getattr(error, 'strerror', None) or error}"
        self._written = stands
        return ""

    def _path(self, play: Playthrough, file: Path) -> Path:
        if play not in self._paths:
            folder = versions.folder_of(file)
            numbered = _numbered(file)
            folder.mkdir(exist_ok=True)
            self._paths[play] = folder / f"scene-{max(numbered, default=0) + 1}.txt"
            for old in list(numbered.values())[: 1 - MOST_SCENES]:
                old.unlink(missing_ok=True)
        return self._paths[play]

    def latest(self, file: Path) -> SceneCopy | None:
        """One that no screen of this kernel has, and that was played no earlier than the party's last change."""
        with suppress(OSError):
            copies = copies_of(file)
            if not copies or copies[-1].path in self._paths.values():
                return None
            if copies[-1].path.stat().st_mtime >= file.stat().st_mtime:
                return copies[-1]
        return None
