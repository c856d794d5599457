"""The explorer of an `%%explore` cell: sliders of the user's own, and named phrases that share them."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from wodmagic.api.chances import aim_needs_a_chance, odds_of, odds_within
from wodmagic.api.spreads import whole_blocks
from wodmagic.core.errors import TooLarge, WodmagicError, in_words
from wodmagic.core.results.answers import Several, Table
from wodmagic.core.results.odds import Odds, amount
from wodmagic.core.results.together import Together
from wodmagic.core.telling.blocks import Bar, Bars, Block, Copy, Line, Section, Title, hint_lines, mistake, not_counted
from wodmagic.engines.budget import Meter
from wodmagic.render import blocks_of
from wodmagic.render.comparisons import comparison_blocks
from wodmagic.render.distributions import games_named
from wodmagic.render.tables import described, is_chance, quantities_of
from wodmagic.syntax.explorers.cell import ExplorerCell, NamedPhrase
from wodmagic.syntax.phrases.draft import Phrase
from wodmagic.syntax.phrases.party import RollCall
from wodmagic.syntax.phrases.phrase import Scope

from ..widgets.panel import Panel
from .controls import flow, row_of
from .curves import Figures, figures_of, heading_for
from .explorer import Explorer
from .following import Follower, Present
from .page import Settings, choices_of, narrowed

Answer = Odds | Table | Together[Any] | WodmagicError
_MOST_KEPT = 500  # phrases as they were read


class CellExplorer(Explorer):
    """`result` has the odds of each phrase, or None for one that is refused at this setting."""

    def __init__(self, cell: ExplorerCell, scope: Scope) -> None:
        self._cell, self._scope = cell, scope
        self._read: dict[tuple[Any, ...], list[Phrase] | WodmagicError] = {}
        numeric = [slider.name for slider in cell.sliders if isinstance(slider.start, int) and slider.values[1:]]
        curve = Follower(self, cell.along or next(iter(numeric), ""), cell.aim)
        if cell.aim:
            self._refuse_idle_aim()
        rows = {slider.name: row_of(slider.name, slider.values, slider.start) for slider in cell.sliders}
        boxes = [flow(list(rows.values()))]
        boxes[0].layout.padding = "4px 12px 0" if rows else None
        if heading := self._heading():
            boxes.insert(0, Panel())
            boxes[0].show(heading)
        super().__init__({name: row.children[0] for name, row in rows.items()}, boxes, curve)
        self.add_class("wod-joined")

    def _refuse_idle_aim(self) -> None:
        answers = self._answers({slider.name: slider.start for slider in self._cell.sliders})
        if any(isinstance(each, Table | WodmagicError) for each in answers):
            return
        if not self._cell.sliders:
            raise WodmagicError("`aim` looks along a slider, and this has none. Add one, as in `slider pool: 1..10`.")
        if not any(strand.chances for strand in self._figures_in(answers)):
            raise aim_needs_a_chance()

    def _heading(self) -> list[Block]:
        title = [Title(self._cell.title)] if self._cell.title else []
        return [*title, *map(Line, self._cell.captions)]

    def _above_a_picture(self) -> list[Block]:
        """A saved picture has no sliders, so it says where they stood."""
        setting = " · ".join(f"{name} {value}" for name, value in self._setting({}).items())
        return [*self._heading(), Line(setting, "quiet")] if setting else self._heading()

    def _setting(self, values: Mapping[str, Any]) -> dict[str, Any]:
        return {name: values.get(name, control.value) for name, control in self.controls.items()}

    # Odds

    def _phrases(self, entry: NamedPhrase, setting: Mapping[str, Any]) -> list[Phrase]:
        name = entry.name_at(setting, self._cell.sliders)
        key = (entry.called, name, *(setting[each] for each in sorted(entry.blanks.sliders)))
        if key not in self._read:
            if len(self._read) >= _MOST_KEPT:
                self._read.clear()
            try:
                self._read[key] = self._named(entry.read(setting, self._scope), name)
            except WodmagicError as error:
                self._read[key] = error
        phrases = self._read[key]
        if isinstance(phrases, WodmagicError):
            raise phrases.with_traceback(None)
        return phrases

    def _named(self, phrases: list[Phrase], name: str) -> list[Phrase]:
        """One that has a range of its own aims along that."""
        if isinstance(phrases, RollCall):
            phrases.caption = phrases.caption._replace(label=name)
            return phrases
        (phrase,) = phrases
        caption = phrase.caption._replace(
            label=name or phrase.caption.label, aim=self._cell.aim if phrase.slots else None
        )
        return [replace(phrase, caption=caption)]

    def _answers(self, setting: Mapping[str, Any], meter: Meter | None = None) -> list[Answer]:
        """With a meter they are for the curve, which has no line for a table, and no use for a part of a setting."""
        answers: list[Answer] = []
        for entry in self._cell.entries:
            try:
                phrases = self._phrases(entry, setting)
                if meter and phrases[0].slots:
                    raise WodmagicError("A table has no line on the curve.")
                alone = meter and not isinstance(phrases, RollCall)
                answers.append(odds_within(phrases[0], meter) if meter and alone else odds_of(phrases))
            except WodmagicError as error:
                if meter and isinstance(error, TooLarge):
                    raise
                answers.append(error)
        return answers

    def _figures_in(self, answers: Sequence[Answer]) -> Figures:
        figures: Figures = {}
        for place, (entry, answer) in enumerate(zip(self._cell.entries, answers, strict=True)):
            if isinstance(answer, Odds):
                figures |= figures_of(answer, entry.called, place)
            elif isinstance(answer, Together) and isinstance(answer[0], Odds):
                for each in answer:
                    figures |= figures_of(each, f"{entry.name} {each.caption.names[0]}".strip(), place)
        return figures

    def curve_figures(self, values: Mapping[str, Any], meter: Meter) -> Figures:
        return self._figures_in(self._answers(self._setting(values), meter))

    def curve_sliders(self) -> dict[str, Sequence[Any]]:
        return {slider.name: slider.values for slider in self._cell.sliders if slider.values[1:]}

    # Charts

    def _chart(self) -> list[Block]:
        answers = self._answers(self._setting({}))
        results: list[Any] = [None if isinstance(each, WodmagicError) else each for each in answers]
        captions = [each.caption for each in results if each is not None]
        labels = [f" # {each.label}" if each.label else "" for each in captions]
        shown = [
            "".join(f" show {word}" for word in each.show if f"show {word}" not in each.phrase) for each in captions
        ]
        self.phrase = "; ".join(map("".join, zip((each.phrase for each in captions), shown, labels, strict=True)))
        self.result = Several(results) if all(isinstance(each, Odds | Table) for each in results) else tuple(results)
        blocks: list[Block] = [Present(self._charted(answers), self._figures_in(answers))]
        if captions and not (captions[1:] and any(isinstance(each, Together) for each in results)):
            blocks.append(Copy(f"%odds {self.phrase}"))
        return blocks

    def _charted(self, answers: Sequence[Answer]) -> list[Block]:
        """Chances of success share a chart. So do named outcomes, numbers, and tables."""
        odds = [each for each in answers if isinstance(each, Odds)]
        groups: list[list[Any]] = [
            [each for each in odds if _is_a_chance(each) and each.chance is not None],
            [each for each in odds if _is_a_chance(each) and each.chance is None],
            [each for each in odds if not _is_a_chance(each)],
            [each for each in answers if isinstance(each, Table)],
            *([each] for each in answers if isinstance(each, Together)),
        ]
        charts = [_shared_chart(group) for group in groups if group]
        blocks = charts[0] if len(charts) == 1 else list(map(Section, charts))
        for entry, answer in zip(self._cell.entries, answers, strict=True):
            if isinstance(answer, WodmagicError):
                blocks.append(mistake(answer.with_fixes(()).within(f"{entry.called} has no odds at this setting. ")))
        return blocks

    # As a page

    def page_settings(self) -> Settings:
        return narrowed(choices_of(self.controls), self._setting({}))

    def page_title(self) -> str:
        return self._cell.title or in_words([entry.called for entry in self._cell.entries])

    def page_captions(self) -> list[str]:
        return self._cell.captions

    def page_chart(self, values: Mapping[str, Any]) -> list[Block]:
        return self._charted(self._answers(self._setting(values)))


def _is_a_chance(odds: Odds) -> bool:
    return is_chance(odds, quantities_of(odds)[0])


def _is_yes_or_no(result: Any) -> bool:
    if not isinstance(result, Odds) or result.caption.show:
        return False
    return result.chance is not None and result.rule is not None and len(result.rule.outcomes) == 2


def _shared_chart(results: Sequence[Any]) -> list[Block]:
    if len(results) == 1:
        return whole_blocks(results[0]) if isinstance(results[0], Odds) else blocks_of(results[0])
    blocks = _chance_of_each(results) if all(map(_is_yes_or_no, results)) else comparison_blocks(results)
    if isinstance(blocks[0], Title):  # the cell has its own, but the game is still to be named
        blocks[:1] = [blocks[0]._replace(text="")] if blocks[0].game else []
    return blocks


def _chance_of_each(results: Sequence[Odds]) -> list[Block]:
    """One bar for each says all that there is to say of a yes and a no."""
    names = [each.caption.label or each.caption.phrase for each in results]
    bars = [Bar(name, [amount(each.chance or 0)], "good") for name, each in zip(names, results, strict=True)]
    whats = list({described(each, "") for each in results})
    return [
        *games_named("", [(name, each.game) for name, each in zip(names, results, strict=True)]),
        *not_counted([unused for each in results for unused in each.caption.unused]),
        Bars(bars, title=heading_for(whats, True)),
        *hint_lines(dict.fromkeys(hint for each in results for hint in each.caption.hints)),
    ]
