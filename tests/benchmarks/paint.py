"""From a slider's move to the next painted frame in JupyterLab, against a bare ipywidgets.HTML."""

import statistics
import tempfile
from pathlib import Path

from playwright.sync_api import expect

from tests.browser.lab import Lab, jupyterlab, launched, slider

BARE = """import ipywidgets as w
pool, out = w.IntSlider(20, min=1, max=21, description="pool"), w.HTML("<b>20</b>")
pool.observe(lambda change: setattr(out, "value", f"<b>{change.new}</b>"), "value")
w.VBox([pool, out])"""
MOVE = """async ([handle, target, key]) => {
  const changed = new Promise((done) => new MutationObserver((_, self) => { self.disconnect(); done(); })
    .observe(target, { childList: true, subtree: true }));
  const start = performance.now();
  handle.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
  await changed;
  await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
  return performance.now() - start;
}"""


def measure():
    """Median seconds for each. The explorer's difficulty goes from 5 to 20, so each of its odds is new."""
    with tempfile.TemporaryDirectory() as name, launched() as browser, jupyterlab(Path(name)) as server:
        lab = Lab(browser, server, Path(name))
        lab.run("paint.ipynb", BARE, "%explore 20 hunger 2 diff 1..20 willpower best")
        expect(lab.live(2)).to_contain_text("any win")
        pairs = [
            (slider(lab.output(1), "pool"), lab.output(1).locator(".widget-html-content")),
            (slider(lab.output(2), "difficulty"), lab.live(2)),
        ]
        handles = [[each.element_handle() for each in pair] for pair in pairs]
        times = [[], []]
        for move, key in enumerate(["ArrowLeft"] * 6 + ["ArrowRight"] * 16):
            for side, keyed in enumerate((["ArrowLeft", "ArrowRight"][move % 2], key)):
                seconds = lab.page.evaluate(MOVE, [*handles[side], keyed]) / 1000
                times[side] += [seconds] * (not 6 <= move < 12)
                lab.page.wait_for_timeout(500)
        lab.close()
    return [statistics.median(each) for each in times]
