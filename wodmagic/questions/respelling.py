"""Questions as people ask them."""

from __future__ import annotations

import re

from wodmagic.syntax.hints.respelling import COUNT, DICE, RESPELLINGS, counted, offered, sure

_YAHTZEE = {"yahtzee": "all the same", "large straight": "has a run of 5", "small straight": "has a run of 4"}
_SO_MANY = r"(?:at least|at most|exactly|more than|fewer than) \w+|\d+\+|\d+ or (?:more|fewer|less)"


def _successes_on(found: re.Match[str]) -> str:
    """A number alone means so many or more."""
    wanted = f"at least {counted(found[1])}" if found[2] else found[1]
    return f"{found['roll']} successes is {wanted}"


def _outcome_with(found: re.Match[str]) -> str:
    outcome = re.sub(r"(?i)\bcrit\b", "critical", found["outcome"])
    return f"{found['roll']} is {outcome}"


RESPELLINGS += [
    sure(
        r"^(?:what is |what's |what are )?(?:the )?"
        r"(?:(?:probability|chance|odds)s? (?:(?:of|that|to) )?"
        r"|how (?:often|likely) (?:do|will|am|is|are) \w+ (?:to )?)"
        r"(?:rolling |getting |roll |get )?(.*?)\??$",
        r"\1",
        example=("what is the chance that 2d6 is 7?", "2d6 is 7"),
    ),
    sure(r"(?<=\d)\?$", "", example=("2d6 is 7?", "2d6 is 7")),
    sure(rf"{DICE} (?:is |has )?snake eyes", r"\1 has two 1s", example=("2d6 snake eyes", "2d6 has two 1s")),
    sure(rf"{DICE} (?:is |has )?boxcars", r"\1 has two 6s", example=("2d6 is boxcars", "2d6 has two 6s")),
    offered(
        r"(?<=\d)s? (?:if|when|knowing)(?: that)? (?=[^#]*\d)",
        " given ",
        example=("2d6 is 12 if has a 6", "2d6 is 12 given has a 6"),
    ),
    sure(r"^P ?\((.*)\)$", r"\1", example=("P(2d6 = 7)", "2d6 = 7")),
    sure(r"^P ?\(([^()]*)\) (?=with|on|in)", r"\1 ", example=("P(doubles) with 2d6", "doubles with 2d6")),
    sure(rf"{DICE} (?:sums?|adds? up|totals?)(?: to| of)? (?=\d)", r"\1 = ", example=("2d6 adds up to 7", "2d6 = 7")),
    sure(
        r"(?<=\S) (?:sums? to|adds? up to|comes? to|comes? up|rolls?|lands? on) (?=\D|\d+(?:\+| or ))",
        " is ",
        example=("d8 rolls 4 or more", "d8 is 4 or more"),
    ),
    sure(r" when (.+?) (?:are|is) (?:thrown|rolled)$", r" in \1", example=("a 6 when 4d6 are thrown", "a 6 in 4d6")),
    offered(
        r"^2(d\d+) differ(?:ence)?(?: by| is)? (?=\w)",
        r"abs(\1-\1) is ",
        example=("2d6 differ by at most 1", "abs(d6-d6) is at most 1"),
    ),
    offered(
        r"^(?:an? )?(yahtzee|large straight|small straight)(?: (?:in|on|with) (?:one roll|1d6|5d6))?$",
        lambda found: f"5d6 {_YAHTZEE[found[1].lower()]}",
        example=("yahtzee in one roll", "5d6 all the same"),
    ),
    offered(
        r"^(?:the )?((?:sum|total|highest|lowest|first) [^#]*?) (?:with|on|for) (\d*d\d+)$",
        r"\2 \1",
        example=("sum = 8 given first is even with 2d6", "2d6 sum = 8 given first is even"),
    ),
    sure(r"\ball (?:show|come up|land on|have) ", "all ", example=("3d6 all show 6", "3d6 all 6")),
    sure(
        r"\b(different|same|even|odd|prime) (?:numbers?|faces?|values?|totals?|sums?)\b",
        r"\1",
        example=("2d6 is a prime number", "2d6 is a prime"),
    ),
    offered(r"(?<=\S) (?:exceeds?|beats?) (?=\d+$)", " > ", example=("d6! exceeds 8", "d6! > 8")),
    offered(
        r"(?<=\S) (?:beats?|meets?|reach(?:es)?) (?=\d+$)",
        " >= ",
        "if a tie is enough",
        example=("d8 beats 6", "d8 >= 6"),
    ),
    sure(r"^(\d*d\d\S*) (?=at least |\d+\+$|\d+ or more$)", r"\1 is ", example=("2d6 7 or more", "2d6 is 7 or more")),
    sure(
        rf"^(?!{_SO_MANY})(.*?),? (?:for |with |gets? |has )?({_SO_MANY}) success(?:es)?$",
        r"\1 successes is \2",
        example=("8 at least 3 successes", "8 successes is at least 3"),
    ),
    offered(
        rf"^({_SO_MANY}|{COUNT}) success(?:es)? (?:on|with|from|in) (?P<roll>.*)",
        _successes_on,
        example=("3 successes on 8 dice diff 2", "8 dice diff 2 successes is at least 3"),
    ),
    offered(
        r"^(?:an? )?(?P<outcome>[^\W\d]+(?: [^\W\d]+)??) (?:with |on |(?=\+?\d))(?P<roll>[^#]*\d[^#]*)$",
        _outcome_with,
        example=("total failure with 5 diff 2", "5 diff 2 is total failure"),
    ),
    offered(
        r"^(\d*d\d\S*?):? (\d+-)[ ,/]+(\d+-\d+)[ ,/]+(\d+\+)$",
        r"\1: \2 low, \3 middle, \4 high",
        example=("2d6 6- / 7-9 / 10+", "2d6: 6- low, 7-9 middle, 10+ high"),
    ),
    offered(rf"^(?:an? )?(\d+) (?:with|on|in|from) {DICE}", r"\2 = \1", example=("a 7 with 2d6", "2d6 = 7")),
    offered(
        r"^(.*\b(?:is|has|=) [^#]*?) (?:twice|(\d+) times)$",
        lambda found: f"{found[1]} every time in {found[2] or 2} tries",
        "for so many in a row",
        example=("2d6 is 7 twice", "2d6 is 7 every time in 2 tries"),
    ),
    sure(
        rf"\buntil {COUNT} ((?:\d+s|[^\W\d]+)(?: [^\W\d]+)??)((?: with replacement| seed \d+| times \d+)*)$",
        r"until \2 \1 times\3",
        example=("coin until 3 heads", "coin until heads 3 times"),
    ),
    sure(
        r"^(\d+) ?(d\d+|coin)s? ((?:has |is )?[^#]*? in a row)(?! in )",
        r"\2 \3 in \1 tries",
        example=("10 coins has 3 heads in a row", "coin has 3 heads in a row in 10 tries"),
    ),
    sure(
        r"\bis neither ([^#]+?) nor ",
        r"is not \1 or ",
        example=("d6 is neither 1 nor 6", "d6 is not 1 or 6"),
    ),
    offered(
        r"^(\S+) until (?:is )?([^#]+?) (?:is at most|<=|within|in) (\d+)(?: tries)?$",
        r"\1 is \2 in \3 tries",
        "for a wait of no more than that",
        example=("coin until heads is at most 3", "coin is heads in 3 tries"),
    ),
    offered(
        r"^(\S+) until (?:is )?([^#]+?) (?:is more than|>) (\d+)(?: tries)?$",
        r"\1 is \2 never in \3 tries",
        "for a longer wait than that",
        example=("coin until heads > 3", "coin is heads never in 3 tries"),
    ),
    sure(r"^(\d*d\d[^\s<>=]*)([<>]=?|=)(?=\d*d\d)", r"\1 \2 ", example=("3d6>2d8", "3d6 > 2d8")),
]
