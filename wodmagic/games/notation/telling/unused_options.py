"""The options of dice notation that may change nothing."""

from __future__ import annotations

from wodmagic.core.rules.formula import handfuls
from wodmagic.core.rules.unused_options import Reasons, idles
from wodmagic.games.d20.rules.check import D20

from ..rules import Notation


@idles(Notation)
def _of_notation(rule: Notation) -> Reasons:
    if D20 not in handfuls(rule.formula) and not (rule.advantage or rule.disadvantage):
        yield from ((name, "That is for a lone d20.") for name in ("advantage", "disadvantage"))
    if rule.dc is None and not rule.or_less:
        yield "or_less", "It needs a DC."
