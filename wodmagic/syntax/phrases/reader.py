"""Reading one phrase just as it stands: its head, its side or sides, and its label."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import Any

from wodmagic.core.characters.game import GAMES
from wodmagic.core.errors import Unused, WodmagicError, either, pointing
from wodmagic.core.results.odds import STATISTICS, Caption
from wodmagic.core.rules.effects import Effect
from wodmagic.core.rules.fields import Field, fields_of, terms_field
from wodmagic.core.rules.rule import RULES, Rule
from wodmagic.core.telling.telling import outcome_words
from wodmagic.scenes.cast import Character

from ..hints.guesses import refuse_unknown_terms
from ..hints.labels import left_over, take_plain_words
from ..tokens import Cursor
from ..traits import own_name, standard
from ..words import closest, fold
from .bare import is_bare
from .draft import Draft, Phrase
from .grammar import grammar_of
from .head import read_head, refuse_part_of_a_name
from .options import COMMON, ValueReader, options_of, put, with_defaults
from .scope import Scope, heads
from .side import SideReader
from .terms import NUMERIC

VIEWS = ("bars", "curve", "heat")
AIM = re.compile(
    r"(?i),? *(?P<aim>\baim(?: +(?:at|for))?[ :=]*"
    r"(?:(?P<percent>-?\d{1,9}(?:[.,]\d{1,9})?) *(?:%|per ?cent\b)"
    r"|(?P<share>[01]?\.\d{1,9}|\d{1,9}/\d{1,9})(?![\w.%])))"
)
_DICE_WORDS = ("dice", "die")


class PhraseReader:
    """Reads a line once, from left to right. The hooks of each game's Grammar are handed this."""

    def __init__(self, text: str, scope: Scope) -> None:
        self.cursor, self.scope = Cursor(text), scope
        self.values = ValueReader(self.cursor)
        self.actors: list[Character | None] = []
        self.common: dict[str, Any] = {}
        self.shown: list[str] = []
        self.hints: list[str] = []
        self.unused: list[Unused] = []  # what its characters' sheets hold, and it does not count
        self.named_game = False
        self.outcomes: tuple[str, ...] = ()  # that `show` may name besides the rule's own
        self.actor: Character | None = None  # if the phrase starts with one
        self.rule: type[Rule] = Rule  # once its head is read
        self.opening: object = None  # what a grammar's `prefix` took, for its later hooks

    def phrase(self, label: str) -> Phrase:
        """`label` is what stood after `#`."""
        cursor = self.cursor
        self._refuse_unreadable()
        while cursor.peek().key in ("seed", "times") and not self._at_a_name() and self.common_option(None):
            cursor.skip(",")
        actor, rule = read_head(self)
        self.rule, draft = rule, Draft(rule)
        self._side(draft, actor, None)
        end = cursor.at
        refuse_unknown_terms(self, draft)
        words = self._trailing_label(draft)
        grammar_of(rule).after_phrase(self, draft)
        self._finish(draft, actor)
        for character in filter(None, self.actors):
            self._check_game(rule, character)
        caption = Caption(
            cursor.typed(0, end).rstrip(", "),
            " ".join(filter(None, (words, label))),
            tuple(self.shown),
            tuple(self.hints),
            tuple(self.unused),
            tuple(each.name if each else "" for each in self.actors),
        )
        return Phrase(draft, caption, self.values.slots, tuple(self.actors), **self.common)

    def _refuse_unreadable(self) -> None:
        if self.cursor.done:
            raise WodmagicError("The phrase is empty. Try `7 diff 3` or `4d6kh3`.")
        if dollar := re.search(r"\$\{?[^\W\d]\w*", self.cursor.plain):
            raise WodmagicError(
                f"`{dollar[0]}` is known only to the magics. In Python, build the phrase with an f-string."
            )
        if aim := AIM.search(self.cursor.plain):
            cause = "`aim` asks where a range reaches a chance, so it belongs in `%odds`, `%explore` and `table(...)`."
            raise pointing(cause, self.cursor.text, *aim.span("aim"), advice="Leave it out here.")

    # Names

    def character(self) -> Character | None:
        """Take a character's name."""
        character, length = self.scope.look(self.cursor)
        self.cursor.advance(length)
        return character

    def _at_a_name(self) -> bool:
        """Whether a character's name or a rule's stands next."""
        return self.scope.look(self.cursor)[0] is not None or self.cursor.look(heads())[0] is not None

    def game_name(self, *names: str) -> bool:
        """Take one of these names if a pool follows it: `w20` alone is a die, and `v5 diff 3` a pool of five."""
        taken = self.cursor.attempt(lambda: self._game_before_a_pool(names))
        if taken:
            self.named_game = True
        return taken

    def said_its_game(self) -> bool:
        """Whether the user began it with a game's name or a rule's."""
        return not self.scope.assumed and (self.named_game or not is_bare(self.cursor.text, self.scope))

    def kind_of_roll(self) -> str:
        """Words for what it is being read as."""
        return f"a {GAMES[self.rule.game].title} pool" if self.rule.game else "a pool"

    def _game_before_a_pool(self, names: tuple[str, ...]) -> bool:
        cursor = self.cursor
        may_be_dice = cursor.peek().key == "w"
        if not cursor.match(dict.fromkeys(names, True), translate=False):
            return False
        if not cursor.skip(":", ",") and cursor.touches():
            return False
        token, after = cursor.peek(), cursor.peek(1)
        if token.kind in NUMERIC or self.scope.look(cursor)[0]:
            return True
        if token.key in ("+", "-") and not may_be_dice:
            return after.kind in NUMERIC
        if token.kind != "word":
            return False
        if own_name(token.key, standard()) in standard() and after.kind in NUMERIC:
            return True
        return not may_be_dice and after.key != "" and token.key not in ("diff", "dc")

    # Sides

    def _side(self, draft: Draft, actor: Character | None, parent: Draft | None) -> None:
        self.actors.append(actor)
        SideReader(self, draft, actor, parent).read()

    def defender(self, draft: Draft, spec: Field) -> None:
        side = draft.values[spec.name] = Draft(spec.side)
        self.values.prefix = "vs "
        self.cursor.skip(".", ":")
        defender = self.character()
        if not defender:
            refuse_part_of_a_name(self.cursor, self.scope)
        if defender and defender is self.actors[0]:
            raise self.cursor.error(f"{defender.name} is on both sides. Name another defender.", self.cursor.at - 1)
        if self.cursor.peek().kind == "word" and not (defender or self.actors[0] or self._has_a_number()):
            advice = "Give the opponent's pool, as in `7 vs 5`, or add the character to the cast."
            raise self.cursor.error("There is no such opponent.", None, len(self.cursor.tokens) - 1, advice=advice)
        self._side(side, defender, draft)
        refuse_unknown_terms(self, side)
        self._finish(side, defender or self.actors[0], "The defender", draft.rule.example)

    def _has_a_number(self) -> bool:
        return any(token.kind in NUMERIC for token in self.cursor.tokens[self.cursor.at :])

    def _finish(self, draft: Draft, actor: Character | None, who: str = "This", example: str = "") -> None:
        """Fill in the rule options that are in force, and refuse a side that still lacks something."""
        options = dict(self.scope.options)
        if actor:
            options.update(actor.cast.options)
        with_defaults(draft.rule, draft.values, options)
        for spec in fields_of(draft.rule).values():
            if spec.required and spec.name not in draft.values:
                what = f"`{spec.keyword}`" if spec.kind in ("number", "side") else spec.help
                example = example or draft.rule.example
                raise self.cursor.error(f"{who} needs {what}, as in `{example}`.", len(self.cursor.tokens))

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

    # Options

    def option_after_number(self, options: Mapping[str, Field]) -> Field | None:
        """The option of `2 diff`, whose number comes first. Nothing is taken."""
        cursor = self.cursor
        if cursor.peek().kind not in NUMERIC:
            return None
        with cursor.lookahead(1):
            spec = cursor.match(options)
            if spec and spec.kind == "number" and not self._has_own_value(spec, options):
                return spec
        return None

    def _has_own_value(self, spec: Field, options: Mapping[str, Field]) -> bool:
        """Whether the option just read needs no number from before it. In `4 within 3 diff`, the 3 is not its own."""
        cursor = self.cursor
        if spec.bare or cursor.look(spec.names)[0]:
            return True
        if cursor.peek().kind not in NUMERIC and cursor.peek().key not in (":", "="):
            return False
        return cursor.peek(1).kind != "word" or not self.option_after_number(options)

    def common_option(self, rule: type[Rule] | None, options: Mapping[str, Field] = {}) -> bool:
        """Take an option that every phrase has."""
        return self.cursor.attempt(lambda: self._common_option(rule, options))

    def _common_option(self, rule: type[Rule] | None, options: Mapping[str, Field]) -> bool:
        cursor, first = self.cursor, self.cursor.at
        word = cursor.words(*COMMON, *_DICE_WORDS)
        if word is None:
            return False
        if word == "show" and rule:
            return self._show(rule, first)
        if word in _DICE_WORDS:
            if faces := self._faces(rule, options):
                put(cursor, self.common, COMMON["dice"], faces, first)
        else:
            value = ValueReader(cursor, ranges=False).value(COMMON[word], None, first)
            put(cursor, self.common, COMMON[word], value, first)
        return True

    def _show(self, rule: type[Rule], first: int) -> bool:
        """Take what follows `show`."""
        cursor = self.cursor
        names = (*VIEWS, *STATISTICS, *rule.measures, *rule.counted, *outcome_words(rule), *self.outcomes)
        shown = cursor.match({fold(name): name for name in names})
        if not shown:
            known = list(dict.fromkeys(map(fold, names)))
            begun = [name for name in known if cursor.peek().kind == "word" and name.startswith(cursor.peek().key)]
            if meant := next(iter(begun), "") or closest(cursor.peek().key, known):
                line = f"{cursor.typed(0)} {meant} {cursor.text[cursor.peek().end :]}"
                raise cursor.error("That is nothing to show.", meant=meant).offering(line.strip())
            raise cursor.error(f"`show` is followed by {either(known)}.", first, cursor.at + 1)
        self.shown.append(shown)
        return True

    def _faces(self, rule: type[Rule] | None, options: Mapping[str, Field]) -> tuple[int, ...]:
        """Take the numbers that follow `dice`. There are none in `7 dice` or in `7 dice 2 diff`."""
        cursor = self.cursor
        cursor.skip("=", ":", "[")
        if self.option_after_number(options) or self._at_one_number_after_a_pool():
            return ()
        if cursor.peek(1).key == "-" and cursor.touches(1) and cursor.touches(2):
            raise cursor.error("`dice` is followed by the faces that were thrown, as in `dice 10 3 6`.", cursor.at - 1)
        signs = ("+", "-") if rule and grammar_of(rule).signed_faces else ()
        faces = []
        while cursor.peek(cursor.past(signs)).kind == "number":
            faces.append(self.values.signed_number("dice"))
            cursor.skip(",", "]")
        return tuple(faces)

    def _at_one_number_after_a_pool(self) -> bool:
        """In `7 dice 3`, the 3 cannot be the faces of seven dice."""
        cursor = self.cursor
        numbers = re.findall(r"\b\d+", cursor.plain[: cursor.peek().start])
        spec = terms_field(self.rule)
        is_a_pool = bool(spec and spec.required)
        follows_it = len(numbers) == 1 and cursor.peek(-2).kind == "number" and int(numbers[0]) > 1
        return is_a_pool and follows_it and cursor.peek(cursor.past((",",), 1)).kind != "number"

    # What is left over

    def plain_words(self, draft: Draft) -> bool:
        """Take words that change nothing.

        After an effect, even a kind of damage would. So would any word in a character's roll that has no terms.
        """
        spec = terms_field(draft.rule)
        if issubclass(draft.rule, Effect) or (self.actors[-1] and spec and spec.name not in draft.values):
            return False
        return take_plain_words(self.cursor, self.scope, options_of(draft.rule), self._traits_left_out(draft))

    def _traits_left_out(self, draft: Draft) -> list[str]:
        """Those of its character's traits that were surely meant to count, since no number is typed in their place."""
        actor, spec = self.actors[-1], terms_field(draft.rule)
        if not (actor and spec):
            return []
        terms = draft.values.get(spec.name, ())
        if terms and not any(term.name for term in terms):
            return []
        return [name for name in actor.member.ratings() if name not in [term.key for term in terms]]

    def _trailing_label(self, draft: Draft) -> str:
        """Take the rest of the line, and refuse it unless it changes nothing."""
        cursor, first = self.cursor, self.cursor.at
        if cursor.done:
            return ""
        self._refuse_count_of_rolls()
        if cursor.attempt(lambda: self.plain_words(draft) and cursor.done):
            return cursor.typed(first)
        self._refuse_late_trait(draft)
        self.plain_words(draft)
        raise left_over(cursor, draft.rule)

    def _refuse_late_trait(self, draft: Draft) -> None:
        cursor = self.cursor
        trait, length = cursor.look({name: name for name in self._traits_left_out(draft)})
        if trait and cursor.peek(length).kind not in NUMERIC:
            cause = f"To count {trait.title()}, it needs a `+` before it."
            line = f"{cursor.typed(0)} + {cursor.text[cursor.peek().start :]}"
            raise cursor.error(cause, None, cursor.at + length).offering(line)

    def _refuse_count_of_rolls(self) -> None:
        """A number before the name of a rule is no pool."""
        cursor = self.cursor
        if cursor.at != 1 or cursor.tokens[0].kind != "number":
            return
        rule = cursor.look(heads())[0] or heads().get(cursor.peek().key.removesuffix("s"))
        if rule is None or rule not in RULES.values():
            return
        number, name = cursor.tokens[0].key, rule.names[0]
        required = any(spec.required or spec.needed for spec in fields_of(rule).values())
        mend = f"`{rule.example}`, and `times {number}` to repeat it" if required else f"`{name} times {number}`"
        raise cursor.error(f"`{name}` is a rule, and comes first. Write {mend}.", 0, 2)
