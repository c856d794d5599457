"""Classic pools as people write them."""

from __future__ import annotations

from wodmagic.syntax.hints.respelling import RESPELLINGS, Respelling, sure

RESPELLINGS += [
    sure(r"^(?!classic\b|extended\b|[vwm]20\b)([^#]*?),? \(?([vwm]20|classic|owod|cwod)\b\)?", r"\2 \1"),
    sure(r"^(classic|[vwm]20|owod|cwod) damage (\d+)(?: dice)?", r"\1 \2 damage"),
    Respelling(r"^(\d[^#]*?) (?:edition )?revised\b", r"classic \1 edition revised"),
    sure(r"^(?:old|classic) (?:wod|world of darkness)\b", "classic"),
    Respelling(r"^(?:vampire|werewolf|mage|changeling|wraith) (?=\d)", "classic ", "for the classic game"),
    Respelling(r"^(classic \d+) (\d+)\b", r"\1 diff \2"),
    Respelling(r"^(?:classic|[vwm]20) soak (\d+)", r"classic \1 damage", "for dice whose 1s cancel nothing"),
    Respelling(r"^(\d.*?),? (?:1s|ones) cancel\b", r"classic \1"),
    Respelling(r"^(\d+)d10 (?:target(?: number)?|tn)[ :=]*(?=\d)", r"classic \1 diff ", "if each die must reach that"),
]
