import pytest

from tests.notebook.conftest import notebook, terminal  # noqa: F401 (fixtures)
from tests.party.page import HOSTS, Page
from tests.slow import slow


@pytest.fixture
def page(terminal):  # noqa: F811
    return Page(terminal)


@pytest.fixture(params=[*HOSTS[:2], *map(slow, HOSTS[2:])])
def any_page(terminal, request):  # noqa: F811
    return Page(terminal, request.param)
