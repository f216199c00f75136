"""Chrome trace JSON of two shapes, with no two events alike."""

import random
import sys
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parents[1] / "cli"))

import kineto  # noqa: E402

MODULES = "json.decoder pathlib re._parser collections importlib._bootstrap solver.mesh".split()


def write_training(directory, size, world_size):
    """As PyTorch's profiler writes it: a file for each rank, with long events of many lines."""
    ranks, dice = [kineto.Rank(rank, world_size) for rank in range(world_size)], random.Random(1)
    directory.mkdir(exist_ok=True)
    files = [open(directory / f"rank{rank.rank}.json", "w") for rank in ranks]
    written, step, now = sum(file.write(rank.head()) for file, rank in zip(files, ranks)), 0, 0
    while written < size:
        now = kineto.train_step(ranks, dice, step := step + 1, now, layers=48)
        for file, rank in zip(files, ranks):
            written += file.write(",\n" * (step > 1) + ",\n".join(rank.events))
            rank.events.clear()
    for file, rank in zip(files, ranks):
        file.write(rank.tail())
        file.close()


def call_tree(dice, names, thread, now, depth):
    """The events of a call, each after those inside it, and the time at which it ends."""
    start, events = now, []
    for _ in range(dice.randrange(4) if depth < 12 else 0):
        inner, now = call_tree(dice, names, thread, now + dice.randrange(20, 300), depth + 1)
        events += inner
    now += dice.randrange(30, 900)
    name = names[int(dice.paretovariate(0.5)) % len(names)]
    events.append(
        f', {{"pid": 4100, "tid": {4100 + thread}, "ts": {start // 1000}.{start % 1000:03}, "ph": "X", '
        f'"cat": "fee", "dur": {(now - start) // 1000}.{(now - start) % 1000:03}, "name": "{name}"}}'
    )
    return events, now


def calls(size):
    """As a tracer of Python's calls writes it: one line of short events, which nest deeply."""
    dice, clocks = random.Random(1), [81 * 10**12] * 4
    names = [f"function_{n} ({dice.choice(MODULES)}.py:{dice.randrange(900)})" for n in range(3000)]
    yield b'{"traceEvents": [{"ph": "M", "pid": 4100, "name": "process_name", "args": {"name": "Main"}}'
    while size > 0:
        thread = dice.randrange(len(clocks))
        events, clocks[thread] = call_tree(dice, names, thread, clocks[thread], 0)
        piece = "".join(events).encode()
        size -= len(piece)
        yield piece
    yield b"]}"
