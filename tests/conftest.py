import compileall
import gc
import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

import wodmagic

common = {"deadline": None, "database": None, "suppress_health_check": list(HealthCheck)}
settings.register_profile("quick", max_examples=200, derandomize=True, **common)
settings.register_profile("long", max_examples=20_000, **common)
settings.load_profile(os.environ.get("WODMAGIC_FUZZ", "quick"))


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """With WODMAGIC_NO_SKIPS set, as in CI, a skipped test fails."""
    report = yield
    if report.skipped and os.environ.get("WODMAGIC_NO_SKIPS"):
        report.outcome = "failed"
    return report


def pytest_configure(config):
    """Every kernel and child process would otherwise compile the package again, where bytecode is not written."""
    if not hasattr(config, "workerinput"):
        compileall.compile_dir(Path(wodmagic.__file__).parent, quiet=2)


def pytest_collection_finish():
    """The cycle collector need not go through thousands of collected tests again and again."""
    gc.freeze()
    gc.set_threshold(50_000)
