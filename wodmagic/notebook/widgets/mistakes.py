"""The card of a mistake, with each corrected line ready to copy."""

from __future__ import annotations

from wodmagic.core.errors import WodmagicError
from wodmagic.core.telling.blocks import Block, Copy, Line, mistake

from .live import LIVE, close_widget
from .twin import Twin, show_static


def show_mistake(error: WodmagicError, magic: str) -> None:
    """`magic` is the line magic whose phrase was refused, if it was one."""
    if not (magic and error.fixes):
        show_static([mistake(error)])
        return
    blocks: list[Block] = [mistake(error.with_fixes(()))]
    for at, fix in enumerate(error.fixes):
        opening = "Or" if at else "Try"
        blocks.append(Line(f"{opening} this {fix.means}".strip() + ":"))
        blocks.append(Copy(f"%{magic} {fix.line}"))
    LIVE.keep(_Card(blocks))


class _Card:
    def __init__(self, blocks: list[Block]) -> None:
        from .panel import Panel

        self.panel = Panel()
        self.panel.show(blocks)
        Twin(lambda: blocks, self.panel).show(self.panel)

    def close(self) -> None:
        close_widget(self.panel)
