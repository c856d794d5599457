"""Which kind of notebook shows the results, where that changes how they must be sent."""

from __future__ import annotations

import sys
from typing import Any

from IPython.core.getipython import get_ipython

from .live import LIVE


def wants_one_output() -> bool:
    """Colab and VS Code cannot hide one of two outputs. They show a widget's HTML once its model is gone."""
    shell: Any = get_ipython()
    chosen = getattr(shell.magics_manager.registry.get("WodMagics"), "outputs", "auto")
    if chosen != "auto":
        return chosen == "single"
    request = getattr(shell, "parent_header", None) or {}
    cell_id = LIVE.cell_id or request.get("metadata", {}).get("cellId", "")
    return "google.colab" in sys.modules or str(cell_id).startswith("vscode-notebook-cell:")
