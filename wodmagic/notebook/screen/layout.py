"""Where the parts of a scene's screen stand, on a live page and in a saved notebook. `screen.css` places the areas."""

from __future__ import annotations

from collections.abc import Sequence

from wodmagic.core.telling.blocks import Area, Block, Copy, Roster, Section, Title
from wodmagic.scenes.play import Playthrough
from wodmagic.scenes.story import story

from . import moves
from .seats import is_crowded, trackers


def saved(play: Playthrough, latest: Sequence[Block], notes: Sequence[Block]) -> list[Block]:
    roster = Roster(list(trackers(play).values()))
    return [_title(play), roster, *play.cast.shared_meters(), *latest, *notes, *_log(play)]


def live(
    play: Playthrough, others: Block, latest: Sequence[Block], roster: Sequence[Block], foot: Sequence[Block]
) -> Area:
    """The cast stands beside the last move. Where there is no room for that, a fight's last move comes first."""
    foot = [*foot, *_log(play)]
    if play.scene.members:
        foot.append(Section([Copy(play.scene.cast_text)], "The cast, as lines to copy and change", folded=True))
    fighting = bool(play.step and play.step.fight)
    columns = [Area([*roster, *play.cast.shared_meters()], "roster"), Area(latest, "latest", "The last move")]
    if fighting:
        columns.reverse()
    states = {
        "screen": True,
        "waiting": play.waiting,
        "castless": not play.cast,
        "fighting": fighting,
        "crowded": is_crowded(play),
    }
    head = Area([Area([_title(play)], "heading"), moves.bar(play), Area([others], "others")], "head")
    body = Area([*columns, Area(foot, "foot")], "body")
    return Area([head, body], " ".join(name for name, holds in states.items() if holds))


def _title(play: Playthrough) -> Title:
    return Title(play.scene.title or "Encounter", " · ".join(filter(None, [_where(play), f"seed {play.seed}"])))


def _where(play: Playthrough) -> str:
    step = play.step
    if step is None:
        return "The scene is over" if play.scene.steps else ""
    played = play.waiting and play.waiting.so_far and play.waiting.so_far.played
    if number := max(played.round if played else 0, play.round() or 0):
        return f"{step.key[:1].upper()}{step.key[1:]}: round {number}"
    return f"Next: {step.key}"


def _log(play: Playthrough) -> list[Block]:
    earlier = play.moments()[:-1]
    return [Section(story(earlier), "The log", folded=True)] if earlier else []
