"""Each limit, and work that is too large as a whole, in a process with capped memory and CPU time."""

import pytest

from tests.slow import few

capping = pytest.importorskip("tests.capped", reason="the caps need a Unix")

DUEL = "pc Al: attack 3, health 5\nnpc Bo: attack 3, health 5"
CROWD = "game dnd5e\npc Al x100: hp 50, ac 15, attack +3 1d6\nnpc Bo x100: hp 50, ac 15, attack +3 1d6"
REFUSED = [
    ("roll", "101", "100"),
    ("roll", "classic 101", "100"),
    ("roll", "9" * 900, "100"),
    ("roll", "10001d6", "10,000"),
    ("roll", "6000d6+6000d6", "10,000"),
    ("roll", "1d1000001", "1,000,000"),
    ("roll", "(" * 31 + "1d6" + ")" * 31, "30"),
    ("roll", "7 # " + "a" * 1000, "1,000"),
    ("roll", "7 times 1001", "1,000"),
    ("roll", "recovery within 1001", "1,000"),
    ("roll", "10000d6 times 1000", "`times 20` would fit"),
    ("roll", "1d1000000!>=2", "without end"),
    ("roll", "d999999*" * 100 + "2", "Totals"),
    ("roll", "extended 1 need 1000 setback reset", "within"),
    ("table", "1..100 diff 1..200 hunger 0..1", "20,000"),
    ("table", "1..99999999999999999999999", "20,000"),
    ("table", "100..1000d100", "would fit|do not fit"),
    ("table", "1..100 willpower vs 1..100 willpower", "would fit|do not fit"),
    ("table", "1..100 hunger 0..5 diff 1..30 willpower clean", "would fit|do not fit"),
    ("odds", "10000d1000000kh5000", "would fit"),
    ("odds", "10000d1000000", "would fit"),
    ("odds", "1d1000000*1d1000000", "would fit"),
    ("odds", "500d100!kh20ro1", "would fit"),
    ("odds", "100 willpower hunger 5 vs 100 willpower hunger 5", "would fit"),
    ("odds", "extended 100 need 1000 within 1000 setback harder", "would fit"),
    ("odds", "900d100;" * 100, "would fit"),
    ("encounter", "7\n" * 1001, "1,000"),
    ("encounter", "7 times 1000\n7", "1,000"),
    ("encounter", "pc Al x150: wits 1\nnpc Bo x51: wits 1", "200"),
    ("encounter", f"trials 10000001\n{DUEL}", "10,000,000"),
    ("encounter", 'npc load "large.csv"', "10 MB"),
    ("forecast", CROWD.replace("hp 50", "hp 9999").replace("1d6", "1"), "within"),
    ("forecast", f"trials 1000\n{CROWD}".replace("hp 50", "hp 9999"), "within"),
    ("forecast", f"trials 10000000\n{CROWD}", "would fit"),
    ("forecast", f"trials 1000000\n{CROWD}", "would fit"),
]
ALLOWED = [
    ("roll", "100 hunger 5 diff 50 willpower best"),
    ("roll", "10000d1000000kh5000"),
    ("roll", "(" * 30 + "1d6" + ")" * 30),
    ("roll", "1d6+" * 240 + "1"),
    ("roll", "100 times 1000"),
    ("odds", "1000d6"),
    ("odds", "recovery within 1000"),
    ("odds", "100 vs 100"),
    ("odds", "12 hunger 3 willpower vs 10 hunger 3 willpower"),
    ("table", "1..100 diff 1..200"),
    ("encounter", "7\n" * 1000),
]
EVERY_THIRD = [case for case in REFUSED if case[0] != "forecast"][::3]  # but no fights, which take seconds
# Of processor time. A fight is refused in about two seconds, and the rest is for a slow or busy machine.
SECONDS = {"forecast": 10}


def capped(call, text, folder):
    return capping.capped(call, text, folder, SECONDS.get(call, 30))


@pytest.mark.parametrize(
    ("call", "text", "words"),
    few(REFUSED, EVERY_THIRD),
    ids=lambda value: value[:30],
)
def test_refused(call, text, words, tmp_path):
    if "large.csv" in text:
        (tmp_path / "large.csv").write_bytes(b"x" * 10_000_001)
    answer = capped(call, text, tmp_path)
    assert answer.startswith("refused") and any(word in answer for word in words.split("|")), answer


@pytest.mark.parametrize(("call", "text"), few(ALLOWED, 3), ids=lambda value: value[:30])
def test_allowed_and_shown_at_a_bearable_size(call, text, tmp_path):
    verdict, size = capped(call, text, tmp_path).split(maxsplit=1)
    assert verdict == "shown" and int(size) < 1_000_000
