"""Paraver's events as frames of the stack: functions, tasks, kernels, ranges and samples."""

import random

from support import Case
from traces import lines, paraver

PCF = """EVENT_TYPE | 0 60000018 Outlined | 0 60000019 User function | 0 60000020 pthread function
    0 60012 OpenMP Outlined function | 0 60018 OpenMP Task | 0 8000000 Task | 0 9003 NVTX pushpop ranges
    0 63000006 CUDA kernel | 0 63500006 HIP kernel | 0 64200000 OpenCL kernel name
    0 30000000 Sampled | 0 30000001 Sampled 1 | 0 30000002 Sampled 2
    VALUES | 0 End | 1 main | 2 solve | 3 ge..mm [gemm]
    EVENT_TYPE | 0 60013 Line | 0 60019 Task line | 0 63000007 Kernel line
    0 30000100 Line 0 | 0 30000101 Line 1 | VALUES | 0 End | 1 10 (a.c, app) | 2 20 (b.c, app)
    EVENT_TYPE | 0 63000000 CUDA call | 0 63500000 HIP call | 0 64000000 OpenCL call
    VALUES | 0 End | 1 launch | 2 sync
    EVENT_TYPE | 0 50000001 MPI | VALUES | 0 End | 1 MPI_Send"""


class Frames(Case):
    def trace(self, script, pcf=PCF, **options):
        """Parts such as "5 60012:1", or "5 60012:1 2" for the second thread."""
        body = ""
        for time, pairs, *thread in map(str.split, lines(script).splitlines()):
            body += f"2:1:1:1:{thread[0] if thread else 1}:{time}:{pairs} |"
        self.write("run.pcf", lines(pcf))
        self.write("run.prv", paraver(body, threads=(2,), **options))

    def stack(self, *arguments, file="run.prv"):
        rows = self.rows("depth name start_ns end_ns", "stack", file, *arguments)
        return [f"{'.' * depth}{name} {start}-{end}" for depth, name, start, end in rows]

    def calls(self, *arguments, columns="path count total_ns"):
        return self.rows(columns, "calls", "run.prv", *arguments)


class Stack(Frames):
    def test_the_newer_openmp_events_each_have_their_line(self):
        self.trace("10 60012:1:60013:1:60018:2:60019:2 | 30 60018:0:60019:0 | 90 60012:0:60013:0")
        self.assertEqual(
            self.rows("depth name duration_ns file line", "stack", "run.prv"),
            [(0, "main", 80, "a.c", 10), (1, "solve", 20, "b.c", 20)],
        )

    def test_a_kernel_is_a_frame_on_its_stream_and_not_where_it_is_launched(self):
        for call, kernel in (63000000, 63000006), (63500000, 63500006), (64000000, 64200000):
            with self.subTest(kernel):
                self.trace(f"""1 {call}:1:{kernel}:3 | 5 {call}:0:{kernel}:0 | 5 {call}:2
                    6 {kernel}:3 2 | 40 {kernel}:2 2 | 70 {kernel}:0 2 | 71 {call}:0""")
                self.assertEqual(self.stack(), ["launch 1-5", "sync 5-71", "gemm 6-40", "solve 40-70"])

    def test_pthread_create_does_not_run_the_function_that_it_names(self):
        self.trace("""0 60000020:1 | 10 60000020:2:61000000:1 | 12 60000020:0:61000000:0
            13 60000020:2 2 | 50 60000020:0 2 | 90 60000020:0""")
        self.assertEqual(self.stack(), ["main 0-90", "solve 13-50"])

    def test_a_call_is_inside_the_range_that_begins_and_ends_with_it(self):
        self.trace("""0 63000000:1 | 0 9003:1 | 5 63000000:0 | 6 9003:2 | 7 63000000:2 | 9 9003:0
            9 63000000:0 | 20 50000001:1 | 30 9003:0 | 30 50000001:0""")
        self.assertEqual(
            self.stack(), ["main 0-30", ".launch 0-5", ".solve 6-9", "..sync 7-9", ".MPI_Send 20-30"]
        )

    def test_a_call_with_no_length_counts(self):
        self.trace("3 63000000:1 | 3 63000000:0 | 3 63000000:2 | 8 63000000:0")
        self.assertEqual(self.stack(), ["launch 3-3", "sync 3-8"])

    def test_a_number_is_a_range_only_with_that_label(self):
        self.trace("0 9003:1 | 1 60000019:1 | 5 60000019:0 | 9 9003:0", pcf=PCF.replace("NVTX", "My"))
        self.assertEqual(self.stack(), ["main 1-5"])

    def test_a_task_holds_until_the_next_and_need_not_nest(self):
        self.trace("0 8000000:1 | 10 8000000:2 | 15 50000001:1 | 20 8000000:0 | 30 50000001:0")
        self.assertEqual(
            self.stack(), ["main 0-10", "solve 10-20", ".MPI_Send 15-20", "MPI_Send 20-30"]
        )

    def test_exits_of_one_instant_may_come_in_any_order(self):
        self.trace("0 60000018:1 | 5 60000019:2 | 50 60000018:0:60000019:0")
        self.assertEqual(self.stack(), ["main 0-50", ".solve 5-50"])

    def test_exits_without_entries_are_no_problem(self):
        self.trace("""0 50000001:0:60000019:0:63000006:0 | 1 60000019:1 | 5 60000018:2
            9 60000018:0 | 9 60000018:0 | 20 60000019:0 | 100 60000019:0:30000000:0""")
        self.assertEqual(self.stack(), ["main 1-20", ".solve 5-9"])
        self.assertEqual(self.problems("run.prv"), {})

    def test_callers_of_mpi_are_said_to_have_only_its_time(self):
        pcf = PCF + "| EVENT_TYPE | 0 80000001 Caller line | VALUES | 1 10 (a.c, app)"
        self.trace("10 50000001:1:70000001:1:80000001:1 | 20 50000001:0", pcf=pcf)
        for form in "text", "svg":
            self.assertIn("only the time of those", self.text("calls", "run.prv", "--format", form))

    def test_a_cut_keeps_the_kernel_and_its_line(self):
        self.trace("0 8000000:1 | 10 63000006:3:63000007:2 | 80 63000006:0 | 100 8000000:0")
        self.text("convert", "run.prv", "--time", "40..60", "-o", "cut.prv")
        self.assertEqual(
            self.rows("depth name duration_ns line", "stack", "cut.prv"),
            [(0, "main", 20, None), (1, "gemm", 20, 20)],
        )

    def test_frames_that_cross_at_random_keep_their_time(self):
        chance = random.Random(3)
        for _ in range(20):
            script, held, totals = "", {}, {}
            for time in sorted(chance.choices(range(100), k=120)) + [100]:
                kinds = {8000000: "main", 63000006: "solve", 63500000: "launch"}
                for kind in kinds if time == 100 else [chance.choice(list(kinds))]:
                    name = kinds[kind]
                    if name in held:
                        totals[name] = totals.get(name, 0) + time - held.pop(name)
                    value = 0 if time == 100 or chance.random() < 0.4 else 1 + (name == "solve")
                    held |= {name: time} if value else {}
                    script += f"{time} {kind}:{value} |"
            self.trace(script)
            found = self.rows("name total_ns", "profile", "run.prv", "--type", "Function stack")
            self.assertEqual(dict(found), totals)


class Outside(Frames):
    def names(self, *arguments):
        return [name for (name,) in self.rows("name", *arguments)]

    def test_value_0_comes_last_and_is_not_called_end(self):
        self.trace("10 50000001:1:60000019:2 | 20 50000001:0:60000019:0 | 100 1:1")
        self.write("other.prv", paraver("2:1:1:1:1:10:50000001:1 | 2:1:1:1:1:15:50000001:0", end=900))
        mpi = "--type", "MPI call"
        self.assertEqual(self.names("profile", "run.prv", *mpi), ["MPI_Send", "Outside MPI"])
        self.assertEqual(self.names("diff", "run.prv", "other.prv", *mpi), ["MPI_Send", "Outside MPI"])
        self.assertEqual(
            self.names("profile", "run.prv", "--type", 60000019), ["solve", "Outside User function"]
        )
        self.assertNotIn("End", self.text("summary", "run.prv"))


class Samples(Frames):
    SOLVE = "30000000:2:30000100:2:30000001:1:30000101:1"

    def test_a_tree_and_a_profile_with_no_option(self):
        self.trace(f"""10 {self.SOLVE} | 20 30000000:2:30000100:1 | 20 30000001:1:30000101:1
            30 {self.SOLVE} | 40 30000000:1:30000100:2""")
        self.assertEqual(
            self.calls(columns="path count total_ns self_ns file line"),
            [("main", 4, 40, 10, "a.c", 10), ("main;solve", 3, 30, 30, "b.c", 20)],
        )
        self.assertEqual(
            self.calls("--bottom-up"), [("solve", 3, 30), ("solve;main", 3, 30), ("main", 1, 10)]
        )
        self.assertEqual(
            self.rows("type name count self_ns max_ns", "profile", "run.prv")[:2],
            [("Sampled stack", "solve", 3, 30, None), ("Sampled stack", "main", 4, 10, None)],
        )
        self.assertEqual(self.stack("--time", "10..20"), ["main 10-20", ".solve 10-20"])
        for view in "calls", "profile", "stack":
            self.assertIn("counts are of samples, and times are estimates", self.text(view, "run.prv"))
        self.assertIn("estimated from 4 samples", self.text("calls", "run.prv", "--format", "svg"))

    def test_recursion_counts_a_sample_once(self):
        self.trace("10 30000000:2:30000001:2:30000002:2 | 20 30000000:2")
        self.assertEqual(self.rows("count total_ns", "profile", "run.prv")[0], (2, 20))

    def test_mpi_calls_and_pauses_are_left_out(self):
        script = "".join(f"{time} 30000000:1 |" for time in range(10, 101, 10))
        script += "104 50000001:1 | 120 50000001:0 | 125 30000000:2 | 900 30000000:3"
        self.trace(script, end=1000)
        self.assertEqual(self.calls(), [("main", 10, 100), ("gemm", 1, 10), ("solve", 1, 9)])

    def test_the_traced_calls_stay_within_reach(self):
        self.trace(f"0 60000019:1 | 10 {self.SOLVE} | 20 50000001:1 | 25 50000001:0 | 30 60000019:0")
        self.assertEqual(self.calls(), [("main", 1, 10), ("main;solve", 1, 10)])
        self.assertIn("--type 'Function stack'", self.text("calls", "run.prv"))
        self.assertEqual(
            self.calls("--type", "Function stack"), [("main", 1, 30), ("main;MPI_Send", 1, 5)]
        )
        self.assertEqual(self.stack(), ["main 0-30", ".MPI_Send 20-25"])

    def test_samples_of_a_helper_alone_do_not_lead(self):
        self.trace(f"10 {self.SOLVE} 2 | 20 50000001:1 | 25 50000001:0")
        self.assertEqual(self.calls(), [("MPI_Send", 1, 5)])
        self.assertIn("--type 'Sampled stack'", self.text("calls", "run.prv"))
        self.assertEqual(len(self.calls("--type", "Sampled stack")), 2)

    def test_counters_go_by_the_sampled_function(self):
        self.trace("0 60000019:1 | 10 30000000:2:42000050:70 | 20 30000000:3:42000050:5")
        for key, totals in ("sample", [("gemm", 5), ("solve", 70)]), ("function", [("main", 75)]):
            self.assertEqual(self.rows("function value", "counters", "run.prv", "--by", key), totals)
