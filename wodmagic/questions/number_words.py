"""The numbers of a question, in words."""

from __future__ import annotations

from math import inf

from wodmagic.core.errors import in_words

from .clauses import PLACES
from .conditions import KINDS, Numbers

PLACE_NAMES = {place: name for name, place in PLACES.items()}


def numbers_in_words(numbers: Numbers) -> str:
    def span(low: float, high: float) -> str:
        if low == -inf or high == inf:
            return f"at most {high}" if low == -inf else f"at least {low}"
        return str(low) if low == high else f"{low} to {high}"

    if numbers.kind == "multiple":
        return f"a multiple of {numbers.step}"
    return numbers.kind or in_words([span(*each) for each in numbers.spans], "or")


def faces_in_words(faces: Numbers) -> str:
    if faces.kind in KINDS:
        return f"{'a' if faces.kind == 'prime' else 'an'} {faces.kind} number"
    return numbers_in_words(faces)


def so_many(numbers: Numbers, one: str, many: str) -> str:
    """`at least 2 dice show`."""
    low, high = numbers.spans[0] if len(numbers.spans) == 1 else (0, inf)
    if high == 0:
        return f"no {one}"
    single = (low if high == inf else high) == 1
    words = f"{numbers_in_words(numbers)} {one if single else many}"
    return f"exactly {words}" if low == high else words


def times_in_words(times: Numbers) -> str:
    low, high = times.spans[0]
    if high == 0:
        return "never"
    words = f"{numbers_in_words(times)} times"
    if low == high:
        words = f"exactly {words}"
    return words.replace(" 1 times", " once").replace(" 2 times", " twice")


def compared_in_words(difference: Numbers) -> str:
    """What stands between two numbers, where the first less the second is to be one of these."""
    low, high = difference.spans[0]
    plain = {(0, 0): "the same as", (1, inf): "more than", (0, inf): "no less than", (-inf, -1): "less than"}
    if words := (plain | {(-inf, 0): "no more than"}).get((low, high)):
        return words
    edge = high if low == -inf else low
    bound = "exactly"
    if low != high:
        bound = "at least" if (high == inf) == (edge > 0) else "at most"
    return f"{bound} {abs(edge)} {'more' if edge > 0 else 'less'} than"
