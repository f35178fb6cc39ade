"""The engine draws, labels and copies out every player's view at every step. This takes away what nobody reads."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from typing import Any

import numpy as np

from data.camera import HEIGHT, WIDTH
from tournament.engine import gl

# Places among one view's framebuffers, in the order that the engine makes them.
_SKY_AND_GLASS, _SOLIDS, _COPIED_OUT, _LABEL_PASS = range(4)


class Views:
    """`framebuffers` are all those of a new game. Without `cameras`, every player's view is kept."""

    def __init__(
        self, race: Any, framebuffers: Collection[int], players: int, cameras: Collection[int] | None, masks: bool
    ) -> None:
        self._race = race
        self._views: list[list[int]] = np.reshape(sorted(framebuffers), (players, -1)).tolist()
        for player, view in enumerate(self._views):
            if cameras is None or player in cameras:
                self._prepare(view, masks)
            else:
                _switch_off(view)

    def _prepare(self, view: Sequence[int], masks: bool) -> None:
        if not masks:
            gl.shrink(view[_COPIED_OUT], gl.LABEL)
            gl.detach(view, [gl.LABEL])
            gl.detach([view[_LABEL_PASS]])

    def image(self, player: int) -> np.ndarray:
        return self._race.render_data[player].image

    def mask(self, player: int) -> np.ndarray:
        return self._race.render_data[player].instance

    def close(self) -> None:
        self._race = None


class DirectViews(Views):
    """For graphics that are drawn in one pass. They draw into our own images, which are copied out only on demand."""

    def __init__(self, *arguments: Any) -> None:
        self._images: list[int] = []
        super().__init__(*arguments)

    def _prepare(self, view: Sequence[int], masks: bool) -> None:
        _switch_off(view)
        for slot in (gl.COLOUR, gl.DEPTH):
            self._images.append(gl.attach_new([view[_SOLIDS], view[_SKY_AND_GLASS]], slot, WIDTH, HEIGHT))
        if masks:
            self._images.append(gl.attach_new([view[_SOLIDS]], gl.LABEL, WIDTH, HEIGHT))

    def image(self, player: int) -> np.ndarray:
        with_alpha = self._read(player, gl.COLOUR).view(np.uint8).reshape(HEIGHT, WIDTH, 4)
        image = np.empty((HEIGHT, WIDTH, 3), np.uint8)
        for channel in range(3):  # much quicker than copying three bytes at a time
            image[..., channel] = with_alpha[..., channel]
        return image

    def mask(self, player: int) -> np.ndarray:
        return self._read(player, gl.LABEL).copy()

    def _read(self, player: int, slot: int) -> np.ndarray:
        return gl.read(self._views[player][_SOLIDS], slot, WIDTH, HEIGHT)[::-1]

    def close(self) -> None:
        super().close()
        while self._images:
            gl.delete(self._images.pop())


def _switch_off(view: Sequence[int]) -> None:
    for slot in (gl.COLOUR, gl.LABEL, gl.DEPTH):
        gl.shrink(view[_COPIED_OUT], slot)
    gl.detach(view)
