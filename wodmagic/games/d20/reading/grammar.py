"""How damage a round is known: by dice among a d20 roll's options, or by a character's action."""

from __future__ import annotations

import re
from typing import ClassVar

from wodmagic.core.errors import either
from wodmagic.core.rules.rule import Rule
from wodmagic.syntax.dice.notation import read_formula, starts_with_dice
from wodmagic.syntax.phrases.draft import Draft
from wodmagic.syntax.phrases.grammar import Grammar, reads
from wodmagic.syntax.phrases.phrase import PhraseReader
from wodmagic.syntax.phrases.terms import NUMERIC
from wodmagic.syntax.tokens import Cursor, name_key

from ..rules.actions import DAMAGE_TYPES, Action, Attack, Harm
from ..rules.damage_a_round import OwnAction
from ..sheet.sheet import D20Sheet


def _has_stray_number(cursor: Cursor, first: int) -> bool:
    """Whether the damage just read has a number that would go to the wrong sum, as `1d6+4 ×2` and `1d8 fire + 4` do."""
    start, end = cursor.tokens[first].start, cursor.peek(-1).end
    before, damage, after = cursor.plain[:start], cursor.plain[start:end], cursor.plain[end:]
    has_bonus = re.search(r"\d", re.sub(r"(?i)5e|pf2|[ad]c \d+", "", before))
    late_bonus = re.search(r"[-+]\d+ [-+]\d+$", damage) and not has_bonus
    typed_apart = cursor.peek().key in DAMAGE_TYPES and re.match(r" *\w+( damage)? [-+] \d", after)
    multiplied = re.search(r"[-+]\d+ \*\d+$", damage)
    return bool(late_bonus or typed_apart or multiplied)


def _damage_follows(cursor: Cursor) -> bool:
    """Whether dice stand by themselves further on, and not as a part of the bonus, as in `+5 +1d4`."""
    with cursor.lookahead():
        while not cursor.done:
            before = cursor.take()
            ends_a_part = before.kind in NUMERIC or before.key in ("half", "basic", "damage", ",")
            apart = not cursor.touches() and cursor.peek().key not in ("+", "-")
            if ends_a_part and apart and starts_with_dice(cursor):
                return True
    return False


class RoundGrammar(Grammar):
    rule: ClassVar[type[Rule]]
    openings: ClassVar[tuple[str, ...]]  # without dice after them, they are plain d20 rolls

    def prefix(self, reader: PhraseReader) -> type[Rule] | None:
        return reader.cursor.attempt(lambda: self._opening(reader.cursor))

    def _opening(self, cursor: Cursor) -> type[Rule] | None:
        if not cursor.words(*self.openings):
            return None
        cursor.words("damage")
        return self.rule if _damage_follows(cursor) else None

    def bare_value(self, reader: PhraseReader, draft: Draft) -> bool:
        cursor = reader.cursor
        if "damage" in draft.values or cursor.peek().key in ("+", "-"):
            return bool(cursor.words("damage"))
        if not (starts_with_dice(cursor) or cursor.peek().kind in NUMERIC):
            return False
        first = cursor.at
        draft.values["damage"] = read_formula(cursor, reader.values.slot)
        if _has_stray_number(cursor, first):
            raise cursor.error("Put the bonus first, and all the damage in one sum: `+7 1d8+4 attacks 2`.", first)
        return True


def _actions(reader: PhraseReader) -> dict[str, Action]:
    """The actor's actions that do harm, by their names."""
    sheet = reader.actor.member.sheet if reader.actor else None
    if not isinstance(sheet, D20Sheet):
        return {}
    harmful = [
        each
        for each in sheet.all_actions
        if any(isinstance(part.effect, Attack | Harm) for part in each.with_members())
    ]
    return {name_key(each.name or "attack"): each for each in harmful}


@reads(OwnAction)
class OwnActionGrammar(Grammar):
    def prefix(self, reader: PhraseReader) -> type[Rule] | None:
        actions, cursor = _actions(reader), reader.cursor
        action, length = cursor.look(actions, 20, translate=False)
        if not action:
            return None
        lacks_target = action.name and cursor.peek(length).kind == "end"
        return OwnAction if lacks_target or cursor.peek(length).key in ("vs", "versus", "against") else None

    def bare_value(self, reader: PhraseReader, draft: Draft) -> bool:
        if "action" in draft.values:
            return False
        cursor, actor = reader.cursor, reader.actor
        draft.values["action"] = cursor.match(_actions(reader), 20, translate=False)
        cursor.words("vs", "versus", "against")
        cursor.skip(".")
        target = reader.character()
        assert actor
        if target is None or target.member.game is not actor.member.game:
            others = [name for name in actor.cast if name != actor.name][:5]
            such_as = f", such as {either(others)}" if others else ""
            raise cursor.error(f"Name its target after `vs`{such_as}.")
        if "ac" not in target.member.sheet.given:
            raise target.member.missing("ac")
        reader.actors.append(target)
        return True
