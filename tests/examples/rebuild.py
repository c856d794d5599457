"""`python -m tests.examples.rebuild` runs every example and stores its outputs."""

from pathlib import Path

import nbformat
from nbclient import NotebookClient

EXAMPLES = sorted((Path(__file__).parent.parent.parent / "examples").glob("*.ipynb"))
WIDGET = "application/vnd.jupyter.widget-view+json"


def rebuild(path):
    notebook = nbformat.read(path, as_version=4)
    client = NotebookClient(
        notebook, store_widget_state=False, record_timing=False, extra_arguments=["--log-level=ERROR"]
    )
    client.execute(cwd=path.parent)
    notebook.metadata.language_info = {"name": "python"}
    for cell in notebook.cells:
        for output in cell.get("outputs", ()):
            # A widget's id is new on each run, and means nothing once its kernel is gone.
            output.get("data", {}).pop(WIDGET, None)
    nbformat.write(notebook, path)


if __name__ == "__main__":
    for example in EXAMPLES:
        rebuild(example)
        print(example.name)
