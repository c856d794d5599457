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
    """Median seconds for each. Every move of the explorer is to odds that it has not worked out before."""
    with tempfile.TemporaryDirectory() as name, launched() as browser, jupyterlab(Path(name)) as server:
        lab = Lab(browser, server, Path(name))
        lab.run("paint.ipynb", BARE, "%explore 20 diff 1 willpower best")
        expect(lab.live(2)).to_contain_text("any win")
        bare = slider(lab.output(1), "pool"), lab.output(1).locator(".widget-html-content")
        moves = [("difficulty", "ArrowRight")] * 9 + [("hunger", "ArrowRight")] * 2 + [("difficulty", "ArrowLeft")] * 9
        times = [], []
        for turn, (control, key) in enumerate(moves):
            pairs = (bare, ("ArrowLeft", "ArrowRight")[turn % 2]), ((slider(lab.output(2), control), lab.live(2)), key)
            for seconds, (elements, pressed) in zip(times, pairs, strict=True):
                seconds.append(lab.page.evaluate(MOVE, [*(each.element_handle() for each in elements), pressed]) / 1000)
                lab.page.wait_for_timeout(500)
        lab.close()
    return [statistics.median(each) for each in times]
