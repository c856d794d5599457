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
    parts = [rule.names[0]] if head and rule.spoken and rule.names and (rule.names[0] in RULES or rule.game) else []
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
    if spec.kind in ("flag", "tag"):
        return spec.keyword if spec.kind == "flag" else str(value)
    if spec.kind == "rule":
        return (
            spelled_rule(value, always) if isinstance(value, Rule) else spelled_values(value.rule, value.values, always)
        )
    if spec.kind == "clause":
        return str(value)
    if spec.kind == "side":
        values = vars(value) if isinstance(value, Rule) else value.values if isinstance(value, Draft) else value
        value = spelled_values(spec.side, values, always, head=False)
    if spec.kind == "formula":
        value = value if isinstance(value, Slot | Template) else spelled(value)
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
