"""Rewrite the stock rink's scene so that everything stands where it does in the course's."""

from __future__ import annotations

from pathlib import Path
from xml.etree import ElementTree

from data import rink

_SLOT_Y, _ITEM_Y, _DROP_Y = 0.10, 0.15, 7.0  # m above the ice
_FACING = (0.0, 180.0)  # degrees, for red and for blue


def _add(scene: ElementTree.Element, tag: str, point: complex, height: float, heading: float) -> None:
    numbers = {"x": point.real, "y": height, "z": point.imag, "h": heading}
    ElementTree.SubElement(scene, tag, {name: f"{number:.2f}" for name, number in numbers.items()})


def lay_out_course_rink(path: Path) -> None:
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
