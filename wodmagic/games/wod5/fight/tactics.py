"""How hard a character fights: the powers and the form that it pays for, mending, Blood Surge and Willpower."""

from __future__ import annotations

from typing import NamedTuple

from wodmagic.fights.fight import BODY
from wodmagic.fights.moves import Change, Consult, Look, Moves, Reading, RollDice, Tell, Thrower, chain

from ..powers.power import Fighter, Power
from ..rules import rousing
from ..rules.night import MENDED
from ..rules.powers import Powers, after_checks, has_the_willpower, may_pay
from ..rules.state import State
from ..sheet.sheet import DarkSheet
from ..telling.powers import check_name, cost_in_words

HOLDING_BACK, ALL_OUT = EFFORTS = ("holding back", "all out")


class Style(NamedTuple):
    own: Powers
    potency: int = 0
    hunger_limit: int = 0
    powers: tuple[Power, ...] = ()  # that it turns on, its form first
    mends: bool = False
    surges: bool = False
    spends: bool = False
    keeps_a_form: bool = False  # that it is in already, since its sheet names none
    hangs_back: bool = False
    asks: bool = False  # its player, before it pays for anything


class Paid(NamedTuple):
    """The event of paying for something in a fight."""

    who: int
    deed: str  # "mends", "surges", or a power's name
    failures: int
    special: str
    stains: int = 0


def style_of(sheet: DarkSheet, start: State, effort: str) -> Style:
    """`effort` is the fight's own, which comes before the sheet."""
    if effort == HOLDING_BACK or (sheet.holding_back and not effort):
        return Style(sheet.powers, hangs_back=sheet.hangs_back)
    all_out = sheet.all_out or effort == ALL_OUT
    mends = (all_out or sheet.mends) and start.kind in ("vampire", "werewolf")
    surges = (all_out or sheet.surges) and start.kind == "vampire"
    form = [power for power in sheet.powers.listed if power.form and power.name.casefold() == sheet.form]
    costly = [power for power in sheet.powers.listed if power.costly and not power.form]
    fighter = Fighter(sheet.grip, mends, (sheet.words("attack"), (*sheet.words("dodge"), "first dodge")))
    powers = (*form, *(power for power in costly if sheet.powers.helps_in_a_fight(power, fighter)))
    spends = all_out or sheet.spends_willpower
    keeps_a_form = not sheet.fights_in
    return Style(
        sheet.powers, start.potency, sheet.hunger_limit, powers, mends, surges, spends, keeps_a_form, sheet.hangs_back
    )


def can_turn_on(state: State, power: Power, hunger_limit: int, keeps_a_form: bool) -> bool:
    if power.form and state.form and keeps_a_form:
        return False
    if not has_the_willpower(state, power):
        return False
    affordable = not power.checks or may_pay(state, power.paid_with, hunger_limit)
    return state.standing and affordable and not state.uses(power.name) and (power.name != "Homid" or bool(state.form))


def _turned_on(state: State, powers: Powers, power: Power, failures: int, stains: int) -> State:
    return powers.used(state, power, failures, stains)


@chain
def turn_on(who: int, style: Style, power: Power) -> Moves:
    if (yield Look(who, Reading(BODY, can_turn_on, (power, style.hunger_limit, style.keeps_a_form)))):
        deed = f"shift to {power.name}" if power.form else f"use {power.name}"
        if style.asks and not (yield Consult(who, f"{{}}: {deed}? It costs {cost_in_words(power)}.", about=who)):
            return
        failures = stains = 0
        if power.checks:
            by = Thrower(who, f"a {check_name(power.paid_with)} for {power.name}")
            _, failures, stains = yield RollDice(style.own.cost(power, style.potency), (by,))
        yield Change(who, BODY, _turned_on, (style.own, power, failures, stains))
        yield Tell(Paid(who, power.name, failures, power.paid_with, stains))


def _mendable(state: State, powers: Powers, hunger_limit: int) -> tuple[int, str] | None:
    """The boxes that it would heal, and what it would pay with."""
    if not (state.standing and state.health and state.health.superficial):
        return None
    special = "rage" if state.kind == "werewolf" else "hunger"
    boxes = powers.total("regenerates", state) if special == "rage" else MENDED[state.potency]
    return (boxes, special) if boxes and may_pay(state, special, hunger_limit) else None


def _mended(state: State, boxes: int, special: str, failures: int) -> State:
    return after_checks(state.healed(boxes), special, failures)


@chain
def mend(who: int, style: Style) -> Moves:
    if mendable := (yield Look(who, Reading(BODY, _mendable, (style.own, style.hunger_limit)))):
        boxes, special = mendable
        check = f"a {check_name(special)}"
        if style.asks and not (yield Consult(who, f"{{}}: mend {boxes} superficial? It costs {check}.", about=who)):
            return
        failures = (yield RollDice(rousing.checks(1), (Thrower(who, f"{check} to mend"),))).failures
        yield Change(who, BODY, _mended, (boxes, special, failures))
        yield Tell(Paid(who, "mends", failures, special))


def _surging_at(state: State, hunger_limit: int) -> int | None:
    return state.potency if state.standing and may_pay(state, "hunger", hunger_limit) else None


@chain
def surge(who: int, style: Style) -> Moves:
    """It returns the Blood Potency at which the vampire surged, or None if it could not."""
    potency = yield Look(who, Reading(BODY, _surging_at, (style.hunger_limit,)))
    if potency is None:
        return None
    if style.asks and not (yield Consult(who, "{}: Blood Surge this round? It costs a Rouse check.", about=who)):
        return None
    failures = (yield RollDice(rousing.checks(1), (Thrower(who, "a Rouse check for Blood Surge"),))).failures
    if failures:
        yield Change(who, BODY, after_checks, ("hunger", failures))
    yield Tell(Paid(who, "surges", failures, "hunger"))
    return potency
