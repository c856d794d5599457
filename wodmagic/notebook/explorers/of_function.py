"""The explorer of a function: controls from its arguments, and a chart of what it returns."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Mapping
from fractions import Fraction
from numbers import Real
from typing import Any

import ipywidgets as widgets

from wodmagic.api.chances import odds
from wodmagic.api.other_dice import with_dice_as_odds
from wodmagic.core.errors import WodmagicError
from wodmagic.core.results.answers import Table
from wodmagic.core.results.odds import Distribution, Mean, amount
from wodmagic.core.rules.rule import Rule
from wodmagic.core.telling.blocks import Bar, Bars, Block, Curve, Line, Showable
from wodmagic.render import blocks_of
from wodmagic.render.comparisons import comparison_blocks

from .controls import flow
from .explorer import Explorer


class FunctionExplorer(Explorer):
    def __init__(self, function: Callable[..., Any], given: Mapping[str, Any]) -> None:
        self._function = function
        try:
            parameters = inspect.signature(function).parameters
        except ValueError:
            raise WodmagicError("This function's arguments cannot be read. Wrap it in one of your own.") from None
        named = {
            name: each for name, each in parameters.items() if each.kind not in (each.VAR_POSITIONAL, each.VAR_KEYWORD)
        }
        if unknown := [name for name in given if name not in named]:
            raise WodmagicError(f"The function has no argument `{unknown[0]}`. Check the spelling.")
        controls = {name: _control(name, given.get(name, each.default), each.default) for name, each in named.items()}
        self._lent = [control for name, control in controls.items() if control is given.get(name, named[name].default)]
        super().__init__(controls, [flow([each for each in controls.values() if isinstance(each, widgets.DOMWidget)])])

    def _chart(self) -> list[Block]:
        result = self._called({})
        blocks = _charted(result)
        self.result = result
        return blocks

    def page_chart(self, values: Mapping[str, Any]) -> list[Block]:
        return _charted(self._called(values))

    def _called(self, values: Mapping[str, Any]) -> Any:
        result = self._function(**{name: values.get(name, control.value) for name, control in self.controls.items()})
        return odds(result) if isinstance(result, str | Rule) else with_dice_as_odds(result)

    def close(self) -> None:
        """Widgets that were passed in are their owner's to close."""
        if getattr(self, "comm", None) is not None:
            for control in self._lent:
                control.unobserve(self.control_changed, "value")
            self.children[0].children = [each for each in self.children[0].children if each not in self._lent]
        super().close()


def _control(name: str, wanted: Any, default: Any) -> Any:
    """As `ipywidgets.interact` makes it, but a count does not slide below zero."""
    if type(wanted) is int and wanted >= 0:
        wanted, default = (min(1, wanted), max(10, 3 * wanted)), wanted
    elif isinstance(wanted, range) and wanted:
        wanted = (wanted[0], wanted[-1], wanted.step)
    try:
        control = None if wanted is inspect.Parameter.empty else widgets.interactive.widget_from_abbrev(wanted, default)
    except (ValueError, TypeError):
        control = None
    if control is None:
        raise WodmagicError(
            f"`{name}` needs a default or a range, as in `{name}=5` or `explore(function, {name}=(1, 10))`."
        )
    control.description = getattr(control, "description", "") or name
    return control


def _charted(result: Any) -> list[Block]:
    if isinstance(result, Showable):
        return blocks_of(result)
    if isinstance(result, Mapping | list | tuple) and result:
        names = list(result) if isinstance(result, Mapping) else []
        given = result.values() if isinstance(result, Mapping) else result
        values = [odds(each) if isinstance(each, str | Rule) else each for each in given]
        if all(isinstance(each, Distribution | Table) for each in values):
            return comparison_blocks(values, list(map(str, names)))
        if names and all(isinstance(each, Real) for each in values):
            chances = all(0 <= each <= 1 and not isinstance(each, Mean) for each in values)
            amounts = [amount(each if isinstance(each, Fraction | float) else float(each)) for each in values]
            if chances and not all(isinstance(name, int) for name in names):
                return [Bars([Bar(str(name), [each], "good") for name, each in zip(names, amounts, strict=True)])]
            return [Curve(names, [("", amounts)], "", chances=chances)]
    return [Line(str(result)[:2000], "code")]
