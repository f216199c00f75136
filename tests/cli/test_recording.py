"""Runs the recipes of docs/recording.md as the page gives them."""

import os
import re
import subprocess
from pathlib import Path
from xml.etree import ElementTree

from support import DATA, RANKLET, ROOT, Case

PAGE = (ROOT / "docs" / "recording.md").read_text()

# SimGrid takes the processor time of its own thread, so other load does not change who is slow.
APP = """
#include <mpi.h>

int main(int argc, char **argv)
{
    int rank;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    for (int step = 0; step < 8; step++) {
        volatile double sum = 0;
        for (int i = 0; i < (rank == 5 ? 8000000 : 500000); i++)
            sum += i;
        double mine = sum, all;
        MPI_Allreduce(&mine, &all, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
    }
    return MPI_Finalize();
}
"""


def recipe(heading):
    return re.search(rf"^## {heading}\n.*?^```sh\n(.*?)^```", PAGE, re.DOTALL | re.MULTILINE)[1]


class Recording(Case):
    def shell(self, script, **variables):
        (self.dir / "bin").mkdir()
        (self.dir / "bin" / "ranklet").symlink_to(Path(RANKLET))
        env = {**os.environ, "PATH": f"{self.dir / 'bin'}:{os.environ['PATH']}", **variables}
        # The recipe's compiler is the user's, and not the one that make was given.
        for name in "CC", "CFLAGS", "LDFLAGS":
            env.pop(name, None)
        result = subprocess.run(["sh", "-euc", script], cwd=self.dir, env=env, stdin=subprocess.DEVNULL,
                                capture_output=True, text=True, timeout=120)
        self.assertEqual(result.returncode, 0, result.stderr)
        return result.stdout

    def test_simgrid_finds_the_slow_rank(self):
        self.write("app.c", APP)
        self.assertRegex(self.shell(recipe("SimGrid")).split("\n\n")[0], r"[Rr]ank 5\b")
        figures = dict(self.rows("metric value", "efficiency", "app.paje"))
        self.assertLess(figures["load_balance"], 0.5)
        self.assertGreater(figures["communication_efficiency"], 0.5)
        self.run_ranklet("check", "app.paje")

    def test_the_settings_for_extrae_are_well_formed(self):
        self.shell(recipe("Extrae").partition("mpicc")[0], EXTRAE_HOME="/opt/extrae")
        settings = ElementTree.parse(self.dir / "extrae.xml").getroot()
        self.assertEqual(settings.get("home"), "/opt/extrae")
        settings.append(ElementTree.fromstring(re.search(r"```xml\n(.*?)```", PAGE, re.DOTALL)[1]))
        recorded = ElementTree.parse(DATA / "source" / "flame" / "extrae.xml").getroot()
        self.assertLessEqual({part.tag for part in recorded}, {part.tag for part in settings})

    def test_the_demo_is_sound_and_has_its_slow_rank(self):
        demo = DATA / "flame.prv"
        self.run_ranklet("check", demo)
        slowest = self.rows("rank", "profile", demo, "--type", "Function stack", "--match", "^react$",
                            "--by", "rank", "--sort", "-total", "--limit", 1)
        self.assertEqual(slowest, [(2,)])
