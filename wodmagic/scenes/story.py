"""The moments of a playthrough, and how they are told."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from wodmagic.core.characters.game import Game
from wodmagic.core.telling.blocks import Block, DiceRow, Face, Headline, Line, Section, Tracker
from wodmagic.fights.fight import Ordered, Passed
from wodmagic.fights.played import Played, Report, Told, upcoming

from .record import Alteration, Edit
from .scene import Scene, Situation

HAND = "Game master"  # the heading of what the game master does between moves
_MOST_TOLD = 80  # reports shown; the records hold them all


@dataclass(frozen=True, eq=False)
class Moment:
    """Where play stands after one move, and what that move was."""

    situation: Situation
    before: Moment | None = None
    drawn: int = 0
    heading: str = ""
    reports: Sequence[Report] = ()
    played: Played | None = None  # of a routine, whose rolls a reroll might change
    verdict: Headline | None = None
    note: str = ""
    edit: Edit | None = None  # what the move did to the cast
    payments: tuple[tuple[int, Alteration], ...] = ()  # the part of that which paid for rerolls


def report_of(game: Game, played: Played, told: Told) -> Report:
    narrator, names = game.narrator, [member.name for member in played.routine.members]
    if isinstance(told.event, Ordered):
        text = "Initiative: " + ", ".join(f"{names[who]} {played.totals[who]}" for who in told.turns.order)
    elif isinstance(told.event, Passed):
        text = f"{names[told.event.who]}'s turn ends" if len(told.turns.order) > 1 else "The round ends"
    else:
        report: Report | None = narrator.report(played.routine, told)
        if report:
            return report
        text = narrator.sentence(names, told)
    return Report(text, "done", told.dice, [DiceRow(list(map(Face, told.dice)))] if told.dice else [])


def turn_order(scene: Scene, now: Situation) -> tuple[list[int], int | None]:
    """The places of the cast, in turn order during a fight that has one, and whose turn comes next."""
    places, current = list(range(len(now.states))), None
    if now.pause and len(now.pause.turns.order) > 1:
        step = scene.steps[len(now.outcomes)]
        assert step.routine
        order = [step.who[fighter] for fighter in now.pause.turns.order]
        places = order + [place for place in places if place not in order]
        following = upcoming(step.routine, step.own(now.states), now.pause)
        current = step.who[following.turns.current] if following else None
    return places, current


def trackers(scene: Scene, now: Situation) -> list[Tracker]:
    places, current = turn_order(scene, now)
    return [scene.members[at].tracker(now.states[at], at == current) for at in places]


def story(moments: Sequence[Moment]) -> list[Block]:
    """The log of these moves, with all their dice."""
    sections: list[Section] = []
    room = _MOST_TOLD
    for moment in reversed(moments):
        if room <= 0:
            sections.append(Section([Line("Earlier moves are in the log of rolls.", "quiet")]))
            break
        room -= len(moment.reports) + sum(len(report.dice) for report in moment.reports) // 20
        blocks: list[Block] = []
        for report in moment.reports:
            rows = report.blocks
            if report.rule is None and len(rows) == 1 and isinstance(rows[0], DiceRow) and not rows[0].label:
                blocks.append(rows[0]._replace(note=report.text))
                continue
            if report.text != moment.heading:
                blocks.append(Line(report.text, "" if moment.played else "quiet"))
            blocks += rows
        if moment.note:
            blocks.append(Line(moment.note, "quiet"))
        if moment.verdict:
            blocks.append(moment.verdict)
        if sections and sections[-1].title == moment.heading:
            blocks += sections.pop().blocks
        sections.append(Section(blocks, moment.heading))
    return list(reversed(sections))
