"""The scene that a party is playing is saved after each move, beside its record or else its autosaved file."""

from __future__ import annotations

import re
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple
from weakref import WeakKeyDictionary

from wodmagic.core.errors import WodmagicError
from wodmagic.party import versions
from wodmagic.party.party import Party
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


def is_scene_copy(path: Path) -> bool:
    return bool(_NAME.fullmatch(path.name)) and path.parent.name.endswith(versions.SUFFIX)


def home_of(party: Party) -> Path | None:
    """The file in whose folder of earlier versions its scenes are saved."""
    return party.record.file.path if party.record.file else party.file.autosaved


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
        if is_scene_copy(path):
            self._paths[play] = path

    def update(self, encounter: Encounter, play: Playthrough) -> str:
        """It returns what went wrong, if anything did."""
        loan = encounter.loan
        file = home_of(loan.party) if loan else None
        if not (loan and file):
            return ""
        stands = play.moment, play.cast.states, play.players, loan.is_kept(play)
        if stands == self._written:
            return ""
        try:
            if play.step is None and loan.is_kept(play) and not loan.party.trouble:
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

    def path_of(self, play: Playthrough) -> Path | None:
        return self._paths.get(play)

    def latest(self, party: Party) -> SceneCopy | None:
        """One that no screen of this kernel has, unless the party has since rested or kept another scene."""
        files = {home_of(party), party.file.latest, party.file.autosaved}
        with suppress(OSError):
            copies = [each for file in files if file for each in copies_of(file)]
            last = max(copies, key=lambda each: each.path.stat().st_mtime, default=None)
            if last is None or last.path in self._paths.values():
                return None
            endings = [each.time for each in party.record.undoable if _moves_on_from(each.details, last.name)]
            if not party.record.has_play() and party.file.latest:
                endings.append(party.file.latest.stat().st_mtime)
            if last.path.stat().st_mtime >= max(endings, default=0):
                return last
        return None


def _moves_on_from(details: Mapping[str, object], scene: str) -> bool:
    """Whether an entry of the party's log is the Keep of another scene, a rest or the like."""
    return details["kept"] != scene if "kept" in details else bool(details.get("ends"))
