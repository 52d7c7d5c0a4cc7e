"""The app in Chromium, against an empty Streamlit page."""

import statistics
import time

from playwright.sync_api import Browser, Page

from benchmarks.learning import random_game
from benchmarks.servers import EMPTY, LAB, chromium, serving
from benchmarks.timing import row, table
from marl_core import games, learners
from marl_core.studies.properties import tested_learners
from marl_exhibits import presets
from marl_exhibits.kinds import Paths

# From a key press on a slider until the frame after the picture has changed and is whole.
TIME_A_MOVE = """() => {
  const hosts = [...document.querySelectorAll("*")].filter((e) => e.shadowRoot);
  const player = hosts.map((e) => e.shadowRoot.querySelector(".marl-player")).find(Boolean);
  const now = () => player?.dataset.loads ?? document.querySelector(".gtitle")?.textContent;
  const before = now();
  window.taken = new Promise((done, fail) => addEventListener("keydown", () => {
    setTimeout(() => fail(new Error("no new picture")), 60000);
    const began = performance.now();
    const look = () =>
      (now() ?? before) === before || document.querySelector("[data-testid=stProgress]")
        ? requestAnimationFrame(look)
        : done((performance.now() - began) / 1000);
    look();
  }, { once: true, capture: true }));
}"""
COUNT_FRAMES = """(root) => new Promise((done) => {
  const front = root.querySelectorAll("canvas")[2];
  let [frames, blank] = [0, 0];
  const began = performance.now();
  const look = () => {
    frames += 1;
    blank += !(root.isConnected && front.width && root.player.picture.grown < Infinity);
    if (performance.now() - began < 4000) requestAnimationFrame(look);
    else done([frames / 4, blank]);
  };
  look();
})"""
# Counts the pictures that come under a held thumb, and that show a new run, whole.
COUNT_PICTURES = """(root) => {
  window.pictures = new Set();
  new MutationObserver(() => {
    const { scene, frame, last } = root.player;
    const paths = JSON.stringify(root.player.picture.panels[1].spec.trails[0].points.row(last));
    if (scene.held && frame === last && scene.steps[last] === 1e6) pictures.add(paths);
  }).observe(root, { attributeFilter: ["data-loads"] });
}"""
# The same for a study: a map with all its 400 runs, or a curve with all its seeds.
COUNT_STUDIES = """(root) => {
  window.pictures = new Set();
  new MutationObserver(() => {
    const { scene, frame, last, picture } = root.player;
    const { groups, title } = picture.panels[0].spec;
    const runs = groups?.reduce((sum, group) => sum + group.paths.rows, 0);
    const isWhole = groups ? runs === 400 : title.includes("median of 3 seeds");
    if (scene.held && frame === last && isWhole) pictures.add(root.dataset.loads);
  }).observe(root, { attributeFilter: ["data-loads"] });
}"""
HARE = "/playground?game=stag_hunt&slider=all.payoff.1"
DRAG_SECONDS = 3
PICTURE = ".marl-player[data-loads], .gtitle"  # ours, or the empty page's chart


def _open(browser: Browser, url: str, wanted: str = PICTURE) -> Page:
    page = browser.new_page(viewport={"width": 1280, "height": 720})
    page.goto(url)
    page.wait_for_selector(wanted, timeout=120_000)
    return page


def _slider_to_picture(browser: Browser, url: str, label: str) -> float:
    """Only moves to a new value count, so that no cache answers them."""
    page = _open(browser, url)
    page.wait_for_timeout(500)
    page.keyboard.press("End")
    # Steps go up twice and down twice from the default length; other sliders only go up.
    up, down = "ArrowRight", "ArrowLeft"
    times, keys = [], [up, up, down, down, down, down] if label == "Steps" else [up] * 5
    for key in keys:
        page.get_by_test_id("stSlider").filter(has_text=label).get_by_role("slider").focus()
        page.wait_for_timeout(400)
        page.evaluate(TIME_A_MOVE)
        page.keyboard.press(key)
        times.append(page.evaluate("window.taken"))
    page.close()
    return statistics.median(times[:2] + times[4:])


def sliders() -> None:
    cases = [
        ("`/`, δ: two runs of 1 M steps", "/", "Policy step"),
        ("`/`, ratio: one run", "/", "WoLF ratio"),
    ]
    cases += [("`/gradient`", "/gradient", "ℓmax")]
    for id in tested_learners():
        kind = learners.REGISTRY[id]
        game = (
            games.matching_pennies()
            if kind.objection(games.shapley())
            else games.rock_paper_scissors()
        )
        experiment = presets.playground(game)
        seated = [kind(start=learner.start) for learner in experiment.learners]
        experiment = experiment.but(learners=seated, steps=presets.usual_steps(game, seated))
        cases.append(
            (f"`/playground`, {kind.title}", Paths(experiment=experiment).to_link(), "Steps")
        )
    large = presets.playground(random_game(8, 8))
    cases.append(("`/playground`, WoLF-PHC, 8x8", Paths(experiment=large).to_link(), "Policy step"))
    cases.append(("`/playground`, WoLF-PHC, only 10 steps", "/playground?steps=10", "Policy step"))
    with chromium() as browser, serving() as lab:
        floors = {}
        for name, collects in [("Streamlit's default settings", True), ("our settings", False)]:
            with serving(EMPTY, f"--runner.postScriptGC={collects}") as empty:
                floors[name] = _slider_to_picture(browser, empty.url, "Height")
        against = [
            f"Times an empty page with {name} ({times:.2f} s)" for name, times in floors.items()
        ]
        table(["Slider to picture", "Seconds", *against])
        for name, path, label in cases:
            taken = _slider_to_picture(browser, lab.url + path, label)
            row(name, f"{taken:.2f}", *(f"{taken / floor:.1f}" for floor in floors.values()))


def _key_to_round(browser: Browser, url: str, attribute: str) -> float:
    page, times = _open(browser, url), []
    for key in "121122212211":
        page.wait_for_timeout(400)
        page.evaluate(TIME_A_MOVE.replace("dataset.loads", f"dataset.{attribute}"))
        page.keyboard.press(key)
        times.append(page.evaluate("window.taken"))
    page.close()
    return statistics.median(times)


def rounds() -> None:
    """The picture holds the answer to each move. The server then sends the next answers."""
    with chromium() as browser, serving() as lab:
        with serving(EMPTY, "--runner.postScriptGC=False") as empty:
            floor = _slider_to_picture(browser, empty.url, "Height")
        table(["From a key", "Seconds", f"Times an empty page ({floor:.3f} s)"])
        for name, attribute in ("The round is shown", "moves"), ("The server has it", "loads"):
            for played in (0, 200):
                url = f"{lab.url}/play?seed={len(name)}&moves={'01' * (played // 2)}"
                taken = _key_to_round(browser, url, attribute)
                row(f"{name}, after {played} rounds", f"{taken:.3f}", f"{taken / floor:.1f}")


def _pictures_in_a_drag(
    browser: Browser, url: str, label: str, count: str = COUNT_PICTURES
) -> tuple[int, int]:
    """From one end of the slider to the other, at an even pace. Also the number of its stops."""
    page = _open(browser, url)
    page.wait_for_timeout(500)
    slider = page.get_by_test_id("stSlider").filter(has_text=label)
    slider.scroll_into_view_if_needed()
    track = slider.get_by_role("group").bounding_box()
    assert track
    page.locator(PICTURE).evaluate(count)
    height = track["y"] + track["height"] / 2
    page.mouse.move(track["x"] + 8, height)
    page.mouse.down()
    began = time.perf_counter()
    while (share := (time.perf_counter() - began) / DRAG_SECONDS) < 1:
        page.mouse.move(track["x"] + 8 + share * (track["width"] - 16), height)
        page.wait_for_timeout(10)
    pictures = page.evaluate("pictures.size")
    stops = int(slider.get_by_role("slider").get_attribute("max") or 0) + 1
    page.mouse.up()
    page.close()
    return pictures, stops


def drags() -> None:
    """Each drag has a seed of its own, so that no cache holds its runs."""
    cases = {"Policy step": "δ: two runs of 1 M steps", "WoLF ratio": "ratio: one run"}
    with chromium() as browser, serving() as lab:
        table([f"A drag of {DRAG_SECONDS} s on `/`", "Stops", "Pictures: median", "Fewest"])
        for number, (label, name) in enumerate(cases.items()):
            urls = [f"{lab.url}/?seed={10 * number + drag}" for drag in range(1, 6)]
            drawn = [_pictures_in_a_drag(browser, url, label) for url in urls]
            pictures, stops = zip(*drawn, strict=True)
            row(name, stops[0], statistics.median(pictures), min(pictures))


def studies() -> None:
    """Many starts and What if in the stag hunt. Each visit has a seed that no cache holds."""
    cases = {
        "Many starts, 400 runs of 20,000 steps": "view=starts&longest=20000",
        "Many starts, 400 runs of 50,000 steps (the default)": "view=starts",
        "What if, 27 runs of 500,000 steps": "view=sweep&outcome=welfare",
    }
    with chromium() as browser, serving() as lab:
        with serving(EMPTY, "--runner.postScriptGC=False") as empty:
            floor = _slider_to_picture(browser, empty.url, "Height")
        against = f"Times an empty page with our settings ({floor:.3f} s)"
        drag = f"Whole pictures in a drag of {DRAG_SECONDS} s: median"
        table(["Study", "One move, seconds", against, drag, "Fewest"])
        for name, query in cases.items():
            first, *urls = (f"{lab.url}{HARE}&{query}&seed={10 * visit}" for visit in range(4))
            taken = _slider_to_picture(browser, first, "Hare")
            drawn = [_pictures_in_a_drag(browser, url, "Hare", COUNT_STUDIES)[0] for url in urls]
            row(name, f"{taken:.2f}", f"{taken / floor:.1f}", statistics.median(drawn), min(drawn))


def pages() -> None:
    moving = [
        "",
        "playground?game=rock_paper_scissors",
        "playground?game=three_player_matching_pennies&seeds=5",
    ]
    moving += [
        "playground?view=insides&p1=jal&p2=q_learning",
        "gradient",
        "soccer",
        "gridworlds?game=multi_pacman",
    ]
    still = {"games": PICTURE, "mixed-groups": PICTURE, "algorithms": "table"}
    with chromium() as browser, serving(EMPTY) as empty, serving() as lab:

        def arrive(url: str, wanted: str = PICTURE) -> tuple[Page, float]:
            began = time.perf_counter()
            return _open(browser, url, wanted), time.perf_counter() - began

        for url in (empty.url, lab.url):
            arrive(url)[0].close()
        page, floor = arrive(empty.url)
        page.close()
        table(
            [
                "Page",
                f"First picture, times an empty page ({floor:.2f} s)",
                "Frames/s",
                "Blank frames",
            ]
        )
        for path, wanted in (dict.fromkeys(moving, PICTURE) | still).items():
            page, taken = arrive(f"{lab.url}/{path}", wanted)
            frames = page.locator(PICTURE).evaluate(COUNT_FRAMES) if path in moving else ("", "")
            row(f"`/{path}`", f"{taken / floor:.1f}", frames[0] and round(frames[0]), frames[1])
            page.close()


def launch() -> None:
    def until_picture(browser: Browser, command: tuple[str, ...]) -> float:
        began = time.perf_counter()
        with serving(command) as server:
            page = _open(browser, server.url)
            taken = time.perf_counter() - began
            page.close()
        return taken

    with chromium() as browser:
        pairs = [[until_picture(browser, command) for command in (EMPTY, LAB)] for _ in range(5)]
    floor, lab = map(statistics.median, zip(*pairs, strict=True))
    print(
        f"Launch to first picture: {lab:.1f} s, {lab / floor:.2f} times an empty app's "
        f"{floor:.1f} s."
    )
