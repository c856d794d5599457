"""The names of the classic games."""

from __future__ import annotations

from wodmagic.core.rules.rule import Rule
from wodmagic.syntax.dice.notation import only_d10s, starts_with_dice
from wodmagic.syntax.phrases.grammar import Grammar, reads
from wodmagic.syntax.phrases.phrase import PhraseReader, heads
from wodmagic.syntax.phrases.terms import NUMERIC
from wodmagic.syntax.tokens import Cursor

from ..rules.dice import Classic, ClassicContest, ClassicDamage, ClassicExtended
from ..rules.state import Kindred

_SPECIAL_DICE = ("hunger", "rage", "desperation")
_GAMES = ("v20", "w20", "m20", "c20", "da20", "dav20", "wr20", "owod", "cwod")


def _is_classic(reader: PhraseReader) -> bool:
    """Whether the phrase is a classic character's, or has no character where all who are known are classic."""
    characters = [reader.actor] if reader.actor else reader.scope.characters.values()
    return bool(characters) and all(isinstance(each.state, Kindred) for each in characters)


def _kind(reader: PhraseReader) -> type[Rule]:
    """By the words that follow the pool. `vs diff 6` is a difficulty, and `vs the guard` a label."""
    cursor = reader.cursor
    if _is_classic(reader) and cursor.peek().key == "damage":
        return ClassicDamage
    for ahead in range(1, len(cursor.tokens) - cursor.at):
        word, before = cursor.peek(ahead).key, cursor.peek(ahead - 1).key
        following = [cursor.peek(ahead + step) for step in (1, 2) if cursor.peek(ahead + step).key not in (".", ":")]
        if word in ("vs", "versus", "against") and following and following[0].key not in ("diff", "difficulty", "dc"):
            named = any(key.startswith(following[0].key) for key in reader.scope.characters if following[0].key)
            if named or any(token.kind in NUMERIC for token in following):
                return ClassicContest
        if before != "+" and (word == "damage" or (word == "soak" and cursor.peek(ahead + 1).kind in NUMERIC)):
            return ClassicDamage
    return Classic


@reads(Classic)
class ClassicGrammar(Grammar):
    def prefix(self, reader: PhraseReader) -> type[Rule] | None:
        cursor, first = reader.cursor, reader.cursor.at
        if reader.game_name(*_GAMES):
            return _kind(reader)
        if cursor.look(heads())[0] is Classic:
            cursor.match(heads())
            if (kind := _kind(reader)) is not Classic:
                return kind
        cursor.at = first
        if cursor.peek().key == "extended" and cursor.look(heads())[0] is not ClassicExtended and _is_classic(reader):
            cursor.take()
            return ClassicExtended
        return None

    def shape(self, reader: PhraseReader) -> type[Rule] | None:
        cursor = reader.cursor
        newer = not reader.actor and (reader.named_game or any(token.key in _SPECIAL_DICE for token in cursor.tokens))
        if newer or not _is_classic(reader) or (starts_with_dice(cursor) and not _is_pool_of_d10s(cursor)):
            return None
        return _kind(reader)


def _is_pool_of_d10s(cursor: Cursor) -> bool:
    return only_d10s(cursor) and any(token.key in ("diff", "difficulty") for token in cursor.tokens)


@reads(ClassicDamage)
class DamageGrammar(Grammar):
    stops = ("damage",)
