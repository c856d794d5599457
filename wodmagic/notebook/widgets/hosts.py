"""What the notebook that shows the results tells the kernel about itself."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

from IPython.core.getipython import get_ipython

from .live import LIVE

_VS_CODE = "vscode-notebook-cell:"  # the rest of such an id is a path and a handle that may change


def wants_one_output() -> bool:
    """Colab and VS Code cannot hide one of two outputs. They show a widget's HTML once its model is gone."""
    shell: Any = get_ipython()
    chosen = getattr(shell.magics_manager.registry.get("WodMagics"), "outputs", "auto")
    if chosen != "auto":
        return chosen == "single"
    request = getattr(shell, "parent_header", None) or {}
    cell_id = LIVE.cell_id or request.get("metadata", {}).get("cellId", "")
    return is_colab() or str(cell_id).startswith(_VS_CODE)


def is_colab() -> bool:
    return "google.colab" in sys.modules


@contextmanager
def added_metadata() -> Iterator[dict[str, Any]]:
    """Collect the metadata that the host adds to what is displayed meanwhile.

    Colab names its widget manager there, by a hook that only the thread of the cells has.
    """
    added: dict[str, Any] = {}
    publisher: Any = getattr(get_ipython(), "display_pub", None)
    if not hasattr(publisher, "register_hook"):
        yield added
        return

    def note(message: dict[str, Any]) -> dict[str, Any]:
        added.update(message["content"].get("metadata") or {})
        return message

    publisher.register_hook(note)
    try:
        yield added
    finally:
        publisher.unregister_hook(note)


def is_answering_a_widget() -> bool:
    """Whether the kernel is at work on what the page has sent, such as a slider's move, and not on a cell."""
    kernel: Any = getattr(get_ipython(), "kernel", None)
    message = kernel.get_parent() if hasattr(kernel, "get_parent") else None
    return bool(message and message.get("header", {}).get("msg_type") == "comm_msg")


class Request(NamedTuple):
    """The cell that the kernel is running."""

    run: str  # the id of the message
    cell: str
    lasting: bool  # whether the cell has the same id after a restart
    source: str
    from_a_person: bool  # exports and test runs say that nobody is there to answer `input`


def running_request() -> Request | None:
    """None in a terminal or a script, and while a click is being answered."""
    kernel: Any = getattr(get_ipython(), "kernel", None)
    if LIVE.clicking or not hasattr(kernel, "get_parent"):
        return None
    message = kernel.get_parent() or {}
    content, metadata = message.get("content", {}), message.get("metadata", {})
    if "code" not in content:
        return None
    cell = str(metadata.get("cellId") or metadata.get("colab", {}).get("cell_id") or "")
    lasting = bool(cell) and not cell.startswith(_VS_CODE)
    return Request(message["header"]["msg_id"], cell, lasting, content["code"], bool(content.get("allow_stdin")))
