"""`explain`."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from functools import cached_property, partial
from itertools import islice

from wodmagic import games
from wodmagic.core.errors import WodmagicError
from wodmagic.core.results.answers import Roll
from wodmagic.core.results.odds import Caption
from wodmagic.core.rules.effects import Effect
from wodmagic.core.rules.rule import Rule
from wodmagic.core.telling.blocks import Block, Copy, Headline, Line, Showable, not_counted
from wodmagic.core.telling.maths import Maths, NoShortWay
from wodmagic.core.telling.working import Board, Event, Work, WorkedStep
from wodmagic.engines.answers import exact_odds
from wodmagic.engines.budget import BRIEF, FULL, within_budget
from wodmagic.engines.working.derivation import derivation_of, event_of
from wodmagic.render.distributions import guess_line, numeric, title
from wodmagic.render.maths import Latex, Plain, as_percent, decimal, is_short, latex_text
from wodmagic.syntax.phrases.draft import Phrase
from wodmagic.syntax.phrases.phrase import read_phrases
from wodmagic.syntax.phrases.spelling import spelled_rule

from .chances import noted
from .house import own_errors, phrases_of

_MOST_SMALLER = 24  # cases to try
_SURE = "2d6 >= 8"


def explain(phrase: str | Rule) -> Explanation:
    """Derive the chance of a phrase, or else its mean, in steps."""
    return explanation_of(phrases_of(phrase))


def explanation_of(phrases: list[Phrase]) -> Explanation:
    phrase = phrases[0]
    if len(phrases) > 1 or phrase.slots:
        raise WodmagicError("This is about one figure. Give one phrase, with a number in place of any range.")
    rule = phrase.rule()
    if isinstance(rule, Effect):
        raise WodmagicError("Damage and healing have no chance to work out. Ask about their dice alone, as in `2d6+1`.")
    if any(phrase.actors) and (obstacle := rule.obstacle([actor and actor.state for actor in phrase.actors])):
        raise obstacle.error()
    return Explanation(rule, noted(phrase, [rule]))


def explanation_of_roll(roll: Roll) -> Explanation:
    """Of the chance that its card states."""
    rule = roll.rule
    if rule.certain or not isinstance(roll.outcome, int):
        return Explanation(rule, Caption(roll.phrase, show=(roll.outcome,) if roll.favourable is None else ()))
    with suppress(WodmagicError):
        asked = read_phrases(f"{spelled_rule(rule.without_sheet())} is at least {roll.outcome}")
        if not asked[0].caption.label:
            return explanation_of(asked)
    return Explanation(rule, Caption(roll.phrase))


class Explanation(Showable):
    """`steps` lead to `value`, the exact figure. There are none where no short derivation exists."""

    @own_errors()
    def __init__(self, rule: Rule, caption: Caption, limit: float = FULL) -> None:
        games.load_workings()
        self.rule, self.caption = rule, caption
        self.odds = within_budget(partial(exact_odds, rule, caption), limit)
        names = rule.outcomes if rule.judged else () if numeric(self.odds) else tuple(self.odds)
        asked = [name for name in dict.fromkeys(caption.show) if name in names]
        self.events = [event_of(rule, asked)]
        if names and not asked and self.odds.chance is None:
            self.events = [event_of(rule, [name]) for name in names]
        self.value = self.exact(self.events[-1])

    def exact(self, event: Event) -> Fraction:
        if not event.is_chance:
            return self.odds.exact_mean()
        return Fraction(sum(self.odds.get(name, 0) for name in event.outcomes or ()))

    @cached_property
    @own_errors()
    def work(self) -> Work:
        """A working that does not come to the exact figure is never shown."""
        with suppress(NoShortWay):
            work, figures = self.derived()
            slack = Fraction(1, 10**8) * abs(self.value) if self.odds.tail and not self.events[0].is_chance else 0
            if all(abs(got.value - self.exact(each)) <= slack for got, each in zip(figures, self.events, strict=True)):
                return work
        return Work()

    def derived(self) -> tuple[Work, list[Maths]]:
        work, derivation = Work(), derivation_of(self.rule)
        figures = [derivation.figure(work, event) for event in self.events]
        if not work.steps or work.steps[-1].value != figures[-1].value:
            event = self.events[-1]
            work.step(
                "That is the figure that was asked for.", f"so {event.symbol}", figures[-1], None, (), event.is_chance
            )
        return work, figures

    @property
    def figure(self) -> Fraction:
        """The same as `value`, but for a mean whose tail the odds cut off: the working does not."""
        return self.steps[-1].value if self.odds.tail and self.steps else self.value

    @property
    def steps(self) -> tuple[WorkedStep, ...]:
        return tuple(self.work.steps)

    @property
    def ignored(self) -> tuple[str, ...]:
        return self.caption.ignored

    @property
    def asking(self) -> str:
        event = self.events[-1]
        if len(self.events) > 1:
            return "What is the chance of each outcome?"
        if self.rule.certain:
            return "What does the table give?"
        unit = self.odds.unit or "result"
        mean = f"How many {unit} are there on average?" if unit.endswith("s") else f"What is the {unit} on average?"
        return f"What is the chance {event.words}?" if event.is_chance else mean

    @property
    def latex(self) -> str:
        """For a worksheet. It needs the package amsmath."""
        items = []
        for step in self.steps:
            name, *links = Latex().links(step)
            lines = f"    {name} &" + " \\\\\n    &".join(links)
            items.append(f"  \\item {latex_text(step.says)}\n  \\begin{{align*}}\n{lines}\n  \\end{{align*}}\n")
        body = f"\\begin{{enumerate}}\n{''.join(items)}\\end{{enumerate}}" if items else latex_text(self._no_way())
        heading = latex_text(self.caption.label or self.caption.phrase)
        return f"\\textbf{{{heading}}}\n\n{latex_text(self.asking)}\n{body}\n"

    def heading(self) -> list[Block]:
        return [
            title(self.caption),
            Line(self.asking, "lead"),
            *guess_line(self.caption),
            *not_counted(self.caption.unused),
        ]

    def answer(self) -> list[Block]:
        blocks: list[Block] = []
        for event in self.events:
            value = self.figure if event is self.events[-1] else self.exact(event)
            notes = [event.name] if len(self.events) > 1 else []
            if value.denominator > 1 and is_short(value):
                notes.append(f"exactly {Plain()(Maths(number=value))}")
            blocks.append(Headline(as_percent(value) if event.is_chance else decimal(value), "good", ", ".join(notes)))
        return blocks

    def working(self, shown: int | None = None) -> list[Block]:
        """So many of its steps, or all, and after the last the answer."""
        if not self.steps:
            return [*self.answer(), Line(self._no_way()), Copy(f"%explain {self.smaller}")]
        shown, diagram = len(self.steps) if shown is None else shown, self.work.diagram
        blocks: list[Block] = list(self.steps[:shown])
        if diagram and any(0 < cell.after <= shown for row in diagram.rows for cell in row):
            rows = [[cell._replace(note="?") if cell.after > shown else cell for cell in row] for row in diagram.rows]
            blocks.append(Board(rows, "The chance from each state"))
        return blocks + (self.answer() if shown >= len(self.steps) else [])

    def hints(self) -> list[Block]:
        return [Line(hint, "quiet") for hint in self.caption.hints]

    def blocks(self) -> list[Block]:
        return [*self.heading(), *self.working(), *self.hints()]

    def _no_way(self) -> str:
        return (
            "There is no short derivation of this figure: the computer went through every case. "
            f"This smaller case has one: `{self.smaller}`."
        )

    @cached_property
    def smaller(self) -> str:
        """A phrase like this one that has a short derivation."""
        with suppress(WodmagicError):
            for text in islice(_simpler(spelled_rule(self.rule.without_sheet())), _MOST_SMALLER):
                with suppress(WodmagicError):
                    phrase = read_phrases(text)[0]
                    other = Explanation(phrase.rule(), phrase.caption, BRIEF / 4)
                    if not (phrase.caption.label or other.value in (0, 1)) and other.steps:
                        return text
        return _SURE


def _simpler(text: str) -> Iterator[str]:
    """With fewer dice, with all its numbers smaller, with plainer dice, and with its last words left off."""

    def halved(found: re.Match[str]) -> str:
        return str((int(found[0]) + 1) // 2) if int(found[0]) > 2 else found[0]

    met = {text}
    queue = [text]
    for each in queue:
        plain = re.sub(r"![!p]?(>=\d+)?(cs)?|r[or][<>=]*\d+", "", each)
        smaller = [re.sub(r"(?<![d\d])\d+", halved, each, count=count) for count in (0, 1)]
        shorter = re.sub(r" [a-z]+( \w+)?$", "", each)
        for candidate in [plain] if plain != each else [*smaller, shorter]:
            if candidate not in met:
                met.add(candidate)
                queue.append(candidate)
                yield candidate
