"""A party that lasts: its starting sheets, and every change to them that was not undone."""

from __future__ import annotations

import warnings
from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple

from wodmagic.core.characters.game import all_settings
from wodmagic.core.errors import WodmagicError
from wodmagic.core.telling.blocks import Block, Roster, Showable, Title, not_counted
from wodmagic.engines.faces import Stream
from wodmagic.engines.roll import walk
from wodmagic.fights.played import Played
from wodmagic.scenes.cast import Character
from wodmagic.scenes.record import Alteration, Edit
from wodmagic.scenes.story import report_of
from wodmagic.syntax.encounters.cast import Group
from wodmagic.syntax.encounters.encounter import cast_text, read_encounter
from wodmagic.syntax.encounters.sources import Sources
from wodmagic.syntax.files import file_text
from wodmagic.syntax.files.saved import KeptScene, Notes, group_of, kind_of, notes_of
from wodmagic.syntax.tokens import name_key

from . import storage
from .file import PartyFile

_MOST_SCENES, _MOST_CELLS = 12, 100  # that a file remembers
_AGAIN = (
    "The party's file already held what this cell did when it last ran, so that now counts twice. "
    "If it should not, press Undo on the party's screen."
)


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


def warn(message: str) -> None:
    warnings.warn_explicit(message, UserWarning, "wodmagic", 0)  # with no registry, so that it shows every time


class Party(Showable, Mapping[str, Character]):
    """The notebook's party, as a mapping of names to characters. `party = %cast` gets it.

    Rolls that are made for its characters change them, and so does a scene that is kept.

    Example:
        >>> party = ip.run_cell_magic("cast", "", "pc Mara: health 5")
        The party...
        >>> list(party), party["Mara"].health
        (['Mara'], 5)
    """

    def __init__(
        self,
        text: str,
        options: Mapping[str, str],
        first_line: int = 1,
        sources: Sources | None = None,
        title: str = "",
    ) -> None:
        self.scene = read_encounter(text, title, options, first_line, sources, cast_only=True).scene
        if not self.scene.members:
            raise WodmagicError("A party needs a character. Add a line such as `pc Mara: dexterity 3, stamina 2`.")
        self.cast = self.scene.new_cast()
        self.keepings: list[Keeping] = []
        self.held: dict[str, KeptScene] = {}  # by key, the scenes that its starting sheets hold already
        self.fights_saved: dict[str, int] = {}  # when each was, by the checksum of its file
        self.warn: Callable[[str], None] = warn
        self.witness: Callable[[str], None] = lambda text: None  # told of each change that is no roll
        self.cast.sources.append(self.kept_edits)
        self.cell: Callable[[], str] = str  # gives a checksum of the notebook's running cell, if there is one
        self.held_cells: list[str] = []  # those whose changes its starting sheets hold already
        self._cells: dict[int, str] = {}  # by when each made an edit
        self.file = PartyFile(self, load_party)
        self.cast.listeners += [self._note_the_cell, self.file.autosave]

    def __getitem__(self, name: str) -> Character:
        return self.cast[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self.cast)

    def __len__(self) -> int:
        return len(self.cast)

    def groups(self) -> dict[str, Group]:
        return {name_key(name): group_of(each.member, each.state) for name, each in self.items()}

    @property
    def text(self) -> str:
        """Its cast lines as it now stands, ready for a `%%cast` cell.

        Example:
            >>> party = ip.run_cell_magic("cast", "", "pc Mara: health 5")
            The party...
            >>> party.text.splitlines()[-1]
            'pc Mara: health 5'
        """
        game, *lines = cast_text(self.scene.game, list(self.groups().values())).split("\n")
        options = [
            f"{name} {value}"
            for name, value in self.scene.options.items()
            if name in self.scene.game.settings and value != all_settings()[name].default
        ]
        return "\n".join([game, *options, *lines])

    @property
    def ignored(self) -> tuple[str, ...]:
        """What was typed or loaded, and is not counted.

        Example:
            >>> party = ip.run_cell_magic("cast", "", "pc Mara: health 5, larcney 2")
            The party...
            >>> party.ignored
            ('Mara: larcney 2',)
        """
        return tuple(each.text for each in self.scene.unused)

    def save(self, path: storage.FileName, *, overwrite: bool = False) -> None:
        """Write it to a file that `%cast load` reads.

        Args:
            path: The file's name.
            overwrite: Whether a file that exists may be replaced. What it held is kept as an earlier version.

        Example:
            >>> party = ip.run_cell_magic("cast", "", "pc Mara: health 5")
            The party...
            >>> party.save("coterie.txt")
            >>> list(ip.run_line_magic("cast", "load coterie.txt"))
            The party...
            ['Mara']
        """
        if warning := self.file.save(path, overwrite).warning:
            self.warn(warning)

    # Its record

    def kept(self) -> dict[str, Keeping]:
        """By the scene's key."""
        return {each.scene.key: each for each in self.keepings}

    def kept_edits(self, without: str = "") -> list[Edit]:
        return [edit for key, each in self.kept().items() if key != without for edit in each.edits]

    def kept_scenes(self) -> list[KeptScene]:
        """The newest that it holds, oldest first."""
        scenes = self.held | {key: each.scene for key, each in self.kept().items()}
        return list(scenes.values())[-_MOST_SCENES:]

    def stamp_of(self, key: str) -> str:
        """How far its starting sheets hold that scene, or "" if they hold none of it."""
        return self.held[key].stamp if key in self.held else ""

    def _note_the_cell(self) -> None:
        """Run All, in a notebook that loads the file that it saves, makes its rolls a second time."""
        if not self.cast.edits or self.cast.edits[-1].when in self._cells:
            return
        cell = self.cell()
        if cell in self.held_cells and cell not in self._cells.values():
            self.warn(_AGAIN)
        self._cells[self.cast.edits[-1].when] = cell

    def notes(self) -> Notes:
        since = [self._cells.get(edit.when, "") for edit in self.cast.edits]
        cells = [cell for cell in dict.fromkeys([*self.held_cells, *since]) if cell]
        return Notes(self.scene.title, self.kept_scenes(), cells[-_MOST_CELLS:])

    def changes(self) -> list[Edit | Keeping]:
        """What Undo can take back, the latest last."""
        changes: list[Edit | Keeping] = [*self.cast.edits, *self.keepings]
        return sorted(changes, key=lambda change: change.when)

    def change(self, place: int, alteration: Alteration, text: str) -> None:
        self.witness(text)
        self.cast.add(Edit(((place, alteration),), text))

    def rest(self, name: str, seed: int) -> None:
        routine = self.scene.game.interludes[name](self.cast.members)
        faces = Stream(seed)
        played = Played(routine, self.cast.states, None, lambda step: walk(step, faces))
        played.run(routine.start())
        text = ". ".join(report_of(self.scene, played, told).text for told in played.told) or name.capitalize()
        self.witness(text)
        self.cast.add(Edit(tuple(played.alterations().items()), text))

    def keep(self, keeping: Keeping) -> None:
        self.witness(keeping.text)
        self.keepings.append(keeping)
        self.cast.refresh()

    def undo(self) -> None:
        """Take back the last change, whether that was a roll, a click, a rest or a Keep.

        Example:
            >>> party = ip.run_cell_magic("cast", "", "pc Mara: health 5")
            The party...
            >>> blow = ip.run_line_magic("roll", "Mara takes 2 aggravated")
            Mara takes 2 aggravated...
            >>> party["Mara"].health
            3
            >>> party.undo()
            >>> party["Mara"].health
            5
        """
        changes = self.changes()
        if not changes:
            return
        self.witness(f"Undone: {changes[-1].text}")
        if isinstance(changes[-1], Keeping):
            self.keepings.pop()
        else:
            self.cast.edits.pop()
        self.cast.refresh()

    def blocks(self) -> list[Block]:
        trackers = Roster([each.member.tracker(each.state) for each in self.values()])
        title = Title(self.scene.title or "The party", self.file.status())
        return [title, trackers, *self.cast.shared_meters(), *not_counted(self.scene.unused)]


def load_party(name: storage.FileName, options: Mapping[str, str]) -> Party:
    name = storage.name_of(name)
    text = file_text(name).lstrip("\ufeff")
    if kind_of(name, text) == "fight":
        raise WodmagicError(f'"{name}" is a saved fight. Open it with `%encounter load {name}`.')
    notes = notes_of(text)
    try:
        party = Party(text, options, title=notes.title)
    except WodmagicError as error:
        raise WodmagicError(
            f'"{name}" cannot be read as a party, and is left alone. '
            f'For another kind of file, write `pc load "{name}"` in a `%%cast` cell.',
            details=[error],
        ) from None
    party.held = {each.key: each for each in notes.scenes}
    party.held_cells = list(notes.cells)
    party.file.was_read(storage.located(name))
    return party
