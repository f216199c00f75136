"""Paraver traces that are large in one way each. A shape yields its lines."""

import math
import random

RUNNING, RECEIVING, SENDING, WAITING, GROUPED = 1, 3, 4, 8, 13
POINT_TO_POINT, COLLECTIVE, COMMUNICATOR, FUNCTION = 50000001, 50000002, 50100004, 60000019
SEND, RECV, ISEND, WAITALL, ALLREDUCE = 1, 2, 3, 6, 10
REGION, BARRIER, LOCK, BODY = 60000001, 60000005, 60000007, 60000018
INSTRUCTIONS, CYCLES = 42000050, 42000059


def header(end, threads, groups=()):
    tasks = ",".join(f"{count}:1" for count in threads)
    yield f"#Paraver (01/01/2025 at 00:00):{end}_ns:0:1:{len(threads)}({tasks}),{len(groups)}\n"
    for number, group in enumerate(groups, 1):
        yield f"c:1:{number}:{len(group)}:{':'.join(str(rank + 1) for rank in group)}\n"


def state(rank, start, end, value=RUNNING, thread=0):
    return f"1:0:1:{rank + 1}:{thread + 1}:{start}:{end}:{value}\n"


def events(rank, time, *pairs, thread=0):
    return f"2:0:1:{rank + 1}:{thread + 1}:{time}:{':'.join(map(str, pairs))}\n"


def call(rank, start, end, doing, kind, *values):
    entry = events(rank, start, kind, *values)
    return entry + state(rank, start, end, doing) + events(rank, end, kind, 0)


def message(sender, receiver, sent, posted, arrived):
    return f"3:0:1:{sender + 1}:1:{sent}:{sent}:0:1:{receiver + 1}:1:{posted}:{arrived}:256:7\n"


def readings(rng):
    return INSTRUCTIONS, rng.randrange(1000), CYCLES, rng.randrange(1, 1000)


def busy(count):
    """One rank has nearly all the states, and a hundredth as many ranks have five each."""
    rng, ranks = random.Random(1), count // 100
    yield from header(50 * count, [1] * ranks)
    yield from (state(0, time, time + 45) for time in range(0, 50 * count, 50))
    for rank in range(1, ranks):
        for step in sorted(rng.sample(range(count), 5)):
            yield state(rank, 50 * step + 10, 50 * step + 30)


def master(workers):
    """Every other rank reports to rank 0, in three rounds."""
    yield from header(3 * workers * 80, [1] * (workers + 1))
    for turn in range(3 * workers):
        worker, time = turn % workers + 1, turn * 80
        yield state(worker, max(time + 50 - workers * 80, 0), time + 20)
        yield call(worker, time + 20, time + 50, SENDING, POINT_TO_POINT, SEND)
        yield call(0, time, time + 55, RECEIVING, POINT_TO_POINT, RECV)
        yield message(worker, 0, time + 20, time, time + 55)
        yield state(0, time + 55, time + 80)


def reductions(ranks, groups):
    rng = random.Random(2)
    yield from header(200 * len(groups), [1] * ranks, groups)
    for number, group in enumerate(groups, 1):
        for rank in group:
            end = 200 * number
            entry = end - rng.randrange(10, 190)
            yield state(rank, end - 200, entry)
            yield call(rank, entry, end, GROUPED, COLLECTIVE, ALLREDUCE, COMMUNICATOR, number)


def communicators(count):
    """64 ranks, of which two reduce on each communicator."""
    rng = random.Random(3)
    return reductions(64, [sorted(rng.sample(range(64), 2)) for _ in range(count)])


def large_communicators(ranks):
    """All ranks, the even ones and the odd ones."""
    return reductions(ranks, [range(ranks), range(0, ranks, 2), range(1, ranks, 2)])


def recursion(count):
    """Two functions call each other at random, up to 300 deep."""
    rng, depth = random.Random(4), 0
    yield from header(8 * count, [1])
    yield state(0, 0, 8 * count)
    for step in range(count):
        deeper = depth < min(300, count - step - 1) and (not depth or rng.random() < 0.52)
        depth += 1 if deeper else -1
        yield events(0, 8 * step, FUNCTION, rng.choice([1, 2]) if deeper else 0)


def deep(depth):
    """Two ranks descend once. At each level, down and up, they read counters and pass a message."""
    rng = random.Random(5)
    yield from header(200 * depth, [1, 1])
    for step in range(2 * depth):
        time, sender = 100 * step, step % 2
        for rank in 0, 1:
            yield events(rank, time, FUNCTION, int(step < depth), *readings(rng))
        if step < depth:
            yield state(sender, time, time + 60) + state(1 - sender, time, time + 20)
            yield call(sender, time + 60, time + 70, SENDING, POINT_TO_POINT, SEND)
            yield call(1 - sender, time + 20, time + 80, RECEIVING, POINT_TO_POINT, RECV)
            yield message(sender, 1 - sender, time + 60, time + 20, time + 80)


def ranks(count):
    """Each waits for the one before it, so the critical path visits all."""
    yield from header(100 * count + 100, [1] * count)
    for rank in range(count):
        time = 100 * rank
        yield call(rank, 0, time + 10, RECEIVING, POINT_TO_POINT, RECV)
        yield state(rank, time + 10, time + 95)
        yield call(rank, time + 95, time + 100, SENDING, POINT_TO_POINT, SEND)
        if rank:
            yield message(rank - 1, rank, time - 5, 0, time + 10)


def threads(count):
    """Two ranks, whose threads each run a function and end inside it."""
    rng = random.Random(6)
    yield from header(2000, [count, count])
    for rank in 0, 1:
        for thread in range(count):
            yield events(rank, 0, FUNCTION, thread + 1, *readings(rng), thread=thread)
            yield state(rank, 0, rng.randrange(1, 300) if thread else 1500, thread=thread)
        yield call(rank, 1500 + rank, 2000, GROUPED, COLLECTIVE, ALLREDUCE)


def functions(count):
    """Each is called once, with counters."""
    rng = random.Random(7)
    yield from header(100 * count, [1] * 4)
    for number in range(count):
        rank, time = number % 4, 100 * number
        yield events(rank, time, FUNCTION, number + 1, *readings(rng))
        yield state(rank, time, time + 90)
        yield events(rank, time + rng.randrange(1, 90), FUNCTION, 0, *readings(rng))


def event_types(count):
    """As many counters as other types, on a tenth as many ranks."""
    yield from header(100 * count, [1] * (count // 10))
    for number in range(count):
        rank, time = number % (count // 10), 100 * number
        yield state(rank, time, time + 90)
        yield events(rank, time + 90, 1000 + number, 1, 42000000 + number, number)


def all_to_all(messages):
    """Every rank sends to every other."""
    count = math.isqrt(messages)
    yield from header(100 * count, [1] * count)
    for rank in range(count):
        for step in range(1, count):
            time = 100 * step
            yield call(rank, time, time + 10, SENDING, POINT_TO_POINT, SEND)
            yield call(rank, time + 10, time + 60, RECEIVING, POINT_TO_POINT, RECV)
            yield state(rank, time + 60, time + 100)
            yield message(rank, (rank + step) % count, time, time + 10, time + 60)


def outstanding(count):
    """Rank 0 posts all its sends and then waits for them, while rank 1 receives the last first."""
    turn = 20 * count
    yield from header(2 * turn + 20, [1, 1])
    yield state(1, 0, turn)
    for time in range(0, turn, 20):
        late = 2 * turn - time - 20
        yield call(0, time, time + 10, SENDING, POINT_TO_POINT, ISEND)
        yield state(0, time + 10, time + 20)
        yield call(1, turn + time, turn + time + 15, RECEIVING, POINT_TO_POINT, RECV)
        yield message(0, 1, time, late, late + 15)
    yield call(0, turn, 2 * turn + 20, WAITING, POINT_TO_POINT, WAITALL)


def team(count):
    """The threads of one region take a lock in turn, and then meet at a barrier."""
    end = 10 * count + 30
    yield from header(end, [count])
    yield events(0, 0, REGION, 3)
    for thread in range(count):
        turn = 10 * thread + 5
        yield state(0, 0, turn + 9, thread=thread)
        steps = [(1, BODY, 3), (2, LOCK, 3), (turn, LOCK, 6), (turn + 9, LOCK, 5)]
        steps += [(turn + 9, BARRIER, 1), (end - 20, BARRIER, 0), (end - 10, BODY, 0)]
        for step in steps:
            yield events(0, *step, thread=thread)
    yield events(0, end, REGION, 0)


SIZES = {
    busy: 20_000,
    master: 1_000,
    communicators: 3_000,
    large_communicators: 2_000,
    recursion: 4_000,
    deep: 3_000,
    ranks: 2_000,
    threads: 1_500,
    functions: 3_000,
    event_types: 3_000,
    all_to_all: 2_500,
    outstanding: 2_000,
    team: 2_000,
}
