"""The notebook's party, the scenes that have taken it, and their files."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import NamedTuple

from wodmagic.api.encounters import Encounter
from wodmagic.api.fight_files import load_fight, read_fight, save_fight
from wodmagic.api.scene_copies import SceneCopies
from wodmagic.core.errors import WodmagicError
from wodmagic.core.telling.blocks import Block, Copy, Line, mistake, plural
from wodmagic.party import storage, versions
from wodmagic.party.party import Party, load_party
from wodmagic.scenes.play import Playthrough
from wodmagic.syntax.encounters.sources import Sources
from wodmagic.syntax.files import file_text
from wodmagic.syntax.files.saved import kind_of

from .file_names import file_and_overwrite
from .history import history_blocks, only_file_with_history


class Notice(NamedTuple):
    """What a command says, and what it offers to do next, by the buttons' labels."""

    blocks: list[Block]
    offers: Mapping[str, Callable[[], Notice]] = {}


class Staged(NamedTuple):
    encounter: Encounter
    play: Playthrough


def _said(*lines: str) -> Notice:
    return Notice([Line(line) for line in lines if line])


class Chronicle:
    def __init__(self, options: Callable[[], Mapping[str, str]], prepare: Callable[[Party], None]) -> None:
        """`prepare` is told of each party that becomes the notebook's."""
        self.options, self.prepare = options, prepare
        self.party: Party | None = None
        self.previous: Party | None = None
        self.watchers: list[Callable[[], None]] = []  # told when the party or its saving changes
        self.last_run: Staged | None = None
        self.last_played: Staged | None = None
        self.copies = SceneCopies()
        self._in_place_of: Party | None = None  # the one whose file the present party was loaded from
        self._fight_file: Path | None = None

    def present(self) -> Party:
        if self.party is None:
            raise WodmagicError("There is no party yet. Set one in a `%%cast` cell, or with `%cast load FILE`.")
        return self.party

    def sources(self, variables: Mapping[str, str]) -> Sources:
        return Sources(variables, self.party.groups() if self.party else {})

    def successor(self, party: Party) -> Party | None:
        return self.party if party is self._in_place_of else None

    def _tell_watchers(self) -> None:
        for watcher in list(self.watchers):
            watcher()

    # The party

    def set(self, party: Party, file: Path | None = None) -> Notice:
        """A party from the very `file` that the last one was saved to takes its place, autosave included."""
        old = self.party
        self.party = party
        party.cast.retired = False
        self._in_place_of = old if old and file and file in (old.file.autosaved, old.file.latest) else None
        lines = self._retire(old, party, file) if old else []
        self.prepare(party)
        self._tell_watchers()
        return _said(*lines)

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
            party.file.start_autosave(str(autosaved))
        elif autosaved and not set(old) <= set(party):
            lines.append("Autosave is off. `%cast autosave FILE` turns it on for this party, with a file of its own.")
        elif autosaved:
            name = storage.shown(autosaved)
            lines.append(f"Autosave is off for this party. `%cast autosave {name}` turns it on again.")
        old.cast.become(old.cast.states)
        return lines

    def go_back(self, words: str) -> Notice:
        if self.previous is None or words.strip():
            raise WodmagicError("`%cast previous` stands alone, and needs a party that was set before the present one.")
        return self.set(self.previous)

    def load(self, words: str) -> Notice:
        return self._load(_file_alone(words))

    def _load(self, name: str) -> Notice:
        said = self.set(load_party(name, self.options()), storage.located(name))
        return Notice([*said.blocks, *self._unfinished_scene(storage.located(name))])

    def save(self, words: str) -> Notice:
        party = self.present()
        name, overwrite = file_and_overwrite(words)
        file = storage.located(name)
        saved = party.file.save(name, overwrite)
        self._tell_watchers()
        said = _said(f"Saved {plural(len(party), 'character')} to {name}.", *self.unkept(), saved.warning)
        if number := saved.version:
            return said._replace(offers={f"Bring back version {number}": lambda: self._restore(file, number)})
        return said

    def autosave(self, words: str) -> Notice:
        party = self.present()
        if words.strip().lower() == "off":
            party.file.stop_autosave()
            self._tell_watchers()
            return _said("Autosave is off.")
        name = _file_alone(words)
        party.file.start_autosave(name)
        self._tell_watchers()
        if party.file.paused:
            offers = {
                "Load the file": lambda: self.load_autosaved(party),
                "Replace it": lambda: self.replace_autosaved(party),
            }
            return Notice([mistake(party.file.trouble)], offers)
        if party.file.trouble:
            return Notice([mistake(party.file.trouble)])
        return Notice(
            [Line(f"The party is saved to {name} after each change."), *self._unfinished_scene(storage.located(name))]
        )

    def _paused_file(self, party: Party) -> str:
        if not (party is self.party and party.file.autosaved and party.file.paused):
            raise WodmagicError("That was settled already. Run `%cast` to see the party as it now stands.")
        return storage.shown(party.file.autosaved)

    def load_autosaved(self, party: Party) -> Notice:
        name = self._paused_file(party)
        said = self._load(name)
        return Notice([Line(f"The party is now as {name} has it, and is saved there after each change."), *said.blocks])

    def replace_autosaved(self, party: Party) -> Notice:
        return self.save(f'"{self._paused_file(party)}" overwrite')

    # Earlier versions

    def _file_of(self, words: str, fight: bool) -> Path:
        if words.strip():
            return storage.located(_file_alone(words))
        of_party = None
        if self.party and not fight:
            of_party = self.party.file.autosaved or self.party.file.latest
        return of_party or self._fight_file or only_file_with_history()

    def history(self, words: str, fight: bool = False) -> Notice:
        return Notice(history_blocks(self._file_of(words, fight)))

    def restore(self, words: str, fight: bool = False) -> Notice:
        number, _, rest = words.strip().partition(" ")
        if not (number.isascii() and number.isdigit() and len(number) < 10):
            raise WodmagicError("Give the version's number, as in `%cast restore 3`. `%cast history` lists them.")
        return self._restore(self._file_of(rest, fight), int(number))

    def _restore(self, file: Path, number: int) -> Notice:
        name = storage.shown(file)
        source = versions.version(file, number).path
        text = file_text(str(source))
        fight = kind_of(str(source), text) == "fight"
        if fight:
            read_fight(source)
        else:
            load_party(source, self.options())
        displaced = versions.replace(name, text)
        said = f"{name} is version {number} again."
        if displaced:
            said += f" What it held is version {displaced}."
        if fight:
            return _said(f"{said} `%encounter load {name}` goes on from there.")
        return Notice([Line(f"{said} The party is now as the file has it."), *self._load(name).blocks])

    # Scenes

    def unkept(self) -> list[str]:
        """What the party lacks of the scene that was played last."""
        if not self.last_played:
            return []
        encounter, play = self.last_played
        loan = encounter.loan
        if not (loan and loan.party is self.party and loan.is_pending(play) and not loan.is_kept(play)):
            return []
        return [f"What happened in “{loan.name}” is not in the party until you press Keep on its screen."]

    def played(self, staged: Staged, by_hand: bool) -> str:
        """It returns any trouble in saving the scene beside the party."""
        if by_hand and (staged.play.edits() or staged.play.moments() or staged == self.last_played):
            self.last_played = staged
        if staged != self.last_played:
            return ""
        if by_hand and staged.encounter.loan:
            self._tell_watchers()
        return self.copies.update(*staged)

    def _unfinished_scene(self, file: Path) -> list[Block]:
        if found := self.copies.latest(file):
            line = f'%encounter load "{storage.shown(found.path)}"'
            return [
                Line(f"“{found.name}” was being played when this party was last saved. To go on with it, run:"),
                Copy(line),
            ]
        return []

    def save_fight(self, words: str) -> Notice:
        staged = self.last_played or self.last_run
        if staged is None:
            raise WodmagicError("There is no encounter to save. Run an `%%encounter` cell first.")
        name, overwrite = file_and_overwrite(words)
        version = save_fight(*staged, storage.check_free(name, overwrite))
        self._fight_file = storage.located(name)
        title = staged.encounter.scene.title or "the encounter"
        lines = [f"Saved {title} to {name}. `%encounter load {name}` goes on from here."]
        if not (staged.play.edits() or staged.play.moments()):
            lines.append("Nothing has been played on its screen yet.")
        if version:
            lines.append(f"What the file held is kept as version {version}: `%encounter restore {version} {name}`.")
        return _said(*lines)

    def load_fight(self, words: str) -> Staged:
        name = _file_alone(words)
        self.last_played = Staged(*load_fight(name, self.party))
        self._fight_file = storage.located(name)
        self.copies.resumed(self.last_played.play, self._fight_file)
        return self.last_played


def _file_alone(words: str) -> str:
    file, overwrite = file_and_overwrite(words)
    if overwrite:
        raise WodmagicError("`overwrite` goes only with `save`. Leave it out.")
    return file
