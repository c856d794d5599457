"""The cast on a scene's screen: a row for each in turn order, and one character's tools open at its row."""

from __future__ import annotations

from wodmagic.core.characters.game import Member
from wodmagic.core.telling.blocks import Area, Block, Buttons, Line, Peacetime, Scale, Seat, Section, Tracker
from wodmagic.scenes.play import Playthrough
from wodmagic.scenes.scene import Situation
from wodmagic.scenes.story import turn_order

from .initiative import InitiativeBoxes
from .moves import has_turns
from .tools import Tools

_LEFT = "has left"
_CROWD = 7  # characters


def is_crowded(play: Playthrough) -> bool:
    """Whether this is a fight of so many that the screen must save room."""
    return bool(play.step and play.step.fight) and len(play.cast) >= _CROWD


def trackers(play: Playthrough) -> dict[int, Tracker]:
    """By place in the cast. While a question waits, they are as far as its move has got."""
    places, current = turn_order(play.scene, play.now())
    now = play.waiting.so_far.situation if play.waiting and play.waiting.so_far else play.now()
    return {place: _tracker(play, now, place, place == current) for place in places}


def _tracker(play: Playthrough, now: Situation, place: int, current: bool) -> Tracker:
    member, step = play.scene.members[place], play.step
    tracker = member.tracker(now.states[place], current)
    notes = [*tracker.status, *now.labels_of(place)]
    side = ", ".join([tracker.side, *member.game.narrator.defences(member, now.states[place])[:1]])
    fighter = step.who.index(place) if step and step.fight and place in step.who else None
    fights = [each for each in play.scene.steps[: len(now.outcomes) + 1] if each.fight]
    if any(place == each.who[who] for each in fights[-1:] if each.fight for who in each.fight.gone):
        notes.append(_LEFT)
    elif now.pause and fighter is None:
        notes.append("elsewhere")
    totals: dict[int | None, int] = dict(now.totals)
    badge = str(totals.get(fighter, "–")) if totals else ""
    return tracker._replace(side=side, status=notes, badge=badge)


def seats(play: Playthrough, tools: Tools, initiative: InitiativeBoxes) -> list[Block]:
    shown, cast, boxes = trackers(play), list(play.cast.values()), initiative.boxes()
    chosen = tools.subject(next((place for place, each in shown.items() if each.current), None))
    asked = play.waiting.query.who if play.waiting else None
    blocks: list[Block] = []
    for place, tracker in shown.items():
        dressed = tools.sheets.dressed(cast[place], tracker, place == chosen)
        if boxes and not dressed.badge:
            dressed = dressed._replace(badge="–")
        seat = Seat(dressed, boxes.get(place), asked=place == asked)
        if place == chosen:
            seat = seat._replace(tools=_arranged(play, place, tools.rows(place)))
        elif tracker.dead or _LEFT in tracker.status or (tracker.out and not cast[place].member.pc):
            seat = seat._replace(shrunk=True)
        elif is_crowded(play):
            seat = seat._replace(spare=_spare(play.scene.members[place], tracker))
        blocks.append(seat)
    if cast and chosen is None:
        blocks.append(Line("Click a name to give damage or healing, or to direct that character.", "quiet"))
    return blocks


def _spare(member: Member, tracker: Tracker) -> list[str]:
    """What a fight can do without: a PC's scales, and whatever of an NPC's is as it began, but for its health."""
    if member.pc:
        return [each.label for each in tracker.meters if isinstance(each, Scale)]
    at_first = member.tracker(member.start, False).meters
    return [each.label for each in tracker.meters[1:] if each in at_first]


def _is_folded(play: Playthrough, place: int, label: str) -> bool:
    """Whether this row of a character's tools is a click away."""
    if not play.coming_fight():
        return False
    if label == "Condition":
        return is_crowded(play)
    if label == "Goes for":
        return is_crowded(play) and play.players and play.scene.members[place].pc and has_turns(play)
    return label == "Flees" or isinstance(label, Peacetime)


def _arranged(play: Playthrough, place: int, rows: list[Block]) -> list[Block]:
    """The amount comes first, so that it is next to the name. That name needs no heading, so only its note is kept."""
    heading, *rows = [_told_apart(row, list(play.cast)) for row in rows]
    seldom = [row for row in rows if isinstance(row, Buttons) and _is_folded(play, place, row.label)]
    folds = [row for row in rows if isinstance(row, Section)]
    usual = [row for row in rows if row not in seldom and row not in folds]
    if seldom:
        folds.insert(0, Section(seldom, "More", folded=True, note=", ".join(row.label for row in seldom)))
    return [*usual, Area([*folds, Line(heading.note, "quiet")], "folds")]


def _told_apart(row: Block, names: list[str]) -> Block:
    """A button that names a target stands among the rows, whose own buttons have the same names."""
    if not isinstance(row, Buttons):
        return row
    buttons = [
        each._replace(said=f"{row.label}: {each.label}") if each.label in names else each for each in row.buttons
    ]
    return row._replace(buttons=buttons)
