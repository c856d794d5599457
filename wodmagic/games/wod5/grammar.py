"""How a pool is known without a first word, and the shorthand that it takes."""

from __future__ import annotations

from ...core.fields import fields_of
from ...syntax.draft import Draft
from ...syntax.grammar import Grammar, reads
from ...syntax.notation import only_d10s, starts_with_dice
from ...syntax.options import options_of
from ...syntax.phrase import PhraseReader
from ...syntax.terms import NUMERIC, TermReader
from .rolls import ContestRoll, TestRoll
from .rules.contest import Contest
from .rules.pool import Pool
from .rules.test import Test

_POOL_OPTIONS = {"difficulty", "hunger", "rage", "desperation", "willpower", "specialty"}
_GAMES = ("v5", "w5", "wod5", "vtm5", "vtm", "wta5", "htr5")
_VERSUS = ("vs", "versus", "against")


def _options_ahead(reader: PhraseReader) -> set[str]:
    """The options of a pool that the rest of the line holds."""
    cursor, start = reader.cursor, reader.cursor.at
    options, met = options_of(Contest) | options_of(Test), set()
    while not cursor.done:
        spec, length = cursor.look(options) if cursor.peek().kind == "word" else (None, 0)
        word = cursor.run(length)
        cursor.at += max(1, length)
        cursor.skip("=", ":")
        if spec and spec.name == "vs":
            opposed = cursor.look(options)[0] is not options["diff"] and not cursor.done
            if opposed and (word != "against" or cursor.peek().kind != "word" or reader.character()):
                met.add("vs")
        elif spec and word != "dc" and (spec.kind != "number" or spec.names or reader.values.at_number()):
            met.add(spec.name)
    cursor.at = start
    return met


def _shape(reader: PhraseReader) -> type[Test | Contest] | None:
    cursor, met = reader.cursor, _options_ahead(reader)
    opposed_pools = "vs" in met and cursor.plain.lower().count("d10") > 1
    if starts_with_dice(cursor) and not (only_d10s(cursor) and (opposed_pools or met & _POOL_OPTIONS)):
        return None
    return ContestRoll if "vs" in met else TestRoll


@reads(Pool)
class PoolGrammar(Grammar):
    summable = ("rage", "power")  # they may be traits too


@reads(Test)
class TestGrammar(PoolGrammar):
    __test__ = False
    stops = ("vs", "against")
    opening = "6 hunger 1 diff 3"

    def prefix(self, reader: PhraseReader) -> type[Test | Contest] | None:
        reader.game_name(*_GAMES)
        return None

    def shape(self, reader: PhraseReader) -> type[Test | Contest] | None:
        return _shape(reader)

    def after_terms(self, reader: PhraseReader, draft: Draft, terms: TermReader) -> None:
        """`7 2 4` is pool, Hunger, difficulty. As dice bots have it, `v5 7 2` is pool and Hunger."""
        cursor, first = reader.cursor, reader.cursor.at
        if not terms.terms or cursor.peek().kind not in NUMERIC or reader.option_after_number(options_of(Test)):
            return
        if reader.named_game and cursor.peek(1).kind not in NUMERIC and not cursor.touches(1):
            draft.values["hunger"] = reader.values.value(fields_of(Test)["hunger"], None, cursor.at)
            return
        if cursor.peek(1).kind not in NUMERIC:
            pool, number = cursor.typed(0), cursor.peek().key
            if cursor.touches(1):
                message = "Dice cannot follow a pool. Join them with `+`, or split them with `;`."
                raise cursor.error(message, first, first + 3)
            raise cursor.error(
                f"Is {number} Hunger or the difficulty? Write `{pool} hunger {number}` or `{pool} diff {number}`."
            )
        for name in "hunger", "difficulty":
            draft.values[name] = reader.values.value(fields_of(Test)[name], None, cursor.at)

    def ends_here(self, reader: PhraseReader) -> bool:
        """`vs diff 3` is the difficulty. Any other `vs` starts a label."""
        cursor = reader.cursor
        if not cursor.words(*_VERSUS):
            return False
        cursor.skip(".", ":")
        if cursor.done:
            raise cursor.error("`vs` needs the opponent's pool after it, as in `7 vs 5`.", cursor.at - 1)
        return not cursor.look(options_of(Test))[0]


@reads(Contest)
class ContestGrammar(PoolGrammar):
    def after_side(self, reader: PhraseReader) -> None:
        spec = reader.cursor.look(options_of(Test))[0]
        if spec and spec.names:
            raise reader.cursor.error(
                f"A contest takes no `{spec.keyword}`: the defender's successes are the difficulty. Keep one."
            )
