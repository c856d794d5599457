"""A message with buttons for what it offers. Its words give the commands too, for where there are no buttons."""

from __future__ import annotations

from wodmagic.core.telling.blocks import Block, Button, Buttons
from wodmagic.core.telling.clicks import Click

from ..commands.notices import Notice
from ..widgets.live import LIVE, close_widget
from ..widgets.panel import Panel
from ..widgets.twin import Twin


class NoticeView:
    def __init__(self, notice: Notice) -> None:
        self.notice = notice
        self.panel = Panel({"accept": self._accept}, self._answered)
        self.twin = Twin(lambda: self.notice.blocks, self.panel)
        self._draw([])

    def show(self) -> None:
        self.twin.show(self.panel)

    def close(self) -> None:
        self.twin.close()
        close_widget(self.panel)

    def _accept(self, click: Click) -> None:
        offers = list(self.notice.offers.values())
        self.notice = offers[click.place(len(offers))]()

    def _answered(self, errors: list[Block]) -> None:
        self._draw(errors)
        self.twin.update()

    def _draw(self, errors: list[Block]) -> None:
        buttons = [Button(label, Click("accept", at), main=at == 0) for at, label in enumerate(self.notice.offers)]
        blocks = list(self.notice.blocks)
        if buttons:
            blocks.append(Buttons(buttons))
        self.panel.show(blocks + errors)


def show_notice(notice: Notice) -> None:
    view = NoticeView(notice)
    LIVE.keep(view)
    view.show()
