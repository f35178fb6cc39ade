"""What the tests of the viewer and of the play page share."""

import re
import signal
import subprocess
from contextlib import contextmanager
from types import SimpleNamespace

from conftest import ENVIRONMENT, command, processes_in
from selenium import webdriver
from selenium.webdriver.support.wait import WebDriverWait

PATIENCE = 120  # s; only a failing test waits this long


@contextmanager
def running_game(folder, *options):
    """`python -m tournament.play`, which must then stop cleanly on Ctrl-C."""
    line = command("tournament.play", "--no_browser", "--port", 0, *options)
    environment = ENVIRONMENT | {"XDG_DATA_HOME": str(folder / "home")}  # where no reader has been kept
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    with subprocess.Popen(line, cwd=folder, env=environment, **pipes) as process:
        try:
            output = ""
            for printed in process.stdout:
                output += printed
                if "http://" in printed:
                    break
            assert "http://" in output, output
            yield SimpleNamespace(
                address=re.search(r"http://\S+", output)[0], pid=process.pid, output=output, folder=folder
            )
            process.send_signal(signal.SIGINT)
            rest = process.communicate(timeout=PATIENCE)[0]
            assert process.returncode == 0 and "tournament/" not in rest, rest
            assert not processes_in(folder)
        finally:
            process.kill()


def resize(browser, width, height):
    metrics = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False}
    browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", metrics)
    browser.execute_async_script("requestAnimationFrame(() => requestAnimationFrame(() => setTimeout(arguments[0])))")


def wait_for(browser, condition, poll=0.1):
    """`condition` is a function of nothing, or an expression for the page."""
    check = condition if callable(condition) else lambda: browser.execute_script(f"return {condition}")
    return WebDriverWait(browser, PATIENCE, poll).until(lambda _: check(), f"waited for {condition}")


def text(browser, name):
    return browser.execute_script("return document.getElementById(arguments[0]).textContent", name)


def click(browser, selector):
    browser.find_element("css selector", selector).click()


def press(browser, *keys):
    webdriver.ActionChains(browser).send_keys(*keys).perform()


def assert_all_in_view(browser, selectors):
    """Each of them is on the screen whole, without scrolling, and none covers another."""
    boxes = []
    width, height = browser.execute_script("return [innerWidth, innerHeight]")
    for selector in selectors:
        script = "return [...document.querySelectorAll(arguments[0])].map(found => found.getBoundingClientRect())"
        found = browser.execute_script(script, selector)
        assert found, selector
        for box in found:
            assert box["width"] > 8 and box["height"] > 8, selector
            assert box["left"] > -1 and box["top"] > -1 and box["right"] < width + 1 and box["bottom"] < height + 1, (
                selector
            )
        boxes += found
    assert_apart(boxes)


def assert_apart(boxes):
    for index, one in enumerate(boxes):
        for other in boxes[:index]:
            overlaps = [
                min(one[start] + one[size], other[start] + other[size]) - max(one[start], other[start])
                for start, size in (("x", "width"), ("y", "height"))
            ]
            assert min(overlaps) < 1, (one, other)
