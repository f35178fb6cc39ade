"""Spread jobs over processes, here or on a Ray cluster. A process that dies costs only its current job."""

from __future__ import annotations

import argparse
import logging
import multiprocessing
import os
import signal
import sys
from collections.abc import Callable, Generator, Iterable, Iterator
from itertools import islice
from multiprocessing.connection import Connection, wait
from typing import Any, NamedTuple, TypeVar

from data.support import commands
from data.support.errors import UserError
from data.support.system import NeedsNewProcess, cores, describe_exit, die_with_parent

Job = TypeVar("Job")
Result = TypeVar("Result")
_ONE_THREAD = {"LP_NUM_THREADS": "0", "OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}


class Crash(NamedTuple):
    """Given in place of a result when the job's process died."""

    reason: str


def add_options(parser: argparse.ArgumentParser, ray: bool = True) -> None:
    parser.add_argument("-j", "--parallel", type=commands.COUNT, default=cores(), metavar="N", help="processes")
    if ray:
        parser.add_argument("--ray", metavar="ADDRESS", help="use this Ray cluster, N jobs at a time")


def run_jobs(
    work: Callable[[Job], Result], jobs: Iterable[Job], workers: int, ray_address: str | None = None
) -> Generator[tuple[Job, Result | Crash], None, None]:
    """Yield each job with its result, as they finish. Processes are reused, so `work` may keep things loaded."""
    if ray_address is not None:
        return _run_on_ray(work, iter(jobs), workers, ray_address)
    return _run_here(work, iter(jobs), workers)


def _serve(work: Callable[[Any], Any], pipe: Connection, share_cores: bool) -> None:
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())  # unwind, so that recordings are closed
    die_with_parent(signal.SIGTERM)
    if share_cores:
        os.environ.update(_ONE_THREAD)
    while True:
        job = pipe.recv()
        try:
            result = work(job)
        except (UserError, OSError, NeedsNewProcess) as error:
            result = error
        pipe.send(result)


def _run_here(
    work: Callable[[Job], Result], jobs: Iterator[Job], workers: int
) -> Generator[tuple[Job, Result | Crash], None, None]:
    context = multiprocessing.get_context("spawn")  # the engine does not survive a fork
    processes: dict[Any, Any] = {}
    busy: dict[Any, Job] = {}

    def assign(job: Job, pipe: Any = None) -> None:
        if pipe is None:
            pipe, theirs = context.Pipe()
            process = context.Process(target=_serve, args=(work, theirs, workers > 1), daemon=True)
            process.start()
            processes[pipe] = process
            theirs.close()
        busy[pipe] = job
        pipe.send(job)

    def retire(pipe: Any) -> int:
        process = processes.pop(pipe)
        process.terminate()
        process.join()
        return process.exitcode

    try:
        for job in islice(jobs, workers):
            assign(job)
        while busy:
            pipe: Any = wait(list(busy))[0]
            job = busy.pop(pipe)
            try:
                result = pipe.recv()
            except (EOFError, ConnectionError):
                result, pipe = Crash(f"the engine's process {describe_exit(retire(pipe))}"), None
            if isinstance(result, NeedsNewProcess):
                retire(pipe)
                assign(job)
                continue
            if isinstance(result, Exception):
                raise result
            for following in islice(jobs, 1):
                assign(following, pipe)
            yield job, result
    finally:
        for process in processes.values():
            process.terminate()
        for process in processes.values():
            process.join(15)
            process.kill()


def _run_on_ray(
    work: Callable[[Job], Result], jobs: Iterator[Job], workers: int, address: str
) -> Generator[tuple[Job, Result | Crash], None, None]:
    try:
        import ray
    except ImportError:
        raise UserError("--ray needs Ray. Run `pip install '.[ray]'` in the project's folder.") from None
    ray.init(address, logging_level=logging.ERROR, runtime_env={"env_vars": _ONE_THREAD})

    def work_or_exit(job: Job) -> Result:
        try:
            return work(job)
        except NeedsNewProcess:
            os._exit(0)  # Ray then retries the job in another process

    try:
        remote: Any = ray.remote(max_retries=workers + 2)(work_or_exit)
        busy = {remote.remote(job): job for job in islice(jobs, workers)}
        while busy:
            (finished,), _ = ray.wait(list(busy))
            job = busy.pop(finished)
            busy.update((remote.remote(following), following) for following in islice(jobs, 1))
            try:
                result = ray.get(finished)
            except ray.exceptions.WorkerCrashedError:
                result = Crash("the engine's process died")
            yield job, result
    finally:
        ray.shutdown()
