import os

import pytest
from hypothesis import HealthCheck, settings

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
