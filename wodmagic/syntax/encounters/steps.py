"""The steps of an encounter: `[if LABEL wins:] [LABEL:] PHRASE`, fights and rests."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from functools import cache
from typing import Any

from wodmagic.core import limits
from wodmagic.core.characters.game import GAMES, Game
from wodmagic.core.errors import Unused, WodmagicError, either
from wodmagic.core.rules.effects import Effect
from wodmagic.core.rules.fields import Field
from wodmagic.fights.fight import FightRule
from wodmagic.scenes.cast import Cast, unlisted
from wodmagic.scenes.scene import SKIPPED, Gate, SceneStep

from ..phrases.options import COMMON, ValueReader, options_of, put, with_defaults
from ..phrases.phrase import Scope, built_in, read_phrase
from ..phrases.terms import NUMERIC
from ..tokens import Cursor, name_key
from ..words import fold, suggestion
from .sides import SIDES

_WHOLE_SIDES = SIDES | {f"the {word}": side for word, side in SIDES.items()}
_VERDICTS = {
    **dict.fromkeys(("wins", "succeeds", "passes", "win"), "wins"),
    **dict.fromkeys(("fails", "loses", "fail"), "fails"),
}
# Read as labels, these would let their steps run every time.
_OTHER_CONDITIONS = re.compile(
    r"(else|otherwise|иначе|si no|sino)$"
    rf"|(else if|elif|unless|when|while|until|on) (.* )?(success|failure|{'|'.join(_VERDICTS)})$"
)


@cache
def _valued_options() -> dict[str, list[Field]]:
    options: dict[str, list[Field]] = {word: [spec] for word, spec in COMMON.items()}
    for rule in (*built_in(), FightRule):
        for word, spec in options_of(rule).items():
            if spec.kind != "flag":
                options.setdefault(word, []).append(spec)
    return options


def _is_pool(cursor: Cursor) -> bool:
    """A conflict's word with a rating after it is a trait."""
    return cursor.peek(1).kind in NUMERIC


def _at_rounds(cursor: Cursor) -> bool:
    """`3 rounds` or `for 3 rounds`, which is `within 3`."""
    ahead = int(cursor.peek().key == "for")
    return cursor.peek(ahead).kind == "number" and cursor.peek(ahead + 1).key in ("round", "rounds")


class StepReader:
    def __init__(self, cast: Cast, game: Game) -> None:
        self.cast, self.game = cast, game
        self.scope = Scope(options=cast.options).add(cast.values())
        self.steps: list[SceneStep] = []
        self.keys: dict[str, int | None] = {}  # None for a label whose own line is at fault
        self.repeats: Counter[str] = Counter()
        self.endangered: set[int] = set()
        self.traits_used: dict[str, set[str]] = {}  # by the bare name of copies
        self.unused: list[Unused] = []

    def read(self, text: str) -> None:
        cursor = Cursor(text)
        gate = self._gate(cursor)
        first, label = cursor.at, self._label(cursor)
        if _OTHER_CONDITIONS.match(fold(label)):
            raise cursor.error(
                "The only conditions are `if LABEL wins:`, `if LABEL fails:` and `if LABEL is OUTCOME:`. Write one.",
                first,
            )
        gate = gate or self._gate(cursor)
        if cursor.done:
            raise cursor.error("A step should follow the colon, on the same line.")
        body = cursor.text[cursor.peek().start :]
        try:
            steps = self._steps(body)
        except WodmagicError:
            self.keys.setdefault(name_key(label or body), None)
            raise
        if len(self.steps) + len(steps) > limits.LINES:
            raise WodmagicError(f"An encounter has at most {limits.LINES:,} steps, repeats included. Split it.")
        for step in steps:
            key = base = label or step.key
            while self.keys.get(name_key(key)) is not None:
                self.repeats[base] += 1
                key = f"{base} {self.repeats[base] + 1}"
            self.keys[name_key(key)] = len(self.steps)
            endangered = bool(step.who) and step.who[0] in self.endangered
            self.steps.append(replace(step, key=key, gate=gate, endangered=endangered))
            if step.fight or step.rule.endangers:
                self.endangered.update(step.who)

    def _gate(self, cursor: Cursor) -> Gate | None:
        start = cursor.at
        if not cursor.words("if"):
            return None
        first = cursor.at
        while not cursor.done:
            stop = cursor.at
            verdict = cursor.match(_VERDICTS)
            outcome = cursor.tokens[stop].key == "win" and name_key(cursor.typed(first, stop)) not in self.keys
            if verdict and stop > first and not (outcome and " is " in cursor.plain) and cursor.skip(":"):
                return self._verdict_gate(cursor, first, stop, verdict == "wins")
            cursor.at = stop + 1
        colon = next((at for at, token in enumerate(cursor.tokens) if token.key == ":" and at > first), 0)
        for stop in range(colon - 1, first, -1):
            if cursor.tokens[stop].key == "is":
                return self._outcome_gate(cursor, first, stop, colon)
        if cursor.tokens[start].key != "if":
            cursor.at = start
            return None
        raise cursor.error(
            "Write `if LABEL wins:`, `if LABEL fails:` or `if LABEL is OUTCOME:`, and then the step.", start
        )

    def _step_named(self, cursor: Cursor, first: int, stop: int) -> int | None:
        label = unlisted(cursor.typed(first, stop))
        if name_key(label) not in self.keys:
            mend = suggestion(fold(label), [step.key for step in self.steps]) or " Label an earlier step with it."
            raise cursor.error(f"No earlier step is labelled `{label}`.{mend}", first, stop)
        return self.keys[name_key(label)]

    def _outcome_gate(self, cursor: Cursor, first: int, stop: int, colon: int) -> Gate:
        place, words = self._step_named(cursor, first, stop), fold(cursor.typed(stop + 1, colon))
        cursor.at = colon + 1
        if place is None:
            return Gate(0, frozenset())
        rule, wanted = self.steps[place].rule, set[Any]()
        known = {fold(each): each for each in (*(rule.outcomes if rule.judged else ()), SKIPPED)}
        for each in re.split(r", or | or |, ", words.removeprefix("not ")):
            word = re.sub(r"^(an? )?(plain )?", "", each)
            if not rule.judged and re.fullmatch(r"-?[0-9]{1,9}", word):
                wanted.add(int(word))
            elif word in known:
                wanted.add(known[word])
            else:
                mend = (
                    suggestion(word, known)
                    or f" Its outcomes are {either(known, 'and') if rule.judged else 'numbers'}."
                )
                raise cursor.error(f"`{cursor.typed(first, stop)}` is never `{word}`.{mend}", stop + 1, colon)
        return Gate(place, frozenset(wanted), words.startswith("not "))

    def _verdict_gate(self, cursor: Cursor, first: int, stop: int, wins: bool) -> Gate:
        place, label = self._step_named(cursor, first, stop), cursor.typed(first, stop)
        if place is None:
            return Gate(0, frozenset())
        rule = self.steps[place].rule
        if not rule.judged or isinstance(rule, Effect):
            raise cursor.error(
                f"`{label}` neither wins nor fails. Give it a difficulty, a DC or an opponent.", first, stop
            )
        return Gate(place, frozenset(rule.favourable), not wins)

    def _label(self, cursor: Cursor) -> str:
        """Take `LABEL:`. A colon between an option's name and its value ends no label."""
        first = cursor.at
        specs: list[Field] = []
        while not cursor.done:
            at = cursor.at
            found, length = cursor.look(_valued_options())
            if found and cursor.peek(length).key == ":" and (at > first or found[0].positional):
                specs, cursor.at = found, at + length
            if cursor.take().key == ":":
                if not any(self._at_value(cursor, spec) for spec in specs):
                    if label := cursor.typed(first, cursor.at - 1):
                        return " ".join(label.split())
                    raise cursor.error("A label should stand before this colon. Add one, or remove it.", at)
                specs = []
        cursor.at = first
        return ""

    def _at_value(self, cursor: Cursor, spec: Field) -> bool:
        if spec.kind == "side":
            return True
        if spec.kind == "word" and spec.name == "every":
            return not cursor.look(self.scope.characters, self.scope.longest)[0]
        words = {**dict.fromkeys(spec.choices, 1), **spec.names}
        numeric = cursor.peek(cursor.peek().key in ("+", "-")).kind in NUMERIC
        return (numeric and spec.kind != "choice") or cursor.look(words)[0] is not None

    def _steps(self, text: str) -> list[SceneStep]:
        cursor = Cursor(text)
        named = cursor.look(self.scope.characters, self.scope.longest, translate=False)[1]
        key = " ".join(text.split())
        if named <= 1 and cursor.words("fight"):
            return [self.fight(cursor, key)]
        if not named and cursor.peek().key in self.game.conflicts and not _is_pool(cursor):
            return [self.fight(cursor, key, cursor.take().key)]
        if named <= 2 and (interlude := cursor.words(*(name for game in GAMES.values() for name in game.interludes))):
            return [self._interlude(cursor, interlude, key)]
        if ";" in text.rstrip("; "):
            raise WodmagicError("A line holds one step. Put what follows `;` on a line of its own.")
        phrase = read_phrase(text.rstrip("; "), self.scope)
        rule = phrase.rule()
        if rule.throws() * (phrase.times or 1) > limits.THROWN:
            raise WodmagicError(f"This step would throw more than {limits.THROWN:,} dice. Ask for fewer.")
        if phrase.times and (phrase.dice or phrase.seed is not None):
            raise WodmagicError("In an encounter, `times` cannot go with `dice` or `seed`. Write a line for each roll.")
        roles = tuple(actor.place if actor else None for actor in phrase.actors)
        unbound = phrase.draft.builder()(())
        self.unused += phrase.caption.unused
        for actor in filter(None, phrase.actors):
            self.traits_used.setdefault(actor.member.group, set()).update(phrase.traits())
        return [SceneStep(key, key, unbound, roles, seed=phrase.seed, dice=phrase.dice)] * (phrase.times or 1)

    def _interlude(self, cursor: Cursor, name: str, text: str) -> SceneStep:
        if name not in self.game.interludes:
            mend = f"Write {either(self.game.interludes)}." if self.game.interludes else "Leave it out."
            raise cursor.error(f"{self.game.title} has no `{name}`. {mend}", 0)
        if not cursor.done:
            raise cursor.error(f"`{name}` stands alone. Put `#` before a comment.")
        routine = self.game.interludes[name](self.cast.members)
        return SceneStep(text, text, routine.rule, routine.everyone, routine=routine)

    def fight(self, cursor: Cursor, text: str, kind: str = "fight") -> SceneStep:
        """Take what follows `fight`."""
        members, conflict = self.cast.members, self.game.conflicts.get(kind, self.game.fight)
        rule_type = getattr(conflict, "options", FightRule)
        options = options_of(rule_type)
        sides = [[at for at, member in enumerate(members) if member.pc == pc] for pc in (True, False)]
        if not cursor.done and (self._at_name(cursor) or not (cursor.look(options)[0] or _at_rounds(cursor))):
            sides[0] = self._side(cursor, [], options)
            if not cursor.words("vs", "versus", "against"):
                raise cursor.error("Name both sides, as in `fight Mara, Ivo vs Guard`, or neither.")
            cursor.skip(".")
            sides[1] = self._side(cursor, sides[0], options)
        elif not all(sides):
            raise WodmagicError("A fight needs two sides. Add a `pc` and an `npc`, or name them: `fight Mara vs Ivo`.")
        values: dict[str, object] = {}
        while cursor.skip(",", "-") or not cursor.done:
            first = cursor.at
            if _at_rounds(cursor):
                cursor.words("for")
                spec: Field | None = options["within"]
            else:
                spec = cursor.match(options)
            if not spec:
                mend = suggestion(cursor.peek().key, options)
                words = either((word for word, spec in options.items() if word not in spec.aliases), "and")
                raise cursor.error(f"A fight takes {words}.{mend} Put commas between names.")
            put(cursor, values, spec, ValueReader(cursor, ranges=False).value(spec, None, first), first)
        if "ties" in values and "ties" not in self.game.settings:
            self.unused.append(Unused(f"ties {values['ties']}", f"{self.game.title} has no such option."))
        with_defaults(rule_type, values, self.cast.options)
        rule = rule_type(**values)  # type: ignore[arg-type]
        fight = conflict(rule, *([members[at] for at in side] for side in sides))
        for member in fight.members if fight.deadly else ():
            self.unused += [Unused(f"{member.group}: {text}", fix) for text, fix in member.sheet.unused_in_a_fight()]
        return SceneStep(kind, text, rule, (*sides[0], *sides[1]), routine=fight)

    def _at_name(self, cursor: Cursor) -> bool:
        return cursor.look(self.scope.characters, self.scope.longest, translate=False)[0] is not None

    def _side(self, cursor: Cursor, taken: list[int], options: Mapping[str, Field]) -> list[int]:
        """Take names. The bare name of copies is all of them."""
        side: list[int] = []
        while not side or (
            (cursor.skip(",", "+", "&") or cursor.words("and")) and not (cursor.look(options)[0] or _at_rounds(cursor))
        ):
            first = cursor.at
            character = cursor.match(self.scope.characters, self.scope.longest, translate=False)
            if character is None and (whole_side := cursor.match(_WHOLE_SIDES)):
                members = enumerate(self.cast.members)
                places = [
                    at for at, member in members if member.pc == (whole_side == "pc") and at not in (*taken, *side)
                ]
                if not places:
                    raise cursor.error(f"The cast has no other `{whole_side}`. Add one, or name the fighters.", first)
                side += places
                continue
            if character is None:
                word = cursor.typed(first, first + 1) if not cursor.done else ""
                mend = suggestion(cursor.peek().key, self.cast) or " Name someone from a `pc` or `npc` line."
                raise cursor.error((f"`{word}` is not in the cast." if word else "A name is missing.") + mend)
            group = character.member.group
            whole = name_key(cursor.typed(first)) == name_key(group)
            places = (
                [at for at, member in enumerate(self.cast.members) if member.group == group]
                if whole
                else [character.place]
            )
            if set(places) & {*taken, *side}:
                raise cursor.error(f"`{cursor.typed(first)}` is in this fight twice. Name each fighter once.", first)
            side += places
        return side
