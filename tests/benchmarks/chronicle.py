"""What one change costs in a long chronicle, in a real kernel that saves the play."""

import statistics
import subprocess
import tempfile
import time

from jupyter_client.manager import start_new_kernel

CHANGES = 2000
NAMES = "Mara", "Kit", "Lise", "Viktor"
SHEET = "vampire, strength 3, brawl 3, wits 2, stamina 3, composure 2, resolve 3, potence 2, hunger 2\n  power Prowess"
OPENING = "%load_ext wodmagic", "%%cast\n" + "\n".join(f"pc {name}: {SHEET}" for name in NAMES), "party = _"
PLAY = f"""
for turn in range({{}}):
    get_ipython().run_line_magic("roll", {NAMES}[turn // 2 % 4] + (" takes 2", " heals 1")[turn % 2])
"""
CELLS = {
    "A roll": ["%roll $who strength+brawl diff 3"],
    "A wound or its healing": ["%roll $who takes 2", "%roll $who heals 1"],
    "Undo or Redo": ["party.undo()", "party.redo()"],
}


def _timed(client, cell):
    def check(message):
        assert message["msg_type"] != "error", message["content"]

    start = time.perf_counter()
    client.execute_interactive(cell, allow_stdin=True, output_hook=check)
    return time.perf_counter() - start


def _each_cell(client):
    """The rolls leave as many live cards as a notebook keeps, shared among the characters."""
    return {
        name: statistics.median(_timed(client, cell.replace("$who", who)) for who in NAMES * 5 for cell in cells)
        for name, cells in CELLS.items()
    }


def measure(autosave):
    """Seconds for each of CELLS at the start and after CHANGES changes, and for a new kernel to take the party up."""
    opening = [*OPENING, "%cast autosave night.txt"] if autosave else OPENING
    with tempfile.TemporaryDirectory() as folder:
        manager, client = start_new_kernel(stderr=subprocess.DEVNULL, cwd=folder)
        try:
            first_start = sum(_timed(client, cell) for cell in opening)
            short = _each_cell(client)
            _timed(client, PLAY.format(CHANGES))
            long = _each_cell(client)
            manager.restart_kernel(now=True)
            client.wait_for_ready()
            return short | {"Start": first_start}, long | {"Start": sum(_timed(client, cell) for cell in opening)}
        finally:
            client.stop_channels()
            manager.shutdown_kernel(now=True)
