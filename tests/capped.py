"""A call in a process of its own, with capped memory and processor time."""

import multiprocessing
import os
from concurrent.futures import ProcessPoolExecutor

import pytest

import wodmagic

resource = pytest.importorskip("resource")  # Windows has no such limits

# Each process is forked from a clean one that has done the imports, which would take longer than most calls.
_FORKS = multiprocessing.get_context("forkserver")
_FORKS.set_forkserver_preload(["wodmagic.api"])


def _answer(call, text, folder, seconds):
    resource.setrlimit(resource.RLIMIT_AS, (2 * 2**30,) * 2)
    resource.setrlimit(resource.RLIMIT_CPU, (seconds,) * 2)
    os.chdir(folder)
    try:
        result = wodmagic.encounter(text).forecast() if call == "forecast" else getattr(wodmagic, call)(text)
        return f"shown {len(result._repr_html_())}"
    except wodmagic.WodmagicError as error:
        return f"refused {error}"


def capped(call, text, folder, seconds):
    """A process that passes its time is killed, which raises BrokenProcessPool here."""
    with ProcessPoolExecutor(1, _FORKS) as pool:
        return pool.submit(_answer, call, text, folder, seconds).result()
