"""The right result for each of the corpus's small Paje cases, with times in the file's unit."""

from decimal import Decimal

from conformance_logs import compare

COLUMNS = {
    "states": "lane name depth start_ns end_ns",
    "messages": "from_lane to_lane name send_ns recv_ns",
    "counters": "value start_ns end_ns",
    "problems": "kind",
}
LINK = "rank-0 rank-1 m 1 2"
# Rows are between semicolons. A view that is not named has none.
CASES = {
    "add-before-set": {"counters": "5 1 2; 3 2 3", "problems": "add_before_set"},
    "after-destroy": {"states": "rank-0 A 0 0 1; rank-0 B 0 2 2", "problems": "after_destroy"},
    "comma-in-value": {"messages": "rank-0 rank-1 left, right 1 2"},
    "destroy-by-container-field": {"states": "rank-0 A 0 0 1; rank-1 B 0 2 2"},
    "extra-fields": {"states": "rank-0 Send 0 1 2"},
    "last-line-not-latest": {
        "states": "rank-0 A 0 1 5; rank-1 A 0 2 7; rank-0 B 0 5 6; rank-0 C 0 6 7; rank-0 D 0 7 7"
    },
    "link-end-first": {"messages": "rank-0 rank-1 m 1.5 1", "problems": "received_before_sent"},
    "link-endpoint-type": {"messages": LINK, "problems": "wrong_type"},
    "link-never-ends": {"messages": LINK, "problems": "unmatched_link"},
    "link-wildcard-tag": {"problems": "unmatched_link"},
    "links-at-one-instant": {"messages": "; ".join(["rank-0 rank-1 wire 0 0"] * 4)},
    "missing-extra-field": {
        "states": "rank-0 Init 0 1 2; rank-0 Send 0 3 4",
        "problems": "short_line",
    },
    "pop-empty": {"states": "rank-0 A 0 2 3", "problems": "pop_of_empty_stack"},
    "quoted-and-bare-reference": {"states": "rank-0 Busy 0 0 2"},
    "quoted-names": {"states": "P#0 Busy 0 0 1; P#0 Busy 0 1 2"},
    "reference-by-name": {"states": "rank-0 A 0 0 1"},
    "series-goes-back": {"counters": "10 1 2; 20 2 3; 30 3 4", "problems": "late_record"},
    "set-on-stack": {
        "states": "rank-0 Base 0 0 3; rank-0 Mid 1 1 3; rank-0 Top 2 2 3; rank-0 New 0 3 4; "
        "rank-0 Again 0 5 6"
    },
    "sort-add-variable": {"counters": "10 1 2; 15 2 3"},
    "sort-uneven-decimals": {"states": "rank-0 First 0 1.25 1.5; rank-0 Second 0 1.5 2"},
    "value-name-equals-alias": {"states": "rank-0 task 0 0 1; rank-0 task 0 1 2"},
    "variable-same-instant": {"counters": "14 0 1; 0 1 2"},
}
# The view, the column, and its value in each row
DETAILS = {
    "extra-fields": [("states", "Size", [64]), ("states", "Status", ["ok"])],
    "missing-extra-field": [("states", "Size", [None, 64])],
    "link-never-ends": [("messages", "key", ["k2"]), ("problems", "count", [1])],
    "link-wildcard-tag": [("problems", "count", [2])],
}


def spelled(row, column):
    return str(Decimal(row[column]) / 10**9 if column.endswith("_ns") else row[column])


def checks(corpus, view):
    for path in sorted(corpus.glob("paje-cases/*.paje")):
        found = {}
        for name, columns in COLUMNS.items():
            rows = view(name, path, "--time-unit", "s")
            texts = [" ".join(spelled(row, column) for column in columns.split()) for row in rows]
            found |= {name: "; ".join(texts)} if rows else {}
        yield compare(path.name, found, CASES.get(path.stem))
        for name, column, values in DETAILS.get(path.stem, []):
            yield compare(
                f"{path.name} {column}", [row[column] for row in view(name, path)], values
            )
