"""A phrase: who rolls, by which rule, with which options."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Any

from wodmagic.core import limits
from wodmagic.core.characters.game import GAMES, Game, default_game
from wodmagic.core.errors import Unused, WodmagicError, either, tries
from wodmagic.core.results.odds import STATISTICS, Caption
from wodmagic.core.rules.effects import Effect
from wodmagic.core.rules.fields import Field, fields_of
from wodmagic.core.rules.rule import RULES, Rule
from wodmagic.scenes.cast import Character

from ..dice.notation import starts_with_dice
from ..hints.guesses import guessed, refuse_stranger, rule_after_game
from ..hints.labels import refuse_unknown_effect, trailing_label, unused_label
from ..hints.respelling import may_be_respelt, respellings
from ..tokens import Cursor, name_key, normalised
from ..traits import own_name, standard
from ..words import closest, english, fold, near_miss
from .draft import Draft, Phrase
from .grammar import GRAMMARS, grammar_of
from .options import COMMON, ValueReader, options_of, put, with_defaults
from .side import SideReader
from .terms import NUMERIC

VIEWS = ("bars", "curve", "heat")
_DICE_WORDS = ("dice", "die")
_COMMAND = r"(?i:[/!](?:(?:gm|blind|self|public|secret|super)?roll|r|gr|gmr|br|broll|sr|pr|ssr) +)"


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
    return list(filter(_is_built_in, dict.fromkeys(all_rules())))


def _is_built_in(rule: type[Rule]) -> bool:
    return rule.__module__.partition(".")[0] == __name__.partition(".")[0]


def heads(game: Game | None = None) -> dict[str, type[Rule]]:
    """The rules by each first word, for a character of this game."""
    rules: tuple[Any, ...] = all_rules(game)
    return _heads(rules)


@lru_cache(maxsize=8)
def _heads(rules: tuple[type[Rule], ...]) -> dict[str, type[Rule]]:
    house_last = sorted(rules, key=lambda rule: not _is_built_in(rule))
    return {fold(name): rule for rule in house_last if rule.spoken for name in rule.names}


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
    phrases = []
    for at, part in enumerate(parts):
        try:
            phrases.append(read_phrase(part, scope or Scope()))
        except WodmagicError as error:
            lines = [[*parts[:at], fix.line, *parts[at + 1 :]] for fix in error.fixes]
            whole = [
                fix._replace(line="; ".join(map(str.strip, line))) for fix, line in zip(error.fixes, lines, strict=True)
            ]
            raise error.with_fixes(whole) from None
    return phrases


def read_phrase(text: str, scope: Scope) -> Phrase:
    """What cannot be read whole as it stands is respelt, if that can be done in only one way."""
    cut = normalised(text).find("#")
    body, label = (text, "") if cut < 0 else (text[:cut], text[cut + 1 :].strip())
    body, label = _from_a_chat(body.strip(), label)
    phrase, error = None, None
    try:
        phrase = _read(body, label, scope)
        if not (phrase.caption.unused or phrase.caption.guess or may_be_respelt(body)):
            return phrase
        _check(phrase)
    except WodmagicError as refusal:
        error = refusal
    if phrase and not (error or phrase.caption.unused or phrase.caption.guess):
        return phrase

    def read(line: str) -> Phrase:
        words, _, name = line.partition("#")
        return _check(_read(words.strip(), f"{name} {label}".strip(), scope))

    found = respellings(body, error, read, _known_words(scope))
    if found and found[0].sure:
        caption = found[0].phrase.caption
        hints = (*caption.hints, f"This was read as `{found[0].fix.line}`.")
        return replace(found[0].phrase, caption=caption._replace(phrase=body, hints=hints))
    labelled = [
        each.fix._replace(line=each.fix.line + f" {'# ' * ('#' not in each.fix.line)}{label}" * bool(label))
        for each in found
    ]
    if phrase is None:
        assert error
        raise error.with_fixes(labelled) from None
    if labelled and phrase.caption.unused:
        *others, last = phrase.caption.unused
        unused = (*others, replace(last, fixes=tuple(labelled)))
        return replace(phrase, caption=phrase.caption._replace(unused=unused))
    if labelled and not phrase.caption.hints:
        return replace(phrase, caption=phrase.caption._replace(hints=(tries(labelled),)))
    return phrase


def _from_a_chat(text: str, label: str) -> tuple[str, str]:
    """Without a chat's command and brackets. The braces after an inline roll hold its label."""
    if inline := re.fullmatch(r"(\[\[.*\]\])\{([^{}]*)\}", text):
        text, label = inline[1], f"{inline[2]} {label}".strip()
    text = re.sub(f"^{_COMMAND}", "", text)
    text = re.sub(
        rf"\[\[ *(?:{_COMMAND})?((?:[^\[\]]|\[[^\[\]]*\])*)\]\]",
        lambda found: found[1] if found[0] == text else f"({found[1]})",
        text,
    )
    return text.strip(), label


def _check(phrase: Phrase) -> Phrase:
    """Its characters' states are left out of this: they may be others when it is rolled."""
    if not any(phrase.actors):
        phrase.rules([[slot.values[-1] for slot in phrase.slots]])
    return phrase


def _known_words(scope: Scope) -> list[str]:
    specs = [spec for rule in all_rules() for spec in fields_of(rule).values()]
    options = [word for spec in specs for word in (spec.keyword, *spec.aliases, *spec.choices, *spec.names)]
    return list(dict.fromkeys([*heads(), *options, *COMMON, *scope.characters, *standard().names()]))


def _read(body: str, label: str, scope: Scope) -> Phrase:
    for grammar in GRAMMARS.values():
        phrase: Phrase | None = grammar.around(body, label, scope)
        if phrase:
            return phrase
    return PhraseReader(body, scope).phrase(label)


class PhraseReader:
    def __init__(self, text: str, scope: Scope) -> None:
        self.cursor, self.scope = Cursor(text), scope
        self.values = ValueReader(self.cursor)
        self.actors: list[Character | None] = []
        self.common: dict[str, Any] = {}
        self.shown: list[str] = []
        self.hints: list[str] = []
        self.unused: list[Unused] = []
        self.named_game = False
        self.guess = ""  # how it is read, where something else was probably meant
        self.outcomes: tuple[str, ...] = ()  # that `show` may name besides the rule's own
        self.actor: Character | None = None  # if the phrase starts with one
        self.opening: object = None  # what a grammar's `prefix` took, for its later hooks

    def phrase(self, label: str) -> Phrase:
        cursor = self.cursor
        if cursor.done:
            raise WodmagicError("The phrase is empty. Try `7 diff 3` or `4d6kh3`.")
        if "$" in cursor.plain and (dollar := re.search(r"\$\{?[^\W\d]\w*", cursor.plain)):
            raise WodmagicError(
                f"`{dollar[0]}` is known only to the magics. In Python, build the phrase with an f-string."
            )
        while cursor.peek().key in ("seed", "times") and self.common_option(None):
            cursor.skip(",")
        actor, rule = self._head()
        draft = Draft(rule)
        self._side(draft, actor, None)
        end = cursor.at
        guess = self.guess if actor or self.guess else guessed(Cursor(cursor.text), draft, self.named_game)
        self._refuse_other_games_option(rule)
        if issubclass(rule, Effect) and actor:
            refuse_unknown_effect(cursor, rule)
        self._refuse_count_of_rolls(draft)
        words = trailing_label(cursor, rule)
        if end == 1 and cursor.tokens[0].kind == "number" and starts_with_dice(Cursor(label)):
            self.hints.append(
                f"After `#` comes a label. To repeat a roll, write `{label} times {cursor.tokens[0].key}`."
            )
        if actor and hasattr(rule, "sheet"):
            draft.values["sheet"] = actor.member.sheet
        self._finish(draft, actor)
        for character in filter(None, self.actors):
            self._check_game(rule, character)
        caption = Caption(
            cursor.typed(0, end).rstrip(", "),
            " ".join(filter(None, (words, label))),
            tuple(self.shown),
            tuple(self.hints),
            (*self.unused, *unused_label(words, rule)),
            tuple(each.name if each else "" for each in self.actors),
            guess,
        )
        return Phrase(draft, caption, self.values.slots, tuple(self.actors), **self.common)

    def character(self) -> Character | None:
        return self.cursor.match(self.scope.characters, self.scope.longest, translate=False)

    def game_name(self, *names: str) -> bool:
        """Take one of these names if a pool follows it: `w20` alone is a die, and `v5 diff 3` a pool of five."""
        cursor, first = self.cursor, self.cursor.at
        if cursor.match(dict.fromkeys(names, True), translate=False) and (
            cursor.skip(":", ",") or not cursor.touches()
        ):
            token = cursor.peek()
            trait = (
                token.kind == "word"
                and own_name(token.key, standard()) in standard()
                and cursor.peek(1).kind in NUMERIC
            )
            named = cursor.look(self.scope.characters, self.scope.longest, translate=False)[0]
            unlike_dice = cursor.tokens[first].key != "w" and token.kind == "word" and cursor.peek(1).key != ""
            if token.kind in NUMERIC or trait or named or (unlike_dice and cursor.peek().key not in ("diff", "dc")):
                self.named_game = True
                return True
        cursor.at = first
        return False

    def option_after_number(self, options: Mapping[str, Field]) -> Field | None:
        """The option of `2 diff`, whose number comes first."""
        cursor = self.cursor
        if cursor.peek().kind not in NUMERIC:
            return None
        cursor.at += 1
        spec, length = cursor.look(options)
        valued = cursor.peek(length).kind in NUMERIC or cursor.peek(length).key in (":", "=")
        if valued and cursor.peek(length + 1).kind == "word":  # as in `4 within 3 diff`
            cursor.at += length
            valued = not self.option_after_number(options)
            cursor.at -= length
        cursor.at += length
        valued = valued or bool(spec and (spec.bare or cursor.look(spec.names)[0]))
        cursor.at -= length + 1
        return spec if spec and spec.kind == "number" and not valued else None

    def _refuse_count_of_rolls(self, draft: Draft) -> None:
        """A number before the name of a rule is no pool."""
        cursor = self.cursor
        rule = cursor.look(heads())[0] or heads().get(cursor.peek().key.removesuffix("s"))
        if rule and cursor.at == 1 and cursor.tokens[0].kind == "number" and rule in RULES.values():
            number, name = cursor.tokens[0].key, rule.names[0]
            required = any(spec.required or spec.needed for spec in fields_of(rule).values())
            mend = f"`{rule.example}`, and `times {number}` to repeat it" if required else f"`{name} times {number}`"
            raise cursor.error(f"`{name}` is a rule, and comes first. Write {mend}.", 0, 2)

    def _head(self) -> tuple[Character | None, type[Rule]]:
        cursor = self.cursor
        named, length = cursor.look(self.scope.characters, self.scope.longest, translate=False)
        actor = self.character() if named and length >= cursor.look(heads())[1] else None
        if actor:
            cursor.skip(":", ",")
        self.actor = actor
        rule_after_game(cursor, heads())
        for grammar in GRAMMARS.values():
            if rule := grammar.prefix(self):
                return actor or self.character(), rule
        actor = actor or (self.character() if self.named_game else None)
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
        if not actor:
            refuse_stranger(cursor, heads())
        word = cursor.peek()
        known = (
            word.key in standard() or english(word.key) != word.key or (actor and word.key in actor.member.ratings())
        )
        traits = (*standard().names(), *actor.member.ratings()) if actor else ()
        if (
            word.kind == "word"
            and not (known or starts_with_dice(cursor))
            and not any(trait.startswith(word.key) for trait in traits)
        ):
            rules = [name for name, rule in heads().items() if actor or rule in RULES.values()]
            for length in (1, 2) if cursor.peek(1).kind != "end" else (1,):
                if meant := near_miss(cursor.run(length), rules):
                    raise cursor.error(f"`{cursor.run(length)}` is not a rule.", None, cursor.at + length, meant=meant)
            if english(word.key) == "fight":
                raise cursor.error("A fight is a step of an `%%encounter` cell, which holds its cast.")
            if not actor and cursor.peek(1).kind in ("word", "end"):
                names = [each.name for each in self.scope.characters.values()]
                if cursor.peek(2).kind not in NUMERIC and (meant := closest(word.key, names + rules)):
                    raise cursor.error(
                        f"`{cursor.typed(cursor.at, cursor.at + 1)}` is not a rule or a character.", meant=meant
                    )
        return actor, self._shape()

    def _is_trait(self, rule: type[Rule], length: int, actor: Character | None) -> bool:
        """Whether a rule's name starts a pool here, as in `Heal 3 + Wits 2` or `Mara heal diff 2`."""
        cursor = self.cursor
        if actor:
            return cursor.run(length) in actor.member.ratings() and cursor.peek(length).kind not in NUMERIC
        summed = cursor.peek(length + 1).key == "+" and cursor.peek(length + 2).kind == "word"
        return summed and rule not in RULES.values() and not cursor.touches(length + 3)

    def _shape(self) -> type[Rule]:
        grammars = sorted(GRAMMARS.values(), key=lambda grammar: grammar.last_resort)
        return next(rule for grammar in grammars if (rule := grammar.shape(self)))

    def _side(self, draft: Draft, actor: Character | None, parent: Draft | None) -> None:
        self.actors.append(actor)
        SideReader(self, draft, actor, parent).read()

    def defender(self, draft: Draft, spec: Field) -> None:
        side = draft.values[spec.name] = Draft(spec.side)
        self.values.prefix = "vs "
        self.cursor.skip(".", ":")
        defender = self.character()
        if defender and defender is self.actors[0]:
            raise self.cursor.error(f"{defender.name} is on both sides. Name another defender.", self.cursor.at - 1)
        self._side(side, defender, draft)
        self._finish(side, defender or self.actors[0], "The defender", draft.rule.example)

    def common_option(self, rule: type[Rule] | None, options: Mapping[str, Field] = {}) -> bool:
        """Take an option that every phrase has."""
        cursor, first = self.cursor, self.cursor.at
        word = cursor.words(*COMMON, *_DICE_WORDS)
        if word == "show" and rule:
            names = (*VIEWS, *STATISTICS, *rule.measures, *rule.counted, *rule.outcomes, *self.outcomes)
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
                if not faces and self.option_after_number(options):
                    break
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
