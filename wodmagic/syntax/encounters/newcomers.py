"""The one line that adds to a cast in the middle of a fight."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from wodmagic.core.characters.game import Game, Member
from wodmagic.core.errors import WodmagicError

from ..files.saved import group_of
from ..tokens import Cursor, name_key
from .cast import Group, check_copies, name_of
from .entries import read_entries
from .lines import SourceLine, code_and_comment, side_of
from .sides import SIDES, items_of, side_spelled_out, singulars
from .sources import Sources, groups_of


def read_cast_line(
    text: str, game: Game, options: Mapping[str, str], present: Sequence[Member], sources: Sources | None = None
) -> list[Member]:
    """A cast line or a side's line, whose `npc` or `foes:` may be left out. A name that is present gives more of it."""
    reader = _Newcomers(game, present, sources or Sources())
    return [member for group in reader.groups(code_and_comment(text.strip())[0]) for member in group.members(options)]


class _Newcomers:
    def __init__(self, game: Game, present: Sequence[Member], sources: Sources) -> None:
        self.game, self.sources = game, sources
        self.present = {name_key(member.group): member for member in reversed(present)}

    def groups(self, text: str) -> list[Group]:
        cursor = Cursor(text)
        side = side_of(cursor)
        if cursor.peek().key in SIDES and cursor.peek(1).key == ":":
            side = SIDES[cursor.take().key]
            cursor.take()
        rest = text[cursor.peek().start :]
        if not rest:
            raise WodmagicError("Say who joins, as in `2 wolves` or `Guard x2`.")
        is_a_name = name_key(rest) in {*self.present, *self.sources.party}
        items = [] if is_a_name or cursor.peek().key == "load" else items_of(f"foes: {rest}")
        if not items:
            return self._of_line(rest, side)
        return [group for like, copies in items for group in self._so_many(like, copies, side)]

    def _more_of(self, name: str, copies: int | None, side: str | None) -> list[Group]:
        """Nobody, unless one of that name is present."""
        for key in singulars(name_key(name)):
            if same := self.present.get(key):
                pc = same.pc if side is None else side == "pc"
                return [group_of(same)._replace(name=same.group, pc=pc, copies=copies)]
        return []

    def _so_many(self, like: str, copies: int, side: str | None) -> list[Group]:
        check_copies(copies)
        if more := self._more_of(like, copies, side):
            return more
        if name_key(like) in self.sources.party:
            return self._of_line(like if copies == 1 else f"{like} x{copies}", side)
        line = SourceLine(f"{'party' if side == 'pc' else 'foes'}: {copies} {like}", range(1))
        (written,) = side_spelled_out(line, self.game)
        if written is line:
            return self._of_line(f"{like} x{copies}", side)
        return self._of_line(written.text.partition(" ")[2], side)

    def _of_line(self, text: str, side: str | None) -> list[Group]:
        """Without its `pc` or `npc`."""
        cursor, game = Cursor(text), self.game
        name, copies = name_of(cursor)
        if cursor.done and (more := self._more_of(name, copies, side)):
            return more
        own = self.sources.party.get(name_key(name))
        pc = own.pc if own and side is None else side == "pc"
        typed = read_entries(cursor, game)
        groups = groups_of(Group(name, pc, copies, game, typed, typed), (), self.sources)
        return [each._replace(entries=game.lines.used_up(each.entries)) for each in groups] if game.lines else groups
