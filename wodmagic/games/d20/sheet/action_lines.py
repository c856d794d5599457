"""Action lines: `action Bite: attack +4 1d6+2 piercing, then save con dc 10 poisoned, save ends`."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from wodmagic.core import limits
from wodmagic.core.characters.game import GAMES
from wodmagic.core.characters.sheet import Entries
from wodmagic.core.errors import WodmagicError, either
from wodmagic.syntax.dice.notation import at_amount, read_amount
from wodmagic.syntax.encounters.line_options import Word
from wodmagic.syntax.phrases.options import read_number
from wodmagic.syntax.tokens import Cursor
from wodmagic.syntax.words import fold, suggestion

from ..rules.actions import (
    OPTIONS,
    Action,
    ActionEffect,
    ActionList,
    Attack,
    Boon,
    Condition,
    Guard,
    GuardKind,
    Harm,
    Healing,
    Passed,
    Save,
    Timing,
)
from . import entries
from .action_spelling import spelled_action
from .entries import MOST_BONUS
from .sheet import D20Sheet

_TIMINGS: tuple[Timing, ...] = ("action", "bonus action", "free action", "reaction")
_LISTED = re.compile(r"(?:(\d{1,9}) ?[xх*] +)?(.*?)(?: +[xх*] ?(\d{1,9}))?", re.IGNORECASE)


class EffectWord(NamedTuple):
    """A word that starts an effect or changes it. An example may hold a `{save}`, a `{condition}` and a `{type}`."""

    read: Callable[[_ActionReader, int], ActionEffect]  # given where the word starts
    examples: tuple[str, ...] = ()


class Head(NamedTuple):
    timing: Timing
    name: str


@dataclass(frozen=True)
class ActionLines:
    """The grammar of one game's action lines. `own` are the timings and options that only this game has."""

    saves: Mapping[str, str]
    conditions: Mapping[str, str]
    valued: Collection[str]  # the conditions that have a value
    resists: Word  # as a boon gives it
    own: Collection[str]

    def spell(self, action: Action) -> str:
        return spelled_action(action, self.resists)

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
        return _ActionReader(self, Cursor(text), names).action()

    def written_out(self, text: str, entries: Entries) -> list[str]:
        """The line with all its figures, and any others that it lists."""
        return [text]

    def used_up(self, entries: Entries) -> Entries:
        """Without the entries that were only there for `written_out`."""
        return entries

    def check(self, sheet: D20Sheet, line: Action) -> None:
        sheet.check_line(line)

    def check_all(self, sheet: D20Sheet) -> None:
        sheet.check_turn()

    def timings(self) -> list[str]:
        return [timing for timing in _TIMINGS if not self.owner(timing)]

    def words(self) -> list[str]:
        """For completion."""
        words = (*_EFFECTS, *_GUARDS, *_CLAUSES, *OPTIONS.keywords(), *self.conditions.values(), *self.saves.values())
        return [word for word in dict.fromkeys((*words, *entries.TYPES)) if not self.owner(word)]

    def examples(self) -> list[str]:
        """Effects that hold every word between them. Some are only for the other game."""
        effects = [each for table in (_EFFECTS, _GUARDS, _CLAUSES) for word in table.values() for each in word.examples]
        return [*effects, *(f"gives {boon}" for boon in entries.boon_words(self.resists).examples())]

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
    name = cursor.text[start + found.start(2) : start + found.end(2)]
    return " ".join(name.split()), int(found[1] or found[3] or 1)


def _listed(cursor: Cursor, names: Collection[str]) -> tuple[str, int] | None:
    piece = _piece(cursor)
    return piece if fold(piece[0]) in map(fold, names) else None


class _ActionReader:
    def __init__(self, grammar: ActionLines, cursor: Cursor, names: Collection[str]) -> None:
        self.grammar, self.cursor, self.names = grammar, cursor, names
        self.options: dict[str, Any] = {}
        self.given: dict[str, Any] = {}  # of a boon
        self.effect: ActionEffect = ActionList(())

    def action(self) -> Action:
        cursor = self.cursor
        head = _head(cursor)
        assert head
        self._check_game(head.timing, 0, "Write `action` or `free action`.")
        if not head.name or cursor.done or len(head.name) > 100 or "," in head.name:
            raise cursor.error("Write a short name, a colon and an effect: `action Bite: attack +4 1d6+2`.", 0)
        self.effect = self._reaction() if head.timing == "reaction" else self._effect()
        while not cursor.done:
            cursor.skip(",")
            if not cursor.done:
                self._option()
        action = Action(head.name, head.timing, self.effect, **self.options)
        fix = "Put it on the actions that this lists." if isinstance(self.effect, ActionList) else "Leave it out."
        OPTIONS.check(action, self.options, action.name, fix)
        return action

    def _check_game(self, word: str, first: int, mend: str = "Leave it out.") -> None:
        if owner := self.grammar.owner(word):
            message = f"`{word}` is a {owner} word, which this game does not have. {mend}"
            raise self.cursor.error(message, first, max(first + 1, min(self.cursor.at, first + 2)))

    # Effects

    def _effect(self) -> ActionEffect:
        cursor, first = self.cursor, self.cursor.at
        if _listed(cursor, self.names):
            return ActionList(())
        if word := cursor.match(_EFFECTS):
            return word.read(self, first)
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

    def _reaction(self) -> ActionEffect:
        if word := self.cursor.match(_GUARDS):
            return word.read(self, 0)
        raise self.cursor.error("A reaction meets a hit. Write `ac +5`, `halve` or `block 5`.")

    def _guard(self, kind: GuardKind) -> Guard:
        return Guard(kind, read_number(self.cursor, kind, 1, MOST_BONUS))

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
        harm_follows = cursor.peek(1).kind == "number" or cursor.peek(1).key in self.grammar.conditions
        if save and cursor.peek().key == "," and harm_follows:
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
            return Condition(name, 1 if name in self.grammar.valued else 0)
        if name not in self.grammar.valued:
            raise cursor.error(
                f"`{name}` has no value in this game. For a duration write `for 2 rounds`.", first, cursor.at + 1
            )
        return Condition(name, read_number(cursor, name, 1, 10))

    def _gives(self, first: int) -> Boon:
        if not (boon := self._more_of(Boon())):
            words = entries.boon_words(self.grammar.resists).keywords()
            raise self.cursor.error(f"`gives` is followed by {either(words)}, as in `gives attacks +1d4`.", first)
        return boon

    def _more_of(self, boon: Boon) -> Boon | None:
        """With what is given next, if anything is."""
        found = entries.boon_words(self.grammar.resists).read(self.cursor, self.given)
        return boon._replace(**self.given) if found else None

    # Options

    def _option(self) -> None:
        cursor, first = self.cursor, self.cursor.at
        if isinstance(self.effect, ActionList) and (listed := _listed(cursor, self.names)):
            cursor.advance(_piece_end(cursor) - cursor.at)
            if not 1 <= listed[1] <= limits.ACTIONS:
                raise cursor.error(f"A turn holds 1 to {limits.ACTIONS} actions. List it so many times at most.", first)
            self.effect = ActionList((*self.effect.names, listed))
        elif isinstance(self.effect, Boon) and (boon := self._more_of(self.effect)):
            self.effect = boon
        elif option := OPTIONS.read(cursor, self.options):
            self._check_game(option.keyword, first)
        elif word := cursor.words(*_CLAUSES):
            self._check_game(word, first, "Write `half`.")
            self.effect = _CLAUSES[word].read(self, first)
        elif isinstance(self.effect, Attack | Harm) and (condition := self._condition()):
            self.effect = self._changed(first, lambda harm: harm._replace(conditions=(*harm.conditions, condition)))
        else:
            raise self._unknown()

    def _unknown(self) -> WodmagicError:
        cursor = self.cursor
        options = [word for word in (*OPTIONS.keywords(), *_CLAUSES) if not self.grammar.owner(word)]
        if isinstance(self.effect, ActionList):
            name = _piece(cursor)[0]
            mend = suggestion(fold(name), [*self.names, *options]) or " Add an action line for it, or leave it out."
            return cursor.error(f"`{name}` is no action of this character.{mend}", None, _piece_end(cursor))
        mend = suggestion(cursor.peek().key, self.grammar.words()) or f" The options are {either(options, 'and')}."
        return cursor.error(f"`{cursor.typed(cursor.at, cursor.at + 1)}` is not a word of action lines.{mend}")

    def _then(self, first: int) -> ActionEffect:
        cursor, effect = self.cursor, self.effect
        harm = self._harm(self._save() if cursor.words("save") else None)
        if isinstance(effect, Attack) and len(effect.riders) < 4:
            return effect._replace(riders=(*effect.riders, harm))
        if isinstance(effect, Harm) and not (harm.save or harm.damage):
            return effect._replace(conditions=effect.conditions + harm.conditions)
        raise cursor.error("`then` follows an attack, up to four times. Give this an action line of its own.", first)

    def _changed(self, first: int, change: Callable[[Harm], Harm]) -> ActionEffect:
        """The effect with a change to it, or to an attack's latest `then`."""
        effect = self.effect
        if isinstance(effect, Harm):
            return change(effect)
        if isinstance(effect, Attack) and effect.riders:
            return effect._replace(riders=(*effect.riders[:-1], change(effect.riders[-1])))
        raise self.cursor.error(
            f"`{self.cursor.typed(first)}` has nothing to act on here. It follows a `save`, or an attack's `then`.",
            first,
        )

    def _passed(self, word: Passed, first: int) -> ActionEffect:
        def lessened(harm: Harm) -> Harm:
            if not (harm.save and harm.damage):
                raise self.cursor.error(f"`{word}` needs a `save` against damage. Add one, or leave it out.", first)
            if harm.passed != "none":
                raise self.cursor.error(f"`{harm.passed}` is given already. Keep one.", first)
            return harm._replace(passed=word)

        return self._changed(first, lessened)

    def _save_ends(self, first: int) -> ActionEffect:
        def repeated(harm: Harm) -> Harm:
            if not (harm.save and harm.conditions):
                message = "`save ends` needs a `save` against a condition. Add one, or leave it out."
                raise self.cursor.error(message, first)
            return harm._replace(conditions=tuple(each._replace(save=harm.save) for each in harm.conditions))

        return self._changed(first, repeated)

    def _lasting(self, first: int) -> ActionEffect:
        cursor, effect = self.cursor, self.effect
        rounds = read_number(cursor, "for", 1, limits.WITHIN)
        if not cursor.words("rounds", "round"):
            raise cursor.error("Give it in rounds, as in `for 2 rounds`. A minute is 10.", first, cursor.at + 1)
        misplaced = cursor.error("Only a condition, a boon or a reaction's `ac` lasts, once. Leave this out.", first)

        def timed(harm: Harm) -> Harm:
            if all(each.rounds for each in harm.conditions):
                raise misplaced
            return harm._replace(
                conditions=tuple(each._replace(rounds=each.rounds or rounds) for each in harm.conditions)
            )

        if isinstance(effect, Attack | Harm):
            return self._changed(first, timed)
        if isinstance(effect, Guard) and effect.kind != "ac":
            raise misplaced
        if isinstance(effect, Boon | Guard) and not effect.rounds:
            return effect._replace(rounds=rounds)
        raise misplaced


_EFFECTS = {
    "attack": EffectWord(lambda line, _: entries.read_attack(line.cursor), ("attack +6 1d4 {type} + 1 fire",)),
    "save": EffectWord(lambda line, _: line._harm(line._save()), ("save {save} dc 15 1d6 {type} {condition}",)),
    "deals": EffectWord(lambda line, _: Harm(damage=entries.read_damage(line.cursor)), ("deals 1d3 {type}",)),
    **dict.fromkeys(("heal", "heals"), EffectWord(lambda line, _: Healing(read_amount(line.cursor)), ("heal 1d4+2",))),
    "gives": EffectWord(_ActionReader._gives),
}
_GUARDS = {
    "ac": EffectWord(lambda line, _: line._guard("ac"), ("ac +4", "ac +4, for 1 round")),
    "halve": EffectWord(lambda line, _: Guard("halve"), ("halve",)),
    "block": EffectWord(lambda line, _: line._guard("block"), ("block 2",)),
}
_CLAUSES = {
    "for": EffectWord(
        _ActionReader._lasting, ("save {save} dc 15 {condition}, for 2 rounds", "gives ac +1, for 2 rounds")
    ),
    "save ends": EffectWord(
        _ActionReader._save_ends, ("attack +6 1d4, then save {save} dc 15 {condition}, save ends",)
    ),
    "then": EffectWord(_ActionReader._then, ("attack +6 1d4 {type}, then {condition}",)),
    "half": EffectWord(lambda line, first: line._passed("half", first), ("save {save} dc 15 2d4 {type}, half",)),
    "basic": EffectWord(lambda line, first: line._passed("basic", first), ("save {save} dc 15 2d4 {type}, basic",)),
}
