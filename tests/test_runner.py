import json
import math
import pickle
import shutil
import signal
import subprocess
import time

import imageio_ffmpeg
import pytest
from conftest import ENVIRONMENT, command, processes_in, write_agent

from data.recordings import read_recording
from tournament.match.rules import Rules


def plain_frames(path):
    with path.open("rb") as file:
        while file.peek(1):
            yield pickle.load(file)


def test_the_last_line_the_json_and_the_recording_agree(cli, tmp_path):
    output = cli(
        "tournament.runner", "state_agent_0_1", "idle_agent", "-m", 1, "--json", "r.json", "-s", "r.pkl"
    ).stdout
    result, frames = json.loads((tmp_path / "r.json").read_text()), list(plain_frames(tmp_path / "r.pkl"))
    assert output.splitlines() == ["Graphics: none needed", "Match results [1, 0]"]
    assert result["score"] == [1, 0]
    assert [(team["name"], team["status"]) for team in result["teams"]] == [
        ("state_agent_0_1", "ok"),
        ("idle_agent", "ok"),
    ]
    assert result["steps"] == len(frames)
    assert [frame["soccer_state"]["score"] for frame in frames[-2:]] == [[0, 0], [1, 0]]
    assert frames[0]["soccer_state"]["ball"]["location"][1] == 1
    assert frames[0]["team1_state"][0]["camera"]["view"].shape == (4, 4)


def test_the_course_flags(cli, tmp_path):
    flags = ("-p", 3, "-f", 5, "--ball_location", -5, 7, "--ball_velocity", 10, 0, "--seed", 4)
    cli("tournament.runner", "straight_agent", "AI", *flags, "-s", "r.pkl")
    frames = list(plain_frames(tmp_path / "r.pkl"))
    assert len(frames) == 5
    assert [player["kart"]["id"] for player in frames[0]["team2_state"]] == [1, 3, 5]
    assert [action.get("acceleration") for action in frames[0]["actions"]] == [1, None] * 3
    assert frames[0]["soccer_state"]["ball"]["location"] == pytest.approx([-5, 1, 7], abs=0.05)
    assert frames[2]["soccer_state"]["ball"]["location"][0] == pytest.approx(-3, abs=0.1)


def test_parallel_matches_get_their_own_starts_and_files(cli, tmp_path):
    output = cli(
        "tournament.runner", "AI", "AI", "-j", 3, "-f", 3, "--seed", 1, "-s", "r.pkl", "--json", "r.json"
    ).stdout
    starts = [next(plain_frames(tmp_path / f"r.{n}.pkl"))["soccer_state"]["ball"]["location"] for n in range(3)]
    assert (
        output.count("Match results")
        == len({tuple(start) for start in starts})
        == len(list(tmp_path.glob("r.?.json")))
        == 3
    )
    assert all(0.02 < abs(complex(x, z)) < 1.52 for x, _, z in starts)


def test_the_shipped_driver_scores_from_pixels(cli):
    output = cli("tournament.runner", "our_agent", "idle_agent", "-f", 150, "-m", 1, "--graphics", "fast").stdout
    assert output.endswith("Match results [1, 0]\n")


def test_our_agent_follows_the_puck_from_pixels(rendered):
    result, frames = json.loads((rendered / "match.json").read_text()), list(read_recording(rendered / "match.pkl"))
    assert result["score"] == frames[-1]["soccer_state"]["score"]
    pucks = [frame["soccer_state"]["ball"]["location"][::2] for frame in frames[30:60]]
    believed = [frame["team1_notes"]["belief"][:2] for frame in frames[30:60]]
    assert math.dist(pucks[0], pucks[-1]) > 20
    assert sum(map(math.dist, pucks, believed)) / len(pucks) < 0.3
    assert frames[20]["team2_images"][1].shape == (300, 400, 3)
    assert any(label["puck_pixels"] > 20 for label in frames[25]["team1_labels"])
    assert {"kickoff", "chase"} <= {state for frame in frames for state in frame["team1_notes"]["states"]}
    assert next(imageio_ffmpeg.read_frames(str(rendered / "match.mp4")))["size"] == (1200, 600)


def test_an_image_agent_gets_its_own_karts_and_frames_only(cli, tmp_path):
    act = """states, images = arguments
assert [state['kart']['id'] for state in states] == [1, 3]
assert all(image.shape == (300, 400, 3) and image.dtype == 'uint8' and image.std() > 10 for image in images)
assert all(image.flags.writeable for image in images) and 'pystk' not in sys.modules"""
    write_agent(tmp_path / "image_agent", act, kind="image")
    assert (
        cli("tournament.runner", "AI", "image_agent", "-f", 3, "--graphics", "fast").stdout
        == "Graphics: fast\nMatch results [0, 0]\n"
    )


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL])
def test_stopping_it_leaves_no_process_and_readable_files(tmp_path, how):
    write_agent(tmp_path / "slow", "if self.step == 20: open('reached', 'w'); time.sleep(60)")
    arguments = command("tournament.runner", "slow", "idle_agent", "-j", 2, "-s", "r.pkl", "-r", "r.mp4")
    with subprocess.Popen(arguments, cwd=tmp_path, env=ENVIRONMENT, stdout=subprocess.DEVNULL) as runner:
        while not (tmp_path / "reached").exists():
            assert runner.poll() is None
            time.sleep(0.05)
        time.sleep(1)
        runner.send_signal(how)
    deadline = time.monotonic() + 15
    while processes_in(tmp_path) and time.monotonic() < deadline:
        time.sleep(0.1)
    assert not processes_in(tmp_path)
    longest = max(tmp_path.glob("r.?.pkl"), key=lambda path: path.stat().st_size)
    assert len(list(plain_frames(longest))) == 19
    assert imageio_ffmpeg.count_frames_and_secs(str(longest.with_suffix(".mp4")))[0] == 19


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["nobody", "AI", "-s", "keep.pkl"], 1, "There is no team 'nobody'"),
        (["AI", "AI", "-s", "keep.pkl", "-r", "video.txt"], 1, "must end in"),
        (["AI", "AI", "-p", "8"], 2, "between 1 and 7"),
        (["AI", "AI", "--ball_location", "nan", "0"], 2, "between"),
        (["AI", "AI", "--ball_location", "60", "0"], 2, "outside the rink"),
        (["AI", "AI", "--record_images"], 2, "needs -s"),
        (["our_agent", "AI", "--model", "keep.pkl"], 1, "not a trained detector"),
    ],
)
def test_bad_input_is_named_and_loses_nothing(cli, tmp_path, arguments, status, message):
    (tmp_path / "keep.pkl").write_text("precious")
    assert message in cli("tournament.runner", *arguments, status=status).stderr
    assert (tmp_path / "keep.pkl").read_text() == "precious"


def test_a_match_that_nobody_watches_ends_as_a_recorded_one_does(cli, tmp_path):
    results = []
    for watching in ((), ("-s", "match.pkl")):
        cli("tournament.runner", "AI", "AI", "-f", 6000, "-m", 2, "--seed", 1, "--json", "r.json", *watching)
        results.append(json.loads((tmp_path / "r.json").read_text()))
    assert results[0] == results[1]
    assert sum(results[0]["score"]) == 2


def test_a_match_that_never_starts_leaves_earlier_files_alone(cli, tmp_path):
    write_agent(tmp_path / "typo", top="import nothing_of_this_name")
    for name in ("match.pkl", "match.mp4"):
        (tmp_path / name).write_text("earlier")
    assert "forfeits" in cli("tournament.runner", "typo", "AI", "-s", "match.pkl", "-r", "match.mp4").stderr
    assert [path.read_text() for path in tmp_path.glob("match.*")] == ["earlier"] * 2


def test_a_forfeit_keeps_the_earlier_recording_and_its_own_steps(cli, tmp_path):
    write_agent(tmp_path / "third", "assert self.step < 4")
    for name in ("match.pkl", "match.mp4"):
        (tmp_path / name).write_text("earlier")
    assert (
        "match.unfinished.pkl" in cli("tournament.runner", "third", "AI", "-s", "match.pkl", "-r", "match.mp4").stderr
    )
    assert [(tmp_path / name).read_text() for name in ("match.pkl", "match.mp4")] == ["earlier"] * 2
    frames = list(plain_frames(tmp_path / "match.unfinished.pkl"))
    assert [(frame["team1_name"], frame["team2_is_ai"]) for frame in frames] == [("third", [True, True])] * 3
    assert imageio_ffmpeg.count_frames_and_secs(str(tmp_path / "match.unfinished.mp4"))[0] == 3


@pytest.mark.parametrize(("team", "output"), [("bot.zip",) * 2, ("bot", "bot/__init__.py"), ("bot", "weights.txt")])
def test_no_output_replaces_a_part_of_a_team(cli, tmp_path, team, output):
    shutil.make_archive(tmp_path / "bot", "zip", write_agent(tmp_path / "bot", top="open('weights.txt').read()"))
    (tmp_path / "weights.txt").write_text("precious")
    before = (tmp_path / output).read_bytes()
    assert output in cli("tournament.runner", team, "AI", "-f", 1, "-s", output, status=1).stderr
    assert (tmp_path / output).read_bytes() == before


def test_a_seed_still_counts_when_the_puck_is_placed(cli, tmp_path):
    write_agent(tmp_path / "dice", "return [{'steer': random.random()}]", top="import random")
    steers = []
    for flags in ((), ("--seed", 5), ("--item_seed", Rules().varied(5, 0).item_seed)):
        cli("tournament.runner", "dice", "AI", "-f", 1, "--ball_location", 1, 1, "-s", "r.pkl", *flags)
        steers.append(next(plain_frames(tmp_path / "r.pkl"))["actions"][0]["steer"])
    assert steers[0] != steers[1] == steers[2]
