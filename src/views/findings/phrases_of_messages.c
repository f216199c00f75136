/* The sentences on how ranks communicate. */
#include "views/findings/phrasing.h"

static const char *stuck_in(const Wording *wording, const Finding *finding)
{
    if (!finding->call)
        return "in none";
    const char *caller =
        finding->code.name ? WORDS(", called from %s", wording_code(wording, finding->code)) : "";
    return WORDS("in %s%s", wording_name(wording, finding->call), caller);
}

static const char *waiting_for(const Wording *wording, const Finding *finding)
{
    if (!finding->others.count)
        return ".";
    Finding others = *finding;
    others.lanes = finding->others;
    others.focus = others.lanes.at[0];
    return WORDS("; %s in %s. The others wait for %s.", wording_lanes(wording, &others),
                 wording_name(wording, finding->other_call), wording_lanes(wording, finding));
}

const char *phrase_hang(const Wording *wording, const Finding *finding)
{
    bool torn = problems_count(&wording->trace->problems, PROBLEM_TORN);
    return WORDS("The trace ends with calls still open%s: %s %s%s %s",
                 torn ? ", though torn lines may have lost their exits" : "",
                 wording_lanes(wording, finding), stuck_in(wording, finding),
                 waiting_for(wording, finding),
                 finding->call ? "If the run hung, look for the call that should match."
                               : "If the run hung, look at where that stops.");
}

const char *phrase_master(const Wording *wording, const Finding *finding)
{
    return WORDS(
        "%s serves %s others and cannot keep up: it is busy for %s of the time%s%s. Waiting "
        "for it costs %s. Hand out larger tasks, or have several masters.",
        wording_lanes(wording, finding), wording_count(wording, finding->count),
        wording_share(wording, finding->ratio), finding->code.name ? ", mostly" : "",
        wording_place(wording, finding->code), wording_loss(wording, finding->loss));
}

static const char *in_call(const Wording *wording, Name call)
{
    return call ? WORDS(" in %s", wording_name(wording, call)) : "";
}

const char *phrase_pipeline(const Wording *wording, const Finding *finding)
{
    return WORDS("Each rank waits%s for the one before it to finish its work%s, so few of the %s "
                 "compute at a time. That costs %s. Pass on smaller blocks, so that the pipeline "
                 "fills sooner.",
                 in_call(wording, finding->call), wording_place(wording, finding->code),
                 wording_count(wording, finding->count), wording_loss(wording, finding->loss));
}

static const char *late(const Wording *wording, const Finding *finding, const char *step,
                        const char *advice)
{
    return WORDS(
        "%s %s%s only after the work%s, and %s partners wait%s although they have as much to "
        "do. That costs %s. %s",
        wording_lanes(wording, finding), step, wording_several(wording, finding) ? "" : "s",
        wording_place(wording, finding->code), wording_several(wording, finding) ? "their" : "its",
        in_call(wording, finding->call), wording_loss(wording, finding->loss), advice);
}

const char *phrase_late_sender(const Wording *wording, const Finding *finding)
{
    return late(wording, finding, "send", "Send earlier, or compute before receiving.");
}

const char *phrase_late_receiver(const Wording *wording, const Finding *finding)
{
    return late(wording, finding, "receive", "Post the receive earlier, or send with MPI_Isend.");
}

static const char *transfers(const Wording *wording, const Finding *finding, const char *size,
                             const char *advice)
{
    const char *amount =
        finding->bytes >= 0
            ? WORDS("%s messages of %s on average", wording_count(wording, finding->count),
                    units_bytes((Wide)finding->bytes).text)
            : WORDS("%s call%s of %s on a rank", wording_count(wording, finding->count),
                    finding->count == 1 ? "" : "s", wording_time(wording, finding->time));
    return WORDS("%s take %s, besides any waiting for late ranks: %s, above all%s%s. %s", size,
                 wording_loss(wording, finding->loss), amount, in_call(wording, finding->call),
                 finding->code.name ? WORDS(" from %s", wording_code(wording, finding->code)) : "",
                 advice);
}

const char *phrase_latency(const Wording *wording, const Finding *finding)
{
    return transfers(wording, finding, finding->bytes >= 0 ? "Small messages" : "Short calls",
                     "Combine them into fewer.");
}

const char *phrase_bandwidth(const Wording *wording, const Finding *finding)
{
    return transfers(wording, finding, finding->bytes >= 0 ? "Large messages" : "Long transfers",
                     "Send less, or overlap the transfers with computing.");
}

const char *phrase_slow_link(const Wording *wording, const Finding *finding)
{
    return WORDS("Transfers to and from %s take %s others of their size. That costs %s. Check the "
                 "network of %s.",
                 wording_lanes(wording, finding), wording_ratio(wording, finding->ratio),
                 wording_loss(wording, finding->loss),
                 wording_several(wording, finding) ? "their nodes" : "its node");
}
