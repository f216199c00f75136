"""Which loop is the main one, and where its turns begin."""

from programs import Program, stencil
from support import Case
from traces import MS, mpi_run, paje, paraver


def solve(run, count, line=10):
    for _ in range(count):
        run.halo(line)
        run.work(4)
        run.call("Allreduce", line + 1)
        run.work(1)
        run.call("Allreduce", line + 2)


def cycle(run, level=0):
    run.work(32 / 4**level)
    run.halo(20)
    if level < 3:
        cycle(run, level + 1)
        run.work(32 / 4**level)
        run.halo(21)


def step(run, length=20):
    run.work(length)
    run.halo(3)
    run.call("Allreduce", 4)


VARYING = 7, 4, 9, 5, 5, 11, 3, 6


class Loops(Case):
    def edges(self, *arguments):
        rows = self.rows("start_ns end_ns", "iterations", *arguments)
        return [round(time / MS, 3) for time in [row[0] for row in rows[:1]] + [row[1] for row in rows]]

    def files(self, run):
        trace, labels = run.paraver()
        self.write("t.pcf", labels)
        return self.write("t.paje", run.paje()), self.write("t.prv", trace)

    def check(self, run, slack=0.002):
        """Both with call sites and without."""
        for path in self.files(run.finish()):
            with self.subTest(path.name):
                found = self.edges(path)
                self.assertEqual(len(found), len(run.edges))
                for edge, expected in zip(found, run.edges):
                    self.assertAlmostEqual(edge, expected, delta=slack)

    def test_the_body_begins_with_computing(self):
        run = Program(noise=0.05)
        for _ in run.loop(7):
            step(run)
        run.work(500)
        self.check(run)

    def test_the_body_ends_with_computing(self):
        run = Program()
        for _ in run.loop(7):
            run.halo()
            run.work(20)
        self.check(run)

    def test_the_body_both_begins_and_ends_with_computing(self):
        run = Program()
        for _ in run.loop(7):
            step(run)
            run.work(10)
        self.check(run)

    def test_computing_of_the_set_up_is_left_out(self):
        run = Program()
        run.work(900)
        for _ in run.loop(5):
            step(run)
        self.check(run)

    def test_set_up_and_shutdown_with_the_same_calls_and_loops_of_their_own(self):
        run = Program()
        for _ in range(30):
            run.call("Bcast", 30)
        for _ in range(4):
            run.work(10)
            run.call("Allreduce", 31)
        run.work(300)
        run.call("Allreduce", 32)
        for _ in run.loop(9):
            step(run)
        run.work(70)
        run.call("Allreduce", 33)
        self.check(run)

    def test_barriers_around_the_stages_are_no_loop(self):
        run = Program()
        for length in 0, 900:
            run.work(length)
            run.call("Barrier", 30)
        for _ in run.loop(9):
            step(run)
        run.call("Barrier", 30)
        self.check(run)

    def test_a_call_twice_in_a_step(self):
        run = Program(noise=0.05)
        for _ in run.loop(8):
            for length in 10, 25:
                run.work(length)
                run.call("Allreduce", length)
        self.check(run)

    def test_ranks_with_more_and_fewer_neighbours(self):
        run = Program(ranks=9)
        for _ in run.loop(12):
            run.work(20)
            run.call(lambda rank: "Sendrecv " * (2 + rank % 3))
        self.check(run)

    def test_a_solver_after_the_step_s_own_work(self):
        for counts in [6] * 8, VARYING:
            run = Program(noise=0.05)
            for turn in run.loop(8):
                run.work(30)
                solve(run, counts[turn])
            self.check(run)

    def test_a_solver_before_it(self):
        for counts in [6] * 8, VARYING:
            run = Program()
            for turn in run.loop(8):
                solve(run, counts[turn])
                run.work(30)
            self.check(run)

    def test_a_solver_of_varying_length_and_nothing_else(self):
        run = Program()
        for turn in run.loop(8):
            solve(run, VARYING[turn])
            run.call("Reduce", 5)
        self.check(run)

    def test_an_inner_loop_that_turns_once_or_twice(self):
        run = Program()
        for turn in run.loop(12):
            run.work(40)
            for _ in range(1 + VARYING[turn % 8] % 2):
                run.call("Sendrecv", 2)
                run.call("Allreduce", 3)
            run.work(8)
            run.call("Bcast", 4)
        self.check(run)

    def test_multigrid(self):
        for norm in True, False:
            run = Program(noise=0.05)
            for _ in run.loop(6):
                cycle(run)
                if norm:
                    run.call("Allreduce", 5)
            self.check(run)

    def test_checkpoints_and_reports_are_not_the_loop(self):
        for steps, when, length, call in (12, 3, 40, "Barrier"), (22, 0, 0, "Reduce"), (18, 3, 40, "Barrier"):
            run = Program()
            for turn in run.loop(steps):
                step(run)
                if turn % 4 == when:
                    run.work(length)
                    run.call(call, 5)
            self.check(run)

    def test_a_residual_every_tenth_step(self):
        run = Program()
        for turn in run.loop(40):
            run.work(20)
            run.halo()
            if turn % 10 == 9:
                run.call("Allreduce", 5)
        self.check(run)

    def test_a_residual_that_comes_between_like_calls(self):
        run = Program()
        for turn in run.loop(30):
            for line in 1, 2:
                run.call("Send Recv", line)
            run.work(35)
            if turn % 10 == 9:
                run.call("Allreduce", 5)
        self.check(run)

    def test_a_step_with_little_work_before_its_solver(self):
        run = Program()
        for _ in run.loop(10):
            run.work(7)
            solve(run, 9)
            run.call("Reduce", 5)
        self.check(run)

    def test_a_step_whose_own_calls_look_like_its_solver_s(self):
        run = Program()
        for _ in run.loop(10):
            run.halo(2)
            run.work(20)
            run.call("Allreduce", 3)
            run.call("Allreduce", 4)
            solve(run, 6)
            run.call("Reduce", 5)
        self.check(run)

    def test_a_ring_is_one_step(self):
        run = Program(ranks=8)
        for _ in run.loop(6):
            for _ in range(7):
                run.work(9)
                run.call("Sendrecv", 2)
            run.work(4)
            run.call("Allreduce", 3)
        self.check(run)

    def test_the_first_turn_opens_with_a_call_that_most_lack(self):
        run = Program()
        for turn in run.loop(20):
            if turn % 5 == 0:
                run.call("Barrier", 2)
                run.work(4)
            run.halo(3)
            run.work(22)
            run.call("Allreduce", 4)
        self.check(run)

    def test_slow_steps_are_no_outer_loop(self):
        for length in (
            lambda turn, rank: 60 if rank == turn % 4 else 20,
            lambda turn, rank: 90 if turn in (5, 11, 19) else 20,
            lambda turn, rank: 20 + 10 * turn,
        ):
            run = Program()
            for turn in run.loop(24):
                step(run, lambda rank: length(turn, rank))
            self.check(run)

    def test_slowness_that_goes_round_is_none_whichever_ranks_are_looked_at(self):
        run = Program(ranks=16)
        for turn in run.loop(20):
            step(run, lambda rank: 10 + 5 * ((rank + turn) % 5))
        self.check(run)

    def test_a_set_up_loop_with_a_part_of_the_step_s_calls(self):
        run = Program()
        for _ in range(4):
            run.halo(30)
            run.call("Allreduce", 31)
        for _ in run.loop(9):
            cycle(run)
            run.call("Allreduce", 5)
        self.check(run)

    def test_a_hung_run_has_the_iterations_that_it_finished(self):
        run = Program()
        for _ in run.loop(5):
            step(run)
        for calls in run.calls:
            calls.append(("Recv", run.edges[-1] + 20, None, 1))
        self.assertEqual(self.edges(self.write("t.paje", run.paje())), run.edges)

    def test_a_task_farm_has_none(self):
        master = " ".join(f"Recv {i * 4 + 3} Send {i * 4 + 4}" for i in range(15))
        worker = " ".join(f"Send {i * 12 + 1} Recv {i * 12 + 2} work {i * 12 + 12}" for i in range(5))
        path = self.write("t.paje", mpi_run(master, worker, worker, worker))
        self.assertEqual(self.edges(path), [])
        for options in (), ("--picture",):
            self.assertIn("no call or function recurs equally", self.text("iterations", path, *options))

    def test_functions_without_mpi(self):
        body = ["push 0 S a main | push 0 S a read | pop 50 S a"]
        for turn in range(5):
            now = 50 + 10 * turn
            body.append(f"push {now} S a step")
            body += [f"push {now + 2 * i} S a kernel | pop {now + 2 * i + 2} S a" for i in range(4)]
            body.append(f"pop {now + 10} S a")
        path = self.write("t.paje", paje("|".join(body) + "| pop 120 S a"))
        self.assertEqual(self.edges(path), [time * 1000 for time in range(50, 101, 10)])
        self.assertIn("marked by step.", self.text("iterations", path))
        self.assertEqual(len(self.edges(path, "--iteration", "kernel")), 21)

    def test_a_loop_around_very_many_paths(self):
        body, now = ["push 0 S a main"], 0
        for turn in range(5):
            body.append(f"push {now} S a step | push {now} S a solve")
            for leaf in range(8000):
                body.append(f"push {now} S a f{turn}_{leaf} | pop {now + 1} S a")
                now += 1
            body.append(f"pop {now} S a | pop {now} S a")
        path = self.write("t.paje", paje("|".join(body) + f"| pop {now} S a"))
        self.assertEqual(self.edges(path), [time * 1000 for time in range(0, 40001, 8000)])

    def test_functions_up_to_a_crash(self):
        body = []
        for now in range(0, 50, 10):
            body.append(f"push {now} S a _Z4movev | pop {now + 2} S a")
            for name, start in ("sum", 5), ("mix", 7), ("put", 9):
                body += [f"push {now + start} S a {name} | pop {now + start + 1} S a"] * (now + start < 47)
        path = self.write("t.paje", paje("|".join(body)))
        self.assertEqual(self.edges(path), [0, 10_000, 20_000, 30_000, 40_000])
        self.assertIn("marked by move.", self.text("iterations", path))

    def test_the_marker_is_named_with_its_site(self):
        self.assertIn("by MPI_Allreduce at app.c:4.", self.text("iterations", self.files(stencil())[1]))

    def test_another_marker(self):
        run = Program()
        for _ in run.loop(4):
            run.work(30)
            solve(run, 3)
        for path in self.files(run.finish()):
            self.assertEqual(len(self.edges(path, "--iteration", "MPI_Waitall")), 13)
            self.assertIn("each call of MPI_Waitall", self.text("iterations", path, "--iteration", "MPI_Waitall"))
            self.assertIn("does not recur", self.text("iterations", path, "--iteration", "MPI_Init"))
            self.refused(2, "MPI_Waitall'?", "iterations", path, "--iteration", "MPI_Waitalll")

    def test_an_event_type_as_the_marker(self):
        events = "|".join(f"2:0:1:1:1:{time * MS}:1000:{value}" for time, value in ((2, 1), (5, 2), (9, 0)))
        path = self.write("t.prv", paraver(events, end=20 * MS))
        self.assertEqual(self.edges(path, "--iteration", "1000"), [2, 5, 9])

    def test_starpu_s_own_marks(self):
        tasks = (1, 3, "a", -1), (3, 6, "a", 0), (4, 9, "b", 0), (7, 10, "a", 1), (10, 14, "b", 2)
        body = 'stype W P "Worker State"'
        for start, end, worker, number in tasks:
            body += f"| task {start} W {worker} gemm {number} | set {end} W {worker} Idle"
        path = self.write("t.paje", paje(body, task="SetState Time Type Container Value Iteration"))
        self.assertEqual(self.edges(path), [3, 7, 10, 14])
        self.assertIn("the field Iteration", self.text("iterations", path))


class Figures(Case):
    def test_columns(self):
        rows = self.json("iterations", self.write("t.paje", stencil().paje()))
        self.assertEqual(len(rows), 6)
        self.assertAlmostEqual(rows[2].pop("parallel_efficiency"), 12.5 / 22)
        expected = {"iteration": 3, "start_ns": 146 * MS, "end_ns": 168 * MS, "duration_ns": 22 * MS}
        self.assertEqual(rows[2], {**expected, "load_balance": 0.625, "slowest_rank": 2})

    def agree(self, *arguments):
        rows = self.json("iterations", *arguments)
        self.assertGreater(len(rows), 2)
        for row in rows:
            window = "--time", f"iteration:{row['iteration']}"
            for metric, value in self.rows("metric value", "efficiency", *arguments, *window)[:2]:
                self.assertAlmostEqual(row[metric], value, places=6)

    def test_they_agree_with_efficiency(self):
        path = self.write("t.paje", stencil(noise=0.3).paje())
        self.agree(path)
        self.agree(path, "--rank", "1-2")

    def test_also_with_threads_and_tracing_off(self):
        records = [f"2:0:1:1:1:{time * MS}:1000:{(time < 30) * (time + 1)}" for time in (0, 10, 20, 30)]
        for thread, states in {"1:1": "1 4 14 12 1 25", "1:2": "1 3 5 13 1 28", "2:1": "1 9 5 11 1 30"}.items():
            words = [int(word) for word in states.split()]
            for state, start, end in zip(words[::2], [0] + words[1::2], words[1::2]):
                records.append(f"1:0:1:{thread}:{start * MS}:{end * MS}:{state}")
        records.sort(key=lambda record: int(record.split(":")[5]))
        self.agree(self.write("t.prv", paraver("|".join(records), (2, 1), 30 * MS)), "--iteration", "1000")

    def test_a_window_picks_whole_rows(self):
        path = self.write("t.paje", stencil().paje())
        self.assertEqual(self.rows("iteration", "iterations", path, "--time", "130..150ms"), [(2,), (3,)])
        self.assertEqual(self.rows("iteration", "iterations", path, "--time", "iteration:5-"), [(5,), (6,)])

    def test_a_stall_stands_out_of_many_iterations_in_the_picture(self):
        run = Program(ranks=2)
        for turn in run.loop(3000):
            step(run, 798 if turn == 1234 else 8)
        picture = self.text("iterations", self.write("t.paje", run.finish().paje()), "--picture", "--ascii")
        self.assertRegex(picture, r"800 ms +\S\s*\n")
