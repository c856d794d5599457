"""The party screen's buttons for one creature."""

from __future__ import annotations

from functools import partial
from typing import Any

from .actions import Cost
from .state import Creature


def _paid(cost: Cost, state: Creature) -> Creature:
    return state._replace(kit=state.kit.pay(cost))


def _with_slot_back(level: int, most: int, state: Creature) -> Creature:
    slots = tuple(min(most, left + 1) if at == level else left for at, left in enumerate(state.kit.slots, 1))
    return state._replace(kit=state.kit._replace(slots=slots))


def _regained(action: int, state: Creature) -> Creature:
    return state._replace(kit=state.kit.regained(action))


def controls(sheet: Any, state: Creature, check: str, dying_roll: str) -> dict[str, dict[str, Any]]:
    """`check` and `dying_roll` are the first words of this game's rolls."""
    spend: dict[str, Any] = {}
    regain: dict[str, Any] = {}
    for level, (left, most) in enumerate(zip(state.kit.slots, sheet.slots, strict=True), 1):
        spend |= {f"Slot {level}": partial(_paid, Cost(0, None, level))} if left else {}
        regain |= {f"Slot {level} back": partial(_with_slot_back, level, most)} if left < most else {}
    for action in (each for each in sheet.all_actions if each.uses):
        used, name = state.kit.used[action.number], action.name or "Heal"
        spend |= {name: partial(_paid, Cost(action.number, action.uses, 0))} if used < action.uses else {}
        regain |= {f"{name} back": partial(_regained, action.number)} if used else {}
    rolls = {f"{name.title()} save": f"{check} {bonus:+}" for name, bonus in sheet.saves}
    rolls = (
        {"Dying roll": f"{dying_roll} within 1"}
        if state.body.dying
        else {"Initiative": f"{check} {sheet.init:+}", **rolls}
    )
    points = {"−5": "takes 5", "−1": "takes 1", "+1": "heals 1", "+5": "heals 5"}
    return {"Hit points": points, "Spend": spend, "Regain": regain, "Rolls": rolls}
