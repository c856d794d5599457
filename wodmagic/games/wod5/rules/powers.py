"""What a character's powers do, and what they cost. No power has code of its own."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field

from wodmagic.core.rules.fields import Term
from wodmagic.core.rules.steps import Step
from wodmagic.games.darkness.sheet.traits import kind_of

from ..powers.power import Edge, Power, Rating, power_key
from ..sheet.names import FORMS
from . import rousing
from .damage import Blow
from .state import MOST_SPECIAL, State, Using

_COMBAT = {"brawl", "melee", "firearms", "attack", "dodge"}


@dataclass(frozen=True, eq=False)
class Powers:
    """Those of one sheet, with the ratings that their amounts name. Bonuses of several add up."""

    listed: tuple[Power, ...] = ()
    ratings: Mapping[str, int] = field(default_factory=dict)

    def named(self, name: str) -> Power | None:
        return next((power for power in self.listed if power_key(power.name) == power_key(name)), None)

    def amount(self, amount: Rating | None) -> int:
        if amount is None:
            return 0
        whole = self.ratings.get(amount.trait, 0) if amount.trait else amount.number
        return amount.sign * ((whole + 1) // 2 if amount.half else whole)

    def on(self, using: Using) -> list[Power]:
        return [power for power in self.listed if power.always_on or power.name in dict(using)]

    def dice_of(self, power: Power, pool: Sequence[str]) -> int:
        """For a pool that holds these traits and occasions. Each bonus counts once."""
        holds, combat = {*pool, kind_of(pool)}, bool(_COMBAT.intersection(pool))
        fitting = [bonus for bonus in power.dice if holds.intersection(bonus.on)]
        return sum(self.amount(bonus.amount) for bonus in fitting if not (bonus.outside_combat and combat))

    def dice(self, using: Using, pool: Sequence[str]) -> list[Term]:
        added = {power.name: self.dice_of(power, pool) for power in self.on(using)}
        return [Term(abs(dice), name, sign=1 if dice > 0 else -1) for name, dice in added.items() if dice]

    def sharpened(self, blow: Blow, power: Power, grip: str) -> Blow:
        """A blow with what one power adds. The grip is `unarmed`, `melee` or `ranged`."""

        def holds(grips: Collection[str]) -> bool:
            return "" in grips or grip in grips

        def added(edges: Sequence[Edge]) -> int:
            return sum(self.amount(edge.amount) for edge in edges if holds([edge.grip]))

        return blow._replace(
            bonus=blow.bonus + added(power.damage),
            pierces=blow.pierces + added(power.pierces),
            lethal=blow.lethal or holds(power.lethal),
            aggravated=blow.aggravated or holds(power.aggravated),
            unhalved=blow.unhalved or holds(power.unhalved),
        )

    def resists(self, using: Using) -> int:
        return sum(self.amount(power.resists) for power in self.on(using))

    def regenerates(self, using: Using) -> int:
        return sum(self.amount(power.regenerates) for power in self.on(using))

    def helps_in_a_fight(self, power: Power, grip: str, mends: bool) -> bool:
        dice = any(self.dice_of(power, pool) > 0 for pool in (["attack"], ["dodge", "first dodge"]))
        hardier = self.amount(power.health) or self.amount(power.resists) or (mends and self.amount(power.regenerates))
        return bool(dice or hardier or self.sharpened(Blow(), power, grip) != Blow())

    def used(self, state: State, power: Power, failures: int = 0) -> State:
        """Paid for, and on for the scene whether its checks passed or failed. A werewolf is in one form at a time."""
        state = after_checks(state, power.paid_with, failures)
        if state.uses(power.name) or power.always_on or (power.roll and not power.lasting):
            return state
        left = [name for name, _ in state.using if power.form and name.casefold() in FORMS]
        if power.name.casefold() != FORMS[0]:  # Homid is the want of any other form
            state = state.begun(power.name, self.amount(power.health))
        return state.ended(left)


NO_POWERS = Powers()


def cost(power: Power, potency: int, who: str = "") -> Step:
    """A Rouse check is rerolled if the power's level is at most half of Blood Potency, rounded up."""
    rerolled = power.rouse and power.level is not None and power.level <= (potency + 1) // 2
    return rousing.checks(power.checks, 2 if rerolled else 1, who)


def after_checks(state: State, special: str, failures: int) -> State:
    """A failed Rouse check raises Hunger, and a failed Rage check lowers Rage."""
    return state.shifted(special, -failures if special == "rage" else failures) if failures else state


def may_pay(state: State, special: str, hunger_limit: int = MOST_SPECIAL) -> bool:
    return state.special == special and (
        state.special_dice > 0 if special == "rage" else state.special_dice < hunger_limit
    )


def why_unpayable(state: State, power: Power) -> str:
    if not power.checks or may_pay(state, power.paid_with):
        return ""
    if state.special != power.paid_with:
        kind = "werewolf" if power.rage else "vampire"
        return f"{power.name} is paid for with {power.paid_with.title()}. Add `{kind}` to the cast line."
    if power.rage:
        return f"{power.name} cannot be paid for at Rage 0. Give some first, as in `gains 1 rage`."
    return f"{power.name} cannot be paid for at Hunger {MOST_SPECIAL}. Feed first."
