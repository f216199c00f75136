/* The sentences on how ranks communicate. */
#include "views/findings/phrasing.h"

static const char *stuck_in(const Wording *wording, const Finding *finding)
{
    if (!finding->call && trace_role(wording->trace, finding->last_call) == ROLE_FINALIZE)
        return WORDS("already past %s", wording_name(wording, finding->last_call));
    if (!finding->call && finding->last_call)
        return WORDS("in no call since %s", wording_name(wording, finding->last_call));
    if (!finding->call)
        return "in no call";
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

static const char *hang_advice(const Wording *wording, const Finding *finding)
{
    if (finding->call)
        return "If the run hung, look for the call that should match.";
    if (trace_role(wording->trace, finding->last_call) == ROLE_FINALIZE)
        return "Look for a branch that skips their call.";
    return "If the run hung, look at the code after its last call.";
}

const char *phrase_hang(const Wording *wording, const Finding *finding)
{
    bool torn = problems_count(&wording->trace->problems, PROBLEM_TORN),
         cut = problems_count(&wording->trace->problems, PROBLEM_CUT_LINE);
    return WORDS("The trace ends with calls still open%s: %s %s%s %s",
                 cut    ? ", though its last line suggests that the file is cut short"
                 : torn ? ", though torn lines may have lost their exits"
                        : "",
                 wording_lanes(wording, finding), stuck_in(wording, finding),
                 waiting_for(wording, finding), hang_advice(wording, finding));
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

const char *phrase_chained_transfers(const Wording *wording, const Finding *finding)
{
    return WORDS("The transfers go one after another, since each rank's %s. They take %s, and with "
                 "the waiting that costs %s. %s",
                 finding->in_sends ? "send waits for a receiver that is still sending"
                                   : "receive waits for a sender that is still receiving",
                 wording_share(wording, finding->ratio), wording_loss(wording, finding->loss),
                 finding->in_sends ? "Post the receive first, or use MPI_Sendrecv."
                                   : "Send before receiving, or use a collective.");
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
    bool blocks = trace_role(wording->trace, finding->call) != ROLE_WAIT;
    return late(wording, finding, "receive",
                blocks ? "Post the receive earlier, or send with MPI_Isend."
                       : "Post the receive earlier.");
}

/* The cost includes the waiting that slow transfers cause elsewhere. */
static const char *transfer_cost(const Wording *wording, const Finding *finding)
{
    if (finding->loss - finding->ratio < finding->loss / 10)
        return wording_loss(wording, finding->loss);
    return WORDS("%s (%s in the calls, and the rest in waiting that they cause)",
                 wording_loss(wording, finding->loss), wording_share(wording, finding->ratio));
}

static const char *call_size(const Wording *wording, CallSize size)
{
    if (!size.is_known)
        return "";
    if (!size.in_elements)
        return WORDS(" and %s", units_bytes(call_size_most(size)).text);
    return WORDS(" and %s element%s", wording_count(wording, call_size_most(size)),
                 call_size_most(size) == 1 ? "" : "s");
}

static const char *transfers(const Wording *wording, const Finding *finding, const char *size,
                             const char *advice)
{
    const char *plural = finding->count == 1 ? "" : "s",
               *count = wording_count(wording, finding->count);
    const char *from =
        finding->code.name ? WORDS(" from %s", wording_code(wording, finding->code)) : "";
    if (finding->bytes >= 0)
        return WORDS("%s messages cost %s: %s message%s of %s on average, above all%s%s. %s", size,
                     transfer_cost(wording, finding), count, plural,
                     units_bytes((Wide)finding->bytes).text, in_call(wording, finding->call), from,
                     advice);
    return WORDS(
        "Apart from waiting for late ranks, MPI calls cost %s, above all %s%s: %s call%s of "
        "%s%s on a rank. %s",
        transfer_cost(wording, finding), wording_name(wording, finding->call), from, count, plural,
        wording_time(wording, finding->time), call_size(wording, finding->size), advice);
}

const char *phrase_latency(const Wording *wording, const Finding *finding)
{
    if (finding->other_time)
        return transfers(wording, finding, "Small",
                         WORDS("A call takes %s beyond any waiting, far longer than so few bytes "
                               "need. Check whether ranks share cores, and the network.",
                               wording_time(wording, finding->other_time)));
    if (trace_role(wording->trace, finding->call) == ROLE_TEST)
        return transfers(wording, finding, "Small", "Test less often, or wait instead.");
    if (finding->count < MANY_CALLS)
        return transfers(wording, finding, "Small", "Check the network.");
    return transfers(wording, finding, "Small",
                     finding->bytes >= 0 || finding->size.is_known
                         ? "Make fewer of them."
                         : "Make fewer of them, or move less: the trace does not have their size.");
}

const char *phrase_bandwidth(const Wording *wording, const Finding *finding)
{
    return transfers(wording, finding, "Large",
                     finding->bytes >= 0 || finding->size.is_known
                         ? "Send less, or overlap the transfers with computing."
                         : "Check how much they move, and the network.");
}

const char *phrase_slow_link(const Wording *wording, const Finding *finding)
{
    return WORDS("Transfers to and from %s take %s others of their size. That costs %s. Check the "
                 "network of %s.",
                 wording_lanes(wording, finding), wording_ratio(wording, finding->ratio),
                 wording_loss(wording, finding->loss),
                 wording_several(wording, finding) ? "their nodes" : "its node");
}

/* A kernel's parameters say nothing about a collective. */
static const char *collective_name(const Wording *wording, Name call)
{
    const char *name = wording_name(wording, call);
    return WORDS("%.*s", (int)strcspn(name, "("), name);
}

static const char *reason_to_be_late(const Wording *wording, const Finding *finding)
{
    const char *place = wording_place(wording, finding->code);
    if (finding->other_time)
        return WORDS(", since its GPU computes longer%s", place);
    return finding->code.name ? WORDS(", mostly%s", place) : "";
}

const char *phrase_stragglers(const Wording *wording, const Finding *finding)
{
    enum { NEARLY_ALL = 95 };
    bool several = finding->lanes.count > 1;
    const char *share =
        finding->ratio * 100 < NEARLY_ALL
            ? WORDS(", and %s of it is for %s", wording_share(wording, finding->ratio),
                    several ? "them" : "this rank")
            : "";
    const char *worst =
        several ? WORDS("rank %d", wording->trace->lanes.at[finding->focus].rank) : "it";
    return WORDS(
        "%s come%s last to collectives, and the others wait in %s. At worst %s is %s late%s. "
        "Waiting costs %s%s. Look at what it does before that.",
        wording_ranks(wording, finding), several ? "" : "s",
        collective_name(wording, finding->call), worst, wording_time(wording, finding->time),
        reason_to_be_late(wording, finding), wording_loss(wording, finding->loss), share);
}

const char *phrase_exposed_transfers(const Wording *wording, const Finding *finding)
{
    return WORDS(
        "Collectives with no computing beside them cost %s after the last rank has come, "
        "above all %s: %s in %s call%s on a rank. Overlap them with computing, or move less.",
        wording_loss(wording, finding->loss), collective_name(wording, finding->call),
        wording_time(wording, finding->time), wording_count(wording, finding->count),
        finding->count == 1 ? "" : "s");
}
