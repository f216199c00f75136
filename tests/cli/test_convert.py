"""ranklet convert, to Paraver, Paje and Chrome JSON."""

import json
import random
from decimal import Decimal

from support import Case
from test_getfuncstack import log
from test_pjdump import BODY, HEADER, pj_dump

PRV = """#Paraver (01/02/03 at 04:05):100:1(2):1:2(1:1,1:1),1
c:1:1:2:1:2
# a comment
1:1:1:1:1:0:20:1
2:1:1:1:1:0:60000019:1:60000119:7
1:2:1:2:1:0:40:1
2:1:1:1:1:10:60000019:2:777:5:42000050:1000
1:1:1:1:1:20:70:13
2:1:1:1:1:20:50000002:10:50100004:1:70000001:3
3:1:1:1:1:21:22:2:1:2:1:41:45:64:9
1:2:1:2:1:40:100:3
2:2:1:2:1:40:50000001:2:888:-3:999:18446744073709551615
4:2:1:2:1:50:1:8:8:10:0
1:1:1:1:1:70:100:1
2:1:1:1:1:70:50000002:0:42000050:50
2:1:1:1:1:80:60000019:0
2:1:1:1:1:90:60000019:0
2:2:1:2:1:100:50000001:0
"""
PCF = """STATES
1 Running
13 Group "Communication"

STATES_COLOR
1 {0,0,255}

EVENT_TYPE
0 60000019 User function
VALUES
1 main
2 solve
"""
ROW = "LEVEL THREAD SIZE 2\nleft # one\nright\n"
STATES = "rank lane name depth start_ns end_ns"
MESSAGES = "from_rank to_rank send_ns recv_ns bytes"
S = 10**9


class Convert(Case):
    def setUp(self):
        super().setUp()
        for name, text in [
            ("a.prv", PRV),
            ("a.pcf", PCF),
            ("a.row", ROW),
            ("a.paje", HEADER + BODY),
        ]:
            self.write(name, text)

    def convert(self, source, out, *options):
        self.run_ranklet("convert", source, "-o", out, *options)
        if out.endswith(".paje"):
            pj_dump("-q", self.dir / out)
        return (self.dir / out).read_text()

    def same_rows(self, columns, view, source, out, *options):
        expected = self.rows(columns, view, source, *options)
        self.assertTrue(expected)
        self.assertCountEqual(self.rows(columns, view, out, *options), expected)

    def same_totals(self, source, out, window, *options):
        gaps = ("Idle", "Outside MPI", "Value 0")
        tables = [
            [
                r
                for r in self.rows(
                    "name lane count total_ns self_ns", "profile", *more, "--by", "lane", *options
                )
                if r[0] not in gaps
            ]
            for more in ([source, "--time", window], [out])
        ]
        self.assertTrue(tables[0])
        self.assertCountEqual(*tables)


class ParaverCut(Convert):
    def test_whole_trace_is_the_same(self):
        self.assertCountEqual(self.convert("a.prv", "b.prv").splitlines(), PRV.splitlines())
        self.assertEqual([(self.dir / name).read_text() for name in ("b.pcf", "b.row")], [PCF, ROW])

    def test_window_closes_and_reopens(self):
        expected = """#Paraver (01/02/03 at 04:05):60:1(2):1:2(1:1,1:1),1
c:1:1:2:1:2
# a comment
# ranklet cut: window 30 60
# ranklet cut: earlier time is left out
# ranklet cut: later time is left out
# ranklet cut: some lanes are left out
# ranklet cut: lanes that are left out: 1
# ranklet cut: lanes that compute only outside the window: 0
3:1:1:1:1:21:22:2:1:2:1:41:45:64:9
2:1:1:1:1:30:60000019:1:60000119:7
2:1:1:1:1:30:60000019:2
2:1:1:1:1:30:777:5
2:1:1:1:1:30:50000002:10:50100004:1:70000001:3
1:1:1:1:1:30:60:13
2:1:1:1:1:60:42000050:25
2:1:1:1:1:60:50000002:0
2:1:1:1:1:60:777:0
2:1:1:1:1:60:60000019:0
2:1:1:1:1:60:60000019:0
"""
        options = "--time", "30us..60us", "--rank", "0"
        self.assertEqual(self.convert("a.prv", "b.prv", *options), expected)
        self.assertEqual(self.convert("a.prv", "b.prv", *options, "--only"), expected)

    def test_totals_of_a_window(self):
        for window in ("30us..60us", "20us..70us", "70us..", "..40us", "15500ns..80001ns"):
            self.convert("a.prv", "b.prv", "--time", window)
            for name in ("State", "MPI call", "Function stack", "777"):
                with self.subTest(window=window, type=name):
                    self.same_totals("a.prv", "b.prv", window, "--type", name)

    def test_unit_is_finer_only_if_the_window_needs_it(self):
        self.assertIn(":60500_ns:", self.convert("a.prv", "b.prv", "--time", "..60.5us"))

    def test_one_type(self):
        lines = self.convert("a.prv", "b.prv", "--type", "MPI call", "--rank", "1").splitlines()
        records = [line for line in lines if line[0].isdigit()]
        self.assertEqual(records, ["2:2:1:2:1:40:50000001:2", "2:2:1:2:1:100:50000001:0"])


class ToPaje(Convert):
    def test_paje_is_the_same(self):
        text = self.convert("a.paje", "b.paje")
        self.assertEqual(pj_dump("-u", self.dir / "b.paje"), pj_dump("-u", self.dir / "a.paje"))
        for view in ("states", "events", "messages"):
            self.assertEqual(self.json(view, "b.paje"), self.json(view, "a.paje"))
        self.assertIn('"Hard work" "1 0.2 0"', text)

    def test_window(self):
        self.convert("a.paje", "b.paje", "--time", "1.5s..2.625s")
        self.same_totals("a.paje", "b.paje", "1.5s..2.625s")
        self.assertEqual(self.rows(MESSAGES, "messages", "b.paje"), [(0, 1, S, 3 * S, 512)])
        self.assertIn("Variable, rank-0, Load, 1.500000, 2.625000", pj_dump(self.dir / "b.paje"))

    def test_rank_keeps_the_other_end_of_its_messages(self):
        self.convert("a.paje", "b.paje", "--rank", "1")
        self.same_rows(MESSAGES, "messages", "a.paje", "b.paje")
        self.assertEqual(set(self.rows("rank", "states", "b.paje")), {(1,)})

    def test_what_pj_dump_refuses_is_mended(self):
        link = "15 {0} L {2} v a same 8\n16 {1} L {2} v {3} same\n"
        body = (
            link.format(5, 6, "n", "b") + link.format(1, 2, "n", "b") + link.format(4, 3, "0", "n")
        )
        self.write("c.paje", HEADER + body + '10 9 S n w\n10 2 S ghost ""\n7 1 N n\n12 0 S a\n')
        self.convert("c.paje", "b.paje")
        self.same_rows(STATES, "states", "c.paje", "b.paje")
        self.same_rows(MESSAGES, "messages", "c.paje", "b.paje")

    def test_unit_and_digits_are_kept(self):
        self.write(
            "c.paje",
            "# time unit: ms\n" + HEADER + "10 1234567.000000001 S a w\n10 9000000 S a x\n",
        )
        self.assertIn(" 1234567.000000001 ", self.convert("c.paje", "b.paje"))
        self.assertEqual(self.csv("states", "b.paje"), self.csv("states", "c.paje"))

    def test_paraver(self):
        text = self.convert("a.prv", "b.paje")
        self.same_rows("rank lane start_ns end_ns", "states", "a.prv", "b.paje", "--type", "State")
        self.same_rows(STATES, "states", "a.prv", "b.paje", "--type", "MPI call")
        self.same_rows(MESSAGES + " tag", "messages", "a.prv", "b.paje")
        for word in ("\"Group 'Communication'\"", 'Running "0 0 1"', " 18446744073709551615\n"):
            self.assertIn(word, text)

    def test_calls_that_hang_stay_open(self):
        self.write("a.log", log(">a >b <b >c >d <d", rank=3))
        self.convert("a.log", "b.paje")
        self.same_rows(STATES + " status", "stack", "a.log", "b.paje")

    def test_long_trace(self):
        rng = random.Random(2)
        lines, depth = [], {"a": 0, "b": 0}
        for i in range(60000):
            time, lane = i // 7, rng.choice("ab")
            push = not depth[lane] or (depth[lane] < 9 and rng.random() < 0.5)
            depth[lane] += 1 if push else -1
            lines.append(f"11 {time} S {lane} f{i % 5}" if push else f"12 {time} S {lane}")
            if i % 4 == 0:
                arrival = time + rng.choice([0, 1, -2, 5000])
                lines += [f"15 {time} L n v a k{i} {i}", f"16 {arrival} L n v b k{i}"]
        self.write("c.paje", HEADER + "\n".join(lines) + "\n")
        self.convert("c.paje", "b.paje")
        self.assertTrue(self.csv("states", "b.paje") == self.csv("states", "c.paje"))
        self.same_rows(MESSAGES, "messages", "c.paje", "b.paje")
        self.convert("c.paje", "b.paje", "--time", "1000s..7000s")
        self.same_totals("c.paje", "b.paje", "1000s..7000s")
        self.convert("c.paje", "b.prv")
        self.same_rows(
            "lane name self_ns", "profile", "c.paje", "b.prv", "--by", "lane", "--match", "^f"
        )


class ToParaver(Convert):
    def test_states_are_flattened(self):
        self.convert("a.paje", "b.prv")
        expected = [
            ("Hard work", 0, S),
            ("MPI_Send", S, 2 * S),
            ("Hard work", 2 * S, 4 * S),
            ("rest", 4 * S, 5 * S),
        ]
        self.assertEqual(
            self.rows("name start_ns end_ns", "states", "b.prv", "--rank", "0"), expected
        )
        self.assertIn("{255,51,0}", (self.dir / "b.pcf").read_text())
        self.assertEqual(self.problems("b.prv"), {})

    def test_the_rest_becomes_events_and_messages(self):
        self.convert("a.paje", "b.prv")
        calls = self.rows("lane name duration_ns", "states", "b.prv", "--type", "MPI call")
        self.assertEqual(calls, [("rank-0", "MPI_Send", S), ("rank-1", "MPI_Recv", 1.75 * S)])
        self.same_rows("lane time_ns name", "events", "a.paje", "b.prv", "--type", "Mark")
        self.same_rows(MESSAGES, "messages", "a.paje", "b.prv")
        self.assertEqual(self.rows("value", "events", "b.prv", "--type", "Load"), [(2.25,), (-4,)])

    def test_ranks_keep_their_numbers_and_calls_their_nesting(self):
        self.write("a.log", log(">a >b <b >c <c <a", rank=3))
        self.assertIn(":1:4(1:1,1:1,1:1,1:1)\n", self.convert("a.log", "b.prv"))
        self.same_rows(STATES, "stack", "a.log", "b.prv")

    def test_gap_after_an_empty_state_is_written(self):
        self.write("c.paje", HEADER + "11 1 S a x\n12 1 S a\n7 2 N n\n")
        records = self.convert("c.paje", "b.prv").splitlines()[1:]
        self.assertEqual(records, [f"1:0:1:1:1:{S}:{S}:3", f"1:0:1:1:1:{S}:{2 * S}:0"])

    def test_negative_times_are_shifted(self):
        self.write("c.paje", HEADER + "10 -1 S a x\n7 2 N n\n")
        self.assertIn("was added to every time", self.convert("c.paje", "b.prv"))
        self.assertEqual(self.rows("start_ns end_ns", "states", "b.prv"), [(0, 3 * S)])


class ToChrome(Convert):
    def events(self, source, *options):
        found = json.loads(self.convert(source, "b.json", *options), parse_float=Decimal)
        phases = {}
        for event in found["traceEvents"]:
            phases.setdefault(event["ph"], []).append(event)
        return phases

    def test_paje(self):
        events = self.events("a.paje")
        names = {e["tid"]: e["args"]["name"] for e in events["M"] if e["name"] == "thread_name"}
        (send,) = [e for e in events["X"] if e["name"] == "MPI_Send"]
        self.assertEqual(
            (send["pid"], names[send["tid"]], send["ts"], send["dur"]),
            (0, "rank-0", 10**6, 10**6),
        )
        self.assertEqual(send["args"], {"Count": "64", "Status": "ok"})
        (start,), (end,) = events["s"], events["f"]
        self.assertEqual((start["id"], start["args"]["bytes"]), (end["id"], 512))
        self.assertEqual((names[end["tid"]], end["ts"]), ("rank-1", Decimal("2999999.999")))
        self.assertEqual([e["args"]["value"] for e in events["C"]], [2.25, -4])
        self.assertEqual([e["name"] for e in events["i"]], ["Checkpoint", "free # text"])
        self.assertIn(
            "rank 1", [e["args"]["name"] for e in events["M"] if e["name"] == "process_name"]
        )

    def test_each_type_of_state_has_a_thread(self):
        events = self.events("a.prv", "--rank", "0")
        self.assertEqual(len({(e["cat"], e["tid"]) for e in events["X"]}), 3)
        self.assertEqual(len({e["tid"] for e in events["X"]}), 3)
        self.assertEqual(
            [(e["ts"], e["args"]["value"]) for e in events["C"]], [(0, 1000), (10, 50), (70, 0)]
        )

    def test_large_values_are_strings(self):
        (event,) = self.events("a.prv", "--rank", "1", "--time", "..45us")["i"]
        self.assertEqual(event["args"], {"888": -3, "999": "18446744073709551615"})

    def test_exact_times_and_any_text(self):
        body = b'10 123456.000000000001 S a a"\\\x01\xff\n7 123457 N n\n'
        self.write("c.paje", HEADER.encode() + body)
        (state,) = self.events("c.paje")["X"]
        self.assertEqual(state["ts"], Decimal("123456000000.000001"))
        self.assertEqual(state["name"], 'a"\\\x01\\xff')

    def test_window_clips(self):
        states = self.events("a.paje", "--time", "1.5s..2.5s", "--rank", "1")["X"]
        self.assertEqual([(e["ts"], e["dur"]) for e in states], [(1500000, 1000000)] * 2)


class Empty(Convert):
    def test_window_without_records(self):
        self.write("c.paje", HEADER + "14 0 E a m\n14 9 E a m\n")
        for out in ("b.paje", "b.prv"):
            self.convert("c.paje", out, "--time", "1s..2s")
            self.assertEqual(self.json("events", out), [])
        events = json.loads(self.convert("c.paje", "b.json", "--time", "1s..2s"))["traceEvents"]
        self.assertEqual({event["ph"] for event in events}, {"M"})
