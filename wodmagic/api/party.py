"""A party that lasts: its present state, what encounters take from it and give back, and its file."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from ..core.blocks import Block, Showable, Title, not_counted
from ..core.errors import WodmagicError, either
from ..core.game import all_settings
from ..scenes.cast import Cast, Character, applied, replaced
from ..syntax.cast import Group
from ..syntax.encounter import cast_text, read_encounter
from ..syntax.files import file_text
from ..syntax.saved import framed, group_of, kind_of
from ..syntax.sources import Sources
from ..syntax.tokens import name_key
from . import storage

_MOST_UNDONE = 500


class Party(Showable, Mapping[str, Character]):
    """Characters by name. Rolls made for them change them."""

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
        self.keeper: object = None  # the Loan that was kept last, or whatever else has set all its states
        self.autosaved = ""  # the file
        self.trouble = ""  # why the last autosave failed
        self.earlier: list[tuple[Any, int, object]] = [(self.cast.states, 0, None)]  # the last is the present
        self.cast.listeners.append(self._changed)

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
        game, *lines = cast_text(self.scene.game, list(self.groups().values())).split("\n")
        options = [
            f"{name} {value}"
            for name, value in self.scene.options.items()
            if name in self.scene.game.settings and value != all_settings()[name].default
        ]
        return "\n".join([game, *options, *lines])

    @property
    def ignored(self) -> tuple[str, ...]:
        return tuple(each.text for each in self.scene.unused)

    def _changed(self) -> None:
        if self.cast.states == self.earlier[-1][0]:
            return
        self.earlier = [*self.earlier[-_MOST_UNDONE:], (self.cast.states, len(self.cast.history), self.keeper)]
        self._autosave()

    def move_on(self, states: tuple[Any, ...]) -> None:
        """No encounter that took the party before can be kept after this."""
        self.keeper = object()
        self.cast.become(states)

    def undo(self) -> None:
        if len(self.earlier) > 1:
            self.earlier.pop()
            states, history, self.keeper = self.earlier[-1]
            del self.cast.history[history:]
            self.cast.states = states
            self._autosave()
            self.cast.become(states)

    # Its file

    def save(self, path: storage.FileName, *, overwrite: bool = False) -> None:
        storage.write(path, framed("party", self.text), overwrite)

    def autosave(self, name: str) -> None:
        """An existing file is left as it is until the next change."""
        if storage.exists(name):
            self._check_own(name)
        else:
            self.save(name)
        self.autosaved, self.trouble = name, ""

    def _check_own(self, name: str) -> None:
        theirs = load_party(name, {})
        others = [each for each in theirs if name_key(each) not in map(name_key, self)]
        some = either((others or list(theirs))[:5], "and")
        if others or theirs.scene.game is not self.scene.game:
            raise WodmagicError(f'"{name}" holds another party, with {some}. Choose another file.')

    def _autosave(self) -> None:
        try:
            if self.autosaved and storage.exists(self.autosaved):
                self._check_own(self.autosaved)
            if self.autosaved:
                self.save(self.autosaved, overwrite=True)
            self.trouble = ""
        except WodmagicError as error:
            self.trouble = f"The last change is not saved. {error}"

    def blocks(self) -> list[Block]:
        trackers = [block for each in self.values() for block in each.blocks()]
        return [
            Title(
                self.scene.title or "The party",
                f"saved to {self.autosaved} after each change" if self.autosaved else "",
            ),
            *trackers,
            *not_counted(self.scene.unused),
        ]


def load_party(name: str, options: Mapping[str, str]) -> Party:
    text = file_text(name).lstrip("\ufeff")
    if kind_of(name, text) == "fight":
        raise WodmagicError(f'"{name}" is a saved fight. Open it with `%encounter load {name}`.')
    try:
        return Party(text, options)
    except WodmagicError as error:
        raise WodmagicError(
            f'"{name}" cannot be read as a party, and is left alone. '
            f'For another kind of file, write `pc load "{name}"` in a `%%cast` cell.\n{error}'
        ) from None


class Loan:
    """Those of the party whom an encounter took, as they then stood."""

    def __init__(self, party: Party, names: Sequence[str]) -> None:
        self.party, self.names = party, names
        self._since, self._after = len(party.cast.history), party.keeper

    def _states(self, cast: Cast) -> tuple[Any, ...]:
        """What rolls have done to the party since the loan is done again, on top."""
        own = self.party.cast
        places = {own[name].place: cast[name] for name in self.names}
        # Through their cast lines, so that nothing is kept that ends with a fight.
        ends = [
            (place, group_of(own.members[place], each.state).members(own.options)[0].start)
            for place, each in places.items()
        ]
        return applied(replaced(own.states, ends), (each for each in own.history[self._since :] if each[0] in places))

    def is_kept(self, cast: Cast) -> bool:
        return self.party.keeper is self and self._states(cast) == self.party.cast.states

    def keep(self, cast: Cast) -> None:
        party = self.party
        if party.cast.retired or party.keeper not in (self, self._after):
            raise WodmagicError(
                "The party has moved on since this encounter took it, and keeping would undo that. Run its cell again."
            )
        states, party.keeper = self._states(cast), self
        party.cast.become(states)
