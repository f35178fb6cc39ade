"""The engine draws, labels and copies out every player's view at every step. This takes away what nobody reads."""

from __future__ import annotations

from collections.abc import Collection, Sequence

import numpy as np

from data.camera import HEIGHT, WIDTH
from tournament.engine import gl

# Places among one view's framebuffers, in the order that the engine makes them.
_COPIED_OUT, _LABEL_PASS, _LIGHT_PASSES = 2, 3, slice(8, None)


def keep_only(
    framebuffers: Collection[int], players: int, cameras: Collection[int] | None, masks: bool, is_lit: bool
) -> None:
    """`framebuffers` are all those of a new game. Without `cameras`, every player's view is kept."""
    for player, view in enumerate(np.reshape(sorted(framebuffers), (players, -1)).tolist()):
        if cameras is not None and player not in cameras:
            _switch_off(view)
            continue
        if is_lit:
            _simplify(view)
        if not masks:
            _drop_labels(view)


def _switch_off(view: Sequence[int]) -> None:
    for slot in (gl.COLOUR, gl.LABEL, gl.DEPTH):
        gl.reallocate(view[_COPIED_OUT], slot, gl.RGBA16, 0, 0)
    gl.detach(view)


def _drop_labels(view: Sequence[int]) -> None:
    gl.reallocate(view[_COPIED_OUT], gl.LABEL, gl.RGBA16, 0, 0)
    gl.detach(view, [gl.LABEL])
    gl.detach([view[_LABEL_PASS]])


def _simplify(view: Sequence[int]) -> None:
    """For `lit`'s own shaders, which use no stencil and no light buffers. A CPU converts these formats faster."""
    gl.reallocate(view[_COPIED_OUT], gl.COLOUR, gl.RGBA16, WIDTH, HEIGHT)
    gl.reallocate(view[_COPIED_OUT], gl.DEPTH, gl.DEPTH32F, WIDTH, HEIGHT)
    gl.detach(view, [gl.STENCIL])
    gl.detach(view[_LIGHT_PASSES])
