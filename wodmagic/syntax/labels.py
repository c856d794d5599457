"""Words after a whole phrase are its label, unless they could be mechanics."""

from __future__ import annotations

import re
from collections.abc import Mapping

from ..core.errors import WodmagicError, either
from ..core.fields import Field
from .options import COMMON
from .terms import NUMERIC
from .tokens import Cursor
from .words import english, near_miss, one_edit, spellings, suggestion

_KEEP = "Keep or drop dice with `kh`, `kl`, `dh` or `dl`, touching them: `4d6dl1`, `4d6kh3`."
_MECHANICS = {
    r"drop(s|ped|ping)?|keep(s|ing)?|kept|highest|lowest|kh|kl|dh|dl": _KEEP,
    r"explod(e|es|ed|ing)|!": "Explode dice with a `!` that touches them: `3d6!`.",
    r"reroll(s|ed|ing)?|ro|rr": "Reroll a pool with `willpower`, and other dice with `ro` or `rr`: `2d6ro1`.",
    r"(dis)?adv(antage)?|dis": "Advantage is for d20 rolls of D&D and of notation: `1d20+5 adv`.",
    r"plus|minus|doubled|halved|[*/(]": "A pool takes `+` and `-`. `*`, `/` and brackets need dice: `(1d8+2)*2`.",
}
_HASH = "If it is a label, put `#` before it."


def trailing_label(cursor: Cursor, options: Mapping[str, Field]) -> str:
    """Take the rest of the line."""
    first = cursor.at
    if cursor.touches() and cursor.peek().kind == "word" and cursor.peek(-1).kind in NUMERIC:
        stuck = cursor.typed(first - 1, first + 1)
        raise cursor.error(
            f"`{stuck}` is neither a number nor dice, such as `2d6`. A label needs a space.", first - 1, first + 1
        )
    while not cursor.done:
        if mend := _mechanics(cursor, options, first):
            raise mend
        cursor.take()
    if first < cursor.at and not any(token.kind == "word" for token in cursor.tokens[first:]):
        raise cursor.error(f"`{cursor.typed(first)}` means nothing here. Leave it out. {_HASH}", first)
    return cursor.typed(first)


def _mechanics(cursor: Cursor, options: Mapping[str, Field], first: int) -> WodmagicError | None:
    token, word = cursor.peek(), cursor.typed(cursor.at, cursor.at + 1)
    if token.kind in NUMERIC:
        if cursor.at == first:
            return cursor.error(f"What is `{word}` for? Put an option's name or a sign before it. {_HASH}")
        before = cursor.tokens[cursor.at - 1]
        keywords = dict.fromkeys(spec.keyword for spec in options.values())
        if before.kind != "word":
            return cursor.error(
                f"`{cursor.typed(first, cursor.at + 1)}` cannot be read here. {_HASH}", first, cursor.at + 1
            )
        known = spellings([*options, *COMMON])
        close = next((f" Did you mean `{each}`?" for each in known if len(each) > 2 and one_edit(before.key, each)), "")
        mend = close or suggestion(before.key, known) or f" The options are {either(keywords, 'and')}."
        return cursor.error(f"`{cursor.typed(cursor.at - 1)}` is not an option here.{mend} {_HASH}", cursor.at - 1)
    spec, length = cursor.look(options) if token.kind == "word" else (None, 0)
    if spec and len(cursor.run(length)) > 2 and cursor.run(length) != "against":
        start = cursor.typed(first, first + 1)
        mend = suggestion(cursor.tokens[first].key, spellings(options))
        message = (
            f"`{start}` is not an option here, but `{word}` after it is.{mend} Options go before the label. {_HASH}"
        )
        return cursor.error(message, first, cursor.at + length)
    if token.kind == "word" and (meant := near_miss(token.key, options)):
        return cursor.error(f"`{word}` is not an option here. Did you mean `{meant}`? {_HASH}")
    for pattern, mend in _MECHANICS.items():
        if (token.kind == "word" or cursor.at == first) and re.fullmatch(pattern, english(token.key)):
            return cursor.error(f"`{word}` looks like mechanics. {mend} {_HASH}")
    return None
