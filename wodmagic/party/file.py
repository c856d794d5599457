"""Saving a party. A file is looked at before it is replaced, and autosave never replaces what it has not seen."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import NamedTuple, Protocol

from wodmagic.core.errors import WodmagicError, either
from wodmagic.scenes.scene import Scene
from wodmagic.syntax.files import file_text
from wodmagic.syntax.files.saved import Notes, framed, with_notes
from wodmagic.syntax.tokens import name_key

from . import storage, versions


class Saveable(Protocol):
    scene: Scene
    warn: Callable[[str], None]

    @property
    def text(self) -> str: ...

    def notes(self) -> Notes: ...


class KnownContent(NamedTuple):
    content: str
    written: bool  # by this party, and not only read


class SaveResult(NamedTuple):
    """Where a file held something that this party had not seen, that is now this version."""

    version: int | None = None
    warning: str = ""


class PartyFile:
    def __init__(self, party: Saveable, load: Callable[[Path, Mapping[str, str]], Saveable]) -> None:
        self.party, self._load = party, load
        self.seen: dict[Path, KnownContent] = {}
        self.latest: Path | None = None  # the file that was read or written last
        self.autosaved: Path | None = None
        self.paused = False  # because the file holds what this party has not seen
        self.trouble = ""  # why the file does not hold the party
        self._saved_text = party.text  # as it was typed, read or written last
        self._aside: versions.Version | None = None  # where the party goes while autosave is paused

    def content(self) -> str:
        return framed("party", with_notes(self.party.text, self.party.notes()))

    def was_read(self, file: Path) -> None:
        self._now_holds(file, KnownContent(file_text(str(file)), written=False))

    def _now_holds(self, file: Path, known: KnownContent) -> None:
        """Note that the file has this party, as it stands."""
        self.seen[file] = known
        self.latest = file
        self._saved_text = self.party.text

    def _wrote(self, file: Path) -> bool:
        return file in self.seen and self.seen[file].written

    def is_saved(self) -> bool:
        return self._saved_text == self.party.text

    def status(self) -> str:
        if self.autosaved is None:
            return ""
        return f"{'not saved' if self.trouble else 'autosaved'} to {storage.shown(self.autosaved)}"

    def _is_unseen(self, file: Path) -> bool:
        """Whether the file holds something that this party neither is, nor read or wrote last."""
        if not file.is_file():
            return False
        content = file_text(storage.shown(file))
        if file in self.seen and content == self.seen[file].content:
            return False
        return content != self.content()

    def _check(self, name: storage.FileName, draft: Path) -> None:
        storage.check_reads_back(name, lambda: self._load(draft, {}).text == self.party.text)

    def save(self, path: storage.FileName, overwrite: bool) -> SaveResult:
        name = storage.check_free(path, overwrite)
        file = storage.located(path)
        content = self.content()
        unseen = self._is_unseen(file)
        differs = unseen and not self._holds_the_same(file)
        step = not unseen and self._wrote(file)
        version = versions.replace(name, content, lambda draft: self._check(name, draft), step)
        self._now_holds(file, KnownContent(content, written=True))
        if file == self.autosaved:
            self.paused = False
            self.trouble = ""
            self._aside = None
        if not (differs and version):
            return SaveResult()
        return SaveResult(
            version,
            f'"{name}" held something other than this party. That is kept as version {version}, '
            f"and `%cast restore {version} {name}` brings it back.",
        )

    # Autosave

    def start_autosave(self, name: str) -> None:
        file = storage.located(name)
        if self._is_unseen(file):
            self._check_same_people(name, self._load(Path(name), {}).scene)
        elif not file.is_file():
            self.save(name, overwrite=True)  # a bad name is refused now
        self.autosaved = self.latest = file
        self._aside = None
        self._try_autosave(file)

    def stop_autosave(self) -> None:
        self.autosaved = None
        self.paused = False
        self.trouble = ""

    def _check_same_people(self, name: str, theirs: Scene) -> None:
        ours = {name_key(member.name) for member in self.party.scene.members}
        names = [member.name for member in theirs.members]
        others = [each for each in names if name_key(each) not in ours]
        if others or theirs.game is not self.party.scene.game:
            raise WodmagicError(
                f'"{name}" holds another party, with {either((others or names)[:5], "and")}. '
                f"Choose another file, or go on with that party: `%cast load {name}`."
            )

    def autosave(self) -> None:
        if self.autosaved:
            self._try_autosave(self.autosaved)
            if self.trouble:
                self.party.warn(self.trouble)

    def _try_autosave(self, file: Path) -> None:
        name = storage.shown(file)
        try:
            self.paused = self._is_unseen(file) and not self._holds_the_same(file)
            if self.paused:
                self.trouble = (
                    f'Autosave is paused: "{name}" differs from what this party last read or wrote, and is left alone. '
                    f"To go on from the file, run `%cast load {name}`. "
                    f"To put this party in its place, run `%cast save {name} overwrite`.{self._put_aside(file)}"
                )
            elif not file.is_file() or file_text(name) != self.content():
                self.save(name, overwrite=True)
            else:
                self.seen[file] = KnownContent(self.content(), self._wrote(file))
                self._saved_text = self.party.text
                self.trouble = ""
        except WodmagicError as error:
            self.trouble = f"The last change is not saved. {error}"

    def _holds_the_same(self, file: Path) -> bool:
        """Whether it opens as this party. Its notes, its comments and its spelling may differ."""
        try:
            return self._load(file, {}).text == self.party.text
        except WodmagicError:
            return False

    def _put_aside(self, file: Path) -> str:
        """Meanwhile the party goes to a version of its own, once it has something to lose."""
        if self._aside is None and self.is_saved():
            return ""
        try:
            self._aside = self._aside or versions.unused(file)
        except OSError as error:
            raise WodmagicError(f"No copy can be made beside the file: {error.strerror}.") from None
        with storage.drafted(self._aside.path, self.content(), like=file) as draft:
            self._check(self._aside.path, draft)
        versions.prune(file)
        self._saved_text = self.party.text
        return f" Until then this party is saved as version {self._aside.number}."
