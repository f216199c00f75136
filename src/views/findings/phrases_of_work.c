/* The sentences on the work that ranks and threads do. */
#include "views/findings/phrasing.h"

/* The ending of a verb whose subject is the finding's lanes. */
static const char *ending(const Wording *wording, const Finding *finding)
{
    return wording_several(wording, finding) ? "" : "s";
}

/* Nothing if it is so from the start, and steadily. */
static const char *since(const Wording *wording, const Finding *finding)
{
    Time from = finding->evidence.from;
    return WORDS(
        "%s%s",
        from > wording->diagnosis->main.from ? WORDS(", from %s on", wording_when(wording, from))
                                             : "",
        finding->peak > 0 ? WORDS(", and that grows to %.1f times by the end", finding->peak) : "");
}

const char *phrase_slow_ranks(const Wording *wording, const Finding *finding)
{
    bool several = wording_several(wording, finding);
    const char *node = finding->node ? WORDS(", all on the node %.*s,",
                                             SHOWN(trace_text(wording->trace, finding->node)))
                                     : "";
    const char *others = finding->count == 1
                             ? wording_lane(wording, finding, finding->peer)
                             : WORDS("the other %ss", wording_noun(wording, finding));
    const char *advice =
        finding->node ? "Check that node, or run without it"
        : wording_is_slower(finding)
            ? WORDS("Look at what shares %s memory and cores", several ? "their" : "its")
            : WORDS("Give %s less of that work", several ? "them" : "it");
    return WORDS("%s%s compute%s %s %s%s%s%s%s. That costs %s. %s.",
                 wording_lanes(wording, finding), node, ending(wording, finding),
                 wording_ratio(wording, finding->ratio), others,
                 finding->code.name ? ", mostly" : "", wording_place(wording, finding->code),
                 since(wording, finding), wording_effort(wording, finding),
                 wording_loss(wording, finding->loss), advice);
}

const char *phrase_last_tasks(const Wording *wording, const Finding *finding)
{
    return WORDS("%s still work%s on the last tasks when the others have none left. That costs %s. "
                 "Hand out the long tasks first, or split them.",
                 wording_lanes(wording, finding), ending(wording, finding),
                 wording_loss(wording, finding->loss));
}

const char *phrase_gradient(const Wording *wording, const Finding *finding)
{
    const Lane *lanes = wording->trace->lanes.at;
    return WORDS(
        "The work%s %s steadily with the %s: in all, %s computes %s %s. That costs %s. Deal it "
        "out in turns, or by its cost.",
        wording_place(wording, finding->code),
        lanes[finding->focus].position > lanes[finding->peer].position ? "rises" : "falls",
        wording_noun(wording, finding), wording_lanes(wording, finding),
        wording_ratio(wording, finding->ratio), wording_lane(wording, finding, finding->peer),
        wording_loss(wording, finding->loss));
}

const char *phrase_moving_imbalance(const Wording *wording, const Finding *finding)
{
    return WORDS(
        "Who is slow changes with the iteration or the phase: %s %s in turn %s late%s%s%s. "
        "That costs %s. Balance each step by itself, or synchronise less often.",
        wording_lanes(wording, finding), wording_several(wording, finding) ? "are" : "is",
        wording_time(wording, finding->time), finding->code.name ? ", mostly" : "",
        wording_place(wording, finding->code),
        finding->other_code.name ? WORDS(" and%s", wording_place(wording, finding->other_code))
                                 : "",
        wording_loss(wording, finding->loss));
}

static const char *moment(const Wording *wording, const Finding *finding)
{
    Window evidence = finding->evidence;
    const char *when = wording_when(wording, evidence.from + (evidence.to - evidence.from) / 2);
    return WORDS("%s %s", text_starts(text_of(when), "iteration") ? "in" : "at", when);
}

const char *phrase_stall(const Wording *wording, const Finding *finding)
{
    const char *worst = moment(wording, finding);
    const char *often = finding->period      ? WORDS("once in every %s iterations, worst %s",
                                                     wording_count(wording, finding->period), worst)
                        : finding->count > 1 ? WORDS("%s times, worst %s",
                                                     wording_count(wording, finding->count), worst)
                                             : worst;
    return WORDS(
        "%s stall%s %s, and %s %s late%s%s. That costs %s. %s", wording_lanes(wording, finding),
        ending(wording, finding), often, wording_several(wording, finding) ? "are" : "is",
        wording_time(wording, finding->time), wording_place(wording, finding->code),
        wording_effort(wording, finding), wording_loss(wording, finding->loss),
        finding->period ? "Look for regular work, such as output, and share it or overlap it."
                        : "Look for I/O, paging or another job at that time.");
}

const char *phrase_slow_tasks(const Wording *wording, const Finding *finding)
{
    return WORDS(
        "%s far longer than others of the same name. The worst is %s on %s %s, which takes %s "
        "is usual. That costs %s. Check whether %s larger, or waited for data.",
        finding->count > 1 ? WORDS("%s tasks take", wording_count(wording, finding->count))
                           : "One task takes",
        wording_code(wording, finding->code), wording_lane(wording, finding, finding->focus),
        moment(wording, finding), wording_ratio(wording, finding->ratio),
        wording_loss(wording, finding->loss), finding->count > 1 ? "they are" : "it is");
}

const char *phrase_serial_section(const Wording *wording, const Finding *finding)
{
    return WORDS("A serial section: only %s works%s, for %s in all, while the other %ss wait. That "
                 "costs %s. Share that work, or overlap it with theirs.",
                 wording_lanes(wording, finding), wording_place(wording, finding->code),
                 wording_time(wording, finding->time), wording_noun(wording, finding),
                 wording_loss(wording, finding->loss));
}

const char *phrase_slowdown(const Wording *wording, const Finding *finding)
{
    return WORDS("The work of an iteration grows on all %ss%s: the last iterations compute %s the "
                 "first%s%s. The "
                 "growth takes %s. Look for something that piles up.",
                 wording_noun(wording, finding),
                 trace_lacks_lanes(wording->trace) ? " that are here" : "",
                 wording_ratio(wording, finding->ratio), finding->code.name ? ", mostly" : "",
                 wording_place(wording, finding->code), wording_loss(wording, finding->loss));
}

static const char *on_ranks(const Wording *wording, const Finding *finding)
{
    return finding->lanes.count ? WORDS(" of %s", wording_ranks(wording, finding)) : "";
}

const char *phrase_thread_imbalance(const Wording *wording, const Finding *finding)
{
    return WORDS("The threads%s have uneven work%s, and the last is %s late at the barrier. That "
                 "costs %s. Try a dynamic or guided schedule.",
                 on_ranks(wording, finding), wording_place(wording, finding->code),
                 wording_time(wording, finding->time), wording_loss(wording, finding->loss));
}

const char *phrase_thread_serial(const Wording *wording, const Finding *finding)
{
    return WORDS(
        "Only the first thread%s works%s, outside any parallel region, while the others are "
        "idle. That costs %s. Make that code parallel, or use more ranks and fewer threads.",
        on_ranks(wording, finding), wording_place(wording, finding->code),
        wording_loss(wording, finding->loss));
}

const char *phrase_lock_contention(const Wording *wording, const Finding *finding)
{
    return WORDS(
        "The threads%s queue for a lock or a critical section%s. That costs %s. Hold it for "
        "less work, or use a reduction.",
        on_ranks(wording, finding), wording_place(wording, finding->code),
        wording_loss(wording, finding->loss));
}

static const char *idlest_time(const Wording *wording, const Finding *finding)
{
    const char *runs = finding->code.name
                           ? WORDS("what runs is mostly %s", wording_code(wording, finding->code))
                           : "nothing runs";
    return WORDS(" It is worst from %s to %s (%s idle), when %s.",
                 wording_time(wording, finding->evidence.from),
                 wording_time(wording, finding->evidence.to), wording_share(wording, finding->peak),
                 runs);
}

const char *phrase_idle_workers(const Wording *wording, const Finding *finding)
{
    const char *noun = finding->of_devices ? "GPU" : "CPU worker",
               *subject = finding->count > 1 ? WORDS("The %s %ss are",
                                                     wording_count(wording, finding->count), noun)
                                             : WORDS("The %s is", noun),
               *work = finding->other_call ? WORDS("; the task that takes most time is %s",
                                                   wording_name(wording, finding->other_call))
                                           : "";
    return WORDS("%s without work for %s%s.%s %s", subject, wording_loss(wording, finding->ratio),
                 work, finding->peak > 0 ? idlest_time(wording, finding) : "",
                 finding->of_devices ? "Launch work earlier, or overlap the transfers."
                                     : "Look for what keeps tasks from being ready.");
}

const char *phrase_idle_cpus(const Wording *wording, const Finding *finding)
{
    return WORDS("The threads take turns on %s CPU%s, which compute%s for %s. The timeline by CPU "
                 "shows when none is ready.",
                 wording_count(wording, finding->count), finding->count > 1 ? "s" : "",
                 finding->count > 1 ? "" : "s", wording_loss(wording, finding->ratio));
}

const char *phrase_unused_ranks(const Wording *wording, const Finding *finding)
{
    bool several = wording_several(wording, finding);
    return WORDS("%s never compute%s, which leaves %s of the lanes unused; the efficiency figures "
                 "leave %s out.",
                 wording_ranks(wording, finding), several ? "" : "s",
                 wording_share(wording, finding->loss), several ? "them" : "it");
}

const char *phrase_unused_lanes(const Wording *wording, const Finding *finding)
{
    const char *first = wording_lane(wording, finding, finding->lanes.at[0]);
    if (finding->lanes.count == 1)
        return WORDS("%s never computes; the efficiency figures leave it out.", first);
    return WORDS("%s %ss never compute, among them %s. That is %s of the lanes; the efficiency "
                 "figures leave them out.",
                 wording_count(wording, finding->lanes.count), wording_noun(wording, finding),
                 first, wording_share(wording, finding->loss));
}
