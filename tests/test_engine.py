import math

import numpy as np
import pytest

from agents.world import on_ice
from data import rink
from data.camera import Camera
from data.frames.labels import label_from_mask
from data.support.system import NeedsNewProcess
from tournament.engine import gl
from tournament.engine.game import GRAPHICS, Controls, Game, Player, kart_names, load_pystk
from tournament.processes.jobs import run_jobs
from tournament.setup import gamedata

TUXES, IDLE = [Player("tux")] * 4, [Controls()] * 4


def test_karts_start_on_the_course_slots():
    with Game([Player("tux")] * 14) as game:
        snapshot = game.snapshot()
    for team, slots in enumerate(rink.KICKOFF_SLOTS):
        places = [on_ice(player["kart"]["location"]) for player in snapshot.team_state(team)]
        assert places == pytest.approx(slots, abs=0.01)


def test_the_puck_drops_where_the_courses_recordings_show_it():
    with Game(TUXES) as game:
        assert game.snapshot().puck[::2] == pytest.approx([-0.4759, 0.5444], abs=1e-4)


def puck_path(start):
    with Game([Player("tux", is_ai=True)] * 4) as game:
        game.place_puck(start)
        return [game.step(IDLE) or game.snapshot().puck for _ in range(150)]


def test_the_same_start_gives_the_same_match_and_another_start_does_not():
    assert puck_path(1) == puck_path(1) != puck_path(1 + 0.5j)


def test_a_wrong_number_of_actions_is_an_error_not_a_crash():
    with Game(TUXES) as game, pytest.raises(ValueError, match="5 actions"):
        game.step([Controls()] * 5)


def test_the_boards_are_where_we_say():
    with Game(TUXES) as game:
        for angle in (0.1, 0.8, 0.95, 1.1, 1.3, 2.3, 3.5, 5.4):
            start = complex(rink.inside(np.array(90 * np.exp(1j * angle)), 2.0))
            game.place_puck(start, 3 * complex(rink.nearest_wall(np.array(start))[1]), rink.PUCK_REST_Y)
            path = [game.step(IDLE) or on_ice(game.snapshot().puck) for _ in range(12)]
            assert rink.nearest_wall(np.array(path))[0].min() == pytest.approx(rink.PUCK_RADIUS, abs=0.15)


def pucks_in_plain_view(graphics):
    views = []
    with Game(TUXES, graphics) as game:
        for offset in (3 + 5j, -4 + 9j, 9 + 14j, -12 + 30j):
            game.place_puck(rink.KICKOFF_SLOTS[0][0] + offset, height=rink.PUCK_REST_Y)
            for _ in range(3):
                game.step(IDLE)
            snapshot = game.snapshot()
            views.append((game.mask(0), snapshot.team_state(0)[0], snapshot.soccer_state()["ball"]))
    return views


def test_an_unobstructed_pucks_centre_lies_in_its_mask_and_projects_back():
    views = [view for _, batch in run_jobs(pucks_in_plain_view, ["fast", "lit"], workers=1) for view in batch]
    assert len(views) == 8
    for mask, player, ball in views:
        label, camera = label_from_mask(mask, player, ball), Camera.from_state(player["camera"])
        x, y = label["centre"]
        assert mask[int(y), int(x)] == ball["id"]
        assert label["extremes"][0][0] < x < label["extremes"][2][0]
        assert math.dist(camera.position + camera.ray(np.array([x, y])) * label["depth"], ball["location"]) < 1e-3


def blue_views(options):
    kart_names("lit")
    for _ in range(5000):  # as a hundred earlier games would
        gl.free_name()
    with Game(TUXES, "lit", **options) as game:
        for _ in range(3):
            game.step(IDLE)
        return [game.image(player).astype(int) for player in (1, 3)]


def test_skipping_cameras_and_masks_leaves_the_images_unchanged():
    views = [images for _, images in run_jobs(blue_views, [{}, {"cameras": [1, 3], "masks": False}, {}], workers=1)]
    assert np.std(views[0]) > 20
    assert not np.diff(views, axis=0).any()


def frames_after(job):
    """A goal and its celebration, drawn after `games_before` other games."""
    graphics, games_before = job
    for _ in range(games_before):
        with Game([Player("kiki")] * 2, graphics, cameras=[]) as game:
            game.step(IDLE[:2])
    frames = []
    with Game([Player("wilber"), Player("sara_the_racer")], graphics, cameras=[0]) as game:
        game.place_puck(rink.KICKOFF_SLOTS[0][0] + 4j, height=rink.PUCK_REST_Y)
        for step in range(36):
            if step == 16:  # red has touched the puck, so the goal counts
                game.place_puck(62j, 20j)
            game.step([Controls(acceleration=1), Controls()], draw=step % 12 == 11)
            if step % 12 == 11:
                frames.append((np.array(game.image(0)), np.array(game.mask(0)), game.score()))
    return frames


@pytest.mark.parametrize("graphics", GRAPHICS)
def test_frames_repeat_exactly_whatever_the_process_drew_before(graphics):
    first, second = (dict(run_jobs(frames_after, [job], workers=1))[job] for job in [(graphics, 0), (graphics, 1)])
    image, mask, score = first[-1]
    assert score == [1, 0]
    assert image.std() > 20 and image[150:, :, 1:].mean() > 80  # the ice is lit
    assert len(np.unique(mask)) > 2
    np.testing.assert_equal(first, second)


def public_fields(value):
    """One of the engine's objects, read field by field as the course reads it."""
    if isinstance(value, (bool, int, float, str, list)):
        return value
    if isinstance(value, memoryview):
        return np.array(value)
    if isinstance(value, property):
        return None
    if not isinstance(value, type) and hasattr(value, "__int__"):
        return int(value)
    return {name: public_fields(getattr(value, name)) for name in dir(value) if not name.startswith("_")}


def test_a_snapshot_holds_exactly_what_the_engines_own_objects_say():
    with Game([Player("sara_the_racer"), Player("wilber", is_ai=True)] * 2) as game:
        game.place_kart(0, next(iter(rink.ITEM_BOXES)), 1j)
        state, held = load_pystk().WorldState(), set()
        for step in range(40):
            game.step([Controls(0.3, 1, rescue=step == 20), Controls()] * 2)
            state.update()
            snapshot = game.snapshot()
            for team in (0, 1):
                expected = [public_fields(player) for player in state.players[team::2]]
                np.testing.assert_equal(snapshot.team_state(team), expected)
            assert snapshot.soccer_state() == public_fields(state.soccer)
            held.add(snapshot.team_state(0)[0]["kart"]["powerup"]["type"])
    red, kart = snapshot.players[0], snapshot.team_state(0)[0]["kart"]
    assert red == (red.location, red.front, red.velocity) == (kart["location"], kart["front"], kart["velocity"])
    assert kart["name"] == "Sara the Racer"  # as in the course's recordings
    assert max(held) > 0


def test_a_process_refuses_a_second_graphics_setting():
    assert "wilber" in kart_names(None)
    with pytest.raises(NeedsNewProcess):
        Game(TUXES, "fast")


def stock_puck_path(start):
    gamedata.variant_of = lambda graphics: "."  # this runs in a process of its own
    return puck_path(start)


def test_the_lighter_data_leaves_the_physics_alone():
    assert dict(run_jobs(stock_puck_path, [1], workers=1))[1] == puck_path(1)


def kart_sizes(graphics):
    names = kart_names(graphics)
    sizes = {}
    for start in range(0, len(names), 8):
        with Game([Player(name) for name in names[start : start + 8]], graphics, cameras=[]) as game:
            snapshot = game.snapshot()
            karts = [player["kart"] for team in (0, 1) for player in snapshot.team_state(team)]
            sizes |= {kart["name"]: (kart["size"], kart["wheel_base"], kart["location"]) for kart in karts}
    return sizes


def test_karts_with_fewer_triangles_keep_their_bodies():
    assert dict(run_jobs(kart_sizes, ["lit"], workers=1))["lit"] == kart_sizes(None)


def opening_views(graphics):
    with Game([Player("wilber"), Player("konqi")], graphics) as game:
        for step in range(8):
            game.step([Controls(0.5, 1)] * 2, draw=step == 7)
        drawn = game.image(0)
        game.step([Controls(0.5, 1)] * 2, draw=False)
        return drawn, game.image(0), game.image(1)


def test_lit_looks_like_hd_and_a_step_that_is_not_drawn_keeps_the_last_frame():
    views = {graphics: np.array(found, float) for graphics, found in run_jobs(opening_views, ["lit", "hd"], workers=1)}
    for drawn, kept, _ in views.values():
        np.testing.assert_equal(drawn, kept)
    assert abs(views["lit"] - views["hd"]).mean() < 12
