"""Cuts and truncated files give the figures that the whole trace gives for their part."""

import gzip
import random
import shutil

from support import DATA, Case
from test_pjdump import pj_dump
from traces import mpi_run, paraver

CALLS = {"bcast": 7, "barrier": 8, "reduce": 9, "allreduce": 10}
FIGURES = [
    ["efficiency"],
    ["profile", "--by", "lane"],
    ["counters", "--by", "rank"],
    ["counters", "--by", "state"],
    ["matrix"],
    ["where", "--columns", "ranks,stack"],
]
COLLECTIVE = "--where", "kind == collective", "--by", "rank,name", "--columns", "rank,name,wait_ns"


def collectives(kinds, ranks=4, seed=1):
    """A Paraver trace in which each rank computes, and then makes the next of these calls."""
    dice, now, records = random.Random(seed), [0] * ranks, []
    for kind in kinds:
        entries = [time + dice.randint(20, 200) for time in now]
        root = dice.randrange(ranks)
        for rank, entry in enumerate(entries):
            needed = entries[root] if kind == "bcast" else max(entries)
            leaves = max(entry, entry if kind == "reduce" and rank != root else needed)
            leaves += dice.randint(2, 15)
            lane = f"0:1:{rank + 1}:1"
            call = f"50000002:{CALLS[kind]}:50100004:1" + ":50100003:1" * (rank == root)
            records += [
                (now[rank], f"1:{lane}:{now[rank]}:{entry}:1"),
                (entry, f"2:{lane}:{entry}:{call}:42000050:{dice.randint(1, 10**6)}"),
                (entry, f"1:{lane}:{entry}:{leaves}:13"),
                (leaves, f"2:{lane}:{leaves}:50000002:0:42000050:{dice.randint(1, 999)}"),
            ]
            now[rank] = leaves
    members = ":".join(str(rank + 1) for rank in range(ranks))
    body = "|".join(line for _, line in sorted(records, key=lambda record: record[0]))
    return paraver(f"c:1:1:{ranks}:{members}|{body}", (1,) * ranks, max(now), 1)


class Parts(Case):
    def same(self, whole, part, selection, views):
        for view, *options in views:
            with self.subTest(selection=selection, view=view):
                expected = self.csv(view, whole, *selection, *options)
                self.assertCountEqual(self.csv(view, part, *options), expected)

    def cut(self, whole, name, *selection):
        self.run_ranklet("convert", whole, "-o", name, *selection)
        return name


class Cuts(Parts):
    SELECTIONS = ["--time", "80%..90%"], ["--time", "..33%"], ["--time", "61%..", "--rank", "1-2"]

    def test_paraver(self):
        for selection in self.SELECTIONS:
            part = self.cut(DATA / "hybrid.prv", "part.prv", *selection)
            self.same(DATA / "hybrid.prv", part, selection, FIGURES)
            self.assertEqual(self.problems(part), {})

    def test_paje(self):
        for selection in self.SELECTIONS:
            part = self.cut(DATA / "stencil.paje", "part.paje", *selection)
            self.same(DATA / "stencil.paje", part, selection, FIGURES)
            pj_dump("-q", self.dir / part)

    def test_a_cut_into_another_format_keeps_its_window_and_lanes(self):
        selection = "--time", "50ms..60ms", "--rank", "1-2"
        for whole, name in ("hybrid.prv", "part.paje"), ("stencil.paje", "part.prv"):
            found = self.json("summary", self.cut(DATA / whole, name, *selection))
            described = [found[key] for key in ("start_ns", "end_ns", "ranks", "partial")]
            self.assertEqual(described, [50 * 10**6, 60 * 10**6, 2, True])

    def test_counters_add_up_to_the_same_in_paje(self):
        totals = [["counters", "--by", "rank", "--columns", "rank,name,value"]]
        for selection in [], ["--time", "80%..90%"]:
            part = self.cut(DATA / "hybrid.prv", "part.paje", *selection)
            self.same(DATA / "hybrid.prv", part, selection, totals)
        self.same(part, self.cut(part, "less.paje", "--time", "..50%"), ["--time", "..50%"], totals)

    def test_a_whole_conversion_is_no_part(self):
        self.assertFalse(self.json("summary", self.cut(DATA / "hybrid.prv", "all.prv"))["partial"])

    def test_a_cut_of_a_cut_and_percentages_of_a_cut(self):
        first = self.cut(DATA / "hybrid.prv", "first.prv", "--time", "40ms..80ms")
        for only in [], ["--only"]:
            second = self.cut(first, "second.prv", "--time", "50%..75%", *only)
            self.same(DATA / "hybrid.prv", second, ["--time", "60ms..70ms"], FIGURES[:2])

    def test_a_rank_that_computes_only_outside_the_window_counts(self):
        paje = self.write("a.paje", mpi_run("work 9 Send 10", "work 1 Recv 10"))
        prv = self.write("a.prv", paraver("1:0:1:1:1:0:100:1|1:0:1:2:1:0:10:1"))
        for whole, name in (paje, "b.paje"), (prv, "b.prv"):
            part = self.cut(whole, name, "--time", "20%..80%")
            self.assertIn(("load_balance", 0.5), self.rows("metric value", "efficiency", part))

    def test_collective_waits_wherever_the_window_falls(self):
        dice = random.Random(2)
        whole = self.write("a.prv", collectives([*CALLS, "bcast", "bcast", "allreduce"] * 9))
        for _ in range(25):
            start = dice.randrange(0, 4000)
            selection = "--time", f"{start}..{start + dice.randrange(1500, 4000)}"
            part = self.cut(whole, "b.prv", *selection)
            self.same(whole, part, selection, [["waits", *COLLECTIVE], FIGURES[2]])

    def test_collective_waits_in_paje(self):
        for percent in range(3, 60, 7):
            selection = "--time", f"{percent}%..{percent + 31}%"
            part = self.cut(DATA / "stencil.paje", "b.paje", *selection)
            self.same(DATA / "stencil.paje", part, selection, [["waits", *COLLECTIVE]])

    def test_broadcasts_are_counted_from_the_end_that_is_whole(self):
        whole = self.write("a.prv", collectives(["bcast"] * 40))
        for time in range(1000, 4000, 370):
            for selection in ["--time", f"..{time}"], ["--time", f"{time}.."]:
                part = self.cut(whole, "b.prv", *selection)
                self.same(whole, part, selection, [["waits", *COLLECTIVE]])

    def test_what_a_cut_cannot_tell_is_said(self):
        whole = self.write("a.prv", collectives(["bcast"] * 40))
        for selection in ["--time", "1000..3000"], ["--rank", "0-1"], ["--type", "MPI call"]:
            result = self.run_ranklet("waits", self.cut(whole, "b.prv", *selection), "--format", "csv")
            self.assertEqual(len(result.out.splitlines()), 1)
            self.assertIn("Unavailable", result.err)

    def test_a_receive_whose_message_is_sent_after_the_window_is_counted(self):
        run = mpi_run("work 1 Recv 9", "work 8 Send 9", messages=[(1, 0, 8, 9)])
        part = self.cut(self.write("a.paje", run), "b.paje", "--time", "..5ms")
        self.assertIn("in 1 call at an end", self.text("waits", part))
        self.refused(3, "cannot be checked", "waits", part, "--fail-if", "wait > 1ms")

    def test_the_ranks_that_a_cut_left_out_are_not_found(self):
        part = self.cut(DATA / "hybrid.prv", "b.prv", "--rank", "0")
        self.run_ranklet("check", part, "--expect-ranks", 1)
        self.refused(1, "but found 0", "check", part, "--expect-ranks", 2)

    def test_collectives_of_some_ranks_are_not_taken_for_all(self):
        run = mpi_run("work 1 Barrier 9", "work 2 Barrier 9", "work 8 Barrier 9")
        part = self.cut(self.write("a.paje", run), "b.paje", "--rank", "0-1")
        self.assertEqual(self.json("waits", part), [])


class FindingsOfParts(Parts):
    def test_one_type_gives_an_efficiency_only_if_that_is_measured_on_it(self):
        whole = DATA / "hybrid.prv"
        for ending in "prv", "paje", "json":
            for kept in "MPI Other", "MPI call", "Function stack":
                part = self.cut(whole, f"part.{ending}", "--type", kept)
                self.assertIn("Unavailable", self.text("efficiency", part), (kept, ending))
            part = self.cut(whole, f"part.{ending}", "--type", "State")
            self.assertEqual(self.json("efficiency", part)[0], self.json("efficiency", whole, "--time", "..")[0])

    def test_the_slow_ranks_alone_are_not_a_healthy_run(self):
        whole, slow = DATA / "planted" / "slow_ranks.paje.gz", "0-1"
        for part in (whole, "--rank", slow, "--only"), (self.cut(whole, "a.paje", "--rank", slow),):
            self.assertIn("Some lanes of the run are not here", self.json("findings", *part)[0]["text"])

    def test_a_rank_is_not_compared_with_its_own_threads(self):
        self.assertNotIn("than rank 3", self.text("findings", DATA / "hybrid.prv", "--rank", 3, "--only"))

    def test_nothing_is_said_of_ranks_that_are_not_there(self):
        found = self.text("findings", DATA / "flame.prv", "--rank", 2, "--only")
        self.assertIn("on all ranks that are here", found)


class Truncated(Parts):
    def truncate(self, text, share, name="run.prv"):
        lines = text.splitlines(keepends=True)
        return self.write(name, "".join(lines[: int(len(lines) * share)]))

    def test_a_trace_that_stops_at_a_line_end(self):
        shutil.copy(DATA / "hybrid.pcf", self.dir / "run.pcf")
        for share in 0.1, 0.57, 0.9:
            part = self.truncate((DATA / "hybrid.prv").read_text(), share)
            self.assertEqual(self.rows("kind", "check", part, status=1), [("truncated",)])
            found = self.json("summary", part)
            self.assertTrue(found["partial"])
            self.assertNotIn("still open", " ".join(found["findings"]))
            selection = "--time", f"..{found['end_ns']}"
            self.same(DATA / "hybrid.prv", part, selection, [["efficiency"], ["waits", *COLLECTIVE]])

    def test_a_short_file_that_ends_in_silence_is_doubted(self):
        path = self.write("run.prv", paraver("1:0:1:1:1:0:60:1", end=100))
        self.assertEqual(self.problems(path), {})
        for view in "summary", "findings", "efficiency":
            self.assertIn("leave that out with --time ..60ns", self.text(view, path))
            self.assertNotIn("leave that out", self.text(view, path, "--time", "..60ns"))

    def test_a_short_file_whose_processes_have_not_ended(self):
        body = "2:0:1:1:1:0:40000001:1 | 1:0:1:1:1:0:40:1 | 1:0:1:1:1:40:60:3"
        self.assertIn("truncated", self.problems(self.write("run.prv", paraver(body, end=100))))

    def test_a_paje_file_that_is_broken_off_has_not_hung(self):
        text = (DATA / "healthy.paje").read_text()
        part = self.write("run.paje", text[: text.index("\n", len(text) // 2) + 4])
        self.assertTrue(self.json("summary", part)["partial"])
        self.assertNotIn("still open", self.text("findings", part))

    def test_counter_totals_say_what_they_lack(self):
        shutil.copy(DATA / "hybrid.pcf", self.dir / "run.pcf")
        part = self.truncate((DATA / "hybrid.prv").read_text(), 0.5)
        self.assertIn("last reading are missing", self.text("counters", part, "--by", "name"))

    def test_a_trace_of_events_alone(self):
        text = paraver("|".join(f"2:0:1:1:1:{t}:7:{t % 3}" for t in range(1000)), end=999)
        self.assertEqual(self.problems(self.write("whole.prv", text)), {})
        self.assertIn("truncated", self.problems(self.truncate(text, 0.5)))

    def test_a_state_that_reaches_the_end_does_not_hide_it(self):
        head, members, rest = collectives(["barrier"] * 40).split("\n", 2)
        end = head.split("):")[1].split("_")[0]
        head = head.replace("(1:1,", "(2:1,")
        text = f"{head}\n{members}\n1:0:1:1:2:0:{end}:0\n2:0:1:1:1:0:40000001:1\n{rest}"
        self.assertIn("truncated", self.problems(self.truncate(text, 0.5)))

    def test_a_run_that_hung_is_not_truncated(self):
        text = collectives(["barrier"] * 40, ranks=2)
        end = int(text.split("):")[1].split("_")[0])
        text = text.replace(f"):{end}_", f"):{9 * end}_")
        for task in 1, 2:
            text += f"2:0:1:{task}:1:{end}:40000001:1:50000001:2\n1:0:1:{task}:1:{end}:{9 * end}:3\n"
        found = self.json("summary", self.write("run.prv", text))
        self.assertEqual((found["problems"], found["end_ns"]), (0, 9 * end))
        self.assertIn("still open", found["findings"][0])

    def test_a_cut_stream_covers_the_time_that_has_records(self):
        packed = gzip.compress((DATA / "hybrid.prv").read_bytes())
        part = self.write("run.prv.gz", packed[: len(packed) // 2])
        selection = "--time", f"..{self.json('summary', part)['end_ns']}"
        self.same(DATA / "hybrid.prv", part, selection, [["efficiency"]])

    def test_what_is_written_from_it_is_marked(self):
        part = self.truncate(collectives(["barrier"] * 40), 0.5)
        for view, form in ("profile", "text"), ("profile", "md"), ("timeline", "svg"):
            self.assertIn("Partial: the input is truncated", self.text(view, part, "--format", form))
        self.assertIn('"partial":true', self.text("convert", part, "--format", "chrome"))
        for name in "again.prv", "again.paje":
            self.same(part, self.cut(part, name), [], [["efficiency"]])
            self.assertTrue(self.json("summary", name)["partial"])

    def test_a_check_passes_only_on_a_window_that_is_there(self):
        part = self.truncate(collectives(["barrier"] * 40), 0.5)
        self.refused(3, "truncated", "states", part, "--fail-if", "duration > 1s")
        self.run_ranklet("states", part, "--fail-if", "duration > 1s", "--time", "..1us")
        self.run_ranklet("states", part, "--fail-if", "duration > 1ns", status=1)

    def test_records_that_are_not_in_time_order_give_no_efficiency(self):
        states = (f"1:0:1:{task}:1:{t}:{t + 1}:1" for task in (1, 2) for t in range(9000))
        packed = gzip.compress(paraver("|".join(states), end=9000).encode())
        part = self.write("run.prv.gz", packed[: len(packed) * 3 // 4])
        for path in part, self.cut(part, "again.prv"):
            self.assertIn("Unavailable: the input is incomplete", self.text("efficiency", path))
