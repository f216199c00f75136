from support import Case
from traces import MS, PAJE_EVENTS, SECOND, lines, paje, paje_header

HEADER_LINES = paje("").count("\n")


class Paje(Case):
    def trace(self, body, **more):
        return self.write("run.paje", paje(body, **more))

    def bare(self, body, **more):
        return self.write("run.paje", paje_header(**more) + lines(body))

    def timed(self, columns, view, trace):
        """The last two columns are times, and come back in seconds."""
        rows = self.rows(columns, view, trace)
        return [(*rest, start / SECOND, end / SECOND) for *rest, start, end in rows]

    def states(self, trace):
        return self.timed("name depth start_ns end_ns", "states", trace)

    def steps(self, trace):
        return self.timed("value start_ns end_ns", "counters", trace)

    def links(self, trace):
        return self.timed("from_rank to_rank name send_ns recv_ns", "messages", trace)

    def assert_problem(self, trace, kind, line, count=1):
        self.assertEqual(self.problems(trace), {kind: (count, HEADER_LINES + line)})


class States(Paje):
    def test_set_and_reset_close_every_level(self):
        trace = self.trace(
            """set 0 S a A | push 1 S a B | push 2 S a C | set 4 S a D | pop 5 S a
            push 6 S a E | push 7 S a F | reset 8 S a | destroy 9 P a"""
        )
        self.assertEqual(
            self.states(trace),
            [("A", 0, 0, 4), ("B", 1, 1, 4), ("C", 2, 2, 4)]
            + [("D", 0, 4, 5), ("E", 0, 6, 8), ("F", 1, 7, 8)],
        )

    def test_open_states_end_with_their_container_or_the_latest_time(self):
        trace = self.trace("set 1 S a A | event 9 E a x | set 2 S b B | destroy 3 P b")
        self.assertEqual(self.states(trace), [("A", 0, 1, 9), ("B", 0, 2, 3)])

    def test_a_pop_of_an_empty_stack(self):
        trace = self.trace("push 1 S a A | pop 2 S a | pop 3 S a")
        self.assertEqual(self.states(trace), [("A", 0, 1, 2)])
        self.assert_problem(trace, "pop_of_empty_stack", 3)

    def test_a_record_after_destroy_is_kept(self):
        trace = self.trace("set 0 S a A | destroy 2 P a | push 3 S a B | pop 4 S a")
        self.assertEqual(self.states(trace), [("A", 0, 0, 2), ("B", 0, 3, 4)])
        self.assertIn("after_destroy", self.problems(trace))

    def test_records_take_effect_by_time_and_then_by_line(self):
        trace = self.trace("pop 4 S a | pop 2 S a | push 2 S a B | push 1 S a A")
        self.assertEqual(self.states(trace), [("A", 0, 1, 2), ("B", 0, 2, 4)])

    def test_a_name_nested_in_itself_counts_once(self):
        trace = self.trace("push 0 S a f | push 1 S a f | pop 3 S a | pop 4 S a | event 8 E a x")
        self.assertEqual(
            self.rows("count total_ns self_ns share mean_ns", "profile", trace),
            [(2, 4 * SECOND, 4 * SECOND, 0.5, 3 * SECOND)],
        )

    def test_totals_are_not_added_across_types(self):
        trace = self.trace("stype T P Other | set 0 S a A | set 1 T a A | destroy 4 P a")
        self.assertEqual(
            self.rows("type total_ns", "profile", trace),
            [("Activity", 4 * SECOND), ("Other", 3 * SECOND)],
        )


class Names(Paje):
    def test_quotes_and_comments(self):
        trace = self.trace('set 0 "S" "a" "x, #1" # a comment | set 1 S a y#z | destroy 2 P a')
        self.assertEqual(self.states(trace), [("x, #1", 0, 0, 1), ("y", 0, 1, 2)])

    def test_a_name_serves_for_its_alias(self):
        trace = self.trace("set 0 Activity rank-0 A | destroy 1 Process rank-0")
        self.assertEqual((self.states(trace), self.problems(trace)), ([("A", 0, 0, 1)], {}))

    def test_a_value_named_as_the_alias_of_another(self):
        body = 'value v S v "1 0 0" | value w S v "0 1 0" | set 0 S a v | set 1 S a w | pop 2 S a'
        self.assertEqual(self.rows("name count", "profile", self.trace(body)), [("v", 2)])

    def test_repeated_labels_get_their_ancestors_and_then_a_number(self):
        trace = self.bare(
            """ctype H 0 Host | ctype J H Job | create 0 e H 0 east | create 0 w H 0 west
            create 0 1 J e job | create 0 2 J w job | create 0 3 J w job"""
        )
        names = [name for name, in self.rows("lane", "lanes", trace)]
        self.assertEqual(names[:3], ["east", "east/job", "west"])
        self.assertEqual(len({name for name in names if name.startswith("west/job")}), 2)
        self.refused(2, "--lane", "lanes", trace, "--rank", "0")
        for view in "profile", "matrix", "histogram", "counters":
            self.refused(2, "use --by lane", view, trace, "--by", "rank")

    def test_an_unknown_container_becomes_a_lane(self):
        trace = self.trace("push 0 S ghost A | pop 1 S ghost")
        self.assertEqual(self.rows("lane", "states", trace), [("ghost",)])
        self.assertEqual(self.problems(trace)["undeclared_lane"][1], HEADER_LINES + 1)


class Header(Paje):
    def test_old_field_names_in_any_order(self):
        trace = self.trace(
            "old A a S 1 | gone a P 2",
            old="SetState Value Container EntityType Time",
            gone="DestroyContainer Container Type Time",
        )
        self.assertEqual((self.states(trace), self.problems(trace)), ([("A", 0, 1, 2)], {}))

    def test_extra_fields_of_both_ends_are_columns(self):
        trace = self.trace(
            "open 1 S a A 64 | close 2 S a fine | open 3 S a B | pop 4 S a",
            open="PushState Time Type Container Value Size",
            close="PopState Time Type Container Status",
        )
        self.assertEqual(
            self.rows("name Size Status", "states", trace), [("A", 64, "fine"), ("B", None, None)]
        )
        self.assertEqual(self.rows("name", "states", trace, "--where", "Size > 9"), [("A",)])
        self.assertEqual(list(self.problems(trace)), ["short_line"])

    def test_extra_fields_do_not_show_on_later_states(self):
        sized = [index % 200 < 70 and index % 3 == 0 for index in range(600)]
        body = "".join(
            f"open {index} S a A {index} | pop {index} S a |" if has else f"push {index} S a A | pop {index} S a |"
            for index, has in enumerate(sized)
        )
        trace = self.trace(body, open="PushState Time Type Container Value Size")
        expected = [(index if has else None,) for index, has in enumerate(sized)]
        self.assertEqual(self.rows("Size", "states", trace), expected)

    def test_repeated_lines_that_differ_only_in_their_id_or_far_from_it(self):
        ids = {"1": "Set", "12": "Set", "123": "Set", "1234": "Push", "123456789": "Push"}
        names = ["x" * size + last for size in (0, 10, 25, 26, 27, 40) for last in "AB"]
        body, expected, now = "", [], 0
        for name in names * 4:
            for word, event in ids.items():
                now += 1
                body += f"{word} {now}.000000 S a {name} |"
                expected.append((name, {"1234": 1, "123456789": 2}.get(word, 0), now * SECOND))
        values = "".join(f"value {name} S {name} 000000 |" for name in names)
        trace = self.trace(
            values + body, **{word: f"{event}State Time Type Container Value" for word, event in ids.items()}
        )
        self.assertEqual(self.rows("name depth start_ns", "states", trace), expected)

    def test_repeated_lines_of_a_variable(self):
        changes = [("7", "2.5"), ("8", "2.5"), ("8", "1"), ("9", "2.5"), ("7", "-4"), ("7", "x")] * 4
        body = "".join(f"{word} {now}.000 V a {value} |" for now, (word, value) in enumerate(changes))
        ids = {"7": PAJE_EVENTS["let"], "8": PAJE_EVENTS["add"], "9": PAJE_EVENTS["sub"]}
        trace = self.trace(body + "destroy 30.000 P a", **ids)
        self.assertEqual([value for value, *_ in self.steps(trace)], [2.5, 5, 6, 3.5, -4] * 4)
        self.assertEqual([count for count, _ in self.problems(trace).values()], [4])

    def test_long_last_words(self):
        keys = ["k" * size + str(index) for size in (0, 14, 15, 16, 31, 40) for index in (1, 2)]
        body = "".join(f"15 {i}.000 L 0 m a {key} |" for i, key in enumerate(keys))
        body += "".join(f"16 {20 + i}.000 L 0 m b {key} |" for i, key in enumerate(reversed(keys)))
        trace = self.trace(body, **{"15": PAJE_EVENTS["start"], "16": PAJE_EVENTS["end"]})
        self.assertEqual(self.links(trace), [(0, 1, "m", i, 31 - i) for i in range(len(keys))])

    def test_undefined_ids_and_short_lines(self):
        trace = self.trace("what 1 S a A | push 1 S | push 2 S a B | pop 3 S a")
        self.assertEqual(self.states(trace), [("B", 0, 2, 3)])
        self.assertEqual(
            self.problems(trace),
            {"unknown_record": (1, HEADER_LINES + 1), "short_line": (1, HEADER_LINES + 2)},
        )

    def test_a_trace_file_beside_the_trace_is_read(self):
        self.write("part.paje", lines("push 1 S a A | pop 2 S a"))
        trace = self.trace("file a P part.paje", file="TraceFile Container Type Filename")
        self.assertEqual(self.states(trace), [("A", 0, 1, 2)])

    def test_a_trace_file_elsewhere_is_not(self):
        outside = self.write("outside.paje", lines("push 1 S a A | pop 2 S a"))
        for name in "../outside.paje", outside:
            text = paje(f"file a P {name}", file="TraceFile Container Type Filename")
            trace = self.write("inner/run.paje", text)
            self.assertEqual(self.states(trace), [])
            self.assertEqual(list(self.problems(trace)), ["bad_companion"])


class Surprises(Paje):
    """States of a file are nested as they are read, and those of a pipe only at the end."""

    STEADY = "|".join(f"push {n}.0 S a v | pop {n}.5 S a" for n in range(200))

    def both_ways(self, surprise):
        trace = self.trace(f"{self.STEADY}|{surprise}")
        piped = {"stdin": trace.read_bytes()}
        self.assertEqual(self.csv("states", trace), self.csv("states", "-", **piped))
        self.assertEqual(self.problems(trace), self.problems("-", **piped))
        return self.states(trace)

    def test_a_state_that_comes_late(self):
        states = self.both_ways("push 0.1 S a late | pop 0.2 S a")
        self.assertEqual(states[:3], [("v", 0, 0, 0.5), ("late", 1, 0.1, 0.2), ("v", 0, 1, 1.5)])

    def test_a_value_that_is_defined_after_its_use(self):
        states = self.both_ways("value v S Work 0")
        self.assertEqual([name for name, *_ in states], ["Work"] * 200)

    def test_a_destruction_before_the_last_states(self):
        self.assertEqual(len(self.both_ways("destroy 100 P a")), 200)

    def test_finer_digits_at_the_end(self):
        states = self.both_ways("push 200.000000000001 S a fine | pop 201 S a")
        self.assertEqual(states[-2], ("v", 0, 199, 199.5))


class Times(Paje):
    def instants(self, *spellings, options=()):
        trace = self.trace("|".join(f"event {time} E a x" for time in spellings))
        return [row["time_ns"] for row in self.csv("events", trace, *options)]

    def test_every_spelling(self):
        self.assertEqual(
            self.instants("-0.0001", "0", ".5", "1.25", "1.5530193000000e+00", "2."),
            ["-100000", "0", "500000000", "1250000000", "1553019300", "2000000000"],
        )

    def test_digits_finer_than_a_nanosecond_are_kept(self):
        self.assertEqual(self.instants("1234.000000000001"), ["1234000000000.001"])

    def test_digits_that_cannot_fit_are_a_problem(self):
        self.instants("0.000000000000001", "100000000")
        self.assertIn("lost_digits", self.problems("run.paje"))

    def test_the_unit_can_be_given(self):
        self.assertEqual(self.instants("1.5", options=("--time-unit", "us")), ["1500"])
        self.assertIn("assumed", self.text("summary", "run.paje"))


class Variables(Paje):
    def test_one_step_for_each_instant(self):
        trace = self.trace("let 0 V a 1 | add 0 V a 2.5 | sub 1 V a 3 | destroy 2 P a")
        self.assertEqual(self.steps(trace), [(3.5, 0, 1), (0.5, 1, 2)])

    def test_add_before_set_starts_from_zero(self):
        trace = self.trace("add 1 V a 16777217 | destroy 2 P a")
        self.assertEqual(self.steps(trace), [(16777217, 1, 2)])
        self.assert_problem(trace, "add_before_set", 1)

    def test_a_series_that_goes_back(self):
        trace = self.trace("let 1 V a 1 | add 3 V a 1 | let 2 V a 7 | destroy 4 P a")
        self.assertEqual(self.steps(trace), [(1, 1, 2), (7, 2, 3), (8, 3, 4)])
        self.assertEqual(self.rows("value", "counters", trace, "--by", "name"), [(16 / 3,)])


class Links(Paje):
    def test_either_half_may_come_first(self):
        trace = self.trace('end 2 L 0 "x, y" b k | start 1 L 0 "x, y" a k')
        self.assertEqual((self.links(trace), self.problems(trace)), ([(0, 1, "x, y", 1, 2)], {}))

    def test_an_end_before_its_start(self):
        trace = self.trace("end 1 L 0 m b k | start 2 L 0 m a k")
        self.assertEqual(self.links(trace), [(0, 1, "m", 2, 1)])
        self.assertEqual(list(self.problems(trace)), ["received_before_sent"])

    def test_an_unmatched_half(self):
        trace = self.trace("start 1 L 0 m a k | start 1 L 0 m a lost | end 2 L 0 m b k")
        self.assertEqual(self.links(trace), [(0, 1, "m", 1, 2)])
        self.assert_problem(trace, "unmatched_link", 2)

    def test_links_at_one_instant_and_keys_used_again(self):
        trace = self.trace("|".join(["start 0 L 0 m a k | end 0 L 0 m b k"] * 3))
        self.assertEqual(self.links(trace), [(0, 1, "m", 0, 0)] * 3)

    def test_an_end_point_of_another_type(self):
        trace = self.trace(
            "ctype Q 0 Q | create 0 c Q 0 rank-2 | start 1 L 0 m a k | end 2 L 0 m c k"
        )
        self.assertEqual(self.links(trace), [(0, 2, "m", 1, 2)])
        self.assertEqual(list(self.problems(trace)), ["wrong_type"])


class Producers(Paje):
    SIMGRID = """ctype P 0 MPI | stype S P MPI_STATE | ltype L 0 P P MPI_LINK
        create 0 7 P 0 rank-0 | create 0 3 P 0 rank-1 |"""

    def test_simgrid_has_sizes_and_tags(self):
        trace = self.bare(
            self.SIMGRID + "sized 1 L 0 PTP 7 1_2_42_1 800 | end 2 L 0 PTP 3 1_2_42_1",
            sized="StartLink Time Type Container Value StartContainer Key Size",
        )
        found = self.rows("from_rank to_rank send_ns bytes tag", "messages", trace)
        self.assertEqual(found, [(0, 1, SECOND, 800, 42)])

    def test_simgrid_wildcards_pair_off_only_where_they_must(self):
        sends = self.SIMGRID + "start 1 L 0 PTP 7 1_2_5_1 | start 2 L 0 PTP 7 1_2_6_2 |"
        trace = self.bare(sends + "end 3 L 0 PTP 3 1_2_-444_3 | end 4 L 0 PTP 3 1_2_-444_4")
        self.assertEqual(
            self.timed("tag send_ns recv_ns", "messages", trace), [(5, 1, 3), (6, 2, 4)]
        )
        trace = self.bare(sends + "end 3 L 0 PTP 3 1_2_-444_3")
        self.assertEqual((self.links(trace), self.problems(trace)["unmatched_link"][0]), ([], 3))

    def test_simgrid_topology_is_not_messages(self):
        trace = self.bare(
            """ctype H 0 HOST | ctype K 0 LINK | ltype T 0 H K 0-HOST1-LINK2 | create 0 h H 0 node
            create 0 k K 0 wire | start 0 T 0 topology h 0 | end 0 T 0 topology k 0"""
        )
        self.assertEqual(self.json("messages", trace), [])
        found = self.rows("from_lane to_lane", "messages", trace, "--type", "0-HOST1-LINK2")
        self.assertEqual(found, [("node", "wire")])

    def test_starpu_tasks_count_once_and_only_workers_are_averaged(self):
        trace = self.bare(
            """ctype M 0 "MPI Program" | ctype W M Worker | ctype N M "Memory Node"
            stype WS W "Worker State" | stype MS N "Memory Node State" | value I WS Idle "1 0 0"
            value gemm WS gemm "0 1 0" | create 0 1_p M 0 program | create 0 1_w W 1_p 1_CPU0
            create 0 1_m N 1_p 1_MEMNODE0 | set 0 MS 1_m Nothing | set 0 WS 1_w I
            set 1.000000001 WS 1_w gemm | task 1.000000001 WS 1_w gemm 17
            set 4.000000001 WS 1_w I | destroy 6 W 1_w""",
            task="SetState Time Type Container Value JobId",
        )
        self.assertEqual(
            self.rows("rank start_ns duration_ns JobId", "states", trace, "--match", "gemm"),
            [(1, 1000000.001, 3 * MS, 17)],
        )
        profile = self.rows("count min_ns mean_ns", "profile", trace, "--match", "gemm")
        self.assertEqual(profile, [(1, 3 * MS, 3 * MS)])
        self.assertEqual(self.rows("count", "histogram", trace, "--match", "gemm"), [(1,)])
        self.assertEqual(self.json("efficiency", trace)[0]["value"], 0.5)

    def test_eztrace(self):
        trace = self.bare(
            """ctype CT_Process 0 Process | ctype CT_Thread CT_Process Thread
            ltype L 0 CT_Thread CT_Thread P2P | create 0 "P#3" CT_Process 0 "P#3"
            create 0 t CT_Thread "P#3" "P#3_T#1"
            start 1.5e+00 L 0 "src=3, dest=3, len=800, tag=9" t "a key"
            end 2e+00 L 0 "src=3, dest=3, len=800, tag=9" t "a key" """
        )
        found = self.rows("from_rank send_ns bytes tag", "messages", trace)
        self.assertEqual(found, [(3, 1500000, 800, 9)])

    def test_akypuera(self):
        trace = self.bare(
            """ctype P 0 PROCESS | stype S P STATE | create 0 r P 0 rank12
            push 1 S r MPI_Send | pop 2 S r | destroy 4 P r"""
        )
        self.assertEqual(self.rows("rank start_ns", "states", trace), [(12, SECOND)])
        self.assertEqual(self.json("efficiency", trace)[0]["value"], 0.75)
