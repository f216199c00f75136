"""A computing state has its counters and formulas as columns on request."""

from support import DATA, Case
from terminal import ScreenCase
from traces import paraver

INS, CYC, MISSES = 42000050, 42000059, 42000000
PCF = f"EVENT_TYPE\n7 {MISSES} PAPI_L1_DCM [misses]\n"


def state(task, start, end, number=1):
    return f"1:0:1:{task}:1:{start}:{end}:{number}"


def reading(task, time, instructions, cycles, more=""):
    return f"2:0:1:{task}:1:{time}:{INS}:{instructions}:{CYC}:{cycles}{more}"


def run(*records):
    return paraver("|".join(sorted(records, key=lambda line: int(line.split(":")[5]))))


# Each rank computes, waits in a collective, and computes again. Rank 1's last burst has two readings.
RUN = run(
    *(state(task, *span) for task in (1, 2) for span in [(0, 40), (40, 50, 13), (50, 100)]),
    reading(1, 40, 800, 400, f":{MISSES}:8"),
    reading(1, 50, 5, 100),
    reading(1, 100, 100, 100),
    reading(2, 40, 200, 400),
    reading(2, 50, 5, 100),
    reading(2, 70, 300, 100),
    reading(2, 100, 600, 500),
)


class StateCounters(Case):
    def states(self, columns, *arguments, trace=RUN):
        self.write("t.pcf", PCF)
        path = self.write("t.prv", trace)
        return self.rows(columns, "states", path, "--columns", columns.replace(" ", ","), *arguments)

    def test_each_burst_has_its_own_and_a_wait_has_none(self):
        self.assertEqual(
            self.states("rank ipc PAPI_TOT_INS PAPI_L1_DCM"),
            [(0, 2, 800, 8), (1, 0.5, 200, None), (0, None, None, None), (1, None, None, None),
             (0, 1, 100, None), (1, 1.5, 900, None)],
        )

    def test_a_phase_has_them_too(self):
        trace, columns = DATA / "hybrid.prv", ("--type", "Phase", "--by", "rank", "--columns", "rank,ipc")
        self.assertEqual(self.rows("rank", "states", trace, *columns, "--sort", "ipc", "--limit", 1), [(3,)])
        self.assertTrue(all(1 < ipc < 2.2 for (ipc,) in self.rows("ipc", "states", trace, *columns)))

    def test_filters_order_and_formulas(self):
        self.assertEqual(self.states("rank start_ns", "--where", "ipc < 1.2"), [(1, 0), (0, 50)])
        self.assertEqual(self.states("rank start_ns", "--sort", "-ipc", "--limit", 2), [(0, 0), (1, 50)])
        derived = self.states("ghz", "--derive", "ghz = PAPI_TOT_CYC / duration", "--rank", 1)
        self.assertEqual(derived, [(10,), (None,), (12,)])
        self.run_ranklet("states", "t.prv", "--fail-if", "ipc < 0.6", status=1)
        self.run_ranklet("states", "t.prv", "--fail-if", "ipc < 0.4")

    def test_a_group_has_all_its_instructions_over_all_its_cycles(self):
        self.assertEqual(self.states("rank ipc PAPI_TOT_CYC", "--by", "rank"), [(0, 1.8, 500), (1, 1.1, 1000)])
        self.assertEqual(self.states("rank", "--by", "rank", "--sort", "ipc"), [(1,), (0,)])
        self.assertEqual(self.states("ipc count", "--by", "ipc")[:2], [(None, 2), (0.5, 1)])
        half = self.states("ipc PAPI_TOT_INS", "--by", "rank", "--rank", 0, "--time", "20ns..100ns")
        self.assertEqual(half, [(500 / 300, 500)])

    def test_only_people_get_a_column_for_filtering_by_it(self):
        path = self.write("t.prv", RUN)
        for by in (), ("--by", "rank"):
            plain = list(self.csv("states", path, *by)[0])
            self.assertNotIn("ipc", plain + self.text("states", path, *by).split())
            for asked in ("--where", "ipc > 0"), ("--sort", "ipc"):
                self.assertEqual(list(self.csv("states", path, *by, *asked)[0]), plain)
                self.assertIn("ipc", self.text("states", path, *by, *asked).split())

    def test_what_the_readings_cannot_tell_is_empty(self):
        bursts = state(1, 0, 40), state(1, 40, 50, 13), state(1, 50, 100)
        for why, readings, expected in [
            ("one reading for all", [reading(1, 100, 10, 10)], [None, None]),
            ("nearly at the ends", [reading(1, 42, 84, 42), reading(1, 50, 1, 1), reading(1, 98, 9, 3)], [2, 3]),
            ("not read to the end", [reading(1, 40, 2, 1), reading(1, 50, 1, 1), reading(1, 70, 9, 3)], [2, None]),
            ("misread", [reading(1, 40, 2**62, 1), reading(1, 50, 1, 1), reading(1, 100, 9, 3)], [None, 3]),
            ("no cycles", [reading(1, 40, 2, 0), reading(1, 50, 1, 1), reading(1, 100, 9, 3)], [None, 3]),
        ]:
            with self.subTest(why):
                found = self.states("ipc", "--match", "Running", trace=run(*bursts, *readings))
                self.assertEqual([ipc for (ipc,) in found], expected)

    def test_they_add_up_to_the_totals_of_counters(self):
        trace = DATA / "hybrid.prv"
        summed = self.rows("rank PAPI_TOT_INS", "states", trace, "--match", "Running", "--by", "rank",
                           "--columns", "rank,PAPI_TOT_INS")
        totals = self.rows("rank value", "counters", trace, "--by", "rank,state", "--type", "PAPI_TOT_INS",
                           "--where", "state == Running")
        self.assertEqual(summed, totals)

    def test_a_trace_without_counters_has_no_such_column(self):
        self.refused(2, "'ipc' is not known", "states", DATA / "healthy.paje", "--columns", "ipc")


class StateCountersOnScreen(ScreenCase):
    def test_details(self):
        self.browse("states", "-i", self.write("t.prv", RUN))
        self.see("1 of 6")
        self.assertNotIn("ipc", self.screen())
        self.press("i")
        self.match(r"ipc +2\b")
        self.match(r"PAPI_TOT_INS +800\b")

    def test_search_and_filter(self):
        self.browse("states", "-i", self.write("t.prv", RUN))
        self.press("/", "ipc == 1.5", "Enter")
        self.see("6 of 6")
        self.press("f", "ipc < 0.6", "Enter")
        self.see("1 of 1")
        self.match(r"40 ns +0\.5")
