"""Pictures and panes that must neither mislead nor hide what the figures beside them say."""

import re

from support import DATA, Case
from terminal import ScreenCase
from traces import mpi_run, paje, paraver

FLAME = DATA / "flame.prv"


class Printed(Case):
    def shares(self, ends):
        """The useful share of each row, where each rank computes until its end and then waits."""
        body = "|".join(
            f"1:0:1:{task}:1:0:{end}:1|1:0:1:{task}:1:{end}:100:3" for task, end in enumerate(ends, 1)
        )
        text = self.text("timeline", self.write("t.prv", paraver(body, [1] * len(ends))))
        return [int(share) for share in re.findall(r"(?m)^ *rank \d+ +(\d+)%", text)]

    def test_rows_of_many_lanes_show_each_kind_in_proportion(self):
        shares = self.shares([10, 50, 95, 50] * 256)
        for share, part in (10, 0.25), (50, 0.5), (95, 0.25):
            self.assertAlmostEqual(shares.count(share), part * len(shares), delta=1.5)

    def test_every_lane_of_a_rare_kind_is_shown(self):
        ends = [10, 50] * 512
        ends[100] = ends[500] = ends[900] = 95
        shares = self.shares(ends)
        self.assertEqual((shares.count(95), set(shares)), (3, {10, 50, 95}))

    def test_threads_are_labelled_by_their_rank(self):
        labels = re.findall(r"(?m)^[ ▸]*(rank \S+)", self.text("timeline", FLAME))
        self.assertEqual(labels[:3], ["rank 0.1", "rank 0.2", "rank 1.1"])

    def test_a_hang_has_no_useful_share_and_marks_its_open_calls(self):
        text = self.text("timeline", DATA / "hang")
        lanes = re.findall(r"(?m)^[ ▸]*rank \d.*", text)
        self.assertNotIn("useful", text)
        self.assertEqual([lane.count("►") for lane in lanes], [1] * 4)
        self.assertIn("► never returns", text)
        self.assertNotIn("►", self.text("timeline", FLAME))

    def test_the_commonest_name_is_written_where_it_first_fits(self):
        trace = self.write("t.paje", mpi_run("work 10", "Barrier 10", "Barrier 10"))
        text = self.text("timeline", trace, "--type", "MPI_STATE")
        self.assertEqual(["Barrier" in lane for lane in re.findall(r"rank-.*", text)], [False, True, False])

    def test_a_histogram_never_adds_types_up(self):
        body = "stype T P Context | push 0 S a gemm | pop 1 S a | push 0 T a gemm | pop 1 T a"
        trace = self.write("t.paje", paje(body))
        self.assertEqual(self.rows("type count", "histogram", trace), [("Activity", 1), ("Context", 1)])
        self.assertRegex(self.text("histogram", trace), r"Context +gemm")
        for options in [], ["--by", "lane"]:
            picture = self.text("histogram", trace, "--picture", *options)
            self.assertIn("of type Activity", picture)
            self.assertIn("figures count the states", picture)
            self.assertIn("1.00 s in total", picture)
        self.assertIn("1.00 s in total", self.text("histogram", trace, "--picture", "--where", "type == Context"))

    def test_a_long_start_up_does_not_flatten_the_histograms_colours(self):
        bursts, now, body = [(3000, 0.3), (1000, 1.6), *[(400, 2)] * 15], 0, []
        for length, ipc in bursts:
            body += [f"1:1:1:1:1:{now}:{now + length}:1"]
            now += length
            body += [f"2:1:1:1:1:{now}:42000050:{round(length * ipc)}:42000059:{length}"]
        self.write("t.pcf", "EVENT_TYPE\n7 42000050 PAPI_TOT_INS\n7 42000059 PAPI_TOT_CYC\n")
        trace = self.write("t.prv", paraver("|".join(body), (1,), end=now))
        self.assertIn("ipc 1.7 or less", self.text("histogram", trace, "--picture", "--color-by", "ipc"))

    def test_the_timelines_names_can_be_counted(self):
        columns = "name count total_ns"
        phased = self.rows(columns, "profile", FLAME, "--type", "Phases and MPI calls")
        calls = self.rows(columns, "profile", FLAME, "--type", "MPI call", "--match", "^MPI_", "--where", "total > 0")
        self.assertEqual([row for row in phased if row[0].startswith("MPI_")], calls)
        self.assertEqual({kind for (kind,) in self.rows("type", "profile", FLAME)}, {"State"})

    def test_a_large_matrix_has_round_ticks(self):
        messages = [(rank, rank + 1, 1, 2) for rank in range(299)]
        trace = self.write("t.paje", mpi_run(*["work 3"] * 300, messages=messages))
        axis = self.text("matrix", trace, "--picture").splitlines()[1]
        self.assertEqual(re.findall(r"\d+", axis)[-5:], ["50", "100", "150", "200", "250"])

    def test_the_commonest_latency_curve_is_drawn_last(self):
        arguments = "crashes", DATA / "campaign.log", "--by", "latency", "--format", "svg"
        svg = self.text(*arguments)
        curves = [colour for colour in re.findall(r'stroke="(#\w+)"', svg) if len(set(re.findall("\\w\\w", colour))) > 1]
        self.assertGreater(len(set(curves)), 1)
        self.assertEqual(curves[-1], "#0072b2")

    def test_idle_and_not_created_differ(self):
        body = "1:0:1:1:1:0:30:2|1:0:1:1:1:30:50:1|1:0:1:1:1:50:100:0"
        trace = self.write("t.prv", paraver(body, (1,)))
        both, idle = (
            set(re.findall(r'fill="(#\w+)"', self.text("timeline", trace, "--format", "svg", *options)))
            for options in ([], ["--exclude", "Not created"])
        )
        self.assertEqual(len(both - idle), 1)

    def test_files_that_are_left_out_take_one_line(self):
        self.write("run/t.prv", paraver("1:0:1:1:1:0:100:1"))
        for name in "abc":
            self.write(f"run/{name}.sh", "mpirun\n")
        self.assertEqual(re.findall(r"Left out +([^;\n]*)", self.text("summary", "run")), ["a.sh and 2 more"])


class Small(ScreenCase):
    size = (80, 24)

    def with_start_up(self):
        loop = " ".join(f"work {109.9 + 10 * i} Barrier {110 + 10 * i}" for i in range(10))
        return self.write("t.paje", mpi_run(*[f"Init 100 {loop} Finalize 201"] * 2))

    def line(self, number):
        return self.screen().splitlines()[number]

    def test_a_finding_leads_to_the_main_part_and_other_panes_name_theirs(self):
        self.browse(self.with_start_up())
        self.see("healthy")
        self.expect(":phases Enter", "whole run")
        self.expect("1", "healthy")
        self.press("Enter")
        self.match(r"main 100 ms\.\.200 ms")
        self.match(r"■ .* 89\.1%")

    def test_enter_on_a_share_lands_on_its_row(self):
        self.size = (200, 60)
        self.browse(FLAME)
        self.see("Time by MPI call")
        self.expect("G k k k k k Enter", "Profile: count")
        self.assertIn("MPI_Allreduce", self.clipboard("y"))

    def test_the_profile_opens_on_the_timelines_names_with_mean_and_max(self):
        self.browse("profile", "-i", FLAME)
        self.see("MPI_Waitall")
        self.assertRegex(self.line(2), r"mean +max")
        self.assertIn(b"MPI_Waitall", self.printed(self.clipboard("Y")))

    def test_every_tab_keeps_its_digit_apart(self):
        self.browse("histogram", "-i", FLAME)
        self.assertEqual(re.findall(r" (\d) [A-Z]", self.line(1)), list("123456789"))

    def test_a_campaign_has_only_its_own_tabs(self):
        self.browse(DATA / "campaign.log")
        self.assertEqual(self.line(1).split(), "1 Overview Tab Crashes Tab Trials 9 More".split())

    def test_callers_have_no_times(self):
        body = "2:1:1:1:1:10:50000001:1:70000001:4 | 2:1:1:1:1:15:50000001:0"
        self.size = (120, 24)
        self.browse("stack", "-i", self.write("t.prv", paraver(body, (1,))))
        self.assertNotIn(" ns", self.match(r"^.* sampled.*$").group())
        self.match(r"10 ns +5 ns +5 ns +closed")

    def test_a_thread_is_chosen_by_its_label(self):
        self.size = (200, 50)
        self.browse("timeline", "-i", FLAME)
        self.see("rank 1.2")
        self.press("r", "rank 1.2", "Enter")
        self.see("1 of 8 lanes")

    def test_a_problem_is_told_in_full(self):
        trace = self.write("t.prv", paraver("1:0:1:1:1:0:100:1|1:0:1:2:1:90:10:1"))
        self.browse("problems", "-i", trace)
        ((message,),) = self.rows("message", "problems", trace)
        self.assertIn(message, " ".join(self.screen().split()))
        self.assertNotRegex(self.screen("-e").splitlines()[0], r"\[(1;)?31m")

    def test_a_long_filter_leaves_the_files_name(self):
        self.browse("where", "-i", DATA / "hang")
        self.expect("Enter", "status == open")
        self.expect("2", "(not here)")
        self.assertRegex(self.line(0), r"^ ranklet  hang ")

    def test_the_legend_begins_with_what_catches_the_eye(self):
        body = "1:0:1:1:1:0:30:1|1:0:1:1:1:30:70:3|1:0:1:1:1:70:100:1"
        self.browse("timeline", "-i", "--type", "State", self.write("t.prv", paraver(body, (1,))))
        self.match(r"■ Waiting.* 40\.0% +■ .* 60\.0%")
