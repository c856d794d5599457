"""What `%%cast`, `%cast`, `%%encounter` and `%encounter` do, and which Mara a roll in another cell means."""

from __future__ import annotations

import re
import threading
from collections.abc import Callable, Sequence
from typing import Any, Protocol

from wodmagic.api.encounters import Encounter
from wodmagic.core.characters.game import Member
from wodmagic.core.errors import WodmagicError
from wodmagic.core.telling.blocks import Line, mistake
from wodmagic.engines.budget import uncollected
from wodmagic.party.loan import checksum
from wodmagic.party.party import Party, warn
from wodmagic.party.passing import CellRun
from wodmagic.party.sheets import read_party
from wodmagic.scenes.cast import Cast, Character
from wodmagic.scenes.play import Playthrough
from wodmagic.syntax.encounters.sources import Sources
from wodmagic.syntax.phrases.phrase import Scope
from wodmagic.syntax.tokens import name_key

from ..screen.clicked_phrases import phrase_for
from ..widgets.hosts import running_request
from ..widgets.live import LIVE
from ..widgets.passed_over import done_before
from ..widgets.twin import in_kernel, show_static
from .chronicle import Chronicle
from .notices import Notice
from .saving import Saving
from .stage import Staged, line_to_resume

_NOT_KEPT = "The last run of this cell was played and not kept."
_OVER = "That scene was kept at its end, or newer ones have taken its place. This cell can be deleted."
_CAST_HELP = (
    "Write `%cast` to see the party, or `%cast reset`, `save FILE`, `load FILE`, `autosave FILE`, `history`, "
    "`restore N` or `previous`."
)


class Surroundings(Protocol):
    magics: Any

    def next_seed(self) -> int: ...

    def record(self, records: list[dict[str, Any]]) -> None: ...

    def cast_lines(self, cell: str) -> tuple[str, Sources]: ...

    def rolled(self, text: str, scope: Scope) -> Any: ...

    def shown(self, result: Any, typed: str, views: list[Any] | None = None) -> Any: ...


class GamingTable:
    def __init__(self, notebook: Surroundings) -> None:
        self.notebook = notebook
        self.known = Scope()
        self.chronicle = Chronicle(notebook.magics, self._seat)
        self.saving = Saving(self.chronicle)
        self._seated: Cast | None = None
        self.scenes: dict[str | None, Encounter] = {}  # by the cell that made each

    # Who is at the table

    def _seat(self, party: Party) -> None:
        party.warn = _warn
        party.take_back = self.known.add
        if self._follow_the_sheets not in party.watchers:
            party.watchers.append(self._follow_the_sheets)
        party.passing.running = _running_cell
        party.passing.tell = lambda entry: show_static([done_before(entry)])
        self._seated = party.cast
        self.known.characters = {
            key: each for key, each in self.known.characters.items() if not each.owner.cast.retired
        }
        self.known.add(party.values())

    def cast(self) -> Cast | None:
        """Whom `party` and a rest are about: the party, or without one the latest encounter's characters."""
        if self.chronicle.party:
            return self.chronicle.party.cast
        return next((each.cast for each in reversed(self.scenes.values()) if each.cast), None)

    def catch_up(self) -> None:
        """Before any command: the party takes in what has changed on disk."""
        if self.chronicle.party:
            self.chronicle.party.catch_up()

    def _follow_the_sheets(self) -> None:
        party = self.chronicle.party
        if party and party.cast is not self._seated:
            self._seat(party)

    def _put_on_screen(self, encounter: Encounter) -> None:
        """Rolls in other cells now read its characters. For those of the party they go into the party's record."""
        loan = encounter.loan
        encounter.cast.filled = self.notebook.cast_lines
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
        return (
            self.chronicle.stage.last_played is not None
            and actor.cast is self.chronicle.stage.last_played.encounter.cast
        )

    # Encounters

    def encounter(self, title: str, text: str, sources: Sources, typed: str) -> Any:
        party, options = self.chronicle.party, self.notebook.magics.options()
        with uncollected():
            encounter = Encounter(text, None, title, options, 2, sources)
            if party and encounter.of_party() and not party.scene.options.items() <= options.items():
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

    def admit(self, encounter: Encounter, play: Playthrough, members: Sequence[Member]) -> None:
        if self.chronicle.party and encounter.loan is None:
            encounter.borrow(self.chronicle.party, (), [member.name for member in members])
        if loan := encounter.loan:
            play.keeper = loan.keep
            for member in members:
                if member.name in loan.party:
                    loan.admit(member)

    def played(self, encounter: Encounter, play: Playthrough, by_hand: bool) -> str:
        if by_hand:
            self._put_on_screen(encounter)
        return self.chronicle.stage.played(Staged(encounter, play), by_hand)

    def _show(self, encounter: Encounter, play: Playthrough, typed: str) -> Any:
        old = None if LIVE.cell is None else self.scenes.pop(LIVE.cell, None)
        if old:
            self._say_what_was_not_kept(old)
            self._retire(old)
        views = []
        if in_kernel():
            from ..screen.view import EncounterView

            view = EncounterView(encounter, play, self)
            LIVE.keep(view)
            views.append(view.show)
        self.chronicle.stage.staged(Staged(encounter, play), old or self._namesake(encounter))
        self._put_on_screen(encounter)
        in_use = {id(each.cast) for each in self.known.characters.values()}
        scenes = {**self.scenes, LIVE.cell: encounter}
        self.scenes = {cell: each for cell, each in scenes.items() if id(each.cast) in in_use or each.loan}
        return self.notebook.shown(encounter, typed, views)

    def _say_what_was_not_kept(self, old: Encounter) -> None:
        last = self.chronicle.stage.last_played
        if not (last and last.encounter is old and self.chronicle.unkept()):
            return
        if file := self.chronicle.stage.copies.path_of(last.play):
            show_static([Line(f"{_NOT_KEPT} To go on with it, run:", "quiet"), line_to_resume(file)])
        else:
            show_static([Line(_NOT_KEPT, "quiet")])

    def _namesake(self, encounter: Encounter) -> Encounter | None:
        """Where cells have no ids, a scene of the same title is taken to come from the same cell, edited."""
        last = self.chronicle.stage.last_played
        if last and LIVE.cell_id is None and last.encounter is not encounter:
            return last.encounter if last.encounter.scene.title == encounter.scene.title else None
        return None

    def switched(self, old: Encounter, encounter: Encounter, play: Playthrough) -> None:
        self.scenes = {cell: encounter if each is old else each for cell, each in self.scenes.items()}
        self.chronicle.stage.last_played = None
        self.chronicle.stage.staged(Staged(encounter, play), old)

    def saved_encounter(self, verb: str, rest: str, typed: str) -> Any:
        self.catch_up()
        if verb == "load":
            loaded = self.saving.load_fight(rest)
            if loaded is None:
                return show_static([Line(_OVER, "quiet")])
            encounter, play = loaded
            play.on_move = self.notebook.record
            return self._show(encounter, play, typed)
        if verb == "save":
            return _tell(self.saving.save_fight(rest))
        if verb == "history":
            return _tell(self.saving.history(rest, fight=True))
        if verb == "restore":
            return _tell(self.saving.restore(rest, fight=True))
        raise WodmagicError(
            "Start a cell with `%%encounter` to write one. `%encounter save FILE` and `load FILE` pause and resume."
        )

    # The party

    def set_party(self, title: str, text: str, sources: Sources, typed: str) -> Any:
        verb = title.partition(" ")[0].lower()
        if verb in ("save", "load", "autosave"):
            raise WodmagicError(f"`{verb}` is a line of its own, with one percent sign: `%cast {verb} FILE`.")
        scene = read_party(text, self.notebook.magics.options(), 2, sources, title)
        _tell(self.chronicle.set_typed(scene, loads_files=re.search(r"(?i)\bload\b", text) is not None))
        return self._show_party(typed)

    def party(self, verb: str, rest: str, typed: str) -> Any:
        self.catch_up()
        chronicle = self.chronicle
        commands: dict[str, Callable[[str], Notice]] = {
            "save": self.saving.save,
            "autosave": self.saving.autosave,
            "history": self.saving.history,
            "load": chronicle.load,
            "restore": self.saving.restore,
            "reset": chronicle.reset,
            "previous": chronicle.go_back,
        }
        if verb and verb not in commands:
            raise WodmagicError(_CAST_HELP)
        if not verb:
            return self._show_party(typed)
        before = chronicle.party and chronicle.party.cast
        _tell(commands[verb](rest))
        if verb in ("load", "reset") or (chronicle.party and chronicle.party.cast) is not before:
            return self._show_party(typed)
        return None

    def _show_party(self, typed: str) -> Any:
        party = self.chronicle.present()
        views = []
        self.known.add(party.values())
        if in_kernel():
            from ..screen.party_view import PartyView

            view = PartyView(self.chronicle, self._roll_for, self.notebook.rolled)
            LIVE.keep(view)
            views.append(view.show)
        return self.notebook.shown(party, typed, views)

    def _roll_for(self, who: Character, words: str) -> Any:
        return self.notebook.rolled(*phrase_for(who, words))


def _tell(notice: Notice) -> None:
    if notice.offers and in_kernel():
        from ..screen.notice import show_notice

        show_notice(notice)
    elif notice.blocks:
        show_static(notice.blocks)


def _running_cell() -> CellRun | None:
    request = running_request()
    if request is None:
        return None
    return CellRun(request.run, request.cell, request.lasting, request.source, checksum(LIVE.cell_id, LIVE.source))


def _warn(message: str) -> None:
    """In a cell it is a card, once. A screen that was clicked shows it by itself."""
    if LIVE.clicking:
        return
    if LIVE.cell is None or threading.current_thread() is not threading.main_thread():
        warn(message)
    elif message not in LIVE.warned:
        LIVE.warned.add(message)
        show_static([mistake(message)])
