"""A working and a quiz, in JupyterLab."""

import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.slow


def test_steps_are_revealed_and_answers_checked(lab, shoot):
    lab.run("class.ipynb", "%explain 4d6 has a 6", "%%quiz\nSeven?: 2d6 = 7", "%roll 2d6 = 7 seed 1")
    working, quiz, card = (lab.live(number) for number in (1, 2, 3))
    expect(working.locator(".wod-worked")).to_have_count(1)
    working.get_by_role("button", name="Next step").click()
    expect(working.locator(".wod-worked")).to_have_count(2)
    working.get_by_role("button", name="Show all").click()
    expect(working.locator(".wod-headline")).to_contain_text("51.8%")
    assert working.locator(".wod-worked").first.bounding_box()["width"] > 300

    quiz.get_by_role("textbox").fill("1/11")
    quiz.get_by_role("textbox").press("Enter")
    expect(quiz).to_contain_text("all totals to be equally likely")
    card.get_by_role("button", name="Why?").click()
    expect(card.locator(".wod-worked table tr")).to_have_count(7)
    shoot(working, "working")
