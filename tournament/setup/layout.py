"""Undo what SuperTuxKart has changed in the rink and the karts since the course's copy of it was made."""

from __future__ import annotations

from pathlib import Path
from xml.etree import ElementTree

from data import rink
from tournament.setup.editing import rewrite
from tournament.setup.meshes import restore_rink

_SLOT_Y, _ITEM_Y, _DROP_Y = 0.10, 0.15, 7.0  # m above the ice
_FACING = (0.0, 180.0)  # degrees, for red and for blue
# A file, a pattern in it, and what the course has there. Agents can read a kart's name; the rest shows in frames.
_SETTINGS = (
    ("karts/sara_the_racer/kart.xml", r'(<kart\s+name\s*=\s*)"[^"]*"', r'\1"Sara the Racer"'),
    ("karts/sara_the_wizard/kart.xml", r'(<kart\s+name\s*=\s*)"[^"]*"', r'\1"Sara the Wizard"'),
    ("karts/sara_the_racer/kart.xml", r"<lean [^>]*>", '<lean max="*0-6.6"/>'),
    ("kart_characteristics.xml", r'<lean max="12.0" speed="12.0"', '<lean max="6.6" speed="15.0"'),
    ("gfx/kart_exhaust.xml", r"<color [^>]*>", '<color min="255 255 255" max="0 0 0"/>'),
    ("gfx/skid2.xml", r"<color [^>]*>", '<color min="255 50 255" max="255 150 255"/>'),
)


def make_like_the_course(data: Path) -> None:
    track = data / "tracks" / rink.TRACK
    _lay_out(track / "scene.xml")
    restore_rink(track / f"{rink.TRACK}_track.spm", track / "invisible_wall.spm")
    for name, pattern, replacement in _SETTINGS:
        rewrite(data / name, (pattern, replacement))


def _add(scene: ElementTree.Element, tag: str, point: complex, height: float, heading: float) -> None:
    numbers = {"x": point.real, "y": height, "z": point.imag, "h": heading}
    ElementTree.SubElement(scene, tag, {name: f"{number:.2f}" for name, number in numbers.items()})


def _lay_out(path: Path) -> None:
    tree = ElementTree.parse(path)
    scene = tree.getroot()
    for replaced in ("start", "item", "big-nitro", "object[@id='field_lining']"):  # the course paints no lines
        for element in scene.findall(replaced):
            scene.remove(element)
    for puck in scene.findall("object[@soccer_ball='true']"):
        puck.set("xyz", f"{rink.PUCK_DROP.real:.2f} {_DROP_Y:.2f} {rink.PUCK_DROP.imag:.2f}")
    for tag, places in (("item", rink.ITEM_BOXES), ("big-nitro", rink.BIG_NITRO)):
        for point, heading in places.items():
            _add(scene, tag, point, _ITEM_Y, heading)
    for slots in zip(*rink.KICKOFF_SLOTS):
        for team in (1, 0):  # the engine reads blue's slot first
            _add(scene, "start", slots[team], _SLOT_Y, _FACING[team])
    tree.write(path)
