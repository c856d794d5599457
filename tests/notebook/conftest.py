import builtins

import ipywidgets  # noqa: F401  (version 7 looks for a real kernel if it is first imported inside a shell)
import pytest
from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.capture import capture_output
from traitlets.config import Config


class Session:
    """A real IPython shell with the extension loaded."""

    def __init__(self, shell):
        self.shell = shell
        self.names = shell.user_ns

    def run(self, cell):
        """The cell's value. What it displayed is in `outputs`, and what it printed in `printed`."""
        with capture_output() as captured:
            self.result = self.shell.run_cell(cell, store_history=False)
        self.outputs = [output.data for output in captured.outputs if output.data]
        self.printed = captured.stdout + captured.stderr
        self.text = "\n".join(output.get("text/plain", "") for output in self.outputs)
        return self.result.result

    def __call__(self, cell):
        """The same for a magic, which must succeed."""
        first, _, body = cell.partition("\n")
        name, _, line = first.lstrip("%").partition(" ")
        call = f"run_cell_magic({name!r}, {line!r}, {body!r})" if body else f"run_line_magic({name!r}, {line!r})"
        self.run(f"kept = get_ipython().{call}")
        assert self.result.success, self.printed
        return self.names["kept"]


@pytest.fixture
def terminal(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path))
    monkeypatch.delattr(builtins, "_", raising=False)  # a doctest leaves one, and IPython then sets none of its own
    shell = InteractiveShell.instance(config=Config({"HistoryManager": {"enabled": False}}))
    session = Session(shell)
    session.run("%load_ext wodmagic")
    yield session
    session.run("%unload_ext wodmagic")
    InteractiveShell.clear_instance()


@pytest.fixture
def notebook(terminal):
    """The same shell, taken for a kernel, so that it makes widgets."""
    terminal.shell.kernel = None
    return terminal
