"""The screens' buttons for one creature."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial

from wodmagic.core.characters.controls import Control, getting_up

from ..rules.state import Creature
from ..sheet.sheet import D20Sheet

MOST_PIPS = 6  # a larger store is drawn as a bar


def _moved(counts: tuple[int, ...], at: int, most: int, change: int) -> tuple[int, ...]:
    return (*counts[:at], max(0, min(most, counts[at] + change)), *counts[at + 1 :])


def _slots(level: int, most: int, change: int, state: Creature) -> Creature:
    return state._replace(kit=state.kit._replace(slots=_moved(state.kit.slots, level - 1, most, change)))


def _uses(action: int, most: int, change: int, state: Creature) -> Creature:
    return state._replace(kit=state.kit._replace(used=_moved(state.kit.used, action, most, -change)))


def _resistances(most: int, change: int, state: Creature) -> Creature:
    left = max(0, min(most, state.kit.legendary_resistance + change))
    return state._replace(kit=state.kit._replace(legendary_resistance=left))


def _stabilised(state: Creature) -> Creature:
    return state.with_body(state.body.stabilised())


def _raised(points: int, state: Creature) -> Creature:
    return state.with_body(state.body.raised(points))


def _rid_of(key: str, state: Creature) -> Creature:
    return state._replace(stance=state.stance.without(key))


def _with_temporary(points: int, state: Creature) -> Creature:
    """They do not add up: the higher stay."""
    return state.with_body(state.body._replace(temp=max(points, state.body.temp)))


def _store(
    key: str, meter: str, names: tuple[str, str], left: int, most: int, move: Callable[..., Creature]
) -> Iterator[Control]:
    """A full dot is spent with those after it, and an empty one comes back with those before it.

    `names` are those of one, and of several.
    """

    def moving(place: str, change: int) -> Control:
        number, what = "one", names[0]
        if abs(change) > 1:
            number, what = str(abs(change)), f"{abs(change)} {names[1]}"
        label, said = f"spend {number}", f"spends {what}"
        if change > 0:
            label, said = f"get {number} back", f"gets {what} back"
        return Control(f"{key} {place}", label, partial(move, most, change), said, meter=meter)

    if most > MOST_PIPS:
        yield moving("spend", -1)._replace(label="−", note="spend one", enabled=left > 0)
        yield moving("regain", 1)._replace(label="+", note="get one back", enabled=left < most)
        return
    for dot in range(most):
        change = dot - left if dot < left else dot + 1 - left
        yield moving(f"dot {dot + 1}", change)._replace(box=dot)


def controls(sheet: D20Sheet, state: Creature, check: str, dying_roll: str) -> Iterator[Control]:
    """`check` and `dying_roll` are the first words of this game's rolls."""
    kit, body = state.kit, state.body
    if body.dead:
        yield getting_up(_raised, "HP")
        return
    said = "has {} temporary hit points"
    yield Control("temporary", "Temporary", _with_temporary, said, "Amount", amount=True)
    yield Control("stabilise", "Stabilise", _stabilised, "is stabilised", "Amount", enabled=bool(body.dying))
    for key in (each.key for each in state.stance.lingering()):
        yield Control(f"end {key}", f"End {key}", partial(_rid_of, key), f"is rid of {key} damage", "Amount")
    for level, (left, most) in enumerate(zip(kit.slots, sheet.slots, strict=True), 1):
        names = f"a level {level} slot", f"level {level} slots"
        yield from _store(f"slot {level}", f"Slots {level}", names, left, most, partial(_slots, level))
    for action in sheet.all_actions:
        if action.cost and action.cost.uses:
            name = action.name or "Heal"
            most = action.cost.uses
            left = most - kit.used[action.number]
            move = partial(_uses, action.number)
            names = f"a use of {name}", f"uses of {name}"
            yield from _store(f"use {action.number}", name, names, left, most, move)
    if most := sheet.full_kit().legendary_resistance:
        names = "a legendary resistance", "legendary resistances"
        yield from _store("resistance", "Legendary resistance", names, kit.legendary_resistance, most, _resistances)
    if body.dying:
        yield Control("dying", "Dying roll", f"{dying_roll} within 1", row="Dying")
        return
    boons = "".join(f" {boon.name.lower()}" for boon in sheet.own_boons)
    for name in sheet.known_saves:
        bonus = sheet.save_now(name, state.bearing())
        yield Control(f"save {name}", f"{name.title()} {bonus:+}", f"{check} {bonus:+}{boons}", row="Saves", pool=True)
