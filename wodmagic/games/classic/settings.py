"""The rule options that a notebook or an encounter can set. This file loads with the extension, so it is light."""

from __future__ import annotations

SETTINGS = {"diceless": ("Whether classic characters' tests are read from the diceless table.", "off", "on")}
