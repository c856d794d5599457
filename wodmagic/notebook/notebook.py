"""What the magics do, and what they remember: the cast, the log and the notebook's seed."""

from __future__ import annotations

import re
from typing import Any

from ..api.chances import odds_of
from ..api.encounters import Encounter
from ..api.party import Party
from ..api.rolling import roll_phrases
from ..core import limits
from ..core.blocks import Line, mistake, plural
from ..core.errors import WodmagicError
from ..core.game import GAMES
from ..core.results import Roll, roll_record
from ..engines.faces import Stream, new_seed
from ..render import blocks_of
from ..scenes.cast import Cast, Character
from ..scenes.play import Playthrough
from ..syntax.phrase import Scope, read_phrases
from ..syntax.sources import Sources
from ..syntax.tokens import name_key
from ..syntax.variables import substituted, with_loaded
from .cheat_sheet import cheat_sheet
from .chronicle import Chronicle
from .completion import encounter_words, fragment, library_words, phrase_words
from .file_words import file_and_overwrite
from .live import LIVE
from .log import Log, entry
from .progress_bar import ProgressBar
from .twin import in_kernel, show_static

_MOST_LIVE_AT_ONCE = 6
_HELP = ("", "help", "--help", "-h", "помощь", "ayuda")


class Notebook:
    def __init__(self, magics: Any) -> None:
        self.magics = magics
        self.known = Scope()
        self.chronicle = Chronicle()
        self.casts: dict[str | None, Cast] = {}  # by the cell that made each
        self.log: list[tuple[Any, ...]] = []
        self.progress = ProgressBar()
        self._seeds: tuple[int, Stream] = -1, Stream(0)

    def _next_seed(self) -> int:
        if self.magics.seed is None:
            return new_seed()
        if self._seeds[0] != self.magics.seedings:
            self._seeds = self.magics.seedings, Stream(self.magics.seed)
        return self._seeds[1].next_seed()

    def _filled(self, text: str) -> tuple[str, list[Character]]:
        return substituted(text, self.magics.shell.user_ns if self.magics.shell else {})

    def _read(self, line: str) -> tuple[str, Scope]:
        text, characters = self._filled(line) if len(line) <= limits.PHRASE else (line, [])
        return text, Scope(dict(self.known.characters), self.magics.options(), self.known.longest).add(characters)

    def _record(self, records: list[dict[str, Any]]) -> None:
        self.log += [entry(number, record) for number, record in enumerate(records, len(self.log) + 1)]

    def _witness(self, roll: Roll, reroll: bool) -> None:
        self._record([{**roll_record(roll), "reroll": reroll}])

    def _shown(self, result: Any, typed: str, views: list[Any] | None = None) -> Any:
        """Show a result once, and return it. A terminal prints the value of a cell that is only the magic by itself."""
        if not in_kernel() and LIVE.source.split() == typed.split() != [] and not typed.rstrip().endswith((";", "?")):
            return result
        for show in views or [lambda: show_static(blocks_of(result))]:
            show()
        LIVE.shown = result
        return result

    def roll(self, line: str) -> Any:
        if line.strip(" ;").lower() in _HELP:
            return show_static(cheat_sheet())
        result = self._rolled(*self._read(line))
        if self.chronicle.party and self.chronicle.party.trouble:
            show_static([mistake(self.chronicle.party.trouble)])
        rolls = [result] if isinstance(result, Roll) else result
        if not in_kernel() or len(rolls) > _MOST_LIVE_AT_ONCE:
            return self._shown(result, f"%roll {line}")
        return self._shown(result, f"%roll {line}", [lambda roll=roll: self._card(roll) for roll in rolls])

    def _card(self, roll: Roll) -> None:
        """Only a roll that a reroll could change needs a widget."""
        if not roll.referee.offers(roll):
            show_static(blocks_of(roll))
            return
        from .card import Card

        card = Card(roll)
        LIVE.keep_card(card)
        card.show()

    def odds(self, line: str) -> Any:
        if line.strip(" ;").lower() in _HELP:
            return show_static(cheat_sheet())
        return self._shown(odds_of(read_phrases(*self._read(line))), f"%odds {line}")

    def explore(self, line: str) -> Any:
        from .explore import explore_in

        if line.strip() and line.strip(" ;").lower() in _HELP:
            return show_static(cheat_sheet())
        explorer = explore_in(*self._read(line))
        return self._shown(explorer, f"%explore {line}", [explorer.show])

    def guess(self, line: str) -> Any:
        from .explorers.guess import Guess, Question

        question = Question(odds_of(read_phrases(*self._read(line))))
        if not in_kernel():
            return show_static(question.answer(None))
        view = Guess(question)
        LIVE.keep(view)
        return view.show()

    def _cell(self, cell: str) -> tuple[str, Sources]:
        text, loaded = with_loaded(cell, self.magics.shell.user_ns if self.magics.shell else {})
        return self._filled(text)[0], self.chronicle.sources(loaded)

    def encounter(self, line: str, cell: str) -> Any:
        text, sources = self._cell(cell)
        party = self.chronicle.party
        encounter = Encounter(text, None, line.strip(), self.magics.options(), 2, sources)
        if party and encounter.of_party() and party.scene.options != self.magics.options():
            encounter = Encounter(
                text, None, line.strip(), {**self.magics.options(), **party.scene.options}, 2, sources
            )
        if encounter.seed is None:
            encounter.seed = self._next_seed()
        self.chronicle.lend(encounter, encounter.of_party())
        return self._staged(
            encounter, encounter.playthrough(encounter.cast, encounter.seed), f"%%encounter {line} {cell}"
        )

    def _staged(self, encounter: Encounter, play: Playthrough, typed: str) -> Any:
        def played(records: list[dict[str, Any]]) -> None:
            self.chronicle.latest = encounter, play
            self._record(records)

        views = []
        if in_kernel():
            from .screen.view import EncounterView

            view = EncounterView(encounter, played, play)
            LIVE.keep(view)
            views.append(view.show)
        self.chronicle.latest = encounter, play
        self._adopt(encounter.cast)
        if encounter.loan:  # rolls for them go on changing the party
            self.known.add(encounter.loan.party[name] for name in encounter.loan.names)
        return self._shown(encounter, typed, views)

    def _command(self, line: str) -> tuple[str, str]:
        verb, _, rest = self._filled(line)[0].strip().removesuffix(";").partition(" ")
        return "" if verb.startswith("#") else verb.lower(), rest

    def saved_encounter(self, line: str) -> Any:
        verb, rest = self._command(line)
        if verb == "save":
            return show_static([Line(self.chronicle.save_fight(rest))])
        if verb == "load":
            return self._staged(*self.chronicle.load_fight(rest), f"%encounter {line}")
        raise WodmagicError(
            "Start a cell with `%%encounter` to write one. `%encounter save FILE` and `load FILE` pause and resume."
        )

    def cast(self, line: str, cell: str | None) -> Any:
        chronicle, (verb, rest), said = self.chronicle, self._command(line), ""
        if cell is not None:
            if verb in ("save", "load", "autosave"):
                raise WodmagicError(f"`{verb}` is a line of its own, with one percent sign: `%cast {verb} FILE`.")
            text, sources = self._cell(cell)
            said = chronicle.set(Party(text, self.magics.options(), 2, sources, line.strip()))
        elif verb == "load":
            said = chronicle.load(rest, self.magics.options())
        elif verb in ("save", "autosave"):
            return show_static([Line(chronicle.save(rest) if verb == "save" else chronicle.autosave(rest))])
        elif verb:
            raise WodmagicError("Write `%cast` to see the party, or `%cast save FILE`, `load FILE` or `autosave FILE`.")
        party, views = chronicle.present(), []
        self.known.characters = {key: each for key, each in self.known.characters.items() if not each.cast.retired}
        self.known.add(party.values())
        if said:
            show_static([Line(said)])
        if in_kernel():
            from .screen.party_view import PartyView

            view = PartyView(party, lambda phrase: self._rolled(phrase, Scope().add(party.values())))
            LIVE.keep(view)
            views.append(view.show)
        return self._shown(party, f"%cast {line}" if cell is None else f"%%cast {line} {cell}", views)

    def _rolled(self, text: str, scope: Scope) -> Any:
        return roll_phrases(read_phrases(text, scope), witness=self._witness, fresh_seed=self._next_seed)

    def _adopt(self, cast: Cast) -> None:
        """The cast replaces the one that this cell made before, and any other character of the same name."""
        old = self.casts.pop(LIVE.cell, None) if LIVE.cell is not None else None
        if old is not None:
            old.retired = True
            old.become(old.states)
            self.known.characters = {key: each for key, each in self.known.characters.items() if each.cast is not old}
        self.known.add(cast.values())
        in_use = {id(each.cast) for each in self.known.characters.values()}
        self.casts = {cell: each for cell, each in {**self.casts, LIVE.cell: cast}.items() if id(each) in in_use}

    def monster(self, line: str) -> None:
        words = self._filled(line)[0].strip(" ;")
        show_static(next(game.library for game in GAMES.values() if game.library)().look_up(words))

    def rolls(self, line: str) -> Any:
        log = Log(self.log)
        line = self._filled(line)[0].strip().removesuffix(";")
        if not line or line.startswith("#"):
            return self._shown(log, "%rolls")
        verb, _, rest = line.partition(" ")
        if verb.lower() != "save":
            raise WodmagicError("Write `%rolls` to see the log, or `%rolls save FILE.csv` to keep it.")
        file, overwrite = file_and_overwrite(rest)
        log.save(file, overwrite=overwrite)
        return show_static([Line(f"Saved {plural(len(log), 'roll')} to {file}.")])

    def completions(self, phrase: str | None, whole: str, typed: str) -> tuple[str, list[str]]:
        """The word being typed and what completes it, in a line magic's phrase or else in an encounter."""
        if monster := re.fullmatch(r"\s*%monster +(.*)", typed.rsplit("\n", 1)[-1]):
            return fragment(typed), library_words(monster[1], GAMES.values())
        if phrase is None:
            return fragment(typed), encounter_words(whole, typed)
        if re.search(r"\$\w*$", phrase):
            return fragment(typed), []
        characters = self.known.characters.items()
        names = {
            each.name if key == name_key(each.name) else each.member.group: each.member.ratings()
            for key, each in characters
        }
        return fragment(typed), phrase_words(phrase, names)
