"""A creature's present state, in three parts: its body, its kit and its stance. The body is each game's own."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple, Protocol, TypeVar

from wodmagic.core.rules.steps import Step
from wodmagic.fights.fight import BODY
from wodmagic.fights.moves import Reading

from .actions import Boon, Condition, Cost, Damage, Save

Lasting = TypeVar("Lasting", Boon, Condition)
KIT, STANCE = 1, 2
UNCONSCIOUS = "unconscious"


class Body(Protocol):
    """Hit points and dying, as each game's rules have them."""

    @property
    def hp(self) -> int: ...
    @property
    def max_hp(self) -> int: ...
    @property
    def temp(self) -> int: ...
    @property
    def standing(self) -> bool: ...
    @property
    def dying(self) -> int: ...
    @property
    def dead(self) -> bool: ...
    @property
    def fell(self) -> bool: ...
    @property
    def status(self) -> str: ...

    def hurt(self, damage: int, critical: bool = False) -> Body: ...
    def healed(self, points: int) -> Body: ...
    def raised(self, points: int) -> Body: ...
    def stabilised(self) -> Body: ...
    def dying_roll(self) -> Step: ...
    def after_dying_roll(self, result: Any, /) -> Body: ...
    def after_long_rest(self) -> Body: ...
    def _replace(self, *, fell: bool = ..., temp: int = ..., hp: int = ...) -> Body: ...


def of_body(view: Callable[[Body], object]) -> Reading:
    return Reading(BODY, view)


def of_stance(view: Callable[[Stance], object]) -> Reading:
    return Reading(STANCE, view)


class Kit(NamedTuple):
    """What is left to spend."""

    slots: tuple[int, ...] = ()
    used: tuple[int, ...] = ()  # uses spent, by action
    hit_dice: int = 0
    legendary_resistance: int = 0

    def paid(self, cost: Cost) -> Kit | None:
        """None if it cannot be paid. A slot is the lowest that will do."""
        slots, used = list(self.slots), list(self.used)
        if cost.uses is not None:
            if used[cost.action] >= cost.uses:
                return None
            used[cost.action] += 1
        if cost.slot:
            level = next((level for level in range(cost.slot - 1, len(slots)) if slots[level]), None)
            if level is None:
                return None
            slots[level] -= 1
        return Kit(tuple(slots), tuple(used), self.hit_dice, self.legendary_resistance)

    def pay(self, cost: Cost) -> Kit:
        return self.paid(cost) or self

    def affords(self, *costs: Cost) -> bool:
        kit = self
        for cost in costs:
            left = kit.paid(cost)
            if left is None:
                return False
            kit = left
        return True

    def has_used(self, action: int) -> bool:
        return self.used[action] > 0

    def regained(self, *actions: int) -> Kit:
        return self._replace(used=tuple(0 if action in actions else used for action, used in enumerate(self.used)))

    def less_a_hit_die(self) -> Kit:
        return self._replace(hit_dice=max(0, self.hit_dice - 1))

    def less_a_resistance(self) -> Kit:
        return self._replace(legendary_resistance=max(0, self.legendary_resistance - 1))


class Bearing(NamedTuple):
    """What of a stance bears on a roll."""

    conditions: frozenset[tuple[str, int]] = frozenset()
    boons: tuple[Boon, ...] = ()

    def has(self, *names: str) -> bool:
        return any(name in names for name, _ in self.conditions)

    def knocked_out(self) -> Bearing:
        return self._replace(conditions=self.conditions | {(UNCONSCIOUS, 0)})

    def value(self, wanted: str) -> int:
        return next((value for name, value in self.conditions if name == wanted), 0)


class Stance(NamedTuple):
    """All that ends with a fight."""

    conditions: tuple[Condition, ...] = ()
    boons: tuple[Boon, ...] = ()
    reacted: bool = False
    repeating: tuple[int, ...] = ()  # the numbers of actions
    seared: bool = False  # it will not regenerate at its next turn

    def bearing(self) -> Bearing:
        conditions = frozenset((each.name, each.value) for each in self.conditions if not each.damage)
        return Bearing(conditions, tuple(boon._replace(rounds=None, holder=None) for boon in self.boons))

    def lacks_any(self, keys: tuple[str, ...]) -> bool:
        return not {each.key for each in self.conditions}.issuperset(keys)

    def lacks_boon(self, name: str) -> bool:
        return all(boon.name.casefold() != name.casefold() for boon in self.boons)

    def with_condition(self, new: Condition) -> Stance:
        """It replaces the old one, unless its value or its damage is lower."""
        if any(old.key == new.key and _strength(old) > _strength(new) for old in self.conditions):
            return self
        return self._replace(conditions=tuple(sorted((*self.without(new.key).conditions, new), key=_key)))

    def without(self, *keys: str) -> Stance:
        return self._replace(conditions=tuple(each for each in self.conditions if each.key not in keys))

    def with_boon(self, new: Boon) -> Stance:
        others = [boon for boon in self.boons if boon.name != new.name]
        return self._replace(boons=tuple(sorted((*others, new), key=lambda boon: boon.name)))

    def after_reacting(self) -> Stance:
        return self._replace(reacted=True)

    def after_searing(self) -> Stance:
        return self._replace(seared=True)

    def repeating_too(self, action: int) -> Stance:
        return self._replace(repeating=tuple(sorted({*self.repeating, action})))

    def not_repeating(self, *actions: int) -> Stance:
        return self._replace(repeating=tuple(action for action in self.repeating if action not in actions))

    def rests_on(self, holder: int) -> bool:
        if any(each.holder == holder for each in self.conditions):
            return True
        return any(each.holder == holder for each in self.boons)

    def released_by(self, holder: int) -> Stance:
        return self._replace(
            conditions=tuple(each for each in self.conditions if each.holder != holder),
            boons=tuple(each for each in self.boons if each.holder != holder),
        )

    def at_turn_start(self) -> Stance:
        return Stance(self.conditions, _a_round_older(self.boons), False, self.repeating, False)

    def at_turn_end(self) -> Stance:
        return self._replace(conditions=_a_round_older(self.conditions))

    def fallen(self) -> Stance:
        """Falling ends all conditions and boons but persistent damage."""
        return Stance(self.lingering())

    def lingering(self) -> tuple[Condition, ...]:
        return tuple(each for each in self.conditions if each.damage)

    def without_lingering(self) -> Stance:
        return self.without(*(each.key for each in self.lingering()))

    def cleared(self) -> Stance:
        return Stance()


def _strength(condition: Condition) -> int:
    return condition.damage.size() if condition.damage else condition.value


def _key(condition: Condition) -> str:
    return condition.key


def _a_round_older(lasting: Iterable[Lasting]) -> tuple[Lasting, ...]:
    """Without those whose last round it was."""
    left = []
    for each in lasting:
        if each.rounds is None:
            left.append(each)
        elif each.rounds != 1:
            left.append(each._replace(rounds=each.rounds - 1))
    return tuple(left)


class Creature(NamedTuple):
    body: Body
    kit: Kit
    stance: Stance = Stance()

    @property
    def standing(self) -> bool:
        return self.body.standing

    @property
    def dead(self) -> bool:
        return self.body.dead

    @property
    def fell(self) -> bool:
        return self.body.fell

    def rating(self, trait: str) -> int | None:
        return self.body.hp if trait in ("hp", "health") else None

    def afresh(self) -> Creature:
        return self._replace(body=self.body._replace(fell=not self.standing))

    def with_body(self, body: Body) -> Creature:
        if body.dead:
            return Creature(body, self.kit)
        falls = self.standing and not body.standing
        return Creature(body, self.kit, self.stance.fallen() if falls else self.stance)

    def bearing(self) -> Bearing:
        bearing = self.stance.bearing()
        return bearing if self.standing or self.dead else bearing.knocked_out()


def creature_of(parts: Sequence[Any]) -> Creature:
    """Without the scratch parts that a fight adds."""
    return Creature(*parts[:3])


STATE_TYPES = (Creature, Kit, Stance, Condition, Boon, Damage, Save)
