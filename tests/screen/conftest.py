from tests.notebook.conftest import notebook, terminal  # noqa: F401 (fixtures)
