"""Coins, cards and bags as people say them."""

from __future__ import annotations

from wodmagic.syntax.hints.respelling import COUNT, RESPELLINGS, offered, sure

RESPELLINGS += [
    sure(
        rf"^(.+?) (?:in|with|on|among|out of) {COUNT} (?:coins?(?: flips| tosses)?|flips|tosses)$",
        r"\2 coins has \1",
        example=("at least one head in 3 flips", "3 coins has at least one head"),
    ),
    sure(
        rf"^(.+?) (?:in|with|among) (?:a hand of )?{COUNT} cards$",
        r"\2 cards has \1",
        example=("an ace in 5 cards", "5 cards has an ace"),
    ),
    sure(r"^(\d+) (?:flips|tosses)\b", r"\1 coins", example=("10 flips", "10 coins")),
    sure(r"^(?:a )?hand of (\d+)(?: cards)?", r"\1 cards", example=("a hand of 5 has a pair", "5 cards has a pair")),
    sure(
        r"^(?=\d+ (?:[^\W\d]+ )?from *\{)", "draw ", example=("2 from {3 red, 5 blue}", "draw 2 from {3 red, 5 blue}")
    ),
    sure(
        r"\bfrom (?:an? |the )?(?:bag|urn|deck|box|jar)(?: of| with)? *(?=[{\d])",
        "from ",
        example=("draw 2 from a bag of {3 red, 5 blue}", "draw 2 from {3 red, 5 blue}"),
    ),
    sure(
        r"\bfrom *[(\[]([^()\[\]]*)[)\]]",
        r"from {\1}",
        example=("draw 2 from (3 red, 5 blue)", "draw 2 from {3 red, 5 blue}"),
    ),
    offered(
        r"^(draw .*?from )(\d+ [^\W\d]+(?:(?:,? and |, ?)\d+ [^\W\d]+)+)",
        r"\1{\2}",
        example=("draw 2 from 3 red, 5 blue all red", "draw 2 from {3 red, 5 blue} all red"),
    ),
]
