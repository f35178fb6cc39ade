"""Finds the pictures in people's own folders, and the file that labels each."""

from __future__ import annotations

import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageOps

from data.support.errors import UserError

LAYOUTS = "NAME.png with NAME.csv, NAME_im.png with NAME_seg.png, or images/NAME.png with masks/NAME.png"
PICTURE_SUFFIXES = (".png", ".jpg", ".jpeg", ".bmp", ".gif", ".tif", ".tiff", ".webp")


class LabelledPicture(NamedTuple):
    image: Path
    label: Path  # a CSV file, or a mask

    @property
    def has_mask(self) -> bool:
        return self.label.suffix.lower() != ".csv"


def _natural_order(path: Path) -> list[str | int]:
    """Puts 9.png before 10.png."""
    return [int(part) if index % 2 else part for index, part in enumerate(re.split(r"(\d+)", str(path)))]


def _is_hidden(path: Path) -> bool:
    return any(part.startswith(".") or part == "__MACOSX" for part in path.parts)


def visible_files(source: Path) -> list[Path]:
    """The file itself, or all the files under a folder that are not hidden."""
    if not source.is_dir():
        return [source]
    files = (path for path in source.rglob("*") if path.is_file() and not _is_hidden(path.relative_to(source)))
    return sorted(files, key=_natural_order)


def to_rgb(stored: Image.Image) -> Image.Image:
    image = ImageOps.exif_transpose(stored)
    if image.mode.startswith("I"):  # 16-bit grey, which Pillow would clip instead of scaling
        image = Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
    return image.convert("RGB")


def find_pictures(folder: Path, files: Sequence[Path]) -> list[LabelledPicture]:
    """`files` are the folder's. Where some of a folder's pictures have labels, all of them must."""
    pictures = [path for path in files if path.suffix.lower() in PICTURE_SUFFIXES]
    by_name = {path.with_suffix(""): path for path in pictures}
    tables = {path.with_suffix(""): path for path in files if path.suffix.lower() == ".csv"}

    def label_of(image: Path) -> Path | None:
        mask = None
        if image.stem.endswith("_im"):
            mask = by_name.get(image.with_name(image.stem.removesuffix("_im") + "_seg"))
        elif image.parent.name == "images":
            mask = by_name.get(image.parent.with_name("masks") / image.stem)
        return mask or tables.get(image.with_suffix(""))

    found = [LabelledPicture(image, label) for image in pictures if (label := label_of(image))]
    used = {path for pair in found for path in pair}
    labelled_folders = {pair.image.parent for pair in found}
    if strays := [path for path in pictures if path not in used and path.parent in labelled_folders]:
        raise UserError(
            f"{len(strays)} pictures in {folder} have no label, such as {strays[0]}. Label them or move them away. "
            "An empty CSV file or mask says that a picture shows no puck."
        )
    return found
