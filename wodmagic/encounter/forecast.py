"""What a scene is likely to bring."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from typing import Any, TypeVar

from ..core.blocks import Amount, Bar, Bars, Beside, Block, Curve, Headline, Line, Section, Showable, Title, percent
from ..core.errors import UnknownName, either
from ..core.odds import Brief, Caption, Distribution, Estimate, Odds, Share, Weights, amount, chance_record
from ..core.steps import ROUNDS
from .effects import Effect
from .scene import Scene

V = TypeVar("V")
_MOST_SHOWN = 12


class Named(Mapping[str, V]):
    """Values by label or name, in any letter case. Copies' bare name is the first; a step may keep its `if`."""

    def __init__(self, values: Mapping[str, V]) -> None:
        self._values = values

    def __getitem__(self, name: str) -> V:
        if name in self._values:
            return self._values[name]
        folded, typed = {key.casefold(): key for key in self._values}, str(name).casefold()
        for key in typed, f"{typed} 1", typed.partition(":")[2].strip() * typed.startswith("if "):
            if key in folded:
                return self._values[folded[key]]
        raise UnknownName(f"{name!r} is not here. There is {either(self._values, 'and') or 'nothing'}.")

    def __iter__(self) -> Iterator[str]:
        return iter(self._values)

    def __len__(self) -> int:
        return len(self._values)

    def __repr__(self) -> str:
        return repr(dict(self._values))


class Forecast(Showable):
    """The odds of each step and of how the cast ends up: Fractions if `exact`, else floats with an `interval`."""

    def __init__(
        self,
        scene: Scene,
        steps: Mapping[str, Distribution[Any]],
        endings: Sequence[Mapping[Any, int]],
        pc_dead: int,
        total: int,
        exact: bool = True,
        interrupted: bool = False,
    ) -> None:
        self._scene, self._total = scene, total
        self._endings = {
            sheet.name: Weights(ending, total) for sheet, ending in zip(scene.sheets, endings, strict=True)
        }
        self.exact = exact
        self.interrupted = interrupted
        self.trials = None if exact else total
        self.steps = Named(steps)
        self.any_pc_dead = self._chance(pc_dead)

    def _chance(self, weight: int) -> Fraction | Share:
        return Fraction(weight, self._total) if self.exact else Share.counted(weight, self._total)

    def _whose(self, flag: str) -> Named[Fraction | Share]:
        weights = {name: ending.mapped(lambda each: getattr(each, flag)).of for name, ending in self._endings.items()}
        return Named({name: self._chance(each.get(True, 0)) for name, each in weights.items()})

    def _left(self, trait: str) -> Named[Distribution[Any]]:
        kind = Odds if self.exact else Estimate
        weights = {name: ending.mapped(lambda each: each.present(trait)) for name, ending in self._endings.items()}
        present = {name: each for name, each in weights.items() if None not in each.of}
        return Named(
            {
                name: kind(each, caption=Caption(f"{name}: {trait} at the end"), measure=trait)
                for name, each in present.items()
            }
        )

    @property
    def dead(self) -> Named[Fraction | Share]:
        """Each character's chance of ending dead or in torpor."""
        return self._whose("dead")

    @property
    def down(self) -> Named[Fraction | Share]:
        """Each character's chance of being out or at 0 hit points at some point."""
        return self._whose("fell")

    @property
    def health(self) -> Named[Distribution[Any]]:
        """The unmarked Health boxes, or the hit points, left at the end."""
        return self._left("health")

    @property
    def willpower(self) -> Named[Distribution[Any]]:
        return self._left("willpower")

    @property
    def hunger(self) -> Named[Distribution[Any]]:
        return self._left("hunger")

    def records(self) -> list[dict[str, Any]]:
        """One plain dict for each chance: of a step's outcome, or of a character's fate."""
        rows = [("step", key, outcome, chance) for key, odds in self.steps.items() for outcome, chance in odds.items()]
        for kind, chances in ("down", self.down), ("dead", self.dead):
            rows += [("character", name, kind, chance) for name, chance in chances.items()]
        rows.append(("party", "any PC", "dead", self.any_pc_dead))
        return [
            {"kind": kind, "name": name, "outcome": what, **chance_record(chance)} for kind, name, what, chance in rows
        ]

    def _length(self, key: str) -> list[Block]:
        odds = self.steps[key]
        if "skipped" in odds and len(odds) == 1:
            return []
        assert odds._source
        return [Brief(odds._source.briefly(ROUNDS))]

    def _blocks(self) -> list[Block]:
        how = "exact" if self.exact else f"simulated: {self._total:,} trials, with 95% intervals"
        blocks: list[Block] = [Title("Forecast", how + ", kept from an interrupted run" * self.interrupted)]
        actions = [action for action in self._scene.actions if action.key in self.steps]
        down, dead = self.down, self.dead
        if any(sheet.pc for sheet in self._scene.sheets) and (
            any(down.values()) or any(each.fight for each in actions)
        ):
            risk = self.any_pc_dead
            bounds = f"95% interval {' to '.join(map(percent, risk.interval))}" if isinstance(risk, Share) else ""
            blocks.append(Headline(f"A PC dies: {percent(risk)}", "awful" if risk >= 0.05 else "good", bounds))
        shown = [action for action in actions if not isinstance(action.rule, Effect) or action.gate]
        sections = []
        for action in shown[: 2 * _MOST_SHOWN]:
            sections.append(Section([Brief(self.steps[action.key])], action.key))
            if action.fight and (length := self._length(action.key)):
                sections.append(Section(length, f"Length of {'the fight' if action.key == 'fight' else action.key}"))
        if len(shown) > 2 * _MOST_SHOWN:
            sections.append(Section([Line(f"{len(shown) - 2 * _MOST_SHOWN} more steps are in `steps`.", "quiet")]))
        blocks.append(Beside(sections))
        if fates := [Bar(name, [amount(down[name]), amount(dead[name])]) for name in down if down[name]]:
            blocks.append(Section([Bars(fates, ("goes down", "dies"))], "Who falls", len(fates) > _MOST_SHOWN))
        for pc, title in (True, "What the PCs have left"), (False, "What the NPCs have left"):
            if left := self._left_charts(pc):
                blocks.append(Section([Beside(left[:_MOST_SHOWN])], title, folded=not pc))
        return blocks

    def _left_charts(self, pc: bool) -> list[Section]:
        tracks = {trait: self._left(trait) for trait in ("health", "willpower", "hunger", "rage", "humanity")}
        charts = []
        for sheet in self._scene.sheets:
            for trait, left in tracks.items():
                odds = left._values.get(sheet.name)
                if sheet.pc == pc and odds is not None and list(odds) != [sheet.condition.present(trait)]:
                    name = "hit points" if trait == "health" and sheet.game != "wod5" else trait.capitalize()
                    charts.append(Section([Brief(odds)], f"{sheet.name}: {name}"))
        return charts


class Danger(Named[Any], Showable):
    """Forecasts by the number of foes."""

    def __init__(self, foe: str, forecasts: Mapping[int, Forecast]) -> None:
        self._foe = foe
        self._values: Mapping[Any, Forecast] = forecasts

    def __getitem__(self, foes: Any) -> Forecast:
        if foes not in self._values:
            raise UnknownName(f"There is no forecast for {foes!r} foes. There are {either(self._values, 'and')}.")
        return self._values[foes]

    __repr__ = Showable.__repr__

    def _series(self) -> dict[str, list[Fraction | Share]]:
        forecasts = list(self._values.values())
        fights = [
            action.key for action in forecasts[0]._scene.actions if action.fight and action.key in forecasts[0].steps
        ]
        defeats = {"defeat": [forecast.steps[fights[-1]]["defeat"] for forecast in forecasts]} if fights else {}
        return {"any_pc_dead": [forecast.any_pc_dead for forecast in forecasts], **defeats}

    def records(self) -> list[dict[str, Any]]:
        series = self._series()
        return [
            {"foes": foes, **{name: float(each[at]) for name, each in series.items()}} for at, foes in enumerate(self)
        ]

    def _blocks(self) -> list[Block]:
        names = {"any_pc_dead": "a PC dies", "defeat": "defeat"}
        series: list[tuple[str, Sequence[Amount]]] = [
            (names[name], list(map(amount, chances))) for name, chances in self._series().items()
        ]
        if len(series) > 1 and series[0][1] == series[1][1]:
            series = [("defeat, and a PC dies", series[0][1])]
        trials = min(forecast.trials or 0 for forecast in self._values.values())
        what = f" ({series[0][0]})" * (len(series) == 1)
        title = f"Danger by the number of {self._foe}{what}, from {trials:,} simulated trials each"
        return [Curve(list(self), series, f"number of {self._foe}", title)]
