"""A house rule's choices in words: what was taken, and what each option was worth."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from reprlib import repr as briefly
from typing import Any

from ..errors import in_words
from ..rules.dice import Hand
from ..rules.house_steps import Onward
from ..rules.path import Decision, Path
from ..rules.steps import STEPS, Choice, Step, outcome_of
from .blocks import in_percent, percent, plural, rounded, worded

_AT_EACH_END = 4  # of a long game's choices
_MOST_OTHERS = 3
_MOST_FACES = 12
_MOST_PLACES = 6


def option_names(choice: Choice) -> tuple[str, ...]:
    """The names that the rule gave, and for any other option what it does."""
    names = []
    for given, described in zip(choice.names, _described(choice.options), strict=True):
        names.append(": ".join(worded(name) or described for name in given))
    return tuple(names)


def _described(options: Sequence[Step]) -> list[str]:
    """Throws of the same dice are told apart by what follows them, or else by their places."""
    throws = [option.then for option in options if type(getattr(option, "then", None)) is Onward]
    plain = list(map(_plainly, options))
    if len(set(plain)) == len(plain):
        return plain
    functions = {_name_of(each.function) for each in throws}
    alike = [at for at, values in enumerate(zip(*(each.state for each in throws), strict=False)) if _same(values)]
    fuller = []
    for option, text in zip(options, plain, strict=True):
        then = getattr(option, "then", None)
        if type(then) is Onward:
            if state := [_in_short(value) for at, value in enumerate(then.state) if at not in alike]:
                text += f" with {in_words(state)}"
            if len(functions) > 1 and _name_of(then.function):
                text += f", then {_name_of(then.function)}"
        fuller.append(text)
    firsts: dict[str, Step] = {}
    for text, option in zip(fuller, options, strict=True):
        firsts.setdefault(text, option)
    unclear = Counter(text for text, option in zip(fuller, options, strict=True) if firsts[text] != option)
    return [f"{text} (option {number})" if unclear[text] else text for number, text in enumerate(fuller, 1)]


def _in_short(value: Any) -> str:
    if type(value) is tuple and len(value) <= _MOST_FACES:
        return ", ".join(map(briefly, value)) or "nothing"
    return worded(value) if isinstance(value, str) else briefly(value)


def _same(values: Sequence[Any]) -> bool:
    return len(set(map(briefly, values))) == 1


def _name_of(function: Any) -> str:
    name: str = getattr(function, "__name__", "")
    return worded(name).strip() if name.isidentifier() else ""


def _plainly(option: Step) -> str:
    if type(option) not in STEPS:
        outcome = outcome_of(option)
        return f"take {worded(outcome)}" if isinstance(outcome, str) else f"stop at {outcome}"
    hand = getattr(option, "dice", None)
    if not isinstance(hand, Hand):
        return "go on"
    return "throw " + (" + ".join(f"{dice.number}d{dice.sides}" for dice in hand.groups if dice.number) or "no dice")


def weighed(decision: Decision) -> tuple[str, str]:
    """The option that was taken, and the best of the others, each with what it was worth."""
    options = [(name, Fraction(*worth)) for name, worth in zip(decision.names, decision.worths, strict=True)]
    taken = options[decision.taken]
    others = sorted((each for each in dict.fromkeys(options) if each != taken), key=lambda each: -each[1])
    shown = [taken, *others[:_MOST_OTHERS]]
    figures = _figures([worth for _, worth in shown], decision.is_chance)
    first, *rest = (f"“{name}” ({figure})" for (name, _), figure in zip(shown, figures, strict=True))
    if len(others) > _MOST_OTHERS:
        rest.append(f"{len(others) - _MOST_OTHERS:,} more")
    return first, in_words(rest)


def _figures(worths: Sequence[Fraction], is_chance: bool) -> list[str]:
    """With more places where the usual ones would hide which of the first two is better."""

    def figure(worth: Fraction, more: int) -> str:
        if is_chance:
            return in_percent(worth, 1 + more) if more and 0 < worth < 1 else percent(worth)
        return rounded(worth, 0 if worth.denominator == 1 else 2 + more)

    for more in range(_MOST_PLACES):
        figures = [figure(worth, more) for worth in worths]
        if len(set(figures[:2])) == len(set(worths[:2])):
            break
    return figures


def choice_lines(path: Path, event: str) -> list[str]:
    """One for each choice of a roll, or for the first and the last few. `event` follows "the chance"."""
    decisions = path.decisions
    if not decisions:
        return []
    aim = f"chance {event}" if decisions[0].is_chance else "mean"
    lines = [f"Each choice is for the best {aim}, which is given in brackets."]
    left_out = len(decisions) - 2 * _AT_EACH_END
    if left_out < 2:
        return lines + [_line(path, each) for each in decisions]
    lines += [_line(path, each) for each in decisions[:_AT_EACH_END]]
    lines.append(f"… {plural(left_out, 'more choice')} …")
    return lines + [_line(path, each) for each in decisions[-_AT_EACH_END:]]


def _line(path: Path, decision: Decision) -> str:
    faces = [str(path.dice[place].face) for place in decision.places[-_MOST_FACES:]]
    if len(decision.places) > _MOST_FACES:
        faces.insert(0, "…")
    when = f"After {', '.join(faces)}" if faces else "With no dice thrown"
    taken, others = weighed(decision)
    return f"{when}: chose {taken} over {others}." if others else f"{when}: chose {taken}."
