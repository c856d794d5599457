"""The guarantees in real kernels, which are killed between the runs."""

import contextlib
import subprocess

import nbformat
import pytest
from jupyter_client.manager import start_new_kernel
from nbclient import NotebookClient

pytestmark = pytest.mark.slow

CELLS = [
    "%load_ext wodmagic",
    "%%cast\npc Mara: vampire, brawl 3, health 9, hunger 1",
    "party = _",
    "%cast autosave night.txt",
    "%roll Mara takes 1 aggravated",
    "%roll Mara takes 1 aggravated",
    "%%encounter\ntrials 1\nparty\nMara takes 1 hunger",
    "_.play().keep()",
    "%cast save end.txt",
    "print(party['Mara'].health, party['Mara'].hunger, 'brawl 4' in party.text)",
]


@contextlib.contextmanager
def kernel(folder, with_ids):
    """It yields a function that runs cells, given by their numbers, and returns the line that the last prints."""
    manager, client = start_new_kernel(stderr=subprocess.DEVNULL, cwd=folder)

    def run(cells):
        printed = ""
        for number, code in cells:
            content = {"code": code, "silent": False, "store_history": True, "allow_stdin": True}
            metadata = {"cellId": f"cell-{number}"} if with_ids else {}
            client.shell_channel.send(client.session.msg("execute_request", content, metadata=metadata))
            assert client.get_shell_msg(timeout=60)["content"]["status"] == "ok", code
        while not printed.endswith(("True\n", "False\n")):
            message = client.get_iopub_msg(timeout=60)
            if message["msg_type"] == "stream":
                printed += message["content"]["text"]
        return printed.splitlines()[-1]

    try:
        yield run
    finally:
        client.stop_channels()
        manager.shutdown_kernel(now=True)


@pytest.mark.parametrize("with_ids", [True, False])
def test_a_night_comes_back_and_an_export_leaves_it_alone(tmp_path, with_ids):
    cells = list(enumerate(CELLS))
    with kernel(tmp_path, with_ids) as run:
        assert run(cells) == "7 2 False"
        assert run([cells[4], cells[-1]]) == "6 2 False"
        assert run(cells) == "6 2 False"
    cells[1] = 1, CELLS[1].replace("brawl 3", "brawl 4")
    with kernel(tmp_path, with_ids) as run:
        assert [run(cells) for _ in range(3)] == ["6 2 True"] * 3

    files = {each: each.read_bytes() for each in tmp_path.rglob("*.txt")}
    notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, CELLS)))
    NotebookClient(notebook, store_widget_state=False).execute(cwd=tmp_path)
    assert notebook.cells[-1].outputs[0].text == "7 2 False\n"
    assert {each: each.read_bytes() for each in tmp_path.rglob("*.txt")} == files
