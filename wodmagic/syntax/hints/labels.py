"""Words after a whole phrase are its label, unless they could be mechanics."""

from __future__ import annotations

import re
from collections.abc import Mapping

from wodmagic.core.characters.game import GAMES
from wodmagic.core.errors import Unused, WodmagicError, either
from wodmagic.core.rules.fields import Field, fields_of
from wodmagic.core.rules.rule import RULES, Rule

from ..phrases.grammar import GRAMMARS
from ..phrases.options import COMMON, options_of
from ..phrases.terms import NUMERIC
from ..tokens import Cursor, Token
from ..words import closest, english, fold, inflections, near_miss, one_edit, spellings
from .respelling import LABEL

_KEEP = "Keep or drop dice with `kh`, `kl`, `dh` or `dl`, touching them: `4d6dl1`, `4d6kh3`."
_MECHANICS = {
    r"drop(s|ped|ping)?|keep(s|ing)?|kept|highest|lowest|kh|kl|dh|dl": _KEEP,
    r"explod(e|es|ed|ing)|!": "Explode dice with a `!` that touches them: `3d6!`.",
    r"reroll(s|ed|ing)?|ro|rr": "Reroll dice with `ro` or `rr`: `2d6ro1`. A pool has an option for it.",
    r"(dis)?adv(antage)?|dis": "Advantage is for d20 rolls: `1d20+5 adv`.",
    r"plus|minus|doubled|halved|[*/(]": "A pool takes `+` and `-`. `*`, `/` and brackets need dice: `(1d8+2)*2`.",
}
_SOURCES = "from by because after when while as in during for at on with fall falling от из за de por del al".split()


def trailing_label(cursor: Cursor, rule: type[Rule]) -> str:
    """Take the rest of the line."""
    first = cursor.at
    if cursor.touches() and cursor.peek().kind == "word" and cursor.peek(-1).kind in NUMERIC:
        stuck = cursor.typed(first - 1, first + 1)
        raise cursor.error(
            f"`{stuck}` is neither a number nor dice, such as `2d6`. A label needs a space.", first - 1, first + 1
        )
    if error := _bare_value(cursor, options_of(rule)):
        raise error
    while not cursor.done:
        for check in _CHECKS_OF_A_NUMBER if cursor.peek().kind in NUMERIC else _CHECKS_OF_A_WORD:
            if error := check(cursor, rule, first):
                raise _or_a_label(error, cursor, rule, first)
        cursor.take()
    if first < cursor.at and not any(token.kind == "word" for token in cursor.tokens[first:]):
        raise cursor.error(f"`{cursor.typed(first)}` means nothing here. Leave it out.", first)
    return cursor.typed(first)


def _or_a_label(error: WodmagicError, cursor: Cursor, rule: type[Rule], first: int) -> WodmagicError:
    """Words that start with nothing like an option are likely a label. Options that follow them are moved before it."""
    word, options = cursor.tokens[first], {**COMMON, **options_of(rule)}
    mechanics = any(re.fullmatch(pattern, english(word.key)) for pattern in _MECHANICS)
    if word.kind != "word" or mechanics or near_miss(word.key, options):
        return error
    before = cursor.typed(0, first).rstrip(", ")
    spec, length = cursor.look(options)
    if spec and cursor.at > first and (cursor.peek(length).kind != "word" or spec.choices):
        return error.offering(f"{before} {cursor.text[cursor.peek().start :]} # {cursor.typed(first)}", LABEL)
    return error.offering(f"{before} # {cursor.text[word.start :]}", LABEL)


def _is_guessed(cursor: Cursor, rule: type[Rule]) -> bool:
    """Whether nothing but a number says that the phrase is this game's, so that its options may be of no help."""
    own = {spec.keyword for spec in options_of(rule).values() if spec.kind != "side"}
    return (
        bool(rule.game)
        and not rule.spoken
        and cursor.tokens[0].kind != "word"
        and not own & {token.key for token in cursor.tokens}
    )


def _other_games(rule: type[Rule]) -> str:
    names = [each.names[0] for each in RULES.values() if each.names[0] in _game_names() and each.game != rule.game]
    return f"This was being read as a {GAMES[rule.game].title} pool. For another game, start with {either(names)}."


def _game_names() -> set[str]:
    return {name for game in GAMES.values() for name in (game.name, *game.aliases)}


def unused_label(label: str, rule: type[Rule]) -> list[Unused]:
    """A label without `#` may have been meant as an option: another rule's, or this rule's cut short or misspelt."""
    words = [english(fold(word)) for word in re.findall(r"\w+", label)]
    if all(word in _plain_labels() for word in words):
        return []
    key, options = english(fold(label)), options_of(rule)
    longer = [word for word in options if len(key) >= 4 and word.startswith(key) and " " not in word]
    meant = longer[0] if longer else closest(key, options)
    cause = "It is only a label: put `#` before it to say so."
    if not meant and any(key in options_of(other) for other in RULES.values()):
        cause += " This rule has no such option."
    return [Unused(label, cause, meant)]


def _plain_labels() -> set[str]:
    return {"damage", "dmg", *(word for grammar in GRAMMARS.values() for word in grammar.plain_labels)}


def refuse_unknown_effect(cursor: Cursor, rule: type[Rule]) -> None:
    """`Mara takes 2 blood` must not mark Health. A label may only say where the damage came from."""
    word = cursor.peek()
    if word.kind == "word" and english(word.key) not in (*_SOURCES, *_plain_labels()):
        specs = [spec for spec in options_of(rule).values() if spec.kind in ("flag", "tag")]
        known = dict.fromkeys(word for spec in specs for word in spec.choices or [spec.keyword])
        meant = closest(word.key, options_of(rule))
        advice = f"It knows {either(known, 'and')}." if known and not meant else ""
        raise cursor.error(
            f"`{rule.names[0]}` does not know `{cursor.typed(cursor.at, cursor.at + 1)}`.", meant=meant, advice=advice
        ).offering(f"{cursor.typed(0)} # {cursor.text[word.start :]}", LABEL)


def _bare_value(cursor: Cursor, options: Mapping[str, Field]) -> WodmagicError | None:
    """All that is left is an option's value without its keyword, as in `extended 6 need 9 reset`."""
    if cursor.done:
        return None
    for spec in options.values():
        if spec.optional:
            continue
        value, length = cursor.look({fold(word): word for word in (*spec.choices, *spec.names)})
        if value and cursor.peek(length).kind == "end":
            message = f"`{value}` needs its option's name before it. Write `{spec.keyword} {value}`."
            return cursor.error(message, None, cursor.at + length)
    return None


# Each check looks at the token at the cursor, in a label that began at token `first`, and gives its objection, if any.


def _stray_number(cursor: Cursor, rule: type[Rule], first: int) -> WodmagicError | None:
    """A number, perhaps with a sign, that starts the label: `2d6 3`."""
    signed = cursor.at == first + 1 and cursor.peek(-1).key in ("+", "-")
    if cursor.at > first and not signed:
        return None
    if _is_guessed(cursor, rule):
        advice = _other_games(rule)
    else:
        advice = f"Put {either(_words_before_a_number(rule, signed))} before it."
    cause = f"What is `{cursor.typed(first, cursor.at + 1)}` for?"
    return cursor.error(cause, first, cursor.at + 1, advice=advice)


def _words_before_a_number(rule: type[Rule], signed: bool) -> list[str]:
    fields = fields_of(rule).values()
    named = [spec for spec in fields if spec.kind in ("number", "formula") and spec.keyword in options_of(rule)]
    if signed:
        return [spec.keyword for spec in named if spec.kind == "formula" or spec.low < 0] or ["times"]
    words = [*(spec.keyword for spec in named), "times"]
    if any(spec.kind in ("terms", "formula") and spec not in named for spec in fields):
        words.insert(0, "+")
    return words


def _x_for_times(cursor: Cursor, rule: type[Rule], first: int) -> WodmagicError | None:
    """`7 x3`."""
    if cursor.peek(-1).key != "x" or not cursor.touches():
        return None
    return cursor.error(f"To repeat a roll, write `times {_word(cursor)}`.", cursor.at - 1, cursor.at + 1)


def _v_for_versus(cursor: Cursor, rule: type[Rule], first: int) -> WodmagicError | None:
    """`7 v 5`."""
    if cursor.peek(-1).key != "v":
        return None
    cause = f"For an opponent or a number to beat, write `vs {_word(cursor)}`."
    return cursor.error(cause, cursor.at - 1, cursor.at + 1)


def _number_after_no_word(cursor: Cursor, rule: type[Rule], first: int) -> WodmagicError | None:
    """`7 @ 3`."""
    if cursor.peek(-1).kind == "word":
        return None
    return cursor.error(f"`{cursor.typed(first, cursor.at + 1)}` cannot be read here.", first, cursor.at + 1)


def _unknown_option(cursor: Cursor, rule: type[Rule], first: int) -> WodmagicError:
    """Any other word before a number: `7 dif 3`."""
    key, options = cursor.peek(-1).key, options_of(rule)
    known = spellings([*options, *COMMON])
    one_away = [each for each in known if len(each) > 2 and one_edit(key, each)]
    meant = one_away[0] if one_away else closest(key, known)
    if meant:
        advice = ""
    elif _is_guessed(cursor, rule):
        advice = _other_games(rule)
    else:
        keywords = dict.fromkeys(spec.keyword for spec in options.values())
        advice = f"The options are {either(keywords, 'and')}."
    cause = f"`{cursor.typed(cursor.at - 1)}` is not an option here."
    return cursor.error(cause, cursor.at - 1, meant=meant, advice=advice)


def _option_in_a_label(cursor: Cursor, rule: type[Rule], first: int) -> WodmagicError | None:
    """`7 pick the lock diff 3`. An option that is an everyday word too counts only before a number."""
    if not _is_uninflected_word(cursor.peek()):
        return None
    options = _barred_options(rule)
    spec, length = cursor.look({**COMMON, **options})
    if spec is None:
        return None
    key = cursor.run(length)
    everyday = len(key) <= 2 or key == "against" or spec in COMMON.values()
    numbered = cursor.at > first and cursor.peek(length).kind in NUMERIC
    if everyday and not numbered:
        return None
    cause = f"`{cursor.typed(first, first + 1)}` is not an option here, but `{_word(cursor)}` after it is."
    meant = closest(cursor.tokens[first].key, spellings(options))
    return cursor.error(cause, first, cursor.at + length, meant=meant, advice="Options go before the label.")


def _misspelt_option(cursor: Cursor, rule: type[Rule], first: int) -> WodmagicError | None:
    """`1d20 advantge`."""
    token = cursor.peek()
    if _is_uninflected_word(token) and (meant := near_miss(token.key, _barred_options(rule))):
        return cursor.error(f"`{_word(cursor)}` is not an option here.", meant=meant)
    return None


def _word_for_mechanics(cursor: Cursor, rule: type[Rule], first: int) -> WodmagicError | None:
    """`4d6 drop lowest`."""
    token = cursor.peek()
    if _is_uninflected_word(token) or cursor.at == first:
        for pattern, advice in _MECHANICS.items():
            if re.fullmatch(pattern, english(token.key)):
                return cursor.error(f"`{_word(cursor)}` looks like mechanics.", advice=advice)
    return None


# The first objection wins. The last check of a number always objects, so a label without `#` holds no number.
_CHECKS_OF_A_NUMBER = (_stray_number, _x_for_times, _v_for_versus, _number_after_no_word, _unknown_option)
_CHECKS_OF_A_WORD = (_option_in_a_label, _misspelt_option, _word_for_mechanics)


def _word(cursor: Cursor) -> str:
    """The token at the cursor, as it was typed."""
    return cursor.typed(cursor.at, cursor.at + 1)


def _is_uninflected_word(token: Token) -> bool:
    return token.kind == "word" and token.key not in inflections()


def _barred_options(rule: type[Rule]) -> dict[str, Field]:
    """Those whose words may not stand in a label. One that is marked `optional` may."""
    return {key: spec for key, spec in options_of(rule).items() if not spec.optional}
