"""What the faces of one throw show of a pattern: in words, and as the dice that bear on it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence
from itertools import groupby

from wodmagic.core.errors import in_words
from wodmagic.core.telling.blocks import plural

from .conditions import Pattern, between
from .number_words import PLACE_NAMES, faces_in_words
from .sights import Sight, Wish

_COUNTS = "no one two three four five six seven eight nine ten eleven twelve".split()
_MOST_NAMED = 8  # faces or sets, in one sentence


def sight_of(pattern: Pattern, faces: Sequence[int], negated: bool) -> Sight:
    return _SIGHTS[pattern.feature](pattern, faces, Wish(pattern.numbers, negated))


def _where(faces: Sequence[int], wanted: Callable[[int], bool]) -> list[int]:
    return [place for place, face in enumerate(faces) if wanted(face)]


def _dice_show(count: int) -> str:
    number = _COUNTS[count] if count < len(_COUNTS) else f"{count:,}"
    return f"{number} {'die shows' if count < 2 else 'dice show'}"


def _some(words: Sequence[str]) -> str:
    if len(words) > _MOST_NAMED:
        words = [*words[: _MOST_NAMED - 1], f"{len(words) - _MOST_NAMED + 1} more"]
    return in_words(words)


def _showing(pattern: Pattern, faces: Sequence[int], wish: Wish) -> Sight:
    places = _where(faces, pattern.faces.__contains__)
    mark = "success" if wish.wants_more(len(places)) else wish.mark_of_count(len(places))
    return Sight(f"{_dice_show(len(places))} {faces_in_words(pattern.faces)}", places, mark)


def _others(pattern: Pattern, faces: Sequence[int], wish: Wish) -> Sight:
    places = _where(faces, lambda face: face not in pattern.faces)
    if not places:
        return Sight(f"every die shows {faces_in_words(pattern.faces)}", range(len(faces)), wish.mark(0))
    shown = _some([str(face) for face in sorted({faces[place] for place in places})])
    says = f"{_dice_show(len(places))} {shown}, and not {faces_in_words(pattern.faces)}"
    return Sight(says, places, wish.mark(len(places)))


def _extreme(pattern: Pattern, faces: Sequence[int], wish: Wish) -> Sight:
    face = max(faces) if pattern.feature == "highest" else min(faces)
    return Sight(f"the {pattern.feature} die is {face}", _where(faces, face.__eq__), wish.mark(face))


def _one_die(pattern: Pattern, faces: Sequence[int], wish: Wish) -> Sight:
    face = faces[pattern.place]
    return Sight(f"the {PLACE_NAMES[pattern.place]} die is {face}", [pattern.place % len(faces)], wish.mark(face))


def _sets(faces: Sequence[int]) -> str:
    """Such as `three 3s and two 2s`."""
    sets = sorted(((count, face) for face, count in Counter(faces).items() if count > 1), reverse=True)
    if not sets:
        return "no two dice are alike"
    says = _some([f"{_COUNTS[n]} {face}s" if n < len(_COUNTS) else f"{n:,} dice showing {face}" for n, face in sets])
    return says if sum(count for count, _ in sets) == len(faces) else f"{says}, and no other dice alike"


def _alike(_pattern: Pattern, faces: Sequence[int], wish: Wish) -> Sight:
    counts = Counter(faces)
    most = max(counts.values())
    mark = wish.mark_of_count(most, 1)
    least = most  # of a set that would settle it alone
    while mark and (least - 1 in wish) == (most in wish):
        least -= 1
    return Sight(_sets(faces), _where(faces, lambda face: counts[face] >= max(least, 2)), mark)


def _pairs(_pattern: Pattern, faces: Sequence[int], wish: Wish) -> Sight:
    paired = {face for face, count in Counter(faces).items() if count > 1}
    return Sight(_sets(faces), _where(faces, paired.__contains__), wish.mark_of_count(len(paired)))


def _kinds(pattern: Pattern, faces: Sequence[int], wish: Wish) -> Sight:
    shown = sorted(set(faces))
    if len(shown) == 1:
        return Sight(f"every die shows {shown[0]}", range(len(faces)), wish.mark(1))
    says = f"the dice show {plural(len(shown), 'different face')}, {_some(list(map(str, shown)))}"
    if pattern.numbers == between(1, 1):  # no die is more to blame than another
        return Sight(says, (), "")
    return Sight(says, list(map(faces.index, shown)), wish.mark_of_count(len(shown), 1))


def _run(_pattern: Pattern, faces: Sequence[int], wish: Wish) -> Sight:
    steps = groupby(enumerate(sorted(set(faces))), lambda each: each[1] - each[0])
    run = max(([face for _, face in step] for _, step in steps), key=len)
    if len(run) == 1:
        return Sight("no two faces are in a row", (), "")
    says = f"the longest run is {len(run)} long, from {run[0]} to {run[-1]}"
    return Sight(says, list(map(faces.index, run)), wish.mark_of_count(len(run), 1))


_SIGHTS: dict[str, Callable[[Pattern, Sequence[int], Wish], Sight]] = {
    "showing": _showing,
    "others": _others,
    "highest": _extreme,
    "lowest": _extreme,
    "die": _one_die,
    "alike": _alike,
    "pairs": _pairs,
    "kinds": _kinds,
    "run": _run,
}
