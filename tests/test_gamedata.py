import shutil
import sysconfig

import numpy as np
import pytest

from data.recordings import read_recording, recording_writer
from data.rink import TRACK
from data.support.errors import UserError
from tournament.engine import identity
from tournament.engine.game import Controls, Game, Player
from tournament.engine.installation import data_folder
from tournament.setup import assets, gamedata, reenact
from tournament.setup.editing import rewrite
from tournament.setup.spm import Model

SCENE = f"data/tracks/{TRACK}/scene.xml"


def contents(folder):
    return {path.relative_to(folder): hash(path.read_bytes()) for path in folder.rglob("*") if path.is_file()}


@pytest.fixture
def current():
    return data_folder("hd")


@pytest.fixture
def site_packages(current, tmp_path, monkeypatch):
    """An empty cache, and a folder that takes the links in place of this environment."""
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.setattr(sysconfig, "get_path", lambda name: str(tmp_path / "site-packages"))
    (tmp_path / "site-packages").mkdir()
    return tmp_path / "site-packages"


def copy_with_the_stock_drop(current, package):
    shutil.copytree(current / "data", package / "data")
    rewrite(package / SCENE, ("-0.48 7.00 0.58", "0.00 7.00 0.00"))
    return package


def test_the_first_releases_data_is_brought_up_to_date_with_no_download(current, site_packages, tmp_path):
    old = copy_with_the_stock_drop(current, tmp_path / "data-2-debian" / "pystk_data")
    new = gamedata.up_to_date(old)
    assert new.parent.name == gamedata.entry_name("debian")
    assert contents(new / "data") == contents(current / "data") != contents(old / "data")
    assert str(new.parent) in (site_packages / "stk_hockey_pystk_data.pth").read_text()
    assert (site_packages / "stk_hockey_ray.pth").exists()
    assert gamedata.up_to_date(new) == new


def test_the_official_package_is_left_alone_and_a_copy_gets_the_speed_ups(current, site_packages, tmp_path):
    official = copy_with_the_stock_drop(current, tmp_path / "packages" / "pystk_data")
    rewrite(official / "data/graphical_restrictions.xml", ('<card contains="llvmpipe"[^>]*>', ""))
    before = contents(official)
    copy = gamedata.up_to_date(official)
    assert contents(official) == before
    assert not list(site_packages.iterdir())  # `import pystk_data` still gives the official one
    assert "llvmpipe" in (copy / gamedata.variant_of("lit") / "data/graphical_restrictions.xml").read_text()


def test_a_later_releases_data_is_not_passed_off_as_ours(site_packages, tmp_path):
    with pytest.raises(UserError, match="later release"):
        gamedata.up_to_date(tmp_path / f"data-{gamedata.REVISION + 1}-debian" / "pystk_data")


def test_data_with_the_shaders_of_version_1_5_is_refused(tmp_path):
    stock = shutil.copytree(data_folder(None) / "data", tmp_path / "data")
    assert assets.data_root(tmp_path) == stock
    rewrite(stock / "shaders/sunlight.frag", (r"2\. \* (texture\(ntex, uv\)\.xy) - 1\.", r"\1"))
    with pytest.raises(UserError, match=r"1\.5"):
        assets.data_root(tmp_path)


def test_a_model_is_written_back_as_it_was_read(current, tmp_path):
    for name in (f"{TRACK}_track.spm", "invisible_wall.spm"):
        Model.read(current / "data/tracks" / TRACK / name).write(tmp_path / name)
        assert (tmp_path / name).read_bytes() == (current / "data/tracks" / TRACK / name).read_bytes()


def test_the_identity_follows_the_contents_of_the_data_and_not_its_place(tmp_path, monkeypatch):
    identify = identity.game_identity.__wrapped__
    assert len({identify(None), identify("fast"), identify("lit")}) == 3
    before = identify(None)
    shutil.copytree(data_folder(None), tmp_path / "moved")
    monkeypatch.setattr(identity, "data_folder", lambda graphics: tmp_path / "moved")
    assert identify(None) == before
    rewrite(tmp_path / "moved" / SCENE, ('mass="20.0"', 'mass="21.0"'))
    assert identify(None) != before


def test_the_puck_lands_and_curls_as_it_did_in_a_match_on_the_courses_own_data():
    """With the stock rink's triangles it ends 0.9 mm away, and a faster puck some tenths of a metre."""
    with Game([Player("tux")] * 2) as game:
        game.place_puck(-0.00266543 - 0.00546210j, 0.000157276 + 0.0030076j)
        for _ in range(12):
            game.step([Controls()] * 2)
        assert game.snapshot().puck[::2] == pytest.approx([-0.002734, -0.003506], abs=2e-6)


@pytest.fixture(scope="module")
def recording(tmp_path_factory):
    """As the course's runner would write it, with the engine's AI as blue."""
    path, rng = tmp_path_factory.mktemp("agreement") / "match.pkl", np.random.default_rng(0)
    with Game([Player("sara_the_racer"), Player("tux", is_ai=True)]) as game, recording_writer(path) as write:
        game.place_puck(1 + 2j, -0.7 + 0.3j)
        for _ in range(80):
            snapshot, steer = game.snapshot(), rng.uniform(-0.5, 0.5, 1)
            teams = {"team1_state": snapshot.team_state(0), "team2_state": snapshot.team_state(1)}
            write(
                {**teams, "soccer_state": snapshot.soccer_state(), "actions": [{"steer": steer, "acceleration": 1}, {}]}
            )
            game.step([Controls(steer.item(), 1), Controls()])
    return path


def test_a_recording_from_this_engine_agrees_to_the_last_bit(recording):
    assert reenact.measure(reenact.read_script(recording), tries=3) == (80, 1, 80, 80, 80, None)


def test_agreement_ends_where_the_matches_part(recording):
    script = reenact.read_script(recording)
    script.controls[20][0] = Controls(steer=1, brake=True)
    found = reenact.measure(script, tries=2)
    assert (found.identical, found.best_close, found.replays) == (21, 21, 2)


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda frames: frames.pop(0), "first 4 steps"),
        (lambda frames: frames[5].pop("actions"), "action at each step"),
        (lambda frames: frames[5]["actions"][0].update(jump=1), "jump"),
        (lambda frames: frames[0]["team1_state"][0]["kart"].update(name="Nobody"), "'nobody'"),
    ],
)
def test_a_recording_that_cannot_be_replayed_is_refused_with_the_cause(spoil, cause, recording, tmp_path):
    frames = list(read_recording(recording))
    spoil(frames)
    with recording_writer(tmp_path / "spoilt.pkl") as write:
        for frame in frames:
            write(frame)
    with pytest.raises(UserError, match=cause):
        reenact.read_script(tmp_path / "spoilt.pkl")
