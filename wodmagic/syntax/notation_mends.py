"""Why a spelling of dice is refused, and what to write instead."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping


def mend_for(before: str, operand: str, junk: str, dice: bool, spaced: bool, valid: Callable[[str], bool]) -> str:
    """Why something touching a number or dice is refused, with each `valid` spelling that it could have meant."""
    junk = junk.lower().replace("≥", ">=").replace("≤", "<=")
    digits = re.search(r"\d{1,9}", junk)
    number = int(digits[0]) if digits else 1
    opened = before.count("(") > before.count(")")

    def write(readings: Mapping[str, str]) -> str:
        whole = {text if opened else before + text: meaning for text, meaning in readings.items()}
        ways = [
            f"`{text}` {meaning}".strip()
            for text, meaning in whole.items()
            if valid(re.split(" dc | at most ", text)[0])
        ]
        return f"Write {', '.join(ways[:-1])}{', or ' if ways[1:] else ''}{ways[-1]}." if ways else "Leave it out."

    if junk[0] in "<>=":
        return _comparison(operand, junk, number, dice, spaced, write)
    if not dice:
        if junk[0] == "k" and digits:
            readings = {f"{operand}d{number}": "", f"{operand}d10kh{number}": ""}
            return f"`k` means dice to some and keep to others. {write(readings)}"
        if junk[0] in "dкдw":
            return f"Dice need a number of sides, as in `{operand}d6`."
        return f"`{operand}{junk}` is neither a whole number nor dice. Write `{operand}`, then a space."
    if junk[0] == "r":
        return _reroll(operand, junk, number, write)
    if operand[-1] in "!xX" and digits:
        readings = {f"{operand[:-1]}*{number}": "", f"{operand[:-1]}!>={number}": ""}
        return f"Does that multiply or explode? {write(readings)}"
    return (
        f"`{junk}` is no modifier. Dice take `kh`, `kl`, `dh`, `dl`, `!`, `ro`, "
        "`rr`, `min`, `max`, `>=`, `<=`, `f` and `s`; a label needs a space."
    )


Write = Callable[[Mapping[str, str]], str]


def _comparison(operand: str, junk: str, number: int, dice: bool, spaced: bool, write: Write) -> str:
    sign, step = ("<=", -1) if junk[0] == "<" else (">=", 1)
    strict = junk[0] in "<>" and junk[1:2] != "="
    if junk[0] == "<":
        total = {f"{operand} at most {number - strict}": "to test the total"}
    else:
        total = {f"{operand} dc {number + strict}": "to test the total"}
    if not dice:
        return f"A comparison counts single dice, so it must touch them. {write(total)}"
    count = f"{operand}cs" if operand[-1] in "!xX" else operand
    if spaced and not strict and junk[0] != "=":
        return f"This could count dice or test the total. {write({f'{count}{sign}{number}': 'to count', **total})}"
    readings = {
        f"{count}{sign}{number}": f"to count dice with {number} included",
        f"{count}{sign}{number + step}": "without it",
    }
    if count != operand and junk[0] != "<":
        faces = (number, number + 1) if strict else (number,)
        readings = {f"{operand}>={face}": f"to explode on {face} or more" for face in faces} | readings
    return f"Rollers disagree about `{junk}`. {write(readings | total)}"


def _reroll(operand: str, junk: str, number: int, write: Write) -> str:
    kinds = {"ro": "once", "rr": "repeatedly"}
    asked = [junk[:2]] if junk[:2] in kinds else list(kinds)
    faces = sorted({int(face) for face in re.findall(r"r[or]?=?(\d{1,9})", junk)})
    if compared := re.match(r"r[or]?([<>])(=?)", junk):
        beside = [] if compared[2] else [number + (1 if compared[1] == ">" else -1)]
        tests = [f"{compared[1]}={face}" for face in (number, *beside)]
    elif len(faces) > 1 and faces == list(range(1, len(faces) + 1)):
        tests = [f"<={faces[-1]}"]
    elif len(faces) > 1:
        return "One reroll takes one face or a run of them. " + write({f"{operand}ro<=2": "", f"{operand}rr<=2": ""})
    else:
        tests = [str(number)]
    readings = {f"{operand}{kind}{test}": f"to reroll {kinds[kind]}" for kind in asked for test in tests}
    question = f"Rollers disagree about `{junk}`." if len(tests) > 1 else "Should that reroll once or repeatedly?"
    return f"{question} {write(readings)}"
