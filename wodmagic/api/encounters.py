"""`encounter`."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import cache
from typing import Any

from ..core import limits
from ..core.blocks import Block, Line, Showable, Title
from ..core.errors import TooLarge, WodmagicError, either
from ..encounter.cast import Cast
from ..encounter.exact import exact_forecast
from ..encounter.forecast import Danger, Forecast
from ..encounter.play import Playthrough
from ..encounter.scene import Situation
from ..encounter.sheet import trait_range
from ..engines.budget import FULL, Meter, uncollected
from ..engines.faces import checked_seed
from ..syntax.cast import Group
from ..syntax.phrase import Scope
from ..syntax.script import read_script
from ..syntax.words import fold
from .chances import odds_of
from .house import phrases_of
from .rolling import roll_phrases


def encounter(text: str, *, seed: int | None = None) -> Encounter:
    """Read a scene or a fight. `seed` overrides the text's own."""
    return Encounter(text, seed)


class Encounter(Showable):
    """A cast and its steps. `cast` follows the rolls made for it; `play` and `forecast` start from the text."""

    def __init__(
        self,
        text: str,
        seed: int | None,
        title: str = "",
        options: Mapping[str, str] | None = None,
        first_line: int = 1,
    ) -> None:
        self._script = read_script(text, title, options, first_line)
        self._scene = self._script.scene
        self.text = text
        self.seed = self._scene.seed if seed is None else checked_seed(seed)
        self.cast = Cast(self._scene.sheets, self._scene.options)

    def _scope(self) -> Scope:
        return Scope(options=self._scene.options).add(self.cast.values())

    def roll(self, phrase: str, *, seed: int | None = None, dice: Iterable[int] | None = None) -> Any:
        """`roll`, with this cast. Willpower, Hunger and damage go back to it."""
        return roll_phrases(phrases_of(phrase, self._scope()), seed, dice)

    def odds(self, phrase: str) -> Any:
        """`odds`, with this cast as it now stands."""
        return odds_of(phrases_of(phrase, self._scope()))

    def play(self, *, seed: int | None = None, dice: Iterable[int] | None = None) -> Playthrough:
        """Run it once. `dice` gives every face, in the order thrown."""
        seed = None if dice is not None else checked_seed(self.seed if seed is None else seed)
        play = Playthrough(self._scene, Cast(self._scene.sheets, self._scene.options), seed, dice)
        play._to_the_end()
        play._faces.finish()
        return play

    def forecast(self, trials: int | None = None) -> Forecast:
        """Exact where the states fit a budget. Otherwise, or when `trials` is given, simulated."""
        trials = self._scene.trials if trials is None else limits.whole(trials, "trials", 1, limits.TRIALS)
        return self._forecast(self._scene.beginning(), trials, self._budget())

    def _budget(self) -> float:
        """For an exact forecast. Duels get more."""
        sizes = {len(action.who) for action in self._scene.actions if action.fight}
        return 3 * FULL if sizes == {2} else FULL

    def _forecast_blocks(self) -> list[Block]:
        """For display, which waits a third as long for an exact forecast."""
        scene = self._scene
        return self._forecast(scene.beginning(), scene.trials, self._budget() / 3)._blocks() if scene.actions else []

    def _forecast(
        self,
        start: Situation,
        trials: int | None,
        budget: float = FULL,
        share: int = 1,
    ) -> Forecast:
        """A simulation without `trials` makes the usual number, divided by `share`."""

        @cache
        def sampled() -> Forecast:
            from ..encounter.sampled import sampled_forecast, usual_trials

            number = trials or usual_trials(self._scene) // share
            return sampled_forecast(self._scene, start, number, checked_seed(self.seed))

        if trials is None:
            with suppress(TooLarge), uncollected():
                return exact_forecast(self._scene, start, Meter(budget), sampled)
        return sampled()

    def _foes(self) -> list[Group]:
        return [group for group, _ in self._script.groups if not group.pc]

    def _foe(self, who: str | None) -> Group:
        foes = self._foes()
        for group in foes:
            if who is None or fold(group.name) == fold(str(who)):
                return group
        known = f"The NPCs are {either([group.name for group in foes], 'and')}." if foes else "Add an `npc` line."
        raise WodmagicError(f"There is no NPC{'' if who is None else f' called {who}'} to change. {known}")

    def what_if(
        self, *, foes: int | None = None, attack: int | None = None, health: int | None = None, who: str | None = None
    ) -> Encounter:
        """A copy in which one NPC, by default the first, has another number, attack pool or bonus, or health."""
        game, group = self._scene.game, self._foe(who)
        changes: dict[str, Any] = {}
        if attack is not None:
            changes["attack"] = limits.whole(attack, "attack", *trait_range(game, "attack"))
            if game != "wod5":
                if "attack" not in group.entries:
                    raise self.cast[group.name]._sheet.missing("attack")
                changes["attack"] = group.entries["attack"]._replace(bonus=changes["attack"])
        if health is not None:
            key = "health" if game == "wod5" else "hp"
            changes[key] = limits.whole(health, "health", *trait_range(game, key))
        copies = group.copies if foes is None else limits.whole(foes, "foes", 1, limits.COMBATANTS)
        changed = group._replace(
            copies=None if copies == 1 and not group.copies else copies, typed={**group.typed, **changes}
        )
        span = next(span for each, span in self._script.groups if each is group)
        lines = list(self._script.lines)
        lines[span.start : span.stop] = [
            (changed if each is group else each).spelled() for each, where in self._script.groups if where == span
        ]
        return Encounter("\n".join(lines), self.seed, self._scene.title, self._scene.options)

    def danger(self, most: int | None = None, *, who: str | None = None, trials: int | None = None) -> Danger:
        """A simulated forecast for each number of one NPC, up to `most`."""
        group = self._foe(who)
        room = limits.COMBATANTS - len(self._scene.sheets) + (group.copies or 1)
        most = min(room, max(6, 2 * (group.copies or 1))) if most is None else limits.whole(most, "most", 1, room)
        trials = None if trials is None else limits.whole(trials, "trials", 1, limits.TRIALS // 12)
        forecasts, refusal = {}, None
        for foes in sorted({1 + (most - 1) * at // 11 for at in range(12)}):
            try:
                variant = self.what_if(foes=foes, who=group.name)
            except WodmagicError as error:  # a step names a copy that so few lack
                refusal = error
                continue
            forecasts[foes] = variant._forecast(variant._scene.beginning(), trials, budget=1, share=10)
        if not forecasts and refusal:
            raise refusal
        return Danger(group.name, forecasts)

    def _blocks(self) -> list[Block]:
        try:
            forecast = self._forecast_blocks()
        except TooLarge as refusal:
            forecast = [Line(str(refusal), "error")]
        return [Title(self._scene.title or "Encounter"), *self.cast._blocks(), *forecast]
