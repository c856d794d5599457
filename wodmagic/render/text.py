"""Blocks as plain text, for terminals."""

from __future__ import annotations

import textwrap
from collections.abc import Iterable, Iterator, Sequence

from wodmagic.core.characters.advice import Drawn
from wodmagic.core.errors import printable
from wodmagic.core.results.answers import spelled_faces
from wodmagic.core.results.odds import Brief
from wodmagic.core.telling import blocks as b
from wodmagic.core.telling.working import WORKED

from . import working
from .amounts import aim_said, figure
from .distributions import brief_blocks

MOST_DICE = 200  # in one row
MOST_BLOCKS = 400
MARKS = {"": "", "miss": "", "success": "✓", "pair": "★", "one": "✗"}
_BAR = 24
_WIDTH = 100


def text(blocks: Iterable[b.Block]) -> str:
    return "\n".join(printable(line).rstrip() for line in _lines(blocks)).strip("\n")


def clipped(blocks: Iterable[b.Block]) -> list[b.Block]:
    """A very long roll loses its middle, and keeps its verdict."""
    listed = list(blocks)
    if len(listed) > MOST_BLOCKS:
        listed[20:-20] = [b.Line(f"… {len(listed) - 40:,} more …", "quiet")]
    return listed


def _lines(blocks: Iterable[b.Block]) -> Iterator[str]:
    for block in clipped(blocks):
        match block:
            case b.Title(heading, note, game):
                yield " · ".join(filter(None, (heading + (f"  ({note})" if note else ""), game)))
            case b.Headline(words, _, note):
                yield " — ".join(filter(None, (words, note)))
            case b.Line(words, "quiet", _) if len(words) > _WIDTH and "`" not in words:
                yield from textwrap.wrap(words, _WIDTH)
            case b.Line(words, _) | b.Copy(words):
                yield from words.splitlines()
            case b.DiceRow(faces, label, note, meters):
                dice = [f"[{spelled_faces([face.die])}{MARKS[face.mark]}]" for face in faces[:MOST_DICE]]
                if len(faces) > MOST_DICE:
                    dice.append(f"and {len(faces) - MOST_DICE:,} more")
                yield "  ".join(filter(None, (label and f"{label}:", " ".join(dice), note, *map(meter, meters))))
            case b.Tracker(name, meters, side, status, current):
                note = " · ".join([side, *status])
                yield "  ".join([f"{'> ' if current else ''}{name} ({note})", *map(meter, meters)])
            case b.Section(inner, heading, _):
                yield ""
                if heading:
                    yield heading
                    yield from (f"  {line}" for line in _lines(inner))
                else:
                    yield from _lines(inner)
            case b.Happening(words, inner):
                yield words
                yield from _lines(inner)
            case b.Beside(sections) | b.Roster(sections):
                yield from _lines(sections)
            case Brief(odds):
                yield from _lines(brief_blocks(odds))
            case b.Listing(header, rows):
                yield from _listing([header or [""] * len(rows[0]), *rows])
            case b.Mistake(inner):
                yield from _lines(inner)
            case b.Marked(before, word, after):
                yield from (f"  {before}{word}{after}", f"  {' ' * len(before)}{'^' * len(word)}")
            case _ if isinstance(block, WORKED):
                yield from working.as_lines(block, _lines)
            case b.Buttons() | b.Tray() | b.Download() | Drawn():
                pass
            case _:
                yield from filter(None, [block.title])
                yield from _chart(block)


def meter(block: b.Block) -> str:
    match block:
        case b.Boxes(label, boxes, superficial, aggravated):
            return f"{label} [{'X' * aggravated}{'/' * superficial}{'·' * (boxes - superficial - aggravated)}]"
        case b.Levels(label, of, wounds):
            return f"{label} [{''.join(each.sign * each.number for each in wounds).ljust(of, '·')}]"
        case b.Scale(label, filled, of, crossed_label, crossed):
            return f"{label} {filled}/{of}" + (f"  {crossed_label} {'●' * crossed}" if crossed else "")
        case b.Pips(label, filled, of, _):
            return f"{label} {'●' * filled}{'○' * (of - filled)}"
    return f"{block.label} {block.value}/{block.of}"


def _bar_row(bar: b.Bar) -> list[str]:
    row = [bar.label, *map(figure, bar.amounts)]
    if bar.sampled:
        row.append(f"rolled {figure(bar.sampled)}")
    return row


def _chart(block: b.Block) -> Iterator[str]:
    match block:
        case b.Bars(bars, series, _) | b.Histogram(bars, series, _):
            rows = list(map(_bar_row, bars))
            if len(bars[0].amounts) > 1:
                yield from _table([["", *series], *rows])
                return
            values = [float(bar.amounts[0].value) if bar.amounts[0] else 0 for bar in bars]
            top = max(values) if isinstance(block, b.Histogram) else 1
            for line, value in zip(_table(rows), values, strict=True):
                yield f"{line}  {'█' * round(_BAR * value / (top or 1))}"
        case b.Curve(xs, series, x_name, _, chances, mark, aim):
            body = [[str(x), *(figure(line[at], chances) for _, line in series)] for at, x in enumerate(xs)]
            header, *lines = _table([[x_name, *(name for name, _ in series)], *body])
            if mark is not None:
                lines[mark] += "  ←"
            yield header if aim is None else f"{header}  ({aim_said(block)})"
            yield from lines
        case b.Stack(xs, layers, x_name, _):
            yield from _chart(b.Curve(xs, [(name, layer) for name, _, layer in layers], x_name))
        case b.Grid(heads, columns, cells, row_name, column_name, _, chances, lit):
            figures = [[figure(cell, chances) if cell else "" for cell in row] for row in cells]
            body = [[str(head), *row] for head, row in zip(heads, figures, strict=True)]
            if lit:
                body[lit[0]][lit[1] + 1] = f"[{body[lit[0]][lit[1] + 1]}]"
            yield from _table([[f"{row_name} \\ {column_name}", *map(str, columns)], *body])


def _listing(rows: Sequence[Sequence[str]]) -> Iterator[str]:
    """Columns if they fit a terminal. Otherwise each row runs on, and wraps."""
    lines = [line.rstrip() for line in _table(rows, left=len(rows[0]))]
    if max(map(len, lines)) <= _WIDTH:
        yield from filter(None, lines)
    else:
        for row in rows[1:]:
            yield from textwrap.wrap("  ".join(filter(None, row)), _WIDTH, subsequent_indent="      ")


def _table(rows: Sequence[Sequence[str]], left: int = 1) -> Iterator[str]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        yield "  ".join(cell.ljust(widths[at]) if at < left else cell.rjust(widths[at]) for at, cell in enumerate(row))
