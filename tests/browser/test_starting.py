"""Starting the lab, and opening each page."""

import os
import subprocess
import sys

import pytest
from playwright.sync_api import expect

from benchmarks.servers import serving
from tests.browser.using import (
    PLAYER,
)


@pytest.mark.parametrize(
    "path",
    [
        "",
        "playground",
        "soccer",
        "gradient",
        "games",
        "gridworlds",
        "mixed-groups",
        "algorithms",
        "lessons",
    ],
)
def test_each_page_fits_a_phone_in_the_dark(visit, path):
    page = visit(path, viewport={"width": 390, "height": 800}, color_scheme="dark")
    expect(page.get_by_role("button", name="Share")).to_be_visible()
    expect(page.get_by_test_id("stAlertContentError")).to_have_count(0)
    assert page.get_by_test_id("stMain").evaluate("(main) => main.scrollWidth <= main.clientWidth")


def test_the_first_start_says_that_it_is_compiling(visit, tmp_path):
    with serving(env=os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)}) as server:
        page = visit("", server.url)
        expect(page.get_by_text("Compiling…")).to_be_visible()
        expect(page.locator(PLAYER)).to_be_visible()
        expect(page.get_by_text("Compiling…")).to_have_count(0)
        page.close()


def test_the_launcher_explains_itself():
    shown = subprocess.check_output([sys.executable, "-m", "marl_ui.launcher", "--help"], text=True)
    assert "--host" in shown
