"""Ordinary dice notation."""

import icepool
from icepool import d6, d10


def hundred():
    return (10 @ (10 @ d6)).mean()  # less than half the time of 100 @ d6


def keep():
    return d10.highest(20, 5).mean()


def group():
    return icepool.highest(4 @ icepool.d6, 3 @ icepool.d8, 2 @ icepool.d12, keep=2).mean()


def damage_by_ac():
    hit, critical = 2 @ icepool.d6 + 4, 4 @ icepool.d6 + 4
    means = []
    for ac in range(10, 23):
        hits = 20 - max(2, ac - 7)
        means.append((2 @ icepool.Die([0, hit, critical], times=[19 - hits, hits, 1])).mean())
    return means
