"""The one custom widget: HTML from the renderer, and clicks back to the kernel."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import anywidget
import traitlets

from wodmagic.core.errors import WodmagicError
from wodmagic.core.telling.blocks import Block, Curve, Headline, Line, Mistake, Section, flat, mistake
from wodmagic.core.telling.clicks import Click, unexpected
from wodmagic.render import html, text
from wodmagic.render.amounts import said_at
from wodmagic.render.html import STYLE
from wodmagic.syntax.files import cause_of

from .live import LIVE, LOCK

_HERE = Path(__file__).parent
Handlers = Mapping[str, Callable[[Click], object]]  # by verb


class Panel(anywidget.AnyWidget):
    _esm = (_HERE / "drawing.js").read_text("utf-8") + (_HERE / "panel.js").read_text("utf-8")
    _css = STYLE + "".join((_HERE / f"{name}.css").read_text("utf-8") for name in ("panel", "stage", "screen"))

    html = traitlets.Unicode().tag(sync=True)
    spoken = traitlets.Unicode().tag(sync=True)  # for screen readers, when the HTML changes
    clicks = traitlets.Int().tag(sync=True)  # that have been answered. The page says how many it had seen answered.
    twin = traitlets.Dict().tag(sync=True)  # the saved output of the widget that this is part of

    def __init__(self, handlers: Handlers | None = None, redraw: Callable[[list[Block]], None] | None = None) -> None:
        """`redraw` follows every click, with the mistake to show if its handler refused."""
        super().__init__()
        self.handlers, self._redraw = handlers or {}, redraw
        self.typed: dict[str, str] = {}  # what its entries held at the last click
        self._last: object = None
        self.on_msg(self._received)

    def _received(self, _widget: Any, content: Any, _buffers: Any) -> None:
        if not (isinstance(content, dict) and isinstance(content.get("act"), str)):
            return
        with LOCK:
            # A second press, made before the first was answered, is impatience.
            if "seen" in content and content == self._last:
                return
            self._last = content
            typed = content["typed"] if isinstance(content.get("typed"), dict) else {}
            self.typed = {name: text for name, text in typed.items() if isinstance(text, str)}
            LIVE.clicking = True
            errors = attempted(lambda: self._handle(Click.read(content["act"])))
            LIVE.clicking = False
            with self.hold_sync():
                self.clicks += 1
                if self._redraw:
                    self._redraw(errors)

    def _handle(self, click: Click) -> None:
        if click.verb not in self.handlers:
            raise unexpected()
        self.handlers[click.verb](click)

    def clear(self, entry: str) -> None:
        self.send({"used": entry})

    def show(self, blocks: Sequence[Block], spoken: Sequence[Block] | None = None) -> None:
        with self.hold_sync():
            self.spoken = text(_gist(blocks) if spoken is None else spoken)[:400]
            self.html = html(blocks, live=True)


def _gist(blocks: Sequence[Block]) -> Iterator[Block]:
    """What a screen reader is told of a change."""
    for block in flat(block for block in blocks if not isinstance(block, Section)):
        if isinstance(block, Headline | Line | Mistake):
            yield block
        elif isinstance(block, Curve) and block.mark is not None:
            yield Line(said_at(block, block.mark))


def attempted(action: Callable[[], object]) -> list[Block]:
    """Run a callback's work. An exception there would show nothing, so it comes back as a line to show."""
    try:
        action()
    except WodmagicError as error:
        return [mistake(error)]
    except KeyboardInterrupt:
        return [mistake("Interrupted.")]
    except OSError as error:
        return [mistake(f"A file cannot be used: {cause_of(error)}.")]
    except Exception as error:
        return [mistake(f"{type(error).__name__}: {error}")]
    return []
