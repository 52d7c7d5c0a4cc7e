"""Two visitors with the same few moves: a mouse in Firefox, and a finger on a phone in Chromium.

Playwright cannot drive the Firefox that people have, so we speak WebDriver BiDi to it.
"""

import contextlib
import json

from websockets.sync.client import connect

from benchmarks.servers import free_port, listening
from tests.browser.using import PATIENCE, until

PHONE = {
    "viewport": {"width": 390, "height": 780},
    "has_touch": True,
    "is_mobile": True,
    # By this Streamlit knows to close the menu after a choice.
    "user_agent": "Mozilla/5.0 (Linux; Android 10; K) Chrome/150.0 Mobile Safari/537.36",
}
# What is on show and holds these words, in shadow trees too.
FIND = """(selector, words) => {
  const within = (root) => [...root.querySelectorAll("*")]
    .flatMap((element) => [element, ...(element.shadowRoot ? within(element.shadowRoot) : [])]);
  return within(document).filter((element) => element.matches(selector) && element.checkVisibility()
    && `${element.ariaLabel} ${element.textContent}`.includes(words));
}"""
# Its middle, once it stands still and nothing covers it.
AIM = """async (element) => {
  const before = JSON.stringify(element.getBoundingClientRect());
  for (const _ of "abc") await new Promise(requestAnimationFrame);
  const box = element.getBoundingClientRect();
  const [x, y] = [box.x + box.width / 2, box.y + box.height / 2].map(Math.round);
  const isFree = element.contains(element.getRootNode().elementFromPoint(x, y));
  if (!isFree) element.scrollIntoView({ block: "center" });
  return isFree && JSON.stringify(box) === before ? [x, y] : null;
}"""


class Visitor:
    def read(self, function, selector, words=""):
        """A function of the first such element, or None if there is none."""
        found = f"({FIND})({json.dumps(selector)}, {json.dumps(words)})[0]"
        return self.evaluate(f"(element => element ? ({function})(element) : null)({found})")

    def wait_for(self, function, selector, words=""):
        found = []
        until(lambda: found.append(self.read(function, selector, words)) or bool(found[-1]))
        return found[-1]

    def sees(self, words, selector="p, h1, h2, div"):
        self.wait_for("() => true", selector, words)

    def press(self, words, selector="button, a"):
        self.stroke(self.wait_for(AIM, selector, words))

    def drag(self, selector, across, off_middle=0):
        x, y = self.wait_for(AIM, selector)
        self.stroke(*([round(x + off_middle + across * step / 4), y] for step in range(5)))

    @property
    def url(self):
        return self.evaluate("location.href")


class Finger(Visitor):
    """The `visit` fixture watches its pages for faults."""

    def __init__(self, visit):
        self.visit = visit

    def open(self, base, path):
        self.page = self.visit(path, base, **PHONE)
        self.tools = self.page.context.new_cdp_session(self.page)

    def evaluate(self, expression):
        return self.page.evaluate(expression)

    def stroke(self, first, *more):
        if not more:  # in one go, or a busy machine would make it a long press
            self.page.touchscreen.tap(*first)
            return
        for type, points in [
            ("Start", [first]),
            *(("Move", [point]) for point in more),
            ("End", []),
        ]:
            if type == "End":  # the finger rests, because Chromium ignores a tap just after a flick
                self.page.wait_for_timeout(150)
            touch = {"type": f"touch{type}", "touchPoints": [{"x": x, "y": y} for x, y in points]}
            self.tools.send("Input.dispatchTouchEvent", touch)

    def back(self):
        self.page.go_back()

    def reload(self):
        self.page.reload()


class Mouse(Visitor):
    def __init__(self, socket):
        self.socket, self.faults = socket, []
        self.ask("session.new", capabilities={})
        self.ask("session.subscribe", events=["log.entryAdded"])
        self.tab = {"context": self.ask("browsingContext.getTree")["contexts"][0]["context"]}
        self.ask("browsingContext.setViewport", viewport={"width": 1280, "height": 720}, **self.tab)

    def ask(self, method, **params):
        self.socket.send(json.dumps({"id": 0, "method": method, "params": params}))
        while (reply := json.loads(self.socket.recv(PATIENCE / 1000)))["type"] == "event":
            if reply["params"]["type"] == "javascript" and reply["params"]["level"] == "error":
                self.faults.append(reply["params"]["text"])
        assert reply["type"] == "success", reply
        return reply["result"]

    def open(self, base, path):
        self.ask("browsingContext.navigate", url=f"{base}/{path}", wait="complete", **self.tab)

    def evaluate(self, expression):
        as_json = f"(async () => JSON.stringify(await ({expression}) ?? null))()"
        ran = self.ask("script.evaluate", expression=as_json, awaitPromise=True, target=self.tab)
        assert ran["type"] == "success", ran
        return json.loads(ran["result"]["value"])

    def act(self, device, *actions):
        source = {"type": device, "id": device, "actions": actions}
        self.ask("input.performActions", actions=[source], **self.tab)

    def stroke(self, *points):
        first, *more = [{"type": "pointerMove", "x": x, "y": y} for x, y in points]
        down, up = ({"type": type, "button": 0} for type in ("pointerDown", "pointerUp"))
        self.act("pointer", first, down, *more, up)

    def key(self, key):
        self.act("key", {"type": "keyDown", "value": key}, {"type": "keyUp", "value": key})

    def back(self):
        self.ask("browsingContext.traverseHistory", delta=-1, **self.tab)

    def reload(self):
        self.ask("browsingContext.reload", wait="complete", **self.tab)


@contextlib.contextmanager
def firefox(program, profile):
    # Firefox calls its makers as it starts. With no names to look up, it reaches only localhost.
    (profile / "user.js").write_text(
        'user_pref("network.dns.disabled", true);\nuser_pref("network.proxy.type", 0);\n'
    )
    port = free_port()
    command = [program, "--headless", "--no-remote", "--profile", str(profile)]
    with (
        listening([*command, f"--remote-debugging-port={port}"], port),
        connect(
            f"ws://127.0.0.1:{port}/session",
            proxy=None,
            open_timeout=PATIENCE / 1000,
            ping_interval=None,
        ) as socket,
    ):
        yield Mouse(socket)
