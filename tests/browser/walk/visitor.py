"""One person at the browser: she points, types, waits, and notices what goes wrong."""

import json
import re
import time
from contextlib import suppress
from pathlib import Path

from playwright.sync_api import Error, TimeoutError

from playground.texts import section, text

PATIENCE = 120  # seconds, after which a page counts as never settling
LONG_TRAINING = 3  # seconds, after which she presses "Stop here"
# On a deep link Streamlit tries these under the page's path first, and the browser logs the 404.
STREAMLITS_PROBES = re.compile(r"/_stcore/(health|host-config)$")
# Threshold calls 0 / 0 undefined. The softmax topic and its lesson show NaN on purpose.
MEANT_CLASSES = {"undefined", "st-key-topic-softmax"}
LESSON_SENTENCES = [e["en"] for e in section("lessons").values() if "NaN" in e["en"]]


class Fault(Exception):
    """Something that the app got wrong."""


class OutOfReach(Exception):
    """The control has gone or is covered, so the step is given up. That is no fault."""


class Visitor:
    def __init__(self, browser, url, server_log):
        """`server_log()` gives what the server has written since it was last called."""
        self.context = browser.new_context(viewport={"width": 1366, "height": 768})
        self.context.set_default_timeout(1000 * PATIENCE)
        self.context.add_init_script(f"window.RUN_FAILED = {json.dumps(text('run.failed'))}")
        self.context.add_init_script(path=Path(__file__).with_name("probe.js"))
        self.page = self.context.new_page()
        self.page.on("pageerror", lambda error: self._errors.append(error.stack or error.message))
        self.page.on("console", self._hear_console)
        self.page.on("download", lambda download: self.downloads.append(download))
        self._errors, self._server_log = [], server_log
        self.downloads = []
        self.diary = []
        self.kind = ""  # of the latest step, for the report
        self.screen = None  # what `look` in probe.js last gave; None if she has acted since
        self.page.goto(url)

    def _hear_console(self, message):
        if message.type == "error" and not STREAMLITS_PROBES.search(message.location["url"]):
            self._errors.append(f"{message.text} {message.location['url']}")

    def say(self, words):
        self.diary.append(words)

    @property
    def page_name(self):
        return self.page.url.partition("?")[0].partition("#")[0].split("/")[-1] or "playground"

    @property
    def stage(self):
        """The stage as she last saw it, or {} if she has not."""
        return (self.screen and self.screen["stage"]) or {}

    def controls(self, selector=None):
        """The controls in reach. Only the latest list can be aimed at."""
        return self.page.evaluate("(selector) => walk.controls(selector ?? undefined)", selector)

    def find(self, selector, name=None):
        for control in self.controls(selector):
            if name in (None, control["name"]):
                return control
        raise OutOfReach

    def aim(self, control):
        """A function from a place in the control (0 to 1, across and up) to a window position."""
        box = self.page.evaluate("(index) => walk.aim(index)", control["index"])
        if not box:
            raise OutOfReach
        return lambda u=0.5, v=0.5: (
            box["x"] + u * box["width"],
            box["y"] + (1 - v) * box["height"],
        )

    def click(self, control):
        self.page.mouse.click(*self.aim(control)())

    def drag(self, start, end):
        self.page.mouse.move(*start)
        self.page.mouse.down()
        self.page.mouse.move(*end, steps=3)
        self.page.mouse.up()

    def upload(self, control, file):
        self.aim(control)
        box = self.page.evaluate_handle("(index) => walk.node(index)", control["index"])
        box.as_element().set_input_files(file)
        self.watch("(box) => !box.isConnected", box, seconds=5)  # an empty one takes its place

    def watch(self, condition, argument=None, *, seconds):
        """Look on until something happens, or she loses interest. Neither is a fault."""
        with suppress(TimeoutError):
            self.page.wait_for_function(condition, arg=argument, timeout=1000 * seconds)

    def choose(self, control, value):
        """Pick from a native menu, whose list the browser draws outside the page."""
        self.aim(control)
        self.page.evaluate(
            """([index, value]) => {
                const menu = walk.node(index);
                menu.focus();
                if (menu.value === value) return;
                menu.value = value;
                for (const type of ["input", "change"])
                    menu.dispatchEvent(new Event(type, { bubbles: true }));
            }""",
            [control["index"], value],
        )

    def settle(self):
        """Wait until the page is ready, and return the screen. Raises Fault for any error."""
        deadline = time.monotonic() + PATIENCE
        while True:
            screen = self._look()
            self._check(screen)
            if not screen["busy"]:
                self.screen = screen
                return screen
            if time.monotonic() > deadline:
                raise Fault(f"The page never settles: {screen['busy']}")
            with suppress(OutOfReach):
                self.click(self.find("button", text("shell.stop_here")))
                self.say("press Stop here")

    def _look(self):
        while True:
            try:
                return self.page.evaluate("(seconds) => walk.settle(seconds)", LONG_TRAINING)
            except Error as error:
                if "context was destroyed" not in error.message:  # as a link loads a new document
                    raise

    def _check(self, screen):
        if "Traceback" in (log := self._server_log()):
            lines = log.strip().splitlines()
            raise Fault(f"The server logged {lines[-1].strip()}\n" + "\n".join(lines[-40:]))
        if self._errors:
            raise Fault(f"The console shows {self._errors[0]}")
        if screen["errors"]:
            raise Fault(f"An error box shows {screen['errors'][0]}")
        for found in screen["suspect"]:
            if not _is_meant(found["text"], found["classes"]):
                raise Fault(f"The page shows {found['text']!r}")


def _is_meant(words, classes):
    from_a_lesson = any(words in sentence for sentence in LESSON_SENTENCES) and " " in words
    return bool(MEANT_CLASSES.intersection(classes)) or from_a_lesson
