"""The explorer of a phrase. Its controls change the rule itself, and it shows what `%odds` shows for that."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any, NamedTuple

from wodmagic.api.chances import aim_needs_a_chance, noted, odds_of, odds_within
from wodmagic.api.explaining import Explanation, explanation_of
from wodmagic.api.spreads import whole_blocks
from wodmagic.core.errors import WodmagicError
from wodmagic.core.results.answers import Several
from wodmagic.core.rules.fields import fields_of
from wodmagic.core.rules.rule import Rule
from wodmagic.core.telling.blocks import Block, Button, Buttons, Copy, Line, Section, Title, worded
from wodmagic.core.telling.clicks import Click
from wodmagic.core.telling.telling import telling_of
from wodmagic.engines.budget import Meter
from wodmagic.render.comparisons import comparison_blocks
from wodmagic.render.distributions import odds_blocks
from wodmagic.render.tables import is_chance, quantities_of, table_blocks
from wodmagic.syntax.phrases.draft import Draft, Phrase, Slot
from wodmagic.syntax.phrases.phrase import VIEWS
from wodmagic.syntax.phrases.spelling import spelled_values

from ..widgets.panel import Handlers
from ..widgets.why import Why
from .controls import Controls
from .copying import name_needed, settings_in_force
from .curves import Figures, figures_of
from .explorer import Explorer
from .following import Follower, Present
from .page import Settings, choices_of, narrowed

_VIEW_NAMES = dict(zip(VIEWS, ("Bars", "At least", "Heat map"), strict=True))
_SAMPLES = ("10", "100", "10,000")
_MOST_PINS = 3
_HEAT = 12, 10  # rows and columns
_USUAL_COLUMNS = ("difficulty", "dc", "vs pool", "within")


def middle_rule(phrase: Phrase) -> Rule:
    return phrase.rules([[slot.values[(len(slot.values) - 1) // 2] for slot in phrase.slots]])[0].without_sheet()


class _Pin(NamedTuple):
    """A setting that is kept, with the controls that can vary it for the curve."""

    draft: Draft
    fields: Controls
    values: Mapping[str, Any]

    @classmethod
    def typed(cls, phrase: Phrase, rule: Rule) -> _Pin:
        fields = Controls(rule, phrase.draft)
        fields.close()
        return cls(Draft(type(rule), {name: getattr(rule, name) for name in fields_of(type(rule))}, rule), fields, {})

    def with_slider(self, name: str, value: int | Slot) -> Draft:
        with self.fields.set_to(self.values):
            draft: Draft = self.fields.read({name: value})
        return draft


class PhraseExplorer(Explorer):
    _why: Why

    def __init__(self, phrases: Sequence[Phrase]) -> None:
        first, rules = phrases[0], list(map(middle_rule, phrases))
        self._rule, self._typed = rules[0], first.caption
        self._fields = Controls(self._rule, first.draft)
        self._name = name_needed(self._rule, first)
        self._unused = tuple(
            each for phrase, rule in zip(phrases, rules, strict=True) for each in noted(phrase, (rule,)).unused
        )
        self._shown = [word for word in first.caption.show if word not in VIEWS]
        self._view = next((word for word in first.caption.show if word in VIEWS), "bars")
        if len(phrases) > 1 + _MOST_PINS:
            raise WodmagicError(f"An explorer compares {_MOST_PINS + 1} phrases at most. `%odds` takes more.")
        self._pins = list(map(_Pin.typed, phrases[1:], rules[1:]))
        self._sample: Any = None
        self._trials = ""
        self._why = Why(self._explanation)
        # A slider that stands at none is no axis: giving it values would show another rule than the controls do.
        sliders = [name for name, span in self._fields.spans.items() if self._fields.widgets[name].value in span]
        ranged = [name for _, name in sorted(self._fields.ranged.items()) if name in sliders]
        usual = [name for name in _USUAL_COLUMNS if name in sliders]
        self._axes = list(dict.fromkeys([*ranged, *sliders[:1], *usual, *sliders]))[:2]
        self._curve = Follower(self, next(iter(self._axes), ""), first.caption.aim)
        if first.caption.aim:
            self._refuse_idle_aim()
        super().__init__(self._fields.widgets, self._fields.boxes(), self._curve)

    def _refuse_idle_aim(self) -> None:
        if not self._axes:
            raise WodmagicError("`aim` looks along a slider, and this roll has none. Leave it out.")
        present = odds_of([self._present()])
        if not is_chance(present, quantities_of(present)[0]):
            raise aim_needs_a_chance()

    def _spelled(self, draft: Draft) -> str:
        name = self._name if draft.rule is type(self._rule) else []
        if name and draft.base is self._rule and not self._fields.widgets:
            return self._typed.phrase  # it may name more than its fields hold, such as a power
        return " ".join([*name, spelled_values(draft.rule, draft.values, settings_in_force())])

    def _showing(self) -> tuple[str, ...]:
        if self._view == "curve":
            return (*self._shown, "curve")
        return tuple(self._shown)

    def _as_phrase(self, draft: Draft, slots: Sequence[Slot] = ()) -> Phrase:
        """What was typed and not counted stays so, wherever the sliders go."""
        caption = self._typed._replace(phrase=self._spelled(draft), label="", show=self._showing(), unused=self._unused)
        return Phrase(draft, caption._replace(aim=self._typed.aim if slots else None), list(slots), ())

    def _present(self, axes: Sequence[str] = ()) -> Phrase:
        """The controls as they stand, with a range in place of each of these sliders."""
        slots = [Slot(at, self._window(name, _HEAT[at]), name) for at, name in enumerate(axes)]
        return self._as_phrase(self._fields.read({slot.name: slot for slot in slots}), slots)

    def _explanation(self) -> Explanation:
        """Of the chance in its headline, or its mean, whichever number the chart is about."""
        present = self._present()
        named = telling_of(present.rule()).named()
        outcomes = tuple(word for word in self._shown if worded(word) in named)
        return explanation_of([replace(present, caption=present.caption._replace(show=outcomes))])

    def _moved(self, control: Any) -> None:
        self._sample = None
        self._why.close()
        self._fields.yield_to(control)

    def _handlers(self) -> Handlers:
        own = {"view": self._set_view, "pin": self._pin, "unpin": self._unpin, "roll": self._roll, "axis": self._axis}
        return {**own, **self._why.handlers()}

    def _set_view(self, click: Click) -> None:
        self._view, self._sample = click.one_of(VIEWS), None

    def _pin(self, _click: Click) -> None:
        present = self._present()
        present.rule()  # a setting that is refused is no use as a pin
        pin = _Pin(present.draft, self._fields, {name: each.value for name, each in self.controls.items()})
        self._keep_pins([*self._other_pins(present), pin][-_MOST_PINS:])

    def _keep_pins(self, pins: list[_Pin]) -> None:
        self._pins, self._sample, self._curve.trace = pins, None, None

    def _other_pins(self, present: Phrase) -> list[_Pin]:
        return [pin for pin in self._pins if self._spelled(pin.draft) != present.caption.phrase]

    def _unpin(self, _click: Click) -> None:
        self._keep_pins([])

    def _roll(self, click: Click) -> None:
        self._trials = click.one_of(_SAMPLES)
        self._sample = odds_of([self._present()]).sample(int(self._trials.replace(",", "")))

    def _axis(self, click: Click) -> None:
        if click.one_of(self._fields.spans) not in self._axes:
            self._axes = [self._axes[0], click.argument]

    def _window(self, name: str, size: int) -> Sequence[int]:
        span = self._fields.spans[name]
        start = max(0, min(bisect_left(span, self.controls[name].value) - size // 2, len(span) - size))
        return span[start : start + size]

    def _can_vary(self, name: str) -> bool:
        """Whether the other controls allow this slider more than one value."""
        phrase = self._present([name])
        allowed: list[Rule] = []
        for value in phrase.slots[0].values:
            with suppress(WodmagicError):
                allowed += phrase.rules([[value]])
            if len(allowed) > 1:
                return True
        return False

    def _chart(self) -> list[Block]:
        wanted = self._axes if self._view == "heat" else []
        axes = [name for name in self._fields.spans if name in wanted and self._can_vary(name)]
        present = self._present(axes)
        pins = [] if axes else self._other_pins(present)
        phrases = [*(self._as_phrase(pin.draft) for pin in pins), present]
        shows = "".join(f" show {word}" for word in self._showing())
        self.phrase = "; ".join(each.caption.phrase for each in phrases) + shows
        idle = self._fields.grey_out(self._present().draft.builder()(()))
        result = odds_of(phrases)
        if axes:
            blocks = table_blocks(result, [self.controls[name].value for name in axes])
        else:
            blocks = comparison_blocks(result) if isinstance(result, Several) else odds_blocks(result, self._sample)
            if isinstance(result, Several) and self._sample:
                blocks.append(Section(odds_blocks(result[-1], self._sample)[1:], present.caption.phrase))
        self.result = result
        chart = [block for block in blocks if not isinstance(block, Title)]
        game = next((block.game for block in blocks if isinstance(block, Title)), "")
        title = [Title(self._typed.label, game=game)] if self._typed.label or game else []
        if not axes:
            own = result[-1] if isinstance(result, Several) else result
            chart = [Present(chart, figures_of(own) | self._of_pins({}, Meter()))]
        return [*title, *chart, *(Line(reason, "quiet") for reason in idle), Copy(f"%odds {self.phrase}")]

    def curve_sliders(self) -> dict[str, Sequence[Any]]:
        """Those that are in sight and awake, or else that the curve is on already."""
        fields = self._fields
        usable = [name for name in fields.spans if name not in fields.folded or name == self._curve.along]
        return {
            name: fields.spans[name] for name in usable if fields.spans[name][1:] and not fields.widgets[name].disabled
        }

    def curve_figures(self, values: Mapping[str, Any], meter: Meter) -> Figures:
        with self._fields.set_to(values):
            present = self._present()
        return figures_of(odds_within(present, meter)) | self._of_pins(values, meter)

    def curve_unnamed(self, axis: str) -> str:
        return self._spelled(self._fields.read({axis: Slot(0, self._fields.spans[axis], axis)})) if self._pins else ""

    def _of_pins(self, values: Mapping[str, Any], meter: Meter) -> Figures:
        """A pin has a line if it has the curve's slider, and differs from the others in more than that."""
        axis = self._curve.axis_among(self.curve_sliders())
        if not (self._pins and axis):
            return {}
        value, figures, named = values.get(axis, self.controls[axis].value), Figures(), {self.curve_unnamed(axis)}
        for place, pin in enumerate(self._pins, -len(self._pins)):  # before the present one, as among the bars
            if value not in pin.fields.spans.get(axis, ()):
                continue
            name = self._spelled(pin.with_slider(axis, Slot(0, self._fields.spans[axis], axis)))
            try:
                if name not in named:
                    figures |= figures_of(
                        odds_within(self._as_phrase(pin.with_slider(axis, value)), meter), name, place
                    )
            except WodmagicError:
                continue
            named.add(name)
        return figures

    def _for_a_page(self, figures: Figures) -> Figures:
        """A page has pins of its own."""
        return {strand: figure for strand, figure in figures.items() if not strand.owner}

    def _counts(self) -> bool:
        """Whether there is a number for "at least" to be about."""
        rule = self._rule
        return not rule.certain and bool(rule.measures or rule.counted or not rule.judged)

    def page_controls(self) -> dict[str, Any]:
        """Those that are folded away, and a modifier that was not typed, stay as they are."""
        fixed = (*self._fields.folded, *self._fields.extra)
        return {name: control for name, control in self.controls.items() if name not in fixed}

    def page_settings(self) -> Settings:
        return narrowed(choices_of(self.page_controls()), {name: each.value for name, each in self.controls.items()})

    def page_caption(self, name: str, value: Any) -> str:
        return self._fields.captions[name](value) if name in self._fields.captions else str(value)

    def page_title(self) -> str:
        return self._typed.label or f"Variations on {self._typed.phrase}"

    def page_chart(self, values: Mapping[str, Any]) -> list[Block]:
        with self._fields.set_to(values):
            return whole_blocks(odds_of([self._present()]))

    def page_pins(self) -> list[list[Block]]:
        return [whole_blocks(odds_of([self._as_phrase(pin.draft)])) for pin in self._pins]

    def _axis_buttons(self) -> list[Block]:
        """They choose what a heat map has across."""
        down = self._axes[0]
        columns = [name for name in self._fields.spans if name != down and name not in self._fields.folded][:8]
        varying = [name for name in columns if self._can_vary(name)]
        buttons = [Button(name, Click("axis", None, name), pressed=name in self._axes) for name in varying]
        return [Buttons(buttons, f"{down} against")] if buttons else []

    def _buttons(self) -> list[Block]:
        views = [view for view in VIEWS if (view != "heat" or self._axes) and (view != "curve" or self._counts())]
        buttons = [Button(_VIEW_NAMES[view], Click("view", None, view), pressed=view == self._view) for view in views]
        if self._view == "heat" and self._axes:
            return [Buttons(buttons), *self._axis_buttons()]
        buttons.append(Button("Pin to compare", Click("pin")))
        if self._pins:
            buttons.append(Button("Clear pins", Click("unpin")))
        if not self._rule.certain:
            rolled = self._trials if self._sample else ""
            buttons += [
                Button(f"Roll {times}×", Click("roll", None, times), pressed=times == rolled) for times in _SAMPLES
            ]
        return [Buttons(buttons)]
