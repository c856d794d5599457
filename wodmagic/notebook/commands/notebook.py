"""What the magics do, and what they remember: the log and the notebook's seed."""

from __future__ import annotations

import re
from collections.abc import Mapping
from functools import partial
from typing import Any

from wodmagic.api.chances import odds_of
from wodmagic.api.library import looked_up
from wodmagic.core import limits
from wodmagic.core.characters.game import GAMES
from wodmagic.core.errors import WodmagicError
from wodmagic.core.results.answers import Roll
from wodmagic.core.results.together import TimeSpent, Together
from wodmagic.core.telling.blocks import Line, plural
from wodmagic.engines.faces import Stream, new_seed
from wodmagic.render import blocks_of
from wodmagic.render.together import MOST_ON_A_CARD
from wodmagic.scenes.cast import Character
from wodmagic.scenes.record import tick
from wodmagic.syntax.encounters.sources import Sources
from wodmagic.syntax.phrases.aims import read_aimed
from wodmagic.syntax.phrases.phrase import Scope
from wodmagic.syntax.tokens import name_key
from wodmagic.syntax.variables import substituted, with_loaded, with_numbers_left_open

from ..widgets.live import LIVE
from ..widgets.passed_over import PassedOver
from ..widgets.progress_bar import ProgressBar
from ..widgets.twin import in_kernel, show_static
from .cheat_sheet import cheat_sheet
from .completion import encounter_words, explorer_words, fragment, library_words, phrase_words, power_words
from .file_names import file_and_overwrite
from .gaming_table import GamingTable
from .log import log_of
from .notices import Notice
from .scribe import Scribe

_MOST_LIVE_AT_ONCE = 6
_LABEL = re.compile(r'\s*#[^;"]*(?=;|$)')
_CHARTING = re.compile(r"[^%]*%(?:odds|explore) ")
_HELP = ("", "help", "--help", "-h", "помощь", "ayuda")


def _each(result: Any) -> list[Roll]:
    if isinstance(result, TimeSpent):
        return []
    return [result] if isinstance(result, Roll) else list(result)


def _fits_a_party_card(result: Any) -> bool:
    return in_kernel() and isinstance(result, Together) and len(result) <= MOST_ON_A_CARD


class Notebook:
    def __init__(self, magics: Any) -> None:
        self.magics = magics
        self.table = GamingTable(self)
        self.known = self.table.known
        self.log: list[tuple[int, dict[str, Any]]] = []  # the rolls that are no party's, each with when it was made
        self.progress = ProgressBar()
        self._seeds: tuple[int, Stream] = -1, Stream(0)

    def next_seed(self) -> int:
        if self.magics.seed is None:
            return new_seed()
        if self._seeds[0] != self.magics.seedings:
            self._seeds = self.magics.seedings, Stream(self.magics.seed)
        return self._seeds[1].next_seed()

    @property
    def variables(self) -> Mapping[str, Any]:
        return self.magics.shell.user_ns if self.magics.shell else {}

    def _filled(self, text: str) -> tuple[str, list[Character]]:
        return substituted(text, self.variables)

    def read(self, line: str) -> tuple[str, Scope]:
        self.table.catch_up()
        text, characters = self._filled(line) if len(line) <= limits.PHRASE else (line, [])
        return text, self._scope(characters)

    def _scope(self, characters: list[Character]) -> Scope:
        if party := self.table.chronicle.party:
            characters = list(map(party.as_now, characters))
        scope = Scope(dict(self.known.characters), self.magics.options(), self.known.longest, cast=self.table.cast())
        return scope.add(characters)

    def record(self, records: list[dict[str, Any]]) -> None:
        self.log += [(tick(), each) for each in records]

    def _scribe(self) -> Scribe:
        return Scribe(self.table.chronicle.party, self.record, self.next_seed)

    def shown(self, result: Any, typed: str, views: list[Any] | None = None) -> Any:
        """Show a result once, and return it. A terminal prints the value of a cell that is only the magic by itself."""
        is_whole_cell = bool(typed.split()) and LIVE.source.split() == typed.split()
        is_silenced = typed.rstrip().endswith((";", "?"))
        if not in_kernel() and is_whole_cell and not is_silenced:
            return result
        for show in views or [lambda: show_static(blocks_of(result))]:
            show()
        LIVE.shown = result
        return result

    def roll(self, line: str) -> Any:
        if line.strip(" ;").lower() in _HELP:
            return show_static(cheat_sheet())
        text, scope = self.read(line)
        party = self.table.chronicle.party
        if party is None or len(line) > limits.PHRASE:
            return self._shown_rolls(self.rolled(text, scope), line)
        unlabelled = _LABEL.sub("", with_numbers_left_open(line, self.variables))
        command, earlier = party.passing.look_up(f"roll {unlabelled}")

        def roll_afresh() -> Any:
            return party.passing.carry_out(command, lambda: self.rolled(*self.read(line)), always=False)

        if earlier:
            return self._passed_over(PassedOver(earlier, roll_afresh), line)
        result = party.passing.carry_out(command, lambda: self.rolled(text, scope), line.strip(), always=False)
        actors = [each for roll in _each(result) for each in roll.referee.actors if each]
        if remarks := self.table.remarks(list(party.values()) if isinstance(result, TimeSpent) else actors):
            show_static([Line(each, "quiet") for each in remarks])
        return self._shown_rolls(result, line)

    def _shown_rolls(self, result: Any, line: str) -> Any:
        if _fits_a_party_card(result):
            return self.shown(result, f"%roll {line}", [partial(self._party_card, result)])
        if not in_kernel() or not 0 < len(_each(result)) <= _MOST_LIVE_AT_ONCE:
            return self.shown(result, f"%roll {line}")
        return self.shown(result, f"%roll {line}", [partial(self._card, roll) for roll in _each(result)])

    def _passed_over(self, passed: PassedOver, line: str) -> Any:
        """Show the roll that the cell made before, and offer to roll again."""
        from ..screen.notice import show_notice

        result = self._scribe().make_again(passed.entry)
        if isinstance(result, Roll):
            return self.shown(result, f"%roll {line}", [partial(self._card, result, passed)])
        if _fits_a_party_card(result):
            return self.shown(result, f"%roll {line}", [partial(self._party_card, result, passed)])
        blocks = [Line(passed.entry.text)] if result is None else blocks_of(result)
        notice = Notice([*blocks, passed.line()], {"Roll again": lambda: Notice(blocks_of(passed.roll_again()))})
        return self.shown(result, f"%roll {line}", [partial(show_notice, notice)])

    def _card(self, roll: Roll, passed: PassedOver | None = None) -> None:
        from ..widgets.card import Card, is_live

        if not (passed or is_live(roll)):
            show_static(blocks_of(roll))
            return
        card = Card(roll, self.rolled, passed)
        LIVE.keep_card(card)
        card.show()

    def _party_card(self, rolls: Together[Roll], passed: PassedOver | None = None) -> None:
        from ..widgets.party_card import PartyCard

        card = PartyCard(rolls, self.rolled, passed)
        LIVE.keep_card(card)
        card.show()

    def odds(self, line: str) -> Any:
        if line.strip(" ;").lower() in _HELP:
            return show_static(cheat_sheet())
        return self.shown(odds_of(read_aimed(*self.read(line))), f"%odds {line}")

    def explore(self, line: str) -> Any:
        from ..explorers.explore import explore_in

        if line.strip() and line.strip(" ;").lower() in _HELP:
            return show_static(cheat_sheet())
        explorer = explore_in(*self.read(line))
        return self.shown(explorer, f"%explore {line}", [explorer.show])

    def explore_cell(self, title: str, text: str) -> Any:
        from wodmagic.syntax.explorers.blanks import Variables
        from wodmagic.syntax.explorers.cell import read_cell

        from ..explorers.of_cell import CellExplorer

        self.table.catch_up()
        named: list[Character] = []

        def filled(words: str) -> str:
            words, characters = self._filled(words)
            named.extend(characters)
            return words

        cell = read_cell(title, text, Variables(self.variables, filled), lambda: self._scope(named))
        explorer = CellExplorer(cell, self._scope(named))
        return self.shown(explorer, f"%%explore {title} {text}", [explorer.show])

    def cast_lines(self, cell: str) -> tuple[str, Sources]:
        self.table.catch_up()
        text, loaded = with_loaded(cell, self.variables)
        return self._filled(text)[0], self.table.chronicle.sources(loaded)

    def encounter(self, line: str, cell: str) -> Any:
        return self.table.encounter(line.strip(), *self.cast_lines(cell), f"%%encounter {line} {cell}")

    def _command(self, line: str) -> tuple[str, str]:
        """Its first word and the rest. A comment in place of either is left out."""
        verb, _, rest = self._filled(line)[0].strip().removesuffix(";").partition(" ")
        if verb.startswith("#"):
            return "", ""
        if rest.lstrip().startswith("#"):
            return verb.lower(), ""
        return verb.lower(), rest

    def saved_encounter(self, line: str) -> Any:
        return self.table.saved_encounter(*self._command(line), f"%encounter {line}")

    def cast(self, line: str, cell: str | None) -> Any:
        if cell is None:
            return self.table.party(*self._command(line), f"%cast {line}")
        return self.table.set_party(line.strip(), *self.cast_lines(cell), f"%%cast {line} {cell}")

    def rolled(self, text: str, scope: Scope) -> Any:
        return self._scribe().roll(text, scope)

    def monster(self, line: str) -> None:
        words = self._filled(line)[0].strip(" ;")
        show_static(looked_up(words, next((each.member.game for each in self.known.characters.values()), None)))

    def power(self, line: str) -> None:
        words = self._filled(line)[0].partition("#")[0].strip(' ;"')
        look_up = next(game.look_up_power for game in GAMES.values() if game.look_up_power)
        show_static(look_up(words))

    def rolls(self, line: str) -> Any:
        self.table.catch_up()
        log = log_of(self.log, self.table.chronicle.records)
        line = self._filled(line)[0].strip().removesuffix(";")
        if not line or line.startswith("#"):
            return self.shown(log, "%rolls")
        verb, _, rest = line.partition(" ")
        if verb.lower() != "save":
            raise WodmagicError("Write `%rolls` to see the log, or `%rolls save FILE.csv` to keep it.")
        file, overwrite = file_and_overwrite(rest)

        def save() -> Notice:
            log.save(file, overwrite=overwrite)
            return Notice([Line(f"Saved {plural(len(log), 'roll')} to {file}.")])

        if notice := self.table.saving.write_once(f"save the log to {file}", file, save):
            show_static(notice.blocks)
        return None

    def completions(self, phrase: str | None, whole: str, typed: str) -> tuple[str, list[str]]:
        """The word being typed and what completes it, in a line magic's phrase or else in an encounter."""
        line = typed.rsplit("\n", 1)[-1]
        if monster := re.fullmatch(r"\s*%monster +(.*)", line):
            return fragment(typed), library_words(monster[1], GAMES.values())
        if power := re.fullmatch(r"\s*%power +(.*)", line):
            return fragment(typed), power_words(power[1], GAMES.values())
        if phrase is None:
            return fragment(typed), encounter_words(whole, typed)
        if re.search(r"\$\w*$", phrase):
            return fragment(typed), []
        cast = self.table.cast()
        firsts = cast.members[0].game.interludes if cast else ()
        return fragment(typed), phrase_words(phrase, self._names(), firsts, charted=bool(_CHARTING.match(line)))

    def explorer_completions(self, whole: str, line: str) -> tuple[str, list[str]]:
        """The same on a line of an `%%explore` cell."""
        return fragment(line), explorer_words(whole, line, self._names())

    def _names(self) -> dict[str, list[str]]:
        """The characters, with what each can roll."""
        names = {}
        for key, each in self.known.characters.items():
            name = each.name if key == name_key(each.name) else each.member.group
            names[name] = [*each.member.ratings(), *each.member.sheet.deeds()]
        return names
