"""The forecast below the screen: a first look at once, and each further part when it is opened."""

from __future__ import annotations

from collections.abc import Callable

import ipywidgets as widgets

from wodmagic.api.encounters import Encounter
from wodmagic.core.errors import TooLarge
from wodmagic.core.telling.blocks import Beside, Block, Button, Buttons, Copy, Line, Section, Title
from wodmagic.core.telling.clicks import Click
from wodmagic.scenes.forecast import Detail, Forecast
from wodmagic.scenes.left_out import left_out
from wodmagic.scenes.scene import usual_trials

from ..widgets.live import LOCK, close_widget
from ..widgets.panel import Panel, attempted
from ..widgets.twin import Twin
from .forecast_sliders import Sliders, foes_of


def _or_mistake(work: Callable[[], list[Block]]) -> list[Block]:
    blocks: list[Block] = []
    errors = attempted(lambda: blocks.extend(work()))
    return errors or blocks


class ForecastView:
    """It is an output of its own, so that the screen need not wait for it. `play` stages a tuned encounter."""

    def __init__(self, encounter: Encounter, play: Callable[[Encounter], None] | None = None) -> None:
        self.encounter, self._play = encounter, play
        self.panel = Panel({"open": self._open, "sharpen": self._sharpen, "play": self._play_tuned}, self._draw)
        self.twin = Twin(lambda: self._blocks(live=False), self.panel)
        self.sliders = Sliders(encounter, self._tuned) if foes_of(encounter) else None
        parts = [self.sliders.box, self.panel] if self.sliders else [self.panel]
        self.box = widgets.VBox(parts).add_class("wod-box").add_class("wod-forecast")
        self._changes = ""  # that the forecast has, in the sliders' words
        self._variant = encounter
        self._summary: list[Block] = []
        self._details: list[Detail] = []
        self._opened: dict[str, list[Block]] = {}  # by title
        self._rough = False
        self._curve: tuple[object, list[Block]] = None, []

    def show(self) -> None:
        with LOCK:
            self._look()
            if self._summary:
                self.panel.show(self._blocks(live=True))
                self.twin.show(self.box)

    def close(self) -> None:
        self.twin.close()
        close_widget(self.box)
        if self.sliders:
            self.sliders.close()

    def _look(self) -> None:
        def summary() -> list[Block]:
            self._variant = self.sliders.tuned() if self.sliders else self.encounter
            if not self._variant.scene.steps:
                return left_out(self._variant.scene)
            try:
                forecast = self._variant.first_look()
            except TooLarge:
                if self._variant.scene.trials:
                    raise
                self._rough = True
                return [Title("Forecast"), Line("This scene is too large for a quick estimate.")]
            self._take(forecast)
            settled = forecast.exact or forecast.scene.trials or forecast.cut_short
            few_trials = forecast.interrupted or (forecast.trials or 0) < usual_trials(forecast.scene)
            self._rough = few_trials and not settled
            return self._summary

        self._details, self._rough = [], False
        self._summary = _or_mistake(summary)

    def _take(self, forecast: Forecast) -> None:
        title, *rest = forecast.summary()
        self._summary = [title._replace(text="What if"), Line(f"{self._changes}.")] if self._changes else [title]
        self._summary += rest
        self._details = forecast.details()
        self._opened = {each.title: _or_mistake(each.blocks) for each in self._details if each.at_once}

    # The sliders, and clicks

    def _tuned(self) -> None:
        assert self.sliders
        if self._changes != self.sliders.changes():
            self._changes = self.sliders.changes()
            self._look()
        self.panel.show(self._blocks(live=True))
        self.twin.update(soon=True)

    def _open(self, click: Click) -> None:
        """A page that lags behind the sliders may ask for a part that has gone."""
        parts, at = self._parts(), click.who or 0
        if at < len(parts):
            detail = parts[at]
            self._opened[detail.title] = _or_mistake(detail.blocks) or [Line("There is nothing to show.", "quiet")]

    def _sharpen(self, _click: Click) -> None:
        if self._rough:
            forecast = self._variant.forecast()
            self._take(forecast)
            self._rough = forecast.interrupted

    def _play_tuned(self, _click: Click) -> None:
        if self._play and self.sliders:
            self._play(self.sliders.tuned())

    # Display

    def _parts(self) -> list[Detail]:
        if not (self.sliders and self._details):
            return self._details
        return [*self._details, Detail(f"Danger by the number of {self.sliders.who.value}", self._danger)]

    def _danger(self) -> list[Block]:
        """It is kept while only the number of that foe changes."""
        assert self.sliders
        who, most = self.sliders.who.value, self.sliders.dials["foes"].max
        variant = self.sliders.tuned(uncounted=who)
        if self._curve[0] != (who, variant.text):
            self._curve = (who, variant.text), variant.danger(most, who=who).blocks()
        return self._curve[1]

    def _buttons(self) -> list[Block]:
        sharpen = "Sharpen the estimate" if self._details else "Try it in full"
        buttons = [Button(sharpen, Click("sharpen"))] if self._rough else []
        if self._changes and self._details and self._play:
            buttons.append(Button("Play this fight", Click("play")))
        return [Buttons(buttons)] if buttons else []

    def _blocks(self, live: bool, errors: list[Block] | None = None) -> list[Block]:
        """A saved notebook keeps the parts that were opened, and names the others."""
        bars = (at + 1 for at, block in enumerate(self._summary) if isinstance(block, Beside))
        top = next(bars, len(self._summary))
        blocks = [*self._summary[:top], *self._buttons(), *(errors or ()), *self._summary[top:]]
        unopened = []
        for at, detail in enumerate(self._parts()):
            if detail.title in self._opened:
                blocks.append(detail.section(self._opened[detail.title], folded=not detail.at_once))
            elif live:
                blocks.append(Section([Line("Working it out…", "quiet")], detail.title, True, Click("open", at)))
            else:
                unopened.append(detail.title)
        if unopened:
            blocks.append(Line(f"Run the cell to open these: {'; '.join(unopened)}.", "quiet"))
        if self._changes and self._details:
            text = f"%%encounter {self._variant.scene.title}".strip() + "\n" + self._variant.text.strip()
            blocks.append(Section([Copy(text)], "The changed encounter"))
        return blocks

    def _draw(self, errors: list[Block]) -> None:
        self.panel.show(self._blocks(True, errors))
        self.twin.update()
