"""A working that the learner reveals one step at a time, under a card, a guess, an explorer or a question."""

from __future__ import annotations

from collections.abc import Callable

from wodmagic.api.explaining import Explanation
from wodmagic.core.telling.blocks import Block, Button, Buttons, Line, Section
from wodmagic.core.telling.clicks import Click

from .panel import Handlers

VERBS = ("why", "next-step", "all-steps", "first-step", "hide-why")


class Why:
    """`explained` is called when it is opened. Where a panel has several, `who` tells their buttons apart."""

    def __init__(self, explained: Callable[[], Explanation], who: int | None = None) -> None:
        self.explained, self.who = explained, who
        self.explanation: Explanation | None = None
        self.shown = 1

    def handlers(self) -> Handlers:
        return dict.fromkeys(VERBS, self.clicked)

    def clicked(self, click: Click) -> None:
        if click.verb == "hide-why":
            self.close()
            return
        steps = len(self.open().steps)
        self.shown = {"next-step": min(steps, self.shown + 1), "all-steps": steps}.get(click.verb, 1)

    def open(self) -> Explanation:
        self.explanation = self.explanation or self.explained()
        return self.explanation

    def close(self) -> None:
        self.explanation, self.shown = None, 1

    def button(self) -> Button:
        opened = self.explanation is not None
        return Button("Why?", Click("hide-why" if opened else "why", self.who), pressed=opened)

    def steps(self) -> list[Block]:
        explanation = self.open()
        steps, blocks = len(explanation.steps), explanation.working(self.shown)
        if self.shown < steps:
            buttons = [
                Button("Next step", Click("next-step", self.who), main=True),
                Button("Show all", Click("all-steps", self.who)),
            ]
            return [*blocks, Buttons(buttons, f"Step {self.shown} of {steps}")]
        return [*blocks, Buttons([Button("Start again", Click("first-step", self.who))])] if steps > 1 else blocks

    def blocks(self) -> list[Block]:
        """Nothing until it is opened."""
        return [Section([Line(self.explanation.asking, "lead"), *self.steps()])] if self.explanation else []

    def spoken(self) -> list[Block] | None:
        """The newest step, for a screen reader."""
        return [self.explanation.steps[self.shown - 1]] if self.explanation and self.explanation.steps else None
