"""The live views of an explanation and of a quiz."""

from __future__ import annotations

from functools import partial

from wodmagic.api.explaining import Explanation
from wodmagic.api.quizzes import Checked, Quiz
from wodmagic.core.telling.blocks import Block, Button, Buttons, Entry, Headline, Line, Section, Title
from wodmagic.core.telling.clicks import Click, unexpected

from .live import close_widget
from .panel import Panel
from .twin import Twin
from .why import VERBS, Why


class ExplanationView:
    """The saved notebook holds every step."""

    def __init__(self, explanation: Explanation) -> None:
        self.explanation, self.why = explanation, Why(lambda: explanation)
        self.panel = Panel(self.why.handlers(), self._draw)
        self.twin = Twin(explanation.blocks, self.panel)
        self._draw([])

    def _draw(self, errors: list[Block]) -> None:
        blocks = [*self.explanation.heading(), *self.explanation.hints(), *self.why.steps(), *errors]
        self.panel.show(blocks, self.why.spoken())

    def show(self) -> None:
        self.twin.show(self.panel)

    def close(self) -> None:
        self.twin.close()
        close_widget(self.panel)


class QuizView:
    """Neither the page nor the saved notebook holds a figure or a working until it has been answered for."""

    def __init__(self, quiz: Quiz) -> None:
        self.quiz = quiz
        self.marks: dict[int, Checked] = {}
        self.whys = [Why(partial(quiz.explanation, at + 1), at) for at in range(len(quiz))]
        self.latest = 0  # the question that the last click was about
        self.panel = Panel({"check": self._check, **dict.fromkeys(VERBS, self._explain)}, self._draw)
        self.twin = Twin(lambda: self._blocks(None), self.panel)
        self.panel.show(self._blocks([]))

    def _check(self, click: Click) -> None:
        self.latest = click.place(len(self.quiz))
        if earlier := self.marks.get(self.latest):  # it must not pass for the verdict on what cannot be read
            self.marks[self.latest] = earlier._replace(right=False, verdict="", says="")
        self.marks[self.latest] = self.quiz.check(self.latest + 1, self.panel.typed.get(f"answer{self.latest}", ""))

    def _explain(self, click: Click) -> None:
        self.latest = click.place(len(self.quiz))
        if self.latest not in self.marks:
            raise unexpected()
        self.whys[self.latest].clicked(click)

    def _blocks(self, errors: list[Block] | None) -> list[Block]:
        """Without `errors`, they are for the saved notebook."""
        right = sum(mark.right for mark in self.marks.values())
        blocks: list[Block] = [Title(self.quiz.title, f"{right} of {len(self.quiz)} right" if self.marks else "")]
        blocks.append(Line(self.quiz.how, "quiet"))
        for at, question in enumerate(self.quiz.questions):
            mark, why = self.marks.get(at), self.whys[at]
            buttons = [Button("Check", Click("check", at), main=not mark)]
            if mark:
                buttons.append(why.button())
            hint = "a chance" if self.quiz.explanation(at + 1).events[0].is_chance else "a number"
            inner = [Line(f"{at + 1}. {question}", "lead"), Buttons(buttons, "Answer", [Entry(f"answer{at}", hint)])]
            if mark and mark.verdict:
                inner.append(Headline(mark.verdict, "good" if mark.right else "bad", mark.says))
            if errors is not None:
                if at == self.latest:
                    inner += errors
                inner += why.blocks()
            blocks.append(Section(inner))
        return blocks

    def _draw(self, errors: list[Block]) -> None:
        mark = self.marks.get(self.latest)
        said = errors or self.whys[self.latest].spoken() or [Line(f"{mark.verdict}. {mark.says}" if mark else "")]
        self.panel.show(self._blocks(errors), said)
        self.twin.update()

    def show(self) -> None:
        self.twin.show(self.panel)

    def close(self) -> None:
        self.twin.close()
        close_widget(self.panel)
