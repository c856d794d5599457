"""A notebook as a person runs it: cells in order, sent to a real IPython shell with what each host says of them."""

from itertools import count

from IPython.utils.capture import capture_output

from tests.notebook.clicks import latest
from wodmagic.notebook.widgets.live import LIVE

HOSTS = "JupyterLab", "classic Notebook", "VS Code", "Colab"
_numbers = count(1)


class Page:
    def __init__(self, session, host="JupyterLab", from_a_person=True):
        self.session, self.host, self.from_a_person = session, host, from_a_person
        self.cells = {}  # each one's text, by its id
        self.said = {}  # what each showed when it last ran
        self.restart()

    def restart(self):
        self.session.shell.kernel, self._request, self._kernel = self, {}, next(_numbers)
        self.session.run("%reload_ext wodmagic")

    def get_parent(self):
        """As a kernel gives the request that it is answering."""
        return self._request

    def _metadata(self, cell):
        return {
            "JupyterLab": {"cellId": cell},
            "classic Notebook": {},
            "VS Code": {"cellId": f"vscode-notebook-cell:/night.ipynb#{cell}-{self._kernel}"},
            "Colab": {"colab": {"cell_id": cell}},
        }[self.host]

    def run(self, cell, text=None):
        """Run a cell, which is first given this text. It returns the cell's value."""
        source = self.cells[cell] = text or self.cells[cell]
        metadata, content = self._metadata(cell), {"code": source, "allow_stdin": self.from_a_person}
        self._request = {"header": {"msg_id": str(next(_numbers))}, "metadata": metadata, "content": content}
        with capture_output() as captured:
            self.result = self.session.shell.run_cell(source, store_history=False, cell_id=metadata.get("cellId"))
        shown = [output.data.get("text/plain", "") for output in captured.outputs]
        self.text = self.said[cell] = "\n".join([*shown, captured.stdout, captured.stderr])
        return self.result.result

    def add(self, *texts):
        """Run each as a new cell at the end, and return the id of the last."""
        for text in texts:
            cell = f"new-{next(_numbers)}"
            self.run(cell, text)
            assert self.result.success, self.text
        return cell

    def refusal(self, text):
        self.run("refused", text)
        del self.cells["refused"]
        assert not self.result.success
        return str(self.result.error_in_exec)

    def run_all(self, restart=True):
        if restart:
            self.restart()
        for cell in self.cells:
            self.run(cell)
            assert self.result.success, self.text

    @property
    def magics(self):
        return self.session.shell.magics_manager.registry["WodMagics"]

    @property
    def party(self):
        return self.magics.notebook.table.chronicle.party

    @property
    def screen(self):
        return latest("PartyView")

    @property
    def card(self):
        return LIVE.cards[-1]

    def log(self):
        return [entry.text for entry in self.party.record.log()]
