import pickle
import shutil
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from data import rink, shards
from data.camera import Camera
from data.frames.datasets import Episode, index_episodes
from data.frames.labels import UNKNOWN
from data.frames.splits import split, unspent
from data.recordings import TEAMS, labelled_frames, read_recording
from data.support.errors import UserError


def test_collected_frames_are_labelled_and_plain(frames):
    pairs = list(shards.load_frames(frames))
    visible = [
        (image, label) for image, label in pairs if label["puck_pixels"] > 200 and "half_hidden" not in label["tags"]
    ]
    assert len(pairs) == 360
    assert 0.4 < np.mean([label["puck_pixels"] > 20 for _, label in pairs]) < 0.95
    centres = [
        image[int(y), int(x)].max()
        for image, label in visible
        for x, y in [label["centre"]]
        if 0 < x < 400 and 0 < y < 300
    ]
    assert np.mean(np.array(centres) < 70) > 0.85  # the puck is black
    with next(frames.glob("*.pkl")).open("rb") as file:
        assert pickle.load(file)["version"] == shards.VERSION


def test_collection_resumes_and_repeats_exactly(cli, frames, tmp_path):
    shutil.copytree(frames, tmp_path / "more")
    arguments = ("tournament.collect", "zamboni", "-o", "more", "--graphics", "fast", "--seed", 77)
    assert "Wrote 0 frames" in cli(*arguments, "-n", 120).stdout
    cli(*arguments, "-n", 124)
    before, after = (
        [frame["puck"] for _, frame in shards.read_shard(next(folder.glob("zamboni*")))]
        for folder in (frames, tmp_path / "more")
    )
    assert len(after) == 124
    assert after[:120] == before


def test_a_newer_shard_is_refused_by_version(tmp_path):
    shards.write_shard(tmp_path / "s.pkl", {"version": 2}, [])
    with pytest.raises(UserError, match="format version 2"):
        index_episodes([tmp_path], tmp_path)


def test_labels_from_the_cameras_agree_with_the_masks(rendered, tmp_path):
    with (tmp_path / "course.pkl").open("wb") as file:
        for frame in read_recording(rendered / "match.pkl"):
            pickle.dump(
                {
                    key: value
                    for key, value in frame.items()
                    if key not in ("version", *(f"{team}_labels" for team in TEAMS))
                },
                file,
            )
    true, derived = (
        np.array([label["puck_pixels"] for _, label in labelled_frames(path)])
        for path in (rendered / "match.pkl", tmp_path / "course.pkl")
    )
    assert (true == 0).sum() > 20 < (derived > 20).sum()
    assert np.mean(derived == UNKNOWN) < 0.3
    assert not ((derived == 0) & (true > 20)).any()
    assert not ((derived > 20) & (true == 0)).any()


def test_a_recording_without_images_says_how_to_make_one(cli, tmp_path):
    cli("tournament.runner", "AI", "AI", "-f", 3, "-s", "bare.pkl")
    with pytest.raises(UserError, match="--record_images"):
        index_episodes([tmp_path / "bare.pkl"], tmp_path / "cache")


@given(st.integers(1, 40), st.integers(100, 1000))
def test_splits_are_disjoint_and_keep_neighbours_apart(count, size):
    episodes = [Episode(f"{number:03}", Path(), np.arange(size) + 10_000 * number) for number in range(count)]
    parts = split(episodes)
    train, validation, test = (
        frames._offsets for frames in (parts.train, parts.validation, unspent(episodes, parts.spent))
    )
    assert min(len(train), len(validation), len(test)) > 0
    for earlier, later in ((train, validation), (validation, test), (train, test)):
        assert not np.intersect1d(earlier[:, None] + np.arange(-4, 5), later).size
    if count in (1, 20, 40):
        assert len(test) / (count * size) == pytest.approx(0.15, abs=0.01)


@pytest.mark.parametrize(("learned", "now", "new"), [(60, 64, 0), (64, 60, 0), (60, 120, 20)])
def test_frames_stay_spent_when_their_episode_grows_or_shrinks(frames, tmp_path, learned, now, new):
    def episodes(count):
        for path in frames.glob("*.pkl"):
            shards.write_shard(tmp_path / str(count) / path.name, {}, [f for _, f in shards.read_shard(path)][:count])
        return index_episodes([tmp_path / str(count)], tmp_path)

    before, after = episodes(learned), episodes(now)
    spent = split(before).spent
    assert len(unspent(after, spent)) == now + 2 * new  # one episode of the three was kept for the test
    if now > learned:  # release 0.1.0 recorded only whole episodes
        assert len(unspent(after, {episode.key: learned for episode in before})) == 3 * new


def test_loading_a_folder_without_frames_is_an_error(tmp_path):
    for folder in (tmp_path, tmp_path / "missing"):
        with pytest.raises(UserError, match="tournament.collect"):
            shards.load_frames(folder)


def test_the_goalmouth_and_rescue_scenes_show_what_they_are_for(cli, tmp_path):
    cli("tournament.collect", "goalmouth", "rescue", "-n", 140, "-o", ".", "--graphics", "fast", "-j", 1)
    nets, rescues = ([frame for _, frame in shards.read_shard(path)] for path in sorted(tmp_path.glob("*.pkl")))
    assert sum(abs(frame["pose"][1]) > rink.GOAL_Z and frame["puck_pixels"] > 20 for frame in nets) > 5
    assert sum(Camera.from_state(frame).position[1] > 2 for frame in rescues) > 3
