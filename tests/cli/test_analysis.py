from collections import Counter

from support import DATA, Case
from traces import MS, SECOND, mpi_run, paje, paraver

# Rank 0 waits from 2 to 6 for rank 1, and then rank 1 from 8 to 12 for rank 0.
RELAY = ["work 2 Recv 7 work 12 Barrier 13", "work 6 Send 6 work 8 Barrier 13 work 15"]
RELAY_MESSAGES = [(1, 0, 6, 7)]


def mpi_call(task, start, end, kind, value, more=""):
    return f"2:0:1:{task}:1:{start}:{kind}:{value}{more} | 2:0:1:{task}:1:{end}:{kind}:0 |"


def collective(task, start, end, value, communicator, root=False):
    more = f":50100004:{communicator}" + ":50100003:1" * root
    return mpi_call(task, start, end, 50000002, value, more)


class Analysis(Case):
    def run_of(self, *ranks, messages=()):
        return self.write("run.paje", mpi_run(*ranks, messages=messages))

    def relay(self):
        return self.run_of(*RELAY, messages=RELAY_MESSAGES)


class Efficiency(Analysis):
    def assert_figures(self, expected, *arguments):
        found = [value for value, in self.rows("value", "efficiency", *arguments)]
        self.assertEqual([round(value, 9) for value in found], [round(x, 9) for x in expected])

    def test_the_three_factors(self):
        trace = self.relay()
        names = [name for name, in self.rows("metric", "efficiency", trace)]
        self.assertEqual(names, ["parallel_efficiency", "load_balance", "communication_efficiency"])
        self.assert_figures([8.5 / 15, 8.5 / 10, 10 / 15], trace)
        self.assert_figures([4 / 6, 4 / 6, 1], trace, "--time", "..6ms")
        self.assert_figures([7 / 15, 1, 7 / 15], trace, "--rank", "0")

    def test_without_computing_states_useful_is_outside_mpi(self):
        trace = self.write(
            "run.paje",
            paje("push 2 S a MPI_Barrier | pop 10 S a | push 8 S b MPI_Barrier | pop 10 S b"),
        )
        self.assert_figures([0.5, 5 / 8, 0.8], trace)
        self.assertIn("outside MPI calls", self.text("efficiency", trace))

    def test_a_thread_that_never_runs_is_left_out(self):
        trace = self.write("run.prv", paraver("1:0:1:1:1:0:80:1 | 1:0:1:2:1:0:100:5"))
        self.assert_figures([0.8, 1, 0.8], trace)
        (first, _) = self.json("summary", trace)["findings"]
        self.assertRegex(first, "^Rank 1 never computes, .* the efficiency figures leave it out.")

    def test_the_hybrid_split_weights_ranks_by_their_threads(self):
        # Useful times are 80, 40 and 50, and the ranks are outside MPI for 90 and 60.
        body = "1:0:1:1:1:0:80:1 | 1:0:1:1:2:0:40:1 | 1:0:1:2:1:0:50:1 |"
        body += mpi_call(1, 90, 100, 50000002, 8) + mpi_call(2, 60, 100, 50000002, 8)
        whole, mpi = [170 / 300, 170 / 240, 0.8], [0.8, 80 / 90, 0.9]
        openmp = [total / part for total, part in zip(whole, mpi)]
        self.assert_figures(whole + mpi + openmp, self.write("run.prv", paraver(body, (2, 1))))

    def test_unavailable_with_the_reason(self):
        trace = self.write("run.paje", paje("push 0 S a Thinking | pop 1 S a"))
        self.assertEqual(self.rows("value", "efficiency", trace), [(None,)] * 3)
        for view in "efficiency", "summary":
            self.assertRegex(self.text(view, trace), "Unavailable.*neither computing nor MPI")
        self.refused(3, "cannot be checked", "efficiency", trace, "--fail-if", "value < 80%")


class Waits(Analysis):
    def waits(self, trace, *options, unit=MS):
        rows = self.rows("rank kind name caused_by_rank count wait_ns", "waits", trace, *options)
        return sorted((*row[:-1], row[-1] / unit) for row in rows)

    def test_late_sender_and_collective(self):
        self.assertEqual(
            self.waits(self.relay()),
            [(0, "late_sender", "MPI_Recv", 1, 1, 4), (1, "collective", "MPI_Barrier", 0, 1, 4)],
        )

    def test_a_selection_clips_and_never_hides_the_cause(self):
        found = self.waits(self.relay(), "--rank", "0", "--time", "3ms..5ms")
        self.assertEqual(found, [(0, "late_sender", "MPI_Recv", 1, 1, 2)])
        self.assertIn("--only has dropped", self.text("waits", "run.paje", "--rank", "0", "--only"))

    def test_late_receiver(self):
        trace = self.run_of("work 1 Send 6", "work 4 Recv 6", messages=[(0, 1, 1, 6)])
        self.assertEqual(self.waits(trace), [(0, "late_receiver", "MPI_Send", 1, 1, 3)])

    def test_a_send_that_has_returned_waits_for_nobody(self):
        trace = self.run_of("work 1 Send 2 work 6", "work 4 Recv 6", messages=[(0, 1, 1, 6)])
        self.assertEqual(self.waits(trace), [])

    def test_late_receiver_of_a_posted_send(self):
        receiver, messages = "work 7 Recv 9", [(0, 1, 1, 9)]
        trace = self.run_of("work 1 Isend 2 work 3 Wait 9", receiver, messages=messages)
        self.assertEqual(self.waits(trace), [(0, "late_receiver", "MPI_Wait", 1, 1, 4)])
        trace = self.run_of("work 1 Isend 2 Wait 3 Irecv 4 Wait 9", receiver, messages=messages)
        self.assertEqual(self.waits(trace), [])

    def test_several_requests_are_charged_the_largest_wait(self):
        ranks = "work 1 Waitall 9", "work 4 Send 5", "work 8 Send 9"
        trace = self.run_of(*ranks, messages=[(1, 0, 4, 9), (2, 0, 8, 9)])
        self.assertEqual(self.waits(trace), [(0, "late_sender", "MPI_Waitall", 2, 1, 7)])

    def test_a_test_does_not_wait(self):
        trace = self.run_of("work 1 Test 6", "work 4 Send 5", messages=[(1, 0, 4, 6)])
        self.assertEqual(self.waits(trace), [])

    def test_a_clock_violation_is_clipped_and_reported(self):
        trace = self.run_of("work 1 Recv 3", "work 8 Send 9", messages=[(1, 0, 8, 3)])
        self.assertEqual(self.waits(trace), [(0, "late_sender", "MPI_Recv", 1, 1, 2)])
        self.assertIn("Clock violations: 1 ", self.text("waits", trace))

    def test_collectives_over_all_ranks_are_assumed_only_if_all_agree(self):
        self.assertIn("taken to be over all ranks", self.text("waits", self.relay()))
        trace = self.run_of("work 1 Barrier 5", "work 4 Barrier 5", "work 5 Allreduce 6")
        self.assertEqual(self.waits(trace), [])
        self.assertIn("Unavailable: the waiting in 3 collective calls", self.text("waits", trace))

    def test_many_collectives_are_matched_like_a_few(self):
        # From 4,096 calls on, several threads share the work.
        for rounds in 2047, 2048, 5000:
            ranks = [
                " ".join(f"work {4 * i + work} Barrier {4 * i + 4}" for i in range(rounds))
                for work in (1, 3)
            ]
            self.assertEqual(
                self.waits(self.run_of(*ranks), "--jobs", "3"),
                [(0, "collective", "MPI_Barrier", 1, rounds, 2 * rounds)],
            )

    def test_rooted_collectives(self):
        # Rank 1 is the root of a broadcast, and then of a reduction.
        body = "c:1:1:3:1:2:3 |"
        for task, first, second in (1, 0, 50), (2, 10, 55), (3, 20, 80):
            body += collective(task, first, 30, 7, 1, task == 2)
            body += collective(task, second, 90, 9, 1, task == 2)
        trace = self.write("run.prv", paraver(body, (1, 1, 1), communicators=1))
        self.assertEqual(
            self.waits(trace, unit=1),
            [(0, "collective", "MPI_Bcast", 1, 1, 10), (1, "collective", "MPI_Reduce", 2, 1, 25)],
        )

    def test_each_communicator_is_matched_apart(self):
        body = "c:1:5:2:1:2 | c:1:6:2:3:4 |"
        for task, start in enumerate([0, 10, 20, 50], 1):
            body += collective(task, start, 60, 8, 5 + (task > 2))
        trace = self.write("run.prv", paraver(body, (1,) * 4, communicators=2))
        found = self.rows("communicator wait_ns", "waits", trace, "--by", "communicator")
        self.assertEqual(found, [(5, 10), (6, 30)])

    def test_a_posted_receive_is_found_by_its_logical_time(self):
        body = mpi_call(1, 10, 70, 50000001, 1) + mpi_call(2, 40, 42, 50000001, 4)
        body += mpi_call(2, 60, 70, 50000001, 5) + "3:0:1:1:1:10:70:0:1:2:1:40:70:8:0"
        found = self.waits(self.write("run.prv", paraver(body)), unit=1)
        self.assertEqual(found, [(0, "late_receiver", "MPI_Send", 1, 1, 30)])


class Path(Analysis):
    def steps(self, trace, *options):
        rows = self.rows("rank name start_ns end_ns", "path", trace, *options)
        return [(rank, name, start / MS, end / MS) for rank, name, start, end in rows]

    def test_transfer_and_collective_time_go_to_the_rank_that_waited(self):
        self.assertEqual(
            self.steps(self.relay()),
            [(1, "computing", 0, 6), (0, "MPI_Recv", 6, 7), (0, "computing", 7, 12)]
            + [(1, "MPI_Barrier", 12, 13), (1, "computing", 13, 15)],
        )

    def test_the_selection_picks_rows_of_the_same_path(self):
        trace = self.relay()
        self.assertEqual(self.steps(trace, "--rank", "0"), self.steps(trace)[1:3])
        by_rank = self.rows("rank duration_ns", "path", trace, "--by", "rank")
        self.assertEqual(by_rank, [(0, 6 * MS), (1, 9 * MS)])

    def test_any_window_is_covered_once(self):
        for trace in DATA / "stencil.paje", DATA / "hybrid.prv":
            steps = self.steps(trace, "--time", "13ms..97ms")
            self.assertEqual([step[2] for step in steps] + [97], [13] + [step[3] for step in steps])


class Matrix(Case):
    def setUp(self):
        super().setUp()
        body = """3:0:1:1:1:1:1:0:1:2:1:2:2:100:0 | 3:0:1:1:2:3:3:0:1:2:1:4:4:20:0
            3:0:1:2:1:50:50:0:1:3:1:60:60:0:0"""
        self.trace = self.write("run.prv", paraver(body, (2, 1, 1)))

    def flows(self, *options):
        return self.rows("from_rank to_rank count bytes", "matrix", self.trace, *options)

    def test_by_rank_and_by_lane(self):
        self.assertEqual(self.flows(), [(0, 1, 2, 120), (1, 2, 1, 0)])
        self.assertEqual(self.flows("--by", "lane"), [(0, 1, 1, 100), (0, 1, 1, 20), (1, 2, 1, 0)])
        sizes = self.rows("min_bytes mean_bytes max_bytes", "matrix", self.trace)
        self.assertEqual(sizes[0], (20, 60, 100))

    def test_a_message_is_selected_by_either_end(self):
        self.assertEqual(self.flows("--rank", "2"), [(1, 2, 1, 0)])
        self.assertEqual(self.flows("--time", "55ns.."), [(1, 2, 1, 0)])


class Histogram(Analysis):
    def bins(self, trace, *options):
        rows = self.rows("from_ns to_ns count total_ns", "histogram", trace, *options)
        return [(low / MS, high / MS, count, total / MS) for low, high, count, total in rows]

    def test_log_and_linear(self):
        trace = self.run_of("work 1 work 4 work 8 work 38")
        self.assertEqual(
            self.bins(trace), [(1, 2, 1, 1), (3, 3.1, 1, 3), (4, 4.1, 1, 4), (30, 31, 1, 30)]
        )
        self.assertEqual(
            self.bins(trace, "--linear", "--bins", "4"), [(0, 10, 3, 8), (30, 40, 1, 30)]
        )

    def test_a_narrow_range_still_tells_ranks_apart(self):
        trace = self.run_of("work 11", "work 13")
        self.assertEqual(self.bins(trace, "--by", "rank"), [(11, 11.1, 1, 11), (13, 13.1, 1, 13)])

    def test_states_that_take_no_time(self):
        self.assertEqual([row[2:] for row in self.bins(self.run_of("Init 0 Init 0"))], [(2, 0)])

    def test_each_bin_holds_the_states_of_its_durations(self):
        trace = DATA / "hybrid.prv"
        states = self.rows("name duration_ns", "states", trace)
        for options in (), ("--linear",), ("--bins", "7"), ("--match", "Running"):
            bins = self.rows("name from_ns to_ns count total_ns", "histogram", trace, *options)
            for name, low, high, count, total in bins:
                inside = [time for own, time in states if own == name and low <= time < high]
                self.assertEqual((count, total), (len(inside), sum(inside)))
            counted = sum(row[3] for row in bins if row[0] == "Running")
            self.assertEqual(counted, Counter(name for name, _ in states)["Running"])


class Counters(Case):
    def setUp(self):
        super().setUp()
        body = """1:0:1:1:1:0:60:1 | 1:0:1:1:1:60:100:3 | 2:0:1:1:1:0:42000050:0:42000059:0
            2:0:1:1:1:60:50000001:2:42000050:600:42000059:300
            2:0:1:1:1:100:50000001:0:42000050:100:42000059:200"""
        self.trace = self.write("run.prv", paraver(body, (1,)))

    def counters(self, columns, *options):
        return self.rows(columns, "counters", self.trace, *options)

    def test_a_reading_belongs_to_the_interval_before_it(self):
        found = self.counters("start_ns end_ns value", "--type", "ipc")
        self.assertEqual(found, [(0, 60, 2), (60, 100, 0.5)])

    def test_totals_by_state_and_function(self):
        found = self.counters("state value", "--by", "state", "--match", "INS")
        self.assertEqual(
            [row for row in found if row[1]], [("Running", 600), ("Waiting a message", 100)]
        )
        found = self.counters("function value", "--by", "function", "--type", "ipc")
        self.assertEqual(found, [("(no state)", 2), ("MPI_Recv", 0.5)])

    def test_a_formula_over_totals_is_a_ratio_of_sums(self):
        self.assertEqual(self.counters("value", "--by", "name", "--type", "ipc"), [(1.4,)])

    def test_a_window_takes_its_share_of_an_increase(self):
        found = self.counters("value", "--by", "name", "--match", "INS", "--time", "30ns..80ns")
        self.assertEqual(found, [(350,)])

    def test_a_rate(self):
        rate = "--derive", "ghz = PAPI_TOT_CYC / duration", "--type", "ghz"
        self.assertEqual(self.counters("value", *rate), [(5,), (5,)])
        self.assertEqual(self.counters("value", *rate, "--by", "rank"), [(5,)])

    def test_derive(self):
        found = self.counters(
            "value", "--derive", "cpi = PAPI_TOT_CYC / PAPI_TOT_INS", "--match", "cpi"
        )
        self.assertEqual(found, [(0.5,), (2,)])
        self.refused(2, "PAPI_TOT_INS", "counters", self.trace, "--derive", "x = PAPI_TOT_IN * 2")


class Diff(Analysis):
    def test_largest_change_first_across_rank_counts(self):
        a = self.write("a.paje", mpi_run("work 8 Barrier 10", "work 10"))
        b = self.write("b.paje", mpi_run("work 3 Send 4", "work 3", "work 3"))
        self.assertEqual(
            self.rows("name a_total_ns b_total_ns change_ns ratio", "diff", a, b),
            [
                ("computing", 18 * MS, 9 * MS, -9 * MS, 0.5),
                ("MPI_Barrier", 2 * MS, 0, -2 * MS, 0),
                ("MPI_Send", 0, MS, MS, None),
            ],
        )
        self.assertIn("Parallel efficiency: 90.0% to 75.0% (-15.0 points)", self.text("diff", a, b))
        self.refused(2, "two runs", "diff", a)

    def test_runs_with_different_ticks(self):
        a = self.write("a.paje", paje("push 0 S a A | pop 1 S a"))
        b = self.write("b.paje", paje("push 0 S a A | pop 1.000000000002 S a"))
        self.assertEqual(self.rows("change_ns", "diff", a, b), [(0.002,)])


class Findings(Analysis):
    def findings(self, *arguments):
        return self.json("summary", *arguments)["findings"]

    def test_planted_causes_come_first(self):
        slow = self.findings(DATA / "stencil.paje")[0]
        self.assertRegex(slow, r"^Rank 6 computes 1\.6 times as long as the other ranks")
        for name, pattern in {
            "late-sender": "Rank 1 sends only after .* wait in PMPI_Recv .* costs 50% of the run",
            "serial-section": r"A serial section: only rank 0 works .* 60\.0 ms in all",
            "healthy": "The run is healthy",
        }.items():
            first, *small = self.findings(DATA / f"{name}.paje")
            self.assertRegex(first, "^" + pattern)
            self.assertEqual(len(small), name == "healthy")

    def test_a_selection_does_not_hide_the_cause(self):
        self.assertIn("Rank 6", self.findings(DATA / "stencil.paje", "--rank", "12-15")[0])

    def test_a_window_is_not_called_the_run(self):
        first = self.findings(DATA / "serial-section.paje", "--time", "70ms..")[0]
        self.assertIn("The window is healthy", first)

    def test_several_slow_ranks_are_named(self):
        trace = self.run_of(*(f"work {time} Barrier 12" for time in (10, 12, 10, 12, 10)))
        self.assertEqual(
            self.findings(trace),
            [
                "Ranks 1 and 3 compute 20% longer than the other ranks, mostly in the phase "
                "start → Barrier. That costs 10% of the run. Give them less of that work."
            ],
        )

    def test_one_rank_with_too_little_work(self):
        (only,) = self.findings(
            self.run_of(*(f"work {time} Barrier 10" for time in (10, 2, 10, 10)))
        )
        self.assertRegex(only, r"compute 5\.0 times as long as rank 1, .* costs 20% of the run")

    def test_transfers_are_not_blamed_on_a_rank(self):
        (only,) = self.findings(self.run_of("work 6 Alltoall 10", "work 6 Alltoall 10"))
        self.assertRegex(only, r"^Apart from waiting for late ranks, MPI calls cost 40% of the run, .* MPI_Alltoall")

    def test_ranks_that_take_turns_share_the_blame(self):
        trace = self.run_of(
            "work 10 Send 10 Recv 20 work 30 Send 30 Recv 40",
            "Recv 10 work 20 Send 20 Recv 30 work 40 Send 40",
            messages=[(0, 1, 10, 10), (1, 0, 20, 20), (0, 1, 30, 30), (1, 0, 40, 40)],
        )
        (only,) = self.findings(trace)
        self.assertRegex(only, "^Ranks 0-1 send only after .* costs 50%")

    def test_a_runtime_thread_in_its_last_state_is_not_stuck(self):
        self.write("run.paje", paje("set 0 S a Overhead | push 1 S a Scheduling | event 2 E a x"))
        self.assertEqual(self.findings("run.paje"), [])
        self.write("run.paje", paje("set 0 S a Working | push 1 S a MPI_Recv | event 2 E a x"))
        self.assertIn("still open: rank 0 in MPI_Recv", self.findings("run.paje")[0])


class Depth(Analysis):
    """What a deep stack must not change."""

    def descent(self, names):
        """Each is entered one second after its caller, and all end together."""
        pushes = "".join(f"push {time} S a {name} |" for time, name in enumerate(names))
        return self.write("run.paje", paje(pushes + f"reset {len(names)} S a"))

    def turned(self, *arguments):
        rows = self.rows("path total_ns self_ns", "calls", "--bottom-up", *arguments)
        return [(path, total // SECOND, own // SECOND) for path, total, own in rows]

    def test_a_folded_caller_keeps_its_figures(self):
        trace = self.descent("fgfgf")
        rows = self.turned("--depth", 1, trace)
        self.assertEqual(rows, [("f", 3, 1), ("f;g", 2, 0), ("g", 2, 0), ("g;f", 2, 1)])
        self.assertEqual(self.turned("--depth", 0, "--root", "f;g;f", trace), [("f;g;f", 2, 1)])

    def test_callers_unfold_below_the_depth(self):
        rows = self.turned("--depth", 0, "--unfold", "1.0,3.1", self.descent("fgfgf"))
        self.assertEqual(rows, [("f", 3, 1), ("f;g", 2, 0), ("f;g;f", 2, 1), ("g", 2, 0)])

    def test_a_deep_recursion_can_be_turned_over(self):
        rows = self.turned("--limit", 2, self.descent("f" * 20_000))
        self.assertEqual(rows, [("f", 20_000, 1), ("f;f", 19_999, 1)])

    def test_too_many_chains_of_callers_need_a_depth(self):
        trace = self.descent([f"f{level}" for level in range(9_000)])
        self.assertIn("give a --depth", self.text("calls", "--bottom-up", trace))
        self.assertEqual(len(self.turned("--depth", 1, trace)), 2 * 9_000 - 1)

    def test_a_wait_is_found_however_deep_its_call_lies(self):
        for depth in 1, 100:
            around, inside = "push 0 S a solve |" * depth, "push 3 S a poll |" * depth
            body = f"""{around} push 2 S a MPI_Recv | {inside} {"pop 4 S a |" * depth} pop 7 S a
                push 6 S b MPI_Send | pop 7 S b | start 6 L 0 m b k | end 7 L 0 m a k
                start 8 L 0 m b outside | end 9 L 0 m a outside"""
            rows = self.rows("rank name wait_ns", "waits", self.write("run.paje", paje(body)))
            self.assertEqual(rows, [(0, "MPI_Recv", 4 * SECOND)])
