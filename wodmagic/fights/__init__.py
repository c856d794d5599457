"""Fights as chains of moves, and the runners that know no rule: one fight, played or solved, and many as arrays."""
