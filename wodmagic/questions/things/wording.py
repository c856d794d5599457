"""Tests of named things in words: what one asks, and what a draw showed of it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from itertools import groupby
from math import inf

from wodmagic.core.errors import in_words
from wodmagic.core.rules.things import Sort, Supply
from wodmagic.core.telling.blocks import plural

from ..conditions import Condition, Holding, Not, Numbers
from ..number_words import PLACE_NAMES, compared_in_words, numbers_in_words, so_many
from ..sights import Sight, Wish
from . import poker
from .watching import ACE

_SHAPES = {
    "alike": ("is alike", "are alike"),
    "pairs": ("kind comes more than once", "kinds come more than once"),
    "kinds": ("kind comes up", "different kinds come up"),
    "suited": ("card is of one suit", "cards are of one suit"),
    "run": ("rank is in a row", "ranks are in a row"),
    "suited run": ("rank of one suit is in a row", "ranks of one suit are in a row"),
}


def as_a_hand(supply: Supply, condition: Condition) -> str:
    """Where several tests together have a name."""
    if supply.cards and (name := poker.name_of(condition, supply.number)):
        return f"the cards hold {name}"
    if supply.cards and condition == poker.royal_flush(supply):
        return "the cards hold a royal flush"
    if condition == poker.FULL_HOUSE:
        return "they are a full house (three or more alike, and a pair of another kind)"
    return "no three are alike" if condition == Not(poker.TRIPLE) else ""


def asks(supply: Supply, test: Holding) -> str:
    """A clause that can follow "the chance that"."""
    places = [f"the {PLACE_NAMES[place]}" for place in test.places]
    if test.feature == "same":
        return f"{places[0]} is {'of the same rank as' if supply.cards else 'the same as'} {places[1]}"
    if test.feature == "place":
        return f"{places[0]} is {test.sorts[0].as_one}"
    if test.feature == "all" and supply.number > 1:
        return f"{'both' if supply.number == 2 else f'all {supply.number:,}'} are {test.sorts[0].many}"
    if test.feature == "all":
        return f"it is {test.sorts[0].as_one}"
    if test.feature == "count":
        return _count_asked(supply, test.sorts, test.numbers)
    if test in (poker.DIFFERENT, poker.ALIKE):
        how = "different" if test == poker.DIFFERENT else "alike"
        return f"the ranks are all {how}" if supply.cards else f"they are all {how}"
    words = so_many(test.numbers, *_SHAPES[test.feature])
    return words.replace("kind", "rank").replace("alike", "of one rank") if supply.cards else words


def _count_asked(supply: Supply, sorts: Sequence[Sort], numbers: Numbers) -> str:
    sort = sorts[0]
    if sorts[1:]:
        return f"the number of {sort.many} is {compared_in_words(numbers)} the number of {sorts[1].many}"
    if numbers.kind or min(sort.worths) < 0:
        return f"the number of {sort.many} is {numbers_in_words(numbers)}"
    if supply.number == 1 and numbers.spans == ((1, inf),):
        return f"it {'shows' if supply.form == 'symbols' else 'is'} {sort.as_one}"
    low, high = numbers.spans[0] if len(numbers.spans) == 1 else (0, inf)
    is_single = (low if high == inf else high) == 1
    return f"there {'is' if is_single else 'are'} {so_many(numbers, sort.one if high else sort.many, sort.many)}"


def sights_of(supply: Supply, test: Holding, faces: Sequence[int], negated: bool) -> list[Sight]:
    """The first says what the draw showed."""
    wish, shown = Wish(test.numbers, negated), supply.stocks[0].shown
    if test.places:
        places = [place % len(faces) for place in test.places]
        says = [f"the {PLACE_NAMES[each]} is {shown[faces[each] - 1]}" for each in test.places]
        if test.feature == "same":
            number = int(len({supply.likeness(faces[place]) for place in places}) == 1)
        else:
            number = test.worths()[faces[places[0]] - 1]
        return [Sight(", and ".join(says), places, wish.mark(number))]
    if test.feature in ("count", "all"):
        return _counts_seen(supply, test, faces, wish)
    said, places, number = (
        _suit_seen(supply, test, faces) if test.feature == "suited" else _shape_seen(supply, test.feature, faces)
    )
    return [Sight(said, places, wish.mark_of_count(number, 0 if test.feature == "pairs" else 1))]


def _counts_seen(supply: Supply, test: Holding, faces: Sequence[int], wish: Wish) -> list[Sight]:
    worths = [test.worths()[face - 1] for face in faces]
    adding = [place for place, worth in enumerate(worths) if worth > 0]
    number, counts = sum(worths), [sum(map(sort.worth, faces)) for sort in test.sorts]
    if len(faces) == 1 and supply.form != "symbols":
        return [Sight(f"it is {supply.stocks[0].shown[faces[0] - 1]}", [0], wish.mark(number))]
    if test.feature == "all":
        says = f"{number:,} of the {len(faces):,} {'is' if number == 1 else 'are'} not {test.sorts[0].many}"
        if number == len(faces):
            says = f"none is {test.sorts[0].as_one}"
        return [Sight(says if number else asks(supply, test), adding or range(len(faces)), wish.mark(number))]
    if min(test.worths()) >= 0:
        sort = test.sorts[0]
        says = f"there {'is' if number == 1 else 'are'} {sort.so_many(number) if number else f'no {sort.many}'}"
        return [Sight(says, adding, "success" if wish.wants_more(number) else wish.mark_of_count(number))]
    says = " against ".join(map(Sort.so_many, test.sorts, counts))
    if not test.sorts[1:]:
        says = f"{test.sorts[0].many} is {number:,}"
    taking = [place for place, worth in enumerate(worths) if worth < 0]
    ends = len(faces) * max(map(abs, test.worths()))
    if (ends in wish) == (-ends in wish):
        return [Sight(says, [*adding, *taking], "")]
    return [Sight(says, adding, wish.mark(ends)), Sight("", taking, wish.mark(-ends))]


def _suit_seen(supply: Supply, test: Holding, faces: Sequence[int]) -> tuple[str, list[int], int]:
    suits: dict[int, list[int]] = {}
    for place, face in enumerate(faces):
        if all(sort.worth(face) for sort in test.sorts):
            suits.setdefault(supply.cards[face - 1].suit, []).append(place)
    places = max(suits.values(), key=len, default=[])
    cards = test.sorts[0].so_many(len(places)) if test.sorts else plural(len(places), "card")
    return f"the best suit has {cards}", places, len(places)


def _shape_seen(supply: Supply, feature: str, faces: Sequence[int]) -> tuple[str, list[int], int]:
    """What there is of it in words, the places of the things that make it, and its number."""
    if feature in ("run", "suited run"):
        places = _longest_run(supply, faces, by_suit=feature == "suited run")
        where = " in one suit" if feature == "suited run" else ""
        return f"the longest run{where} is {plural(len(places), 'card')}", places if places[1:] else [], len(places)
    counts = Counter(map(supply.likeness, faces))
    sets = [(likeness, count) for likeness, count in counts.most_common() if count > 1]
    says = in_words([_set_called(supply, faces, *each) for each in sets[:8]]) or "no two are alike"
    if feature == "kinds":
        kinds = plural(len(counts), "rank" if supply.cards else "kind")
        return f"{kinds} came up" if len(counts) > 1 else "they are all alike", [], len(counts)
    places = [place for place, face in enumerate(faces) if counts[supply.likeness(face)] > 1]
    return says, places, len(sets) if feature == "pairs" else max(counts.values())


def _set_called(supply: Supply, faces: Sequence[int], likeness: int, count: int) -> str:
    face = next(face for face in faces if supply.likeness(face) == likeness)
    if not supply.cards:
        return f"{count:,} × {supply.stocks[0].shown[face - 1]}"
    worths = tuple(int(card.rank == likeness) for card in supply.cards)
    return f"{count} {next(sort.many for sort in supply.sorts.values() if sort.worths == worths)}"


def _longest_run(supply: Supply, faces: Sequence[int], by_suit: bool) -> list[int]:
    """The places of its cards. An ace is high or low."""
    places: dict[tuple[int, int], int] = {}
    for place, face in enumerate(faces):
        rank, suit = supply.cards[face - 1]
        for each in (rank, 1) if rank == ACE else (rank,):
            places.setdefault((suit if by_suit else 0, each), place)
    steps = groupby(enumerate(sorted(places)), lambda each: (each[1][0], each[1][1] - each[0]))
    return max((list(dict.fromkeys(places[card] for _, card in run)) for _, run in steps), key=len)
