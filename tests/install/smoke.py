"""Run the magics in a real kernel of this Python, which should have wodmagic installed and no checkout in sight."""

import tempfile
from pathlib import Path

import nbformat
from nbclient import NotebookClient

CELLS = {
    "%load_ext wodmagic\n%reload_ext wodmagic\nimport wodmagic\nprint(wodmagic.__file__)": "site-packages",
    "%roll 5 голод 1 diff 3 dice 6 7 10 2 1": "3 successes against difficulty 3",
    "print(wodmagic.__version__.count('.'), 'dots')": "2 dots",
    "%odds 2d6+1": "8.00",
    "x = %explore 7 diff 3": "78.0%",
    "x.controls['pool'].value = 8\nprint(x)": "86.0%",
    "%%encounter\npc Al x3: attack 5, health 5\nnpc Bo x3: attack 5, health 5": "simulated",
    "%monster owlbear": "Multiattack",
    "wodmagic.explore(lambda n=1: f'{n}d6').save('page.html')\nprint('written')": "written",
    "print(len(wodmagic.write_examples('lessons')) > 5)": "True",
}

if __name__ == "__main__":
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(source) for source in CELLS])
    with tempfile.TemporaryDirectory() as folder:
        NotebookClient(notebook, kernel_name="python3").execute(cwd=Path(folder))
    for cell, words in zip(notebook.cells, CELLS.values(), strict=True):
        shown = [output.get("text") or output.data["text/plain"] for output in cell.outputs]
        assert sum(words in text for text in shown) == 1, (cell.source, shown)
        widget = any("widget-view" in kind for output in cell.outputs for kind in output.get("data", ()))
        assert widget == any(magic in cell.source for magic in ("%roll", "%explore", "%%encounter")), cell.source
    print("The installed magics work.")
