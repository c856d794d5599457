"""The book's own names for its options."""

from __future__ import annotations

from wodmagic.syntax.hints.respelling import RESPELLINGS, sure

RESPELLINGS += [
    sure(r"\b(8|9|10)-?again\b", r"again \1", example=("cofd 6 9-again", "cofd 6 again 9")),
    sure(r"^chance die\b", "cofd chance", example=("chance die", "cofd chance")),
]
