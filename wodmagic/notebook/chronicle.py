"""What `%%cast`, `%cast` and `%encounter` do: the notebook's party, and its files."""

from __future__ import annotations

from collections.abc import Mapping

from ..api.encounters import Encounter
from ..api.fight_files import load_fight, save_fight
from ..api.party import Loan, Party, load_party
from ..core.blocks import plural
from ..core.errors import WodmagicError
from ..scenes.play import Playthrough
from ..syntax.sources import Sources
from ..syntax.tokens import name_key
from .file_words import file_and_overwrite


class Chronicle:
    def __init__(self) -> None:
        self.party: Party | None = None
        self.latest: tuple[Encounter, Playthrough] | None = None  # the encounter that was run or played last

    def present(self) -> Party:
        if self.party is None:
            raise WodmagicError("There is no party yet. Set one in a `%%cast` cell, or with `%cast load FILE`.")
        return self.party

    def sources(self, variables: Mapping[str, str]) -> Sources:
        return Sources(variables, self.party.groups() if self.party else {})

    def lend(self, encounter: Encounter, names: list[str]) -> None:
        party = self.party
        if party and party.scene.game is encounter.scene.game:
            present = [name for name in names if name_key(name) in party.groups()]
            encounter.loan = Loan(party, present) if present else None

    def set(self, party: Party) -> str:
        """It returns what the user should know."""
        old, self.party = self.party, party
        if old is None:
            return ""
        old.cast.retired = True
        return (
            f"Autosave is off for this party. `%cast autosave {old.autosaved}` turns it on again."
            if old.autosaved
            else ""
        )

    def load(self, words: str, options: Mapping[str, str]) -> str:
        return self.set(load_party(_file_alone(words), options))

    def save(self, words: str) -> str:
        party, (file, overwrite) = self.present(), file_and_overwrite(words)
        party.save(file, overwrite=overwrite)
        said = f"Saved {plural(len(party), 'character')} to {file}."
        encounter, play = self.latest or (None, None)
        if (
            encounter
            and play
            and encounter.loan
            and encounter.loan.party is party
            and play.moments()
            and not encounter.loan.is_kept(play.cast)
        ):
            said += (
                " The last encounter is not in it: press Keep, or save a fight under way with `%encounter save FILE`."
            )
        return said

    def autosave(self, words: str) -> str:
        party = self.present()
        if words.strip().lower() == "off":
            party.autosaved = party.trouble = ""
            return "Autosave is off."
        party.autosave(_file_alone(words))
        return f"The party is saved to {party.autosaved} after each change."

    def save_fight(self, words: str) -> str:
        if self.latest is None:
            raise WodmagicError("There is no encounter to save. Run an `%%encounter` cell first.")
        file, overwrite = file_and_overwrite(words)
        save_fight(*self.latest, file, overwrite)
        title = self.latest[0].scene.title or "the encounter"
        return f"Saved {title} to {file}. `%encounter load {file}` goes on from here."

    def load_fight(self, words: str) -> tuple[Encounter, Playthrough]:
        encounter, play, names = load_fight(_file_alone(words))
        self.lend(encounter, names)
        play.keeper = encounter.loan.keep if encounter.loan else None
        return encounter, play


def _file_alone(words: str) -> str:
    file, overwrite = file_and_overwrite(words)
    if overwrite:
        raise WodmagicError("`overwrite` goes only with `save`. Leave it out.")
    return file
