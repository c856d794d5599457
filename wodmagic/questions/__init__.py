"""Questions such as `2d6 is 12 given has a 6`. A question wraps any game's rule, and names no game."""

from . import grammar, respelling, telling, unused_options  # noqa: F401 (they register themselves)
