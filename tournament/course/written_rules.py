"""The assignment's written rules that can be tested, and what would only fail on another machine."""

from __future__ import annotations

import ast
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import fmean

from tournament.course import ACT_BUDGET, STAFF_AGENTS, STEPS, match_budget
from tournament.course.code import PackageCode
from tournament.course.findings import Cost, Finding
from tournament.course.libraries import LIBRARIES, dependencies
from tournament.course.watch import Evidence

_OLDEST_PYTHON = (3, 9)  # that a grader is known to run
_WARM_UP_STEPS = 5  # TorchScript optimises itself in its first calls


def findings_from(evidence: Evidence, agent_type: str, package: Path) -> Iterator[Finding]:
    yield from _portability(evidence, package)
    if agent_type not in ACT_BUDGET:
        text = f"agent_type is {agent_type!r}, which the grader plays as a state agent. Make it 'state' or 'image'."
        yield Finding(Cost.BREAKS_RULE, text)
    yield from _image_route(evidence) if agent_type == "image" else _state_route(evidence)
    if "pystk" in evidence.packages:
        yield Finding(Cost.BREAKS_RULE, "an agent may not use pystk. Import it only in code that does not play.")
    for name in sorted(set(STAFF_AGENTS).intersection(evidence.packages) - {package.name}):
        yield Finding(Cost.BREAKS_RULE, f"it imports {name}, and no part of a staff agent may be in a submission.")


def _state_route(evidence: Evidence) -> Iterator[Finding]:
    rule = "a state agent must be one deep network, saved as TorchScript"
    if not (evidence.script_files and evidence.script_calls):
        remedy = "Save it with torch.jit.script(network).save(FILE), and load it with torch.jit.load."
        yield Finding(Cost.BREAKS_RULE, f"{rule}, and its `act` ran no such file. {remedy}")
    elif evidence.script_files > 1:
        yield Finding(Cost.BREAKS_RULE, f"{rule}, and it loads {evidence.script_files}. Script them as one module.")


def _image_route(evidence: Evidence) -> Iterator[Finding]:
    if not (evidence.holds_network or evidence.script_calls):
        rule = "an image agent must process its images with a deep network"
        yield Finding(Cost.BREAKS_RULE, f"{rule}, and it holds no torch network. Find the puck with one.")


def _portability(evidence: Evidence, package: Path) -> Iterator[Finding]:
    for path in evidence.relative[:1]:
        text = f"it uses the path {path!r}, which exists only while it is a folder in the working directory."
        yield Finding(Cost.NOT_PORTABLE, f"{text} A zip is unpacked elsewhere. Start the path from Path(__file__).")
    for path in evidence.outside[:1]:
        text = f"it reads {Path(path).name}, which is not in the zip or package."
        yield Finding(Cost.NOT_PORTABLE, f"{text} Keep that in the package, beside its code.")
    code = PackageCode(package)
    for module in code.reached:
        if line := _line_too_new(package / module):
            text = f"{module}, line {line}, does not parse on Python 3.9."
            yield Finding(Cost.NOTE, f"{text} The course's grader may run that, so write it another way.")
    imported = {name.partition(".")[0] for name in code.imports()}.intersection(evidence.packages)
    if unlisted := imported - sys.stdlib_module_names - LIBRARIES:
        for name in sorted(unlisted & dependencies()):
            text = f"it imports {name}, which is here only because a library needs it."
            yield Finding(Cost.NOTE, f"{text} A grader with older libraries may lack it.")


def _line_too_new(module: Path) -> int | None:
    try:
        ast.parse(module.read_bytes(), feature_version=_OLDEST_PYTHON)
    except SyntaxError as error:
        return error.lineno
    return None


def projected_seconds(step_seconds: Sequence[float]) -> float:
    """Of `act` in a whole match that began with these steps. A slow start counts once, as it does on the grader."""
    settled = step_seconds[min(_WARM_UP_STEPS, len(step_seconds) // 2) :]
    return sum(step_seconds) + fmean(settled) * max(STEPS - len(step_seconds), 0)


def findings_about_time(seconds: float, agent_type: str, evidence: Evidence) -> Iterator[Finding]:
    """`seconds` is that of `act` in a whole match."""
    if seconds < match_budget(agent_type):
        return
    effect = (
        f"act is over the time budget: about {seconds:.0f} s a match, of {match_budget(agent_type):g}. The local "
        "grader stops the team for the rest of such a match, and the written rules call it a forfeit."
    )
    if agent_type == "image" and evidence.holds_network and not evidence.uses_gpu:
        hope = "But this was on a CPU, and the course sets its limit on a fast GPU, where it may well be in time."
        remedy = "For that, the network must move to 'cuda' where torch.cuda.is_available()."
        yield Finding(Cost.NOTE, f"{effect} {hope} {remedy}")
    else:
        yield Finding(Cost.BREAKS_RULE, f"{effect} The limit is set on a fast GPU. Do less in each step.")
