"""`python -m tests.benchmarks [odds [TASK...]] [scale] [load] [paint]`: every figure of docs/performance.md.

Machines drift, so each pair runs in turn, in fresh processes, and only the ratios of one run mean anything.
A busy machine only ever adds time, so each side counts its fastest round.
"""

import json
import os
import platform
import subprocess
import sys

from .scale import CASES
from .tasks import TASKS

ROUNDS = 7
LOAD = """import json, time
from IPython.core.interactiveshell import InteractiveShell
shell = InteractiveShell.instance()
start = time.process_time()
shell.run_cell({!r}).raise_error()
print(json.dumps(time.process_time() - start))"""


def fresh(*arguments):
    # NumPy's idle worker threads would otherwise count as CPU time.
    environment = {**os.environ, "OPENBLAS_NUM_THREADS": "1"}
    done = subprocess.run([sys.executable, *arguments], stdout=subprocess.PIPE, check=True, env=environment)
    return json.loads(done.stdout)


def agree(ours, theirs):
    """Exactly, or for two samples of 100,000 within four standard errors."""
    if isinstance(theirs, dict) and all(isinstance(value, float) for value in theirs.values()):
        return all(abs(ours[key] - p) < 4 * (2 * p * (1 - p) / 100_000) ** 0.5 for key, p in theirs.items())
    return ours == theirs


def odds():
    print("| Task | Baseline | wodmagic | Times faster |\n|---|--:|--:|--:|")
    for name in [name for name in TASKS if name in sys.argv] or TASKS:
        seconds = {"baseline": [], "wodmagic": []}
        for _ in range(3 if TASKS[name][0].startswith("plain_fight") else ROUNDS):
            runs = {side: fresh("-m", f"{__package__}.tasks", side, name) for side in seconds}
            if not agree(runs["wodmagic"]["answer"], runs["baseline"]["answer"]):
                sys.exit(f"The answers to {name!r} differ.")
            for side, run in runs.items():
                seconds[side].append(run["seconds"])
        theirs, ours = map(min, seconds.values())
        print(f"| {name} | {theirs * 1000:,.1f} ms | {ours * 1000:,.1f} ms | {theirs / ours:.1f} |", flush=True)


def scale():
    print("| Work | Time | Peak memory of the process |\n|---|--:|--:|")
    for name in CASES:
        run = fresh("-m", f"{__package__}.scale", name)
        print(f"| {name} | {run['seconds'] * 1000:,.0f} ms | {run['megabytes']:.0f} MB |", flush=True)


def compared(name, ours, other, theirs):
    print(f"{name}: {ours * 1000:.0f} ms. {other}: {theirs * 1000:.0f} ms. Ratio: {ours / theirs:.2f}.")


def load():
    cells = "%load_ext wodmagic", "import ipywidgets"
    runs = [[fresh("-c", LOAD.format(cell)) for cell in cells] for _ in range(ROUNDS)]
    ours, theirs = map(min, zip(*runs, strict=True))
    compared(cells[0], ours, cells[1], theirs)


def paint():
    from .paint import measure

    theirs, ours = measure()
    compared("Slider to paint", ours, "A bare ipywidgets.HTML", theirs)


if __name__ == "__main__":
    print(f"Python {platform.python_version()}, {platform.machine()}, {os.cpu_count()} cores")
    for part in odds, scale, load, paint:
        if part.__name__ in sys.argv[1:] or not sys.argv[1:]:
            print()
            part()
