"""Projection between the world and a camera's pixels. Pixel (0, 0) covers [0, 1) x [0, 1) at the top left."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np

WIDTH, HEIGHT = 400, 300
FOCAL_PIXELS = HEIGHT / 2 / np.tan(np.radians(40))  # the game's vertical field of view is 80 degrees
HORIZON_ROW = 118  # on level ice
NEAR_PLANE = 1.0  # m; nothing nearer is drawn


class Camera(NamedTuple):
    """One camera or a batch of them, with the matrices stored transposed, as the engine gives them."""

    view: np.ndarray
    projection: np.ndarray

    @classmethod
    def from_state(cls, camera: dict[str, Any]) -> Camera:
        return cls(np.asarray(camera["view"], float), np.asarray(camera["projection"], float))

    @property
    def position(self) -> np.ndarray:
        return -np.einsum("...ij,...j->...i", self.view[..., :3, :3], self.view[..., 3, :3])

    @property
    def _focal(self) -> np.ndarray:
        return np.stack([self.projection[..., 0, 0] * WIDTH / 2, -self.projection[..., 1, 1] * HEIGHT / 2], -1)

    def project(self, points: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Pixels (x, y) of world points, and their depths in metres, which are negative behind the camera."""
        local = np.einsum("...i,...ij->...j", points, self.view[..., :3, :3]) + self.view[..., 3, :3]
        depth = local[..., 2]
        return local[..., :2] / np.maximum(depth, 1e-3)[..., None] * self._focal + (WIDTH / 2, HEIGHT / 2), depth

    def ray(self, pixels: np.ndarray) -> np.ndarray:
        """World directions through pixels, scaled to a depth of 1."""
        slopes = (pixels - (WIDTH / 2, HEIGHT / 2)) / self._focal
        local = np.concatenate([slopes, np.ones_like(slopes[..., :1])], -1)
        return np.einsum("...ij,...j->...i", self.view[..., :3, :3], local)
