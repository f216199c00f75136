"""--fail-if passes only if the figures were there, and its names are right."""

import re

from support import DATA, Case
from traces import mpi_run, paje, paraver

STENCIL, HYBRID = DATA / "stencil.paje", DATA / "hybrid.prv"
CAMPAIGN, NVBITFI, MEMORY = DATA / "campaign.log", DATA / "nvbitfi", DATA / "memory.txt"


class Checks(Case):
    def exits(self, status, condition, *arguments, saying=""):
        with self.subTest(condition, arguments=arguments):
            self.refused(status, saying, *arguments, "--fail-if", condition)

    def results(self, name, *codes, mode="rf"):
        text = "".join(f"k-0-7-0.5-0.25:a8:LD:33:14:6.25:{code}:\n" for code in codes)
        return self.write(f"logs/{name}/results-mode{mode}-igid0.bfm0.9.txt", text)


class FixedValues(Checks):
    COLUMNS = [
        ("metric", "load_balance", "efficiency", STENCIL),
        ("kind", "late_sender", "waits", DATA / "late-sender.paje"),
        ("kind", "collective", "waits", STENCIL, "--by", "kind"),
        ("kind", "malformed_line", "problems", STENCIL),
        ("kind", "counter", "types", HYBRID),
        ("status", "unclosed", "stack", DATA / "hang"),
        ("format", "paraver", "summary", HYBRID),
        ("figure", "growth", "memory", MEMORY, "--by", "figure"),
        ("outcome", "masked", "trials", CAMPAIGN),
        ("fate", "activated", "trials", CAMPAIGN),
        ("detectors", "loop", "trials", CAMPAIGN),
        ("outcome", "masked", "crashes", CAMPAIGN),
        ("outcome", "masked", "crashes", CAMPAIGN, "--by", "bit,outcome"),
        ("fate", "overwritten", "crashes", CAMPAIGN, "--by", "fate"),
        ("detector", "branch", "crashes", CAMPAIGN, "--by", "detector"),
        ("kind", "assign", "crashes", CAMPAIGN, "--by", "site"),
    ]

    def test_a_misspelt_value_is_refused_in_every_view(self):
        for column, value, *arguments in self.COLUMNS:
            self.exits(2, f"{column} == {value}x", *arguments, saying=f"did you mean '{value}'?")

    def test_every_value_that_a_view_gives_is_accepted(self):
        for column, _, *arguments in [*self.COLUMNS, ("metric", "", "efficiency", HYBRID)]:
            for value in {row[column] for row in self.csv(*arguments)}:
                self.exits(1, f'{column} == "{value}"', *arguments)

    def test_every_input_format_is_a_value_of_format(self):
        refusal = self.run_ranklet(STENCIL, "--input-format", "?", status=2).err
        for name in re.search("one of: (.*)", refusal)[1].split():
            self.exits(int(name == "paje"), f'format == "{name}"', "summary", STENCIL)

    def test_every_way_to_test_a_value(self):
        for condition in "outcome != SDC", '"sdcs" == outcome', "outcome ~ /sdk/", "outcome == 2":
            self.exits(2, condition, "crashes", CAMPAIGN, saying="no outcome ")
        self.refused(2, "did you mean 'sdc'", "crashes", CAMPAIGN, "--where", "outcome == sdk")
        self.exits(1, "outcome ~ /^sd/", "crashes", CAMPAIGN)

    def test_other_names_may_be_absent_but_a_near_miss_is_told(self):
        self.exits(0, "name == PMPI_Allreduse", "profile", STENCIL, saying="'PMPI_Allreduce'?")
        self.exits(0, "total > 0", "profile", STENCIL, "--match", "xyz", saying="nothing to test")
        self.assertEqual(self.run_ranklet("states", STENCIL, "--fail-if", "name == abort").err, "")


class MissingFigures(Checks):
    def test_a_figure_that_no_row_has(self):
        for condition in "metric == openmp_load_balance", "metric ~ /^openmp/":
            self.exits(3, condition + " and value < 80%", "efficiency", STENCIL)
            self.exits(3, "value < 1%", "efficiency", STENCIL, "--where", condition)
            self.exits(0, condition + " and value < 1%", "efficiency", HYBRID)
        self.exits(3, "value < 1%", "efficiency", STENCIL, "--match", "balanse")
        self.exits(3, "name == ipx and value < 0", "counters", HYBRID, saying="'ipx'")
        self.exits(3, "name == ipx and value < 0", "counters", HYBRID, "--by", "rank")
        self.exits(0, "name == ipc and value < 0", "counters", HYBRID, "--by", "rank")
        self.exits(3, "outcome == trap and rate > 1%", "crashes", NVBITFI)
        self.exits(0, "(outcome == trap or outcome == crash) and rate > 99%", "crashes", NVBITFI)

    def test_a_column_that_the_input_never_fills(self):
        trace = self.write("t.paje", paje("start 1 L 0 v a k | end 2 L 0 v b k"))
        self.exits(3, "bytes > 1MB", "messages", trace, saying="bytes is empty")
        self.exits(3, "bytes > 1MB", "matrix", trace)
        self.exits(3, "count > 0", "messages", trace, "--where", "tag == 7", "--by", "type")
        self.exits(0, "duration > 1h and bytes > 1MB", "messages", trace)
        self.exits(3, "latency > 1s", "trials", NVBITFI)
        self.exits(3, "latency_max > 1s", "crashes", NVBITFI, "--by", "exception")
        self.exits(3, "count > 0", "crashes", NVBITFI, "--where", "fate == activated")

    def test_a_rank_without_its_figure(self):
        line = "[FRSS] 10:00:00 | {} | node01 | Rank: {} |  {}HWM: 3200K |  dt: 1ms\n"
        text = line.format("step", 0, "RSS: 3100K |  ") + line.format("End", 1, "")
        log = self.write("job.out", text)
        self.exits(3, "rss > 1GiB", "memory", log, saying="rss is empty in 1 of")
        self.exits(3, "at(0, rss) > 1GiB", "memory", log, saying="at(0, rss)")
        self.exits(0, 'rss != "" and rss > 1GiB', "memory", log)
        self.exits(0, "rank == 0 and rss > 1GiB", "memory", log)
        self.exits(1, "not rss < 1GiB", "memory", log)
        self.exits(1, "rss > 1KiB", "memory", log)

    def test_a_campaign_without_outcomes(self):
        log = self.results("add", 18, 18)
        self.exits(3, "outcome == sdc and rate > 1%", "crashes", log)
        self.exits(3, "outcome == sdc and count > 0", "crashes", log)
        self.exits(3, "count > 0", "crashes", log, "--by", "exception")
        self.exits(3, "outcome == sdc", "trials", log)
        self.exits(1, "outcome == none and count > 1", "crashes", log)

    def test_a_part_of_a_campaign_without_outcomes(self):
        self.results("add", 3, 3)
        self.results("mul", 18)
        by = "crashes", "logs", "--by"
        self.exits(3, "sdc_rate > 1%", *by, "application")
        self.exits(3, "outcome == sdc", *by, "application,outcome")
        self.exits(3, "outcome == sdc and count > 0", *by, "outcome", "--where", "application == mul")
        self.exits(0, "application == add and sdc_rate > 1%", *by, "application")
        self.exits(0, "none > 1", *by, "application")
        self.exits(0, "sdc_rate > 1%", *by, "application", "--where", "outcome != none")
        self.results("add", 18, mode="inst_value")
        self.exits(3, "outcome == sdc and rate > 1%", "crashes", "logs", saying="in one mode")
        self.exits(0, "mode == rf and outcome == sdc and rate > 1%", "crashes", "logs")

    def test_a_part_that_the_campaign_lacks(self):
        self.results("add", 3, 3)
        for column in "application", "group", "model", "mode":
            self.exits(3, f"{column} == zzz and outcome == sdc", "trials", "logs", saying="no row")
            self.exits(3, f"{column} == zzz and sdc > 0", "crashes", "logs", "--by", column)
        self.exits(0, "application == add and outcome == hang", "trials", "logs")

    def test_a_file_that_was_left_out(self):
        self.write("run/memory-0.txt", MEMORY.read_text())
        self.write("run/memory-notes.md", "Ran on Tuesday.\n")
        self.exits(0, "hwm > 1TiB", "memory", "run")
        self.write("run/memory-1.txt", "\x01\x02 damaged\n")
        self.exits(3, "hwm > 1TiB", "memory", "run", saying="left out")

    def test_waits_that_cannot_be_worked_out(self):
        alone = self.write("alone.paje", paje("push 0 S a x | pop 1 S a"))
        self.exits(3, "wait > 1s", "waits", alone, "--by", "kind")
        runs = "work 1 Barrier 3 Barrier 4", "work 2 Barrier 3 work 4", "work 1 Bcast 4"
        trace = self.write("t.paje", mpi_run(*runs))
        for more in [], ["--by", "kind"]:
            self.exits(3, "wait > 1s", "waits", trace, *more, saying="collective calls")
            self.exits(0, "kind == late_sender and wait > 1s", "waits", trace, *more)
        self.exits(0, "wait > 1s", "waits", trace, "--where", "kind != collective", "--by", "rank")

    def test_a_selection_of_nothing(self):
        for selection in ["--rank", 99], ["--lane", "nowhere"], ["--time", "1h..2h"]:
            for view in "states", "profile", "waits", "messages", "summary":
                self.exits(3, "1 > 2", view, STENCIL, *selection)
        self.exits(2, "total > 1h", "profile", STENCIL, "--type", "MPI_STAT")
        small = self.write("small.paje", mpi_run("work 1"))
        self.exits(3, "ratio > 2", "diff", STENCIL, small, "--rank", 3, saying="second run")

    def test_an_input_with_nothing_for_the_view(self):
        self.exits(3, "total > 1s", "profile", CAMPAIGN)
        self.exits(3, "bytes > 1MB", "messages", CAMPAIGN)
        self.exits(3, "value > 1", "counters", self.write("t.paje", mpi_run("work 1")))

    def test_a_check_is_never_ignored(self):
        self.refused(2, "whole number", STENCIL, "--expect-ranks", "l6")
        self.exits(2, "1 > 0", "sort", STENCIL)
        self.exits(2, "", "states", STENCIL)


class NothingToFind(Checks):
    def test_an_empty_table_passes(self):
        trace = self.write("t.paje", mpi_run("work 1 Barrier 2", "work 1 Barrier 2"))
        self.assertEqual(self.json("waits", trace), [])
        self.exits(0, "kind == late_sender and wait > 0", "waits", trace)
        self.exits(0, "count > 0", "problems", trace)
        self.exits(0, "bytes > 0", "messages", trace)
        self.exits(0, "duration > 0", "states", trace, "--where", "duration > 1h")
        self.exits(0, "value > 0", "events", self.write("t.prv", paraver("1:1:1:1:1:0:100:1")))

    def test_a_cell_that_does_not_apply_is_no_lack(self):
        self.exits(0, "rate > 99% and ci_low > 98%", "crashes", CAMPAIGN)
        self.exits(0, "duration > 1h and self > 1h", "stack", DATA / "hang")
        self.exits(0, "code == 13", "trials", self.results("add", 3))
        self.exits(0, "latency > 1h", "trials", CAMPAIGN, "--where", "outcome == masked")

    def test_a_filter_may_hide_the_figure_that_is_in_order(self):
        where = "--where", "value < 1%"
        self.exits(0, "metric == load_balance and value < 1%", "efficiency", STENCIL, *where)
