import pytest
from playwright.sync_api import expect

from tests.browser.lab import SAVAGE, SPILLS, slider

pytestmark = pytest.mark.slow

# Presses a button, and gives how long each motion lasts that the answer starts.
MOTIONS = """async (button) => {
  const panel = button.closest(".wod-live");
  const answered = new Promise((done) => new MutationObserver(done).observe(panel, { childList: true, subtree: true }));
  button.click();
  await answered;
  return panel.getAnimations({ subtree: true }).map((motion) => motion.effect.getTiming().duration);
}"""


def test_the_curve_stands_beside_the_odds_and_moves_the_slider(lab, shoot):
    lab.page.set_viewport_size({"width": 1920, "height": 1080})
    lab.run("curve.ipynb", SAVAGE)
    explorer = lab.output(1).locator(".wod-live").last
    flags = explorer.locator(".wodc-flag")
    expect(flags).to_have_text(["● 62.5%", "■ 25.0%"])
    plot = explorer.locator(".wodc-plot")
    place = plot.bounding_box()
    assert place["x"] > 960 and place["width"] > 600 and place["height"] > 300
    explorer.locator(".wodc-frame").click(position={"x": 0.45 * place["width"], "y": 0.9 * place["height"]})
    expect(flags).to_have_text(["● 81.3%", "■ 62.5%"])
    expect(lab.output(1).locator(".widget-readout").first).to_have_text("8")
    lab.page.keyboard.press("ArrowRight")
    expect(flags).to_have_text(["● 85.0%", "■ 70.0%"])
    expect(explorer.locator("[aria-current]")).to_be_focused()
    expect(explorer.locator(".wod-voice")).to_contain_text("85.0%")
    shoot(lab.output(1), "explorer-projector")
    lab.page.set_viewport_size({"width": 420, "height": 1600})
    slider(lab.output(1), "trait").press("ArrowLeft")
    expect(flags).to_have_text(["● 81.3%", "■ 62.5%"])
    assert plot.bounding_box()["x"] < 150


def test_rolls_fill_the_histogram_unless_less_motion_is_asked_for(lab):
    lab.run("motion.ipynb", "%explore 2d6")
    roll = lab.live(1).get_by_role("button", name="Roll 10,000×")
    assert roll.evaluate(MOTIONS).count(1000) == 11
    lab.page.wait_for_function("() => !document.querySelector('.wod-live').getAnimations({ subtree: true }).length")
    true = (
        "bars => bars.map(bar => bar.offsetHeight - bar.parentNode.offsetHeight * parseFloat(bar.style.height) / 100)"
    )
    assert lab.live(1).locator(".wodc-rolled").evaluate_all(true) == pytest.approx([0] * 11, abs=1)
    lab.page.emulate_media(reduced_motion="reduce")
    assert lab.live(1).get_by_role("button", name="Roll 10×").evaluate(MOTIONS) == []


def test_a_heat_map_fits_a_phone(lab, shoot):
    lab.run("heat.ipynb", "%explore 7 diff 3 show heat", "%odds 1..4 diff 1..20", "%odds 1..3d6+90..109")
    expect(lab.output(3).locator("table").first).to_be_visible()
    lab.page.set_viewport_size({"width": 420, "height": 2400})
    for number in 1, 2, 3:
        expect(lab.output(number).locator("td:visible").first).to_have_css("font-size", "10px")
        assert lab.output(number).locator(".wodc-heat *").evaluate_all(SPILLS) == []
        shoot(lab.output(number), f"heat-{number}")
