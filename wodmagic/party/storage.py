"""Writing a file so that it is always whole: either the old text or the new."""

from __future__ import annotations

import errno
import os
import secrets
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from wodmagic.core.errors import WodmagicError
from wodmagic.syntax.files import file_text
from wodmagic.syntax.files.saved import kind_of

FileName = str | os.PathLike[str]


def name_of(path: FileName) -> str:
    if not isinstance(path, str | os.PathLike) or not os.fspath(path) or "\0" in os.fspath(path):
        raise WodmagicError(f'A file\'s name is text, such as "party.txt", not {path!r:.40}.')
    return os.fspath(path)


def located(path: FileName) -> Path:
    """Where a name leads now, whatever the working folder becomes."""
    return Path(os.path.realpath(os.path.expanduser(name_of(path))))


def shown(path: Path) -> str:
    """The shortest name that leads there now."""
    with suppress(ValueError, OSError):
        return str(path.relative_to(located(".")))
    return str(path)


def exists(name: FileName) -> bool:
    return os.path.lexists(os.path.expanduser(name))


def check_free(path: FileName, overwrite: bool) -> str:
    name = name_of(path)
    if exists(name) and not overwrite:
        raise WodmagicError(f'"{name}" exists already. Choose another name, or add `overwrite`.')
    return name


@contextmanager
def drafted(path: FileName, text: str, encoding: str = "utf-8", like: Path | None = None) -> Iterator[Path]:
    """A new file beside this one, with its permissions, which takes its place unless the block raises."""
    name, target = name_of(path), located(path)
    draft = target.with_name(f".{target.name[:100]}.{secrets.token_hex(4)}.tmp")
    try:
        if target.is_file():
            if not os.access(target, os.W_OK):
                raise PermissionError(errno.EACCES, "it is read-only")
            kind_of(name, file_text(name).partition("\n")[0] + "\n# end")  # a newer release's file is never replaced
        with draft.open("x", encoding=encoding, newline="") as file:
            if (like or target).is_file():
                shutil.copymode(like or target, draft)
            file.write(text)
            file.flush()
            os.fsync(file.fileno())
        yield draft
        draft.replace(target)
    except WodmagicError:
        raise
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", None) or error
        raise WodmagicError(
            f'"{name}" cannot be written: {cause}. It is as it was. Check the folder and the disk.'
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
