"""Which of a rule's options change none of its odds as it stands, and why. An explorer greys those out."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any, TypeVar

from .fields import fields_of
from .rule import Rule

Reasons = Iterator[tuple[str, str]]  # the name of a field, and a sentence
F = TypeVar("F", bound=Callable[[Any], Reasons])
_IDLE: list[tuple[type[Rule], Callable[[Any], Reasons]]] = []


def idles(rule: type[Rule]) -> Callable[[F], F]:
    """Make a function give the reasons for this rule and its subclasses."""

    def register(reasons: F) -> F:
        _IDLE.append((rule, reasons))
        return reasons

    return register


def idle_in(rule: Rule) -> dict[str, str]:
    """By the name of each control: a side's start with its keyword."""
    idle = {name: why for kind, reasons in _IDLE if isinstance(rule, kind) for name, why in reasons(rule)}
    for spec in fields_of(type(rule)).values():
        if spec.kind in ("side", "rule"):
            prefix = f"{spec.keyword} " if spec.kind == "side" else ""
            idle |= {prefix + name: why for name, why in idle_in(getattr(rule, spec.name)).items()}
    return idle
