"""`encounter`."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import Any

from ..core import limits
from ..core.blocks import Block, Showable, Title, mistake, not_counted
from ..core.errors import TooLarge, WodmagicError, either
from ..core.sheet import Entries
from ..engines.budget import FULL, uncollected, within_budget
from ..engines.faces import checked_seed
from ..scenes.exact import exact_forecast
from ..scenes.forecast import Danger, Forecast
from ..scenes.play import Playthrough
from ..scenes.scene import Situation, usual_trials
from ..syntax.cast import Group
from ..syntax.encounter import read_encounter
from ..syntax.phrase import Scope
from ..syntax.words import fold
from .chances import odds_of
from .house import phrases_of
from .rolling import roll_phrases

EXACT = 0.75 * FULL  # the work that an exact forecast may take, which leaves time to simulate if it fails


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
        variables: Mapping[str, str] | None = None,
    ) -> None:
        self._written, self._variables = read_encounter(text, title, options, first_line, variables), variables
        self.scene = self._written.scene
        self.text = text
        self.seed = self.scene.seed if seed is None else checked_seed(seed)
        self.cast = self.scene.new_cast()

    def _scope(self) -> Scope:
        return Scope(options=self.scene.options).add(self.cast.values())

    def roll(self, phrase: str, *, seed: int | None = None, dice: Iterable[int] | None = None) -> Any:
        """`roll`, with this cast. What it costs them goes back to it."""
        return roll_phrases(phrases_of(phrase, self._scope()), seed, dice)

    def odds(self, phrase: str) -> Any:
        """`odds`, with this cast as it now stands."""
        return odds_of(phrases_of(phrase, self._scope()))

    def play(self, *, seed: int | None = None, dice: Iterable[int] | None = None) -> Playthrough:
        """Run it once. `dice` gives every face, in the order thrown."""
        seed = None if dice is not None else checked_seed(self.seed if seed is None else seed)
        play = Playthrough(self.scene, self.scene.new_cast(), seed, dice)
        play.to_the_end()
        play.faces.finish()
        return play

    def forecast(self, trials: int | None = None) -> Forecast:
        """Exact where the states fit a budget. Otherwise, or when `trials` is given, simulated."""
        trials = self.scene.trials if trials is None else limits.whole(trials, "trials", 1, limits.TRIALS)
        return self.forecast_from(self.scene.beginning(), trials)

    def forecast_blocks(self) -> list[Block]:
        """For display, which waits a third as long for an exact forecast."""
        scene = self.scene
        return (
            self.forecast_from(scene.beginning(), scene.trials, EXACT / 3).blocks()
            if scene.steps
            else not_counted(scene.unused)
        )

    def forecast_from(
        self,
        start: Situation,
        trials: int | None,
        budget: float = EXACT,
        share: int = 1,
    ) -> Forecast:
        """A simulation without `trials` makes the usual number, divided by `share`."""
        number, seed = trials or usual_trials(self.scene) // share, checked_seed(self.seed)
        sampled = _Sampled(self.scene, start, number, seed, None if trials else FULL / share)
        if trials is None and budget:
            with suppress(TooLarge), uncollected():
                return within_budget(lambda meter: exact_forecast(self.scene, start, meter, sampled), budget)
        return sampled()

    def forecast_from_here(self, now: Situation) -> Forecast:
        """Who fell earlier and is up again has not fallen, as far as this goes."""
        return self.forecast_from(
            now._replace(states=tuple(state.afresh() for state in now.states), midway=True), None, EXACT / 3
        )

    @property
    def ignored(self) -> tuple[str, ...]:
        return tuple(each.text for each in self.scene.unused)

    def foes(self) -> list[Group]:
        return [group for group, _ in self._written.groups if not group.pc]

    def foe(self, who: str | None) -> Group:
        foes = self.foes()
        for group in foes:
            if who is None or fold(group.name) == fold(str(who)):
                return group
        known = f"The NPCs are {either([group.name for group in foes], 'and')}." if foes else "Add an `npc` line."
        raise WodmagicError(f"There is no NPC{'' if who is None else f' called {who}'} to change. {known}")

    def what_if(
        self, *, foes: int | None = None, attack: int | None = None, health: int | None = None, who: str | None = None
    ) -> Encounter:
        """A copy in which one NPC, by default the first, has another number, attack pool or bonus, or health."""
        group = self.foe(who)
        member = self.cast[group.name].member
        changes: Entries = {}
        for name, value in ("attack", attack), ("health", health):
            if value is not None:
                if name not in member.sheet.dials():
                    raise member.missing(name)
                changes |= member.sheet.turned(name, limits.whole(value, name, *member.sheet.dials()[name].legal))
        copies = group.copies if foes is None else limits.whole(foes, "foes", 1, limits.COMBATANTS)
        changed = group._replace(
            copies=None if copies == 1 and not group.copies else copies, typed={**group.typed, **changes}
        )
        span = next(span for each, span in self._written.groups if each is group)
        lines = list(self._written.lines)
        lines[span.start : span.stop] = [
            (changed if each is group else each).spelled() for each, where in self._written.groups if where == span
        ]
        return Encounter("\n".join(lines), self.seed, self.scene.title, self.scene.options, 1, self._variables)

    def danger(self, most: int | None = None, *, who: str | None = None, trials: int | None = None) -> Danger:
        """A simulated forecast for each number of one NPC, up to `most`."""
        group = self.foe(who)
        room = limits.COMBATANTS - len(self.scene.members) + (group.copies or 1)
        most = min(room, max(6, 2 * (group.copies or 1))) if most is None else limits.whole(most, "most", 1, room)
        trials = None if trials is None else limits.whole(trials, "trials", 1, limits.TRIALS // 12)
        forecasts, refusal = {}, None
        for foes in sorted({1 + (most - 1) * at // 11 for at in range(12)}):
            try:
                variant = self.what_if(foes=foes, who=group.name)
            except WodmagicError as error:  # a step names a copy that so few lack
                refusal = error
                continue
            forecasts[foes] = variant.forecast_from(variant.scene.beginning(), trials, budget=0, share=10)
        if not forecasts and refusal:
            raise refusal
        return Danger(group.name, forecasts)

    def blocks(self) -> list[Block]:
        try:
            forecast = self.forecast_blocks()
        except TooLarge as refusal:
            forecast = [mistake(str(refusal))]
        return [Title(self.scene.title or "Encounter"), *self.cast.blocks(), *forecast]


class _Sampled:
    """A simulation, run when it is first called for."""

    def __init__(self, *arguments: Any) -> None:
        self.arguments = arguments
        self.forecast: Forecast | None = None

    def __call__(self) -> Forecast:
        from ..scenes.sampled import sampled_forecast

        self.forecast = self.forecast or sampled_forecast(*self.arguments)
        return self.forecast
