"""Contest, 7 dice against 5. Ties are reported apart: the rules differ on who gets them."""

from .v5 import successes


def run():
    margin = successes(7) - successes(5)
    return {
        "more": margin.probability(">", 0),
        "tie": margin.probability(0),
        "fewer": margin.probability("<", 0),
        "mean_margin": margin.mean(),
    }
