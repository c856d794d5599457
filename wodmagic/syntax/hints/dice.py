"""Why a spelling of dice is refused, and what to write instead."""

from __future__ import annotations

import re

Readings = dict[str, str]  # each spelling, with what it does
_REROLL = re.compile(r"(r[or]?)([<>]=?|=)?(\d{0,9})((?:r[or]?=?\d{1,9})*)(.*)")
_REROLLS = {"ro": "once", "rr": "again and again"}
_COMPARISON = re.compile(r"([<>=]+)(-?\d{0,9})(.*)")


def mend_for(operand: str, junk: str, dice: bool) -> tuple[str, Readings]:
    """Why `junk` cannot touch a number or dice, and the ways to write both. What follows the fault is kept."""
    junk = junk.lower().replace("≥", ">=").replace("≤", "<=")
    if compared := _COMPARISON.fullmatch(junk):
        return _comparison(operand, compared, dice)
    if not dice:
        return _after_a_number(operand, junk)
    if rerolled := _REROLL.fullmatch(junk):
        return _reroll(operand, rerolled)
    if operand[-1] in "!xX" and junk[0].isdigit():
        readings = {f"{operand[:-1]}*{junk}": "to multiply", f"{operand[:-1]}!>={junk}": "to explode on that or more"}
        return "Does that multiply or explode?", readings
    cause = (
        f"`{junk}` is no modifier. Dice take `kh`, `kl`, `dh`, `dl`, `!`, `ro`, "
        "`rr`, `min`, `max`, `>=`, `<=`, `=`, `f` and `s`. A label needs a space."
    )
    return cause, {}


def _after_a_number(number: str, junk: str) -> tuple[str, Readings]:
    if junk[0] == "k" and junk[1:2].isdigit():
        readings = {
            f"{number}d{junk[1:]}": "for dice of so many sides",
            f"{number}d10kh{junk[1:]}": "to keep so many",
        }
        return "`k` means dice to some and keep to others.", readings
    if junk[0] in "dкдw":
        return f"Dice need a number of sides, as in `{number}d6`.", {}
    return f"`{number}{junk}` is neither a whole number nor dice. Write `{number}`, then a space.", {}


def _comparison(operand: str, found: re.Match[str], dice: bool) -> tuple[str, Readings]:
    """`5d10>7` may explode, count dice or test the total, and may take in the 7 or not."""
    typed, digits, rest = found.groups()
    if not digits.strip("-"):
        return f"`{typed}` needs a number after it.", {}
    total = {f"{operand} {typed} {digits}{rest}": "to test the total"}
    if not dice:
        return "A comparison that touches dice counts them, and one with spaces round it tests the total.", total
    number = int(digits)
    sign = _inclusive(typed)
    faces = {number: f"{number} included"}
    if "=" not in typed:
        faces[_beyond(number, sign)] = f"{number} left out"
    explodes = operand[-1] in "!xX"
    readings = {}
    if explodes and sign != "<=":
        for face in faces:
            readings[f"{operand}>={face}{rest}"] = f"to explode on {face} or more"
    count = f"{operand}cs" if explodes else operand
    for face, which in faces.items():
        readings[f"{count}{sign}{face}{rest}"] = f"to count dice, with {which}"
    return f"Dice rollers disagree about `{typed}{digits}`.", readings | total


def _inclusive(sign: str) -> str:
    """The sign that points the same way, and takes in its own number."""
    if "<" in sign:
        return "<="
    return ">=" if ">" in sign else "="


def _beyond(number: int, sign: str) -> int:
    """The next number in the direction of the sign."""
    return number - 1 if "<" in sign else number + 1


def _reroll(operand: str, found: re.Match[str]) -> tuple[str, Readings]:
    """`2d6r<3` may reroll once or again and again, and may take in the 3 or not."""
    word, sign, digits, more, rest = found.groups("")
    tests = _rerolled_faces(sign, int(digits or 1), more)
    if not tests:
        return "One reroll takes one face, as in `ro1`, or a run of them, as in `ro<=2`.", {}
    kinds = [word] if word in _REROLLS else list(_REROLLS)
    readings = {
        f"{operand}{kind}{test}{rest}": f"to reroll {which} {_REROLLS[kind]}"
        for kind in kinds
        for test, which in tests.items()
    }
    if len(tests) > 1:
        return f"Dice rollers disagree about `{word}{sign}{digits}`.", readings
    return "Should that reroll once, or again and again?", readings


def _rerolled_faces(sign: str, number: int, more: str) -> Readings:
    """Each way to write the faces that may be meant. `more` holds any further rerolls, as `r2` in `r1r2`."""
    if sign.startswith(("<", ">")):
        edges = [number] if "=" in sign else [number, _beyond(number, sign)]
        way = "more" if ">" in sign else "less"
        return {f"{_inclusive(sign)}{face}": f"{face} or {way}" for face in edges}
    faces = sorted({number, *map(int, re.findall(r"\d+", more))})
    if len(faces) == 1:
        return {str(number): f"a {number}"}
    if faces == list(range(1, len(faces) + 1)):
        return {f"<={faces[-1]}": f"{faces[-1]} or less"}
    return {}
