"""A heat map. One that is too wide for a phone is made of bands, which join up where there is room."""

from __future__ import annotations

import math

from wodmagic.core.telling import blocks as b

from ..amounts import figure, in_full
from ..markup import div, safe, tag
from .frames import whole_percent
from .looks import part

_PHONE_LETTERS = 38  # of cells, that fit across a phone beside the rows' names
_SIGNED_COLUMNS = 7  # that have room there for their percent signs


def heat(share: float) -> str:
    """A blue wash that deepens with the share. The page shows through it, so its own text reads on it in any theme."""
    return f"rgba(31,115,183,{0.05 + 0.6 * share:.2f})"


class _Map:
    def __init__(self, block: b.Grid) -> None:
        self.block = block
        amounts = [cell for row in block.cells for cell in row if cell]
        values = [float(each.value) for each in amounts] or [0]
        self.low, self.high = min(values), max(values)  # of the wash
        if block.chances:
            self.low = 0
            self.high = 1 if self.high > 0.5 else self.high
        self.crowded = block.chances and len(block.columns) > _SIGNED_COLUMNS
        self.row_lit, self.column_lit = block.lit or (-1, -1)
        texts = [self.text(each).removesuffix("%") for each in amounts]
        self.letters = max(3, *map(len, [*texts, *map(str, block.columns)]))  # in a cell

    def text(self, amount: b.Amount) -> str:
        return whole_percent(amount) if self.block.chances else figure(amount, False)

    def cell(self, down: int, along: int) -> str:
        amount = self.block.cells[down][along]
        if amount is None:
            return part("cell", element="td", title="no answer here")
        text, said = safe(self.text(amount)), in_full(amount, self.block.chances)
        if self.crowded:
            text = text.removesuffix("%") + part("sign", "%")
        if (down, along) == self.block.lit:
            return part("cell lit", text, element="td", title=said)
        share = (float(amount.value) - self.low) / (self.high - self.low or 1)
        return part("cell", text, f"background:{heat(share)}", "td", title=said)

    def band(self, columns: range) -> str:
        def head(name: object, lit: bool, of: str, style: str = "") -> str:
            return part("cell lit" if lit else "cell", safe(name), f"font-weight:700{style}", "td", role=f"{of}header")

        block = self.block
        corner = head("", False, "column", f";width:{1 + 0.6 * max(len(str(name)) for name in block.rows):.1f}em")
        rows = [corner + "".join(head(block.columns[at], at == self.column_lit, "column") for at in columns)]
        for down, name in enumerate(block.rows):
            rows.append(head(name, down == self.row_lit, "row") + "".join(self.cell(down, at) for at in columns))
        room = f"width:100%;max-width:{max(54, 9 * self.letters) * (len(columns) + 1)}px;flex:{len(columns)}"
        return part("table", "".join(tag("tr", row, "background:none;height:28px") for row in rows), room, "table")

    def bands(self) -> str:
        columns = range(len(self.block.columns))
        number = math.ceil(len(columns) / max(1, _PHONE_LETTERS // self.letters))
        size = math.ceil(len(columns) / number)
        bands = "".join(self.band(columns[at : at + size]) for at in columns[::size])
        joins = number > 1 and len(columns) * self.letters <= 2.2 * _PHONE_LETTERS
        return part("joined", bands, element="div") if joins else bands


def grid(block: b.Grid) -> str:
    drawn = _Map(block)
    heading = safe(f"{block.title}: {block.row_name} down, {block.column_name} across")
    if drawn.crowded:
        heading += part("narrow", ", in percent")
    cells = div(
        drawn.bands(),
        "overflow-x:auto;overflow-wrap:normal;font-size:12px",
        tabindex=0,
        role="group",
        aria_label=block.title,
    )
    return part("figure heat", part("heading", heading, element="div") + cells, element="div")
