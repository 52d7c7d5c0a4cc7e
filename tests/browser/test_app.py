"""The app in Chromium, used as a person would."""

import csv
import io
import os
import re
import subprocess
import sys
from urllib.parse import parse_qsl, urlencode, urlsplit

import pytest
from playwright.sync_api import expect

from benchmarks.servers import LAB, serving
from marl_core import Experiment, games, learners
from marl_ui import jobs, links, presets

PLAYER = ".marl-player[data-loads]"
INK = """(root) => [...root.querySelectorAll("canvas")].map((canvas) =>
  canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height)
    .data.filter(Boolean).length)"""


def part(page, name):
    return page.locator(f"[data-part={name}]")


def press(page, name):
    page.get_by_role("button", name=name).or_(page.get_by_role("radio", name=name)).first.click()


def slider(page, label):
    return page.get_by_test_id("stSlider").filter(has_text=label).get_by_role("slider")


def params(page):
    return dict(parse_qsl(urlsplit(page.url).query))


def click_panel(page, index, across, down):
    box = page.locator(PLAYER).evaluate(f"(root) => root.player.picture.panels[{index}].box")
    at = {"x": box["x"] + across * box["width"], "y": box["y"] + down * box["height"]}
    part(page, "stage").click(position=at)


def download(page, name):
    with page.expect_download() as started:
        press(page, name)
    return started.value.path()


def test_the_front_page_plays_on_arrival_and_obeys_keys(visit):
    page = visit()
    expect(part(page, "clock")).to_have_text(re.compile(r"step \d+,"))
    for key, clock in [
        ("End", "1,000,000"),
        ("ArrowLeft", "999,500"),
        ("Shift+ArrowLeft", "949,500"),
    ]:
        page.keyboard.press(key)
        expect(part(page, "clock")).to_have_text(f"step {clock}")
    page.keyboard.press("Space")
    expect(part(page, "clock")).to_have_text("step 1,000,000")
    assert min(page.locator(PLAYER).evaluate(INK)) > 500


def test_a_slider_redraws_the_same_player_and_a_reload_keeps_it(visit):
    page = visit()
    player = page.locator(PLAYER).element_handle()
    slider(page, "WoLF ratio").press("ArrowRight")
    expect(page).to_have_url(re.compile("p2.ratio=2.5&"))
    expect(page.locator(PLAYER)).not_to_have_attribute("data-loads", "1")
    assert player.evaluate("(root) => root.isConnected")
    sentence = page.get_by_text("In the last 40%").text_content()
    page.reload()
    expect(page.get_by_text("In the last 40%")).to_have_text(sentence)
    expect(visit()).to_have_url(re.compile("p2.ratio=2&"))  # nobody else's page has changed


@pytest.mark.parametrize("keyboard", [False, True])
def test_a_click_sets_the_start(visit, keyboard):
    page = visit("playground?game=matching_pennies")
    page.locator(PLAYER).wait_for()
    before = page.url
    if keyboard:
        part(page, "stage").press("Enter")
    else:
        click_panel(page, 0, 0.3, 0.3)
    expect(page).not_to_have_url(before)
    x, y = (links.read_value(params(page)[f"p{n}.start"])[0] for n in (1, 2))
    assert x < 0.55 < y


def test_the_cube_turns(visit):
    page = visit("?game=three_player_matching_pennies")
    before = page.locator(PLAYER).evaluate(INK)[0]
    page.mouse.move(250, 300), page.mouse.down(), page.mouse.move(320, 330), page.mouse.up()
    assert page.locator(PLAYER).evaluate(INK)[0] != before


def test_pausing_and_inspecting_a_step(visit):
    page = visit("playground")
    page.locator(PLAYER).wait_for()
    part(page, "scrub").fill("100")
    press(page, "Inspect step")
    expect(page.get_by_role("spinbutton", name="Step")).to_have_value("25000")
    expect(page.locator("td.marked").first).to_be_visible()
    page.keyboard.press("ArrowRight")
    expect(page.get_by_role("spinbutton", name="Step")).to_have_value("25001")
    expect(page.locator(".katex-error")).to_have_count(0)


def test_a_lesson_from_prediction_to_challenge(visit):
    page = visit("lessons")
    expect(page.get_by_text("Make your prediction")).to_be_visible()
    expect(page.locator(PLAYER)).to_have_count(0)
    press(page, "stochastic game")
    expect(page.get_by_text("The joint action decides")).to_be_visible()
    page.keyboard.press("Escape")
    press(page, "Heads half the time")
    expect(page.get_by_text("In fact:")).to_be_visible()
    expect(page.get_by_text("every Tails is a waste")).to_be_visible()
    press(page, "Next")
    expect(page.get_by_text("Not yet.")).to_be_visible()
    for _ in range(7):
        slider(page, "Policy").press("ArrowLeft")
    expect(page.get_by_text("Solved.")).to_be_visible()
    press(page, "Next")
    press(page, "Open the full page")
    expect(page).to_have_url(re.compile("/playground.*p1=q_learning"))


def test_a_clicker_steps_through_saved_experiments(visit):
    page = visit("present")
    saved = {"b pitch": presets.soccer().but(steps=1000), "a <b>*spiral*": presets.playground()}
    files = [
        {"name": f"{name}.json", "mimeType": "application/json", "buffer": own.to_json().encode()}
        for name, own in saved.items()
    ]
    page.locator("input[type=file]").set_input_files(files)
    expect(page).to_have_url(re.compile("deck=own"))
    press(page, "Start")
    expect(page.locator("h1")).to_have_text("a <b>*spiral*")
    expect(page.get_by_test_id("stSlider")).to_have_count(2)
    page.keyboard.press("PageDown")
    expect(page.locator("h1")).to_have_text("b pitch")
    page.keyboard.press("Escape")
    expect(page.locator("h1")).to_have_text("Present")


def test_taking_a_run_away_and_playing_it_with_the_server_stopped(visit, tmp_path):
    hostile = ["=1+1", "</script><img src=x onerror=alert(1)>"]
    game = games.MatrixGame(games.chicken().payoffs, [hostile] * 2, "**<i>mine</i>** :red[x]")
    experiment = Experiment(game, [learners.PHC(), learners.JAL()], 20_000)
    with serving(LAB, "--path", "behind/proxy") as server:
        page = visit(
            "playground?" + urlencode(links.to_params(experiment, {})), f"{server.url}/behind/proxy"
        )
        expect(page.locator("th").last).to_have_text(hostile[1])
        assert download(page, "Save the picture").read_bytes().startswith(b"\x89PNG")
        press(page, "Share")
        expect(page.get_by_test_id("stCode").first).to_contain_text(
            f"{server.url}/behind/proxy/playground?"
        )
        assert Experiment.from_json(download(page, "Experiment").read_bytes()) == experiment
        rows = csv.DictReader(io.StringIO(download(page, "Data (CSV)").read_text()))
        assert next(rows)["action"] == "'=1+1"
        (tmp_path / "run.html").write_bytes(download(page, "Offline HTML").read_bytes())
        assert page.locator("img[src=x]").count() == 0
        page.close()
    offline = visit("run.html", tmp_path.as_uri())
    expect(part(offline, "clock")).to_have_text(re.compile(r"step \d+,"))
    assert min(offline.locator(PLAYER).evaluate(INK)) > 100
    assert offline.locator("img").count() == 0


def test_a_saved_experiment_opens_on_its_own_page(visit):
    page = visit()
    press(page, "Share")
    saved = presets.gridworld(games.foraging(4)).but(steps=1000, seed=77).to_json().encode()
    page.locator("input[type=file]").set_input_files(
        {"name": "x.json", "mimeType": "application/json", "buffer": saved}
    )
    expect(page).to_have_url(re.compile("/gridworlds.*game=foraging.*seed=77"))


def test_an_uploaded_game_goes_to_the_playground(visit):
    page = visit("games?view=paste")
    table = {
        "name": "x.csv",
        "mimeType": "text/csv",
        "buffer": b",Left,Right\nUp,1,-2\nDown,-3,4\n",
    }
    page.locator("input[type=file]").set_input_files(table)
    expect(page.locator("th").last).to_have_text("Down")
    press(page, "Play it")
    expect(page).to_have_url(re.compile("/playground.*game=matrix"))
    expect(page.locator(PLAYER)).to_be_visible()


def test_a_soccer_move_is_answered_in_the_browser(visit):
    page = visit("soccer?view=play&rival=hand_built")
    page.locator(PLAYER).wait_for()
    for _ in range(30):
        page.keyboard.press("ArrowUp")
    press(page, "Stand")
    expect(page.locator(PLAYER)).to_have_attribute("data-moves", "31")
    expect(page.locator(PLAYER)).to_have_attribute("data-loads", "1")


def test_placing_a_piece(visit):
    page = visit("soccer?view=positions&steps=1000")
    expect(page.get_by_text("Here one must randomise")).to_be_visible()
    click_panel(page, 1, 0.75, 0.9)
    expect(page.get_by_text("Here no dice are needed")).to_be_visible()


def test_a_cell_of_littmans_table_opens_its_match(visit):
    page = visit("soccer?view=littman&seeds=3")
    press(page, "Compute the table")
    page.wait_for_function(
        "(root) => root.player.scene.layout.values.every(Number.isFinite)",
        arg=page.locator(PLAYER).element_handle(),
    )
    click_panel(page, 0, 0.7, 0.9)
    expect(page.get_by_text("QR wins 0.0%")).to_be_visible()


@pytest.mark.parametrize("view", ["pairs", "games"])
def test_a_cell_of_mixed_groups_opens_its_play(visit, view):
    page = visit(f'mixed-groups?view={view}&group=["jal","cjal"]')
    expect(page.get_by_text("plays of 100,000 rounds")).to_be_visible()
    click_panel(page, 0, 0.3, 0.4)
    expect(page).to_have_url(re.compile("/playground.*Ordinal.*steps=100000&"))


def test_long_training_shows_episodes_at_once_and_can_be_stopped(visit):
    page = visit("soccer?steps=200000000")
    expect(part(page, "clock")).to_have_text("untrained")
    press(page, "Stop")
    expect(page.get_by_text("Stopped at")).to_be_visible()
    expect(page.locator(PLAYER)).to_be_visible()
    press(page, "Start again")
    expect(page.get_by_test_id("stProgress")).to_be_visible()


def test_jobs_queue_and_a_closed_tab_gives_up_its_place(visit):
    pages = []
    for seed in range(jobs.SLOTS + 1):
        pages.append(visit(f"soccer?steps=200000000&p2=minimax_q&seed={seed}"))
        expect(pages[-1].get_by_test_id("stProgress")).to_be_visible()
    expect(pages[-1].get_by_text("number 1 in the queue")).to_be_visible()
    pages[0].close()
    expect(pages[-1].get_by_text("Training ·")).to_be_visible(timeout=60_000)
    expect(pages[1].get_by_text("Training ·")).to_be_visible()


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
