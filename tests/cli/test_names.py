"""Names and fields come out as the input has them."""

from support import Case
from terminal import ScreenCase
from traces import mpich, paje, paraver

LATIN_PCF = b"STATES\n1 Running\n20 d\xe9but\n21 d\xe8but\n"
LATIN_BODY = "1:1:1:1:1:0:10:20 | 1:1:1:1:1:10:40:21 | 1:1:1:1:1:40:100:1"
SPELLED = [r"d\xe9but", r"d\xe8but"]


def wide_trace(count):
    fields = " ".join(f"f{i}" for i in range(count))
    values = " ".join(f"v{i}" for i in range(count))
    body = f"wide 1 S a x {values} | pop 2 S a | wide 3 S a x {values}z | pop 4 S a"
    return paje(body, wide=f"PushState Time Type Container Value {fields}")


class Encoding(Case):
    def setUp(self):
        super().setUp()
        self.write("t.pcf", LATIN_PCF)
        self.trace = self.write("t.prv", paraver(LATIN_BODY, (1,)))

    def test_stray_bytes_are_spelled_in_every_format(self):
        self.assertEqual([row["name"] for row in self.json("states", self.trace)][:2], SPELLED)
        for form in "text", "csv", "tsv", "svg", "md", "paje", "pjdump", "chrome":
            output = self.run_ranklet("profile", self.trace, "--format", form).stdout.decode()
            for name in SPELLED:
                self.assertIn(name.replace("\\", "\\\\") if form in ("md", "chrome") else name, output)

    def test_a_name_is_asked_for_as_it_is_shown(self):
        for chosen in ["--where", r'name == "d\xe8but"'], ["--match", r"d\\xe8"]:
            self.assertEqual(self.rows("duration_ns", "states", self.trace, *chosen), [(30,)])

    def test_each_name_is_one_problem(self):
        self.assertEqual(self.problems(self.trace), {"bad_encoding": (2, 3)})
        text = paje("set 1 S a caf\xe9 | set 2 S b caf\xe9 | set 3 S a caf\xe9")
        found = self.problems(self.write("t.paje", text.encode("latin-1")))
        self.assertEqual(found, {"bad_encoding": (1, text.count("\n") - 2)})
        self.assertEqual(self.problems(self.write("t.paje", text)), {})
        log = self.write("t.log", mpich("1 >f | 2 <f", file="caf\xe9.c").encode("latin-1"))
        self.assertEqual(self.problems(log)["bad_encoding"][0], 1)

    def test_text_that_is_no_name_is_spelled_and_lines_up(self):
        text = paje("event 1 E a caf\xe9 | event 2 E a coffees").encode("latin-1")
        trace = self.write("t.paje", text)
        self.assertEqual(self.rows("name", "events", trace)[0], (r"caf\xe9",))
        self.assertEqual(self.csv("events", trace)[0]["name"], r"caf\xe9")
        table = self.text("events", trace, "--columns", "name,type").splitlines()
        self.assertEqual(table[1:], [r"caf\xe9  Mark", "coffees  Mark"])
        self.assertIn(r" caf\xe9", self.text("convert", trace, "--format", "paje"))


class NegativeNumbers(Case):
    def events(self, pcf, body):
        self.write("t.pcf", pcf)
        trace = self.write("t.prv", paraver(body, (1,)))
        self.assertEqual(self.problems(trace), {})
        return self.rows("type name", "events", trace)

    def test_a_value_is_labelled_in_either_width(self):
        body = "|".join(f"2:1:1:1:1:5:9:{value}" for value in (-3, 2**64 - 3, 2**32 - 3))
        rows = self.events("EVENT_TYPE\n0 9 step\nVALUES\n-3 back\n", body)
        self.assertEqual(rows, [("step", "back")] * 3)

    def test_a_label_of_its_own_wins(self):
        for labels in "-1 minus\n4294967295 large\n", "4294967295 large\n-1 minus\n":
            pcf, body = "EVENT_TYPE\n0 9 step\nVALUES\n" + labels, "2:1:1:1:1:5:9:-1:9:4294967295"
            self.assertEqual(self.events(pcf, body), [("step", "minus"), ("step", "large")])

    def test_a_type(self):
        body = f"2:1:1:1:1:5:{2**32 - 9}:1 | 2:1:1:1:1:6:-9:1"
        rows = self.events("EVENT_TYPE\n0 -9 step\nVALUES\n1 go\n", body)
        self.assertEqual(rows, [("step", "go")] * 2)

    def test_a_state(self):
        self.events("STATES\n-2 Odd\nSTATES_COLOR\n-2 {1,2,3}\n", f"1:1:1:1:1:0:100:{2**32 - 2}")
        self.assertEqual(self.rows("name", "states", "t.prv"), [("Odd",)])


class ExtraFields(Case):
    def test_all_are_columns(self):
        for count in 54, 55, 122, 123, 700:
            trace, last = self.write("t.paje", wide_trace(count)), f"f{count - 1}"
            expected = [(f"f{i}", f"v{i}") for i in range(count)]
            for rows in self.csv("states", trace), self.json("stack", trace):
                self.assertEqual(list(rows[0].items())[-count:], expected)
            self.assertEqual(self.text("states", trace).split("\n")[0].split()[-1], last)
            chosen = self.rows("depth", "states", trace, "--where", f"{last} ~ /z/")
            self.assertEqual(len(chosen), 1)
            ends = [(f"v{count - 1}z",), (f"v{count - 1}",)]
            self.assertEqual(self.rows(last, "states", trace, "--sort", f"-{last}"), ends)
            self.assertEqual(self.rows(last, "states", trace, "--by", last), ends[::-1])
            self.assertEqual(self.problems(trace), {})

    def test_all_survive_a_conversion(self):
        trace = self.write("t.paje", wide_trace(300))
        self.run_ranklet("convert", trace, "-o", "copy.paje")
        self.assertEqual(self.csv("states", "copy.paje"), self.csv("states", trace))


class OneName(Case):
    def test_an_alias_and_its_name_are_one_group(self):
        body = 'value t E tick "1 0 0" | event 1 E a t | event 2 E b tick | event 3 E a tock'
        trace = self.write("t.paje", paje(body))
        rows = self.rows("name count", "events", trace, "--by", "name")
        self.assertEqual(rows, [("tick", 2), ("tock", 1)])

    def test_a_long_name_matches_a_repeated_group(self):
        name = "f<" + "vector<int>," * 2000 + "int>"
        trace = self.write("t.paje", paje(f"set 1 S a {name} | set 2 S a {name}! | pop 3 S a"))
        rows = self.rows("name", "profile", trace, "--match", r"^(\w|[<>,])+$")
        self.assertEqual(rows, [(name,)])


class OnScreen(ScreenCase):
    def test_a_path_with_a_stray_byte(self):
        self.browse("states", "-i", self.write("caf\udce9.paje", paje("set 1 S a x | pop 2 S a")))
        self.see(r"caf\xe9.paje")

    def test_a_pane_scrolls_to_the_last_of_many_fields(self):
        self.browse("stack", "-i", self.write("t.paje", wide_trace(200)))
        self.press(*["Right"] * 210)
        self.see("v199z")
