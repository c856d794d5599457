"""A phrase for a character that was clicked, and not named."""

from __future__ import annotations

import re

from wodmagic.scenes.cast import Character
from wodmagic.syntax.phrases.phrase import Scope
from wodmagic.syntax.tokens import name_key


def phrase_for(who: Character, words: str) -> tuple[str, Scope]:
    """The text, and the scope to read it in. A sign that means something in a phrase is left out of the name."""
    name = " ".join(re.sub("[#;$＃；]", " ", who.name).split())
    scope = Scope(options=who.cast.options).add(who.cast.values())
    scope.characters[name_key(name)] = who
    return f"{name} {words}", scope
