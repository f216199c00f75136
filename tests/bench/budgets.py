"""What is measured, and the budget of each figure.

A row is a name and a function, which yields figures and makes the inputs that it needs.
"""

import math
import os
import time
from functools import cache, partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import archives
import extremes
import growth
import indexed
import inputs
from inputs import MB
from measure import RANKLET, RUNS, Failure, Figure, count_lines, once, paired, warm
from terminal import MOVES, PROTOCOLS, ZOOMS, Browser, percentile, spread

PARAMEDIR = os.environ.get("PARAMEDIR")
LARGE = {"Paraver 1 GB": inputs.paraver, "Paraver 1,024 ranks": inputs.paraver_wide}
ANALYSES = "efficiency waits path calls matrix histogram iterations phases".split()
PANES = ANALYSES + (
    "summary findings timeline states events stack profile messages where counters problems lanes types "
    "communicators sites"
).split()
# The other forms of the panes, by the keys that lead there
FORMS = {
    "profile": ["p", "b", "bp"],
    "histogram": ["b"],
    "calls": ["p"],
    "waits": ["p"],
    "counters": ["p", "bbbb"],
    "events": ["e"],
    "phases": ["p"],
    "path": ["p"],
}
FILTERS = {"states": "duration > 1ms", "events": "value > 1000000", "messages": "bytes > 1000"}
TIMELINES = {
    "with messages": [],
    "by ipc": ["C", "ipc\r"],
    "by duration": ["C", "duration\r"],
    "sorted": [">"],
    "with the path": ["P"],
}


def load(trace):
    """Reads everything, and prints next to nothing."""
    return [RANKLET, "problems", trace]


def memory_share(cost, trace, most):
    size = trace.stat().st_size
    detail = f"{cost.memory / MB:,.0f} MB for {size / MB:,.0f} MB"
    return Figure("memory", cost.memory / size, "of the file", detail, most)


def beside_md5sum(make, arguments, most, most_memory=None, make_plain=None):
    trace, plain = warm(make()), warm((make_plain or make)())
    ours, md5sum = paired([RANKLET, *arguments.split(), trace], ["md5sum", plain])
    detail = f"{ours.seconds:.3g} s; md5sum {md5sum.seconds:.3g} s"
    yield Figure("time", ours.seconds / md5sum.seconds, "md5sum", detail, most)
    if most_memory:
        yield memory_share(ours, plain, most_memory)
    return ours


def paramedir(trace):
    with TemporaryDirectory() as directory:
        table = Path(directory, "states.tsv")
        cost = once([PARAMEDIR, trace, Path(__file__).with_name("states.cfg"), table])
        if not table.exists():  # its exit status is 0 even then
            raise Failure("paramedir wrote no table")
    return cost


def paraver_load(make, most=0.5, make_plain=None):
    ours = yield from beside_md5sum(make, "profile --by lane", most, 1 / 3, make_plain)
    if PARAMEDIR and not make_plain:
        peer = paramedir(make())
        yield Figure("speed", peer.seconds / ours.seconds, "times paramedir's", f"paramedir {peer}")


@cache
def pj_dump(trace, *options):
    return once(["pj_dump", *options, warm(trace)])


def beside_pj_dump(arguments, trace, peer, least):
    (ours,) = paired([RANKLET, *arguments.split(), warm(trace)])
    detail = f"{ours.seconds:.3g} s; pj_dump {peer}"
    yield Figure("speed", peer.seconds / ours.seconds, "times pj_dump's", detail, least=least)
    return ours


def paje_load(make, make_accepted=None):
    """pj_dump refuses an unsorted file, so it reads another, and is credited with the same rate."""
    trace, accepted = make(), (make_accepted or make)()
    peer = pj_dump(accepted, "-q")
    peer = peer._replace(seconds=peer.seconds * trace.stat().st_size / accepted.stat().st_size)
    ours = yield from beside_pj_dump("profile", trace, peer, 25)
    yield memory_share(ours, trace, 1 / 2)


def paje_dump(make):
    yield from beside_pj_dump("convert --format pjdump", make(), pj_dump(make()), 30)


def chrome_ranks():
    files = [warm(path) for path in sorted(inputs.chrome_ranks().iterdir())]
    ours, md5sum = paired([RANKLET, "profile", inputs.chrome_ranks()], ["md5sum", *files])
    size = sum(path.stat().st_size for path in files)
    detail = f"{ours.seconds:.3g} s; md5sum {md5sum.seconds:.3g} s"
    yield Figure("time", ours.seconds / md5sum.seconds, "md5sum", detail, 0.6)
    detail = f"{ours.memory / MB:,.0f} MB for {size / MB:,.0f} MB"
    yield Figure("memory", ours.memory / size, "of the files", detail, 1 / 3)


def loading():
    for name, make in LARGE.items():
        yield f"load {name}", partial(paraver_load, make)
    yield "load Paraver gzipped", partial(paraver_load, inputs.paraver_gzipped, 0.8, inputs.paraver)
    yield "load Paraver short lines", partial(paraver_load, inputs.paraver_short_lines)
    yield "load Paraver OpenMP", partial(paraver_load, inputs.paraver_openmp)
    for name, make in ("SimGrid", inputs.simgrid), ("StarPU", inputs.starpu):
        yield f"load Paje {name}", partial(paje_load, make)
        yield f"dump Paje {name}", partial(paje_dump, make)
    unsorted = inputs.starpu_unsorted
    yield "load Paje unsorted (pj_dump on sorted)", partial(paje_load, unsorted, inputs.starpu)
    for name, make in ("PyTorch", inputs.chrome_one_rank), ("Python calls", inputs.chrome_calls):
        yield f"load Chrome JSON, {name}", partial(beside_md5sum, make, "profile", 0.6, 1 / 3)
    yield "load Chrome JSON, PyTorch on 8 ranks", chrome_ranks
    yield "sort Paje unsorted", partial(beside_md5sum, unsorted, "sort", 1)
    yield "stack MPICH, one rank", partial(beside_md5sum, inputs.mpich, "stack --rank 0", 1)
    yield "load a million GPU-Qin trials", partial(beside_md5sum, inputs.campaign, "crashes", 1)
    yield "load a million NVBitFI trials", partial(beside_md5sum, inputs.injections, "crashes", 1)
    yield "load FRSS of 100,000 ranks", partial(beside_md5sum, inputs.memory_log, "memory", 1)


def beyond_load(command, trace):
    """The seconds that the command adds to a load, those of the load, and both in words."""
    whole, loaded = paired([*command, warm(trace)], load(trace))
    detail = f"{whole.seconds:.3g} s; load {loaded.seconds:.3g} s"
    return whole.seconds - loaded.seconds, loaded.seconds, detail


def analysis(make, view):
    extra, loaded, detail = beyond_load([RANKLET, *view.split()], make())
    yield Figure("time", max(extra, 0) / loaded, "more loads", detail, 1)


@cache
def count_rows(*arguments):
    return count_lines([*arguments, "--format", "csv"]) - 1


def export(make, view, form):
    command = [RANKLET, view, "--limit", str(inputs.scaled(5_000_000))]
    rows = count_rows(*command, make())
    extra, _, detail = beyond_load([*command, "--format", form], make())
    if extra <= 0:
        raise Failure(f"{rows:,} rows are too few to time: {detail}")
    yield Figure("rate", rows / extra / 1e6, "million rows/s", f"{rows:,} rows, {detail}", least=5)


def conversion(make, form):
    trace = warm(make())
    (ours,) = paired([RANKLET, "convert", trace, "--format", form])
    yield Figure("time", ours.seconds, "s", f"{trace.stat().st_size / MB:,.0f} MB")


def printing():
    for form in "paje", "paraver", "chrome":
        yield f"convert SimGrid to {form}", partial(conversion, inputs.simgrid, form)
    yield "convert Paraver 1 GB to paraver", partial(conversion, inputs.paraver, "paraver")
    for name, make in LARGE.items():
        for view in ANALYSES:
            yield f"analyse {name}: {view}", partial(analysis, make, view)
        yield f"findings {name}", partial(beside_md5sum, make, "findings", 0.6)
        by_function = "counters --by function"
        yield f"analyse {name}: {by_function}", partial(analysis, make, by_function)
    for view in "findings", "waits", "gpu", "calls":
        yield f"analyse Chrome JSON: {view}", partial(analysis, inputs.chrome_one_rank, view)
    # The Paraver traces have too few messages to time.
    richest = {"states": inputs.paraver, "events": inputs.paraver, "messages": inputs.simgrid}
    for view, make in richest.items():
        for form in "text csv tsv json md".split():
            yield f"export {view} as {form}", partial(export, make, view, form)


def first_screen():
    trace, times = warm(inputs.paraver_small()), []
    for _ in range(5 * RUNS):
        with Browser(trace) as browser:
            times.append(browser.first_screen * 1000)
    yield Figure("first screen", median(times), "ms", spread(times), 30)


def pane(make, view, form=""):
    with Browser(warm(make())) as browser:
        opening = browser.answer(":", view)
        for key in form:
            opening = browser.press(key)
            browser.settle()
        keys = MOVES + (ZOOMS + MOVES if view == "timeline" else list("l" * 20 + "h" * 20))
        yield percentile(browser, keys)
        yield Figure("opening", opening * 1000, "ms", f"after {form}" if form else "from the Overview", 300)
        # The Events pane has all its rows only after e.
        if view in FILTERS and form == ("e" if view == "events" else ""):
            yield from whole_table(browser, FILTERS[view])


def work_ahead(make):
    """The other rows wait until the browser is at rest, and so has done its work ahead.

    That begins after the second frame, which has the findings.
    """
    trace = warm(make())
    with Browser(trace) as browser:
        browser.frame()
        yield Figure("opening at once", browser.press(":histogram\r") * 1000, "ms", "of the Histogram", 300)
    with Browser(trace) as browser:
        browser.frame()
        before, times = browser.own_memory(), []
        # Each pause is longer, so that the keys meet every stage of the work.
        for step in range(20):
            time.sleep(0.08 + 0.025 * step)
            times.append(browser.press("jk"[step % 2]) * 1000)
        yield Figure("slowest key", max(times), "ms", spread(times), 16)
        browser.settle()
        yield Figure("memory", (browser.own_memory() - before) / MB, "MB", f"more than {before / MB:,.0f} MB")


def pixels(make, protocol, view):
    with Browser(warm(make()), protocol) as browser:
        browser.answer(":", view)
        zooms = "0" + "+" * 16 if view == "timeline" else "l"
        moves, whole = [], []
        for key in zooms:
            browser.press(key)
            browser.settle()
            browser.press("\f")
            if PROTOCOLS[protocol] not in browser.last:
                raise Failure("the frame has no pixels")
            whole.append(len(browser.last) / 1000)
            for step in "lh":
                browser.press(step)
                moves.append(len(browser.last) / 1000)
        yield Figure("full frame", max(whole), "kB", f"median {median(whole):.1f} kB", 100)
        yield Figure("cursor", max(moves), "kB", f"one step: median {median(moves):.1f} kB", 20)
        keys = ["0", *ZOOMS, *MOVES, *ZOOMS] if view == "timeline" else MOVES
        yield percentile(browser, keys, most=33)


def timeline(make, keys):
    with Browser(warm(make())) as browser:
        browser.settle()
        opening = browser.press("2")
        completing = browser.settle()
        if not keys:
            detail = f"with phases and iterations after {opening + completing:.2f} s"
            yield Figure("first opening", opening * 1000, "ms", detail, 300)
            yield Figure("full frame", browser.frame_bytes("\x0c") / 1000, "kB", "cells", 100)
        for key in keys:
            browser.press(key)
            browser.settle()
        # The first zoom that shows a wait has the waits worked out.
        for key in "+" * 12 + "0":
            browser.press(key)
            browser.settle()
        yield percentile(browser, ZOOMS + MOVES + ZOOMS)


def whole_table(browser, expression):
    yield Figure("search", browser.answer("/", "no such name") * 1000, "ms", "no match", 300)
    yield Figure("filter", browser.answer("f", expression) * 1000, "ms", expression, 300)
    browser.press("u")
    times = []
    for _ in range(8):
        browser.settle()
        times.append(browser.press(">") * 1000)
    yield Figure("sort", max(times), "ms", f"8 columns: {spread(times)}", 300)


def comparison():
    with Browser("diff", options=["-i", *(warm(make()) for make in LARGE.values())]) as browser:
        browser.settle()
        browser.press("p")
        browser.settle()
        yield percentile(browser, MOVES + list("l" * 20 + "h" * 20))
        browser.answer(":", "profile")
        yield Figure("other run", browser.press("v") * 1000, "ms", "in the Profile", 300)


def browsing():
    yield "open 1 MB", first_screen
    yield "keys: diff of the two large Paraver traces", comparison
    for name, make in LARGE.items():
        for view in PANES:
            yield f"keys {name}: {view}", partial(pane, make, view)
            for form in FORMS.get(view, []):
                yield f"keys {name}: {view}, after {form}", partial(pane, make, view, form)
        yield f"keys {name}: during work ahead", partial(work_ahead, make)
        for what, keys in TIMELINES.items():
            yield f"keys {name}: timeline {what}", partial(timeline, make, keys)
        for protocol in PROTOCOLS:
            for view in "timeline", "matrix":
                yield f"pixels {name}: {view}, {protocol}", partial(pixels, make, protocol, view)


def capped(arguments, trace, factor, megabytes=None):
    """Caps that grow with the input: a cost that is not linear breaks them at ten times."""
    seconds = 2 * factor
    cost = once([RANKLET, *arguments.split(), warm(trace)], patience=3 * seconds)
    detail = f"`{arguments}` on {trace.stat().st_size / MB:,.0f} MB"
    yield Figure("time", cost.seconds, "s", detail, seconds)
    yield Figure("memory", cost.memory / MB, "MB", detail, megabytes or 500 * factor)


def extreme(pieces, amount, view, factor):
    yield from capped(view, inputs.extreme(pieces, amount * factor), factor)


def reversed_file(factor):
    yield from capped("summary", inputs.paraver(100 * MB * factor, True), factor)


def gigabytes(factor):
    trace = inputs.paraver(1000 * MB * factor)
    try:
        yield from capped("profile --by lane", trace, factor)
        cut = "convert --only --time 45%..55% --format paraver"
        yield from capped(cut, trace, factor, min(500 * factor, 1000))
    finally:
        if factor > 1:
            trace.unlink()


def scaling():
    for factor in 1, 10:
        for name, pieces, amount, view in [
            ("ranks", extremes.ranks, 100_000, "summary"),
            ("names", extremes.names, 1_000_000, "profile"),
            ("calls deep", extremes.recursion, 6_000, "profile"),
            ("unmatched links", extremes.unmatched_links, 1_000_000, "summary"),
        ]:
            figures = partial(extreme, pieces, amount, view, factor)
            yield f"scale {amount * factor:,} {name}", figures
        yield f"scale {100 * factor:,} MB reversed", partial(reversed_file, factor)
        yield f"scale {factor} GB", partial(gigabytes, factor)


ROWS = [*loading(), *archives.ROWS, *printing(), *browsing(), *scaling(), *indexed.ROWS, *growth.rows()]
