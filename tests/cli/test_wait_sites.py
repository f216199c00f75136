"""`waits` says where in the program the call is."""

from collections import Counter

from support import DATA, Case
from terminal import ScreenCase
from traces import lines, paje_header, paraver

COLLECTIVE, CALLER, CALLER_LINE, FUNCTION = 50000002, 70000001, 80000001, 60000019
PCF = f"""EVENT_TYPE
9 {COLLECTIVE} MPI Collective Comm
VALUES
8 MPI_Barrier

EVENT_TYPE
0 {CALLER} Caller at level 1
0 {FUNCTION} User function
VALUES
1 __grid_MOD_halo
2 output

EVENT_TYPE
0 {CALLER_LINE} Caller line at level 1
VALUES
1 10 (grid.f90)
2 20 (grid.f90)
3 30 (io.f90)
"""
HALO = "__grid_MOD_halo"
# When rank 0 enters each barrier and when rank 1 does, then the caller and its line.
BARRIERS = [(10, 15, 1, 1), (30, 37, 1, 2), (50, 59, 2, 3), (70, 73, 1, 1)]


def barriers(callers=True, functions=False):
    records = []
    for *entries, caller, line in BARRIERS:
        for task, entry in enumerate(entries, 1):
            at, end = f"2:0:1:{task}:1", entries[1] + 1
            site = f":{CALLER}:{caller}:{CALLER_LINE}:{line}" if callers else ""
            records += [(entry, f"{at}:{entry}:{COLLECTIVE}:8{site}"), (end, f"{at}:{end}:{COLLECTIVE}:0")]
            if functions:
                records += [(entry - 1, f"{at}:{entry - 1}:{FUNCTION}:{caller}"), (end + 1, f"{at}:{end + 1}:{FUNCTION}:0")]
    return paraver("|".join(record for _, record in sorted(records)))


class WaitSites(Case):
    def waits(self, columns, *arguments, **recorded):
        self.write("t.pcf", PCF)
        return self.rows(columns, "waits", self.write("t.prv", barriers(**recorded)), *arguments)

    def test_a_row_has_the_site_of_its_longest_wait(self):
        for functions in False, True:
            with self.subTest(functions=functions):
                columns = "count wait_ns function file line"
                self.assertEqual(self.waits(columns, functions=functions), [(4, 24, "output", "io.f90", 30)])
                clipped = self.waits(columns, "--time", "31ns..52ns", functions=functions)
                self.assertEqual(clipped, [(2, 8, HALO, "grid.f90", 20)])
        self.assertEqual(list(self.csv("waits", "t.prv")[0])[-3:], ["function", "file", "line"])
        self.assertIn("that of a row's longest wait", self.text("waits", "t.prv"))

    def test_groups_and_filters_take_each_wait_at_its_own_site(self):
        for functions in False, True:
            with self.subTest(functions=functions):
                grouped = self.waits("function count wait_ns", "--by", "function", functions=functions)
                self.assertEqual(grouped, [(HALO, 3, 15), ("output", 1, 9)])
                by_line = self.waits("line wait_ns", "--by", "line", functions=functions)
                self.assertEqual(by_line, [(10, 8), (20, 7), (30, 9)])
                filtered = self.waits("wait_ns", "--where", "function == halo", "--by", "rank", functions=functions)
                self.assertEqual(filtered, [(15,)])

    def test_columns_and_checks_get_them_too(self):
        self.assertEqual(self.waits("line", "--columns", "line"), [(30,)])
        self.run_ranklet("waits", "t.prv", "--columns", "rank", "--fail-if", "line == 30", status=1)

    def test_what_the_trace_lacks_is_empty(self):
        self.assertEqual(self.waits("function file line", callers=False, functions=True), [("output", None, None)])
        self.assertEqual(self.waits("function file line", callers=False), [(None, None, None)])
        self.assertNotIn("function", self.text("waits", "t.prv"))
        self.assertEqual(set(self.rows("function", "waits", DATA / "stencil.paje")), {(None,)})

    def test_a_caller_that_the_tracer_could_not_name_is_no_function(self):
        self.write("t.pcf", PCF.replace("2 output", "2 output\n4 Unresolved"))
        for functions, expected in (False, None), (True, "output"):
            trace = self.write("t.prv", barriers(functions=functions).replace(f"{CALLER}:2", f"{CALLER}:4"))
            self.assertEqual(self.rows("function", "waits", trace), [(expected,)])

    def test_functions_that_are_states_around_the_call(self):
        body = "ctype P 0 MPI | stype S P State"
        for rank, entry in enumerate((1, 4)):
            body += f"| create 0 r{rank} P 0 rank-{rank} | push 0 S r{rank} solve | push {entry} S r{rank} MPI_Barrier"
            body += f"| pop 5 S r{rank} | pop 6 S r{rank}"
        trace = self.write("t.paje", paje_header() + lines(body))
        self.assertEqual(self.rows("rank function", "waits", trace), [(0, "solve")])

    def test_the_demo_waits_where_its_source_says_and_nothing_is_lost(self):
        demo, source = DATA / "flame.prv", (DATA / "source/flame/flame.c").read_text().splitlines()
        by_name = Counter()
        for name, function, line, wait in self.rows("name function line wait_ns", "waits", demo, "--by", "name,function,line"):
            by_name[name] += wait
            if name.startswith("OpenMP"):
                self.assertIn("._omp_fn.", function)
            elif name not in ("MPI_Init", "MPI_Finalize"):
                self.assertIn(name, source[line - 1])
        self.assertEqual(by_name, dict(self.rows("name wait_ns", "waits", demo, "--by", "name")))


class WaitSitesOnScreen(ScreenCase):
    def test_enter_on_a_function_lists_its_waits(self):
        self.write("t.pcf", PCF)
        self.browse("waits", "-i", self.write("t.prv", barriers()), "--by", "function")
        self.match(r"halo +3 +15 ns")
        self.press("Enter")
        self.match(r"MPI_Barrier +1 +2 +8 ns.*halo +grid.f90 +10")
