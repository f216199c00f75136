"""Names with commas, pattern characters or a twin in another case stay whole in the browser."""

from terminal import ScreenCase
from traces import paje

FIND = "std::map<int, int>::find"


def calls(*names):
    steps = (f'push {i + 1} S a "{name}" | pop {i + 2} S a' for i, name in enumerate(names))
    return paje(f"push 0 S a main | {'|'.join(steps)} | pop 9 S a")


class Names(ScreenCase):
    def test_hiding(self):
        self.browse("stack", "-i", self.write("t.paje", calls(FIND, "a,b", "a", "b", "c\\", "d")))
        for left in range(6, 1, -1):
            self.expect("g j H", f" of {left} (of 7)")
        self.assertNotIn("std::map", self.screen())
        printed = self.printed(self.clipboard("Y")).decode()
        self.assertEqual(len(printed.splitlines()), 3, printed)

    def test_the_pane_below_shows_one_lane(self):
        lanes = "gpu", "GPU", "g.u", "g(p)u+"
        body = (f'create 0 c{i} P 0 "{name}" | push 0 S c{i} on_{i}_ | pop 3 S c{i}' for i, name in enumerate(lanes))
        self.browse("timeline", "-i", self.write("t.paje", paje("|".join(body))), "--lane", "^g")
        seen = set()
        for _ in lanes:
            lane = self.until(lambda: {self.match(r"Stack: (\S+)")[1]} - seen, "another lane").pop()
            seen.add(lane)
            self.see("? help")
            below = self.screen().partition("Stack: ")[2].rpartition(" at ")[0]
            self.assertEqual([name for i, name in enumerate(lanes) if f"on_{i}_" in below], [lane])
            self.press("j")

    def test_a_whole_name_filters_and_is_found(self):
        self.browse("states", "-i", self.write("t.paje", calls("f(int)", FIND, "fint")))
        self.press("/", FIND, "Enter")
        self.see("3 of 4")
        self.press("f", "std", "Tab", "Enter")
        self.see("1 of 1 (of 4)")
        self.see(f"match {FIND}")
        self.press("f", "!f(int)", "Enter")
        self.see("of 3 (of 4)")
        self.see("exclude f(int)")
        self.see("fint")

    def test_enter_on_a_row(self):
        self.browse("profile", "-i", self.write("t.paje", calls("a\\;[", "A\\;[")), "--sort", "name")
        self.expect("Enter", "1 of 1 (of 3)")
        self.match(r"■ A\\;\[")

    def test_enter_on_a_flame(self):
        self.browse("calls", "-i", "--picture", self.write("t.paje", calls("a:b", "a;b", "a;b")))
        self.expect("j", "a;b: 2")
        self.expect("Enter p", "1 of 1")
        self.see("a;b")

    def test_types_that_differ_by_case(self):
        body = "stype X P gpu | stype Y P GPU | push 0 X a lower | push 0 Y a upper | pop 1 X a | pop 1 Y a"
        self.browse("states", "-i", self.write("t.paje", paje(body)))
        self.expect("t GPU Enter", "1 of 1")
        self.see("upper")
