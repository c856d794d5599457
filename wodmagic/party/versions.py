"""A file's earlier versions, as numbered copies in a folder beside it."""

from __future__ import annotations

import re
import shutil
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from wodmagic.core.errors import WodmagicError

from . import drafts, storage

# The steps of one sitting are counted apart, so that a busy evening never pushes out an earlier one.
MOST_STEPS, MOST_OTHERS = 10, 30
SUFFIX = ".history"
_NAME = re.compile(r"([0-9]{1,9})(-step)?\.\w+")


class Version(NamedTuple):
    number: int
    path: Path
    step: bool  # the same party went on from it


def folder_of(file: Path) -> Path:
    return file.parent / (file.name + SUFFIX)


def versions(file: Path) -> list[Version]:
    """The oldest first."""
    with suppress(OSError):
        names = [(_NAME.fullmatch(each.name), each) for each in folder_of(file).glob("*")]
        return sorted(Version(int(found[1]), path, bool(found[2])) for found, path in names if found)
    return []


def version(file: Path, number: int) -> Version:
    for each in versions(file):
        if each.number == number:
            return each
    name = storage.shown(file)
    raise WodmagicError(f'"{name}" has no version {number}. `%cast history {name}` lists those that it has.')


def unused(file: Path, step: bool = False) -> Version:
    """Where the next version goes."""
    folder_of(file).mkdir(exist_ok=True)
    number = max((each.number for each in versions(file)), default=0) + 1
    return Version(number, _path(file, number, step), step)


def _path(file: Path, number: int, step: bool) -> Path:
    stem = f"{number}-step" if step else str(number)
    suffix = ".csv" if file.suffix == ".csv" else ".txt"
    return folder_of(file) / f"{stem}{suffix}"


def _set_aside(file: Path, step: bool) -> int:
    """The number of a version that holds what the file does."""
    content = file.read_bytes()
    for each in versions(file):
        if each.path.read_bytes() == content:
            if each.step and not step:
                storage.move(each.path, _path(file, each.number, False))
            return each.number
    new = unused(file, step)
    try:
        shutil.copyfile(file, new.path)
    except OSError:
        new.path.unlink(missing_ok=True)
        raise
    with suppress(OSError):  # some mounts have no permissions or times to set
        shutil.copystat(file, new.path)
    return new.number


def prune(file: Path, spared: int | None = None) -> None:
    """The oldest go, but not one that a message is about to name."""
    newest_first = sorted(versions(file), key=lambda each: (each.number == spared, each.number), reverse=True)
    for step, most in (True, MOST_STEPS), (False, MOST_OTHERS):
        of_that_kind = [each for each in newest_first if each.step == step]
        for each in of_that_kind[most:]:
            with suppress(OSError):
                each.path.unlink()


def replace(
    path: storage.FileName,
    text: str,
    check: Callable[[Path], None] | None = None,
    step: bool = False,
    encoding: str = "utf-8",
) -> int | None:
    """Write a file once its draft has passed the check. If it held something else, that is now the version returned."""
    file = storage.located(path)
    number = None
    with storage.drafted(path, text, encoding) as draft:
        if check:
            check(draft)
        if file.is_file() and file.read_bytes() != draft.read_bytes():
            number = _set_aside(file, step)
    prune(file, number)
    drafts.clear_left_over(folder_of(file) / file.name)
    return number
