"""The last move on a scene's screen: a line for each thing that happened, with its dice a click away."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import pairwise

from wodmagic.core.rules.rule import Offer
from wodmagic.core.telling.blocks import Area, Block, Happening, Line, Section
from wodmagic.core.telling.clicks import Click, unexpected
from wodmagic.fights.played import Report
from wodmagic.scenes.play import Playthrough
from wodmagic.scenes.story import Moment, story

from ..widgets.panel import Handlers
from ..widgets.picking import Picking, picking_handlers
from .moves import has_turns

_MOST_TURNS = 20  # of a press that plays on for rounds. The whole of its last round is shown however long that is.
_REROLL = "↻"
_ROOM = 12  # lines, up to which earlier moves fill what the last one leaves


class LastMove:
    def __init__(self, play: Playthrough) -> None:
        self.play = play
        self.pickings: dict[int, Picking] = {}  # by the place of a report in the last move
        self._began: int | None = None  # how many moves came before a press that stopped to ask

    # Clicks

    def handlers(self) -> Handlers:
        return {
            "spend": lambda click: self.play.spend(click.number(), self._picking(click)[0].picked),
            **picking_handlers(self._picking),
        }

    def _picking(self, click: Click) -> tuple[Picking, list[Offer]]:
        """Of several rolls, only one has dice picked."""
        index = click.number()
        if index not in self.pickings:
            raise unexpected()
        self.pickings = {index: self.pickings[index]}
        return self.pickings[index], self.play.offers(self.play.moment.reports[index])

    @contextmanager
    def following(self) -> Iterator[None]:
        """Round each click. A press and the answers to its questions are shown as one move."""
        play = self.play
        answering, moment, made = play.waiting, play.moment, len(play.moments())
        try:
            yield
        finally:
            if play.waiting and not answering:
                self._began = made
            elif play.moment is not moment and not answering:
                self._began = None

    # Display

    def blocks(self) -> list[Block]:
        play, moments = self.play, self.play.moments()
        first = len(moments) - len(play.last_press())
        if play.waiting and play.waiting.so_far and play.waiting.so_far.reports:
            moments.append(play.waiting.so_far)
        if not moments:
            return [Line(self._hint(), "quiet")]
        if self._began is not None and self._began < len(moments):
            first = self._began
        shown = dict(enumerate(moments[first:], first))
        blocks = self._told(shown)
        if any(isinstance(each, Happening) and each.sign for each in blocks):
            blocks.append(_aside(f"To reroll a PC's dice, open a line that has {_REROLL}."))
        room = _ROOM - sum(len(each.reports) for each in shown.values())
        if all(each.played or not each.verdict for each in shown.values()):
            blocks += _earlier(moments[:first], room)
        return blocks

    def saved(self) -> list[Block]:
        moments = self.play.moments()[-1:]
        if not (moments and moments[0].played):
            return story(moments)
        lines = [Happening(report.text, report.blocks) for report in moments[0].reports]
        ending = [Line(moments[0].note, "quiet"), moments[0].verdict]
        return [Section([*lines, *filter(None, ending)], moments[0].heading)]

    def spoken(self) -> list[Block]:
        """For a screen reader."""
        if self.play.waiting:
            return [Line(self.play.waiting.query.text)]
        moment = self.play.moment
        return [*(Line(report.text) for report in moment.reports), *filter(None, [moment.verdict])]

    def _hint(self) -> str:
        if self.play.now().pause:
            return "The fight goes on from here."
        if has_turns(self.play):
            return "If the players roll their own initiative, type it beside their names. Then press Roll initiative."
        return "What happens is told here."

    def _told(self, moments: dict[int, Moment]) -> list[Block]:
        """`moments` are by their place in the play. Those with one heading share it."""
        blocks: list[Block] = []
        heading, last = None, max(moments, default=0)
        shown = {
            number: moment
            for number, moment in moments.items()
            if last - number < _MOST_TURNS or moment.heading == moments[last].heading
        }
        if len(shown) < len(moments):
            blocks.append(Line("What came before this is in the log.", "quiet"))
        for number, moment in shown.items():
            if moment.heading != heading:
                heading = moment.heading
                blocks.append(Area([Line(heading)], "when"))
            blocks += self._lines(number, moment)
            if moment.note:
                blocks.append(_aside(moment.note))
            if moment.verdict:
                blocks.append(moment.verdict)
        return blocks

    def _lines(self, number: int, moment: Moment) -> list[Block]:
        """A roll that is a move by itself shows its dice. Those of a fight's blows are folded."""
        blocks: list[Block] = []
        hurting = self._hurting(moment)
        for index, report in enumerate(moment.reports):
            offers = self.play.offers(report) if moment is self.play.moment else []
            dice = self._dressed(index, report, offers)
            if moment.played:
                sign = _REROLL if offers else ""
                blocks.append(Happening(report.text, dice, f"{number} {index}", index in hurting, sign))
            elif report.text == moment.heading:
                blocks += dice
            else:
                blocks += [Happening(report.text), *dice]
        return blocks

    def _hurting(self, moment: Moment) -> set[int]:
        """The places of the reports in which damage is dealt."""
        told, narrator = moment.played.told if moment.played else [], self.play.scene.game.narrator
        totals = [sum(amount for *_, amount in narrator.dealt(told[:count])) for count in range(len(told) + 1)]
        return {index for index, (before, after) in enumerate(pairwise(totals)) if after > before}

    def _dressed(self, index: int, report: Report, offers: Sequence[Offer]) -> Sequence[Block]:
        if not (offers and report.path):
            return report.blocks
        picking = self.pickings.setdefault(index, Picking(report.path, str(index)))
        blocks = picking.dressed(report.blocks, offers)
        if picking.picked or picking.nothing_helps or len(self.play.moment.reports) == 1:
            return blocks + picking.controls(offers)
        return [*blocks, Line("Click a PC's dice to reroll them.", "quiet")]


def _aside(text: str) -> Area:
    return Area([Line(text, "quiet")], "aside")


def _earlier(moments: Sequence[Moment], room: int) -> list[Block]:
    """As many whole moves as there is room for, the latest first."""
    lines: list[Block] = []
    for moment in reversed(moments):
        if len(lines) + len(moment.reports) > room:
            break
        texts = [report.text for report in moment.reports]
        if moment.verdict and not moment.played:
            texts = [f"{moment.heading}: {moment.verdict.text}"]
        lines += map(Happening, texts)
    return [Area([Area([Line("Before that")], "when"), *lines], "earlier")] if lines else []
