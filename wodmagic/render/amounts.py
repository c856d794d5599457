"""Chances and means as figures."""

from __future__ import annotations

from fractions import Fraction

from wodmagic.core.telling.blocks import Amount, Curve, percent, rounded, with_margin


def figure(amount: Amount | None, chances: bool = True) -> str:
    """Short, for a label. An estimate is marked as one."""
    if amount is None:
        return "–"
    if not chances:
        return rounded(amount.value).removesuffix(".00")
    return with_margin(amount)


def aim_said(curve: Curve) -> str:
    level = float(curve.aim or 0)
    return f"aim {100 * level:g}%" if curve.chances else f"aim {level:,g}"


def said_at(curve: Curve, at: int) -> str:
    """Each line's figure at one place."""
    figures = [f"{name} {figure(line[at], curve.chances)}".strip() for name, line in curve.series]
    return f"{curve.x_name} {curve.xs[at]}: {', '.join(figures)}"


def in_full(amount: Amount | None, chances: bool = True) -> str:
    """For a tooltip: the exact fraction where it is short enough to read, or the interval."""
    if amount is None:
        return "not an outcome here"
    if amount.interval:
        return (
            f"about {percent(amount.value)}, 95% interval {percent(amount.interval[0])} "
            f"to {percent(amount.interval[1])}"
        )
    value = amount.value
    short = isinstance(value, Fraction) and 1 < value.denominator < 10**30
    decimal = f"{float(value) * 100:.6g}%" if chances else f"{float(value):,.6g}"
    return f"{value} = {decimal}" if short else decimal
