"""Dice as people say them."""

from __future__ import annotations

import re
from functools import partial

from wodmagic.syntax.hints.respelling import COUNT, DICE, LABEL, NUMBER_WORDS, RESPELLINGS, counted, offered, sure

_REROLL = rf"{DICE}(\S*),? reroll\w* (?:1s? and (2)|1|ones)'?s?\b(?: once)?"
_LOW = ("lowest", "lower", "worst")
_EXTREME = r"(?:the )?(highest|higher|best|lowest|lower|worst)"


def _kept(found: re.Match[str]) -> str:
    dice, verb, end, count = found.groups()
    keep_or_drop = "d" if verb.lower() == "drop" else "k"
    high_or_low = "l" if end.lower() in _LOW else "h"
    return f"{dice}{keep_or_drop}{high_or_low}{counted(count)}"


def _best_kept(found: re.Match[str]) -> str:
    """With no end named, the lowest are dropped and the highest kept."""
    dice, verb, count = found.groups()
    letters = "dl" if verb.lower() == "drop" else "kh"
    return f"{dice}{letters}{count}"


def _rerolled(kind: str, found: re.Match[str]) -> str:
    dice, rest, twos = found.groups()
    faces = "<=2" if twos else "1"
    return f"{dice}{kind}{faces}{rest}"


def _six_sided(found: re.Match[str]) -> str:
    return f"{counted(found[1])}d6"


def _extreme_of(found: re.Match[str]) -> str:
    end, count, dice = found.groups()
    return f"{dice}k{'l' if end.lower() in _LOW else 'h'}{counted(count)}"


def _signed(found: re.Match[str]) -> str:
    return " + " if found[1].lower() == "plus" else " - "


def _product(found: re.Match[str]) -> str:
    return "*".join([found[2]] * int(found[1]))


RESPELLINGS += [
    sure(r"^(?:roll|throw)(?:ing)? (?=\S)", "", example=("roll 2d6", "2d6")),
    sure(rf"^({'|'.join(NUMBER_WORDS)}) (?=d\d)", lambda found: str(counted(found[1])), example=("three d6", "3d6")),
    offered(
        r"(?<= )(\d+) times\b", r"times \1", "to roll it so often", example=("7 diff 3 2 times", "7 diff 3 times 2")
    ),
    offered(r"(?<= )twice$", "times 2", "to roll it twice", example=("2d6 twice", "2d6 times 2")),
    offered(
        r"^(?=.*\bproduct\b)(?:(?:the )?product of )?([2-6])(d\d+)(?: product)?",
        _product,
        example=("2d6 product", "d6*d6"),
    ),
    sure(
        rf"\b(?:keep |take )?{_EXTREME}(?: {COUNT})?(?: dice| die)? (?:of|from|out of) {DICE}",
        _extreme_of,
        example=("highest of 3d6", "3d6kh1"),
    ),
    sure(rf"{DICE}-([LH])\b", lambda found: f"{found[1]}d{found[2].lower()}1", example=("4d6-L", "4d6dl1")),
    offered(
        r"^[nx](d\d+.*?)(?:,? for [nx] ?(?:from|=|in)? ?(\d+\.\.\d+))?$",
        lambda found: f"{found[2] or '1..6'}{found[1]}",
        "for a range of dice",
        example=("Nd6", "1..6d6"),
    ),
    offered(
        r"(\d*d\d+\S*?),? (?:count(?:ing)?|(?:hit(?:s|ting)?|success(?:es)?|succeed(?:s|ing)?) on) "
        r"(?:an? )?(\d+)(?:\+|s?(?:,? (?:and |or )?\d+s)+| or (?:more|higher|better))",
        r"\1>=\2",
        "to count such dice",
        example=("5d6 hitting on 4+", "5d6>=4"),
    ),
    offered(
        r"^(\d*d\d+(?:,? (?:and |or )?\d*d\d+)+)((?: [^#]*)?)$",
        lambda found: "; ".join(dice + found[2] for dice in re.findall(r"\d*d\d+", found[1])),
        "to see each",
        example=("d4, d6, d8 >= 4", "d4 >= 4; d6 >= 4; d8 >= 4"),
    ),
    sure(
        r"^(?:the )?(?:sum|total|(?:expected|average|mean)(?: value| damage| total| roll)?)(?: of| for| on)? "
        r"(?:an? (?=d\d)|(?=\S*\d))",
        "",
        example=("the sum of 3d6", "3d6"),
    ),
    offered(r" (plus|minus) (?=\d|d\d)", _signed, example=("2d6 plus 3", "2d6 + 3")),
    offered(
        r"\b(?:vs\.?|against) (?:[^\W\d][\w']* ){1,3}(\d+) dice\b",
        r"vs \1",
        example=("7 against the guard's 5 dice", "7 vs 5"),
    ),
    sure(r"^(\S*\d|\D+) (\d+) times$", r"\1 times \2", example=("2d6 3 times", "2d6 times 3")),
    offered(
        rf"\b{COUNT} (?:rolls|throws)(?: of (?:a|one) (?:fair )?(?:die|d6))?$",
        _six_sided,
        example=("four rolls of a die", "4d6"),
    ),
    offered(
        rf"\b{COUNT} (?:fair )?(?:six-sided )?(?:dice|die)\b(?! \d)(?![^#]*\bdiff(?:iculty)?\b)",
        _six_sided,
        "for six-sided dice",
        example=("two dice", "2d6"),
    ),
    offered(
        rf"(\d*d\d+(?:r[or]\S+|!)?),? (?:and )?(drop|keep|take)\w* {_EXTREME}(?: {COUNT})?(?: dice| die)?\b",
        _kept,
        example=("4d6 drop the lowest", "4d6dl1"),
    ),
    offered(
        rf"{DICE} ()(highest|best|lowest|worst) {COUNT}\b",
        _kept,
        "to keep those dice",
        example=("4d6 best three", "4d6kh3"),
    ),
    offered(rf"{DICE} (drop|keep) (\d+)\b", _best_kept, example=("4d6 keep 3", "4d6kh3")),
    offered(rf"{DICE} (?:explod\w*|!)", r"\1!", example=("3d6 exploding", "3d6!")),
    offered(rf"^explod\w* {DICE}", r"\1!", example=("exploding 3d6", "3d6!")),
    offered(_REROLL, partial(_rerolled, "ro"), "to reroll once", example=("2d6 reroll 1s and 2s", "2d6ro<=2")),
    offered(_REROLL, partial(_rerolled, "rr"), "to reroll again and again", example=("2d6+3 reroll ones", "2d6rr1+3")),
    offered(r"^(\d*d\d+) [x×] ?(\d+)$", r"\1*\2", "to multiply", example=("2d6 x2", "2d6*2")),
    offered(
        r"(?<= )[x×*] ?(\d+)\b", r"times \1", "to roll it that many times", example=("4d6kh3 x6", "4d6kh3 times 6")
    ),
    offered(r"^(\d+) ([^\W\d][^\d]*?)s\b(?= to |$)", r"\2 times \1", example=("3 rouse checks", "rouse check times 3")),
    offered(
        r"^(\d+) ?[x×] ?(\d*d\d[^#]*)", r"\2 times \1", "to roll it that many times", example=("6x 3d6", "3d6 times 6")
    ),
    offered(r"^(\d*d\d[^#:]*?),? or (?=\d*d\d)", r"\1; ", "to see both", example=("1d12+3 or 2d6+3", "1d12+3; 2d6+3")),
    offered(r"^d(\d+) to d(\d+)", r"d\1..\2", "for a range of sides", example=("d4 to d12", "d4..12")),
    sure(r"(?<=\d\.\.)(\d+) (?=d\d)", r"\1", example=("1..6 d6", "1..6d6")),
    sure(r"(?<=\d),? (?:average|mean|expected)(?: damage)?$", "", example=("2d6+3 average damage", "2d6+3")),
    sure(
        rf"^{COUNT} (?:dice|die) (?:with|numbered)(?: the)?(?: faces| sides)? (-?\d+(?:, ?-?\d+)+)",
        lambda found: f"{counted(found[1])}d{{{found[2]}}}",
        example=("3 dice with faces 0,1,1", "3d{0,1,1}"),
    ),
    sure(r"\bw/ ?(?=[a-z])", "with ", example=("1d20 w/ advantage", "1d20 with advantage")),
    sure(r" (?:resisted|opposed|contested) by (?=\d)", " vs ", example=("7 resisted by 5", "7 vs 5")),
    sure(
        rf"\b{COUNT} (?:fair )?(\d+)-sided (?:dice|die)\b",
        lambda found: f"{counted(found[1])}d{found[2]}",
        example=("two 8-sided dice", "2d8"),
    ),
    offered(
        r"^(?:the )?(?:variance|standard deviation|spread) of (\S*\d[^#]*)",
        r"\1 show std",
        "for the standard deviation",
        example=("variance of 3d6", "3d6 show std"),
    ),
    offered(r"(?<=\d) beats (?=\d*d\d)", " vs ", example=("2d6 beats 1d12", "2d6 vs 1d12")),
    offered(r"(?<=\d) v\.? (?=\d)", " vs ", example=("7 v 5", "7 vs 5")),
    offered(
        r"(?<=\w),? (?:vs\.? |against )?(?:target(?: number)?|tn|dv)[ :=]*(?=\d)",
        " diff ",
        "if that is its difficulty",
        example=("7 target 3", "7 diff 3"),
    ),
    offered(
        r"^((?:[^\W\d]+ ){1,3})(\d*d\d[^#]*)$",
        r"\2 # \1",
        LABEL,
        example=("fireball 8d6", "8d6 # fireball"),
    ),
    offered(r"^(.*\d) - ([^\W\d]+ [^#]*)$", r"\1 # \2", LABEL, example=("2d6 - the pit", "2d6 # the pit")),
]
