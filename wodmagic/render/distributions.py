"""One distribution as charts."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Sequence
from fractions import Fraction
from itertools import accumulate
from typing import Any

from wodmagic.core.errors import WodmagicError, in_words
from wodmagic.core.results.odds import STATISTICS, Caption, Distribution, Estimate, amount
from wodmagic.core.rules.things import NamedThings
from wodmagic.core.telling.blocks import (
    Amount,
    Bar,
    Bars,
    Block,
    Curve,
    Grid,
    Headline,
    Histogram,
    Line,
    Stack,
    Title,
    hint_lines,
    mistake,
    not_counted,
    percent,
    rounded,
    worded,
)
from wodmagic.core.telling.telling import telling_of

from .things import names_a_colour

Spread = Distribution[Any]
_MOST_COLUMNS = 32
_MOST_ROUNDS = 12
_MOST_SERIES = 4
_HIDDEN, _ONE_IN_MANY = Fraction(1, 10**4), Fraction(1, 10**15)  # between these, a chance reads better as 1 in N
_UNSEEN = Fraction(1, 200)  # in a figure that is shown to two places


def title(caption: Caption, game: str) -> Title:
    if caption.label and caption.label != caption.phrase:
        return Title(caption.label, caption.phrase, game)
    return Title(caption.phrase, game=game)


def games_named(heading: str, named: Sequence[tuple[str, str]]) -> list[Block]:
    """A title for several results, each a name and a game. Where their games differ, a line says which is whose."""
    by_game: dict[str, list[str]] = {}
    for name, game in dict.fromkeys(named):
        by_game.setdefault(game, []).append(name)
    if len(by_game) == 1:
        return [Title(heading, game=next(iter(by_game)))]
    said = " · ".join(f"{game}: {', '.join(names)}" for game, names in by_game.items() if game)
    return [Title(heading), Line(said, "quiet", on_a_plot=said)]


def numeric(odds: Spread) -> bool:
    """Whether its outcomes are numbers, but for the times that it is skipped."""
    if list(odds.weights) == ["skipped"]:
        return False
    return all(type(outcome) is int or outcome == "skipped" for outcome in odds.weights)


def numbers_of(odds: Spread, wanted: Sequence[str] = ()) -> Spread | None:
    """The numbers to chart: the measure asked for, else the outcomes themselves, else the rule's first measure."""
    asked = [name for name in wanted if name in odds.measures()]
    if not asked and numeric(odds):
        return odds
    return odds.of((asked or odds.measures())[0]) if odds.measures() else None


def mean_of(odds: Spread) -> str:
    return rounded(odds.exact_mean())


def odds_blocks(odds: Spread, sample: Estimate | None = None) -> list[Block]:
    caption, rule = odds.caption, odds.rule
    heading = title(caption, odds.game)
    if isinstance(odds, Estimate):
        heading = heading._replace(
            note=f"{heading.note} estimate from {odds.trials:,} trials, with 95% intervals".strip()
        )
    blocks: list[Block] = [heading]
    if rule and rule.certain and numeric(odds):
        telling, fixed = telling_of(rule), next(iter(odds))
        blocks += [
            Headline(telling.headline(fixed), telling.tone(fixed), "always: no dice are thrown"),
            *not_counted(caption.unused),
            *beside_the_dice(odds),
        ]
    elif sample is None and not caption.show and odds.source and (counts := odds.source.companions()):
        blocks += [*not_counted(caption.unused), *_each_name(counts)]
    else:
        blocks += [*_headlines(odds), *not_counted(caption.unused), *_charts(odds, sample)]
    return blocks + hint_lines(caption.hints)


def _each_name(counts: Sequence[Spread]) -> list[Block]:
    """How many there are of each. Many names get a row each, and so do colours, which a series would belie."""
    names = [each.unit for each in counts]
    means = [f"{mean_of(each)} {each.unit}" for each in counts]
    if all(set(each) <= {0, 1} for each in counts) and sum(each[1] for each in counts) == 1:
        return [Bars([Bar(each.unit, [amount(each[1])], "good") for each in counts])]
    chart = histogram(counts, names)._replace(title="How many there are of each")
    headline = Headline(mean_of(counts[0]), "good", ", ".join([f"{names[0]} on average", *means[1:]]))
    if len(counts) <= _MOST_SERIES and not any(map(names_a_colour, names)):
        return [headline, chart]
    cells = [[bar.amounts[row] for bar in chart.bars] for row in range(len(counts))]
    grid = Grid(names, [bar.label for bar in chart.bars], cells, "name", "how many", "The chance of each count")
    if len(counts) <= _MOST_SERIES:
        return [headline, grid]
    return [grid, Line(f"On average there are {in_words(means)}.")]


def _headlines(odds: Spread) -> list[Block]:
    """The chance of each outcome that `show` names, or else the one figure that tells most."""
    shown = {named.called: (named, word) for word in odds.caption.show if (named := odds.named(word))}
    headlines: list[Block] = []
    for named, word in shown.values():
        assert odds.rule
        if named.outcomes == odds.rule.favourable:
            headlines.append(_headline(odds))
        else:
            headlines.append(Headline(percent(odds.chance_of(word) or 0), "good", named.called))
    return headlines or [_headline(odds)]


def _headline(odds: Spread) -> Block:
    if odds.rule and odds.chance is not None:
        good = telling_of(odds.rule).success_name()
        if isinstance(odds.chance, Fraction) and _ONE_IN_MANY <= odds.chance < _HIDDEN and not odds.tail:
            good += f" (1 in {round(1 / odds.chance):,})"
        return Headline(percent(odds.chance), "good", good)
    if numeric(odds):
        return Headline(mean_of(odds), "good", f"{odds.unit or 'outcome'} on average")
    return Line("")


def _charts(odds: Spread, sample: Estimate | None) -> list[Block]:
    shown = odds.caption.show
    blocks: list[Block] = []
    if "curve" in shown or numeric(odds) or set(shown) & {*odds.measures(), *STATISTICS}:
        try:
            numbers = numbers_of(odds, shown)
        except WodmagicError as error:
            numbers, blocks = None, [mistake(error)]
        if numbers is not None:
            return _number_charts(odds, numbers, sample)
    return [*blocks, outcome_bars(odds, sample), *tail_note(odds), *timeline(odds)]


def _number_charts(odds: Spread, numbers: Spread, sample: Estimate | None) -> list[Block]:
    """`numbers` are the odds themselves, or those of a measure of theirs."""
    sampled = None if sample is None else numbers_of(sample, odds.caption.show)
    if "curve" in odds.caption.show:
        lines = [("exact", numbers)]
        if sampled is not None:
            lines.append(("rolled", sampled))
        return [at_least_curve(lines), *tail_note(numbers)]
    chart = histogram([numbers], sample=sampled)
    if numbers is not odds:
        chart = chart._replace(title=f"{chart.title}: mean {mean_of(numbers)}")
    return [chart, *spread_note(numbers), *tail_note(numbers)]


def spread_note(odds: Spread) -> list[Block]:
    if len(odds.numbers()) < 2 or odds.tail > 0.1:
        return []
    middle = f"at least four times in five it comes to {odds.quantile(0.1):,} to {odds.quantile(0.9):,}"
    return [Line(f"The median is {odds.median:,}, the standard deviation {rounded(odds.std)}, and {middle}.", "quiet")]


def tail_note(odds: Spread) -> list[Block]:
    """Only of a tail that could change a chance or a mean as they are shown."""
    if not odds.tail:
        return []
    furthest = max((abs(outcome) for outcome in odds.weights if isinstance(outcome, int)), default=0)
    if odds.tail < _UNSEEN / 100 and odds.tail * furthest < _UNSEEN:
        return []
    return [Line(f"The outcomes never end: a tail of {percent(odds.tail)} is cut off.", "quiet")]


def outcome_bars(odds: Spread, sample: Estimate | None = None) -> Bars:
    """Each outcome, and the sum of each column that has several."""
    rule = odds.rule

    def bar(label: str, outcomes: Sequence[Any], total: bool = False) -> Bar:
        def share(each: Spread) -> Amount:
            return amount(each.share(sum(each.weights.get(outcome, 0) for outcome in outcomes)))

        tone = "plain" if total or not rule else telling_of(rule).tone(outcomes[0])
        return Bar(label, [share(odds)], tone, total, None if sample is None else share(sample))

    def called(outcome: Any, column: Sequence[Any]) -> str:
        alone = rule and len(column) == 1 and outcome in telling_of(rule).plain
        return telling_of(rule).called(outcome) if rule and not alone else worded(outcome)

    present = list(odds)[:60]
    if not rule or not rule.judged:
        return Bars([bar(worded(outcome), [outcome]) for outcome in present])
    good = [outcome for outcome in present if outcome in rule.favourable]
    bad = [outcome for outcome in present if outcome not in good and outcome != "skipped"]
    bars = []
    for column, name in zip((good, bad), telling_of(rule).sums, strict=True):
        bars += [bar(called(outcome, column), [outcome]) for outcome in column]
        if len(column) > 1 and rule.favourable:
            bars.append(bar(name, column, total=True))
    if "skipped" in odds:
        bars.append(bar("skipped", ["skipped"]))
    return Bars(bars)


class Running:
    """Sums over spans of a distribution's numbers."""

    def __init__(self, odds: Spread) -> None:
        self.odds = odds
        self.numbers = sorted(odds.numbers())
        self.sums = [0, *accumulate(odds.weights[number] for number in self.numbers)]

    def within(self, low: float, stop: float) -> Amount:
        weight = self.sums[bisect_left(self.numbers, stop)] - self.sums[bisect_left(self.numbers, low)]
        if weight == self.sums[-1]:  # all the numbers, and so those of a tail too
            weight = self.odds.total - self.odds.weights.get("skipped", 0)
        return amount(self.odds.share(weight))

    def bulk(self) -> tuple[int, int]:
        """All the numbers if they are few, else all but a thousandth at each end."""
        numbers, whole = self.numbers, self.sums[-1]
        if numbers[-1] - numbers[0] < 20:
            return numbers[0], numbers[-1]
        low, high = bisect_left(self.sums, whole // 1000 + 1), bisect_left(self.sums, whole - whole // 1000)
        return numbers[low - 1], numbers[high - 1]


def _spans(runs: Sequence[Running]) -> range:
    low, high = min(run.bulk()[0] for run in runs), max(run.bulk()[1] for run in runs)
    return range(low, high + 1, (high - low) // _MOST_COLUMNS + 1)


def _column_name(low: int, stop: int, usual: range) -> str:
    """For the numbers from `low` up to `stop`. The columns at the ends take in more than their `usual` numbers."""
    if stop - low == 1:
        return str(low)
    if low < usual.start:
        return f"≤{stop - 1}"
    if stop > usual.stop:
        return f"≥{low}"
    return f"{low}–{stop - 1}"


def histogram(series: Sequence[Spread], names: Sequence[str] = (), sample: Spread | None = None) -> Histogram:
    runs = [Running(odds) for odds in series]
    spans, sampled = _spans(runs), sample and Running(sample)
    least, most = min(run.numbers[0] for run in runs), max(run.numbers[-1] for run in runs)
    bars = []
    for start in spans:
        low = least if start == spans[0] else start
        stop = most + 1 if start == spans[-1] else start + spans.step
        label = _column_name(low, stop, range(start, start + spans.step))
        rolled = sampled.within(low, stop) if sampled else None
        bars.append(Bar(label, [run.within(low, stop) for run in runs], "good", False, rolled, start=start))
    return Histogram(bars, names, series[0].unit, series)


def at_least_curve(series: Sequence[tuple[str, Spread]]) -> Curve:
    runs = [Running(odds) for _, odds in series]
    xs, measure = _spans(runs), series[0][1].unit or "outcome"
    lines = [(name, [run.within(x, float("inf")) for x in xs]) for (name, _), run in zip(series, runs, strict=True)]
    return Curve(xs, lines, f"{measure}, at least", spreads=[odds for _, odds in series])


def by_turn(odds: Spread) -> dict[Any, list[Fraction]]:
    """For each outcome, the chance that it has come by each turn; the wait is what is left."""
    rule = odds.rule
    rounds = min(getattr(rule, "within", None) or _MOST_ROUNDS, 30)
    watch = telling_of(rule).watch if rule else None
    ended = odds.source.by_round(rounds) if watch and odds.source else None
    if not (rule and watch and ended):
        return {}
    layers: dict[Any, list[Fraction]] = {}
    waiting = watch[1]
    reached = {outcome for _, outcome in ended.of} - {waiting}
    for outcome in [each for each in rule.outcomes if each in reached]:
        sums = list(accumulate(ended.of.get((turn, outcome), 0) for turn in range(rounds + 1)))
        layers[outcome] = [Fraction(weight, ended.total) for weight in sums[1:]]
    left = [1 - sum((layer[turn] for layer in layers.values()), Fraction(0)) for turn in range(rounds)]
    last = next((turn for turn, chance in enumerate(left) if chance < 0.002), rounds - 1) + 1
    good = {outcome: layer for outcome, layer in layers.items() if outcome in rule.favourable}
    return {outcome: layer[:last] for outcome, layer in {**good, waiting: left, **layers}.items()}


def timeline(odds: Spread) -> list[Block]:
    layers, rule = by_turn(odds), odds.rule
    turns = range(1, len(next(iter(layers.values()), ())) + 1)
    if not rule or len(turns) < 2:
        return []
    stack = [
        (worded(outcome), telling_of(rule).tone(outcome), list(map(amount, layer))) for outcome, layer in layers.items()
    ]
    unit = getattr(rule, "every", "turn")
    return [Stack(turns, stack, unit, f"Where things stand after each {unit}")]


def beside_the_dice(odds: Spread) -> list[Block]:
    """A certain result's own table, and what dice would have given."""
    dice = odds.source.counterpart() if odds.source else None
    blocks = telling_of(odds.rule).illustration() if odds.rule else []
    if dice is None:
        return blocks
    fixed = next(iter(odds))
    comparison = (
        f"Dice would average {mean_of(dice)}, and reach {fixed} or more {percent(dice.at_least(fixed))} of the time."
    )
    return [Line(comparison), *blocks]


def brief_blocks(odds: Spread) -> list[Block]:
    if not numeric(odds):
        return [outcome_bars(odds)]
    heading = f"mean {mean_of(odds)}"
    if isinstance(odds.rule, NamedThings):
        heading += f" {odds.rule.sort.many}"
    if "skipped" in odds:
        heading += f" when played; skipped {percent(odds['skipped'])}"
    if not odds.exact:
        heading += " (simulated)"
    return [histogram([odds])._replace(title=heading)]
