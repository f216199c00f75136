"""Makes a large trace with a real mix of records by repeating a small one, later each time.

The records become one format string with a slot for each time, so a copy is a single `%`.
Each function yields the new file in pieces.
"""

import gzip
import math
import re
from collections import defaultdict

PARAVER_TIMES = {b"1": (5, 6), b"2": (5,), b"3": (5, 6, 11, 12)}
PARAVER_PLACES = {b"1": (1,), b"2": (1,), b"3": (1, 7)}  # of cpu:application:task:thread
PARAVER_HEADER = re.compile(rb"(#Paraver \(.*?\):)\d+(\w*):(.*)")
PAJE_WORD = re.compile(rb'"[^"]*"|\S+')


def opened(path):
    return (gzip.open if path.suffix == ".gz" else open)(path, "rb")


def lines_of(path):
    with opened(path) as file:
        return file.read().splitlines()


def fitted(lines, size):
    """The lines to repeat and how often, for about `size` bytes."""
    copies = size / sum(len(line) + 1 for line in lines)
    return lines[: math.ceil(len(lines) * copies)], max(1, round(copies))


def repeat(template, times, period, copies):
    for copy in copies:
        shift = copy * period
        yield template.replace(b"\0", b"%d" % copy) % tuple([time + shift for time in times])


def paraver(source, size, backwards=False):
    """The first piece is the header, with the communicators."""
    header, *lines = lines_of(source)
    records, copies = fitted([line for line in lines if line[:2] in (b"1:", b"2:", b"3:")], size)
    order = -1 if backwards else 1
    template, times = [], []
    for record in records[::order]:
        fields = record.split(b":")
        for column in PARAVER_TIMES[fields[0]]:
            times.append(int(fields[column]))
            fields[column] = b"%d"
        template.append(b":".join(fields) + b"\n")
    period = max(times)
    date, unit, layout = PARAVER_HEADER.fullmatch(header).groups()
    header = b"%s%d%s:%s\n" % (date, period * copies, unit, layout)
    yield header + b"".join(line + b"\n" for line in lines if line.startswith(b"c:"))
    yield from repeat(b"".join(template), times, period, range(copies)[::order])


def widened_header(text, threads, width):
    """A communicator takes in the counterparts of its members, which make the same calls."""
    header, *communicators = text.splitlines()
    tasks = len(threads)
    layout = b",".join(b"%s:1" % count for count in threads * width)
    start = header[: PARAVER_HEADER.fullmatch(header).start(3)]
    yield b"%s0:1:%d(%s),%d\n" % (start, tasks * width, layout, len(communicators))
    for line in communicators:
        _, _, name, _, *members = line.split(b":")
        every = [b"%d" % (int(task) + tasks * copy) for copy in range(width) for task in members]
        yield b"c:1:%s:%d:%s\n" % (name, len(every), b":".join(every))


def wide_paraver(source, size, ranks):
    """Copies of a one-application trace side by side, on no particular CPU."""
    with opened(source) as file:
        threads = re.findall(rb"(\d+):\d+", file.readline().rpartition(b"(")[2])
    tasks, counterparts = len(threads), {}
    width = math.ceil(ranks / tasks)
    pieces = paraver(source, size / width)
    yield from widened_header(next(pieces), threads, width)
    for record in (line for piece in pieces for line in piece.splitlines()):
        fields = record.split(b":")
        places = PARAVER_PLACES[fields[0]]
        own = tuple(int(fields[place + 2]) for place in places)
        if own not in counterparts:
            counterparts[own] = tuple(task + tasks * copy for copy in range(width) for task in own)
        for place in places:
            fields[place], fields[place + 2] = b"0", b"%d"
        yield (b":".join(fields) + b"\n") * width % counterparts[own]


def paje_sections(source):
    """Lines that come once at the start, those that repeat, and those that end a container."""
    head, body, tail, definitions = [], [], [], {}
    for line in lines_of(source):
        words = PAJE_WORD.findall(line.lstrip(b"%"))
        if not words or line.startswith(b"#"):
            continue
        if line.startswith(b"%"):
            head.append(line)
            if words[0] == b"EventDef":
                columns = definitions[words[2]] = [words[1]]
            else:
                columns.append(words[0])
            continue
        kind = definitions[words[0]][0]
        if kind.startswith((b"PajeDefine", b"PajeCreate")):
            head.append(line)
        else:
            (tail if kind == b"PajeDestroyContainer" else body).append(line)
    return head, body, tail, definitions


def paje_template(lines, definitions):
    template, times = [], []
    for line in lines:
        words = PAJE_WORD.findall(line.replace(b"%", b"%%"))
        columns = definitions[words[0]]
        time = columns.index(b"Time")
        times.append(float(words[time]))
        words[time] = b"%%.%df" % len(words[time].partition(b".")[2])
        if b"Key" in columns:
            key = columns.index(b"Key")
            words[key] = re.sub(rb'^"?', b"\\g<0>\0_", words[key])
        template.append(b" ".join(words) + b"\n")
    return b"".join(template), times


def paje(source, size):
    """Whole copies only, since half of one would leave links without an end."""
    head, body, tail, definitions = paje_sections(source)
    _, copies = fitted(body, size)
    template, times = paje_template(body, definitions)
    ending, ends = paje_template(tail, definitions)
    period = max(times + ends)
    yield b"\n".join(head) + b"\n"
    yield from repeat(template, times, period, range(copies))
    yield from repeat(ending, [period] * len(ends), period, [copies - 1])


def whole_calls(lines):
    """Without the calls that are never left, which would nest deeper with each copy."""
    stacks, kept = defaultdict(list), []
    for index, line in enumerate(lines):
        if call := re.search(rb"\t(Entering|Leaving) (\S+)", line):
            stack = stacks[line.split(b"\t")[2], call[2]]
            if call[1] == b"Entering":
                stack.append(index)
            elif stack:
                kept += stack.pop(), index
    return [lines[index] for index in sorted(kept)]


def mpich(source, size):
    lines = whole_calls(lines_of(source))
    _, copies = fitted(lines, size)
    rows = [line.replace(b"%", b"%%").split(b"\t") for line in lines]
    times = [float(row[4]) for row in rows]
    template = b"".join(b"\t".join([*row[:4], b"%.6f", *row[5:]]) + b"\n" for row in rows)
    yield from repeat(template, times, max(times), range(copies))
