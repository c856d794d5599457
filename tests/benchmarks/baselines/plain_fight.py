"""A D&D 5e fight as anyone would write it: one loop, one fight at a time. The simulator's speed baseline."""

import random
import time

ENCOUNTER = """game dnd5e
pc Hero x4: hp 22, ac 16, init +1, attack +5 1d8+3
npc Raider x4: hp 20, ac 13, init +1, attack +5 1d12+3
fight target weakest"""
HP, AC, DAMAGE_DIE = [22] * 4 + [20] * 4, [16] * 4 + [13] * 4, [8] * 4 + [12] * 4
PCS, NPCS = range(4), range(4, 8)


def fight(rand):
    """Returns whether the PCs won, and whether any of them died."""
    hp, good, bad = HP[:], [0] * 4, [0] * 4

    def save(i):
        if good[i] < 3 and bad[i] < 3:
            die = int(rand() * 20) + 1
            if die == 20:
                hp[i], good[i], bad[i] = 1, 0, 0
            elif die >= 10:
                good[i] += 1
            else:
                bad[i] += 1 + (die == 1)

    order = sorted(range(8), key=lambda _: -int(rand() * 20))
    while True:
        for i in order:
            if i < 4 and not hp[i]:
                save(i)
            if not hp[i]:
                continue
            foes = [j for j in (NPCS if i < 4 else PCS) if hp[j]]
            target = min(foes, key=hp.__getitem__)
            die = int(rand() * 20) + 1
            if die + 5 < AC[target]:
                continue
            damage = 3 + sum(int(rand() * DAMAGE_DIE[i]) + 1 for _ in range(1 + (die == 20)))
            if target < 4 and damage - hp[target] >= HP[target]:
                bad[target] = 3
            hp[target] = max(0, hp[target] - damage)
            if len(foes) == 1 and not hp[target]:
                for j in PCS if i >= 4 else ():
                    while not hp[j] and good[j] < 3 and bad[j] < 3:
                        save(j)
                return i < 4, max(bad) >= 3


def run(trials=100_000, seed=1):
    rand = random.Random(seed).random
    wins, deaths = map(sum, zip(*(fight(rand) for _ in range(trials)), strict=True))
    return {"victory": wins / trials, "any_pc_dead": deaths / trials}


if __name__ == "__main__":
    start = time.process_time()
    print(run(), f"{100_000 / (time.process_time() - start):,.0f} fights/s")


def quarter():
    return run(25_000)
