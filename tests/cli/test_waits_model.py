"""The waits and the path of random MPI programs, against a model that knows them."""

import os
from collections import Counter

from mpi_model import EVERYONE, Run
from support import Case

SEEDS = range(int(os.environ.get("SEEDS", 40)))


def sums(waits, start, end):
    """The count and the time of each rank, kind, call and cause in a window."""
    counts, times = Counter(), Counter()
    for wait in waits:
        if wait.start < end and wait.end > start:
            counts[wait[:4]] += 1
            times[wait[:4]] += min(wait.end, end) - max(wait.start, start)
    return {key: (counts[key], times[key]) for key in counts}


class Model(Case):
    def record(self, seed, steps):
        run = Run(seed, steps)
        self.write("run.prv", run.prv())
        self.write("run.pcf", run.pcf())
        return run

    def waits(self, *arguments):
        """The sums, and the notes on what is unavailable."""
        columns = "rank,kind,name,caused_by_rank,count,wait_ns"
        result = self.run_ranklet("waits", *arguments, "--columns", columns, "--format", "csv")
        rows = (line.split(",") for line in result.out.splitlines()[1:])
        found = {
            (int(rank), kind, name, int(cause) if cause else None): (int(count), int(time))
            for rank, kind, name, cause, count, time in rows
        }
        return found, result.err

    def test_whole_runs(self):
        met = set()
        for seed in SEEDS:
            with self.subTest(seed=seed):
                run = self.record(seed, 120)
                found, notes = self.waits("run.prv", "--jobs", 1 + seed % 3)
                self.assertEqual(found, sums(run.waits, 0, run.end))
                self.assertEqual(notes, "")
                met |= {wait[1:3] for wait in run.waits}
        for kind in "late_sender", "late_receiver", "collective":
            self.assertLessEqual({(kind, "MPI_Wait"), (kind, "MPI_Test")}, met)

    def test_a_window_of_the_whole(self):
        for seed in SEEDS[:10]:
            run = self.record(seed, 60)
            start, end = sorted(run.dice.sample(range(run.end), 2))
            found, _ = self.waits("run.prv", "--time", f"{start}..{end}")
            self.assertEqual(found, sums(run.waits, start, end), seed)

    def check_cut(self, run, start, end):
        """Returns the notes on what is unavailable."""
        self.run_ranklet("convert", "run.prv", "--time", f"{start}..{end}", "-o", "cut.prv")
        # What the calls at its ends waited for may lie outside it.
        start = max([start] + [left for entry, left in run.calls if entry < start < left])
        end = min([end] + [entry for entry, left in run.calls if entry < end < left])
        found, notes = self.waits("cut.prv", "--time", f"{start}..{end}")
        truth = sums(run.waits, start, end)
        if not notes:
            self.assertEqual(found, truth)
        # A wait that misses its longest cause may show another. No other call may.
        for key, (count, time) in found.items():
            if not key[2].startswith(("MPI_Wait", "MPI_Test")):
                self.assertLessEqual(count, truth.get(key, (0, 0))[0], key)
                self.assertLessEqual(time, truth[key][1], key)
        return notes

    def test_cuts(self):
        lacks = []
        for seed in SEEDS[: len(SEEDS) // 2]:
            run = self.record(seed, 400)
            early = [wait for wait in run.waits if wait.end < run.end // 4]
            # The hard places: where some have left a barrier, and before a wait for a send.
            barriers = [wait.end + 10 for wait in early if wait.name[4:] in EVERYONE]
            sends = [wait.start - 1 for wait in early if wait[1:3] == ("late_receiver", "MPI_Wait")]
            starts = [0, run.dice.randrange(run.end // 4), *barriers[-1:], *sends[-1:]]
            for start in starts:
                end = run.end - run.dice.randrange(run.end // 4) * (seed % 4 != 0 or not start)
                with self.subTest(seed=seed, start=start, end=end):
                    notes = self.check_cut(run, start, end)
                    between = any(application.between for application in run.applications)
                    if not (between and start and end < run.end):
                        lacks.append(bool(notes))
        # Now and then a cut takes away the only sign of a root, or a communicator's only barrier.
        self.assertLess(sum(lacks), len(lacks) / 10)

    def test_the_path_crosses_at_the_end_of_each_wait(self):
        for seed in SEEDS[:10]:
            run = self.record(seed, 60)
            steps = self.rows("rank start_ns end_ns", "path", "run.prv")
            rank, time, crossings = steps[-1][0], run.end, []
            while waits := [wait for wait in run.waits if wait.rank == rank and wait.start < time]:
                wait = max(waits, key=lambda wait: wait.start)
                rank, time = wait.cause, wait.end
                crossings.insert(0, (rank, time))
            found = [(a[0], a[2]) for a, b in zip(steps, steps[1:]) if a[0] != b[0]]
            self.assertEqual(found, crossings, seed)
