"""5e death saves and PF2e recovery checks."""

from icepool import Die, d20


def death_save(state, roll):
    end, good, bad = state
    if end:
        return state
    good, bad = good + (roll >= 10), bad + (roll < 10) + (roll == 1)
    end = "revived" if roll == 20 else "stable" if good >= 3 else "dead" if bad >= 3 else ""
    return (end, 0, 0) if end else ("", good, bad)


def recovery(dying, roll):
    if dying in (0, 4):
        return dying
    dc = 10 + dying
    degree = (roll > dc - 10) + (roll >= dc) + (roll >= dc + 10) + (roll == 20) - (roll == 1)
    return min(4, max(0, dying + (2, 1, -1, -2)[min(3, max(0, degree))]))


def dnd():
    end = Die([("", 0, 0)]).map(death_save, d20, star=False, repeat=5).marginals[0]
    return {o: end.probability(o) for o in end}


def pf2e():
    return {f"dies from {n}": Die([n]).map(recovery, d20, repeat="inf").probability(4) for n in (1, 2, 3)}
