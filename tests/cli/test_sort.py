"""ranklet sort."""

import gzip
import random
import subprocess
from decimal import Decimal

from support import Case


def definition(event, number, fields):
    lines = [f"%EventDef Paje{event} {number}", *(f"% {name} string" for name in fields.split())]
    return "\n".join([*lines, "%EndEventDef\n"])


HEADER = (
    definition("DefineContainerType", 0, "Alias Type Name")
    + definition("DefineStateType", 1, "Alias Type Name")
    + definition("DefineVariableType", 2, "Alias Type Name")
    + definition("CreateContainer", 6, "Time Alias Type Container Name")
    + definition("SetState", 10, "Time Type Container Value")
    + definition("SetState", 11, "Type Container Value Time")
    + definition("SetVariable", 13, "Time Type Container Value")
    + definition("AddVariable", 14, "Time Type Container Value")
    + "0 P 0 Process\n1 S P Activity\n2 V P Load\n6 0 a P 0 rank-0\n"
)


def states(*times):
    return "".join(f"10 {time} S a at{time}\n" for time in times)


class Sort(Case):
    def sorted(self, body):
        text = self.text("sort", self.write("in.paje", HEADER + body))
        self.assertEqual(text[: len(HEADER)], HEADER)
        return text[len(HEADER) :]

    def test_every_spelling_of_time(self):
        times = ["-2", "-0.5", "0", "9.0e-01", "1.05", "1.10", "1.25", "+1.5", "2.0e+00", "1e1"]
        self.assertEqual(self.sorted(states(*reversed(times))), states(*times))

    def test_times_that_differ_beyond_a_double(self):
        times = [
            "-1.00000000000000000002",
            "-1.00000000000000000001",
            "1",
            "1.00000000000000000001",
        ]
        times += ["9007199254740992", "9007199254740993", "1e300", "2e399", "1e400"]
        self.assertEqual(self.sorted(states(*reversed(times))), states(*times))

    def test_equal_times_keep_their_order(self):
        tie = states("1.50", "1.5", "15e-1", "1.500000000000000000000")
        late = states("7.0000000000000000001")
        self.assertEqual(
            self.sorted(late + tie + states("0", "-0")), states("0", "-0") + tie + late
        )

    def test_time_in_any_column(self):
        lines = ['11 S a "9 9" 1\n', "\t10\t 2 S a x\n", '11 S a y "3"\n']
        self.assertEqual(self.sorted("".join(reversed(lines))), "".join(lines))

    def test_definitions_go_first_and_additions_do_not(self):
        first = (
            "6 5 b P 0 rank-1\n"
            + definition("PopState", 12, "Time Type Container")
            + "1 T P Other\n"
        )
        body = "13 1 V a 10\n12 3 S a\n14 2 V a 5\n" + first
        self.assertEqual(self.sorted(body), first + "13 1 V a 10\n14 2 V a 5\n12 3 S a\n")

    def test_other_lines_stay_behind_their_record(self):
        late = states(2) + "# 50% done\n\n99 0 undefined\n10 soon S a x\n"
        self.assertEqual(self.sorted("# top\n" + late + states(1)), "# top\n" + states(1) + late)

    def test_bytes_are_kept(self):
        head = b"\xef\xbb\xbf" + HEADER.replace("\n", " \r\n").encode()
        early, late = b"10 1 S a \xff\xfe\x00\r\n", b"10 2 S a caf\xe9  \r\n"
        for packing in (bytes, gzip.compress):
            data = packing(head + late + early)
            self.assertEqual(
                self.run_ranklet("sort", self.write("in", data)).stdout, head + early + late
            )
            self.assertEqual(self.run_ranklet("sort", "-", stdin=data).stdout, head + early + late)

    def test_last_line_gets_a_newline_only_if_it_moves(self):
        self.assertEqual(self.sorted(states(2, 1, 3)[:-1]), states(1, 2, 3)[:-1])
        self.assertEqual(self.sorted(states(2, 3, 1)[:-1]), states(1, 2, 3))
        self.assertEqual(
            self.text("sort", "-", stdin=HEADER + states(1)[:-1]), HEADER + states(1)[:-1]
        )

    def test_nothing_to_sort(self):
        self.assertEqual(self.sorted(""), "")

    def test_large_file(self):
        rng = random.Random(1)
        records = [f"10 {rng.randrange(50000) / 8} S a v{i}\n# after {i}\n" for i in range(120000)]
        expected = sorted(records, key=lambda record: Decimal(record.split()[1]))
        self.assertTrue(self.sorted("".join(records)) == "".join(expected))

    def test_pj_dump_accepts_the_result(self):
        self.run_ranklet("sort", self.write("in.paje", HEADER + states(3, 1, 2)), "-o", "out.paje")
        for name, status in (("in.paje", 1), ("out.paje", 0)):
            result = subprocess.run(["pj_dump", "-q", self.dir / name], capture_output=True)
            self.assertEqual(result.returncode, status)

    def test_several_files_are_merged(self):
        files = self.write("a", HEADER + states(1, 4)[:-1]), self.write("b", states(5, 2))
        self.assertEqual(self.text("sort", *files), HEADER + states(1, 2, 4, 5))

    def test_files_that_disagree_are_refused(self):
        other = definition("PopState", 10, "Time Type Container")
        self.refused(3, "one by one", "sort", self.write("a", HEADER), self.write("b", other))

    def test_in_place(self):
        files = [self.write(name, HEADER + states(2, 1)) for name in "ab"]
        self.run_ranklet("sort", "--in-place", *files)
        self.assertEqual([file.read_text() for file in files], [HEADER + states(1, 2)] * 2)
        self.assertEqual(sorted(self.dir.iterdir()), files)

    def test_other_files_are_refused_and_left_alone(self):
        for content, cause in [
            ("#Paraver (x):1_ns:0:1:1(1:1)\n", "its format is paraver"),
            ("b\na\n", "does not begin with %EventDef"),
        ]:
            file = self.write("in", content)
            self.refused(3, cause, "sort", "--in-place", file)
            self.assertEqual(file.read_text(), content)
        self.refused(3, "empty", "sort", "-")

    def test_cut_gzip_is_refused(self):
        data = gzip.compress((HEADER + states(*range(9000))).encode())
        self.refused(3, "would lose lines", "sort", self.write("in.gz", data[:-3000]))
