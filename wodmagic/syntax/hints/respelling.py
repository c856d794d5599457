"""Other ways to write a line that could not be read as it stands. Each is read before it is used or offered."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from wodmagic.core.errors import Fix, WodmagicError

from ..phrases.draft import Phrase
from ..tokens import normalised
from ..words import fold, one_edit

LABEL = "if those words are only a label"
_MOST_READS = 60
_MOST_FIXES = 4


class Respelling(NamedTuple):
    """`pattern` and `written` are as for `re.sub`, in any letter case.

    What can mean only one thing is `sure`, and is used without asking. Any other is offered, with what it `means`.
    """

    pattern: str
    written: str | Callable[[re.Match[str]], str]
    means: str = ""
    sure: bool = False


RESPELLINGS: list[Respelling] = []  # each game adds its own


def sure(pattern: str, written: str | Callable[[re.Match[str]], str]) -> Respelling:
    return Respelling(pattern, written, sure=True)


class Found(NamedTuple):
    fix: Fix
    phrase: Phrase
    sure: bool


def may_be_respelt(text: str) -> bool:
    return any(re.search(each.pattern, normalised(text), re.IGNORECASE) for each in RESPELLINGS if each.sure)


def respellings(
    text: str, error: WodmagicError | None, read: Callable[[str], Phrase], words: Iterable[str]
) -> list[Found]:
    """The nearest lines that `read` takes whole. `words` are those that a misspelt one may have been."""
    start = normalised(text)
    queue: list[tuple[str, WodmagicError | None, tuple[str, ...], bool, int]] = [(start, error, (), True, 0)]
    met, found, nearest = {start}, list[Found](), _MOST_READS
    for line, fault, meanings, certain, depth in queue:
        for (written, means), is_sure in _next_lines(line, fault, words) if depth <= nearest or certain else ():
            if len(met) > _MOST_READS:
                break
            if written in met or (means == LABEL and "#" in line):
                continue
            met.add(written)
            said, still = tuple(dict.fromkeys(filter(None, (*meanings, means)))), certain and is_sure
            try:
                phrase = read(written)
            except WodmagicError as further:
                queue.append((written, further, said, still, depth + 1))
                continue
            if phrase.caption.unused or phrase.caption.guess:
                queue.append((written, None, said, still, depth + 1))
            elif still:
                return [Found(Fix(written), phrase, True)]
            elif all(phrase.draft != other.phrase.draft for other in found):
                found.append(Found(Fix(written, ", and ".join(said)), phrase, False))
                nearest = nearest if LABEL in said else min(nearest, depth)
    # That words were only a label is the last resort.
    return ([each for each in found if LABEL not in each.fix.means] or found)[:_MOST_FIXES]


def _next_lines(line: str, fault: WodmagicError | None, words: Iterable[str]) -> Iterator[tuple[Fix, bool]]:
    for each in sorted(RESPELLINGS, key=lambda each: not each.sure):
        written, times = re.subn(each.pattern, each.written, line, count=1, flags=re.IGNORECASE)
        if times:
            yield Fix(" ".join(written.split()), each.means), each.sure
    if fault:
        yield from ((fix, False) for fix in fault.fixes)
    for typed in re.finditer(r"[^\W\d]{3,}", line.partition("#")[0]):
        key = fold(typed[0])
        if key not in words and (fault is None or fault.place is None or typed.start() < fault.place.end):
            for word in (word for word in words if len(word) > 3 and one_edit(key, word)):
                yield Fix(line[: typed.start()] + word + line[typed.end() :]), False
