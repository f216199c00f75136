"""Runs every view on every shape at two sizes, and judges how its cost grows beside the input.

At ten times the input, a linear cost grows 10 times and a quadratic one 100 times. CPU time on one
thread is judged, not wall time, so other work on the machine matters little.
"""

import re
import subprocess
from functools import cache, partial
from tempfile import TemporaryFile

import inputs
import shapes
from inputs import MB
from measure import RANKLET, RUNS, Failure, Figure, Refusal, once

STEP = 10
# A sort's log factor is 1.33 from 1,000 items to 10,000. Outgrowing a cache is given 1.5, and
# noise 1.25. So n log n passes, and n to the power 1.4 does not.
TIME_ALLOWANCE = 2.5
# An array or hash table that has just doubled is half empty.
MEMORY_ALLOWANCE = 2
# Below these, a figure says more about starting a process than about the view: a child's peak
# memory starts from this harness's own.
TIME_FLOOR = 0.004
MEMORY_FLOOR = 20 * MB
PATIENCE = 30

VARIANTS = {
    "summary": ["--time 40%..60%"],
    "crashes": ["--by kernel", "--picture"],
    "memory": ["--picture"],
    "timeline": ["--by rank", "--by lane", "--show events,path", "--format svg"],
    "states": ["--by name", "--sort -duration"],
    "events": ["--by type"],
    "stack": ["--depth 1", "--collapse"],
    "profile": ["--by rank", "--by lane", "--picture"],
    "waits": ["--by communicator"],
    "calls": ["--depth 1", "--bottom-up --depth 1", "--picture"],
    "counters": ["--by function", "--by lane,state", "--picture"],
    "histogram": ["--by lane", "--picture"],
    "matrix": ["--by lane", "--picture"],
    "efficiency": ["--picture"],
    "path": ["--by rank", "--type 60000019"],
}
CONVERSIONS = "paraver paje chrome pjdump".split()

# Their output outgrows a deep input: a row spells out all its callers, or there is one for each
# chain of callers. So they are judged against input and output, and get shallower inputs.
PATHS = ["calls --format csv", "calls --format folded", "calls --bottom-up"]


def views():
    """As the program lists them."""
    text = subprocess.run([RANKLET, "--help"], capture_output=True, text=True, check=True).stdout
    return re.findall(r"(?m)^  (\S+)", text.split("\nViews:\n")[1].split("\n\n")[0])


@cache
def commands():
    variants = [f"{view} {more}" for view, options in VARIANTS.items() for more in options]
    listed = sorted(views() + variants)
    return [*listed, *PATHS, "check", *(f"convert --format {form}" for form in CONVERSIONS)]


@cache
def made(shape, size):
    """The path, and the bytes under it."""
    path = inputs.made(f"growth/{shape.replace(' ', '-')}-{size}", shapes.write, shape, size)
    return path, sum(file.stat().st_size for file in [path, *path.rglob("*")] if file.is_file())


def operands(command, path):
    if command == "sort" and path.is_dir():
        return sorted(path.iterdir())
    return [path, path] if command == "diff" else [path]


def run(command, shape, factor):
    """The cost, and the bytes that it is judged against."""
    shallower = STEP if command in PATHS and shape in shapes.DEEP else 1
    path, size = made(shape, inputs.scaled(shapes.SHAPES[shape][1] / shallower) * factor)
    words = [RANKLET, *command.split(), "-j1", *operands(command, path)]
    with TemporaryFile() as output:
        cost = once(words, PATIENCE, output, statuses=(0, 1) if command == "check" else (0,))
        return cost, size + (output.tell() if command in PATHS else 0)


def judge(command, rounds):
    """Noise only adds, so the least of each figure is taken."""
    small, large = ([cost for cost, _ in runs] for runs in zip(*rounds))
    grown = rounds[0][1][1] / rounds[0][0][1]
    beside = f"{'input and output' if command in PATHS else 'input'} {grown:.3g} times"
    for what, field, floor, allowance, unit, scale in [
        ("CPU time", "cpu", TIME_FLOOR, TIME_ALLOWANCE, "ms", 1000),
        ("memory", "memory", MEMORY_FLOOR, MEMORY_ALLOWANCE, "MB", 1 / MB),
    ]:
        before, after = (min(getattr(cost, field) for cost in runs) for runs in (small, large))
        detail = f"{before * scale:,.1f} to {after * scale:,.1f} {unit}; {beside}"
        yield Figure(what, after / max(before, floor), "times", detail, grown * allowance)


def growth(shape, command):
    """A miss is measured again, up to RUNS times in all."""
    rounds = []
    for _ in range(RUNS):
        try:
            small = run(command, shape, 1)
        except Refusal:  # such as `trials` of a trace; `coverage` sees that some shape suits it
            return []
        rounds.append((small, run(command, shape, STEP)))
        figures = list(judge(command, rounds))
        if all(figure.value <= figure.most for figure in figures):
            break
    return figures


def suits(command, shape):
    try:
        return bool(run(command, shape, 1))
    except Refusal:
        return False


def coverage():
    for command in commands():
        if not any(suits(command, shape) for shape in shapes.SHAPES):
            raise Failure(f"`{command}` is refused on every shape")
    detail = f"{len(views())} views, {len(shapes.SHAPES)} shapes"
    yield Figure("measured", len(commands()), "commands", detail)


def rows():
    yield "growth coverage", coverage
    for shape in shapes.SHAPES:
        for command in commands() + ["sort"] * shape.startswith("Paje"):
            yield f"growth {shape}: {command}", partial(growth, shape, command)
