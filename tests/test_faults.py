import json
import os
import re
import resource
import signal
import subprocess
import time
from collections import Counter
from contextlib import contextmanager, suppress

import pytest
from conftest import ENVIRONMENT, command
from hypothesis import example, given
from hypothesis import strategies as st

from data import shards
from data.frames.datasets import Frames, index_episodes
from data.recordings import labelled_frames, read_recording
from data.storage import pickles
from data.support.errors import UserError
from tournament.entrants.archives import unpack
from tournament.replay.drawing import draw_scene
from tournament.replay.scenes import scene_of
from vision.detector import SHIPPED, Detector
from vision.evaluation.metrics import Evaluation


def limited(tmp_path, limit, value, *arguments):
    return subprocess.run(
        command(*arguments),
        cwd=tmp_path,
        env=ENVIRONMENT,
        capture_output=True,
        text=True,
        timeout=200,
        preexec_fn=lambda: resource.setrlimit(limit, (value, value)),
    )


def on_a_full_disk(tmp_path, room, *arguments):
    done = limited(tmp_path, resource.RLIMIT_FSIZE, room, *arguments)
    assert done.returncode == 1
    assert "Traceback" not in done.stderr
    assert re.search(r"^error: .*(too large|disk)", done.stderr, re.MULTILINE), done.stderr


def test_a_full_disk_keeps_the_recorded_steps(tmp_path):
    on_a_full_disk(tmp_path, 200_000, "tournament.runner", "AI", "AI", "-s", "match.pkl")
    assert len(list(read_recording(tmp_path / "match.pkl"))) > 20


def test_a_full_disk_is_not_taken_for_a_finished_video(tmp_path):
    on_a_full_disk(tmp_path, 3000, "tournament.runner", "AI", "AI", "-f", 100, "-r", "match.mp4")


def test_a_full_disk_keeps_a_leagues_results(cli, tmp_path):
    league = ("tournament.league", "AI", "idle_agent", "--games", 12, "-f", 5, "-j", 1)
    on_a_full_disk(tmp_path, 25_000, *league)
    assert re.search(r"[1-9]\d* of 12 matches are already", cli(*league).stderr)


@pytest.mark.parametrize("room", [50_000, 1_500_000])
def test_training_names_a_full_disk(tmp_path, frames, room):
    on_a_full_disk(tmp_path, room, "vision.train", next(frames.glob("zamboni*")), "-o", "run", "--epochs", 1)
    assert not list(tmp_path.glob("run/.*.partial"))


def kill_when(tmp_path, pattern, *arguments):
    with subprocess.Popen(command(*arguments), cwd=tmp_path, env=ENVIRONMENT, stdout=subprocess.DEVNULL) as process:
        while not list(tmp_path.glob(pattern)):
            assert process.poll() is None
            time.sleep(0.02)
        process.send_signal(signal.SIGSTOP)
        rival = subprocess.run(command(*arguments), cwd=tmp_path, env=ENVIRONMENT, capture_output=True, text=True)
        process.kill()
    assert "Another command is working" in rival.stderr


def test_collection_survives_a_rival_and_a_kill(cli, tmp_path):
    collect = ("tournament.collect", "zamboni", "-n", 240, "-o", "frames", "--graphics", "fast", "-j", 1)
    kill_when(tmp_path, "frames/*.pkl", *collect)
    assert "200 of 240 frames are already there" in cli(*collect).stdout
    assert sum(1 for _ in shards.load_frames(tmp_path / "frames")) == 240


def test_training_survives_a_rival_and_a_kill(cli, tmp_path, frames):
    train = ("vision.train", next(frames.glob("zamboni*")), "-o", "run", "--epochs", 3)
    kill_when(tmp_path, "run/checkpoint.pt", *train)
    assert re.findall(r"epoch (\d)/", cli(*train).stdout) in (["2", "3"], ["3"])


# The kernel's own high-water mark starts afresh with each program, where `ru_maxrss` is inherited from pytest.
PEAK_MEMORY = """
import atexit, re, runpy
atexit.register(lambda: print(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1]))
runpy.run_module("tournament.runner", run_name="__main__")
"""


def test_a_long_recorded_match_needs_no_more_memory(cli, tmp_path):
    (tmp_path / "measured.py").write_text(PEAK_MEMORY)
    peak_kb = []
    for steps in (500, 15_000):
        output = cli("measured", "idle_agent", "AI", "-f", steps, "-m", 9999, "--json", "r.json", "-s", os.devnull)
        assert json.loads((tmp_path / "r.json").read_text())["steps"] == steps
        peak_kb.append(int(output.stdout.split()[-1]))
    assert peak_kb[1] < 1.2 * peak_kb[0]  # keeping the steps would add over 200 MB


@pytest.mark.parametrize("module", ["tournament.runner", "vision.detect"])
def test_packages_in_the_working_directory_do_not_replace_ours(cli, tmp_path, module):
    for name in ("data", "agents"):
        (tmp_path / name).mkdir()
        (tmp_path / name / "__init__.py").write_text("raise RuntimeError")
    if module == "vision.detect":
        assert "usage" in cli(module, "--help").stdout
    else:
        assert "Match results" in cli(module, "state_agent_0_1", "AI", "-f", 2, "-j", 2, "--json", "r.json").stdout
        assert json.loads((tmp_path / "r.1.json").read_text())["teams"][0]["status"] == "ok"


DAMAGE = st.lists(st.tuples(st.floats(0, 1, exclude_max=True), st.binary(max_size=3)), min_size=1, max_size=4)
ODD = st.sampled_from([None, "text", -1, 1e300, float("nan"), [], [1], [[0.0] * 3] * 2, {}, b"x", 10**400])


def damaged(content, damage):
    content = bytearray(content)
    for share, replacement in damage:
        start = int(share * len(content))
        content[start : start + max(1, len(replacement))] = replacement
    return content


def replaced(value, draw):
    """A copy with one of its parts, at any depth, made odd or left out."""
    if not isinstance(value, (dict, list)) or not value or draw(st.integers(0, 5)) == 5:
        return draw(ODD)
    value, key = value.copy(), draw(st.sampled_from(list(value) if isinstance(value, dict) else range(len(value))))
    value[key] = replaced(value[key], draw)
    if draw(st.integers(0, 9)) == 9:
        del value[key]
    return value


@pytest.fixture(scope="module")
def step(rendered):
    return next(frame for number, frame in enumerate(read_recording(rendered / "match.pkl")) if number == 25)


class Outcomes(Counter):
    """Counts the inputs that each reader took, so that a reader which refuses everything does not pass."""

    @contextmanager
    def of(self, reader):
        with suppress(UserError):
            self[f"{reader} tried"] += 1
            yield
            self[reader] += 1

    def some_were_taken_and_some_refused(self, *readers):
        return all(0 < self[reader] < self[f"{reader} tried"] for reader in readers)


def test_an_odd_recording_is_used_or_refused(tmp_path_factory, step):
    outcomes = Outcomes()

    @given(data=st.data(), labelled=st.booleans())
    def try_one(data, labelled):
        kept = {
            key: value for key, value in step.items() if key != "team2_images" and (labelled or "labels" not in key)
        }
        folder = tmp_path_factory.mktemp("odd")
        with (folder / "match.pkl").open("wb") as file:
            for frame in (kept, replaced(kept, data.draw)):
                pickles.dump(frame, file)
        with outcomes.of("replay"):
            assert all(draw_scene(scene_of(frame)).height == 600 for frame in read_recording(folder / "match.pkl"))
        with outcomes.of("training"):
            assert all(image.shape == (300, 400, 3) for image, _ in labelled_frames(folder / "match.pkl"))
            index_episodes([folder / "match.pkl"], folder)

    try_one()
    assert outcomes.some_were_taken_and_some_refused("replay", "training"), outcomes


def test_an_odd_shard_is_used_or_refused(tmp_path_factory, frames):
    outcomes, (_, frame) = Outcomes(), next(shards.read_shard(next(frames.glob("zamboni*"))))

    @given(data=st.data())
    def try_one(data):
        path = tmp_path_factory.mktemp("odd") / "shard.pkl"
        shards.write_shard(path, {}, [frame, replaced(frame, data.draw)])
        with outcomes.of("evaluation"):
            (episode,) = index_episodes([path], path.parent)
            assert Evaluation(Detector(), Frames([(episode, slice(None))])).report()["frames"] == 2

    try_one()
    assert outcomes.some_were_taken_and_some_refused("evaluation"), outcomes


def test_damaged_bytes_are_read_or_refused(tmp_path_factory, step):
    outcomes = Outcomes()

    @given(damage=DAMAGE)
    @example(damage=[])
    def try_one(damage):
        folder = tmp_path_factory.mktemp("damaged")
        with (folder / "match.pkl").open("wb") as file:
            pickles.dump({key: value for key, value in step.items() if "images" not in key}, file)
        (folder / "match.pkl").write_bytes(damaged((folder / "match.pkl").read_bytes() * 2, damage))
        (folder / "weights.npz").write_bytes(damaged(SHIPPED.read_bytes(), damage))
        with outcomes.of("recording"):
            assert 1 <= len(list(read_recording(folder / "match.pkl"))) <= 2
        with outcomes.of("weights"):
            assert Detector(folder / "weights.npz").metadata.preset == "swift"
        with outcomes.of("zip"):
            unpack(folder / "weights.npz", folder / "unpacked")
            assert any((folder / "unpacked").iterdir())

    try_one()
    assert outcomes.some_were_taken_and_some_refused("recording", "weights", "zip"), outcomes
