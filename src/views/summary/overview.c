#include "views/summary/overview.h"

#include "views/colour.h"

enum { LONGEST_RANK_LIST = 11 };

Target overview_target(const Overview *overview, const char *view)
{
    const Trace *trace = overview->scope.trace;
    Window main = overview->scope.selection.window;
    Target target = {.view = view, .time = main.from, .end = main.to};
    if (overview_is_narrowed(overview))
        target.period = period_is_given(&overview->whole->request.time)
                            ? text_format(&overview->report->arena, "%s..%s",
                                          units_time_exact(main.from, trace->decimals).text,
                                          units_time_exact(main.to, trace->decimals).text)
                                  .at
                            : "main";
    return target;
}

static const char *spell_ranks(Ids *ranks, Arena *arena)
{
    const char *list = ranks_text(ranks_of(ranks, arena));
    return strlen(list) > LONGEST_RANK_LIST
               ? text_format(arena, "%s ranks", units_count(ranks->count).text).at
               : text_format(arena, "rank%s %s", ranks->count == 1 ? "" : "s", list).at;
}

/* Their ranks, if they are all the lanes of those that could be drawn; or else none. The caller
 * frees the list. */
static Ids whole_ranks(const Overview *overview, const TrackList *tracks)
{
    const Trace *trace = overview->scope.trace;
    Dict met = {0};
    Ids ranks = {0};
    bool whole = overview->has_efficiency || trace->ranks == trace->order.count;
    EACH (track, *tracks) {
        const Lane *lane = &trace->lanes.at[(*track)->lane];
        whole &= lane->rank != NO_RANK && !lane->device;
        if (!(*dict_put(&met, 0, KEY(lane->rank)))++)
            *PUSH(ranks) = (uint32_t)lane->rank;
    }
    const UsefulTracks *useful = &overview->efficiency.useful;
    size_t members = 0;
    for (size_t i = 0; overview->has_efficiency && i < useful->hosts; i++)
        members +=
            dict_find(&met, 0, KEY(trace->lanes.at[useful->tracks.at[i]->lane].rank)) != NULL;
    whole &= members <= tracks->count && (trace->ranks > 1 || tracks->count == 1);
    ranks.count = whole ? ranks.count : 0;
    dict_free(&met);
    return ranks;
}

const char *overview_lanes(const Overview *overview, const TrackList *tracks)
{
    const Trace *trace = overview->scope.trace;
    Arena *arena = &overview->report->arena;
    const Lane *first = &trace->lanes.at[tracks->at[0]->lane];
    if (overview->has_efficiency && overview->efficiency.useful.by_cpu)
        return text_format(arena, "%s CPU%s", units_count(tracks->count).text,
                           tracks->count == 1 ? "" : "s")
            .at;
    Ids ranks = whole_ranks(overview, tracks);
    const char *spelled = ranks.count ? spell_ranks(&ranks, arena) : NULL;
    free(ranks.at);
    if (spelled)
        return spelled;
    Text name = trace_text(trace, first->device ? first->device : first->name);
    if (first->device && tracks->count > 1)
        return text_format(arena, "%s GPUs", units_count(tracks->count).text).at;
    if (first->device && first->rank != NO_RANK && trace->ranks > 1)
        name = text_format(arena, "rank %d %s", first->rank, name.at);
    return tracks->count == 1
               ? name.at
               : text_format(arena, "%s like %s", units_count(tracks->count).text, name.at).at;
}

double overview_phase_share(const Overview *overview, const PhaseShare *phase)
{
    Window window = overview->scope.selection.window;
    return (double)phase->total / (double)overview->phases.lanes[phase->sides] /
           (double)(window.to - window.from);
}

Colour overview_colour(const Overview *overview, Name phase)
{
    return phase ? colour_of_name(overview->scope.trace, phase) : colour_of_tone(TONE_WORK, 0);
}
