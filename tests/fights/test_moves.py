"""Mistakes in a fight's rules fail loudly."""

import pytest

from wodmagic.fights.moves import Aside, Tell, chain, shared_chain


@pytest.mark.parametrize("decorate", [chain, shared_chain])
def test_a_chain_refuses_keyword_arguments(decorate):
    added = decorate(lambda a, b=0: a + b)
    assert added(1, 5).args == (1, 5)
    with pytest.raises(TypeError, match="by position"):
        added(1, b=5)


def test_an_event_unwraps_an_aside():
    assert Aside(3).tell(complex, 4) == Tell(3 + 4j)
