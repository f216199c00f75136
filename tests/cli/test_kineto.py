"""What the traces of PyTorch's profiler mean."""

import conversions
import kineto
from kineto import Rank
from support import DATA, RANKLET, Case
from terminal import ScreenCase

TRAIN = DATA / "train"
MS = 1000


def save(case, ranks, directory="run"):
    for rank in ranks:
        case.write(f"{directory}/host.{rank.pid}.pt.trace.json", rank.text())
    return directory


def gloo_run():
    """Rank 1 loads for 70 us of each step's 100, and two helper threads take turns at the collective."""
    ranks = [Rank(rank, 3) for rank in range(3)]
    for rank in ranks:
        for step in range(4):
            begin, loading = 100 * step, 70 if rank.rank == 1 else 10
            rank.host("user_annotation", f"ProfilerStep#{step}", begin, begin + 100)
            rank.host("user_annotation", "load", begin, begin + loading)
            rank.host("user_annotation", "gloo:all_reduce", begin + loading, begin + 100, 1 + step % 2)
    return ranks


class Kineto(Case):
    def said(self, *arguments):
        return " ".join(self.text(*arguments).split())

    def with_conversions(self, run):
        for name in "run.prv", "run.paje", "run.json":
            self.run_ranklet("convert", run, "-o", name)
        return run, "run.prv", "run.paje", "run.json"

    def run_of(self, ranks, directory="run"):
        return save(self, ranks, directory)


class Ranks(Kineto):
    def test_each_file_has_its_own_base(self):
        ranks = [Rank(0, 2), Rank(1, 2, kineto.BASE_NS - 7889238 * 10**9)]
        for rank in ranks:
            rank.host("cpu_op", "aten::mm", 3 * rank.rank, 10)
        self.assertEqual(self.rows("rank start_ns", "states", self.run_of(ranks)), [(0, 0), (1, 3000)])

    def test_a_cut_that_ends_in_silence_is_not_truncated(self):
        rank = Rank(0, 1)
        for start in range(0, 2000, 10):
            rank.host("cpu_op", "aten::mm", start, start + 5)
        rank.host("cpu_op", "aten::item", 1990, 1995, thread=1)
        rank.host("cpu_op", "aten::empty", 2000, 2000, thread=1)
        rank.kernel("late", 6, 4000, 4005)
        self.run_ranklet("convert", self.run_of([rank]), "--time", "..90%", "-o", "cut.prv")
        self.assertEqual(self.problems("cut.prv"), {})

    def test_absent_ranks_are_a_problem_and_nobody_is_blamed(self):
        run = self.run_of(kineto.train(4, 2, loading={3: MS})[:3])
        self.assertEqual(self.problems(run), {"absent_rank": (1, None)})
        self.assertIn("no file is of rank 3", self.text("summary", run))
        self.assertEqual(self.json("waits", run), [])
        self.assertNotIn(("straggler",), self.rows("kind", "findings", run))

    def test_absent_ranks_outlast_conversions(self):
        for trace in self.with_conversions(self.run_of(gloo_run()[:2])):
            with self.subTest(trace):
                self.assertEqual(self.json("waits", trace), [])
                self.assertEqual(self.problems(trace), {"absent_rank": (1, None)})
                for view in "waits", "path":
                    self.assertRegex(self.said(view, trace), "Unavailable: .*no file is of rank 2")

    def test_a_file_that_is_cut_is_named(self):
        ranks = gloo_run()
        run = self.run_of(ranks)
        self.write("run/host.5001.pt.trace.json", ranks[1].text()[:1500])
        said = self.said("summary", run)
        self.assertRegex(said, r"first in run/host.5001.pt.trace.json at line \d+")
        self.assertNotIn("any lane", said)

    def test_findings_of_the_ranks_that_are_kept(self):
        run = self.run_of(gloo_run())
        said = self.said("findings", run, "--only", "--rank", "0,2")
        self.assertRegex(said, "Communication takes 90% .* ranks that are not here")
        self.assertNotIn("of all lanes", said)
        self.assertIn("of all lanes that were kept", self.said("findings", run, "--keep-rank", "0,2", "--rank", "0"))

    def test_two_files_of_one_rank_are_refused(self):
        self.run_of(kineto.train(2, 1))
        self.write("run/again.json", kineto.train(2, 2)[1].text())
        self.refused(3, "both are of rank 1", "states", "run")

    def test_only(self):
        selection = "--rank", "2", "--time", "5ms..9ms"
        for view in "states", "messages", "counters", "gpu":
            expected = self.json(view, TRAIN, *selection)
            self.assertTrue(expected)
            self.assertEqual(self.json(view, TRAIN, *selection, "--only"), expected)


class Meaning(Kineto):
    def test_steps_are_the_iterations(self):
        steps = self.rows("start_ns", "states", TRAIN, "--rank", "0", "--match", "^ProfilerStep")
        self.assertEqual(len(steps), 6)
        self.assertEqual(self.rows("start_ns", "iterations", TRAIN), steps)

    def test_a_step_lasts_from_the_first_rank_to_the_last(self):
        ranks = [Rank(0, 2), Rank(1, 2)]
        for rank, begin, end in (ranks[0], 60, 100), (ranks[1], 0, 110):
            rank.host("user_annotation", "ProfilerStep#7", begin, end)
            rank.all_reduce(begin, begin + 5, 100)
        found = self.rows("start_ns end_ns slowest_rank", "iterations", self.run_of(ranks))
        self.assertEqual(found, [(0, 110 * MS, 0)])

    def test_steps_are_added_up_in_trees_and_comparisons(self):
        run, later = self.run_of(gloo_run()), Rank(0, 1)
        later.host("user_annotation", "ProfilerStep#90", 0, 300)
        self.assertIn(("ProfilerStep;load", 12), self.rows("path count", "calls", run))
        self.assertIn(("load", "ProfilerStep", 12), self.rows("name function count", "sites", run))
        self.assertIn(("ProfilerStep#3", 3), self.rows("name count", "profile", run))
        found = self.json("diff", run, self.run_of([later], "later"), "--match", "ProfilerStep")
        self.assertEqual(
            [(row["name"], row["a_count"], row["a_per_lane_ns"], row["b_per_lane_ns"]) for row in found],
            [("ProfilerStep", 12, 400 * MS, 300 * MS)],
        )

    def test_steps_stack_and_main_part_outlast_conversions(self):
        ranks = gloo_run()
        ranks[0].state("Trace", "PyTorch Profiler (0)", "Spans", "PyTorch Profiler", 0, 900)
        run, *others = self.with_conversions(self.run_of(ranks))
        for columns, view, *options in (
            ("start_ns end_ns slowest_rank", "iterations"),
            ("metric value", "efficiency", "--time", "main"),
            ("rank name depth start_ns end_ns", "stack"),
            ("kind ranks", "findings"),
        ):
            expected = self.rows(columns, view, run, *options)
            self.assertTrue(expected)
            for trace in others:
                self.assertEqual(self.rows(columns, view, trace, *options), expected, trace)

    def test_no_computing_is_other_time(self):
        rank = Rank(0, 1)
        for number in range(300):
            rank.host("cpu_op", f"op{number}", 10 * number, 10 * number + 10)
        rank.host("cpu_op", "aten::embedding", 3000, 3001)
        rank.host("cuda_runtime", "cudaDeviceSynchronize", 3001, 3100)
        other = self.said("summary", self.run_of([rank])).split("Other time")[1]
        self.assertIn("cudaDeviceSynchronize", other)
        self.assertNotIn("embedding", other)

    def test_shortened_kernels_stay_apart(self):
        rank, inner = Rank(0, 1), "(at::TensorIteratorBase&)::{lambda()#2}::operator()() const::{lambda(float)#1}"
        for number, name in enumerate(("sqrt_kernel_cuda", "exp_kernel_cuda")):
            kernel = f"void at::native::vectorized_elementwise_kernel<4, at::native::{name}{inner}, at::Array<char*, 2> >(int, float)"
            rank.kernel(kernel, 10 * number, 100 * number, 100 * number + 50 + 40 * number)
        run, label = self.run_of([rank]), "vectorized_elementwise_kernel<4, exp_kernel_cuda, Array<char*, 2>>"
        self.assertIn(label + "(...)", self.text("profile", run))
        self.assertIn(label + ".", self.said("findings", run))
        self.assertEqual(self.rows("total_ns", "profile", run, "--where", f'name == "{label}(...)"'), [(90 * MS,)])

    def test_views_that_it_lacks_point_to_others(self):
        self.refused(2, "see the counters view", "memory", TRAIN)
        self.refused(2, "did you mean calls", "flame", TRAIN)

    def test_python_and_operators_are_one_stack(self):
        path = "ProfilerStep;model.py(31): forward;aten::addmm;cudaLaunchKernel"
        self.assertIn((path, 6 * 12), self.rows("path count", "calls", TRAIN))
        self.assertIn(path + " ", self.text("calls", TRAIN, "--format", "folded"))

    def test_memory_is_a_counter(self):
        found = self.rows("value", "counters", TRAIN, "--rank", "0", "--type", "GPU 0 allocated bytes")
        self.assertEqual(found, [(260 << 20,), (200 << 20,)] * 6)

    def test_gpu(self):
        rank = Rank(0, 1)
        rank.kernel("sgemm", 0, 10, 40)
        rank.kernel("crossing", 5, 35, 50)
        rank.all_reduce(10, 45, 70)
        rank.state("gpu_memcpy", "Memcpy DtoH", 0, 7, 90, 100)
        rank.state("gpu_user_annotation", "ProfilerStep#1", 0, 7, 10, 100)
        found = self.rows("span_ns compute_ns communication_ns overlap_ns idle_ns", "gpu", self.run_of([rank]))
        self.assertEqual(found, [(90 * MS, 40 * MS, 25 * MS, 5 * MS, 20 * MS)])
        picture = self.text("gpu", self.run_of([rank]), "--picture")
        self.assertRegex(picture, r"38\.9% c+ ?(5\.6% )?o* 22\.2% m+ 11\.1% p+ 22\.2% i+\n")

    def test_the_first_thread_stands_for_the_host(self):
        rank = Rank(0, 1)
        rank.host("cpu_op", "forward", 0, 10)
        rank.host("cpu_op", "backward", 12, 30, thread=-1)
        rank.host("user_annotation", "gloo:all_reduce", 25, 45, thread=2)
        rank.host("cuda_runtime", "cudaDeviceSynchronize", 45, 48)
        rank.host("cuda_runtime", "hipMemcpyWithStream", 48, 50)
        run = self.run_of([rank])
        self.assertEqual(
            self.rows("name end_ns", "states", run, "--type", "Activity", "--lane", "thread 5000"),
            [
                ("forward", 10 * MS),
                ("Between operators", 12 * MS),
                ("backward", 30 * MS),
                ("gloo:all_reduce", 45 * MS),
                ("cudaDeviceSynchronize", 48 * MS),
                ("hipMemcpyWithStream", 50 * MS),
            ],
        )
        self.assertIn(("parallel_efficiency", 0.6), self.rows("metric value", "efficiency", run))

    def test_the_profiler_is_not_the_run(self):
        rank = Rank(0, 1)
        rank.kernel("sgemm", 100, 100, 200)
        rank.state("Trace", "PyTorch Profiler (0)", "Spans", "PyTorch Profiler", 0, 300)
        self.assertEqual(self.rows("kind", "findings", self.run_of([rank])), [("healthy",), ("startup",)])

    def test_a_phase_is_balanced_over_hosts_or_over_gpus(self):
        ranks = [Rank(0, 2), Rank(1, 2)]
        for rank in ranks:
            rank.host("cpu_op", "aten::mm", 10, 20)
            rank.kernel("sgemm", 0, 0, 20 + 20 * rank.rank)
            rank.kernel("fill", 5, 50, 60, stream=8)
        found = dict(self.rows("phase load_balance", "phases", self.run_of(ranks)))
        self.assertEqual([found[name] for name in ("aten::mm", "sgemm", "fill")], [1, 0.75, 1])

    def test_diff(self):
        runs = self.run_of(kineto.train(2, 2), "a"), self.run_of(kineto.train(2, 2, slowness={0: 2, 1: 2}), "b")
        self.assertRegex(self.json("diff", *runs, "--type", "kernel")[0]["name"], "^sgemm")

    def test_figures_outlast_conversions(self):
        conversions.check(RANKLET, TRAIN, self.dir, [])


class Stragglers(Kineto):
    def first_finding(self, run):
        return self.rows("kind ranks function", "findings", run)[0]

    def test_a_host_that_loads_slowly(self):
        self.assertEqual(self.first_finding(TRAIN), ("straggler", "3", "data.py(12): load_batch"))
        self.assertEqual(self.rows("caused_by_rank count", "waits", TRAIN)[:3], [(3, 6)] * 3)

    def test_a_slow_gpu_is_told_once(self):
        run = self.run_of(kineto.train(4, 4, slowness={1: 1.5}))
        ((kind, ranks, text),) = self.rows("kind ranks text", "findings", run)
        self.assertEqual((kind, ranks), ("straggler", "1"))
        self.assertIn("since its GPU computes longer", text)

    def test_an_even_run_is_healthy(self):
        self.assertEqual(self.first_finding(self.run_of(kineto.train(4, 4, layers=8)))[0], "healthy")

    def test_waiting_that_computing_hides_costs_nothing(self):
        ranks = [Rank(0, 2), Rank(1, 2)]
        for rank in ranks:
            rank.all_reduce(0, 5 + 800 * rank.rank, 900)
            rank.kernel("sgemm", 0, 0, 1000)
        run = self.run_of(ranks)
        self.assertEqual(self.rows("caused_by_rank wait_ns", "waits", run), [(1, 800 * MS)])
        self.assertEqual(self.rows("kind", "findings", run), [("healthy",)])

    def test_gloo_on_changing_threads(self):
        found = self.rows("kind ranks function loss", "findings", self.run_of(gloo_run()))
        self.assertEqual([row[:3] for row in found], [("straggler", "1", "load"), ("bandwidth", None, None)])
        self.assertAlmostEqual(found[0][3], 0.4)
        self.assertAlmostEqual(found[1][3], 0.3)

    def test_waits_that_differ_only_by_thread_show_it(self):
        self.assertRegex(self.text("waits", self.run_of(gloo_run())), r"(?s)caused_by_lane.*thread 5100.*thread 5200")
        self.assertNotIn("caused_by_lane", self.text("waits", TRAIN))

    def test_the_path_goes_through_the_late_host(self):
        for trace in self.with_conversions(self.run_of(gloo_run())):
            found = self.rows("rank name duration_ns", "path", trace, "--by", "rank,name", "--match", "load")
            self.assertEqual(found, [(1, "load", 4 * 70 * MS)], trace)

    def test_the_path_passes_a_wait_that_computing_hides(self):
        ranks = [Rank(0, 2), Rank(1, 2)]
        ranks[0].host("cpu_op", "aten::mm", 0, 100)
        ranks[1].host("cpu_op", "aten::mm", 0, 50)
        for rank in ranks:
            rank.host("user_annotation", "gloo:all_reduce", 10 + 40 * rank.rank, 60, thread=1)
        self.assertEqual(self.rows("rank duration_ns", "path", self.run_of(ranks), "--by", "rank"), [(0, 100 * MS)])

    def test_no_path_is_told_through_streams(self):
        self.assertEqual(self.json("path", TRAIN), [])
        self.assertIn("Unavailable: the collectives run on GPUs", self.text("path", TRAIN))


class Lineup(Kineto):
    def collectives(self, rank, steps, late=1, offset=0, **options):
        """The late rank comes 5 ms after the others, in steps of 20 ms."""
        for step in steps:
            begin = offset + 20 * MS * step
            args = {"Seq": step} if options.get("numbered") else None
            start = begin + 10 + 5 * MS * (rank.rank == late)
            rank.all_reduce(begin, start, begin + 6 * MS, options.get("group", "0"), options.get("members"), args=args)
        return rank

    def waits(self, *ranks):
        return sorted(self.rows("rank caused_by_rank count wait_ns", "waits", self.run_of(ranks)))

    def test_groups_are_matched_apart(self):
        ranks = [
            self.collectives(Rank(n, 4), range(2 + n // 2), late=n | 1, group=str(n // 2), members=[n & 2, n | 1])
            for n in range(4)
        ]
        self.assertEqual(self.waits(*ranks), [(0, 1, 2, 10**7), (2, 3, 3, 15 * 10**6)])
        self.assertNotIn("line up", self.text("summary", "run"))

    def test_ranks_that_began_at_different_collectives(self):
        for group in "0", None:
            with self.subTest(group):
                ranks = [self.collectives(Rank(n, 2), range(2 * n, 5 + 2 * n), group=group) for n in (0, 1)]
                self.assertEqual(self.waits(*ranks), [(0, 1, 3, 15 * 10**6)])
                for view in "summary", "waits":
                    said = " ".join(self.text(view, "run").split())
                    self.assertRegex(said, "do not line up.*have 5 each, and only the 3 that all have")

    def test_numbers_count_for_more_than_clocks(self):
        ranks = [self.collectives(Rank(n, 2), range(n, 4), numbered=True) for n in (0, 1)]
        self.assertEqual(self.waits(*ranks), [(0, 1, 3, 15 * 10**6)])
        ranks = [self.collectives(Rank(n, 2), range(9 * n, 9 * n + 3), offset=-180 * MS * n, numbered=True) for n in (0, 1)]
        self.assertEqual(self.waits(*ranks), [])

    def test_clocks_may_differ_by_two_milliseconds(self):
        """Rank 0 seems to leave each collective 1.5 ms before rank 1 enters it."""
        ranks = [Rank(0, 2), Rank(1, 2)]
        for begin in 0, 20 * MS, 40 * MS:
            ranks[0].all_reduce(begin, begin + 10, begin + 5010, None)
            ranks[1].all_reduce(begin + 1600, begin + 6510, begin + 6610, None)
        for trace in self.with_conversions(self.run_of(ranks)):
            self.assertEqual(self.rows("caused_by_rank wait_ns", "waits", trace), [(1, 15 * 10**6)], trace)
            self.assertIn("Clock violations: 3", self.text("waits", trace))

    def test_beyond_that_the_clocks_are_named(self):
        ranks = [self.collectives(Rank(n, 2), range(3), offset=10 * MS * n) for n in (0, 1)]
        for trace in self.with_conversions(self.run_of(ranks)):
            self.assertRegex(self.said("waits", trace), "since the ranks' collectives do not line up.*clocks .* differ")

    def test_collectives_that_never_meet_are_not_matched(self):
        ranks = [self.collectives(Rank(n, 2), range(3), offset=10 * MS * n) for n in (0, 1)]
        self.assertEqual(self.waits(*ranks), [])
        self.assertIn("not the same ones at the same times", " ".join(self.text("summary", "run").split()))


class Browser(ScreenCase):
    def test_from_a_launch_to_its_kernel_and_back(self):
        rank = Rank(0, 1)
        rank.host("cpu_op", "aten::mm", 0, 100)
        rank.kernel("first_kernel", 10, 30, 60)
        rank.kernel("second_kernel", 20, 60, 100)
        self.browse("timeline", "-i", save(self, [rank]))
        self.expect("@ 12us Enter", "at 12.0 us: cudaLaunchKernel")
        self.expect("o", "GPU 0 stream 7 at 30.0 us: first_kernel")
        self.expect("@ 58us Enter", "at 58.0 us: first_kernel")
        self.expect("o", "thread 5000 at 10.0 us: cudaLaunchKernel")
