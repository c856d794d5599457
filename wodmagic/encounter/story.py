"""The moments of a playthrough, and how they are told."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from ..core.blocks import Block, Headline, Line, Section
from ..core.path import Path
from .cast import tracker
from .fights import Report
from .scene import Situation

if TYPE_CHECKING:
    from .play import Playthrough

_MOST_TOLD = 80  # reports shown; the records hold them all


@dataclass(frozen=True, eq=False)
class Moment:
    """Where play stands after one move, and what that move was."""

    situation: Situation
    before: Moment | None = None
    drawn: int = 0
    round: int = 0
    heading: str = ""
    reports: Sequence[Report] = ()
    path: Path | None = None  # of a round that Willpower might change
    verdict: Headline | None = None


def trackers(play: Playthrough) -> list[Block]:
    """The cast, in turn order during a fight that has one."""
    now, action = play._now(), play._action
    places, current = list(range(len(now.conditions))), None
    if now.state and now.state.order and action and action.fight:
        order = [action.who[fighter] for fighter in now.state.order]
        places = order + [place for place in places if place not in order]
        current = action.who[action.fight.up_next(now.state) or 0]
    return [tracker(play._scene.sheets[at], now.conditions[at], at == current) for at in places]


def story(moments: Sequence[Moment], dressed: Callable[[int, Report], Sequence[Block]] | None = None) -> list[Block]:
    """The log of these moves, with the last of them dressed for picking dice if asked."""
    sections: list[Section] = []
    room = _MOST_TOLD
    for moment in reversed(moments):
        if room <= 0:
            sections.append(Section([Line("Earlier moves are in the log of rolls.", "quiet")]))
            break
        room -= len(moment.reports) + sum(len(report.dice) for report in moment.reports) // 20
        blocks: list[Block] = []
        for index, report in enumerate(moment.reports):
            rows = dressed(index, report) if dressed and moment is moments[-1] else report.blocks
            if report.rule is None and rows:
                blocks.append(rows[0]._replace(note=report.text))
            else:
                blocks += [
                    *[Line(report.text, "" if moment.path else "quiet")] * (report.text != moment.heading),
                    *rows,
                ]
        blocks += [moment.verdict] if moment.verdict else []
        if sections and sections[-1].title == moment.heading:
            blocks += sections.pop().blocks
        sections.append(Section(blocks, moment.heading))
    return list(reversed(sections))
