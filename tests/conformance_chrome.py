"""Chrome traces against the figures that Python's json gives for them, and their known stragglers."""

import json
from collections import Counter
from tempfile import TemporaryDirectory

from conformance_logs import compare
from conformance_writers import run

GPU_FIGURES = {
    "span_ns": "span_ns",
    "idle_ns": "idle_ns",
    "compute_ns": "compute_ns",
    "communication_ns": "comm_ns",
    "overlap_ns": "overlap_ns",
}


def same(name, found, expected):
    wrong = {key: (found.get(key), expected.get(key)) for key in {*found, *expected}}
    wrong = {key: pair for key, pair in wrong.items() if pair[0] != pair[1]}
    return name, not wrong, f"{len(wrong)} differ, as (found, expected): {wrong!r:.400}"


def state_checks(name, trace, truth, view):
    expected = {(row["type"] or "State", row["name"]): row for row in truth["states"]}
    columns = "type,name,lane,duration_ns"
    states = [row for row in view("states", trace, "--columns", columns) if row["type"] != "Activity"]
    counts, sums = Counter(), Counter()
    for row in states:
        counts[row["type"], row["name"]] += 1
        sums[row["type"], row["name"]] += row["duration_ns"]
    yield same(
        f"{name} states",
        {key: (counts[key], sums[key]) for key in counts},
        {key: (row["count"], row["sum_ns"]) for key, row in expected.items()},
    )
    rows = [row for row in view("profile", trace) if row["type"] != "Activity"]
    yield same(
        f"{name} profile",
        {(row["type"], row["name"]): (row["count"], row["total_ns"]) for row in rows},
        {key: (row["count"], row["total_ns"]) for key, row in expected.items()},
    )
    yield compare(f"{name} lanes", len({row["lane"] for row in states}), truth["lanes"])
    yield compare(f"{name} flows", len(view("messages", trace)), truth["flows"])
    yield compare(f"{name} matrix", view("matrix", trace), [])
    yield same(
        f"{name} GPUs",
        {
            row["rank"]: [row[column] for column in GPU_FIGURES]
            for row in view("gpu", trace)
        },
        {
            file["rank"]: [file["gpu"][key] for key in GPU_FIGURES.values()]
            for file in truth["files"]
            if "gpu" in file
        },
    )


def summary_checks(trace, truth, view):
    summary, files, phases = view("summary", trace), truth["files"], Counter(truth["phases"])
    start = min(file["base_ns"] + file["start_ns"] for file in files)
    end = max(file["base_ns"] + file["end_ns"] for file in files)
    yield compare(
        f"{trace.name} counts",
        [summary[key] for key in ("ranks", "states", "events", "messages")],
        [truth["ranks"], truth["state_count"], phases["i"] + phases["I"], truth["messages"]],
    )
    yield compare(f"{trace.name} length", summary["end_ns"] - summary["start_ns"], end - start)
    absent = (files[0]["world_size"] or 0) > len(files)
    kinds = {row["kind"] for row in view("problems", trace)}
    yield compare(f"{trace.name} problems", kinds, {"absent_rank"} if absent else set())


def straggler_checks(corpus, view):
    first = view("findings", corpus / "kineto-gloo-4ranks")[0]
    yield compare("kineto-gloo-4ranks blames rank 2", str(first["ranks"]), "2")
    waits = view("waits", corpus / "kineto-dlrm-8ranks")
    yield compare("kineto-dlrm-8ranks waits for rank 7", waits[0]["caused_by_rank"], 7)
    causes = Counter()
    for row in waits:
        causes[row["caused_by_rank"]] += row["count"]
    yield compare("kineto-dlrm-8ranks has its last arrivals", set(causes), {7, 5, 4})


def checks(corpus, view):
    for path in sorted(corpus.glob("chrome/*.json")):
        trace, truth = path.with_suffix(""), json.loads(path.read_text())
        yield from summary_checks(trace, truth, view)
        yield from state_checks(trace.name, trace, truth, view)
        with TemporaryDirectory() as directory:
            run(view.args[0], "convert", trace, "-o", copy := f"{directory}/copy.json")
            yield from state_checks(f"{trace.name}, converted,", copy, truth, view)
    yield from straggler_checks(corpus / "chrome", view)
