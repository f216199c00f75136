#include "views/findings/wording.h"

#include "base/path.h"
#include "trace/phase_name.h"
#include "trace/symbol.h"
#include "trace/work_tracks.h"
#include "views/stack/where.h"

#include <math.h>

Wording wording_new(const Trace *trace, const Diagnosis *diagnosis, Window window, Arena *arena)
{
    const Coverage *coverage = &trace->coverage;
    bool is_run = window.from <= coverage->window.from && window.to >= coverage->window.to &&
                  !coverage->cut_before && !coverage->cut_after;
    return (Wording){trace, diagnosis, is_run ? "run" : "window", arena};
}

/* Threads of a rank go by that rank, unless the finding tells them apart. */
static bool goes_by_rank(const Wording *wording, const Finding *finding)
{
    const Trace *trace = wording->trace;
    bool ranked = trace->ranks > 1 || (trace->ranks && trace->order.count == 1);
    EACH (id, finding->lanes) {
        const Lane *lane = &trace->lanes.at[*id];
        ranked &= lane->rank != NO_RANK && lane->duty != DUTY_WORKER;
    }
    return (ranked || (trace->ranks == trace->order.count && trace->ranks)) &&
           !finding->of_devices && finding->kind != FINDING_UNUSED_LANES;
}

const char *wording_noun(const Wording *wording, const Finding *finding)
{
    return finding->of_devices              ? "GPU"
           : goes_by_rank(wording, finding) ? "rank"
           : wording->trace->ranks          ? "thread"
                                            : "lane";
}

static size_t count_ranks(const Trace *trace, const Ids *lanes)
{
    size_t count = 0;
    EACH (lane, *lanes)
        count += lane == lanes->at || trace->lanes.at[*lane].rank != trace->lanes.at[lane[-1]].rank;
    return count;
}

const char *wording_ranks(const Wording *wording, const Finding *finding)
{
    enum { LONGEST_LIST = 24 };
    const Trace *trace = wording->trace;
    size_t count = count_ranks(trace, &finding->lanes);
    Buffer list = {0};
    where_spell_lanes(&list, trace, &finding->lanes);
    Text rest = buffer_text(&list), first = text_cut(&rest, ',');
    const char *words = list.count > LONGEST_LIST
                            ? WORDS("%s ranks, among them rank %d,", wording_count(wording, count),
                                    trace->lanes.at[finding->focus].rank)
                        : count == 2 && rest.size
                            ? WORDS("ranks %.*s and %.*s", WHOLE(first), WHOLE(rest))
                            : WORDS("rank%s %s", count > 1 ? "s" : "", buffer_terminated(&list));
    buffer_free(&list);
    return words;
}

const char *wording_lane(const Wording *wording, const Finding *finding, LaneId id)
{
    const Trace *trace = wording->trace;
    const Lane *lane = &trace->lanes.at[id];
    if (goes_by_rank(wording, finding) && lane->rank != NO_RANK)
        return WORDS("rank %d", lane->rank);
    Text name = trace_text(trace, lane->device ? lane->device : lane->name);
    return trace->ranks > 1 && lane->rank != NO_RANK
               ? WORDS("%.*s (rank %d)", SHOWN(name), lane->rank)
               : WORDS("%.*s", SHOWN(name));
}

const char *wording_lanes(const Wording *wording, const Finding *finding)
{
    size_t others = finding->lanes.count - 1;
    if (goes_by_rank(wording, finding))
        return wording_ranks(wording, finding);
    const char *first = wording_lane(wording, finding, finding->lanes.at[0]);
    return others ? WORDS("%s and %s other %s%s", first, wording_count(wording, others),
                          wording_noun(wording, finding), others > 1 ? "s" : "")
                  : first;
}

bool wording_several(const Wording *wording, const Finding *finding)
{
    return (goes_by_rank(wording, finding) ? count_ranks(wording->trace, &finding->lanes)
                                           : finding->lanes.count) > 1;
}

const char *wording_name(const Wording *wording, Name name)
{
    Text text = symbol_shown(wording->trace, name, wording->arena);
    return WORDS("%.*s", SHOWN(text));
}

const char *wording_code(const Wording *wording, Code code)
{
    const Trace *trace = wording->trace;
    const char *name = wording_name(wording, code.name);
    Site site = trace->sites.at[code.site];
    if (trace_name_info(trace, code.name)->is_unknown)
        return WORDS("the %s%s", text_starts(text_of(name), PHASE_WORDED) ? "" : "phase ", name);
    const char *place = WORDS("%.*s:%u", SHOWN(path_name(trace_text(trace, site.file))), site.line);
    return code.site && !text_ends(text_of(name), place) ? WORDS("%s (%s)", name, place) : name;
}

/* With callers alone, a burst goes by where it ends, and may have begun in other code. */
const char *wording_place(const Wording *wording, Code code)
{
    bool is_end = code.site && has_only_callers(wording->trace);
    return code.name ? WORDS(" in %s%s", is_end ? "or before " : "", wording_code(wording, code))
                     : "";
}

const char *wording_share(const Wording *wording, double share)
{
    return WORDS("%.*f%%", share < NOTABLE_LOSS || (share > 0.995 && share < 0.9995), share * 100);
}

const char *wording_loss(const Wording *wording, double loss)
{
    return WORDS("%s of the %s", wording_share(wording, loss), wording->period);
}

const char *wording_time(const Wording *wording, Time time)
{
    return WORDS("%s", units_time(time, wording->trace->decimals).text);
}

const char *wording_count(const Wording *wording, uint64_t count)
{
    return WORDS("%s", units_count(count).text);
}

const char *wording_ratio(const Wording *wording, double ratio)
{
    return ratio < 1.5    ? WORDS("%s longer than", wording_share(wording, ratio - 1))
           : ratio < 1000 ? WORDS("%.*f times as long as", ratio < 10, ratio)
                          : "far longer than";
}

const char *wording_when(const Wording *wording, Time time)
{
    const Iterations *iterations = wording->diagnosis->iterations;
    size_t turn = iterations ? iterations_begun(iterations, time) : 0;
    if (turn && turn <= iterations->count)
        return WORDS("iteration %zu", turn);
    return wording_time(wording, time);
}

static bool has_effort(const Finding *finding)
{
    return finding->effort.cycles > 0 && finding->usual_effort.cycles > 0 &&
           finding->effort.instructions > 0 && finding->usual_effort.instructions > 0;
}

bool wording_is_slower(const Finding *finding)
{
    return has_effort(finding) &&
           finding->effort.instructions / finding->usual_effort.instructions < sqrt(finding->ratio);
}

const char *wording_effort(const Wording *wording, const Finding *finding)
{
    Effort own = finding->effort, usual = finding->usual_effort;
    if (!has_effort(finding))
        return "";
    double more = own.instructions / usual.instructions - 1;
    const char *instructions =
        fabs(more) < SMALL_LOSS ? "as many"
        : more >= 1             ? WORDS("%.1f times as many", more + 1)
                                : WORDS("%.0f%% %s", fabs(more) * 100, more > 0 ? "more" : "fewer");
    return WORDS(": IPC %.2f against %s%.2f, and %s instructions", own.instructions / own.cycles,
                 finding->kind == FINDING_STALL ? "a usual " : "",
                 usual.instructions / usual.cycles, instructions);
}
