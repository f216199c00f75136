"""Each kind of finding, on runs whose cause is known, and the phases that they name."""

from programs import Program, stencil
from simgrid import Recording
from support import DATA, Case
from traces import MS, mpi_run, paje, paraver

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

    def token_ring(self, work, laps):
        """Each rank works for its milliseconds while it has the token."""
        scripts, messages, now = [""] * len(work), [], 0
        for step in range(laps * len(work)):
            rank, received, now = step % len(work), now, now + work[step % len(work)]
            scripts[rank] += f"Recv {received} " * (step > 0) + f"work {now} Send {now} "
            messages.append((rank, (rank + 1) % len(work), now, now))
        return self.write("run.paje", mpi_run(*scripts, messages=messages[:-1]))

    def test_a_long_run_without_collectives_charges_each_turn_of_a_ring(self):
        trace = self.token_ring([2, 2, 2], 10_000)
        for jobs in 1, 3:
            phases = self.json("phases", trace, "--by", "rank", "--jobs", jobs)
            losses = [row["loss_ns"] / MS for row in sorted(phases, key=lambda row: -row["count"])]
            self.assertAlmostEqual(sum(losses), 2 + 4 + 4 * (30_000 - 3), places=2)
            self.assertEqual([round(loss / 1000) for loss in losses], [40, 40, 40, 0])

    def test_a_slow_rank_in_a_ring_has_the_share_of_its_own_turn(self):
        """It works for 10 ms of each lap of 25, while 15 of the 16 ranks wait."""
        found = self.json("findings", self.token_ring([10 if rank == 5 else 1 for rank in range(16)], 100))
        self.assertEqual([(row["kind"], row["ranks"]) for row in found], [("pipeline", None), ("slow_ranks", "5")])
        self.assertAlmostEqual(found[1]["loss"], 10 / 25 * 15 / 16, delta=0.05)


class Sentences(Findings):
    def stepping(self, work, turns=20, ranks=8):
        """The work is a function of the rank and the turn, from 1."""
        run = Program(ranks=ranks, noise=0.02)
        for turn in run.loop(turns):
            run.work(lambda rank: work(rank, turn + 1))
            run.call("Allreduce", 4)
        return self.played(run.finish())

    def first(self, *arguments):
        return self.json("findings", *arguments)[0]

    def test_a_ratio_is_of_the_time_since_it_began(self):
        text = self.first(self.stepping(lambda rank, turn: 100 if rank == 5 and turn >= 13 else 50))["text"]
        self.assertRegex(text, r"^Rank 5 computes 2.0 times as long .*, from iteration 13 on\. ")

    def test_a_lead_that_grows(self):
        text = self.first(self.stepping(lambda rank, turn: 50 + 20 * max(turn - 10, 0) * (rank == 7)))["text"]
        self.assertRegex(text, r"from iteration 11 on, and that grows to [45]\.\d times by the end")

    def test_ranks_that_are_slow_in_different_code_have_each_its_place(self):
        def run_with(second):
            run = Program(ranks=16, noise=0.02)
            for _ in run.loop(20):
                for line, slow, length in (3, 2, 80), (4, 13, second):
                    run.work(lambda rank: length if rank == slow else 50)
                    run.call("Allreduce", line)
            return self.played(run.finish())

        found = self.rows("kind ranks line", "findings", run_with(67))
        self.assertEqual(found, [("slow_ranks", "2", 3), ("slow_ranks", "13", 4)])
        self.assertRegex(self.first(run_with(78))["text"], r"ranks 2 and 13 are in turn .*app.c:3\) and in .*app.c:4")

    def test_ranks_that_are_slow_everywhere_are_one(self):
        run = Program(ranks=16, noise=0.05)
        for _ in run.loop(20):
            for line in 3, 4:
                run.work(lambda rank: 70 if rank // 4 == 2 else 50)
                run.call("Allreduce", line)
        self.assertEqual(self.causes(self.played(run.finish())), [("slow_ranks", "8-11")])

    def test_a_stall_is_one_in_a_short_window_too_and_a_slow_rank_is_not(self):
        trace = self.stepping(lambda rank, turn: 200 if rank == 4 and turn == 7 else 50)
        for window in "7", "6-8":
            self.assertEqual(self.causes(trace, "--time", f"iteration:{window}")[0], ("stall", "4"))
        trace = self.stepping(lambda rank, turn: 200 if rank == 4 else 50)
        self.assertEqual(self.causes(trace, "--time", "iteration:7"), [("slow_ranks", "4")])

    def test_stalls_at_regular_intervals(self):
        for turns, words in ((6, 12, 18), "once in every 6 iterations"), ((6, 9, 18), "3 times"):
            trace = self.stepping(lambda rank, turn: 200 if rank == 0 and turn in turns else 50)
            self.assertIn(f"Rank 0 stalls {words}", self.first(trace)["text"])

    def test_a_burst_that_the_window_cuts_brings_its_share_of_the_instructions(self):
        """Rank 1 has a long burst that ends just inside the window. Then rank 0 does twice as much."""
        body = []
        for task, bursts in (1, [(0, 990), (1010, 3010)]), (2, [(0, 1001), (1010, 2010)]):
            thread = f"0:1:{task}:1"
            for (start, end), until in zip(bursts, (1010, 3020)):
                done = f"42000050:{2000 * (end - start)}:42000059:{1000 * (end - start)}"
                body += [f"1:{thread}:{start}:{end}:1", f"2:{thread}:{start}:50000002:0:42000050:0:42000059:0"]
                body += [f"1:{thread}:{end}:{until}:13", f"2:{thread}:{end}:50000002:10:{done}"]
            body.append(f"2:{thread}:3020:50000002:0:42000050:0:42000059:0")
        trace = self.write("cut.prv", paraver("|".join(body), (1, 1), 3020))
        self.assertIn("and 100% more instructions", self.first(trace, "--time", "1000ns..3020ns")["text"])

    def test_a_rank_that_skips_a_collective(self):
        run = Recording(3)
        for rank in 0, 1:
            run.call(rank, "PMPI_Allreduce", 10, None)
        run.call(2, "PMPI_Finalize", 20, 21)
        text = self.first(self.write("run.paje", run.text()))["text"]
        self.assertIn("rank 2 already past PMPI_Finalize; ranks 0-1 in PMPI_Allreduce", text)

    def test_transfers_that_go_one_after_another(self):
        """Each rank sends to the next before it receives, so the last transfer comes first."""
        run, ranks = Recording(12), 12
        for start in range(0, 400, 20):
            for rank in range(ranks):
                sent = start + 5 + (ranks - 1 - rank)
                if rank < ranks - 1:
                    run.call(rank, "PMPI_Send", start + 5, sent, starts=[(rank + 2, 0, 10**6)])
                if rank:
                    run.call(rank, "PMPI_Recv", sent, sent + 1, ends=[(rank, 0)])
                run.call(rank, "PMPI_Barrier", sent + (rank > 0), start + 20 - 3.9)
        first = self.first(self.write("run.paje", run.finalize(400).text()))
        self.assertEqual(first["kind"], "pipeline")
        self.assertIn("Post the receive first", first["text"])

    def test_collectives_go_by_their_size(self):
        run = Program()
        for _ in run.loop(20):
            run.work(2)
            run.call("Allreduce", 4)
        trace, labels = run.finish().paraver()
        self.write("run.pcf", labels)
        for size, kind, words in (8, "latency", "8 B"), (1 << 20, "bandwidth", "1.00 MiB"):
            first = self.first(self.write("run.prv", trace.replace(":50000001:10:", f":50000001:10:50100001:{size}:")))
            self.assertEqual(first["kind"], kind)
            self.assertIn(f"20 calls of 1.00 ms and {words} on a rank", first["text"])

    def test_the_last_tasks_of_a_farm(self):
        run, free, workers = Recording(5), dict.fromkeys(range(1, 5), 0), range(1, 5)
        served = 0
        for length in [10, 11, 12, 13] * 6 + [60]:
            rank = min(workers, key=free.get)
            now = free[rank] + rank / 100
            run.call(rank, "PMPI_Send", now, now, starts=[(1, 0, 8)])
            run.call(0, "PMPI_Recv", served, now, ends=[(rank + 1, 0)])
            run.call(0, "PMPI_Send", now, now, starts=[(rank + 1, 1, 8)])
            run.call(rank, "PMPI_Recv", now, now + 0.001, ends=[(1, 1)])
            served, free[rank] = now, now + length
        for each in range(5):
            run.call(each, "PMPI_Barrier", free.get(each, now), free[rank])
        first = self.first(self.write("run.paje", run.finalize(free[rank]).text()))
        self.assertRegex(first["text"], rf"^Rank {rank} still works on the last tasks")

    def test_a_phase_of_samples_is_not_all_of_one_function(self):
        labels = "EVENT_TYPE\n0 30000000 Sampled functions\nVALUES\n3 force\n4 move\n"
        samples = [f"2:0:1:1:1:{time}:30000000:{3 + (time % 50 > 25)}" for time in range(5, 1000, 10)]
        self.write("run.pcf", labels)
        trace = self.write("run.prv", paraver("|".join(["1:0:1:1:1:0:1000:1", *samples]), (1,), 1000))
        self.assertRegex(self.first(trace)["text"], r" (59|60|61)% of the computing is in force")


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
