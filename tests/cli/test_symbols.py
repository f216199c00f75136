"""People see symbols demangled, programs get the file's spelling, and filters take both."""

from support import Case
from terminal import ScreenCase
from traces import paje

PUSH, ADVECT, BUILD = "__particles_MOD_push", "ocean_mp_advect_", "_ZN6Domain5buildEid"
SHOWN = {PUSH: "push", ADVECT: "advect", BUILD: "Domain::build(int, double)"}


def calls(*names):
    """Each calls `leaf`, and lane b is still in the first at the end."""
    steps = (
        f'push {4 * i} S a "{name}" | push {4 * i + 2} S a leaf | pop {4 * i + 3} S a | pop {4 * i + 4} S a'
        for i, name in enumerate(names)
    )
    return paje(f"push 0 S b {names[0]} | push 0 S a main | {'|'.join(steps)} | pop {4 * len(names)} S a")


class Symbols(Case):
    def setUp(self):
        super().setUp()
        self.trace = self.write("t.paje", calls(*SHOWN))

    def names(self, view, *arguments):
        return {row["name"] for row in self.csv(view, self.trace, *arguments)}

    def test_people_see_them_demangled(self):
        tables = [(view, "--format", form) for view in ("profile", "states", "stack", "calls") for form in ("text", "md")]
        pictures = [(view, "--format", "svg") for view in ("timeline", "calls", "profile")]
        for view, *form in [*tables, *pictures, ("timeline",), ("summary",)]:
            with self.subTest(view=view, form=form):
                text = self.text(view, self.trace, *form).replace("\\", "")
                self.assertNotRegex(text, "_MOD_|_mp_|_ZN")
                for word in "push", "advect", "Domain::build":
                    self.assertIn(word, text)
        self.assertRegex(self.text("where", self.trace, "--time", "..2.5s"), "main > push > leaf")

    def test_programs_get_the_spelling_of_the_file(self):
        for form in "csv", "tsv", "json", "folded":
            text = self.text("calls", self.trace, "--format", form)
            self.assertTrue(all(symbol in text for symbol in SHOWN), form)

    def test_every_filter_takes_each_spelling(self):
        spellings = [*SHOWN.items(), *zip(SHOWN, SHOWN), (PUSH, "particles::push"), (BUILD, "Domain::build")]
        everything = {*SHOWN, "main", "leaf"}
        for symbol, typed in spellings:
            pattern, others = f"^\\Q{typed}\\E$", everything - {symbol}
            for view in "profile", "states":
                with self.subTest(view=view, typed=typed):
                    self.assertEqual(self.names(view, "--match", pattern), {symbol})
                    self.assertEqual(self.names(view, "--exclude", pattern) & everything, others)
                    self.assertEqual(self.names(view, "--where", f'name == "{typed}"'), {symbol})
                    self.assertEqual(self.names(view, "--where", f'"{typed}" != name') & everything, others)
            with self.subTest(typed=typed):
                self.assertEqual(self.names("calls", "--root", f"main;{typed}"), {symbol, "leaf"})
                self.assertEqual(self.names("stack", "--elide", f"{typed},leaf"), others - {"leaf"})
                legend = self.text("timeline", self.trace, "--match", pattern)
                self.assertEqual([name for name in SHOWN if SHOWN[name][:6] in legend], [symbol])

    def test_a_shared_name_has_its_module(self):
        self.trace = self.write("t.paje", calls("__sea_MOD_init", "air_mp_init_", "__sea_MOD_step"))
        shown = self.text("profile", self.trace, "--columns", "name").split()
        self.assertLessEqual({"sea::init", "air::init", "step"}, set(shown))
        self.assertEqual(self.names("profile", "--where", "name == init"), {"__sea_MOD_init", "air_mp_init_"})


class SymbolsOnScreen(ScreenCase):
    def test_search_filter_and_details(self):
        self.browse("states", "-i", self.write("t.paje", calls(*SHOWN)), "--lane", "rank-0")
        self.see("advect")
        self.assertNotIn("_mp_", self.screen())
        self.press("/", "^advect$", "Enter")
        self.see("4 of 7")
        self.press("/", SHOWN[BUILD], "Enter")
        self.see("6 of 7")
        self.press("f", "particles_MOD", "Enter")
        self.see("1 of 1")
        self.press("i")
        self.see("particles::push")
        self.see(PUSH)
