"""How long the browser takes to answer Esc, in each kind of long step."""

import os
import time
from functools import partial
from statistics import median
from tempfile import TemporaryDirectory

import inputs
from measure import RUNS, Figure, warm
from terminal import FRAME_END, Browser

BUDGET = 100  # milliseconds
# The keys that lead up to a step, and those that begin it
STEPS = {
    "Timeline": ("", ":timeline\r"),
    "Counters": ("", ":counters\r"),
    "Stack": ("", ":stack\r"),
    "levels of a timeline": (":timeline\r:type Function stack\r", ":unfold all\r"),
    "colours by a counter": (":timeline\r", ":color-by ipc\r"),
    "a collapse": (":stack\r", ":collapse\r"),
    "a filter": (":events\r", ":where value * 3 > 1000000\r"),
    "a sort": (":events\r", ":sort -value\r"),
    "a search": (":events\r", "/value == 987654321987\r"),
    "groups": (":events\r", ":by time\r"),
    "an export": (":events\r", "x{directory}/out.csv\r"),
    "a sorted export": (":states\r:sort -duration\r", "x{directory}/out.csv\r"),
    "a cut": (":timeline\r", "x{directory}/out.prv\r"),
    "a conversion": (":timeline\r", "x{directory}/out.paje\r"),
}
# Esc comes this many seconds into the step, so that it meets different phases.
DELAYS = 0.06, 0.25, 1


def one_lane(count):
    """All records are on the first of two lanes."""
    yield b"#Paraver (01/01/2025 at 00:00):%d_ns:0:1:2(1:1,1:1)\n" % (10 * count)
    call = (
        b"1:0:1:1:1:%d:%d:%d\n2:0:1:1:1:%d:60000019:%d:42000050:%d:42000059:7\n"
        b"2:0:1:1:1:%d:50000001:1\n2:0:1:1:1:%d:50000001:0:60000019:0\n"
    )
    for i in range(count):
        at = 10 * i
        yield call % (at, at + 2 + i * i % 7, 1 + i % 3, at, 1 + i % 5, i * i % 997, at + 1, at + 2)


def lopsided():
    path = inputs.extreme(one_lane, 6_000_000)
    counters = "7 42000050 PAPI_TOT_INS\n7 42000059 PAPI_TOT_CYC\n"
    trace = path.with_suffix(".prv")
    if not trace.exists():
        trace.hardlink_to(path)
    trace.with_suffix(".pcf").write_text("EVENT_TYPE\n" + counters)
    return trace


def finishes(browser, seconds):
    """Whether a frame comes within that time."""
    seen, deadline = b"", time.perf_counter() + seconds
    while FRAME_END not in seen and (left := deadline - time.perf_counter()) > 0:
        seen += browser.read(left)
    return FRAME_END in seen


def answers(trace, before, keys):
    """The milliseconds from Esc to a finished frame, for each delay that the step outlasts."""
    with TemporaryDirectory(dir=inputs.WORK) as directory, Browser(trace) as browser:
        if before:
            browser.press(before)
            browser.settle()
        for delay in DELAYS:
            os.write(browser.terminal, keys.format(directory=directory).encode())
            if finishes(browser, delay):
                return
            yield 1000 * browser.press("\x1b")


def stop(make):
    trace = warm(make())
    for what, (before, keys) in STEPS.items():
        runs = [max(answers(trace, before, keys), default=0) for _ in range(RUNS)]
        detail = "the slowest answer of a run" if any(runs) else "it is over before Esc comes"
        yield Figure(f"Esc in {what}", median(runs), "ms", detail, BUDGET)


ROWS = [
    ("stop Paraver 1 GB", partial(stop, inputs.paraver)),
    ("stop one busy lane", partial(stop, lopsided)),
]
