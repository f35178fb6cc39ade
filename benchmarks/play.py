"""Time `tournament.play` in Chromium: its pace, and the delay from a key to its picture. Use an idle machine."""

from __future__ import annotations

import os
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import imageio_ffmpeg
import numpy as np
from selenium import webdriver
from selenium.webdriver.support.wait import WebDriverWait

from benchmarks.timing import Row
from data.rink import STEP_SECONDS
from data.support import commands
from data.support.errors import UserError
from vision.gestures import Gesture
from vision.gestures.drawn import draw_hand

_PATIENCE = 180  # s
_ENDLESS = ("--no_browser", "--port", "0", "-f", "99999", "-m", "999")

# It presses or releases a steering key at random moments, about twice a second. A delay ends at the browser's next
# paint after it has drawn a picture that the engine made with those controls.
_DRIVE = """
const [seconds, done] = arguments, waiting = [], delays = [], shown = [];
const key = (type, code) => dispatchEvent(new KeyboardEvent(type, { code }));
addEventListener("picture-shown", ({ detail }) => requestAnimationFrame(() => {
  shown.push([detail.step, performance.now()]);
  while (waiting[0]?.number <= detail.number) delays.push(performance.now() - waiting.shift().time);
}));
(async () => {
  key("keydown", "ArrowUp");
  for (let count = 0, end = performance.now() + 1000 * seconds; performance.now() < end; count++) {
    await sleep(200 + 600 * Math.random());
    const time = performance.now();
    key(count % 2 ? "keyup" : "keydown", count % 4 < 2 ? "ArrowLeft" : "ArrowRight");
    waiting.push({ time, number: drives });
  }
  await sleep(1000);
  done([delays, shown]);
})();
"""


def _browser(folder: Path) -> webdriver.Chrome:
    """Its webcam shows a hand, so that the reader has work to do."""
    if not (shutil.which("chromium") and shutil.which("chromedriver")):
        raise UserError("This needs Debian's chromium and chromium-driver.")
    webcam = str(folder / "hand.y4m")
    video = imageio_ffmpeg.write_frames(webcam, (640, 480), fps=15, codec="wrapped_avframe", quality=None)
    video.send(None)
    video.send(draw_hand(Gesture.ONE))
    video.close()
    options = webdriver.ChromeOptions()
    options.binary_location = str(shutil.which("chromium"))
    flags = ["headless", "disable-gpu", "disable-background-networking", "disable-component-update"]
    flags += ["window-size=1366,768", "use-fake-ui-for-media-stream", "use-fake-device-for-media-stream"]
    for flag in [*flags, f"use-file-for-fake-video-capture={webcam}", *["no-sandbox"] * (os.geteuid() == 0)]:
        options.add_argument(f"--{flag}")
    return webdriver.Chrome(options, webdriver.ChromeService(shutil.which("chromedriver")))


def _measure(browser: webdriver.Chrome, seconds: float, with_webcam: bool) -> list[Row]:
    def wait_for(condition: str) -> None:
        WebDriverWait(browser, _PATIENCE).until(lambda _: browser.execute_script(f"return {condition}"))

    wait_for("['ready', 'paused'].includes(view.status.phase)")
    if with_webcam:
        browser.find_element("id", "camera-on").click()
        wait_for("part('reading').textContent.includes('%')")
    browser.find_element("id", "go").click()
    wait_for("view.history.at(-1).step > 10 && isPlaying()")
    browser.set_script_timeout(seconds + _PATIENCE)
    delays, shown = browser.execute_async_script(_DRIVE, seconds)
    browser.find_element("id", "pause").click()
    (first_step, began), (last_step, ended) = shown[0], shown[-1]
    name = "with the webcam" if with_webcam else "no webcam"
    step_time = (ended - began) / (last_step - first_step)
    rows = [Row(f"A step, {name} ({last_step - first_step} steps)", "ms", step_time, "real time", 1000 * STEP_SECONDS)]
    for what, share in (("median", 50), ("95th percentile", 95), ("slowest", 100)):
        rows.append(Row(f"Key to picture, {name}: {what} of {len(delays)}", "ms", np.percentile(delays, share)))
    return rows


def main() -> None:
    parser = commands.parser("benchmarks.play", __doc__)
    parser.add_argument("opponent", nargs="?", default="our_agent")
    parser.add_argument("--seconds", type=commands.number(float, 1), default=60.0, help="of play for each measurement")
    options = parser.parse_args()
    game = [sys.executable, "-m", "tournament.play", options.opponent, *_ENDLESS]
    with TemporaryDirectory() as folder, subprocess.Popen(game, stdout=subprocess.PIPE, text=True) as process:
        try:
            words = process.stdout.readline().split() if process.stdout else []
            if not words:
                raise UserError("The game did not start.")
            with _browser(Path(folder)) as browser:
                browser.get(next(word for word in words if word.startswith("http")))
                for with_webcam in (False, True):
                    print(*_measure(browser, options.seconds, with_webcam), sep="\n", flush=True)
        finally:
            process.terminate()


if __name__ == "__main__":
    commands.run(main)
