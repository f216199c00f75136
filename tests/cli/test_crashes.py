"""Fault-injection logs: GPU-Qin, NVBitFI and SASSIFI."""

import gzip
import re
import statistics
from collections import Counter
from xml.etree import ElementTree

from support import DATA, Case

CAMPAIGN = DATA / "campaign.log"
XID = "NVRM- Xid (PCI-0000-04-00)- "


def at(number, words, register="R4"):
    return f"INFO At trial {number} fault in register {register} {words}\n"


def reply(*lines):
    return "INFO  continue\r\n" + "".join(line + "\r\n" for line in lines) + "\n"


def trial(number, outcome, *before):
    return f"INFO Trial {number} starts!\n" + "".join(before) + at(number, outcome)


def signal(code, name="Some Exception", who="Program"):
    return f"{who} received signal CUDA_EXCEPTION_{code}, {name}."


def crash(number, latency, *lines):
    return trial(number, f"crashed latency is {latency}", reply(*lines), reply(*lines))


def sdc(number, *sites):
    hits = [f"Caught {detector} at line {line}" for detector, line in sites]
    marker = "INFO incorrect_and_asserted\n" if sites else ""
    return trial(number, "executed incorrectly", reply(*hits)) + marker


def masked(*numbers):
    return "".join(trial(number, "executed correctly") for number in numbers)


def nvbitfi(number, code, dmesg="", kernel="add(int)", mask="0x10"):
    return f"{number};{kernel};0;7;0.5;0.25:0x60:IADD3:33:{mask}:1.5:{code}:b'{dmesg}':\n"


def sassifi(code, dmesg="", forked=""):
    return f"_Z3addi-0-7-0.5-1e-05:00a8{forked}:FFMA:33:14:6.25:{code}:{dmesg}\n"


class Logs(Case):
    def log(self, *parts):
        return self.write("run.log", "".join(parts))

    def counts(self, path, key="outcome", *more):
        rows = self.rows(f"{key} count", "crashes", path, "--by", key, *more)
        return {name: count for name, count in rows if count}


class FaultsOfProcessCrash(Logs):
    """The right behaviour, for each thing that processCrash.py gets wrong."""

    def exceptions(self, *parts):
        return self.rows("code count", "crashes", self.log(*parts), "--by", "exception")

    def test_latency_keeps_its_seconds(self):
        log = self.log(crash(0, "2s 15micros", signal(5)))
        self.assertEqual(self.rows("latency_ns", "trials", log), [(2_000_015_000,)])

    def test_each_combination_of_detectors_has_its_own_count(self):
        log = self.log(
            sdc(0, (0, 1), (1, 2)),
            sdc(1, (0, 1), (2, 3)),
            sdc(2, (0, 1), (9, 3)),
            sdc(3, (0, 1), (1, 2), (5, 3)),
            sdc(4),
        )
        expected = {
            "loop": 4,
            "branch": 2,
            "assign": 3,
            "loop+branch": 2,
            "loop+assign": 3,
            "branch+assign": 1,
            "all": 1,
        }
        self.assertEqual(self.counts(log, "detector"), expected)
        self.assertIn("caught 4 of 5 SDC trials", self.text("crashes", log, "--by", "detector"))

    def test_old_and_new_wordings_of_an_exception(self):
        wordings = [
            signal(14),
            signal(14, who='Thread 1 "app"'),
            "Program terminated with signal CUDA_EXCEPTION_14, Some Exception.",
        ]
        crashes = [
            crash(i, "0s 9micros", "CUDA Exception: Some Exception", line)
            for i, line in enumerate(wordings)
        ]
        self.assertEqual(self.exceptions(*crashes), [(14, 3)])

    def test_every_code_counts_and_a_crash_without_one_is_unknown(self):
        crashes = [crash(code, "0s 9micros", signal(code)) for code in range(40)]
        log = self.log(*crashes, crash(40, "0"))
        rows = self.rows("code name count", "crashes", log, "--by", "exception")
        self.assertEqual(
            rows, [(code, "Some Exception", 1) for code in range(40)] + [(None, "unknown", 1)]
        )

    def test_code_23_is_not_code_2(self):
        self.assertEqual(
            self.exceptions(crash(0, "0", signal(23)), crash(1, "0", signal(2))), [(2, 1), (23, 1)]
        )

    def test_a_part_that_starts_at_trial_10(self):
        self.assertEqual(
            self.exceptions(*(crash(n, "0", signal(6)) for n in range(10, 33))), [(6, 23)]
        )

    def test_no_trial_is_lost_at_3000(self):
        numbers = self.rows("trial", "trials", self.log(masked(*range(3002))))
        self.assertEqual(numbers, [(number,) for number in range(3002)])

    def test_restarted_numbering_opens_a_new_run(self):
        log = self.log(masked(0, 1), sdc(0), masked(0))
        expected = [(1, 0, "masked"), (1, 1, "masked"), (2, 0, "sdc"), (3, 0, "masked")]
        self.assertEqual(self.rows("run trial outcome", "trials", log), expected)

    def test_odd_caught_lines_are_flagged(self):
        log = self.log(
            trial(0, "executed incorrectly", reply("(cuda-gdb) Caught 1 at line 57", "Caught 0"))
        )
        self.assertEqual(self.problems(log), {"malformed_line": (2, 3)})
        self.assertEqual(self.rows("outcome sites", "trials", log), [("sdc", "1@57")])

    def test_line_numbers_have_no_carriage_return(self):
        log = self.log(sdc(0, (2, 88), (2, 88), (0, 57)), sdc(1, (2, 88)).replace("\r", ""))
        rows = self.rows("detector line count trials", "crashes", log, "--by", "site")
        self.assertEqual(rows, [(0, 57, 1, 1), (2, 88, 3, 2)])

    def test_the_shl_exclusion_is_only_a_filter(self):
        shl = at(0, "is overwritten at instruction @!P0 SHL R4, R1, 0x2")
        log = self.log(
            trial(0, "crashed latency is 0", shl, reply(signal(5))), crash(1, "0", signal(5))
        )
        where = "not (fate == overwritten and instruction ~ /^@!P0 SHL/)"
        self.assertEqual(self.counts(log), {"crash": 2})
        self.assertEqual(self.counts(log, "outcome", "--where", where), {"crash": 1})

    def test_program_output_is_no_latency(self):
        log = self.log(crash(0, "0s 7micros", signal(5)), reply("mean latency is 3s 4micros"))
        self.assertEqual(self.rows("latency_ns", "trials", log), [(7000,)])

    def test_rates_have_a_denominator_and_wilson_intervals(self):
        log = self.log(masked(*range(8)), sdc(8), sdc(9), "INFO Trial 10 starts!\n")
        rows = {row["outcome"]: row for row in self.json("crashes", log)}
        self.assertEqual(rows["sdc"]["rate"], 0.2)
        self.assertAlmostEqual(rows["sdc"]["ci_low"], 0.05668, places=5)
        self.assertAlmostEqual(rows["sdc"]["ci_high"], 0.50984, places=5)
        self.assertEqual(rows["hang"]["ci_low"], 0)
        self.assertAlmostEqual(rows["hang"]["ci_high"], 0.27753, places=5)
        self.assertEqual((rows["none"]["count"], rows["none"]["rate"]), (1, None))
        self.assertIn("of the 10 trials with an outcome", self.text("crashes", log))


class GpuQin(Logs):
    def test_all_that_a_trial_says(self):
        log = self.log(
            "INFO Trial 7 starts!\nINFO Cannot hit pc!\nINFO Inject into R12\n",
            "INFO New value is -2147483643 Old value is 5\n",
            "INFO At trial 7 fault in register R12is activated at instruction @P1 LD.E R0, [R12]\n",
            at(7, "is hang ", "R12"),
            "INFO hang_and_asserted\nINFO This run takes 1:02:03.5\n",
        )
        columns = "trial outcome detail register bit fate opcode instruction asserted runtime_ns"
        expected = (
            7,
            "hang",
            None,
            "R12",
            31,
            "activated",
            "LD.E",
            "@P1 LD.E R0, [R12]",
            True,
            3723_500_000_000,
        )
        self.assertEqual(self.rows(columns, "trials", log), [expected])

    def test_the_old_value_may_come_from_the_debuggers_reply(self):
        values = "INFO [' info registers R4\\r\\nR4   0x10', '16']\nINFO New value is 20\n"
        self.assertEqual(self.rows("bit", "trials", self.log(trial(0, "trapped", values))), [(2,)])

    def test_a_reply_that_is_logged_twice_counts_once(self):
        hit = "Caught 1 at line 5"
        log = self.log(
            crash(0, "1s 0micros", hit, signal(6)),
            trial(1, "executed incorrectly", reply(hit), reply(hit)),
        )
        self.assertEqual(self.rows("code count", "crashes", log, "--by", "exception"), [(6, 1)])
        self.assertEqual(self.rows("outcome hits", "trials", log), [("crash", 1), ("sdc", 2)])

    def test_spellings_of_one_code_are_one_row_and_a_bare_code_gets_its_name(self):
        log = self.log(
            crash(0, "0", signal(5, "Warp Out-of-range Address")),
            crash(1, "0", signal(5, "Warp Out of range Address")),
            crash(2, "0", "Program received signal CUDA_EXCEPTION_30"),
        )
        rows = self.rows("name count", "crashes", log, "--by", "exception")
        self.assertEqual(rows, [("Warp Out-of-range Address", 2), ("Warp MMU Fault", 1)])

    def test_immediate_crashes_stay_out_of_the_percentiles(self):
        latencies = ["0", "0", "0", "0s 10micros", "0s 20micros", "0s 30micros", "1s 0micros"]
        log = self.log(*(crash(i, latency, signal(6)) for i, latency in enumerate(latencies)))
        columns = "count immediate latency_min_ns latency_median_ns latency_max_ns"
        self.assertEqual(
            self.rows(columns, "crashes", log, "--by", "exception"),
            [(7, 3, 10_000, 25_000, 10**9)],
        )
        bins = [
            row
            for row in self.rows("from_ns count cumulative", "crashes", log, "--by", "latency")
            if row[1]
        ]
        self.assertEqual(
            bins, [(10_000, 1, 0.25), (16_000, 1, 0.5), (25_000, 1, 0.75), (10**9, 1, 1)]
        )

    def test_a_campaign_without_outcomes_says_so(self):
        log = self.log("INFO Trial 0 starts!\nINFO Cannot hit the breakpoint!\n")
        self.assertEqual(
            self.rows("outcome detail", "trials", log), [("none", "Cannot hit the breakpoint")]
        )
        self.assertEqual({row["rate"] for row in self.json("crashes", log)}, {None})
        for arguments in (
            ["crashes"],
            ["crashes", "--picture"],
            ["crashes", "--by", "bit"],
            ["summary"],
        ):
            self.assertIn("No trial has an outcome", self.text(*arguments, log))

    def test_lines_that_could_change_a_count_are_problems(self):
        log = self.log(
            masked(0),
            at(0, "trapped"),
            at(1, "executed incorrectly"),
            trial(2, "exploded"),
            trial(3, "crashed latency is soon"),
        )
        expected = {"conflicting_outcome": (1, 3), "torn_line": (1, 4), "malformed_line": (2, 6)}
        self.assertEqual(self.problems(log), expected)
        self.assertEqual(self.counts(log), {"masked": 1, "sdc": 1, "none": 1, "crash": 1})

    def test_an_outcome_behind_other_text_is_read_and_flagged(self):
        log = self.log(trial(0, "executed incorrectly", "(cuda-gdb) "))
        self.assertEqual(self.problems(log), {"malformed_line": (1, 2)})
        self.assertEqual(self.counts(log), {"sdc": 1})

    def test_a_cut_log_never_invents_a_trial(self):
        whole = (
            crash(0, "1s 25micros", "Caught 1 at line 57", signal(14)) + sdc(1, (0, 3))
        ).encode()
        expected = self.rows("trial outcome code", "trials", self.write("whole.log", whole))
        for size in range(len("INFO Trial 0 starts!"), len(whole), 3):
            rows = self.rows("trial outcome code", "trials", "-", stdin=whole[:size])
            for row, full in zip(rows, expected):
                self.assertTrue(
                    all(cell in (known, None, "none") for cell, known in zip(row, full)),
                    (size, row),
                )

    def test_the_way_in_makes_no_difference(self):
        text = CAMPAIGN.read_bytes() * 5
        columns = "run trial outcome exception latency_ns sites bit log_line"
        expected = self.rows(columns, "trials", self.write("plain.log", text), "--jobs", 1)
        self.assertEqual(len(expected), 2000)
        self.assertEqual(self.rows(columns, "trials", "-", "--jobs", 4, stdin=text), expected)
        for form in gzip.compress(text), text.replace(b"\n", b" \r\n"):
            self.assertEqual(
                self.rows(columns, "trials", self.write("other", form), "--jobs", 3), expected
            )


class Figures(Logs):
    def test_outcomes_match_a_count_of_the_lines(self):
        words = {
            "masked": "executed correctly",
            "sdc": "executed incorrectly",
            "crash": "crashed",
            "hang": "is hang",
            "trap": "trapped",
        }
        expected = {outcome: CAMPAIGN.read_text().count(word) for outcome, word in words.items()}
        self.assertEqual(self.counts(CAMPAIGN), {**expected, "none": 400 - sum(expected.values())})

    def test_percentiles_match_pythons(self):
        found = re.findall(r"_14,.*\n.*\n\n.*latency is (\d+)s (\d+)", CAMPAIGN.read_text())
        cuts = statistics.quantiles(
            [int(s) * 10**9 + int(us) * 1000 for s, us in found], n=100, method="inclusive"
        )
        columns = "latency_median_ns latency_p90_ns latency_p99_ns"
        rows = self.rows(columns, "crashes", CAMPAIGN, "--by", "exception", "--where", "code == 14")
        self.assertEqual(rows, [(cuts[49], cuts[89], cuts[98])])

    def test_a_filter_on_trials_recomputes_the_rates(self):
        kept = Counter(
            row["outcome"] for row in self.json("trials", CAMPAIGN) if row["fate"] == "activated"
        )
        rates = dict(self.rows("outcome rate", "crashes", CAMPAIGN, "--where", "fate == activated"))
        self.assertAlmostEqual(rates["sdc"], kept["sdc"] / sum(kept.values()))

    def test_a_filter_on_the_figures_picks_rows(self):
        self.assertEqual(
            self.rows("outcome", "crashes", CAMPAIGN, "--where", "rate > 50%"), [("masked",)]
        )
        self.refused(2, "did you mean 'opcode'", "crashes", CAMPAIGN, "--where", "opcod == LDG")
        self.run_ranklet(
            "crashes", CAMPAIGN, "--fail-if", "outcome == sdc and ci_low > 10%", status=1
        )
        self.run_ranklet("crashes", CAMPAIGN, "--fail-if", "outcome == sdc and ci_low > 50%")

    def test_breakdown_by_any_column(self):
        trials = Counter(self.rows("register outcome", "trials", CAMPAIGN))
        long = self.rows("register outcome count", "crashes", CAMPAIGN, "--by", "outcome,register")
        self.assertEqual({(register, outcome): count for register, outcome, count in long}, trials)
        row = self.json("crashes", CAMPAIGN, "--by", "register", "--where", "register == R3")[0]
        self.assertEqual(row["sdc"], trials["R3", "sdc"])
        self.assertAlmostEqual(row["failure_rate"], 1 - trials["R3", "masked"] / row["count"])
        self.refused(2, "did you mean 'kernel'", "crashes", CAMPAIGN, "--by", "kernal")

    def test_pictures(self):
        for key, label in (
            ("outcome", "Wilson"),
            ("exception", "median"),
            ("latency", "14 Warp"),
            ("bit", "masked"),
        ):
            svg = ElementTree.fromstring(
                self.text("crashes", CAMPAIGN, "--by", key, "--format", "svg")
            )
            self.assertIn(label, "".join(svg.itertext()))

    def test_exceptions_without_latencies_are_drawn_by_count(self):
        log = self.log(*(crash(number, "0", signal(6)) for number in range(3)))
        picture = self.text("crashes", log, "--by", "exception", "--picture")
        self.assertRegex(picture, r"Some Exception +\S+ 3\n")

    def test_other_logs_have_no_trials(self):
        self.refused(2, "there are no trials", "crashes", DATA / "memory.txt")


class ResultFiles(Logs):
    def test_the_tools_number_their_outcomes_differently(self):
        start = ["masked"] * 3 + ["hang", "crash"] + ["potential_due"] * 9
        for lines, outcomes in (
            (
                [nvbitfi(code, code) for code in range(1, 20)],
                start + ["potential_due"] + ["sdc"] * 3 + ["none"],
            ),
            ([sassifi(code) for code in range(1, 19)], start + ["sdc"] * 3 + ["none"]),
        ):
            self.assertEqual(
                self.rows("detail outcome", "trials", self.log(*lines)),
                list(enumerate(outcomes, 1)),
            )

    def test_nvbitfi_fields(self):
        kernel = "ns::f<int, 2>(a::b const*, int)"
        log = self.log(
            nvbitfi(1, 3, kernel=kernel),
            nvbitfi(1, 16, mask="0x5a5a"),
            "2;k;0;7;0.5;0.25:::-1:-1:0.5:19:b'':\n",
        )
        expected = [
            (1, kernel, "IADD3", "0x60", 4, 1_500_000_000),
            (2, "add(int)", "IADD3", "0x60", None, 1_500_000_000),
            (2, "k", None, None, None, 500_000_000),
        ]
        self.assertEqual(
            self.rows("run kernel opcode instruction bit runtime_ns", "trials", log), expected
        )
        self.assertEqual(set(self.rows("latency_ns", "trials", log)), {(None,)})

    def test_sassifi_forks_add_fields(self):
        log = self.log(
            sassifi(3),
            sassifi(16, forked=":23:61:81"),
            "_Z3addi-0-7-0.5-0.2::-1:-1::-1:-1:17.3:18:\n",
        )
        expected = [
            ("masked", "_Z3addi", "FFMA", 14),
            ("sdc", "_Z3addi", "FFMA", 14),
            ("none", "_Z3addi", None, None),
        ]
        self.assertEqual(self.rows("outcome kernel opcode bit", "trials", log), expected)

    def test_the_xid_and_its_cause_are_the_exception(self):
        warp = f"{XID}13, Graphics Exception- ESR 0x5;{XID}13, Graphics SM Warp Exception on (GPC 0, TPC 1)- Misaligned Address"
        log = self.log(
            nvbitfi(1, 5, warp),
            nvbitfi(2, 7, warp + ";x"),
            nvbitfi(3, 5, f"[7.5] {XID}31, Ch 8"),
            nvbitfi(4, 5, "CPU8- hot"),
        )
        expected = [
            (13, "Xid 13: Misaligned Address", 2),
            (31, "Xid 31: Memory Page Fault", 1),
            (None, "unknown", 1),
        ]
        self.assertEqual(
            self.rows("code name count", "crashes", log, "--by", "exception"), expected
        )
        self.assertIn("only GPU-Qin logs", self.text("crashes", log, "--by", "latency"))

    def test_a_directory_is_one_campaign_and_paths_name_its_parts(self):
        self.write("logs/LICENSE", "Not a result file.\n")
        self.write("logs/bfs/results-igid8.bfm0.10.txt", sassifi(3) * 2)
        self.write("logs/lud/results-modeinst_value-igid0.bfm5.10.txt", sassifi(15))
        rows = self.rows(
            "application group model count sdc",
            "crashes",
            "logs",
            "--by",
            "application,group,model",
        )
        self.assertEqual(
            rows, [("bfs", "FFMA", "one_bit", 2, 0), ("lud", "GPR", "warp_two_bits", 1, 1)]
        )

    def test_damaged_lines_are_problems(self):
        log = self.log(sassifi(3), "garbage\n\n", sassifi(42), sassifi(16)[: -len("6:\n")])
        expected = {"malformed_line": (2, 2), "unknown_record": (1, 4), "possibly_cut": (1, 5)}
        self.assertEqual(self.problems(log), expected)
        self.assertEqual(self.counts(log), {"masked": 1, "none": 1})

    def test_colour_codes_and_no_break_spaces_change_nothing(self):
        changes = (
            lambda text: text.replace(" ", "\u00a0"),
            lambda text: re.sub(r"(?m)^.+$", "\x1b[1;32m\\g<0>\x1b[0m\x1b[K", text),
            lambda text: re.sub("trial|Xid|instruction ", "\x1b[31m\\g<0>\x1b[m", text),
        )
        fault = XID + "31, Ch 00000010"
        for text in CAMPAIGN.read_text(), nvbitfi(1, 5, fault) * 2, sassifi(5, fault) * 2:
            clean = self.csv("trials", self.log(text))
            self.assertTrue(any(row["exception"] for row in clean))
            for change in changes:
                self.assertEqual(self.csv("trials", self.log(change(text))), clean)
                self.assertEqual(self.problems("run.log"), {})

    def test_formats_are_recognised(self):
        for path, name in (
            (CAMPAIGN, "gpu-qin"),
            (DATA / "nvbitfi", "nvbitfi"),
            (DATA / "sassifi", "sassifi"),
        ):
            summary = self.json("summary", path)
            self.assertEqual((summary["format"], summary["problems"]), (name, 0))


def numbered(number, code, opcode="FFMA", seconds=6.25):
    return f"{number}-_Z3addi-0-7-0.5-0.25:00a8:4:90:{opcode}:33:14:{seconds}:{code}:\n"


class Forks(Logs):
    def test_every_shape_of_site_is_recognised_and_read(self):
        for site, kernel in (
            ("12-_Z3addi-0-7-0.5-0.25", "_Z3addi"),
            ("_Z3addi-3--1-0.5-0.25", "_Z3addi"),
            ("--500-2-7-0.5-2.5e05", None),
        ):
            self.write("logs/add/results-igid0.bfm0.1.txt", f"{site}:a8:4:LD:3:9:0.5:16:\n")
            rows = self.rows("kernel outcome opcode bit", "trials", "logs")
            self.assertEqual(rows, [(kernel, "sdc", "LD", 9)])
            self.assertEqual(self.problems("logs"), {})

    def test_numbers_in_any_order_are_one_run(self):
        log = self.log(numbered(3, 1), numbered(1, 5), numbered(2, 16))
        self.assertEqual(self.rows("trial run", "trials", log), [(3, 1), (1, 1), (2, 1)])

    def test_the_lines_of_one_run_are_one_trial(self):
        again = numbered(7, 3, seconds=1.5)
        log = self.log(numbered(7, 16, "LD"), numbered(7, 16, "MOV"), again, numbered(8, 3))
        self.assertEqual(
            self.rows("trial outcome opcode faults log_line", "trials", log),
            [(7, "sdc", "LD", 2, 1), (7, "masked", "FFMA", 1, 3), (8, "masked", "FFMA", 1, 4)],
        )
        self.assertIn("2 numbers of faults", self.text("crashes", log))

    def test_a_run_stays_whole_across_blocks(self):
        text = "".join(numbered(number, 16) * 3 for number in range(40000))
        for source in self.log(text), "-":
            rows = self.rows("faults count", "trials", source, "--by", "faults", "-j", 3, stdin=text)
            self.assertEqual(rows, [(3, 40000)])

    def test_a_cause_belongs_to_its_own_xid(self):
        messages = f"{XID}31, Ch 8", f"{XID}13, Warp Exception on (GPC 0)- Illegal Instruction", ""
        log = self.log(nvbitfi(1, 5, "\\n".join(messages)), nvbitfi(2, 5, "; ".join(messages)))
        self.assertEqual(
            self.rows("code exception", "trials", log), [(13, "Xid 13: Illegal Instruction")] * 2
        )


class UnlikeTrials(Logs):
    def results(self, application, *codes, mode="inst_value", group=0):
        name = f"logs/{application}/results-mode{mode}-igid{group}.bfm0.9.txt"
        self.write(name, "".join(map(sassifi, codes)))

    def test_each_mode_has_its_own_rates(self):
        self.results("add", 16, 3, 3, 3)
        self.results("add", 16, mode="rf")
        expected = [("inst_value", 0.25), ("rf", 1)]
        rows = self.json("crashes", "logs")
        self.assertEqual(list(rows[0]), "outcome count rate ci_low ci_high mode".split())
        self.assertEqual([(r["mode"], r["rate"]) for r in rows if r["outcome"] == "sdc"], expected)
        for by in "opcode", "mode", "application,mode":
            self.assertEqual(self.rows("mode sdc_rate", "crashes", "logs", "--by", by), expected)
        self.assertEqual(list(self.json("crashes", "logs", "--by", "opcode")[0])[-1], "mode")
        self.assertRegex(self.text("crashes", "logs", "--picture"), r"sdc rf .* 100\.0% \(1\)")
        self.assertIn("2 modes", self.text("crashes", "logs", "--by", "exception"))

    def test_alike_trials_get_no_column_and_no_note(self):
        self.results("add", 16)
        self.write("logs/add/results-modeinst_value-igid0.bfm0.5.txt", sassifi(3))
        result = self.run_ranklet("crashes", "logs", "--format", "csv")
        self.assertTrue(result.out.startswith("outcome,count,rate,ci_low,ci_high\n"))
        self.assertEqual(result.err, "")
        self.assertNotIn("pool", self.text("summary", "logs"))

    def test_pooling_is_said_in_every_format(self):
        self.results("add", 16)
        self.results("add", 3, group=1)
        self.results("mul", 3)
        said = "2 applications and 2 instruction groups"
        self.assertIn(said, self.text("crashes", "logs"))
        for form in "csv", "json", "svg":
            self.assertIn(said, self.run_ranklet("crashes", "logs", "--format", form).err)
        self.assertIn("Pooled", self.text("crashes", "logs", "--format", "svg"))
        by_application = self.text("crashes", "logs", "--by", "application")
        self.assertIn("Pooled: the trials are of 2 instruction groups.", by_application)
        for more in ["--by", "application,group"], ["--where", "application == mul"]:
            self.assertNotIn("Pooled", self.text("crashes", "logs", *more))

    def test_the_summary_gives_each_application(self):
        self.results("add", 16, 3, 3, 3)
        self.results("mul", 18, 18)
        summary = self.text("summary", "logs")
        self.assertIn("pool the trials of 2 applications", summary)
        self.assertRegex(summary, r"add +25\.0% .* in 1 of 4\n +mul +unavailable")

    def test_gpu_qin_logs_differ_by_file(self):
        logs = self.write("a.log", masked(0)), self.write("b.log", sdc(0))
        self.assertIn("2 files. --by file", self.text("crashes", *logs))
