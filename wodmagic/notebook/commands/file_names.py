"""The file that a magic's line names, as in `save tonight.csv overwrite # night 3`."""

from __future__ import annotations

import re
from difflib import get_close_matches

from wodmagic.core.errors import WodmagicError
from wodmagic.party import storage

_QUOTED = re.compile(r"""(?:"([^"]+)"|'([^']+)'|“([^”]+)”)(.*)""")
_BARE = re.compile(r"(.+?\.[A-Za-z]\w{0,6})((?: .*)?)")


def file_and_overwrite(text: str) -> tuple[str, bool]:
    """A name may hold spaces. Without quotes it ends with its extension."""
    name, rest = _name_and_rest(text.strip())
    word = rest.partition("#")[0].strip()
    if not name:
        raise WodmagicError("Name the file, as in `%cast save party.txt` or `%rolls save tonight.csv`.")
    if word.lower().lstrip("-") not in ("", "overwrite"):
        raise WodmagicError(
            f'What is `{word}` for? Only `overwrite` may follow the name. Quote a name that holds it: "…".'
        )
    storage.note_typed(name)
    return name, bool(word)


def _name_and_rest(text: str) -> tuple[str, str]:
    if found := _QUOTED.fullmatch(text):
        return found[1] or found[2] or found[3], found[4]
    text = re.split(r"(?:^|\s)#", text)[0].strip()
    if found := _BARE.fullmatch(text):
        return found[1], found[2]
    name, _, last = text.rpartition(" ")
    if name and get_close_matches(last.lower(), ["overwrite"], 1, 0.75):
        return name, last
    return text, ""


def file_alone(words: str) -> str:
    file, overwrite = file_and_overwrite(words)
    if overwrite:
        raise WodmagicError("`overwrite` goes only with `save`. Leave it out.")
    return file
