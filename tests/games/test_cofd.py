import pytest

from wodmagic import odds, roll


def test_chronicles_of_darkness():
    assert roll("cofd 2 rote again 9", dice=[3, 9, 10, 8, 2]).successes == 3
    assert odds("nwod 1 willpower noagain").of("successes") == odds("4d10>=8")
    assert odds("cofd 2-3") == odds("cofd chance") and odds("cofd 3").of("successes").mean == pytest.approx(1)
