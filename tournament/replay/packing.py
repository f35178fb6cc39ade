"""A clip as a few kilobytes, which Python and the viewer (web/clip.js) both read.

The bytes are gzipped. Inside are one line of JSON, and then columns of 16-bit integers with an entry a step. Each
column holds the changes from step to step, with all low bytes before all high bytes, because that compresses best.
"""

from __future__ import annotations

import gzip
import json
import zlib
from typing import Any

import numpy as np

from data.support.errors import MALFORMED, UserError
from tournament.engine.game import Controls
from tournament.replay.clips import STEPS_A_CONTROL, STEPS_A_METRE, Clip, headings_from, turn_steps
from tournament.replay.events import find_events

VERSION = 1
_MATCH_COLUMNS = 5  # red's score, blue's, the puck's x and z, and whether it is hidden
_KART_COLUMNS = 6  # x, z, heading, steer, acceleration, and a bit for each button
_BUTTON_BITS = 1 << np.arange(len(Controls._fields) - 2)


def pack(clip: Clip) -> bytes:
    puck, positions = clip.puck * STEPS_A_METRE, clip.positions * STEPS_A_METRE
    steer, acceleration = (clip.control(name) * STEPS_A_CONTROL for name in ("steer", "acceleration"))
    buttons = (clip.controls[..., 2:] != 0) @ _BUTTON_BITS
    karts = np.stack([positions.real, positions.imag, turn_steps(clip.headings), steer, acceleration, buttons], -1)
    table = np.column_stack([clip.score, puck.real, puck.imag, clip.puck_hidden, karts.reshape(len(clip), -1)])
    changes = np.diff(np.rint(table).astype(int), axis=0, prepend=0).T.astype("<u2", order="C")
    planes = changes.view(np.uint8).reshape(-1, 2).T.tobytes()
    return gzip.compress(json.dumps(_header(clip), separators=(",", ":")).encode() + b"\n" + planes, 6, mtime=0)


def _header(clip: Clip) -> dict[str, Any]:
    events = find_events(clip)  # stored for the viewer, so that it and the statistics always agree
    return {
        "version": VERSION,
        "names": clip.names,
        "steps": len(clip),
        "first_step": clip.first_step,
        "remark": clip.remark,
        "controls_known": clip.controls_known,
        "notes": clip.notes,
        "goals": [{"step": goal.step, "team": goal.team, "player": goal.player} for goal in events.goals],
        "shots": [{"step": shot.step, "player": shot.player, "on_target": shot.on_target} for shot in events.shots],
        "stuck_spells": [spell._asdict() for spell in events.stuck_spells],
    }


def unpack(packed: bytes) -> Clip:
    try:
        line, _, planes = gzip.decompress(packed).partition(b"\n")
        header = json.loads(line)
        if header["version"] != VERSION:
            raise UserError(f"A clip has format version {header['version']!r}; this release reads version {VERSION}.")
        return _clip(header, planes)
    except (*MALFORMED, EOFError, gzip.BadGzipFile, zlib.error) as error:
        raise UserError(f"A clip is damaged: {error}") from None


def _clip(header: dict[str, Any], planes: bytes) -> Clip:
    steps = header["steps"]
    changes = np.frombuffer(planes, np.uint8).reshape(2, -1).T.copy().view("<i2").reshape(-1, steps)
    table = changes.cumsum(1, dtype=np.int16).T.astype(int)  # the sums wrap round, as the changes did
    puck_x, puck_z, hidden = table[:, 2:_MATCH_COLUMNS].T
    karts = table[:, _MATCH_COLUMNS:].reshape(steps, -1, _KART_COLUMNS)
    x, z, turn, steer, acceleration, buttons = np.moveaxis(karts, -1, 0)
    pressed = (buttons[..., None] & _BUTTON_BITS) != 0
    return Clip(
        names=tuple(header["names"]),
        score=table[:, :2],
        puck=puck_x / STEPS_A_METRE + 1j * (puck_z / STEPS_A_METRE),
        puck_hidden=hidden != 0,
        positions=x / STEPS_A_METRE + 1j * (z / STEPS_A_METRE),
        headings=headings_from(turn),
        controls=np.dstack([steer / STEPS_A_CONTROL, acceleration / STEPS_A_CONTROL, pressed]),
        controls_known=tuple(header["controls_known"]),
        notes=tuple(header["notes"]),
        first_step=header["first_step"],
        remark=header["remark"],
    )
