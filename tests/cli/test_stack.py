from support import DATA, Case
from traces import SECOND, lines, mpich, paje, paraver

LOG = """0 >main | 1 >step | 2 >send | 3 sent | 4 <send | 5 <step | 6 >tick | 7 <tick | 7 >tick
    9 <tick | 10 >step | 11 >send | 15 <send | 16 <step | 20 <main"""
PCF = """EVENT_TYPE | 0 60000019 User function | 0 60000018 Outlined | 0 70000001 Caller
    0 70000002 Caller 2 | VALUES | 3 main | 4 solve | 5 loop
    EVENT_TYPE | 0 60000119 Line | 0 80000001 Caller line | 0 80000002 Caller line 2
    VALUES | 3 12 (main.c, app) | 4 71 (solve.c, app) | 5 90 (solve.c, app)"""


class Logged(Case):
    def setUp(self):
        super().setUp()
        self.log = self.write("run.log", mpich(LOG))


class AwkwardNames(Case):
    NAMES = ["map<int, int>::find", "a", "b", "a,b", "MPID_STATE_X", "X", "p:q", "p;q"]

    def setUp(self):
        super().setUp()
        steps = (f'push {i} S a "{name}" | pop {i + 1} S a' for i, name in enumerate(self.NAMES))
        self.trace = self.write("t.paje", paje("|".join(steps)))

    def hidden(self, *lists):
        options = [f"--elide={names}" for names in lists]
        stack, calls = (self.rows("name", view, self.trace, *options) for view in ("stack", "calls"))
        self.assertCountEqual(stack, calls)
        return [name for name in self.NAMES if (name,) not in stack]

    def test_elide(self):
        find = self.NAMES[0]
        self.assertEqual(self.hidden(find), [find])
        self.assertEqual(self.hidden("b", find, "missing, X"), [find, "b", "X"])
        self.assertEqual(self.hidden("a,b"), ["a", "b"])
        self.assertEqual(self.hidden("a\\,b"), ["a,b"])
        self.assertEqual(self.hidden("MPID_STATE_X"), ["MPID_STATE_X"])

    def test_elide_takes_mpichs_old_names(self):
        log = self.write("run.log", mpich("0 >MPID_STATE_A | 1 <MPID_STATE_A | 2 >B | 3 <B"))
        self.assertEqual(self.rows("name", "stack", log, "--elide", "MPID_STATE_A"), [("B",)])

    def test_root(self):
        for root, name in (("p:q", "p:q"), ("p\\;q", "p;q"), (self.NAMES[0], self.NAMES[0])):
            self.assertEqual(self.rows("name", "calls", self.trace, "--root", root), [(name,)])

    def test_derive_and_type(self):
        trace = self.write("v.paje", paje('vtype W P "a;b" | let 0 W a 3 | let 0 V a 5 | let 1 W a 3'))
        formulas = "--derive", "load = 2 * `a;b`; other = Load"
        for name, value in (("load", 6), ("Load", 5), ("OTHER", 5)):
            rows = self.rows("value", "counters", trace, *formulas, "--type", name)
            self.assertEqual(set(rows), {(value,)})


class Stack(Logged):
    def outline(self, *options):
        rows = self.rows("depth name", "stack", self.log, *options)
        return " ".join("." * depth + name for depth, name in rows)

    def test_calls_and_notes_in_order(self):
        self.assertEqual(self.outline(), "main .step ..send ...sent .tick .tick .step ..send")
        self.assertEqual(
            self.rows("start_ns end_ns self_ns line", "stack", self.log, "--limit", "2"),
            [(0, 20000, 7000, 1), (1000, 5000, 2000, 2)],
        )

    def test_text_is_indented(self):
        text = self.text("stack", self.log, "--columns", "name", "--limit", "3")
        self.assertEqual(text.splitlines()[1:4], ["main", "  step", "    send"])

    def test_depth(self):
        self.assertEqual(self.outline("--depth", "0"), "main")
        self.assertEqual(self.outline("--depth", "1"), "main .step .tick .tick .step")

    def test_elide_hides_what_is_inside(self):
        self.assertEqual(self.outline("--elide", "step"), "main .tick .tick")
        self.assertEqual(self.outline("-elide=send", "-elide=tick"), "main .step .step")

    def test_fold_and_unfold_one_call(self):
        self.assertEqual(self.outline("--fold", "0.0.1"), "main .step .tick .tick .step ..send")
        unfolded = self.outline("--depth", "1", "--unfold", "0.0.5")
        self.assertEqual(unfolded, "main .step .tick .tick .step ..send")
        self.refused(2, "does not name a call", "stack", self.log, "--fold", "step")

    def test_collapse(self):
        rows = self.rows("repeats duration_ns", "stack", self.log, "--collapse", "--match", "tick")
        self.assertEqual(rows, [(2, 3000)])

    def test_short_calls_can_be_hidden(self):
        self.assertEqual(self.outline("--where", "duration >= 4us"), "main .step .step ..send")

    def test_a_window_keeps_the_calls_around_it(self):
        self.assertEqual(self.outline("--time", "12us..13us"), "main .step ..send")

    def test_srcdir(self):
        found = self.rows("file", "stack", self.log, "--srcdir", "src/mpi/", "--limit", "1")
        self.assertEqual(found, [("init.c",)])

    def test_standard_input_needs_no_name(self):
        self.assertEqual(len(self.json("stack", stdin=mpich(LOG))), 8)


class Calls(Logged):
    def tree(self, *options):
        rows = self.rows("path count total_ns self_ns", "calls", self.log, *options)
        return [(path, count, total // 1000, own // 1000) for path, count, total, own in rows]

    def test_top_down(self):
        self.assertEqual(
            self.tree(),
            [("main", 1, 20, 7), ("main;step", 2, 10, 4)]
            + [("main;step;send", 2, 6, 6), ("main;tick", 2, 3, 3)],
        )

    def test_bottom_up(self):
        self.assertEqual(
            [(path, total) for path, _, total, _ in self.tree("--bottom-up")],
            [("main", 7), ("send", 6), ("send;step", 6), ("send;step;main", 6)]
            + [("step", 4), ("step;main", 4), ("tick", 3), ("tick;main", 3)],
        )

    def test_a_window_clips(self):
        self.assertEqual(
            self.tree("--time", "14us..18us"),
            [("main", 1, 4, 2), ("main;step", 1, 2, 1), ("main;step;send", 1, 1, 1)],
        )

    def test_an_elided_call_leaves_its_time_to_its_caller(self):
        self.assertEqual(
            self.tree("--elide", "step"), [("main", 1, 20, 17), ("main;tick", 2, 3, 3)]
        )

    def test_root_and_depth(self):
        self.assertEqual(
            self.tree("--root", "main;step", "--depth", "1"), [("main;step", 2, 10, 4)]
        )

    def test_folded(self):
        expected = "main 7000\nmain;step 4000\nmain;step;send 6000\nmain;tick 3000\n"
        for view in "calls", "stack":
            self.assertEqual(self.text(view, self.log, "--format", "folded"), expected)

    def test_folded_stacks_lose_no_time_to_a_depth_limit(self):
        text = self.text("calls", self.log, "--depth", "1", "--format", "folded")
        self.assertEqual(text, "main 7000\nmain;step 10000\nmain;tick 3000\n")

    def test_the_flame_graph_has_a_row_for_each_depth(self):
        rows = self.text("calls", self.log, "--picture", "--width", "100").splitlines()
        self.assertEqual([len(row) for row in rows[2:5]], [100, 65, 30])


class ParaverStack(Case):
    def stack(self, *events):
        self.write("run.pcf", lines(PCF))
        self.write("run.prv", paraver("|".join("2:1:1:1:1:" + text for text in events), (1,)))
        return self.rows("depth name duration_ns status line", "stack", "run.prv")

    def test_functions_and_mpi_calls_form_one_stack(self):
        found = self.stack(
            "0:60000019:3:60000119:3",
            "10:60000018:5",
            "20:50000001:1",
            "25:50000001:0",
            "40:60000018:0",
        )
        self.assertEqual(
            found,
            [(0, "main", 100, "open", 12), (1, "loop", 30, "closed", None)]
            + [(2, "MPI_Send", 5, "closed", None)],
        )

    def test_an_exit_unwinds_to_its_own_event_type(self):
        found = self.stack("0:60000019:3", "10:60000018:5", "30:60000019:0", "40:60000019:0")
        self.assertEqual([row[2:4] for row in found], [(30, "closed"), (None, "unclosed")])

    def test_callers_are_sampled_frames_and_keep_call_sites_apart(self):
        callers = ":50000001:1:70000001:4:80000001:{}:70000002:3:80000002:3"
        found = self.stack(
            "10" + callers.format(4), "15:50000001:0", "20" + callers.format(5), "40:50000001:0"
        )
        self.assertEqual(
            found[:3],
            [(0, "main", 5, "sampled", 12), (1, "solve", 5, "sampled", 71)]
            + [(2, "MPI_Send", 5, "closed", 71)],
        )
        self.assertEqual(
            self.text("calls", "run.prv", "--format", "folded").splitlines(),
            [
                "main (main.c:12);solve (solve.c:90);MPI_Send 20",
                "main (main.c:12);solve (solve.c:71);MPI_Send 5",
            ],
        )


class Where(Case):
    def places(self, *arguments):
        return self.rows("ranks count stack", "where", *arguments)

    def test_the_odd_ranks_come_first(self):
        found = [(ranks, stack.split()[0]) for ranks, _, stack in self.places(DATA / "hang")]
        self.assertEqual(found, [("2", "internal_Recv"), ("0-1,3", "internal_Barrier")])

    def test_at_the_end_of_a_window(self):
        body = "push 0 S a A | push 0 S b A | push 2 S a B | pop 4 S a | pop 5 S a | event 6 E a x"
        trace = self.write("run.paje", paje(body))
        self.assertEqual(self.places(trace, "--time", "..1s"), [("0-1", 2, "A")])
        self.assertEqual(self.places(trace, "--time", "..3s"), [("0", 1, "A > B"), ("1", 1, "A")])
        self.assertEqual(self.places(trace), [("1", 1, "A"), ("0", 1, "(no call)")])
        opened = self.rows("status end_ns", "stack", trace, "--rank", "1")
        self.assertEqual(opened, [("open", 6 * SECOND)])
