"""What joins a scene to the party. The scene reads the party's record, and Keep adds the scene's moves to it."""

from __future__ import annotations

import zlib
from collections.abc import Mapping, Sequence
from functools import partial

from wodmagic.core.characters.game import Member
from wodmagic.core.characters.sheet import State
from wodmagic.core.errors import WodmagicError, in_words
from wodmagic.core.telling.blocks import plural
from wodmagic.scenes.cast import Cast, Character
from wodmagic.scenes.play import Playthrough
from wodmagic.scenes.record import Edit, States, replayed, tick
from wodmagic.scenes.scene import SKIPPED
from wodmagic.syntax.files.saved import KeptScene, group_of

from .kept import Keeping
from .party import Party


def checksum(*parts: object) -> str:
    return f"{zlib.crc32(repr(parts).encode()):08x}"


def settled(member: Member, state: State) -> State:
    """Through its cast line, which holds nothing that ends with a fight."""
    start: State = group_of(member, state).members(member.options)[0].start
    return start


def is_same_shape(one: State, other: State) -> bool:
    """Whether they count the same things. A sheet may have gained spells or actions since its fight was saved."""
    return _shape(one) == _shape(other)


def _shape(value: object) -> object:
    """The length of each row of counts in a state, such as its spell slots. What has no such row is left out."""
    if not isinstance(value, tuple):
        return 0
    if hasattr(value, "_fields"):
        return list(filter(None, map(_shape, value)))
    return len(value) if all(type(each) is int for each in value) else 0


class Loan:
    """Those of the party who are in a scene. `copies` have entries of their own there, and are not kept."""

    def __init__(
        self, party: Party, cast: Cast, names: Sequence[str], copies: Sequence[str], name: str, key: str
    ) -> None:
        self.party, self.cast = party, cast
        self._taken = [each for each in names if is_same_shape(party[each].member.start, cast[each].state)]
        self._changed = [each for each in (*names, *copies) if each not in self._taken]
        self.name, self.key = name, key
        self.when = tick()
        self.refusal = ""  # why it can never be kept
        self.resumed = False  # from a file, so that it is no second run of its scene
        self._own: set[int] = set()  # when it was kept
        self.catch_up()
        cast.sources.append(self._borrowed)
        party.cast.listeners.append(cast.refresh)
        party.loans.add(self)
        cast.refresh()

    @property
    def names(self) -> list[str]:
        """An undo can take a reinforcement away again."""
        return [each for each in self._taken if each in self.cast]

    @property
    def copies(self) -> list[str]:
        return [each for each in self._changed if each in self.cast]

    @property
    def _places(self) -> dict[int, int]:
        return {self.party[each].place: self.cast[each].place for each in self.names}

    def admit(self, member: Member) -> None:
        """Take in a reinforcement who has the name of one of the party. With any other entries it is a copy."""
        own = self.party[member.name]
        self._taken = [each for each in self._taken if self.party[each] is not own]
        self._changed = [each for each in self._changed if self.party[each] is not own]
        as_it_stands = group_of(own.member, own.state)._replace(pc=member.pc, name=member.name)
        is_the_same = as_it_stands.spelled(whole=True) == group_of(member).spelled(whole=True)
        (self._taken if is_the_same else self._changed).append(member.name)
        self.cast.refresh()

    def close(self) -> None:
        """Its scene is no longer shown, and need not follow."""
        if self.cast.refresh in self.party.cast.listeners:
            self.party.cast.listeners.remove(self.cast.refresh)

    def characters(self) -> list[Character]:
        """For rolls in other cells, which read the scene and change the party."""
        return [Character(self.cast, self.cast[each].place, self.party[each]) for each in (*self.names, *self.copies)]

    # The scene's view

    def _party_edits(self) -> list[Edit]:
        return [*self.party.cast.edits, *self.party.kept.edits(without=self.key)]

    def _party_after(self, edits: Sequence[Edit]) -> States:
        return replayed(tuple(member.start for member in self.party.cast.members), edits)

    def _borrowed(self) -> list[Edit]:
        """First the party as it stood when it was taken, less whatever has been undone. Then its later changes."""
        edits = self._party_edits()
        members = self.party.cast.members
        then = self._party_after([edit for edit in edits if edit.when < self.when])
        taken = [
            (here, partial(_as_taken, self.cast.members[here], members[at], then[at]))
            for at, here in self._places.items()
        ]
        later = [edit for edit in edits if edit.when > self.when]
        copies = {self.party[each].place: self.cast[each].place for each in self.copies}
        for_copies = [edit.moved(copies) for edit in later if edit.via is self.cast]
        return [Edit(tuple(taken), when=-1), *(edit.moved(self._places) for edit in later), *for_copies]

    def bases(self, play: Playthrough) -> dict[str, Mapping[str, State]]:
        """For a fight's file: the party's view of them, by each stamp that its file may have for this scene."""
        views = {self.party.kept.stamp_of(self.key): self._party_after(self._party_edits())}
        if kept := self.party.kept.by_key().get(self.key):
            views[kept.scene.stamp] = self.party.cast.states
        keeping = self._keeping(self._moves(play))
        views.setdefault(keeping.scene.stamp, self._party_after([*self._party_edits(), *keeping.edits]))
        own = [self.party[name] for name in self.names]
        return {
            stamp: {each.name: settled(each.member, states[each.place]) for each in own}
            for stamp, states in views.items()
        }

    # Keeping

    def catch_up(self) -> None:
        """The scenes that were kept so far are no obstacle to this one."""
        self._known = {each.when for each in self.party.kept.keepings}

    def overtaken_by(self) -> str:
        """The name of a scene with any of the same characters that was kept after this one took them."""
        for each in self.party.kept.by_key().values():
            shares = any(place in self._places for place, _ in each.edits[-1].alterations)
            if shares and each.scene.key != self.key and each.when not in self._known:
                return each.scene.name
        return ""

    def obstacle(self) -> str:
        if self.party.cast.retired:
            return (
                "The party has moved on: its sheets were changed after this scene took it. Run this cell again. "
                "If this scene was never kept, `%encounter save FILE` and `%encounter load FILE` carry it over instead."
            )
        if self.refusal:
            return self.refusal
        if not self.names:
            return f"Nobody here can be kept. {self.about_copies()}"
        if other := self.overtaken_by():
            return (
                f"The party has moved on: “{other}” was kept after this scene took it. "
                "Run this cell again, or press Catch up on its screen."
            )
        return ""

    def about_copies(self) -> str:
        if not self.copies:
            return ""
        if len(self.copies) == 1:
            said = "has entries of its own here, so Keep leaves that character out."
        else:
            said = "have entries of their own here, so Keep leaves them out."
        return f"{in_words(self.copies)} {said} `%roll` still changes the party too."

    def about_repeating(self) -> str:
        repeats = any(each.name == self.name and each.key != self.key for each in self.party.kept.scenes())
        if self.resumed or not repeats or self.key in self.party.kept.by_key():
            return ""
        said = f"The party already holds an earlier run of “{self.name}”, so keeping this one counts the scene again."
        if any(each.details.get("kept") == self.name for each in self.party.record.undoable):
            said += " To play it in place of that run, press Undo on the party's screen until that run is taken back."
        return said

    def about_replacing(self) -> str:
        """Where a saved fight was played on and kept, and is now resumed from the save."""
        kept = self.party.kept.by_key().get(self.key)
        if kept is None or kept.when in self._own:
            return ""
        return (
            f"The party holds “{self.name}” as it was played and kept another time. Keeping this one takes its place, "
            "and Undo on the party's screen brings that back."
        )

    def _moves(self, play: Playthrough) -> tuple[Edit, ...]:
        ours = set(self._places.values())
        edits = (*play.edits(), *play.cast.edits)
        return tuple(edit for edit in edits if any(place in ours for place, _ in edit.alterations))

    def is_kept(self, play: Playthrough) -> bool:
        kept = self.party.kept.by_key().get(self.key)
        return kept is not None and kept.moves == self._moves(play)

    def is_pending(self, play: Playthrough) -> bool:
        """Whether the scene shows any of them otherwise than the party does."""
        pairs = [(self.party[name], play.cast[name]) for name in self.names if name in play.cast]
        return any(settled(own.member, own.state) != settled(own.member, here.state) for own, here in pairs)

    def keep(self, play: Playthrough) -> None:
        self.party.passing.once(f"keep {self.name}", lambda: self._keep(play))
        if play.cast is not self.cast:  # it was played off the screen, which still shows them as they were before
            self.party.take_back([self.party[name] for name in self.names])

    def _keep(self, play: Playthrough) -> None:
        if obstacle := self.obstacle():
            raise WodmagicError(obstacle)
        if self.is_kept(play):
            return
        warnings = self.about_repeating(), self.about_replacing(), self.about_copies()
        keeping = self._keeping(self._moves(play))
        self._own.add(keeping.when)
        self.party.keep(keeping, self._rested(play))
        for warning in filter(None, warnings):
            self.party.warn(warning)

    def _rested(self, play: Playthrough) -> list[str]:
        """Those for whom a rest or a new night came in the steps that have been played."""
        steps = zip(play.scene.steps, play.now().outcomes, strict=False)
        resting = [step for step, outcome in steps if outcome != SKIPPED and step.passes_time]
        return [name for name in self.names if any(self.cast[name].place in step.who for step in resting)]

    def _keeping(self, moves: tuple[Edit, ...]) -> Keeping:
        """The scene's moves as edits of the party, and one more that ends all that lasts only for a fight."""
        back = {here: at for at, here in self._places.items()}
        who = in_words(self.names) if len(self.names) < 5 else plural(len(self.names), "character")
        ending = Edit(
            tuple((at, partial(settled, self.party.cast.members[at])) for at in self._places),
            f"Kept “{self.name}” for {who}",
        )
        edits = (*(edit.moved(back) for edit in moves), ending)
        stamp = checksum(self._party_after([*self._party_edits(), *edits]))
        return Keeping(KeptScene(self.key, stamp, self.name), moves, edits)


def _as_taken(member: Member, own: Member, state: State, _start: State) -> State:
    """The scene may have put the character on the other side."""
    start: State = group_of(own, state)._replace(pc=member.pc).members(member.options)[0].start
    return start
