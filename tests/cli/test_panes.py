"""What the tables and pictures of the panes show, on the command line."""

import re

from support import DATA, Case
from traces import MS, lines, mpi_run, paje, paraver

HYBRID = DATA / "hybrid.prv"
INS, CYC = 42000050, 42000059
PCF = f"EVENT_TYPE | 7 {INS} PAPI_TOT_INS [it] | 7 {CYC} PAPI_TOT_CYC [it]"
BLOCKS = " ▁▂▃▄▅▆▇█"


class Panes(Case):
    def picture(self, *arguments):
        return self.text(*arguments, "--picture")

    def run_of(self, *ranks, **more):
        return self.write("run.paje", mpi_run(*ranks, **more))

    def counted(self, body, **options):
        self.write("run.pcf", lines(PCF))
        return self.write("run.prv", paraver(body, **options))


class Profile(Panes):
    def setUp(self):
        super().setUp()
        self.trace = self.run_of("work 10 Barrier 40", "work 30 Barrier 40")

    def test_wide_has_a_column_for_each_name(self):
        rows = self.csv("profile", self.trace, "--wide")
        self.assertEqual(
            [[value for value in row.values()] for row in rows],
            [["0", str(30 * MS), str(10 * MS)], ["1", str(10 * MS), str(30 * MS)]],
        )
        self.assertEqual(list(rows[0]), ["rank", "MPI_Barrier_ns", "computing_ns"])

    def test_people_get_mean_max_and_their_ratio(self):
        self.assertRegex(
            self.text("profile", self.trace, "--wide"),
            r"mean +20\.0 ms +20\.0 ms\n +max +30\.0 ms +30\.0 ms\nmean/max +66\.7% +66\.7%",
        )

    def test_each_rank_has_a_stacked_bar(self):
        picture = self.picture("profile", self.trace, "--by", "rank")
        self.assertRegex(picture, r"\n 0 +75\.0% B+ 25\.0% c+\n 1 +25\.0% B+ 75\.0% c+\n")


class Histogram(Panes):
    def test_the_bulk_is_resolved_among_short_states(self):
        trace = self.run_of("Send 1 work 106", "Send 1 work 128")
        bins = self.rows("from_ns to_ns", "histogram", trace, "--match", "Send|computing")
        self.assertEqual(bins[-2:], [(105 * MS, 110 * MS), (125 * MS, 130 * MS)])

    def test_idle_states_are_drawn_only_when_named(self):
        trace = self.counted("1:1:1:1:1:0:90:2 | 1:1:1:1:1:90:100:1", threads=(1,))
        self.assertNotIn("Not created", self.picture("histogram", trace))
        self.assertIn("Not created", self.picture("histogram", trace, "--match", "Not|Running"))
        self.assertIn(("Not created",), self.rows("name", "histogram", trace))

    def test_a_range_of_durations(self):
        trace = self.run_of("work 1 work 102 work 205 work 500")
        bins = self.rows("from_ns count", "histogram", trace, "--durations", "100ms..110ms")
        self.assertEqual(bins, [(101 * MS, 1), (103 * MS, 1)])
        self.refused(2, "needs a range", "histogram", trace, "--durations", "5ms..1ms")

    def test_ipc_is_all_instructions_over_all_cycles(self):
        trace = self.counted(
            f"""1:1:1:1:1:0:50:1 | 2:1:1:1:1:50:{INS}:300:{CYC}:100
            1:1:1:1:1:50:100:1 | 2:1:1:1:1:100:{INS}:300:{CYC}:300""",
            threads=(1,),
        )
        self.assertEqual(self.rows("count ipc", "histogram", trace, "--color-by", "ipc"), [(2, 1.5)])


class Stacks(Panes):
    def test_the_backtraces_of_a_hang(self):
        frames = self.rows("ranks depth name line", "where", DATA / "hang", "--frames")
        self.assertEqual(
            frames[:3],
            [
                ("2", 0, "internal_Recv", 45),
                ("2", 1, "MPIDI_CH3i_Progress_wait", 116),
                ("0-1,3", 0, "internal_Barrier", 39),
            ],
        )

    def test_calls_have_the_places_that_the_stack_has(self):
        for trace in HYBRID, DATA / "flame.prv", DATA / "hang":
            with self.subTest(trace.name):
                stacked = set(self.rows("name file line", "stack", trace))
                merged = set(self.rows("name file line", "calls", trace))
                self.assertLessEqual(merged, stacked)
                placed = {name for name, file, _ in merged if file}
                known = {name for name, file, _ in stacked if file}
                self.assertEqual(placed, known & {row[0] for row in merged})

    def test_sites_add_up_to_the_self_times(self):
        def total(view):
            return sum(time for (time,) in self.rows("self_ns", view, HYBRID, "--match", "^MPI_"))

        self.assertEqual(total("sites"), total("calls"))
        times = self.rows("self_ns", "sites", HYBRID)
        self.assertEqual(times, sorted(times, reverse=True))

    def test_the_flame_graph_is_demangled(self):
        trace = self.write("t.paje", paje("push 0 S a __boundary_MOD_exchange | pop 1 S a"))
        self.assertIn("▏exchange.", self.picture("calls", trace))


class Waits(Panes):
    def test_who_for_whom_and_where(self):
        self.assertRegex(
            self.picture("waits", HYBRID),
            r"THREAD 1\.1\.1 █+.? 36\.6 ms +for THREAD 1\.4\.1 at halo\.c:24 in Recv",
        )

    def test_ranks_are_named_as_such(self):
        trace = self.run_of("work 30 Send 31", "Recv 31", messages=[(0, 1, 30, 31)])
        self.assertRegex(self.picture("waits", trace), r"rank 1 █+ 30\.0 ms +for rank 0 in Recv\n")

    def test_the_path_has_each_lanes_share(self):
        trace = self.run_of("work 30 Send 30", "Recv 30 work 40", messages=[(0, 1, 30, 30)])
        first, second = re.findall(r"rank-\d (.*) (\S+)%", self.picture("path", trace))
        self.assertEqual((first[1], second[1]), ("75.0", "25.0"))
        self.assertAlmostEqual(first[0].count("█") / len(first[0]), 0.75, delta=0.02)
        self.assertRegex(second[0], r"^ +.?█+$")


class Matrix(Panes):
    def test_numbers_when_they_fit_and_both_axes(self):
        self.assertRegex(self.picture("matrix", HYBRID), r"from\\to +0 +1 +2 +3\n 0 +· +1\.13 MiB +·")
        figure = self.text("matrix", HYBRID, "--format", "svg")
        for words in "Sending rank", "Receiving rank", "1.13 MiB":
            self.assertIn(words, figure)

    def test_messages_are_counted_if_none_has_any_bytes(self):
        trace = self.counted("3:1:1:1:1:5:5:1:1:2:1:9:9:0:1")
        self.assertIn("Messages sent", self.text("matrix", trace, "--format", "svg"))


class Counters(Panes):
    TWO = f"""2:1:1:1:1:500:{INS}:500:{CYC}:500 | 2:1:1:1:1:1000:{INS}:1500:{CYC}:500
        2:1:1:2:1:1000:{INS}:4000:{CYC}:1000"""

    def heights(self, picture):
        """Of the first and last column of the only curve, from 0 to 1."""
        rows = picture[picture.index("▏") :].splitlines()[1:5]
        left = rows[-1].index("0") + 2
        right = max(rows[-1].rindex(block) for block in BLOCKS[1:] if block in rows[-1])
        return [sum(BLOCKS.index(row.ljust(200)[x]) for row in rows) / 32 for x in (left, right)]

    def test_a_curve_has_a_scale_and_its_values(self):
        picture = self.picture("counters", self.counted(self.TWO, end=1000), "--type", "PAPI_TOT_INS")
        self.assertRegex(picture, r" 5G\b")
        self.assertRegex(picture, r"mean 3G/s\n.*total 6k\n")
        for height, rate in zip(self.heights(picture), (2.5, 3.5)):
            self.assertAlmostEqual(height, rate / 5, delta=1 / 32)

    def test_a_window_takes_its_share(self):
        trace = self.counted(self.TWO, end=1000)
        picture = self.picture("counters", trace, "--time", "250..500", "--rank", "0")
        self.assertRegex(picture, r"(?s)mean 1\n.*mean 1G/s\n.*total 250\n")

    def test_the_means_are_those_of_the_table(self):
        for name, value in self.rows("name value", "counters", HYBRID, "--by", "name", "--type", "ipc"):
            self.assertIn(f"mean {value:.3g}\n", self.picture("counters", HYBRID, "--type", name))

    def test_each_lane_apart(self):
        trace = self.counted(self.TWO, end=1000)
        picture = self.picture("counters", trace, "--by", "rank", "--match", "^ipc$")
        self.assertEqual(re.findall(r"(rank \d \w+) .* mean (\S+)", picture), [("rank 0 ipc", "2"), ("rank 1 ipc", "4")])

    def test_a_misread_counter_is_named_and_not_drawn(self):
        readings = f"2:1:1:1:1:50:{INS}:100:{CYC}:50 | 2:1:1:1:1:100:{INS}:{2**63}:{CYC}:50"
        trace = self.counted(readings, threads=(1,))
        picture = self.picture("counters", trace)
        self.assertEqual(re.findall(r"mean \S+", picture), ["mean 1G/s"])
        self.assertIn("the tracer misread them: ipc, PAPI_TOT_INS.", picture)
        self.assertIn("mean 2G/s", self.picture("counters", trace, "--time", "0..50"))

    def test_levels_are_averaged_over_time_and_may_be_negative(self):
        trace = self.write("t.paje", paje("let 0 V a 4 | let 1 V a -2 | destroy 4 P a"))
        picture = self.picture("counters", trace)
        self.assertIn("mean -0.5", picture)
        self.assertRegex(picture, r"\n +-2 ")


class Memory(Panes):
    def setUp(self):
        super().setUp()
        sizes = [(0, 100), (0, 100), (0, 100), (1, 100), (1, 150), (1, 200)]
        self.log = self.write(
            "job.out", "".join(f"[FRSS] rank {rank} RSS: {size}M dt: 900s\n" for rank, size in sizes)
        )

    def test_growth_per_hour(self):
        rows = dict(self.rows("rank growth_per_hour_bytes", "memory", self.log))
        self.assertEqual(rows, {0: 0, 1: 200 * 2**20})

    def test_curves_end_in_their_values(self):
        picture = self.picture("memory", self.log)
        for words in "rank 1 200 MiB", "rank 0 100 MiB", "rank 1 +200 MiB/h", "rank 0 steady":
            self.assertIn(words, picture)
        self.assertIn("+200 MiB/h", self.picture("counters", self.log, "--rank", "1", "--type", "RSS"))


class Events(Panes):
    def test_brief_leaves_out_what_only_goes_with_other_events(self):
        def types(*options):
            return dict(self.rows("type count", "events", DATA / "flame.prv", "--by", "type", *options))

        every, brief = types(), types("--brief")
        self.assertEqual(brief, {name: every[name] for name in brief})
        for kept in "MPI Point-to-point", "User function", "Application":
            self.assertIn(kept, brief)
        for folded in "Caller at level 1", "Tracing mode", "Send Size in MPI Global OP":
            self.assertIn(folded, every.keys() - brief.keys())

    def test_lines_of_many_events(self):
        many = "".join(f":{INS}:1:{100 + i}:{i}" for i in range(70))
        trace = self.counted(f"2:1:1:1:1:5{many} | 2:1:1:1:1:6{many}")
        self.assertEqual(self.rows("value", "events", trace, "--brief"), [(i,) for i in range(70)] * 2)

    def test_nothing_is_folded_if_nothing_would_be_left(self):
        trace = self.counted(f"2:1:1:1:1:5:{INS}:7")
        self.assertEqual(self.rows("value", "events", trace, "--brief"), [(7,)])


class Stacked(Panes):
    def test_outcomes_by_opcode(self):
        log = DATA / "campaign.log"
        picture = self.picture("crashes", log, "--by", "opcode")
        rows = self.rows("opcode count sdc masked", "crashes", log, "--by", "opcode")
        for opcode, count, sdc, masked in rows[1:]:
            bar = re.search(rf"(?m)^ {opcode} +(.*) \S+ of {count} fail", picture)[1]
            self.assertRegex(bar, rf"^{sdc / count:.1%} s+.* {masked / count:.1%} m+$")
        self.assertRegex(picture, r"\(unknown\) +no outcomes")

    def test_phases_show_the_slowest_lanes_excess(self):
        trace = self.run_of("work 10 Barrier 40", "work 30 Barrier 40")
        self.assertRegex(self.picture("phases", trace), r"50\.0% m+ 25\.0% e+ +rank 1")
