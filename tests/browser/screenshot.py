"""`python -m tests.browser.screenshot` makes the README's picture, in real JupyterLab."""

import tempfile
from pathlib import Path

from playwright.sync_api import expect

from tests.browser.lab import Lab, jupyterlab, launched

ROLL = "%roll Dexterity 4 + Larceny 3 hunger 2 diff 5 seed 78 # pick the lock"
FIGHT = """%%encounter The old mill
game dnd5e
seed 4
pc Bruna: like fighter 5
pc Ilse: like cleric 5
npc Owlbear x2"""

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name, launched() as browser, jupyterlab(Path(name)) as server:
        lab = Lab(browser, server, Path(name), width=920, height=2000, device_scale_factor=1.5)
        lab.run("prep.ipynb", ROLL, FIGHT)
        for button, then in ("Roll initiative", "Next turn"), ("Next turn", "against AC"):
            lab.live(2).get_by_role("button", name=button, exact=True).click()
            expect(lab.live(2)).to_contain_text(then)
        lab.live(1).get_by_role("button", name="Best dice to win", exact=True).click()
        expect(lab.live(1)).to_contain_text("Rerolling")
        lab.cell(0).locator(".cm-content").click()
        top, bottom = lab.cell(1).bounding_box(), lab.live(2).bounding_box()
        clip = {**top, "height": bottom["y"] + bottom["height"] - top["y"]}
        lab.page.screenshot(path=Path(__file__).parent.parent.parent / "docs" / "screenshot.png", clip=clip)
        lab.close()
