"""A phrase with `$name` in it, to be filled in from the sliders at each setting. Nothing is evaluated."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from typing import NamedTuple

from wodmagic.core.errors import WodmagicError, pointing
from wodmagic.core.rules.fields import fields_of

from ..phrases.phrase import all_rules
from ..words import closest, english, fold
from .sliders import Slider, Value

Setting = Mapping[str, Value]  # by each slider's name
NOTHING = ("none", "nothing", "normal", "neither")  # values that may stand for no words at all
_DOLLAR = re.compile(r"\$(?:\{(?P<braced>[^{}]*)\}|(?P<name>[^\W\d]\w*))")
_NOTATION = re.compile(r"(?i)(?:[a-z]{1,2}(?:\d\w*)?)?")  # the rest of a word such as `$nd6`


class Variables(NamedTuple):
    """The notebook's: their names, and what puts them into a text."""

    names: Collection[str]
    filled: Callable[[str], str]


def ends_in_a_keyword(text: str) -> bool:
    """Whether its last word is an option that takes a value."""
    word = english(fold("".join(text.rstrip(" :=").split()[-1:])))
    specs = [spec for rule in all_rules() for spec in fields_of(rule).values() if spec.kind not in ("flag", "tag")]
    return any(word in (spec.keyword, *spec.aliases) for spec in specs)


class Blanks(NamedTuple):
    pieces: Sequence[str | Slider]

    @property
    def sliders(self) -> set[str]:
        return {piece.name for piece in self.pieces if isinstance(piece, Slider)}

    def filled(self, setting: Setting) -> str:
        """A word such as `none` is left out, unless the phrase has a use for it."""
        others = [str(setting[name]) for name in self.sliders if str(setting[name]).lower() not in NOTHING]
        rest = " ".join([*others, *(piece for piece in self.pieces if isinstance(piece, str))]).lower()
        text = ""
        for piece in self.pieces:
            if isinstance(piece, str):
                text += piece
            elif _is_nothing(str(setting[piece.name]).lower(), text, rest):
                text = re.sub(r"[-+] *$", "", text)
            else:
                text = _joined(text, setting[piece.name], piece.signed)
        return " ".join(text.split())


def _is_nothing(word: str, before: str, rest: str) -> bool:
    """It may instead be an option's value, or the name of a face or of a thing in a bag."""
    if word not in NOTHING:
        return False
    is_a_name = before.count("{") > before.count("}") or word in re.findall(r"\w+", f"{before.lower()} {rest}")
    return not (is_a_name or ends_in_a_keyword(before))


def _joined(before: str, value: Value, signed: bool) -> str:
    """Two signs make one, and a modifier that follows a number keeps its plus."""
    text = str(value)
    sign = re.search(r"([-+]) *$", before)
    if sign and text.startswith(("-", "+")) and (sign[1] == "+" or isinstance(value, int)):
        merged = "+" if sign[1] == text[0] else "-"
        return before[: sign.start()] + merged + sign[0][1:] + text[1:]
    if signed and isinstance(value, int) and value >= 0 and re.search(r"[\d)!] *$", before):
        return f"{before}+{text}"
    return before + text


def _key(name: str) -> str:
    return fold(name.replace("-", " "))


def is_called(slider: Slider, name: str) -> bool:
    return _key(slider.name) == _key(name)


def blanks_of(text: str, sliders: Sequence[Slider], variables: Variables) -> Blanks:
    """A name is a slider's before it is the notebook's. The notebook's variables are filled in once, here."""
    pieces: list[str | Slider] = []
    done = 0
    while found := _DOLLAR.search(text, done):
        pieces.append(text[done : found.start()])
        piece, done = _meant_by(found, sliders, variables)
        pieces.append(piece)
        if isinstance(piece, Slider) and re.search(r"\d$", text[: found.start()]) and _would_run_together(piece):
            cause = f"The value of `{piece.name}` would run together with the number before it."
            raise pointing(cause, text, found.start(), done, advice="Put a `+` or a space between them.")
    return Blanks([*pieces, text[done:]])


def _would_run_together(slider: Slider) -> bool:
    return not slider.signed and any(isinstance(value, int) for value in slider.values)


def _meant_by(found: re.Match[str], sliders: Sequence[Slider], variables: Variables) -> tuple[str | Slider, int]:
    """A slider or a variable's text, and where its name ends."""
    text, name = found.string, found["name"] or found["braced"].strip()
    if found["name"]:
        begun = list(_begun(text, found.start("name"), sliders))
    else:
        begun = [(slider, found.end(), "") for slider in sliders if is_called(slider, name)]
    for slider, end, rest in begun:
        if not rest:
            return slider, end
    if name in variables.names:
        return variables.filled(f"${{{name}}}"), found.end()
    for slider, end, rest in begun:
        if _NOTATION.fullmatch(rest):
            return slider, end
    raise _unknown(found, name, sliders, variables)


def _begun(text: str, start: int, sliders: Sequence[Slider]) -> Iterator[tuple[Slider, int, str]]:
    """Each slider whose name stands here, the longest first, with where it ends and the rest of that word."""
    for slider in sorted(sliders, key=lambda slider: -len(slider.name)):
        end = start + len(slider.name)
        if is_called(slider, text[start:end]):
            yield slider, end, re.split(r"\W", text[end:], maxsplit=1)[0]


def _unknown(found: re.Match[str], name: str, sliders: Sequence[Slider], variables: Variables) -> WodmagicError:
    if not re.fullmatch(r"[^\W\d][\w ]*", name):
        cause = "Only a name can stand in `${...}`, since nothing is worked out there."
        return pointing(cause, found.string, *found.span(), advice="A phrase does its own sums, as in `($n+1)d6`.")
    theirs = [each for each in variables.names if isinstance(each, str) and not each.startswith("_")]
    meant = closest(fold(name), [slider.name for slider in sliders]) or closest(fold(name), theirs)
    return pointing(
        f"`${name}` is neither a slider nor a variable of this notebook.",
        found.string,
        *found.span(),
        meant=meant and f"${meant}",
        advice="" if meant else f"Add a line such as `slider {name}: 1..10`.",
    )
