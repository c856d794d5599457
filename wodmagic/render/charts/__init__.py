"""Charts in HTML and CSS alone: they paint quickly, follow the theme, and survive saving."""

from __future__ import annotations

from wodmagic.core.telling import blocks as b

from .bars import bars, histogram, stack
from .curves import curve
from .grids import grid
from .looks import inlined

Chart = b.Bars | b.Histogram | b.Curve | b.Stack | b.Grid


def chart(block: Chart, live: bool, small: bool = False) -> str:
    """A `live` page has the looks in its stylesheet. Any other gets them inline."""
    match block:
        case b.Bars():
            drawn = bars(block)
        case b.Histogram():
            drawn = histogram(block, live, small)
        case b.Curve():
            drawn = curve(block, live)
        case b.Stack():
            drawn = stack(block)
        case _:
            drawn = grid(block)
    return drawn if live else inlined(drawn)
