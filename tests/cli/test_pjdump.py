"""ranklet convert --format pjdump."""

import subprocess

from support import Case
from test_sort import definition

HEADER = (
    definition("DefineContainerType", 0, "Alias Type Name")
    + definition("DefineStateType", 1, "Alias Type Name")
    + definition("DefineEventType", 2, "Alias Type Name")
    + definition("DefineVariableType", 3, "Alias Type Name")
    + definition("DefineLinkType", 4, "Alias Type StartContainerType EndContainerType Name")
    + definition("DefineEntityValue", 5, "Alias Type Name Color")
    + definition("CreateContainer", 6, "Time Alias Type Container Name")
    + definition("DestroyContainer", 7, "Time Type Name")
    + definition("SetState", 10, "Time Type Container Value")
    + definition("PushState", 11, "Time Type Container Value")
    + definition("PopState", 12, "Time Type Container")
    + definition("SetVariable", 13, "Time Type Container Value")
    + definition("NewEvent", 14, "Time Type Container Value")
    + definition("StartLink", 15, "Time Type Container Value StartContainer Key Size")
    + definition("EndLink", 16, "Time Type Container Value EndContainer Key")
    + definition("PushState", 21, "Time Type Container Value Count")
    + definition("PopState", 22, "Time Type Container Status")
    + """0 N 0 Node
0 P N Process
1 S P Activity
2 E P Mark
3 V P Load
4 L N P P Message
5 w S "Hard work" "1 0.2 0"
5 m E Checkpoint "0 0 1"
6 0 n N 0 node
6 0 a P n rank-0
6 0 b P n rank-1
"""
)
BODY = """10 0 S a w
10 0 S b w
13 0.5 V a 2.25
21 1 S a MPI_Send 64
15 1 L n data a k1 512
11 1.25 S b MPI_Recv
22 2 S a ok
14 2.5 E b m
14 2.75 E b "free # text"
16 3 L n data b k1
12 3 S b
13 3.5 V a -4
10 4 S a rest
7 5 P a
7 6 P b
7 6 N n
"""


def pj_dump(*arguments):
    return subprocess.run(
        ["pj_dump", *arguments], capture_output=True, text=True, check=True
    ).stdout


class Dump(Case):
    def dump(self, body, *options):
        return self.text(
            "convert", self.write("in.paje", HEADER + body), "--format", "pjdump", *options
        )

    def test_same_text_as_pj_dump(self):
        for ours, theirs in [
            ([], []),
            (["--extra-fields"], ["-u"]),
            (["--decimals", "1"], ["-l", "1"]),
            (["--decimals", "0"], ["-l", "0"]),
            (["--decimals", "9"], ["-l", "9"]),
        ]:
            self.assertEqual(self.dump(BODY, *ours), pj_dump(*theirs, self.dir / "in.paje"))

    def test_halves_round_as_in_pj_dump(self):
        body = "".join(f"10 {i * 37}.{i * 7919:06}5 S a w\n" for i in range(100))
        body += "7 1234567.5 N n\n"
        self.assertEqual(self.dump(body), pj_dump(self.dir / "in.paje"))

    def test_long_trace(self):
        turn = "11 {0} S a x\n15 {0}.1 L n v a k{0} 8\n12 {0}.2 S a\n16 {0}.3 L n v b k{0}\n"
        body = "".join(turn.format(i) for i in range(10000)) + "7 10000 N n\n"
        self.assertTrue(self.dump(body) == pj_dump(self.dir / "in.paje"))

    def test_unmatched_half_is_dropped_and_reported(self):
        file = self.write("in.paje", HEADER + "15 0 L n data a lost 1\n" + BODY)
        result = self.run_ranklet("convert", file, "--format", "pjdump")
        self.assertEqual(result.out, pj_dump("-z", file))
        self.assertIn("1 problem", result.err)

    def test_variables_keep_their_digits(self):
        self.assertIn(", 16777217.000000\n", self.dump("13 0 V a 16777217\n"))

    def test_selection_keeps_whole_rows(self):
        rows = self.dump(
            BODY, "--rank", "1", "--time", "1.5s..2s", "--type", "Activity", "--decimals", "2"
        )
        expected = [
            "Container, 0, 0, 0, 6, 6, 0",
            "Container, 0, Node, 0, 6, 6, node",
            "Container, node, Process, 0, 6, 6, rank-1",
            "State, rank-1, Activity, 0.00, 6.00, 6.00, 0.00, Hard work",
            "State, rank-1, Activity, 1.25, 3.00, 1.75, 1.00, MPI_Recv",
        ]
        self.assertEqual(rows.splitlines(), expected)

    def test_control_characters_are_replaced(self):
        self.assertIn("a\ufffd[2Jb\n", self.dump('10 0 S a "a\x1b[2Jb"\n'))

    def test_paraver_in_seconds(self):
        file = self.write("a.prv", "#Paraver (x):9:0:1:1(1:1)\n1:0:1:1:1:2:5:1\n")
        row = "State, THREAD 1.1.1, State, 0.000002, 0.000005, 0.000003, 0.000000, Running"
        self.assertIn(row, self.text("convert", file, "--format", "pjdump").splitlines())
