"""FRSS memory lines in a job's output."""

from xml.etree import ElementTree

from support import DATA, Case

JOB = DATA / "memory.txt"
K, M, G = 1 << 10, 1 << 20, 1 << 30
SAMPLE = "rank label dt_ns rss_bytes hwm_bytes"
USUAL = (3, "MPI_Pcontrol(1)", 500_000, 3100 * K, 3200 * K)


def line(rank=3, rss="3100K", hwm="3200K", dt="500us", label="MPI_Pcontrol(1)"):
    sizes = f"RSS: {rss} |  HWM: {hwm}" if rss else f"HWM: {hwm}"
    return f"[FRSS] 10:00:00 | {label} | node01 | Rank: {rank} |  {sizes} |  dt: {dt}\n"


def end(rank, hwm="3200K", dt="1ms"):
    return line(rank, None, hwm, dt, "End")


def ranks_with(*series):
    """One rank for each series of sizes in MiB."""
    return "".join(
        "".join(
            line(rank, f"{size}M", f"{max(sizes[: i + 1])}M", "1s") for i, size in enumerate(sizes)
        )
        + end(rank, f"{max(sizes)}M")
        for rank, sizes in enumerate(series)
    )


class Logs(Case):
    def log(self, *parts):
        return self.write("job.out", "".join(parts))

    def samples(self, text, *more, columns=SAMPLE):
        return self.rows(columns, "memory", self.log(text), "--by", "sample", *more)


class FaultsOfCheckTestOutput(Logs):
    """The right behaviour, for each thing that check_test_output.py gets wrong."""

    def test_a_launchers_label_in_front(self):
        self.assertEqual(self.samples("7: " + line() + "[7] " + line()), [USUAL] * 2)

    def test_blanks_and_extra_fields(self):
        text = (
            line().replace("  ", " ")
            + line().replace(" ", "   ")
            + line().replace("dt:", "OOM: 667 | dt:")
        )
        self.assertEqual(self.samples(text), [USUAL] * 3)
        self.assertEqual(self.samples(text, columns="OOM"), [(None,), (None,), (667,)])

    def test_decimals(self):
        self.assertEqual(
            self.samples(line(rss="1.5G", dt="1.2s"), columns="rss_bytes dt_ns"),
            [(3 * G // 2, 1_200_000_000)],
        )

    def test_a_short_line_is_kept_and_flagged(self):
        text = line() + line().split("3200K")[0] + "\n" + line().split("|  HWM")[0] + "\n"
        self.assertEqual(
            self.samples(text, columns="rss_bytes hwm_bytes")[1:], [(3100 * K, None)] * 2
        )
        self.assertEqual(self.problems("job.out"), {"short_line": (2, 2)})

    def test_any_label_is_a_sample(self):
        self.assertEqual(
            self.samples("[FRSS] started\n" + line(label="frss_print"), columns="label"),
            [("frss_print",)],
        )

    def test_any_number_of_records(self):
        log = self.log(line(0) * 7, end(0), line(1))
        self.assertEqual(
            self.rows("rank samples finished", "memory", log), [(1, 1, False), (0, 8, True)]
        )

    def test_units_are_checked_against_the_key(self):
        text = line(rss="5ms") + line(dt="5M") + line(rss="1,5G")
        expected = [(None, 500_000), (3100 * K, None), (None, 500_000)]
        self.assertEqual(self.samples(text, columns="rss_bytes dt_ns"), expected)
        self.assertEqual(self.problems("job.out"), {"malformed_line": (3, 1)})

    def test_a_stray_quote_joins_nothing(self):
        self.assertEqual(self.samples('reading "input\n' + line() * 2), [USUAL] * 2)


class AssertionsOfCheckTestOutput(Logs):
    """Each passes on the script's own scenario, and fails once that is spoiled."""

    RECORDS = [
        {"rss": "3100K", "hwm": "3100K"},
        {"rss": "103M", "hwm": "103M", "dt": "50ms"},
        {"rss": "3300K", "hwm": "103M", "dt": "1002ms"},
        {"rss": None, "hwm": "103M", "label": "End"},
    ]

    def job(self, record=None, **changes):
        """The changes go to one record of rank 1."""
        return self.log(
            *(
                line(rank, **{**fields, **(changes if (rank, index) == (1, record) else {})})
                for index, fields in enumerate(self.RECORDS)
                for rank in range(2)
            )
        )

    def check(self, condition, *spoilings, by="rank"):
        self.run_ranklet("memory", self.job(), "--by", by, "--fail-if", condition)
        for record, changes in spoilings:
            self.run_ranklet(
                "memory", self.job(record, **changes), "--by", by, "--fail-if", condition, status=1
            )

    def test_the_ranks(self):
        self.run_ranklet("memory", self.job(), "--expect-ranks", 2)
        self.run_ranklet("memory", self.job(), "--expect-ranks", 3, status=1)
        self.run_ranklet("memory", self.log(line(0), line(2)), "--expect-ranks", 2, status=1)

    def test_four_records_each(self):
        self.check("samples != 4", (2, {"rss": "?", "hwm": "?"}))

    def test_the_first_is_small(self):
        self.check(
            "not (at(0, rss) < 4096K and at(0, hwm) < 4096K)",
            (0, {"rss": "4096K"}),
            (0, {"hwm": "5M"}),
        )

    def test_the_second_hwm_is_its_rss(self):
        self.check("abs(at(1, hwm) - at(1, rss)) > 5% * at(1, rss)", (1, {"hwm": "110M"}))

    def test_the_second_is_100_mib_more(self):
        self.check("abs(at(0, rss) + 102400K - at(1, rss)) > 5% * at(1, rss)", (1, {"rss": "90M"}))

    def test_the_hwm_stays(self):
        self.check(
            "sample >= 2 and abs(at(1, hwm) - hwm) > 5% * hwm",
            (2, {"hwm": "120M"}),
            (3, {"hwm": "90M"}),
            by="sample",
        )

    def test_every_dt_is_positive(self):
        self.check("not dt > 0", (3, {"dt": "0us"}), by="sample")

    def test_the_third_dt_is_long(self):
        self.check("not at(2, dt) > 0.9s", (2, {"dt": "900ms"}))


class Lines(Logs):
    def test_where_the_rank_is_looked_for(self):
        text = (
            "1: [FRSS] 2 x rank=3 RSS: 1M HWM: 1M\n"
            "1: [FRSS] 2 x 4 RSS: 1M HWM: 1M\n"
            "1: [FRSS] x RSS: 1M HWM: 1M a b 5\n"
            "6: [FRSS] x RSS: 1M HWM: 1M\n"
            "[1,7]<stdout>:[FRSS] x RSS: 1M HWM: 1M\n"
            "[FRSS] x RSS: 1M HWM: 1M\n"
        )
        self.assertEqual(self.samples(text, columns="rank"), [(3,), (4,), (5,), (6,), (7,)])
        self.assertEqual(self.problems("job.out"), {"malformed_line": (1, 6)})

    def test_order_and_spelling_of_keys_and_units(self):
        text = "[FRSS] MPI_Pcontrol(1): rank 3, dt=500, hwm=3200 kB, VmRSS: 3100\r\n"
        self.assertEqual(self.samples(text), [USUAL])

    def test_spliced_lines_are_both_read(self):
        self.assertEqual(
            self.samples(line(0).strip() + line(1), columns="rank dt_ns"),
            [(0, 500_000), (1, 500_000)],
        )
        self.assertEqual(self.problems("job.out"), {"torn_line": (1, 1)})

    def test_a_cut_line_never_gives_a_wrong_size(self):
        whole = line(rss="12M", hwm="34M")
        for size in range(1, len(whole)):
            rows = self.samples(line() + whole[:size], columns="rss_bytes hwm_bytes")
            self.assertIn(rows[1:], ([], [(12 * M, None)], [(12 * M, 34 * M)]), size)

    def test_peaks_of_nodes_are_in_the_summary(self):
        log = self.log(line(), "[FRSS] node01 RAM: 3G GPU: 512M\n[FRSS] node02 RAM: 5G\n")
        self.assertRegex(self.text("summary", log), r"Node RAM peak +5.00 GiB")

    def test_the_users_own_pattern(self):
        text = "task 1 uses 2.5 GiB\nother text\ntask 1 uses 3 GiB, done\n"
        pattern = r"task (?<rank>\d+) uses (?<rss>\S+ \w+)(?<end>, done)?"
        rows = self.rows(
            "rank samples growth_bytes hwm_bytes finished",
            "memory",
            self.log(text),
            "--memory-pattern",
            pattern,
        )
        self.assertEqual(rows, [(1, 2, G // 2, None, True)])

    def test_a_pattern_for_the_rank_alone(self):
        self.assertEqual(
            self.samples(line(), "--memory-pattern", r"node(?<rank>\d+)"), [(1, *USUAL[1:])]
        )

    def test_a_useless_pattern(self):
        self.refused(2, "needs a group named rank", "memory", JOB, "--memory-pattern", "RSS")
        self.refused(2, "--memory-pattern, column", "memory", JOB, "--memory-pattern", "(?<rss>")
        self.assertIn(
            "No line has a rank", self.text("memory", JOB, "--memory-pattern", "(?<rss>never)")
        )

    def test_many_ranks_on_any_number_of_threads(self):
        log = self.log(
            *(line(rank, f"{rank + step}K") for step in range(3) for rank in range(5000))
        )
        for jobs in 1, 4:
            rows = self.rows("rank rss_bytes growth_bytes", "memory", log, "--jobs", jobs)
            self.assertEqual(rows, [(rank, (rank + 2) * K, 2 * K) for rank in range(5000)])


class Figures(Logs):
    def test_figures_of_a_rank_and_across_ranks(self):
        log = self.log(ranks_with([100, 300, 101], [104, 100, 103]))
        columns = "rank samples rss_bytes hwm_bytes growth_bytes finished trend"
        expected = [
            (0, 4, 101 * M, 300 * M, M, True, "▁█▁"),
            (1, 4, 103 * M, 104 * M, -M, True, "▁▁▁"),
        ]
        self.assertEqual(self.rows(columns, "memory", log), expected)
        spreads = self.rows(
            "figure min_bytes mean_bytes max_bytes max_rank", "memory", log, "--by", "figure"
        )
        self.assertEqual(
            spreads[:2],
            [("rss", 101 * M, 102 * M, 103 * M, 1), ("hwm", 104 * M, 202 * M, 300 * M, 0)],
        )
        self.assertNotIn("404", self.text("summary", log) + self.text("memory", log))

    def test_colour_codes_and_no_break_spaces_change_nothing(self):
        text = JOB.read_text()
        for changed in text.replace(" ", "\u00a0"), text.replace("RSS:", "\x1b[1mRSS:\x1b[0m"):
            job = self.write("changed.txt", changed)
            self.assertEqual(self.csv("memory", job), self.csv("memory", JOB))
            self.assertEqual(self.problems(job), self.problems(JOB))

    def test_a_final_line_has_no_rss(self):
        self.assertEqual(
            self.samples(line() + end(3), columns="sample rss_bytes"), [(0, 3100 * K), (1, None)]
        )

    def test_the_leaking_rank_comes_first_and_is_named(self):
        self.assertEqual(
            [rank for rank, in self.rows("rank", "memory", JOB)], [5, *range(5), *range(6, 16)]
        )
        findings = self.json("summary", JOB)["findings"]
        self.assertRegex(findings[0], "^Rank 5 grows unlike the others")
        self.assertRegex(findings[1], "^Rank 5 never finished")

    def test_ranks_that_all_grow_alike_are_not_odd(self):
        log = self.log(ranks_with(*([100, 900 + 7 * rank] for rank in range(6))))
        self.assertEqual(self.rows("rank odd", "memory", log), [(rank, False) for rank in range(6)])
        self.assertEqual(self.json("summary", log)["findings"], [])

    def test_ranks_and_window_select_samples(self):
        log = self.log(ranks_with([1, 2, 3, 4], [10, 20, 40, 80]))
        for more in [], ["--only"]:
            rows = self.rows(
                "rank samples growth_bytes",
                "memory",
                log,
                "--rank",
                1,
                "--time",
                "1.5s..3.5s",
                *more,
            )
            self.assertEqual(rows, [(1, 2, 20 * M)])

    def test_at_counts_from_either_end(self):
        log = self.log(ranks_with([1, 2], [1, 5]))
        self.assertEqual(self.rows("rank", "memory", log, "--where", "at(-2, rss) == 2M"), [(0,)])
        self.assertEqual(self.rows("rank", "memory", log, "--where", "at(9, rss) >= 0"), [])

    def test_samples_are_counters_too(self):
        rows = self.rows(
            "start_ns value", "counters", self.log(ranks_with([1, 2])), "--match", "RSS"
        )
        self.assertEqual(rows, [(10**9, M), (2 * 10**9, 2 * M)])

    def test_the_chart_singles_out_the_leak(self):
        words = "".join(
            ElementTree.fromstring(self.text("memory", JOB, "--format", "svg")).itertext()
        )
        self.assertIn("rank 5", words)
        self.assertIn("mean of the other 15 ranks", words)

    def test_without_intervals_the_chart_goes_by_sample(self):
        self.assertIn(
            ">Sample<",
            self.text("memory", self.log("[FRSS] rank 0 RSS: 1M\n" * 3), "--format", "svg"),
        )
