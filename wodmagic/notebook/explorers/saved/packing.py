"""Many settings' charts in few bytes. Charts that the page can draw are kept as figures, and the rest as HTML."""

from __future__ import annotations

import base64
import gzip
import json
import re
import sys
from bisect import bisect_left, bisect_right
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import pairwise
from typing import Any, NamedTuple

from wodmagic.core.results.odds import Distribution
from wodmagic.core.telling import blocks as b
from wodmagic.render.distributions import Running
from wodmagic.render.html import unframed
from wodmagic.render.markup import SERIES, SHAPES, TONES

_PLACES = 10**5  # one more than a chance is ever shown to
_SHORT = 10**4  # a fraction with a smaller denominator is kept whole
_UNITS = 10**7  # that a distribution is shared out in
_TRACE = 1e-6  # of a unit, for what is possible and comes to less than one
_MOST_NUMBERS = 400  # of a distribution, beyond which neighbours are kept together
_NUMBER = re.compile(r"(\d+(?:[./]\d+)?)")


class Piece(NamedTuple):
    """One block. Its `form` is what many settings share, and its `figures` are what tells them apart."""

    kind: str
    form: Hashable
    figures: tuple[Any, ...]


class Packed(NamedTuple):
    """One setting."""

    name: str
    pieces: tuple[Piece, ...]
    lines: tuple[str, ...]  # of the curve
    figures: tuple[Any, ...]  # of those lines


def _figure(value: Fraction | float | None) -> int | str | None:
    """It rounds as the true value does: it is cut short, and doubled, and made odd if anything was cut."""
    if value is None:
        return None
    top, bottom = (value if isinstance(value, Fraction) else Fraction(repr(float(value)))).as_integer_ratio()
    if isinstance(value, Fraction) and 1 < bottom < _SHORT:
        return f"{top}/{bottom}"
    whole, rest = divmod(abs(top) * _PLACES, bottom)
    # A hair short of a half rounds up. A hair short of certainty is not certain.
    if (bottom - rest) * b.HAIR < 50 * bottom and (whole + 1) % _PLACES:
        whole, rest = whole + 1, 0
    size = 2 * whole + min(rest, 1)
    return size if top >= 0 else -size


def _figures(amounts: Iterable[b.Amount | None]) -> tuple[Any, ...]:
    return tuple(_figure(each.value if each else None) for each in amounts)


def _spread(odds: Distribution[Any]) -> tuple[int, Hashable]:
    """Its least number, and its shape from there: a modifier changes only the first."""
    run = Running(odds)
    units = min(odds.total, _UNITS)
    sums = [(2 * each * units + odds.total) // (2 * odds.total) for each in run.sums]
    least, most = run.numbers[0], run.numbers[-1]
    first, last = least, most
    if most - least > 20 and sums[-1]:  # the far ends, which come to no unit, are left out
        first, last = run.numbers[bisect_right(sums, 0) - 1], run.numbers[bisect_left(sums, sums[-1]) - 1]
    grain = 1 << ((last - first) // _MOST_NUMBERS).bit_length()
    first -= first % grain
    edges = [bisect_left(run.numbers, number) for number in range(first, last + grain + 1, grain)]
    weights = [sums[stop] - sums[start] or (_TRACE if stop > start else 0) for start, stop in pairwise(edges)]
    places = (number - least for number in (*run.bulk(), most, first))
    return least, (_figure(odds.exact_mean() - least), *places, grain, units, *weights)


def _lighting(block: b.Histogram) -> tuple[tuple[int, bool], ...]:
    """Where each column starts and whether it is lit, unless all are."""
    if all(bar.tone != "plain" for bar in block.bars):
        return ()
    return tuple((bar.start, bar.tone != "plain") for bar in block.bars)


def _is_exact(amounts: Iterable[b.Amount | None]) -> bool:
    return not any(each and each.interval for each in amounts)


def _piece(block: b.Block) -> Piece:
    match block:
        case b.Histogram(spreads=spreads) if spreads and all(each.exact for each in spreads):
            lit = _lighting(block)
            return Piece("histogram", (block.title, tuple(block.series), lit), tuple(map(_spread, spreads)))
        case b.Curve(spreads=spreads) if spreads and all(each.exact for each in spreads):
            names = tuple(name for name, _ in block.series) if len(spreads) > 1 else ()
            return Piece("atLeast", (block.x_name, names), tuple(map(_spread, spreads)))
        case b.Curve(xs, series) if all(_is_exact(line) for _, line in series):
            aim = None if block.aim is None else float(block.aim)
            names = tuple(name for name, _ in series)
            form = block.title, names, tuple(map(str, xs)), block.x_name, block.chances, block.mark, aim
            return Piece("curve", form, tuple(_figures(line) for _, line in series))
        case b.Bars(bars) if all(_is_exact(bar.amounts) and not bar.sampled for bar in bars):
            rows = tuple((bar.label, TONES[bar.tone], bar.total, bar.line) for bar in bars)
            return Piece("bars", (block.title, tuple(block.series), rows), tuple(_figures(bar.amounts) for bar in bars))
    parts = _NUMBER.split(unframed([block]))
    return Piece("html", sys.intern("\0".join(parts[::2])), (" ".join(parts[1::2]),))


def _pieces(blocks: Sequence[b.Block]) -> Iterator[Piece]:
    """A plain section is opened, so that its charts are kept as figures too."""
    for at, block in enumerate(blocks):
        if isinstance(block, b.Section) and not block.title:
            if at:
                yield Piece("divider", "", ())
            yield from _pieces(block.blocks)
        else:
            yield _piece(block)


def packed(blocks: Sequence[b.Block], curve: Sequence[tuple[str, float | None]] = ()) -> Packed:
    name = next((block.text for block in blocks if isinstance(block, b.Title)), "")
    lines, figures = tuple(line for line, _ in curve), tuple(_figure(figure) for _, figure in curve)
    return Packed(name, tuple(_pieces([b.keyed_to(block, lines) for block in blocks])), lines, figures)


class _Shelf(dict[Hashable, int]):
    """Whatever is kept twice is kept once, and is known by its place."""

    def keep(self, thing: Hashable) -> int:
        return self.setdefault(thing, len(self))


def _steps(places: Iterable[int]) -> Iterator[int]:
    """Each less the one before. Places mostly go up by one or stay, so these compress far better."""
    return (place - before for before, place in pairwise([0, *places]))


def as_text(settings: Sequence[Packed], more: Mapping[str, Any]) -> str:
    """Letters that are safe in a script. `unpacked` in page.js reads them."""
    forms, shapes, pieces = _Shelf(), _Shelf(), _Shelf()

    def keep(piece: Piece) -> int:
        figures = piece.figures
        if piece.kind in ("histogram", "atLeast"):
            figures = tuple((least, shapes.keep(shape)) for least, shape in figures)
        return pieces.keep((piece.kind, forms.keep(piece.form), figures))

    depth = max(len(each.pieces) for each in settings)
    layers = [[keep(each.pieces[at]) if each.pieces[at:] else -1 for each in settings] for at in range(depth)]
    kept = {
        "layers": [list(_steps(layer)) for layer in layers],
        "names": [each.name for each in settings],
        "lines": [forms.keep(each.lines) for each in settings],
        "figures": [each.figures for each in settings],
    }
    shelves = {"forms": list(forms), "shapes": list(shapes), "pieces": list(pieces)}
    text = json.dumps({**kept, **shelves, **more, "colours": SERIES, "signs": SHAPES}, separators=(",", ":"))
    return base64.b64encode(gzip.compress(text.encode(), 6, mtime=0)).decode()
