"""The commands that write the files of parties and fights, and bring back their earlier versions."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path

from wodmagic.api.fight_files import load_fight, read_fight, save_fight
from wodmagic.api.scene_copies import is_scene_copy
from wodmagic.core.errors import WodmagicError
from wodmagic.core.telling.blocks import Line, mistake, plural
from wodmagic.party import storage, versions
from wodmagic.party.file import SaveResult, left_alone, read_party_file
from wodmagic.party.record import NOTE
from wodmagic.syntax.files import file_text
from wodmagic.syntax.files.saved import kind_of

from .chronicle import Chronicle
from .file_names import file_alone, file_and_overwrite
from .history import history_blocks, how_far, only_file_with_history
from .notices import Notice, saying
from .stage import Staged


class Saving:
    def __init__(self, chronicle: Chronicle) -> None:
        self.chronicle, self.stage = chronicle, chronicle.stage
        self._fight_file: Path | None = None  # that was written or read last

    def save(self, words: str) -> Notice:
        party = self.chronicle.present()
        name, overwrite = file_and_overwrite(words)
        saved = party.file.save_once(name, overwrite)
        if saved is None:
            return Notice([])
        return self._saved(saved, name, f"Saved {plural(len(party), 'character')} to {name}.", *self.chronicle.unkept())

    def autosave(self, words: str) -> Notice:
        party = self.chronicle.present()
        if words.strip().lower() == "off":
            party.file.stop_autosave()
            self.chronicle.tell_watchers()
            return saying("Autosave is off.")
        name = file_alone(words)
        known = self.stage.unfinished(party)
        saved = party.file.start_autosave(name)
        notice = self._saved(saved, name, f"The party is saved to {name} after each change.")
        if party.file.trouble:
            return Notice([mistake(party.file.trouble)])
        unfinished = self.stage.unfinished(party)
        return notice if unfinished == known else notice._replace(blocks=[*notice.blocks, *unfinished])

    def _saved(self, saved: SaveResult, name: str, *lines: str) -> Notice:
        self.chronicle.tell_watchers()
        if not saved.written:
            return saying(saved.warning)
        file, said = storage.located(name), saying(*lines, saved.warning)
        if number := saved.version:
            return said._replace(offers={f"Bring back version {number}": lambda: self._restore(file, number)})
        return said

    def write_once(self, command: str, name: str, write: Callable[[], Notice]) -> Notice | None:
        """Write a file that is not the party's own, unless Run All has come to that again, or it must be left alone."""
        file, party = storage.located(name), self.chronicle.party
        if self.chronicle.is_anothers(file):
            return saying(left_alone(name))
        if party is None:
            return write()
        asked, earlier = party.passing.look_up(command)
        if earlier and file.is_file():
            party.passing.tell(earlier)
            return None
        notice = party.passing.carry_out(asked, write)
        party.note(f"Wrote {storage.shown(file)}", NOTE, file=party.record.key_of(file))
        return notice

    # Earlier versions

    def _file_of(self, words: str, fight: bool) -> Path:
        if words.strip():
            return storage.located(file_alone(words))
        of_party = None
        if self.chronicle.party and not fight:
            of_party = self.chronicle.party.file.autosaved or self.chronicle.party.file.latest
        return of_party or self._fight_file or only_file_with_history()

    def history(self, words: str, fight: bool = False) -> Notice:
        return Notice(history_blocks(self._file_of(words, fight)))

    def restore(self, words: str, fight: bool = False) -> Notice:
        number, _, rest = words.strip().partition(" ")
        if not (number.isascii() and number.isdigit() and len(number) < 10):
            raise WodmagicError("Give the version's number, as in `%cast restore 3`. `%cast history` lists them.")
        file = self._file_of(rest, fight)
        if self.chronicle.is_anothers(file):
            return saying(left_alone(storage.shown(file)))
        if self.chronicle.party is None:
            return self._restore(file, int(number))
        notice = self.chronicle.party.passing.once(f"restore {words.strip()}", lambda: self._restore(file, int(number)))
        return notice or Notice([])

    def _restore(self, file: Path, number: int) -> Notice:
        name = storage.shown(file)
        source = versions.version(file, number).path
        text = file_text(storage.shown(source))
        fight = kind_of(storage.shown(source), text) == "fight"
        if fight:
            read_fight(source)
        else:
            found = read_party_file(source, self.chronicle.magics.options())
        displaced = versions.replace(name, text)
        said = f"{name} is version {number} again."
        if displaced:
            said += f" What it held is version {displaced}."
        if fight:
            return saying(f"{said} `%encounter load {name}` goes on from there.")
        party = self.chronicle.party
        if party and party.record.key_of(file) in party.record.sources and party.scene.game is found.scene.game:
            party.file.restored(file, found, f"Restored version {number} of {name}")
            return saying(f"{said} The party is now as the file has it.")
        notice = self.chronicle.load(f'"{name}"')
        return Notice([Line(f"{said} The party is now as the file has it."), *notice.blocks])

    # Fights

    def save_fight(self, words: str) -> Notice:
        name, overwrite = file_and_overwrite(words)
        notice = self.write_once(f"save the encounter to {name}", name, lambda: self._save_fight(name, overwrite))
        return notice or Notice([])

    def _save_fight(self, name: str, overwrite: bool) -> Notice:
        staged = self.stage.on_screen
        if staged is None:
            raise WodmagicError("There is no encounter to save. Run an `%%encounter` cell first.")
        version = save_fight(*staged, storage.check_free(name, overwrite))
        self._fight_file = storage.located(name)
        what = f"{staged.encounter.scene_name()}, {how_far(staged.play)},"
        lines = [f"Saved {what} to {name}. `%encounter load {name}` goes on from here."]
        if version:
            lines.append(f"What the file held is kept as version {version}: `%encounter restore {version} {name}`.")
        return saying(*lines)

    def load_fight(self, words: str) -> Staged | None:
        """None for the copy of a scene that is over. A cell may still name that, and must not stop Run All."""
        name = file_alone(words)
        file = storage.located(name)
        if is_scene_copy(file) and file.parent.is_dir() and not file.exists():
            return None
        self.stage.last_played = Staged(*load_fight(name, self.chronicle.party))
        self._fight_file = file
        self.stage.copies.resumed(self.stage.last_played.play, file)
        return self.stage.last_played
