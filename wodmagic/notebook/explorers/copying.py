"""What a line to copy must say, so that it gives in this notebook what the explorer shows."""

from __future__ import annotations

from IPython.core.getipython import get_ipython

from wodmagic.core.errors import WodmagicError
from wodmagic.core.rules.rule import Rule
from wodmagic.syntax.phrases.draft import Phrase
from wodmagic.syntax.phrases.phrase import read_phrases
from wodmagic.syntax.phrases.spelling import spelled_rule


def settings_in_force() -> set[str]:
    """The options that `%config` has changed. A line spells them even where they have their usual value."""
    shell = get_ipython()
    magics = shell and shell.magics_manager.registry.get("WodMagics")
    return set(magics.options()) if magics else set()


def name_needed(rule: Rule, phrase: Phrase) -> list[str]:
    """The character's name, if the rule cannot be said without it."""
    if not any(phrase.caption.names):
        return []
    try:
        read_phrases(spelled_rule(rule))[0].rule()
    except WodmagicError:
        return [phrase.caption.names[0]]
    return []
