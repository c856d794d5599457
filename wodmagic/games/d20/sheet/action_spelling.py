"""An action as the line that reads back as it."""

from __future__ import annotations

from itertools import groupby

from wodmagic.core.rules.formula import spelled
from wodmagic.core.telling.blocks import plural
from wodmagic.syntax.encounters.line_options import Word

from ..rules.actions import OPTIONS, Action, Attack, Boon, Condition, Guard, Harm, Healing
from .entries import RESISTS, boon_words, spelled_attack, spelled_damage


def spelled_action(action: Action, resists: Word) -> str:
    pieces = [*_effect(action, resists), *OPTIONS.spelled(action)]
    return f"{action.timing} {action.name}: {', '.join(pieces)}"


def _effect(action: Action, resists: Word) -> list[str]:
    effect = action.effect
    if isinstance(effect, Attack):
        pieces = [f"attack {spelled_attack(effect)}"]
        for rider in effect.riders:
            first, *rest = _harm(rider)
            pieces += [f"then {first}", *rest]
        return pieces
    if isinstance(effect, Harm):
        if effect.save:
            return _harm(effect)
        return [f"deals {spelled_damage(effect.damage)}", *_conditions(effect)]
    if isinstance(effect, Healing):
        return [f"heal {spelled(effect.dice)}"]
    if isinstance(effect, Boon):
        return [f"gives {spelled_boon(effect, resists)}", *_lasting(effect.rounds)]
    if isinstance(effect, Guard):
        words = {"ac": f"ac {effect.amount:+}", "halve": "halve", "block": f"block {effect.amount}"}
        return [words[effect.kind], *_lasting(effect.rounds)]
    return [name if times == 1 else f"{name} x{times}" for name, times in effect.names]


def _harm(harm: Harm) -> list[str]:
    words = [f"save {harm.save.ability} dc {harm.save.dc}"] if harm.save else []
    conditions = _conditions(harm)
    words.append(spelled_damage(harm.damage) if harm.damage else conditions.pop(0))
    pieces = [" ".join(words)]
    if harm.passed != "none":
        pieces.append(harm.passed)
    return pieces + conditions


def _conditions(harm: Harm) -> list[str]:
    pieces = []
    for (rounds, save), alike in groupby(harm.conditions, lambda each: (each.rounds, each.save)):
        pieces += [*map(_condition, alike), *_lasting(rounds)]
        if save:
            pieces.append("save ends")
    return pieces


def _condition(condition: Condition) -> str:
    if condition.damage:
        return f"{condition.name} {spelled_damage((condition.damage,))}"
    return f"{condition.name} {condition.value}" if condition.value else condition.name


def _lasting(rounds: int | None) -> list[str]:
    return [f"for {plural(rounds, 'round')}".replace(",", "")] if rounds else []


def spelled_boon(boon: Boon, resists: Word = RESISTS) -> str:
    return " ".join(boon_words(resists).spelled(boon)) or "ac +0"
