"""Sixty students on loopback. Each is a connection that speaks as a browser does."""

import asyncio
import contextlib
import json
import math
import random
import statistics
import time
from typing import Any

import numpy as np
import psutil
import websockets
from streamlit.components.v2.bidi_component.main import _make_trigger_id
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.proto.WidgetStates_pb2 import WidgetState

from benchmarks.servers import Server, serving
from benchmarks.timing import row, table
from marl_exhibits import load

SECONDS, PAUSE = 90, 10
LIGHT = [("", "Policy step"), ("playground", "Policy step"), ("gradient", "ℓmax")]
HEAVY = [("soccer", "steps=20000000")] * 3 + [("mixed-groups", "sweeps=5")] * 2
LIGHT_COUNT, DRAGGING_COUNT = 55, 20  # a third of the sixty drag
DRAG_SECONDS = 3
ONE_LINK, ONE_LINK_COUNT = "/soccer?steps=20000000", 60


class Student:
    def __init__(self, socket: Any, page: str, query: str) -> None:
        self.socket, self.page, self.query = socket, page, query
        self.sliders: dict[str, Any] = {}
        self.page_hash = self.fragment = self.announced = ""
        self.errors, self.queued, self.words = 0, False, ""
        self.drag_id = self.drag_fragment = ""
        self.is_followed = False
        self.pictures: list[int] = []  # in each of its drags

    async def rerun(self, fragment: str = "", widget: WidgetState | None = None) -> None:
        await self._ask(fragment, widget)
        await self._answer()

    async def _ask(self, fragment: str, widget: WidgetState | None) -> None:
        message = BackMsg()
        state = message.rerun_script
        state.page_name, state.query_string, state.fragment_id = self.page, self.query, fragment
        state.page_script_hash = self.page_hash
        if widget:
            state.widget_states.widgets.append(widget)
        await self.socket.send(message.SerializeToString())

    async def _answer(self, is_whole: bool = False) -> None:
        """Until a run has ended: with `is_whole`, one of the whole page."""
        ends = [ForwardMsg.FINISHED_SUCCESSFULLY]
        if not is_whole:
            ends.append(ForwardMsg.FINISHED_FRAGMENT_RUN_SUCCESSFULLY)
        while True:
            answer = ForwardMsg.FromString(await self.socket.recv())
            self._read(answer)
            if answer.HasField("script_finished") and answer.script_finished in ends:
                return

    async def move(self, label: str, drags: bool) -> float:
        """To another stop. Seconds from letting go until the server has sent the whole answer."""
        slider = next(slider for name, slider in self.sliders.items() if label in name)
        [first] = map(int, slider.default)
        last = random.choice([stop for stop in range(len(slider.options)) if stop != first])
        if drags:
            await self._drag(slider.label, first, last)
        began, moved = time.perf_counter(), WidgetState(id=slider.id)
        moved.string_array_value.data.append(slider.options[last])
        await self._ask("", moved)
        await self._answer(is_whole=True)
        await self.poll(time.monotonic() + 60)
        return time.perf_counter() - began

    async def _drag(self, label: str, first: int, last: int) -> None:
        """At an even pace, with one question out at a time. It lets go on time, answered or not."""
        began, asked = time.monotonic(), first
        self.pictures.append(0)
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(DRAG_SECONDS):
                while True:
                    share = (time.monotonic() - began) / DRAG_SECONDS
                    if (stop := round(first + min(share, 1) * (last - first))) == asked:
                        await asyncio.sleep(0.016)
                        continue
                    asked = stop
                    event = {"event": "message", "value": {"held": {"slider": label, "stop": stop}}}
                    id = _make_trigger_id(self.drag_id, "events")
                    held = WidgetState(id=id, json_trigger_value=json.dumps([event]))
                    await self.rerun(self.drag_fragment, held)
                    self.pictures[-1] += self.is_followed

    def _read(self, answer: Any) -> None:
        element = answer.delta.new_element
        kind = element.WhichOneof("type")
        if kind == "slider":
            self.sliders[element.slider.label] = element.slider
        if element.bidi_component.component_name == "marl_drag":
            self.drag_id, self.drag_fragment = element.bidi_component.id, answer.delta.fragment_id
            data = json.loads(json.loads(element.bidi_component.json)["json"])
            self.is_followed = bool(data["held"] and data["isShown"])
        if kind in ("exception", "alert"):
            self.errors += 1
            print(f"/{self.page}: {element.alert.body or element.exception.message}")
        self.words += element.markdown.body
        self.queued |= "queue" in element.progress.text
        if answer.HasField("navigation"):
            self.page_hash = answer.navigation.page_script_hash
        if answer.HasField("auto_rerun"):
            self.announced = answer.auto_rerun.fragment_id
        if answer.HasField("script_finished"):
            if answer.script_finished == ForwardMsg.FINISHED_SUCCESSFULLY:
                self.fragment = self.announced  # the progress bar to poll, if the page has one
            self.announced = ""

    async def poll(self, until: float) -> None:
        while self.fragment and time.monotonic() < until:
            await asyncio.sleep(0.4)
            await self.rerun(fragment=self.fragment)


def _processes(server: Server) -> list[psutil.Process]:
    """The server, and its worker for long tasks."""
    return [process := psutil.Process(server.process.pid), *process.children()]


def _cpu_seconds(server: Server) -> float:
    return sum(sum(process.cpu_times()[:2]) for process in _processes(server))


def _connect(server: Server) -> Any:
    address = server.url.replace("http", "ws") + "/_stcore/stream"
    return websockets.connect(address, subprotocols=["streamlit"], max_size=None)


async def _attend(
    server: Server,
    page: str,
    query: str,
    label: str,
    pause: float,
    until: float,
    drags: bool = False,
) -> tuple[Student, list[float]]:
    """Each has a seed of its own, so that nobody's run is in the cache."""
    await asyncio.sleep(random.uniform(0, pause) if label else 0)
    async with _connect(server) as socket:
        student, waits = Student(socket, page, f"{query}&seed={random.randrange(10**9)}"), []
        await student.rerun()
        await student.poll(until)
        while label and time.monotonic() < until:
            await asyncio.sleep(pause * random.uniform(0.5, 1.5))
            waits.append(await student.move(label, drags))
        return student, waits


async def _lesson(server: Server) -> None:
    alone = []
    for page, label in LIGHT:
        alone += (await _attend(server, page, "", label, 0.1, time.monotonic() + 6))[1]
    lone = [
        await _attend(server, page, "", label, 0.1, time.monotonic() + 12, drags=True)
        for page, label in LIGHT
    ]
    processes, until, peak = _processes(server), time.monotonic() + SECONDS, 0
    light = [
        _attend(server, LIGHT[n % 3][0], "", LIGHT[n % 3][1], PAUSE, until, n < DRAGGING_COUNT)
        for n in range(LIGHT_COUNT)
    ]
    everyone = asyncio.gather(*light, *(_attend(server, *link, "", 0, until) for link in HEAVY))
    while not everyone.done():
        peak = max(peak, sum(process.memory_info().rss for process in processes))
        await asyncio.sleep(0.5)
    students, waits = zip(*everyone.result(), strict=True)
    together = np.concatenate(waits)
    await asyncio.sleep(5)
    used = _cpu_seconds(server)
    await asyncio.sleep(2)
    idle = (_cpu_seconds(server) - used) / 2
    table(["Answer to a slider, seconds", "Median", "95th percentile"])
    for name, times in [("A lone user", alone), (f"The class ({len(together)} moves)", together)]:
        row(name, f"{statistics.median(times):.2f}", f"{np.percentile(times, 95):.2f}")
    pictures = [
        statistics.mean(count for student in group for count in student.pictures)
        for group in ([student for student, _ in lone], students)
    ]
    print(f"\nPictures in a drag, on average: {pictures[0]:.1f} alone, {pictures[1]:.1f} in class.")
    print(
        "The class's 95th percentile is "
        f"{np.percentile(together, 95) / np.percentile(alone, 95):.1f} times a lone user's. "
        f"Peak memory {peak / 1e6:.0f} MB; {sum(student.errors for student in students)} errors; "
        f"{sum(student.queued for student in students)} saw a place in the queue. "
        f"After the tabs closed the server used {idle:.0%} of a core."
    )


async def _open_together(server: Server, count: int, seed: int) -> tuple[float, float]:
    """Seconds until all have the result, and the server's CPU seconds for that."""
    exhibit = load(f"{ONE_LINK}&seed={seed}")
    page, _, query = exhibit.to_link().removeprefix("/").partition("?")
    finished = f"After {exhibit.required_experiment.steps:,} steps"

    async def open_link() -> None:
        async with _connect(server) as socket:
            student = Student(socket, page, query)
            await student.rerun()
            await student.poll(math.inf)
            if student.errors or finished not in student.words:
                raise RuntimeError("a student did not get the result")

    began, used = time.perf_counter(), _cpu_seconds(server)
    await asyncio.gather(*(open_link() for _ in range(count)))
    return time.perf_counter() - began, _cpu_seconds(server) - used


async def _one_link(server: Server) -> None:
    for seed in (0, 1):  # so that neither pays for loading the library, in either process
        await _open_together(server, 1, seed)
    alone = await _open_together(server, 1, seed=2)
    together = await _open_together(server, ONE_LINK_COUNT, seed=3)
    table([f"Opening `{ONE_LINK}`", "Seconds until all have the result", "Server CPU seconds"])
    row("One student", *(f"{wait:.1f}" for wait in alone))
    row(f"{ONE_LINK_COUNT} at once", *(f"{wait:.1f}" for wait in together))
    row("Ratio", *(f"{many / one:.1f}" for many, one in zip(together, alone, strict=True)))


def load_test() -> None:
    with serving() as server:
        asyncio.run(_lesson(server))
    print()
    with serving() as server:
        asyncio.run(_one_link(server))
