"""For each pane, the command that Y gives prints what x exported."""

import os
import subprocess
from pathlib import Path

from support import DATA, RANKLET
from terminal import ScreenCase


class Reproduce(ScreenCase):
    def check(self, pane, keys="", extensions="txt csv"):
        self.command(pane)
        self.press(*keys.split())
        for extension in extensions.split():
            with self.subTest(pane=pane, extension=extension):
                exported = self.export(f"{pane}.{extension}")
                command = self.clipboard("Y")
                path = f"{Path(RANKLET).parent}:{os.environ['PATH']}"
                printed = subprocess.run(
                    ["bash", "-c", command], capture_output=True, cwd=self.dir, env={"PATH": path}
                )
                self.assertGreater(len(exported), 20)
                self.assertEqual(printed.stdout, exported, command)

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
