"""Action lines: `action Bite: attack +4 1d6+2 piercing, then save con dc 10 poisoned, save ends`."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from ...core import limits
from ...core.errors import WodmagicError, either
from ...core.formula import Handful
from ...core.game import GAMES
from ...core.sheet import Entries
from ...syntax.notation import at_amount, read_amount
from ...syntax.options import read_number
from ...syntax.tokens import Cursor
from ...syntax.words import fold, suggestion
from . import entries
from .action_spelling import spelled_action
from .actions import Action, Attack, Boon, Condition, Guard, Harm, Healing, Save, Series, Timing
from .entries import MOST_BONUS, Amounts

_EFFECTS = ("attack", "save", "deals", "heal", "heals", "gives")
_GUARDS = ("ac", "halve", "block")
_BOONS = ("attacks", "saves", "ac", "damage", "resists", "advantage")
_TIMINGS: tuple[Timing, ...] = ("action", "bonus action", "free action", "reaction")
_FLAGS = {"self": "on_self", "when hurt": "when_hurt"} | {
    word: word for word in ("concentration", "repeats", "ranged", "spell", "advantage", "once", "agile")
}
_NUMBERS = {"targets": limits.COMBATANTS, "uses": 100, "recharge": 6, "slot": 10}  # with the most of each
_OPTIONS = (*_FLAGS, *_NUMBERS, "when", "for", "save ends", "then", "half", "basic", "deadly", "actions")
_LISTED = re.compile(r"(?:(\d{1,9}) ?[xх*] +)?(.*?)(?: +[xх*] ?(\d{1,9}))?", re.IGNORECASE)


class Head(NamedTuple):
    timing: Timing
    name: str


@dataclass(frozen=True)
class ActionLines:
    """The grammar of one game's action lines. `own` are the timings and options that only this game has."""

    saves: Mapping[str, str]
    conditions: Mapping[str, str]
    valued: Collection[str]  # the conditions that have a value
    read_resists: Callable[[Cursor], Amounts]
    own: Collection[str]

    spell = staticmethod(spelled_action)

    def name_of(self, text: str) -> str | None:
        """The action's name, if the line starts as an action line does."""
        head = _head(Cursor(text))
        return head.name if head else None

    def claims(self, text: str, names: Collection[str]) -> bool:
        """Whether a line that could also be a labelled step goes on as an action does."""
        cursor = Cursor(text)
        _head(cursor)
        return bool(cursor.look(dict.fromkeys((*_EFFECTS, *_GUARDS), True))[0]) or _listed(cursor, names) is not None

    def read(self, text: str, names: Collection[str]) -> Action:
        """`names` are those of all the character's actions."""
        return _Reader(self, Cursor(text), names).action()

    def written_out(self, text: str, entries: Entries) -> list[str]:
        """The line with all its figures, and any others that it lists."""
        return [text]

    def used_up(self, entries: Entries) -> Entries:
        """Without the entries that were only there for `written_out`."""
        return entries

    def check(self, sheet: Any, line: Action) -> None:
        sheet.check_line(line)

    def check_all(self, sheet: Any) -> None:
        sheet.check_turn()

    def timings(self) -> list[str]:
        return [timing for timing in _TIMINGS if not self.owner(timing)]

    def words(self) -> list[str]:
        """For completion."""
        words = (*_EFFECTS, *_GUARDS, *_OPTIONS, *self.conditions.values(), *self.saves.values())
        return [word for word in dict.fromkeys((*words, *entries.TYPES)) if not self.owner(word)]

    def owner(self, word: str) -> str:
        """The title of the other game whose word this is, if it is none of this one's."""

        def words(lines: ActionLines) -> set[str]:
            return {*lines.own, *lines.conditions, *lines.saves}

        if word in words(self):
            return ""
        others = (game for game in GAMES.values() if isinstance(game.lines, ActionLines) and word in words(game.lines))
        return next((game.title for game in others), "")


def _head(cursor: Cursor) -> Head | None:
    timing = cursor.match({timing: timing for timing in _TIMINGS})
    first = cursor.at
    while not cursor.done and cursor.peek().key != ":":
        cursor.take()
    name = " ".join(cursor.typed(first).split())
    cursor.skip(":")
    return Head(timing, name) if timing else None


def _piece_end(cursor: Cursor) -> int:
    return next(at for at, token in enumerate(cursor.tokens) if at >= cursor.at and token.key in (",", ""))


def _piece(cursor: Cursor) -> tuple[str, int]:
    """What stands before the next comma, as a name and how many times."""
    stop = _piece_end(cursor)
    start = cursor.peek().start
    found = _LISTED.fullmatch(cursor.plain[start : cursor.tokens[stop].start].rstrip())
    assert found
    return " ".join(cursor.text[start + found.start(2) : start + found.end(2)].split()), int(found[1] or found[3] or 1)


def _listed(cursor: Cursor, names: Collection[str]) -> tuple[str, int] | None:
    piece = _piece(cursor)
    return piece if fold(piece[0]) in map(fold, names) else None


class _Reader:
    def __init__(self, grammar: ActionLines, cursor: Cursor, names: Collection[str]) -> None:
        self.grammar, self.cursor, self.names = grammar, cursor, names
        self.options: dict[str, Any] = {}
        self.effect: Any = None

    def action(self) -> Action:
        cursor = self.cursor
        head = _head(cursor)
        assert head
        self._check_game(head.timing, 0, "Write `action` or `free action`.")
        if not head.name or cursor.done or len(head.name) > 100 or "," in head.name:
            raise cursor.error("Write a short name, a colon and an effect: `action Bite: attack +4 1d6+2`.", 0)
        self.effect = self._guard() if head.timing == "reaction" else self._effect()
        while not cursor.done:
            cursor.skip(",")
            if not cursor.done:
                self._option()
        return self._checked(Action(head.name, head.timing, self.effect, **self.options))

    def _check_game(self, word: str, first: int, mend: str = "Leave it out.") -> None:
        if owner := self.grammar.owner(word):
            message = f"`{word}` is a {owner} word, which this game does not have. {mend}"
            raise self.cursor.error(message, first, max(first + 1, min(self.cursor.at, first + 2)))

    # Effects

    def _effect(self) -> Any:
        cursor, first = self.cursor, self.cursor.at
        if _listed(cursor, self.names):
            return Series(())
        word = cursor.words(*_EFFECTS)
        if word == "attack":
            return entries.read_attack(cursor)
        if word == "save":
            return self._harm(self._save())
        if word == "deals":
            return Harm(damage=entries.read_damage(cursor))
        if word == "gives":
            self.effect = Boon()
            if not self._boon():
                raise cursor.error(f"`gives` is followed by {either(_BOONS)}, as in `gives attacks +1d4`.", first)
            return self.effect
        if word:
            return Healing(read_amount(cursor))
        if cursor.words(*_GUARDS):
            raise cursor.error(
                "Only a reaction does this. Start the line with `reaction`, or write `gives ac +2`.", first
            )
        name = _piece(cursor)[0]
        mend = suggestion(cursor.peek().key, _EFFECTS) or suggestion(fold(name), self.names)
        raise cursor.error(
            f"`{name}` is neither an effect nor an action of this character.{mend} "
            "Write `attack +4 1d6+2`, `save`, `deals`, `heal` or `gives`, or the names of its other actions.",
            first,
            _piece_end(cursor),
        )

    def _guard(self) -> Guard:
        kind: Any = self.cursor.words(*_GUARDS)
        if not kind:
            raise self.cursor.error("A reaction meets a hit. Write `ac +5`, `halve` or `block 5`.")
        return Guard(kind, 0 if kind == "halve" else read_number(self.cursor, kind, 1, MOST_BONUS))

    def _save(self) -> Save:
        cursor = self.cursor
        saves = list(dict.fromkeys(self.grammar.saves.values()))
        self._check_game(cursor.peek().key, cursor.at, f"Its saves are {either(saves, 'and')}.")
        ability = entries.read_word(cursor, self.grammar.saves, "save")
        if not cursor.words("dc"):
            raise cursor.error(f"A save needs its DC, as in `save {ability} dc 13`.")
        return Save(ability, read_number(cursor, "dc", 0, MOST_BONUS))

    def _harm(self, save: Save | None) -> Harm:
        cursor = self.cursor
        if (
            save
            and cursor.peek().key == ","
            and (cursor.peek(1).kind == "number" or cursor.peek(1).key in self.grammar.conditions)
        ):
            cursor.take()
        harm = Harm(save, entries.read_damage(cursor) if at_amount(cursor) else ())
        while True:
            joined = cursor.skip("+") or cursor.words("and")
            condition = self._condition()
            if condition is None:
                break
            harm = harm._replace(conditions=(*harm.conditions, condition))
        if joined or not (harm.damage or harm.conditions):
            known = list(dict.fromkeys(self.grammar.conditions.values()))
            word = cursor.peek().key if cursor.peek().kind == "word" else ""
            mend = suggestion(word, known) or f" The conditions are {either(known, 'and')}."
            raise cursor.error((f"`{word}` is no condition." if word else "Damage or a condition is missing.") + mend)
        return harm

    def _condition(self) -> Condition | None:
        cursor, first = self.cursor, self.cursor.at
        name = cursor.match(self.grammar.conditions)
        if name is None:
            known = either(dict.fromkeys(self.grammar.conditions.values()), "and")
            for length in range(1, min(3, len(cursor.tokens) - 1 - first) + 1):
                self._check_game(cursor.run(length), first, f"Its conditions are {known}.")
            return None
        if name == "persistent":
            damage, *more = entries.read_damage(cursor)
            if more:
                raise cursor.error("Each `persistent` has one type. Write another for the second.", first)
            return Condition(name, damage=damage)
        if cursor.peek().kind != "number":
            return Condition(name, int(name in self.grammar.valued))
        if name not in self.grammar.valued:
            raise cursor.error(
                f"`{name}` has no value in this game. For a duration write `for 2 rounds`.", first, cursor.at + 1
            )
        return Condition(name, read_number(cursor, name, 1, 10))

    def _boon(self) -> bool:
        """Take what is given, up to a comma."""
        cursor, start = self.cursor, self.cursor.at
        while word := cursor.words(*_BOONS):
            if getattr(self.effect, word):
                raise cursor.error(f"`{word}` is given twice. Keep one.", cursor.at - 1)
            value: Any = True
            if word == "resists":
                value = self.grammar.read_resists(cursor)
            elif word == "ac":
                value = read_number(cursor, word, -MOST_BONUS, MOST_BONUS)
            elif word != "advantage":
                value = read_amount(cursor)
            self.effect = self.effect._replace(**{word: value})
        return cursor.at > start

    # Options

    def _option(self) -> None:
        cursor, first = self.cursor, self.cursor.at
        if isinstance(self.effect, Series) and (listed := _listed(cursor, self.names)):
            cursor.at = _piece_end(cursor)
            if not 1 <= listed[1] <= limits.ACTIONS:
                raise cursor.error(f"A turn holds 1 to {limits.ACTIONS} actions. List it so many times at most.", first)
            self.effect = Series((*self.effect.names, listed))
        elif cursor.peek().kind == "number" and cursor.peek(1).key in ("action", "actions"):
            self._check_game("actions", first)
            self._set("actions", read_number(cursor, "actions", 1, 3), first)
            cursor.take()
        elif isinstance(self.effect, Boon) and self._boon():
            pass
        elif word := cursor.words(*_OPTIONS):
            self._check_game(word, first, "Write `half`." if word == "basic" else "Leave it out.")
            self._named_option(word, first)
        elif isinstance(self.effect, Attack | Harm) and (condition := self._condition()):
            self._change_harm(first, lambda harm: harm._replace(conditions=(*harm.conditions, condition)))
        else:
            raise self._unknown()

    def _unknown(self) -> WodmagicError:
        cursor = self.cursor
        if isinstance(self.effect, Series):
            name = _piece(cursor)[0]
            mend = suggestion(fold(name), [*self.names, *_OPTIONS]) or " Add an action line for it, or leave it out."
            return cursor.error(f"`{name}` is no action of this character.{mend}", None, _piece_end(cursor))
        options = [word for word in _OPTIONS if not self.grammar.owner(word)]
        mend = suggestion(cursor.peek().key, self.grammar.words()) or f" The options are {either(options, 'and')}."
        return cursor.error(f"`{cursor.typed(cursor.at, cursor.at + 1)}` is not a word of action lines.{mend}")

    def _set(self, name: str, value: Any, first: int) -> None:
        if name in self.options:
            raise self.cursor.error(f"`{self.cursor.typed(first)}` is given twice. Keep one.", first)
        self.options[name] = value

    def _named_option(self, word: str, first: int) -> None:
        cursor = self.cursor
        if word in _FLAGS:
            self._set(_FLAGS[word], True, first)
        elif word in _NUMBERS or word == "actions":
            self._set(word, read_number(cursor, word, 1, _NUMBERS.get(word, 3)), first)
            if word == "uses" and cursor.words("per rest", "per short rest"):
                self.options["per_rest"] = True
            elif word == "uses":
                cursor.words("per day", "per long rest")
            elif word == "recharge" and cursor.peek().key == "-" and cursor.peek(1).key == "6":
                cursor.at += 2
        elif word == "when":
            foes = read_number(cursor, "when", 1, limits.COMBATANTS) if cursor.peek().kind == "number" else None
            if not (foes and cursor.words("foes", "foe")):
                raise cursor.error("Write `when hurt` or `when 3 foes`.", first, cursor.at + 1)
            self._set("when_foes", foes, first)
        elif word == "deadly":
            die = read_amount(cursor) if at_amount(cursor) else None
            if not isinstance(die, Handful) or die != Handful(1, die.faces):
                raise cursor.error("`deadly` takes one die, as in `deadly d8`.", first)
            self._set("deadly", len(die.faces), first)
        elif word == "for":
            self._lasting(first)
        elif word == "then":
            self._then(first)
        else:
            self._change_harm(first, lambda harm: self._saved(harm, word, first))

    def _then(self, first: int) -> None:
        cursor, effect = self.cursor, self.effect
        harm = self._harm(self._save() if cursor.words("save") else None)
        if isinstance(effect, Attack) and len(effect.riders) < 4:
            self.effect = effect._replace(riders=(*effect.riders, harm))
        elif isinstance(effect, Harm) and not (harm.save or harm.damage):
            self.effect = effect._replace(conditions=effect.conditions + harm.conditions)
        else:
            raise cursor.error(
                "`then` follows an attack, up to four times. Give this an action line of its own.", first
            )

    def _change_harm(self, first: int, change: Callable[[Harm], Harm]) -> None:
        """Change the effect, or an attack's latest `then`."""
        effect = self.effect
        if isinstance(effect, Harm):
            self.effect = change(effect)
        elif isinstance(effect, Attack) and effect.riders:
            self.effect = effect._replace(riders=(*effect.riders[:-1], change(effect.riders[-1])))
        else:
            raise self.cursor.error(
                f"`{self.cursor.typed(first)}` has nothing to act on here. It follows a `save`, or an attack's `then`.",
                first,
            )

    def _saved(self, harm: Harm, word: Any, first: int) -> Harm:
        """`half`, `basic` or `save ends`."""
        needed = harm.conditions if word == "save ends" else harm.damage
        if not (harm.save and needed):
            what = "a condition" if word == "save ends" else "damage"
            raise self.cursor.error(f"`{word}` needs a `save` against {what}. Add one, or leave it out.", first)
        if word == "save ends":
            return harm._replace(conditions=tuple(each._replace(save=harm.save) for each in harm.conditions))
        if harm.passed != "none":
            raise self.cursor.error(f"`{harm.passed}` is given already. Keep one.", first)
        return harm._replace(passed=word)

    def _lasting(self, first: int) -> None:
        cursor = self.cursor
        rounds = read_number(cursor, "for", 1, limits.WITHIN)
        if not cursor.words("rounds", "round"):
            raise cursor.error("Give it in rounds, as in `for 2 rounds`. A minute is 10.", first, cursor.at + 1)

        def timed(harm: Harm) -> Harm:
            if not harm.conditions or all(each.rounds for each in harm.conditions):
                raise cursor.error("Only a condition, a boon or a reaction's `ac` lasts, once. Leave this out.", first)
            return harm._replace(
                conditions=tuple(each._replace(rounds=each.rounds or rounds) for each in harm.conditions)
            )

        lasts = isinstance(self.effect, Boon) or (isinstance(self.effect, Guard) and self.effect.kind == "ac")
        if lasts and not self.effect.rounds:
            self.effect = self.effect._replace(rounds=rounds)
        elif isinstance(self.effect, Attack | Harm):
            self._change_harm(first, timed)
        else:
            timed(Harm())

    def _checked(self, action: Action) -> Action:
        effect = action.effect
        fits = {
            "targets": not isinstance(effect, Series | Guard) and not action.on_self,
            "on_self": isinstance(effect, Healing | Boon | Guard),
            "advantage": isinstance(effect, Attack | Series),
            "agile": isinstance(effect, Attack | Series),
            "deadly": isinstance(effect, Attack),
            "repeats": not isinstance(effect, Guard),
            "concentration": not isinstance(effect, Guard),
            "actions": action.timing == "action",
            "recharge": action.uses is None,
        }
        for name in self.options:
            if not fits.get(name, True):
                word = "self" if name == "on_self" else name
                mend = "Put it on the actions that this lists." if isinstance(effect, Series) else "Leave it out."
                raise WodmagicError(f"`{word}` does not go with the rest of `{action.name}`. {mend}")
        return action
