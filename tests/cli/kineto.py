"""Writes traces as PyTorch's profiler does, for the tests, the example and the benchmark."""

import json
import random

BASE_NS = 1_790_000_000 * 10**9
START_US = 4_000_000_000_000
ALL_REDUCE = "ncclDevKernel_AllReduce_Sum_f32_RING_LL(ncclDevKernelArgsStorage<4096ul>)"
COMPUTE_STREAM, NCCL_STREAM = 7, 20


def spell_time(microseconds):
    """Through whole nanoseconds, since a double cannot hold a time since the base."""
    nanoseconds = round(microseconds * 1000)
    return f"{nanoseconds // 1000}.{nanoseconds % 1000:03}"


class Rank:
    """One file. Times are microseconds from the start of the run."""

    def __init__(self, rank, world_size, base_ns=BASE_NS):
        self.rank, self.world_size, self.base_ns = rank, world_size, base_ns
        self.pid = 5000 + rank
        self.events = []
        self.correlation = 0
        self.origin = START_US + (BASE_NS - base_ns) // 1000

    def add(self, phase, category, name, pid, tid, start, more="", args=None):
        whole, fraction = spell_time(start).split(".")
        arguments = f',\n    "args": {{\n      {json.dumps(args)[1:-1]}\n    }}' if args else ""
        self.events.append(
            f'  {{\n    "ph": "{phase}", "cat": "{category}", "name": {json.dumps(name)}, '
            f'"pid": {json.dumps(pid)}, "tid": {json.dumps(tid)},\n'
            f'    "ts": {self.origin + int(whole)}.{fraction}{more}{arguments}\n  }}'
        )

    def state(self, category, name, pid, tid, start, end, args=None):
        self.add("X", category, name, pid, tid, start, f', "dur": {spell_time(end - start)}', args)

    def host(self, category, name, start, end, thread=0, args=None):
        args = {"External id": len(self.events), **(args or {})}
        self.state(category, name, self.pid, self.pid + 100 * thread, start, end, args)

    def kernel(self, name, launch, start, end, stream=COMPUTE_STREAM, thread=0, args=None):
        """With its launch, which takes 4 us, and the flow between the two."""
        self.correlation += 1
        ids, flow = {"correlation": self.correlation}, f', "id": {self.correlation}'
        self.host("cuda_runtime", "cudaLaunchKernel", launch, launch + 4, thread, ids)
        self.add("s", "ac2g", "ac2g", self.pid, self.pid + 100 * thread, launch, flow)
        self.state("kernel", name, 0, stream, start, end, {"stream": stream, **ids, **(args or {})})
        self.add("f", "ac2g", "ac2g", 0, stream, start, flow + ', "bp": "e"')

    def all_reduce(self, launch, start, end, group="0", members=None, thread=0, args=None):
        members = list(range(self.world_size)) if members is None else members
        named = {
            "Collective name": "allreduce",
            "Group size": len(members),
            "Process Group Name": group,
            "Process Group Ranks": str(members),
        }
        args = {**(named if group else {}), **(args or {})}
        self.kernel(ALL_REDUCE, launch, start, end, NCCL_STREAM, thread, args)

    def memory(self, time, allocated):
        totals = {"Total Reserved": 1 << 30, "Total Allocated": allocated}
        args = {**totals, "Device Id": 0, "Device Type": 1}
        self.add("i", "cpu_instant_event", "[memory]", self.pid, self.pid, time, ', "s": "t"', args)

    def head(self):
        distributed = {"backend": "nccl", "rank": self.rank, "world_size": self.world_size}
        return (
            '{\n  "schemaVersion": 1,\n  "deviceProperties": [],\n'
            f'  "distributedInfo": {json.dumps(distributed)},\n  "traceEvents": [\n'
        )

    def tail(self):
        return f'\n  ],\n  "traceName": "run",\n  "baseTimeNanoseconds": {self.base_ns}\n}}\n'

    def text(self):
        return self.head() + ",\n".join(self.events) + self.tail()


def run_layers(rank, dice, now, free, layers, slowness, backward):
    """Returns when the host has launched them all, and when the GPU has run them."""
    for layer in range(layers):
        shapes = {"Input Dims": [[64, 256 << layer % 4], [1024, 256]], "Input type": ["float"] * 2}
        for operator, kernel, length in (
            ("aten::mm" if backward else "aten::addmm", f"sgemm_128x{32 << layer % 3}_nn", 400),
            ("aten::threshold_backward" if backward else "aten::relu", "elementwise_kernel<4>", 60),
        ):
            took, start = dice.uniform(18, 30), max(free, now + 15)
            free = start + length * slowness * dice.uniform(0.98, 1.02)
            rank.host("cpu_op", operator, now, now + took, backward, shapes)
            launch = {"grid": [32, layer + 1, 1], "block": [256, 1, 1], "registers per thread": 57}
            rank.kernel(kernel, now + 8, start, free, thread=backward, args=launch)
            now += took + dice.uniform(2, 6)
    return now, free


def train_step(ranks, dice, step, begin, layers=3, loading=None, slowness=None):
    """A step of data-parallel training, which returns its end. Some ranks may have their own time
    for loading a batch, or a factor for their kernels."""
    arrivals = []
    for rank in ranks:
        factor = (slowness or {}).get(rank.rank, 1)
        loaded = begin + (loading or {}).get(rank.rank, 60) + dice.uniform(0, 5)
        rank.host("python_function", "data.py(12): load_batch", begin + 2, loaded)
        now, free = run_layers(rank, dice, loaded + 3, 0, layers, factor, False)
        rank.host("python_function", "model.py(31): forward", loaded + 1, now)
        rank.memory(now, (200 + 20 * layers) << 20)
        arrivals.append(run_layers(rank, dice, now + 5, free, layers, factor, True))
    end = max(free for _, free in arrivals) + 80
    for rank, (now, free) in zip(ranks, arrivals):
        rank.all_reduce(now, free, end, thread=1)
        rank.host("cuda_runtime", "cudaStreamSynchronize", now + 10, end + 3)
        rank.memory(end + 4, 200 << 20)
        rank.host("user_annotation", f"ProfilerStep#{step}", begin, end + 5)
    return end + 6


def train(world_size, steps, **faults):
    ranks, dice, now = [Rank(rank, world_size) for rank in range(world_size)], random.Random(1), 10
    for step in range(steps):
        now = train_step(ranks, dice, step + 1, now, **faults)
    for rank in ranks:
        rank.state("Trace", "PyTorch Profiler (0)", "Spans", "PyTorch Profiler", 0, now)
    return ranks
