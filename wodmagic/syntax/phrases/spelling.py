"""A rule as a phrase that reads back as it."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from typing import Any

from wodmagic.core.rules.fields import Field, Term, fields_of
from wodmagic.core.rules.formula import spelled
from wodmagic.core.rules.rule import RULES, Rule

from .draft import Draft, Slot, Template


def spelled_rule(rule: Rule, always: Collection[str] = ()) -> str:
    values = {name: getattr(rule, name) for name in fields_of(type(rule))}
    return spelled_values(type(rule), values, always)


def spelled_values(rule: type[Rule], values: Mapping[str, Any], always: Collection[str] = (), head: bool = True) -> str:
    """A value may be a range, or the values of a side. Defaults are left out, unless `always`."""
    parts = []
    if head and rule.spoken and rule.names and (rule.names[0] in RULES or rule.game):
        parts.append(rule.names[0])
    for spec in in_spelled_order(rule):
        value = values.get(spec.name, spec.default)
        if value is not None and (value != spec.default or spec.required or spec.positional or spec.name in always):
            parts.append(_spelled(spec, value, always))
    return " ".join(filter(None, parts)).replace(" :", ":")


def in_spelled_order(rule: type[Rule]) -> list[Field]:
    return sorted(fields_of(rule).values(), key=lambda spec: not (spec.kind == "terms" or spec.positional))


def _spelled(spec: Field, value: Any, always: Collection[str]) -> str:
    if spec.kind == "terms":
        return _terms(value, signed=not spec.required)
    if spec.kind == "flag":
        return spec.keyword
    if spec.kind in ("tag", "clause"):
        return str(value)
    if spec.kind == "rule":
        if isinstance(value, Rule):
            return spelled_rule(value, always)
        return spelled_values(value.rule, value.values, always)
    if spec.kind == "side":
        return f"{spec.keyword} {spelled_values(spec.side, _values_of(value), always, head=False)}"
    if spec.kind == "formula":
        dice = str(value) if isinstance(value, Slot | Template) else spelled(value)
        return dice if spec.positional else f"{spec.keyword} {dice}"
    return f"{spec.keyword} {value}"


def _values_of(side: Rule | Draft | Mapping[str, Any]) -> Mapping[str, Any]:
    if isinstance(side, Rule):
        return vars(side)
    return side.values if isinstance(side, Draft) else side


def _terms(terms: tuple[Term, ...], signed: bool) -> str:
    """`signed` terms are a modifier, whose first has its `+` too."""
    text = ""
    for term in terms:
        value = str(term.value)
        negative = term.sign < 0
        if value.startswith("-") and ".." not in value:
            value = value[1:]
            negative = not negative
        below_zero = value.startswith("-")  # a range that starts there keeps its own minus
        if negative:
            sign = "-"
        elif text or (signed and not below_zero):
            sign = "+"
        else:
            sign = ""
        text += f" {sign} {term.name} {value}" if term.name and not below_zero else sign + value
    return " ".join(text.split())
