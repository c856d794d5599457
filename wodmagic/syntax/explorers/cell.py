"""The lines of an `%%explore` cell. Each is a caption, a slider, an aim, the curve's slider, or a phrase."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from fractions import Fraction
from itertools import islice

from wodmagic.core import limits
from wodmagic.core.errors import WodmagicError, either
from wodmagic.scenes.cast import unlisted

from ..encounters.lines import SourceLine
from ..encounters.mistakes import Mistakes
from ..phrases.aims import AIM_NEEDS_A_CHANCE, aim_taken
from ..phrases.draft import Phrase
from ..phrases.phrase import Scope, read_phrases
from ..tokens import normalised
from ..words import closest, fold
from .blanks import Blanks, Setting, Variables, blanks_of, ends_in_a_keyword, is_called
from .sliders import SLIDER, Slider, read_slider

_FIRST_LINE = 2  # the magic's own is the first
_MOST_TRIES = 24  # settings at which a phrase is read, before it is refused
_MOST_COLONS = 3
_CURVE = re.compile(r"(?i)(?:curve(?: +(?:along|over|by))?|along)(?P<colon> *:)? *(?<!\w)\$?(?P<name>[^\W\d][\w -]*)")
_BARE_AIM = re.compile(r"(?i)aim(?: +(?:at|for))?(?:[ :=]*\d+|[ :=]*\$\S+%)?")
_PASTED = re.compile(r"%(?:odds|explore|roll) +")


@dataclass
class NamedPhrase:
    """One of its phrases. Where it has no `name`, the curve calls it by its `text`."""

    name: str
    text: str
    blanks: Blanks
    plain: set[str] = field(default_factory=set)  # its texts that needed no respelling, without their numbers

    @property
    def called(self) -> str:
        return self.name or self.text

    def name_at(self, setting: Setting, sliders: Sequence[Slider]) -> str:
        """A name such as `d$sides` follows its slider. Any other `$` is only a letter."""
        with suppress(WodmagicError):
            if "$" in self.name:
                return blanks_of(self.name, sliders, Variables((), str)).filled(setting)
        return self.name

    def read(self, setting: Setting, scope: Scope) -> list[Phrase]:
        """One phrase, or one for each of the party.

        The search for another spelling is slow. Words that could be read as they stand have no need of it.
        """
        text = self.blanks.filled(setting)
        if ";" in text:
            raise WodmagicError("A value here holds a `;`. Give each phrase a line of its own.")
        words = re.sub(r"[-+]?\d+", "", text)
        try:
            phrases = read_phrases(text, replace(scope, respells=False))
        except WodmagicError:
            if words in self.plain:
                raise
            return read_phrases(text, scope)
        self.plain.add(words)
        return phrases


@dataclass
class ExplorerCell:
    title: str
    captions: list[str] = field(default_factory=list)
    sliders: list[Slider] = field(default_factory=list)
    entries: list[NamedPhrase] = field(default_factory=list)
    aim: Fraction | None = None
    along: str = ""  # the slider of the curve, if the cell chooses one


def read_cell(title: str, text: str, variables: Variables, scope: Callable[[], Scope]) -> ExplorerCell:
    """`scope` knows the characters that the variables have named so far."""
    lines = text.splitlines()
    if len(lines) > limits.LINES:
        raise WodmagicError(f"An explorer has at most {limits.LINES:,} lines, and this has {len(lines):,}. Shorten it.")
    if len(title) > limits.PHRASE:
        raise WodmagicError(f"A title has at most {limits.PHRASE:,} characters. Shorten it.")
    numbered = [SourceLine(line.strip(), range(at, at + 1)) for at, line in enumerate(lines)]
    return _CellReader(title.strip(), variables, scope).read(numbered)


class _CellReader:
    def __init__(self, title: str, variables: Variables, scope: Callable[[], Scope]) -> None:
        self.cell, self.variables, self.scope = ExplorerCell(title), variables, scope
        self.mistakes = Mistakes(_FIRST_LINE)
        self.slider_lines: dict[str, SourceLine] = {}
        self.phrases = 0  # that were typed, whether or not they can be read

    def read(self, lines: Sequence[SourceLine]) -> ExplorerCell:
        """The sliders come first, wherever they stand, since nothing else can be read without them."""
        others = []
        for line in lines:
            with self.mistakes.of(line):
                others += self._unless_slider_or_caption(line)
        self._refuse_mistakes()
        for line in others:
            with self.mistakes.of(line):
                if not (self._curve(line.text) or self._aim(line.text)):
                    self._phrases(line.text)
        self._refuse_mistakes()
        if not self.cell.entries:
            raise WodmagicError("An explorer needs a phrase to chart. Add a line such as `Attack: 1d20+5 dc 15`.")
        used = {name for entry in self.cell.entries for name in entry.blanks.sliders}
        for name, line in self.slider_lines.items():
            if name not in used:
                advice = f"Write `${name}` where its value belongs, or take this line out."
                self.mistakes.add(line, WodmagicError(f"No phrase uses the slider `{name}`.", advice=advice))
        self._refuse_mistakes()
        return self.cell

    def _refuse_mistakes(self) -> None:
        if self.mistakes:
            raise self.mistakes.as_one("explorer", "")

    def _unless_slider_or_caption(self, line: SourceLine) -> list[SourceLine]:
        if len(line.text) > limits.PHRASE:
            raise WodmagicError(f"A line has at most {limits.PHRASE:,} characters. Shorten it.")
        if line.text.startswith(">"):
            self.cell.captions += filter(None, [line.text[1:].strip()])
            return []
        text = unlisted(line.text)
        if SLIDER.match(text):
            self._slider(line, self.variables.filled(_without_own_dollar(text.partition("#")[0])))
            return []
        return [line._replace(text=text)] if text.partition("#")[0].strip(" ;") else []

    def _slider(self, line: SourceLine, text: str) -> None:
        slider = read_slider(text)
        if any(is_called(other, slider.name) for other in self.cell.sliders):
            raise WodmagicError(f"There are two sliders called `{slider.name}`. Rename one.")
        if len(self.cell.sliders) == limits.SLIDERS:
            raise WodmagicError(f"An explorer has at most {limits.SLIDERS} sliders. Write a number in place of one.")
        self.cell.sliders.append(slider)
        self.slider_lines[slider.name] = line

    def _curve(self, line: str) -> bool:
        """Take `curve along target`. With a colon and no slider's name, it is a phrase that is called Curve."""
        found = _CURVE.fullmatch(line.partition("#")[0].strip())
        if not found:
            return False
        names = [slider.name for slider in self.cell.sliders]
        chosen = [slider.name for slider in self.cell.sliders if is_called(slider, found["name"])]
        if not chosen and found["colon"]:
            return False
        if not chosen:
            advice = f"Choose {either(names)}." if names else "Add one."
            cause = f"There is no slider `{found['name']}` for the curve."
            raise WodmagicError(cause, meant=closest(fold(found["name"]), names), advice=advice)
        if self.cell.along:
            raise WodmagicError("The curve goes along one slider. Keep one `curve` line.")
        self.cell.along = chosen[0]
        return True

    def _aim(self, line: str) -> bool:
        """Take a line that is only an aim."""
        line = line.partition("#")[0].strip(" ;")
        if not fold(line).startswith("aim"):
            return False
        with suppress(WodmagicError):
            line = self.variables.filled(line)
        if _BARE_AIM.fullmatch(line):
            raise WodmagicError(AIM_NEEDS_A_CHANCE)
        return not self._without_aim(line)

    def _without_aim(self, text: str) -> str:
        rest, aim, _ = aim_taken(text)
        if aim and self.cell.aim not in (None, aim):
            raise WodmagicError("One chart has one aim. Keep one.")
        self.cell.aim = aim or self.cell.aim
        return rest

    def _phrases(self, line: str) -> None:
        for part in filter(str.strip, line.split(";")):
            self.phrases += 1
            if self.phrases == limits.COMPARED + 1:
                raise WodmagicError(
                    f"An explorer compares at most {limits.COMPARED} phrases. Move some to another cell."
                )
            if self.phrases > limits.COMPARED:
                return
            body, _, label = self._without_aim(part).partition("#")
            entry = self._entry(body.strip())
            entry.name = entry.name or label.strip()
            if any(fold(other.called) == fold(entry.called) for other in self.cell.entries):
                raise WodmagicError(f"There are two phrases called `{entry.called}`. Rename one.")
            self.cell.entries.append(entry)

    def _entry(self, line: str) -> NamedPhrase:
        """The first way to take the line that can be read, at the first setting at which any can."""
        entries, refusals = [], []
        for name, text in _namings(line):
            try:
                entries.append(NamedPhrase(name, text, blanks_of(text, self.cell.sliders, self.variables)))
            except WodmagicError as error:
                refusals.append(error)
        if not entries:
            raise refusals[0]
        used = [slider for slider in self.cell.sliders if any(slider.name in each.blanks.sliders for each in entries)]
        for setting in islice(_settings(used), _MOST_TRIES):
            for entry in entries:
                try:
                    _check(entry.read(setting, self.scope()))
                except WodmagicError as error:
                    refusals.append(_as_typed(error, entry, self.cell.sliders))
                else:
                    return entry
        raise refusals[0]


def _without_own_dollar(line: str) -> str:
    """In `slider $pool: 1..10`, the name is not a variable's."""
    return re.sub(r"(?i)^(slider *)\$", r"\1 ", line)


def _check(phrases: Sequence[Phrase]) -> None:
    for phrase in phrases:
        if not (phrase.slots or any(phrase.actors)):
            phrase.rule()


def _as_typed(error: WodmagicError, entry: NamedPhrase, sliders: Sequence[Slider]) -> WodmagicError:
    """A line to try would have numbers in place of the sliders, so the word that was meant is of more use."""
    fault = error.place.text[error.place.start : error.place.end] if error.place else ""
    for slider in sliders:
        if slider.name not in entry.blanks.sliders and is_called(slider, re.split(r"(?<=\w)}", fault)[0].lstrip("{")):
            return WodmagicError(f"A slider's name needs `$` before it: write `${slider.name}`.", place=error.place)
    return error.with_fixes(()) if entry.blanks.sliders and error.meant else error


def _namings(line: str) -> list[tuple[str, str]]:
    """Each name and phrase that the line may be, the likeliest first. A phrase can have colons of its own."""
    colons = [found.start() for found in re.finditer(":", normalised(line))][:_MOST_COLONS]
    named = [(line[:at].strip(), line[at + 1 :].strip()) for at in colons]
    namings = [*named, ("", line)]
    if named and _is_one_phrase(*named[0]):
        namings = [("", line), *named]
    return [(name, _PASTED.sub("", text, count=1)) for name, text in namings]


def _is_one_phrase(before: str, after: str) -> bool:
    """Whether a colon is likely that of bands, as in `2d6: 6- miss, 7+ hit`, or of an option, as in `7 diff: 3`."""
    if ":" in after or not re.search(r"[\d$]", before):
        return False
    return "$" in before or ends_in_a_keyword(before) or bool(re.match(r"[-\d+$ .]+ [^\W\d][\w ]*, *[\d$]", after))


def _settings(sliders: Sequence[Slider]) -> Iterator[Setting]:
    """Where they start, and then others: each slider at its ends, and all of them in between."""
    start = {slider.name: slider.start for slider in sliders}
    settings = [start]
    settings += [{**start, slider.name: slider.values[end]} for end in (-1, 0) for slider in sliders]
    for share in (4, 8, 2, 6, 1, 3, 5, 7):
        settings.append({slider.name: slider.values[(len(slider.values) - 1) * share // 8] for slider in sliders})
    for at, setting in enumerate(settings):
        if setting not in settings[:at]:
            yield setting
