"""The whole party's rolls on one card, and its odds side by side."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from wodmagic.core.characters.game import GAMES, Adviser
from wodmagic.core.results.answers import Roll, Table
from wodmagic.core.results.odds import amount
from wodmagic.core.results.together import Together, chance_of_anyone, chance_of_everyone
from wodmagic.core.rules.effects import Effect
from wodmagic.core.telling.blocks import (
    Bar,
    Bars,
    Block,
    Curve,
    Headline,
    Line,
    Roster,
    Section,
    Title,
    Tracker,
    percent,
)
from wodmagic.core.telling.titles import game_of

from .cards import roll_blocks, several_rolls_blocks
from .comparisons import comparison_blocks
from .distributions import title
from .tables import named_axes, thinned

MOST_ON_A_CARD = 12


def together_blocks(together: Together[Any]) -> list[Block]:
    if not isinstance(together[0], Roll):
        return _odds_blocks(together)
    if len(together) > MOST_ON_A_CARD:
        return [*several_rolls_blocks(together), *_absent(together.absent)]
    return party_card(together, together, [share_of(roll) for roll in together])


def share_of(roll: Roll, picture: Sequence[Block] | None = None) -> list[Block]:
    """One character's part of the card."""
    return [block for block in roll_blocks(roll, picture) if not isinstance(block, Title | Tracker)]


def party_card(
    together: Together[Roll], rolls: Sequence[Roll], shares: Sequence[list[Block]], live: bool = False
) -> list[Block]:
    """`rolls` are as they stand after any rerolls. A `live` card shows its characters as they are now."""
    hints = [Line(hint, "quiet") for hint in rolls[0].caption.hints]
    common = [hint for hint in hints if all(hint in share for share in shares)]  # these are said once
    sections = [
        Section([block for block in share if block not in common], roll.caption.names[0])
        for roll, share in zip(rolls, shares, strict=True)
    ]
    trackers = {each.name: each for roll in rolls for each in roll.referee.trackers(live)}
    return [
        title(together.caption, game_of(rolls[0].rule)),
        *_tally(rolls),
        *_absent(together.absent),
        *sections,
        Section([*common, Roster(list(trackers.values()))]),
    ]


def _tally(rolls: Sequence[Roll]) -> list[Block]:
    game = GAMES.get(rolls[0].rule.game)
    adviser = game.adviser if game else Adviser()
    if len(rolls) < 2 or any(roll.favourable is None or not adviser.can_be_a_test(roll.rule) for roll in rolls):
        return []
    won = sum(1 for roll in rolls if roll.favourable)
    said = {0: "Nobody succeeds", 1: f"1 of {len(rolls)} succeeds", len(rolls): "Everyone succeeds"}
    return [Line(said.get(won, f"{won} of {len(rolls)} succeed"), "lead")]


def _absent(absent: Mapping[str, str]) -> list[Block]:
    return [Line(f"{name} does not roll. {cause}") for name, cause in absent.items()]


def _odds_blocks(together: Together[Any]) -> list[Block]:
    names = [each.caption.names[0] for each in together]
    compared = [block for block in comparison_blocks(together, names) if not isinstance(block, Title)]
    blocks: list[Block] = [title(together.caption, together[0].game)]
    if isinstance(together[0], Table):
        return [*blocks, *_absent(together.absent), *compared, *_curves(together)]
    anyone, everyone = together.anyone, together.everyone
    if anyone is None or everyone is None or isinstance(together[0].rule, Effect):
        return [*blocks, *_absent(together.absent), *compared]
    bars = [Bar(name, [amount(each.chance)], "good") for name, each in zip(names, together, strict=True)]
    blocks += [
        Headline(f"Anyone wins: {percent(anyone)}", "good", f"Everyone wins: {percent(everyone)}"),
        *_absent(together.absent),
        Bars(bars),
    ]
    if any(each.caption.show for each in together):
        return [*blocks, *compared]
    notes = [block for block in compared if isinstance(block, Line)]
    charts = [block for block in compared if not isinstance(block, Line)]
    return [*blocks, *notes, Section(charts, "Each outcome", folded=True)]


def _curves(tables: Sequence[Table]) -> list[Block]:
    """The chances that anyone and that everyone wins, over one range."""
    if len(tables[0].axes) > 1:
        return []
    xs = [x for x in thinned(tables[0].axes[0][1]) if all((x,) in table for table in tables)]
    chances: list[list[Any]] = [[table[x].chance for table in tables] for x in xs]
    if not xs or any(None in row for row in chances):
        return []
    series = [
        ("anyone wins", [amount(chance_of_anyone(row)) for row in chances]),
        ("everyone wins", [amount(chance_of_everyone(row)) for row in chances]),
    ]
    return [Curve(xs, series, named_axes(tables[0])[0][0], "The party as a whole")]
