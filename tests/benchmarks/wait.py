"""From Run to idle: an `%%encounter` cell in a new kernel, in which only `%load_ext wodmagic` has run."""

import json
import subprocess
import time

from jupyter_client.manager import start_new_kernel

from .tasks import COTERIE


def heroes(level):
    return "".join(f"pc {name}: like {name.lower()} {level}\n" for name in ("Fighter", "Rogue", "Cleric", "Wizard"))


# name: (the most that it may take, over the plain loop's 25,000 fights; the cell)
CELLS = {
    "One vampire against three mortals": (
        0.4,
        """pc Mara: vampire, attack 7, dodge 5, health 7, hunger 2, weapon 1
npc Tough x3: attack 4, dodge 3, health 5, weapon 1""",
    ),
    "Four vampires against five hunters": (
        0.4,
        """pc Mara: vampire, attack 7, dodge 5, health 7, hunger 2, weapon 1
pc Kit: vampire, attack 6, dodge 6, health 6, hunger 1, weapon 2, lethal
pc Lise: vampire, attack 6, dodge 5, health 5, hunger 2, weapon 3, lethal, ranged
pc Viktor: vampire, attack 5, dodge 4, health 6, hunger 3, weapon 2
npc Agent x5: hunter, attack 6, dodge 4, health 6, weapon 2, lethal""",
    ),
    "Four level 5 heroes against a young dragon": (0.5, f"game dnd5e\n{heroes(5)}npc Young Green Dragon"),
    "Four level 17 heroes against a lich and four wights": (1, f"game dnd5e\n{heroes(17)}npc Lich\nnpc Wight x4"),
    "A coterie, all out": (0.5, COTERIE),
}


def measure(text):
    """Seconds on the clock and of the kernel's processor time, and the bytes of output that a notebook would save."""
    manager, client = start_new_kernel(stderr=subprocess.DEVNULL)
    saved = {}

    def keep(message):
        content = message["content"]
        assert message["msg_type"] != "error", content
        if message["msg_type"] in ("display_data", "update_display_data", "execute_result"):
            saved[content.get("transient", {}).get("display_id", len(saved))] = json.dumps(
                content["data"], ensure_ascii=False
            ).encode()

    def run(cell):
        now = {"now": "__import__('time').process_time()"}
        reply = client.execute_interactive(cell, user_expressions=now, output_hook=keep)
        return float(reply["content"]["user_expressions"]["now"]["data"]["text/plain"])

    try:
        before = run("%load_ext wodmagic")
        start = time.perf_counter()
        after = run(f"%%encounter\n{text}")
        seconds = time.perf_counter() - start
    finally:
        client.stop_channels()
        manager.shutdown_kernel(now=True)
    assert any(b"Forecast" in output for output in saved.values())
    return seconds, after - before, sum(map(len, saved.values()))
