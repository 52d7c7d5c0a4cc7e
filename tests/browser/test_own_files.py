"""Editing a loaded file beside an open page."""

from playwright.sync_api import expect

from benchmarks.servers import LAB, serving
from marl_ui.commands.new import new
from tests.browser.using import PLAYER, params, press, until


def test_each_saved_edit_reaches_the_page_without_a_click(visit, tmp_path):
    new(file := tmp_path / "mine.py")
    source = file.read_text()
    with serving(LAB, "--load", str(file)) as server:
        page = visit("/playground?p1=mine&p1.alpha=0.5&steps=2000&v=2", base=server.url)
        expect(page.locator(PLAYER)).to_be_visible()

        def setting(name):
            page.evaluate("0")  # lets news of the address arrive
            return params(page).get(f"p1.{name}.start")

        file.write_text(source.replace("0.001", "0.002"))
        until(lambda: setting("delta"), "0.002")
        file.write_text(source.replace("step):", "step)"))
        expect(page.locator("code").filter(has_text="def learn(self, step)")).to_be_visible()
        file.write_text(source.replace("0.001", "0.003"))
        until(lambda: setting("delta"), "0.003")
        assert setting("alpha") == "0.5"
        expect(page.get_by_test_id("stAlertContentWarning")).to_have_count(0)

        file.write_text(source.replace("step):", "step)"))
        expect(page.locator("code").filter(has_text="def learn(self, step)")).to_be_visible()
        page.reload()
        expect(page.get_by_text("the link's p1 was left out")).to_be_visible()
        file.write_text(source.replace("0.001", "0.004"))
        expect(page.get_by_test_id("stAlertContentWarning")).to_have_count(0)
        assert (params(page)["p1"], setting("alpha"), setting("delta")) == ("mine", "0.5", "0.003")
        press(page, "Reset to defaults")
        until(lambda: setting("delta"), "0.004")
