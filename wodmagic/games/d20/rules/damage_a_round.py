"""Damage a round: the attacks and saves of a fight, against a target that never falls."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cache, lru_cache
from typing import Any, ClassVar, NamedTuple

from wodmagic.core.characters.game import GAMES
from wodmagic.core.errors import WodmagicError
from wodmagic.core.rules.fields import Term, field, number, total
from wodmagic.core.rules.formula import Formula, expected_throws
from wodmagic.core.rules.rule import Rule
from wodmagic.core.rules.steps import Play, Step, added_up, itself, outcome_of
from wodmagic.fights.fight import FightRule
from wodmagic.fights.moves import Aside

from ..fight.acting import Doer, Swing, Turn
from ..fight.fight import D20Fight
from ..sheet.sheet import D20Sheet
from .actions import DAMAGE_TYPES, Action, Attack, Damage, Harm, Passed, Save
from .blows import Blow, Strike, amounts, landing, outcome_of_trying
from .check import dc_field
from .state import Bearing, Creature


class Foe(NamedTuple):
    game: str
    sheet: D20Sheet
    bearing: Bearing = Bearing()


class Dealt(NamedTuple):
    """The end of one attack, with its riders, or of one save."""

    outcome: int  # the damage


@cache
def _rules(game: str) -> D20Fight[D20Sheet]:
    """A fight with nobody in it, for its rules."""
    fight: D20Fight[D20Sheet] = GAMES[game].fight(FightRule(), (), ())
    return fight


def round_of(actions: list[Action], sheet: D20Sheet, bearing: Bearing, foe: Foe) -> Step:
    """It ends in the total. Nobody flanks, and the target does not react."""
    fight = _rules(foe.game)
    doer = Doer(Aside(0), sheet, (), bearing)
    turn = Turn()
    steps: list[Step] = []
    last = None
    for action in actions:
        effect = action.effect
        if (action, turn) == last:
            steps.append(steps[-1])
        elif isinstance(effect, Attack):
            strike = fight.strike(Swing(doer, action, effect, foe.sheet, foe.bearing, turn))
            riders = tuple(fight.dealt_by(doer, action, each) for each in effect.riders if each.damage)
            roll = outcome_of_trying(strike.luck, strike.bonus, strike.ac, strike.judge)
            steps.append(Play(roll, _after_roll, (strike, foe if riders else None, riders)))
            last = action, turn
            turn = fight.after_attack(sheet, turn, False)
        elif isinstance(effect, Harm) and effect.damage:
            steps.append(_harming(foe, fight.dealt_by(doer, action, effect)))
            last = None
    return added_up(tuple(steps))


def _after_roll(strike: Strike, foe: Foe | None, riders: tuple[Harm, ...], outcome: str) -> Step:
    """What follows the roll is played apart, so that every AC and bonus shares its odds."""
    return Play(Play(landing(strike, outcome), _after_strike, (foe, riders)), itself)


def _after_strike(foe: Foe | None, riders: tuple[Harm, ...], blow: Blow) -> Step:
    if not (foe and blow.hit):
        return Dealt(blow.damage)
    further = tuple(Play(_harming(foe, each), outcome_of) for each in riders)
    return Play(added_up(further, blow.damage), Dealt)


def _harming(foe: Foe, harm: Harm) -> Step:
    """The damage is rolled before the save, as in a fight."""
    return Play(amounts(tuple(each.dice for each in harm.damage)), _saving, (foe, harm))


def _saving(foe: Foe, harm: Harm, rolled: tuple[int, ...]) -> Step:
    if harm.save is None:
        return _suffered(foe, harm, rolled, None)
    return Play(_rules(foe.game).save_roll(foe.sheet, harm.save, foe.bearing), _suffered, (foe, harm, rolled))


def _suffered(foe: Foe, harm: Harm, rolled: tuple[int, ...], degree: str | None) -> Dealt:
    return Dealt(_rules(foe.game).blow_of(foe.sheet, foe.bearing, harm, degree, rolled).damage)


@lru_cache(maxsize=256)
def plain_sheet(game: str, **entries: object) -> D20Sheet:
    sheet = GAMES[game].sheet.of(dict(entries.items()))
    assert isinstance(sheet, D20Sheet)
    return sheet


@dataclass(frozen=True)
class DamageRule(Rule):
    measures = ("damage",)


@dataclass(frozen=True)
class Typed(DamageRule):
    filler = tuple(DAMAGE_TYPES)

    modifier: tuple[Term, ...] = field("terms", (), "added to the d20", slider=(-5, 30), low=-1000)
    damage: Formula = field("formula", 0, "the damage dice", positional=True, required=True)

    def throws(self) -> float:
        return 2 * getattr(self, "attacks", 1) * (2 + expected_throws(self.damage))


@dataclass(frozen=True)
class Attacks(Typed):
    ac: int = dc_field(required=True, aliases=("vs", "against", "dc"))
    attacks: int = number(1, 1, 10, "how many in the round", slider=(1, 5))

    def attack(self, **options: Any) -> list[Action]:
        return [Action("", "action", Attack(total(self.modifier), (Damage(self.damage),)), **options)] * self.attacks

    def foe(self) -> Foe:
        return Foe(self.game, plain_sheet(self.game, ac=self.ac))


@dataclass(frozen=True)
class Saves(Typed):
    ability: ClassVar[str]

    dc: int = dc_field(required=True, aliases=("vs", "against"))

    def passed(self) -> Passed:
        raise NotImplementedError

    def start(self) -> Step:
        foe = Foe(self.game, plain_sheet(self.game, saves=((self.ability, total(self.modifier)),)))
        harm = Harm(Save(self.ability, self.dc), (Damage(self.damage),), passed=self.passed())
        return round_of([Action("", "action", harm)], foe.sheet, Bearing(), foe)


@dataclass(frozen=True)
class OwnAction(DamageRule):
    """A character's own action against another. It spends nothing, and hurts nobody."""

    names = ("action",)
    spoken = False

    action: Action | None = None
    sheet: D20Sheet | None = None
    foe: Foe | None = None
    bearing: Bearing = Bearing()

    def start(self) -> Step:
        assert self.action and self.sheet and self.foe
        return round_of(
            [each for each in self.action.with_members() if not each.members], self.sheet, self.bearing, self.foe
        )

    def with_sheets(self, *sheets: D20Sheet) -> Rule:
        game = next(name for name, game in GAMES.items() if isinstance(sheets[1], game.sheet))
        return replace(self, sheet=sheets[0], foe=Foe(game, sheets[1]))

    def played_by(self, *states: Creature) -> Rule:
        assert self.foe
        return replace(self, bearing=states[0].stance.bearing(), foe=self.foe._replace(bearing=states[1].bearing()))

    def without_sheet(self) -> Rule:
        raise WodmagicError("A character's action has no sliders. Ask `%odds` for it, or type its figures.")
