"""What a scene is likely to bring."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Mapping, Sequence
from fractions import Fraction
from typing import Any

from ..core.blocks import (
    Amount,
    Bar,
    Bars,
    Beside,
    Block,
    Boxes,
    Curve,
    Headline,
    Line,
    Listing,
    Plottable,
    Section,
    Showable,
    Title,
    not_counted,
    percent,
)
from ..core.effects import Effect
from ..core.errors import UnknownName, either
from ..core.game import is_track
from ..core.odds import Brief, Caption, Distribution, Estimate, Odds, Share, Weights, amount, chance_record
from ..core.steps import ROUNDS
from ..core.telling import telling_of
from .cast import Named
from .scene import Scene, Situation

_MOST_SHOWN = 12


class Forecast(Plottable):
    """The odds of each step and of how the cast ends up: Fractions if `exact`, else floats with an `interval`."""

    def __init__(
        self,
        scene: Scene,
        start: Situation,
        steps: Mapping[str, Distribution[Any]],
        endings: Sequence[Mapping[Any, int]],
        pc_dead: int,
        total: int,
        exact: bool = True,
        interrupted: bool = False,
        cut_short: bool = False,
    ) -> None:
        self.scene, self.start, self._total = scene, start, total
        self._endings = {
            member.name: Weights(ending, total) for member, ending in zip(scene.members, endings, strict=True)
        }
        self.exact = exact
        self.interrupted = interrupted
        self._cut_short = cut_short
        self.trials = None if exact else total
        self.steps = Named(steps)
        self.any_pc_dead = self._chance(pc_dead)
        self.reasons: Any = None

    def _chance(self, weight: int) -> Fraction | Share:
        return Fraction(weight, self._total) if self.exact else Share.counted(weight, self._total)

    def _whose(self, flag: str) -> Named[Fraction | Share]:
        weights = {name: ending.mapped(lambda each: getattr(each, flag)).of for name, ending in self._endings.items()}
        return Named({name: self._chance(each.get(True, 0)) for name, each in weights.items()})

    def _left(self, trait: str) -> Named[Distribution[Any]]:
        kind = Odds if self.exact else Estimate
        weights = {name: ending.mapped(lambda each: each.rating(trait)) for name, ending in self._endings.items()}
        present = {name: each for name, each in weights.items() if None not in each.of}
        return Named(
            {
                name: kind(each, caption=Caption(f"{name}: {trait} at the end"), unit=trait)
                for name, each in present.items()
            }
        )

    @property
    def dead(self) -> Named[Fraction | Share]:
        """Each character's chance of ending dead."""
        return self._whose("dead")

    @property
    def down(self) -> Named[Fraction | Share]:
        """Each character's chance of being out or at 0 hit points at some point."""
        return self._whose("fell")

    def __getattr__(self, track: str) -> Named[Distribution[Any]]:
        """What is left at the end of a track of any game, such as `health`, for those who have it."""
        if not is_track(track):
            raise AttributeError(f"A forecast has no attribute {track!r}")
        return self._left(track)

    def records(self) -> list[dict[str, Any]]:
        """One plain dict for each chance: of a step's outcome, or of a character's fate."""
        rows = [("step", key, outcome, chance) for key, odds in self.steps.items() for outcome, chance in odds.items()]
        for kind, chances in ("down", self.down), ("dead", self.dead):
            rows += [("character", name, kind, chance) for name, chance in chances.items()]
        rows.append(("party", "any PC", "dead", self.any_pc_dead))
        return [
            {"kind": kind, "name": name, "outcome": what, **chance_record(chance)} for kind, name, what, chance in rows
        ]

    @property
    def ignored(self) -> tuple[str, ...]:
        return tuple(each.text for each in self.scene.unused)

    def _losses(self) -> dict[str, Fraction | Share]:
        """The chance that the party loses each fight, on whichever side it is."""
        losses = {}
        for step in self.scene.steps:
            if step.fight and step.fight.deadly and step.key in self.steps:
                pcs = [any(step.fight.members[at].pc for at in side) for side in step.fight.sides]
                if pcs[0] != pcs[1]:
                    losses[step.key] = self.steps[step.key]["defeat" if pcs[0] else "victory"]
        return losses

    def _advice(self, threat: str) -> str:
        """One sentence to act on."""
        losses, fallen = self._losses(), [self.down[member.name] for member in self.scene.members if member.pc]
        loss, risk = max(losses.values()), self.any_pc_dead
        stalled = max(self.steps[key]["undecided"] for key in losses)
        cause = f"; most damage comes from {threat}" if threat else ""
        if loss >= 0.5 or risk >= 0.5:
            return f"Too deadly as it stands, so weaken the foes or plan a way out{cause}."
        if loss >= 0.1 or risk >= 0.1:
            return f"Dangerous, so run it only if a death or a defeat suits the story{cause}."
        if stalled >= 0.25:
            return "It often ends with no winner, so plan what happens then."
        if max(fallen) >= 0.25 or loss >= 0.02 or risk >= 0.02:
            return f"A hard fight that the party should win, so have some healing at hand{cause}."
        return "The party should win with little risk, so add a foe if you want it to be tense."

    def _headline(self) -> Headline:
        """The risk of death never stands alone: a fight can be lost without one."""
        risk, losses = self.any_pc_dead, self._losses()
        mourning = len(self.start.mortal_pcs(self.scene)) < sum(member.pc for member in self.scene.members)
        worst = max(losses, key=losses.__getitem__, default="")
        note = (
            f"{'The fight' if len(losses) == 1 else worst} is lost {percent(losses[worst])} of the time."
            if losses
            else ""
        )
        grim = risk >= 0.05 or max(losses.values(), default=0) >= 0.5
        return Headline(f"{'Another' if mourning else 'A'} PC dies: {percent(risk)}", "awful" if grim else "good", note)

    def _stores(self) -> list[Block]:
        """The average of each meter that a PC ends with, if it lives."""
        rows = []
        for member in (member for member in self.scene.members if member.pc):
            ending, narrator = self._endings[member.name], self.scene.game.narrator
            alive = {state: Fraction(weight, self._total) for state, weight in ending.of.items() if not state.dead}
            lives, sums = sum(alive.values()), Counter[str]()
            for state, share in alive.items():
                for meter in narrator.meters(member, state):
                    sums[meter.label] += float(share / lives) * _reading(meter)[0]  # type: ignore[assignment]
            starts = {meter.label: _reading(meter) for meter in narrator.meters(member, member.start)}
            left = [
                f"{label}: {sums[label]:.{int(most < 20)}f} of {most}"
                for at, (label, (first, most)) in enumerate(starts.items())
                if not at or abs(sums[label] - first) >= 0.05
            ]
            rows.append((member.name, " · ".join(left) if alive else "dead"))
        note = Line("On average, at the end of the scene, for those who live.", "quiet")
        return [Section([Listing((), rows[:_MOST_SHOWN]), note], "What the party has left")] if rows else []

    def _fates(self) -> list[Bar]:
        bars = []
        for (name, down), state in zip(self.down.items(), self.start.states, strict=True):
            already = self.start.midway and not state.standing
            if down and not (already and state.dead):
                bars.append(Bar(name, [None if already else amount(down), amount(self.dead[name])]))
        return bars

    def _length(self, key: str) -> list[Block]:
        odds = self.steps[key]
        if "skipped" in odds and len(odds) == 1:
            return []
        assert odds.source
        return [Brief(odds.source.briefly(ROUNDS))]

    def blocks(self, reasons: bool = True) -> list[Block]:
        how = "exact" if self.exact else f"simulated: {self._total:,} trials, with 95% intervals"
        blocks: list[Block] = [Title("Forecast", how + (", kept from an interrupted run" if self.interrupted else ""))]
        fights = any(step.fight for step in self.scene.steps)
        why = self.reasons if reasons and fights and not self.interrupted else None
        if self._losses() and not self.start.midway:
            blocks.append(Line(self._advice(why.threat() if why else ""), "lead"))
        if self._cut_short:
            blocks.append(
                Line("These trials are slow, so there are fewer than usual. `trials 20000` runs more.", "quiet")
            )
        steps = [step for step in self.scene.steps if step.key in self.steps]
        down = self.down
        if any(member.pc for member in self.scene.members) and (
            any(down.values()) or any(each.fight and each.fight.deadly for each in steps)
        ):
            blocks.append(self._headline())
        blocks += not_counted(self.scene.unused)
        shown = [step for step in steps if not isinstance(step.rule, Effect) or step.gate]
        sections, lengths = [], []
        for step in shown[: 2 * _MOST_SHOWN]:
            sections.append(Section([Brief(self.steps[step.key])], step.key))
            if step.fight and (length := self._length(step.key)):
                lengths.append(Section(length, f"Length of {'the fight' if step.key == 'fight' else step.key}"))
        if len(shown) > 2 * _MOST_SHOWN:
            sections.append(Section([Line(f"{len(shown) - 2 * _MOST_SHOWN} more steps are in `steps`.", "quiet")]))
        blocks += [Beside(sections), *(why.damage() if why else ())]
        if fates := self._fates():
            blocks.append(Section([Bars(fates, ("goes down", "dies"))], "Who falls", len(fates) > _MOST_SHOWN))
        blocks += self._stores() if fights else []
        if why and self._cut_short:
            blocks.append(Line("Other `target` tactics were not tried, as they would take as long again.", "quiet"))
        elif why:
            blocks += why.tactics(self)
        if lengths:
            blocks.append(Section([Beside(lengths)], "How long it takes", folded=True))
        for pc, title in (True, "What the PCs have left, in full"), (False, "What the NPCs have left"):
            if left := self._left_charts(pc):
                blocks.append(Section([Beside(left[:_MOST_SHOWN])], title, folded=fights or not pc))
        return blocks

    def plotted_blocks(self) -> list[Block]:
        """One chart: the chance of each step that is judged, and of each fall."""
        judged = [step for step in self.scene.steps if step.key in self.steps and not isinstance(step.rule, Effect)]
        chances = {
            f"{step.key}: {telling_of(step.rule).success_name()}": chance
            for step in judged
            if (chance := self.steps[step.key].chance) is not None
        }
        chances |= {f"{name} dies": chance for name, chance in self.dead.items() if chance}
        chances["a PC dies"] = self.any_pc_dead
        return [
            Title(self.scene.title or "Forecast"),
            Bars([Bar(name, [amount(each)]) for name, each in chances.items()]),
        ]

    def _left_charts(self, pc: bool) -> list[Section]:
        tracks = {trait: self._left(trait) for trait in self.scene.game.tracks}
        charts = []
        for member in self.scene.members:
            for trait, left in tracks.items():
                odds = left.by_name.get(member.name)
                if member.pc == pc and odds is not None and list(odds) != [member.start.rating(trait)]:
                    charts.append(Section([Brief(odds)], f"{member.name}: {self.scene.game.tracks[trait]}"))
        return charts


def _reading(meter: Block) -> tuple[int, int]:
    if isinstance(meter, Boxes):
        return meter.boxes - meter.superficial - meter.aggravated, meter.boxes
    return meter[1], meter.of


class Danger(Named[Any], Plottable):
    """Forecasts by the number of foes."""

    def __init__(self, foe: str, forecasts: Mapping[int, Forecast]) -> None:
        self._foe = foe
        self.by_name: Mapping[Any, Forecast] = forecasts

    def __getitem__(self, foes: Any) -> Forecast:
        if not isinstance(foes, Hashable) or foes not in self.by_name:
            raise UnknownName(f"There is no forecast for {foes!r} foes. There are {either(self.by_name, 'and')}.")
        return self.by_name[foes]

    __repr__ = Showable.__repr__

    def _series(self) -> dict[str, list[Fraction | Share]]:
        forecasts = list(self.by_name.values())
        fights = [step.key for step in forecasts[0].scene.steps if step.fight and step.key in forecasts[0].steps]
        defeats = {"defeat": [forecast.steps[fights[-1]]["defeat"] for forecast in forecasts]} if fights else {}
        return {"any_pc_dead": [forecast.any_pc_dead for forecast in forecasts], **defeats}

    def records(self) -> list[dict[str, Any]]:
        series = self._series()
        return [
            {"foes": foes, **{name: float(each[at]) for name, each in series.items()}} for at, foes in enumerate(self)
        ]

    def blocks(self) -> list[Block]:
        names = {"any_pc_dead": "a PC dies", "defeat": "defeat"}
        series: list[tuple[str, Sequence[Amount]]] = [
            (names[name], list(map(amount, chances))) for name, chances in self._series().items()
        ]
        if len(series) > 1 and series[0][1] == series[1][1]:
            series = [("defeat, and a PC dies", series[0][1])]
        trials = min(forecast.trials or 0 for forecast in self.by_name.values())
        what = f" ({series[0][0]})" if len(series) == 1 else ""
        title = f"Danger by the number of {self._foe}{what}, from {trials:,} simulated trials each"
        return [Curve(list(self), series, f"number of {self._foe}", title)]
