"""What nbval cannot see in the examples."""

import re

import nbformat
import pytest

from tests.examples.rebuild import EXAMPLES, WIDGET

every_example = pytest.mark.parametrize("path", EXAMPLES, ids=lambda path: path.name)
FIGURE = re.compile(r"(?<![\d.])\d+\.\d+%?")


@every_example
def test_every_cell_ran_cleanly_and_no_widget_state_is_stored(path):
    notebook = nbformat.read(path, as_version=4)
    nbformat.validate(notebook)
    code = [cell for cell in notebook.cells if cell.cell_type == "code"]
    assert [cell.execution_count for cell in code] == list(range(1, len(code) + 1))
    assert "widgets" not in notebook.metadata
    for cell in code:
        assert not cell.metadata.get("tags") and "NBVAL" not in cell.source
        for output in cell.outputs:
            assert output.output_type != "error" and output.get("name") != "stderr"
            assert WIDGET not in output.get("data", {})


@every_example
def test_each_figure_in_the_prose_is_in_the_output_just_above(path):
    shown = []
    for cell in nbformat.read(path, as_version=4).cells:
        if cell.cell_type == "code":
            shown = FIGURE.findall(" ".join(each.get("text") or each.data["text/plain"] for each in cell.outputs))
        else:
            assert [figure for figure in FIGURE.findall(cell.source) if figure not in shown] == [], cell.source
