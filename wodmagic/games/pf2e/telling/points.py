"""Hero points, wounded and dying: their dots, the buttons on those, and a change to them in words."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from wodmagic.core.characters.controls import Control, dots
from wodmagic.core.characters.game import Member
from wodmagic.core.rules.path import Path
from wodmagic.core.telling.blocks import Block, Pips
from wodmagic.core.telling.telling import AmountTelling, tells
from wodmagic.games.d20.rules.state import Creature

from ..rules.options import MOST_HERO_POINTS
from ..rules.points import Gains, with_hero_points, with_wounded
from ..rules.rolls import Body, body_of

_USUAL_WOUNDED = 3


def pips(body: Body) -> list[Block]:
    meters = [
        Pips("Dying", body.dying, body.threshold, "awful"),
        Pips("Wounded", body.wounded, body.wounded),
        Pips("Doomed", body.doomed, body.doomed),
        Pips("Hero points", body.hero, body.hero, "good"),
    ]
    return [meter for meter in meters if meter.filled]


def with_empty_dots(member: Member, meters: Sequence[Block]) -> list[Block]:
    """Wounded and hero points come last, with room to gain some. An NPC has them only once it has any."""
    filled = {each.label: each.filled for each in meters if isinstance(each, Pips)}
    wounded, hero = filled.get("Wounded", 0), filled.get("Hero points", 0)
    roomy = {
        "Wounded": Pips("Wounded", wounded, max(_USUAL_WOUNDED, wounded)),
        "Hero points": Pips("Hero points", hero, max(MOST_HERO_POINTS, member.sheet.hero, hero), "good"),
    }
    others = [each for each in meters if each.label not in roomy]
    return [*others, *(each for each in roomy.values() if each.filled or member.pc)]


def _with_dying(change: int, state: Creature) -> Creature:
    """The last dot is death. Hero points are spent only by their own button."""
    body = body_of(state)
    if not body.dying:
        return state
    return state.with_body(body._replace(hero=0).at_dying(body.dying + change)._replace(hero=body.hero))


def _rescued(state: Creature) -> Creature:
    body = body_of(state)
    return state.with_body(body.at_dying(body.threshold)) if body.dying and body.hero else state


def point_controls(member: Member, body: Body) -> Iterator[Control]:
    if body.dead:
        return
    for meter in with_empty_dots(member, pips(body)):
        moves: dict[str, Callable[..., Creature]] = {
            "Dying": _with_dying,
            "Wounded": with_wounded,
            "Hero points": partial(with_hero_points, meter.of),
        }
        if meter.label in moves:
            yield from dots(meter.label, meter.filled, meter.of, moves[meter.label])
    if body.dying and body.hero:
        yield Control("rescue", "Spend all hero points", _rescued, "spends all hero points, and is stable", "Dying")


@tells(Gains)
class PointsTelling(AmountTelling[Gains]):
    def headline(self, outcome: object) -> str:
        lessens = self.rule.sign < 0 and self.rule.what == "wounded"
        return f"{self.name()} loses".strip() if lessens else super().headline(outcome)

    def what(self, total: int) -> str:
        if self.rule.what == "wounded":
            return "wounded"
        return "hero point" if total == 1 else "hero points"

    def why(self, path: Path) -> str:
        (after,) = self.rule.aftermath(path.end, self.rule.state)
        return f"from {self.rule.value(self.rule.state)} to {self.rule.value(after)}"
