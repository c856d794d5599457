"""An encounter's text: settings, cast and steps. All of its mistakes are reported at once."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any, NamedTuple

from wodmagic.core import limits
from wodmagic.core.characters.game import GAMES, Game, Member, all_settings, default_game
from wodmagic.core.errors import Unused, WodmagicError
from wodmagic.scenes.cast import Cast
from wodmagic.scenes.scene import Scene

from ..files import refuse_if_pasted
from ..tokens import Cursor, name_key
from ..words import fold
from .cast import Group, name_of, spelled_name
from .entries import read_entries
from .line_kinds import (
    CastLines,
    as_step_if_named,
    has_a_heading,
    is_cast_line,
    is_headed_by_a_name,
    is_step_of,
    names_in,
    sorted_lines,
    take_name,
    with_sides,
)
from .lines import LONGEST_LINE, SourceLine, logical_lines, side_of
from .mistakes import Mistakes
from .own_lines import noun_for_lines, with_own_lines
from .settings import game_in_title, is_only_settings, read_settings, starts_as_settings
from .sides import EXAMPLE, game_of_sides, side_spelled_out
from .sources import Sources, groups_of
from .steps import StepReader, house_rules

_NO_STEPS = (
    "A party has only characters, each on one line with commas: `Mara: dexterity 3, stealth 2`. "
    "Steps belong in an `%%encounter` cell."
)
_UNREAD = "Allow for it, or write it as an entry or a line."
_LOADS_A_FILE = re.compile(r'(?i)load +("|\S+\.[a-z]{2,4}$)')


class Written(NamedTuple):
    scene: Scene
    lines: list[str]
    groups: list[tuple[Group, range]]  # with the lines that declare them
    steps: list[str]  # as they were typed


def read_encounter(
    text: str,
    title: str = "",
    options: Mapping[str, str] | None = None,
    first_line: int = 1,
    sources: Sources | None = None,
    cast_only: bool = False,
) -> Written:
    """`options` are the notebook's game and rule options, which the text's own override."""
    if not isinstance(text, str):
        raise WodmagicError(f"An encounter is text, not {type(text).__name__}.")
    lines = re.split(r"\r\n|\r|\n", text.rstrip())
    if len(lines) > limits.LINES:
        what = "A party" if cast_only else "An encounter"
        raise WodmagicError(f"{what} has at most {limits.LINES:,} lines, and this has {len(lines):,}. Split it.")
    body = list(logical_lines(lines))
    if body and body[0].text.startswith("%%encounter"):
        title = body.pop(0).text.removeprefix("%%encounter").strip() or title
    if not body:
        raise WodmagicError(
            "The encounter is empty. Start with a cast line, such as `pc Mara: dexterity 3, stealth 2`."
        )
    reader = _EncounterReader(first_line, sources or Sources(), cast_only)
    try:
        scene = reader.scene(title, body, options or {})
    except WodmagicError:
        refuse_if_pasted(text)
        raise
    return Written(scene, lines, reader.groups, reader.typed_steps)


class _EncounterReader:
    """Reads the settings, then the cast, then the steps, wherever in the text each stands."""

    def __init__(self, first_line: int, sources: Sources, cast_only: bool) -> None:
        self.sources, self.cast_only = sources, cast_only
        self.mistakes = Mistakes(first_line)
        self.settings: dict[str, Any] = {}
        self.groups: list[tuple[Group, range]] = []
        self.members: list[Member] = []
        self.names: set[str] = set()
        self.broken: list[str] = []  # names whose cast lines are at fault; "" where not even the name is known
        self.typed_steps: list[str] = []

    def scene(self, title: str, body: list[SourceLine], defaults: Mapping[str, str]) -> Scene:
        lines = self._without_settings(list(self._with_party(body)))
        game = self._game(title, lines, GAMES.get(defaults.get("game", ""), default_game()))
        options = {name: value for name, value in {**defaults, **self.settings}.items() if name in all_settings()}
        if any(has_a_heading(line.text, game) for line in lines):  # as steps, such lines might even be read
            refuse_if_pasted("\n".join(line.text for line in lines))
        characters, step_lines = self._sorted(lines, game)
        for line, own_lines in characters:
            with self.mistakes.of(line):
                self._cast(line, own_lines, game, options)
        steps = self._steps(step_lines, characters, game, options)
        if self.mistakes:
            raise self._refusal()
        return Scene(
            title,
            game,
            tuple(self.members),
            tuple(steps.steps),
            options,
            self.settings.get("seed"),
            self.settings.get("trials"),
            self._unused(steps, game),
            cast_text(game, [group for group, _ in self.groups]),
        )

    def _refusal(self) -> WodmagicError:
        advice = ""
        if not (self.members or self.broken or self.cast_only):
            advice = f"If this was meant to say who is there, start each line with `pc` or `npc`. {EXAMPLE}"
        return self.mistakes.as_one("party" if self.cast_only else "encounter", advice)

    # Kinds of line

    def _with_party(self, body: list[SourceLine]) -> Iterator[SourceLine]:
        """`party` is a line for each of them, and `load` alone loads PCs."""
        for line in body:
            if fold(line.text) in ("party", "pc party") and "party" not in self.sources.party:
                yield from self._party(line)
            elif _LOADS_A_FILE.match(line.text):
                yield line._replace(text=f"pc {line.text}")
            else:
                yield line

    def _party(self, line: SourceLine) -> Iterator[SourceLine]:
        if not self.sources.party:
            self.mistakes.add(line, WodmagicError("There is no party. Set one with `%%cast`."))
            self.broken.append("")
        for group in self.sources.party.values():
            side = "pc" if group.pc else "npc"
            yield line._replace(text=f"{side} {spelled_name(group.name)}:")

    def _without_settings(self, lines: list[SourceLine]) -> list[SourceLine]:
        """Read the settings, and give the other lines."""
        others: list[SourceLine] = []
        cast = names_in(lines)
        for line in lines:
            with self.mistakes.of(line):
                is_cast = is_cast_line(line)
                if len(line.text) > (LONGEST_LINE if is_cast else limits.PHRASE):
                    raise WodmagicError(f"This line is too long: a step has at most {limits.PHRASE:,} characters.")
                if is_cast:
                    others.append(line if self.cast_only else as_step_if_named(line, cast))
                elif self._is_settings(line.text, cast, others):
                    read_settings(Cursor(line.text), self.settings)
                else:
                    others.append(line)
        return others

    def _is_settings(self, text: str, cast: set[str], earlier: list[SourceLine]) -> bool:
        """A line that starts with a name is a step, unless it is word for word a line of settings."""
        cursor = Cursor(text)
        if not starts_as_settings(cursor):
            return False
        name = take_name(cursor, {*cast, *house_rules()})
        if not name:
            return True
        if not is_only_settings(text):
            return False
        could_be_a_roll = cursor.peek().kind == "number" or (cursor.done and name not in cast)
        if could_be_a_roll and not self.cast_only and any(map(is_cast_line, earlier)):
            raise WodmagicError(
                f"This could be a setting, or a roll that starts with the name `{cursor.typed(0)}`. "
                f"Move a setting above the cast, or put a label before a roll: `Next: {text}`."
            )
        return True

    def _game(self, title: str, lines: list[SourceLine], usual: Game) -> Game:
        """As set or as titled, or that of the party, if any of them is taken as it stands, or else the `usual` one."""
        game = GAMES.get(self.settings.get("game", "")) or game_in_title(title)
        for line in lines if self.sources.party else ():
            own = self.sources.party.get(name_key(_bare_name(line.text)))
            if own and game and game is not own.game:
                cause = f"{own.name} is a {own.game.title} character. Write `game {own.game.name}`."
                raise WodmagicError(f"Line {self.mistakes.number_of(line)}: {cause}")
            if own:
                return own.game
        return game or game_of_sides(lines, (usual, *GAMES.values()))

    def _sorted(self, lines: list[SourceLine], game: Game) -> tuple[list[CastLines], list[SourceLine]]:
        spelled_out = []
        for line in lines:
            try:
                spelled_out += side_spelled_out(line, game)
            except WodmagicError as error:
                self.mistakes.add(line, error)
                self.broken.append("")
        return sorted_lines(with_sides(spelled_out, game) if self.cast_only else spelled_out, game)

    # The cast

    def _cast(self, line: SourceLine, own_lines: list[SourceLine], game: Game, options: Mapping[str, str]) -> None:
        cursor = Cursor(line.text)
        pc = side_of(cursor) == "pc"
        name, copies = name_of(cursor)
        self.broken.append(name_key(name))  # until the line is read to its end
        if len(self.members) >= limits.COMBATANTS:
            raise _crowded()
        known_mistakes = len(self.mistakes)
        span = range(line.span.start, [line, *own_lines][-1].span.stop)
        typed = read_entries(cursor, game)
        as_typed = Group(name, pc, copies, game, typed, typed)
        afresh = self.cast_only and typed  # a party that is set again owes nothing to the last
        sources = self.sources._replace(party={}) if afresh else self.sources
        for group in groups_of(as_typed, [each.text for each in own_lines], sources):
            if own_lines:
                group = with_own_lines(group, own_lines, self.mistakes)
            if game.lines:
                group = group._replace(entries=game.lines.used_up(group.entries))
            if len(self.mistakes) > known_mistakes:
                return
            self._enlist(group, span, options)
        self.broken.pop()

    def _enlist(self, group: Group, span: range, options: Mapping[str, str]) -> None:
        members = group.members(options)
        names = {name_key(each): each for each in (group.name, *(member.name for member in members))}
        for key, name in names.items():
            if key in self.names:
                raise WodmagicError(f"`{name}` is in the cast twice. Rename one, or use `x2` for copies.")
        if len(self.members) + len(members) > limits.COMBATANTS:
            raise _crowded()
        self.names |= set(names)
        self.members += members
        self.groups.append((group, span))

    # The steps

    def _steps(
        self, lines: list[SourceLine], characters: list[CastLines], game: Game, options: Mapping[str, str]
    ) -> StepReader:
        steps = StepReader(Cast(self.members, options), game)
        self.typed_steps = [line.text for line in lines]
        if self.cast_only:
            for line in lines:
                self.mistakes.add(line, self._not_in_a_party(line, game))
            return steps
        if not lines and not self.mistakes and self._is_a_fight():
            last_character, _ = characters[-1]
            lines = [SourceLine("fight", last_character.span)]
        for line in lines:
            try:
                self._step(steps, line, game)
            except WodmagicError as error:
                if not self._follows_from_the_cast(line):
                    self.mistakes.add(line, error)
        return steps

    def _not_in_a_party(self, line: SourceLine, game: Game) -> WodmagicError:
        if is_headed_by_a_name(line.text, self.names, game):
            head = line.text.partition(":")[0].strip()
            return WodmagicError(_NO_STEPS, advice=f"If `{head}` is a character's name, put `pc` before it.")
        return WodmagicError(_NO_STEPS)

    def _is_a_fight(self) -> bool:
        """Whether a cast with no steps is one. If nobody is given an attack, it is a cast for %roll."""
        if len({member.pc for member in self.members}) < 2:
            return False
        implied = {group.name for group, _ in self.groups if group.implied}
        all_able = all(each.sheet.can_fight for each in self.members)
        return any(each.sheet.armed and (all_able or each.group not in implied) for each in self.members)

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

    def _unused(self, steps: StepReader, game: Game) -> tuple[Unused, ...]:
        found = []
        for group, _ in self.groups:
            member = next(member for member in self.members if member.group == group.name)
            own = member.sheet.unused(steps.traits_used.get(group.name, ()))
            if member.sheet.ignoring:
                own = [Unused(", ".join(member.sheet.ignoring), _UNREAD), *own]
            found += [replace(each, text=f"{group.name}: {each.text}") for each in own]
            found += group.doubts
        for name, value in self.settings.items():
            if name in all_settings() and name not in game.settings:
                found.append(Unused(f"{name} {value}", f"{game.title} has no such option."))
        return tuple(dict.fromkeys((*found, *steps.unused)))


def _bare_name(line: str) -> str:
    """The name on a cast line that has nothing else."""
    cursor = Cursor(line[:LONGEST_LINE])
    with suppress(WodmagicError):
        if side_of(cursor):
            name, copies = name_of(cursor)
            if cursor.done and copies is None:
                return name
    return ""


def _a_line(game: Game) -> str:
    noun = noun_for_lines(game)
    article = "An" if noun[0] in "aeiou" else "A"
    return f"{article} {noun} line"


def cast_text(game: Game, groups: list[Group]) -> str:
    return "\n".join([f"game {game.name}", *(group.spelled(whole=True) for group in groups)])


def _crowded() -> WodmagicError:
    return WodmagicError(f"An encounter has at most {limits.COMBATANTS} combatants. Use fewer.")
