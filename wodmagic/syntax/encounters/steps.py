"""The steps of an encounter: `[if LABEL wins:] [LABEL:] PHRASE`, fights and rests."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import cache

from wodmagic.core import limits
from wodmagic.core.characters.game import GAMES, Game, Member
from wodmagic.core.errors import Unused, WodmagicError, either
from wodmagic.core.rules.effects import SitsOut
from wodmagic.core.rules.fields import Field
from wodmagic.fights.fight import FightRule
from wodmagic.scenes.cast import Cast
from wodmagic.scenes.scene import Condition, SceneStep

from ..phrases.draft import Phrase
from ..phrases.options import COMMON, ValueReader, options_of, put, with_defaults
from ..phrases.party import is_for_the_party, read_roll_call
from ..phrases.phrase import Scope, built_in, heads, read_phrase
from ..phrases.terms import NUMERIC
from ..tokens import Cursor, name_key
from ..words import closest, fold
from .beaten import refuse_beaten_foes
from .gates import OTHER_CONDITIONS, GateReader
from .sides import SIDES

_WHOLE_SIDES = SIDES | {f"the {word}": side for word, side in SIDES.items()}
_AFTER_A_NAME = dict.fromkeys(("vs", "versus", "against", "and"), True)


def house_rules() -> dict[str, bool]:
    """Their names, as a table to look in."""
    ours = set(built_in())
    return {name: True for name, rule in heads().items() if rule not in ours}


@cache
def _valued_options() -> dict[str, list[Field]]:
    options: dict[str, list[Field]] = {word: [spec] for word, spec in COMMON.items()}
    for rule in (*built_in(), FightRule):
        for word, spec in options_of(rule).items():
            if spec.kind != "flag":
                options.setdefault(word, []).append(spec)
    return options


def _at_rounds(cursor: Cursor) -> bool:
    """`3 rounds` or `for 3 rounds`, which is `within 3`."""
    ahead = 1 if cursor.peek().key == "for" else 0
    return cursor.peek(ahead).kind == "number" and cursor.peek(ahead + 1).key in ("round", "rounds")


def _one_phrase(text: str) -> str:
    if ";" in text.rstrip("; "):
        raise WodmagicError("A line holds one step. Put what follows `;` on a line of its own.")
    return text.rstrip("; ")


def scope_of(cast: Cast, game: Game) -> Scope:
    """What the phrases of a scene can name. Without a cast to show its game, they are told it."""
    options = cast.options if cast.members or game.default else {**cast.options, "game": game.name}
    return Scope(options=options).add(cast.values())


class StepReader:
    def __init__(self, cast: Cast, game: Game) -> None:
        self.cast, self.game = cast, game
        self.scope = scope_of(cast, game)
        self.house_rules = house_rules()
        self.steps: list[SceneStep] = []
        self.keys: dict[str, int | None] = {}  # None for a label whose own line is at fault
        self.party_rolls: dict[str, list[int]] = {}  # by its label, the steps of those who roll
        self.repeats: Counter[str] = Counter()
        self.endangered: set[int] = set()
        self.traits_used: dict[str, set[str]] = {}  # by the bare name of copies
        self.unused: list[Unused] = []
        self.read_pool: Callable[..., list[Member]] | None = None  # where the present conflict may name its pools
        self.entrants: list[Member] = []  # the cast, with any pools that it names

    def read(self, text: str) -> None:
        """Read one line. Its condition may stand before its label or after it."""
        cursor = Cursor(text)
        gate = self._gate(cursor)
        first = cursor.at
        label = cursor.attempt(lambda: self._label(cursor)) or ""
        if OTHER_CONDITIONS.match(fold(label)):
            raise cursor.error(
                "The only conditions are `if LABEL wins:`, `if LABEL fails:` and `if LABEL is OUTCOME:`. Write one.",
                first,
            )
        gate = gate or self._gate(cursor)
        if cursor.done:
            raise cursor.error("A step should follow the colon, on the same line.")
        body = cursor.text[cursor.peek().start :]
        for_the_party = is_for_the_party(body, self.scope)
        try:
            steps = self._party_steps(body, label) if for_the_party else self._steps(body)
        except WodmagicError:
            self.keys.setdefault(name_key(label or body), None)
            raise
        if len(self.steps) + len(steps) > limits.LINES:
            raise WodmagicError(f"An encounter has at most {limits.LINES:,} steps, repeats included. Split it.")
        if for_the_party:
            places = [place for place, step in enumerate(steps, len(self.steps)) if step.who]
            self.party_rolls.setdefault(name_key(label or body), places)
            label = ""
        for step in steps:
            refuse_beaten_foes(replace(step, gate=gate), self.steps, self.cast.members)
            self._add(replace(step, key=self._free_key(label or step.key), gate=gate))

    def _free_key(self, name: str) -> str:
        """The second step of a name gets a 2 after it."""
        key = name
        while self.keys.get(name_key(key)) is not None:
            self.repeats[name] += 1
            key = f"{name} {self.repeats[name] + 1}"
        return key

    def _add(self, step: SceneStep) -> None:
        self.keys[name_key(step.key)] = len(self.steps)
        endangered = bool(step.who) and step.who[0] in self.endangered
        self.steps.append(replace(step, endangered=endangered))
        if step.fight or step.rule.endangers:
            self.endangered.update(step.who)

    def _name_length(self, cursor: Cursor) -> int:
        """The tokens of the character's name that stands next, or 0."""
        return cursor.look(self.scope.characters, self.scope.longest, translate=False)[1]

    def _gate(self, cursor: Cursor) -> Condition | None:
        at_a_name = bool(self._name_length(cursor) or cursor.look(self.house_rules)[0])
        return GateReader(cursor, self.steps, self.keys, self.party_rolls).read(at_a_name)

    def _label(self, cursor: Cursor) -> str | None:
        """Take `LABEL:`. A colon between an option's name and its value ends no label."""
        first = cursor.at
        specs: list[Field] = []
        while not cursor.done and not (cursor.peek().key == "{" and cursor.peek(-1).key == "from"):
            at = cursor.at
            found, length = cursor.look(_valued_options())
            if found and cursor.peek(length).key == ":" and (at > first or found[0].positional):
                specs = found
                cursor.advance(length)
            if cursor.take().key != ":":
                continue
            if not any(self._at_value(cursor, spec) for spec in specs):
                if label := cursor.typed(first, cursor.at - 1):
                    return " ".join(label.split())
                raise cursor.error("A label should stand before this colon. Add one, or remove it.", at)
            specs = []
        return None

    def _at_value(self, cursor: Cursor, spec: Field) -> bool:
        if spec.kind == "side":
            return True
        if spec.kind == "word" and spec.name == "every":
            return not cursor.look(self.scope.characters, self.scope.longest)[0]
        if spec.kind != "choice" and ValueReader(cursor).at_number():
            return True
        return cursor.look({**dict.fromkeys(spec.choices, 1), **spec.names})[0] is not None

    def _steps(self, text: str) -> list[SceneStep]:
        """A fight or a rest, or else a phrase. Where a name is also such a step's word, the line must tell which."""
        cursor = Cursor(text)
        named = self._name_length(cursor)
        ruled = cursor.look(self.house_rules)[1]
        word = self._word_of_a_step(cursor)
        if not word or max(named, ruled) > cursor.at:
            return self._rolls(text)
        if max(named, ruled) < cursor.at:
            return [self._built_in(cursor, word)]
        try:
            return [self._built_in(cursor, word)]
        except WodmagicError:
            return self._rolls(text)

    def _word_of_a_step(self, cursor: Cursor) -> str | None:
        """Take `fight`, or the like. A conflict's word with a rating after it is a trait."""
        if cursor.words("fight"):
            return "fight"
        if cursor.peek().key in self.game.conflicts and cursor.peek(1).kind not in NUMERIC:
            return cursor.take().key
        return cursor.words(*(name for game in GAMES.values() for name in game.interludes))

    def _built_in(self, cursor: Cursor, word: str) -> SceneStep:
        key = " ".join(cursor.text.split())
        if word == "fight" or word in self.game.conflicts:
            return self._fight(cursor, key, word)
        return self._interlude(cursor, word, key)

    def _rolls(self, text: str) -> list[SceneStep]:
        return self._steps_of(read_phrase(_one_phrase(text), self.scope), text)

    def _party_steps(self, text: str, label: str) -> list[SceneStep]:
        """A step for each of the party, whose name follows the label."""
        call = read_roll_call(_one_phrase(text), self.scope, read_phrase)
        if call[0].dice or call[0].seed is not None:
            raise WodmagicError("In an encounter, `party` cannot go with `dice` or `seed`. Write a line for each roll.")
        self.unused += [Unused(f"{name} in {call.caption.phrase}", each.summary) for name, each in call.unread.items()]
        steps, refusals = [], []
        for phrase in call:
            words = " ".join(phrase.caption.phrase.split())
            try:
                own = self._steps_of(phrase, words)
            except WodmagicError as error:
                refusals.append(error)
                own = [SceneStep(words, words, SitsOut(error.cause), ())]
            steps += [replace(step, key=f"{label} ({phrase.caption.names[0]})") if label else step for step in own]
        if len(refusals) == len(call):
            raise refusals[0]
        return steps

    def _steps_of(self, phrase: Phrase, text: str) -> list[SceneStep]:
        """A phrase's step, so many `times`."""
        times = phrase.times or 1
        if phrase.rule().throws() * times > limits.THROWN:
            raise WodmagicError(f"This step would throw more than {limits.THROWN:,} dice. Ask for fewer.")
        if phrase.times and (phrase.dice or phrase.seed is not None):
            raise WodmagicError("In an encounter, `times` cannot go with `dice` or `seed`. Write a line for each roll.")
        roles = tuple(actor.place if actor else None for actor in phrase.actors)
        unbound = phrase.unplayed([()])[0]
        self.unused += phrase.caption.unused
        for actor in filter(None, phrase.actors):
            self.traits_used.setdefault(actor.member.group, set()).update(phrase.traits())
        key = " ".join(text.split())
        return [SceneStep(key, key, unbound, roles, seed=phrase.seed, dice=phrase.dice)] * times

    def _interlude(self, cursor: Cursor, name: str, text: str) -> SceneStep:
        if name not in self.game.interludes:
            mend = f"Write {either(self.game.interludes)}." if self.game.interludes else "Leave it out."
            raise cursor.error(f"{self.game.title} has no `{name}`. {mend}", 0)
        if not cursor.done:
            raise cursor.error(f"`{name}` stands alone. Put `#` before a comment.")
        routine = self.game.interludes[name](self.cast.members)
        return SceneStep(text, text, routine.rule, routine.everyone, routine=routine)

    # Fights

    def _fight(self, cursor: Cursor, text: str, kind: str) -> SceneStep:
        """Take what follows `fight`, or the word of another kind of conflict."""
        conflict = self.game.conflicts.get(kind, self.game.fight)
        rule_type = getattr(conflict, "options", FightRule)
        options = options_of(rule_type)
        self.read_pool, self.entrants = getattr(conflict, "read_pool", None), list(self.cast.members)
        ours, theirs = self._sides(cursor, options)
        values = _fight_options(cursor, options)
        if "ties" in values and "ties" not in self.game.settings:
            self.unused.append(Unused(f"ties {values['ties']}", f"{self.game.title} has no such option."))
        with_defaults(rule_type, values, self.cast.options)
        rule = rule_type(**values)  # type: ignore[arg-type]
        members = self.entrants
        fight = conflict(rule, [members[at] for at in ours], [members[at] for at in theirs])
        if fight.deadly:
            for member in fight.members:
                left_out = member.sheet.unused_in_a_fight()
                self.unused += [replace(each, text=f"{member.group}: {each.text}") for each in left_out]
        return SceneStep(kind, text, rule, (*ours, *theirs), routine=fight)

    def _sides(self, cursor: Cursor, options: Mapping[str, Field]) -> tuple[list[int], list[int]]:
        """Take `NAMES vs NAMES`, and give their places. Without that it is the PCs against the NPCs."""
        if cursor.done or self._at_option(cursor, options):
            pcs, npcs = self._places_of("pc"), self._places_of("npc")
            if not (pcs and npcs):
                raise WodmagicError(
                    "A fight needs two sides. Add a `pc` and an `npc`, or name them: `fight Mara vs Ivo`."
                )
            return pcs, npcs
        ours = self._side(cursor, [], options)
        if not cursor.words("vs", "versus", "against"):
            raise cursor.error("Name both sides, as in `fight Mara, Ivo vs Guard`, or neither.")
        cursor.skip(".")
        return ours, self._side(cursor, ours, options)

    def _places_of(self, side: str) -> list[int]:
        return [at for at, member in enumerate(self.cast.members) if member.pc == (side == "pc")]

    def _at_option(self, cursor: Cursor, options: Mapping[str, Field]) -> bool:
        """`Target` is someone's name, if the cast has it, unless a value follows: `target first`."""
        spec, length = cursor.look(options)
        named = self._name_length(cursor)
        if not named:
            return spec is not None or _at_rounds(cursor)
        if spec is None or named > length:
            return False
        with cursor.lookahead(length):
            cursor.skip(":", "=")
            return self._at_value(cursor, spec)

    def _side(self, cursor: Cursor, taken: list[int], options: Mapping[str, Field]) -> list[int]:
        """Take a list of names, none of whom may be `taken` already."""
        side = self._with_pool(cursor, taken, options)
        while (cursor.skip(",", "+", "&") or cursor.words("and")) and not self._at_option(cursor, options):
            side += self._with_pool(cursor, [*taken, *side], options)
        return side

    def _with_pool(self, cursor: Cursor, taken: list[int], options: Mapping[str, Field]) -> list[int]:
        """Take one name, and any pool that follows it."""
        places = self._fighters(cursor, taken)
        at_a_term = cursor.peek().kind in ("word", "number") and not cursor.look(_AFTER_A_NAME)[0]
        if self.read_pool and at_a_term and not (self._at_option(cursor, options) or self._name_length(cursor)):
            members = self.read_pool(
                cursor, [self.cast.members[at] for at in places], {*_AFTER_A_NAME, "for", *options}
            )
            for place, member in zip(places, members, strict=True):
                self.entrants[place] = member
        return places

    def _fighters(self, cursor: Cursor, taken: list[int]) -> list[int]:
        """Take one name, or a word such as `party`. The bare name of copies is all of them."""
        first = cursor.at
        character = cursor.match(self.scope.characters, self.scope.longest, translate=False)
        if character is None:
            return self._whole_side(cursor, taken)
        group = character.member.group
        places = [character.place]
        if name_key(cursor.typed(first)) == name_key(group):
            places = [at for at, member in enumerate(self.cast.members) if member.group == group]
        if set(places) & set(taken):
            raise cursor.error(f"`{cursor.typed(first)}` is in this fight twice. Name each fighter once.", first)
        return places

    def _whole_side(self, cursor: Cursor, taken: list[int]) -> list[int]:
        first = cursor.at
        side = cursor.match(_WHOLE_SIDES)
        if side is None:
            cause = "A name is missing." if cursor.done else f"`{cursor.typed(first, first + 1)}` is not in the cast."
            groups = [member.group for member in self.cast.members]
            meant = closest(cursor.peek().key, groups)
            raise cursor.error(cause, meant=meant, advice="" if meant else "Name someone from a `pc` or `npc` line.")
        places = [at for at in self._places_of(side) if at not in taken]
        if not places:
            raise cursor.error(f"The cast has no other `{side}`. Add one, or name the fighters.", first)
        return places


def _fight_options(cursor: Cursor, options: Mapping[str, Field]) -> dict[str, object]:
    """Take the rest of a fight's line."""
    values: dict[str, object] = {}
    while cursor.skip(",", "-") or not cursor.done:
        first = cursor.at
        if _at_rounds(cursor):
            cursor.words("for")
            spec: Field | None = options["within"]
        else:
            spec = cursor.match(options)
        if not spec:
            words = either((word for word, each in options.items() if word not in each.aliases), "and")
            meant = closest(cursor.peek().key, options)
            raise cursor.error(f"A fight takes {words}.", meant=meant, advice="Put commas between names.")
        put(cursor, values, spec, ValueReader(cursor, ranges=False).value(spec, None, first), first)
    return values
