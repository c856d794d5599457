"""The monsters of SRD 5.1 and the twelve classes, by name."""

from __future__ import annotations

import re
from fractions import Fraction
from functools import cache
from pathlib import Path
from typing import NamedTuple

from wodmagic.core.errors import WodmagicError
from wodmagic.core.telling.blocks import Block, Copy, Line, Listing, Title
from wodmagic.syntax.encounters.encounter import read_encounter
from wodmagic.syntax.files.rows import Row
from wodmagic.syntax.words import closest, fold

from .heroes import CLASSES, hero_row
from .sheet import MOST_LEVEL

FILE = Path(__file__).parent / "bestiary.txt"
_CREDIT = "From the System Reference Document 5.1 by Wizards of the Coast LLC, under CC BY 4.0."
_BUILD = (
    "Our reading of the class: a plain build with no feats. From level 5 its weapons count as magical, with no bonus. "
    "Add `no magic weapons` to its line to go without."
)
_RATING = r"(\d{1,2}(?:/[248]|\.\d{1,3})?)"


class Monster(NamedTuple):
    row: Row
    rating: Fraction


@cache
def _monsters() -> dict[str, Monster]:
    monsters = {}
    for text in FILE.read_text("utf-8").strip().split("\n\n")[1:]:
        head, *lines = text.splitlines()
        found = re.fullmatch(r'npc (.*?): (.*?)(?:, ignoring "(.*)")?', head)
        assert found
        name, entries, unread = found.groups()
        rating = re.findall(r", cr ([\d/]+)", entries)[0]
        row = Row(
            name, {}, name, tuple(map(str.strip, lines)), tuple(unread.split("; ") if unread else ()), None, entries
        )
        monsters[_key(name)] = Monster(row, Fraction(rating))
    for key, monster in list(monsters.items()):  # a shapechanger's bare name is its form for fighting
        if found := re.fullmatch(r"(\w+) (?:hybrid|vampire) form", key):
            monsters[found[1]] = monster
    for alias in "succubus", "incubus":
        monsters[alias] = monsters["succubus incubus"]
    monsters["deep gnome"] = monsters["svirfneblin"] = monsters["deep gnome svirfneblin"]
    return monsters


def _key(name: str) -> str:
    return " ".join(re.sub(r"[^\w']", " ", fold(name).replace("’", "'")).split())


def _class_and_level(name: str) -> tuple[str, int] | None:
    """`fighter 5`, `level 5 fighter`."""
    without_ordinals = re.sub(r"(?<=\d)(st|nd|rd|th)\b", "", _key(name))
    words = [word for word in without_ordinals.split() if word not in ("a", "level", "lvl")]
    classes = [word for word in words if word in CLASSES]
    levels = [word for word in words if word not in CLASSES]
    if len(classes) != 1 or len(levels) != 1 or not re.fullmatch("[0-9]{1,9}", levels[0]):
        return None
    return classes[0], int(levels[0])


class Bestiary:
    levels = (1, MOST_LEVEL)

    def find(self, name: str) -> Row | None:
        if build := _class_and_level(name):
            if not 1 <= build[1] <= MOST_LEVEL:
                raise WodmagicError(f"A class has levels 1 to {MOST_LEVEL}, as in `like {build[0]} 5`.")
            return hero_row(*build)
        key = _key(name)
        for each in key, key.removesuffix("s"), re.sub("ves$", "f", key):
            if each in _monsters():
                return _monsters()[each].row
        return None

    def names(self) -> list[str]:
        return [*dict.fromkeys(each.row.name for each in _monsters().values()), *(f"{name} 5" for name in CLASSES)]

    def level(self, name: str) -> int | None:
        build = _class_and_level(name)
        return build[1] if build else None

    def at_level(self, name: str, level: int) -> str | None:
        build = _class_and_level(name)
        return f"{build[0]} {level}" if build else None

    def look_up(self, words: str) -> list[Block]:
        if row := self.find(words):
            return self._shown(row)
        monsters = list({each.row.name: each for each in _monsters().values()}.values())
        if ratings := re.fullmatch(rf"(?:cr|challenge) ?{_RATING}(?: ?(?:\.\.|-) ?{_RATING})?", fold(words)):
            low, high = Fraction(ratings[1]), Fraction(ratings[2] or ratings[1])
            found = [each for each in monsters if low <= each.rating <= high]
        else:
            found = [each for each in monsters if _key(words) in _key(each.row.name)]
        if not found:
            meant = closest(fold(words), self.names())
            advice = "" if meant else "Write a name, a part of one, or a rating such as `cr 3`."
            raise WodmagicError(f"No monster answers to `{words[:60]}`.", meant=meant, advice=advice)
        rows = [
            (each.row.name, str(each.rating), *re.findall(r"(?:hp|ac) (\d+)", each.row.written)[:2])
            for each in sorted(found, key=lambda each: each.rating)
        ]
        return [
            Title(words or "The bestiary", f"{len(found)} of {len(monsters)} monsters"),
            Listing(("Name", "CR", "HP", "AC"), rows),
            Line(_CREDIT, "quiet"),
        ]

    def _shown(self, row: Row) -> list[Block]:
        if monster := _monsters().get(_key(row.name)):
            title = Title(row.name, f"CR {monster.rating}")
            line, note = f"npc {row.name}", _CREDIT
        else:
            title = Title(row.name.title(), "")
            line, note = f'pc Hero: like "{row.name}"', _BUILD
        text = read_encounter(f"game dnd5e\n{line}").scene.cast_text.partition("\n")[2]
        return [title, Copy(text), Line(note, "quiet")]
