"""Classic pools as people write them."""

from __future__ import annotations

from ...syntax.respelling import RESPELLINGS, Respelling, sure

RESPELLINGS += [
    sure(r"^(\d[^#]*?),? \(?([vwm]20|classic|owod|cwod)\)?$", r"\2 \1"),
    sure(r"^(?:old|classic) (?:wod|world of darkness)\b", "classic"),
    Respelling(r"^(?:vampire|werewolf|mage|changeling|wraith) (?=\d)", "classic ", "for the classic game"),
    Respelling(r"^(classic \d+) (\d+)\b", r"\1 diff \2"),
    Respelling(r"^classic soak (\d+)", r"classic \1 damage", "for dice whose 1s cancel nothing"),
    Respelling(r"^(\d.*?),? (?:1s|ones) cancel\b", r"classic \1"),
    Respelling(r"^(\d+)d10 (?:target(?: number)?|tn)[ :=]*(?=\d)", r"classic \1 diff ", "if each die must reach that"),
]
