"""Checks that the includes of the given C files point down the layers."""

import re
import sys
from pathlib import Path

LAYERS = ["ui", "parsers", "export", "views", "analysis", "table", "query", "load", "index", "trace", "base"]
MAY_USE = {layer: LAYERS[index:] for index, layer in enumerate(LAYERS)}
MAY_USE["parsers"] = ["parsers", "load", "index", "trace", "base"]
for above in "export", "views", "analysis", "table", "query":
    MAY_USE[above].remove("load")
    MAY_USE[above].remove("index")
# All that the front end may know of formats. Any other header is some format's or producer's own.
PUBLIC = re.compile(r"parsers/(format|input/\w+)\.h")
# Code that runs after the load, and what it must not index: see trace/trace.h.
QUERIES = re.compile(r"ui/|src/(?!load|index|base|trace/(trace|trials)\.)|parsers/.*\b(write|dump)/")
ARRAYS = re.compile(r"(trace|other)\)?->(types|names\.list)\.at\b(?!\))")
INCLUDE = re.compile(r'\s*#\s*include\s*(["<])(.*?)[">]')
CURSES = re.compile(r"(.*/)?(n?curses|term|termcap|panel|menu|form)\.h")


def fault(path, quote, header):
    layer, used = path.removeprefix("src/").split("/")[0], header.split("/")[0]
    if quote == "<" and used not in LAYERS:
        if CURSES.fullmatch(header) and not path.startswith("ui/tui/"):
            return "only ui/tui may include curses"
    elif used not in LAYERS or ".." in header:
        return f"{header} must be named from its layer, as in base/text.h"
    elif used not in MAY_USE[layer]:
        return f"{layer} may not include {header}"
    elif used == "parsers" and layer != "parsers" and not PUBLIC.fullmatch(header):
        return f"{header} belongs to a format or a producer, which only parsers/ may know"
    return None


def faults(path):
    for number, line in enumerate(Path(path).read_text().splitlines(), 1):
        if ARRAYS.search(line) and QUERIES.match(path):
            yield f"{path}:{number}: the id may be the cache's; use trace_type or trace_name_info"
        if (include := INCLUDE.match(line)) and (found := fault(path, *include.groups())):
            yield f"{path}:{number}: {found}"


if __name__ == "__main__":
    sys.exit("\n".join(found for path in sys.argv[1:] for found in faults(path)) or 0)
