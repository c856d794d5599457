"""`python -m tests.browser.screenshot` makes the README's pictures, in real JupyterLab."""

import tempfile
from pathlib import Path

from playwright.sync_api import expect

from tests.browser.lab import Lab, jupyterlab, launched

COTERIE = """%%cast The coterie
Mara: Brujah, Alleycat, Strength 4, Dexterity 3, Stamina 3, Composure 2, Resolve 2,
  Brawl 4, Stealth 2, Hunger 2, Humanity 7, stains 1, superficial damage 2,
  Potence 2 (Lethal Body, Prowess), Fortitude 2 (Toughness)
Viktor: Ventrue, Stamina 2, Composure 3, Resolve 3, Hunger 1, Humanity 6
Kit: Nosferatu, Stamina 3, Composure 2, Resolve 3, Hunger 4, Humanity 5, stains 2"""

EXPLORER = """%%explore Savage Worlds
> How much does the wild die help?
slider target: 2..12 from 4
slider trait: 4, 6, 8, 10, 12 from 8
Wild card: max(1d$trait!, 1d6!) >= $target
Extra: 1d$trait! >= $target"""


def shoot(lab, cell, name):
    """A cell with its live output."""
    lab.cell(0).locator(".cm-content").click()
    top, bottom = lab.cell(cell).bounding_box(), lab.cell(cell).locator(".wod-live").last.bounding_box()
    clip = {**top, "height": bottom["y"] + bottom["height"] - top["y"]}
    lab.page.screenshot(path=Path(__file__).parent.parent.parent / "docs" / name, clip=clip)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name, launched() as browser, jupyterlab(Path(name)) as server:
        lab = Lab(browser, server, Path(name), width=960, height=2000, device_scale_factor=1.5)
        lab.run("prep.ipynb", "%config WodMagics.seed = 5", COTERIE)
        for button, then in ("Prowess", "Prowess"), ("5", "Difficulty"), ("Str + Brawl", "against difficulty 5"):
            lab.live(2).get_by_role("button", name=button, exact=button != "Prowess").click()
            expect(lab.live(2).locator("[aria-pressed=true].wod-button").first).to_be_visible()
            expect(lab.live(2)).to_contain_text(then)
        lab.live(2).get_by_role("button", name="Best dice to win", exact=True).click()
        expect(lab.live(2)).to_contain_text("Rerolling")
        shoot(lab, 2, "screenshot.png")
        lab.page.set_viewport_size({"width": 1280, "height": 1400})
        lab.run("explorer.ipynb", EXPLORER)
        expect(lab.cell(1)).to_contain_text("81.3%")
        lab.page.wait_for_timeout(1000)
        shoot(lab, 1, "explorer.png")
        lab.close()
