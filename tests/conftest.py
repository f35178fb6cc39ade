import os
import shutil
import signal
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest
import torch._dynamo  # noqa: F401  Triton crashes if it loads after the engine, and the tests use both.
from hypothesis import Phase, settings
from selenium import webdriver

settings.register_profile(
    "seeded", derandomize=True, deadline=None, max_examples=60, database=None, phases=[Phase.explicit, Phase.generate]
)
settings.load_profile("seeded")

# A shell starts background jobs with Ctrl-C ignored, and the commands that the tests interrupt would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)

ROOT = Path(__file__).parents[1]
ENVIRONMENT = {**os.environ, "PYTHONPATH": str(ROOT)}
RENDERED_TEAM = f"our_agent:{ROOT}/agents/teams/release_0_1.camera.npz"  # so that new weights change no fixture
AGENT = """
import os, sys, time
{top}
class Team:
    agent_type = {kind!r}
    def new_match(self, team, num_players):
        self.step = 0
        return {karts!r}
    def act(self, *arguments):
        self.step += 1
{act}
"""


def command(module, *arguments):
    return [sys.executable, "-m", module, *map(str, arguments)]


def run(module, *arguments, cwd, status=0):
    done = subprocess.run(
        command(module, *arguments), cwd=cwd, env=ENVIRONMENT, capture_output=True, text=True, timeout=300
    )
    assert done.returncode == status, done.stdout + done.stderr
    if status:
        assert "tournament/" not in done.stderr or "submission fails" in done.stderr, "our own traceback was shown"
    return done


def write_agent(folder, act="return []", karts=None, top="", kind="state"):
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "__init__.py").write_text(
        AGENT.format(top=top, kind=kind, karts=karts, act=textwrap.indent(act, " " * 8))
    )
    return folder


def processes_in(folder):
    """Live processes whose working directory is under `folder`."""
    found = []
    for entry in Path("/proc").glob("[0-9]*"):
        try:
            if (entry / "cwd").readlink().is_relative_to(folder):
                found.append(entry.name)
        except OSError:
            continue
    return found


@pytest.fixture
def cli(tmp_path):
    return lambda *arguments, **options: run(*arguments, cwd=tmp_path, **options)


@pytest.fixture(scope="session")
def frames(tmp_path_factory):
    """A collector's folder with three episodes, on a seed that the shipped detector never saw."""
    folder = tmp_path_factory.mktemp("frames")
    for kind in ("zamboni", "spotter_gather", "spotter_trainer"):
        run("tournament.collect", kind, "-n", 120, "-o", folder, "--graphics", "fast", "--seed", 77, cwd=folder)
    return folder


@pytest.fixture(scope="session")
def rendered(tmp_path_factory):
    """A folder with the recording, video and result of a short rendered match."""
    folder = tmp_path_factory.mktemp("rendered")
    files = ("-s", "match.pkl", "--record_images", "-r", "match.mp4", "--json", "match.json")
    run("tournament.runner", RENDERED_TEAM, "idle_agent", "-f", 110, "--graphics", "fast", *files, cwd=folder)
    return folder


def open_browser(*flags):
    if not shutil.which("chromedriver"):
        pytest.skip("needs Debian's chromium and chromium-driver")
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium")
    offline = ("disable-background-networking", "disable-component-update", "disable-sync", "disable-quic")
    for flag in ("headless", "disable-gpu", "no-first-run", *offline, *flags):
        options.add_argument(f"--{flag}")
    if os.geteuid() == 0:
        options.add_argument("--no-sandbox")
    return webdriver.Chrome(options, webdriver.ChromeService(shutil.which("chromedriver")))


@pytest.fixture
def browser():
    with open_browser() as driver:
        yield driver
