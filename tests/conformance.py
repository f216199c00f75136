"""Compares ranklet with other tools' results and known truths for a corpus of real traces.

Usage: conformance.py CORPUS RANKLET [PARAMEDIR]
"""

import json
import re
import subprocess
import sys
from collections import Counter
from decimal import Decimal
from functools import partial
from pathlib import Path

import conformance_cases
import conformance_chrome
import conformance_counters
import conformance_exam
import conformance_iterations
import conformance_logs
import conformance_otf2
import conformance_producers
import conformance_waits
import conformance_writers
from conformance_logs import compare

# Paraver lets an inverted or overlapping state erase its neighbours; ranklet nests or drops it.
ODD_STATES = {"compss-cholesky", "gen-dimemas"}
# Where the .pcf has no label, or one that only names the event, ranklet knows Extrae's.
UNLABELLED = {"End": "Outside MPI", "Unknown state 0": "Idle", "Unknown state 1": "Running", "Unknown state 15": "Others"}
NANOSECONDS = {"s": 10**9, "ms": 10**6, "us": 10**3, "ns": 1}


def read(ranklet, *arguments):
    command = [ranklet, *map(str, arguments), "--format", "json"]
    output = subprocess.run(command, capture_output=True, check=True).stdout
    return json.loads(output, parse_float=Decimal)


def differences(name, found, expected):
    wrong = {
        key: (found.get(key), expected.get(key))
        for key in {*found, *expected}
        if found.get(key) != expected.get(key)
    }
    return name, not wrong, f"{len(wrong)} differ, as (found, expected): {wrong!r:.400}"


def paramedir_cells(path):
    """The cells that are not 0, by row and column."""
    header, *rows = path.read_text().split("\n\n")[0].split("\n")
    cells = Counter()
    for label, *values in (row.rstrip("\t").split("\t") for row in rows):
        for column, value in zip(header.split("\t")[1:], values):
            cells[label.strip(), UNLABELLED.get(column, column)] += Decimal(value)
    return +cells


def running_times(trace):
    """The time that each thread's Running records cover, straight from the file."""
    intervals, reached, times = [], {}, Counter()
    for line in trace.read_text().splitlines():
        if match := re.fullmatch(r"1:\d+:(\d+:\d+:\d+):(\d+):(\d+):1", line):
            intervals.append(("THREAD " + match[1].replace(":", "."), int(match[2]), int(match[3])))
    for lane, start, end in sorted(intervals):
        times[lane] += max(end - max(start, reached.get(lane, 0)), 0)
        reached[lane] = max(reached.get(lane, 0), end)
    return +times


def paraver_checks(corpus, view):
    for directory in sorted(path for path in (corpus / "paraver").iterdir() if path.is_dir()):
        (trace,) = directory.glob("*.prv*")
        for path in sorted(directory.glob("paramedir-*.tsv")):
            name, expected = f"{directory.name}/{path.name}", paramedir_cells(path)
            if path.stem == "paramedir-comm-bytes":
                rows = view("matrix", trace, "--by", "lane")
                found = {(row["from_lane"], row["to_lane"]): row["bytes"] for row in rows}
            elif path.stem == "paramedir-states" and directory.name in ODD_STATES:
                rows = view("profile", trace, "--by", "lane", "--match", "^Running$")
                found, expected = {row["lane"]: row["total_ns"] for row in rows}, running_times(
                    trace
                )
            else:
                kind = "MPI call" if path.stem == "paramedir-mpi" else "State"
                rows = view("profile", trace, "--type", kind, "--by", "lane")
                found = {(row["lane"], row["name"]): row["total_ns"] for row in rows}
            yield differences(name, +Counter(found), expected)


def dumped_counts(ranklet, trace):
    text = conformance_writers.run(ranklet, "convert", trace, "--format", "pjdump")
    rows = (line.split(", ") for line in text.splitlines() if line.startswith("State, "))
    return Counter((row[2], row[7]) for row in rows)


def paje_checks(corpus, view):
    for path in sorted([*corpus.glob("paje/*.json"), *corpus.glob("simgrid/*.json")]):
        trace, truth = path.with_suffix(""), json.loads(path.read_text())
        summary = view("summary", trace)
        counts, totals = Counter(), Counter()
        for row in view("states", trace):
            counts[row["type"], row["name"]] += 1
            totals[row["type"], row["name"]] += Decimal(row["duration_ns"])
        if trace.name.startswith("starpu"):
            # A task that is set twice is one state, and two of pj_dump's rows.
            counts = dumped_counts(view.args[0], trace)
        scale = NANOSECONDS[summary["time_unit"]]
        yield differences(
            f"{trace.name} states",
            {key: (counts[key], totals[key]) for key in counts},
            {
                (row["type"], row["name"]): (row["count"], Decimal(row["total"]) * scale)
                for row in truth["states"]
            },
        )
        yield compare(f"{trace.name} events", summary["events"], truth["events"])


def mpich_checks(corpus, view):
    for log in sorted([*corpus.glob("mpich/*/"), *corpus.glob("mpich/*.log")]):
        rows = view("stack", log)
        deepest = max(row["depth"] for row in rows)
        shortest = min(min(row["duration_ns"] or 0, row["self_ns"] or 0) for row in rows)
        yield f"{log.name} is sane", deepest < 32 and shortest >= 0, f"{deepest=} {shortest=}"
        if re.search("torn|overwritten|variants", log.name):
            continue
        files = sorted(log.iterdir()) if log.is_dir() else [log]
        entries = sum(file.read_bytes().count(b"\tEntering ") for file in files)
        calls = sum(row["status"] in ("closed", "open", "unclosed") for row in rows)
        yield compare(f"{log.name} has a call for each entry", calls, entries)
    places = view("where", corpus / "mpich/4.0.2-hang")
    yield compare(
        "rank 2 hangs alone",
        [(row["ranks"], row["stack"].split(" > ")[0]) for row in places],
        [("2", "internal_Recv"), ("0-1,3", "internal_Barrier")],
    )


def figure_checks(corpus, view):
    def percentages(trace, places):
        rows = view("efficiency", corpus / trace)
        return {row["metric"]: f"{row['value'] * 100:.{places}f}" for row in rows}

    yield compare(
        "epoch-mpi4 efficiency",
        percentages("paraver/epoch-mpi4", 2),
        {
            "load_balance": "98.69",
            "communication_efficiency": "98.64",
            "parallel_efficiency": "97.35",
        },
    )
    for trace in "simgrid/stencil16.paje", "simgrid/stencil16-plain.paje":
        yield compare(f"{trace} balance", percentages(trace, 1)["load_balance"], "53.1")
    for trace, pattern in {
        "simgrid/stencil16.paje": r"Rank 5 computes 2\.0 times",
        "simgrid/stencil16-plain.paje": r"Rank 5 computes 2\.0 times",
        "simgrid/stencil16-balanced.paje": "The run is healthy: .* 20 iterations",
        "paraver/epoch-mpi4": "The run is healthy: .* 10 iterations .* push_particles",
        "paraver/epoch-mpi16": "(?s)The run is healthy: [^\n]* 10 iterations [^\n]* push_particles.*"
        r"Ranks 1 and 8 stall in iteration 3, [^\n]* IPC 1\.66 .*\nStart-up takes",
        "paraver/imagemagick-omp8": "Only the first thread works",
        "mpich/4.0.2-hang": "The trace ends with calls still open: rank 2 in internal_Recv",
        "mpich/4.0.2-ring": "$",
    }.items():
        findings = "\n".join(view("summary", corpus / trace)["findings"])
        yield f"{trace} findings", bool(re.match(pattern, findings)), findings


def stack_checks(corpus, view):
    paths = [row["path"] for row in view("calls", corpus / "paraver/qsort-old")]
    nested = [path for path in paths if re.match("division.*;division.*;MPI_", path)]
    yield "qsort-old nests user functions", bool(nested), str(paths[:5])
    epoch = corpus / "paraver/epoch-mpi4"
    rows, by_call = view("calls", epoch), Counter()
    for row in rows:
        by_call[row["name"]] += row["self_ns"]
    expected = Counter()
    for (_, name), time in paramedir_cells(epoch / "paramedir-mpi.tsv").items():
        expected[name] += time if name.startswith("MPI_") else 0
    yield differences("epoch-mpi4 call sites add up to its MPI time", +by_call, +expected)
    sites = {(row["file"], row["line"]) for row in rows}
    yield "epoch-mpi4 has source lines", ("setup.F90", 668) in sites, str(sites)[:300]


def path_checks(corpus, view):
    for trace in sorted([*corpus.glob("simgrid/*.paje"), *corpus.glob("paraver/epoch-*")]):
        summary, steps = view("summary", trace), view("path", trace)
        starts = [step["start_ns"] for step in steps] + [summary["end_ns"]]
        ends = [summary["start_ns"]] + [step["end_ns"] for step in steps]
        yield compare(f"{trace.name} path has no gap or overlap", starts, ends)


def timeline_checks(corpus, ranklet):
    options = "--time", "1.35s..1.6s", "--color-by", "ipc", "--color", "never"
    command = [ranklet, "timeline", corpus / "paraver/epoch-mpi16", *options]
    text = subprocess.run(command, capture_output=True, check=True, text=True).stdout
    coldest = re.findall(r"(?m)^ rank (\d+) +\d+% \.{30}", text)
    yield compare("epoch-mpi16 has its stalled ranks coldest by IPC", coldest, ["1", "8"])


def all_checks(corpus, ranklet, paramedir):
    view = partial(read, ranklet)
    for checks in (
        paraver_checks,
        paje_checks,
        conformance_chrome.checks,
        conformance_cases.checks,
        conformance_producers.checks,
        conformance_otf2.checks,
        mpich_checks,
        figure_checks,
        stack_checks,
        conformance_counters.checks,
        conformance_waits.checks,
        conformance_iterations.checks,
        path_checks,
    ):
        yield from checks(corpus, view)
    yield from timeline_checks(corpus, ranklet)
    yield from conformance_exam.checks(corpus, ranklet)
    yield from conformance_logs.checks(corpus, ranklet)
    yield from conformance_writers.checks(corpus, ranklet, paramedir)


def main(corpus, ranklet, paramedir=None):
    outcomes = Counter()
    ranklet = str(Path(ranklet).resolve())
    for name, passed, message in all_checks(Path(corpus).resolve(), ranklet, paramedir or None):
        outcomes[bool(passed)] += 1
        if not passed:
            print(f"FAILED {name}: {message}")
    print(f"{outcomes[True]} passed, {outcomes[False]} failed")
    return 1 if outcomes[False] else 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]) if len(sys.argv) in (3, 4) else __doc__)
