"""Any word before a number can name a trait. These keep a line that meant something else from passing for a pool."""

from __future__ import annotations

import re
from collections.abc import Mapping

from wodmagic.core.characters.game import GAMES
from wodmagic.core.errors import WodmagicError, pointing
from wodmagic.core.rules.effects import Effect
from wodmagic.core.rules.fields import Term, fields_of
from wodmagic.core.rules.rule import RULES, Rule

from ..phrases.draft import Draft
from ..phrases.options import options_of
from ..tokens import Cursor
from ..traits import own_name, standard
from ..words import english, fold

_LONGEST_NAME = 3  # words


def rule_after_game(cursor: Cursor, heads: Mapping[str, type[Rule]]) -> None:
    """Take a game's name if one of its own rules follows it, and refuse a rule of another game there."""
    cursor.attempt(lambda: _game_before_its_rule(cursor, heads))


def _game_before_its_rule(cursor: Cursor, heads: Mapping[str, type[Rule]]) -> bool:
    names = {fold(name): game for game in GAMES.values() for name in (game.name, *game.aliases)}
    game = cursor.match(names, translate=False)
    if game is None:
        return False
    cursor.skip(":", ",")
    rule, length = cursor.look(heads)
    if rule is None or rule not in RULES.values() or not rule.game or cursor.run(length) in names:
        return False
    if rule.game != game.name:
        message = f"`{cursor.run(length)}` is a roll of {GAMES[rule.game].title}, not of {game.title}."
        raise cursor.error(message, None, cursor.at + length).offering(cursor.text[cursor.peek().start :])
    return True


def refuse_stranger(cursor: Cursor, heads: Mapping[str, type[Rule]]) -> None:
    """`Mara takes 3` is no pool of three."""
    for words in range(1, _LONGEST_NAME + 1):
        last = cursor.peek(words - 1)
        if last.kind != "word" or _is_trait(last.key, ""):
            return
        with cursor.lookahead(words):
            rule = cursor.look(heads)[0]
        if rule and rule.game:
            raise _stranger(cursor, words, rule)


def _stranger(cursor: Cursor, words: int, rule: type[Rule]) -> WodmagicError:
    """So many words from the cursor are a name that nobody has."""
    first, stop = cursor.at, cursor.at + words
    cause = (
        f"`{cursor.typed(first, stop)}` is not in the party or in an encounter's cast. Add the character in a "
        "`%%cast` or `%%encounter` cell, and run that cell first."
    )
    error = cursor.error(cause, first, stop)
    if issubclass(rule, Effect):
        return error
    return error.offering(cursor.text[cursor.peek(words).start :], "to roll it for nobody")


def _is_trait(key: str, game: str) -> bool:
    vocabularies = [standard()]
    if game:
        vocabularies.append(GAMES[game].sheet.vocabulary)
    return any(own_name(key, each) in each or key in each.powers for each in vocabularies)


def guessed(cursor: Cursor, draft: Draft, game_named: bool) -> str:
    """How a line with no known word was read. One whose terms are only a string of unknown words is refused."""
    rule = draft.rule
    spec = next((spec for spec in fields_of(rule).values() if spec.kind == "terms"), None)
    if not (spec and rule.game) or (spec.required and (game_named or rule.spoken)):
        return ""
    terms: tuple[Term, ...] = draft.values.get(spec.name, ())
    names = [fold(term.key or term.name) for term in terms if term.name]
    if "x" in names and not spec.required:
        raise WodmagicError("`x` and a number say how many, and must follow what they repeat.")
    words = [english(token.key) for token in cursor.tokens if token.kind == "word"]
    just_dice = spec.required and words in (["dice"], ["die"]) and cursor.peek(2).kind == "end"
    signed = spec.required and not names and cursor.peek().key == "+"  # as a d20's modifier is
    if not (names or just_dice or signed):
        return ""
    if _names_a_trait(names, rule) or _names_an_option(words, rule, spec.required):
        return ""
    title = GAMES[rule.game].title
    for term in terms:
        if " " in term.name:
            raise _unknown_words(cursor.text, term.name, title)
    return f"read as a {title} pool of ten-sided dice" if spec.required else f"read as a {title} check"


def _names_a_trait(names: list[str], rule: type[Rule]) -> bool:
    keys = [key for name in names for key in (name, *name.split())]
    return any(key == "pool" or _is_trait(key, rule.game) for key in keys)


def _names_an_option(words: list[str], rule: type[Rule], pool: bool) -> bool:
    """Any game has `vs`, and `dc` speaks against a pool, so those two show nothing."""
    keywords = {word for word, option in options_of(rule).items() if option.kind != "side"}
    if pool:
        keywords.discard("dc")
    return not keywords.isdisjoint(words)


def _unknown_words(text: str, words: str, game: str) -> WodmagicError:
    found = re.search(r"\s+".join(map(re.escape, words.split())), text, re.IGNORECASE)
    start, end = found.span() if found else (0, len(text))
    message = (
        f"`{text[start:end]}` is not a rule, a trait, or a character in the party or the cast. "
        "For another game, describe the roll by its dice, such as `2d6+1`. "
        "`%roll` alone lists the games that are known."
    )
    line = f"{text[:start]}{text[end:].lstrip()} # {text[start:end]}"
    return pointing(message, text, start, end).offering(line, f"if it is a {game} roll of that name")
