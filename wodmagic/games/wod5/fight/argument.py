"""`argue`: a fight whose margins are superficial Willpower damage, and in which the Impaired concede."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import NamedTuple

from wodmagic.core.characters.game import Member
from wodmagic.core.errors import WodmagicError
from wodmagic.fights.fight import FightRule
from wodmagic.games.darkness.sheet.sums import Sum, read_sum, traits_in
from wodmagic.syntax.tokens import Cursor

from ..rules.damage import Blow, Harm, Wound
from ..rules.state import Footing, State
from ..sheet.sheet import DarkSheet
from .fight import Aim, DarkFight
from .moments import read_in_force
from .tactics import Style


class Arguer(NamedTuple):
    """A character as a fight sees one, with Willpower in the place of Health."""

    state: State

    @property
    def standing(self) -> bool:
        return self.state.standing and self.left > 0

    @property
    def left(self) -> int:
        return self.state.rating("willpower") or 0

    def footing(self, _kind: str) -> Footing:
        return self.state.footing("social")

    def endangered(self, change: int) -> Arguer:
        return Arguer(self.state.endangered(change))

    def wounded(self, wound: Wound) -> Arguer:
        return Arguer(self.state.shaken(wound))


def _arguing_with(member: Member, pool: Sum) -> Member:
    sheet = replace(member.sheet, argue=pool, given=member.sheet.given | {"argue"})
    try:
        sheet.numbers()
    except WodmagicError as error:
        raise error.within(f"{member.name}: ") from None
    return replace(member, sheet=sheet)


def _ready(member: Member) -> Member:
    """A quick NPC that has no pool of its own argues with `social`."""
    if member.sheet.argue:
        return member
    if "social" in member.sheet.traits:
        return _arguing_with(member, ((1, "social"),))
    advice = f"Or name the pool in the step, as in `{member.name} manipulation+persuasion`."
    raise WodmagicError(str(member.missing("argue")), advice=advice)


def _pool_words(sheet: DarkSheet) -> tuple[str, ...]:
    """A pool that is only a number is social."""
    words = sheet.words("argue")
    return words if len(words) > 1 else (*words, "social")


class Argument(DarkFight):
    """Powers that are on count for its pools. Nobody pays for more."""

    options = FightRule
    deadly = False
    track = "willpower"
    roles = ("argue", "argue")

    def __init__(self, rule: FightRule, first: Sequence[Member], second: Sequence[Member]) -> None:
        super().__init__(rule, list(map(_ready, first)), list(map(_ready, second)))

    @staticmethod
    def read_pool(cursor: Cursor, members: Sequence[Member], stops: Collection[str]) -> list[Member]:
        """Take the pool that follows a name in the step, and give those of that name as they argue with it."""
        if cursor.peek().key != "with":
            pool = read_sum(cursor, {*stops, "with"}, "A pool is traits or a number, as in `charisma+persuasion`.")
            members = [_arguing_with(member, pool) for member in members]
        return read_in_force(cursor, members)

    def parts(self, state: State) -> tuple[object, ...]:
        return (Arguer(state), *self.scratch)

    def whole(self, parts: Sequence[Arguer]) -> State:
        return parts[0].state

    def _style(self, member: Member) -> Style:
        return Style(member.sheet.powers)

    def _words(self, who: int, role: str) -> tuple[str, ...]:
        return _pool_words(self.sheets[who])

    def _made_of(self, sheet: DarkSheet, role: str) -> list[str]:
        """Its traits, where the pool is just their sum."""
        traits = list(traits_in(sheet.argue))
        is_their_sum = all(sign > 0 and part in sheet.traits for sign, part in sheet.argue)
        if is_their_sum and sum(sheet.traits[name] for name in traits) == sheet.number(role):
            return traits
        return [role]

    def _harm(self, blow: Blow, target: int, aim: Aim) -> Harm:
        return Harm()

    def _shoots(self, who: int) -> bool:
        return False
