"""Keys that are equal where two values do the same, though Python tells them apart, as it does a lambda made twice.

Two that differ never get one key. Whatever cannot be seen into is only like itself.
"""

from __future__ import annotations

import builtins
import dis
import sys
from collections import Counter, OrderedDict, defaultdict, deque
from collections.abc import Hashable
from contextlib import suppress
from dataclasses import fields, is_dataclass
from decimal import Decimal
from enum import Enum
from fractions import Fraction
from functools import cached_property, lru_cache, partial, partialmethod
from inspect import isdatadescriptor
from operator import attrgetter, itemgetter, methodcaller
from types import (
    BuiltinMethodType,
    CellType,
    CodeType,
    FunctionType,
    MethodDescriptorType,
    MethodType,
    MethodWrapperType,
    ModuleType,
    SimpleNamespace,
    WrapperDescriptorType,
)
from typing import Any

_PLAIN = frozenset({int, str, type(None)})  # no two of these are equal and yet differ
_BY_VALUE = frozenset({bool, bytes, Fraction})
_AS_PRINTED = frozenset({float, complex, Decimal, range})
_MAPPINGS = frozenset({dict, Counter, OrderedDict, defaultdict})
_MADE_OF: dict[type, tuple[str, ...]] = {
    MethodType: ("__func__", "__self__"),
    BuiltinMethodType: ("__name__", "__self__"),
    MethodWrapperType: ("__name__", "__self__"),
    partial: ("func", "args", "keywords"),
    partialmethod: ("func", "args", "keywords"),
    staticmethod: ("__func__",),
    classmethod: ("__func__",),
    property: ("fget",),
    cached_property: ("func",),
    type(lru_cache(int)): ("__wrapped__",),
    SimpleNamespace: ("__dict__",),
}
_UNCHANGING = (  # modules that hold nothing which a user would set
    "abc bisect builtins collections dataclasses decimal enum fractions functools heapq itertools math numpy operator "
    "reprlib statistics string typing wodmagic.api.house wodmagic.core"
).split()
_LOOKING_OUT = frozenset("eval exec globals input odds open vars".split())  # at what no name leads to
_BUILT_IN = frozenset(vars(builtins))
_MOST_PARTS = 20_000
_HEAP_TYPE = 1 << 9  # Python's flag for a class that is made as the program runs


class _Unseen(Exception):
    """It is too large or too deep to look through, or a part cannot be seen into."""


class _Itself:
    """Equal only where it is the very same object."""

    def __init__(self, value: object) -> None:
        self.value = value

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Itself) and other.value is self.value

    def __hash__(self) -> int:
        return id(self.value)


def likeness(value: Any, owner: object) -> Hashable:
    """A key for a value, for as long as no global and no class changes. Its `owner` is not looked into."""
    key: Hashable = value
    try:
        return key if type(value) is tuple and _is_plain(value) else _Likeness(owner).of(value)
    except (_Unseen, RecursionError):
        return _as_python_sees_it(value)


def _is_plain(parts: tuple[Any, ...]) -> bool:
    """Whether it is its own key, as most states are."""
    for part in parts:
        if type(part) not in _PLAIN and not (type(part) is tuple and _PLAIN.issuperset(map(type, part))):
            return False
    return True


def snapshot(value: Any) -> Hashable:
    """A key for a value with all the code and the globals that it can reach. Where those cannot be told, it is new."""
    try:
        return _Snapshot(object()).of(value)
    except (_Unseen, RecursionError):
        return object()


def _as_python_sees_it(value: Any) -> Hashable:
    try:
        hash(value)
    except TypeError:
        return _Itself(value)
    kind: Any = type(value)
    return kind, value


class _Likeness:
    """A plain tuple's key is the tuple of its parts' keys. Any other key that has parts starts with a type."""

    def __init__(self, owner: object) -> None:
        self.met = {id(owner): (0, owner)}  # a second meeting is told by its number, so a circle ends
        self.left = _MOST_PARTS

    def of(self, value: Any) -> Hashable:
        kind: Any = type(value)
        if kind in _PLAIN:
            key: Hashable = value
            return key
        if kind is tuple:
            return self.each(value)
        if kind in _BY_VALUE:
            return kind, value
        if kind in _AS_PRINTED:
            return kind, repr(value)
        if kind.__eq__ is tuple.__eq__ and not getattr(value, "__dict__", None):
            return kind, self.of(kind), self.each(value)
        if id(value) in self.met:
            return _Likeness, self.met[id(value)][0]
        self.met[id(value)] = len(self.met), value
        key = kind, self.inside(value)
        self.leave(value)
        return key

    def leave(self, value: Any) -> None:
        """One object in two places is then the same as two that are alike."""
        del self.met[id(value)]

    def each(self, parts: Any) -> tuple[Hashable, ...]:
        self.left -= len(parts) + 1
        if self.left < 0:
            raise _Unseen
        return tuple(parts) if _PLAIN.issuperset(map(type, parts)) else tuple(map(self.of, parts))

    def inside(self, value: Any) -> Hashable:
        kind = type(value)
        if kind is FunctionType:
            return self.function(value)
        if kind in _MADE_OF:
            return self.each([getattr(value, name) for name in _MADE_OF[kind]])
        if kind in (list, deque):
            return self.each(value), getattr(value, "maxlen", None)
        if kind in (set, frozenset):
            return len(value), frozenset(self.each(value))
        if kind in _MAPPINGS:
            return self.each(value), self.each(value.values()), self.of(getattr(value, "default_factory", None))
        if kind in (itemgetter, attrgetter, methodcaller):
            return self.of(value.__reduce__())
        return self.other(value)

    def function(self, function: FunctionType) -> Hashable:
        held = [function.__defaults__, function.__kwdefaults__, *vars(function).items()]
        held += map(_held_in, function.__closure__ or ())
        return function.__code__, self.each(held), self.globals_of(function)

    def globals_of(self, function: FunctionType) -> Hashable:
        return _Itself(function.__globals__)

    def other(self, value: Any) -> Hashable:
        kind: Any = type(value)
        if not (_is_all_in_its_dict(kind) and is_dataclass(kind)):
            return _as_python_sees_it(value)
        if value.__hash__ is None:
            return self.of(vars(value))
        compared = {field.name for field in fields(kind)}
        return value, self.each([each for each in vars(value).items() if each[0] not in compared])


class _Snapshot(_Likeness):
    def leave(self, value: Any) -> None:
        """A rule's functions name each other many times, and each is looked through once."""

    def globals_of(self, function: FunctionType) -> Hashable:
        known = function.__globals__
        if _is_unchanging(known.get("__name__")):
            return _Itself(known)
        names, imported = _named_in(function.__code__)
        modules = [sys.modules.get(name, object()) for name in imported]
        return self.each([(name, known[name]) for name in names if name in known]), self.each(modules)

    def other(self, value: Any) -> Hashable:
        if isinstance(value, ModuleType):
            if value.__name__ == "wodmagic" or _is_unchanging(value.__name__):
                return _Itself(value)
            raise _Unseen
        if isinstance(value, type):
            if _is_a_librarys(value):
                return _Itself(value)
            return _Itself(value), self.each(value.__bases__), self.each(_attributes(value))
        kind = type(value)
        if kind in (object, MethodDescriptorType, WrapperDescriptorType):
            return _Itself(value)
        if isdatadescriptor(value) and _is_a_librarys(kind):  # such as a named tuple's field
            return _Itself(value)
        if isinstance(value, Enum):
            return _Itself(value), self.of(kind), self.of(value.value)
        if not _is_all_in_its_dict(kind):
            raise _Unseen
        return None if is_dataclass(kind) else _Itself(value), self.of(kind), self.of(vars(value))


def _held_in(cell: CellType) -> tuple[Any, ...]:
    with suppress(ValueError):  # it is empty
        return (cell.cell_contents,)
    return ()


def _is_all_in_its_dict(kind: type) -> bool:
    """Whether it and its bases are written in Python, without slots."""
    bases = kind.__mro__[:-1]
    if any(_is_written_in_c(base) or vars(base).get("__slots__") for base in bases):
        return False
    return any("__dict__" in vars(base) for base in bases)


def _is_written_in_c(kind: type) -> bool:
    return not kind.__flags__ & _HEAP_TYPE or isinstance(vars(kind).get("__new__"), BuiltinMethodType)


def _is_a_librarys(kind: type) -> bool:
    """A class that `exec` makes may say that its module is `builtins`, so the module is asked too."""
    is_there = getattr(sys.modules.get(kind.__module__), kind.__name__, None) is kind
    return _is_written_in_c(kind) or (is_there and _is_unchanging(kind.__module__))


def _attributes(kind: type) -> list[tuple[str, Any]]:
    """Without the notes that Python and its libraries keep on a class."""
    return [
        (name, value)
        for name, value in vars(kind).items()
        if not name.startswith(("__", "_abc_")) or (name != "__annotate_func__" and isinstance(value, FunctionType))
    ]


@lru_cache(maxsize=256)
def _is_unchanging(module: str | None) -> bool:
    return any(f"{module}.".lstrip("_").startswith(f"{name}.") for name in _UNCHANGING)


@lru_cache(maxsize=256)
def _named_in(code: CodeType) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """The globals that it and the functions inside it read, and the modules that they import."""
    steps = list(dis.get_instructions(code))
    names = [step.argval for step in steps if step.opname.endswith(("_GLOBAL", "_GLOBALS", "LOAD_NAME"))]
    imported = [step.argval for step in steps if step.opname == "IMPORT_NAME"]
    if not _LOOKING_OUT.isdisjoint(code.co_names) or any(name.startswith("__") for name in names if name in _BUILT_IN):
        raise _Unseen
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            names += _named_in(inner)[0]
            imported += _named_in(inner)[1]
    return tuple(dict.fromkeys(names)), tuple(imported)
