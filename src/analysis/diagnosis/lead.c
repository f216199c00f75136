#include "analysis/diagnosis/lead.h"

/* A lead has begun once it is this part of the final one. */
enum { FIRST_PART = 50 };
/* A beginning within this part of the window is the window's own. */
enum { EARLY_PART = 5 };
/* Growth is told by the first and last of so many parts, if the last has so many times the lead. */
enum { PARTS = 4, MUCH_GROWTH = 2 };

static double computing_in(const Ledger *ledger, Time from, Time to)
{
    return (double)(ledger_find_burst(ledger, to, 0).before -
                    ledger_find_burst(ledger, from, 0).before);
}

static double ratio_in(const Ledger *slow, const Ledger *usual, Time from, Time to)
{
    return computing_in(slow, from, to) / MAX(computing_in(usual, from, to), 1);
}

/* The start of the iteration at that time, so that no part has half a turn; or else `otherwise`. */
static Time edge_before(const Iterations *iterations, Time time, Time otherwise)
{
    size_t turn = iterations_begun(iterations, time);
    return turn && turn <= iterations->count ? iterations->edges[turn - 1] : otherwise;
}

/* The start of the first burst after which the slow lane stays ahead, or of its iteration. */
static Time onset(const Evidence *evidence, const Ledger *slow, const Ledger *usual)
{
    Time least = (slow->computing - usual->computing) / FIRST_PART;
    size_t near = 0, first = 0;
    for (size_t i = 0; i + 1 < slow->bursts.count; i++) {
        Stretch time = slow->bursts.at[i].time;
        Position other = ledger_find_burst(usual, time.to, near);
        near = other.next;
        first = time.before + stretch_length(time) - other.before <= least ? i + 1 : first;
    }
    Stretch time = slow->bursts.at[first].time;
    const Iterations *iterations = evidence->iterations;
    Time since = edge_before(iterations, time.from + stretch_length(time) / 2, time.from);
    /* A lead that grows is plain in its iterations before it is a part of the final one. */
    for (Time earlier; (earlier = edge_before(iterations, since - 1, since)) < since &&
                       ratio_in(slow, usual, earlier, since) >= UNUSUAL_RATIO;)
        since = earlier;
    return since;
}

Lead lead_of(const Evidence *evidence, const Ledger *slow, const Ledger *usual)
{
    Window window = evidence->ledgers.window;
    Time from = onset(evidence, slow, usual);
    bool is_late = from - window.from > (window.to - window.from) / EARLY_PART &&
                   computing_in(usual, from, window.to) > 0;
    Lead lead = {{is_late ? from : window.from, window.to, false}};
    lead.ratio = ratio_in(slow, usual, lead.window.from, window.to);
    if (iterations_in(evidence->iterations, lead.window) < 2 * (size_t)PARTS)
        return lead;
    double before = 1, first = 1;
    for (size_t part = 0; part < PARTS; part++) {
        Time start = window_part(lead.window, part, PARTS),
             end = window_part(lead.window, part + 1, PARTS);
        double ratio = ratio_in(slow, usual, edge_before(evidence->iterations, start, start),
                                edge_before(evidence->iterations, end, end));
        if (ratio < before)
            return lead;
        first = part ? first : ratio;
        before = ratio;
    }
    lead.last = before - 1 >= MUCH_GROWTH * (first - 1) && before >= UNUSUAL_RATIO ? before : 0;
    return lead;
}

static void add_phases(Time *times, const Ledger *ledger, int sign)
{
    EACH (burst, ledger->bursts)
        times[burst->phase] += sign * stretch_length(burst->time);
}

static Time time_in_phase(const Ledger *ledger, uint32_t phase)
{
    Time time = 0;
    EACH (burst, ledger->bursts)
        time += burst->phase == phase ? stretch_length(burst->time) : 0;
    return time;
}

LeadPhase lead_phase(const Evidence *evidence, const Ledger *slow, const Ledger *usual)
{
    Time *excess = NEW(Time, evidence->ledgers.phases.count);
    add_phases(excess, slow, 1);
    add_phases(excess, usual, -1);
    uint32_t most = 0;
    for (uint32_t phase = 0; phase < evidence->ledgers.phases.count; phase++)
        most = excess[phase] > excess[most] ? phase : most;
    free(excess);
    return (LeadPhase){most, time_in_phase(usual, most), usual->computing};
}

bool lead_is_elsewhere(LeadPhase phase, const Ledger *other)
{
    enum { SMALL_PART = 5 };
    Time own = time_in_phase(other, phase.id);
    /* With far less of it, the lane may run the same code by another name. */
    return phase.usual && 2 * own > phase.usual &&
           (own - phase.usual) * SMALL_PART < other->computing - phase.usual_in_all;
}
