"""Which party is the notebook's, and which saved play it goes on from."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from wodmagic.core.errors import WodmagicError, in_words
from wodmagic.core.telling.blocks import Copy, Line, mistake
from wodmagic.party import storage
from wodmagic.party.file import read_party_file
from wodmagic.party.party import Party
from wodmagic.party.record import CELL, Record
from wodmagic.party.sheets import sheets_of
from wodmagic.party.shelf import Shelf
from wodmagic.scenes.scene import Scene
from wodmagic.syntax.encounters.sources import Sources
from wodmagic.syntax.files.saved import Notes

from ..widgets.hosts import running_request
from .file_names import file_alone
from .notices import Notice, saying
from .stage import Stage


class Chronicle:
    def __init__(self, magics: Any, prepare: Callable[[Party], None]) -> None:
        """`prepare` is told of each party that becomes the notebook's."""
        self.magics, self.prepare = magics, prepare
        self.shelf = Shelf(storage.located(magics.shell.starting_dir))
        self.party: Party | None = None
        self.previous: Party | None = None
        self.records: list[Record] = []  # of each party that has been the notebook's
        self.watchers: list[Callable[[], None]] = []  # told when the party or its saving changes
        self.stage = Stage(self.tell_watchers)
        self._remembered: dict[Record, Party] = {}
        self._in_place_of: Party | None = None  # the one whose file the present party was loaded from

    def present(self) -> Party:
        if self.party is None:
            raise WodmagicError("There is no party yet. Set one in a `%%cast` cell, or with `%cast load FILE`.")
        return self.party

    def sources(self, variables: Mapping[str, str]) -> Sources:
        return Sources(variables, self.party.groups() if self.party else {})

    def unkept(self) -> list[str]:
        return self.stage.unkept(self.party)

    def successor(self, party: Party) -> Party | None:
        return self.party if party is self._in_place_of else None

    def tell_watchers(self) -> None:
        for watcher in list(self.watchers):
            watcher()

    def _remembers(self) -> bool:
        """Only a person's notebook reads and writes the saved play."""
        request = running_request()
        if request is None:  # a click, a terminal or a script
            return bool(self.party and self.party.record.file)
        return request.from_a_person and self.magics.remember

    def is_anothers(self, file: Path) -> bool:
        """Whether a run that starts from its cells, or a separate copy, must leave this file alone."""
        own = self.party.record if self.party else None
        if self._remembers() and not (own and own.is_a_copy):
            return False
        return file.is_file() and self.shelf.of_file(file) not in (None, own)

    # Which party

    def set_typed(self, typed: Scene, loads_files: bool) -> Notice:
        """`loads_files` is whether the cell loads any sheet from a file."""
        if not self._remembers():
            return self._set(Party(typed))
        request, sheets = running_request(), sheets_of(typed)
        key = f"{CELL} {request.cell}" if request and request.lasting else CELL
        record = self.shelf.of_cell(sheets, key)
        alike = None if record else next(iter(self.shelf.with_any_of_these_people(sheets, key)), None)
        is_retitled = alike is not None and alike.knows_cell(key)
        party = self._go_on(typed, record or self.shelf.new_record(_name_for(typed), alike if is_retitled else None))
        said = party.read_cell(key, loads_files)
        notice = self._set(party, changed=said)
        if alike and not is_retitled:
            return _with_offer_of(alike, party, notice)
        return notice

    def load(self, words: str) -> Notice:
        name = file_alone(words)
        found, file = read_party_file(name, self.magics.options()), storage.located(name)
        record = self._record_of(file, found.scene) if self._remembers() else None
        party = self._go_on(found.scene, record, found.notes) if record else Party(found.scene, notes=found.notes)
        party.file.scenes_as_loaded = list(found.notes.scenes)
        notice = self._set(party, file, changed=party.file.take_in(file, found))
        if party.lines() == sheets_of(found.scene).lines:
            return notice
        said = f"The party has played on since {name} was saved, and goes on from there."
        return Notice([Line(f"{said} `%cast reset` goes back to the file.", "quiet"), *notice.blocks])

    def _record_of(self, file: Path, scene: Scene) -> Record:
        record = self.shelf.of_file(file)
        last = record.sources.get(record.key_of(file)) if record else None
        if record and last and last.is_same_party(sheets_of(scene)):
            return record
        return self.shelf.new_record(scene.title or file.stem)

    def _go_on(self, typed: Scene, record: Record, notes: Notes | None = None) -> Party:
        """The party of this record, for which the passing over starts again."""
        if record not in self._remembered:
            self._remembered[record] = Party(typed, record, notes)
        party = self._remembered[record]
        party.start_again(typed)
        return party

    def _set(self, party: Party, file: Path | None = None, changed: str = "") -> Notice:
        """A party from the very `file` that the last one was saved to takes its place, autosave included."""
        old, self.party = self.party, party
        party.cast.retired = False
        party.file.is_anothers = self.is_anothers
        if party.record not in self.records:
            self.records.append(party.record)
        self.prepare(party)
        lines = [f"{changed}. All other play is kept."] if changed else []
        if old and old is not party:
            self._in_place_of = old if file and file in (old.file.autosaved, old.file.latest) else None
            lines += self._retire(old, party, file)
        self.tell_watchers()
        troubles = [mistake(each) for each in (*self.shelf.troubles, party.trouble) if each]
        return Notice([*saying(*lines).blocks, *troubles, *self.stage.unfinished(party)])

    def _retire(self, old: Party, party: Party, file: Path | None) -> list[str]:
        """Put the last party aside, and say what that means for its changes and its autosave."""
        self.previous = old
        old.cast.retired = True
        lines = []
        if not old.file.is_saved():
            lines.append("The party before this one had changes that are in no file. `%cast previous` brings it back.")
        autosaved = old.file.autosaved
        old.file.stop_autosave()
        if autosaved and autosaved == file:
            party.file.start_autosave(storage.shown(autosaved))
        elif autosaved and not set(old) <= set(party):
            lines.append("Autosave is off. `%cast autosave FILE` turns it on for this party, with a file of its own.")
        elif autosaved:
            name = storage.shown(autosaved)
            lines.append(f"Autosave is off for this party. `%cast autosave {name}` turns it on again.")
        old.cast.become(old.cast.states)
        return lines

    def go_back(self, words: str) -> Notice:
        if self.previous is None or words.strip():
            raise WodmagicError("`%cast previous` stands alone, and needs another party that was set before this one.")
        return self._set(self.previous)

    def reset(self, words: str) -> Notice:
        if words.strip():
            raise WodmagicError("`%cast reset` stands alone. It puts everyone back as typed, and can be undone.")
        party = self.present()
        party.passing.once("reset", party.start_afresh)
        return Notice([])

    def separate_copy(self) -> Notice:
        """A file with a record of its own, so that any notebook on any host can name it."""
        party = self.present()
        name = f"{_name_for(party.scene)} copy"
        file = self.shelf.free_path(name, ".txt")
        copy = Party(party.typed, self.shelf.separate_copy(party.record, name))
        copy.file.save(file, overwrite=False)
        said = "The copy is made. To play on it, and leave this play as it is, put this in place of the party's cell:"
        return Notice([Line(said), Copy(f'%cast load "{storage.shown(file)}"')])


def _name_for(party: Scene) -> str:
    return party.title or in_words([member.name for member in party.members[:3]])


def _with_offer_of(alike: Record, party: Party, notice: Notice) -> Notice:
    """A new party has the same people as another, whose play it may have been meant to go on from."""
    cell = alike.last_cell()
    if cell is None or not alike.has_play():
        return notice
    title = f"“{cell.title}”" if cell.title else "a party with no title"

    def take_over() -> Notice:
        party.take_over(alike, f"Took over the play of {title}")
        return saying(f"This party now stands as {title} did. Undo on its screen takes that back.")

    said = f"This is a new party. Some of the same people have played in {title}, and that play is kept."
    return Notice([Line(said, "quiet"), *notice.blocks], {"Go on from that play": take_over})
