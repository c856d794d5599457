"""A phrase: who rolls, by which rule, with which options."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

from ..core import limits
from ..core.effects import Effect
from ..core.errors import WodmagicError, either
from ..core.fields import Field, fields_of, total
from ..core.game import GAMES, Game, default_game
from ..core.odds import Caption
from ..core.rule import RULES, Rule
from ..scenes.cast import Character
from .draft import Draft, Phrase, Slot
from .grammar import GRAMMARS, grammar_of
from .labels import label_hints, trailing_label
from .notation import read_formula
from .options import COMMON, ValueReader, options_of, put, skip_link, with_defaults
from .terms import NUMERIC, TermReader
from .tokens import Cursor, name_key, normalised
from .traits import standard
from .words import english, fold, near_miss, suggestion

VIEWS = ("bars", "curve", "heat")
_DICE_WORDS = ("dice", "die")


@dataclass
class Scope:
    """The characters that a phrase can name, and the rule options in force."""

    characters: dict[str, Character] = field(default_factory=dict)
    options: Mapping[str, str] = field(default_factory=dict)
    longest: int = 0

    def add(self, characters: Iterable[Character]) -> Scope:
        listed = list(characters)
        names = [(each.member.group, each) for each in reversed(listed)] + [(each.name, each) for each in listed]
        for name, character in names:
            self.characters[name_key(name)] = character
            self.longest = max(self.longest, len(Cursor(name).tokens))
        return self


def all_rules(game: Game | None = None) -> tuple[type[Rule], ...]:
    """Every game's effects come after the rules, and this game's last."""
    games = (*GAMES.values(), game or default_game())
    return (*RULES.values(), *(rule for each in games for rule in each.effects))


def built_in() -> list[type[Rule]]:
    package = __name__.partition(".")[0]
    return [rule for rule in dict.fromkeys(all_rules()) if rule.__module__.startswith(f"{package}.")]


def heads(game: Game | None = None) -> dict[str, type[Rule]]:
    """The rules by each first word, for a character of this game."""
    rules: tuple[Any, ...] = all_rules(game)
    return _heads(rules)


@lru_cache(maxsize=8)
def _heads(rules: tuple[type[Rule], ...]) -> dict[str, type[Rule]]:
    return {fold(name): rule for rule in rules if rule.spoken for name in rule.names}


def read_phrases(text: str, scope: Scope | None = None) -> list[Phrase]:
    """Phrases split by `;`. A final `;` is ignored."""
    if not isinstance(text, str):
        raise WodmagicError(f'A phrase is text, such as "7 diff 3", not {type(text).__name__}.')
    if len(text) > limits.PHRASE:
        raise WodmagicError(
            f"A phrase has at most {limits.PHRASE:,} characters, and this has {len(text):,}. Shorten it."
        )
    parts = re.split("[;；]", text)
    if len(parts) > 1 and not parts[-1].strip():
        parts.pop()
    return [read_phrase(part, scope or Scope()) for part in parts]


def read_phrase(text: str, scope: Scope) -> Phrase:
    cut = normalised(text).find("#")
    body, label = (text, "") if cut < 0 else (text[:cut], text[cut + 1 :].strip())
    return PhraseReader(body.strip(), scope).phrase(label)


class PhraseReader:
    def __init__(self, text: str, scope: Scope) -> None:
        self.cursor, self.scope = Cursor(text), scope
        self.values = ValueReader(self.cursor)
        self.actors: list[Character | None] = []
        self.common: dict[str, Any] = {}
        self.shown: list[str] = []
        self.hints: list[str] = []

    def phrase(self, label: str) -> Phrase:
        cursor = self.cursor
        if cursor.done:
            raise WodmagicError("The phrase is empty. Try `7 diff 3` or `4d6kh3`.")
        if "$" in cursor.plain and (dollar := re.search(r"\$\{?[^\W\d]\w*", cursor.plain)):
            raise WodmagicError(
                f"`{dollar[0]}` is known only to the magics. In Python, build the phrase with an f-string."
            )
        while cursor.peek().key in ("seed", "times") and self._common(None):
            cursor.skip(",")
        actor, rule = self._head()
        draft = Draft(rule)
        self._side(draft, actor, None)
        end = cursor.at
        self._refuse_other_games_option(rule)
        words = trailing_label(cursor, rule)
        self._finish(draft, actor)
        for character in filter(None, self.actors):
            self._check_game(rule, character)
        caption = Caption(
            cursor.typed(0, end).rstrip(", "),
            " ".join(filter(None, (words, label))),
            tuple(self.shown),
            (*self.hints, *label_hints(words, rule)),
        )
        return Phrase(draft, caption, self.values.slots, tuple(self.actors), **self.common)

    def character(self) -> Character | None:
        return self.cursor.match(self.scope.characters, self.scope.longest, translate=False)

    def _head(self) -> tuple[Character | None, type[Rule]]:
        cursor = self.cursor
        named, length = cursor.look(self.scope.characters, self.scope.longest, translate=False)
        actor = self.character() if named and length >= cursor.look(heads())[1] else None
        if actor:
            cursor.skip(":", ",")
        rule, length = cursor.look(heads())
        if rule and not self._is_trait(rule, length, actor):
            first = cursor.at
            cursor.at += length
            cursor.skip(":", "=", ",")
            actor = actor or self.character()
            after, cursor.at = cursor.at, first
            rule = cursor.look(heads(actor.member.game if actor else None))[0] or rule
            cursor.at = after
            return actor, rule
        word = cursor.peek()
        known = (
            word.key in standard() or english(word.key) != word.key or (actor and word.key in actor.member.ratings())
        )
        if word.kind == "word" and not known:
            rules = [name for name, rule in heads().items() if actor or not issubclass(rule, Effect)]
            for length in (1, 2) if cursor.peek(1).kind != "end" else (1,):
                if meant := near_miss(cursor.run(length), rules):
                    raise cursor.error(
                        f"`{cursor.run(length)}` is not a rule. Did you mean `{meant}`?", None, cursor.at + length
                    )
            if english(word.key) == "fight":
                raise cursor.error("A fight is a step of an `%%encounter` cell, which holds its cast.")
            if not actor and cursor.peek(1).kind in ("word", "end"):
                names = [each.name for each in self.scope.characters.values()]
                if cursor.peek(2).kind not in NUMERIC and (mend := suggestion(word.key, names + rules)):
                    raise cursor.error(
                        f"`{cursor.typed(cursor.at, cursor.at + 1)}` is not a rule or a character.{mend}"
                    )
        return actor, self._shape()

    def _is_trait(self, rule: type[Rule], length: int, actor: Character | None) -> bool:
        """Whether a rule's name starts a pool here, as in `Heal 3 + Wits 2` or `Mara heal diff 2`."""
        cursor = self.cursor
        if actor:
            return cursor.run(length) in actor.member.ratings() and cursor.peek(length).kind not in NUMERIC
        summed = cursor.peek(length + 1).key == "+" and cursor.peek(length + 2).kind == "word"
        return summed and issubclass(rule, Effect) and not cursor.touches(length + 3)

    def _shape(self) -> type[Rule]:
        grammars = sorted(GRAMMARS.values(), key=lambda grammar: grammar.last_resort)
        return next(rule for grammar in grammars if (rule := grammar.shape(self)))

    def _side(self, draft: Draft, actor: Character | None, parent: Draft | None) -> None:
        """Take one side's terms and options. The defender's side also takes the contest's own."""
        cursor, member, grammar = self.cursor, actor.member if actor else None, grammar_of(draft.rule)
        self.actors.append(actor)
        options = options_of(draft.rule)
        known = {**COMMON, **(options_of(parent.rule) if parent else {}), **options}
        fields = fields_of(draft.rule).values()
        leading = next((spec for spec in fields if spec.kind == "terms" or spec.positional), None)
        terms = None
        if leading and leading.kind == "terms":
            stops = {**known, **dict.fromkeys(grammar.stops, COMMON["show"])}
            terms = TermReader(cursor, leading, stops, member, self.values.number)
            if terms.starts():
                terms.read()
            grammar.after_terms(self, draft, terms)
        elif leading and (self.values.at_number() or (leading.kind == "formula" and not cursor.done)):
            formula = leading.kind == "formula"
            value = read_formula(cursor, self.values.slot) if formula else self.values.value(leading, None, cursor.at)
            draft.values[leading.name] = value
        while cursor.skip(",") or not cursor.done:
            first = cursor.at
            if terms and (terms.signed() or (cursor.peek().kind in NUMERIC and not terms.terms)):
                terms.read()
                continue
            cursor.skip("-")
            skip_link(cursor, known)
            if grammar.ends_here(self):
                cursor.at = first
                break
            spec = cursor.match(options) or (cursor.match(options_of(parent.rule)) if parent else None)
            if spec is None:
                if self._common(draft.rule if parent is None else parent.rule) or cursor.words(*draft.rule.filler):
                    continue
                cursor.at = first
                break
            if spec.kind == "number" and cursor.tokens[first].key == "vs" and cursor.look(options)[0] is spec:
                cursor.match(options)  # `vs dc 15` names the option twice
            owner = draft if spec.name in fields_of(draft.rule) or parent is None else parent
            if spec.kind == "side":
                if parent:
                    raise cursor.error("A contest has two sides. Keep one `vs`.", first)
                self._defender(draft, spec)
            else:
                put(cursor, owner.values, spec, self.values.value(spec, member.sheet if member else None, first), first)
        if terms and terms.terms:
            draft.values[terms.spec.name] = tuple(terms.terms)
            self._hint_at_range(terms)
        grammar_of((parent or draft).rule).after_side(self)

    def _defender(self, draft: Draft, spec: Field) -> None:
        side = draft.values[spec.name] = Draft(spec.side)
        self.values.prefix = "vs "
        self.cursor.skip(".", ":")
        defender = self.character()
        if defender and defender is self.actors[0]:
            raise self.cursor.error(f"{defender.name} is on both sides. Name another defender.", self.cursor.at - 1)
        self._side(side, defender, draft)
        self._finish(side, defender or self.actors[0], "The defender", draft.rule.example)

    def _hint_at_range(self, terms: TermReader) -> None:
        if len(terms.terms) == 2 and not any(term.name or isinstance(term.value, Slot) for term in terms.terms):
            low, high = terms.terms
            if high.sign < 0 < low.sign and total(terms.terms) < 0 and terms.spec.required:
                self.hints.append(
                    f"`{low.value}-{high.value}` subtracts. For a range write `{low.value}..{high.value}`."
                )

    def _common(self, rule: type[Rule] | None) -> bool:
        """Take an option that every phrase has."""
        cursor, first = self.cursor, self.cursor.at
        word = cursor.words(*COMMON, *_DICE_WORDS)
        if word == "show" and rule:
            names = (*VIEWS, *rule.measures, *rule.counted, *rule.outcomes)
            shown = cursor.match({fold(name): name for name in names})
            if not shown and (cursor.peek().kind in NUMERIC or near_miss(cursor.peek().key, map(fold, names))):
                raise cursor.error(f"`show` is followed by {either(map(fold, names))}.", first, cursor.at + 1)
            self.shown += [shown] if shown else []
            cursor.at = cursor.at if shown else first
            return bool(shown)
        if word in _DICE_WORDS:
            cursor.skip("=", ":", "[")
            faces: list[int] = []
            signs = ("+", "-") if rule and grammar_of(rule).signed_faces else ()
            while cursor.peek(cursor.peek().key in signs).kind == "number":
                faces.append(self.values.signed_number("dice"))
                cursor.skip(",", "]")
            if faces:
                put(cursor, self.common, COMMON["dice"], tuple(faces), first)
        elif word:
            value = ValueReader(cursor, ranges=False).value(COMMON[word], None, first)
            put(cursor, self.common, COMMON[word], value, first)
        return bool(word)

    def _refuse_other_games_option(self, rule: type[Rule]) -> None:
        """`takes` has other options in other games, and they must not pass for a label."""
        for other in all_rules():
            if other.names == rule.names and other is not rule and (spec := self.cursor.look(options_of(other))[0]):
                raise self.cursor.error(f"`{spec.keyword}` means nothing in this character's game. Leave it out.")

    def _finish(self, draft: Draft, actor: Character | None, who: str = "", example: str = "") -> None:
        with_defaults(draft.rule, draft.values, {**self.scope.options, **(actor.cast.options if actor else {})})
        for spec in fields_of(draft.rule).values():
            if spec.required and spec.name not in draft.values:
                what = f"`{spec.keyword}`" if spec.kind in ("number", "side") else spec.help
                example = example or draft.rule.example
                raise self.cursor.error(f"{who or 'This'} needs {what}, as in `{example}`.", len(self.cursor.tokens))

    def _check_game(self, rule: type[Rule], character: Character) -> None:
        game = character.member.game
        if rule.game not in ("", game.name):
            others = [
                each.names[0] for each in (*RULES.values(), *game.effects) if each.game == game.name and each.spoken
            ]
            raise WodmagicError(
                f"{character.name} is a {game.title} character, and this is a {GAMES[rule.game].title} roll. "
                f"Use {either(others)}, or set `game {rule.game}` in the encounter."
            )
