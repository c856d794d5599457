"""A 5th edition fight in sentences, and a character's trackers."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import fields, replace

from ...core.blocks import Block, Boxes, Pips, Scale
from ...core.controls import Control
from ...core.game import Member, Narrator
from ...engines.faces import GivenFaces
from ...engines.roll import walk
from ...fights.fight import Fight, Routine
from ...fights.played import Report, Told
from .controls import controls
from .fight import Bout, Wound
from .rolls import ContestRoll
from .rules import State
from .rules.state import MOST_HUMANITY, MOST_SPECIAL
from .telling import NOTABLE, ContestTelling, PoolTelling


def _marked(wound: Wound) -> str:
    boxes = (wound.boxes, "aggravated" if wound.aggravated else "superficial"), (wound.softened, "superficial")
    return " and ".join(f"{number} {kind}" for number, kind in boxes if number)


class DarkNarrator(Narrator):
    difficulties = tuple(f"diff {number}" for number in range(1, 8))

    def controls(self, member: Member, state: State) -> Iterator[Control]:
        return controls(member.sheet, state)

    def status(self, member: Member, state: State) -> list[str]:
        if state.dead:
            return [state.kind, "in torpor" if state.kind == "vampire" else "dead"]
        if not state.standing:
            return [state.kind, "out"]
        notes = {
            "Impaired": state.health and not state.health.empty,
            "Willpower gone: Impaired, open to influence": state.willpower and not state.willpower.empty,
            "Impaired by Stains": state.stains_over,
        }
        return [state.kind, *(note for note, holds in notes.items() if holds)]

    def meters(self, member: Member, state: State) -> list[Block]:
        tracks = ("Health", state.health), ("Willpower", state.willpower)
        meters: list[Block] = [Boxes(name, *track) for name, track in tracks if track]
        if state.special:
            meters.append(Pips(state.special.capitalize(), state.special_dice, MOST_SPECIAL, "awful"))
        if state.humanity is not None:
            meters.append(Scale("Humanity", state.humanity, MOST_HUMANITY, "Stains", state.stains))
        elif state.stains:
            meters.append(Pips("Stains", state.stains, state.stains))
        return meters

    def dealt(self, told: Sequence[Told]) -> Iterator[tuple[int, str, int]]:
        for bout in (each.event for each in told if isinstance(each.event, Bout)):
            yield bout.attacker, "", bout.wounds[0].boxes + bout.wounds[0].softened
            yield bout.target, "", bout.wounds[1].boxes + bout.wounds[1].softened

    def report(self, routine: Routine, told: Told) -> Report:
        bout = told.event
        if not (isinstance(bout, Bout) and isinstance(routine, Fight)):
            return Report("A new night: superficial Willpower damage clears", "done")
        options = {"fullwillpower": routine.members[0].options.get("fullwillpower", "blocks")}
        attack, answer = (replace(pool, **options) for pool in bout.pools)  # type: ignore[arg-type]
        given = {field.name: getattr(attack, field.name) for field in fields(attack)}
        contest = replace(ContestRoll(**given), vs=answer, ties=routine.rule.ties)
        path = walk(contest.start(), GivenFaces([]), lying=told.dice)
        a, b = routine.members[bout.attacker].name, routine.members[bout.target].name
        track = "" if routine.deadly else " Willpower"
        marks = [
            f"{name} marks {_marked(wound)}{track}"
            for name, wound in zip((b, a), bout.wounds, strict=True)
            if _marked(wound)
        ]
        score = f"{path.end.successes} to {path.end.successes - path.end.margin}"
        text = (
            f"{a} and {b} clash"
            if bout.mutual
            else f"{a} attacks, {b} dodges"
            if routine.deadly
            else f"{a} presses {b}"
        )
        text += f", {score}: {' and '.join(marks) or 'nobody is hurt'}"
        for name, outcome in (a, path.outcome), (b, ContestTelling(contest).defenders_outcome(path)):
            if outcome in NOTABLE:
                text += f". For {name} it is {ContestTelling(contest).in_a_sentence(outcome)}"
        rows = PoolTelling(attack).rows(path, "actor", a) + PoolTelling(answer).rows(path, "defender", b)
        return Report(text, path.outcome, path.dice, rows, contest, path, (bout.attacker, bout.target))
