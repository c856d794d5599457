"""Sliders and switches, derived from a rule's fields."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from html import escape
from typing import Any

import ipywidgets as widgets

from wodmagic.core.errors import either
from wodmagic.core.rules.fields import Field, Term
from wodmagic.core.rules.formula import spelled
from wodmagic.core.rules.rule import Rule
from wodmagic.core.rules.unused_options import idle_in
from wodmagic.core.telling.blocks import worded
from wodmagic.core.telling.telling import telling_of
from wodmagic.syntax.dice.notation import NUMBERS, formula, role
from wodmagic.syntax.phrases.draft import Draft, Slot, Template
from wodmagic.syntax.phrases.spelling import in_spelled_order

from ..widgets.live import close_widget
from .slider_names import names_in, unlike

Ranges = Mapping[str, Slot | int]  # what stands in place of some sliders, by name
Reader = Callable[[Ranges], Any]
_FORMULA_RANGES = {
    "dice": (1, 20),
    "sides": (2, 20),
    "keep": (1, 10),
    "drop": (0, 10),
    "face": (1, 10),
    "number": (0, 20),
}
_MOST_IN_FORMULA = 8
_SHORT_VALUE, _LONG_VALUE = 3, 18  # letters
_SHORT_NAME = 11  # letters, which fit the usual width of a label


def row_layout() -> Any:
    return widgets.Layout(flex="1 1 330px", max_width="356px", min_width="0", overflow="hidden")


def flow(children: list[Any]) -> Any:
    return widgets.Box(children, layout=widgets.Layout(flex_flow="row wrap", overflow="visible"))


def tooltip(text: str) -> dict[str, str]:
    return {"tooltip" if hasattr(widgets.DOMWidget, "tooltip") else "description_tooltip": text}


def slider_row(slider: Any, caption: Callable[[int], str] = str) -> Any:
    """A slider with its value in words beside it. The page shows the number itself where it can, which is quicker."""
    captions = {number: caption(number) for number in (slider.min, slider.value, slider.max)}
    form = "+d" if captions[slider.max].startswith("+") else "d"
    slider.readout = all(text.partition(" ")[0] == format(at, form) for at, text in captions.items())
    slider.readout_format = form
    slider.layout.flex, slider.layout.min_width = "1 1 auto", "0"

    def words(number: int) -> str:
        return caption(number).partition(" ")[2] if slider.readout else caption(number)

    label = widgets.Label(words(slider.value), layout=widgets.Layout(flex=f"0 0 {92 if slider.readout else 122}px"))
    _follow(label, slider, words)
    return widgets.HBox([_labelled(slider), label], layout=row_layout())


def _follow(label: Any, slider: Any, words: Callable[[Any], str]) -> None:
    """An observer of every trait is called after those of `value`, so the chart is sent to the page first."""
    slider.observe(lambda _: setattr(label, "value", words(slider.value)))


def _labelled(widget: Any) -> Any:
    """With room for the whole of a long name."""
    if len(widget.description) > _SHORT_NAME:
        widget.style.description_width = "initial"
    return widget


def row_of(name: str, values: Sequence[Any], start: Any, help: str = "") -> Any:
    """A slider over just these numbers or words, as the first child of its row."""
    numbers = [each for each in values if isinstance(each, int)]
    if numbers[1:] and list(values) == list(range(numbers[0], numbers[0] + len(values))):
        slider = widgets.IntSlider(value=start, min=values[0], max=values[-1], description=name, **tooltip(help))
        slider.readout_format = "+d" if values[0] < 0 < values[-1] else "d"
    else:
        options = [(str(each), each) for each in values]
        slider = widgets.SelectionSlider(options=options, value=start, description=name, **tooltip(help))
    slider.layout.flex, slider.layout.min_width = "1 1 auto", "0"
    longest = max(len(str(each)) for each in values)
    if longest <= _SHORT_VALUE:
        return widgets.HBox([_labelled(slider)], layout=row_layout())
    # The slider's own readout grows with its word, which would move the track under the pointer.
    slider.readout, width = False, f"{min(longest, _LONG_VALUE) + 1}ch"
    label = widgets.Label(str(start), layout=widgets.Layout(flex=f"0 0 {width}", min_width=width))
    _follow(label, slider, str)
    return widgets.HBox([_labelled(slider), label], layout=row_layout())


class Controls:
    """`read` gives the rule as the controls have it, as a draft."""

    def __init__(self, rule: Rule, draft: Draft) -> None:
        self.widgets: dict[str, Any] = {}
        self.spans: dict[str, Sequence[int]] = {}  # each slider's numbers, without its "none"
        self.ranged: dict[int, str] = {}  # the slider of each range that was typed, by its place
        self.rows: list[Any] = []
        self.rare_rows: list[Any] = []
        self.guides: dict[str, None] = {}
        self.rivals: dict[str, list[Any]] = {}
        self.captions: dict[str, Callable[[int], str]] = {}
        self.helps: dict[str, str] = {}
        self.folded: set[str] = set()
        self.extra: set[str] = set()  # modifiers that the phrase did not have
        self._asking = False
        self._instead: Mapping[str, Any] = {}
        self.read = self._side(rule, draft, "")

    def _value(self, name: str) -> Any:
        return self._instead.get(name, self.widgets[name].value)

    @contextmanager
    def set_to(self, values: Mapping[str, Any]) -> Iterator[None]:
        """Read as if the controls had these values, without moving them."""
        self._instead = values
        try:
            yield
        finally:
            self._instead = {}

    def _side(self, rule: Rule, draft: Draft, prefix: str) -> Reader:
        readers = {
            spec.name: self._field(rule, spec, getattr(rule, spec.name), draft.values.get(spec.name), prefix)
            for spec in in_spelled_order(type(rule))
        }
        return lambda ranges: Draft(type(rule), {name: read(ranges) for name, read in readers.items()}, rule)

    def _field(self, rule: Rule, spec: Field, value: Any, typed: Any, prefix: str) -> Reader:
        name = prefix + spec.name
        unasked = self._asking and value is None  # the question decides in place of a DC
        rare = value in (spec.default, 0) and typed is None and (spec.rare or bool(prefix) or unasked)
        if spec.kind == "word" or (spec.group == "sheet" and not (spec.kind == "formula" and value)):
            return lambda _: value
        if spec.kind == "side":
            return self._side(value, typed, f"{spec.keyword} ")
        if spec.kind == "rule":
            self._asking = True
            return self._side(value, typed, prefix)
        if spec.kind == "clause":
            return self._clause(rule, typed)
        if spec.kind == "terms":
            return self._terms(telling_of(rule).term_field(spec), value, typed or (), prefix)
        if spec.kind == "formula" and (isinstance(typed, Template) or not isinstance(value, int)):
            return self._formula(value, typed, prefix if spec.name == "formula" else f"{prefix}{spec.keyword} ")
        if spec.among:
            return self._one_of(name, spec, value, typed, rare)
        if spec.kind in ("number", "formula"):
            return self._number(name, spec, value, typed, rare, prefix)

        return self._switch_or_list(name, spec, value, rare)

    def _switch_or_list(self, name: str, spec: Field, value: Any, rare: bool) -> Reader:
        if spec.kind == "flag":
            widget = widgets.Checkbox(value=value, description=escape(worded(name)), indent=False, **tooltip(spec.help))
            widget.layout.width, widget.layout.margin = "auto", "2px 14px 2px 10px"
        else:
            options = ["none", *spec.choices] if spec.default is None else list(spec.choices)
            widget = widgets.Dropdown(options=options, value=value or "none", description=name, **tooltip(spec.help))
            widget.layout.width = "220px"
        self._add(name, widget, widget, spec.help, rare)
        return lambda _: None if spec.default is None and self._value(name) == "none" else self._value(name)

    def _one_of(self, name: str, spec: Field, value: int, typed: Any, rare: bool) -> Reader:
        """For an option that takes only some numbers."""
        self.spans[name] = typed.values if isinstance(typed, Slot) else spec.among
        if isinstance(typed, Slot):
            self.ranged[typed.place] = name
        row = row_of(name, self.spans[name], value, spec.help)
        self._add(name, row.children[0], row, spec.help, rare)
        return lambda ranges: ranges.get(name, self._value(name))

    def _add(self, name: str, widget: Any, row: Any, help: str, rare: bool) -> None:
        """`row` is what shows the widget. A `rare` one is folded away."""
        self.widgets[name] = widget
        self.helps[name] = help
        if rare:
            self.folded.add(name)
            self.rare_rows.append(row)
        else:
            self.rows.append(row)

    def _slider(
        self,
        name: str,
        span: tuple[int, int],
        value: int,
        typed: Any,
        spec: Field,
        rare: bool = False,
        off: bool = False,
    ) -> Reader:
        """With `off`, the place left of the lowest number means none."""
        low, high = (typed.values[0], typed.values[-1]) if isinstance(typed, Slot) else span
        at_none = off and value < low
        if not at_none:
            low, high = min(low, value), max(high, value)
        name = unlike(name, self.widgets)
        if isinstance(typed, Slot):
            self.ranged[typed.place] = name
        leftmost = low - 1 if off else low
        slider = widgets.IntSlider(value=value, min=leftmost, max=high, description=name, **tooltip(spec.help))
        names = {number: word for word, number in spec.names.items()}

        def caption(number: int) -> str:
            if number < low:
                return "none"
            text = f"{number:+}" if low < 0 else str(number)
            return f"{text} {names[min(number, max(names))]}" if names else text

        self.spans[name] = range(low, high + 1)
        self.captions[name] = caption
        self._add(name, slider, slider_row(slider, caption), spec.help, rare)
        return lambda ranges: ranges.get(name, None if self._value(name) < low else self._value(name))

    def _number(self, name: str, spec: Field, value: int | None, typed: Any, rare: bool, prefix: str) -> Reader:
        span = spec.slider or (spec.low, spec.high)
        optional = spec.default is None and not isinstance(typed, Slot) and not spec.needed
        # Where none and 0 are the same thing, 0 will do.
        off = optional and (span[0] != 0 or spec.bare is not None)
        if value is None:
            value = span[0] - 1 if off else span[0]
        elif not isinstance(typed, Slot):
            span = min(span[0], value), span[1]
        read = self._slider(name, span, value, typed, spec, rare, off)
        if spec.group:
            self.rivals.setdefault(prefix + spec.group, []).append(self.widgets[name])
        return (lambda ranges: read(ranges) or None) if optional and not off else read

    def _terms(self, spec: Field, terms: tuple[Term, ...], typed: tuple[Term, ...], prefix: str) -> Reader:
        terms = terms or (Term(0),)
        if spec.guide and all(term.name for term in terms[1:]):
            terms += (Term(0),)
        readers = []
        for at, term in enumerate(terms):
            slot = typed[at].value if at < len(typed) else None
            if not term.name and not isinstance(slot, Slot):
                term = Term(term.value * term.sign)
            name, span = _term_name(spec, term, at), _term_span(spec, term, at)
            read = self._slider(prefix + name, span, term.value, slot, spec._replace(help=spec.guide or spec.help))
            readers.append((term, read))
            if at and at >= len(typed) and not term.name and not term.value:
                self.extra.add(list(self.widgets)[-1])
        if spec.guide:
            self.guides[f"Modifiers: {spec.guide}"] = None

        def present(ranges: Ranges) -> tuple[Term, ...]:
            now = [term._replace(value=read(ranges)) for term, read in readers]
            return tuple(term for at, term in enumerate(now) if term.value or term.name or not at)

        return present

    def _formula(self, value: Any, typed: Any, prefix: str) -> Reader:
        """A slider for each number in the notation."""
        text = str(typed) if isinstance(typed, Template) else spelled(value)
        parts: list[str | Reader] = []
        done = 0
        numbers = list(NUMBERS.finditer(text))
        slots = (piece for piece in (typed.pieces if isinstance(typed, Template) else ()) if isinstance(piece, Slot))
        for count, (found, name) in enumerate(zip(numbers, names_in(text, numbers), strict=True)):
            low, _, high = found[0].partition("..")
            if high or count < _MOST_IN_FORMULA:
                span = (int(low), int(high)) if high else _FORMULA_RANGES[role(text, *found.span())]
                start = (span[0] + span[1]) // 2 if high else int(low)
                slider = self._slider(prefix + name, span, start, next(slots, None) if high else None, Field("number"))
                parts += [text[done : found.start()], slider]
                done = found.end()
        return _joined([*parts, text[done:]], formula)

    def _clause(self, rule: Rule, typed: Template) -> Reader:
        slots = {piece.name: piece for piece in typed.pieces if isinstance(piece, Slot)}
        parts: list[str | Reader] = []
        for part in telling_of(rule).dials():
            if isinstance(part, str):
                parts.append(part)
            else:
                parts.append(self._slider(part.name, part.span, part.value, slots.get(part.name), Field("number")))
        return _joined(parts, typed.read)

    def grey_out(self, rule: Rule) -> list[str]:
        """Disable the controls that change nothing in this rule, and give the reasons for those that are in sight."""
        idle, reasons = idle_in(rule), dict[str, list[str]]()
        for name, widget in self.widgets.items():
            widget.disabled = name in idle
            widget.set_trait(*next(iter(tooltip(idle.get(name, self.helps[name])).items())))
            if name in idle and name not in self.folded:
                reasons.setdefault(idle[name], []).append(name)
        return [
            f"{either(names, 'and')} {'are' if names[1:] else 'is'} greyed out. {why}" for why, names in reasons.items()
        ]

    def yield_to(self, moved: Any) -> None:
        """Zero the sliders that cannot be in use together with this one."""
        for group in self.rivals.values():
            if moved in group and moved.value:
                for other in group:
                    if other is not moved:
                        other.value = other.min

    def close(self) -> None:
        """For controls that are never shown. They can still be read."""
        for row in *self.rows, *self.rare_rows:
            close_widget(row)

    def boxes(self) -> list[Any]:
        def arranged(rows: list[Any]) -> Any:
            return flow(sorted(rows, key=_rank))

        boxes = [arranged(self.rows)]
        boxes += [widgets.HTML(f'<div class="wod-guide">{escape(guide)}</div>') for guide in self.guides]
        if self.rare_rows:
            boxes.append(folded(arranged(self.rare_rows), "More options"))
        return boxes


def _term_name(spec: Field, term: Term, at: int) -> str:
    """Where a field has `choices`, each term is a rating. Otherwise they are a pool and its modifiers."""
    if term.name:
        return term.name
    if spec.choices:
        return spec.choices[at]
    return "modifier" if at else spec.name


def _term_span(spec: Field, term: Term, at: int) -> tuple[int, int]:
    is_the_pool = at == 0 and not term.name
    if spec.choices or is_the_pool:
        return spec.slider or (0, 10)
    return (0, 5) if term.name else (-5, 5)


def _rank(row: Any) -> int:
    """Sliders come first, then lists, then switches."""
    if isinstance(row, widgets.Checkbox):
        return 2
    return 1 if isinstance(row, widgets.Dropdown) else 0


def _joined(parts: list[str | Reader], read: Callable[[str], Any]) -> Reader:
    def template(ranges: Ranges) -> Template:
        pieces = (part if isinstance(part, str) else part(ranges) for part in parts)
        return Template(tuple(piece if isinstance(piece, Slot) else str(piece) for piece in pieces), read)

    return template


def folded(widget: Any, title: str) -> Any:
    accordion = widgets.Accordion([widget])
    accordion.set_title(0, title)
    accordion.selected_index = None
    return accordion
