"""The replay command: videos, cameras that are drawn afterwards, and the files that it must leave alone."""

import re
from itertools import islice

import imageio_ffmpeg
import numpy as np
import pytest
from conftest import RENDERED_TEAM, ROOT
from PIL import Image

from data.recordings import read_recording, recording_writer
from tournament.replay.drawing import clock, draw_scene
from tournament.replay.scenes import images_of, scene_of
from tournament.replay.video import video_writer


def save(path, frames):
    with recording_writer(path) as write:
        for frame in frames:
            write(frame)


def test_mp4_and_gif_hold_the_chosen_steps(cli, rendered, tmp_path):
    for name in ("clip.mp4", "clip.gif"):
        cli("tournament.replay", rendered / "match.pkl", "-o", name, "--start", 20, "--end", 30)
    assert imageio_ffmpeg.count_frames_and_secs(str(tmp_path / "clip.mp4"))[0] == 10
    assert Image.open(tmp_path / "clip.gif").n_frames == 10


def test_every_frame_of_a_maps_video_is_the_picture_that_was_drawn(rendered, tmp_path):
    kept = ("team1_state", "team2_state", "soccer_state", "actions")
    frames = [{key: frame[key] for key in kept} for frame in islice(read_recording(rendered / "match.pkl"), 0, 60, 4)]
    with video_writer(tmp_path / "map.mp4") as write:
        for frame in frames:
            write(frame)
    _, *decoded = imageio_ffmpeg.read_frames(str(tmp_path / "map.mp4"))
    assert len(decoded) == len(frames)
    for step, (frame, pixels) in enumerate(zip(frames, decoded)):
        drawn = np.asarray(draw_scene(scene_of(frame), step=step), float)
        errors = np.frombuffer(pixels, np.uint8).reshape(drawn.shape) - drawn
        assert abs(errors).mean() < 3
        # Video keeps colour at half the size, so only the brightness is true to the pixel.
        assert abs(errors @ [0.299, 0.587, 0.114]).max() < 70  # a kart that was left behind would differ by 120


def test_a_video_shows_the_names_the_clock_and_no_hidden_puck(rendered):
    scene = scene_of(next(read_recording(rendered / "match.pkl")))
    assert scene.names == (RENDERED_TEAM, "idle_agent")
    assert [clock(step) for step in (0, 599, 600, 1199)] == ["0:00.0", "0:59.9", "1:00.0", "1:59.9"]
    picture = np.asarray(draw_scene(scene))
    for other in (draw_scene(scene._replace(names=("Jos\udce9" * 50, "b"))), draw_scene(scene, step=7)):
        rows = np.nonzero(np.asarray(other) != picture)[0]
        assert rows.size and rows.max() < 60  # the scoreboard alone
    pauses = [draw_scene(scene._replace(puck=puck, puck_hidden=True)) for puck in (20j, -20j)]
    assert pauses[0] == pauses[1]


@pytest.mark.parametrize("name", ["earlier.mp4", "earlier.html"])
def test_a_failure_leaves_the_earlier_file_whole(cli, rendered, tmp_path, name):
    frames = read_recording(rendered / "match.pkl")
    save(tmp_path / "damaged.pkl", [next(frames), next(frames), {"soccer_state": None}])
    (tmp_path / name).write_text("the good one")
    assert "frame 3" in cli("tournament.replay", "damaged.pkl", "-o", name, status=1).stderr
    assert (tmp_path / name).read_text() == "the good one"
    assert {path.name for path in tmp_path.iterdir()} == {"damaged.pkl", name}


def test_the_output_never_replaces_the_recording(cli, rendered, tmp_path):
    save(tmp_path / "match.html", [next(read_recording(rendered / "match.pkl"))])
    (tmp_path / "link.html").symlink_to("match.html")
    assert "needs" in cli("tournament.replay", "match.html", "-o", "link.html", status=1).stderr
    assert next(read_recording(tmp_path / "match.html"))


def test_cameras_drawn_afterwards_show_what_the_karts_saw(cli, rendered, tmp_path):
    frames = list(read_recording(rendered / "match.pkl"))[20:45]
    as_in_the_course = ("team1_state", "team2_state", "soccer_state", "actions")
    save(tmp_path / "bare.pkl", [{key: frame[key] for key in as_in_the_course} for frame in frames])
    cli("tournament.replay", "bare.pkl", "-o", "drawn.mp4", "--cameras", "--graphics", "fast")
    video = imageio_ffmpeg.read_frames(str(tmp_path / "drawn.mp4"))
    assert next(video)["size"] == (1200, 600)
    last = np.frombuffer(list(video)[-1], np.uint8).reshape(600, 1200, 3).astype(float)
    skyline = slice(20, 110)  # clear of the caption and of the kart
    for player in range(4):
        drawn = last[300 * (player % 2) :, 400 * (player // 2) :][skyline, :400]
        errors = {other: abs(drawn - image[skyline]).mean() for other, image in images_of(frames[-1]).items()}
        assert min(errors, key=errors.get) == player
        assert player % 2 == 0 or errors[player] < 12  # blue stands still, so its cameras are as close as ours


def test_the_manuals_example_reads_a_clip(rendered, monkeypatch, capsys):
    monkeypatch.chdir(rendered)
    exec(re.findall(r"```py\n(.*?)```", (ROOT / "docs/replays.md").read_text("utf-8"), re.DOTALL)[-1], {})
    assert capsys.readouterr().out.startswith("(110,) (110, 4)")
