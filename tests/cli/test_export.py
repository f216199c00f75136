import json
import re
from xml.etree import ElementTree

from support import DATA, Case
from traces import mpi_run, paraver

HYBRID = DATA / "hybrid.prv"
PICTURES = "timeline profile calls histogram matrix efficiency counters waits".split()
HOSTILE = [
    'a,"b"',
    "=1+1",
    "@SUM(A1)",
    "-x",
    "<script>&amp;]]>",
    "a|b*c`d_",
    "back\\slash\ttab",
    "\x1b]0;title\x07\x1b[2J",
    "日本語",
    "semi;colon",
]


class Formats(Case):
    def setUp(self):
        super().setUp()
        self.view = (
            "states",
            self.write("run.paje", mpi_run("work 1.5")),
            "--columns",
            "name,end,cpu",
        )

    def test_each_table_format(self):
        for name, expected in {
            "csv": "name,end_ns,cpu\ncomputing,1500000,\n",
            "tsv": "name\tend_ns\tcpu\ncomputing\t1500000\t\n",
        }.items():
            self.assertEqual(self.text(*self.view, "--format", name), expected)
        self.assertEqual(
            self.json(*self.view), [{"name": "computing", "end_ns": 1500000, "cpu": None}]
        )
        self.assertRegex(self.text(*self.view), r"\Aname +end +cpu\ncomputing +1\.50* ms\n\Z")
        self.assertRegex(
            self.text(*self.view, "--format", "md"),
            r"\A\| name \| end \| cpu \|\n\|[-:| ]+\|\n\| computing \| 1\.50* ms \| +\|\n\Z",
        )

    def test_the_extension_chooses_the_format(self):
        for name in "csv", "tsv", "json", "md":
            self.assertEqual(self.text(*self.view, "-o", f"out.{name}"), "")
            written = (self.dir / f"out.{name}").read_text()
            self.assertEqual(written, self.text(*self.view, "--format", name))

    def test_a_failure_leaves_the_old_file(self):
        old = self.write("out.svg", "old")
        self.refused(2, "has no picture", *self.view, "-o", old)
        self.assertEqual(old.read_text(), "old")
        self.assertEqual(sorted(path.name for path in self.dir.iterdir()), ["out.svg", "run.paje"])

    def test_a_format_that_does_not_suit_the_view(self):
        self.refused(2, "is a picture", "timeline", HYBRID, "--format", "csv")
        self.refused(2, "only the calls view", "profile", HYBRID, "--format", "folded")

    def test_rounded_times_keep_three_digits(self):
        trace = self.write("run.paje", mpi_run("work 9.996", "work 999.96", "work 9.994"))
        rows = self.text("states", trace, "--columns", "duration").splitlines()[1:]
        self.assertEqual([row.strip() for row in rows], ["10.0 ms", "1.00 s", "9.99 ms"])

    def test_ascii_and_colour(self):
        for view in "summary", *PICTURES:
            self.assertTrue(self.text(view, HYBRID, "--ascii").isascii(), view)
        for view in PICTURES:
            self.assertTrue(self.text(view, HYBRID, "--ascii", "--picture").isascii(), view)
        self.assertNotIn("\x1b", self.text("timeline", HYBRID))
        self.assertIn("\x1b[", self.text("timeline", HYBRID, "--color", "always"))


class HostileNames(Case):
    def setUp(self):
        super().setUp()
        names = "".join(f"{number} {name}\n" for number, name in enumerate(HOSTILE, 20))
        self.write("run.pcf", b"STATES\n" + names.encode() + b"30 bad \xff byte\n")
        self.write("run.row", "LEVEL THREAD SIZE 1\n<lane \x1b[31m>\n")
        body = "|".join(f"1:0:1:1:1:{10 * i}:{10 * i + 10}:{20 + i}" for i in range(11))
        self.trace = self.write("run.prv", paraver(body, (1,), end=110))

    def test_json_keeps_every_character(self):
        output = self.run_ranklet("states", self.trace, "--format", "json").stdout
        names = [row["name"] for row in json.loads(output.decode())]
        self.assertEqual(names, [*HOSTILE, "bad \\xff byte"])

    def test_formulas_get_an_apostrophe_and_numbers_do_not(self):
        names = [row["name"] for row in self.csv("states", self.trace)]
        self.assertEqual(names[:5], ['a,"b"', "'=1+1", "'@SUM(A1)", "'-x", "<script>&amp;]]>"])
        trace = self.write("minus.prv", paraver("2:0:1:1:1:0:7:-3"))
        self.assertEqual(self.csv("events", trace)[0]["value"], "-3")

    def test_tsv_and_markdown_keep_their_columns(self):
        options = "states", self.trace, "--columns", "name,rank", "--format"
        rows = self.text(*options, "tsv").splitlines()
        self.assertEqual([row.count("\t") for row in rows], [1] * 12)
        self.assertEqual(rows[2], "'=1+1\t0")
        text = self.text(*options, "md")
        self.assertEqual({len(re.findall(r"(?<!\\)\|", row)) for row in text.splitlines()}, {3})
        self.assertNotRegex(text, r"(?<!\\)<script")

    def test_control_characters_never_reach_the_terminal(self):
        for view in (
            "summary",
            "timeline",
            "states",
            "stack",
            "calls",
            "where",
            "lanes",
            "histogram",
        ):
            for name in ["text"] if view == "timeline" else ["text", "csv", "tsv", "json", "md"]:
                self.assertNotRegex(
                    self.text(view, self.trace, "--format", name), "[\x1b\x07]", (view, name)
                )

    def test_folded_stacks_keep_their_separator(self):
        text = self.text("calls", self.trace, "--format", "folded")
        self.assertIn("semi:colon 10\n", text)
        self.assertNotRegex(text, "[;\x1b]")

    def test_svg_keeps_names_as_text(self):
        for view in "timeline", "profile", "calls", "histogram":
            root = ElementTree.fromstring(
                self.run_ranklet(view, self.trace, "--format", "svg").stdout
            )
            self.assertIn("<script>", "".join(root.itertext()), view)


class Svg(Case):
    def test_every_picture_is_well_formed(self):
        for view in PICTURES:
            root = ElementTree.fromstring(self.text(view, HYBRID, "--format", "svg"))
            self.assertEqual(root.tag, "{http://www.w3.org/2000/svg}svg")
            self.assertGreater(len(list(root.iter())), 10, view)

    def test_the_time_between_the_values_of_an_event_looks_idle(self):
        trace = self.write("t.prv", paraver("2:0:1:1:1:10:7:1|2:0:1:1:1:20:7:0"))
        self.assertIn(". Value 0", self.text("timeline", trace, "--type", 7))

    def test_a_timeline_has_its_axis_lanes_and_legend(self):
        text = " ".join(
            ElementTree.fromstring(self.text("timeline", HYBRID, "--format", "svg")).itertext()
        )
        for part in "100 ms", "rank 3.2", "Phases and MPI calls", "Allreduce":
            self.assertIn(part, text)

    def test_size_is_bound_by_the_picture(self):
        sizes = []
        for count in 4000, 40000:
            body = "|".join(f"1:0:1:1:1:{i}:{i + 1}:{1 + i * i % 7}" for i in range(count))
            trace = self.write("run.prv", paraver(body, (1,), end=count))
            sizes.append(len(self.text("timeline", trace, "--format", "svg")))
        self.assertLess(sizes[1], 1.5 * sizes[0])
        self.assertLess(sizes[1], 200_000)
