"""One change to a cast line, made on another line of the same character: the entries that differ are set.

That is how an edited cell or file joins the play, and how a change from an earlier kernel is taken back.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import lru_cache
from typing import Any, NamedTuple

from wodmagic.core.characters.game import Member
from wodmagic.core.characters.sheet import BRACKETS, Entries, Trait
from wodmagic.core.errors import WodmagicError, in_words
from wodmagic.syntax.encounters.cast import Group
from wodmagic.syntax.encounters.encounter import read_encounter
from wodmagic.syntax.encounters.entries import spelled_entries
from wodmagic.syntax.files.saved import group_of

_MOST_NAMED = 4
_UNSPELLED: dict[str | Trait, str] = {"lines": "other lines", BRACKETS: "other names in brackets"}


class Merged(NamedTuple):
    line: str
    said: str  # what changed, for the log


class Loss(NamedTuple):
    """An edit that left no room for some of the play, as a misspelt trait may. The next edit starts from before it."""

    played: str  # the character's line before it
    typed: str  # and the line in the cell or the file
    left: str  # the same two after it
    given: str


def line_of(member: Member, state: object) -> str:
    return group_of(member, state).spelled(whole=True)


@lru_cache(maxsize=256)
def member_of(settings: str, line: str) -> Member:
    return read_encounter(f"{settings}\n{line}", cast_only=True).scene.members[0]


def entries_of(settings: str, line: str) -> Entries:
    return dict(group_of(member_of(settings, line)).entries)


def sheet_part(member: Member) -> tuple[str, list[int]]:
    """All about a character that play does not change: its other entries, and the most of each kind of points."""
    group, played = group_of(member, member.start), member.sheet.state_entries(member.start)
    entries = {key: value for key, value in group.entries.items() if key not in played}
    most = [each.most for each in played.values() if _is_points(each)]
    return group._replace(entries=entries).spelled(whole=True), most


def merged(settings: str, now: str, old: str, new: str, undoing: bool = False) -> Merged:
    """`now`, with what tells `new` from `old`. When `undoing`, a number that has been retyped since then stays."""
    present, before, after = (group_of(member_of(settings, line)) for line in (now, old, new))
    entries = _merged_mapping(present.entries, before.entries, after.entries, undoing)
    group = after._replace(pc=present.pc if before.pc == after.pc else after.pc, entries=entries)
    line = _read_back(settings, group)
    if line is None:
        line = _fitted(settings, group, member_of(settings, new), _changed(before.entries, after.entries))
    return Merged(line, _differences(present, group_of(member_of(settings, line))))


def edited(settings: str, now: str, old: str, new: str, loss: Loss | None) -> tuple[Merged, Loss | None]:
    """`merged`, with any play that the last edit lost. It also returns what this one loses."""
    played, typed = now, old
    if loss and loss.given == old:
        lost = _differing(settings, loss.played, loss.left)
        if lost.isdisjoint(_differing(settings, loss.left, now)):
            played, typed = merged(settings, loss.played, loss.left, now).line, loss.typed
    line = merged(settings, played, typed, new).line
    result = Merged(line, _differences(*(group_of(member_of(settings, each)) for each in (now, line))))
    retyped = _retyped(entries_of(settings, typed), entries_of(settings, new))
    if _differing(settings, played, merged(settings, line, new, typed).line) <= retyped:
        return result, None
    return result, Loss(played, typed, line, new)


def _changed(first: Mapping[Any, Any], second: Mapping[Any, Any]) -> list[str | Trait]:
    """The entries in which they differ, in the first one's order."""
    return [key for key in {**first, **second} if first.get(key) != second.get(key)]


def _differing(settings: str, one: str, other: str) -> set[str | Trait]:
    return set(_changed(entries_of(settings, one), entries_of(settings, other)))


def _retyped(old: Mapping[Any, Any], new: Mapping[Any, Any]) -> set[str | Trait]:
    """The entries that were given another value on purpose.

    One that has gone may be a slip, and so may another most of points. A new trait may be any of them, misspelt.
    """
    if any(isinstance(key, Trait) and key not in old for key in new):
        return set()
    return {key for key in _changed(old, new) if key in new and not _has_another_most(old.get(key), new[key])}


def with_the_play_of(settings: str, now: str, line: str) -> Merged:
    """A line that has no earlier one to differ from gives the sheet, and `now` the play."""
    present, given = member_of(settings, now), member_of(settings, line)
    entries = group_of(given).entries | present.sheet.state_entries(present.start)
    fitted = _fitted(settings, group_of(given)._replace(entries=entries), given, [])
    return Merged(fitted, _differences(group_of(present), group_of(member_of(settings, fitted))))


def with_the_typed_play_of(settings: str, own: str, other: str) -> str:
    """The `other` line, with whatever `own` says of the entries that play changes. Another most of points stays."""
    members = member_of(settings, own), member_of(settings, other)
    ours, group = entries_of(settings, own), group_of(members[1])
    entries = dict(group.entries)
    for key in {key for each in members for key in each.sheet.state_entries(each.start)}:
        if not _has_another_most(ours.get(key), entries.get(key)):
            entries[key] = ours.get(key)
    given = {key: value for key, value in entries.items() if value is not None}
    return _read_back(settings, group._replace(entries=given)) or other


def _merged_mapping(now: Mapping[Any, Any], old: Mapping[Any, Any], new: Mapping[Any, Any], undoing: bool) -> Entries:
    keys = {**new, **now}  # in the order typed
    values = {key: _merged_value(now.get(key), old.get(key), new.get(key), undoing) for key in keys}
    return {key: value for key, value in values.items() if value is not None and value != ()}


def _merged_value(now: Any, old: Any, new: Any, undoing: bool) -> Any:
    """None stands for an entry that is not given."""
    if old == new:
        return now
    if now == old:
        return new
    values = [each for each in (now, old, new) if each is not None]
    if all(map(_is_points, (now, old, new))):
        return _merged_points(now, old, new, undoing)
    if undoing and all(type(each) is int for each in values):
        return now
    if all(isinstance(each, Mapping) for each in values):
        return _merged_mapping(now or {}, old or {}, new or {}, undoing)
    if all(map(_is_list, values)):
        kept = [each for each in now or () if each in (new or ()) or each not in (old or ())]
        return (*kept, *(each for each in new or () if each not in (old or ()) and each not in kept))
    return new


def _is_points(value: Any) -> bool:
    """Such as `hp 12/20`."""
    return getattr(value, "_fields", ()) == ("now", "most")


def _has_another_most(one: Any, other: Any) -> bool:
    return _is_points(one) and _is_points(other) and bool(one.most != other.most)


def _is_list(value: Any) -> bool:
    """Of named things, such as powers. A row of counts, such as spell slots, is none, and nor is a sum."""
    return type(value) is tuple and all(isinstance(each, str) or hasattr(each, "name") for each in value)


def _merged_points(now: Any, old: Any, new: Any, undoing: bool) -> Any:
    """A new most leaves the wounds as they are, and neither fells nor raises anyone."""
    if undoing and now.most == old.most:
        return now
    same_wounds = new.most - new.now == old.most - old.now
    only_the_most = old.most != new.most and (same_wounds or new.now == old.now < old.most)
    most = now.most + new.most - old.most
    if not (undoing or only_the_most):
        return type(now)(min(new.now, most), most)
    left = now.now + new.now - old.now
    if only_the_most:
        left = max(1, left) if now.now else 0
    return type(now)(max(0, min(most, left)), most)


# Where the play does not fit the new sheet


def _read_back(settings: str, group: Group) -> str | None:
    with suppress(WodmagicError):
        member = member_of(settings, group.spelled(whole=True))
        return line_of(member, member.start)
    return None


def _fitted(settings: str, wanted: Group, given: Member, changed: list[str | Trait]) -> str:
    """The character as it is now given, with as much of each other entry as can go with that."""
    group = group_of(given, given.start)
    for key in {**wanted.entries, **group.entries}:
        if key in changed and not _is_points(wanted.entries.get(key)):
            continue
        for value in _ever_less(wanted.entries.get(key)):
            entries = {name: each for name, each in {**group.entries, key: value}.items() if each is not None}
            if _read_back(settings, group._replace(entries=entries)):
                group = group._replace(entries=entries)
                break
    return _read_back(settings, group) or line_of(given, given.start)


def _ever_less(value: Any) -> Iterator[Any]:
    """The value itself, and then what is left of it as more and more is taken away."""
    yield value
    if type(value) is int:
        yield from range(value - 1, 0, -1)
    elif type(value) is tuple:
        for at, part in enumerate(value):
            for less in list(_ever_less(part))[1:]:
                yield (*value[:at], less, *value[at + 1 :])
            if type(part) is not int and len(value) > 1:
                yield (*value[:at], *value[at + 1 :])
        if len(value) > 1:
            yield from _ever_less(value[:-1])


# In words


def _differences(before: Group, after: Group) -> str:
    """`has speed 4, and has lost shield`."""
    gained, lost = [], []
    if before.pc != after.pc:
        gained.append("joined the PCs" if after.pc else "joined the NPCs")
    for key in _changed(after.entries, before.entries):
        if key == "ignoring":  # the screen lists that by itself
            continue
        if key in _UNSPELLED:
            gained.append(_UNSPELLED[key])
        elif key in after.entries:
            gained.append(spelled_entries({key: after.entries[key]}, after.game))
        else:
            lost.append(spelled_entries({key: before.entries[key]}, before.game))
    return ", and ".join(f"{verb} {_the_first(said)}" for verb, said in (("has", gained), ("has lost", lost)) if said)


def _the_first(said: list[str]) -> str:
    if len(said) > _MOST_NAMED + 1:
        said[_MOST_NAMED:] = [f"{len(said) - _MOST_NAMED} more"]
    return in_words(said)
