/* The sentences on the run as a whole, and on what its trace cannot tell. */
#include "views/figures/wait_notes.h"
#include "views/findings/phrasing.h"

const char *phrase_startup(const Wording *wording, const Finding *finding)
{
    if (wording->trace->offloads)
        return WORDS(
            "The profiler records no work in the first %s and the last %s, which is %s of the "
            "trace. The other findings are of the main part between, and --time main shows only "
            "that.",
            wording_time(wording, finding->time), wording_time(wording, finding->other_time),
            wording_share(wording, finding->loss));
    return WORDS("Start-up takes %s%s, which is %s of the trace. The other findings are "
                 "of the main part, and --time main leaves the rest out of any view.",
                 wording_time(wording, finding->time),
                 finding->other_time
                     ? WORDS(" and shutdown %s", wording_time(wording, finding->other_time))
                     : "",
                 wording_share(wording, finding->loss));
}

const char *phrase_flushes(const Wording *wording, const Finding *finding)
{
    return WORDS(
        "The tracer's flushes cost %s: %s stop%s for %s in all while it writes its buffer. "
        "Record again with a larger one.",
        wording_loss(wording, finding->loss),
        finding->lanes.count ? wording_lanes(wording, finding) : "a lane",
        wording_several(wording, finding) ? "" : "s", wording_time(wording, finding->time));
}

const char *phrase_untraced(const Wording *wording, const Finding *finding)
{
    const UntracedWords *words = wait_notes_words(finding->untraced);
    return WORDS("%s may be waiting that cannot be traced, above all in %ss%s: %s.",
                 wording_loss(wording, finding->loss), words->noun, words->rest,
                 wait_notes_why(wording->trace, finding->untraced));
}

const char *phrase_untraced_calls(const Wording *wording, const Finding *finding)
{
    const Trace *trace = wording->trace;
    const char *calls = trace->offloads ? "Communication takes" : "MPI calls take",
               *loss = wording_loss(wording, finding->loss);
    if (trace->calls_summed)
        return WORDS("%s %s, beyond what uneven work explains. Burst mode records only their sum, "
                     "so record in detail mode to see who waits for whom.",
                     calls, loss);
    return WORDS("%s %s%s. Who waits for whom can be told only from the whole trace.", calls, loss,
                 trace_lacks_lanes(trace)
                     ? ", which may be waiting for the work of ranks that are not here"
                     : ", which may be waiting or transfers");
}

const char *phrase_unrecorded_calls(const Wording *wording, const Finding *finding)
{
    return WORDS(
        "%s is in calls that the tracer does not record, so it may be waiting or transfers. Such "
        "are MPI_Waitsome, and MPI_Sendrecv with MPI_PROC_NULL; MPI_Waitall would show which.",
        wording_loss(wording, finding->loss));
}

const char *phrase_unseen_waiting(const Wording *wording, const Finding *finding)
{
    return WORDS("The trace cannot tell whether %s is work or waiting, above all on %s: %s, and "
                 "MPI_Probe and MPI_Waitsome are not recorded.",
                 wording_loss(wording, finding->ratio),
                 wording_lane(wording, finding, finding->focus),
                 2 * finding->peak > finding->ratio
                     ? "this part of the run lacks the messages that would show it"
                     : "it comes just before a message");
}

const char *phrase_other_states(const Wording *wording, const Finding *finding)
{
    return WORDS("%s is neither computing nor MPI. Most of it is in %s, and the trace does not "
                 "tell what that waits for.",
                 wording_loss(wording, finding->loss),
                 finding->call ? WORDS("the state %s", wording_name(wording, finding->call))
                               : "no recorded state");
}

const char *phrase_empty_ranks(const Wording *wording, const Finding *finding)
{
    bool is_part = wording->trace->trimmed || coverage_is_part(&wording->trace->coverage);
    return WORDS("%s %s no records %s, so the figures are of the other ranks only. Check that all "
                 "were traced and merged.",
                 wording_ranks(wording, finding),
                 wording_several(wording, finding) ? "have" : "has",
                 is_part ? "in this part of the run" : "at all");
}

static const char *useful_time(const Wording *wording, const Finding *finding)
{
    const Diagnosis *diagnosis = wording->diagnosis;
    const Trace *trace = wording->trace;
    Window covered = trace->coverage.window;
    bool is_main = text_is(text_of(wording->period), "run") &&
                   diagnosis->main.to - diagnosis->main.from < covered.to - covered.from;
    return WORDS("%s of the %stime%s is %s", units_percent(finding->ratio).text,
                 diagnosis->by_cpu     ? "CPUs' "
                 : finding->of_devices ? "GPUs' "
                                       : "",
                 is_main ? " in its main part" : "",
                 diagnosis->outside_mpi ? "outside MPI calls" : "useful computation");
}

/* What the run is: its iterations, its largest phase, and its master. */
static const char *portrait(const Wording *wording, const Finding *finding)
{
    const Iterations *iterations = wording->diagnosis->iterations;
    Window main = wording->diagnosis->main;
    size_t count = 0;
    Time time = 0;
    for (size_t i = 0; i < iterations->count; i++) {
        bool inside = window_clip(main, iterations->edges[i], iterations->edges[i + 1]) > 0;
        count += inside;
        time += inside ? iterations->edges[i + 1] - iterations->edges[i] : 0;
    }
    const char *turns = count > 1
                            ? WORDS(" It has %s iterations of %s.", wording_count(wording, count),
                                    wording_time(wording, time / (Time)count))
                            : "",
               *phase = finding->code.name ? WORDS(" %s of the computing is%s.",
                                                   wording_share(wording, finding->peak),
                                                   wording_place(wording, finding->code))
                                           : "",
               *master = finding->peer == NO_LANE
                             ? ""
                             : WORDS(" The master, %s, keeps up.",
                                     wording_lane(wording, finding, finding->peer));
    return WORDS("%s%s%s", turns, phase, master);
}

const char *phrase_many_causes(const Wording *wording, const Finding *finding)
{
    return WORDS("No single cause stands out: %s.%s", useful_time(wording, finding),
                 portrait(wording, finding));
}

const char *phrase_unfinished(const Wording *wording, const Finding *finding)
{
    if (!wording->trace->partial)
        return WORDS(
            "Some lanes of the run are not here, so the trace cannot tell whether that was "
            "healthy. On these, %s.%s",
            useful_time(wording, finding), portrait(wording, finding));
    return WORDS("The trace stops before the run ends, so it cannot tell whether that was healthy. "
                 "Until then, %s.%s",
                 useful_time(wording, finding), portrait(wording, finding));
}

const char *phrase_healthy(const Wording *wording, const Finding *finding)
{
    const char *verdict = finding->count == 1 && !finding->of_devices
                              ? "Only one lane computes, so there is nothing to balance"
                              : WORDS("The %s is healthy", wording->period);
    return WORDS("%s: %s.%s", verdict, useful_time(wording, finding), portrait(wording, finding));
}
