"""Wall time, CPU time and peak memory of whole processes."""

import math
import os
import signal
import subprocess
import tempfile
import time
from statistics import median
from typing import NamedTuple

RANKLET = os.environ.get("RANKLET") or "build/ranklet"
RUNS = int(os.environ.get("RUNS") or 3)
PATIENCE = 120  # seconds, after which a process counts as hung


class Failure(Exception):
    """There is no figure, for this reason."""


class Refusal(Failure):
    """The program said that the command does not suit the input."""


class Figure(NamedTuple):
    what: str
    value: float
    unit: str
    detail: str
    most: float = math.inf
    least: float = 0


class Cost(NamedTuple):
    seconds: float
    memory: int
    cpu: float

    def __str__(self):
        return f"{self.seconds:.3g} s, {self.memory / 1e6:,.0f} MB"


def once(command, patience=PATIENCE, output=subprocess.DEVNULL, statuses=(0,)):
    with tempfile.TemporaryFile() as errors:
        start = time.perf_counter()
        process = subprocess.Popen(command, stdout=output, stderr=errors)
        signal.signal(signal.SIGALRM, lambda *_: os.kill(process.pid, signal.SIGKILL))
        signal.alarm(patience)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        signal.alarm(0)
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode not in statuses:
            errors.seek(0)
            said = " ".join(errors.read(200).decode(errors="replace").split())
            kind = Refusal if process.returncode == 2 else Failure
            raise kind(f"{command[0]}: status {process.returncode} after {seconds:.3g} s {said}")
    return Cost(seconds, usage.ru_maxrss * 1024, usage.ru_utime + usage.ru_stime)


def paired(*commands):
    """The median cost of each, over runs that alternate so that all meet the same machine."""
    rounds = [[once(command) for command in commands] for _ in range(RUNS)]
    return [Cost(*map(median, zip(*costs))) for costs in zip(*rounds)]


def warm(path):
    """Brings the file into the page cache."""
    once(["cat", path])
    return path


def count_lines(command):
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        return sum(block.count(b"\n") for block in iter(process.stdout.read1, b""))
