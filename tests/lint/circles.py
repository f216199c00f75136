"""Checks that no modules depend on one another in a circle. Usage: circles.py BUILD FILE...

A module is a C file with its header. It depends on the modules that it includes, and on those
whose functions and constants its object file uses, wherever they are declared.
"""

import subprocess
import sys
from collections import defaultdict, deque
from pathlib import Path

from layers import INCLUDE


def module(path):
    return str(Path(path).with_suffix("")).removeprefix("src/")


def includes(paths):
    """Gives a module, one that it depends on, and why."""
    for path in paths:
        for line in Path(path).read_text().splitlines():
            if (include := INCLUDE.match(line)) and include[1] == '"':
                yield module(path), module(include[2]), "#include"


def symbols(build, paths):
    """The same from the object files."""
    objects = {str(Path(build, path).with_suffix(".o")): path for path in paths if path[-1] == "c"}
    listing = subprocess.run(["nm", "-gAP", *objects], capture_output=True, text=True, check=True)
    rows = [line.split()[:3] for line in listing.stdout.splitlines()]
    rows = [(module(objects[file[:-1]]), symbol, kind) for file, symbol, kind in rows]
    owners = {symbol: owner for owner, symbol, kind in rows if kind != "U"}
    for user, symbol, kind in rows:
        if kind == "U" and symbol in owners:
            yield user, owners[symbol], symbol


def shortest_circle(graph, start):
    ways = deque([[start]])
    seen = set()
    while ways:
        way = ways.popleft()
        for following in graph[way[-1]]:
            if following == start:
                return way
            if following not in seen:
                seen.add(following)
                ways.append([*way, following])
    return None


def circles(build, paths):
    graph = defaultdict(dict)
    for user, used, reason in [*includes(paths), *symbols(build, paths)]:
        if user != used:
            graph[user][used] = reason
    ways = filter(None, [shortest_circle(graph, start) for start in sorted(graph)])
    for way in {frozenset(way): way for way in ways}.values():
        steps = (f"{a} -({graph[a][b]})-> " for a, b in zip(way, way[1:] + way[:1]))
        yield "circle: " + "".join(steps) + way[0]


if __name__ == "__main__":
    sys.exit("\n".join(circles(sys.argv[1], sys.argv[2:])) or 0)
