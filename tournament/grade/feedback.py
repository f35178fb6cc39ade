"""One page for each student. It is a single file that names no other student, so it can be sent as it is."""

from __future__ import annotations

import base64
import re
from collections.abc import Sequence
from pathlib import Path

from data.storage.files import atomic_write
from data.support.names import prose_and_code
from tournament import course
from tournament.grade.schedule import Grading
from tournament.replay.page import clip_link, viewer_html
from tournament.replay.web import templates

_CLIP = "worst"
_LONGEST_NAME = 200  # bytes; most disks allow 255


def page_paths(folder: Path, names: Sequence[str]) -> list[Path]:
    """File names that any disk takes, and that differ even where it ignores case."""
    stems: dict[str, str] = {}
    for name in names:
        stem = plain = re.sub(r"[^\w.-]+", "_", name).lstrip(".").encode()[:_LONGEST_NAME].decode(errors="ignore")
        while stem.casefold() in stems:
            stem = f"{plain}-{len(stems) + 1}" if stem == plain else f"{stem}_"
        stems[stem.casefold()] = stem
    return [folder / f"{stem}.html" for stem in stems.values()]


def write_page(path: Path, grading: Grading) -> None:
    sheet, worst = grading.sheet, grading.worst
    page = templates(Path(__file__).parent).get_template("feedback.html")
    text = page.render(
        sheet=sheet,
        prose_and_code=prose_and_code,
        points_each=course.POINTS,
        budget=course.match_budget(sheet.agent_type),
        worst=worst,
        replay_link=clip_link(_CLIP),
        viewer=viewer_html({_CLIP: base64.b64decode(worst.clip)}) if worst else "",
    )
    with atomic_write(path) as file:
        file.write(text.encode(errors="backslashreplace"))
