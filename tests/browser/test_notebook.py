"""Several results on one notebook's page."""

import pytest
from playwright.sync_api import expect

from tests.exhibits.examples import EXAMPLES

NAMES = "paths-plain", "gradient-plain", "card-plain"
SPARE_HEIGHT = "Math.abs(innerHeight - document.body.offsetHeight)"


@pytest.fixture
def page(visit, tmp_path):
    outputs = "".join(EXAMPLES[name].run()._repr_html_() for name in NAMES)
    (tmp_path / "cells.html").write_text(f"<!doctype html><meta charset=utf-8>{outputs}", "utf-8")
    return visit("cells.html", base=tmp_path.as_uri(), reduced_motion="reduce")


@pytest.fixture
def lab():
    """A notebook has no server."""


def test_frames_fit_their_content_and_follow_the_theme(page):
    page.evaluate("document.body.style = 'color: #eee; background: #111'")
    for frame in page.frames[1:]:
        frame.locator("h1").first.scroll_into_view_if_needed()
        frame.wait_for_function(f"{SPARE_HEIGHT} <= 1")
        expect(frame.locator("body")).to_have_css("background-color", "rgb(17, 17, 17)")
        expect(frame.locator("body")).to_have_css("color", "rgb(236, 238, 244)")
        expect(frame.locator("body")).not_to_contain_text("Click")


def test_keys_go_to_the_player_last_clicked(page):
    first, second = page.frames[1:3]
    for clicked in (first, second):
        clicked.locator("[data-part=stage]").click()
    end = second.locator("[data-part=clock]").inner_text()
    page.keyboard.press("ArrowLeft")
    expect(second.locator("[data-part=clock]")).not_to_have_text(end)
    expect(first.locator("[data-part=clock]")).to_have_text("step 400")
