"""Why a spelling of dice is refused, and what to write instead."""

from __future__ import annotations

import re


def mend_for(before: str, operand: str, junk: str, dice: bool, spaced: bool = False) -> str:
    """Why something touching a number or dice is refused, with each spelling that it could have meant."""
    junk = junk.lower().replace("≥", ">=").replace("≤", "<=")
    digits = re.search(r"\d+", junk)
    number = int(digits[0]) if digits else 1
    if junk[0] in "<>=":
        dc = f"`{before}{operand} dc {number + (junk[0] == '>' and junk[1:2] != '=')}` to test the total"
        if not dice:
            return f"A comparison counts single dice, so it must touch them. Write {dc}."
        if spaced and junk[:2] in (">=", "<="):
            return f"This could count dice or test the total. Write `{operand}{junk}` to count, or {dc}."
        sign, step = ("<=", -1) if junk[0] == "<" else (">=", 1)
        return (
            f"Rollers disagree about `{junk}`. Write `{operand}{sign}{number}` to count dice with {number} included, "
            f"`{operand}{sign}{number + step}` without it, or {dc}."
        )
    if not dice:
        if junk[0] == "k" and digits:
            return f"`k` means dice to some and keep to others. Write `{operand}d{number}` or `{operand}d10kh{number}`."
        if junk[0] in "dкдw":
            return f"Dice need a number of sides, as in `{operand}d6`."
        return f"`{operand}{junk}` is neither a whole number nor dice. Write `{operand}`, then a space."
    if found := re.match(r"(r[or])([<>])\d", junk):
        test, step = f"{operand}{found[1]}{found[2]}=", 1 if found[2] == ">" else -1
        return (
            f"Rollers disagree about `{junk}`. Write `{test}{number}` to reroll with {number} included, "
            f"or `{test}{number + step}` without it."
        )
    if junk[0] == "r":
        face = junk.lstrip("ro").replace("<=", "<").replace("<", "<=").replace(">=", ">").replace(">", ">=") or "1"
        return f"Should that reroll once or repeatedly? Write `{operand}ro{face}` or `{operand}rr{face}`."
    if operand[-1] in "!xX" and digits:
        plain = operand[:-1]
        return f"Does that multiply or explode? Write `{plain}*{number}` or `{plain}!>={number}`."
    if re.fullmatch(r"d\d+", junk):
        return f"Drop which dice? Write `{operand}dl{number}` for the lowest or `{operand}dh{number}` for the highest."
    return (
        f"`{junk}` is no modifier. Dice take `kh`, `kl`, `dh`, `dl`, `!`, `ro`, "
        "`rr`, `>=` and `<=`; a label needs a space."
    )
