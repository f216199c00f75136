"""OTF2 archives against the figures that were worked out from otf2-print's text, in NAME.json."""

import json
from collections import Counter

from conformance_logs import compare

# Those that make no event, since they are states or messages or only say how those belong together.
NO_EVENTS = ("ENTER", "LEAVE", "MPI_", "METRIC")
# Ours, and the records that they come from.
EVENTS = {
    "Program begin": "PROGRAM_BEGIN",
    "Program end": "PROGRAM_END",
    "Measurement switch": "MEASUREMENT_ON_OFF",
    "Thread fork": "THREAD_FORK",
    "Thread join": "THREAD_JOIN",
    "Thread begin": "THREAD_BEGIN",
    "Thread end": "THREAD_END",
    "Team begin": "THREAD_TEAM_BEGIN",
    "Team end": "THREAD_TEAM_END",
    "Lock acquire": "THREAD_ACQUIRE_LOCK",
    "Lock release": "THREAD_RELEASE_LOCK",
    "Task create": "THREAD_TASK_CREATE",
    "Task switch": "THREAD_TASK_SWITCH",
    "Task complete": "THREAD_TASK_COMPLETE",
    "RMA window create": "RMA_WIN_CREATE",
    "RMA window destroy": "RMA_WIN_DESTROY",
    "RMA put": "RMA_PUT",
    "RMA get": "RMA_GET",
    "RMA complete": "RMA_OP_COMPLETE_BLOCKING",
    "callsite id": "PARAMETER_UINT64",
}
# The regions that the streams run, by a part of their names.
KERNELS = {"scorep-jacobi-hybrid": "_kernelP", "scorep-mi300-metrics": "_kernel(float*"}
STRAGGLERS = {"eztrace-mix": "Rank 2 ", "eztrace-mix-openmp": "Rank 2 "}


def state_checks(name, archive, known, view):
    """Each time is rounded to a nanosecond, and the oracle rounds only the sums."""
    rows = view("states", archive)
    yield compare(f"{name} states", len(rows), known["state_count"])
    yield compare(f"{name} lanes", len({row["lane"] for row in rows}), known["lanes"])
    profile = view("profile", archive)
    profile = {row["name"]: row for row in profile if row["name"]}
    counts = {state["name"]: state["count"] for state in known["states"]}
    yield compare(f"{name} counts", {key: row["count"] for key, row in profile.items()}, counts)
    exact = known["ticks_per_second"] == 10**9
    wrong = [
        (state, profile.get(state["name"]))
        for state in known["states"]
        if abs(profile.get(state["name"], {}).get("total_ns", -1) - state["total_ns"]) > (0 if exact else state["count"])
    ]
    yield compare(f"{name} totals", wrong, [])
    statuses = Counter(row["status"] for row in view("stack", archive))
    odd = "open", "unclosed", "stray"
    yield compare(f"{name} odd frames", [statuses[key] for key in odd], [known[key] for key in odd])


def record_checks(name, archive, known, view):
    summary = view("summary", archive)
    for key in "ranks", "start_ns", "end_ns":
        yield compare(f"{name} {key}", summary[key] or 0, known[key])
    matrix = [{key: row[key] for key in ("from_rank", "to_rank", "count", "bytes")} for row in view("matrix", archive)]
    yield compare(f"{name} matrix", sorted(matrix, key=lambda row: (row["from_rank"], row["to_rank"])), known["matrix"])
    messages = view("messages", archive)
    yield compare(f"{name} messages", len(messages), known["messages"])
    yield compare(f"{name} backward", sum(row["recv_ns"] < row["send_ns"] for row in messages), known["received_before_sent"])
    events = Counter(row["type"] for row in view("events", archive))
    lone = events["Send without receive"], events["Receive without send"]
    yield compare(f"{name} lone halves", lone, (known["unmatched_sends"], known["unmatched_receives"]))
    records = {key: count for key, count in known["records"].items() if not key.startswith(NO_EVENTS)}
    yield compare(f"{name} events", {EVENTS[key]: count for key, count in events.items() if key in EVENTS}, records)
    yield compare(f"{name} problems", view("problems", archive), [])


def checks(corpus, view):
    for figures in sorted(corpus.glob("otf2/*.json")):
        name, archive, known = figures.stem, figures.with_suffix(""), json.loads(figures.read_text())
        yield from state_checks(name, archive, known, view)
        yield from record_checks(name, archive, known, view)
        if name in KERNELS:
            kernels = [state for state in known["states"] if KERNELS[name] in state["name"] and "stub" not in state["name"]]
            error = sum(row["compute_ns"] for row in view("gpu", archive)) - sum(state["total_ns"] for state in kernels)
            yield f"{name} gpu", kernels and abs(error) <= len(kernels), f"compute is off by {error} ns"
        if name in STRAGGLERS:
            sentences = [row["text"] for row in view("findings", archive)]
            yield f"{name} straggler", any(text.startswith(STRAGGLERS[name]) for text in sentences), str(sentences)
