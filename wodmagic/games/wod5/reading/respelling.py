"""Pools as people and dice bots write them."""

from __future__ import annotations

from wodmagic.syntax.hints.respelling import RESPELLINGS, Respelling, sure

RESPELLINGS += [
    sure(r"^h5 (?=.*\bdesperation\b)", "htr5 "),
    sure(r"^[/!](?:vr|v5|v|vroll) (?=\d)", "v5 "),
    sure(r"\b(hunger|rage|desperation) dice\b(?! \d+ \d)", r"\1"),
    sure(r"^(\d+) dice (?:with|and) (?=\d)", r"\1 "),
    Respelling(r"^(?:vampire|werewolf|hunter) (?=\d)", "v5 ", "for World of Darkness 5"),
    Respelling(r"\b(?:need|needs|needing) (\d+)(?: success(?:es)?)?", r"diff \1"),
    Respelling(r"^(\d+) (\d+)\b(?! \d)", r"\1 hunger \2", "if that is Hunger"),
    Respelling(r"^(\d+) (\d+)\b(?! \d)", r"\1 diff \2", "if that is the difficulty"),
    sure(r"^(\D[^#]*?),? pool:? (\d+)", r"\2 \1"),
    Respelling(r"^([^\W\d]+(?: ?\+ ?[^\W\d]+)+):? (\d[^#]*)$", r"\2 # \1", "if that number is the whole pool"),
    Respelling(r"^(?:willpower|wp) reroll (\d[^#]*)", r"\1 willpower"),
    Respelling(r"\bsurge\b(?! \d)", "surge 1", "for Blood Potency 1"),
    Respelling(r"^(remorse(?: check)?) (\d+) (\d+)", r"\1 humanity \2 stains \3"),
    Respelling(r"(?<!willpower) (failures|clean)\b", r" willpower \1"),
    Respelling(r"\b(diff|difficulty) hard\b", r"\1 difficult"),
    Respelling(r"\b(diff|difficulty) easy\b", r"\1 simple"),
]
