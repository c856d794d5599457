"""An action as the line that reads back as it."""

from __future__ import annotations

from itertools import groupby

from ...core.blocks import plural
from ...core.formula import Formula, spelled
from .actions import Action, Attack, Boon, Condition, Guard, Harm, Healing
from .entries import spelled_amounts, spelled_attack, spelled_damage


def spelled_action(action: Action) -> str:
    return f"{action.timing} {action.name}: {', '.join([*_effect(action), *_options(action)])}"


def _effect(action: Action) -> list[str]:
    effect = action.effect
    if isinstance(effect, Attack):
        pieces = [f"attack {spelled_attack(effect)}"]
        for rider in effect.riders:
            first, *rest = _harm(rider)
            pieces += [f"then {first}", *rest]
        return pieces
    if isinstance(effect, Harm):
        first, *rest = _harm(effect)
        return [first, *rest] if effect.save else [f"deals {spelled_damage(effect.damage)}", *_conditions(effect)]
    if isinstance(effect, Healing):
        return [f"heal {spelled(effect.dice)}"]
    if isinstance(effect, Boon):
        return [f"gives {spelled_boon(effect)}", *_lasting(effect.rounds)]
    if isinstance(effect, Guard):
        words = {"ac": f"ac {effect.amount:+}", "halve": "halve", "block": f"block {effect.amount}"}
        return [words[effect.kind], *_lasting(effect.rounds)]
    return [name if times == 1 else f"{name} x{times}" for name, times in effect.names]


def _harm(harm: Harm) -> list[str]:
    words = [f"save {harm.save.ability} dc {harm.save.dc}"] if harm.save else []
    conditions = _conditions(harm)
    words.append(spelled_damage(harm.damage) if harm.damage else conditions.pop(0))
    return [" ".join(words), *([] if harm.passed == "none" else [harm.passed]), *conditions]


def _conditions(harm: Harm) -> list[str]:
    pieces = []
    for (rounds, save), alike in groupby(harm.conditions, lambda each: (each.rounds, each.save)):
        pieces += [*map(_condition, alike), *_lasting(rounds), *(["save ends"] if save else [])]
    return pieces


def _condition(condition: Condition) -> str:
    if condition.damage:
        return f"{condition.name} {spelled_damage((condition.damage,))}"
    return f"{condition.name} {condition.value}" if condition.value else condition.name


def _lasting(rounds: int | None) -> list[str]:
    return [f"for {plural(rounds, 'round')}".replace(",", "")] if rounds else []


def _signed(formula: Formula) -> str:
    text = spelled(formula)
    return text if text.startswith("-") else f"+{text}"


def spelled_boon(boon: Boon) -> str:
    bonuses = {"attacks": boon.attacks, "saves": boon.saves, "ac": boon.ac, "damage": boon.damage}
    words = [f"{name} {_signed(bonus)}" for name, bonus in bonuses.items() if bonus]
    if boon.advantage:
        words.append("advantage")
    if boon.resists:
        words.append(f"resists {spelled_amounts(boon.resists)}")
    return " ".join(words) or "ac +0"


def _options(action: Action) -> list[str]:
    options = {
        f"{action.actions} actions": action.actions != 1,
        "self": action.on_self,
        f"targets {action.targets}": action.targets > 1,
        "ranged": action.ranged,
        "advantage": action.advantage,
        "agile": action.agile,
        f"deadly d{action.deadly}": action.deadly,
        "spell": action.spell,
        f"slot {action.slot}": action.slot,
        f"uses {action.uses}{' per rest' if action.per_rest else ''}": action.uses,
        f"recharge {action.recharge}": action.recharge,
        "once": action.once,
        f"when {action.when_foes} foes": action.when_foes,
        "when hurt": action.when_hurt,
        "concentration": action.concentration,
        "repeats": action.repeats,
    }
    return [words for words, given in options.items() if given]
