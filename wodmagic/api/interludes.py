"""A rest, the end of a session or the like, played at once for a whole cast."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from operator import methodcaller
from typing import Any

from wodmagic.core.errors import WodmagicError
from wodmagic.core.results.answers import spelled_faces
from wodmagic.core.results.odds import Caption
from wodmagic.core.results.together import TimeSpent
from wodmagic.core.telling.blocks import Block, Line, Section
from wodmagic.core.telling.titles import as_heading
from wodmagic.engines.faces import GivenFaces, Stream, checked_seed, new_seed
from wodmagic.fights.asking import Hands
from wodmagic.fights.played import Played, Report
from wodmagic.render.distributions import title
from wodmagic.scenes.record import Edit
from wodmagic.scenes.story import report_of
from wodmagic.syntax.phrases.party import Interlude


def play_interlude(
    interlude: Interlude,
    seed: int | None = None,
    dice: Iterable[int] | None = None,
    fresh_seed: Callable[[], int] = new_seed,
) -> TimeSpent:
    """The cast changes only once all of it is played, so a mistake in the faces changes nothing."""
    for name, given in ("seed", seed), ("dice", dice):
        if given is not None and getattr(interlude, name) is not None:
            raise WodmagicError(f"`{name}` is given twice, in the phrase and as an argument. Keep one.")
    seed = interlude.seed if seed is None else checked_seed(seed)
    dice = interlude.dice if dice is None else dice
    if seed is None and dice is None:
        seed = fresh_seed()
    faces = Stream(seed or 0) if dice is None else GivenFaces(dice)

    cast = interlude.cast
    game = cast.members[0].game
    routine = game.interludes[interlude.name](cast.members)
    played = Played(routine, cast.states, None, Hands(faces))
    played.run(methodcaller("start"))
    faces.finish()
    reports = [report_of(game, played, told) for told in played.told]
    text = ". ".join(map(_in_a_line, reports)) or interlude.name.capitalize()
    cast.add(Edit(tuple(played.alterations().items()), text))

    heading = title(Caption(interlude.name.capitalize(), interlude.label), as_heading(game.title))
    if played.paths and dice is None:
        heading = heading._replace(note=" · ".join(filter(None, (heading.note, f"seed {seed}"))))
    rows = [_row(each, interlude.label, seed) for each in reports]
    return TimeSpent(text, seed, rows, [heading, *map(_shown, reports)], cast.blocks())


def _in_a_line(report: Report) -> str:
    return f"{report.text} [{spelled_faces(report.dice)}]" if report.dice else report.text


def _shown(report: Report) -> Block:
    return Section([Line(report.text), *report.blocks])


def _row(report: Report, label: str, seed: int | None) -> dict[str, Any]:
    row = {"phrase": report.text, "label": label, "outcome": report.outcome, "faces": spelled_faces(report.dice)}
    return {**row, "seed": seed if report.dice else None}
