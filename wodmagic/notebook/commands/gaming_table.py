"""What `%%cast`, `%cast`, `%%encounter` and `%encounter` do, and which Mara a roll in another cell means."""

from __future__ import annotations

import threading
from collections.abc import Callable
from typing import Any, Protocol

from wodmagic.api.encounters import Encounter
from wodmagic.core.errors import WodmagicError
from wodmagic.core.telling.blocks import Line, mistake
from wodmagic.engines.budget import uncollected
from wodmagic.party.loan import checksum
from wodmagic.party.party import Party, warn
from wodmagic.scenes.cast import Character
from wodmagic.scenes.play import Playthrough
from wodmagic.syntax.encounters.sources import Sources
from wodmagic.syntax.phrases.phrase import Scope
from wodmagic.syntax.tokens import name_key

from ..screen.clicked_phrases import phrase_for
from ..widgets.live import LIVE
from ..widgets.twin import in_kernel, show_static
from .chronicle import Chronicle, Notice, Staged

_NOT_KEPT = "The last run of this cell was played and not kept. Until you play on, `%encounter save FILE` saves it."
_CAST_HELP = (
    "Write `%cast` to see the party, or `%cast save FILE`, `load FILE`, `autosave FILE`, `history`, `restore N` "
    "or `previous`."
)


class Surroundings(Protocol):
    magics: Any

    def next_seed(self) -> int: ...

    def record(self, records: list[dict[str, Any]]) -> None: ...

    def note(self, text: str) -> None: ...

    def rolled(self, text: str, scope: Scope) -> Any: ...

    def shown(self, result: Any, typed: str, views: list[Any] | None = None) -> Any: ...


class GamingTable:
    def __init__(self, notebook: Surroundings) -> None:
        self.notebook = notebook
        self.known = Scope()
        self.chronicle = Chronicle(notebook.magics.options, self._seat)
        self.scenes: dict[str | None, Encounter] = {}  # by the cell that made each

    # Who is at the table

    def _seat(self, party: Party) -> None:
        party.warn = _warn
        party.witness = self.notebook.note
        party.cell = _running_cell
        self.known.characters = {
            key: each for key, each in self.known.characters.items() if not each.owner.cast.retired
        }
        self.known.add(party.values())

    def _put_on_screen(self, encounter: Encounter) -> None:
        """Rolls in other cells now read its characters. For those of the party they go into the party's record."""
        loan = encounter.loan
        if loan and loan.party.cast.retired:
            self.known.add(each for each in encounter.cast.values() if each.name not in (*loan.names, *loan.copies))
        else:
            self.known.add(encounter.cast.values()).add(loan.characters() if loan else ())

    def _retire(self, encounter: Encounter) -> None:
        cast, party = encounter.cast, self.chronicle.party
        cast.retired = True
        cast.become(cast.states)
        if encounter.loan:
            encounter.loan.close()
        others = {key: each for key, each in self.known.characters.items() if each.cast is not cast}
        self.known.characters = Scope().add(party.values() if party else ()).characters | others

    def remarks(self, actors: list[Character]) -> list[str]:
        """Where a roll could be taken to mean another character of the same name."""
        party = self.chronicle.party
        if not party:
            return []
        said = []
        for actor in actors:
            if actor.cast is party.cast or (actor.owner is not actor and not self._is_last_played(actor)):
                said += self.chronicle.unkept()
            elif actor.owner is actor and name_key(actor.name) in map(name_key, party):
                said.append(f"This {actor.name} is an encounter's own. `%cast` goes back to the party's.")
        return list(dict.fromkeys(said))

    def _is_last_played(self, actor: Character) -> bool:
        return self.chronicle.last_played is not None and actor.cast is self.chronicle.last_played.encounter.cast

    # Encounters

    def encounter(self, title: str, text: str, sources: Sources, typed: str) -> Any:
        party, options = self.chronicle.party, self.notebook.magics.options()
        with uncollected():
            encounter = Encounter(text, None, title, options, 2, sources)
            if party and encounter.of_party() and party.scene.options != options:
                encounter = Encounter(text, None, title, {**options, **party.scene.options}, 2, sources)
            if encounter.seed is None:
                encounter.seed = self.notebook.next_seed()
            return self._show(encounter, self.stage(encounter), typed)

    def stage(self, encounter: Encounter) -> Playthrough:
        if self.chronicle.party:
            encounter.borrow(self.chronicle.party, encounter.of_party(), encounter.copies_of_party())
        play = encounter.playthrough(encounter.cast, encounter.seed)
        play.on_move = self.notebook.record
        return play

    def played(self, encounter: Encounter, play: Playthrough, by_hand: bool) -> str:
        if by_hand:
            self._put_on_screen(encounter)
        return self.chronicle.played(Staged(encounter, play), by_hand)

    def _show(self, encounter: Encounter, play: Playthrough, typed: str) -> Any:
        if LIVE.cell is not None and LIVE.cell in self.scenes:
            old = self.scenes.pop(LIVE.cell)
            last = self.chronicle.last_played
            if last and last.encounter is old and self.chronicle.unkept():
                show_static([Line(_NOT_KEPT, "quiet")])
            self._retire(old)
        views = []
        if in_kernel():
            from ..screen.view import EncounterView

            view = EncounterView(encounter, play, self)
            LIVE.keep(view)
            views.append(view.show)
        self.chronicle.last_run = Staged(encounter, play)
        self._put_on_screen(encounter)
        in_use = {id(each.cast) for each in self.known.characters.values()}
        scenes = {**self.scenes, LIVE.cell: encounter}
        self.scenes = {cell: each for cell, each in scenes.items() if id(each.cast) in in_use or each.loan}
        return self.notebook.shown(encounter, typed, views)

    def saved_encounter(self, verb: str, rest: str, typed: str) -> Any:
        chronicle = self.chronicle
        if verb == "load":
            encounter, play = chronicle.load_fight(rest)
            play.on_move = self.notebook.record
            return self._show(encounter, play, typed)
        if verb == "save":
            return _tell(chronicle.save_fight(rest))
        if verb == "history":
            return _tell(chronicle.history(rest, fight=True))
        if verb == "restore":
            return _tell(chronicle.restore(rest, fight=True))
        raise WodmagicError(
            "Start a cell with `%%encounter` to write one. `%encounter save FILE` and `load FILE` pause and resume."
        )

    # The party

    def set_party(self, title: str, text: str, sources: Sources, typed: str) -> Any:
        verb = title.partition(" ")[0].lower()
        if verb in ("save", "load", "autosave"):
            raise WodmagicError(f"`{verb}` is a line of its own, with one percent sign: `%cast {verb} FILE`.")
        _tell(self.chronicle.set(Party(text, self.notebook.magics.options(), 2, sources, title)))
        return self._show_party(typed)

    def party(self, verb: str, rest: str, typed: str) -> Any:
        chronicle = self.chronicle
        before = chronicle.party
        commands: dict[str, Callable[[str], Notice]] = {
            "save": chronicle.save,
            "autosave": chronicle.autosave,
            "history": chronicle.history,
            "load": chronicle.load,
            "restore": chronicle.restore,
            "previous": chronicle.go_back,
        }
        if verb and verb not in commands:
            raise WodmagicError(_CAST_HELP)
        if verb:
            _tell(commands[verb](rest))
        return self._show_party(typed) if not verb or chronicle.party is not before else None

    def _show_party(self, typed: str) -> Any:
        party = self.chronicle.present()
        views = []
        self.known.add(party.values())
        if in_kernel():
            from ..screen.party_view import PartyView

            view = PartyView(self.chronicle, self._roll_for, self.notebook.next_seed)
            LIVE.keep(view)
            views.append(view.show)
        return self.notebook.shown(party, typed, views)

    def _roll_for(self, who: Character, words: str) -> Any:
        return self.notebook.rolled(*phrase_for(who, words))


def _tell(notice: Notice) -> None:
    if notice.offers and in_kernel():
        from ..screen.notice import NoticeView

        view = NoticeView(notice)
        LIVE.keep(view)
        view.show()
    elif notice.blocks:
        show_static(notice.blocks)


def _running_cell() -> str:
    return checksum(LIVE.cell_id, LIVE.source) if LIVE.cell and not LIVE.clicking else ""


def _warn(message: str) -> None:
    """In a cell it is a card, once. A screen that was clicked shows it by itself."""
    if LIVE.clicking:
        return
    if LIVE.cell is None or threading.current_thread() is not threading.main_thread():
        warn(message)
    elif message not in LIVE.warned:
        LIVE.warned.add(message)
        show_static([mistake(message)])
