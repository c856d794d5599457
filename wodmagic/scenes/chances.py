"""The figures of a forecast."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from functools import cached_property
from typing import Any, NamedTuple, TypeVar

from wodmagic.core.characters.game import Game, Member, is_fate, is_track
from wodmagic.core.characters.sheet import State
from wodmagic.core.errors import TooLarge
from wodmagic.core.results.odds import Caption, Distribution, Estimate, Odds, Share, Weights, chance_record
from wodmagic.core.telling.blocks import Block, Boxes, Gauge, Levels, Pips, Scale

from .cast import Named
from .scene import SKIPPED, Scene, SceneStep, Situation, States

Chance = Fraction | Share
Spread = Distribution[Any]
C = TypeVar("C", bound="Chances")
DIES = "dies"  # the fate of one who is `dead` in no way that its game tells apart


def fates_of(game: Game) -> dict[str, str]:
    """Each way to be `dead`, with its words."""
    return {DIES: "dies", **game.adviser.fates}


def fate_of(game: Game, state: State) -> str | None:
    if not state.dead:
        return None
    return next((fate for fate in game.adviser.fates if getattr(state, fate)), DIES)


def gated_fights(scene: Scene, start: Situation) -> list[int]:
    """The places of the fights to come that stand behind an `if`."""
    return [at for at, step in enumerate(scene.steps) if at >= len(start.outcomes) and step.fight and step.gate]


def tests_of(scene: Scene, start: Situation) -> list[int]:
    """The places of the steps to come that are won or lost. There are none if a deadly fight is to come."""
    steps = list(enumerate(scene.steps))[len(start.outcomes) :]
    if any(step.fight and step.fight.deadly for _, step in steps):
        return []
    judged = [(at, step.rule) for at, step in steps if step.rule.judged and step.rule.favourable]
    return [at for at, rule in judged if scene.game.adviser.can_be_a_test(rule)]


def is_forfeit(step: SceneStep, states: States) -> bool:
    """Whether a test that is called for, and is skipped, counts as lost. It does not if there is no need for it."""
    return bool(states) and (not states[0].standing or bool(step.rule.obstacle(states)))


def when_played(odds: Spread) -> Spread:
    """Among the times that the step is not skipped, if there are any."""
    played = {outcome: weight for outcome, weight in odds.weights.items() if outcome != SKIPPED}
    if not played or SKIPPED not in odds:
        return odds
    weights = Weights(played, odds.total - odds.weights[SKIPPED])
    return type(odds)(weights, odds.rule, None, odds.caption, odds.unit)


class Counted(NamedTuple):
    """Weights out of `total`."""

    endings: Sequence[Mapping[State, int]]  # by character
    any_pc: Mapping[str, int]  # that some PC meets each fate, and that one is `dead`
    total: int
    all_won: int = 0  # that no step of `tests_of` is lost
    fought: Mapping[str, Counted] = {}  # by a step of `gated_fights`: the same, for the times when it is fought


class Chances:
    """The odds of each step and of how the cast ends up: Fractions if `exact`, else floats with an `interval`."""

    spreading: Callable[[], Chances] | None = None  # forecasts it with attacks spread, if that is left open

    def __init__(
        self,
        scene: Scene,
        start: Situation,
        steps: Mapping[str, Spread],
        counted: Counted,
        exact: bool = True,
        interrupted: bool = False,
        cut_short: bool = False,
    ) -> None:
        self.scene, self.start, self._total = scene, start, counted.total
        self._endings = {
            member.name: Weights(ending, counted.total)
            for member, ending in zip(scene.members, counted.endings, strict=True)
        }
        self._any_pc, self._fought = counted.any_pc, counted.fought
        self.exact, self.interrupted, self.cut_short = exact, interrupted, cut_short
        self.trials = None if exact else counted.total
        self.steps = Named(steps)
        self.any_pc_dead = self.any_pc("dead")
        self._all_won = counted.all_won

    def all_won(self) -> Chance:
        """That no step of `tests_of` is lost."""
        return self._chance(self._all_won)

    def when_fought(self: C, key: str) -> C:
        """How the cast ends up in the times when a fight behind an `if` is fought. For any other step, itself."""
        if not self.sometimes_fought(key):
            return self
        return type(self)(self.scene, self.start, self.steps.by_name, self._fought[key], self.exact)

    def sometimes_fought(self, key: str) -> bool:
        """Whether it is a fight behind an `if` that is fought, but not always."""
        return key in self._fought and SKIPPED in self.steps[key]

    def shown(self, key: str) -> Spread:
        """A step's odds. Those of a fight behind an `if` are for the times when it is fought."""
        return when_played(self.steps[key]) if self.sometimes_fought(key) else self.steps[key]

    @cached_property
    def gravest(self) -> str:
        """The fight behind an `if` that the cast's figures are shown for, or nothing if they are for the whole scene.

        They are for the whole scene if any fight is certain. Otherwise it is whichever brings most risk of death.
        """
        fights = [step for step in self.scene.steps if step.fight and step.fight.deadly and step.key in self.steps]
        keys = [step.key for step in fights if self.sometimes_fought(step.key)]
        if any(not step.gate or SKIPPED not in self.steps[step.key] for step in fights):
            return ""
        return max([*keys, ""], key=lambda key: self.when_fought(key).any_pc_dead)

    @cached_property
    def spread_out(self) -> Chances | None:
        """The same with attacks spread, where whom they attack is left open and there is time to find out."""
        if self.spreading is None or self.interrupted:
            return None
        try:
            return self.spreading()
        except TooLarge:
            return None

    def _chance(self, weight: int) -> Chance:
        return Fraction(weight, self._total) if self.exact else Share.counted(weight, self._total)

    def any_pc(self, fate: str) -> Chance:
        return self._chance(self._any_pc.get(fate, 0))

    def _whose(self, test: Callable[[State], object]) -> Named[Chance]:
        return Named({name: self._chance(each.mapped(test).of.get(True, 0)) for name, each in self._endings.items()})

    def meeting(self, fate: str) -> Named[Chance]:
        return self._whose(lambda state: fate_of(self.scene.game, state) == fate)

    def left(self, trait: str) -> Named[Spread]:
        kind = Odds if self.exact else Estimate
        left: dict[str, Spread] = {}
        for name, ending in self._endings.items():
            weights = ending.mapped(lambda state: state.rating(trait))
            if None not in weights.of:
                left[name] = kind(weights, caption=Caption(f"{name}: {trait} at the end"), unit=trait)
        return Named(left)

    def endings(self, member: Member) -> dict[State, float]:
        return {state: weight / self._total for state, weight in self._endings[member.name].of.items()}

    def share_left(self, members: Sequence[Member]) -> float:
        """Of their first meter, which is their health, on average."""
        shares = 0.0
        for member in members:
            for state, chance in self.endings(member).items():
                left, most = reading(self.scene.game.narrator.meters(member, state)[0])
                shares += chance * left / most
        return shares / len(members)

    @property
    def dead(self) -> Named[Chance]:
        """Each character's chance of ending dead, by name.

        Example:
            >>> from wodmagic import encounter
            >>> scene = encounter('''pc Mara: vampire, health 5
            ... Mara takes 1d6 aggravated''')
            >>> scene.forecast().dead["Mara"]
            Fraction(1, 3)
        """
        return self._whose(lambda state: state.dead)

    @property
    def down(self) -> Named[Chance]:
        """Each character's chance of being out or at 0 hit points at some point, by name.

        Example:
            >>> from wodmagic import encounter
            >>> scene = encounter('''pc Mara: vampire, health 5
            ... Mara takes 1d6 aggravated''')
            >>> scene.forecast().down["Mara"]
            Fraction(1, 3)
        """
        return self._whose(lambda state: state.fell)

    def __getattr__(self, name: str) -> Named[Spread] | Named[Chance]:
        """By character: what is left at the end of a track of any game, such as `health`, or the chance of a fate."""
        if is_track(name):
            return self.left(name)
        if is_fate(name):
            return self.meeting(name)
        raise AttributeError(f"A forecast has no attribute {name!r}")

    def records(self) -> list[dict[str, object]]:
        """One plain dict for each chance: of a step's outcome, or of a character's fate.

        Example:
            >>> from wodmagic import encounter
            >>> scene = encounter('''pc Mara: vampire, health 4
            ... Mara takes 1d6 aggravated''')
            >>> scene.forecast().records()[-1]
            {'kind': 'party', 'name': 'any PC', 'outcome': 'dead', 'probability': 0.5}
        """
        rows = [("step", key, outcome, chance) for key, odds in self.steps.items() for outcome, chance in odds.items()]
        for kind, chances in ("down", self.down), ("dead", self.dead):
            rows += [("character", name, kind, chance) for name, chance in chances.items()]
        for fate in self.scene.game.adviser.fates:
            rows += [("character", name, fate, chance) for name, chance in self.meeting(fate).items() if chance]
        rows.append(("party", "any PC", "dead", self.any_pc_dead))
        return [
            {"kind": kind, "name": name, "outcome": what, **chance_record(chance)} for kind, name, what, chance in rows
        ]

    @property
    def ignored(self) -> tuple[str, ...]:
        """What was typed or loaded but not counted, as a tuple of texts.

        Example:
            >>> from wodmagic import encounter
            >>> encounter("Sneak: 3 diff 1").forecast().ignored
            ()
        """
        return tuple(each.text for each in self.scene.unused)


def reading(meter: Block) -> tuple[int, int]:
    """What a meter shows, and its most."""
    match meter:
        case Boxes(_, boxes, superficial, aggravated):
            return boxes - superficial - aggravated, boxes
        case Levels(_, _, wounds):
            return meter.of - sum(each.number for each in wounds), meter.of
        case Gauge(_, shown, most) | Pips(_, shown, most) | Scale(_, shown, most):
            return shown, most
    raise TypeError(f"A forecast cannot read a {type(meter).__name__}.")


def pc_fates(forecasts: Sequence[Chances]) -> dict[str, str]:
    """Those that a PC may meet in any of them, and at least one, with their words."""
    fates = fates_of(forecasts[0].scene.game)
    met = {fate: words for fate, words in fates.items() if any(each.any_pc(fate) for each in forecasts)}
    return met or {DIES: "dies"}


def pc_loss(forecasts: Sequence[Chances]) -> str:
    """What `any_pc_dead` stands for in them."""
    return "a PC " + " or ".join(pc_fates(forecasts).values())
