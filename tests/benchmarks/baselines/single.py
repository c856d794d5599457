"""Pool 7, hunger 2, difficulty 4. Stands alone."""

from icepool import d10, vectorize


def outcome(hits, tens, hunger_tens, hunger_ones):
    score = hits + tens // 2 * 2
    if score >= 4:
        return "win" if tens < 2 else "messy" if hunger_tens else "critical"
    return "bestial" if hunger_ones else "failure" if score else "total"


def run():
    regular = d10.map(lambda x: vectorize(int(x >= 6), int(x == 10), 0, 0))
    hunger = d10.map(lambda x: vectorize(int(x >= 6), int(x == 10), int(x == 10), int(x == 1)))
    die = (5 @ regular + 2 @ hunger).map(outcome, star=True)
    return {o: die.probability(o) for o in die}
