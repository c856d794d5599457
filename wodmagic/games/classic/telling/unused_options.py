"""The options of classic dice that may change nothing."""

from __future__ import annotations

from wodmagic.core.rules.unused_options import Reasons, idles

from ..rules.dice import ClassicContest


@idles(ClassicContest)
def _of_contest(rule: ClassicContest) -> Reasons:
    if not rule.vs.specialty:
        yield "vs edition", "For the defender it matters only with a specialty."
