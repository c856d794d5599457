"""The working of Pathfinder's checks and recovery."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from operator import eq

from wodmagic.core.rules.fields import total
from wodmagic.core.telling.blocks import worded
from wodmagic.core.telling.maths import Maths
from wodmagic.core.telling.telling import telling_of
from wodmagic.core.telling.working import Board, Cell, Event, Work
from wodmagic.engines.working.derivation import Derivation, derives
from wodmagic.engines.working.states import Ways
from wodmagic.games.d20.rules.check import Luck, edge_of
from wodmagic.games.d20.working import DyingDerivation, Twenty, by_faces

from .rules.rolls import DEGREES, DYING_CHANGES, Body, Check, Fortunes, Recovered, Recovery, degree

_SCALE = " 10 over is a critical success, and 10 under a critical failure. A natural 20 or 1 moves it one degree."


def _luck(rule: Fortunes) -> Luck:
    return Luck(edge_of(rule.fortune, rule.misfortune))


@derives(Check)
class CheckDerivation(Derivation[Check]):
    def own_way(self, work: Work, event: Event) -> Maths:
        rule, throw = self.rule, self.rule.start()
        opening = (
            f"Each face of a d20 is as likely as any other. With {total(rule.modifier):+} it must reach {rule.dc}."
        )
        if not rule.flat:
            opening += _SCALE
        twenty = Twenty(_luck(rule), lambda rolled: throw.then(*throw.args, rolled.natural))
        return by_faces(work, rule, twenty, event, opening)


@derives(Recovery)
class RecoveryDerivation(DyingDerivation[Recovery]):
    def turn(self, work: Work, body: Body) -> Ways:
        dc = body.recovery_dc
        tone = telling_of(Check()).tone
        twenty = Twenty(_luck(self.rule), lambda rolled: degree(rolled.natural, 0, dc))
        key = {f"{worded(name)} {DYING_CHANGES[name]:+}": tone(name) for name in DEGREES}
        picture = twenty.picture(tone, {} if work.steps and work.steps[0].name != self._name(body) else key)
        says = f"At dying {body.dying} the check is against DC {dc}, and its degree moves the dying value."
        if not work.steps:
            says += twenty.note()
        falls = twenty.chance(lambda name: DYING_CHANGES[name] < 0)
        work.step(says, self._name(body), falls, None, picture)
        return [(twenty.chance(partial(eq, name)), body.after_dying_roll(Recovered(name, dc))) for name in DEGREES]

    def _name(self, body: Body) -> str:
        return f"P(it falls from {body.dying})"

    def called(self, body: Body) -> str:
        return f"dying {body.dying}"

    def diagram(self, node: Callable[[Body], Cell], end: Callable[[str], Cell]) -> Board:
        first, row = self.rule.first(), [end("stable")]
        for dying in range(1, first.threshold):
            row += [Cell("↑ ↓" if dying > 1 else "↑", "bare"), node(first.at_dying(dying))]
        title = "A success moves up and a failure down. A critical result moves two places."
        return Board([[cell] for cell in (*row, Cell("↓", "bare"), end("dead"))], title)
