"""`%guess`: the learner says what chance they expect, and then sees the exact one."""

from __future__ import annotations

from typing import Any

import ipywidgets as widgets

from ...core.blocks import Amount, Bar, Bars, Block, Button, Buttons, Headline, Line, Section, Title, percent
from ...core.clicks import Click
from ...core.errors import WodmagicError
from ...core.odds import Odds
from ...core.telling import telling_of
from ...render.distributions import odds_blocks, title
from ..controls import slider_row
from ..live import close_widget
from ..panel import Panel
from ..twin import Twin

_CLOSE = 5  # points


class Question:
    def __init__(self, odds: Any) -> None:
        if not isinstance(odds, Odds) or odds.rule is None or odds.chance is None:
            raise WodmagicError(
                "A guess is about one chance. Give one phrase with a difficulty, a DC or an opponent, and no range."
            )
        asked = [name for name in odds.caption.show if name in odds.rule.outcomes]
        telling = telling_of(odds.rule)
        self.odds, self.chance = odds, sum(odds[name] for name in dict.fromkeys(asked)) if asked else odds.chance
        named = " or ".join(f"“{telling.called(name)}”" for name in dict.fromkeys(asked))
        self.what = named or telling.hoped or f"“{telling.success_name()}”"

    def asking(self) -> list[Block]:
        return [title(self.odds.caption), Line(f"What is the chance of {self.what}?", "lead")]

    def answer(self, guess: int | None) -> list[Block]:
        why = Section([block for block in odds_blocks(self.odds) if not isinstance(block, Title | Headline)], "Why")
        if guess is None:
            return [*self.asking(), Headline(percent(self.chance), "good"), why]
        off = guess - 100 * float(self.chance)
        said = (
            "You had it."
            if abs(off) < 0.5
            else f"Your {guess}% was {abs(off):.1f} points too {'high' if off > 0 else 'low'}."
        )
        bars = Bars([Bar("your guess", [Amount(guess / 100)]), Bar("exact", [Amount(self.chance)], "good")])
        return [
            *self.asking(),
            Headline(percent(self.chance), "good" if abs(off) <= _CLOSE else "mixed", said),
            bars,
            why,
        ]


class Guess:
    def __init__(self, question: Question) -> None:
        self.question = question
        self.slider = widgets.IntSlider(50, 0, 100, description="my guess")
        self.heading, self.panel = Panel(), Panel({"reveal": self._reveal})
        self.twin = Twin(self._saved, self.panel)
        row = slider_row(self.slider, "{}%".format)
        row.layout.flex, row.layout.max_width = "0 0 auto", "100%"
        self.box = widgets.VBox([self.heading, row, self.panel]).add_class("wod-box").add_class("wod-joined")
        self.heading.show(question.asking())
        self.panel.show([Buttons([Button("Show the answer", Click("reveal"), main=True)])])

    def _saved(self) -> list[Block]:
        if self.slider.disabled:
            return self.question.answer(self.slider.value)
        return [*self.question.asking(), Section(self.question.answer(None)[2:], "Guess, then open the answer", True)]

    def _reveal(self, _click: Click) -> None:
        self.slider.disabled = True
        self.panel.show(self.question.answer(self.slider.value)[2:])
        self.twin.update()

    def show(self) -> None:
        self.twin.show(self.box)

    def close(self) -> None:
        close_widget(self.box)
