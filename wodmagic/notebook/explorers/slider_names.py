"""What the sliders of a phrase's numbers are called."""

from __future__ import annotations

import re
from collections.abc import Collection, Sequence

from wodmagic.syntax.dice.notation import role

_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth".split()
_AFTER_A_SIGN = {"+": "plus", "-": "minus", "*": "multiplied by", "x": "multiplied by", "/": "divided by"}
_OF_ONE_HANDFUL = {
    "dice": "{} dice",
    "sides": "{} die's sides",
    "keep": "{} dice kept",
    "drop": "{} dice dropped",
    "face": "{} die's face",
}


def ordinal(place: int) -> str:
    """Counted from 0."""
    return _ORDINALS[place] if place < len(_ORDINALS) else f"no. {place + 1}"


def names_in(notation: str, numbers: Sequence[re.Match[str]]) -> list[str]:
    """For these numbers of some dice notation. Where it has several handfuls, a name says which it is about."""
    roles = [role(notation, *found.span()) for found in numbers]
    dice = [found.start() for found in re.finditer(r"(?i)(?<![^\W\d])[dкдw](?=[\d%f{(])", notation)]
    names = []
    for found, name in zip(numbers, roles, strict=True):
        if name == "number":
            before = notation[: found.start()].rstrip()[-1:]
            names.append("target" if before in ("<", ">") else _AFTER_A_SIGN.get(before, name))
        elif len(dice) > 1:
            handful = sum(1 for start in dice if start <= found.end()) - 1
            names.append(_OF_ONE_HANDFUL[name].format(ordinal(max(handful, 0))))
        else:
            names.append(name)
    return names


def unlike(name: str, taken: Collection[str]) -> str:
    """`face 2`, or a `face` after another, is the `second face`."""
    counted = re.fullmatch(r"(.*) (\d+)", name)
    stem, place = (counted[1], int(counted[2]) - 1) if counted and counted[1] in taken else (name, 0)
    while (name := f"{ordinal(place)} {stem}" if place > 0 else stem) in taken:
        place += 1
    return name
