"""For each pane, the command that Y gives prints what x exported."""

from support import DATA
from terminal import ScreenCase


class Reproduce(ScreenCase):
    def check(self, pane, keys="", extensions="txt csv"):
        self.command(pane)
        self.press(*keys.split())
        for extension in extensions.split():
            with self.subTest(pane=pane, extension=extension):
                exported = self.export(f"{pane}.{extension}")
                command = self.clipboard("Y")
                self.assertGreater(len(exported), 20)
                self.assertEqual(self.printed(command), exported, command)

    def test_a_trace(self):
        self.browse(DATA / "hybrid.prv")
        self.press("r", "1-3", "Enter", "+")
        self.check("summary", "", "txt json md")
        self.check("timeline", "j P", "txt svg json paje")
        self.check("states", "< f Run|Wait Enter", "txt csv tsv json md")
        self.check("events", "f value>9 Enter b")
        self.check("stack", "f Enter j Space C")
        self.check("profile", "t MPI Enter b", "txt csv svg")
        self.check("calls", "t Enter B", "txt folded svg")
        self.check("counters", "b b")
        self.check("histogram", "b L", "txt csv svg")
        self.check("matrix", "", "txt csv svg")
        for pane in "messages waits where efficiency path problems lanes types communicators".split():
            self.check(pane)

    def test_what_was_kept_is_all_there_is(self):
        kept = "--only", "--rank", "1-2", "--time", "20ms..60ms"
        self.browse("profile", "-i", *kept, DATA / "hybrid.prv")
        before = self.export("before.csv")
        self.press("]", "+", "R", "0", "F")
        self.assertEqual(self.export("after.csv"), before)
        self.match(r"2 of 4 ranks +40(\.0+)? ms of 140 ms +Phases and MPI calls +ranks 1-2 +20 ?ms\.\.60 ?ms")
        self.assertIn("--rank 1-2 --time 20ms..60ms --type 'Phases and MPI calls' --only", self.clipboard("Y"))
        self.check("timeline", "", "txt paje")
        self.check("summary", "", "txt")

    def test_narrower_than_what_was_kept(self):
        self.browse("--only", "--rank", "1-2", "--time", "10%..60%", DATA / "hybrid.prv")
        self.check("profile", "R")
        self.check("stack", "r 2 Enter T 30%..31% Enter")
        self.assertIn("--keep-rank 1-2 --keep-time 10%..60%", self.clipboard("Y"))
        self.check("messages", "T 0%..90% Enter")
        self.check("states", "0 r THREAD Enter")
        self.command("timeline")
        self.press("Tab")
        self.assertEqual(self.export("below.csv"), self.printed(self.clipboard("Y")))

    def test_a_campaign(self):
        self.browse(DATA / "campaign.log")
        self.check("crashes", "f bit>8 Enter b", "txt csv svg")
        self.check("trials", "> > I")

    def test_memory(self):
        self.browse(DATA / "memory.txt")
        self.check("memory", "r 2-9 Enter", "txt csv svg")

    def test_a_comparison_of_awkward_paths(self):
        first = self.write("it's a $run.paje", (DATA / "stencil.paje").read_bytes())
        self.browse("diff", "-i", first.name, DATA / "healthy.paje")
        self.check("diff")
        self.check("profile")
