"""Classic pools as people write them."""

from __future__ import annotations

from wodmagic.syntax.hints.respelling import RESPELLINGS, offered, sure

RESPELLINGS += [
    sure(
        r"^(?!classic\b|extended\b|[vwm]20\b)([^#]*?),? \(?([vwm]20|classic|owod|cwod)\b\)?",
        r"\2 \1",
        example=("8 diff 6 v20", "v20 8 diff 6"),
    ),
    sure(
        r"^(classic|[vwm]20|owod|cwod) damage (\d+)(?: dice)?",
        r"\1 \2 damage",
        example=("v20 damage 6 dice", "v20 6 damage"),
    ),
    offered(
        r"^(\d[^#]*?) (?:edition )?revised\b",
        r"classic \1 edition revised",
        example=("7 diff 8 revised", "classic 7 diff 8 edition revised"),
    ),
    sure(r"^(?:old|classic) (?:wod|world of darkness)\b", "classic", example=("old wod 5 diff 8", "classic 5 diff 8")),
    offered(
        r"^(?:vampire|werewolf|mage|changeling|wraith) (?=\d)",
        "classic ",
        "for the classic game",
        example=("mage 3 diff 6", "classic 3 diff 6"),
    ),
    offered(r"^(classic \d+) (\d+)\b", r"\1 diff \2", example=("classic 7 6", "classic 7 diff 6")),
    offered(
        r"^(?:classic|[vwm]20) soak (\d+)",
        r"classic \1 damage",
        "for dice whose 1s cancel nothing",
        example=("classic soak 4", "classic 4 damage"),
    ),
    offered(r"^(\d.*?),? (?:1s|ones) cancel\b", r"classic \1", example=("5 diff 6 1s cancel", "classic 5 diff 6")),
    offered(
        r"^(\d+)d10 (?:target(?: number)?|tn)[ :=]*(?=\d)",
        r"classic \1 diff ",
        "if each die must reach that",
        example=("6d10 target 7", "classic 6 diff 7"),
    ),
]
