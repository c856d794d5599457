"""The screens' buttons for one creature."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial

from wodmagic.core.characters.controls import Control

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


def _with_temporary(points: int, state: Creature) -> Creature:
    """They do not add up: the higher stay."""
    return state.with_body(state.body._replace(temp=max(points, state.body.temp)))


def _store(key: str, meter: str, one: str, left: int, most: int, move: Callable[..., Creature]) -> list[Control]:
    """A full dot is spent by a click, and an empty one comes back."""
    spend = Control(f"spend {key}", "spend one", partial(move, most, -1), f"spends {one}", meter=meter)
    regain = Control(f"regain {key}", "get one back", partial(move, most, 1), f"gets {one} back", meter=meter)
    if most > MOST_PIPS:
        return [
            spend._replace(label="−", note=spend.label, enabled=left > 0),
            regain._replace(label="+", note=regain.label, enabled=left < most),
        ]
    dots = spend._replace(boxes=range(left)), regain._replace(boxes=range(left, most))
    return [each for each in dots if each.boxes]


def controls(sheet: D20Sheet, state: Creature, check: str, dying_roll: str) -> Iterator[Control]:
    """`check` and `dying_roll` are the first words of this game's rolls."""
    kit, body = state.kit, state.body
    if body.dead:
        return
    said = "has {} temporary hit points"
    yield Control("temporary", "Temporary", _with_temporary, said, "Amount", amount=True)
    yield Control("stabilise", "Stabilise", _stabilised, "is stabilised", "Amount", enabled=bool(body.dying))
    for level, (left, most) in enumerate(zip(kit.slots, sheet.slots, strict=True), 1):
        yield from _store(
            f"slot {level}", f"Slots {level}", f"a level {level} slot", left, most, partial(_slots, level)
        )
    for action in sheet.all_actions:
        if action.cost and action.cost.uses:
            name = action.name or "Heal"
            most = action.cost.uses
            left = most - kit.used[action.number]
            move = partial(_uses, action.number)
            yield from _store(f"use {action.number}", name, f"a use of {name}", left, most, move)
    if most := sheet.full_kit().legendary_resistance:
        one = "a legendary resistance"
        yield from _store("resistance", "Legendary resistance", one, kit.legendary_resistance, most, _resistances)
    if body.dying:
        yield Control("dying", "Dying roll", f"{dying_roll} within 1", row="Dying")
        return
    for name, _ in sheet.saves:
        bonus = sheet.save_now(name, state.bearing())
        yield Control(f"save {name}", f"{name.title()} {bonus:+}", f"{check} {bonus:+}", row="Saves", pool=True)
