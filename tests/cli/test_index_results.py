"""An index holds some results worked out in advance. They equal those from the trace's own rows."""

import random
from collections import Counter

from test_counters import CYC, INS, L3, MPKI, NAMES, PCF, SET, Counters

CALL, CALLER = 50000001, 70000001
END = 100_000


def rank_records(chance, task, totals):
    """Thousands of readings, with sets that take turns, lines that are split and instants that repeat."""
    records, time = [], 0
    while time < END:
        end = min(time + chance.choice((3, 20, 200)), END)
        records.append((time, f"1:1:1:{task}:1:{time}:{end}:{chance.choice((1, 3, 5))}"))
        time = end
    on = ()
    for time in sorted(chance.choices(range(1, END), k=5000)):
        pairs = []
        for counter in on:
            # The last rank misreads this counter now and then.
            value = 10**15 if (task, counter) == (3, CYC) and chance.random() < 0.001 else chance.randrange(999)
            totals[NAMES[counter]] += value
            pairs.append(f"{counter}:{value}")
        if not on or chance.random() < 0.003 * (task - 1):
            old, on = on, chance.sample(list(NAMES), 3 if task == 1 else chance.randint(1, 3))
            pairs += [f"{SET}:1", *(f"{counter}:0" for counter in on if counter not in old)]
        pairs += chance.choice(([], [f"{CALL}:{chance.randrange(3)}"], [f"{CALL}:0", f"{CALLER}:7"]))
        split = chance.randint(0, len(pairs))
        records += [(time, f"2:1:1:{task}:1:{time}:" + ":".join(part))
                    for part in (pairs[:split], pairs[split:]) if part]
    return records


class LongLanes(Counters):
    def setUp(self):
        super().setUp()
        self.chance, self.true_totals = random.Random(3), Counter()
        records = [each for task in (1, 2, 3) for each in rank_records(self.chance, task, self.true_totals)]
        records.sort(key=lambda each: each[0])
        pcf = f"{PCF} | EVENT_TYPE | 9 {CALL} MPI Point-to-point | EVENT_TYPE | 0 {CALLER} Caller at level 1"
        self.trace("|".join(text for _, text in records), pcf, threads=(1, 1, 1), end=END)
        self.run_ranklet("index", "run.prv")
        self.assertIn("was used", self.text("summary", "run.prv"))

    def windows(self):
        edges = [sorted(self.chance.sample(range(END), 2)) for _ in range(4)]
        return [[], ["--rank", "0-1"], *(["--time", f"{low}..{high}"] for low, high in edges)]

    def assert_same(self, *arguments):
        with self.subTest(arguments):
            expected = self.text(*arguments, "run.prv", "--no-index")
            self.assertGreater(expected.count("\n"), 1)
            self.assertTrue(self.text(*arguments, "run.prv") == expected)

    def test_totals_are_those_that_were_written(self):
        totals = self.totals()
        self.true_totals[NAMES[CYC]] = None  # it was misread
        self.assertEqual({name: totals[name] for name in NAMES.values()}, self.true_totals)

    def test_totals_and_curves_of_counters(self):
        for window in self.windows():
            for question in (["--by", "name"], ["--by", "rank", *MPKI], ["--by", "name", "--type", NAMES[L3]],
                             ["--picture", "--width", "20"], ["--picture", "--width", "20", *MPKI]):
                self.assert_same("counters", *question, *window)

    def test_each_reading_and_a_formula_of_it(self):
        for options in [], ["--no-index"]:
            steps = {name: self.steps(name, "--rank", 0, *MPKI, *options) for name in (*NAMES.values(), "mpki")}
            expected = [(start, end, round(1000 * misses / count, 6)) for (start, end, count), (_, _, misses)
                        in zip(steps[NAMES[INS]], steps[NAMES[L3]], strict=True) if count]
            self.assertGreater(len(expected), 4000)
            self.assertEqual([(start, end, round(value, 6)) for start, end, value in steps["mpki"]], expected)
        self.assert_same("counters", "--format", "csv", *MPKI)

    def test_what_a_key_in_a_pane_asks_for(self):
        for window in self.windows()[:3]:
            for question in ["counters", "--type", "ipc"], ["counters"], ["sites"], ["phases", "--by", "rank"]:
                self.assert_same(*question, "--format", "csv", *window)

    def test_folded_events_stay_whole_under_a_filter(self):
        for window in self.windows()[:3]:
            for question in [], ["--where", "value == 1"], ["--sort", "-value"], ["--by", "type"]:
                self.assert_same("events", "--brief", *question, *window)

    def test_the_colours_of_a_histogram_are_the_same_for_any_number_of_jobs(self):
        arguments = "histogram", "run.prv", *MPKI, "--color-by", "mpki", "--format", "csv"
        self.assertEqual(len({self.text(*arguments, "--jobs", jobs) for jobs in (1, 2, 3, 3, 3, 3)}), 1)

    def test_histograms(self):
        for window in self.windows()[:3]:
            for question in [], ["--picture"], ["--by", "rank"], ["--linear"], ["--bins", "3"], ["--match", "Run"]:
                self.assert_same("histogram", *question, *window)
