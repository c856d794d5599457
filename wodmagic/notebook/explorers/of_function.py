"""The explorer of a function: controls from its arguments, and a chart of what it returns."""

from __future__ import annotations

import inspect
import time
from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from numbers import Real
from typing import Any

import ipywidgets as widgets

from wodmagic.api.chances import odds
from wodmagic.api.other_dice import with_dice_as_odds
from wodmagic.api.spreads import whole_blocks
from wodmagic.core.errors import WodmagicError, in_words
from wodmagic.core.results.answers import Table
from wodmagic.core.results.odds import Distribution, Mean, Odds, amount
from wodmagic.core.rules.rule import Rule
from wodmagic.core.telling.blocks import Bar, Bars, Block, Curve, Line, Showable, worded
from wodmagic.engines.budget import Meter
from wodmagic.render import blocks_of
from wodmagic.render.comparisons import comparison_blocks

from .controls import flow
from .curves import Figure, Figures, Strand, figures_of
from .explorer import Explorer
from .following import Follower, Present
from .page import choices_of
from .slider_names import ordinal

_PATIENCE = 0.5  # seconds for a curve
_SHOWING = {"print", "display", "show"}  # a function that uses one is called only for the present setting


class FunctionExplorer(Explorer):
    def __init__(self, function: Callable[..., Any], given: Mapping[str, Any]) -> None:
        self._function = function
        self._traceable = False  # whether its last result had figures, and came quickly
        self._last: tuple[list[Any], Any] | None = None  # a page asks twice about each setting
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
        box = flow([each for each in controls.values() if isinstance(each, widgets.DOMWidget)])
        super().__init__(controls, [box], Follower(self, patience=_PATIENCE))

    def _chart(self) -> list[Block]:
        self._last, started = None, time.monotonic()
        result = self._called({})
        read = _with_odds(result)
        is_quick = time.monotonic() - started < _PATIENCE
        blocks, figures = _charted(read), _figures_in(read)
        self.result = result
        names = getattr(getattr(self._function, "__code__", None), "co_names", ())
        self._traceable = bool(figures) and is_quick and not _SHOWING.intersection(names)
        return [Present(blocks, figures)] if self._traceable else blocks

    def curve_sliders(self) -> dict[str, Sequence[Any]]:
        """Its sliders, and its lists of numbers."""
        sweeps: dict[str, Sequence[Any]] = {}
        for name, control in self.controls.items() if self._traceable else ():
            with suppress(WodmagicError, KeyError):
                values = choices_of({name: control})[name][1]
                if values[1:] and all(isinstance(each, Real) and not isinstance(each, bool) for each in values):
                    sweeps[name] = values
        return sweeps

    def curve_figures(self, values: Mapping[str, Any], meter: Meter) -> Figures:
        """A value at which the function fails is a blank. Its error shows when the slider is moved there."""
        try:
            return _figures_in(self._read(values))
        except WodmagicError:
            raise
        except Exception:
            return {}

    def _read(self, values: Mapping[str, Any]) -> Any:
        setting = list(values.items())
        if self._last is None or self._last[0] != setting:
            self._last = setting, _with_odds(self._called(values))
        return self._last[1]

    def page_title(self) -> str:
        """The first line of the function's docstring, or its name."""
        name = getattr(self._function, "__name__", "")
        if inspect.isfunction(self._function) and (said := inspect.getdoc(self._function)):
            return said.split("\n")[0].rstrip(".")
        if name.isidentifier() and len(name.strip("_")) > 1:
            return worded(name).strip().capitalize()
        return f"Odds by {in_words(list(map(worded, self.controls)))}" if self.controls else "Odds"

    def page_chart(self, values: Mapping[str, Any]) -> list[Block]:
        result = self._read(values)
        return whole_blocks(result) if isinstance(result, Odds) else _charted(result)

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


def _with_odds(result: Any) -> Any:
    """With odds in place of each phrase in a list or a dict."""

    def read(each: Any) -> Any:
        return odds(each) if isinstance(each, str | Rule) else each

    if isinstance(result, Showable):
        return result
    if isinstance(result, Mapping):
        return {name: read(each) for name, each in result.items()}
    return list(map(read, result)) if isinstance(result, list | tuple) and result else result


def _are_chances(numbers: Collection[Any]) -> bool:
    return all(isinstance(each, Real) and not isinstance(each, Mean) and 0 <= float(each) <= 1 for each in numbers)


def _figures_in(result: Any) -> Figures:
    """Those of exact odds, of several, or of named chances. A phrase in a list changes, so it goes by its place."""
    if isinstance(result, Odds):
        return figures_of(result)
    if isinstance(result, list | tuple) and all(isinstance(each, Odds) for each in result):
        result = {f"{ordinal(at)} {each.caption.label}".strip(): each for at, each in enumerate(result)}
    if not isinstance(result, dict):
        return {}
    figures: Figures = {}
    are_chances = _are_chances(result.values()) and all(isinstance(name, str) for name in result)
    for place, (name, each) in enumerate(result.items()):
        if isinstance(each, Odds):
            figures |= figures_of(each, str(name), place)
        elif are_chances:
            figures[Strand(place, name, "", True)] = Figure(amount(each), "")
    return figures


def _charted(result: Any) -> list[Block]:
    if isinstance(result, Showable):
        return blocks_of(result)
    if isinstance(result, Mapping | list | tuple) and result:
        names = list(result) if isinstance(result, Mapping) else []
        values = list(result.values() if isinstance(result, Mapping) else result)
        if all(isinstance(each, Distribution | Table) for each in values):
            return comparison_blocks(values, list(map(str, names)))
        if names and all(isinstance(each, Real) for each in values):
            chances = _are_chances(values)
            amounts = [amount(each if isinstance(each, Fraction | float) else float(each)) for each in values]
            if chances and not all(isinstance(name, int) for name in names):
                return [Bars([Bar(str(name), [each], "good") for name, each in zip(names, amounts, strict=True)])]
            return [Curve(names, [("", amounts)], "", chances=chances)]
    return [Line(str(result)[:2000], "code")]
