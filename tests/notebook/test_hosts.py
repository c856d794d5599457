"""What is sent to VS Code and Colab, which cannot hide one of two outputs."""

import sys
import threading
from types import ModuleType, SimpleNamespace

import pytest
from ipykernel.zmqshell import ZMQDisplayPublisher
from jupyter_client.session import Session

from tests.notebook.clicks import click
from wodmagic.notebook.widgets import twin
from wodmagic.notebook.widgets.live import LIVE, MOST_CARDS

WIDGET = "application/vnd.jupyter.widget-view+json"
CELLS = [
    "%roll 6 diff 4",
    "%explore 6 diff 4",
    "%guess 6 diff 4",
    "%explain 2d6 is 7",
    "%%cast\npc Mara: health 5",
    "%%encounter\npc Al: health 3, attack 3\nnpc Bo: health 3, attack 3",
]


@pytest.fixture
def sent(notebook, monkeypatch):
    """Each output, as the list of all that it has held."""
    outputs = []

    def display(bundle, **_):
        outputs.append(versions := [bundle])
        return SimpleNamespace(update=lambda newer, raw: versions.append(newer))

    monkeypatch.setattr(twin, "display", display)
    return outputs


@pytest.fixture(params=["Colab", "VS Code", "configured"])
def host(request, notebook, monkeypatch):
    if request.param == "Colab":
        monkeypatch.setitem(sys.modules, "google.colab", ModuleType("google.colab"))
    elif request.param == "VS Code":
        notebook.shell.parent_header = {"metadata": {"cellId": "vscode-notebook-cell:/night.ipynb#W0sZmlsZQ"}}
    else:
        notebook.run('%config WodMagics.outputs = "single"')


@pytest.mark.parametrize("cell", CELLS)
def test_each_result_is_one_output_with_its_widget_and_its_picture(notebook, sent, host, cell):
    notebook(cell)
    assert sent and all(WIDGET in first and first["text/plain"] and "wod" in first["text/html"] for first, *_ in sent)


def test_the_one_output_follows_clicks_and_outlives_its_widget(notebook, sent, host):
    notebook("%roll 6 diff 4 seed 3")
    click(LIVE.cards[-1].panel, "pick 0", "spend")
    assert sent[0][-1][WIDGET] == sent[0][0][WIDGET] and "Willpower rerolled" in sent[0][-1]["text/html"]
    for _ in range(MOST_CARDS):
        notebook("%roll 6 diff 4")
    assert WIDGET not in sent[0][-1] and "Willpower rerolled" in sent[0][-1]["text/html"]


def test_jupyterlab_gets_a_pair_and_so_does_anyone_who_asks(notebook, sent, monkeypatch):
    notebook("%roll 6 diff 4")
    monkeypatch.setitem(sys.modules, "google.colab", ModuleType("google.colab"))
    notebook.run('%config WodMagics.outputs = "pair"')
    notebook("%roll 6 diff 4")
    assert [WIDGET in first for first, *_ in sent] == [False, True] * 2


def test_an_update_from_another_thread_has_the_metadata_that_colab_gave_the_output(notebook, monkeypatch):
    """Colab adds it by a hook of the kernel's publisher, which keeps its hooks for each thread."""
    manager, messages = {WIDGET: {"colab": {"custom_widget_manager": {"url": "manager.js"}}}}, []

    def as_colab_does(message):
        message["content"]["metadata"].update(manager)
        return message

    publisher = ZMQDisplayPublisher(session=Session())
    publisher.register_hook(as_colab_does)
    monkeypatch.setattr(publisher.session, "send", lambda _socket, message, **_: messages.append(message))
    monkeypatch.setitem(sys.modules, "google.colab", ModuleType("google.colab"))
    explorer = notebook("%explore 1..2 diff 1")
    explorer._twin.close()
    monkeypatch.setattr(notebook.shell, "display_pub", publisher)
    explorer.show()
    timer = threading.Thread(target=explorer._twin.update)
    timer.start()
    timer.join()
    sent = [(each["msg_type"], each["content"]["metadata"]) for each in messages]
    assert sent == [("display_data", manager), ("update_display_data", manager)]
