"""The panes of figures in the browser: where Enter leads, what scrolls, and what fits."""

from support import DATA
from terminal import ScreenCase
from traces import mpi_run

HYBRID = DATA / "hybrid.prv"


class Panes(ScreenCase):
    size = (80, 24)

    def test_the_profile_by_rank_is_a_grid_with_a_footer(self):
        self.browse("profile", "-i", HYBRID, "--type", "State")
        self.press("b")
        self.match(r"^ +3 +249 ms +5\.89 ms")
        self.match(r"mean/max +79\.6%")
        self.expect("p", "Where each rank's time goes")

    def test_the_histogram_zooms_and_leads_to_the_timeline(self):
        trace = self.write("t.paje", mpi_run("Send 1 work 102 Send 140", "Send 1 work 104 work 140"))
        self.browse("histogram", "-i", trace)
        self.see("computing, from 100 ms to 105 ms: 2 states")
        self.press("+", "+")
        self.match(r"computing, from 10\d(\.\d+)? ms to 10\d(\.\d+)? ms: (no|1) state")
        self.assertIn("--durations", self.clipboard("Y"))
        self.expect("0", "computing, from 100 ms to 105 ms: 2 states")
        self.press("Enter")
        self.match(r"rank-1 at .*: computing for 103 ms")

    def test_the_histogram_is_coloured_by_ipc(self):
        self.browse("histogram", "-i", HYBRID)
        self.expect("C ipc Enter", "coloured by ipc")
        self.match(r"residual._omp_fn.1, from .*, ipc \d")

    def test_enter_on_a_backtrace_shows_that_lanes_open_frames(self):
        self.browse("where", "-i", DATA / "hang")
        self.match(r"^ 2 +■ internal_Recv +\S*recv\.c +45 .*\n {10}■ MPIDI_CH3i_Progress_wait")
        self.expect("Enter", "1 of 2 (of ")
        self.match(r"^ +2 .*internal_Recv")
        self.assertNotIn("Barrier", self.screen())

    def test_bars_scroll_to_the_last_row(self):
        ranks = [f"work {rank + 1} Barrier 100" for rank in range(60)]
        self.browse("waits", "-i", self.write("t.paje", mpi_run(*ranks)))
        self.expect("p", "Who waited")
        self.match(r"rank 0 .* 59\.0 ms +for rank 59 in Barrier")
        self.expect("G", "59 of 59")
        self.match(r"rank 58 .* 1\.00 ms +for rank 59")

    def test_stacked_outcomes_scroll(self):
        self.browse("crashes", "-i", DATA / "campaign.log", "--by", "bit")
        self.press("p")
        self.match(r"^ 0 .* fail")
        self.press("G")
        self.match(r"^ 31 .* fail")

    def test_counters_open_on_curves_with_values_at_the_cursor(self):
        self.browse("counters", "-i", HYBRID)
        self.match(r"ipc at .* ms: [\d.]+, from [\d.]+ \(THREAD")
        self.expect("j", "PAPI_TOT_INS at ")
        self.press("p")
        self.match(r"1 of [\d,]+")
        self.press("p", "b")
        self.match(r"ipc +1\.\d+")

    def test_events_are_folded_until_asked_for(self):
        self.browse("events", "-i", DATA / "flame.prv")
        self.see("folds away")
        self.assertNotIn("Tracing mode", self.screen())
        self.expect("e", "Tracing mode")
        self.expect("e", "folds away")
        self.press("f", "Caller", "Enter")
        self.see("Caller at level 1")

    def test_findings_show_their_whole_sentences(self):
        self.browse("findings", "-i", HYBRID)
        for (sentence,) in self.rows("text", "findings", HYBRID):
            self.until(lambda: sentence in " ".join(self.screen().split()), sentence)
            self.press("j")

    def test_iterations_and_efficiency_tell_the_value_at_the_cursor(self):
        self.browse("iterations", "-i", HYBRID)
        self.press("p")
        self.match(r"Iteration 1 takes .* ms, of which [\d.]+% is useful")
        self.command("efficiency")
        self.press("p")
        self.match(r"[\d.]+% useful in the .* from ")
        self.expect("Enter", "THREAD 1.1.1 at ")
