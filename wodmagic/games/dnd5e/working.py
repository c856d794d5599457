"""The working of D&D's checks and death saves."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from operator import eq

from wodmagic.core.rules.fields import total
from wodmagic.core.telling.maths import Maths
from wodmagic.core.telling.working import Board, Cell, Event, Look, Work
from wodmagic.engines.working.derivation import Derivation, derives
from wodmagic.engines.working.states import Ways
from wodmagic.games.d20.working import DyingDerivation, Twenty, by_faces

from .rules.rolls import ENOUGH, SAVE_DC, AttackRoll, Body, Check, DeathSave, Saved, death_save

_SAVES: dict[Saved, tuple[str, str, Look]] = {
    Saved(0, 0): ("up", "brings the character back up", "great"),
    Saved(1, 0): ("success", "is a success", "good"),
    Saved(0, 1): ("failure", "is one failure", "bad"),
    Saved(0, 2): ("two failures", "is two failures", "awful"),
}


@derives(Check)
class CheckDerivation(Derivation[Check]):
    def own_way(self, work: Work, event: Event) -> Maths:
        rule = self.rule
        opening = (
            f"Each face of a d20 is as likely as any other. With {total(rule.modifier):+} it must reach {rule.dc}."
        )
        if isinstance(rule, AttackRoll):
            opening += " A natural 1 always misses, and a natural 20 is always a critical hit."
        return by_faces(work, rule, Twenty(rule.luck(), rule.start().then), event, opening)


@derives(DeathSave)
class DeathSaveDerivation(DyingDerivation[DeathSave]):
    def turn(self, work: Work, body: Body) -> Ways:
        twenty = Twenty(self.rule.luck(), death_save(self.rule.luck()).then)
        ways = []
        picture = twenty.picture(lambda saved: _SAVES[saved][2], {name: look for name, _, look in _SAVES.values()})
        opening = f"Every turn is the same save: a d20 against {SAVE_DC}.{twenty.note()} "
        for saved, (name, does, _) in _SAVES.items():
            says = f"{opening}A save {does} {twenty.when(partial(eq, saved))}."
            chance = work.step(says, f"P({name})", twenty.chance(partial(eq, saved)), None, picture)
            ways.append((chance, body.after_dying_roll(saved)))
            opening, picture = "", []
        return ways

    def called(self, body: Body) -> str:
        return f"{body.successes}✓ {body.failures}✗"

    def diagram(self, node: Callable[[Body], Cell], end: Callable[[str], Cell]) -> Board:
        first = self.rule.first()
        gap = Cell("", "bare")
        rows = []
        columns = range(first.successes, ENOUGH)
        for failures in range(first.failures, ENOUGH):
            states = [node(first._replace(successes=successes, failures=failures)) for successes in columns]
            rows.append([*(cell for state in states for cell in (state, Cell("→", "bare"))), end("stable")])
            rows.append([*[Cell("↓", "bare"), gap] * len(columns), gap])
        rows.append([*[end("dead"), gap] * len(columns), gap])
        rows.append([Cell("any 20", "bare"), Cell("→", "bare"), end("revived"), *[gap] * (2 * len(columns) - 2)])
        title = "A success (✓) moves right and a failure (✗) down. A natural 1 moves down twice, and a 20 revives."
        return Board(rows, title)
