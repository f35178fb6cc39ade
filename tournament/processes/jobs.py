"""Spread jobs over processes, here or on a Ray cluster. A process that dies costs only its current job."""

from __future__ import annotations

import argparse
import logging
import multiprocessing
import os
import sys
import threading
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import suppress
from itertools import islice
from multiprocessing.connection import Connection, wait
from typing import Any, NamedTuple, TypeVar

from data.support import commands, system
from data.support.errors import MachineFault, UserError
from data.support.system import NeedsNewProcess, cores

Job = TypeVar("Job")
Result = TypeVar("Result")
_ONE_THREAD = {"LP_NUM_THREADS": "0", "OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
_SECONDS_TO_STOP = 30  # enough for two teams to finish writing


class Crash(NamedTuple):
    """Given in place of a result when the job's process died, or the machine failed it."""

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


def _stop_when_closed(lifeline: Connection) -> None:
    wait([lifeline])  # which also returns if the parent is killed
    system.interrupt_main_thread()


def _serve(work: Callable[[Any], Any], pipe: Connection, lifeline: Connection, share_cores: bool) -> None:
    system.leave_terminal()
    system.on_stop_signals(sys.exit)  # unwind, so that recordings are closed
    threading.Thread(target=_stop_when_closed, args=(lifeline,), daemon=True).start()
    if share_cores:
        os.environ.update(_ONE_THREAD)
    with suppress(EOFError, ConnectionError):  # the parent has gone
        while True:
            job = pipe.recv()
            try:
                result = work(job)
            except MachineFault as fault:
                result = Crash(str(fault))
            except (UserError, OSError, NeedsNewProcess) as error:
                result = error
            pipe.send(result)


class _Worker:
    def __init__(self, work: Callable[[Any], Any], share_cores: bool) -> None:
        context = multiprocessing.get_context("spawn")  # the engine does not survive a fork
        self.pipe, their_pipe = context.Pipe()
        their_lifeline, self._lifeline = context.Pipe(duplex=False)
        with their_pipe, their_lifeline:
            arguments = (work, their_pipe, their_lifeline, share_cores)
            self._process = context.Process(target=_serve, args=arguments, daemon=True)
            self._process.start()

    def ask_to_stop(self) -> None:
        self._lifeline.close()

    def stop(self) -> int | None:
        """Gives its exit code."""
        self.ask_to_stop()
        self._process.join(_SECONDS_TO_STOP)
        self._process.kill()
        self._process.join()
        self.pipe.close()
        return self._process.exitcode


def _run_here(
    work: Callable[[Job], Result], jobs: Iterator[Job], workers: int
) -> Generator[tuple[Job, Result | Crash], None, None]:
    alive: dict[Any, _Worker] = {}  # by their pipes
    busy: dict[Any, Job] = {}

    def assign(job: Job, pipe: Any = None) -> None:
        if pipe is None:
            worker = _Worker(work, share_cores=workers > 1)
            pipe, alive[worker.pipe] = worker.pipe, worker
        busy[pipe] = job
        with suppress(ConnectionError):  # the worker has died, which the wait for its result finds out
            pipe.send(job)

    try:
        for job in islice(jobs, workers):
            assign(job)
        while busy:
            pipe: Any = wait(list(busy))[0]
            job = busy.pop(pipe)
            try:
                result = pipe.recv()
            except (EOFError, ConnectionError):
                result, pipe = Crash(f"the engine's process {system.describe_exit(alive.pop(pipe).stop())}"), None
            if isinstance(result, NeedsNewProcess):
                alive.pop(pipe).stop()
                assign(job)
                continue
            if isinstance(result, Exception):
                raise result
            for following in islice(jobs, 1):
                assign(following, pipe)
            yield job, result
    finally:
        for worker in alive.values():
            worker.ask_to_stop()
        for worker in alive.values():
            worker.stop()


def connect_to_ray(address: str) -> Any:
    """The `ray` module, once it has joined that cluster."""
    try:
        import ray
    except ImportError:
        raise UserError("--ray needs Ray. Run `pip install '.[ray]'` in the project's folder.") from None
    ray.init(address, logging_level=logging.ERROR, runtime_env={"env_vars": _ONE_THREAD})
    return ray


def _run_on_ray(
    work: Callable[[Job], Result], jobs: Iterator[Job], workers: int, address: str
) -> Generator[tuple[Job, Result | Crash], None, None]:
    ray = connect_to_ray(address)

    def work_or_exit(job: Job) -> Result | Crash:
        try:
            return work(job)
        except MachineFault as fault:
            return Crash(str(fault))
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
