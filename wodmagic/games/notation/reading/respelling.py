"""Dice and questions as people say them."""

from __future__ import annotations

import re
from functools import partial

from wodmagic.syntax.hints.respelling import LABEL, RESPELLINGS, Respelling, sure

_NUMBERS = "one two three four five six seven eight nine ten".split()
_COUNT = rf"(\d+|an?|{'|'.join(_NUMBERS)})"
_DICE = r"(\d*d\d+)"


def _number(word: str) -> int:
    return int(word) if word.isdigit() else _NUMBERS.index(word.lower()) + 1 if word.lower() in _NUMBERS else 1


def _kept(found: re.Match[str]) -> str:
    letters = ("d" if found[2].lower().startswith("drop") else "k") + (
        "l" if found[3].lower() in ("lowest", "lower", "worst") else "h"
    )
    return f"{found[1]}{letters}{_number(found[4] or '1')}"


def _rerolled(kind: str, found: re.Match[str]) -> str:
    return f"{found[1]}{kind}{'<=2' if found[3] else 1}{found[2]}"


def _heads(found: re.Match[str]) -> str:
    return f"{_number(found[3])}d{{0,1}} is {found[1]}{_number(found[2])}"


_REROLL = rf"{_DICE}(\S*),? reroll\w* (?:1s? and (2)|1|ones)'?s?\b"
_EXTREME = r"(?:the )?(highest|higher|best|lowest|lower|worst)"
RESPELLINGS += [
    sure(r"^(?:roll|throw)(?:ing)? (?=\S)", ""),
    sure(rf"^({'|'.join(_NUMBERS)}) (?=d\d)", lambda found: str(_number(found[1]))),
    Respelling(r"(?<= )twice$", "times 2", "to roll it twice"),
    Respelling(r"\} all (heads|tails)\b", lambda found: "} all " + ("1s" if found[1].lower() == "heads" else "0s")),
    sure(
        r"^(?:what is |what's )?(?:the )?(?:probability|chance|odds)s? (?:of|that) (?:rolling |getting )?(.*?)\??$",
        r"\1",
    ),
    sure(r"(?<=\d)\?$", ""),
    sure(rf"{_DICE} (?:is |has )?snake eyes", r"\1 has two 1s"),
    sure(rf"{_DICE} (?:is |has )?boxcars", r"\1 has two 6s"),
    Respelling(r"(?<=\d)s? (?:if|when|knowing)(?: that)? (?=[^#]*\d)", " given "),
    Respelling(r"^([2-6])(d\d+) product\b", lambda found: "*".join([found[2]] * int(found[1]))),
    Respelling(rf"^(.*?){_COUNT} (?:head|tail)s? (?:in|with|on) {_COUNT} (?:coins?|flips|tosses)\b.*", _heads),
    sure(r"^P ?\((.*)\)$", r"\1"),
    sure(r"^(?:the )?(?:sum|total) of (?=\d*d\d)", ""),
    sure(rf"{_DICE} (?:sums?|adds? up|totals?)(?: to| of)? (?=\d)", r"\1 = "),
    sure(r"(?<= )(\d+) times\b", r"times \1"),
    Respelling(rf"^(?:an? )?(\d+) (?:with|on|in|from) {_DICE}", r"\2 = \1"),
    Respelling(rf"\b{_COUNT} (?:rolls|throws)(?: of (?:a|one) (?:die|d6))?$", lambda found: f"{_number(found[1])}d6"),
    Respelling(
        rf"\b{_COUNT} (?:six-sided )?(?:dice|die)\b(?! \d)",
        lambda found: f"{_number(found[1])}d6",
        "for six-sided dice",
    ),
    Respelling(
        rf"^(?:flip |toss )?(?:{_COUNT} )?coins?\b,?",
        lambda found: f"{_number(found[1] or '1')}d{{0,1}}",
        "to count the heads",
    ),
    Respelling(r"\} (?:with |has )?(.*?) heads?\b", r"} is \1"),
    Respelling(rf"{_DICE},? (drop|keep|take)\w* {_EXTREME}(?: {_COUNT})?(?: dice| die)?\b", _kept),
    Respelling(rf"{_DICE} ()(highest|best|lowest|worst) {_COUNT}\b", _kept, "to keep those dice"),
    Respelling(
        rf"{_DICE} (drop|keep) ()(\d+)\b",
        lambda found: f"{found[1]}{'dl' if found[2].lower() == 'drop' else 'kh'}{found[4]}",
    ),
    Respelling(rf"{_DICE} explod\w*", r"\1!"),
    Respelling(rf"^explod\w* {_DICE}", r"\1!"),
    Respelling(_REROLL, partial(_rerolled, "ro"), "to reroll once"),
    Respelling(_REROLL, partial(_rerolled, "rr"), "to reroll again and again"),
    sure(r"\b(?:(twice)|(\d+) times) (?:in a row|running)\b", lambda found: f"every time in {found[2] or 2} tries"),
    Respelling(r"(?<= )[x×*] ?(\d+)\b", r"times \1", "to roll it that many times"),
    Respelling(r"^(\d+) ([^\W\d][^\d]*?)s$", r"\2 times \1"),
    Respelling(r"(?<=\d) v\.? (?=\d)", " vs "),
    Respelling(r"(?<=\d) (?:target(?: number)?|tn|dv)[ :=]*(?=\d)", " diff ", "if that is its difficulty"),
    Respelling(r"^((?:[^\W\d]+ ){1,3})(\d*d\d[^#]*)$", r"\2 # \1", LABEL),
]
