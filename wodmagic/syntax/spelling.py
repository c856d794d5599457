"""A rule as a phrase that reads back as it."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from ..core.fields import Field, Term, fields_of
from ..core.formula import spelled
from ..core.rule import RULES, Rule
from .phrase import UNSPOKEN


def spelled_rule(rule: Rule) -> str:
    values = {name: getattr(rule, name) for name in fields_of(type(rule))}
    return spelled_values(type(rule), values)


def spelled_values(rule: type[Rule], values: Mapping[str, Any]) -> str:
    """A value may be text already, such as a range, or the values of a side."""
    named = rule not in UNSPOKEN and bool(rule.names) and rule.names[0] in RULES
    fields = sorted(
        fields_of(rule).values(),
        key=lambda spec: (
            not (spec.kind == "terms" or spec.positional),
            spec.name == "willpower" and "vs" not in values,
        ),
    )
    parts = [_spelled(spec, values.get(spec.name, spec.default)) for spec in fields]
    return " ".join(filter(None, [rule.names[0] * named if rule.names else "", *parts]))


def _spelled(spec: Field, value: Any) -> str:
    if value is None or (value == spec.default and not spec.required and not spec.positional):
        return ""
    if spec.kind == "terms":
        return _terms(value, signed=not spec.required)
    if spec.kind == "flag":
        return spec.keyword
    if spec.kind == "side":
        value = spelled_rule(value) if isinstance(value, Rule) else spelled_values(spec.side, value)
    if spec.kind == "formula":
        value = value if isinstance(value, str) else spelled(value)
    return str(value) if spec.positional and spec.kind == "formula" else f"{spec.keyword} {value}"


def _terms(terms: tuple[Term, ...], signed: bool) -> str:
    text = ""
    for term in terms:
        value, negative = str(term.value), term.sign < 0
        if value.startswith("-") and ".." not in value:
            value, negative = value[1:], not negative
        sign = "-" if negative else "+" if text or (signed and value[0] != "-") else ""
        named = term.name and value[0] != "-"
        text += f" {sign} {term.name} {value}" if named else sign + value
    return " ".join(text.split())
