"""Each kind of finding, on runs whose cause is known, and the phases that they name."""

from programs import Program, stencil
from support import DATA, Case
from traces import MS, paje, paraver

# By kind: the ranks, the iterations, and the share of time that a run without the cause saves.
PLANTED = {
    "healthy": (None, 30, None),
    "hang": ("6-7", 7, None),
    "slow_ranks": ("0-1", 15, 0.11),
    "gradient": ("15", 13, 0.15),
    "moving_imbalance": ("0-7", 16, 0.15),
    "serial_section": ("0", 22, 0.15),
    "master_bottleneck": ("6", 0, None),
    "pipeline": (None, 16, 0.33),
    "late_sender": ("0-3", 15, 0.33),
    "late_receiver": ("2,5,8,11", 12, 0.27),
    "bandwidth": (None, 15, 0.55),
    "slow_link": ("9", 18, 0.15),
    "slowdown": (None, 26, 0.33),
}


class Findings(Case):
    def played(self, run):
        trace, labels = run.paraver()
        self.write("run.pcf", labels)
        return self.write("run.prv", trace)

    def causes(self, *arguments):
        return self.rows("kind ranks", "findings", *arguments)


class Ranks(Findings):
    def test_planted_causes(self):
        for kind, (ranks, iterations, loss) in PLANTED.items():
            with self.subTest(kind):
                trace = DATA / "planted" / f"{kind}.paje.gz"
                first, *others = self.json("findings", trace)
                self.assertEqual((first["kind"], first["ranks"]), (kind, ranks))
                self.assertEqual(len(self.json("iterations", trace)), iterations)
                if loss:
                    self.assertAlmostEqual(first["loss"], loss, delta=0.06)
                    self.assertEqual([row["kind"] for row in others if row["loss"] > 0.1], [])

    def test_the_demo_names_the_function_and_its_line(self):
        first = self.json("findings", DATA / "flame.prv")[0]
        self.assertEqual([first[key] for key in ("kind", "ranks", "file")], ["slow_ranks", "2", "flame.c"])
        self.assertRegex(first["function"], "^react")

    def test_a_stall_has_its_time(self):
        run = Program(ranks=6, noise=0.02)
        for turn in run.loop(12):
            run.work(lambda rank: 200 if turn == 7 and rank in (1, 4) else 50)
            run.call("Allreduce", 4)
        first = self.json("findings", self.played(run.finish()))[0]
        self.assertEqual((first["kind"], first["ranks"], first["line"]), ("stall", "1,4", 4))
        self.assertIn("iteration 8", first["text"])
        self.assertAlmostEqual(first["start_ns"] / MS, run.edges[7], delta=0.01)
        self.assertAlmostEqual(first["end_ns"] / MS, run.edges[8] - 1, delta=0.01)

    def test_noise_neither_joins_the_late_ranks_nor_hides_a_small_stall(self):
        run = Program(ranks=24, noise=0.05)
        for _ in run.loop(13):
            run.work(20)
            run.call("Bcast", 2)
            for line, late in (3, (8, 9)), (4, (0, 1)):
                run.work(lambda rank: 40 if rank in late else 25)
                run.call("Allreduce", line)
        self.assertEqual(self.causes(self.played(run.finish()))[0], ("moving_imbalance", "0-1,8-9"))
        run = Program(ranks=16, noise=0.02)
        for turn in run.loop(6):
            run.work(lambda rank: 500 + 60 * (turn == 2 and rank == 5))
            run.call("Allreduce", 4)
        self.assertEqual(self.causes(self.played(run.finish())), [("healthy", None), ("stall", "5")])

    def test_many_short_calls(self):
        run = Program()
        for _ in run.loop(8):
            run.work(60)
            for _ in range(30):
                run.call("Allreduce", 4)
        self.assertEqual(self.causes(self.played(run.finish())), [("latency", None)])

    def test_the_start_up_comes_last(self):
        run = stencil()
        run.calls = [[("Init", 0, 100, 1), *calls[2:]] for calls in run.calls]
        *_, last = found = self.json("findings", self.played(run))
        self.assertEqual((found[0]["kind"], found[0]["ranks"]), ("slow_ranks", "2"))
        self.assertEqual((last["kind"], last["start_ns"], last["end_ns"]), ("startup", 0, 100 * MS))

    def test_a_long_run_is_traced_in_parts_with_the_same_result(self):
        run = Program(ranks=8)
        for _ in run.loop(5000):
            run.work(lambda rank: 18 if rank == 3 else 9)
            run.call("Allreduce", 4)
        trace = self.write("run.paje", run.finish().paje())
        for jobs in 1, 3:
            first = self.json("findings", trace, "--jobs", jobs)[0]
            self.assertEqual((first["kind"], first["ranks"]), ("slow_ranks", "3"))
            self.assertAlmostEqual(first["loss"], 7 * 9 / (8 * 19), places=3)
            loss = sum(row["loss_ns"] for row in self.json("phases", trace, "--jobs", jobs))
            self.assertAlmostEqual(loss / MS, 7 * 9 * 5000, places=2)


class Threads(Findings):
    RUNNING, SYNCHRONISING, FORKING = 1, 5, 7

    def team(self, alone, work, locked=0):
        """Ten times: so long outside a region, and each thread's work and time with a lock in it."""
        body, now, threads = [], 0, range(len(work))
        for _ in range(10):
            fork = now + alone
            body += [f"1:0:1:1:1:{now}:{fork}:{self.RUNNING}", f"2:0:1:1:1:{fork}:60000001:3"]
            ends, free = [], 0
            for thread in threads:
                lane, done = f"0:1:1:{thread + 1}", fork + work[thread]
                body += [f"2:{lane}:{fork}:60000018:3", f"1:{lane}:{fork}:{done}:{self.RUNNING}"]
                if locked:
                    got = max(done, free)
                    free = got + locked
                    body += [f"2:{lane}:{done}:60000006:3", f"1:{lane}:{done}:{got}:{self.SYNCHRONISING}"]
                    body += [f"2:{lane}:{got}:60000006:6:60000032:7", f"1:{lane}:{got}:{free}:{self.RUNNING}"]
                    body.append(f"2:{lane}:{free}:60000006:5")
                    done = free
                body.append(f"2:{lane}:{done}:60000018:0")
                ends.append(done)
            now = max(ends) + 1
            body += [f"1:0:1:1:{thread + 1}:{ends[thread]}:{now}:{self.FORKING}" for thread in threads]
            body.append(f"2:0:1:1:1:{now}:60000001:0")
        self.write("run.pcf", "EVENT_TYPE\n0 60000018 Executed function\nVALUES\n3 smooth\n")
        return self.write("run.prv", paraver("|".join(body), (len(work),), now))

    def test_an_uneven_region_and_its_barrier_time(self):
        trace = self.team(1, [400, 400, 400, 1000])
        self.assertEqual(self.rows("kind function", "findings", trace), [("thread_imbalance", "smooth")])
        first = self.json("phases", trace)[0]
        self.assertEqual((first["phase"], round(first["load_balance"], 2), first["barrier_ns"]), ("smooth", 0.55, 18000))

    def test_code_outside_the_regions(self):
        (only,) = self.json("findings", self.team(1000, [1000] * 4))
        self.assertEqual(only["kind"], "thread_serial")
        self.assertAlmostEqual(only["loss"], 3 / 8, delta=0.01)

    def test_a_queue_for_a_lock(self):
        self.assertEqual(self.causes(self.team(1, [100] * 4, locked=300))[0], ("lock_contention", None))


class Phases(Findings):
    def test_callers_name_them_and_else_the_calls_around(self):
        run = stencil()
        columns = "phase line count total_ns slowest_rank"
        self.assertEqual(self.rows(columns, "phases", self.played(run))[0], ("solve", 2, 4 * 8, (4 * 150 + 6 * 50) * MS, 2))
        found = self.rows("phase count", "phases", self.write("run.paje", run.paje()))
        self.assertLessEqual({("Allreduce → Irecv", 20), ("Bcast → Irecv", 4)}, set(found))

    def test_a_function_that_has_most_of_a_burst_names_it(self):
        body = "push 0 S a main | push 1 S a step | pop 8 S a | push 10 S a MPI_Barrier | pop 11 S a"
        trace = self.write("run.paje", paje(body + "| pop 12 S a"))
        found = self.rows("name start_ns end_ns", "states", trace, "--type", "Phase", "--rank", 0)
        self.assertEqual(found, [("step", 0, 10_000 * MS), ("main", 11_000 * MS, 12_000 * MS)])

    def test_they_add_up_to_the_useful_time(self):
        trace = DATA / "flame.prv"
        phases = sum(row["total_ns"] for row in self.json("phases", trace))
        (running,) = self.json("profile", trace, "--type", "State", "--match", "^Running$")
        self.assertEqual(phases, running["total_ns"])
