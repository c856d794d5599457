"""The rule options that a notebook or an encounter can set. This file loads with the extension, so it is light."""

from __future__ import annotations

# Each has its help, then its choices, the default first.
SETTINGS = {
    "ties": ("Who wins a tied contest.", "defender", "actor"),
    "ragereroll": ("Whether Willpower may reroll Rage dice that show 3 or more.", "never", "safe"),
    "fullwillpower": ("What spending Willpower does when every box is filled.", "blocks", "aggravates"),
    "recover": ("How much superficial Willpower damage a new night clears.", "all", "attribute"),
}
