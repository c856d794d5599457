"""Where a d20 phrase is more than its fields say: damage dice, a character's action, and a bonus without its word."""

from __future__ import annotations

import re
from typing import ClassVar

from wodmagic.core.errors import either
from wodmagic.core.rules.fields import fields_of
from wodmagic.core.rules.rule import Rule
from wodmagic.syntax.dice.notation import at_amount, read_formula, starts_with_dice
from wodmagic.syntax.phrases.draft import Draft
from wodmagic.syntax.phrases.grammar import Grammar, reads
from wodmagic.syntax.phrases.options import put
from wodmagic.syntax.phrases.phrase import PhraseReader
from wodmagic.syntax.phrases.terms import NUMERIC
from wodmagic.syntax.tokens import Cursor, name_key

from ..rules.actions import DAMAGE_TYPES, PERSISTENT, Action, Attack, Harm
from ..rules.check import DyingRolls
from ..rules.damage_a_round import OwnAction
from ..rules.effects import Takes
from ..sheet.sheet import D20Sheet

_CRITICAL_RANGE = re.compile(r"(?i)crits?(?: on| range)? (1\d|[2-9]) ?- ?20\b")
_HARM = "|".join(("damage", "dmg", *DAMAGE_TYPES))
_BONUS_DAMAGE = rf"(?i)(?:{_HARM}) bonus\b|bonus (?:[-+]?[\dd][\dd+-]* )?(?:{_HARM})\b(?! \d*d\d)"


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
            ends_a_part = before.kind in NUMERIC or before.key in ("half", "basic", "damage", "point", ",")
            apart = not cursor.touches() and cursor.peek().key not in ("+", "-")
            if ends_a_part and apart and starts_with_dice(cursor):
                return True
    return False


def _refuse_bonus_damage(cursor: Cursor) -> None:
    """`bonus` is added to the d20, which `damage bonus 2` and `bonus 1d6 fire` cannot mean."""
    if re.match(_BONUS_DAMAGE, cursor.plain[cursor.peek().start :]):
        cause = "`bonus` is added to the d20. Put all the damage in one sum, as in `1d8+1d6+4`."
        raise cursor.error(cause, None, cursor.at + 2)


class D20Grammar(Grammar):
    def bare_value(self, reader: PhraseReader, draft: Draft) -> bool:
        """Take `crit 19-20`, as the books write it."""
        cursor, spec = reader.cursor, fields_of(draft.rule).get("crit")
        found = _CRITICAL_RANGE.match(cursor.plain, cursor.peek().start)
        if not (found and spec and spec.kind == "number"):
            return False
        put(cursor, draft.values, spec, int(found[1]), cursor.at)
        cursor.seek(found.end())
        return True


def late_amount(reader: PhraseReader, draft: Draft) -> bool:
    """Take an effect's number or dice, wherever it stands."""
    found = "amount" not in draft.values and (at_amount(reader.cursor) or reader.values.at_number())
    if found:
        draft.values["amount"] = read_formula(reader.cursor, reader.values.slot)
    return found


@reads(Takes)
class TakesGrammar(Grammar):
    """The amount of persistent damage may follow its words, as in `persistent fire 2d6`."""

    def has_no_terms(self, reader: PhraseReader) -> bool:
        first, second = reader.cursor.peek().key, reader.cursor.peek(1).key
        return first == PERSISTENT or (first in DAMAGE_TYPES and second == PERSISTENT)

    def bare_value(self, reader: PhraseReader, draft: Draft) -> bool:
        return late_amount(reader, draft)


@reads(DyingRolls)
class DyingGrammar(D20Grammar):
    def bare_value(self, reader: PhraseReader, draft: Draft) -> bool:
        """A signed number is the bonus. The dash of `failures 1-2` and of `failures 1 - 2` is no sign."""
        cursor, first = reader.cursor, reader.cursor.at
        signed = cursor.peek().key in ("+", "-") and (cursor.peek(1).kind in NUMERIC or starts_with_dice(cursor))
        joins = cursor.peek(-1).kind in NUMERIC and (cursor.touches() or not cursor.touches(1))
        if not signed or joins:
            return super().bare_value(reader, draft)
        put(cursor, draft.values, fields_of(draft.rule)["bonus"], read_formula(cursor, reader.values.slot), first)
        return True


class RoundGrammar(D20Grammar):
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
        _refuse_bonus_damage(cursor)
        if super().bare_value(reader, draft):
            return True
        if "damage" in draft.values or cursor.peek().key in ("+", "-"):
            return bool(cursor.words("damage"))
        if not (starts_with_dice(cursor) or cursor.peek().kind in NUMERIC):
            return False
        first = cursor.at
        draft.values["damage"] = read_formula(cursor, reader.values.slot)
        if _has_stray_number(cursor, first):
            raise cursor.error("Put the bonus first, and all the damage in one sum: `+7 1d8+4 attacks 2`.", first)
        return True


def at_armour_class(cursor: Cursor, ahead: int = 0) -> bool:
    """Whether `vs ac 15` or `vs 15` stands so many tokens ahead, where a target's name might."""
    with cursor.lookahead(ahead):
        cursor.words("vs", "versus", "against")
        cursor.skip(".")
        return cursor.peek().key in ("ac", "dc") or cursor.peek().kind in NUMERIC


def is_played(reader: PhraseReader, rule: type[Rule]) -> bool:
    """Whether the phrase starts with a character of this rule's game."""
    return bool(reader.actor and reader.actor.member.game.name == rule.game)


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


class OwnActionGrammar(D20Grammar):
    rule: ClassVar[type[OwnAction]]

    def prefix(self, reader: PhraseReader) -> type[Rule] | None:
        if not is_played(reader, self.rule):
            return None
        actions, cursor = _actions(reader), reader.cursor
        action, length = cursor.look(actions, 20, translate=False)
        if not action or at_armour_class(cursor, length):
            return None
        lacks_target = action.name and cursor.peek(length).kind == "end"
        return self.rule if lacks_target or cursor.peek(length).key in ("vs", "versus", "against") else None

    def bare_value(self, reader: PhraseReader, draft: Draft) -> bool:
        if "action" in draft.values:
            _refuse_bonus_damage(reader.cursor)
            return super().bare_value(reader, draft)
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
