"""Why a creature lost more or fewer hit points than were rolled, in a few words."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from wodmagic.core.errors import in_words
from wodmagic.core.rules.path import Path

from ..rules.blows import parts_rolled
from ..rules.state import Body


def by_defences(paths: Iterable[Path]) -> str:
    """`fire resistance: 7 became 3`, for the damage that was thrown on these paths."""
    parts = [(part, amount) for path in paths for part, amount in parts_rolled(path) if amount > 0]
    reasons = list(dict.fromkeys(reason for part, _ in parts for reason in part.reasons))
    rolled = sum(amount for _, amount in parts)
    dealt = sum(part.defence.met(amount) for part, amount in parts)
    return in_words(reasons) if rolled == dealt else f"{in_words(reasons)}: {rolled} became {dealt}"


def by_temporary(before: Body, after: Body) -> str:
    lost = before.temp - after.temp
    return f"{lost} off temporary hit points" if lost > 0 else ""


def bracketed(reasons: Sequence[str]) -> str:
    said = "; ".join(filter(None, reasons))
    return f" ({said})" if said else ""
