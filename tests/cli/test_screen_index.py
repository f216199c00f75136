"""The browser on a trace that has an index."""

import shutil

from support import DATA
from terminal import ScreenCase


class Indexed(ScreenCase):
    def setUp(self):
        super().setUp()
        for name in "stencil.paje", "healthy.paje":
            shutil.copy(DATA / name, self.dir)
            self.run_ranklet("index", name)

    def test_an_index_that_is_overwritten_under_it(self):
        self.browse("stencil.paje")
        self.see("was used")
        shutil.copyfile(self.dir / "healthy.paje.rki", self.dir / "stencil.paje.rki")
        self.press("j")
        self.see("was overwritten")
        self.see_no("was used")
        self.see("Rank 6 computes")

    def test_the_timeline_names_a_wait_that_the_index_holds(self):
        shutil.copy(DATA / "late-sender.paje", self.dir)
        self.run_ranklet("index", "late-sender.paje")
        self.browse("late-sender.paje", "--show", "no-messages")
        self.see("was used")
        self.expect("2", "◆")
        self.expect("0 Home . . .", "waited ")

    def test_a_stale_index_is_told_of(self):
        (self.dir / "stencil.paje").touch()
        self.browse("stencil.paje")
        self.see("stencil.paje has changed")
