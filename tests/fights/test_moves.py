"""Mistakes in a fight's rules fail loudly."""

import numpy as np
import pytest

from wodmagic import encounter
from wodmagic.core.rules.formula import Handful
from wodmagic.core.rules.steps import Throw, itself
from wodmagic.engines.simulate import Sampler
from wodmagic.fights.arrays import Arrays
from wodmagic.fights.chart import Values
from wodmagic.fights.fight import FightRule, Routine
from wodmagic.fights.moves import Aside, RollDice, Tell, chain, recalled, shared_chain


@pytest.mark.parametrize("decorate", [chain, shared_chain])
def test_a_chain_refuses_keyword_arguments(decorate):
    added = decorate(lambda a, b=0: a + b)
    assert added(1, 5).args == (1, 5)
    with pytest.raises(TypeError, match="by position"):
        added(1, b=5)


def test_an_event_unwraps_an_aside():
    assert Aside(3).tell(complex, 4) == Tell(3 + 4j)


class TwoHeld(Routine):
    """It rolls the same die twice from the same chain, and only then reads both."""

    rule = FightRule()

    @chain
    def die(self):
        return RollDice(Throw(Handful(1, range(1, 7)), itself), (), held=True)

    @chain
    def start(self):
        first, second = (yield self.die()), (yield self.die())
        same = (yield recalled(first, int, ())) == (yield recalled(second, int, ()))
        return "draw" if same else "victory"


class Peeking(TwoHeld):
    @chain
    def start(self):
        return "draw" if (yield self.die()) > 3 else "victory"


def simulated(kind, trials=6000):
    member, states = encounter("pc Al: attack 1, health 1").scene.members[0], Values()
    starts = np.full((1, trials), states.number(member.start))
    return Arrays(kind([member]), Sampler(1), states, trials, print).run(starts, None).outcomes


def test_one_held_roll_does_not_overwrite_another():
    assert (simulated(TwoHeld) == FightRule.outcomes.index("draw")).mean() == pytest.approx(1 / 6, abs=0.02)


def test_a_held_roll_that_is_not_recalled_fails_loudly():
    with pytest.raises(TypeError, match="Held"):
        simulated(Peeking)


def test_an_aside_gives_no_other_way_to_its_place():
    aside = Aside(3)
    assert [name for name in dir(aside) if not name.startswith("_")] == ["tell"]
    for use in int, [0, 1, 2, 3].__getitem__, lambda who: who * 2:
        with pytest.raises(TypeError):
            use(aside)
