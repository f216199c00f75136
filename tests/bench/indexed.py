"""`ranklet index`, and the browser on a trace that has one."""

import os
import shutil
from functools import partial
from statistics import median

import inputs
from inputs import MB
from measure import RANKLET, RUNS, Cost, Figure, once, warm
from terminal import MOVES, ZOOMS, Browser, percentile, spread

DIRECTORY = inputs.WORK / "indexes"
OPTIONS = ["--index-dir", DIRECTORY]
PANES = ("summary findings timeline states events stack profile messages where counters efficiency "
         "waits path calls matrix histogram iterations phases sites").split()
# Keys that lead to another form of a pane, for which the index holds more
FORMS = {"counters": "p", "events": "e", "phases": "b"}


def forget(*paths):
    """Takes the files out of the page cache."""
    for path in paths:
        descriptor = os.open(path, os.O_RDONLY)
        os.fsync(descriptor)
        os.posix_fadvise(descriptor, 0, 0, os.POSIX_FADV_DONTNEED)
        os.close(descriptor)


def making(trace):
    rounds = []
    for _ in range(RUNS):
        shutil.rmtree(DIRECTORY, ignore_errors=True)
        os.sync()
        rounds.append([once(["md5sum", warm(trace)]), once([RANKLET, "index", trace, *OPTIONS])])
    md5sum, ours = (Cost(*map(median, zip(*costs))) for costs in zip(*rounds))
    size = sum(path.stat().st_size for path in DIRECTORY.iterdir())
    detail = f"{ours.seconds:.3g} s; md5sum {md5sum.seconds:.3g} s"
    yield Figure("making", ours.seconds / md5sum.seconds, "md5sum", detail, 1.5)
    yield Figure("its memory", max(cost.memory for _, cost in rounds) / MB, "MB", "peak", 1000)
    yield Figure("its size", size / trace.stat().st_size, "of the file", f"{size / MB:,.0f} MB")


def to_overview(trace):
    """The milliseconds until the last frame that comes by itself, which has the findings."""
    with Browser(trace, options=OPTIONS) as browser:
        return (browser.first_screen + browser.settle()) * 1000


def opening(trace):
    (index,) = DIRECTORY.iterdir()
    cold = []
    for _ in range(RUNS):
        forget(index, trace)
        cold.append(to_overview(trace))
    yield Figure("to the Overview, cold", median(cold), "ms", spread(cold))
    warm(index)
    times = [to_overview(trace) for _ in range(3 * RUNS)]
    yield Figure("to the Overview", median(times), "ms", spread(times), 100)


def pane(trace, view, form=""):
    # Some kernels drop pages that have not been read for a while.
    warm(*DIRECTORY.iterdir())
    with Browser(trace, options=OPTIONS) as browser:
        opens = browser.answer(":", view)
        if form:
            opens, view = browser.press(form), f"{view}, after {form}"
        keys = MOVES + (ZOOMS + MOVES) * (view == "timeline")
        yield Figure(f"{view}: opening", opens * 1000, "ms", "the first", 300)
        figure = percentile(browser, keys)
        yield figure._replace(what=f"{view}: {figure.what}")
        yield Figure(f"{view}: memory", browser.own_memory() / MB, "MB", "not page cache", 300)


def whole(make, keep=True):
    trace = make()
    try:
        yield from making(trace)
        yield from opening(trace)
        for view in PANES:
            yield from pane(trace, view)
        for view, form in FORMS.items():
            yield from pane(trace, view, form)
    finally:
        shutil.rmtree(DIRECTORY, ignore_errors=True)
        if not keep:
            trace.unlink()


ROWS = [
    ("index Paraver 1 GB", partial(whole, inputs.paraver)),
    ("index Paraver 1,024 ranks", partial(whole, inputs.paraver_wide)),
    ("index Paraver 10 GB", partial(whole, partial(inputs.paraver, 10_000 * MB), keep=False)),
]
