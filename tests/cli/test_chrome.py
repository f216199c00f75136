"""Chrome trace JSON: its phases, its spellings, its damage, and our own output read back."""

import gzip
import json
import random

from support import DATA, ROOT, Case

ALL_PHASES = ROOT / "tests" / "fuzz" / "seeds" / "chrome" / "all-phases"
SPANS = "name start_ns end_ns"


def event(phase, time, name="a", **more):
    return {"ph": phase, "pid": 1, "tid": 1, "ts": time, "name": name, **more}


def state(name, start, end, **more):
    return event("X", start, name, dur=end - start, **more)


def lines(*events):
    """With the first event on line 2."""
    spelled = (item if isinstance(item, str) else json.dumps(item) for item in events)
    return '{"traceEvents":[\n' + ",\n".join(spelled) + "\n]}\n"


class Chrome(Case):
    def trace(self, *events, name="t.json"):
        return self.write(name, lines(*events))


class Phases(Chrome):
    def test_states_of_all_types_are_listed(self):
        self.assertCountEqual(
            self.rows("type " + SPANS, "states", ALL_PHASES),
            [
                ("work", "solve", 1500, 11500),
                ("work", "crossing", 5000, 14000),
                ("call", "MPI_Barrier", 2000, 4000),
                ("io", "read", 3000, 8000),
                ("io", "write", 3000, 9000),
            ],
        )
        self.assertEqual(self.problems(ALL_PHASES), {})

    def test_instants_are_on_the_lane_of_their_scope(self):
        self.assertEqual(
            self.rows("lane name", "events", ALL_PHASES),
            [("all processes", "checkpoint"), ("gpu", "a\tb")],
        )

    def test_a_counter_for_each_argument(self):
        self.assertCountEqual(
            self.rows("lane name value", "counters", ALL_PHASES),
            [("rank 0", "heap: used", 12), ("rank 0", "heap: free", 0.5)],
        )

    def test_flows_are_links_and_no_messages(self):
        self.assertEqual(
            self.rows("from_lane to_lane send_ns recv_ns", "messages", ALL_PHASES),
            [("main é😀", "thread 1", 2000, 3000), ("thread 1", "stream 7", 3000, 5000)],
        )
        self.assertEqual(self.json("summary", ALL_PHASES)["messages"], 0)
        self.assertEqual(self.json("matrix", ALL_PHASES), [])

    def test_an_end_of_a_flow_needs_no_start(self):
        self.assertEqual(self.problems(self.trace(state("a", 0, 9), event("f", 1, id=3))), {})

    def test_arguments_are_fields(self):
        found = self.rows("name n shape", "states", ALL_PHASES, "--where", "n == 1")
        self.assertEqual(found, [("solve", 1, '[[2,3],{"a":"}"}]')])

    def test_events_nest_in_any_order(self):
        events = [state("outer", 0, 10), state("first", 0, 4), state("in", 1, 2), state("last", 4, 10)]
        for seed in range(4):
            random.Random(seed).shuffle(events)
            self.assertEqual(
                self.rows("name depth self_ns", "stack", self.trace(*events)),
                [("outer", 0, 0), ("first", 1, 3000), ("in", 2, 1000), ("last", 1, 6000)],
            )

    def test_crossing_events_keep_their_length(self):
        trace = self.trace(state("a", 0, 6), state("b", 4, 10))
        self.assertCountEqual(self.rows("name total_ns", "profile", trace), [("a", 6000), ("b", 6000)])
        late = self.rows(SPANS, "states", trace, "--time", "5us..7us")
        self.assertEqual(late, [("a", 0, 6000), ("b", 4000, 10000)])
        self.assertEqual(self.problems(trace), {})

    def test_the_categories_of_a_thread_are_one_stack(self):
        trace = self.trace(state("in", 1, 2, cat="a"), state("out", 0, 3, cat="b"))
        self.assertEqual(self.rows("path", "calls", trace), [("out",), ("out;in",)])

    def test_a_begin_without_an_end_is_open(self):
        trace = self.trace(event("B", 1), state("b", 0, 9, tid=2), event("E", 2, tid=3))
        self.assertIn(("a", "open", 9000), self.rows("name status end_ns", "stack", trace))
        self.assertEqual(self.problems(trace), {"pop_of_empty_stack": (1, 4)})

    def test_names_of_mpi_count_only_on_ranks(self):
        calls = [state("MPI_Allreduce", 9 * pid, 10, pid=pid) for pid in (0, 1)]
        self.assertEqual(self.json("waits", self.trace(*calls)), [])
        names = [event("M", 0, "process_name", pid=n, args={"name": f"rank {n}"}) for n in (0, 1)]
        found = self.rows("rank caused_by_rank wait_ns", "waits", self.trace(*calls, *names))
        self.assertEqual(found, [(0, 1, 9000)])


class Spellings(Chrome):
    def test_times_are_decimals(self):
        trace = self.trace(
            '{"ph":"X","name":"a","ts":1712195495519762.655,"dur":9.9999999999999995e-03}',
            '{"ph":"X","name":"b","ts":"1712195495519762.666","dur":73358.929999999993}',
        )
        self.assertEqual(self.rows(SPANS, "states", trace), [("a", 0, 10), ("b", 11, 73358941)])
        self.assertIn("1712195495519762.655 us in the file", self.text("summary", trace))

    def test_as_people_save_it(self):
        text = ALL_PHASES.read_text()
        document = json.loads(text)
        for name, content in {
            "one-line.json": json.dumps(document, separators=(",", ":")),
            "pretty.json": json.dumps(document, indent="\t", sort_keys=True, ensure_ascii=False),
            "windows.json": "\ufeff" + text.replace("\n", "\r\n"),
            "floats.json": text.replace('"pid":1,', '"pid":1.0,').replace('"tid":2,', '"tid":2.0,'),
            "array.json": json.dumps(document["traceEvents"]),
            "unclosed.json": json.dumps(document["traceEvents"])[:-1] + ",\n",
            "packed.json.gz": gzip.compress(text.encode()),
        }.items():
            with self.subTest(name):
                path = self.write(name, content)
                for view in "states", "messages", "counters", "problems":
                    self.assertCountEqual(self.json(view, path), self.json(view, ALL_PHASES))

    def test_a_pipe(self):
        self.assertEqual(self.json("states", "-", stdin=ALL_PHASES.read_text()), self.json("states", ALL_PHASES))

    def test_a_large_line_on_many_threads(self):
        decoy = {"events": [0, state("false", 0, 1)], "text": '},{"ph":"X","ts":0,"name":"false"}'}
        events = [state(f"f{n % 7}", 2 * n, 2 * n + 1, args=decoy) for n in range(21000)]
        trace = self.write("t.json", json.dumps({"traceEvents": events}))
        self.assertCountEqual(
            self.rows("name count total_ns", "profile", trace, "--jobs", "8"),
            [(f"f{n}", 3000, 3000000) for n in range(7)],
        )


class Damage(Chrome):
    def names(self, trace):
        return [name for (name,) in self.rows("name", "states", trace)]

    def test_bare_words_and_control_characters_are_kept(self):
        trace = self.trace(
            '{"ph":"X","name":"a","ts":0,"dur":1,"args":{"GB/s":inf,"b":N/A}}',
            '{"ph":"X","name":"b\x01","ts":2,"dur":1}',
        )
        self.assertEqual(self.rows("name GB/s", "states", trace), [("a", "inf"), ("b\x01", None)])
        self.assertEqual(self.problems(trace), {"malformed_line": (1, 2), "bad_encoding": (1, 3)})

    def test_reading_goes_on_after_a_broken_event(self):
        for broken in (
            '{"ph":"X","name":"b","ts":2,"dur":1',
            '{"ph":"X","name":"b,"ts":2,"dur":1}',
            '{"ph":"X","name":"b","ts":2,"args":{"a":[1}}',
            '{"ph":"X","name":"b","dur":1}',
            '{"ph":"X","name":"b","ts":"soon"}',
            "Segmentation fault",
        ):
            with self.subTest(broken):
                trace = self.trace(state("a", 0, 1), broken, state("c", 4, 5))
                self.assertEqual(self.names(trace), ["a", "c"])
                self.assertEqual(self.problems(trace), {"malformed_line": (1, 3)})

    def test_odd_events(self):
        trace = self.trace(state("a", 5, 4), event("O", 1))
        self.assertEqual(self.problems(trace), {"inverted_state": (1, 2), "unknown_record": (1, 3)})

    def test_a_cut_file(self):
        trace = self.write("t.json", lines(state("a", 0, 1), state("b", 2, 3))[:-10])
        self.assertEqual(self.names(trace), ["a"])
        self.assertEqual(self.problems(trace), {"truncated": (1, 3)})
        self.assertTrue(self.json("summary", trace)["partial"])

    def test_two_traces_in_one_file(self):
        trace = self.write("t.json", lines(state("a", 0, 1)) + lines(state("b", 2, 3)))
        self.assertEqual((self.names(trace), self.problems(trace)), (["a"], {"second_run": (1, 4)}))

    def test_json_that_is_no_trace_is_refused(self):
        for text in '{"name": "package"}', "[1, 2]", '{"traceEvents": 3}':
            with self.subTest(text):
                self.refused(3, "t.json", "states", self.write("t.json", text))
        self.refused(3, "no array called traceEvents", "states", "t.json", "--input-format", "chrome")

    def test_json_without_events_is_refused(self):
        self.refused(3, "has no events", "states", self.write("t.json", '{"traceEvents":[]}'))

    def test_deep_nesting_is_refused(self):
        def nested(depth):
            return self.trace('{"ph":"X","name":"a","ts":0,"args":{"a":%s}}' % ("[" * depth + "]" * depth))

        self.assertEqual(self.names(nested(64)), ["a"])
        self.refused(3, "t.json:2: a value nests arrays and objects deeper than the limit of 64", "states", nested(65))


class ReadBack(Chrome):
    def compare(self, source, columns, view, *options, selection=()):
        self.run_ranklet("convert", source, *selection, "-o", "copy.json")
        expected = self.rows(columns, view, source, *options, *selection)
        self.assertTrue(expected)
        self.assertCountEqual(self.rows(columns, view, "copy.json", *options), expected)

    def test_records(self):
        for source in DATA / "stencil.paje", DATA / "hang", DATA / "train", ALL_PHASES:
            with self.subTest(source.name):
                self.compare(source, "rank lane type " + SPANS, "states")
                self.assertEqual(self.problems("copy.json"), {})

    def test_messages_have_their_own_times(self):
        for source in DATA / "stencil.paje", DATA / "hybrid.prv":
            self.compare(source, "from_lane to_lane send_ns recv_ns bytes tag", "messages")

    def test_figures(self):
        for source in DATA / "stencil.paje", DATA / "hybrid.prv", DATA / "train":
            with self.subTest(source.name):
                self.compare(source, "metric value", "efficiency")
                self.compare(source, "metric value", "efficiency", selection=("--time", "30%..70%"))
                self.compare(source, "kind ranks", "findings")
                self.compare(source, "rank name caused_by_rank wait_ns", "waits", "--where", "kind == collective")

    def test_counters_are_still_added_up(self):
        self.compare(DATA / "hybrid.prv", "name value", "counters", "--by", "name", "--type", "PAPI_TOT_INS")

    def test_open_calls(self):
        self.compare(DATA / "hang", "ranks stack", "where")
