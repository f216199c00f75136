"""A conversion keeps what a trace means: its efficiency, waits, GPUs and counter totals."""

import json
import random
import re
from decimal import Decimal

import conversions
from simgrid import Recording
from support import DATA, RANKLET, Case
from test_pjdump import pj_dump
from test_producers import events, pcf, states
from test_simgrid import STYLES, ring
from test_starpu import TYPES
from traces import MS, lines, mpi_run, paje, paje_header, paraver

OVNI = pcf(
    (4, "Thread: thread state", "Running", "Paused", "Dead"),
    (11, "nOS-V task type of the RUNNING thread", "solve"),
    (14, "nOS-V task MPI rank of the RUNNING thread"),
    (25, "MPI function of the RUNNING thread", "MPI_Barrier"),
)


class Conversion(Case):
    def prv(self, body, labels="", threads=(1, 1), names=(), **more):
        self.write("t.pcf", labels)
        self.write("t.row", f"LEVEL THREAD SIZE {len(names)}\n" + "".join(f"{n}\n" for n in names))
        return self.write("t.prv", paraver(body, threads, **more))

    def keeps_figures(self, trace, *windows):
        for selection in conversions.SELECTIONS + [["--time", window] for window in windows]:
            with self.subTest(selection=selection):
                conversions.check(RANKLET, trace, self.dir, selection)
                pj_dump("-q", self.dir / "paje.paje")

    def keeps_findings(self, trace, *selection):
        def kinds(*arguments):
            return self.rows("kind ranks", "findings", *arguments)

        for name in ("found.prv", "found.paje", "found.json"):
            self.run_ranklet("convert", trace, *selection, "-o", name)
            self.assertEqual(kinds(name), kinds(trace, *selection), name)
        return kinds(trace, *selection)

    def piped(self, view, trace):
        return self.json(view, "-", stdin=self.text("convert", trace, "--format", "paraver"))


class Figures(Conversion):
    def test_the_examples(self):
        for name in ("hybrid.prv", "stencil.paje", "late-sender.paje", "hang", "memory.txt"):
            with self.subTest(name):
                self.keeps_figures(DATA / name)

    def test_messages_that_simgrid_has_paired_wrongly(self):
        self.keeps_figures(self.write("t.paje", ring(random.Random(5), STYLES)[0]))

    def test_a_replay_without_computing_and_with_a_rank_that_ends_early(self):
        run = Recording(3, first="smpi_replay_run_init")
        run.call(0, "sleeping", 10, 50)
        run.call(0, "kernel", 100, 100, [(2, 0, 8)])
        run.call(1, "kernel", 60, 101, ends=[(1, 0)])
        trace = self.write("t.paje", run.text().replace("destroy 0.101000 P r2", "destroy 0.04 P r2"))
        self.keeps_figures(trace)
        found = [(row["rank"], row["name"], row["wait_ns"]) for row in self.piped("waits", trace)]
        self.assertEqual(found, [(1, "kernel", 40 * MS)])

    def test_tasks_gpus_and_lanes_that_only_help(self):
        body = """stype S P "Thread State" | set 0 S 1_p Executing | set 0 MS 1_mm0 Allocating
            create 0 1_w1 W 1_p 1_CUDA0_0 | create 0 1_w2 W 1_p 1_CUDA0_1 | set 0 WS 1_w1 trsm
            set 20 WS 1_w2 MPI_pack | set 50 WS 1_w1 I | set 60 WS 1_w2 I |"""
        body += "".join(f"set {5 * n} WS 1_w0 task{n} |" for n in range(19)) + "set 99 WS 1_w0 I | set 100 WS 1_w0 I"
        for name, text in (("ranked", TYPES + body), ("unranked", (TYPES + body).replace("1_", ""))):
            trace = self.write(f"{name}.paje", paje_header() + lines(text))
            self.keeps_figures(trace)
            self.assertEqual(self.piped("efficiency", trace), self.json("efficiency", trace))

    def test_a_trace_that_starts_late_and_ends_in_silence(self):
        body = "".join(f"let {10 + n} V a {n} |" for n in range(150)) + "destroy 1000 P a"
        self.keeps_figures(self.write("t.paje", paje(body).replace("create 0", "create 10")))
        self.assertEqual(self.problems("prv.prv"), {})

    def test_polling(self):
        body = states(1, 1, "0-90:1 90-100:6") + states(2, 1, "0-100:1")
        windows = "..50ns", "50ns..", "45ns..60ns", "5ns..95ns", "..30ns"
        self.keeps_figures(self.prv(body + events(1, 1, "90:50000305:70")), *windows)
        older = events(1, 1, "10:50000300:0 90:50000301:30")
        labels = pcf((50000301, "Elapsed time outside MPI_Iprobe"))
        self.keeps_figures(self.prv(body + older, labels), *windows)

    def test_bursts(self):
        body = "".join(
            states(task, 1, "0-30:1 70-100:1") + events(task, 1, f"0:40000018:2 70:54000006:{10 * task} 100:54000006:0")
            for task in (1, 2)
        )
        self.keeps_figures(self.prv(body, pcf((54000006, "Elapsed time in MPI"))), "35ns..45ns", "..65ns")

    def test_counters_whose_set_is_switched(self):
        readings = "0:41999999:1:42000050:0 40:42000050:4000 40:41999999:2:42000008:0 60:42000008:200"
        readings += " 80:41999999:1 100:42000050:1000"
        trace = self.prv(states(1, 1, "0-100:1") + events(1, 1, readings), threads=[1])
        self.keeps_figures(trace, "3ns..9ns", "70ns..90ns", "85ns..95ns", "40ns..50ns")

    def test_ranks_and_tasks_that_only_events_tell(self):
        body = events(1, 1, "0:4:1 10:11:1:14:2 30:11:0:14:0:25:1 90:25:0 95:4:3")
        body += events(1, 2, "0:4:1:11:1:14:1 80:11:0:14:0:25:1 90:25:0")
        trace = self.prv(body, OVNI, [2])
        self.keeps_figures(trace)
        self.assertEqual(self.piped("efficiency", trace), self.json("efficiency", trace))

    def test_one_type_does_not_pass_for_the_useful_time(self):
        trace = self.prv(states(1, 1, "0-100:1") + events(1, 1, "90:50000305:70"), threads=[1])
        for out in ("b.prv", "b.paje"):
            self.run_ranklet("convert", trace, "--type", "State", "-o", out)
            self.assertIn("this cut has one only", self.text("efficiency", out))

    def test_a_log_keeps_its_clocks_and_a_deadlock_its_open_calls(self):
        run = Recording(2)
        for rank in (0, 1):
            run.call(rank, "computing", 0, 100)
            run.call(rank, "PMPI_Recv", 100 + rank, None)
        for out in ("b.prv", "b.paje"):
            self.run_ranklet("convert", DATA / "hang", "-o", out)
            self.assertIn("its own clock", self.text("waits", out))
            self.assertNotIn("Efficiency", self.text("summary", out))
            self.run_ranklet("convert", self.write("t.paje", run.text()), "-o", out)
            self.assertIn("still open: ranks 0-1 in PMPI_Recv", self.text("summary", out))


class Findings(Conversion):
    def test_summed_calls_are_not_taken_for_latency(self):
        body = "".join(
            states(task, 1, "1-30:1 70-100:1")
            + events(task, 1, "0:40000018:2:50000003:31 1:50000003:0 70:54000006:30 100:54000006:0")
            for task in (1, 2)
        )
        trace = self.prv(body, pcf((54000006, "Elapsed time in MPI")))
        self.assertEqual(self.keeps_findings(trace), [("unexplained", None)])

    def test_summed_polling_stays_a_wait(self):
        body = states(1, 1, "0-90:1 90-91:6 91-100:1") + states(2, 1, "0-85:1 85-86:4 86-100:1")
        body += events(1, 1, "90:50000305:80:50000001:39 91:50000001:0")
        body += events(2, 1, "85:50000001:1 86:50000001:0") + "3:0:1:2:1:85:86:0:1:1:1:90:91:8:0\n"
        trace = self.prv(body, pcf((50000305, "Elapsed time in MPI_Test")))
        self.keeps_findings(trace)
        waits = [self.rows("rank kind wait_ns", "waits", path) for path in (trace, "found.json")]
        self.assertEqual(waits, [[(0, "late_sender", 75)]] * 2)

    def test_a_function_that_is_never_left_does_not_become_a_hang(self):
        body = "".join(states(task, 1, "0-100:1") + events(task, 1, "5:60000019:1") for task in (1, 2))
        self.assertEqual(self.keeps_findings(self.prv(body)), [("healthy", None)])

    def test_nor_does_a_state_of_a_container_that_is_destroyed(self):
        body = "ctype P 0 P | stype S P S | create 0 a P 0 a | push 1 S a work | destroy 9 P a"
        self.run_ranklet("convert", self.write("t.paje", paje_header() + lines(body)), "-o", "t.json")
        self.assertNotIn("still open", self.text("findings", "t.json"))

    def test_waits_say_that_those_of_threads_are_left_out(self):
        for trace, says in ("hybrid.prv", True), ("stencil.paje", False):
            self.run_ranklet("convert", DATA / trace, "-o", "t.json")
            self.assertEqual("the waiting of threads" in self.text("waits", "t.json"), says)

    def test_the_state_that_others_wait_for_is_named(self):
        body = states(1, 1, "0-20:1 20-60:12 60-90:1 90-100:13") + events(1, 1, "90:50000002:8 100:50000002:0")
        for task in (2, 3):
            body += states(task, 1, "0-50:1 50-100:13") + events(task, 1, "50:50000002:8 100:50000002:0")
        self.assertIn("in the state I/O", self.text("findings", self.prv(body, threads=(1, 1, 1))))

    def test_json_keeps_the_last_level_and_what_formulas_call_a_counter(self):
        body = events(1, 1, "0:94000001:2:42000050:0:42000059:0 10:94000001:4:42000050:30:42000059:20")
        labels = pcf((42000050, "Instructions"), (42000059, "Cycles"), (94000001, "Level"))
        trace = self.prv(body, labels, end=100)
        self.run_ranklet("convert", trace, "-o", "t.json")
        found = [dict(self.rows("name value", "counters", path, "--by", "name")) for path in (trace, "t.json")]
        self.assertEqual(found, [{"Instructions": 30, "Cycles": 20, "Level": 3.8, "ipc": 1.5}] * 2)

    def test_a_cut_names_the_ranks_without_records(self):
        trace = self.prv(states(1, 1, "0-100:1"), threads=(1, 1, 1))
        self.assertEqual(self.keeps_findings(trace, "--time", "10%..90%"), [("unexplained", "1-2")])


class ParaverInPaje(Conversion):
    def test_it_comes_back_as_it_was(self):
        self.run_ranklet("convert", DATA / "hybrid.prv", "-o", "a.paje")
        for source, out in ((DATA / "hybrid.prv", "direct"), ("a.paje", "back")):
            self.run_ranklet("convert", source, "-o", f"{out}.prv")
        for extension in ("prv", "pcf", "row"):
            direct, back = ((self.dir / f"{out}.{extension}").read_text() for out in ("direct", "back"))
            self.assertCountEqual(back.splitlines(), direct.splitlines())

    def test_a_task_inside_a_function_leaves_that_open(self):
        body = events(1, 1, "0:60000019:1 10:8000000:1 20:8000000:0 30:60000019:0")
        self.run_ranklet("convert", self.prv(body, threads=[1]), "-o", "a.paje")
        rows = [row.split(", ") for row in pj_dump("-l", "9", self.dir / "a.paje").splitlines()]
        spans = [row[5] for row in rows if row[2] == "Function stack"]
        self.assertEqual(spans, ["0.000000030", "0.000000010"])

    def test_any_label_stays_text(self):
        label = b'50% "a" #b \xe9\t\x1b[2J %EventDef ' + b"x" * 700
        self.prv(states(1, 1, "0-100:3"))
        self.write("t.pcf", b"STATES\r\n3 " + label)
        self.run_ranklet("convert", "t.prv", "-o", "a.paje")
        pj_dump("-q", self.dir / "a.paje")
        self.assertNotIn(b"\x1b", (self.dir / "a.paje").read_bytes())
        self.assertEqual(self.json("states", "a.paje"), self.json("states", "t.prv"))

    def test_its_records_are_those_of_its_paje_lines(self):
        self.run_ranklet("convert", self.prv(states(1, 1, "0-40:1 40-100:3")), "-o", "a.paje")
        text = (self.dir / "a.paje").read_text()
        first = re.search("^50 .*$", text, re.M)
        self.write("b.paje", text.replace(first[0], "50 0"))
        self.assertEqual(self.rows("start_ns", "states", "b.paje"), [(40,)])
        line = text[: first.start()].count("\n") + 1
        self.assertEqual(self.problems("b.paje"), {"short_line": (1, line)})

    def test_a_truncated_one_says_so(self):
        self.run_ranklet("convert", DATA / "hybrid.prv", "-o", "a.paje")
        whole = (self.dir / "a.paje").read_text().splitlines(keepends=True)
        self.assertEqual(self.problems("a.paje"), {})
        self.write("b.paje", "".join(whole[: len(whole) // 2]))
        self.assertEqual(list(self.problems("b.paje")), ["truncated"])

    def test_its_dump_is_that_of_pj_dump(self):
        self.run_ranklet("convert", DATA / "hybrid.prv", "--time", "..5%", "-o", "a.paje")
        ours = self.text("convert", "a.paje", "--format", "pjdump").splitlines()
        theirs = pj_dump("-o", self.dir / "a.paje").splitlines()
        self.assertCountEqual(*([row for row in rows if row.startswith("State")] for rows in (ours, theirs)))


class Numbers(Conversion):
    def test_mpi_calls_have_the_values_of_extrae(self):
        trace = self.write("t.paje", mpi_run("Init 1 work 2 Allreduce 3 Test 4 Waitall 5 Put 6 Unheard_of 7"))
        text = self.text("convert", trace, "--format", "paraver")
        found = re.findall(r"^2:.*:5000000(\d):([1-9]\d*)$", text, re.M)
        self.assertEqual([":".join(pair) for pair in found], "3:31 2:10 3:39 1:6 4:65 3:1000".split())
        bare = "".join(line for line in text.splitlines(keepends=True) if not line.startswith("# "))
        for piped in (text, bare):
            calls = self.rows("name", "states", "-", "--type", "MPI call", stdin=piped)
            self.assertEqual(calls[1:4], [("MPI_Allreduce",), ("MPI_Test",), ("MPI_Waitall",)])
        self.assertEqual(self.rows("name", "states", "-", stdin=text), self.rows("name", "states", trace))

    def test_increases_in_paje_add_up_in_paraver(self):
        body = "vtype increase-1 P PAPI_TOT_INS | let 0 increase-1 a 100 | let 1 increase-1 a 900 | destroy 4 P a"
        self.keeps_figures(self.write("t.paje", paje(body)))
        self.run_ranklet("convert", "t.paje", "-o", "b.prv")
        self.assertEqual(self.rows("value", "counters", "b.prv", "--by", "name"), [(1000,)])

    def test_what_the_first_release_wrote_is_not_taken_for_extrae(self):
        text = "#Paraver (01/01/1970 at 00:00):100_ns:0:1:1(1:1)\n"
        text += lines(states(1, 1, "0-50:1 50-100:14") + events(1, 1, "0:45000007:10 50:45000007:30"))
        trace = self.write("old.prv", text)
        self.assertEqual(self.rows("value", "counters", trace, "--by", "name"), [(20,)])
        self.assertEqual(self.json("efficiency", trace)[0]["value"], 0.5)


class Flows(Conversion):
    def test_a_flow_joins_the_send_to_the_receive(self):
        for leaves in (41, 43):
            body = states(1, 1, f"0-40:1 40-{leaves}:4 {leaves}-100:1") + states(2, 1, "0-10:1 10-42:3 42-100:1")
            body += f"3:0:1:1:1:40:{leaves}:0:1:2:1:10:42:8:0"
            text = self.text("convert", self.prv(body), "--format", "chrome")
            found = json.loads(text, parse_float=Decimal)["traceEvents"]
            start, end = (next(e for e in found if e["ph"] == phase) for phase in "sf")
            bound = [
                e["name"]
                for flow in (start, end)
                for e in found
                if e["ph"] == "X" and e["tid"] == flow["tid"] and e["ts"] <= flow["ts"] < e["ts"] + e["dur"]
            ]
            self.assertEqual(bound, ["Blocking Send", "Waiting a message"])
            self.assertLess(start["ts"], end["ts"])
