"""The example notebooks, for people who installed only the package."""

from __future__ import annotations

import os
from pathlib import Path

from wodmagic.core.errors import WodmagicError
from wodmagic.syntax.files import cause_of


def write_examples(folder: str | os.PathLike[str] = "wodmagic-examples") -> list[Path]:
    """Write the example notebooks to a folder, and return the paths written. Files already there are left alone.

    Args:
        folder: Where they go. It is made if it is missing.

    Example:
        >>> from wodmagic import write_examples
        >>> {path.suffix for path in write_examples("lessons")}
        {'.ipynb'}
        >>> write_examples("lessons")
        []
    """
    package = Path(__file__).parent.parent
    source = package / "_examples" if (package / "_examples").is_dir() else package.parent / "examples"
    written = []
    try:
        target = Path(folder).expanduser()
        target.mkdir(parents=True, exist_ok=True)
        for example in sorted(source.glob("*.ipynb")):
            text = example.read_text("utf-8")
            try:
                with (target / example.name).open("x", encoding="utf-8") as file:
                    file.write(text)
            except FileExistsError:
                continue
            written.append(target / example.name)
    except TypeError:
        raise WodmagicError(f'The examples cannot be written to {folder!r:.40}. Name a folder, as "lessons".') from None
    except (OSError, ValueError, RuntimeError) as error:
        cause = cause_of(error)
        raise WodmagicError(f'The examples cannot be written to "{folder}": {cause}. Choose another folder.') from None
    return written
