"""A phrase: who rolls, by which rule, with which options."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

from ..core import limits
from ..core.errors import WodmagicError, either
from ..core.fields import Field, fields_of, total
from ..core.odds import Caption
from ..core.rule import RULES, Rule
from ..encounter import effects
from ..encounter.cast import Character
from ..encounter.sheet import GAME_NAMES
from ..games.notation import Notation
from ..games.wod5 import Contest, Test
from .draft import Draft, Phrase, Slot
from .labels import label_hints, trailing_label
from .notation import only_d10s, read_formula, starts_with_dice
from .options import COMMON, ValueReader, options_of, put, skip_link, with_defaults
from .terms import NUMERIC, TermReader
from .tokens import Cursor, name_key, normalised
from .traits import STANDARD
from .words import english, fold, near_miss, suggestion

UNSPOKEN = (Test, Contest, Notation)  # known by their shape, not by a first word
BUILT_IN = frozenset(RULES.values())  # importing `games` and `effects` has registered them
VIEWS = ("bars", "curve", "heat")
_POOL_OPTIONS = {"difficulty", "hunger", "rage", "desperation", "willpower", "specialty"}
_DICE_WORDS = ("dice", "die")


@dataclass
class Scope:
    """The characters that a phrase can name, and the rule options in force."""

    characters: dict[str, Character] = field(default_factory=dict)
    options: Mapping[str, str] = field(default_factory=dict)
    longest: int = 0

    def add(self, characters: Iterable[Character]) -> Scope:
        listed = list(characters)
        names = [(each._sheet.group, each) for each in reversed(listed)] + [(each.name, each) for each in listed]
        for name, character in names:
            self.characters[name_key(name)] = character
            self.longest = max(self.longest, len(Cursor(name).tokens))
        return self


def heads() -> dict[str, type[Rule]]:
    """The rules by each first word."""
    rules: tuple[Any, ...] = tuple(RULES.values())
    return _heads(rules)


@lru_cache(maxsize=1)
def _heads(rules: tuple[type[Rule], ...]) -> dict[str, type[Rule]]:
    return {fold(name): rule for rule in rules if rule not in UNSPOKEN for name in rule.names}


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
    return _Reader(body.strip(), scope).phrase(label)


class _Reader:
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
            raise WodmagicError("The phrase is empty. Try `7 diff 3`, `4d6kh3` or `deathsave`.")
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

    def _character(self) -> Character | None:
        return self.cursor.match(self.scope.characters, self.scope.longest, translate=False)

    def _head(self) -> tuple[Character | None, type[Rule]]:
        cursor = self.cursor
        named, length = cursor.look(self.scope.characters, self.scope.longest, translate=False)
        actor = self._character() if named and length >= cursor.look(heads())[1] else None
        if actor:
            cursor.skip(":", ",")
        rule, length = cursor.look(heads())
        if rule and not self._is_trait(rule, length, actor):
            cursor.at += length
            cursor.skip(":", "=", ",")
            return actor or self._character(), rule
        word = cursor.peek()
        known = word.key in STANDARD or english(word.key) != word.key or (actor and word.key in actor._sheet.entries)
        if word.kind == "word" and not known:
            rules = [name for name, rule in heads().items() if actor or not issubclass(rule, effects.Effect)]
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
            return cursor.run(length) in actor._sheet.traits() and cursor.peek(length).kind not in NUMERIC
        summed = cursor.peek(length + 1).key == "+" and cursor.peek(length + 2).kind == "word"
        return summed and issubclass(rule, effects.Effect) and not cursor.touches(length + 3)

    def _shape(self) -> type[Rule]:
        """Notation, a contest or a test, by what the rest of the line holds."""
        cursor, start = self.cursor, self.cursor.at
        dice, d10s = starts_with_dice(cursor), only_d10s(cursor)
        options, met = options_of(Contest) | options_of(Test), set()
        while not cursor.done:
            spec, length = cursor.look(options) if cursor.peek().kind == "word" else (None, 0)
            word = cursor.run(length)
            cursor.at += max(1, length)
            cursor.skip("=", ":")
            if spec and spec.name == "vs":
                opposed = cursor.look(options)[0] is not options["diff"] and not cursor.done
                if word != "against" or cursor.peek().kind != "word" or self._character():
                    met.add("vs" if opposed else "")
            elif spec and word != "dc" and (spec.kind != "number" or spec.names or self.values.at_number()):
                met.add(spec.name)
        cursor.at = start
        opposed_pools = "vs" in met and cursor.plain.lower().count("d10") > 1
        if dice and not (d10s and (opposed_pools or met & _POOL_OPTIONS)):
            return Notation
        return Contest if "vs" in met else Test

    def _side(self, draft: Draft, actor: Character | None, parent: Draft | None) -> None:
        """Take one side's terms and options. The defender's side also takes the contest's own."""
        cursor, sheet = self.cursor, actor and actor._sheet
        self.actors.append(actor)
        options = options_of(draft.rule)
        known = {**COMMON, **(options_of(parent.rule) if parent else {}), **options}
        fields = fields_of(draft.rule).values()
        leading = next((spec for spec in fields if spec.kind == "terms" or spec.positional), None)
        terms = None
        if leading and leading.kind == "terms":
            stops = {**known, **dict.fromkeys(("vs", "against"), COMMON["show"])} if draft.rule is Test else known
            terms = TermReader(cursor, leading, stops, sheet or None, self.values.number)
            if terms.starts():
                terms.read()
            if draft.rule is Test:
                self._bot_order(draft, terms)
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
            if draft.rule is Test and cursor.words("vs", "versus", "against") and not cursor.look(options)[0]:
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
                put(cursor, owner.values, spec, self.values.value(spec, sheet or None, first), first)
        if terms and terms.terms:
            draft.values[terms.spec.name] = tuple(terms.terms)
            self._hint_at_range(terms)
        if (parent or draft.rule is Contest) and (spec := cursor.look(options_of(Test))[0]) and spec.names:
            raise cursor.error(
                f"A contest takes no `{spec.keyword}`: the defender's successes are the difficulty. Keep one."
            )

    def _defender(self, draft: Draft, spec: Field) -> None:
        side = draft.values[spec.name] = Draft(spec.side)
        self.values.prefix = "vs "
        self.cursor.skip(".", ":")
        defender = self._character()
        if defender and defender is self.actors[0]:
            raise self.cursor.error(f"{defender.name} is on both sides. Name another defender.", self.cursor.at - 1)
        self._side(side, defender, draft)
        self._finish(side, defender or self.actors[0], "The defender")

    def _bot_order(self, draft: Draft, terms: TermReader) -> None:
        """`7 2 4` is pool, Hunger, difficulty."""
        cursor, first = self.cursor, self.cursor.at
        if not terms.terms or cursor.peek().kind not in NUMERIC:
            return
        if cursor.peek(1).kind not in NUMERIC:
            pool, number = cursor.typed(0), cursor.peek().key
            if cursor.touches(1):
                raise cursor.error(
                    "Dice cannot follow a pool. Join them with `+`, or split them with `;`.", first, first + 3
                )
            raise cursor.error(
                f"Is {number} Hunger or the difficulty? Write `{pool} hunger {number}` or `{pool} diff {number}`."
            )
        for name in "hunger", "difficulty":
            draft.values[name] = self.values.value(fields_of(Test)[name], None, cursor.at)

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
            signs = ("+", "-") if rule is Notation else ()
            while cursor.peek(cursor.peek().key in signs).kind == "number":
                faces.append(self.values.signed_number("dice"))
                cursor.skip(",", "]")
            if faces:
                put(cursor, self.common, COMMON["dice"], tuple(faces), first)
        elif word:
            value = ValueReader(cursor, ranges=False).value(COMMON[word], None, first)
            put(cursor, self.common, COMMON[word], value, first)
        return bool(word)

    def _finish(self, draft: Draft, actor: Character | None, who: str = "") -> None:
        with_defaults(draft.rule, draft.values, {**self.scope.options, **(actor._cast._options if actor else {})})
        for spec in fields_of(draft.rule).values():
            if spec.required and spec.name not in draft.values:
                what = f"`{spec.keyword}`" if spec.kind in ("number", "side") else spec.help
                example = draft.rule.example or Contest.example
                raise self.cursor.error(f"{who or 'This'} needs {what}, as in `{example}`.", len(self.cursor.tokens))

    def _check_game(self, rule: type[Rule], character: Character) -> None:
        game = character._sheet.game
        if rule.game not in ("", game):
            others = [name for name, each in RULES.items() if each.game == game and each not in UNSPOKEN]
            raise WodmagicError(
                f"{character.name} is a {GAME_NAMES[game]} character, and this is a {GAME_NAMES[rule.game]} roll. "
                f"Use {either(others)}, or set `game {rule.game}` in the encounter."
            )
