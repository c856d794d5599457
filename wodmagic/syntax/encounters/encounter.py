"""An encounter's text: settings, cast and steps. All of its mistakes are reported at once."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from typing import Any, NamedTuple

from wodmagic.core import limits
from wodmagic.core.characters.game import GAMES, Game, Member, all_settings, default_game
from wodmagic.core.characters.sheet import Entries
from wodmagic.core.errors import Unused, WodmagicError
from wodmagic.core.rules.fields import Field
from wodmagic.scenes.cast import Cast
from wodmagic.scenes.scene import Scene

from ..files import refuse_if_pasted
from ..phrases.options import COMMON, ValueReader, put
from ..tokens import Cursor, name_key
from ..words import fold
from .cast import Group, name_of, spelled_name
from .entries import read_entries
from .line_kinds import is_step_of, sorted_lines, with_sides
from .lines import LONGEST_LINE, SourceLine, logical_lines, side_of
from .sides import EXAMPLE, game_of_sides, side_spelled_out
from .sources import Sources, groups_of
from .steps import StepReader

_MOST_ERRORS = 50
_NO_STEPS = (
    "A party has only characters, each on one line with commas: `Mara: dexterity 3, stealth 2`. "
    "Steps belong in an `%%encounter` cell."
)
_UNREAD = "Allow for it, or write it as an entry or a line."


def settings() -> dict[str, Field]:
    return {
        "game": Field("choice", "whose rules", choices=tuple(GAMES), name="game", keyword="game"),
        "seed": COMMON["seed"],
        "trials": Field("number", "simulate so many times", 1, limits.TRIALS, name="trials", keyword="trials"),
        **all_settings(),
    }


class Written(NamedTuple):
    scene: Scene
    lines: list[str]
    groups: list[tuple[Group, range]]  # with the lines that declare them


def read_encounter(
    text: str,
    title: str = "",
    options: Mapping[str, str] | None = None,
    first_line: int = 1,
    sources: Sources | None = None,
    cast_only: bool = False,
) -> Written:
    """`options` are the notebook's rule options, which the text's own override."""
    if not isinstance(text, str):
        raise WodmagicError(f"An encounter is text, not {type(text).__name__}.")
    lines = re.split(r"\r\n|\r|\n", text.rstrip())
    if len(lines) > limits.LINES:
        what = "A party" if cast_only else "An encounter"
        raise WodmagicError(f"{what} has at most {limits.LINES:,} lines, and this has {len(lines):,}. Split it.")
    body = list(logical_lines(lines))
    if body and body[0].text.startswith("%%encounter"):
        title = body.pop(0).text.removeprefix("%%encounter").strip() or title
    refusals = []
    for game in dict.fromkeys((_game_in(title), None)):  # a title may be only a title, as it was in earlier releases
        try:
            return _EncounterReader(first_line, sources or Sources(), cast_only, game).written(
                title, lines, body, options or {}
            )
        except WodmagicError as error:
            refusals.append(error)
    refuse_if_pasted(text)
    raise refusals[0]


def _game_in(title: str) -> Game | None:
    """A game that the title starts with. Where its name is also a word, it must stand alone or before a colon."""
    found = re.fullmatch(r"(game )?([\w&]+)( *[:,-].*| .*)?", title.casefold())
    game = next((each for each in GAMES.values() if found and found[2] in (each.name, *each.aliases)), None)
    return (
        game
        if found and (found[1] or not found[2].isalpha() or len(found[2]) < 4 or not found[3] or ":" in found[3][:2])
        else None
    )


def is_setting(line: str) -> bool:
    return _EncounterReader(1, Sources(), False).setting(Cursor(line))


def read_cast_line(text: str, game: Game, options: Mapping[str, str], present: Sequence[Member]) -> list[Member]:
    """One line, whose `npc` may be left out. A bare name that is present already gives more of that character."""
    cursor = Cursor(text)
    side = side_of(cursor)
    name, copies = name_of(cursor)
    same = next((member for member in present if name_key(member.group) == name_key(name)), None)
    if same and cursor.done:
        return [replace(same, pc=same.pc if side is None else side == "pc")] * (copies or 1)
    typed = read_entries(cursor, game)
    groups = groups_of(Group(name, side == "pc", copies, game, typed, typed), (), Sources())
    return [member for group in groups for member in group.members(options)]


class _EncounterReader:
    def __init__(self, first_line: int, sources: Sources, cast_only: bool, game: Game | None = None) -> None:
        self.titled_game = game
        self.first_line, self.sources, self.cast_only = first_line, sources, cast_only
        self.errors: list[tuple[int, str]] = []
        self.settings: dict[str, Any] = {}
        self.groups: list[tuple[Group, range]] = []
        self.members: list[Member] = []
        self.names: set[str] = set()
        self.broken: list[str] = []  # names whose cast lines are at fault

    @contextmanager
    def _at(self, line: SourceLine) -> Iterator[None]:
        try:
            yield
        except WodmagicError as error:
            self.errors.append((line.span.start + self.first_line, str(error)))

    def written(self, title: str, lines: list[str], body: list[SourceLine], defaults: Mapping[str, str]) -> Written:
        others = []
        for line in self._with_party(body):
            with self._at(line):
                cursor = Cursor(line.text[:LONGEST_LINE])
                cast = side_of(cursor) is not None
                if len(line.text) > (LONGEST_LINE if cast else limits.PHRASE):
                    raise WodmagicError(f"This line is too long: a step has at most {limits.PHRASE:,} characters.")
                if cast or not self.setting(cursor):
                    others.append(line)
        game = self._game(others)
        others = [each for line in others for each in self._side(line, game)]
        options = {**defaults, **{name: value for name, value in self.settings.items() if name in all_settings()}}
        characters, step_lines = sorted_lines(with_sides(others, game) if self.cast_only else others, game)
        for line, own_lines in characters:
            with self._at(line):
                self._cast(line, own_lines, game, options)
        steps = StepReader(Cast(self.members, options), game)
        implied = {group.name for group, _ in self.groups if group.implied}
        # If nobody is given an attack, it is a cast for %roll.
        able = all(each.sheet.can_fight for each in self.members)
        armed = any(each.sheet.armed and (able or each.group not in implied) for each in self.members)
        if self.cast_only:
            self.errors += [(line.span.start + self.first_line, _NO_STEPS) for line in step_lines]
            step_lines = []
        elif not step_lines and len({member.pc for member in self.members}) == 2 and armed and not self.errors:
            step_lines = [SourceLine("fight", characters[-1][0].span)]
        for line in step_lines:
            before = len(self.errors)
            with self._at(line):
                self._step(steps, line, game)
            if len(self.errors) > before and self._follows_from_the_cast(line):
                del self.errors[before:]
        if not body:
            raise WodmagicError(
                "The encounter is empty. Start with a cast line, such as `pc Mara: dexterity 3, stealth 2`."
            )
        self._report()
        seed, trials = self.settings.get("seed"), self.settings.get("trials")
        unused, text = self._unused(steps, game), cast_text(game, [group for group, _ in self.groups])
        scene = Scene(title, game, tuple(self.members), tuple(steps.steps), options, seed, trials, unused, text)
        return Written(scene, lines, self.groups)

    def _side(self, line: SourceLine, game: Game) -> list[SourceLine]:
        with self._at(line):
            return side_spelled_out(line, game)
        self.broken.append("")
        return []

    def _with_party(self, body: list[SourceLine]) -> Iterator[SourceLine]:
        """`party` is a line for each of them, and `load` alone loads PCs."""
        for line in body:
            if fold(line.text) in ("party", "pc party") and "party" not in self.sources.party:
                if not self.sources.party:
                    self.errors.append((line.span.start + self.first_line, "There is no party. Set one with `%%cast`."))
                    self.broken.append("")
                for group in self.sources.party.values():
                    yield line._replace(text=f"{'pc' if group.pc else 'npc'} {spelled_name(group.name)}:")
            else:
                yield (
                    line._replace(text=f"pc {line.text}")
                    if re.match(r'(?i)load +("|\S+\.[a-z]{2,4}$)', line.text)
                    else line
                )

    def _game(self, lines: list[SourceLine]) -> Game:
        """As set, or else that of the party, if any of them is taken as it stands."""
        game = GAMES.get(self.settings.get("game", ""), self.titled_game)
        for line in lines:
            if self.sources.party and (own := self.sources.party.get(name_key(_bare_name(line.text)))):
                if game and game is not own.game:
                    message = f"{own.name} is a {own.game.title} character. Write `game {own.game.name}`."
                    raise WodmagicError(f"Line {line.span.start + self.first_line}: {message}")
                return own.game
        return game or game_of_sides(lines, (default_game(), *GAMES.values()))

    def _unused(self, steps: StepReader, game: Game) -> tuple[Unused, ...]:
        found = []
        for group, _ in self.groups:
            member = next(member for member in self.members if member.group == group.name)
            own = member.sheet.unused(steps.traits_used.get(group.name, ()))
            if member.sheet.ignoring:
                own = [Unused(", ".join(member.sheet.ignoring), _UNREAD), *own]
            found += [Unused(f"{group.name}: {text}", mend) for text, mend in own]
        for name, value in self.settings.items():
            if name in all_settings() and name not in game.settings:
                found.append(Unused(f"{name} {value}", f"{game.title} has no such option."))
        return tuple(dict.fromkeys((*found, *steps.unused)))

    def _step(self, steps: StepReader, line: SourceLine, game: Game) -> None:
        own = game.lines and game.lines.name_of(line.text) and not is_step_of(line.text, self.names, True)
        if own and game.lines.claims(line.text, ()):
            raise WodmagicError(f"{_a_line(game)} follows its character's cast line. Move it there.")
        try:
            steps.read(line.text)
        except WodmagicError:
            if own and not is_step_of(line.text, self.names, False):
                game.lines.read(line.text, ())  # it is more likely a bad action line than a bad step
            raise

    def _follows_from_the_cast(self, line: SourceLine) -> bool:
        """Whether a step's mistake may only be that of a cast line, which is reported already."""
        key = name_key(line.text)
        everyone = "fight" in key and " vs " not in key
        return any(everyone or re.search(rf"(?<!\w){re.escape(name)}(?!\w)", key) or not name for name in self.broken)

    def setting(self, cursor: Cursor) -> bool:
        """Take a line of settings. `Recover: Kesh recovery` is a step, whose label only looks like one."""
        spec, length = cursor.look(settings())
        if spec is None or (spec.bare and cursor.peek(length).key not in ("", ",", ":", *spec.choices)):
            return False  # a switch may have the name of a rule
        colons = [at for at, token in enumerate(cursor.tokens) if token.key == ":"]
        if colons:
            cursor.at = length
            cursor.skip(":")
            valued = cursor.match({**dict.fromkeys(spec.choices, True)}) or (
                not spec.choices and cursor.take().kind == "number"
            )
            if colons[0] != length or not valued or not (cursor.done or cursor.peek().key == ","):
                return False
            cursor.at = 0
        while cursor.skip(",") or not cursor.done:
            first = cursor.at
            if not (spec := cursor.match(settings())):
                raise cursor.error("A setting takes one value. Put anything else on a line of its own.")
            alias = (
                cursor.match({alias: game.name for game in GAMES.values() for alias in game.aliases})
                if spec.name == "game" and not cursor.look(dict.fromkeys(GAMES, 1))[0]
                else None
            )
            value = alias or ValueReader(cursor, ranges=False).value(spec, None, first)
            if spec.name != "game" or self.settings.get("game") != value:  # a pasted cast names its game again
                put(cursor, self.settings, spec, value, first)
        return True

    def _cast(self, line: SourceLine, own_lines: list[SourceLine], game: Game, options: Mapping[str, str]) -> None:
        cursor = Cursor(line.text)
        pc = side_of(cursor) == "pc"
        name, copies = name_of(cursor)
        self.broken.append(name_key(name))
        if len(self.members) >= limits.COMBATANTS:
            raise _crowded()
        errors, span = len(self.errors), range(line.span.start, [line, *own_lines][-1].span.stop)
        typed = read_entries(cursor, game)
        as_typed = Group(name, pc, copies, game, typed, typed)
        afresh = self.cast_only and typed  # a party that is set again owes nothing to the last
        sources = self.sources._replace(party={}) if afresh else self.sources
        for group in groups_of(as_typed, [each.text for each in own_lines], sources):
            group = self._with_lines(group, own_lines) if own_lines else group
            group = group._replace(entries=game.lines.used_up(group.entries)) if game.lines else group
            if len(self.errors) > errors:
                return
            members = group.members(options)
            names = {name_key(each): each for each in (group.name, *(member.name for member in members))}
            if twice := [each for key, each in names.items() if key in self.names]:
                raise WodmagicError(f"`{twice[0]}` is in the cast twice. Rename one, or use `x2` for copies.")
            if len(self.members) + len(members) > limits.COMBATANTS:
                raise _crowded()
            self.names |= set(names)
            self.members += members
            self.groups.append((group, span))
        self.broken.pop()

    def _with_lines(self, group: Group, lines: list[SourceLine]) -> Group:
        """A typed line takes the place of a loaded one of its name. Others come before all that are loaded."""
        grammar, errors = group.game.lines, len(self.errors)
        lines = self._written_out(lines, group)
        names = [grammar.name_of(line.text) for line in lines]
        loaded = {fold(each.name): each for each in group.entries.get("lines", ())}
        if len({*loaded, *map(fold, names)}) > limits.ACTIONS:
            raise WodmagicError(f"A character has at most {limits.ACTIONS} {_noun(group.game)} lines. Leave some out.")
        read = []
        for at, line in enumerate(lines):
            with self._at(line):
                if fold(names[at]) in map(fold, names[:at]):
                    raise WodmagicError(f"`{names[at]}` is the name of an earlier {_noun(group.game)} too. Rename one.")
                read.append(grammar.read(line.text, [*names, *(each.name for each in loaded.values())]))
        new = [each for each in read if fold(each.name) not in loaded]
        loaded |= {fold(each.name): each for each in read if each not in new}
        entries: Entries = {**group.entries, "lines": (*new, *loaded.values())}
        if unread := [name for name in entries.pop("ignoring", ()) if fold(name) not in map(fold, names)]:
            entries["ignoring"] = tuple(unread)
        sheet = group.game.sheet.of(entries)
        for line, action in zip(lines, read, strict=True) if len(self.errors) == errors else ():
            with self._at(line):
                grammar.check(sheet, action)
        if len(self.errors) == errors:
            grammar.check_all(sheet)
        typed: Entries = entries if group.typed is group.entries else {**group.typed, "lines": tuple(read)}
        return group._replace(typed=typed, entries=entries)

    def _written_out(self, lines: list[SourceLine], group: Group) -> list[SourceLine]:
        """A line may only name something whose figures the game knows. What that lists comes last."""
        first, last = [], []
        for line in lines[: limits.ACTIONS + 1]:
            with self._at(line):
                text, *listed = group.game.lines.written_out(line.text, group.entries)
                first.append(line._replace(text=text))
                last += [line._replace(text=each) for each in listed]
        return first + last

    def _report(self) -> None:
        messages = [f"Line {number}: {message}" for number, message in sorted(self.errors)]
        if len(messages) > _MOST_ERRORS:
            messages[_MOST_ERRORS:] = [f"There are {len(messages) - _MOST_ERRORS} more."]
        if messages and not (self.members or self.broken or self.cast_only):
            messages.append(f"If this was meant to say who is there, start each line with `pc` or `npc`. {EXAMPLE}")
        if self.errors:
            raise WodmagicError(
                (
                    f"This {'party' if self.cast_only else 'encounter'} has {len(self.errors)} mistakes.\n"
                    if len(self.errors) > 1
                    else ""
                )
                + "\n".join(messages)
            )


def _bare_name(line: str) -> str:
    """The name on a cast line that has nothing else."""
    cursor = Cursor(line[:LONGEST_LINE])
    with suppress(WodmagicError):
        if side_of(cursor) and (named := name_of(cursor)) and cursor.done and named[1] is None:
            return named[0]
    return ""


def _noun(game: Game) -> str:
    """What the lines under a character are called."""
    return str(min(game.lines.timings(), key=len))


def _a_line(game: Game) -> str:
    return f"{'An' if _noun(game)[0] in 'aeiou' else 'A'} {_noun(game)} line"


def cast_text(game: Game, groups: list[Group]) -> str:
    return "\n".join([f"game {game.name}", *(group.spelled(whole=True) for group in groups)])


def _crowded() -> WodmagicError:
    return WodmagicError(f"An encounter has at most {limits.COMBATANTS} combatants. Use fewer.")
