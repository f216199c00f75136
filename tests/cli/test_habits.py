"""What is the same in every pane: digits, prompts, marks and help."""

import csv
import io
import re
import shlex

from support import DATA, Case
from terminal import ScreenCase
from traces import mpi_run, paje

STENCIL, HYBRID, CAMPAIGN = DATA / "stencil.paje", DATA / "hybrid.prv", DATA / "campaign.log"


class Habits(ScreenCase):
    size = (80, 24)

    def test_a_digit_means_one_pane_and_an_empty_one_is_dimmed(self):
        self.browse(STENCIL)
        self.expect("6", "Profile:")
        self.expect("4", "nothing for the Events pane")
        tabs = self.screen("-e").splitlines()[1]
        self.assertRegex(tabs, r"\x1b\[(0;)?2m(\x1b\[\d+m)*4 ?Events")
        self.assertNotRegex(tabs, r"\x1b\[(0;)?2m(\x1b\[\d+m)*3 ?States")
        self.terminal = "second"
        self.browse(HYBRID)
        self.expect("6", "Profile:")
        self.expect("4", "Events:")

    def test_export_offers_only_the_formats_of_the_pane(self):
        self.browse("states", "-i", STENCIL)
        self.expect("x", ".csv")
        self.assertNotIn(".svg", self.screen())
        self.expect("Escape 6 x", ".svg")
        self.terminal = "second"
        self.browse("trials", "-i", CAMPAIGN)
        self.expect("x", ".csv")
        self.assertNotIn(".prv", self.screen())

    def test_a_key_that_makes_no_sense_says_why(self):
        self.browse(CAMPAIGN)
        self.assertNotIn("r ranks", self.screen())
        self.expect("r", "no ranks or lanes")
        self.expect("T", "no times")
        self.terminal = "second"
        self.browse(STENCIL)
        self.expect("f", "no rows to filter")

    def test_the_filter_suggests_a_column_of_the_pane(self):
        self.browse("profile", "-i", STENCIL)
        self.expect("f", "such as count > 100")

    def test_a_filter_that_does_not_apply_says_so(self):
        self.browse("messages", "-i", STENCIL)
        self.expect("f bytes>9 Enter 3", "The filter does not apply here")
        self.see("(not here)")

    def test_b_shows_its_choices(self):
        self.browse("profile", "-i", STENCIL)
        self.expect("b", "name  [rank]  lane")

    def test_r_takes_a_label(self):
        self.browse("states", "-i", HYBRID)
        self.press("r", "rank 2", "Enter")
        self.assertIn("--rank 2 ", self.clipboard("Y"))

    def test_the_timeline_exports_the_states_in_view(self):
        self.browse("timeline", "-i", "--rank", 3, "--time", "10ms..90ms", STENCIL)
        rows = list(csv.DictReader(io.StringIO(self.export("view.csv").decode())))
        self.assertGreater(len(rows), 9)
        self.assertEqual(rows, self.csv("states", "--rank", 3, "--time", "10ms..90ms", STENCIL))

    def test_the_timeline_takes_an_expression(self):
        self.browse("timeline", "-i", self.write("t.paje", mpi_run("work 10 Send 11 work 30 Recv 40")))
        self.see("Send 2.5%")
        self.expect("f duration>15ms Enter", "computing 47.5%")
        self.assertNotIn("Send 2.5%", self.screen())
        self.assertEqual(self.export("long.csv").count(b"\n"), 2)

    def test_an_expression_on_a_long_lane_does_not_take_the_index_of_all_its_states(self):
        script = " ".join(f"work {10 * i + 7} Send {10 * i + 8} Recv {10 * i + 10}" for i in range(4000))
        self.browse("timeline", "-i", "--where", "duration > 1.5ms", self.write("t.paje", mpi_run(script)))
        self.expect("0", "computing 70.0%")
        self.see("Recv 20.0%")
        self.assertNotIn("Send", self.screen().partition("Stack:")[0])

    def test_a_marked_range_holds_for_exports_and_for_the_command(self):
        self.browse("timeline", "-i", STENCIL)
        self.press("@", "100ms", "Enter", "m", "@", "150ms", "Enter")
        for name in "a.csv", "a.svg", "a.paje":
            exported, command = self.export(name), self.clipboard("Y")
            self.assertIn("--time 100ms..150ms", command)
            self.assertEqual(self.printed(command), exported)

    def test_help_opens_on_the_keys_of_the_pane_on_one_page(self):
        self.browse(HYBRID)
        for pane, own, foreign in ("timeline", "mark a range", "the caller"), ("stack", "the caller", "mark a range"):
            self.command(pane)
            self.expect("?", own)
            self.see("back, or quit")
            self.assertNotIn(foreign, self.screen())
            self.expect("Escape", "? help")


class TimelineWhere(Case):
    def test_a_state_that_passes_is_drawn_whole_around_those_inside_it_that_pass(self):
        body = "push 0 S a outer | push 1 S a short | pop 2 S a | push 4 S a long | pop 7 S a | pop 10 S a"
        text = self.text("timeline", self.write("t.paje", paje(body)), "--where", "duration > 2s")
        self.assertRegex(text, r"outer 70.0% .*long 30.0%")
        self.assertNotIn("short", text)

    def test_a_mistake_is_pointed_at(self):
        self.refused(2, "did you mean 'duration", "timeline", STENCIL, "--where", "duraton > 1ms")


class ViewHelp(Case):
    def views(self):
        return re.findall(r"\\&ranklet (\w+) .*\\fR", self.text("--generate", "man"))

    def test_each_view_has_its_columns_and_an_example_that_runs(self):
        files = {"run.prv": HYBRID, "before.prv": HYBRID, "after.prv": HYBRID}
        files |= {"campaign.log": CAMPAIGN, "memory.txt": DATA / "memory.txt"}
        self.assertGreater(len(self.views()), 25)
        for view in self.views():
            with self.subTest(view):
                text = self.text(view, "--help")
                example = shlex.split(re.search(r"Example:\n  ranklet (.*)", text)[1])
                self.assertEqual(example[0], view)
                self.run_ranklet(*(files.get(word, word) for word in example), status=int("--fail-if" in example))
                if view != "timeline":
                    listed = re.search(r"Columns:\n(.*?)\n\n", text, re.S)[1].split()
                    inputs = [files[word] for word in example if word in files]
                    header = self.text(view, *inputs, "--format", "csv").splitlines()[0]
                    self.assertEqual(header.split(",")[: len(listed)], listed)

    def test_each_command_has_its_options_and_an_example_that_runs(self):
        paje = self.write("paje.trace", (DATA / "stencil.paje").read_bytes())
        self.write("run.prv", HYBRID.read_bytes())
        self.write("logs/run.paje", paje.read_bytes())
        for command, option, status in (("check", "--expect-ranks", 1), ("sort", "--in-place", 0),
                                        ("index", "RANKLET_INDEX_DIR", 0), ("convert", "--time", 0)):
            with self.subTest(command):
                text = self.text(command, "--help")
                self.assertIn(option, text)
                self.assertNotIn("--bins", text)
                self.run_ranklet(*re.search(r"Example:\n  ranklet (.*)", text)[1].split(), status=status)
                self.refused(2, f"as in: ranklet {command} run.prv", command)

    def test_a_view_lists_only_its_own_options(self):
        self.assertIn("--bins", self.text("histogram", "--help"))
        self.assertNotIn("--bins", self.text("states", "--help"))
        self.assertNotIn("--type", self.text("lanes", "--help"))
