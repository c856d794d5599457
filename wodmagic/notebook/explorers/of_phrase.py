"""The explorer of a phrase. Its controls spell a phrase, and it shows what `%odds` shows for that."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from ...api.chances import noted, odds_of
from ...api.explaining import explanation_of
from ...core.blocks import Block, Button, Buttons, Copy, Section, Title
from ...core.clicks import Click
from ...core.errors import WodmagicError
from ...core.results import Several
from ...render.comparisons import comparison_blocks
from ...render.distributions import odds_blocks
from ...render.tables import table_blocks
from ...syntax.draft import Phrase
from ...syntax.phrase import VIEWS, read_phrases
from ...syntax.spelling import spelled_rule, spelled_values
from ..controls import Controls, Ranges
from ..panel import Handlers
from ..why import Why
from .explorer import Explorer

_VIEW_NAMES = dict(zip(VIEWS, ("Bars", "At least", "Heat map"), strict=True))
_SAMPLES = ("10", "100", "10,000")
_MOST_PINS = 3
_HEAT = 12, 10  # rows and columns
_USUAL_COLUMNS = ("difficulty", "dc", "vs pool", "within")


def middle_rule(phrase: Phrase) -> Any:
    return phrase.rules([[slot.values[(len(slot.values) - 1) // 2] for slot in phrase.slots]])[0].without_sheet()


class PhraseExplorer(Explorer):
    _why: Why

    def __init__(self, phrases: Sequence[Phrase], options: Mapping[str, str]) -> None:
        first = phrases[0]
        self._rule = middle_rule(first)
        self._fields = Controls(self._rule, first.draft)
        self._always = set(options)
        self._label = first.caption.label
        self._notes = [noted(phrase, [middle_rule(phrase)]) for phrase in phrases]
        self._typed = first.caption
        self._shown = [word for word in first.caption.show if word not in VIEWS]
        self._view = next((word for word in first.caption.show if word in VIEWS), "bars")
        self._pins = [spelled_rule(middle_rule(phrase), self._always) for phrase in phrases[1 : 1 + _MOST_PINS]]
        self._sample: Any = None
        self._trials = ""
        self._why = Why(lambda: explanation_of(read_phrases(self._spelled({}) + self._showing())))
        # A slider that stands at none is no axis: giving it values would show another rule than the controls do.
        sliders = [name for name, span in self._fields.spans.items() if self._fields.widgets[name].value in span]
        ranged = [slot.name for slot in first.slots if slot.name in sliders]
        self._axes = list(
            dict.fromkeys([*ranged, *sliders[:1], *(name for name in _USUAL_COLUMNS if name in sliders), *sliders])
        )[:2]
        super().__init__(self._fields.widgets, self._fields.boxes())

    def _spelled(self, ranges: Ranges) -> str:
        return spelled_values(type(self._rule), self._fields.read(ranges), self._always)

    def _showing(self) -> str:
        return "".join(f" show {word}" for word in (*self._shown, *(["curve"] if self._view == "curve" else [])))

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
        self._pins, self._sample = list(dict.fromkeys([*self._pins, self._spelled({})]))[-_MOST_PINS:], None

    def _unpin(self, _click: Click) -> None:
        self._pins, self._sample = [], None

    def _roll(self, click: Click) -> None:
        self._trials = click.one_of(_SAMPLES)
        self._sample = odds_of(read_phrases(self._spelled({}))).sample(int(self._trials.replace(",", "")))

    def _axis(self, click: Click) -> None:
        if click.one_of(self._fields.spans) not in self._axes:
            self._axes = [self._axes[0], click.argument]

    def _window(self, name: str, size: int) -> range:
        span = self._fields.spans[name]
        start = max(0, min(self.controls[name].value - span.start - size // 2, len(span) - size))
        return span[start : start + size]

    def _can_vary(self, name: str) -> bool:
        """Whether the other controls allow this slider's values."""
        window = self._window(name, _HEAT[0])
        try:
            read_phrases(self._spelled({name: window}))[0].rules([[window[0]], [window[-1]]])
        except WodmagicError:
            return False
        return True

    def _chart(self) -> list[Block]:
        wanted = self._axes if self._view == "heat" else []
        axes = [name for name in self._fields.spans if name in wanted and self._can_vary(name)]
        heat = bool(axes)
        present = self._spelled({name: self._window(name, size) for name, size in zip(axes, _HEAT, strict=False)})
        self.phrase = "; ".join(
            [*(pin for pin in self._pins if pin != present and not heat), present + self._showing()]
        )
        result = self._odds(self.phrase)
        if heat:
            blocks = table_blocks(result, [self.controls[name].value for name in axes])
        else:
            blocks = comparison_blocks(result) if isinstance(result, Several) else odds_blocks(result, self._sample)
            if isinstance(result, Several) and self._sample:
                blocks.append(Section(odds_blocks(result[-1], self._sample)[1:], present))
        self.result = result
        chart = [block for block in blocks if not isinstance(block, Title)]
        return [*([Title(self._label)] if self._label else []), *chart, Copy(f"%odds {self.phrase}")]

    def _counts(self) -> bool:
        """Whether there is a number for "at least" to be about."""
        rule = self._rule
        return not rule.certain and bool(rule.measures or rule.counted or not rule.judged)

    def page_controls(self) -> dict[str, Any]:
        """Those that are folded away, and a modifier that was not typed, stay as they are."""
        fixed = (*self._fields.folded, *self._fields.extra)
        return {name: control for name, control in self.controls.items() if name not in fixed}

    def page_caption(self, name: str, value: Any) -> str:
        return self._fields.captions[name](value) if name in self._fields.captions else str(value)

    def page_title(self) -> str:
        return self._label or super().page_title()

    def page_chart(self, values: Mapping[str, Any]) -> list[Block]:
        with self._fields.set_to(values):
            return self._alone(self._spelled({}))

    def page_pins(self) -> list[list[Block]]:
        return [self._alone(pin) for pin in self._pins]

    def _alone(self, phrase: str) -> list[Block]:
        return odds_blocks(self._odds(phrase + self._showing()))

    def _odds(self, text: str) -> Any:
        """What was typed and not counted stays so, wherever the sliders go."""
        phrases = read_phrases(text)
        unused = tuple(each for caption in self._notes for each in caption.unused)
        for phrase in phrases:
            phrase.caption = phrase.caption._replace(unused=unused, hints=self._typed.hints, guess=self._typed.guess)
        return odds_of(phrases)

    def _buttons(self) -> list[Block]:
        views = [view for view in VIEWS if (view != "heat" or self._axes) and (view != "curve" or self._counts())]
        buttons = [Button(_VIEW_NAMES[view], Click("view", None, view), pressed=view == self._view) for view in views]
        if self._view == "heat" and self._axes:
            columns = [name for name in self._fields.spans if name not in (*self._axes[:1], *self._fields.folded)][:8]
            axes = [
                Button(name, Click("axis", None, name), pressed=name in self._axes)
                for name in columns
                if self._can_vary(name)
            ]
            return [Buttons(buttons), *([Buttons(axes, f"{self._axes[0]} against")] if axes else [])]
        buttons += [
            Button("Pin to compare", Click("pin")),
            *([Button("Clear pins", Click("unpin"))] if self._pins else []),
        ]
        if not self._rule.certain:
            rolled = self._trials if self._sample else ""
            buttons += [
                Button(f"Roll {times}×", Click("roll", None, times), pressed=times == rolled) for times in _SAMPLES
            ]
        return [Buttons(buttons)]
