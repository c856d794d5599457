"""Random questions about dice, each with a plain function of the faces that answers it."""

from collections import Counter
from fractions import Fraction
from itertools import product

D4, D6 = range(1, 5), range(1, 7)
ROLLS = {
    "d6": ([D6], sum),
    "2d6": ([D6] * 2, sum),
    "2d6+1": ([D6] * 2, lambda faces: sum(faces) + 1),
    "2d8kh1": ([range(1, 9)] * 2, max),
    "d4+d6": ([D4, D6], sum),
    "3d6": ([D6] * 3, sum),
    "3d4-2": ([D4] * 3, lambda faces: sum(faces) - 2),
    "2d4-d6": ([D4, D4, D6], lambda faces: faces[0] + faces[1] - faces[2]),
    "4d6": ([D6] * 4, sum),
    "4d6kh3": ([D6] * 4, lambda faces: sum(faces) - min(faces)),
    "4d4kl2*2": ([D4] * 4, lambda faces: 2 * sum(sorted(faces)[:2])),
    "5d4": ([D4] * 5, sum),
    "5d4>=3": ([D4] * 5, lambda faces: sum(face >= 3 for face in faces)),
    "3dF": ([range(-1, 2)] * 3, sum),
    "3d{1,1,2,4}": ([(1, 1, 2, 4)] * 3, sum),
}


def longest_run(faces):
    return max(length for length in range(1, 9) for low in faces if set(range(low, low + length)) <= set(faces))


def a_test(rng):
    n, k, face = rng.randint(2, 12), rng.randint(1, 3), rng.randint(1, 4)
    return rng.choice(
        [
            (f"is {n}", lambda f, total: total == n),
            (f"is {n} or {n + 3}", lambda f, total: total in (n, n + 3)),
            (f"total >= {n}", lambda f, total: total >= n),
            (f"is at most {n}", lambda f, total: total <= n),
            (f"is more than {n}", lambda f, total: total > n),
            (f"is less than {n}", lambda f, total: total < n),
            (f"is between {n} and {n + k}", lambda f, total: n <= total <= n + k),
            ("is even", lambda f, total: total % 2 == 0),
            ("is odd", lambda f, total: total % 2 == 1),
            ("is prime", lambda f, total: total in (2, 3, 5, 7, 11, 13, 17, 19, 23)),
            (f"has a {face}", lambda f, total: face in f),
            (f"has no {face}", lambda f, total: face not in f),
            (f"has exactly {k} {face}s", lambda f, total: f.count(face) == k),
            (f"has at most {k} {face}s", lambda f, total: f.count(face) <= k),
            (f"has two {face}s", lambda f, total: f.count(face) >= 2),
            ("has a pair", lambda f, total: len(set(f)) < len(f)),
            ("has two pairs", lambda f, total: sum(times > 1 for times in Counter(f).values()) >= 2),
            (f"has {k + 1} alike", lambda f, total: max(Counter(f).values()) > k),
            (f"has a run of {k + 1}", lambda f, total: longest_run(f) > k),
            ("all different", lambda f, total: len(set(f)) == len(f)),
            ("all alike", lambda f, total: len(set(f)) == 1),
            ("all even", lambda f, total: not any(each % 2 for each in f)),
            (f"highest is {face}", lambda f, total: max(f) == face),
            (f"lowest is at least {k}", lambda f, total: min(f) >= k),
            (f"first is {face}", lambda f, total: f[0] == face),
            ("last is odd", lambda f, total: f[-1] % 2 == 1),
        ]
    )


def a_condition(rng):
    (a, p), (b, q), (c, r) = a_test(rng), a_test(rng), a_test(rng)
    return rng.choice(
        [
            *[(a, p)] * 4,
            (f"not {a}", lambda *throw: not p(*throw)),
            (f"{a} and {b}", lambda *throw: p(*throw) and q(*throw)),
            (f"{a} or {b}", lambda *throw: p(*throw) or q(*throw)),
            (f"{a} or {b} and not {c}", lambda *throw: p(*throw) or (q(*throw) and not r(*throw))),
            (f"({a} or {b}) and {c}", lambda *throw: (p(*throw) or q(*throw)) and r(*throw)),
        ]
    )


def a_question(rng):
    """Its phrase, and its chance by listing every throw: None if it has none."""
    roll = rng.choice(list(ROLLS))
    dice, total = ROLLS[roll]
    throws = [(faces, total(faces)) for faces in product(*dice)]
    (text, event), (other, condition) = a_condition(rng), a_condition(rng)
    hits, others = [each for each in throws if event(*each)], [each for each in throws if condition(*each)]
    kind = rng.choice(["", "", "", "given", "tries", "before"])
    if kind == "given":
        return f"{roll} {text} given {other}", _share(_both(hits, condition), len(others))
    if kind == "before":
        first = len(hits) - _both(hits, condition)
        return f"{roll} {text} before {other}", _share(first, first + len(others))
    chance = Fraction(len(hits), len(throws))
    return (f"{roll} {text} in 3 tries", 1 - (1 - chance) ** 3) if kind else (f"{roll} {text}", chance)


def _both(throws, condition):
    return sum(condition(*each) for each in throws)


def _share(part, whole):
    return Fraction(part, whole) if whole else None
