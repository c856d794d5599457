"""Which widgets are alive. Old ones are closed, and their saved twins show in their place."""

from __future__ import annotations

import threading
from typing import Any, Protocol

LOCK = threading.RLock()  # JupyterLab delivers clicks on other threads than cells
MOST_CARDS = 20
MOST_OTHERS = 40


class Closable(Protocol):
    def close(self) -> None: ...


class Live:
    def __init__(self) -> None:
        self.cards: list[Closable] = []
        self.others: list[tuple[str | None, Closable]] = []
        self.cell_id: str | None = None
        self.source = ""
        self.clicking = False
        self.warned: set[str] = set()  # by the running cell
        self.shown: Any = None  # what the running cell has displayed last

    @property
    def cell(self) -> str | None:
        """The running cell's id, or its text where cells have no ids."""
        return self.cell_id or self.source or None

    def keep_card(self, card: Closable) -> None:
        self.cards.append(card)
        while len(self.cards) > MOST_CARDS:
            self.cards.pop(0).close()

    def keep(self, view: Closable) -> None:
        """Until its cell is run again. Cells without ids cannot be told apart, so theirs stay until pushed out."""
        self.others.append((self.cell_id, view))
        while len(self.others) > MOST_OTHERS:
            self.others.pop(0)[1].close()

    def cell_starts(self, info: Any) -> None:
        self.source = info.raw_cell or ""
        self.cell_id = getattr(info, "cell_id", None)
        if not self.cell_id:
            return
        with LOCK:
            old = [view for cell, view in self.others if cell == self.cell_id]
            self.others = [(cell, view) for cell, view in self.others if cell != self.cell_id]
            for view in old:
                view.close()

    def cell_ends(self, _result: Any) -> None:
        self.cell_id, self.source, self.shown, self.warned = None, "", None, set()

    def close(self) -> None:
        while self.cards:
            self.cards.pop().close()
        while self.others:
            self.others.pop()[1].close()


LIVE = Live()


def close_widget(widget: Any) -> None:
    """A widget's own `close` leaves its children, layout and style open."""
    for child in getattr(widget, "children", ()):
        close_widget(child)
    for part in getattr(widget, "layout", None), getattr(widget, "style", None), widget:
        if part is not None:
            part.close()
