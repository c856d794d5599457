"""Writing a file so that it is always whole: either the old text or the new."""

from __future__ import annotations

import errno
import os
import shutil
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from wodmagic.core.errors import WodmagicError
from wodmagic.syntax.files import cause_of, check_name, check_not_a_folder, file_text
from wodmagic.syntax.files.saved import kind_of

from . import drafts

FileName = str | os.PathLike[str]

_WAITS = (0.01, 0.02, 0.05, 0.1, 0.2, 0.4)  # seconds between tries, while another program has a file open
_MOST_ROUTES = 64
_ROUTES: dict[Path, bool] = {}  # files as they were named, links and all, and whether that was from the root


def _text_of(path: FileName) -> str:
    name = os.fspath(path) if isinstance(path, str | os.PathLike) else None
    if not (name and isinstance(name, str)):
        raise WodmagicError(f'A file\'s name is text, such as "party.txt", not {path!r:.40}.')
    return name


def name_of(path: FileName) -> str:
    """To open it by, and for messages. Text stays as it was typed, and a whole Path is `shown`."""
    name = _text_of(path)
    if isinstance(path, Path) and path.is_absolute():
        name = shown(path)
    check_name(name)
    return name


def _real(name: FileName) -> Path:
    return Path(os.path.realpath(os.path.expanduser(name)))


def located(path: FileName) -> Path:
    """Where a name leads now, whatever the working folder becomes."""
    name = _text_of(path)
    if isinstance(path, str) or not os.path.isabs(name) or "\0" in name:
        check_name(name)
    try:
        file = _real(name)
    except OSError:
        raise WodmagicError("The notebook's working folder is gone. Go to another with `%cd`.") from None
    if isinstance(path, str) and not os.path.isabs(name):
        note_typed(name)
    return file


def note_typed(name: str) -> None:
    """The user has named a file so. Messages may then name it, and what is beside it, by the same way."""
    with suppress(OSError, ValueError):
        route = Path(os.path.abspath(os.path.expanduser(name)))
        _ROUTES[route] = _ROUTES.pop(route, False) or os.path.isabs(name)
    if len(_ROUTES) > _MOST_ROUTES:
        del _ROUTES[next(iter(_ROUTES))]


def _routes_to(path: Path) -> Iterator[tuple[Path, bool]]:
    yield path, False
    for typed, from_the_root in list(_ROUTES.items()):
        for route in typed, typed.parent:
            with suppress(ValueError, OSError):
                rest = path.relative_to(_real(route))
                if len(rest.parts) <= 2:  # the file, one beside it, or one of their versions
                    yield route / rest, from_the_root


def _names_of(route: Path) -> Iterator[str]:
    with suppress(ValueError, OSError):
        yield os.path.relpath(route)
    for home in Path(os.path.expanduser("~")), _real("~"):
        if home.name and route.is_relative_to(home):
            yield str("~" / route.relative_to(home))


def shown(path: Path) -> str:
    """The shortest name that leads there now. It starts from the root only if it was typed so, or no other does."""
    with suppress(ValueError, OSError):
        inside = str(path.relative_to(_real(".")))
        return os.path.join(".", inside) if inside.startswith("~") else inside
    with suppress(ValueError, OSError):
        names: list[str] = []
        for route, from_the_root in _routes_to(path):
            names += _names_of(route)
            if from_the_root:
                names.append(str(route))
        return min((name for name in names if _real(name) == _real(path)), key=len)
    return str(path)


def exists(name: FileName) -> bool:
    return os.path.lexists(os.path.expanduser(name))


def _check_place(name: str) -> None:
    check_not_a_folder(name)
    folder = os.path.dirname(name)
    if folder and not os.path.isdir(os.path.expanduser(folder)):
        raise WodmagicError(f'"{name}" cannot be written: there is no folder "{folder}". Make it, or choose another.')


def check_free(path: FileName, overwrite: bool) -> str:
    name = name_of(path)
    _check_place(name)
    if exists(name) and not overwrite:
        raise WodmagicError(f'"{name}" exists already. Choose another name, or add `overwrite`.')
    return name


def move(source: Path, target: Path) -> None:
    """Windows refuses for a moment while a virus scanner or a sync program has either file open."""
    for wait in _WAITS:
        with suppress(PermissionError):
            source.replace(target)
            return
        time.sleep(wait)
    source.replace(target)


@contextmanager
def drafted(path: FileName, text: str, encoding: str = "utf-8", like: Path | None = None) -> Iterator[Path]:
    """A new file beside this one, with its permissions, which takes its place unless the block raises."""
    name, target = name_of(path), located(path)
    _check_place(name)
    drafts.clear_left_over(target)
    draft = drafts.new_draft(target)
    try:
        if target.is_file():
            if not os.access(target, os.W_OK):
                raise PermissionError(errno.EACCES, "it is read-only")
            kind_of(name, file_text(name).partition("\n")[0] + "\n# end")  # a newer release's file is never replaced
        with draft.open("x", encoding=encoding, newline="") as file:
            with suppress(OSError):  # the file may be new, and some mounts have no permissions to set
                shutil.copymode(like or target, draft)
            file.write(text)
            file.flush()
            os.fsync(file.fileno())
        yield draft
        move(draft, target)
    except WodmagicError:
        raise
    except (OSError, ValueError) as error:
        raise WodmagicError(
            f'"{name}" cannot be written: {cause_of(error)}. It is as it was. Check the folder and the disk.'
        ) from None
    finally:
        with suppress(OSError, ValueError):
            draft.unlink()


def write(path: FileName, text: str, overwrite: bool) -> None:
    with drafted(check_free(path, overwrite), text):
        pass


def check_reads_back(name: FileName, same: Callable[[], bool]) -> None:
    """`same` opens the draft, and says whether it holds what was meant to be saved."""
    try:
        if same():
            return
        trouble = WodmagicError("It would come back changed.")
    except WodmagicError as error:
        trouble = error
    raise WodmagicError(
        f'"{name_of(name)}" is as it was, because the new text would not read back. '
        "Rename whatever has unusual signs in its name, and save again.",
        details=[trouble],
    )
