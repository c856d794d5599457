import pytest

from wodmagic.core.rules.rule import RULES


@pytest.fixture(autouse=True)
def forgotten():
    """House rules last for one test."""
    before = dict(RULES)
    yield
    RULES.clear()
    RULES.update(before)
