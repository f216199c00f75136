"""--time main and --time iteration:N, on the command line and in the browser."""

import subprocess

from programs import stencil
from support import RANKLET, Case
from terminal import ScreenCase
from traces import MS, lines, mpi_run, paraver


def calls(task, init, finalize=None, application=1):
    """MPI_Init ends, and MPI_Finalize begins, at those nanoseconds."""
    marks = [(init - 1, 31), (init, 0)] + ([(finalize, 32), (finalize + 1, 0)] if finalize else [])
    return [f"2:0:{application}:{task}:1:{time}:50000003:{value}" for time, value in marks]


def in_order(*groups):
    return "|".join(sorted(sum(groups, []), key=lambda record: int(record.split(":")[5])))


class MainPart(Case):
    def main(self, name, content):
        summary = self.json("summary", self.write(name, content), "--time", "main")
        return summary["start_ns"], summary["end_ns"]

    def test_from_the_last_init_to_the_last_finalize(self):
        run = mpi_run("Init 2 work 10 Finalize 20", "Init 5 work 14 Finalize 20")
        self.assertEqual(self.main("t.paje", run), (5 * MS, 14 * MS))

    def test_a_rank_that_never_finalizes(self):
        run = mpi_run("Init 2 work 10 Finalize 11", "Init 5 work 14 Recv 20")
        self.assertEqual(self.main("t.paje", run), (5 * MS, 20 * MS))

    def test_without_init_or_without_mpi(self):
        self.assertEqual(self.main("t.paje", mpi_run("work 4 Send 5 Finalize 9")), (0, 5 * MS))
        self.assertEqual(self.main("t.paje", mpi_run("work 4", "work 9")), (0, 9 * MS))

    def test_a_spawned_application(self):
        header = "#Paraver (01/01/27 at 00:00):100_ns:1(8):2:1(1:1):1(1:1),0\n"
        body = in_order(["1:0:1:1:1:0:100:1"], calls(1, 10, 70), calls(1, 50, 80, application=2))
        self.assertEqual(self.main("t.prv", header + lines(body)), (10, 80))

    def with_tracing_off(self, *spans):
        times = [0, *(time for span in spans for time in span), 100_000]
        states = [
            f"1:0:1:{task}:1:{start}:{end}:{14 if i % 2 else 1}"
            for task in (1, 2)
            for i, (start, end) in enumerate(zip(times, times[1:]))
        ]
        body = in_order(states, calls(1, 100, 99_000), calls(2, 110, 99_010))
        return self.main("t.prv", paraver(body, end=100_000))

    def test_tracing_off_at_the_ends(self):
        self.assertEqual(self.with_tracing_off((120, 40_000), (60_000, 98_990)), (40_000, 60_000))
        self.assertEqual(self.with_tracing_off((120, 50_000), (50_300, 98_990)), (50_000, 50_300))

    def test_tracing_off_in_the_middle(self):
        self.assertEqual(self.with_tracing_off((30_000, 60_000)), (110, 99_010))


class Windows(Case):
    def setUp(self):
        super().setUp()
        self.path = self.write("t.paje", stencil().paje())

    def test_views_and_convert_take_them(self):
        named = {"main": "1..284ms", "iteration:3": "146..168ms", "iteration:3-5": "146..212ms"}
        for command in "profile", "states", "waits", "timeline", "convert --format paje":
            for name, times in named.items():
                same = [self.text(*command.split(), self.path, "--time", w) for w in (name, times)]
                self.assertEqual(*same)

    def test_diff_takes_each_run_s_own(self):
        other = stencil(steps=3)
        other.calls = [[(n, 2 * a, 2 * b, line) for n, a, b, line in calls] for calls in other.calls]
        runs = self.path, self.write("b.paje", other.paje())
        rows = self.rows("name a_total_ns b_total_ns", "diff", *runs, "--time", "iteration:2")
        self.assertIn(("PMPI_Allreduce", 4 * MS, 8 * MS), rows)
        self.run_ranklet("diff", *runs, "--time", "iteration:2", "--fail-if", "ratio > 3")
        self.refused(2, "in the second run, there is no iteration 4", "diff", *runs, "--time", "iteration:4")

    def test_mistakes(self):
        for window, message in {
            "iteration:7": "there is no iteration 7: the run has 6, marked by PMPI_Allreduce",
            "iteration:5-9": "there is no iteration 9",
            "iteration:8-": "there is no iteration 8",
            "iteration:0": "counted from 1",
            "iteration:3-2": "ends before it begins",
            "iteration:3-0": "ends before it begins",
            "iteration": "iteration:3-5",
            "iteration:3x": "iteration:3-5",
            "mian": "main or iteration:3",
        }.items():
            self.refused(2, message, "profile", self.path, "--time", window)
        straight = self.write("s.paje", mpi_run("work 4 Send 5", "work 3 Recv 5"))
        self.refused(2, "this run has no iterations", "profile", straight, "--time", "iteration:1")

    def test_with_a_part_of_the_trace(self):
        self.refused(2, "--keep-rank", "profile", self.path, "--only", "--time", "main")
        self.refused(2, "need times", "profile", self.path, "--keep-time", "iteration:2")
        self.refused(2, "only a part of its time", "profile", self.path, "--keep-time", "130ms..", "--time", "iteration:2")
        self.assertIn("time that was kept", self.text("iterations", self.path, "--keep-time", "124ms.."))
        kept, chosen = (self.csv("profile", self.path, how, "1", "--time", "iteration:2") for how in ("--keep-rank", "--rank"))
        self.assertEqual(kept, chosen)

    def test_completion(self):
        script = self.text("--generate", "bash") + 'COMP_WORDS=(ranklet --time i) COMP_CWORD=2; _ranklet; echo "$COMPREPLY"'
        self.assertEqual(subprocess.run(["bash", "-c", script], capture_output=True).stdout, b"iteration:\n")


class Browser(ScreenCase):
    def open(self, *arguments):
        self.browse(*arguments, "-i", self.write("t.paje", stencil().paje()))

    def test_enter_zooms_to_the_iteration(self):
        self.open("iterations")
        self.see("6 iterations of 22.0 ms on average, marked by PMPI_Allreduce")
        self.press("j", "j", "Enter")
        self.match(r"iteration:3 146\S* ?ms\.\.168")
        self.see("Stack: rank-2")
        self.assertIn("--time iteration:3 ", self.clipboard("Y"))
        self.expect("Escape", "3 of 6")

    def test_the_prompt_and_the_command(self):
        self.open("states")
        self.press("T", "m", "Tab", "Enter")
        self.match(r"main 1\S* ?ms\.\.284")
        self.press("T", "iteration:9", "Enter")
        self.see("there is no iteration 9")
        self.press("Escape")
        self.command("time iteration:2-3")
        self.match(r"iteration:2-3 124\S* ?ms\.\.168")
        self.expect("u", "main 1")

    def test_zooming_starts_from_it(self):
        self.open("timeline", "--time", "iteration:2")
        self.match(r"iteration:2 124\S* ?ms\.\.146")
        self.press("w")
        self.see_no("iteration:2")
        self.match(r" 1[23]\d\S* ?ms\.\.14\d")

    def test_the_marker_holds_in_every_pane(self):
        self.open("profile", "--time", "iteration:2", "--iteration", "MPI_Irecv", "--keep-rank", "1")
        self.see("marker MPI_Irecv")
        command = self.clipboard("Y")
        self.assertIn("--iteration MPI_Irecv", command)
        self.assertIn(b"PMPI_Waitall", self.printed(command))

    def test_a_mistake_is_told_on_the_command_line(self):
        self.start(f"{RANKLET} --time iteration:7 {self.write('t.paje', stencil().paje())}")
        self.see("there is no iteration 7")
        self.see("[exit 2]")
