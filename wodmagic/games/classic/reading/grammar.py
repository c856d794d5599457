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
        with cursor.lookahead(ahead):
            if _at_opponent(reader):
                return ClassicContest
            if _at_damage(cursor):
                return ClassicDamage
    return Classic


def _at_opponent(reader: PhraseReader) -> bool:
    """Whether the cursor is at a `vs` with a character's name or a pool after it."""
    cursor = reader.cursor
    if cursor.peek().key not in ("vs", "versus", "against"):
        return False
    following = [token for token in (cursor.peek(1), cursor.peek(2)) if token.key not in (".", ":")]
    if following and following[0].key in reader.scope.characters:
        return True
    if not following or following[0].key in ("diff", "difficulty", "dc", ""):
        return False
    named = any(key.startswith(following[0].key) for key in reader.scope.characters)
    return named or any(token.kind in NUMERIC for token in following)


def _at_damage(cursor: Cursor) -> bool:
    """After a `+`, these words are traits in the pool."""
    word = cursor.peek().key
    if cursor.peek(-1).key == "+":
        return False
    return word == "damage" or (word == "soak" and cursor.peek(1).kind in NUMERIC)


def _contest_or_damage(reader: PhraseReader) -> type[Rule] | None:
    """The rule, if the plain roll's first word starts a roll of another kind."""
    if reader.cursor.match(heads()) is not Classic:
        return None
    kind = _kind(reader)
    return None if kind is Classic else kind


@reads(Classic)
class ClassicGrammar(Grammar):
    def prefix(self, reader: PhraseReader) -> type[Rule] | None:
        cursor = reader.cursor
        if reader.game_name(*_GAMES):
            return _kind(reader)
        if kind := cursor.attempt(lambda: _contest_or_damage(reader)):
            return kind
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
