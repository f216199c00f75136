"""What Paraver's counter events mean, and how their totals and formulas come about."""

import random
import re
from collections import Counter

from support import Case
from traces import lines, paje, paraver

INS, CYC, L3, SET = 42000050, 42000059, 42000008, 41999999
NAMES = {INS: "PAPI_TOT_INS", CYC: "PAPI_TOT_CYC", L3: "PAPI_L3_TCM"}
PCF = "EVENT_TYPE |" + "|".join(f"7 {number} {name} [it]" for number, name in NAMES.items())
MPKI = "--derive", "mpki = 1000 * PAPI_L3_TCM / PAPI_TOT_INS"


class Counters(Case):
    def trace(self, body, pcf=PCF, **options):
        self.write("run.pcf", lines(pcf))
        self.write("run.prv", paraver(body, **options))

    def totals(self, *arguments, by="name"):
        return dict(self.rows("name value", "counters", "run.prv", "--by", by, *arguments))

    def steps(self, name, *arguments):
        columns = "start_ns end_ns value"
        return self.rows(columns, "counters", "run.prv", "--type", name, *arguments)


class Sets(Counters):
    ROTATING = f"""1:1:1:1:1:0:100:1 | 2:1:1:1:1:0:{SET}:1:{INS}:0:{CYC}:0
        2:1:1:1:1:50:{INS}:3000:{CYC}:1000 | 2:1:1:1:1:50:{SET}:2:{L3}:0
        2:1:1:1:1:100:{INS}:1000:{L3}:4"""

    def test_a_formula_uses_only_the_time_that_has_all_its_counters(self):
        self.trace(self.ROTATING)
        for key in "name", "rank", "lane", "state", "function":
            with self.subTest(key):
                totals = self.totals(*MPKI, by=key)
                self.assertEqual((totals["PAPI_TOT_INS"], totals["mpki"], totals["ipc"]), (4000, 4, 3))
        self.assertEqual(self.totals(*MPKI, "--time", "25..75")["mpki"], 4)
        self.assertEqual(self.totals("--derive", "rate = PAPI_L3_TCM / duration")["rate"], 0.08)
        self.assertEqual(self.steps("mpki", *MPKI), [(50, 100, 4)])
        self.assertIn("PAPI_TOT_INS for 100 ns, but", self.text("counters", "run.prv", "--by", "name"))

    def test_a_counter_has_no_time_while_its_set_is_off(self):
        self.trace(self.ROTATING)
        self.assertEqual(self.steps("PAPI_L3_TCM"), [(50, 50, 0), (50, 100, 4)])
        self.assertEqual(self.steps("PAPI_TOT_CYC"), [(0, 0, 0), (0, 50, 1000)])

    def test_sets_that_differ_by_rank(self):
        self.trace(f"2:1:1:1:1:100:{INS}:1000:{CYC}:500 | 2:2:1:2:1:100:{INS}:3000:{L3}:6")
        totals = self.totals(*MPKI)
        self.assertEqual((totals["ipc"], totals["mpki"]), (2, 2))
        apart = "--by", "name", "--derive", "x = PAPI_L3_TCM / PAPI_TOT_CYC"
        self.assertIn("Unavailable: x, because no lane", self.text("counters", "run.prv", *apart))

    def test_a_counter_that_is_read_twice_begins_another_reading(self):
        self.trace(f"2:1:1:1:1:10:{INS}:0 | 2:1:1:1:1:10:{INS}:500:{L3}:1")
        self.assertEqual(self.steps("PAPI_L3_TCM"), [(10, 10, 1)])
        self.assertEqual(self.totals(*MPKI)["mpki"], 2)

    def test_a_misread_counter_gives_no_formula(self):
        self.trace(f"2:1:1:1:1:50:{INS}:100:{CYC}:50:{L3}:{10**14} | 2:1:1:1:1:100:{INS}:100:{L3}:1")
        self.assertEqual(
            self.totals(*MPKI),
            {"PAPI_TOT_INS": 200, "PAPI_TOT_CYC": 50, "PAPI_L3_TCM": None, "ipc": 2},
        )
        text = self.text("counters", "run.prv", "--by", "name", *MPKI)
        self.assertIn("Unavailable: mpki, because the tracer misread PAPI_L3_TCM", text)
        self.assertEqual(self.totals(*MPKI, "--time", "50..")["mpki"], 10)

    def test_a_misread_counter_has_readings_but_no_total(self):
        self.trace(f"2:1:1:1:1:50:{INS}:100:{L3}:{10**14} | 2:2:1:2:1:100:{INS}:100:{L3}:1")
        self.assertEqual(self.steps("PAPI_L3_TCM"), [(0, 50, 10**14), (0, 100, 1)])
        by_rank = "counters", "run.prv", "--by", "rank"
        self.assertEqual(self.rows("value", *by_rank, "--type", "PAPI_L3_TCM"), [(None,), (1,)])
        self.assertIn("misread", self.run_ranklet(*by_rank, "--format", "csv").err)
        self.refused(3, "misread", *by_rank, "--fail-if", "name == PAPI_L3_TCM and value > 5")
        self.run_ranklet(*by_rank, "--fail-if", "name == PAPI_TOT_INS and value > 500")

    def test_a_trace_without_counters_says_so(self):
        self.trace("1:1:1:1:1:0:100:1")
        for grouping in [], ["--by", "name"]:
            self.assertRegex(self.text("counters", "run.prv", *grouping), r"value\n\nThe trace has no counters.\n$")

    def test_curves_are_told_apart_by_the_ends_of_long_names(self):
        for start in "skx_unc_imc0::UNC_M_CAS_", "a_very_long_name_" * 20:
            pcf = f"EVENT_TYPE | 7 {INS} {start}COUNT:RD | 7 {L3} {start}COUNT:WR"
            self.trace(f"2:1:1:1:1:50:{INS}:100:{L3}:9", pcf)
            picture = self.text("counters", "run.prv", "--picture", "--width", 80)
            self.assertEqual(sorted(re.findall(r"COUNT:(\w+)", picture)), ["RD", "WR"])

    def test_more_counters_than_are_added_at_once(self):
        pairs = ":".join(f"{44000000 + number}:{number}" for number in range(1, 100))
        self.trace(f"2:1:1:1:1:50:{pairs} | 2:1:1:1:1:100:{pairs}", pcf="")
        self.assertEqual(self.totals(), {str(44000000 + n): 2 * n for n in range(1, 100)})

    def test_cycles_have_another_number_in_old_traces(self):
        pcf = "EVENT_TYPE | 0 42000060 Total cycles (Total cycles)"
        self.trace(f"2:1:1:1:1:50:{INS}:300:42000060:100", pcf=pcf)
        self.assertEqual(self.totals()["ipc"], 3)


class Kinds(Counters):
    def test_mallinfo_gives_levels_and_uncore_counters_increases(self):
        self.trace("2:1:1:1:1:20:46000004:100:46002188:7 | 2:1:1:1:1:80:46000004:500:46002188:8")
        self.assertEqual(self.totals(), {"46000004": 200, "46002188": 15})

    def test_getrusage_gives_increases_with_intervals_of_their_own(self):
        self.trace(f"""2:1:1:1:1:10:45000006:1000 | 2:1:1:1:1:50:{INS}:50
            2:1:1:1:1:90:45000006:80 | 2:1:1:1:1:100:{INS}:100""")
        self.assertEqual(self.steps("45000006"), [(0, 10, 1000), (10, 90, 80)])
        self.assertEqual(self.steps("PAPI_TOT_INS"), [(0, 50, 50), (50, 100, 100)])
        self.assertEqual(self.totals()["45000006"], 1080)

    def test_statistics_of_mpi_calls_are_summed_when_they_are_asked_for(self):
        self.trace("2:1:1:1:1:10:50000304:7:54000003:1 | 2:1:1:1:1:90:50000304:5:54000003:2")
        self.assertEqual(self.totals(), {})
        self.assertEqual(self.totals("--type", 50000304), {"50000304": 12})
        self.assertEqual(self.totals("--type", 54000003), {"54000003": 3})

    def test_a_formula_takes_its_share_of_a_longer_interval(self):
        pcf = PCF + "| 0 45000006 faults"
        self.trace(f"2:1:1:1:1:40:{INS}:400 | 2:1:1:1:1:100:45000006:1000", pcf=pcf)
        formula = "--derive", "x = faults / PAPI_TOT_INS"
        self.assertEqual(self.steps("x", *formula), [(0, 40, 1)])
        self.assertEqual(self.totals(*formula)["x"], 1)

    def test_absolute_counters_are_running_totals_that_start_again_with_their_set(self):
        self.trace(f"""2:1:1:1:1:0:{SET}:1 | 2:1:1:1:1:20:43000050:100 | 2:1:1:1:1:50:43000050:300
            2:1:1:1:1:50:{SET}:2 | 2:1:1:1:1:100:43000050:400""")
        self.assertEqual(self.steps("43000050"), [(0, 20, 100), (20, 50, 200), (50, 100, 400)])
        self.assertEqual(self.totals(), {"43000050": 700})

    def test_a_running_total_holds_nothing_from_before_a_cut(self):
        self.trace("2:1:1:1:1:20:43000050:9000 | 2:1:1:1:1:50:43000050:9300")
        self.assertEqual(self.totals(), {"43000050": 300})

    def test_the_label_tells_an_absolute_native_counter_from_getrusage(self):
        pcf = "EVENT_TYPE | 0 45000006 Absolute stalls"
        self.trace("2:1:1:1:1:0:45000006:0 | 2:1:1:1:1:5:45000006:3 | 2:1:1:1:1:9:45000006:7", pcf)
        self.assertEqual(self.totals(), {"Absolute stalls": 7})

    def test_a_cut_has_the_totals_of_its_window(self):
        body = f"1:1:1:1:1:0:100:1 | 2:1:1:1:1:0:{SET}:1:{INS}:0:43000050:0"
        for time in range(20, 101, 20):
            body += f"| 2:1:1:1:1:{time}:{INS}:200:43000050:{time * 10}"
            body += f"| 2:1:1:1:1:{time}:45000006:400" if time % 40 == 0 else ""
        self.trace(body)
        for window in "25..75", "45..55", "40..80", "..30", "70..":
            with self.subTest(window):
                self.text("convert", "run.prv", "--time", window, "-o", "cut.prv")
                cut = self.rows("name value", "counters", "cut.prv", "--by", "name")
                self.assertEqual(dict(cut), self.totals("--time", window))


class Levels(Counters):
    def test_means_are_the_same_for_any_number_of_jobs(self):
        chance = random.Random(1)
        body = "".join(f"create 0 c{lane} P 0 c{lane} |" for lane in range(200))
        for time in range(200):
            for lane in range(200):
                body += f"let {time} V c{lane} {chance.uniform(-1, 1) * 10 ** chance.randint(0, 9)!r} |"
        self.write("run.paje", paje(body))
        means = {
            self.text("counters", "run.paje", "--by", "name", "--format", "csv", "--jobs", jobs)
            for jobs in (1, 2, 3, 4, 7)
        }
        self.assertEqual(len(means), 1)

    def test_small_terms_outlast_large_ones_that_cancel(self):
        self.write("run.paje", paje("let 0 V a 1e16 | let 1 V a 3 | let 2 V a -1e16 | let 3 V a 0"))
        self.assertEqual(self.rows("value", "counters", "run.paje", "--by", "name"), [(1,)])

    def test_a_formula_of_levels_goes_by_the_time_that_has_both(self):
        body = "vtype W P Cap | let 0 V a 10 | let 2 V a 2 | let 2 W a 4 | let 0 V b 9 | let 4 V a 0"
        self.write("run.paje", paje(body))
        arguments = "--by", "name", "--derive", "use = Load / Cap", "--type", "use"
        self.assertEqual(self.rows("value", "counters", "run.paje", *arguments), [(0.5,)])


class AgainstAModel(Counters):
    """Random states, and sets that take turns, of which the test knows each reading's interval."""

    END = 2000

    def make_rank(self, chance, task):
        records, readings, states = [], [], []
        while len(states) < self.END:
            state, length = chance.choice((1, 3, 5)), chance.randint(1, 30)
            end = min(len(states) + length, self.END)
            records.append((len(states), f"1:1:1:{task}:1:{len(states)}:{end}:{state}"))
            states += [{1: "Running", 3: "Waiting a message", 5: "Synchronization"}[state]] * length
        since, on = 0, ()
        for time in sorted(chance.sample(range(1, self.END), 150)):
            values = {counter: chance.randint(1, 10**6) for counter in on}
            pairs = [f"{counter}:{value}" for counter, value in values.items()]
            readings.append((since, time, values))
            since = time
            if not on or chance.random() < 0.2:
                old, on = on, chance.sample(list(NAMES), chance.randint(1, 3))
                pairs += [f"{SET}:1", *(f"{counter}:0" for counter in on if counter not in old)]
            split = chance.randint(0, len(pairs))
            for part in filter(None, (pairs[:split], pairs[split:])):
                records.append((time, f"2:1:1:{task}:1:{time}:" + ":".join(part)))
        return records, readings, states

    def expected(self, ranks, low, high):
        sums = Counter()
        for _, readings, states in ranks:
            for since, time, values in readings:
                inside = Counter(states[max(since, low) : min(time, high)])
                for counter, value in values.items() if inside else ():
                    state = min(inside, key=lambda name: (-inside[name], name))
                    share = value * sum(inside.values()) // (time - since)
                    sums[state, NAMES[counter]] += share
                    sums[state, counter] += share if INS in values and L3 in values else 0
        totals = {key: value for key, value in sums.items() if key[1] in NAMES.values()}
        for state in {state for state, _ in sums if sums[state, INS]}:
            totals[state, "mpki"] = round(1000 * sums[state, L3] / sums[state, INS], 6)
        return {key: value for key, value in totals.items() if value}

    def test_totals_and_formulas_by_state_in_windows(self):
        chance = random.Random(7)
        for _ in range(5):
            ranks = [self.make_rank(chance, task) for task in (1, 2)]
            records = sorted((each for rank in ranks for each in rank[0]), key=lambda each: each[0])
            self.trace("|".join(text for _, text in records), end=self.END)
            for low, high in (0, self.END), *(sorted(chance.sample(range(self.END), 2)) for _ in "abc"):
                arguments = "--by", "state", "--time", f"{low}..{high}", *MPKI
                rows = self.rows("state name value", "counters", "run.prv", *arguments)
                found = {(s, name): round(value, 6) for s, name, value in rows if value and name != "ipc"}
                self.assertEqual(found, self.expected(ranks, low, high))
