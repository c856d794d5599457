"""The sentence of a Multiattack as a list of the creature's attacks. Of several ways, the strongest is taken."""

from __future__ import annotations

import re
from collections.abc import Mapping

from .prose import COUNTS, plain

_COUNTS = COUNTS | {"a": 1, "once": 1, "twice": 2}
_COUNT = "|".join(_COUNTS).replace("|once|twice", "")
_ASIDES = re.compile(r"in place of|instead|replace|^if (that|both|the)|can't")
Way = list[tuple[str, int]]


def _stem(text: str) -> str:
    return " ".join(word.removesuffix("s") for word in re.sub("hooves", "hoof", plain(text)).split())


def named_in(text: str, worths: Mapping[str, float]) -> str | None:
    """The strongest of the attacks that the text names."""
    words = f" {_stem(re.sub(r'[,.:;()]', ' ', text))} "
    found = [name for name in worths if f" {_stem(name)} " in words]
    found = found or [name for name in worths if f" {_stem(name).split()[-1]} " in words]
    return max(found, key=worths.__getitem__, default=None)


def _way(text: str, worths: Mapping[str, float], melee: list[str]) -> Way:
    pieces = re.findall(rf"\b({_COUNT})\b((?:(?!\b(?:{_COUNT})\b).)*)", text)
    counted = [(words, _COUNTS[count]) for count, words in pieces]
    if twice := re.search(r"uses? (?:its )?(.*) twice", text):
        counted = [(twice[1], 2)]
    series = []
    for words, times in counted:
        if name := named_in(words, worths):
            series.append((name, times))
    if series or not pieces or not re.match(r" (melee |ranged |weapon )*attack", pieces[0][1]):
        return series
    ranged = [name for name in worths if name not in melee]
    among = ranged if "ranged" in pieces[0][1] else melee or ranged
    best = sorted(among, key=worths.__getitem__, reverse=True)
    return [(best[0], _COUNTS[pieces[0][0]])] if best else []


def read_multiattack(text: str, worths: Mapping[str, float], melee: list[str]) -> Way:
    """`worths` are those of the attacks that can be made every turn. Empty if the sentence is not understood."""
    ways: list[Way] = []
    best = sorted(melee, key=worths.__getitem__, reverse=True)
    for sentence in plain(text)[:1000].split(". "):
        sentence = re.sub(r", each of which.*", "", sentence)
        total = re.search(rf"\b({_COUNT})\b(?: \w+)? attacks", sentence)
        if _ASIDES.search(sentence):
            continue
        if total and "different weapon" in sentence:
            ways.append([(name, 1) for name in best[: _COUNTS[total[1]]]])
        elif total and (limit := re.search(r"only one of which(.*)", sentence)):
            once = named_in(limit[1], worths)
            others = [name for name in best if name != once]
            times = _COUNTS[total[1]]
            if others:
                ways.append([(others[0], times)])
            if others and once:
                ways.append([(others[0], times - 1), (once, 1)])
        elif "also make" in sentence and ways:
            ways[0] = ways[0] + _way(sentence.partition("also make")[2], worths, melee)
        else:
            listed = re.split(r"attacks? ?(?::|-+)", sentence)[-1]
            ways += [
                _way(each, worths, melee) for each in re.split(rf"\bor (?=(?:it |makes |uses )|(?:{_COUNT})\b)", listed)
            ]
    return max(ways, key=lambda way: sum(worths[name] * times for name, times in way), default=[])
