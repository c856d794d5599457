"""`$name`: a number, a phrase or a character from the notebook, put into the text. Nothing is evaluated."""

from __future__ import annotations

import json
import re
from collections.abc import Mapping
from numbers import Integral, Real
from typing import Any

from wodmagic.core import limits
from wodmagic.core.errors import Spot, WodmagicError
from wodmagic.scenes.cast import Character

from .words import closest

_VARIABLE = re.compile(r'(?P<skip>#[^;\n]*|"[^"\n]*")|\$(?:\{(?P<braced>[^\W\d]\w*)\}|(?P<name>[^\W\d]\w*))')
_LOADED = re.compile(r'(\bload +)"?\$(?:\{(\w+)\}|(\w+))(?![\w./])"?', re.IGNORECASE)


def with_loaded(text: str, namespace: Mapping[str, Any]) -> tuple[str, dict[str, str]]:
    """`load $block` becomes `load "$block"` where the variable holds a file's content and not its name."""
    contents = {}

    def quoted(found: re.Match[str]) -> str:
        name = found[2] or found[3]
        value = namespace.get(name)
        if isinstance(value, dict | list):
            value = json.dumps(value, default=str, skipkeys=True)
        if not isinstance(value, str) or not ("\n" in value.strip() or value.lstrip().startswith(("{", "["))):
            return found[0]
        if len(value) > limits.FILE_BYTES:
            raise WodmagicError(f"`{name}` is over the limit of 10 MB. Keep only the characters in it.")
        contents[f"${name}"] = value
        return f'{found[1]}"${name}"'

    return _LOADED.sub(quoted, text), contents


def substituted(text: str, namespace: Mapping[str, Any]) -> tuple[str, list[Character]]:
    """The text with its variables filled in, and the characters that they named. Labels are left as they are."""
    characters: list[Character] = []

    def value_of(found: re.Match[str]) -> str:
        name = found["braced"] or found["name"]
        if not name:
            return found[0]
        value = namespace.get(name)
        if isinstance(value, Character):
            characters.append(value)
            return value.name
        if isinstance(value, float) and value.is_integer():
            value = int(value)
        written = _written(value)
        if written is None:
            raise _unusable(name, value, namespace).at(_place_in_its_line(found))
        return written

    return _VARIABLE.sub(value_of, text), characters


def with_numbers_left_open(text: str, namespace: Mapping[str, Any]) -> str:
    """The text with all but its numbers filled in. Those may come from a roll, and differ from run to run."""

    def filled(found: re.Match[str]) -> str:
        if isinstance(namespace.get(found["braced"] or found["name"]), Real):
            return found[0]
        return substituted(found[0], namespace)[0]

    return _VARIABLE.sub(filled, text)


def _written(value: object) -> str | None:
    """A number, a range or a short text as it would be typed. None for anything else."""
    if isinstance(value, Integral) and not isinstance(value, bool) and abs(int(value)) < 10**40:
        return str(int(value))
    if isinstance(value, range) and value and value.step == 1 and max(-value.start, value.stop) < limits.TOTAL:
        return f"{value[0]}..{value[-1]}"
    if isinstance(value, str) and len(value) <= limits.PHRASE:
        return " ".join(value.splitlines())
    return None


def _unusable(name: str, value: object, namespace: Mapping[str, Any]) -> WodmagicError:
    if name in namespace:
        kind = type(value).__name__
        return WodmagicError(f"`{name}` holds a {kind}. Use a whole number, a range, a short phrase or a character.")
    known = [key for key in namespace if isinstance(key, str) and not key.startswith("_")]
    meant = closest(name.lower(), known)
    advice = "" if meant else "Run the cell that sets it."
    return WodmagicError(f"`{name}` is not defined in this notebook.", meant=meant, advice=advice)


def _place_in_its_line(found: re.Match[str]) -> Spot:
    start = found.string.rfind("\n", 0, found.start()) + 1
    line = found.string[start:].split("\n", 1)[0]
    return Spot(line, found.start() - start, found.end() - start)
