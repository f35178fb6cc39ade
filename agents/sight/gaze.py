"""Where each camera looks. Searching only where the puck can be costs about a third of searching whole frames."""

from __future__ import annotations

import cmath
import math
from collections.abc import Sequence

import numpy as np

from agents.sight.sightings import HALF_VIEW
from agents.world import Puck, on_ice
from data.camera import WIDTH, Camera
from vision.detector import Detections
from vision.windows import WHOLE_FRAME, Window

_LEAST_REACH = 1.4  # m from the expected centre, which is somewhat more than the puck's radius
_UNSEEN_REACH = 3.0  # m more for each step unseen, in which it may have been hit
_VAGUE = 30.0  # m of reach, beyond which it may be anywhere
_HEIGHTS = (0.0, 1.0)  # m; the ice, and the top of a hopping puck
_NEAREST = 1.5  # m from the camera; the ice that is nearer lies below the frame
_WIDEST_BEARING = math.atan(HALF_VIEW) + 0.05  # radians; the camera looks down a little, which widens its view
_SWEEP_STEPS = 20  # between whole frames while the puck is in sight, in case that is only something like it
_UNSEEN_SWEEP_STEPS = 4  # the same while it is not
_FAR_ICE = Window(0, 88, WIDTH, 96)  # shows every puck on the ice from about 4 m on


def window_on(camera: Camera, point: complex, reach: float) -> Window | None:
    """The window that shows the ice within `reach` metres of a point in the world, or None if the frame shows none."""
    origin, looking = on_ice(camera.position.tolist()), on_ice(camera.view[:3, 2].tolist())
    distance, bearing = cmath.polar((point - origin) * looking.conjugate())
    half_angle = math.asin(reach / distance) if distance > reach else 2 * math.pi
    first, last = max(bearing - half_angle, -_WIDEST_BEARING), min(bearing + half_angle, _WIDEST_BEARING)
    if first >= last:
        return None
    ranges = max(distance - reach, _NEAREST), distance + reach
    corners = [origin + cmath.rect(far, cmath.phase(looking) + angle) for angle in (first, last) for far in ranges]
    pixels, _ = camera.project(np.array([(spot.real, y, spot.imag) for spot in corners for y in _HEIGHTS]))
    return Window.around(pixels)


def choose_windows(cameras: Sequence[Camera], puck: Puck, sign: int, step: int) -> list[Window | None]:
    """For each camera, the part of its frame to search for the `puck` that is expected, or None to skip it."""
    position, _, spread, unseen, lost = (field.item() for field in puck)
    reach = _LEAST_REACH + spread + _UNSEEN_REACH * unseen
    if lost or reach > _VAGUE:
        windows: list[Window | None] = [_FAR_ICE] * len(cameras)
    else:
        windows = [window_on(camera, position * sign, reach) for camera in cameras]
    sweeps, steps_since = divmod(step, _UNSEEN_SWEEP_STEPS if unseen else _SWEEP_STEPS)
    if steps_since == 0:
        windows[sweeps % len(cameras)] = WHOLE_FRAME
    return windows


def second_looks(windows: Sequence[Window | None], detections: Detections, puck: Puck) -> list[Window | None]:
    """Whole frames, where a window cuts through what it found, or where the puck has just gone missing."""
    has_vanished = puck.unseen[0] == 0 and not detections.found.any()

    def is_doubtful(window: Window | None, found: bool, extremes: np.ndarray) -> bool:
        return window not in (None, WHOLE_FRAME) and (has_vanished or (found and window.cuts(extremes)))

    answers = zip(windows, detections.found, detections.extremes)
    return [WHOLE_FRAME if is_doubtful(*answer) else None for answer in answers]
