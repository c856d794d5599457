"""An encounter's text: settings, cast and steps. All of its mistakes are reported at once."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any, NamedTuple

from ..core import limits
from ..core.errors import WodmagicError
from ..core.fields import Field, fields_of
from ..encounter.cast import Cast
from ..encounter.scene import Scene
from ..encounter.sheet import GAMES, Sheet
from ..games.wod5 import Contest
from .cast import Group, name_of, read_groups
from .options import COMMON, ValueReader, put
from .steps import StepReader
from .tokens import Cursor, name_key, normalised

RULE_OPTIONS = {
    **{name: fields_of(Contest)[name] for name in ("ties", "ragereroll", "fullwillpower")},
    "recover": Field(
        "choice",
        "what a new night clears",
        choices=("all", "attribute"),
        name="recover",
        keyword="recover",
        default="all",
    ),
}
SETTINGS = {
    "game": Field("choice", "whose rules", choices=GAMES, name="game", keyword="game"),
    "seed": COMMON["seed"],
    "trials": Field("number", "simulate so many times", 1, limits.TRIALS, name="trials", keyword="trials"),
    **RULE_OPTIONS,
}
_GAME_ALIASES = {
    "5e": "dnd5e",
    "dnd": "dnd5e",
    "d&d": "dnd5e",
    "pf2": "pf2e",
    "pathfinder": "pf2e",
    "v5": "wod5",
    "wod": "wod5",
}
_MOST_ERRORS = 50
_LONGEST_LINE = 10 * limits.PHRASE


class Line(NamedTuple):
    text: str
    span: range  # of the lines of the text that it was joined from


class Script(NamedTuple):
    scene: Scene
    lines: list[str]
    groups: list[tuple[Group, range]]  # with the lines that declare them


def logical_lines(lines: list[str]) -> Iterator[Line]:
    """Without comments and blanks, and joined where one ends in a comma."""
    text, first = "", 0
    for number, line in enumerate(lines):
        plain = normalised(line[: _LONGEST_LINE + 1])
        end = re.match(r'(?:[^#"]+|"[^"]*"|")*', plain).end()  # type: ignore[union-attr]
        if not plain[:end].strip():
            continue
        first = first if text else number
        text = f"{text} {line[len(plain) - len(plain.lstrip()) : len(plain[:end].rstrip())]}".lstrip()
        if not plain[:end].rstrip().endswith(","):
            yield Line(text, range(first, number + 1))
            text = ""
    if text:
        yield Line(text, range(first, len(lines)))


def read_script(text: str, title: str = "", options: Mapping[str, str] | None = None, first_line: int = 1) -> Script:
    """`options` are the notebook's rule options, which the text's own override."""
    if not isinstance(text, str):
        raise WodmagicError(f"An encounter is text, not {type(text).__name__}.")
    lines = re.split(r"\r\n|\r|\n", text.rstrip())
    if len(lines) > limits.LINES:
        raise WodmagicError(f"An encounter has at most {limits.LINES:,} lines, and this has {len(lines):,}. Split it.")
    body = list(logical_lines(lines))
    if body and body[0].text.startswith("%%encounter"):
        title = body.pop(0).text.removeprefix("%%encounter").strip() or title
    return _Reader(first_line).script(title, lines, body, options or {})


class _Reader:
    def __init__(self, first_line: int) -> None:
        self.first_line = first_line
        self.errors: list[tuple[int, str]] = []
        self.settings: dict[str, Any] = {}
        self.groups: list[tuple[Group, range]] = []
        self.sheets: list[Sheet] = []
        self.names: set[str] = set()
        self.broken: list[str] = []  # names whose cast lines are at fault

    @contextmanager
    def _at(self, line: Line) -> Iterator[None]:
        try:
            yield
        except WodmagicError as error:
            self.errors.append((line.span.start + self.first_line, str(error)))

    def script(self, title: str, lines: list[str], body: list[Line], defaults: Mapping[str, str]) -> Script:
        cast_lines, step_lines = [], []
        for line in body:
            with self._at(line):
                cursor = Cursor(line.text[:_LONGEST_LINE])
                side = cursor.words("pc", "npc") if cursor.peek(1).key != ":" else None
                if len(line.text) > (_LONGEST_LINE if side else limits.PHRASE):
                    raise WodmagicError(f"This line is too long: a step has at most {limits.PHRASE:,} characters.")
                if side:
                    cast_lines.append((line, cursor, side == "pc"))
                elif not self._setting(cursor):
                    step_lines.append(line)
        game = self.settings.get("game", "wod5")
        options = {**defaults, **{name: value for name, value in self.settings.items() if name in RULE_OPTIONS}}
        for line, cursor, pc in cast_lines:
            with self._at(line):
                self._cast(line, cursor, pc, game, options.get("recover", "all"))
        steps = StepReader(Cast(self.sheets, options), game)
        armed = any("attack" in sheet.entries for sheet in self.sheets)  # if nobody is, it is a cast for %roll
        if not step_lines and len({sheet.pc for sheet in self.sheets}) == 2 and armed and not self.errors:
            step_lines = [Line("fight", cast_lines[-1][0].span)]
        for line in step_lines:
            before = len(self.errors)
            with self._at(line):
                steps.read(line.text)
            if len(self.errors) > before and self._follows_from_the_cast(line):
                del self.errors[before:]
        if not body:
            raise WodmagicError(
                "The encounter is empty. Start with a cast line, such as `pc Mara: dexterity 3, stealth 2`."
            )
        self._report()
        scene = Scene(
            title, game, tuple(self.sheets), tuple(steps.actions), options, *map(self.settings.get, ("seed", "trials"))
        )
        return Script(scene, lines, self.groups)

    def _follows_from_the_cast(self, line: Line) -> bool:
        """Whether a step's mistake may only be that of a cast line, which is reported already."""
        key = name_key(line.text)
        everyone = "fight" in key and " vs " not in key
        return any(everyone or re.search(rf"(?<!\w){re.escape(name)}(?!\w)", key) or not name for name in self.broken)

    def _setting(self, cursor: Cursor) -> bool:
        """Take a line of settings. `Recover: Kesh recovery` is a step, whose label only looks like one."""
        spec, length = cursor.look(SETTINGS)
        if spec is None:
            return False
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
            if not (spec := cursor.match(SETTINGS)):
                raise cursor.error("A setting takes one value. Put anything else on a line of its own.")
            alias = (
                cursor.match(_GAME_ALIASES)
                if spec.name == "game" and not cursor.look(dict.fromkeys(GAMES, 1))[0]
                else None
            )
            put(cursor, self.settings, spec, alias or ValueReader(cursor, ranges=False).value(spec, None, first), first)
        return True

    def _cast(self, line: Line, cursor: Cursor, pc: bool, game: str, recover: str) -> None:
        name, copies = name_of(cursor)
        self.broken.append(name_key(name))
        if len(self.sheets) >= limits.COMBATANTS:
            raise _crowded()
        for group in read_groups(cursor, pc, name, copies, game):
            sheets = group.sheets(game, recover)
            names = {name_key(each): each for each in (group.name, *(sheet.name for sheet in sheets))}
            if twice := [each for key, each in names.items() if key in self.names]:
                raise WodmagicError(f"`{twice[0]}` is in the cast twice. Rename one, or use `x2` for copies.")
            if len(self.sheets) + len(sheets) > limits.COMBATANTS:
                raise _crowded()
            self.names |= set(names)
            self.sheets += sheets
            self.groups.append((group, line.span))
        self.broken.pop()

    def _report(self) -> None:
        messages = [f"Line {number}: {message}" for number, message in sorted(self.errors)]
        if len(messages) > _MOST_ERRORS:
            messages[_MOST_ERRORS:] = [f"There are {len(messages) - _MOST_ERRORS} more."]
        if messages:
            raise WodmagicError(
                f"This encounter has {len(self.errors)} mistakes.\n" * (len(messages) > 1) + "\n".join(messages)
            )


def _crowded() -> WodmagicError:
    return WodmagicError(f"An encounter has at most {limits.COMBATANTS} combatants. Use fewer.")
