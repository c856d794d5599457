"""The rules of World of Darkness 5, to be read beside the book.

Start with `tally` (what the dice say), `pool` and `test`. What only makes the odds quick is in `odds`.
"""

from .state import State, Track

__all__ = ["State", "Track"]
