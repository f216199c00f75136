"""Compares ranklet with what is known about a corpus of fault-injection and memory logs."""

import json
import re
import subprocess
from collections import Counter, defaultdict
from pathlib import Path

# The last code of each class, written down apart from the reader's own table
CLASSES = {
    "nvbitfi": {3: "masked", 4: "hang", 5: "crash", 15: "potential_due", 18: "sdc", 19: "none"},
    "sassifi": {3: "masked", 4: "hang", 5: "crash", 14: "potential_due", 17: "sdc", 18: "none"},
}
# Counted from the right, which the reader never does
OUTCOME_FIELD = {
    "nvbitfi": lambda line: re.sub(":(value_.*)?$", "", line).split(":")[-2],
    "sassifi": lambda line: line.split(":")[-2],
}


def table(ranklet, *arguments):
    command = [ranklet, *map(str, arguments), "--format", "json"]
    return json.loads(subprocess.run(command, capture_output=True, check=True).stdout)


def compare(name, found, expected):
    return name, found == expected, f"found {found!r:.300}, expected {expected!r:.300}"


def counts(rows, key):
    return {key(row): row["count"] for row in rows if row["count"]}


def campaign_figures(ranklet, log):
    """In the form of a truth file."""
    trials = table(ranklet, "trials", log)
    latencies = defaultdict(list)
    for trial in trials:
        if trial["outcome"] == "crash":
            latencies[str(trial["code"])].append(trial["latency_ns"] // 1000)
    outcomes, detectors, sites = (
        table(ranklet, "crashes", log, "--by", key) for key in ("outcome", "detector", "site")
    )
    return {
        "trials": len(trials),
        "outcome": counts(outcomes, lambda row: row["outcome"].replace("none", "not_injected")),
        "fate": Counter(trial["fate"] for trial in trials if trial["fate"]),
        "asserted": Counter(trial["outcome"] for trial in trials if trial["asserted"]),
        "latency_us": latencies,
        "sdc_detectors": counts(detectors, lambda row: row["detector"].replace("+", "")),
        "sdc_sites": counts(sites, lambda row: f"{row['detector']}@{row['line']}"),
    }


def check_results(ranklet, tool, path, name):
    files = sorted(path.rglob("results-*.txt")) if path.is_dir() else [path]
    lines = [line for file in files for line in file.read_text().splitlines()]
    codes = Counter(int(OUTCOME_FIELD[tool](line)) for line in lines)
    outcomes = Counter()
    for code, count in codes.items():
        outcomes[CLASSES[tool][min(last for last in CLASSES[tool] if last >= code)]] += count
    for key, expected in ("detail", codes), ("outcome", outcomes):
        found = counts(table(ranklet, "crashes", path, "--by", key), lambda row: row[key])
        yield compare(f"{name}: {key}", found, dict(expected))
    yield compare(f"{name}: problems", table(ranklet, "problems", path), [])


def checks(corpus: Path, ranklet: str):
    """Yields a name, whether the check passed, and what was compared."""
    for truth in sorted(corpus.glob("crash/*.truth.json")):
        log = truth.with_name(truth.name.removesuffix(".truth.json"))
        found = campaign_figures(ranklet, log)
        for key, expected in json.loads(truth.read_text()).items():
            yield compare(f"{log.name}: {key}", found[key], expected)
    for tool in CLASSES:
        directory = corpus / "crash" / tool
        for path in [*sorted(directory.rglob("results-*.txt")), directory]:
            yield from check_results(ranklet, tool, path, str(path.relative_to(corpus)))
    leak = corpus / "frss" / "synthetic-leak-32ranks.txt"
    first = table(ranklet, "memory", leak)[0]
    yield compare(f"{leak.name}: first row", (first["rank"], first["finished"]), (17, False))
    finding = table(ranklet, "summary", leak)["findings"][0]
    yield f"{leak.name}: first finding", finding.startswith("Rank 17 "), finding
