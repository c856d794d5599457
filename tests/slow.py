"""Keeping the usual run quick. A test that is marked slow runs only with `-m slow`."""

import functools
import os

import pytest
from hypothesis import given, settings

LONG = os.environ.get("WODMAGIC_FUZZ") == "long"


def slow(*values, **details):
    """One slow case of a parametrized test."""
    return pytest.param(*values, marks=pytest.mark.slow, **details)


def few(cases, quick):
    """The cases of a parametrized test. `quick` is how many of the first ones, or which, are not slow."""
    cases = list(cases)
    quick = cases[:quick] if isinstance(quick, int) else quick
    assert quick and all(case in cases for case in quick)
    return [case if case in quick else slow(*case if isinstance(case, tuple) else [case]) for case in cases]


def fuzzed(*strategies, quick=25):
    """Like `given`: a quick test of a few examples, and a slow one of as many as the profile asks for."""

    def decorate(test):
        @pytest.mark.parametrize("examples", [quick, slow(settings.default.max_examples)])
        def run(examples):
            fresh = functools.wraps(test)(lambda **values: test(**values))
            settings(max_examples=examples)(given(*strategies)(fresh))()

        return run

    return decorate
