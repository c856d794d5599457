"""Why a spelling of dice is refused, and what to write instead."""

from __future__ import annotations

import re

Readings = dict[str, str]  # each spelling, with what it does
_REROLL = re.compile(r"(r[or]?)([<>]=?|=)?(\d{0,9})((?:r[or]?=?\d{1,9})*)(.*)")
_COMPARISON = re.compile(r"([<>=]+)(-?\d{0,9})(.*)")


def mend_for(operand: str, junk: str, dice: bool) -> tuple[str, Readings]:
    """Why `junk` cannot touch a number or dice, and the ways to write both. What follows the fault is kept."""
    junk = junk.lower().replace("≥", ">=").replace("≤", "<=")
    if compared := _COMPARISON.fullmatch(junk):
        return _comparison(operand, compared, dice)
    if not dice:
        if junk[0] == "k" and junk[1:2].isdigit():
            readings = {
                f"{operand}d{junk[1:]}": "for dice of so many sides",
                f"{operand}d10kh{junk[1:]}": "to keep so many",
            }
            return "`k` means dice to some and keep to others.", readings
        if junk[0] in "dкдw":
            return f"Dice need a number of sides, as in `{operand}d6`.", {}
        return f"`{operand}{junk}` is neither a whole number nor dice. Write `{operand}`, then a space.", {}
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


def _comparison(operand: str, found: re.Match[str], dice: bool) -> tuple[str, Readings]:
    typed, digits, rest = found.groups()
    if not digits.strip("-"):
        return f"`{typed}` needs a number after it.", {}
    number, total = int(digits), {f"{operand} {typed} {digits}{rest}": "to test the total"}
    if not dice:
        return "A comparison that touches dice counts them, and one with spaces round it tests the total.", total
    sign, step = ("<=", -1) if "<" in typed else (">=", 1) if ">" in typed else ("=", 0)
    faces = {number: f"{number} included"} | ({} if "=" in typed else {number + step: f"{number} left out"})
    explodes = operand[-1] in "!xX"
    count = f"{operand}cs" if explodes else operand
    readings = {f"{count}{sign}{face}{rest}": f"to count dice, with {which}" for face, which in faces.items()}
    if explodes and step >= 0:
        readings = {f"{operand}>={face}{rest}": f"to explode on {face} or more" for face in faces} | readings
    return f"Dice rollers disagree about `{typed}{digits}`.", readings | total


def _reroll(operand: str, found: re.Match[str]) -> tuple[str, Readings]:
    word, sign, digits, more, rest = (part or "" for part in found.groups())
    number, kinds = int(digits or 1), {"ro": "once", "rr": "again and again"}
    faces = sorted({number, *map(int, re.findall(r"\d+", more))})
    if sign[:1] in ("<", ">"):
        beside = [] if "=" in sign else [number + (1 if sign == ">" else -1)]
        tests = {f"{sign[0]}={face}": f"{face} or {'more' if sign[0] == '>' else 'less'}" for face in (number, *beside)}
    elif faces[1:] and faces == list(range(1, len(faces) + 1)):
        tests = {f"<={faces[-1]}": f"{faces[-1]} or less"}
    elif faces[1:]:
        return "One reroll takes one face, as in `ro1`, or a run of them, as in `ro<=2`.", {}
    else:
        tests = {str(number): f"a {number}"}
    readings = {
        f"{operand}{kind}{test}{rest}": f"to reroll {which} {kinds[kind]}"
        for kind in ([word] if word in kinds else kinds)
        for test, which in tests.items()
    }
    cause = f"Dice rollers disagree about `{word}{sign}{digits}`."
    return cause if len(tests) > 1 else "Should that reroll once, or again and again?", readings
