"""Why a forecast is as it is: who deals the damage, and how much the choice of targets matters."""

from __future__ import annotations

from collections import Counter
from contextlib import suppress
from dataclasses import replace
from functools import cached_property

from ..core.blocks import Block, Line, Listing, Section, percent
from ..core.errors import TooLarge
from ..core.fields import fields_of
from ..engines.budget import FULL
from ..engines.faces import Stream
from ..fights.fight import FightRule
from .forecast import Forecast
from .play import Playthrough
from .scene import Scene, usual_trials

_MOST_PLAYS, _MOST_EVENTS, _LEAST_PLAYS = 200, 5_000, 10
_DOUBLING_CAST = 50  # so many creatures make each event twice as slow to play
_MOST_ROWS, _MOST_MEANS = 12, 3
_SHARE = 10  # another tactic gets this many times fewer trials


class Reasons:
    """They are worked out when first shown, so a forecast that is only read in Python does not wait for them."""

    def __init__(self, scene: Scene, seed: int) -> None:
        self.scene, self.seed = scene, seed

    @cached_property
    def _damage(self) -> tuple[dict[str, Counter[str]], int]:
        """By group and means, from scenes that are played through, and how many those were."""
        dealt: dict[str, Counter[str]] = {}
        seeds, plays, events = Stream(self.seed), 0, 0
        most = _MOST_EVENTS / (1 + len(self.scene.members) / _DOUBLING_CAST)
        with suppress(TooLarge):
            while plays < _MOST_PLAYS and (events < most or plays < _LEAST_PLAYS):
                play = Playthrough(self.scene, self.scene.new_cast(), seeds.next_seed())
                # Give up as soon as the pace shows that too few will be played.
                while play.step and events < most * (plays + 3) / _LEAST_PLAYS:
                    play.next()
                    events += len(play.moment.reports) or 1
                if play.step:
                    break
                plays += 1
                for played in (moment.played for moment in play.moments() if moment.played):
                    for who, means, damage in self.scene.game.narrator.dealt(played.told):
                        dealt.setdefault(played.routine.members[who].group, Counter())[means] += damage
        return (dealt if plays >= _LEAST_PLAYS else {}), plays

    def threat(self) -> str:
        """The NPC that deals most damage, with what it deals most of that with."""
        npcs = {member.group for member in self.scene.members if not member.pc}
        dealt = {name: means for name, means in self._damage[0].items() if name in npcs and means.total()}
        if not dealt or (len(npcs) == 1 and len(+next(iter(dealt.values()))) == 1):
            return ""
        name = max(dealt, key=lambda name: dealt[name].total())
        means = dealt[name].most_common(1)[0][0]
        return f"{name}, above all with {means}" if means and len(+dealt[name]) > 1 else name

    def damage(self) -> list[Block]:
        dealt, plays = self._damage
        rows = []
        for name, means in sorted(dealt.items(), key=lambda each: -each[1].total())[:_MOST_ROWS]:
            shares = [
                f"{each} {points / means.total():.0%}" for each, points in (+means).most_common(_MOST_MEANS) if each
            ]
            mean = means.total() / plays
            rows.append((name, f"{mean:.{int(mean < 10)}f}", ", ".join(shares)))
        if not rows:
            return []
        header = ("Who", "Damage", "With what" if any(row[2] for row in rows) else "")
        note = f"Rough averages for the whole scene, from {plays} that were played through. "
        note += "Copies are added up, and overkill counts."
        return [Section([Listing(header, rows), Line(note, "quiet")], "Who deals the damage")]

    @cached_property
    def _by_tactic(self) -> dict[str, Forecast]:
        from .sampled import sampled_forecast

        fights = [step for step in self.scene.steps if step.fight]
        if all(step.fight and len(step.fight.members) == 2 for step in fights):
            return {}
        found = {}
        for tactic in fields_of(FightRule)["target"].choices:
            if all(step.fight and step.fight.rule.target == tactic for step in fights):
                continue
            scene = self.scene
            for step in fights:
                assert step.fight
                fight = step.fight.with_tactic(tactic)
                scene = scene.with_step(step, replace(step, rule=fight.rule, routine=fight))
            with suppress(TooLarge):
                found[tactic] = sampled_forecast(
                    scene, scene.beginning(), usual_trials(scene) // _SHARE, self.seed, FULL / 2
                )
        return found

    def tactics(self, own: Forecast) -> list[Block]:
        if not self._by_tactic:
            return []
        fights = [step.key for step in self.scene.steps if step.fight][-3:]
        forecasts = {name: self._by_tactic.get(name, own) for name in fields_of(FightRule)["target"].choices}
        rows = []
        for name, forecast in forecasts.items():
            chances = [*(forecast.steps[key]["victory"] for key in fights), forecast.any_pc_dead]
            rows.append((f"`target {name}`", *(percent(each) for each in chances)))
        risks = [forecast.any_pc_dead for forecast in forecasts.values()]
        trials = min(forecast.trials or 0 for forecast in self._by_tactic.values())
        note = f"A real table lies between them: a PC dies {percent(min(risks))} to {percent(max(risks))} of the time."
        blocks = [Line(note), Listing(("", *(f"{key}: victory" for key in fights), "a PC dies"), rows)]
        return [
            Section(
                [*blocks, Line(f"The tactics that the text does not use had {trials:,} trials.", "quiet")],
                "Whom everyone attacks",
            )
        ]
