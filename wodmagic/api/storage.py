"""Writing a file so that it is always whole: either the old text or the new."""

from __future__ import annotations

import os
import secrets
from contextlib import suppress
from pathlib import Path

from ..core.errors import WodmagicError
from ..syntax.files import file_text
from ..syntax.saved import kind_of

FileName = str | os.PathLike[str]


def name_of(path: FileName) -> str:
    if not isinstance(path, str | os.PathLike) or not os.fspath(path):
        raise WodmagicError(f'A file\'s name is text, such as "party.txt", not {path!r:.40}.')
    return os.fspath(path)


def exists(name: str) -> bool:
    return os.path.lexists(os.path.expanduser(name))


def check_free(path: FileName, overwrite: bool) -> str:
    name = name_of(path)
    if exists(name) and not overwrite:
        raise WodmagicError(f'"{name}" exists already. Choose another name, or add `overwrite`.')
    return name


def write(path: FileName, text: str, overwrite: bool) -> None:
    name = check_free(path, overwrite)
    if exists(name) and (first := file_text(name).partition("\n")[0]):
        kind_of(name, f"{first}\n# end")  # a newer release's file is never replaced
    target = Path(os.path.realpath(os.path.expanduser(name)))
    draft = target.with_name(f".{target.name[:100]}.{secrets.token_hex(4)}.tmp")
    try:
        with draft.open("x", encoding="utf-8", newline="\n") as file:
            file.write(text)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", None) or error
        raise WodmagicError(
            f'"{name}" cannot be written: {cause}. It is as it was. Check the folder and the disk.'
        ) from None
    finally:
        with suppress(OSError, ValueError):
            draft.unlink()
