"""Converts a trace to Paje and Paraver and back, whole and cut, and compares its figures."""

import json
import math
import subprocess

# The options of each view, the columns that name a row, and those that measure it.
FIGURES = {
    "efficiency": ([], "metric", "value"),
    "gpu": ([], "rank device", "span_ns compute_ns communication_ns overlap_ns idle_ns"),
    "counters": (["--by", "name"], "name", "value"),
    "waits": ([], "rank kind name caused_by_rank lane caused_by_lane", "count wait_ns longest_ns"),
}
SELECTIONS = [[], ["--time", "31%..67%"], ["--time", "..45%", "--rank", "0-1"]]


def run(ranklet, *arguments):
    command = [ranklet, *map(str, arguments)]
    result = subprocess.run(command, capture_output=True, stdin=subprocess.DEVNULL)
    assert result.returncode == 0, f"{command[1:]}: {result.stderr.decode(errors='replace')}"
    return result.stdout


def figures(ranklet, view, trace, selection=()):
    options, keys, values = FIGURES[view]
    rows = json.loads(run(ranklet, view, trace, *options, *selection, "--format", "json"))
    return sorted(
        ([str(row[key]) for key in keys.split()], [row[value] or 0 for value in values.split()])
        for row in rows
    )


def is_close(view, expected, found):
    """Paraver has no digit below a nanosecond, and a cut's share of a count is a whole number."""
    margin = 1e-6 if view == "efficiency" else 1
    return expected[0] == found[0] and all(
        math.isclose(a, b, rel_tol=1e-6 * (view != "waits"), abs_tol=margin)
        for a, b in zip(expected[1], found[1])
    )


def compare(view, expected, found, where):
    wrong = [(a, b) for a, b in zip(expected, found) if not is_close(view, a, b)]
    assert len(found) == len(expected) and not wrong, (
        f"{view} of {where}: {len(found)} rows for {len(expected)}, "
        f"and {len(wrong)} differ, as (expected, found): {wrong[:2]}"
    )


def convert_both_ways(ranklet, trace, work, selection):
    """The trace in both formats, and each of those in the other."""
    paths = []
    for first, second in (("prv", "paje"), ("paje", "prv")):
        there, back = work / f"{first}.{first}", work / f"{first}-{second}.{second}"
        run(ranklet, "convert", trace, *selection, "-o", there)
        run(ranklet, "convert", there, "-o", back)
        paths += [there, back]
    return paths


def check(ranklet, trace, work, selection):
    summary = json.loads(run(ranklet, "summary", trace, "--format", "json"))
    if "--rank" in selection and summary["ranks"] < 3:
        return
    paths = convert_both_ways(ranklet, trace, work, selection)
    for view in FIGURES:
        expected = figures(ranklet, view, trace, selection)
        if view == "waits" and selection:
            # A cut cannot tell what lies beyond its ends, so the one in its own format is the measure.
            expected = figures(ranklet, view, paths[0 if summary["format"] == "paraver" else 2])
        for path in paths:
            compare(view, expected, figures(ranklet, view, path), path.name)


def check_archive(ranklet, archive, work, unlike=()):
    """For OTF2, also to Chrome. Only Paraver has the events that tell how threads wait for each
    other, and only of ranks. `unlike` has the beginnings of names of figures that may differ."""

    def comparable(view, trace, path, selection=()):
        threads = path.name in ("prv.prv", "prv-paje.paje")
        return [
            (key, values)
            for key, values in figures(ranklet, view, trace, selection)
            if not key[0].startswith(unlike)
            and (view != "waits" or key[1] not in ("thread_barrier", "lock") or (threads and key[0] != "None"))
        ]

    for selection in SELECTIONS[:2]:
        paths = [*convert_both_ways(ranklet, archive, work, selection), work / "chrome.json"]
        run(ranklet, "convert", archive, *selection, "-o", paths[-1])
        for path in paths:
            for view in FIGURES.keys() - ({"waits"} if selection else set()):
                compare(view, comparable(view, archive, path, selection), comparable(view, path, path), path.name)
