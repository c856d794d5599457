"""The one custom widget: HTML from the renderer, and clicks back to the kernel."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import anywidget
import traitlets

from ..core.blocks import Block, Headline, Line, Mistake, mistake
from ..core.errors import WodmagicError
from ..render import html, text
from ..render.html import STYLE
from .live import LOCK

_HERE = Path(__file__).parent


class Panel(anywidget.AnyWidget):
    _esm = (_HERE / "panel.js").read_text("utf-8")
    _css = (_HERE / "panel.css").read_text("utf-8") + STYLE

    html = traitlets.Unicode().tag(sync=True)
    spoken = traitlets.Unicode().tag(sync=True)  # for screen readers, when the HTML changes
    twin = traitlets.Dict().tag(sync=True)  # the saved output of the widget that this is part of

    def __init__(self, act: Callable[[str], None]) -> None:
        super().__init__()
        self._act = act
        self.typed: dict[str, str] = {}  # what its entries held at the last click
        self.on_msg(self._received)

    def _received(self, _widget: Any, content: Any, _buffers: Any) -> None:
        action = content.get("act") if isinstance(content, dict) else None
        if isinstance(action, str) and len(action) < 100:
            typed = content["typed"] if isinstance(content.get("typed"), dict) else {}
            with LOCK:
                self.typed = {name: text for name, text in typed.items() if isinstance(text, str)}
                self._act(action)

    def clear(self, entry: str) -> None:
        self.send({"used": entry})

    def show(self, blocks: Sequence[Block], spoken: Sequence[Block] | None = None) -> None:
        said = [block for block in blocks if isinstance(block, Headline | Line | Mistake)] if spoken is None else spoken
        with self.hold_sync():
            self.spoken = text(said)[:400]
            self.html = html(blocks, live=True)


def attempted(action: Callable[[], object]) -> list[Block]:
    """Run a callback's work. An exception there would show nothing, so it comes back as a line to show."""
    try:
        action()
    except WodmagicError as error:
        return [mistake(str(error))]
    except KeyboardInterrupt:
        return [mistake("Interrupted.")]
    except Exception as error:
        return [mistake(f"{type(error).__name__}: {error}")]
    return []


def number_in(word: str) -> int:
    """A number in a message from the page."""
    if not (word.isascii() and word.isdigit()):
        raise WodmagicError("The page sent something unexpected. Run the cell again.")
    return int(word)
