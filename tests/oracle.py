"""Independent answers: the rules written again as plainly as possible, and brute force over every face."""

from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import combinations, combinations_with_replacement, product
from math import factorial, prod

from wodmagic.api.house import phrases_of
from wodmagic.core.rules.steps import outcome_of
from wodmagic.engines.roll import walk

WINS = {"win", "critical", "messy_critical", "overreach"}
CLEAN = {"win", "critical"}
# One face of each meaning, with the number of faces that share it.
REGULAR = {3: 5, 7: 4, 10: 1}
SPECIAL = {1: 1, 2: 1, 3: 3, 7: 4, 10: 1}


def of_die(die):
    """An icepool die as a dict."""
    return {outcome: die.probability(outcome) for outcome in die if die.quantity(outcome)}


def throws(number, faces):
    """Each sorted throw, with its chance."""
    for thrown in combinations_with_replacement(faces, number):
        orders = factorial(number) // prod(map(factorial, Counter(thrown).values()))
        yield thrown, Fraction(orders * prod(faces[face] for face in thrown), 10**number)


def count(regular, special, kind="", damage=False):
    dice = regular + special
    brutal = kind == "rage" and sum(face <= 2 for face in special) >= 2
    return sum(face >= 6 for face in dice) + dice.count(10) // 2 * 2 + 4 * (brutal and damage)


def outcome(regular, special, kind, difficulty, damage=False):
    if kind == "rage" and sum(face <= 2 for face in special) >= 2 and not damage:
        return "brutal_failure"
    successes, tens = count(regular, special, kind, damage), (regular + special).count(10)
    if successes >= difficulty:
        if kind == "desperation" and 1 in special:
            return "overreach"
        if tens >= 2:
            return "messy_critical" if kind == "hunger" and 10 in special else "critical"
        return "win"
    if 1 in special and kind in ("desperation", "hunger"):
        return "despair" if kind == "desperation" else "bestial_failure"
    return "failure" if successes else "total_failure"


@cache
def after_reroll(regular, special, places):
    """The chance of each hand once the dice at these places of regular + special are thrown again."""
    hands = Counter()
    tables = [REGULAR if place < len(regular) else SPECIAL for place in places]
    for faces in product(*tables):
        dice = list(regular + special)
        for place, face in zip(places, faces, strict=True):
            dice[place] = face
        ways = prod(table[face] for table, face in zip(tables, faces, strict=True))
        hands[tuple(sorted(dice[: len(regular)])), tuple(sorted(dice[len(regular) :]))] += Fraction(
            ways, 10 ** len(places)
        )
    return hands


def with_policy(regular, special, policy, met, safe=False):
    """The chance of each final hand. `met` says whether a hand reaches the goal."""
    if not policy or met(regular, special):
        return {(regular, special): 1}
    dice = regular + special
    if policy == "failures":
        return after_reroll(regular, special, tuple(place for place, face in enumerate(regular) if face < 6)[:3])
    free = [place for place, face in enumerate(dice) if place < len(regular) or (safe and face >= 3)]

    def preference(places):
        chance = sum(p for hand, p in after_reroll(regular, special, places).items() if met(*hand))
        faces = [dice[place] for place in places]
        raging = sum(place >= len(regular) for place in places)
        return -chance, len(places), faces.count(10), sum(face >= 6 for face in faces), raging

    return after_reroll(
        regular, special, min((c for size in range(4) for c in combinations(free, size)), key=preference)
    )


def hands(pool, kind="", rating=0):
    special = rating if kind == "desperation" else min(pool, rating)
    regular = pool if kind == "desperation" else pool - special
    return [(a, b, p * q) for a, p in throws(regular, REGULAR) for b, q in throws(special, SPECIAL)]


def pool_odds(pool, kind, rating, difficulty, policy="", damage=False, safe=False):
    odds = Counter()

    def met(regular, special):
        return outcome(regular, special, kind, difficulty, damage) in (CLEAN if policy == "clean" else WINS)

    for regular, special, p in hands(pool, kind, rating):
        for hand, q in with_policy(regular, special, policy, met, safe).items():
            odds[outcome(*hand, kind, difficulty, damage)] += p * q
    return dict(odds)


def contest_odds(pool, hunger, against, lead, policy="", their_policy=""):
    odds = Counter()
    for (regular, special, p), (theirs, _, q) in product(hands(pool, "hunger", hunger), hands(against)):
        need, goal = count(theirs, ()) + lead, CLEAN if policy == "clean" else WINS
        settled = with_policy(regular, special, policy, lambda *h, n=need, g=goal: outcome(*h, "hunger", n) in g)
        for mine, r in settled.items():
            answers = with_policy(theirs, (), their_policy, lambda *hand, m=mine: count(*m) < count(*hand) + lead)
            for answer, s in answers.items():
                odds[outcome(*mine, "hunger", count(*answer) + lead)] += p * q * r * s
    return dict(odds)


class _NeedsAnother(Exception):
    pass


class _Prefix:
    def __init__(self, faces):
        self.faces = iter(faces)

    def draw(self, faces):
        face = next(self.faces, None)
        if face is None:
            raise _NeedsAnother(faces)
        return face


def by_rolling(phrase, most_dice=12):
    """The odds by sending every sequence of faces through the roll engine, and the chance of needing more dice."""
    start = phrases_of(phrase)[0].rule().start()
    odds, cut, waiting = Counter(), 0, [((), Fraction(1))]
    while waiting:
        faces, chance = waiting.pop()
        try:
            odds[outcome_of(walk(start, _Prefix(faces)).end)] += chance
        except _NeedsAnother as more:
            if len(faces) == most_dice:
                cut += chance
            else:
                waiting += [((*faces, face), chance / len(more.args[0])) for face in more.args[0]]
    return dict(odds), cut


def close(estimate, exact, trials):
    """Within 4.5 standard errors."""
    return abs(estimate - exact) <= 4.5 * (float(exact * (1 - exact)) / trials) ** 0.5 + 2 / trials
