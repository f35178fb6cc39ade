"""What runs in the process of a team that is being tuned. The team's own files are never touched."""

from __future__ import annotations

import os
import sys
from importlib.machinery import SourceFileLoader
from typing import Any

import numpy as np

from agents.sight.simulated import DetectorModel
from tournament.entrants.actions import InvalidReply
from tournament.entrants.host import Host, Plan
from tournament.tune.stand_in import FittedSight, Pixel, WithSimulatedCamera

_FRAMES_A_CALL = 2  # as in a match


def _import_instead(sources: dict[str, bytes]) -> None:
    """From now on, these texts stand for those files. So whatever is computed from a constant follows it."""
    get_code = SourceFileLoader.get_code

    def get_changed_code(loader: Any, name: str) -> Any:
        source = sources.get(os.path.realpath(loader.path))
        return get_code(loader, name) if source is None else loader.source_to_code(source, loader.path)

    SourceFileLoader.get_code = get_changed_code  # type: ignore[assignment, method-assign]


def _has_our_sight(team: Any) -> bool:
    cameras = sys.modules.get("agents.sight.cameras")  # importing it would load torch
    return cameras is not None and isinstance(getattr(team, "_sight", None), cameras.CameraSight)


def _as_pixel(answer: Any) -> Pixel | None:
    if answer is None:
        return None
    x, y = map(float, answer)
    return (x, y) if np.isfinite([x, y]).all() else None


class TuningHost(Host):
    def load(self, *arguments: Any) -> str:
        """The team is loaded by `load_changed`, which follows."""
        self._arguments = arguments
        return ""

    def load_changed(self, sources: dict[str, bytes], camera: tuple[float, ...] | None) -> str:
        self._sources, self._camera = sources, DetectorModel(*camera) if camera else None
        return super().load(*self._arguments)

    def make_team(self, plan: Plan) -> Any:
        _import_instead(self._sources)  # only now, because the host changes how files are imported too
        team = super().make_team(plan)
        if self._camera is None:
            return team
        if not _has_our_sight(team):
            return WithSimulatedCamera(team, self._camera)
        team._sight, team.agent_type = FittedSight(self._camera), FittedSight.agent_type
        return team

    def imported_files(self) -> list[str]:
        """Those of our `agents` package."""
        return [str(module.__file__) for name, module in sys.modules.items() if name.startswith("agents.")]

    def calibration(self) -> tuple[float, ...] | None:
        """That of the team's PuckNet, if it sees as our teams do."""
        return tuple(self._team._sight._detector.metadata.calibration) if _has_our_sight(self._team) else None

    def detect(self, shape: tuple[int, ...], pixels: bytes) -> list[tuple[Any, ...]]:
        """The shape and the numbers of each field of its PuckNet's `Detections`."""
        detections = self._team._sight._detector(np.ndarray(shape, np.uint8, bytearray(pixels)))
        return [(field.shape, field.tolist()) for field in detections]

    def can_find_puck(self) -> bool:
        return callable(getattr(self._team, "find_puck", None))

    def find_puck(self, shape: tuple[int, ...], pixels: bytes) -> list[Pixel | None]:
        frames = np.ndarray(shape, np.uint8, bytearray(pixels))
        found: list[Pixel | None] = []
        for start in range(0, len(frames), _FRAMES_A_CALL):
            with self._running_its_code():
                reply = self._team.find_puck([frames[(start + n) % len(frames)] for n in range(_FRAMES_A_CALL)])
            try:
                first, second = map(_as_pixel, reply)
            except (TypeError, ValueError):
                raise InvalidReply(f"find_puck must return (x, y) or None for each frame, not {reply!r:.80}") from None
            found += first, second
        return found[: len(frames)]
