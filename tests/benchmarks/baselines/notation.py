"""Ordinary dice notation."""

from icepool import d6, d10


def hundred():
    return (10 @ (10 @ d6)).mean()  # less than half the time of 100 @ d6


def keep():
    return d10.highest(20, 5).mean()
